//! Finds the dry space in a body, its compartments and their openings.
//!
//! Fine lines along each axis of the body meet its matter. A point is inside if matter lies in four of its six directions.
//! A coarse grid then tells the compartments apart: its cells hold matter, or are wholly inside or outside.

mod openings;

use std::collections::BTreeMap;

use bevy::math::{IVec3, UVec3, Vec3};
use sunder_core::links::FACES;
use sunder_core::parry3d::query::Ray;
use sunder_core::{Aabb, Pose, Shape};
use sunder_world::tolerances::BOND_GAP;
use sunder_world::{BodyId, World};

use super::displacement::SmallBox;
use crate::limits;
use openings::{Opening, Survey};

/// Cells of the grid: for each piece of the body, the fewest, and the most.
const CELLS: (usize, usize, usize) = (200, 1000, 4000);
/// Lines along each side of a cell.
const LINES: u32 = 8;
/// Points that measure the air in a cell that also holds matter.
const SAMPLES: u32 = 32;
/// Of six directions, those in which a point that is inside has matter.
const ENCLOSED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Space {
    Outside,
    Inside(u32),
    Wall,
}

pub(super) struct Compartment {
    pub air: Vec<SmallBox>,
    pub bounds: Aabb,
    pub volume: f32,
}

/// The dry space of a body, in its frame.
pub(super) struct Hull {
    lattice: Lattice,
    /// By cell: the compartment that most of it is in.
    owners: Vec<Option<u32>>,
    pub compartments: Vec<Compartment>,
    pub openings: Vec<Opening>,
}

#[derive(Clone, Copy)]
struct Lattice {
    origin: Vec3,
    cell: Vec3,
    counts: UVec3,
}

impl Lattice {
    fn index(&self, at: IVec3) -> Option<usize> {
        let (at, counts) = (at.as_uvec3(), self.counts);
        at.cmplt(counts).all().then(|| ((at.z * counts.y + at.y) * counts.x + at.x) as usize)
    }

    fn cells(&self) -> impl Iterator<Item = IVec3> + use<> {
        let IVec3 { x, y, z } = self.counts.as_ivec3();
        (0..x * y * z).map(move |nth| IVec3::new(nth % x, nth / x % y, nth / (x * y)))
    }

    /// A point that is given in cells.
    fn point(&self, at: Vec3) -> Vec3 {
        self.origin + at * self.cell
    }
}

/// Where the lines along one axis are in matter. All lengths are in cells.
struct Lines {
    /// Their axis, and the two across it.
    axes: [usize; 3],
    width: u32,
    /// In order, and apart: each line with a stretch of it.
    stretches: Vec<(u32, f32, f32)>,
    /// By line: its first and its last matter.
    spans: Vec<(f32, f32)>,
}

/// A convex piece of matter, in cells.
struct Piece {
    /// The normal and the offset of each face.
    planes: Vec<(Vec3, f32)>,
    bounds: Aabb,
}

impl Piece {
    fn new((shape, pose): &(Shape, Pose), lattice: &Lattice) -> Piece {
        let solid = shape.polyhedron();
        let corners: Vec<_> = solid.vertices().map(|corner| pose.point(corner) - lattice.origin).collect();
        // Parts that are bonded across a small gap are tight.
        let planes = solid.faces().map(|face| {
            let normal = pose.rotation * face.normal();
            (normal * lattice.cell, normal.dot(corners[face.corners[0] as usize]) + BOND_GAP / 2.0)
        });
        let Aabb { mins, maxs } = Aabb::from_points(corners.iter().copied());
        let bounds = Aabb::new((mins - BOND_GAP) / lattice.cell, (maxs + BOND_GAP) / lattice.cell);
        Piece { planes: planes.collect(), bounds }
    }

