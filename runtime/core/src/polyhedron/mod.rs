//! Closed convex solids with flat faces, in double precision.

mod clip;
mod finish;
mod hull;
mod mesh;
mod primitives;
mod stored;

use std::ops::Range;

use glam::{DVec3, Vec3};
use parry3d::shape::SharedShape;

pub(crate) use clip::{HalfEdgeMesh, Plane};
pub use finish::Finish;
pub(crate) use mesh::texture_axes;
pub use mesh::{Mesh, Surfaces};
pub(crate) use stored::StoredPolyhedron;

use crate::{Aabb, Mass};

/// Where a face came from. A face keeps this through any number of breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A flat part of the original shape's outside.
    Flat,
    /// A facet of a curved part of the original shape's outside.
    Round,
    /// Opened by a break.
    Cut,
}

/// A closed convex solid: every edge lies between exactly two faces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polyhedron {
    vertices: Vec<DVec3>,
    /// The faces' loops, one after another.
    corners: Vec<u32>,
    loops: Vec<Loop>,
    /// Where the unbroken shape's origin lies, so that shards keep its shading and its texture.
    origin: DVec3,
    /// Round faces curve about the Y axis from this far below `origin` to this far above.
    axis_half_length: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Loop {
    start: u32,
    end: u32,
    surface: Surface,
}

/// One convex face of a [`Polyhedron`].
#[derive(Clone, Copy, Debug)]
pub struct Face<'a> {
    /// Indices of its vertices, counter-clockwise from outside.
    pub corners: &'a [u32],
    /// Where it came from.
    pub surface: Surface,
    vertices: &'a [DVec3],
}

impl<'a> Face<'a> {
    /// Its outward unit normal.
    #[inline]
    pub fn normal(self) -> Vec3 {
        self.vector_area().normalize_or_zero().as_vec3()
    }

    /// Its area, m².
    pub fn area(self) -> f32 {
        self.vector_area().length() as f32
    }

