//! Contact hits. They are decided before the solver, so that a striker pays only for what resisted it.

use bevy::math::Vec3;
use smallvec::{SmallVec, smallvec};
use sunder_content::Key;
use sunder_core::parry3d::query::Ray;

use super::sweep::Parts;
use super::{DamageResult, HORIZON, Hit, HitKind, Measure, Model, SLOP};
use crate::{BodyId, DT, Rules, Sim, events};

/// Parts that one collision can plough through in a tick.
const LAYERS: usize = 16;
/// avian bounces nothing that closes more slowly, m/s.
const BOUNCE_SPEED: f32 = 1.0;

/// A point at which two bodies will meet in this tick.
#[derive(Clone, Copy)]
pub(crate) struct ContactPoint {
    pub at: Vec3,
    pub gap: f32,
    pub speed: f32,
}

/// The closing points of two bodies that share a normal.
pub(crate) struct Manifold {
    pub bodies: [BodyId; 2],
    /// From the first body to the second.
    pub normal: Vec3,
    pub restitution: f32,
    pub points: SmallVec<[ContactPoint; 4]>,
}

/// One exchange of impulse between parts of two bodies.
pub(super) struct Blow {
    pub bodies: [BodyId; 2],
    pub parts: [Parts; 2],
    pub normal: Vec3,
    pub point: Vec3,
    pub speed: f32,
    pub mass: f32,
    pub impulse: f32,
    pub earlier: f32,
}

/// The hits of a blow on each side, and the share of it that gets across before one side gives way.
pub(super) struct ContactOutcome {
    sides: [Vec<DamageResult>; 2],
    limits: [Option<f32>; 2],
}

impl ContactOutcome {
    pub fn gives_way(&self) -> Option<f32> {
        self.limits.into_iter().flatten().reduce(f32::min)
    }
}

impl Sim {
    /// Lands the hits of a touch, and tells whether the solver should still keep the two bodies apart.
    pub(crate) fn collide(&mut self, rules: &dyn Rules, manifold: &Manifold) -> bool {
        let [a, b] = manifold.bodies;
        if !self.alive(a) || !self.alive(b) || self.energy_totals.met.contains(&manifold.bodies) {
            return false;
        }
        if self.collisions.get(&(a, b)).is_some_and(|known| known.normal.dot(manifold.normal).abs() > 0.7) {
            return true;
        }
        let weight: f32 = manifold.points.iter().map(|it| it.speed).sum();
        let point = manifold.points.iter().map(|it| it.at * (it.speed / weight)).sum();
        let parts = [
            self.parts_under(a, &manifold.points, manifold.normal),
            self.parts_under(b, &manifold.points, -manifold.normal),
        ];
        let Some(mut blow) = self.blow(manifold.bodies, parts, manifold.normal, point, manifold.restitution) else {
            return true;
        };
        if !self.is_rough(manifold.bodies) && self.misses(&blow, manifold) {
            // Only a single convex part was swept, so only for that is the miss certain.
            return manifold.bodies.iter().all(|&id| self.bodies[id].structure.tree.leaf_count() > 1);
        }
        let Blow { normal, speed, impulse, .. } = blow;
        let cause = self.raise_contact(events::Contact { a, b, point, normal, impulse, speed });
        self.because(Some(cause), |sim| {
            for layer in 0..LAYERS {
                let outcome = sim.weigh(rules, &blow);
                let share = outcome.gives_way();
                let points = if layer == 0 { &manifold.points[..] } else { &[] };
                if share.is_none()
                    && let Some(share) = sim.impact(rules, &blow, points, manifold.restitution)
                {
                    outcome.sides.iter().flatten().for_each(|evaluated| sim.land(evaluated, share));
                    sim.flush_splits();
                    return false;
                }
                if share.is_some() || layer > 0 {
                    let impulse = blow.normal * blow.impulse * share.unwrap_or(1.0);
                    for (id, impulse) in [(a, -impulse), (b, impulse)] {
                        if !sim.bodies[id].is_held() {
                            sim.shove(id, impulse, blow.point);
                        }
                    }
                }
                sim.pass(&outcome);
                if share.is_none() {
                    if layer == 0 {
                        sim.remember(&blow, cause);
                    }
                    return layer == 0;
                }
                match sim.next_layer(&blow, manifold.restitution).filter(|_| !sim.is_rough(manifold.bodies)) {
                    Some(next) => blow = next,
                    None => break,
                }
            }
            false
        })
    }

    pub(super) fn closing(&self, [a, b]: [BodyId; 2], point: Vec3) -> Vec3 {
        self.bodies[a].velocity_at(point) - self.bodies[b].velocity_at(point)
    }

    /// The blow between two free bodies, unless they close too slowly to count.
    fn blow(&self, bodies: [BodyId; 2], parts: [Parts; 2], normal: Vec3, point: Vec3, bounce: f32) -> Option<Blow> {
        let speed = self.closing(bodies, point).dot(normal);
        let mass = 1.0 / bodies.iter().map(|&id| self.bodies[id].inverse_effective_mass(point, normal)).sum::<f32>();
        let impulse = mass * speed * if speed > BOUNCE_SPEED { 1.0 + bounce } else { 1.0 };
        let counts = speed >= self.constant(Key::MinImpactSpeed) && impulse.is_finite();
        counts.then_some(Blow { bodies, parts, normal, point, speed, mass, impulse, earlier: 0.0 })
    }

