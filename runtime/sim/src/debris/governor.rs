//! The governor holds the physics to a budget. It counts work and never reads the clock, so runs stay exact.
//!
//! It touches only what has come off something, and only from the moment that a count passes its budget.

use sunder_content::Key;
use sunder_world::ext::*;
use sunder_world::{BodyId, World};

use super::Debris;

/// Ticks for which it stays engaged after the counts are back within their budgets, so that the last pieces settle.
const HOLD_TICKS: u64 = 300;
/// The share of `loadWork` that is left at a pressure of 1. It begins to fall at half of that pressure.
const MIN_LOAD_SHARE: f32 = 0.25;

/// How many times as coarsely the governor works at a pressure. It rises steeply, so that a little too much is answered firmly.
pub(super) fn coarseness(pressure: f32) -> f32 {
    let cube = pressure * pressure * pressure;
    (cube * cube).max(1.0)
}

/// The work that the physics did in the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Workload {
    /// Bodies that were awake.
    pub awake: usize,
    /// The number of contact patches.
    pub contacts: usize,
    /// The number of new bodies that breaks made.
    pub births: usize,
    /// Pieces that lie as rubble, which costs nothing.
    pub rubble: usize,
    /// The greatest of the three counts, as a share of its budget.
    pub pressure: f32,
}

/// Whether the governor may touch a body: a piece or a wreck that nothing holds or drives. No spawned body is one.
pub(super) fn is_governed(world: &World, id: BodyId) -> bool {
    let body = &world[id];
    let is_free = body.is_alive() && !body.is_static() && body.joints().is_empty() && !world.forced().contains(&id);
    is_free && body.parent().is_some() && world.tuned(id, Key::Governor) > 0.0
}

impl Debris {
    pub fn workload(&self, world: &World) -> Workload {
        let Debris { awake, contacts, births, .. } = *self;
        Workload { awake, contacts, births, rubble: self.rubble.len(), pressure: self.pressure(world) }
    }

    /// The greater of the awake bodies and the contacts, as a share of its budget.
    pub(super) fn physics_pressure(&self, world: &World) -> f32 {
        let awake = self.awake as f32 / world.constant(Key::AwakeBudget);
        awake.max(self.contacts as f32 / world.constant(Key::ContactBudget))
    }

    pub(super) fn pressure(&self, world: &World) -> f32 {
        let so_far = |began| (world.bodies_created() - began) as usize + self.pending_bodies;
        let births = self.began_at.map_or(self.births, so_far);
        self.physics_pressure(world).max(births as f32 / world.constant(Key::BirthBudget))
    }

    pub(super) fn is_engaged(&self, world: &World) -> bool {
        world.tick() < self.engaged_until || self.pressure(world) > 1.0
    }

    /// Whether the governor now chooses how a body breaks.
    pub(super) fn controls_breaks(&self, world: &World, id: BodyId) -> bool {
        self.began_at.is_some() && self.is_engaged(world) && world.tuned(id, Key::Governor) > 0.0
    }

    /// The work that stresses get in this tick. A step that nears its budget needs the second core for itself.
    pub fn load_work(&self, world: &World) -> u64 {
        let excess = 2.0 * self.physics_pressure(world) * world.constant(Key::Governor) - 1.0;
        (world.constant(Key::LoadWork) * (1.0 - (1.0 - MIN_LOAD_SHARE) * excess.clamp(0.0, 1.0))) as u64
    }

    /// How many pieces a part of a body breaks into now, of the `count` that it would. A break still leaves two.
    pub fn piece_count(&self, world: &World, id: BodyId, count: usize) -> usize {
        match self.controls_breaks(world, id) {
            true => ((count as f32 / coarseness(self.pressure(world))) as usize).max(2).min(count),
            false => count,
        }
    }

    /// Takes the counts of the physics step.
    pub fn count_work(&mut self, world: &World, awake: usize, contacts: usize) {
        (self.awake, self.contacts, self.counted_at) = (awake, contacts, world.bodies_created());
    }

    /// Counts the bodies that this tick made, and stays engaged if any count is over its budget.
    pub(super) fn count_births(&mut self, world: &World) {
        self.births = self.began_at.take().map_or(0, |began| (world.bodies_created() - began) as usize);
        if self.pressure(world) > 1.0 && world.constant(Key::Governor) > 0.0 {
            self.engaged_until = world.tick() + HOLD_TICKS;
        }
    }
}
