//! What scripts do with heat and fire.

use bevy::math::Vec3;
use sunder_core::Aabb;
use sunder_core::ledger::AMBIENT;
use sunder_world::ext::*;
use sunder_world::{BodyId, PartId, Target, Warmth, World};

use super::{burns, laws, voxels, write};
use crate::edit::Edit;
use crate::limits;

/// The most points that are given of a solid's fire.
const FLAMES: usize = 32;

/// The live parts of a target, or with a ball those that come within it, each with how near its nearest point is, from 0 to 1.
fn reached(world: &World, target: Target, ball: Option<(Vec3, f32)>) -> Vec<(PartId, f32)> {
    let Some(body) = world.body_of(target).filter(|_| world.alive(target)) else { return Vec::new() };
    let parts = match (target, ball) {
        (Target::Part(id), _) => vec![id],
        (_, None) => world[body].members().collect(),
        (_, Some((point, radius))) => {
            let local = world[body].pose().inverse_point(point);
            world.parts_in(&world[body], Aabb::from_half_extents(local, Vec3::splat(radius)))
        }
    };
    let nearness = |id: PartId| {
        let Some((point, radius)) = ball else { return Some((id, 1.0)) };
        Some((id, falloff(world.closest(id, point)?.1, point, radius))).filter(|it| it.1 > 0.0)
    };
    parts.into_iter().filter_map(nearness).collect()
}

fn falloff(at: Vec3, point: Vec3, radius: f32) -> f32 {
    (1.0 - at.distance_squared(point) / (radius * radius).max(f32::MIN_POSITIVE)).max(0.0)
}

/// Gives a part, or each cell of it within a ball, the temperature that `law` makes of its own, how near it is, and the
/// temperature at which it would catch fire.
fn change(
    edit: &mut Edit,
    (id, nearness): (PartId, f32),
    ball: Option<(Vec3, f32)>,
    law: impl Fn(f32, f32, Option<f32>) -> f32,
) {
    let (pose, old) = (edit.world.world_pose(id), *edit.world[id].warmth());
    if !old.is_burning() {
        edit.thermal.set_cause(id, edit.events.cause());
        edit.events.note_loss(edit.world[id].body());
    }
    let Some(solid) = edit.world.solid(id) else {
        let rise = law(old.rise, nearness, laws::ignition(&edit.world[id].kind().material));
        let share = if rise > 0.0 { old.share } else { 0.0 };
        let new = Warmth { rise: rise.clamp(0.0, limits::HEAT), flux: 0.0, share, ..old };
        return write(edit, id, new, burns(&edit.world, id, &new), ball.map_or(pose.position, |ball| ball.0));
    };
    let ignitions: Vec<_> = solid.palette.iter().map(|it| laws::ignition(&it.material)).collect();
    let local = ball.map(|(point, radius)| (pose.inverse_point(point), radius));
    let bounds =
        local.map_or(solid.grid.bounds(), |(point, radius)| Aabb::from_half_extents(point, Vec3::splat(radius)));
    edit.change_voxels(id, bounds, |center, voxel| {
        let nearness = local.map_or(1.0, |(point, radius)| falloff(center, point, radius));
        if nearness > 0.0 {
            voxel.heat = law(voxel.heat, nearness, ignitions[usize::from(voxel.material)]).clamp(0.0, limits::HEAT);
        }
    });
    if let Some(solid) = edit.world.solid(id).filter(|_| edit.world.alive(id)) {
        let flame = voxels::burning(solid).next().filter(|_| !edit.world.owner(id).invulnerable());
        write(edit, id, old, flame.is_some(), pose.point(flame.map_or(Vec3::ZERO, |it| it.0)));
    }
}

/// Warms a body by `kelvin` at a point, and by less out to `radius`.
pub(crate) fn heat(edit: &mut Edit, body: BodyId, point: Vec3, radius: f32, kelvin: f32) {
    for part in reached(&edit.world, body.into(), Some((point, radius))) {
        change(edit, part, Some((point, radius)), |rise, nearness, _| rise + kelvin * nearness);
    }
}

/// Gives all of a live part one temperature, K.
pub(crate) fn set_temperature(edit: &mut Edit, id: PartId, kelvin: f32) {
    if edit.world[id].deformation().is_some_and(|it| it.heat > 0.0) {
        edit.world.deformation_mut(id).heat = 0.0;
    }
    let old = *edit.world[id].warmth();
    edit.world.set_warmth(id, Warmth { share: 1.0, ..old });
    change(edit, (id, 1.0), None, |_, _, _| kelvin - AMBIENT);
}

/// Lights a target, or what of it is at a point. Tells whether that burns.
pub(crate) fn ignite(edit: &mut Edit, target: Target, point: Option<Vec3>) -> bool {
    let (target, ball) = match point.and_then(|point| edit.world.closest(target, point)) {
        Some((part, at)) => (part.into(), edit.world.solid(part).map(|solid| (at, 1.5 * solid.grid.cell()))),
        None => (target, None),
    };
    let can_burn = |(id, _): &(PartId, f32)| {
        let part = &edit.world[*id];
        !edit.world.owner(*id).invulnerable() && (part.solid().is_some() || part.kind().material.ignition.is_some())
    };
    let parts: Vec<_> = reached(&edit.world, target, ball).into_iter().filter(can_burn).collect();
    for &part in &parts {
        change(edit, part, ball, |rise, _, ignition| ignition.map_or(rise, |least| rise.max(least).max(laws::EMBERS)));
    }
    parts.iter().any(|&(id, _)| edit.world.alive(id) && edit.world[id].warmth().is_burning())
}

/// Puts out and cools a target, or what of it is within a ball.
pub(crate) fn extinguish(edit: &mut Edit, target: Target, ball: Option<(Vec3, f32)>) {
    for part in reached(&edit.world, target, ball) {
        if edit.world[part.0].warmth().is_active() || edit.world.solid(part.0).is_some_and(|it| it.grid.is_warm()) {
            change(edit, part, ball, |_, _, _| 0.0);
        }
    }
}

/// Points of the world at which a part burns.
pub(crate) fn flames(world: &World, id: PartId) -> Vec<Vec3> {
    let Some(pose) = world.part_pose(id).filter(|_| world[id].warmth().is_burning()) else { return Vec::new() };
    let Some(solid) = world.solid(id) else { return vec![pose.position] };
    let cells: Vec<_> = voxels::burning(solid).map(|it| pose.point(it.0)).collect();
    cells.iter().copied().step_by(cells.len().div_ceil(FLAMES).max(1)).collect()
}
