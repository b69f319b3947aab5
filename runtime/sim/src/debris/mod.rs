//! The one owner of debris. It decides which pieces are made, which are frozen as rubble, and which are retired.
//!
//! A body is retired, with the reason `expired`, only by [`retire`]: when its lifetime is over, when there is no room
//! under `maxPieces`, when it is crushed, when it leaves the world, when a heap has too many contacts (`crowd`), or when
//! the governor turns it to dust (`dust`).

mod clumps;
mod crowd;
mod dust;
mod governor;
mod rubble;

use std::collections::BTreeSet;

use sunder_content::Key;
use sunder_world::ext::*;
use sunder_world::save::{Restored, require};
use sunder_world::tolerances::CLEARANCE;
use sunder_world::{BodyId, Change, Cursor, DebrisInfo, PartId, Transaction, World, stored, ticks_in};

pub(crate) use crowd::{Spawns, excess_contacts, thin_crowded, thin_new_bodies};
pub(crate) use dust::throw_shards;
pub use governor::Workload;
pub(crate) use rubble::SupportContact;

use crate::event::{self, EventQueue, Reason};
use crate::presentation::Particles;

/// A piece is not retired for being crushed in its first ticks, when it still overlaps what broke it.
const GRACE_TICKS: u64 = 20;

/// The governor's counts, and the rubble. The rest of what is known of a piece is in its row.
#[derive(Default)]
pub(crate) struct Debris {
    /// Awake bodies and contact patches in the last step, and the bodies that breaks made in the last tick.
    awake: usize,
    contacts: usize,
    births: usize,
    /// `World::bodies_created` when the counts were taken.
    counted_at: u64,
    /// `World::bodies_created` as this tick began. Absent while scripts run: what they break comes out as they asked.
    began_at: Option<u64>,
    engaged_until: u64,
    /// What has become dust since the governor set to work, and what all pieces weigh if this tick has needed to know, kg.
    lost: f32,
    mass_of_pieces: Option<f32>,
    rubble: rubble::Rubble,
    /// Parts that have come off in a clump in this transaction.
    clumped: BTreeSet<PartId>,
    /// The bodies that this transaction's split will make: its clumps, and the parts that have come off alone.
    pending_bodies: usize,
    cursor: Cursor,
}

stored! { Debris as StoredDebris {} optional {
    awake: usize,
    contacts: usize,
    births: usize,
    counted_at: u64,
    engaged_until: u64,
    lost: f32,
    rubble as "heap": rubble::Rubble,
} rebuilt {
    began_at: None,
    mass_of_pieces: None,
    clumped: Default::default(),
    pending_bodies: 0,
    cursor: Cursor::default(),
}}

/// Removes a body that nothing broke or despawned.
pub(crate) fn retire(world: &mut Transaction, events: &mut EventQueue, id: BodyId) {
    event::remove_body(world, events, id, Reason::Expired);
}

/// How many more pieces `maxPieces` allows.
pub(crate) fn room(world: &World) -> usize {
    (world.constant(Key::MaxPieces) as usize).saturating_sub(world.debris().len())
}

/// How many breaks lie between a body and the spawned one that it came from.
pub(crate) fn generation(world: &World, id: BodyId) -> u32 {
    world[id].debris().map_or(0, |debris| debris.generation)
}

/// Makes a body that has just come off another debris. A `ghost` passes through that one until it is clear.
pub(crate) fn make_debris(world: &mut Transaction, id: BodyId, parent: BodyId, ghost: bool) {
    let (generation, tick) = (generation(world, parent) + 1, world.tick());
    let expires = tick.saturating_add(ticks_in(world.tuned(id, Key::DebrisLifetime)));
    world.make_debris(id, DebrisInfo { generation, expires });
    world.set_ghost(id, ghost.then_some(tick));
}

/// Retires a piece that a far heavier body has sunk into by `depth`, and tells whether it did. The solver cannot hold
/// such a weight on so light a body: it would sink in and jitter.
pub(crate) fn retire_if_crushed(
    world: &mut Transaction,
    events: &mut EventQueue,
    [id, other]: [BodyId; 2],
    depth: f32,
) -> bool {
    let (piece, other) = (&world[id], &world[other]);
    let is_crushed = !other.is_immovable()
        && other.mass() > piece.mass() * world.constant(Key::CrushRatio)
        && depth > CLEARANCE.max(piece.bounds().extents().min_element() / 4.0)
        && world.tick() > piece.born() + GRACE_TICKS
        && piece.born() < events.oldest_waiting();
    if is_crushed {
        retire(world, events, id);
    }
    is_crushed
}

impl Debris {
    /// Follows the rubble that changes to the world have unfrozen.
    #[inline]
    pub fn read_changes(&mut self, world: &World) {
        let changes = world.changes().read(&mut self.cursor).expect("the log is read after every transaction");
        if !self.rubble.is_empty() {
            for change in changes {
                if let Change::Unfrozen(id) = *change {
                    self.rubble.remove(id);
                }
            }
        }
    }

    /// Opens the part of the tick in which the world breaks things by itself.
    pub fn begin_tick(&mut self, world: &mut Transaction, events: &mut EventQueue, particles: &mut Particles) {
        (self.lost, self.mass_of_pieces) = (if self.is_engaged(world) { self.lost } else { 0.0 }, None);
        self.shed_overload(world, events, particles);
        self.began_at = Some(world.bodies_created());
    }

    /// Closes that part of the tick, and retires the pieces whose lifetime is over and whose events are delivered.
    pub fn end_tick(&mut self, world: &mut Transaction, events: &mut EventQueue) {
        self.count_births(world);
        let oldest_waiting = events.oldest_waiting();
        let due = world.debris().take_while(|&(expires, _)| expires <= world.tick()).map(|(_, id)| id);
        let due: Vec<_> = due.filter(|&id| world[id].born() < oldest_waiting).collect();
        due.into_iter().for_each(|id| retire(world, events, id));
    }

    /// Checks that the counts and the rubble agree with the bodies.
    pub fn check(&self, world: &World) -> Restored<()> {
        require(self.counted_at <= world.bodies_created() && self.rubble.matches(world), "the rubble is out of place")
    }
}
