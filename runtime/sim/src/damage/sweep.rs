//! Which parts a collision touches. avian's contacts name bodies, not the parts inside a compound.

use bevy::math::Vec3;
use smallvec::{SmallVec, smallvec};
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::parry3d::query::{ShapeCastOptions, cast_shapes, intersection_test};
use sunder_core::parry3d::shape::{Cuboid, SharedShape};
use sunder_core::{Aabb, Pose};

use super::ContactPoint;
use crate::{BodyId, DT, PartId, Sim};

/// Surfaces this close count as touching, m. It also covers what gravity adds to a tick's travel.
pub(crate) const SLOP: f32 = 0.005;

/// How far ahead the solver stops a body: a tick, and one of its six substeps more, s.
pub(crate) const HORIZON: f32 = DT * 7.0 / 6.0;

pub(super) type Parts = SmallVec<[PartId; 2]>;

/// Where a moving part first meets another body.
pub(super) struct Meeting {
    pub part: PartId,
    pub point: Vec3,
    /// From the moving part to the other.
    pub normal: Vec3,
}

impl Sim {
    /// The parts of a body under a contact patch. `outward` points from the body to what it meets.
    pub(super) fn parts_under(&self, id: BodyId, points: &[ContactPoint], outward: Vec3) -> Parts {
        let body = &self.bodies[id];
        if body.structure.tree.leaf_count() == 1 {
            return body.members().take(1).collect();
        }
        let surface = |it: &ContactPoint| it.at - outward * (it.gap / 2.0);
        let patch = Aabb::from_points(points.iter().map(|it| body.pose.inverse_point(surface(it))));
        let nearest = || self.nearest_part(id, body.pose.point(patch.center()), |_| true).into_iter().collect();
        if points.len() == 1 {
            return nearest();
        }
        // Narrowed, so that a neighbour whose edge the patch only meets is spared.
        let half = patch.half_extents();
        let narrowed = Aabb::from_half_extents(patch.center(), (half - 2.0 * SLOP).max(Vec3::splat(SLOP)));
        let local = body.pose.rotation.inverse() * outward;
        let level = points.iter().map(|it| body.pose.inverse_point(surface(it)).dot(local)).fold(f32::MAX, f32::min);
        let (region, at) = (Cuboid::new(narrowed.half_extents() + SLOP / 2.0), Pose::at(narrowed.center()).into());
        let reaches = |part: &PartId| {
            let part = &self.parts[*part];
            part.bounds().project_on_axis(local).1 > level - 2.0 * SLOP
                && intersection_test(&part.pose.into(), &**part.shape.collider(), &at, &region).unwrap_or(true)
        };
        let under: Parts = self.parts_in(body, narrowed).into_iter().filter(reaches).collect();
        if under.is_empty() { nearest() } else { under }
    }

    /// The first part of `other` that `mover` runs into within a tick, at `velocity` relative to it.
    pub(super) fn sweep(&self, mover: PartId, other: BodyId, velocity: Vec3) -> Option<Meeting> {
        let body = &self.bodies[other];
        let (shape, pose) = (&self.parts[mover].shape, body.pose.inverse() * self.world_pose(mover));
        let velocity = body.pose.rotation.inverse() * velocity;
        let start = shape.aabb(pose).loosened(SLOP);
        let options =
            ShapeCastOptions { max_time_of_impact: HORIZON, target_distance: SLOP, ..ShapeCastOptions::default() };
        let path = start.merged(&start.translated(velocity * HORIZON));
        let convex = self.parts_in(body, path).into_iter().flat_map(|id| self.convex_pieces(id, path));
        let hits = convex.filter_map(|(id, still, place)| {
            let moving = &**shape.collider();
            // parry 0.27 forgets to turn the first velocity into the first shape's frame, so the other shape moves.
            let hit =
                cast_shapes(&pose.into(), Vec3::ZERO, moving, &place.into(), -velocity, &*still, options).ok()??;
            let normal = (pose.rotation * hit.normal1).try_normalize()?;
            // A surface that it only slides along is not in its way.
            (normal.dot(velocity) > 0.01 * velocity.length()).then(|| {
                let point = body.pose.point(place.point(hit.witness2));
                (hit.time_of_impact, Meeting { part: id, point, normal: body.pose.rotation * normal })
            })
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, meeting)| meeting)
    }

    /// What a part collides as within `region`, in its body's frame: itself, or a solid's boxes.
    fn convex_pieces(&self, id: PartId, region: Aabb) -> SmallVec<[(PartId, SharedShape, Pose); 1]> {
        let part = &self.parts[id];
        let Some(solid) = part.solid() else { return smallvec![(id, part.shape.collider().clone(), part.pose)] };
        let piece =
            |it: Aabb| (id, SharedShape::new(Cuboid::new(it.half_extents())), part.pose * Pose::at(it.center()));
        solid.grid.boxes_in(region.transform_by(&part.pose.inverse().into())).into_iter().map(piece).collect()
    }

    /// The one part of a body that is at a point, as a list.
    pub(super) fn part_under(&self, body: BodyId, point: Vec3) -> Parts {
        self.nearest_part(body, point, |_| true).map_or_else(Parts::new, |part| smallvec![part])
    }
}
