//! The state of one world.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};

use bevy::ecs::resource::Resource;
use sunder_content::{Catalog, Diagnostic, Name, Scenario};
use sunder_core::graph::Graph;
use sunder_core::rng;

use crate::damage::{Collision, EnergyTotals, Pending};
use crate::governor::Governor;
use crate::handle::Slots;
use crate::index::Index;
use crate::input::Controls;
use crate::queue::Queue;
use crate::scope::Tuning;
use crate::split::Cut;
use crate::{
    Body, BodyId, Bond, BondId, CameraRig, Event, Handle, Joint, JointId, Part, PartId, Round, RoundId, Show, Target,
    Zone, ZoneId, events,
};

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
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) outcome: Option<Outcome>,

    pub(crate) bodies: Slots<BodyId, Body>,
    pub(crate) parts: Slots<PartId, Part>,
    pub(crate) bonds: Slots<BondId, Bond>,
    pub(crate) joints: Slots<JointId, Joint>,
    pub(crate) zones: Slots<ZoneId, Zone>,
    pub(crate) rounds: Slots<RoundId, Round>,
    /// Nodes are slots of `parts`, and edges are slots of `bonds`.
    pub(crate) graph: Graph,
    pub(crate) tuning: Tuning,

    /// Live bodies by their order of birth.
    pub(crate) living: BTreeMap<u64, BodyId>,
    pub(crate) named: BTreeMap<(Name, u64), BodyId>,
    pub(crate) births: u64,
    pub(crate) spawns_this_tick: usize,
    pub(crate) overlaps_this_tick: usize,
    /// Live pieces, with the tick in which each expires.
    pub(crate) pieces: BTreeSet<(u64, BodyId)>,
    /// Live parts that are made of voxels, and the cells that making and changing them has visited.
    pub(crate) solids: BTreeSet<PartId>,
    pub(crate) cells_visited: u64,
    pub(crate) collapsing: BTreeSet<BodyId>,
    /// Failures so far; with the seed, it seeds the next.
    pub(crate) failures: u64,
    pub(crate) index: Mutex<Index>,
    pub(crate) governor: Governor,

    /// Structures that lost a bond and have not been split yet. Empty between verbs.
    pub(crate) cuts: BTreeMap<BodyId, Cut>,
    pub(crate) loads: crate::load::Loads,
    pub(crate) energy_totals: EnergyTotals,
    pub(crate) blasts: VecDeque<Pending>,
    pub(crate) collisions: BTreeMap<(BodyId, BodyId), Collision>,
    /// Rows that avian has yet to hear about.
    pub(crate) stale_bodies: Vec<BodyId>,
    pub(crate) stale_joints: BTreeSet<JointId>,
    pub(crate) forced: BTreeSet<BodyId>,

    pub(crate) queue: Mutex<Queue>,
    pub(crate) delivered: Vec<Event>,
    pub(crate) pending_removals: VecDeque<(u64, Handle)>,
    pub(crate) controls: Controls,
    pub(crate) show: Show,
    pub(crate) hosting: crate::guest::Hosting,
}

impl Sim {
    /// An empty world with Earth's gravity and no ground.
    #[doc(hidden)]
    pub fn new(catalog: Arc<Catalog>, seed: u64) -> Sim {
        let mut sim = Sim { catalog, seed, ..Sim::default() };
        sim.raise(events::Start {});
        sim
    }

    /// Sets a scenario's level keys and camera, and spawns its bodies.
    #[doc(hidden)]
    pub fn stage(&mut self, scenario: &Scenario) -> Result<(), Vec<Diagnostic>> {
        self.set(crate::Scope::Level, &scenario.set).map_err(|problem| vec![problem])?;
        if let Some(camera) = &scenario.camera {
            self.set_camera(CameraRig { position: camera.position, target: camera.target, follow: None });
        }
        self.show.heat_map |= scenario.heat_map;
        let written = self.catalog.definitions().get(sunder_content::Kind::Scenario, &scenario.id);
        let maker = written.map(|definition| definition.origin.file.mod_id.clone());
        for def in &scenario.bodies {
            self.spawn_for(maker.clone(), def)?;
        }
        Ok(())
    }

