//! Chooses the plane that splits a cell so that its halves hold the least empty space.

use glam::DVec3;

use super::convex::{Convex, support};
use super::decompose::{Piece, buried_corners};
use super::polygon::{Side, edges};
use super::solid::Solid;
use super::wrap::AXES;
use crate::polyhedron::Plane;

/// Directions along which a trial half is measured.
const GAUGES: usize = 64;
/// Evenly spaced planes tried across each axis.
const STOPS: u32 = 5;
/// No one cut makes a ring or a hollow box any smaller. These two weights then choose the cut that shares out the
/// empty space most evenly and opens the least area, after which the next ones gain.
const BALANCE: f64 = 0.25;
const OPENING: f64 = 0.15;

/// How far some points reach along each gauge, from the cell's middle.
type Reach = [f32; GAUGES];

struct Trials<'a> {
    solid: &'a Solid,
    piece: &'a Piece,
    middle: DVec3,
    gauges: [DVec3; GAUGES],
    /// Of each point of the sketch.
    reaches: Vec<Reach>,
    volume: f64,
    area: f64,
}

/// `None` if every plane would leave a sliver.
pub(super) fn best_plane(solid: &Solid, piece: &Piece) -> Option<Plane> {
    let trials = Trials::new(solid, piece);
    let mut best = (f64::INFINITY, None);
    let consider = |best: &mut (f64, Option<Plane>), plane: Plane, discount: f64| {
        let cost = trials.cost(plane).map(|cost| cost - discount * piece.waste);
        if let Some(cost) = cost.filter(|&cost| cost < best.0) {
            *best = (cost, Some(plane));
        }
    };
    let corners = piece.cell.points();
    let span = |axis: DVec3| (-support(corners, -axis), support(corners, axis));
    for &normal in &AXES[..3] {
        let (low, high) = span(normal);
        for stop in 1..=STOPS {
            let offset = low + (high - low) * f64::from(stop) / f64::from(STOPS + 1);
            consider(&mut best, Plane { normal, offset }, 0.0);
        }
    }
    let dent = deepest_dent(solid, piece);
    for &normal in &AXES[..13] {
        consider(&mut best, Plane::through(dent, normal), 0.0);
    }
    if let Some(plane) = best.1 {
        let (low, high) = span(plane.normal);
        for step in [-0.08, -0.04, 0.04, 0.08] {
            consider(&mut best, Plane { offset: plane.offset + step * (high - low), ..plane }, 0.0);
        }
    }
    // A cut along the model's own face leaves no step behind, so it wins a near tie.
    for &facet in &piece.facets {
        consider(&mut best, facet, 0.02);
    }
    best.1
}

/// The point of the surface that lies furthest inside the cell's outer faces.
fn deepest_dent(solid: &Solid, piece: &Piece) -> DVec3 {
    let outer = &piece.cell.planes[piece.region.planes.len()..];
    let depth = |point: DVec3| outer.iter().map(|plane| -plane.height(point)).fold(f64::MAX, f64::min);
    let points = piece.sketch.iter().flat_map(|polygon| &polygon.points).map(|&point| (depth(point), point));
    let deepest = points.filter(|(depth, _)| *depth > solid.tolerance.band).max_by(|a, b| a.0.total_cmp(&b.0));
    deepest.map_or_else(|| piece.cell.middle(), |(_, point)| point)
}

fn extend(reach: &mut Reach, by: &Reach) {
    for (own, &other) in reach.iter_mut().zip(by) {
        *own = if other > *own { other } else { *own };
    }
}

impl<'a> Trials<'a> {
    fn new(solid: &'a Solid, piece: &'a Piece) -> Self {
        let normals = piece.facets.iter().map(|facet| facet.normal);
        let mut axes = AXES[..13].to_vec();
        for axis in normals.chain(AXES[13..].iter().copied()) {
            if axes.len() < GAUGES / 2 && axes.iter().all(|known| known.dot(axis).abs() < 0.9999) {
                axes.push(axis);
            }
        }
        let gauges = std::array::from_fn(|index| if index % 2 == 0 { axes[index / 2] } else { -axes[index / 2] });
        let ((volume, area), middle) = (piece.cell.measure(), piece.cell.middle());
        let mut trials = Self { solid, piece, middle, gauges, reaches: Vec::new(), volume, area };
        trials.reaches = piece.sketch.iter().flat_map(|polygon| &polygon.points).map(|&at| trials.reach(at)).collect();
        trials
    }

    fn reach(&self, point: DVec3) -> Reach {
        self.gauges.map(|gauge| gauge.dot(point - self.middle) as f32)
    }

    /// Of the surface below `plane` and above it.
    fn surface_reaches(&self, plane: Plane) -> [Reach; 2] {
        let mut halves = [[f32::NEG_INFINITY; GAUGES]; 2];
        let mut rest = self.reaches.as_slice();
        for polygon in &self.piece.sketch {
            let own;
            (own, rest) = rest.split_at(polygon.points.len());
            let side = polygon.side(plane, self.solid.tolerance.band);
            for (&point, reach) in polygon.points.iter().zip(own) {
                let above = side == Side::Above || (side == Side::Both && plane.height(point) > 0.0);
                extend(&mut halves[usize::from(above)], reach);
            }
            for (from, to) in edges(&polygon.points).filter(|_| side == Side::Both) {
                let (before, after) = (plane.height(from), plane.height(to));
                if (before > 0.0) != (after > 0.0) {
                    let crossing = self.reach(from.lerp(to, before / (before - after)));
                    halves.iter_mut().for_each(|half| extend(half, &crossing));
                }
            }
        }
        halves
    }

    /// The cover of what is below `plane`, and the volume of the cell there.
    fn half(&self, plane: Plane, mut reach: Reach) -> (Convex, f64) {
        let region = self.piece.region.clipped(plane);
        for corner in buried_corners(self.solid, &region) {
            extend(&mut reach, &self.reach(corner));
        }
        let mut cover = self.piece.cell.clipped(plane);
        let share = cover.volume();
        for (index, &normal) in self.gauges.iter().enumerate().filter(|_| reach[0].is_finite()) {
            let lack = (self.piece.thickness - f64::from(reach[index] + reach[index ^ 1])).max(0.0);
            let offset = normal.dot(self.middle) + f64::from(reach[index]) + lack / 2.0;
            cover.clip(Plane { normal, offset }, self.solid.tolerance.band);
        }
        (cover, share)
    }

    fn cost(&self, plane: Plane) -> Option<f64> {
        let (piece, tolerance) = (self.piece, self.solid.tolerance);
        if [plane, plane.flipped()].iter().any(|&side| piece.cell.reach(side) < 8.0 * tolerance.band) {
            return None;
        }
        let thinnest = (self.volume / self.area).min(tolerance.thickness) / 4.0;
        let (mut cost, mut worst) = (0.0, 0.0);
        for (side, reach) in [plane, plane.flipped()].into_iter().zip(self.surface_reaches(plane)) {
            let (cover, share) = self.half(side, reach);
            let (volume, area) = cover.measure();
            if volume <= thinnest * area {
                return None;
            }
            let voids = piece.voids.iter().filter(|&&void| side.height(void) <= 0.0).count();
            let waste = piece.waste * voids as f64 / piece.voids.len().max(1) as f64 - (share - volume);
            worst = waste.max(worst);
            cost += volume + OPENING * piece.waste * area / self.area;
        }
        Some(cost + BALANCE * worst)
    }
}
