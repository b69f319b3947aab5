//! Buoyancy, drag and flooding. Only bodies that are awake are looked at.

mod displacement;
mod flow;
mod hull;
mod loads;
mod vessel;

use std::collections::BTreeMap;

use bevy::math::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use sunder_core::{Aabb, Form, Pose};
use sunder_world::ext::*;
use sunder_world::{Body, BodyId, Liquid, World, Zone, stored};

use crate::motion::Motion;
use crate::prefetch::prefetch;
use crate::stress::Stress;
use crate::threads;
use displacement::Displacement;
use flow::{Flow, Wet};
use vessel::{DRY, Vessel};

/// A body stays awake while more than this share of its volume flows in a tick.
const MIN_FLOW: f32 = 1e-6;
/// Bodies whose shapes are prefetched together, one level of pointers at a time.
const BLOCK: usize = 16;

/// The bodies in the water that are more than one convex part.
#[derive(Default)]
pub(crate) struct Water {
    vessels: BTreeMap<BodyId, Vessel>,
}

stored! { Water as StoredWater {} optional {
    vessels: BTreeMap<BodyId, Vessel>,
}}

/// A compartment of a body that is in the water.
pub struct Hold {
    /// The body.
    pub body: BodyId,
    /// A box around its air, in the body's frame.
    pub bounds: Aabb,
    /// The height of the water in it, if there is any.
    pub level: Option<f32>,
}

/// The water that a point is in, or would be in if it went down to `bottom`, with its level.
fn open_water(world: &World, point: Vec3, bottom: f32) -> Option<(f32, &Liquid)> {
    let holds = |zone: &&Zone| {
        let (from, half) = (point - zone.pose.position, zone.size / 2.0);
        from.xz().abs().cmple(half.xz()).all() && from.y >= -half.y && bottom < zone.pose.position.y + half.y
    };
    let surfaces = world.waters().filter(holds).map(|zone| (zone.pose.position.y + zone.size.y / 2.0, zone));
    let (level, zone) = surfaces.reduce(|highest, next| if next.0 > highest.0 { next } else { highest })?;
    Some((level, zone.water.as_ref()?))
}

fn bottom_of(body: &Body) -> f32 {
    body.bounds().transform_by(&body.pose().into()).mins.y
}

/// A body's frame, with the world's origin moved to its centre of mass.
fn centered(body: &Body) -> Pose {
    Pose::new(-(body.pose().rotation * body.local_center()), body.pose().rotation)
}

impl Water {
    /// The vessels that have a hull.
    fn hulls<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (BodyId, &'a Vessel)> + Clone {
        self.vessels
            .iter()
            .filter(|(id, it)| !it.pools.is_empty() && world.alive(**id) && !world[**id].is_static())
            .map(|(id, it)| (*id, it))
    }

    /// The level in the compartment of another body that holds a point.
    fn level_within(&self, world: &World, hulls: &[BodyId], point: Vec3, own: Option<BodyId>) -> Option<f32> {
        hulls.iter().filter(|&&id| Some(id) != own).find_map(|&id| {
            let vessel = self.vessels.get(&id)?;
            let nth = vessel.form(world, id).hull.as_ref()?.compartment_at(world[id].pose().inverse_point(point))?;
            Some(vessel.pools.get(nth)?.level)
        })
    }

