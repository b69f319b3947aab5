//! Blasts. Those of one tick are all priced before any lands, so none opens the way for another.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use sunder_content::{Diagnostic, Key, record};
use sunder_core::parry3d::query::Ray;
use sunder_core::{Aabb, airblast, laws};

use super::model::Model;
use super::{DamageResult, Hit, HitKind, Measure};
use crate::{BodyId, PartId, Rules, Sim, Target, events, limits};

/// Once a tick's blasts have reached this many parts, the rest wait.
const PARTS_PER_TICK: usize = 50_000;
/// A ray must cross this much of a part to be shielded by it, m.
const GRAZE: f32 = 1e-3;

record! {
    /// An explosion. A `damage` or a `force` falls off linearly to nothing at `radius`, measured to each part's centre.
    pub struct BlastDef("a blast") {
        /// Its centre.
        position: Vec3,
        /// Its reach, m. With `tnt` it may be left out, and is then 40 m for each kg^⅓.
        radius: Option<f32>; in 1e-3..=1e5,
        /// Its size at the centre, in hit points.
        damage: Option<f32>; in 0.0..=1e12,
        /// Its size at the centre as a force instead, N.
        force: Option<f32>; in 0.0..=1e15,
        /// Its size as a charge instead, whose wave falls off by scaled distance, kg of TNT.
        tnt: Option<f32>; in 1e-6..=1e10,
        /// The body that it came from, for hooks.
        source: Option<BodyId>,
    }
}

pub(crate) struct Pending {
    def: BlastDef,
    cause: Option<u64>,
}

impl BlastDef {
    fn reach(&self) -> f32 {
        self.radius.unwrap_or_else(|| airblast::FARTHEST * libm::cbrtf(self.tnt.unwrap_or(0.0)))
    }

    /// A charge's wave has its own fall.
    fn falloff(&self, distance: f32) -> f32 {
        if self.tnt.is_some() { 1.0 } else { laws::falloff(distance, self.reach()) }
    }
}

/// A part that a blast reaches.
struct Reached {
    hit: Hit,
    body: BodyId,
    /// The share of the blast that arrives.
    share: f32,
    evaluated: Option<DamageResult>,
}

impl Sim {
    /// Sets off a blast in the next tick.
    pub fn blast(&mut self, def: &BlastDef) -> Result<(), Diagnostic> {
        if [def.damage, def.force, def.tnt].iter().flatten().count() != 1 {
            return Err(
                Diagnostic::error("the blast's size is unclear").help("give one of `damage`, `force` and `tnt`")
            );
        }
        if def.radius.or(def.tnt).is_none() {
            return Err(Diagnostic::error("a blast needs the field `radius`").help("give its reach in metres"));
        }
        limits::check(self.blasts.len() + 1, limits::BLASTS, "waiting blasts", "set off fewer at a time")?;
        let cause = self.queue().cause;
        self.blasts.push_back(Pending { def: def.clone(), cause });
        Ok(())
    }

    pub(crate) fn resolve_blasts(&mut self, rules: &dyn Rules) {
        let (mut planned, mut work) = (Vec::new(), 0);
        while planned.len() < self.constant(Key::BlastsPerTick) as usize && work < PARTS_PER_TICK {
            let Some(Pending { def, cause }) = self.blasts.pop_front() else { break };
            let event = events::Blast { point: def.position, radius: def.reach(), tnt: def.tnt, source: def.source };
            let cause = Some(self.because(cause, |sim| sim.raise(event)));
            let within = self.within(&def);
            work += within.len();
            let reached = self.because(cause, |sim| sim.plan(rules, &def, &within));
            planned.push((def, cause, reached));
        }
        let mut thrown = Vec::new();
        for (def, cause, reached) in &planned {
            self.because(*cause, |sim| sim.detonate(def, reached, &mut thrown));
        }
        self.flush_splits();
        for (_, cause, reached) in &planned {
            self.because(*cause, |sim| reached.iter().for_each(|one| sim.push(one)));
        }
        for (piece, from, speed) in thrown {
            self.accelerate(piece, (self.bodies[piece].center() - from).normalize_or_zero() * speed, Vec3::ZERO);
        }
    }

