//! Convex hulls by quickhull on an integer grid.
//!
//! parry's hull works in single precision and asserts on its own results. Points here come from mods and are often
//! coplanar or repeated, so every side test is exact instead.

use std::collections::BTreeSet;

use glam::{DVec3, I64Vec3, Vec3};

use super::{Polyhedron, Surface};
use crate::{Aabb, MAX_HULL_POINTS, ShapeError};

/// Grid steps across the bounds, on each axis. A triple product of such lengths fits an `i64`.
const STEPS: f64 = (1 << 20) as f64;
/// A point within this many steps of a face counts as on it: input in single precision is never quite flat.
const FLUSH: f64 = 4.0;
/// A solid thinner than this share of its length is flat.
const THINNEST: f64 = 1e-5;

impl Polyhedron {
    pub(crate) fn hull(points: &[Vec3]) -> Result<Self, ShapeError> {
        match points.len() {
            count @ ..4 => return Err(ShapeError::TooFewPoints(count)),
            count if count > MAX_HULL_POINTS => return Err(ShapeError::TooManyPoints(count)),
            _ if !points.iter().all(|point| point.is_finite()) => return Err(ShapeError::NotFinite),
            _ => {}
        }
        let bounds = Aabb::from_points(points.iter().copied());
        let low = bounds.mins.as_dvec3();
        let size = bounds.maxs.as_dvec3() - low;
        if size.min_element() <= THINNEST * size.max_element() {
            return Err(ShapeError::Flat);
        }
        let grid = Grid(points.iter().map(|p| ((p.as_dvec3() - low) / size * STEPS).round().as_i64vec3()).collect());

        let mut solid = Self::default();
        let mut renamed = vec![None; points.len()];
        for face in grid.polygons(grid.triangles().ok_or(ShapeError::Flat)?) {
            for corner in face {
                solid.corners.push(*renamed[corner].get_or_insert_with(|| {
                    solid.vertices.push(low + grid.0[corner].as_dvec3() / STEPS * size);
                    solid.vertices.len() as u32 - 1
                }));
            }
            solid.close_face(Surface::Flat);
        }
        let area: f64 = solid.faces().map(|face| face.vector_area().length()).sum();
        let thick = 2.0 * solid.matter().total / area > THINNEST * size.max_element();
        if thick { Ok(solid) } else { Err(ShapeError::Flat) }
    }
}

struct Grid(Vec<I64Vec3>);

#[derive(Clone, Copy)]
struct Triangle {
    corners: [usize; 3],
    anchor: I64Vec3,
    normal: I64Vec3,
    /// The [`Triangle::height`] of a point [`FLUSH`] steps above it.
    slack: i64,
    /// No point lies above it.
    settled: bool,
}

impl Triangle {
    /// Proportional to the distance of `point` above it.
    fn height(&self, point: I64Vec3) -> i64 {
        self.normal.dot(point - self.anchor)
    }
}

impl Grid {
    fn triangle(&self, corners: [usize; 3]) -> Triangle {
        let [a, b, c] = corners.map(|corner| self.0[corner]);
        let normal = (b - a).cross(c - a);
        Triangle { corners, anchor: a, normal, slack: (normal.as_dvec3().length() * FLUSH) as i64, settled: false }
    }

    /// The point that scores highest. Ties go by coordinates, which picks a corner and never the middle of an edge.
    fn best<T: Ord>(&self, score: impl Fn(I64Vec3) -> T) -> usize {
        (0..self.0.len()).max_by_key(|&index| (score(self.0[index]), self.0[index].to_array())).unwrap_or(0)
    }

    /// The hull's triangles; none if the points are flat.
    fn triangles(&self) -> Option<Vec<Triangle>> {
        let a = self.best(|_| ());
        let b = self.best(|point| point.distance_squared(self.0[a]));
        let c = self.best(|point| DVec3::length((point - self.0[a]).cross(self.0[b] - self.0[a]).as_dvec3()) as i64);
        let base = self.triangle([a, b, c]);
        let d = self.best(|point| base.height(point).abs());
        let height = base.height(self.0[d]);
        if height.abs() <= base.slack {
            return None;
        }
        let (b, c) = if height > 0 { (c, b) } else { (b, c) };
        let mut hull = Vec::from([[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| self.triangle(corners)));

        while let Some(open) = hull.iter_mut().find(|triangle| !triangle.settled) {
            let apex = self.best(|point| open.height(point));
            if open.height(self.0[apex]) <= open.slack {
                open.settled = true;
                continue;
            }
            let visible: Vec<_> = hull.extract_if(.., |triangle| triangle.height(self.0[apex]) > 0).collect();
            hull.extend(rim(&visible).into_iter().map(|(from, to)| self.triangle([from, to, apex])));
        }
        Some(hull)
    }

    /// Joins triangles that lie in one plane.
    fn polygons(&self, mut triangles: Vec<Triangle>) -> Vec<Vec<usize>> {
        triangles.sort_by_key(|triangle| triangle.slack);
        let mut polygons: Vec<Vec<usize>> = Vec::new();
        while let Some(&largest) = triangles.last() {
            let flush = |triangle: &mut Triangle| {
                triangle.corners.iter().all(|&corner| largest.height(self.0[corner]).abs() <= largest.slack)
                    && triangle.normal.as_dvec3().dot(largest.normal.as_dvec3()) > 0.0
            };
            let group: Vec<_> = triangles.extract_if(.., flush).collect();
            match outline(&group) {
                Some(polygon) => polygons.push(polygon),
                None => polygons.extend(group.iter().map(|triangle| triangle.corners.to_vec())),
            }
        }
        // A point left between just two faces is on their edge, and no corner.
        let mut uses = vec![0; self.0.len()];
        polygons.iter().flatten().for_each(|&corner| uses[corner] += 1);
        polygons.iter_mut().for_each(|polygon| polygon.retain(|&corner| uses[corner] > 2));
        polygons.retain(|polygon| polygon.len() > 2);
        polygons
    }
}

/// The directed edges that only one of these triangles has.
fn rim(triangles: &[Triangle]) -> Vec<(usize, usize)> {
    let edges: BTreeSet<_> =
        triangles.iter().flat_map(|&Triangle { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]).collect();
    edges.iter().copied().filter(|&(from, to)| !edges.contains(&(to, from))).collect()
}

/// The rim of some triangles, if it is one simple loop.
fn outline(triangles: &[Triangle]) -> Option<Vec<usize>> {
    let rim = rim(triangles);
    let (start, mut corner) = *rim.first()?;
    let mut corners = vec![start];
    while corner != start && corners.len() < rim.len() {
        corners.push(corner);
        corner = rim.iter().find(|edge| edge.0 == corner)?.1;
    }
    (corner == start && corners.len() == rim.len()).then_some(corners)
}
