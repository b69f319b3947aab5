//! Covers a solid with convex cells, by splitting the cell that holds the most empty space again and again.
//!
//! The planes partition space, so cells never overlap, and neighbours meet in a shared plane.

use glam::DVec3;

use super::convex::Convex;
use super::polygon::Polygon;
use super::solid::Solid;
use super::split::best_plane;
use super::wrap::{AXES, Cloud, wrap};
use crate::Rng;
use crate::polyhedron::Plane;

/// Splitting ends once no more than this share of the cells' volume is empty.
const CLOSE_ENOUGH: f64 = 0.015;
/// Outer faces of one cell.
pub(super) const FACES: usize = 32;
/// Polygons by which a cell's surface is judged, about.
const SKETCH: usize = 400;
/// Points at which a cell is probed for empty space.
const PROBES: usize = 256;
/// Planes of its own surface that a cell considers.
const FACETS: usize = 24;

/// What one region of space holds of the solid.
pub(super) struct Piece {
    pub(super) region: Convex,
    /// The part of the region around the matter.
    pub(super) cell: Convex,
    polygons: Vec<Polygon>,
    /// The larger polygons, and those that stick out furthest.
    pub(super) sketch: Vec<Polygon>,
    /// The distinct planes that the most area lies in.
    pub(super) facets: Vec<Plane>,
    /// The least thickness of the cell.
    pub(super) thickness: f64,
    /// The probes that found nothing.
    pub(super) voids: Vec<DVec3>,
    /// The empty volume in the cell.
    pub(super) waste: f64,
}

/// At most `limit` cells within `space`, which between them hold every triangle.
pub(super) fn decompose(solid: &Solid, space: Convex, limit: usize) -> Vec<Convex> {
    let mut open: Vec<Piece> = Piece::new(solid, space, solid.polygons().collect()).into_iter().collect();
    let mut done: Vec<Convex> = Vec::new();
    // A split may leave one side empty, so the count of cells alone would not end the loop.
    for _ in 0..2 * limit {
        let volume: f64 = open.iter().map(|piece| &piece.cell).chain(&done).map(Convex::volume).sum();
        let waste: f64 = open.iter().map(|piece| piece.waste).sum();
        let worst = (0..open.len()).max_by(|&a, &b| open[a].waste.total_cmp(&open[b].waste));
        let Some(worst) = worst.filter(|_| open.len() + done.len() < limit && waste > CLOSE_ENOUGH * volume) else {
            break;
        };
        let piece = open.remove(worst);
        match best_plane(solid, &piece) {
            Some(plane) => open.extend(piece.split(solid, plane)),
            None => done.push(piece.cell),
        }
    }
    done.extend(open.into_iter().map(|piece| piece.cell));
    done
}

/// One cell within `space` around all of a solid.
pub(super) fn enclose(solid: &Solid, space: Convex) -> Option<Convex> {
    Piece::new(solid, space, solid.polygons().collect()).map(|piece| piece.cell)
}

/// The vertices of `region` that lie in the solid. With its polygons, they span all the matter in the region.
pub(super) fn buried_corners<'a>(solid: &'a Solid, region: &'a Convex) -> impl Iterator<Item = DVec3> + 'a {
    // A corner may lie on the surface itself, so the test is made a little way into the region.
    let (middle, step) = (region.middle(), 16.0 * solid.tolerance.band);
    region.points().iter().copied().filter(move |corner| solid.contains(corner.move_towards(middle, step)))
}

impl Piece {
    fn new(solid: &Solid, region: Convex, polygons: Vec<Polygon>) -> Option<Self> {
        let tolerance = solid.tolerance;
        let areas: Vec<f64> = polygons.iter().map(|polygon| polygon.vector_area().length()).collect();
        let sheets =
            polygons.iter().zip(&areas).filter(|(polygon, _)| solid.triangles[polygon.triangle as usize].sheet);
        let sheet_area: f64 = sheets.map(|(_, area)| area).sum();
        let thickness = if sheet_area > 0.0 { tolerance.thickness } else { 4.0 * tolerance.band };

        let sketch = sketch(&polygons, &areas);
        let facets = facets(solid, &sketch);
        let corners: Vec<_> = buried_corners(solid, &region).collect();
        let points = |polygons: &[Polygon]| -> Vec<DVec3> {
            polygons.iter().flat_map(|polygon| &polygon.points).chain(&corners).copied().collect()
        };
        let normals: Vec<_> = facets.iter().map(|facet| facet.normal).collect();
        let cloud = Cloud { all: &points(&polygons), sketch: &points(&sketch), normals: &normals, thickness };
        if cloud.all.is_empty() {
            return None;
        }
        let cell = wrap(region.clone(), &cloud, FACES, tolerance);
        let (volume, area) = cell.measure();
        if volume <= area * tolerance.band / 4.0 {
            return None;
        }
        let voids: Vec<_> = probes(&cell).filter(|&probe| !solid.contains(probe)).collect();
        let waste = (volume * voids.len() as f64 / PROBES as f64).min(volume - sheet_area * thickness).max(0.0);
        Some(Self { region, cell, polygons, sketch, facets, thickness, voids, waste })
    }

