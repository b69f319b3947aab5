//! Scatters the sites of Voronoi cells through a body.

use glam::{DMat3, DVec3};

use super::body::{Body, Extent, Focus, Part, dominant_axis};
use super::pattern::{Pattern, PatternKind, direction};
use crate::{Rng, dial};

/// How many times longer than wide a splinter is.
const SPLINTER: f64 = 6.0;
/// How many times wider than thick a flake is, at full weakness.
const FLAKE: f64 = 6.0;
/// Random points behind each site. More would space the sites so evenly that the break looks tiled.
const POINTS_PER_SITE: usize = 5;
/// The most times that a tetrahedron is halved to follow the density.
const DEEPEST: u32 = 10;

/// The linear map after which cells are round. It flattens the directions in which the body is thinner than a cell.
pub(super) fn metric(body: &Body, count: usize, pattern: &Pattern) -> DMat3 {
    let scaling = |axis: DVec3, by: f64| {
        DMat3::IDENTITY + DMat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z) * (by - 1.0)
    };
    let mut stretch = DMat3::IDENTITY;
    if pattern.kind == PatternKind::Splinters {
        stretch = scaling(direction(pattern.axis).unwrap_or(body.extent.axes[0]), SPLINTER.recip());
    }
    if let Some(axis) = direction(pattern.weak_axis) {
        stretch *= scaling(axis, 1.0 + (FLAKE - 1.0) * dial(pattern.weakness));
    }
    let Extent { axes, sides: [length, breadth, thickness] } =
        Extent::of(stretch * body.variance * stretch.transpose());
    let count = count as f64;
    let kept = if thickness * thickness * count >= breadth * length {
        axes
    } else if breadth * count >= length {
        [axes[0], axes[1], DVec3::ZERO]
    } else {
        [axes[0], DVec3::ZERO, DVec3::ZERO]
    };
    DMat3::from_cols(kept[0], kept[1], kept[2]).transpose() * stretch
}

/// `count` sites, after `metric`. Each is the mean of a cluster of random points, so sites keep apart and away from
/// the surface, and make no slivers. Sites that are near in the list are near in space.
pub(super) fn scatter(
    body: &Body,
    count: usize,
    focus: &Focus,
    spread: f64,
    metric: DMat3,
    rng: &mut Rng,
) -> Vec<DVec3> {
    let mut wedges = Vec::new();
    body.parts.iter().for_each(|part| weigh(part, focus, |wedge, weight| wedges.push((wedge, weight))));
    let draws = POINTS_PER_SITE * count + 16;
    let step = wedges.iter().map(|(_, weight)| weight).sum::<f64>() / draws as f64;
    let mut points = Vec::with_capacity(draws);
    // Systematic sampling: every wedge gets its share to within one point.
    let mut owed = rng.f64();
    for ([apex, a, b, c], weight) in wedges {
        owed += weight / step;
        while owed >= 1.0 && points.len() < draws {
            owed -= 1.0;
            // The gaps between sorted uniform numbers are uniform barycentric weights.
            let cuts = DVec3::from([(); 3].map(|()| f64::from(rng.unit())));
            let (low, high) = (cuts.min_element(), cuts.max_element());
            let middle = cuts.element_sum() - low - high;
            points.push((0.0, metric * (a * low + b * (middle - low) + c * (high - middle) + apex * (1.0 - high))));
        }
    }
    points.resize(draws, (0.0, metric * body.center));
    let mut sites = Vec::with_capacity(count);
    cluster(&mut points, count, spread, rng, &mut sites);
    sites
}

/// Visits tetrahedra that fill `part`, each so small that the density is about even in it, with its number of cells.
pub(super) fn weigh(part: &Part, focus: &Focus, mut visit: impl FnMut([DVec3; 4], f64)) {
    const EDGES: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let mut open = Vec::new();
    for wedge @ [apex, a, b, c] in part.wedges() {
        open.push((wedge, (a - apex).dot((b - apex).cross(c - apex)).max(0.0) / 6.0, 0));
        while let Some((wedge, volume, depth)) = open.pop() {
            let density = focus.density(wedge.iter().sum::<DVec3>() / 4.0);
            let lengths = EDGES.map(|(from, to)| (wedge[from].distance_squared(wedge[to]), from, to));
            let (longest, from, to) = lengths.into_iter().fold(lengths[0], |a, b| if b.0 > a.0 { b } else { a });
            if depth < DEEPEST && longest * focus.falloff * focus.falloff * density > 1.5 {
                for end in [from, to] {
                    let mut half = wedge;
                    half[end] = wedge[from].midpoint(wedge[to]);
                    open.push((half, volume / 2.0, depth + 1));
                }
            } else {
                visit(wedge, volume * density);
            }
        }
    }
}

/// Divides `points` (each behind a sort key) into `count` clusters, and adds their means to `sites`.
fn cluster(points: &mut [(f64, DVec3)], count: usize, spread: f64, rng: &mut Rng, sites: &mut Vec<DVec3>) {
    if count == 1 {
        return sites.push(points.iter().map(|(_, point)| point).sum::<DVec3>() / points.len() as f64);
    }
    let axis = longest_axis(points.iter().map(|(_, point)| *point));
    points.iter_mut().for_each(|(key, point)| *key = axis.dot(*point));
    let first = count / 2;
    // Only among near neighbours, so that unevenness does not drown the focus.
    let skew = if count <= 32 { spread * f64::from(rng.range(-0.8, 0.8)) } else { 0.0 };
    let share = first as f64 / count as f64 * (1.0 + skew);
    let middle = ((share * points.len() as f64 + 0.5) as usize).clamp(first, points.len() - (count - first));
    points.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
    let (low, high) = points.split_at_mut(middle);
    cluster(low, first, spread, rng, sites);
    cluster(high, count - first, spread, rng, sites);
}

/// About the direction in which some points spread most.
pub(super) fn longest_axis(points: impl ExactSizeIterator<Item = DVec3> + Clone) -> DVec3 {
    let mean = points.clone().sum::<DVec3>() / points.len() as f64;
    let (mut squares, mut products) = (DVec3::ZERO, DVec3::ZERO);
    for offset in points.map(|point| point - mean) {
        squares += offset * offset;
        products += offset * DVec3::new(offset.y, offset.z, offset.x);
    }
    let ([xx, yy, zz], [xy, yz, zx]) = (squares.to_array(), products.to_array());
    dominant_axis(DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]), 2)
}
