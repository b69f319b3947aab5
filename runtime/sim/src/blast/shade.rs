//! What stands between a blast and what it reaches. Debris and fixtures shield nothing.

use bevy::math::Vec3;
use sunder_content::Key;
use sunder_core::Aabb;
use sunder_core::airblast;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::parry3d::query::{Ray, RayCast};
use sunder_world::ext::*;
use sunder_world::tolerances::{CLEARANCE, LINEAR_SLOP, RAY_OFFSET, SKIN};
use sunder_world::{BodyId, PartId, World};

use super::surface::Exposed;
use crate::damage::{self, energy};

/// What a ray from a blast meets.
pub(super) enum Passage {
    /// This share gets through.
    Open(f32),
    Blocked(BodyId),
}

impl Passage {
    pub fn share(self) -> f32 {
        if let Passage::Open(share) = self { share } else { 0.0 }
    }
}

/// Whether a blast inside a part is shut in until that part breaks. One that is half sunk in the ground is not.
fn can_smother(world: &World, id: PartId) -> bool {
    world.solid(id).is_none() && damage::resistance(world, id).is_some()
}

/// Where a blast's rays start: at its centre, or just outside the surface that it touches or is sunk in.
pub(super) fn origin(world: &World, center: Vec3) -> Vec3 {
    let surface = |id: BodyId| {
        let (part, _) = world.closest(id, center).filter(|&(_, at)| at.distance(center) < SKIN)?;
        let pose = world.world_pose(part);
        let ways = Vec3::AXES.into_iter().flat_map(|axis| [pose.rotation * axis, pose.rotation * -axis]);
        let exits = ways.map(|way| way * (energy::run_of(world, id, center, way) + RAY_OFFSET));
        let exit = exits.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        // In the middle of something loose, it presses every way alike.
        let is_shallow = world[id].is_static() || exit.length() < world[id].bounds().extents().min_element() / 4.0;
        (exit.length() < LINEAR_SLOP || is_shallow && !can_smother(world, part)).then_some(exit)
    };
    center + world.bodies_in(Aabb::new(center, center).loosened(SKIN)).into_iter().find_map(surface).unwrap_or_default()
}

/// The middle of a charge of some `radius`, which lies against whatever its `origin` is nearer to than that.
pub(super) fn stand_off(world: &World, origin: Vec3, radius: f32) -> Vec3 {
    let near =
        world.bodies_in(Aabb::new(origin, origin).loosened(radius)).into_iter().filter(|&id| !world[id].is_debris());
    let gaps = near.filter_map(|id| Some(origin - world.closest(id, origin)?.1));
    let gap = gaps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    let (way, distance) = (gap.normalize_or_zero(), gap.length());
    let room = world.raycast(origin, way, 2.0 * radius, None).map_or(f32::MAX, |met| (met.distance - distance) / 2.0);
    origin + way * (radius - distance).min(room).max(0.0)
}

/// The other bodies that may cast a shadow on what is `within` a blast's reach of something.
pub(super) fn others_between(world: &World, from: Vec3, exposed: Exposed, within: Aabb) -> Vec<BodyId> {
    let (bounds, (pose, half)) = (exposed.bounds(world), exposed.placed(world));
    let mut region = bounds.intersection(&within).unwrap_or(bounds);
    region.take_point(from);
    let may_shade = |&id: &BodyId| {
        let body = &world[id];
        let mut seen = Aabb::from_half_extents(Vec3::ZERO, half).transform_by(&(body.pose().inverse() * pose).into());
        seen.take_point(body.pose().inverse_point(from));
        let overlap = seen.maxs.min(body.bounds().maxs) - seen.mins.max(body.bounds().mins);
        id != exposed.body && !body.is_debris() && overlap.min_element() > SKIN
    };
    world.bodies_in(region).into_iter().chain(world.guests_in(region)).filter(may_shade).collect()
}

/// Follows a ray through some bodies to a point, which may be on a part `target`. `fails` tells whether the blast destroys a part.
pub(super) fn trace(
    world: &World,
    bodies: impl IntoIterator<Item = BodyId>,
    [from, to]: [Vec3; 2],
    target: Option<PartId>,
    fails: &mut impl FnMut(PartId) -> bool,
) -> Passage {
    let Some(direction) = (to - from).try_normalize() else { return Passage::Open(1.0) };
    let (ray, reach, mut share) = (Ray::new(from, direction), to.distance(from), 1.0);
    for id in bodies {
        if world.is_guest(id) {
            if world.cast_ray_on_guest(id, &ray, reach - SKIN).is_some() {
                return Passage::Blocked(id);
            }
            continue;
        }
        let body = &world[id];
        let local = ray.inverse_transform_by(&body.pose().into());
        if !body.bounds().intersects_local_ray(&local, reach) {
            continue;
        }
        for other in world.parts_along(body, &local, reach) {
            let primary = world.primary_part(other);
            if Some(primary) == target || !shields(world, other, &local, reach) {
                continue;
            }
            if !fails(primary) {
                return Passage::Blocked(id);
            }
            share *= world.tuned(id, Key::BlastTransmission);
            if body.is_one_object() {
                break;
            }
        }
    }
    Passage::Open(share)
}

/// Whether a ray in a part's body's frame passes through the part.
fn shields(world: &World, id: PartId, ray: &Ray, reach: f32) -> bool {
    let (part, back) = (&world[id], Ray::new(ray.point_at(reach), -ray.dir));
    let crossing =
        || Some((part.cast_ray(ray, reach)?.time_of_impact, reach - part.cast_ray(&back, reach)?.time_of_impact));
    !part.is_fixture()
        && crossing().is_some_and(|(enter, leave)| leave - enter > SKIN && (enter > 0.0 || can_smother(world, id)))
}

/// The share of the wave of `tnt` kg that bends around a body to a point, if there is a free way around its bounds. It is that of
/// sound behind a barrier, by Maekawa's 10·log(3 + 20N) dB (1968), with the positive phase as half a wave.
pub(super) fn diffracted(world: &World, id: BodyId, [from, to]: [Vec3; 2], tnt: f32) -> f32 {
    let (pose, bounds) = (world[id].pose(), world[id].bounds().loosened(CLEARANCE));
    let [start, end] = [from, to].map(|point| pose.inverse_point(point));
    let inside = [start, end].map(|point| point.clamp(bounds.mins, bounds.maxs));
    let around = |axis: usize, level: f32| {
        let [first, second] = inside.map(|point| pose.point(point + Vec3::AXES[axis] * (level - point[axis])));
        [from, first, second, to]
    };
    let length = |path: &[Vec3; 4]| path.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>();
    let mut paths: Vec<_> =
        (0..3).flat_map(|axis| [around(axis, bounds.mins[axis]), around(axis, bounds.maxs[axis])]).collect();
    paths.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let is_free =
        |leg: &[Vec3]| world.raycast(leg[0], leg[1] - leg[0], leg[0].distance(leg[1]) - CLEARANCE, None).is_none();
    let Some(length) = paths.iter().find(|path| path.windows(2).all(is_free)).map(length) else { return 0.0 };
    let [straight, bent] = [from.distance(to), length].map(|distance| airblast::wave(tnt, distance));
    let fresnel_number = (length - from.distance(to)) / (bent.speed * bent.duration);
    (bent.reflected_impulse / straight.reflected_impulse).min(1.0) / (3.0 + 20.0 * fresnel_number).sqrt()
}
