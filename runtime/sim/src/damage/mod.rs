//! The one road that every hit takes: plan, evaluate, commit.

mod blast;
mod collision;
mod crack;
mod energy;
mod failure;
mod model;
mod pinned;
mod round;
mod seed;
mod shatter;
mod sweep;
mod weight;

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::{Key, choice};
use sunder_core::marks::{self, Mark, MarkRules};

pub use blast::BlastDef;
pub(crate) use blast::Pending;
pub(crate) use collision::{ContactPoint, Manifold};
pub use energy::Dent;
pub(crate) use energy::{EnergyTotals, Scars};
use failure::Failure;
use model::{Measure, Model};
pub(crate) use pinned::{Collision, ContactImpulse};
pub use round::{Round, RoundDef, RoundKind};
pub(crate) use shatter::{cut_up, steady};
pub(crate) use sweep::{HORIZON, SLOP};
pub(crate) use weight::Fall;

use crate::{BodyId, JointId, PartId, Rules, Sim, Target, What, events};

choice! {
    /// Where a hit comes from.
    pub enum HitKind {
        /// A collision.
        Contact = "contact",
        /// A round that spends its damage.
        Kinetic = "kinetic",
        /// A round that spends its power.
        Pierce = "pierce",
        /// An explosion.
        Blast = "blast",
        /// The pull of a joint.
        Load = "load",
        /// A call of `damage`.
        Script = "script",
    }
}

/// A hit as planned.
#[derive(Clone, Copy)]
struct Hit {
    part: PartId,
    kind: HitKind,
    measure: Measure,
    point: Vec3,
    direction: Vec3,
    source: Option<BodyId>,
}

/// A hit once the hooks and the part's model have answered. Nothing has changed yet.
struct DamageResult {
    hit: Hit,
    model: Model,
    /// What it would take off the part, in the model's unit.
    cost: f32,
    /// The share of the hit at which the part fails; above 1 it holds.
    fails_at: f32,
    /// The share of the hit that goes on.
    left: f32,
    /// Whether a hook or the model ends a round here.
    stop: bool,
}

impl DamageResult {
    fn fails(&self) -> bool {
        self.fails_at <= 1.0
    }
}

impl Sim {
    /// Hurts a target by `amount` in its model's unit, and gives what was absorbed. On a body of several parts
    /// the hit lands on the part nearest to `point`; with no point, the parts share it by their health.
    pub fn damage(&mut self, rules: &dyn Rules, target: Target, amount: f32, point: Option<Vec3>) -> f32 {
        let Some(body) = self.body_of(target) else { return 0.0 };
        let shares = match point {
            Some(point) => self.part_at(target, point).map(|part| (part, 1.0)).into_iter().collect(),
            None => self.shares(target, |part| self.health(part.into())),
        };
        let mut absorbed = 0.0;
        for &(part, share) in &shares {
            let center = self.world_pose(part).position;
            let at = point.unwrap_or(center);
            let (measure, direction) = (Measure::Native(amount * share), (center - at).normalize_or_zero());
            let hit = Hit { part, kind: HitKind::Script, measure, point: at, direction, source: None };
            if let Some(evaluated) = self.evaluate(rules, hit) {
                let taken = self.commit(&evaluated, 1.0);
                if point.is_some() {
                    self.mark(body, &hit, self.as_points(body, &evaluated.model, taken), f32::MAX);
                }
                absorbed += taken;
            }
        }
        self.flush_splits();
        absorbed
    }

    /// Gives back up to `amount` of what a target's live parts have lost, and returns what was restored.
    pub fn heal(&mut self, target: Target, amount: f32) -> f32 {
        let Some(body) = self.body_of(target) else { return 0.0 };
        let mut restored = 0.0;
        for (part, share) in self.shares(target, |part| self.parts[part].wear) {
            let amount = (amount * share).min(self.parts[part].wear);
            if amount > 0.0 {
                self.set_wear(part, self.parts[part].wear - amount);
                let (health, level) = (self.health(part.into()), self.level(part));
                self.raise(events::Heal { target: self.target_of(part), body, part, amount, health, level });
                restored += amount;
            }
        }
        restored
    }

