//! Finding parts by ray and by point.

use glam::Vec3;
use sunder_content::Diagnostic;
use sunder_core::Aabb;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::parry3d::query::{PointQuery, Ray};

use crate::ext::*;
use crate::{Body, BodyId, Part, PartId, Target, World, limits};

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
    /// The distance from the ray's start, m.
    pub distance: f32,
}

impl World {
    /// The first part or guest along a ray, passing through the body `ignore`.
    pub fn raycast(&self, from: Vec3, direction: Vec3, distance: f32, ignore: Option<BodyId>) -> Option<RayHit> {
        self.cast_ray(from, direction, distance, |id, _| Some(id) != ignore)
    }

    /// The first part or guest along a ray, of the bodies that `accept` takes.
    pub fn cast_ray(
        &self,
        from: Vec3,
        direction: Vec3,
        distance: f32,
        accept: impl Fn(BodyId, &Body) -> bool,
    ) -> Option<RayHit> {
        let ray = Ray::new(from, direction.try_normalize()?);
        let hits = self.bodies_along(&ray, distance).into_iter().filter(|&id| accept(id, &self[id]));
        let guests = self.guests_along(&ray, distance).into_iter().filter(|&id| accept(id, &self[id]));
        hits.filter_map(|id| self.cast_ray_on(id, &ray, distance, |_| true))
            .chain(guests.filter_map(|id| self.cast_ray_on_guest(id, &ray, distance)))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The point of a live target that is nearest to `point`, which is `point` itself if that is inside.
    pub fn closest(&self, target: impl Into<Target>, point: Vec3) -> Option<(PartId, Vec3)> {
        let target = target.into();
        let body = self.present_body_of(target)?;
        let part = match target {
            Target::Part(id) => id,
            Target::Body(_) => self.nearest_part(body, point, |_| true)?,
        };
        Some((part, self.parts[part].closest_point(self.world_pose(part), point)))
    }

    /// The live bodies that come within `radius` of `point`, oldest first.
    pub fn bodies_near(&self, point: Vec3, radius: f32) -> Vec<BodyId> {
        let mut found = self.bodies_in(Aabb::from_half_extents(point, Vec3::splat(radius)));
        found.retain(|&id| self.closest(id, point).is_some_and(|(_, at)| at.distance(point) <= radius));
        found.sort_by_key(|&id| self.bodies[id].serial);
        found
    }

    /// The live bodies whose swept bounds a ray meets, in slot order.
    #[inline]
    pub fn bodies_along(&self, ray: &Ray, reach: f32) -> Vec<BodyId> {
        self.bodies_where(|node| node.cast_ray(ray, reach) < f32::MAX)
    }

    /// Refuses a point that is inside the bounds of too many bodies. Every pair of them is a contact.
    pub fn check_crowding(&self, point: Vec3) -> Result<(), Diagnostic> {
        let holds = |id: &&BodyId| self[**id].bounds().contains_local_point(self[**id].pose.inverse_point(point));
        let crowd = self.bodies_in(Aabb::new(point, point)).iter().filter(holds).count();
        limits::check(crowd + 1, limits::CROWD, "bodies in one spot", "give each body a position of its own")
    }

    /// The live bodies whose swept bounds meet `region`, in slot order.
    #[inline]
    pub fn bodies_in(&self, region: Aabb) -> Vec<BodyId> {
        self.bodies_where(|node| node.aabb().intersects(&region))
    }

    /// The members whose bounds meet `region`, which is in the body's frame, in the order of placement.
    pub fn parts_in(&self, body: &Body, region: Aabb) -> Vec<PartId> {
        let mut rows: Vec<u32> = body.structure.tree.intersect_aabb(&region).collect();
        rows.sort_unstable();
        rows.into_iter().map(|row| body.structure.at(row)).collect()
    }

    /// The members whose bounds meet `region`, which is in the body's frame, in no set order.
    pub fn parts_in_any_order<'a>(&self, body: &'a Body, region: &'a Aabb) -> impl Iterator<Item = PartId> + use<'a> {
        body.structure.tree.intersect_aabb(region).map(|row| body.structure.at(row))
    }

    /// The members whose bounds a ray in the body's frame meets, in no set order.
    pub fn parts_along<'a>(&self, body: &'a Body, ray: &'a Ray, reach: f32) -> impl Iterator<Item = PartId> + use<'a> {
        let rows = body.structure.tree.leaves(move |node| node.cast_ray(ray, reach) < f32::MAX);
        rows.map(|row| body.structure.at(row))
    }

    /// The first accepted part of one body along a ray. `distance` is in lengths of the ray's direction.
    pub fn cast_ray_on(&self, id: BodyId, ray: &Ray, reach: f32, accept: impl Fn(PartId) -> bool) -> Option<RayHit> {
        let body = &self.bodies[id];
        let local = ray.inverse_transform_by(&body.pose.into());
        let cast = |row| self.parts[Some(body.structure.at(row)).filter(|&part| accept(part))?].cast_ray(&local, reach);
        let (row, hit) = match body.structure.only_row() {
            Some(row) => (row, cast(row)?),
            None => body.structure.find_least(|node| node.cast_ray(&local, reach), cast)?,
        };
        Some(RayHit {
            body: id,
            part: body.structure.at(row),
            point: ray.point_at(hit.time_of_impact),
            normal: (body.pose.rotation * hit.normal).try_normalize().unwrap_or(-ray.dir.normalize_or_zero()),
            distance: hit.time_of_impact,
        })
    }

    /// The accepted member of a body that is nearest to a point of the world.
    pub fn nearest_part(&self, id: BodyId, point: Vec3, accept: impl Fn(&Part) -> bool) -> Option<PartId> {
        let body = &self.bodies[id];
        if let Some(only) = body.structure.only_row().map(|row| body.structure.at(row)).or_else(|| self.solid_part(id))
        {
            return accept(&self.parts[only]).then_some(only);
        }
        let local = body.pose.inverse_point(point);
        let (row, _) = body.structure.find_least(
            |node| node.aabb().distance_to_local_point(local, true),
            |row| {
                let part = Some(&self.parts[body.structure.at(row)]).filter(|part| accept(part))?;
                Some(part.shape.collider().distance_to_point(&part.pose.into(), local, true))
            },
        )?;
        Some(body.structure.at(row))
    }

    /// The part that a call on `target` at `point` means: never a fixture, unless that is the target.
    pub fn part_at(&self, target: Target, point: Vec3) -> Option<PartId> {
        match target {
            Target::Part(id) => Some(id),
            Target::Body(id) => self.nearest_part(id, point, |part| part.host.is_none()),
        }
    }

    /// Along each axis of a part, the share of its two faces that its bonds cover.
    pub fn bonded_shares(&self, id: PartId) -> Vec3 {
        let (part, size) = (&self[id], self[id].shape.size());
        let covered = self.bonds_of(id).into_iter().map(|bond| {
            let bond = &self[bond];
            (part.pose.rotation.inverse() * bond.face(self[bond.a].pose).1).abs() * bond.area
        });
        let fullness = (part.shape.volume() / size.element_product()).min(1.0);
        (covered.sum::<Vec3>() * size / (2.0 * size.element_product() * (0.25 + 0.75 * fullness))).min(Vec3::ONE)
    }

    /// The centre of a live target.
    pub fn center_of(&self, target: Target) -> Vec3 {
        match target {
            Target::Body(id) => self.bodies[id].center(),
            Target::Part(id) => self.world_pose(id).position,
        }
    }
}