    /// The stretch that it has of the line from `start` along an axis, up to `length`.
    fn stretch(&self, start: Vec3, axis: usize, length: f32) -> Option<(f32, f32)> {
        let (mut from, mut to) = (0.0f32, length);
        for &(normal, offset) in &self.planes {
            let room = offset - normal.dot(start);
            match normal[axis] {
                along if along > 0.0 => to = to.min(room / along),
                along if along < 0.0 => from = from.max(room / along),
                _ if room < 0.0 => return None,
                _ => {}
            }
        }
        (from < to).then_some((from, to))
    }
}

impl Lines {
    fn new(axis: usize, lattice: &Lattice, pieces: &[Piece]) -> Lines {
        let (axes @ [_, u, v], counts) = ([axis, (axis + 1) % 3, (axis + 2) % 3], lattice.counts * LINES);
        let (mut lines, mut stretches) =
            (Lines { axes, width: counts[u], stretches: Vec::new(), spans: Vec::new() }, Vec::new());
        for piece in pieces {
            let [low, high] = [piece.bounds.mins, piece.bounds.maxs].map(|end| end * LINES as f32);
            let (low, high) = (low.as_uvec3(), high.ceil().as_uvec3().min(counts));
            for line in (low[v]..high[v]).flat_map(|row| row * counts[u] + low[u]..row * counts[u] + high[u]) {
                let stretch = piece.stretch(lines.start(line), axis, lattice.counts[axis] as f32);
                stretches.extend(stretch.map(|(from, to)| (line, from, to)));
            }
        }
        stretches.sort_unstable_by_key(|it| (it.0, it.1.to_bits(), it.2.to_bits()));
        stretches.dedup_by(|next, last| {
            let joins = next.0 == last.0 && next.1 <= last.2;
            last.2 = if joins { last.2.max(next.2) } else { last.2 };
            joins
        });
        lines.spans = vec![(f32::MAX, f32::MIN); (counts[u] * counts[v]) as usize];
        for &(line, from, to) in &stretches {
            lines.spans[line as usize] = (lines.spans[line as usize].0.min(from), to);
        }
        Lines { stretches, ..lines }
    }

    fn start(&self, line: u32) -> Vec3 {
        let mut start = Vec3::ZERO;
        // Each lies elsewhere in its square, or whole rows would miss a thin plate or the edge of a hole together.
        let scatter = sunder_core::rng::mix(line.into(), self.axes[0] as u64);
        let [u, v] = [scatter as u8, (scatter >> 8) as u8].map(|it| (f32::from(it) + 0.5) / 256.0);
        start[self.axes[1]] = ((line % self.width) as f32 + u) / LINES as f32;
        start[self.axes[2]] = ((line / self.width) as f32 + v) / LINES as f32;
        start
    }

    /// How many of the two ways along them have matter, from a point.
    fn blocked(&self, at: Vec3) -> usize {
        let [u, v] = [1, 2].map(|nth| (at[self.axes[nth]] * LINES as f32) as u32);
        let span = self.spans.get((v * self.width + u.min(self.width - 1)) as usize);
        span.map_or(0, |&(first, last)| usize::from(at[self.axes[0]] > first) + usize::from(at[self.axes[0]] < last))
    }
}

/// Weighted points.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f32,
    first: Vec3,
    second: Vec3,
}

impl Moments {
    fn add(&mut self, at: Vec3, weight: f32) {
        *self = Moments {
            weight: self.weight + weight,
            first: self.first + at * weight,
            second: self.second + at * at * weight,
        };
    }

    /// Takes out some weight that is spread as `other` is. `origin` is where this one's origin lies in the other's frame.
    fn subtract(&mut self, other: &Moments, origin: Vec3, weight: f32) {
        self.add(other.mean() - origin, -weight);
        self.second -= other.variance() * weight;
    }

    fn mean(&self) -> Vec3 {
        self.first / self.weight
    }

    fn variance(&self) -> Vec3 {
        (self.second / self.weight - self.mean() * self.mean()).max(Vec3::ZERO)
    }
}