    pub(crate) fn points(self) -> impl Iterator<Item = DVec3> + Clone + 'a {
        self.corners.iter().map(move |&corner| self.vertices[corner as usize])
    }

    #[inline]
    pub(crate) fn triangles(self) -> impl Iterator<Item = [DVec3; 3]> + 'a {
        let point = move |corner: u32| self.vertices[corner as usize];
        self.corners[1..].windows(2).map(move |edge| [point(self.corners[0]), point(edge[0]), point(edge[1])])
    }

    /// Its plane, with a unit normal, or a zero normal if the face has no area.
    pub(crate) fn plane(self) -> Plane {
        Plane::through(self.vertices[self.corners[0] as usize], self.vector_area().normalize_or_zero())
    }

    pub(crate) fn centroid(self) -> DVec3 {
        let (mut area, mut moment) = (0.0, DVec3::ZERO);
        for [a, b, c] in self.triangles() {
            let double_area = (b - a).cross(c - a).length();
            (area, moment) = (area + double_area, moment + (a + b + c) * (double_area / 3.0));
        }
        if area > 0.0 { moment / area } else { self.vertices[self.corners[0] as usize] }
    }

    #[inline]
    pub(crate) fn vector_area(self) -> DVec3 {
        let mut sum = DVec3::ZERO;
        for [a, b, c] in self.triangles() {
            sum += (b - a).cross(c - a);
        }
        sum / 2.0
    }

    /// Triangles for parry, which takes a face's normal from its first one, and its contacts from its first four
    /// corners. So the first is large, and starts where four corners in a row span much area.
    fn collider_triangles(self, out: &mut Vec<[u32; 3]>) {
        let count = self.corners.len();
        let corner = |index: usize| self.corners[index % count];
        let point = |index: usize| self.vertices[corner(index) as usize];
        let best = |range: Range<usize>, score: &dyn Fn(usize) -> f64| {
            range.map(|index| (score(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
        };
        let start = best(0..count, &|at| {
            let span = (point(at + 2) - point(at)).cross(point(at + 3) - point(at + 1));
            span.length_squared() * point(at).distance(point(at + 1))
        });
        let (from, to) = (point(start), point(start + 1));
        let tip = best(start + 2..start + count, &|at| (to - from).cross(point(at) - from).length_squared());
        let sides = (start + 1..tip - 1).chain(tip + 1..start + count);
        out.extend([start].into_iter().chain(sides).map(|at| [at, at + 1, tip].map(corner)));
    }
}

impl Polyhedron {
    /// Its vertices, in the order that [`Face::corners`] counts them.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + '_ {
        self.vertices.iter().map(|vertex| vertex.as_vec3())
    }

    /// Its faces.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face<'_>> {
        self.loops.iter().map(|face| Face {
            corners: &self.corners[face.start as usize..face.end as usize],
            surface: face.surface,
            vertices: &self.vertices,
        })
    }

    /// The memory that its vertices and faces are in, for a caller to prefetch.
    #[inline]
    pub fn arrays(&self) -> (&[DVec3], &[u32], &[impl Sized]) {
        (&self.vertices, &self.corners, &self.loops)
    }

    /// Its volume, m³.
    pub fn volume(&self) -> f32 {
        self.mass_properties().kg()
    }

    /// Its moments at a density of 1.
    pub(crate) fn mass_properties(&self) -> Mass {
        // Summed about a vertex, to stay exact far from the origin.
        let apex = self.vertices.first().copied().unwrap_or_default();
        let mut sum = Mass::default();
        // The faces at the apex enclose nothing with it.
        for face in self.faces().filter(|face| !face.corners.contains(&0)) {
            for [a, b, c] in face.triangles() {
                sum += Mass::tetrahedron([a - apex, b - apex, c - apex]);
            }
        }
        sum.translated(apex)
    }

    /// Twice its volume over its area: a slab's thickness, and a third of a cube's side.
    pub(crate) fn thickness(&self) -> f64 {
        let apex = self.vertices.first().copied().unwrap_or_default();
        let (mut volume, mut area) = (0.0, 0.0);
        for face in self.faces() {
            let vector = face.vector_area();
            volume += vector.dot(self.vertices[face.corners[0] as usize] - apex) / 3.0;
            area += vector.length();
        }
        2.0 * volume / area.max(f64::MIN_POSITIVE)
    }

    pub(crate) fn translate(&mut self, by: DVec3) {
        self.vertices.iter_mut().for_each(|vertex| *vertex += by);
        self.origin += by;
    }

    pub(crate) fn stretch(&mut self, by: DVec3) {
        self.vertices.iter_mut().for_each(|vertex| *vertex *= by);
    }

    /// Hands parry the faces as they are, which is quicker and safer than having it find the hull again.
    pub(crate) fn collider(&self) -> SharedShape {
        let mut triangles = Vec::with_capacity(2 * self.vertices.len());
        self.faces().for_each(|face| face.collider_triangles(&mut triangles));
        SharedShape::convex_mesh(self.vertices().collect(), &triangles)
            .filter(|shape| shape.as_convex_polyhedron().is_some_and(|convex| !convex.faces().is_empty()))
            .unwrap_or_else(|| {
                // Only a solid too small for single precision has no faces.
                SharedShape::ball(Aabb::from_points(self.vertices()).half_extents().max_element().max(f32::EPSILON))
            })
    }

    fn add_face(&mut self, corners: impl IntoIterator<Item = u32>, surface: Surface) {
        self.corners.extend(corners);
        self.finish_face(surface);
    }

    /// Makes a face of the corners pushed since the last one, if there are any.
    #[inline]
    fn finish_face(&mut self, surface: Surface) {
        let (start, end) = (self.loops.last().map_or(0, |last| last.end), self.corners.len() as u32);
        if end > start {
            self.loops.push(Loop { start, end, surface });
        }
    }
}
