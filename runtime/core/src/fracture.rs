//! Breaks a convex shape into Voronoi cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat3, DVec3, Vec3};

use crate::polyhedron::Clipper;
use crate::{Face, Form, Mass, Polyhedron, Rng, Shape};

/// The most cells that one break makes.
pub const MAX_CELLS: usize = 256;

/// Random points drawn for each site. More would space the sites so evenly that the break looks tiled.
const CANDIDATES: usize = 4;

/// One piece of a broken shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// A hull, centred on its centroid and turned like its parent.
    pub shape: Shape,
    /// Its centroid, in the parent's frame.
    pub center: Vec3,
    /// Its share of the parent's volume. The shares sum to 1.
    pub share: f32,
}

/// Cuts `shape` into exactly `count` (1 to [`MAX_CELLS`]) convex cells that fill its [`Shape::polyhedron`].
///
/// Cells are smaller near `impact`, which is in the shape's frame and may lie outside it. Where the shape is thinner
/// than a cell is wide, cuts go straight through: a pane breaks into prisms, and a rod into lengths.
pub fn shatter(shape: &Shape, count: usize, impact: Vec3, seed: u64) -> Vec<Cell> {
    let count = count.clamp(1, MAX_CELLS);
    let solid = shape.polyhedron();
    let matter = solid.matter();
    let grain = Grain::of(&matter, count);
    let candidates = sample(solid, matter.centroid(), grain.inset(), CANDIDATES * count + 4, &mut Rng::new(seed));
    let impact = if impact.is_finite() { impact.as_dvec3() } else { matter.centroid() };
    let sites = spread(candidates.into_iter().map(|point| grain.flatten(point)), count, grain.flatten(impact), &grain);

    let mut clipper = Clipper::default();
    let cells = sites.iter().map(|&site| {
        let mut cell = voronoi_cell(solid, site, &sites, &grain, &mut clipper);
        let piece = cell.matter();
        let center = piece.centroid();
        cell.shift(-center);
        Cell {
            shape: Shape::new(Form::Hull(cell), piece.shifted(-center)),
            center: center.as_vec3(),
            share: (piece.total / matter.total) as f32,
        }
    });
    cells.collect()
}

/// How a solid's proportions compare with the cells that it is to be cut into.
struct Grain {
    /// Removes the directions in which the solid is thinner than a cell. Distances are measured after it.
    projection: DMat3,
    /// Of a typical cell.
    width: f64,
    /// Of the solid.
    length: f64,
}

impl Grain {
    fn of(matter: &Mass, count: usize) -> Self {
        let variance = matter.spread() * matter.total.recip();
        let long = dominant_axis(variance);
        let thin = dominant_axis(variance.inverse_or_zero()).reject_from_normalized(long);
        let thin = if thin.length_squared() > 0.01 { thin.normalize() } else { long.any_orthonormal_vector() };
        let middle = long.cross(thin);
        // The sides of the box that has the same variances.
        let [thickness, breadth, length] = [thin, middle, long].map(|axis| (12.0 * axis.dot(variance * axis)).sqrt());

        let count = count as f64;
        let cube = libm::cbrt(thickness * breadth * length / count);
        let square = (breadth * length / count).sqrt();
        let (kept, width) = if thickness >= cube {
            ([long, middle, thin], cube)
        } else if breadth >= square {
            ([long, middle, DVec3::ZERO], square)
        } else {
            ([long, DVec3::ZERO, DVec3::ZERO], length / count)
        };
        let basis = DMat3::from_cols(kept[0], kept[1], kept[2]);
        Self { projection: basis * basis.transpose(), width, length }
    }

    fn flatten(&self, point: DVec3) -> DVec3 {
        self.projection * point
    }

    /// The share of the way to the centre that sites keep from the surface, where they would make flakes.
    fn inset(&self) -> f64 {
        (0.5 * self.width / self.length).min(0.3)
    }
}