/// A few rays tell whether a body is worth a closer look.
fn may_be_hollow(world: &World, id: BodyId) -> bool {
    let (body, bounds) = (&world[id], world[id].bounds());
    let reach = bounds.extents().length();
    Lattice { origin: Vec3::ZERO, cell: Vec3::ONE, counts: UVec3::splat(4) }.cells().any(|at| {
        let from =
            body.pose().point(bounds.mins + bounds.extents() * (at.as_vec3() + Vec3::new(0.47, 0.52, 0.56)) / 4.0);
        let hits = FACES.map(|way| world.cast_ray_on(id, &Ray::new(from, body.pose().rotation * way), reach, |_| true));
        hits.iter().flatten().filter(|hit| hit.distance > 0.0).count() >= ENCLOSED
    })
}

impl Hull {
    /// A box around a compartment and the matter that encloses it.
    pub fn with_walls(&self, Compartment { bounds, .. }: &Compartment) -> Aabb {
        Aabb::from_half_extents(bounds.center(), bounds.half_extents() + self.lattice.cell / 2.0)
    }

    /// `pieces` are all the body's matter, in its frame.
    pub fn of(world: &World, id: BodyId, pieces: &[(Shape, Pose)]) -> Option<Hull> {
        if pieces.len() < 2 || pieces.len() > limits::HULL_PIECES || !may_be_hollow(world, id) {
            return None;
        }
        let (bounds, cells) = (world[id].bounds(), (CELLS.0 * pieces.len()).clamp(CELLS.1, CELLS.2));
        let side = libm::cbrtf(bounds.extents().element_product() / cells as f32);
        let counts = (bounds.extents() / side).round().as_uvec3().clamp(UVec3::splat(4), UVec3::splat(64));
        let lattice = Lattice { origin: bounds.mins, cell: bounds.extents() / counts.as_vec3(), counts };
        let pieces: Vec<_> = pieces.iter().map(|piece| Piece::new(piece, &lattice)).collect();
        let lines = [0, 1, 2].map(|axis| Lines::new(axis, &lattice, &pieces));
        let is_inside = |at: Vec3| lines.iter().map(|it| it.blocked(at)).sum::<usize>() >= ENCLOSED;

        let matter = matter(&lattice, &lines);
        let (spaces, count) = spaces(&lattice, &matter, is_inside);
        let openings =
            Survey { lattice: &lattice, spaces: &spaces, matter: &matter, pieces: &pieces }.openings(&lines, is_inside);
        let mut hull = Hull { lattice, owners: Vec::new(), compartments: Vec::new(), openings };
        hull.measure(&spaces, count, &matter, is_inside);
        (count > 0).then_some(hull)
    }

    /// The compartment that holds a point of the body's frame.
    pub fn compartment_at(&self, point: Vec3) -> Option<usize> {
        let at = ((point - self.lattice.origin) / self.lattice.cell).floor().as_ivec3();
        self.owners[self.lattice.index(at)?].map(|it| it as usize)
    }