    /// The parts whose centres are in reach, nearest first.
    fn within(&self, def: &BlastDef) -> Vec<(f32, PartId)> {
        let reach = Vec3::splat(def.reach());
        let mut found = Vec::new();
        for id in self.bodies_in(Aabb::from_half_extents(def.position, reach)) {
            let body = &self.bodies[id];
            let center = body.pose.inverse_point(def.position);
            if let Some((part, at)) = self.solid_part(id).and_then(|part| self.closest(part.into(), def.position)) {
                found.push((at.distance(def.position), part));
                continue;
            }
            if body.is_one_object() && body.structure.totals.parts > 1 {
                found.extend(self.holders(id).map(|part| (body.center().distance(def.position), part)));
                continue;
            }
            let parts = self.parts_in(body, Aabb::from_half_extents(center, reach)).into_iter();
            found.extend(parts.map(|part| (self.parts[part].pose.position.distance(center), part)));
        }
        found.retain(|(distance, _)| *distance < def.reach());
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found
    }

    fn plan(&mut self, rules: &dyn Rules, def: &BlastDef, within: &[(f32, PartId)]) -> Vec<Reached> {
        let mut destroyed = BTreeMap::new();
        let mut reached = Vec::new();
        for &(distance, part) in within {
            let center = self.center_of(self.target_at(part));
            let surface = self.solid(part).and_then(|_| self.closest(part.into(), def.position));
            let point = surface.map_or(center, |(_, at)| at);
            let share = def.falloff(distance) * self.passed(def, part, point, &destroyed);
            destroyed.insert(part, false);
            if share > 0.0 {
                let direction = (point - def.position).normalize_or((center - def.position).normalize_or_zero());
                let hit = Hit {
                    part,
                    kind: HitKind::Blast,
                    measure: self.measure(def, part, share),
                    point,
                    direction,
                    source: def.source,
                };
                let evaluated = self.evaluate(rules, hit);
                destroyed.insert(part, evaluated.as_ref().is_some_and(DamageResult::fails));
                reached.push(Reached { hit, body: self.parts[part].body, share, evaluated });
            }
        }
        reached
    }

    /// What a part gets of a blast, of which `share` arrives.
    fn measure(&self, def: &BlastDef, part: PartId, share: f32) -> Measure {
        match (def.tnt, def.force) {
            (Some(tnt), _) => self.wave_on(part, tnt, def.position, share),
            (_, Some(force)) => Measure::Force(force * (share * self.exposure(part))),
            _ => Measure::Points(def.damage.unwrap_or(0.0) * (share * self.exposure(part))),
        }
    }

    /// What a blast measures its distance to.
    fn target_at(&self, part: PartId) -> Target {
        if self.bodies[self.parts[part].body].kind.is_precut() { part.into() } else { self.target_of(part) }
    }

    /// A cell of a pre-cut body has a share of its pool and takes the same share of a blast,
    /// so that cutting ahead makes a body no weaker.
    fn exposure(&self, id: PartId) -> f32 {
        let part = &self.parts[id];
        let pooled = part.host.is_none() && !matches!(self.model(id), Some(Model::Strength(_)));
        if pooled && self.bodies[part.body].kind.is_precut() { part.durability_scale.min(1.0) } else { 1.0 }
    }

    /// The share of a blast that gets through the parts between its centre and `target`.
    /// Debris and fixtures shield nothing.
    fn passed(&self, def: &BlastDef, target: PartId, to: Vec3, destroyed: &BTreeMap<PartId, bool>) -> f32 {
        let Some(direction) = (to - def.position).try_normalize() else { return 1.0 };
        let (ray, reach) = (Ray::new(def.position, direction), to.distance(def.position));
        let mut share = 1.0;
        for id in self.bodies_where(|node| node.cast_ray(&ray, reach) < f32::MAX) {
            let body = &self.bodies[id];
            if body.is_debris() {
                continue;
            }
            let local = ray.inverse_transform_by(&body.pose.into());
            for row in body.structure.tree.leaves(|node| node.cast_ray(&local, reach) < f32::MAX) {
                let other = body.structure.at(row);
                if self.lead(other) == target || !self.stands_in_way(other, &local, reach) {
                    continue;
                }
                let other = self.lead(other);
                if !destroyed.get(&other).copied().unwrap_or_else(|| self.would_fail(def, other)) {
                    return 0.0;
                }
                share *= self.tuned(id, Key::BlastTransmission);
                if body.is_one_object() {
                    break;
                }
            }
        }
        share
    }