/// The eigenvector of a symmetric matrix's largest eigenvalue, by repeated squaring.
fn dominant_axis(mut matrix: DMat3) -> DVec3 {
    let longest = |matrix: DMat3| {
        let lengths = DVec3::from([0, 1, 2].map(|axis| matrix.col(axis).length_squared()));
        matrix.col(lengths.max_position())
    };
    for _ in 0..10 {
        matrix *= longest(matrix).length_recip();
        matrix *= matrix;
    }
    longest(matrix).normalize_or(DVec3::X)
}

/// Uniform points in `solid`, shrunk about `center` by `inset`.
fn sample(solid: &Polyhedron, center: DVec3, inset: f64, count: usize, rng: &mut Rng) -> Vec<DVec3> {
    let mut total = 0.0;
    let wedges = solid.faces().flat_map(Face::triangles).map(|triangle| {
        let [a, b, c] = triangle.map(|point| point - center);
        total += a.dot(b.cross(c)).max(0.0);
        (total, [a, b, c])
    });
    let wedges: Vec<_> = wedges.collect();
    let draw = |_| {
        let pick = rng.f64() * total;
        let Some(&(_, [a, b, c])) = wedges.get(wedges.partition_point(|wedge| wedge.0 < pick)) else { return center };
        // The gaps between sorted uniform numbers are uniform barycentric weights.
        let mut cuts = [rng.f64(), rng.f64(), rng.f64()];
        cuts.sort_by(f64::total_cmp);
        center + (a * cuts[0] + b * (cuts[1] - cuts[0]) + c * (cuts[2] - cuts[1])) * (1.0 - inset)
    };
    (0..count).map(draw).collect()
}

/// Picks the candidate nearest the impact, then again and again the one with the most room around it.
/// Sites that keep apart cannot make slivers.
fn spread(candidates: impl Iterator<Item = DVec3>, count: usize, impact: DVec3, grain: &Grain) -> Vec<DVec3> {
    let candidates: Vec<_> = candidates.collect();
    let nearest = candidates.iter().min_by(|a, b| a.distance_squared(impact).total_cmp(&b.distance_squared(impact)));
    let first = nearest.copied().unwrap_or(impact);
    // One length away from the impact, a site needs twice the room.
    let needs: Vec<f64> = candidates.iter().map(|point| grain.length + point.distance(first)).collect();
    let mut rooms = vec![f64::INFINITY; candidates.len()];
    let mut sites = vec![first];
    while sites.len() < count {
        let last = sites[sites.len() - 1];
        let mut best = (0.0, last);
        for ((point, need), room) in candidates.iter().zip(&needs).zip(&mut rooms) {
            *room = room.min(point.distance_squared(last) / (need * need));
            if *room > best.0 {
                best = (*room, *point);
            }
        }
        sites.push(best.1);
    }
    sites
}

/// The part of `solid` that is nearer to `site` than to any other.
fn voronoi_cell(solid: &Polyhedron, site: DVec3, sites: &[DVec3], grain: &Grain, clipper: &mut Clipper) -> Polyhedron {
    // Nearest first, and few are needed. Squared distances order like their bits.
    let by_distance = |(index, other): (usize, &DVec3)| Reverse((other.distance_squared(site).to_bits(), index));
    let mut others: BinaryHeap<_> = sites.iter().enumerate().map(by_distance).collect();
    let mut cell = solid.clone();
    // The squared distance past which a site's bisector misses the cell.
    let mut reach = f64::INFINITY;
    while let Some(Reverse((_, index))) = others.pop().filter(|Reverse((bits, _))| f64::from_bits(*bits) <= reach) {
        let other = sites[index];
        let normal = other - site;
        if other != site && clipper.clip(&mut cell, normal, normal.dot(other + site) / 2.0) {
            let distances = cell.points().iter().map(|&point| grain.flatten(point).distance_squared(site));
            reach = 4.0 * distances.fold(0.0, f64::max);
        }
    }
    // A copy sheds the spare capacity that the cell had as a whole solid.
    cell.clone()
}
