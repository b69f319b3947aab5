//! The look of broken faces: crumpled, and worn at the edges.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::clip::pair_edges;
use super::mesh::texture_axes;
use super::{Face, Mesh, Polyhedron, Surface, Surfaces};

/// At full rounding, a bevel eats this share of the piece's thickness into each face.
const SETBACK: f64 = 0.4;
/// And at most this share of an edge, from each end.
const MOST_OF_EDGE: f64 = 0.35;
/// At full roughness, the steepest that a crumpled face leans out of its plane, as rise over run.
const SLOPE: f32 = 0.6;
/// The facets of a rounder face would all point at its middle, so it stays flat and only its shading is rough.
const MOST_CORNERS: usize = 9;

/// How a piece's broken faces are drawn. It never changes the solid, its mass or its collider.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    /// From flat cut faces at 0 to deeply crumpled ones at 1.
    pub roughness: f32,
    /// From sharp broken edges at 0 to worn ones at 1.
    pub rounding: f32,
}

impl Finish {
    /// Whether a cut face with this many corners leaves its plane.
    pub(super) fn crumples(self, corners: usize) -> bool {
        self.roughness > 0.0 && corners <= MOST_CORNERS
    }

    /// About the vertices and the triangles that a cut face takes.
    pub(super) fn room_for(self, corners: usize) -> (usize, usize) {
        match (self.crumples(corners), self.rounding > 0.0) {
            (false, false) => (corners, corners - 2),
            (true, false) => (9 * corners, 3 * corners),
            (false, true) => (5 * corners, 3 * corners),
            (true, true) => (6 * corners + 1, 5 * corners),
        }
    }
}

impl Polyhedron {
    /// Draws each face back from its broken edges, and bridges the gaps with bevels that are shaded round.
    pub(super) fn draw_worn(&self, finish: Finish, surfaces: &mut Surfaces) {
        let (edges, ends) = pair_edges(self);
        let setback = SETBACK * f64::from(finish.rounding) * self.thickness();
        let head = |edge: usize| self.vertices[edges[edge].to as usize];
        let broken = |edge: usize| edges[edge].surface == Surface::Cut || edges[edge ^ 1].surface == Surface::Cut;
        // From the head of a half-edge, back along it.
        let mut retreats = Vec::with_capacity(edges.len());
        for edge in (0..edges.len()).step_by(2) {
            let along = head(edge ^ 1) - head(edge);
            let retreat = along * (setback * along.length_recip()).min(MOST_OF_EDGE);
            retreats.extend([retreat, -retreat]);
        }
        // A corner is named by the half-edge that ends at it. It leaves a broken edge along its other one.
        let mut before = vec![0; edges.len()];
        let corner = |edge: usize| {
            let next = edges[edge].next as usize;
            before[next] = edge;
            let step = |along: usize, from: usize| if broken(from) { retreats[along] } else { DVec3::ZERO };
            head(edge) + (step(edge, next) + step(next ^ 1, edge))
        };
        let points: Vec<DVec3> = (0..edges.len()).map(corner).collect();

        let mut normals = vec![Vec3::ZERO; edges.len()];
        for (face, span) in self.faces().zip(&self.loops) {
            let (corners, normal) =
                (&ends[span.start as usize..span.end as usize], face.normal().normalize_or(Vec3::Y));
            corners.iter().for_each(|&corner| normals[corner as usize] = normal);
            self.draw(Face { corners, surface: face.surface, vertices: &points }, normal, finish, surfaces);
        }
        let mut bridge = |corners: &[usize]| {
            let facing = corners.iter().map(|&corner| normals[corner]).sum::<Vec3>().normalize_or(Vec3::Y);
            let corners = corners.iter().map(|&corner| (points[corner].as_vec3(), normals[corner]));
            surfaces.cut.add_polygon(corners, facing, self.origin.as_vec3());
        };
        for edge in (0..edges.len()).step_by(2).filter(|&edge| broken(edge)) {
            bridge(&[edge, before[edge], edge ^ 1, before[edge ^ 1]]);
        }
        // Where bevels meet, a cap through the corners around their vertex.
        let mut seen = vec![false; edges.len()];
        let mut cap = SmallVec::<[usize; 8]>::new();
        for mut edge in 0..edges.len() {
            cap.clear();
            while !std::mem::replace(&mut seen[edge], true) {
                let next = before[edge ^ 1];
                if points[edge] != points[next] {
                    cap.push(edge);
                }
                edge = next;
            }
            if cap.len() >= 3 {
                bridge(&cap);
            }
        }
    }
}

