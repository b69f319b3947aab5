//! The surface that something turns to a blast, in patches.

use bevy::math::{Vec2, Vec3};
use sunder_core::parry3d::query::Ray;
use sunder_core::{Aabb, Form, Pose};
use sunder_world::ext::*;
use sunder_world::{BodyId, PartId, World};

/// A patch is at most this share of its distance wide, so that the blast is about the same all over it.
const EVEN: f32 = 0.3;
/// To find shadows and outlines, a face has up to this many patches along a side, of at least this share of their distance.
const PER_SIDE: f32 = 8.0;
const FINE: f32 = 0.05;
/// `PER_SIDE` for debris, of which a chain of blasts meets thousands.
const PER_SIDE_OF_DEBRIS: f32 = 2.0;

/// What takes a blast as one: an object with all its cells or voxels, or else one part of a structure.
#[derive(Clone, Copy)]
pub(super) struct Exposed {
    pub body: BodyId,
    /// The part, or one of the object's.
    pub part: PartId,
    pub is_object: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub part: PartId,
    pub at: Vec3,
    /// From the blast.
    pub way: Vec3,
    pub distance: f32,
    /// Its area across that way, and its true one, m².
    pub area: f32,
    pub true_area: f32,
}

impl Exposed {
    /// A box around it: the pose of its middle, and half its size.
    pub fn placed(self, world: &World) -> (Pose, Vec3) {
        let (pose, bounds) = match self.is_object {
            true => (world[self.body].pose(), world[self.body].bounds()),
            false => (world.world_pose(self.part), world[self.part].shape().aabb(Pose::IDENTITY)),
        };
        (pose * Pose::at(bounds.center()), bounds.half_extents())
    }

    pub fn bounds(self, world: &World) -> Aabb {
        let (pose, half) = self.placed(world);
        Aabb::from_half_extents(Vec3::ZERO, half).transform_by(&pose.into())
    }

    pub fn volume(self, world: &World) -> f32 {
        if self.is_object { world[self.body].volume() } else { world[self.part].volume() }
    }

    /// The point that its distance from a blast is measured to. That is the centre of a cube, the nearest point of a rod's axis
    /// or of a wall's middle plane, and the nearest point of a solid.
    pub fn core(self, world: &World, from: Vec3) -> Vec3 {
        let ((pose, half), solid) = (self.placed(world), world.solid(self.part));
        let inner = half - half.min_element();
        let on_solid = solid.and_then(|_| world.closest(self.part, from)).map(|(_, at)| at);
        on_solid.unwrap_or_else(|| pose.point(pose.inverse_point(from).clamp(-inner, inner)))
    }

    /// The share of its box's outline that it fills, seen along a unit vector of that box's frame.
    fn fullness(self, world: &World, way: Vec3) -> f32 {
        let (part, size) = (&world[self.part], 2.0 * self.placed(world).1);
        let Form::Hull(hull) = part.shape().form() else {
            return libm::powf((self.volume(world) / size.element_product()).min(1.0), 2.0 / 3.0);
        };
        let own = if self.is_object { part.pose().rotation.inverse() * way } else { way };
        let outline: f32 = hull.faces().map(|face| face.area() * face.normal().dot(own).max(0.0)).sum();
        (outline / (size.element_product() / size).dot(way.abs())).min(1.0)
    }

    /// The patches that face a point and are within `reach` of it. None counts as nearer than `nearest`.
    pub fn patches(self, world: &World, from: Vec3, nearest: f32, reach: f32) -> Vec<Patch> {
        let ((pose, half), body) = (self.placed(world), &world[self.body]);
        // An outline that is not convex is found by rays. Any other is taken as a share of its box.
        let is_traced =
            self.is_object && !body.is_debris() && (body.totals().parts > 1 || world.solid(self.part).is_some());
        let mut eye = pose.inverse_point(from);
        let fullness = self.fullness(world, eye.normalize_or(Vec3::Y));
        let (outside, is_inside) =
            (eye.abs() - half, eye.abs().cmplt(half - half.min(Vec3::splat(nearest)) / 2.0).all());
        if !is_inside && outside.max_element() < nearest / 2.0 {
            let axis = outside.max_position();
            eye[axis] = (half[axis] + nearest / 2.0).copysign(eye[axis]);
        }
        let mut patches = Vec::new();
        for (axis, sign) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let height = sign * eye[axis] - half[axis];
            if height <= 0.0 && !is_inside {
                continue;
            }
            let flat = |it: Vec3| Vec2::new(it[(axis + 1) % 3], it[(axis + 2) % 3]);
            let face = Face {
                half: flat(half),
                eye: flat(eye),
                height,
                reach: if is_inside { f32::MAX } else { reach },
                per_side: if body.is_debris() { PER_SIDE_OF_DEBRIS } else { PER_SIDE },
                is_traced,
            };
            face.divide(Vec2::ZERO, face.half, &mut |middle, true_area| {
                let mut local = Vec3::splat(sign * half[axis]);
                (local[(axis + 1) % 3], local[(axis + 2) % 3]) = middle.into();
                let (way, length) = (pose.rotation * (local - eye)).normalize_and_length();
                let (part, at, distance, fullness) = if is_traced {
                    let ray = Ray::new(pose.point(eye), way);
                    let Some(met) = world.cast_ray_on(self.body, &ray, reach, |part| !world[part].is_fixture()) else {
                        return;
                    };
                    (met.part, met.point, met.distance, 1.0)
                } else {
                    let on_box = pose.point(local);
                    let on_part = (fullness < 0.999).then(|| world.closest(self.part, on_box)).flatten();
                    (self.part, on_part.map_or(on_box, |(_, at)| at), length, fullness)
                };
                let (distance, true_area) = (distance.max(nearest), true_area * fullness);
                let area = true_area * height.abs() / length * (distance / length).powi(2);
                patches.extend((distance < reach).then_some(Patch { part, at, way, distance, area, true_area }));
            });
        }
        patches
    }
}

/// One face of a box, and a point that is at a `height` over a place in its plane.
struct Face {
    half: Vec2,
    eye: Vec2,
    height: f32,
    reach: f32,
    per_side: f32,
    is_traced: bool,
}

impl Face {
    /// Tells the middle and the area of each patch of a rectangle.
    fn divide(&self, middle: Vec2, half: Vec2, tell: &mut impl FnMut(Vec2, f32)) {
        let distance = ((self.eye - middle).abs() - half).max(Vec2::ZERO).extend(self.height).length();
        if distance > self.reach {
            return;
        }
        let for_shadows =
            (2.0 * self.half / self.per_side).max(Vec2::splat(if self.is_traced { 0.0 } else { FINE * distance }));
        // A face that is seen edge on shows next to nothing, however finely it is divided.
        let widest = for_shadows.min(Vec2::splat(EVEN * distance.max(self.half.max_element() * 1e-4)));
        let excess = 2.0 * half / widest;
        if excess.max_element() <= 1.001 {
            return tell(middle, 4.0 * half.x * half.y);
        }
        let step = Vec2::AXES[excess.max_position()] * half / 2.0;
        [-step, step].into_iter().for_each(|step| self.divide(middle + step, half - step.abs(), tell));
    }
}
