//! A convex shape, and one that is in motion.

use glam::{Quat, Vec3, Vec3A, Vec4};
use parry3d::shape::{SharedShape, TypedShape};

use crate::hull::Hull;
use crate::manifold::MAX_SLACK;
use crate::polytope::Polytope;

/// A hull of more vertices is as good as round, and testing its edges would cost the square of their number.
const MAX_VERTICES: usize = 256;

/// A convex shape, with what the narrow phase needs of it. Clones share that.
#[derive(Clone)]
pub struct Convex {
    pub(crate) shape: SharedShape,
    /// Absent if it is round.
    pub(crate) polytope: Option<Polytope>,
    /// A point inside it, and the radii about that point of a ball that it holds and of one that holds it.
    pub(crate) center: Vec3A,
    pub(crate) inner_radius: f32,
    pub(crate) radius: f32,
    /// 1 for each axis about which a turn moves its surface.
    pub(crate) turning_axes: Vec3A,
}

impl Convex {
    /// One of parry's convex shapes. A polyhedron is taken as round; [`Convex::hull`] is quicker and more exact.
    pub fn new(shape: SharedShape) -> Convex {
        let bounds = shape.compute_local_aabb();
        let (half, turning_axes) = (Vec3A::from(bounds.half_extents()), Vec3A::ONE);
        let (inner_radius, radius, turning_axes) = match shape.as_typed_shape() {
            TypedShape::Ball(ball) => (ball.radius, ball.radius, Vec3A::ZERO),
            TypedShape::Cuboid(_) => (half.min_element(), half.length(), turning_axes),
            TypedShape::Cylinder(_) => (half.min_element(), half.with_z(0.0).length(), turning_axes.with_y(0.0)),
            TypedShape::Capsule(capsule) => {
                let is_upright = capsule.segment.scaled_direction().with_y(0.0) == Vec3::ZERO;
                (capsule.radius, capsule.half_height() + capsule.radius, turning_axes.with_y(f32::from(!is_upright)))
            }
            _ => (0.0, half.length(), turning_axes),
        };
        let polytope = shape.as_cuboid().map(|_| Polytope::Cuboid(half));
        Convex { shape, polytope, center: bounds.center().into(), inner_radius, radius, turning_axes }
    }

    /// A polyhedron that parry knows as `shape`. Each face is its outward normal and its vertices, counterclockwise.
    pub fn hull<'a>(
        shape: SharedShape,
        vertices: impl Iterator<Item = Vec3>,
        faces: impl Iterator<Item = (Vec3, &'a [u32])>,
    ) -> Convex {
        let vertices: Vec<_> = vertices.map(Vec3A::from).collect();
        let center = vertices.iter().sum::<Vec3A>() / vertices.len() as f32;
        let radius = vertices.iter().map(|vertex| vertex.distance(center)).fold(0.0, f32::max);
        let hull = (vertices.len() <= MAX_VERTICES).then(|| Hull::new(&vertices, faces));
        let hull = hull.filter(|hull| hull.face_count() >= 4);
        let planes = hull.iter().flat_map(|hull| (0..hull.face_count()).map(|face| hull.plane(face)));
        let inner_radius = planes.map(|(normal, offset)| offset - normal.dot(center)).reduce(f32::min);
        let polytope = hull.map(Polytope::Hull);
        Convex { shape, polytope, center, inner_radius: inner_radius.unwrap_or(0.0), radius, turning_axes: Vec3A::ONE }
    }

    /// The shape as parry knows it.
    #[inline]
    pub fn shape(&self) -> &SharedShape {
        &self.shape
    }

    /// The memory outside of it that a test reads, for a caller to prefetch.
    #[inline]
    pub fn arrays(&self) -> (&[Vec4], &[u16]) {
        if let Some(Polytope::Hull(hull)) = &self.polytope { hull.arrays() } else { (&[], &[]) }
    }

    /// A point inside it, in its own frame.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.center.into()
    }

    /// The radius of a ball about its centre that lies inside it, or 0 if none is known.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        self.inner_radius
    }

    /// The radius on which it rolls, or 0 if it is not round.
    #[inline]
    pub fn rolling_radius(&self) -> f32 {
        if self.turning_axes == Vec3A::ONE {
            return 0.0;
        }
        self.shape.as_cylinder().map_or(self.inner_radius, |cylinder| cylinder.radius)
    }

    /// How far it reaches along a direction of its own frame.
    #[inline]
    pub fn extent(&self, direction: Vec3A) -> f32 {
        if let Some(polytope) = &self.polytope {
            return polytope.extent(direction);
        }
        let support = self.shape.as_support_map().map(|it| it.local_support_point(direction.into()));
        support.map_or(f32::MAX, |point| direction.dot(point.into()))
    }
}

/// A shape in its place, and how it will move in the coming step.
#[derive(Clone, Copy)]
pub struct Moving<'a> {
    /// The shape.
    pub convex: &'a Convex,
    /// Where its origin is. The two shapes of a pair may be measured from any one place; the nearer, the more exact.
    pub position: Vec3A,
    /// How it is turned.
    pub rotation: Quat,
    /// How far its origin goes.
    pub travel: Vec3A,
    /// How far it turns, as a rotation vector.
    pub turn: Vec3A,
}

impl Moving<'_> {
    #[inline]
    pub(crate) fn center(&self) -> Vec3A {
        self.position + self.rotation * self.convex.center
    }

    /// Its turn, less what moves its surface only within itself, as a ball's and a wheel's spin do.
    #[inline]
    pub fn effective_turn(&self) -> Vec3A {
        if self.convex.turning_axes == Vec3A::ONE {
            return self.turn;
        }
        self.rotation * (self.rotation.conjugate() * self.turn * self.convex.turning_axes)
    }

    /// The least and the greatest corner of a box that holds it all through the step.
    #[inline]
    pub fn bounds(&self) -> [Vec3A; 2] {
        let (radius, center) = (self.convex.radius, self.center());
        let (back, turning) = (
            glam::Mat3A::from_quat(self.rotation.conjugate()),
            (self.effective_turn().length() * radius).min(MAX_SLACK),
        );
        let reach = |sign: f32| {
            let extents = [back.x_axis, back.y_axis, back.z_axis].map(|axis| self.convex.extent(axis * sign));
            (Vec3A::from(extents) + (self.position - center) * sign + turning).min(Vec3A::splat(radius))
        };
        let travel = self.travel + self.turn.cross(center - self.position);
        [center - reach(-1.0) + travel.min(Vec3A::ZERO), center + reach(1.0) + travel.max(Vec3A::ZERO)]
    }

    /// How far it reaches along a direction.
    #[inline]
    pub(crate) fn extent(&self, direction: Vec3A) -> f32 {
        self.position.dot(direction) + self.convex.extent(self.rotation.conjugate() * direction)
    }
}
