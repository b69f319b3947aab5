//! Closed convex solids with flat faces, in double precision.

mod clip;
mod hull;
mod mesh;
mod primitives;

use glam::{DVec3, Vec3};
use parry3d::shape::SharedShape;

pub(crate) use clip::Clipper;
pub use mesh::{Mesh, Surfaces};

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
    spine: f64,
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
    pub fn normal(self) -> Vec3 {
        self.vector_area().normalize_or_zero().as_vec3()
    }

    /// In m².
    pub fn area(self) -> f32 {
        self.vector_area().length() as f32
    }

    pub(crate) fn points(self) -> impl Iterator<Item = DVec3> + 'a {
        self.corners.iter().map(move |&corner| self.vertices[corner as usize])
    }

    pub(crate) fn triangles(self) -> impl Iterator<Item = [DVec3; 3]> + 'a {
        fan(self.corners, 0).map(move |triangle| triangle.map(|corner| self.vertices[corner as usize]))
    }

    fn vector_area(self) -> DVec3 {
        self.triangles().map(|[a, b, c]| (b - a).cross(c - a)).sum::<DVec3>() / 2.0
    }

    /// The corner from which four in a row span the most area: parry makes a face's contacts from its first four.
    fn widest_start(self) -> usize {
        let span = |start: usize| {
            let point = |step: usize| self.vertices[self.corners[(start + step) % self.corners.len()] as usize];
            (point(2) - point(0)).cross(point(3) - point(1)).length_squared()
        };
        (0..self.corners.len()).max_by(|&a, &b| span(a).total_cmp(&span(b))).unwrap_or(0)
    }
}

/// Triangulates a convex loop from one of its corners.
fn fan(corners: &[u32], apex: usize) -> impl Iterator<Item = [u32; 3]> + '_ {
    let wrap = move |index: usize| corners[if index < corners.len() { index } else { index - corners.len() }];
    (2..corners.len()).map(move |step| [corners[apex], wrap(apex + step - 1), wrap(apex + step)])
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

    /// In m³.
    pub fn volume(&self) -> f32 {
        self.matter().kg()
    }

    pub(crate) fn points(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Its moments at a density of 1.
    pub(crate) fn matter(&self) -> Mass {
        // Summed about a vertex, to stay exact far from the origin.
        let apex = self.vertices.first().copied().unwrap_or_default();
        let triangles = self.faces().flat_map(Face::triangles);
        triangles.map(|triangle| Mass::tetrahedron(triangle.map(|point| point - apex))).sum::<Mass>().shifted(apex)
    }

    pub(crate) fn shift(&mut self, by: DVec3) {
        self.vertices.iter_mut().for_each(|vertex| *vertex += by);
        self.origin += by;
    }

    pub(crate) fn stretch(&mut self, by: DVec3) {
        self.vertices.iter_mut().for_each(|vertex| *vertex *= by);
    }

    /// Hands parry the faces as they are, which is quicker and safer than having it find the hull again.
    pub(crate) fn collider(&self) -> SharedShape {
        let triangles: Vec<_> = self.faces().flat_map(|face| fan(face.corners, face.widest_start())).collect();
        SharedShape::convex_mesh(self.vertices().collect(), &triangles)
            .filter(|shape| shape.as_convex_polyhedron().is_some_and(|convex| !convex.faces().is_empty()))
            .unwrap_or_else(|| {
                // Only a speck too small for single precision has no faces.
                SharedShape::ball(Aabb::from_points(self.vertices()).half_extents().max_element().max(f32::EPSILON))
            })
    }

    fn add_face(&mut self, corners: impl IntoIterator<Item = u32>, surface: Surface) {
        self.corners.extend(corners);
        self.close_face(surface);
    }

    /// Makes a face of the corners pushed since the last one, if there are any.
    fn close_face(&mut self, surface: Surface) {
        let (start, end) = (self.loops.last().map_or(0, |last| last.end), self.corners.len() as u32);
        if end > start {
            self.loops.push(Loop { start, end, surface });
        }
    }
}