    /// The parts of a target, each with its share of the finite weights.
    fn shares(&self, target: Target, weight: impl Fn(PartId) -> f32) -> SmallVec<[(PartId, f32); 1]> {
        let body = match target {
            Target::Part(part) => return [(self.lead(part), 1.0)].into(),
            Target::Body(body) => body,
        };
        let (mut shares, mut sum) = (SmallVec::new(), 0.0);
        self.holders(body).for_each(|part| {
            let weight = weight(part);
            if weight.is_finite() && weight > 0.0 {
                shares.push((part, weight));
                sum += f64::from(weight);
            }
        });
        shares.iter_mut().for_each(|(_, weight)| *weight = (f64::from(*weight) / sum) as f32);
        shares
    }

    fn target_of(&self, part: PartId) -> Target {
        let row = &self.parts[part];
        if self.bodies[row.body].kind.is_simple() && row.host.is_none() { row.body.into() } else { part.into() }
    }

    /// Asks the hooks and the model what a hit costs. `None` if the part is dead or nothing hurts it.
    fn evaluate(&mut self, rules: &dyn Rules, hit: Hit) -> Option<DamageResult> {
        let body = self.body_of(hit.part.into())?;
        let hit = Hit { part: self.lead(hit.part), ..hit };
        let model = self.model(hit.part)?;
        let (amount, shrugged) = self.convert(body, &model, hit.measure);
        let mut evaluated = DamageResult { hit, cost: 0.0, fails_at: f32::INFINITY, left: 0.0, stop: false, model };
        if amount <= 0.0 && (hit.kind == HitKind::Contact || matches!(hit.measure, Measure::Wave { .. })) {
            return Some(evaluated);
        }
        evaluated.cost = amount;
        let (part, mut left) = (hit.part, None);
        if rules.has_hooks() || matches!(evaluated.model, Model::Scripted(..)) {
            left = self.consult(rules, &mut evaluated);
        } else {
            // Ids do not depend on who listens.
            self.queue().next_id();
        }
        if evaluated.model.yields_to(evaluated.cost, self.parts[part].wear) {
            let paid = (evaluated.model.left(self.parts[part].wear) / evaluated.cost).min(1.0);
            evaluated.fails_at = shrugged + (1.0 - shrugged) * paid;
            evaluated.left = 1.0 - evaluated.fails_at;
        }
        evaluated.left = left.unwrap_or(evaluated.left);
        evaluated.stop |= left == Some(0.0);
        Some(evaluated)
    }

    /// Lets the hooks and a scripted model change a hit's cost. Gives the share that the model says goes on.
    fn consult(&mut self, rules: &dyn Rules, evaluated: &mut DamageResult) -> Option<f32> {
        let Hit { part, kind, point, direction, source, .. } = evaluated.hit;
        let (body, amount, tick) = (self.parts[part].body, evaluated.cost, self.tick);
        let (target, name, model) = (self.target_of(part), self.bodies[body].name.clone(), evaluated.model.name());
        let what = events::BeforeDamage { target, body, part, name, source, model, amount, kind, point, direction };
        let mut event = self.queue().stamp(tick, what.into());
        if let Some(answer) = rules.before_damage(self, &event) {
            (evaluated.cost, evaluated.stop) = (answer.amount.max(0.0), answer.stop);
        }
        let (Model::Scripted(def, _), What::BeforeDamage(what)) = (&evaluated.model, &mut event.what) else {
            return None;
        };
        what.amount = evaluated.cost;
        let price = rules.price(self, def, &event)?;
        evaluated.cost = price.cost.max(0.0);
        price.left.map(|left| left.clamp(0.0, 1.0))
    }