    /// The level of the water around a body, and what that water is.
    fn around<'a>(&self, world: &'a World, hulls: &[BodyId], id: BodyId) -> Option<(f32, &'a Liquid)> {
        let (center, bottom) = (world[id].center(), bottom_of(&world[id]));
        let (level, liquid) = open_water(world, center, bottom)?;
        let middle = center.with_y(center.y.min(bottom.midpoint(level)));
        Some((self.level_within(world, hulls, middle, Some(id)).unwrap_or(level), liquid)).filter(|it| it.0 > bottom)
    }

    /// How far a point is under water, m.
    pub fn depth(&self, world: &World, point: Vec3) -> Option<f32> {
        let open = open_water(world, point, point.y)?.0;
        let hulls: Vec<_> = self.hulls(world).map(|it| it.0).collect();
        Some(self.level_within(world, &hulls, point, None).unwrap_or(open) - point.y).filter(|&depth| depth > 0.0)
    }

    /// The share of a live body's matter that is under water.
    pub fn submerged(&self, world: &World, id: BodyId) -> f32 {
        let hulls: Vec<_> = self.hulls(world).map(|it| it.0).collect();
        let (body, Some((level, _))) = (&world[id], self.around(world, &hulls, id)) else { return 0.0 };
        let (pose, level) = (centered(body), level - body.center().y);
        let volume = if world.solid_part(id).is_some() {
            Displacement::of_boxes(
                &self.vessels.get(&id).unwrap_or(&Vessel::default()).form(world, id).boxes,
                pose,
                level,
            )
            .volume
        } else {
            world
                .parts_of(id)
                .map(|it| Displacement::of_shape(world[it].shape(), pose * world[it].pose(), level).volume)
                .sum()
        };
        (volume / body.volume()).clamp(0.0, 1.0)
    }

    /// The water in a body's compartments, m³.
    pub fn flooded(&self, id: BodyId) -> f32 {
        self.vessels.get(&id).iter().flat_map(|it| &it.pools).fold(0.0, |sum, pool| sum + pool.volume)
    }

    /// Every compartment of every body in the water.
    pub fn holds(&self, world: &World) -> Vec<Hold> {
        let mut all = Vec::new();
        for (body, vessel) in self.hulls(world) {
            let compartments = vessel.form(world, body).hull.iter().flat_map(|hull| &hull.compartments);
            all.extend(compartments.zip(&vessel.pools).map(|(own, pool)| Hold {
                body,
                bounds: own.bounds,
                level: Some(pool.level).filter(|&level| level > DRY),
            }));
        }
        all
    }

    /// Before the solver: floods the hulls, and tells the step and the stress system what the water does to each body.
    pub fn immerse(&mut self, world: &World, motion: &mut Motion, stress: &mut Stress) {
        motion.immersions.clear();
        if world.waters().next().is_none() && self.vessels.is_empty() {
            return;
        }
        self.vessels
            .retain(|&id, it| world.alive(id) && (!world[id].is_static() || it.pools.iter().any(|it| it.volume > 0.0)));
        self.vessels.iter_mut().filter(|it| world[*it.0].is_static()).for_each(|(&id, it)| it.follow(world, id));
        let is_free = |id: &BodyId| world.alive(*id) && !world.is_guest(*id) && !world[*id].is_immovable();
        let awake: Vec<_> = motion.awake().iter().copied().filter(is_free).collect();
        for &id in awake.iter().filter(|&&id| world[id].member_count() > 1 || world.solid_part(id).is_some()) {
            if open_water(world, world[id].center(), bottom_of(&world[id])).is_some() || self.flooded(id) > 0.0 {
                self.vessels.entry(id).or_default().follow(world, id);
            } else {
                self.vessels.remove(&id);
            }
        }
        let hulls: Vec<_> = self.hulls(world).map(|it| it.0).collect();
        let (vessels, plain): (Vec<_>, Vec<_>) = awake.into_iter().partition(|id| self.vessels.contains_key(id));
        let mut wet: Vec<_> = vessels.into_iter().filter_map(|id| self.flood(world, &hulls, id)).collect();
        wet.append(&mut threads::collect(&plain, |_, plain, wet| {
            for block in plain.chunks(BLOCK) {
                prefetch_shapes(world, block);
                wet.extend(block.iter().filter_map(|&id| self.float(world, &hulls, id)));
            }
        }));
        wet.sort_by_key(|it| it.id);
        for Wet { id, immersion, lift, is_restless } in wet {
            if is_restless {
                motion.disturb(id);
            }
            if stress.is_load_bearing(id) {
                lift.report(world, stress, id, self.vessels.get(&id));
            }
            motion.immersions.push((id, immersion));
        }
    }

    /// Lets water in and out of a vessel.
    fn flood(&mut self, world: &World, hulls: &[BodyId], id: BodyId) -> Option<Wet> {
        let (body, around) = (&world[id], self.around(world, hulls, id));
        let (level, liquid) = around.map_or((DRY, Liquid::default()), |(level, liquid)| (level, *liquid));
        let (mut flow, vessel, gravity) =
            (Flow::new(body, liquid, level), self.vessels.get_mut(&id)?, world.gravity_on(body));
        vessel.follow(world, id);
        flow.add_vessel(world, id, vessel);
        let weight = vessel.weigh(body.velocity(), gravity);
        let (air, inner, flowed) = vessel.flood(flow.pose, (body.center().y, level), gravity.length());
        let mut wet = flow.finish(world, id, level, [air, inner], weight);
        wet.is_restless |= flowed > MIN_FLOW * (body.volume() + inner.volume);
        Some(wet)
    }

    /// A body of one convex part, if it is in the water.
    fn float(&self, world: &World, hulls: &[BodyId], id: BodyId) -> Option<Wet> {
        let (level, liquid) = self.around(world, hulls, id)?;
        let mut flow = Flow::new(&world[id], *liquid, level);
        world[id].only_part().into_iter().for_each(|part| flow.add_part(&world[part], Vec3::ONE));
        Some(flow.finish(world, id, level, Default::default(), 1.0))
    }
}

/// Prefetches the shapes of some bodies of one part.
fn prefetch_shapes(world: &World, bodies: &[BodyId]) {
    bodies.iter().for_each(|&id| prefetch(&world[id]));
    let parts: SmallVec<[_; BLOCK]> = bodies.iter().filter_map(|&id| world[id].only_part()).collect();
    parts.iter().for_each(|&part| prefetch(&world[part]));
    let forms: SmallVec<[_; BLOCK]> = parts.iter().map(|&part| world[part].shape().form()).collect();
    forms.iter().copied().for_each(prefetch);
    for form in forms {
        if let Form::Hull(hull) = form {
            let (vertices, corners, faces) = hull.arrays();
            prefetch(vertices);
            prefetch(corners);
            prefetch(faces);
        }
    }
}
