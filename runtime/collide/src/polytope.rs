//! A convex shape with flat faces. A box is told apart, since all about it follows from three numbers.

use glam::Vec3A;

use crate::hull::{Edge, Hull, Side};

#[derive(Clone)]
pub enum Polytope {
    /// Its half extents. Face `2 * axis` is toward the high end of an axis, and the next is toward the low end.
    Cuboid(Vec3A),
    Hull(Hull),
}

/// The signs, along the next two axes, of the corners of a box's face that is toward the high end of an axis.
const CORNERS: [(f32, f32); 4] = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];

/// The unit vectors of an axis and of the two that follow it.
#[inline]
fn axes_from(axis: usize) -> [Vec3A; 3] {
    [[Vec3A::X, Vec3A::Y, Vec3A::Z], [Vec3A::Y, Vec3A::Z, Vec3A::X], [Vec3A::Z, Vec3A::X, Vec3A::Y]][axis]
}

#[inline]
fn sign(face: usize) -> f32 {
    1.0 - 2.0 * (face % 2) as f32
}

/// The edge of a box along an axis that is farthest along a direction.
pub fn cuboid_edge(axis: usize, direction: Vec3A) -> usize {
    let [_, u, v] = axes_from(axis);
    let signs = (1f32.copysign(u.dot(direction)), 1f32.copysign(v.dot(direction)));
    4 * axis + CORNERS.iter().position(|&corner| corner == signs).unwrap_or(0)
}

impl Polytope {
    /// How far it reaches along a direction.
    #[inline]
    pub fn extent(&self, direction: Vec3A) -> f32 {
        match self {
            Polytope::Cuboid(half) => half.dot(direction.abs()),
            Polytope::Hull(hull) => hull.extent(direction),
        }
    }

    #[inline]
    pub fn face_count(&self) -> usize {
        if let Polytope::Hull(hull) = self { hull.face_count() } else { 6 }
    }

    /// A face's outward normal, and how far along that it lies.
    #[inline]
    pub fn plane(&self, face: usize) -> (Vec3A, f32) {
        match self {
            Polytope::Cuboid(half) => (Vec3A::AXES[face / 2] * sign(face), half[face / 2]),
            Polytope::Hull(hull) => hull.plane(face),
        }
    }

    /// The face that holds the vertex farthest along a direction, and most nearly faces it.
    #[inline]
    pub fn face_toward(&self, direction: Vec3A) -> usize {
        match self {
            Polytope::Cuboid(_) => {
                let axis = direction.abs().max_position();
                2 * axis + usize::from(direction[axis] < 0.0)
            }
            Polytope::Hull(hull) => hull.face_toward(direction),
        }
    }

    /// Visits the corners of a face in turn.
    #[inline]
    pub fn corners(&self, face: usize, mut visit: impl FnMut(Vec3A)) {
        match self {
            Polytope::Cuboid(half) => {
                let [normal, u, v] = axes_from(face / 2);
                CORNERS.into_iter().for_each(|(a, b)| visit((normal * sign(face) + u * a + v * b) * *half));
            }
            Polytope::Hull(hull) => hull.corners(face).for_each(visit),
        }
    }

    /// Visits the sides of a face.
    #[inline]
    pub fn sides(&self, face: usize, mut visit: impl FnMut(Side)) {
        match self {
            Polytope::Cuboid(half) => {
                let [_, u, v] = axes_from(face / 2);
                for (normal, offset) in [(u, u.dot(*half)), (v, v.dot(*half))] {
                    visit(Side { normal, offset, depth: offset });
                    visit(Side { normal: -normal, offset, depth: offset });
                }
            }
            Polytope::Hull(hull) => hull.sides(face).for_each(visit),
        }
    }

    #[inline]
    pub fn edge_count(&self) -> usize {
        if let Polytope::Hull(hull) = self { hull.edge_count() } else { 12 }
    }

    #[inline(always)]
    pub fn edge(&self, edge: usize) -> Edge {
        match self {
            Polytope::Cuboid(half) => {
                let ([axis, u, v], (a, b)) = (axes_from(edge / 4), CORNERS[edge % 4]);
                let along = axis * (a * b);
                Edge { from: (u * a + v * b - along) * *half, along: along * *half * 2.0, normals: [u * a, v * b] }
            }
            Polytope::Hull(hull) => hull.edge(edge),
        }
    }
}
