//! Triangles for drawing.

use glam::{DVec3, Vec3};

use super::{Polyhedron, Surface};

/// An indexed triangle list, wound counter-clockwise from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// In the shape's frame.
    pub positions: Vec<[f32; 3]>,
    /// One unit normal for each position.
    pub normals: Vec<[f32; 3]>,
    /// In metres, projected onto each face.
    pub uvs: Vec<[f32; 2]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// The meshes of one shape. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surfaces {
    /// What was on the outside before any break.
    pub outer: Mesh,
    /// What breaks have opened.
    pub cut: Mesh,
}

impl Mesh {
    /// Whether it has no triangles.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Adds a convex polygon of `(position, normal)`. Its texture is projected along `facing`, from `origin`.
    pub(crate) fn add_polygon(&mut self, corners: impl Iterator<Item = (Vec3, Vec3)>, facing: Vec3, origin: Vec3) {
        let right = Vec3::Y.cross(facing).try_normalize().unwrap_or(Vec3::X);
        let down = right.cross(facing);
        let first = self.positions.len() as u32;
        for (position, normal) in corners {
            self.positions.push(position.into());
            self.normals.push(normal.into());
            self.uvs.push([right, down].map(|axis| axis.dot(position - origin)));
        }
        self.indices.extend((first + 2..self.positions.len() as u32).flat_map(|last| [first, last - 1, last]));
    }
}

impl Polyhedron {
    pub(crate) fn mesh(&self) -> Surfaces {
        let mut surfaces = Surfaces::default();
        let origin = self.origin.as_vec3();
        for face in self.faces() {
            let normal = face.normal().normalize_or(Vec3::Y);
            let mesh = if face.surface == Surface::Cut { &mut surfaces.cut } else { &mut surfaces.outer };
            if face.surface == Surface::Round {
                // Facets that lean toward one axis share its projection, so that a texture runs on across them.
                let axis = normal.abs().max_position();
                let corners =
                    face.points().map(|point| (point.as_vec3(), self.round_normal(point).normalize_or(normal)));
                mesh.add_polygon(corners, Vec3::AXES[axis] * normal[axis].signum(), origin);
            } else {
                mesh.add_polygon(face.points().map(|point| (point.as_vec3(), normal)), normal, origin);
            }
        }
        surfaces
    }

    fn round_normal(&self, point: DVec3) -> Vec3 {
        let point = point - self.origin;
        (point - DVec3::Y * point.y.min(self.spine).max(-self.spine)).as_vec3()
    }
}
