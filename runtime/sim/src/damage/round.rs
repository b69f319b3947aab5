//! Rounds: swept rays that spend their damage or their power on what they cross.

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::{Color, Diagnostic, Key, choice, record};
use sunder_core::laws;
use sunder_core::parry3d::query::Ray;

use super::{Hit, HitKind, Measure};
use crate::tick::ticks_in;
use crate::{BodyId, BoreDef, DT, PartId, RayHit, RoundId, Rules, Sim, events, limits};

/// Parts that one round can cross in one tick. It goes on from there in the next.
const HITS_PER_TICK: usize = 64;

choice! {
    /// How a round travels through matter.
    pub enum RoundKind {
        /// Spends its damage: it goes on only through what it destroys.
        Kinetic = "kinetic",
        /// Spends its power: it deals the same damage to every layer that it can pay for.
        Pierce = "pierce",
    }
}

record! {
    /// A round to fire.
    pub struct RoundDef("a round") {
        /// Where it starts.
        position: Vec3,
        /// In m/s.
        velocity: Vec3,
        /// How it travels through matter.
        kind: RoundKind = RoundKind::Kinetic,
        /// In hit points.
        damage: f32; in 0.0..=1e12,
        /// Hit points of thickness that a piercing round can cross. By default the key `piercePower`.
        power: Option<f32>; in 0.0..=1e12,
        /// Radius of the channel that a piercing round leaves in what it passes through and does not destroy, m.
        bore: Option<f32>; in 1e-3..=10.0,
        /// The body that fired it, which it passes through.
        source: Option<BodyId>,
        /// Its mass, for the push it gives what stops it, kg.
        mass: f32 = 0.0; in 0.0..=1e6,
        /// Seconds until it is gone.
        lifetime: f32 = 5.0; in 0.0..=600.0,
        /// Of its tracer.
        color: Option<Color>,
    }
}

/// A round in flight.
#[derive(Clone, Debug)]
pub struct Round {
    pub(crate) alive: bool,
    source: Option<BodyId>,
    mass: f32,
    bore: Option<f32>,
    /// Bodies born after this count came from behind the round, or from its own hits.
    births: u64,
    expires: u64,
    cause: Option<u64>,
    crossed: SmallVec<[PartId; 6]>,
    layers: usize,
    /// The body that it last hit.
    last: Option<BodyId>,
    /// How it travels through matter.
    pub kind: RoundKind,
    /// Where it is.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// The damage that it has left.
    pub damage: f32,
    /// The power that it has left.
    pub power: f32,
    /// Of its tracer.
    pub color: Option<Color>,
}

impl Round {
    /// What fired it.
    pub(crate) fn cause(&self) -> Option<u64> {
        self.cause
    }
}

impl Sim {
    /// Fires a round. It flies from the next tick on, under the world's gravity.
    pub fn fire(&mut self, def: &RoundDef) -> Result<RoundId, Diagnostic> {
        limits::check(self.rounds.len() + 1, limits::ROUNDS, "rounds in flight", "give rounds a shorter `lifetime`")?;
        if def.bore.is_some() && def.kind != RoundKind::Pierce {
            return Err(Diagnostic::error("only a piercing round can bore")
                .help("set `kind = \"pierce\"`, or leave out `bore`"));
        }
        let round = Round {
            alive: true,
            source: def.source,
            mass: def.mass,
            bore: def.bore,
            births: self.births,
            expires: self.tick + ticks_in(def.lifetime),
            cause: self.queue().cause,
            crossed: SmallVec::new(),
            layers: 0,
            last: None,
            kind: def.kind,
            position: def.position,
            velocity: def.velocity,
            damage: def.damage,
            power: def.power.unwrap_or(self.constant(Key::PiercePower)),
            color: def.color,
        };
        Ok(self.rounds.insert(round))
    }

    pub(crate) fn end_round(&mut self, id: RoundId) {
        self.rounds[id].alive = false;
        self.defer_removal(id);
    }

    pub(crate) fn fly_rounds(&mut self, rules: &dyn Rules) {
        for (id, cause) in self.rounds().map(|(id, round)| (id, round.cause)).collect::<Vec<_>>() {
            if !self.because(cause, |sim| sim.fly(rules, id)) || self.tick >= self.rounds[id].expires {
                self.end_round(id);
            }
        }
    }

    /// Flies a round for one tick, and tells whether it goes on.
    fn fly(&mut self, rules: &dyn Rules, id: RoundId) -> bool {
        let fall = self.gravity() * DT;
        let round = &self.rounds[id];
        let (from, velocity) = (round.position, round.velocity + fall / 2.0);
        let mut to = from + velocity * DT;
        let mut wall = self.hosting.walls.get(&id).copied();
        for nth in 1..=HITS_PER_TICK {
            let met = self.next_part(&self.rounds[id], from, velocity);
            let Some(met) = met.filter(|met| wall.is_none_or(|wall| met.distance < wall.distance)) else { break };
            if !self.meet(rules, id, met) {
                self.rounds[id].position = met.point;
                return false;
            }
            if nth == HITS_PER_TICK {
                (to, wall) = (met.point, None);
            }
        }
        if let Some(RayHit { body, part, point, normal, .. }) = wall {
            self.raise(events::RoundHit { round: id, kind: self.rounds[id].kind, body, part, point, normal });
            self.rounds[id].position = point;
            return false;
        }
        let round = &mut self.rounds[id];
        round.position = to;
        round.velocity += fall;
        true
    }