    /// The side of a blow to sweep: the body with fewer parts, and a solid only if both are.
    fn mover(&self, blow: &Blow) -> usize {
        let [a, b] = blow.bodies.map(|id| (self.solid_part(id).is_some(), self.bodies[id].structure.tree.leaf_count()));
        usize::from(b < a)
    }

    /// avian predicts contact with a plane, so a body that passes close by also reports a closing speed.
    fn misses(&self, blow: &Blow, manifold: &Manifold) -> bool {
        let velocity = self.closing(blow.bodies, blow.point);
        let sideways = velocity.reject_from_normalized(blow.normal).length() * DT;
        let side = self.mover(blow);
        let velocity = if side == 0 { velocity } else { -velocity };
        // A sweep of a round shape can fail to converge on a long box. A point of the mover that arrives proves a hit.
        let arrives = |it: &ContactPoint| {
            let own = it.at + blow.normal * it.gap * if side == 0 { -0.5 } else { 0.5 };
            self.cast_on(blow.bodies[1 - side], &Ray::new(own, velocity), HORIZON + SLOP / it.speed, |_| true).is_some()
        };
        sideways > 2.0 * SLOP
            && manifold.points.iter().all(|it| it.gap > SLOP)
            && !manifold.points.iter().any(arrives)
            && blow.parts[side].iter().all(|&part| self.sweep(part, blow.bodies[1 - side], velocity).is_none())
    }

    /// What the survivor of a blow runs into next, within the same tick.
    fn next_layer(&self, blow: &Blow, bounce: f32) -> Option<Blow> {
        let survives = |side: usize| {
            blow.parts[side].iter().copied().find(|&part| self.body_of(part.into()) == Some(blow.bodies[side]))
        };
        let (side, mover) = [0, 1].into_iter().find_map(|side| Some((side, survives(side)?)))?;
        let other = Some(blow.bodies[1 - side]).filter(|&other| self.alive(other))?;
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let met = self.sweep(mover, other, self.closing(blow.bodies, blow.point) * sign)?;
        let mut parts = [smallvec![mover], smallvec![met.part]];
        parts.swap(0, side);
        self.blow(blow.bodies, parts, met.normal * sign, met.point, bounce)
    }

    /// Prices a blow on both sides. The parts of one side share it equally.
    pub(super) fn weigh(&mut self, rules: &dyn Rules, blow: &Blow) -> ContactOutcome {
        let mut outcome = ContactOutcome { sides: Default::default(), limits: [None; 2] };
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            if self.is_spared_from(blow.bodies[side], blow.bodies[1 - side]) {
                continue;
            }
            let mut parts: Parts = blow.parts[side].iter().map(|&part| self.lead(part)).collect();
            parts.dedup();
            let count = parts.len() as f32;
            let (impulse, earlier, mass) = (blow.impulse / count, blow.earlier / count, blow.mass / count);
            let measure = Measure::Impulse { impulse, earlier, mass, speed: blow.speed };
            let (direction, source) = (blow.normal * sign, Some(blow.bodies[1 - side]));
            // The energy model settles its side itself.
            for part in parts.iter().copied().filter(|&part| !self.is_ledgered(part)).collect::<Parts>() {
                let point = if parts.len() > 1 {
                    self.closest(part.into(), blow.point).map_or(blow.point, |(_, at)| at)
                } else {
                    blow.point
                };
                outcome.sides[side].extend(
                    self.evaluate(rules, Hit { part, kind: HitKind::Contact, measure, point, direction, source }),
                );
            }
            if outcome.sides[side].len() == parts.len() {
                self.share_out(&mut outcome.sides[side]);
            }
            // A lone part that comes off intact is still there, and still in the way.
            let clears = |evaluated: &DamageResult| {
                evaluated.fails() && !(matches!(evaluated.model, Model::Strength(_)) && self.is_all(evaluated.hit.part))
            };
            let hits = &outcome.sides[side];
            if !hits.is_empty() && hits.len() == parts.len() && hits.iter().all(clears) {
                outcome.limits[side] = Some(hits.iter().map(|evaluated| evaluated.fails_at).sum::<f32>() / count);
            }
        }
        outcome
    }

    /// What the weaker parts cannot bear falls on the others, so all fail if together they cannot bear the blow.
    fn share_out(&self, hits: &mut [DamageResult]) {
        let left = |evaluated: &DamageResult| evaluated.model.left(self.parts[evaluated.hit.part].wear);
        let borne = |evaluated: &DamageResult| {
            if evaluated.fails() { evaluated.fails_at } else { left(evaluated) / evaluated.cost }
        };
        if hits.iter().map(borne).sum::<f32>() < hits.len() as f32 {
            for evaluated in hits.iter_mut().filter(|evaluated| !evaluated.fails()) {
                (evaluated.fails_at, evaluated.cost) = (1.0, left(evaluated));
            }
        }
    }

    /// Lands a verdict. The side that gives way first spares the other the rest.
    pub(super) fn pass(&mut self, outcome: &ContactOutcome) {
        let share = outcome.gives_way().unwrap_or(1.0);
        for (hits, limit) in outcome.sides.iter().zip(outcome.limits) {
            let share = if limit.is_some_and(|limit| limit <= share * 1.001) { 1.0 } else { share };
            hits.iter().for_each(|evaluated| self.land(evaluated, share));
        }
        self.flush_splits();
    }
}
