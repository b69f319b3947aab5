//! Sunder: a scriptable modding runtime for destruction, on Bevy and avian3d.
//!
//! A game [`load`]s mods and adds a [`SunderPlugin`]. The simulation then ticks in `FixedUpdate`, and the resource
//! [`Sim`] holds its state and its verbs. `examples/embed.rs` is a whole program.
//!
//! What this crate exports is the Rust API, and follows semantic versioning. The crates that it is made of
//! (`sunder-core`, `-content`, `-sim`, `-script` and `-view`) are no part of that promise, and may change in any release.

mod built_in;
mod plugin;

pub use built_in::built_in_mods;
pub use plugin::{Scripts, SunderPlugin, find_scenario};
pub use sunder_content::{
    BodyDef, BodyShape, Diagnostic, Key, Loaded, Located, Name, Origin, Overrides, PartDef, Search, Severity, Tuned,
};
pub use sunder_core::{Pose, Shape};
pub use sunder_sim::{
    BlastDef, Body, BodyId, Bond, BondId, BoreDef, Event, Handle, HitKind, Input, Joint, JointDef, JointId, JointKind,
    MotorDef, Outcome, Part, PartId, RayHit, RoundDef, RoundId, RoundKind, Rules, Scope, Sim, StrikeDef, StrikeKind,
    TICKS_PER_SECOND, Target, What, ZoneDef, ZoneId, events,
};

/// What most games need to load mods, read the world and call verbs.
pub mod prelude {
    pub use crate::{
        BodyDef, BodyId, Diagnostic, Loaded, PartId, Scripts, Search, Shape, Sim, SunderPlugin, Target, What,
    };
}

/// Finds, merges and checks mods, running their `data.lua`. Look at [`failed`](Loaded::failed) before play.
pub fn load(search: &Search) -> Loaded {
    sunder_content::load(search, &mut sunder_script::LuaData)
}