    /// Applies `share` of an evaluated hit and gives what was absorbed. The caller flushes the splits.
    fn commit(&mut self, evaluated: &DamageResult, share: f32) -> f32 {
        let Hit { part, kind, point, direction, source, measure } = evaluated.hit;
        let Some(body) = self.body_of(part.into()) else { return 0.0 };
        match evaluated.model {
            Model::Energy(_) => return self.absorb_hit(evaluated, share),
            Model::Carve => return self.carve_hit(evaluated, share),
            _ => {}
        }
        let (model, wear, cost) = (&evaluated.model, self.parts[part].wear, evaluated.cost * share);
        let fails = evaluated.fails_at <= share || model.yields_to(cost, wear);
        let amount = match model {
            _ if fails => model.left(wear),
            Model::Strength(_) => 0.0,
            _ => cost,
        };
        let binary = matches!(model, Model::Strength(_));
        if binary && !self.is_attached(part) || !fails && amount <= 0.0 {
            return 0.0;
        }
        let cracked = if fails { self.crack(evaluated, cost - amount) } else { Vec::new() };
        if !binary {
            self.set_wear(part, if fails { model.capacity() } else { wear + amount });
        }
        cracked.iter().for_each(|&(cell, taken)| self.set_wear(cell, self.parts[cell].wear + taken));
        let amount = amount + cracked.iter().map(|(_, taken)| taken).sum::<f32>();
        let (target, name) = (self.target_of(part), self.bodies[body].name.clone());
        let (health, level, model) = (self.health(target), self.level(part), model.name());
        let event =
            events::Damage { target, body, part, name, source, model, amount, kind, point, direction, health, level };
        let cause = self.raise(event);
        if !fails && !self.is_due_to_collapse(body) {
            return amount;
        }
        self.because(Some(cause), |sim| {
            sim.cut_of(body);
            let impulse = sim.as_impulse(body, &evaluated.model, measure);
            let failure = Failure { point, direction, impulse, seed: None, pieces: None };
            if fails {
                sim.fail(part, failure);
            }
            for (cell, _) in cracked {
                if sim.level(cell) > 0.999 {
                    let way = (sim.world_pose(cell).position - point).normalize_or_zero() + direction;
                    for chip in sim.destroy(cell, Failure { pieces: Some(1), ..failure }) {
                        sim.accelerate(chip, way.normalize_or_zero() * sim.tuned(body, Key::Burst), Vec3::ZERO);
                    }
                }
            }
        });
        amount
    }

    /// Commits a hit and leaves its mark.
    fn land(&mut self, evaluated: &DamageResult, share: f32) {
        if let Some(body) = self.body_of(evaluated.hit.part.into()) {
            let absorbed = self.commit(evaluated, share);
            self.mark(body, &evaluated.hit, self.as_points(body, &evaluated.model, absorbed), f32::MAX);
        }
    }

    fn set_wear(&mut self, id: PartId, wear: f32) {
        let part = &mut self.parts[id];
        if part.host.is_none() && part.own_pool().is_some() {
            self.bodies[part.body].structure.totals.wear += f64::from(wear) - f64::from(part.wear);
        }
        part.wear = wear;
    }

    /// Records the crater that `points` of absorbed damage pay for.
    fn mark(&mut self, id: BodyId, hit: &Hit, points: f32, widest: f32) {
        if points <= 0.0 {
            return;
        }
        let rules = MarkRules {
            min_radius: self.tuned(id, Key::MarkMinRadius),
            merge_reach: self.tuned(id, Key::MarkMergeReach),
            merge_max: self.tuned(id, Key::MarkMergeMax),
            budget: self.tuned(id, Key::MarkBudget) as usize,
        };
        let radius = marks::crater_radius(points, self.tuned(id, Key::MarkCost)).min(widest);
        let body = &mut self.bodies[id];
        if marks::add(&mut body.marks, Mark { at: body.pose.inverse_point(hit.point), radius }, &rules) {
            let Hit { part, point: at, kind, direction, .. } = *hit;
            self.raise(events::Spew { body: id, part, at, radius, kind, direction });
        }
    }

    /// Breaks a joint that is past its limit, or tears off a part whose strength it exceeds.
    pub(crate) fn load_joint(&mut self, rules: &dyn Rules, id: JointId) {
        let Some(joint) = self.joints.get(id).filter(|joint| joint.alive) else { return };
        if joint.force > joint.max_force || joint.torque > joint.max_torque {
            return self.because(self.last_cause_of_either(self.joined(joint)), |sim| sim.snap(id));
        }
        let (force, parts, bodies) = (joint.force, joint.parts(), self.joined(joint));
        for side in [0, 1] {
            let part = parts[side];
            if self.alive(id) && matches!(self.model(part), Some(Model::Strength(strength)) if force > strength) {
                let point = (self.world_pose(part) * self.joints[id].ends[side].frame).position;
                let direction = (self.bodies[bodies[1 - side]].center() - point).normalize_or_zero();
                let source = Some(bodies[1 - side]);
                let hit = Hit { part, kind: HitKind::Load, measure: Measure::Force(force), point, direction, source };
                let cause = self.last_cause_of_either(bodies);
                self.because(cause, |sim| sim.evaluate(rules, hit).map(|evaluated| sim.commit(&evaluated, 1.0)));
            }
        }
        self.flush_splits();
    }
}