    /// The definitions in force.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Ticks begun so far.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// How the scenario ended, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// Ends the scenario. The first outcome stands.
    pub fn finish(&mut self, outcome: Outcome) {
        if self.outcome.is_none() {
            self.raise(events::Finish { outcome: outcome.name(), message: outcome.message.clone() });
            self.outcome = Some(outcome);
        }
    }

    /// A body that is alive, or whose last events are still to be delivered.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(id)
    }

    /// A part, on the same terms.
    pub fn part(&self, id: PartId) -> Option<&Part> {
        self.parts.get(id)
    }

    /// A bond, on the same terms.
    pub fn bond(&self, id: BondId) -> Option<&Bond> {
        self.bonds.get(id)
    }

    /// A joint, on the same terms.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.joints.get(id)
    }

    /// A zone, on the same terms.
    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        self.zones.get(id)
    }

    /// A round, on the same terms.
    pub fn round(&self, id: RoundId) -> Option<&Round> {
        self.rounds.get(id)
    }

    /// The live bodies, oldest first.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (BodyId, &Body)> {
        self.living.values().map(|&id| (id, &self.bodies[id]))
    }

    /// The live joints.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.joints.iter().filter(|(_, joint)| joint.alive)
    }

    /// The live zones.
    pub fn zones(&self) -> impl Iterator<Item = (ZoneId, &Zone)> {
        self.zones.iter().filter(|(_, zone)| zone.alive)
    }

    /// The rounds in flight.
    pub fn rounds(&self) -> impl Iterator<Item = (RoundId, &Round)> {
        self.rounds.iter().filter(|(_, round)| round.alive)
    }

    /// The oldest live body called `name`.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        let name = Name::from(name);
        self.named.range((name.clone(), 0)..=(name, u64::MAX)).next().map(|(_, &id)| id)
    }

    /// Whether the thing still exists.
    pub fn alive(&self, handle: impl Into<Handle>) -> bool {
        self.liveness(handle.into()) == Some(true)
    }

    /// Whether it is alive, or its last events are still to be delivered.
    #[doc(hidden)]
    pub fn is_readable(&self, handle: Handle) -> bool {
        self.liveness(handle).is_some()
    }

    #[inline]
    fn liveness(&self, handle: Handle) -> Option<bool> {
        match handle {
            Handle::Body(id) => self.bodies.get(id).map(|row| row.alive),
            Handle::Part(id) => self.parts.get(id).map(|row| row.alive),
            Handle::Joint(id) => self.joints.get(id).map(|row| row.alive),
            Handle::Bond(id) => self.bonds.get(id).map(|row| row.alive),
            Handle::Zone(id) => self.zones.get(id).map(|row| row.alive),
            Handle::Round(id) => self.rounds.get(id).map(|row| row.alive),
        }
    }

    /// Removes a thing, with no pieces and no `break` or `jointBreak`. A dead one is left as it is.
    pub fn despawn(&mut self, handle: impl Into<Handle>) {
        let handle = handle.into();
        if !self.alive(handle) {
            return;
        }
        match handle {
            Handle::Body(id) => self.end_body(id, "despawned"),
            Handle::Part(id) => self.end_part(id, "despawned"),
            Handle::Joint(id) => self.end_joint(id),
            Handle::Bond(id) => self.end_bond(id, None),
            Handle::Zone(id) => self.end_zone(id),
            Handle::Round(id) => self.end_round(id),
        }
        self.flush_splits();
    }

    pub(crate) fn require(&self, handle: impl Into<Handle>) -> Result<(), Diagnostic> {
        let handle = handle.into();
        if self.alive(handle) { Ok(()) } else { Err(handle.dead()) }
    }

    /// The body of a live target.
    pub(crate) fn body_of(&self, target: Target) -> Option<BodyId> {
        self.alive(target).then(|| match target {
            Target::Body(id) => id,
            Target::Part(id) => self.parts[id].body,
        })
    }

    pub(crate) fn next_seed(&mut self) -> u32 {
        self.failures += 1;
        rng::mix(self.seed, self.failures) as u32
    }
}