    /// Sums the air of each compartment, in blocks of 2 × 2 × 2 cells.
    fn measure(&mut self, spaces: &[Space], count: u32, matter: &[Moments], is_inside: impl Fn(Vec3) -> bool) {
        let (lattice, mut blocks) = (self.lattice, BTreeMap::<(u32, [i32; 3]), Moments>::new());
        let around = Lattice { counts: UVec3::splat(3), ..lattice };
        for (nth, at) in lattice.cells().enumerate() {
            let inside = |step: IVec3| match spaces[lattice.index(at + step)?] {
                Space::Inside(compartment) => Some(compartment),
                _ => None,
            };
            let steps = FACES.iter().map(|way| way.as_ivec3()).chain(around.cells().map(|step| step - 1));
            let owner = match spaces[nth] {
                Space::Wall => steps.filter_map(inside).next(),
                _ => inside(IVec3::ZERO),
            };
            let Some(owner) = owner else {
                self.owners.push(None);
                continue;
            };
            // Roberts's sequence spreads the points evenly, and differently in each cell.
            let steps = bevy::math::DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
            let first = nth as u32 * SAMPLES;
            let points = (first..first + SAMPLES).map(|it| (steps * f64::from(it)).fract().as_vec3());
            let points: Vec<_> =
                points.filter(|&it| spaces[nth] != Space::Wall || is_inside(at.as_vec3() + it)).collect();
            let share = points.len() as f32 / SAMPLES as f32;
            let block = blocks.entry((owner, (at / 2).into())).or_default();
            points.iter().for_each(|&point| block.add((at % 2).as_vec3() + point, 1.0 / SAMPLES as f32));
            if matter[nth].weight > 0.0 {
                block.subtract(&matter[nth], 2.0 * (at / 2).as_vec3(), matter[nth].weight.min(share));
            }
            self.owners.push((share > 0.5).then_some(owner));
        }
        self.compartments.resize_with(count as usize, || Compartment {
            air: Vec::new(),
            bounds: Aabb::new_invalid(),
            volume: 0.0,
        });
        for ((owner, at), block) in blocks.into_iter().filter(|(_, block)| block.weight > 1e-3) {
            // What is left of a block that is nearly all matter is noise, and must stay within it.
            let mean = block.mean().clamp(Vec3::ZERO, Vec3::splat(2.0));
            let variance = (block.second / block.weight - mean * mean).clamp(Vec3::splat(1e-3), Vec3::splat(1.0 / 3.0));
            let (center, size) = (
                lattice.point(2.0 * IVec3::from(at).as_vec3() + mean),
                (12.0 * variance).map(f32::sqrt) * lattice.cell,
            );
            let (own, volume) = (&mut self.compartments[owner as usize], block.weight * lattice.cell.element_product());
            own.air.push(SmallBox { center, size, volume });
            own.volume += volume;
            [-0.5, 0.5].into_iter().for_each(|side| own.bounds.take_point(center + size * side));
        }
    }
}

/// The matter in each cell, as a share of it. Any that a line meets has some weight.
fn matter(lattice: &Lattice, all: &[Lines; 3]) -> Vec<Moments> {
    let mut matter = vec![Moments::default(); lattice.counts.element_product() as usize];
    for lines in all {
        for &(line, from, to) in &lines.stretches {
            let mut at = lines.start(line);
            for cell in from as u32..to.ceil() as u32 {
                let (from, to) = (from.max(cell as f32), to.min(cell as f32 + 1.0));
                at[lines.axes[0]] = from.midpoint(to);
                let weight = ((to - from) / (3 * LINES * LINES) as f32).max(1e-9);
                lattice.index(at.as_ivec3()).into_iter().for_each(|nth| matter[nth].add(at, weight));
            }
        }
    }
    matter
}

/// What each cell is, and the number of compartments.
fn spaces(lattice: &Lattice, matter: &[Moments], is_inside: impl Fn(Vec3) -> bool) -> (Vec<Space>, u32) {
    const UNSORTED: Space = Space::Inside(u32::MAX);
    let space = |(at, matter): (IVec3, &Moments)| match matter.weight {
        0.0 if is_inside(at.as_vec3() + 0.5) => UNSORTED,
        0.0 => Space::Outside,
        _ => Space::Wall,
    };
    let (mut spaces, mut count): (Vec<_>, _) = (lattice.cells().zip(matter).map(space).collect(), 0);
    for (nth, start) in lattice.cells().enumerate() {
        if spaces[nth] != UNSORTED {
            continue;
        }
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if let Some(nth) = lattice.index(at).filter(|&nth| spaces[nth] == UNSORTED) {
                spaces[nth] = Space::Inside(count);
                pending.extend(FACES.map(|way| at + way.as_ivec3()));
            }
        }
        count += 1;
    }
    (spaces, count)
}