    /// The first part in the round's way. Each body is swept in its own motion, so none can dodge between ticks.
    fn next_part(&self, round: &Round, from: Vec3, velocity: Vec3) -> Option<RayHit> {
        let path = Ray::new(from, velocity);
        let met = self.bodies_where(|node| node.cast_ray(&path, DT) < f32::MAX).into_iter().filter_map(|id| {
            let body = &self.bodies[id];
            if Some(id) == round.source || body.is_debris() && body.serial > round.births {
                return None;
            }
            self.cast_on(id, &Ray::new(from, velocity - body.velocity), DT, |part| {
                !round.crossed.contains(&self.lead(part))
            })
        });
        met.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The travel rule. Tells whether the round goes on.
    fn meet(&mut self, rules: &dyn Rules, id: RoundId, met: RayHit) -> bool {
        let RayHit { body, part, point, normal, .. } = met;
        let Round { kind, velocity, damage, source, mass, .. } = self.rounds[id];
        let direction = velocity.normalize_or_zero();
        let closing = (velocity - self.bodies[body].velocity_at(point)).dot(direction);
        let factor = |least, most| {
            laws::speed_factor(
                closing,
                self.tuned(body, Key::ReferenceSpeed),
                self.tuned(body, least),
                self.tuned(body, most),
            )
        };
        let (hit_kind, bite) = match kind {
            RoundKind::Kinetic => (HitKind::Kinetic, damage * factor(Key::KineticMin, Key::KineticMax)),
            RoundKind::Pierce => (HitKind::Pierce, damage),
        };
        let sharpness = factor(Key::PierceMin, Key::PierceMax);
        let cause = self.raise(events::RoundHit { round: id, kind, body, part, point, normal });
        let hit = Hit { part, kind: hit_kind, measure: Measure::Points(bite), point, direction, source };
        let evaluated = self.because(Some(cause), |sim| sim.evaluate(rules, hit));

        let goes_on = evaluated.as_ref().is_some_and(|evaluated| {
            let thickness = self.as_points(body, &evaluated.model, evaluated.model.capacity());
            let layers = self.constant(Key::PierceLayers) as usize;
            let (round, simple) = (&mut self.rounds[id], self.bodies[body].kind.is_simple());
            // The cells of one object are one layer.
            round.layers += usize::from(round.last.replace(body) != Some(body) || !simple);
            round.crossed.push(evaluated.hit.part);
            match kind {
                RoundKind::Kinetic => round.damage *= evaluated.left,
                RoundKind::Pierce => round.power = (round.power - thickness / sharpness).max(0.0),
            }
            let spent = match kind {
                RoundKind::Kinetic => round.damage <= 0.0,
                RoundKind::Pierce => round.power <= 0.0 || round.layers >= layers,
            };
            !spent && !evaluated.stop
        });
        if !goes_on && mass > 0.0 {
            let reduced = 1.0 / (1.0 / mass + self.bodies[body].inverse_effective_mass(point, direction));
            self.shove(body, direction * reduced * closing, point);
            if reduced * closing > self.bodies[body].mass() * self.bodies[body].velocity.length() / 2.0 {
                self.because(Some(cause), |sim| sim.note_push(body));
            }
        }
        if let Some(evaluated) = evaluated {
            self.because(Some(cause), |sim| sim.land(&evaluated, 1.0));
            self.flush_splits();
        }
        if let Some(radius) = self.rounds[id].bore.filter(|_| goes_on) {
            self.because(Some(cause), |sim| sim.bore_through(id, met, radius));
        }
        goes_on
    }

    /// Bores the part that a round has just passed, or all that is in line of an object of several cells.
    fn bore_through(&mut self, id: RoundId, met: RayHit, radius: f32) {
        let Some(body) = self.body_of(met.part.into()) else { return };
        let way = self.rounds[id].velocity.normalize_or_zero();
        let far = self.bodies[body].bounds().extents().length();
        let lead = self.lead(met.part);
        let back = Ray::new(met.point + way * far, -way);
        let Some(exit) = self.cast_on(body, &back, far, |part| self.lead(part) == lead) else { return };
        // A body that has been cut as often as it may be is passed without a channel.
        let _ = self.bore(body, &BoreDef::of_round(met.point - way * radius, exit.point + way * radius, radius));
    }
}

crate::save::stored! { Round as StoredRound {
    alive: bool,
    kind: RoundKind,
    position: Vec3,
    velocity: Vec3,
    damage: f32,
    power: f32,
    births: u64,
    expires: u64,
} optional {
    source: Option<BodyId>,
    mass: f32,
    bore: Option<f32>,
    crossed: SmallVec<[PartId; 6]>,
    layers: usize,
    last: Option<BodyId>,
    color: Option<Color>,
} unchecked {
    cause: Option<u64>,
} check |round, _| {
    let sizes = [round.position.length(), round.velocity.length(), round.damage, round.power, round.mass];
    sizes.iter().all(|size| size.abs() < 1e16) && round.bore.is_none_or(|radius| (1e-4..=10.0).contains(&radius))
}}
