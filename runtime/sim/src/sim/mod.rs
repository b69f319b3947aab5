//! [`Sim`]: the world and the state of every system, and the methods that scripts and games call.
//!
//! No rule lives here. Each method lends a system what it names, in a line or two.

mod digest;
mod elements;
mod host;
mod levels;
mod players;
mod presentation;
mod queries;
mod rules;
mod solvers;
mod verbs;

use std::sync::Arc;

use bevy::ecs::resource::Resource;
use sunder_content::{DamageModel, Name, Node};
use sunder_world::{BodyId, World, stored};

pub use digest::{PULSE, pulse};
pub use host::{SimExt, StoredSim};
pub use levels::SpawnedLevel;
pub(crate) use rules::ActiveRules;
pub use rules::{NoRules, Rules, set_rules};

use crate::blast::Blasts;
use crate::collision::Collisions;
use crate::damage::{Answer, HitSource, Pipeline, Price};
use crate::debris::{Debris, Spawns};
use crate::edit::{Edit, Editor};
use crate::event::{Event, EventQueue};
use crate::input::Controls;
use crate::motion::Motion;
use crate::navigation::Navigation;
use crate::presentation::Presentation;
use crate::round::Rounds;
use crate::stress::Stress;
use crate::teleports::Teleports;
use crate::thermal::Thermal;
use crate::water::Water;
use crate::zones::Zones;

/// How a scenario ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Won, or else lost.
    pub won: bool,
    /// What the player is told.
    pub message: Option<Name>,
}

impl Outcome {
    /// `won` or `lost`.
    pub fn name(&self) -> &'static str {
        if self.won { "won" } else { "lost" }
    }
}

/// One world of breakable matter. Its methods are the verbs, and each takes effect at once.
#[derive(Resource, Default)]
pub struct Sim {
    pub(crate) world: World,
    pub(crate) events: EventQueue,
    pub(crate) presentation: Presentation,
    pub(crate) thermal: Thermal,
    pub(crate) debris: Debris,
    pub(crate) spawns: Spawns,
    pub(crate) controls: Controls,
    pub(crate) blasts: Blasts,
    pub(crate) rounds: Rounds,
    pub(crate) collisions: Collisions,
    pub(crate) stress: Stress,
    pub(crate) motion: Motion,
    pub(crate) zones: Zones,
    pub(crate) water: Water,
    pub(crate) teleports: Teleports,
    navigation: Navigation,
    levels: Vec<SpawnedLevel>,
    outcome: Option<Outcome>,
    arguments: Option<Arc<Node>>,
    /// The scenario that comes after this tick, with its arguments.
    next_scenario: Option<(Name, Option<Arc<Node>>)>,
}

stored! { Sim as StoredSystems {} optional {
    presentation as "show": Presentation,
    thermal as "books": Thermal,
    debris as "governor": Debris,
    controls: Controls,
    stress as "loads": Stress,
    levels: Vec<SpawnedLevel>,
    outcome: Option<Outcome>,
    zones as "triggers": Zones,
    water: Water,
    teleports: Teleports,
    arguments: Option<Arc<Node>>,
    next_scenario: Option<(Name, Option<Arc<Node>>)>,
} flattened {
    events: EventQueue,
    spawns: Spawns,
    blasts: Blasts,
    rounds: Rounds,
    collisions: Collisions,
} rebuilt {
    world: World::default(),
    motion: Motion::default(),
    navigation: Navigation::default(),
}}

stored! { Outcome as StoredOutcome {
    won: bool,
    message: Option<Name>,
}}

impl Editor for Sim {
    fn world(&self) -> &World {
        &self.world
    }

    fn events_mut(&mut self) -> &mut EventQueue {
        &mut self.events
    }

    /// Afterwards the systems that follow the world read its log, so they are never behind when anything asks them.
    #[inline]
    fn edit_and_split<T>(&mut self, edit: impl FnOnce(&mut Edit) -> T) -> (T, Vec<BodyId>) {
        let Sim { world, events, debris, presentation, thermal, stress, .. } = self;
        let result = Edit::run(world, events, debris, &mut presentation.particles, thermal, edit);
        debris.read_changes(world);
        stress.read_changes(world);
        result
    }
}

/// A [`Sim`] with the rules that are asked about its hits. It is what the sources of hits are lent.
pub(crate) struct SimWithRules<'a> {
    sim: &'a mut Sim,
    rules: &'a dyn Rules,
}

impl Sim {
    pub(crate) fn with_rules<'a>(&'a mut self, rules: &'a dyn Rules) -> SimWithRules<'a> {
        SimWithRules { sim: self, rules }
    }
}

impl Editor for SimWithRules<'_> {
    fn world(&self) -> &World {
        &self.sim.world
    }

    fn events_mut(&mut self) -> &mut EventQueue {
        &mut self.sim.events
    }

    #[inline]
    fn edit_and_split<T>(&mut self, edit: impl FnOnce(&mut Edit) -> T) -> (T, Vec<BodyId>) {
        self.sim.edit_and_split(edit)
    }
}

impl Pipeline for SimWithRules<'_> {
    fn events(&self) -> &EventQueue {
        &self.sim.events
    }

    fn debris(&self) -> &Debris {
        &self.sim.debris
    }

    fn has_hooks(&self) -> bool {
        self.rules.has_hooks()
    }

    fn before_damage(&self, hit: &Event) -> Option<Answer> {
        self.rules.before_damage(self.sim, hit)
    }

    fn price(&self, model: &DamageModel, hit: &Event) -> Option<Price> {
        self.rules.price(self.sim, model, hit)
    }
}

macro_rules! hit_sources {
    ($($field:ident: $state:ty),+) => {$(
        impl HitSource<$state> for SimWithRules<'_> {
            fn state(&self) -> &$state {
                &self.sim.$field
            }

            fn state_mut(&mut self) -> (&mut $state, &World, &Debris) {
                (&mut self.sim.$field, &self.sim.world, &self.sim.debris)
            }
        }
    )+};
}

hit_sources!(blasts: Blasts, rounds: Rounds, collisions: Collisions, stress: Stress);
