//! The rows of one world, and the lists that find them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Index;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use smallvec::SmallVec;
use sunder_content::{Catalog, Diagnostic, Name};
use sunder_core::Pose;
use sunder_core::graph::Graph;

use crate::ext::*;
use crate::guests::Guests;
use crate::index::BodyTree;
use crate::tuning::Tuning;
use crate::{
    Body, BodyId, Bond, BondId, Change, ChangeLog, Handle, Joint, JointId, Part, PartId, Slots, Target, Zone, ZoneId,
    limits,
};

/// Bodies, parts, bonds, joints and zones. Indexing by a handle panics if its row has been released.
///
/// A removed row is dead, but stays readable until [`release_dead`](crate::Transaction::release_dead).
#[derive(Default)]
pub struct World {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,

    pub(crate) bodies: Slots<BodyId, Body>,
    pub(crate) parts: Slots<PartId, Part>,
    pub(crate) bonds: Slots<BondId, Bond>,
    pub(crate) joints: Slots<JointId, Joint>,
    pub(crate) zones: Slots<ZoneId, Zone>,
    pub(crate) tuning: Tuning,
    pub(crate) collapsing: BTreeSet<BodyId>,
    /// Bodies that have a force or a torque for the coming tick.
    pub(crate) forced: BTreeSet<BodyId>,
    /// Dead rows, each with the tick in which it died.
    pub(crate) pending_removals: VecDeque<(u64, Handle)>,

    pub(crate) bodies_created: u64,
    pub(crate) seeds_drawn: u64,
    pub(crate) cells_visited: u64,
    pub(crate) changes: ChangeLog,

    // The rest follows from the rows, and is not saved.
    /// Nodes are slots of `parts`, and edges are slots of `bonds`.
    pub(crate) graph: Graph,
    pub(crate) by_serial: BTreeMap<u64, BodyId>,
    pub(crate) by_name: BTreeMap<(Name, u64), BodyId>,
    pub(crate) debris_by_expiry: BTreeSet<(u64, BodyId)>,
    pub(crate) solids: BTreeSet<PartId>,
    /// Parts that have props. Dead ones are dropped when rows are released.
    pub(crate) with_props: BTreeSet<PartId>,
    pub(crate) tree: Mutex<BodyTree>,
    pub(crate) guests: Guests,
    /// Convex pieces that shapes have been tested against.
    pub(crate) shape_tests: AtomicUsize,
}

macro_rules! rows {
    ($($get:ident $slots:ident: $id:ty => $row:ty,)+) => {$(
        impl Index<$id> for World {
            type Output = $row;

            #[inline]
            fn index(&self, id: $id) -> &$row {
                &self.$slots[id]
            }
        }

        impl World {
            #[doc = concat!("A ", stringify!($get), " that is alive, or dead and not yet released.")]
            #[inline]
            pub fn $get(&self, id: $id) -> Option<&$row> {
                self.$slots.get(id)
            }
        }
    )+};
}

rows! {
    body bodies: BodyId => Body,
    part parts: PartId => Part,
    bond bonds: BondId => Bond,
    joint joints: JointId => Joint,
    zone zones: ZoneId => Zone,
}

impl World {
    /// An empty world with Earth's gravity and no ground.
    #[inline]
    pub fn new(catalog: Arc<Catalog>, seed: u64) -> World {
        World { catalog, seed, ..World::default() }
    }

    /// The definitions in force.
    #[inline]
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// The run's seed.
    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the number of the current tick.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The log of changes.
    #[inline]
    pub fn changes(&self) -> &ChangeLog {
        &self.changes
    }

