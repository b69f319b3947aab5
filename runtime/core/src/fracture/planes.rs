//! The patterns whose cracks are whole planes: slices, and the spider's web.

use std::f64::consts::PI;

use glam::DVec3;

use super::body::{Body, Focus};
use super::layout::apportion;
use crate::Rng;
use crate::polyhedron::{Carving, Plane};

/// A binary partition of space into numbered regions.
pub(super) struct Planes(Vec<Divider>);

/// The plane between one region and the next. Of those within a run of regions, the lowest rank parts the whole run.
struct Divider {
    /// The regions before it are inside.
    plane: Plane,
    rank: u32,
}

impl Planes {
    pub(super) fn regions(&self) -> usize {
        self.0.len() + 1
    }

    /// Divides `solid` among `regions`, which ascend. What lies in any other region stays with a neighbour.
    pub(super) fn cut(&self, mut solid: Carving, regions: &[u32], visit: &mut impl FnMut(u32, &mut Carving)) {
        match *regions {
            _ if solid.is_empty() => {}
            [] => {}
            [only] => visit(only, &mut solid),
            [first, .., last] => {
                let middle = (first + last) / 2;
                let order = |&index: &u32| (self.0[index as usize].rank, index.abs_diff(middle));
                let divider = (first..last).min_by_key(order).unwrap_or(first);
                let outside = solid.split(self.0[divider as usize].plane);
                let (before, after) = regions.split_at(regions.partition_point(|&region| region <= divider));
                self.cut(solid, before, visit);
                self.cut(outside, after, visit);
            }
        }
    }

    /// Slabs across `normal`, thinner near the focus.
    pub(super) fn slices(body: &Body, count: usize, normal: DVec3, focus: &Focus, spread: f64, rng: &mut Rng) -> Self {
        let through_focus = Plane::through(focus.point, normal);
        let reach = |plane| body.parts.iter().map(|part| part.solid.reach(plane)).fold(f64::MIN, f64::max);
        // The integral of the focus's density along the normal, and its inverse.
        let measure = |height: f64| height / (1.0 + focus.falloff * height.abs());
        let height = |measure: f64| measure / (1.0 - focus.falloff * measure.abs());
        let (low, high) = (measure(-reach(through_focus.flipped())), measure(reach(through_focus)));
        let divider = |index: usize| {
            let along = (index as f64 + spread * f64::from(rng.range(-0.45, 0.45))) / count as f64;
            Divider {
                plane: Plane { normal, offset: through_focus.offset + height(low + (high - low) * along) },
                rank: 0,
            }
        };
        Self((1..count).map(divider).collect())
    }

    /// Spokes from the focus, and rings of chords between them. `None` for a rod.
    pub(super) fn web(body: &Body, count: usize, focus: &Focus, spread: f64, rng: &mut Rng) -> Option<Self> {
        let [length, breadth, thickness] = body.extent.sides;
        if count < 2 || length > 8.0 * breadth {
            return None;
        }
        // A block has no thin axis, and cracks around the line from the impact through its middle.
        let through = (focus.point - body.center).try_normalize().filter(|_| thickness > 0.6 * breadth);
        let axis = through.unwrap_or(body.extent.axes[2]);
        let hub = hub(body, focus.point, axis, (0.5 / (count as f64).sqrt()).min(0.3));
        let spokes = spokes(axis, count.min(((2.3 * (count as f64).sqrt()) as usize).max(6)), spread, rng);
        let sectors = spokes.len();
        let sides = |sector: usize| [spokes[sector], spokes[(sector + 1) % sectors]];
        let spoke_plane = |spoke: DVec3| Plane::through(hub, axis.cross(spoke));

        // Ring k lies at a radius of (k × step)^(1 / power). A power of 2 would give every cell the same area.
        let power = 2.0 / (1.0 + 2.8 * focus.strength);
        let mut wedge = Carving::default();
        let room = |sector: usize| {
            let [from, to] = sides(sector);
            let outward = Plane::through(hub, (from + to) / (1.0 + from.dot(to)));
            let reaches = body.parts.iter().map(|part| {
                wedge.reset(&part.solid);
                wedge.clip(spoke_plane(from).flipped());
                wedge.clip(spoke_plane(to));
                wedge.reach(outward)
            });
            libm::pow(reaches.fold(0.0, f64::max), power)
        };
        let rooms: Vec<f64> = if count > sectors { (0..sectors).map(room).collect() } else { vec![1.0; sectors] };
        // The last chord stays most of a ring short of the sector's tip.
        let (cells, step) = apportion(&rooms, count, 0.8);
        let rings = cells.iter().copied().max().unwrap_or(1);
        let jitter = 0.18 + 0.2 * spread;
        let radius = |index: usize| {
            let ring = (index % rings) as f64 + jitter * f64::from(rng.range(-1.0, 1.0));
            libm::pow(ring.max(0.0) * step, power.recip())
        };
        let radii: Vec<f64> = (0..sectors * rings).map(radius).collect();

        let mut dividers = Vec::with_capacity(count);
        for (sector, &cells) in cells.iter().enumerate() {
            if sector > 0 {
                // The first spoke is in line with this one, so together they part the whole.
                let rank = u32::from(sector != sectors / 2);
                dividers.push(Divider { plane: spoke_plane(spokes[sector]), rank });
            }
            dividers.extend((1..cells).map(|ring| {
                let [from, to] =
                    [sector, (sector + 1) % sectors].map(|spoke| spokes[spoke] * radii[spoke * rings + ring]);
                Divider { plane: Plane::through(hub + from, (to - from).cross(axis).normalize_or(from)), rank: 2 }
            }));
        }
        Some(Self(dividers))
    }
}

/// The middle of a web: at mid-depth under the impact, and `inset` of the way in from the rim, so every spoke has room.
fn hub(body: &Body, impact: DVec3, axis: DVec3, inset: f64) -> DVec3 {
    let (part, impact) = body.nearest(impact);
    let center = part.matter.centroid();
    let outward = (impact - center).reject_from_normalized(axis);
    let shares = part.planes().map(|plane| plane.normal.dot(outward) / -plane.height(center));
    center + outward * ((1.0 - inset) / shares.fold(0.0, f64::max)).min(1.0)
}

/// Unit vectors counter-clockwise about `axis`. The one half way through the list is opposite the first.
fn spokes(axis: DVec3, count: usize, spread: f64, rng: &mut Rng) -> Vec<DVec3> {
    let (x, half, start) = (axis.any_orthonormal_vector(), count / 2, 2.0 * PI * rng.f64());
    let spoke = |index: usize| {
        let (turned, nth, of) = if index < half { (0.0, index, half) } else { (PI, index - half, count - half) };
        let jitter = if nth == 0 { 0.0 } else { (0.15 + 0.25 * spread) * f64::from(rng.range(-1.0, 1.0)) };
        let (sin, cos) = libm::sincos(start + turned + PI * (nth as f64 + jitter) / of as f64);
        x * cos + axis.cross(x) * sin
    };
    (0..count).map(spoke).collect()
}
