//! Sunder's simulation: the systems that run on a [`World`], as a Bevy plugin on avian3d.
//!
//! Each system owns its state, and its functions name what else they borrow. [`Sim`] holds them all and lends them to
//! one another, and [`tick`] runs them in order. [`Rules`] is how scripts take part.
//!
//! The modules below are listed from the bottom up: each uses only those before it, and a test holds that.

pub mod limits;

mod phases;
mod prefetch;
mod threads;

mod event;

mod presentation;
mod teleports;
mod thermal;

mod debris;
mod input;
mod zones;

mod motion;

mod edit;
mod navigation;

mod damage;

mod cutting;

mod blast;
mod collapse;
mod collision;
mod joints;
mod round;
mod stress;

mod water;

mod fire;

mod multiplayer;
mod sim;

mod physics;
mod playable;
pub mod recording;

mod tick;

mod simulation;

mod embed;

pub use blast::BlastDef;
pub use cutting::{BoreDef, StrikeDef, StrikeKind};
pub use damage::{Answer, Price};
pub use debris::Workload;
pub use embed::{SharedWorld, embed};
pub use event::{
    Chain, EVENT_NAMES, Event, EventSchema, Field, HitKind, Link, RoundKind, Subject, What, event_schemas, events,
};
pub use input::{Analog, AxisDef, Controls, Input, InputDef, KEYS, Keys, Player, find_key, nth_player, player_number};
pub use motion::BodyContact;
pub use multiplayer::{ChatLine, Lobby, Member, Multiplayer, Presence, Request};
pub use navigation::{Path, PathOptions};
pub use phases::Phases;
pub use physics::PhysicsEntities;
pub use playable::{Playable, Timeline};
pub use presentation::*;
pub use round::{Round, RoundDef};
pub use sim::{NoRules, Outcome, Rules, Sim, SimExt, SpawnedLevel, StoredSim, set_rules};
pub use simulation::{Backend, Simulation};
pub use stress::{BondStress, Forecast, Stress, Weighing, weigh};
pub use sunder_world::{
    Body, BodyId, Bond, BondId, Change, Character, Cursor, DT, Dent, Filter, Handle, Joint, JointDef, JointFields,
    JointId, JointKind, Liquid, Look, MotorDef, Part, PartId, PlayerId, Prop, PropForm, PropModel, RayHit, Role,
    RoundId, Scope, TICKS_PER_SECOND, Target, VoxelInfo, Warmth, WaterDef, World, Zone, ZoneDef, ZoneId,
};
pub use tick::{SimPlugin, tick};
pub use water::Hold;
