//! Sunder: a scriptable modding runtime for destruction, on Bevy and avian3d.
//!
//! A game [`load`]s mods and adds a [`SunderPlugin`]. The simulation then ticks in `FixedUpdate`, and the resource
//! [`Sim`](sim::Sim) holds its state and its verbs. `examples/embed.rs` is a whole program.

mod built_in;
mod plugin;

pub use built_in::built_in_mods;
pub use plugin::{Scripts, SunderPlugin, find_scenario};
pub use sunder_content as content;
pub use sunder_core as core;
pub use sunder_script as script;
pub use sunder_sim as sim;
#[cfg(feature = "view")]
pub use sunder_view as view;

/// What a game needs to load mods, read the world and call verbs.
pub mod prelude {
    pub use sunder_content::{BodyDef, Diagnostic, Loaded, Search};
    pub use sunder_core::Shape;
    pub use sunder_sim::{BodyId, PartId, Sim, Target, What};

    pub use crate::{Scripts, SunderPlugin};
}

/// Finds, merges and checks mods, running their `data.lua`. Look at [`failed`](content::Loaded::failed) before play.
pub fn load(search: &content::Search) -> content::Loaded {
    content::load(search, &mut script::LuaData)
}