    fn split(self, solid: &Solid, plane: Plane) -> impl Iterator<Item = Self> {
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for polygon in self.polygons {
            let halves = polygon.split(plane, solid.tolerance.band);
            below.extend(halves.0);
            above.extend(halves.1);
        }
        let half = |(plane, polygons)| Self::new(solid, self.region.clipped(plane), polygons);
        [(plane, below), (plane.flipped(), above)].map(half).into_iter().flatten()
    }
}

/// All of a few polygons. Of many: a choice that is even by area, and those that lie furthest out.
fn sketch(polygons: &[Polygon], areas: &[f64]) -> Vec<Polygon> {
    if polygons.len() <= SKETCH {
        return polygons.to_vec();
    }
    let (share, mut rng) = (areas.iter().sum::<f64>() / SKETCH as f64, Rng::new(0));
    let mut chosen: Vec<usize> = (0..polygons.len()).filter(|&index| areas[index] > share * rng.f64()).collect();
    let axes = &AXES[..13];
    let mut ends = vec![[(f64::NEG_INFINITY, 0); 2]; axes.len()];
    for (index, polygon) in polygons.iter().enumerate() {
        for (axis, ends) in axes.iter().zip(&mut ends) {
            for along in polygon.points.iter().map(|point| point.dot(*axis)) {
                for (end, reach) in ends.iter_mut().zip([along, -along]).filter(|(end, reach)| *reach > end.0) {
                    *end = (reach, index);
                }
            }
        }
    }
    chosen.extend(ends.iter().flatten().map(|end| end.1));
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| polygons[index].clone()).collect()
}

fn facets(solid: &Solid, polygons: &[Polygon]) -> Vec<Plane> {
    let mut planes: Vec<(Plane, f64)> = Vec::new();
    for polygon in polygons {
        let normal = solid.triangles[polygon.triangle as usize].vector_area().normalize();
        let (center, area) = (polygon.center(), polygon.vector_area().length());
        let holds =
            |plane: &Plane| plane.normal.dot(normal) > 0.9999 && plane.height(center).abs() < solid.tolerance.band;
        match planes.iter_mut().find(|(plane, _)| holds(plane)) {
            Some(known) => known.1 += area,
            None => planes.push((Plane::through(center, normal), area)),
        }
    }
    planes.sort_by(|a, b| b.1.total_cmp(&a.1));
    planes.into_iter().take(FACETS).map(|(plane, _)| plane).collect()
}

/// [`PROBES`] points spread evenly through a cell.
fn probes(cell: &Convex) -> impl Iterator<Item = DVec3> {
    let (middle, mut total, mut rng) = (cell.middle(), 0.0, Rng::new(0));
    let solid = cell.polyhedron();
    let wedges = solid.faces().flat_map(|face| face.triangles()).map(|triangle| {
        let [a, b, c] = triangle.map(|point| point - middle);
        total += a.dot(b.cross(c)).max(0.0);
        (total, [a, b, c])
    });
    let wedges: Vec<_> = wedges.collect();
    (0..PROBES).map(move |probe| {
        let pick = total * (probe as f64 + 0.5) / PROBES as f64;
        let Some(&(_, [a, b, c])) = wedges.get(wedges.partition_point(|wedge| wedge.0 < pick)) else { return middle };
        // The gaps between sorted uniform numbers are uniform barycentric weights.
        let mut cuts = [rng.f64(), rng.f64(), rng.f64()];
        cuts.sort_by(f64::total_cmp);
        middle + a * cuts[0] + b * (cuts[1] - cuts[0]) + c * (cuts[2] - cuts[1])
    })
}