    fn stands_in_way(&self, id: PartId, ray: &Ray, reach: f32) -> bool {
        let part = &self.parts[id];
        let back = Ray::new(ray.point_at(reach), -ray.dir);
        let crossing =
            || Some((part.cast(ray, reach)?.time_of_impact, reach - part.cast(&back, reach)?.time_of_impact));
        // A charge half sunk in the ground is not smothered by it.
        part.host.is_none()
            && crossing().is_some_and(|(enter, leave)| {
                leave - enter > GRAZE && (enter > 0.0 || part.voxels.is_none() && self.model(id).is_some())
            })
    }

    /// For a part that is in the way though its centre is farther off, and so has not been priced yet.
    fn would_fail(&self, def: &BlastDef, id: PartId) -> bool {
        let share = def.falloff(self.world_pose(id).position.distance(def.position));
        let part = &self.parts[id];
        self.model(id).is_some_and(|model| {
            model.yields_to(self.convert(part.body, &model, self.measure(def, id, share)).0, part.wear)
        })
    }

    /// Lands one blast's hits, and cuts one crater in each body.
    fn detonate(&mut self, def: &BlastDef, reached: &[Reached], thrown: &mut Vec<(BodyId, Vec3, f32)>) {
        let mut craters: BTreeMap<BodyId, (Hit, f32)> = BTreeMap::new();
        for one in reached {
            let Some(evaluated) = &one.evaluated else { continue };
            let Some((_, surface)) = self.closest(one.hit.part.into(), def.position) else { continue };
            let (births, speed) = (self.births, self.throw(one));
            // A crater is dug, and a dent made, where the wave arrives.
            let arrived = DamageResult {
                hit: Hit { point: surface, ..evaluated.hit },
                model: evaluated.model.clone(),
                ..*evaluated
            };
            let evaluated = if matches!(evaluated.model, Model::Energy(_)) { &arrived } else { evaluated };
            let absorbed = self.commit(evaluated, 1.0);
            craters.entry(one.body).or_insert((Hit { point: surface, ..one.hit }, 0.0)).1 +=
                self.as_points(one.body, &evaluated.model, absorbed);
            thrown.extend(self.living.range(births + 1..).map(|(_, &piece)| (piece, def.position, speed)));
        }
        for (body, (hit, points)) in craters {
            self.mark(body, &hit, points, def.reach());
        }
        self.close_accounts();
    }

    /// The speed at which a blast throws what it breaks off a part.
    fn throw(&self, one: &Reached) -> f32 {
        let (part, body) = (&self.parts[one.hit.part], &self.bodies[one.body]);
        match one.hit.measure {
            Measure::Wave { impulse, .. } => impulse / if body.is_one_object() { body.mass() } else { part.kg },
            _ => self.tuned(one.body, Key::BlastThrow) * one.share,
        }
    }

    /// Throws a part that the blast broke off intact, and pushes one that held with the blast's impulse.
    fn push(&mut self, one: &Reached) {
        let Some(body) = self.body_of(one.hit.part.into()) else { return };
        if self.bodies[body].born < self.tick && !self.bodies[body].is_static() {
            self.note_push(body);
        }
        if let Measure::Wave { impulse, .. } = one.hit.measure {
            return self.shove(body, one.hit.direction * impulse, one.hit.point);
        }
        let whole = self.bodies[body].is_one_object();
        let most = if whole { self.bodies[body].mass() } else { self.parts[one.hit.part].kg }
            * self.tuned(body, Key::BlastThrow)
            * one.share;
        let torn_off = one.evaluated.as_ref().is_some_and(DamageResult::fails);
        let impulse = self.as_impulse(body, &Model::Health(0.0), one.hit.measure);
        self.shove(body, one.hit.direction * if torn_off { most } else { impulse.min(most) }, one.hit.point);
    }
}

crate::save::stored! { Pending as StoredPending {
    def: BlastDef,
} unchecked {
    cause: Option<u64>,
}}

crate::save::stored! { BlastDef as StoredBlast {
    position: Vec3,
} optional {
    radius: Option<f32>,
    damage: Option<f32>,
    force: Option<f32>,
    tnt: Option<f32>,
    source: Option<BodyId>,
} check |def, _| {
    let mut sizes = [def.damage, def.force, def.tnt].into_iter().flatten();
    let has_size = sizes.next().is_some_and(|size| (0.0..1e16).contains(&size)) && sizes.next().is_none();
    has_size && (1e-4..1e6).contains(&def.reach()) && def.position.length() < limits::EXTENT
}}
