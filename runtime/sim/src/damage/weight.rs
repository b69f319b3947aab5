//! A large wreck that bears load is crushed where it stands.
//!
//! Its stresses take many ticks to solve, and it cannot hang in the air meanwhile. A part that alone is too weak for
//! the force on it needs no solve, so it fails at once, and the wreck keeps the speed that the part could not take off.

use bevy::math::Vec3;

use super::{Hit, HitKind, Manifold, Measure, Model};
use crate::{BodyId, DT, Rules, Sim};

/// A wreck of fewer parts is solved within a tick or two.
const LARGE: i32 = 100;
/// A body this many times lighter can stop a wreck only if it is pinned, so it takes none of its momentum.
const LIGHT: f32 = 10.0;

/// A large wreck, and how it would move at the end of this step if nothing were in its way.
pub(crate) struct Fall {
    pub body: BodyId,
    velocity: Vec3,
    spin: Vec3,
}

impl Sim {
    /// The large wrecks that are about to be solved for.
    pub(crate) fn falls(&self) -> Vec<Fall> {
        let bodies = self.loads.busy().filter_map(|id| Some((id, self.bodies.get(id)?)));
        let wrecks = bodies.filter(|(_, body)| body.alive && body.parent.is_some() && body.joints.is_empty());
        let large = wrecks.filter(|(_, body)| !body.is_held() && body.structure.totals.parts >= LARGE);
        large
            .map(|(id, it)| Fall { body: id, velocity: it.velocity + self.gravity_on(it) * DT, spin: it.spin })
            .collect()
    }

    /// Breaks the parts that cannot bear their share of a contact's impulse. The wreck is each touch's first body.
    pub(crate) fn crush_under_weight(&mut self, rules: &dyn Rules, fall: &Fall, contacts: &[(Manifold, f32)]) {
        let (id, mut spared) = (fall.body, 0.0);
        if !self.alive(id) {
            return;
        }
        let mut failing = Vec::new();
        for (manifold, impulse) in
            contacts.iter().filter(|(manifold, _)| self.alive(manifold.bodies[1])).collect::<Vec<_>>()
        {
            let parts = self.parts_under(id, &manifold.points, manifold.normal);
            let other = &self.bodies[manifold.bodies[1]];
            let is_pinned = other.is_held() || other.mass() * LIGHT < self.bodies[id].mass();
            let share = impulse / parts.len() as f32;
            for part in parts {
                let measure = Measure::Force(share / DT);
                let fails = self.model(part).is_some_and(|model| {
                    matches!(model, Model::Strength(_) | Model::Toughness(_))
                        && self.convert(id, &model, measure).0 > model.capacity()
                });
                let (point, source) = (self.world_pose(part).position, Some(manifold.bodies[1]));
                let hit = Hit { part, kind: HitKind::Load, measure, point, direction: -manifold.normal, source };
                if let Some(evaluated) =
                    fails.then(|| self.evaluate(rules, hit)).flatten().filter(|evaluated| evaluated.fails())
                {
                    spared += if is_pinned { share * evaluated.left } else { 0.0 };
                    failing.push(evaluated);
                }
            }
        }
        if failing.is_empty() {
            return;
        }
        let spared = spared / contacts.iter().map(|(_, impulse)| impulse).sum::<f32>();
        let body = &self.bodies[id];
        let (velocity, spin) = ((fall.velocity - body.velocity) * spared, (fall.spin - body.spin) * spared);
        self.accelerate(id, velocity, spin);
        // The same part may lie under several contacts.
        failing.sort_by_key(|evaluated| evaluated.hit.part);
        failing.dedup_by_key(|evaluated| evaluated.hit.part);
        self.because(self.last_cause(id), |sim| {
            failing.iter().for_each(|evaluated| sim.land(evaluated, 1.0));
            sim.flush_splits();
        });
    }
}