impl Mesh {
    /// Adds a face that rises and sinks inside its edges: in sharp facets, or smoothly if it is also worn.
    ///
    /// The relief depends only on where the face lay in the unbroken shape, whose origin is `origin`, so its twin on
    /// the next piece gets the same.
    pub(super) fn add_crumpled(&mut self, face: Face, normal: Vec3, origin: Vec3, finish: Finish) {
        // The corners, then a point inside each edge, then the middle.
        let (mut points, count) = ([Vec3::ZERO; 2 * MOST_CORNERS + 1], face.corners.len());
        points.iter_mut().zip(face.points()).for_each(|(own, point)| *own = point.as_vec3());
        let after = |index: usize| if index + 1 == count { 0 } else { index + 1 };
        let middle = points[..count].iter().sum::<Vec3>() / count as f32;
        let (mut nearest, mut farthest) = (f32::INFINITY, f32::MIN_POSITIVE);
        for (index, &from) in points[..count].iter().enumerate() {
            let (along, inward) = (points[after(index)] - from, middle - from);
            nearest = nearest.min(along.cross(inward).length_squared() / along.length_squared());
            farthest = farthest.max(inward.length_squared());
        }
        let room = nearest.min(farthest).sqrt();
        let (rise, frequency) = (SLOPE * finish.roughness * room / 2.0, farthest.sqrt().recip() * 4.0);
        let lifted = |point: Vec3| point + normal * (rise * normal.dot(ripple((point - origin) * frequency)));
        for index in 0..count {
            points[count + index] = lifted((points[index] + points[after(index)]) / 4.0 + middle / 2.0);
        }
        points[2 * count] = lifted(middle);
        let points = &points[..=2 * count];
        let facets = |index: usize| {
            let (next, inner, next_inner) = (after(index), count + index, count + after(index));
            [[index, next, inner], [inner, next, next_inner], [inner, next_inner, 2 * count]]
        };

        let (first, [right, down]) = (self.positions.len() as u32, texture_axes(normal));
        if finish.rounding > 0.0 {
            let mut normals = [Vec3::ZERO; 2 * MOST_CORNERS + 1];
            for index in 0..count {
                for [a, b, c] in facets(index) {
                    let area = (points[b] - points[a]).cross(points[c] - points[a]);
                    (normals[a], normals[b], normals[c]) = (normals[a] + area, normals[b] + area, normals[c] + area);
                    self.indices.extend_from_slice(&[first + a as u32, first + b as u32, first + c as u32]);
                }
            }
            self.positions.extend(points.iter().map(Vec3::to_array));
            // The rim keeps the face's normal, which its bevels start from.
            self.normals.extend(std::iter::repeat_n(normal.to_array(), count));
            self.normals.extend(normals[count..points.len()].iter().map(|sum| sum.normalize_or(normal).to_array()));
        } else {
            for [a, b, c] in (0..count).flat_map(facets) {
                let (a, b, c) = (points[a], points[b], points[c]);
                self.positions.extend([a.to_array(), b.to_array(), c.to_array()]);
                self.normals.extend([(b - a).cross(c - a).normalize_or(normal).to_array(); 3]);
            }
            self.indices.extend(first..self.positions.len() as u32);
        }
        let project = |&point: &[f32; 3]| [right.dot(Vec3::from(point) - origin), down.dot(Vec3::from(point) - origin)];
        self.uvs.extend(self.positions[first as usize..].iter().map(project));
    }
}

/// A continuous field of skewed zigzags, from -1 to 1 along each axis.
#[inline(always)]
fn ripple(point: Vec3) -> Vec3 {
    const WAVES: [Vec3; 3] = [Vec3::new(0.83, 1.31, 0.57), Vec3::new(-1.19, 0.61, 0.97), Vec3::new(0.71, -0.89, 1.37)];
    let zigzag = |phase: f32| 4.0 * ((phase - phase as i32 as f32).abs().min(1.0) - 0.5).abs() - 1.0;
    Vec3::new(zigzag(WAVES[0].dot(point)), zigzag(WAVES[1].dot(point)), zigzag(WAVES[2].dot(point)))
}
