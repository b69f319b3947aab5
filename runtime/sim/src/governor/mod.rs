//! The governor holds the physics to a budget. It counts work and never reads the clock, so runs stay exact.
//!
//! It touches only what has come off something, and only from the moment that a count passes its budget.

mod clumps;
mod dust;
mod rubble;

use std::collections::BTreeSet;

use sunder_content::Key;

pub(crate) use rubble::SupportContact;

use crate::{BodyId, PartId, Sim};

/// Ticks for which it stays at work after the counts are back within their budgets, so that the last pieces settle.
const LINGER: u64 = 300;

/// The work that the physics did in the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Workload {
    /// Bodies that were awake.
    pub awake: usize,
    /// Patches in which they touched something.
    pub contacts: usize,
    /// Bodies that breaks made.
    pub births: usize,
    /// Pieces that lie as rubble, which costs nothing.
    pub rubble: usize,
    /// The greatest of the three counts, as a share of its budget.
    pub pressure: f32,
}

/// What the governor knows of one body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    /// It lies still, and is static for avian and in collisions.
    pub rubble: bool,
    /// A script has moved or pushed it, so it never turns to dust.
    pub kept: bool,
    /// The fading mean of the speed of its surface while it is upheld, m/s.
    stir: Option<f32>,
}

#[derive(Clone, Default)]
pub(crate) struct Governor {
    awake: usize,
    contacts: usize,
    births: usize,
    /// `Sim::births` when the counts were taken.
    counted_at: u64,
    /// `Sim::births` as this tick's physics began. Absent while scripts run: what they break comes out as they asked.
    began_at: Option<u64>,
    engaged_until: u64,
    heap: rubble::Heap,
    /// Parts that have come off in a clump whose body is still to be born.
    clumped: BTreeSet<PartId>,
    /// Those clumps, and the parts that have come off alone.
    unborn: usize,
}

crate::save::stored! { Standing as StoredStanding {} optional {
    rubble: bool,
    kept: bool,
    stir: Option<f32>,
}}

crate::save::stored! { Governor as StoredGovernor {} optional {
    awake: usize,
    contacts: usize,
    births: usize,
    counted_at: u64,
    engaged_until: u64,
    heap: rubble::Heap,
} rebuilt {
    began_at: None,
    clumped: Default::default(),
    unborn: 0,
}}

impl Sim {
    /// Holds what a save says of the governor against the bodies.
    pub(crate) fn check_governor(&self) -> crate::save::Restored<()> {
        crate::save::require(
            self.governor.counted_at <= self.births && self.is_heap_sound(),
            "the rubble is out of place",
        )
    }

    /// The work that the physics did in the last tick.
    pub fn workload(&self) -> Workload {
        let Governor { awake, contacts, births, .. } = self.governor;
        Workload { awake, contacts, births, rubble: self.governor.heap.len(), pressure: self.pressure() }
    }

    /// The share of its budget that the work of bodies and their contacts takes.
    fn crowding(&self) -> f32 {
        let Governor { awake, contacts, .. } = self.governor;
        (awake as f32 / self.constant(Key::AwakeBudget)).max(contacts as f32 / self.constant(Key::ContactBudget))
    }

    fn pressure(&self) -> f32 {
        let Governor { births, began_at, unborn, .. } = self.governor;
        let births = began_at.map_or(births, |began| (self.births - began) as usize + unborn);
        self.crowding().max(births as f32 / self.constant(Key::BirthBudget))
    }

    fn is_engaged(&self) -> bool {
        self.tick < self.governor.engaged_until || self.pressure() > 1.0
    }

    /// Whether the way that a body breaks is the governor's to choose now.
    fn rations(&self, id: BodyId) -> bool {
        self.governor.began_at.is_some() && self.is_engaged() && self.tuned(id, Key::Governor) > 0.0
    }

    /// Whether a body is a piece or a wreck that nothing holds or drives. No spawned body is, and so no named one.
    fn is_loose(&self, id: BodyId) -> bool {
        let body = &self.bodies[id];
        let free = body.alive && !body.is_static() && body.joints.is_empty() && !self.forced.contains(&id);
        free && body.parent.is_some() && self.tuned(id, Key::Governor) > 0.0
    }

    /// Opens the part of the tick in which the world breaks things by itself.
    pub(crate) fn begin_governing(&mut self) {
        self.shed_overload();
        self.governor.began_at = Some(self.births);
    }

    /// Takes the counts of avian's step.
    pub(crate) fn count_work(&mut self, awake: usize, contacts: usize) {
        (self.governor.awake, self.governor.contacts, self.governor.counted_at) = (awake, contacts, self.births);
    }

    /// Closes that part of the tick.
    pub(crate) fn end_governing(&mut self) {
        let began = self.governor.began_at.take().unwrap_or(self.births);
        self.governor.births = (self.births - began) as usize;
        if self.pressure() > 1.0 && self.constant(Key::Governor) > 0.0 {
            self.governor.engaged_until = self.tick + LINGER;
        }
    }
}
