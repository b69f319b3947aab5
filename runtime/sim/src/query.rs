//! Finding parts by ray and by point.

use bevy::math::Vec3;
use sunder_core::Aabb;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::parry3d::query::{PointQuery, Ray};

use crate::{Body, BodyId, Part, PartId, Sim, Target};

/// Where a ray met a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The body.
    pub body: BodyId,
    /// The part.
    pub part: PartId,
    /// The point on its surface, or the ray's start if that is inside.
    pub point: Vec3,
    /// The surface's outward normal.
    pub normal: Vec3,
    /// From the ray's start, m.
    pub distance: f32,
}

impl Sim {
    /// The first part along a ray, passing through the body `ignore`.
    pub fn raycast(&self, from: Vec3, direction: Vec3, distance: f32, ignore: Option<BodyId>) -> Option<RayHit> {
        let ray = Ray::new(from, direction.try_normalize()?);
        let bodies = self.bodies_where(|node| node.cast_ray(&ray, distance) < f32::MAX);
        let hits = bodies.into_iter().filter(|&id| Some(id) != ignore);
        hits.filter_map(|id| self.cast_on(id, &ray, distance, |_| true))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The point of a live target that is nearest to `point`, which is `point` itself if that is inside.
    pub fn closest(&self, target: Target, point: Vec3) -> Option<(PartId, Vec3)> {
        let body = self.body_of(target)?;
        let part = match target {
            Target::Part(id) => id,
            Target::Body(_) => self.nearest_part(body, point, |_| true)?,
        };
        Some((part, self.parts[part].closest(self.world_pose(part), point)))
    }

    /// The live bodies that come within `radius` of `point`, oldest first.
    pub fn bodies_near(&self, point: Vec3, radius: f32) -> Vec<BodyId> {
        let mut found = self.bodies_in(Aabb::from_half_extents(point, Vec3::splat(radius)));
        found.retain(|&id| self.closest(id.into(), point).is_some_and(|(_, at)| at.distance(point) <= radius));
        found.sort_by_key(|&id| self.bodies[id].serial);
        found
    }

    pub(crate) fn bodies_in(&self, region: Aabb) -> Vec<BodyId> {
        self.bodies_where(|node| node.aabb().intersects(&region))
    }

    /// The members whose bounds meet `region`, which is in the body's frame, in the order of placement.
    pub(crate) fn parts_in(&self, body: &Body, region: Aabb) -> Vec<PartId> {
        let mut rows: Vec<u32> = body.structure.tree.intersect_aabb(&region).collect();
        rows.sort_unstable();
        rows.into_iter().map(|row| body.structure.at(row)).collect()
    }

    /// The first accepted part of one body along a ray. `distance` is in lengths of the ray's direction.
    pub(crate) fn cast_on(&self, id: BodyId, ray: &Ray, reach: f32, accept: impl Fn(PartId) -> bool) -> Option<RayHit> {
        let body = &self.bodies[id];
        let local = ray.inverse_transform_by(&body.pose.into());
        let cast = |row| self.parts[Some(body.structure.at(row)).filter(|&part| accept(part))?].cast(&local, reach);
        let (row, hit) = match body.structure.only_row() {
            Some(row) => (row, cast(row)?),
            None => {
                body.structure.tree.find_best(f32::MAX, |node, _| node.cast_ray(&local, reach), |row, _| cast(row))?
            }
        };
        Some(RayHit {
            body: id,
            part: body.structure.at(row),
            point: ray.point_at(hit.time_of_impact),
            normal: (body.pose.rotation * hit.normal).try_normalize().unwrap_or(-ray.dir.normalize_or_zero()),
            distance: hit.time_of_impact,
        })
    }

    pub(crate) fn nearest_part(&self, id: BodyId, point: Vec3, accept: impl Fn(&Part) -> bool) -> Option<PartId> {
        let body = &self.bodies[id];
        if let Some(only) = self.solid_part(id) {
            return accept(&self.parts[only]).then_some(only);
        }
        let local = body.pose.inverse_point(point);
        let (row, _) = body.structure.tree.find_best(
            f32::MAX,
            |node, _| node.aabb().distance_to_local_point(local, true),
            |row, _| {
                let part = Some(&self.parts[body.structure.at(row)]).filter(|part| accept(part))?;
                Some(part.shape.collider().distance_to_point(&part.pose.into(), local, true))
            },
        )?;
        Some(body.structure.at(row))
    }

    /// The part that a call on `target` at `point` means: never a fixture, unless that is the target.
    pub(crate) fn part_at(&self, target: Target, point: Vec3) -> Option<PartId> {
        match target {
            Target::Part(id) => Some(id),
            Target::Body(id) => self.nearest_part(id, point, |part| part.host.is_none()),
        }
    }

    /// The centre of a live target.
    pub(crate) fn center_of(&self, target: Target) -> Vec3 {
        match target {
            Target::Body(id) => self.bodies[id].center(),
            Target::Part(id) => self.world_pose(id).position,
        }
    }
}
