//! Sunder's simulation: breakable matter as a Bevy plugin on avian3d.
//!
//! [`Sim`] holds all the state as plain rows, and its methods are the verbs. [`tick`] mirrors those rows into
//! avian, steps it and reads the result back. [`Rules`] is how scripts take part.

mod birth;
mod body;
mod bonds;
mod crowd;
mod cutting;
mod damage;
mod digest;
mod event;
mod governor;
mod guest;
mod handle;
mod index;
mod input;
mod invariants;
mod joint;
pub mod limits;
mod load;
mod motion;
mod part;
mod physics;
mod playable;
mod query;
mod queue;
pub mod recording;
mod reload;
mod rules;
mod save;
mod scope;
mod show;
mod sim;
mod simulation;
mod solid;
mod split;
mod structure;
mod threads;
mod tick;
mod why;

pub use body::Body;
pub use cutting::{BoreDef, StrikeDef, StrikeKind};
pub use damage::{BlastDef, Dent, HitKind, Round, RoundDef, RoundKind};
pub use event::{EVENT_NAMES, Event, EventSchema, Field, What, event_schemas, events};
pub use governor::Workload;
pub use handle::{BodyId, BondId, Handle, JointId, PartId, RoundId, Target, ZoneId};
pub use input::{Input, KEYS};
pub use joint::{Joint, JointDef, JointKind, MotorDef};
pub use load::{BondStress, Forecast, Weighing, weigh};
pub use part::{Bond, Part, Role};
pub use physics::{PhysicsEntities, SharedWorld, embed};
pub use playable::{Playable, Timeline};
pub use query::RayHit;
pub use rules::{Answer, NoRules, Price, Rules};
pub use save::StoredSim;
pub use scope::{Scope, Zone, ZoneDef};
pub use show::*;
pub use sim::{Outcome, Sim};
pub use simulation::{Backend, Simulation};
pub use solid::VoxelInfo;
pub use tick::{DT, Phases, SimPlugin, TICKS_PER_SECOND, set_rules, tick};
pub use why::{Chain, Link, Subject};
