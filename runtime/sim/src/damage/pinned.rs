//! What a collision is charged after the solver.
//!
//! Its first charge is a lower bound, since that treats both bodies as free. If one was pinned, the rest follows from
//! the momentum that the striker lost.

use bevy::math::Vec3;
use sunder_content::Key;

use super::collision::Blow;
use super::sweep::Parts;
use crate::{BodyId, Rules, Sim};

/// Ticks after which a lasting contact counts as a new collision.
const LONGEST: u64 = 12;
/// The solver's own error: only a delivered impulse this many times the charged one shows a pinned body.
const PINNED: f32 = 1.25;
/// Bodies through which a pinned one passes the load on.
const DEPTH: u32 = 3;
/// A contact holds a body from behind if the cosine between its normal and the push is above this.
const BEHIND: f32 = 0.5;

/// What the solver reports for one contact of a body: an upper bound of the true impulse.
#[derive(Clone, Copy)]
pub(crate) struct ContactImpulse {
    pub other: BodyId,
    /// Toward `other`.
    pub normal: Vec3,
    pub point: Vec3,
    pub impulse: f32,
}

/// A collision that the solver has not finished with.
#[derive(Clone, Copy)]
pub(crate) struct Collision {
    /// The heavier free body, and the one it meets.
    striker: BodyId,
    struck: BodyId,
    /// From the striker.
    pub(super) normal: Vec3,
    point: Vec3,
    speed: f32,
    began: u64,
    cause: u64,
    /// The striker's velocity before this tick's solve.
    before: Vec3,
    charged: f32,
    delivered: f32,
    /// What would stop the striker against a wall. The solver's push out of an overlap is no part of the hit.
    most: f32,
}

impl Sim {
    /// Keeps a collision that the solver is about to take over.
    pub(super) fn remember(&mut self, blow: &Blow, cause: u64) {
        let [a, b] = blow.bodies;
        let heft = |id: BodyId| if self.bodies[id].is_held() { 0.0 } else { self.bodies[id].mass() };
        let (striker, struck, normal) = if heft(a) >= heft(b) { (a, b, blow.normal) } else { (b, a, -blow.normal) };
        let Blow { point, speed, impulse: charged, .. } = *blow;
        let (began, before) = (self.tick, Vec3::ZERO);
        let most = charged / (blow.mass * self.bodies[striker].inverse_effective_mass(point, normal));
        self.collisions.insert(
            (a, b),
            Collision { striker, struck, normal, point, speed, began, cause, before, charged, delivered: 0.0, most },
        );
    }

    /// Notes each striker's velocity as the solver starts.
    pub(crate) fn before_solver(&mut self) {
        self.energy_totals.met.clear();
        for collision in self.collisions.values_mut() {
            collision.before = self.bodies.get(collision.striker).map_or(Vec3::ZERO, |body| body.velocity);
        }
    }

    /// Charges pinned bodies the rest, and forgets the collisions that are over.
    pub(crate) fn after_solver(&mut self, rules: &dyn Rules, presses: &dyn Fn(BodyId) -> Vec<ContactImpulse>) {
        let slowest = self.constant(Key::MinImpactSpeed);
        for (key, mut collision) in std::mem::take(&mut self.collisions) {
            let Collision { striker, struck, normal, point, .. } = collision;
            if !self.alive(striker) || !self.alive(struck) {
                continue;
            }
            let body = &self.bodies[striker];
            let mut lost = body.mass() * (collision.before - body.velocity).dot(normal).max(0.0);
            let advancing = body.velocity.dot(normal) > slowest && lost > 0.25 * collision.charged;
            let goes_on = advancing || self.closing([striker, struck], point).dot(normal) > slowest;
            if collision.delivered + lost > PINNED * collision.charged {
                // Something else may have slowed it too.
                lost = lost.min(
                    presses(striker).iter().filter(|press| press.other == struck).map(|press| press.impulse).sum(),
                );
            }
            collision.delivered = (collision.delivered + lost).min(collision.most);
            if collision.delivered > PINNED * collision.charged {
                let (impulse, earlier) = (collision.delivered - collision.charged, collision.charged);
                collision.charged = collision.delivered;
                let press = ContactImpulse { other: struck, normal, point, impulse };
                let grounded = self.is_grounded(struck, normal, DEPTH, presses);
                let spared = self.because(Some(collision.cause), |sim| {
                    sim.crush(rules, striker, &press, (earlier, collision.speed, DEPTH), presses)
                });
                // Momentum that went to free bodies is theirs; only the ground can give it back.
                if self.alive(striker) && spared > 0.0 && grounded {
                    self.accelerate(striker, normal * spared / self.bodies[striker].mass(), Vec3::ZERO);
                }
            }
            if goes_on && self.tick - collision.began < LONGEST {
                self.collisions.insert(key, collision);
            }
        }
    }

    /// Whether a body is static, or is pressed along `normal` against one that is.
    fn is_grounded(
        &self,
        id: BodyId,
        normal: Vec3,
        depth: u32,
        presses: &dyn Fn(BodyId) -> Vec<ContactImpulse>,
    ) -> bool {
        let backed = |next: &ContactImpulse| {
            next.normal.dot(normal) > BEHIND && self.is_grounded(next.other, normal, depth - 1, presses)
        };
        self.bodies[id].is_held() || depth > 0 && presses(id).iter().any(backed)
    }

    /// Charges an impulse that the solver has already exchanged, and passes it on to whatever holds the pressed
    /// body from behind. Gives the part of it that something broke under, which the striker gets back.
    fn crush(
        &mut self,
        rules: &dyn Rules,
        by: BodyId,
        press: &ContactImpulse,
        (earlier, speed, depth): (f32, f32, u32),
        presses: &dyn Fn(BodyId) -> Vec<ContactImpulse>,
    ) -> f32 {
        let ContactImpulse { other, normal, point, impulse } = *press;
        if !self.alive(by) || !self.alive(other) {
            return 0.0;
        }
        // A body that passes a load on has been charged for it already.
        let near = if depth == DEPTH { self.part_under(by, point) } else { Parts::new() };
        let parts = [near, self.part_under(other, point)];
        let blow = Blow { bodies: [by, other], parts, normal, point, speed, mass: impulse / speed, impulse, earlier };
        let outcome = self.weigh(rules, &blow);
        self.pass(&outcome);
        if let Some(share) = outcome.gives_way() {
            return impulse * (1.0 - share);
        }
        if depth == 0 || self.bodies[other].is_held() {
            return 0.0;
        }
        let behind: Vec<_> =
            presses(other).into_iter().filter(|next| next.other != by && next.normal.dot(normal) > BEHIND).collect();
        let scale = (impulse / behind.iter().map(|next| next.impulse).sum::<f32>()).min(1.0);
        let onward = behind
            .into_iter()
            .map(|next| ContactImpulse { impulse: next.impulse * scale, ..next })
            .filter(|next| next.impulse > 0.1 * impulse);
        onward.map(|next| self.crush(rules, other, &next, (0.0, speed, depth - 1), presses)).sum()
    }
}

crate::save::stored! { Collision as StoredCollision {
    striker: BodyId,
    struck: BodyId,
    normal: Vec3,
    point: Vec3,
    speed: f32,
    began: u64,
    before: Vec3,
    charged: f32,
    delivered: f32,
    most: f32,
} unchecked {
    cause: u64,
} check |it, cx| it.began <= cx.tick && it.normal.length() < 2.0 && it.point.length() < 1e9 && it.speed.is_finite() }