    /// The bodies that have changed since physics last synced, in the order of their first change.
    pub fn dirty_bodies(&self) -> impl Iterator<Item = BodyId> + '_ {
        self.changes.unsynced().iter().filter_map(|change| match *change {
            Change::Body(id) if self.bodies.get(id).is_none_or(|body| body.dirty.any()) => Some(id),
            _ => None,
        })
    }

    /// The joints that have changed since physics last synced.
    pub fn dirty_joints(&self) -> BTreeSet<JointId> {
        let joint = |change: &Change| if let Change::Joint(id) = *change { Some(id) } else { None };
        self.changes.unsynced().iter().filter_map(joint).collect()
    }

    /// Whether a row exists and has not been removed. Rounds and players are not the world's.
    #[inline]
    pub fn alive(&self, handle: impl Into<Handle>) -> bool {
        self.liveness(handle.into()) == Some(true)
    }

    /// Whether a row is alive, or `None` if it has been released.
    #[inline]
    pub fn liveness(&self, handle: Handle) -> Option<bool> {
        match handle {
            Handle::Body(id) => self.bodies.get(id).map(|row| row.alive),
            Handle::Part(id) => self.parts.get(id).map(|row| row.alive),
            Handle::Joint(id) => self.joints.get(id).map(|row| row.alive),
            Handle::Bond(id) => self.bonds.get(id).map(|row| row.alive),
            Handle::Zone(id) => self.zones.get(id).map(|row| row.alive),
            Handle::Round(_) | Handle::Player(_) => None,
        }
    }

    /// Refuses a handle that is not alive.
    pub fn require(&self, handle: impl Into<Handle>) -> Result<(), Diagnostic> {
        let handle = handle.into();
        if self.alive(handle) { Ok(()) } else { Err(handle.dead()) }
    }

    /// Refuses `more` parts if the world has no room for them.
    pub fn check_parts(&self, more: usize) -> Result<(), Diagnostic> {
        limits::check(self.parts.len() + more, limits::PARTS, "parts", "despawn the bodies that are done with")
    }

    /// The live bodies, oldest first.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (BodyId, &Body)> {
        self.by_serial.values().map(|&id| (id, &self.bodies[id]))
    }

    /// How many bodies have ever been made. It is the serial number of the newest.
    #[inline]
    pub fn bodies_created(&self) -> u64 {
        self.bodies_created
    }

    /// The live bodies that were made after the one with this serial number, oldest first.
    pub fn bodies_after(&self, serial: u64) -> impl Iterator<Item = BodyId> + '_ {
        self.by_serial.range(serial + 1..).map(|(_, &id)| id)
    }

    /// The oldest live body called `name`.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        let name = Name::from(name);
        self.by_name.range((name.clone(), 0)..=(name, u64::MAX)).next().map(|(_, &id)| id)
    }

    /// The live debris with the tick in which each piece expires, soonest first.
    pub fn debris(&self) -> impl ExactSizeIterator<Item = (u64, BodyId)> + '_ {
        self.debris_by_expiry.iter().copied()
    }

    /// The bodies that have begun to come apart.
    #[inline]
    pub fn collapsing(&self) -> &BTreeSet<BodyId> {
        &self.collapsing
    }

    /// The bodies that have a force or a torque for the coming tick.
    #[inline]
    pub fn forced(&self) -> &BTreeSet<BodyId> {
        &self.forced
    }

    /// How many dead rows wait to be released.
    #[inline]
    pub fn pending_removals(&self) -> usize {
        self.pending_removals.len()
    }

    /// The live joints.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.joints.iter().filter(|(_, joint)| joint.alive)
    }

    /// The live zones.
    pub fn zones(&self) -> impl Iterator<Item = (ZoneId, &Zone)> {
        self.zones.iter().filter(|(_, zone)| zone.alive)
    }

    /// The body of a live target.
    #[inline]
    pub fn body_of(&self, target: impl Into<Target>) -> Option<BodyId> {
        match target.into() {
            Target::Body(id) => self.alive(id).then_some(id),
            Target::Part(id) => self.parts.get(id).filter(|part| part.alive).map(|part| part.body),
        }
    }

    /// The row of a part's body.
    #[inline]
    pub fn owner(&self, part: PartId) -> &Body {
        &self.bodies[self.parts[part].body]
    }

    /// A body's parts in the order of placement, without its fixtures.
    pub fn parts_of(&self, body: BodyId) -> impl Iterator<Item = PartId> + '_ {
        let members = self.bodies.get(body).into_iter().flat_map(Body::members);
        members.filter(|&id| self.parts.get(id).is_some_and(|part| part.host.is_none()))
    }

    /// A part followed by every fixture that hangs on it.
    pub fn with_fixtures(&self, id: PartId) -> Vec<PartId> {
        let mut all = vec![id];
        let mut next = 0;
        while let Some(&part) = all.get(next) {
            all.extend(&self.parts[part].riders);
            next += 1;
        }
        all
    }

    /// Whether a part is all that its body has, fixtures aside.
    #[inline]
    pub fn is_last_part(&self, id: PartId) -> bool {
        self.parts[id].host.is_none() && self.owner(id).totals().parts == 1
    }

    /// The part that holds the health and takes the hits for `id`. In a body that is one object of several convex
    /// cells, that is its first cell; otherwise it is `id` itself.
    #[inline]
    pub fn primary_part(&self, id: PartId) -> PartId {
        let part = &self.parts[id];
        let whole = self.bodies.get(part.body).filter(|body| body.is_one_object() && part.host.is_none());
        whole.and_then(|body| body.members().next()).unwrap_or(id)
    }

    /// What events call a part: its body if that was spawned from a `shape`, otherwise the part.
    pub fn target_of(&self, part: PartId) -> Target {
        let row = &self.parts[part];
        if self.bodies[row.body].kind.is_simple() && row.host.is_none() { row.body.into() } else { part.into() }
    }

    /// A part's place in the world, unless it has been released.
    pub fn part_pose(&self, id: PartId) -> Option<Pose> {
        let part = self.parts.get(id)?;
        Some(self.bodies.get(part.body)?.pose * part.pose)
    }

    /// The place in the world of a part that is known to be there.
    #[inline]
    pub fn world_pose(&self, id: PartId) -> Pose {
        self.owner(id).pose * self.parts[id].pose
    }

    /// The parts that are bonded to a part, each with the bond.
    pub fn neighbours(&self, part: PartId) -> impl ExactSizeIterator<Item = (PartId, BondId)> + '_ {
        let links = self.graph.neighbours(part.slot()).iter();
        links.map(|link| (self.parts.id_at(link.node), self.bonds.id_at(link.edge)))
    }

    /// The live bonds of a part.
    pub fn bonds_of(&self, part: PartId) -> SmallVec<[BondId; 6]> {
        if self.parts.get(part).is_none() {
            return SmallVec::new();
        }
        self.graph.neighbours(part.slot()).iter().map(|link| self.bonds.id_at(link.edge)).collect()
    }

    /// The live bonds of a body, each once.
    pub fn bonds_in(&self, body: BodyId) -> impl Iterator<Item = BondId> + '_ {
        self.parts_of(body)
            .flat_map(move |part| self.bonds_of(part).into_iter().filter(move |&id| self.bonds[id].a == part))
    }
}
