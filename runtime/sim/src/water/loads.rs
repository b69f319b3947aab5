//! Tells the stress system where the water lifts a body that bears load.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::{Aabb, Pose};
use sunder_world::tolerances::CLEARANCE;
use sunder_world::{BodyId, World};

use super::displacement::{Displacement, SmallBox};
use super::vessel::Vessel;
use crate::stress::{Source, Stress, Wrench};

/// The lift of a body's matter is summed in at least this many places along its longest side.
const PLACES: f32 = 12.0;

/// The water around one body.
pub(super) struct Lift {
    /// The height of its surface in the world.
    pub level: f32,
    /// On each cubic metre that is displaced, in the world's frame, N/m³.
    pub force: Vec3,
    /// The share of its weight with which the water inside the body presses.
    pub weight: f32,
}

impl Lift {
    pub fn report(&self, world: &World, stress: &mut Stress, id: BodyId, vessel: Option<&Vessel>) {
        let body = &world[id];
        let (inward, height) = (body.pose().rotation.inverse(), body.pose().position.y);
        let (up, force, turn) = (inward * Vec3::Y, inward * self.force, Pose::new(Vec3::ZERO, body.pose().rotation));
        let axis = up.abs().max_position();
        // What is displaced in some bounds presses on the matter there that is under a level.
        let mut report = |source: Source, wet: Displacement, bounds: Aabb, level: f32| {
            let (at, mut patch) = (bounds.center(), bounds);
            let surface = at[axis] + (level - height - at.dot(up)) / up[axis];
            let surface = surface.max(bounds.mins[axis]).min(bounds.maxs[axis]);
            *if up[axis] > 0.0 { &mut patch.maxs[axis] } else { &mut patch.mins[axis] } = surface;
            let torque = (inward * wet.moment - at * wet.volume).cross(force);
            stress.report(id, source, Wrench { at, force: force * wet.volume, torque }, Some(patch));
        };

        let (form, depth) = (vessel.map(|vessel| vessel.form(world, id)), self.level - height);
        let of_box = |it: &SmallBox| {
            (Displacement::of_boxes(&[*it], turn, depth), Aabb::from_half_extents(it.center, it.size / 2.0))
        };
        let parts = body.members().filter(|_| world.solid_part(id).is_none()).map(|part| {
            let (shape, pose) = (world[part].shape(), world[part].pose());
            (Displacement::of_shape(shape, turn * pose, depth), shape.aabb(pose))
        });
        let (step, mut places) = (body.bounds().extents().max_element() / PLACES, BTreeMap::new());
        for (wet, bounds) in
            parts.chain(form.iter().flat_map(|it| &it.boxes).map(of_box)).filter(|it| it.0.volume > 0.0)
        {
            let (sum, all) =
                places.entry(Source::cell(bounds.center(), step)).or_insert((Displacement::default(), bounds));
            (*sum, *all) = (*sum + wet, all.merged(&bounds));
        }
        for (cell, (wet, bounds)) in places {
            // It keeps clear of its neighbours.
            let inner =
                Aabb::from_half_extents(bounds.center(), (bounds.half_extents() - 2.0 * CLEARANCE).max(Vec3::ZERO));
            report(Source::Matter(cell, axis as u8), wet, inner, self.level);
        }

        let Some((hull, vessel)) = form.and_then(|it| it.hull.as_ref()).zip(vessel) else { return };
        for (nth, (compartment, pool)) in (0..).zip(hull.compartments.iter().zip(&vessel.pools)) {
            let [air, water] =
                [self.level, pool.level].map(|it| Displacement::of_boxes(&compartment.air, turn, it - height));
            if air.volume + water.volume > 0.0 {
                let source = Source::Compartment(nth, axis as u8);
                report(source, air + water * -self.weight, hull.with_walls(compartment), self.level.max(pool.level));
            }
        }
    }
}
