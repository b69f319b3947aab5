//! Rays, nearest points and normals.

use glam::{DVec3, IVec3, Vec3};
use parry3d::query::{Ray, RayIntersection};
use parry3d::shape::FeatureId;

use super::chunk::{Chunk, SIDE, first_run, index_of};
use super::{Grid, around, cells};
use crate::wide::wide;

/// Reads cells that lie near each other, and looks a chunk up only when it leaves the last.
struct Reader<'a> {
    grid: &'a Grid,
    key: IVec3,
    chunk: Option<&'a Chunk>,
}

impl<'a> Reader<'a> {
    fn new(grid: &'a Grid) -> Self {
        Reader { grid, key: IVec3::MAX, chunk: None }
    }

    #[inline(always)]
    fn chunk(&mut self, at: IVec3) -> Option<&'a Chunk> {
        if at >> 4 != self.key {
            (self.key, self.chunk) = (at >> 4, self.grid.chunk(at >> 4));
        }
        self.chunk
    }

    #[inline(always)]
    fn share(&mut self, at: IVec3) -> f32 {
        self.chunk(at).map_or(0.0, |chunk| chunk.get(index_of(at)).voxel(0.0).share())
    }
}

impl Grid {
    /// Where a ray first meets the surface, within `reach` lengths of its direction; at 0 if it starts inside.
    pub fn cast(&self, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        wide!(self.march(ray, reach))
    }

    #[inline(always)]
    fn march(&self, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        let (from, way) = (self.place(ray.origin), ray.dir.as_dvec3() / f64::from(self.cell()));
        if !from.is_finite() || !way.is_finite() || way == DVec3::ZERO {
            return None;
        }
        let (low, high) = self.extent()?;
        // The times at which it enters and leaves a box of cells, along each axis.
        let slabs = |low: IVec3, high: IVec3| {
            let (low, high, still) = (low.as_dvec3(), (high + 1).as_dvec3(), way.cmpeq(DVec3::ZERO));
            let (a, b) = ((low - from) / way, (high - from) / way);
            let never = DVec3::select(from.cmpge(low) & from.cmple(high), DVec3::NEG_INFINITY, DVec3::INFINITY);
            (DVec3::select(still, never, a.min(b)), DVec3::select(still, DVec3::INFINITY, a.max(b)))
        };
        let (enter, leave) = slabs(low, high);
        // The surface may stand up to a cell before the first firm cell.
        let (mut time, last) = (enter.max_element().max(0.0), f64::from(reach) + 1.0 / way.length());
        let mut axis = (time > 0.0).then(|| enter.max_position());
        if time > leave.min_element() {
            return None;
        }
        let mut at = (from + way * time).floor().as_ivec3().clamp(low, high);
        let mut reader = Reader::new(self);
        while time <= last && at.cmpge(low).all() && at.cmple(high).all() {
            let chunk = reader.chunk(at);
            if chunk.is_some_and(|chunk| chunk.is_firm(index_of(at))) {
                return Some(self.surface_hit(ray, at, axis, time as f32)).filter(|hit| hit.time_of_impact <= reach);
            }
            // An empty chunk is crossed in one step.
            let corner: IVec3 = (at >> 4) * SIDE;
            let (near, far) = if chunk.is_some() { (at, at) } else { (corner, corner + (SIDE - 1)) };
            let leave = slabs(near, far).1;
            let next = leave.min_position();
            (time, axis) = (leave[next].max(time), Some(next));
            let reached = (from + way * time).floor().as_ivec3().clamp(near, far);
            // Rounding must never send it back.
            at = IVec3::select(way.cmpgt(DVec3::ZERO), reached.max(at), reached.min(at));
            at[next] = if way[next] > 0.0 { far[next] + 1 } else { near[next] - 1 };
        }
        None
    }

    /// Moves a hit from the face of the firm cell that the ray entered, along `axis`, to the surface as it is drawn.
    #[inline(always)]
    fn surface_hit(&self, ray: &Ray, at: IVec3, axis: Option<usize>, time: f32) -> RayIntersection {
        let hit = |time, normal| RayIntersection::new(time, normal, FeatureId::Unknown);
        let Some(axis) = axis else { return hit(0.0, -ray.dir.normalize_or_zero()) };
        let outward = Vec3::AXES[axis] * -ray.dir[axis].signum();
        let (normal, point) = if self.is_blocky() {
            let cube = self.trimmed(at, at);
            (outward, cube.center() + cube.half_extents() * outward)
        } else {
            let shares = [at, at + outward.as_ivec3()].map(|at| self.stored(at).voxel(0.0).share());
            let point = self.center(at) + outward * (shares[0] + shares[1] - 0.5) * self.cell();
            let normal = self.lean(at, outward).map(Vec3::normalize).or_else(|| self.normal(point));
            (normal.filter(|normal| normal.dot(ray.dir) < 0.0).unwrap_or(outward), point)
        };
        let slack = self.cell() / ray.dir.length();
        let exact = (point - ray.origin).dot(normal) / ray.dir.dot(normal);
        hit(exact.min(time + slack).max(time - slack).max(0.0), normal)
    }

    /// The way out of the solid at a point within a cell or so of its surface, from the slope of the fill.
    pub fn normal(&self, point: Vec3) -> Option<Vec3> {
        // The gradient of the cubic B-spline through the cells' fills.
        let low = self.cell_at(point - self.cell() / 2.0);
        let t = ((self.place(point) - 0.5).as_vec3() - low.as_vec3()).clamp(Vec3::ZERO, Vec3::ONE);
        let s = 1.0 - t;
        let weights = [s * s * s, 4.0 - 3.0 * t * t * (1.0 + s), 4.0 - 3.0 * s * s * (1.0 + t), t * t * t];
        let falls = [s * s, t * (1.0 + 3.0 * s), -s * (1.0 + 3.0 * t), -t * t];
        let (mut slope, mut reader) = (Vec3::ZERO, Reader::new(self));
        for step in cells(IVec3::ZERO, IVec3::splat(3)) {
            let pick = |of: &[Vec3; 4]| Vec3::new(of[step.x as usize].x, of[step.y as usize].y, of[step.z as usize].z);
            let Vec3 { x, y, z } = pick(&weights);
            slope += pick(&falls) * Vec3::new(y * z, z * x, x * y) * reader.share(low - 1 + step);
        }
        (slope.length() > 0.01).then(|| self.lean(self.cell_at(point), slope).unwrap_or(slope).normalize())
    }

    /// The normal from how high the matter stands in the columns around a cell. That is exact for a plane, where
    /// a gradient is some degrees off. `None` unless each column runs from full to empty along `rough`.
    #[inline(always)]
    fn lean(&self, middle: IVec3, rough: Vec3) -> Option<Vec3> {
        let axis = rough.abs().max_position();
        let up = IVec3::AXES[axis] * rough[axis].signum() as i32;
        let mut reader = Reader::new(self);
        let height = |reader: &mut Reader, at: IVec3| {
            let (mut at, mut sum) = (at - 3 * up, 0.0);
            if reader.share(at) != 1.0 || reader.share(at + 6 * up) != 0.0 {
                return None;
            }
            for _ in 0..5 {
                at = at.wrapping_add(up);
                sum += reader.share(at);
            }
            Some(sum)
        };
        let mut normal = up.as_vec3();
        for side in [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]) {
            normal +=
                side.as_vec3() * (height(&mut reader, middle - side)? - height(&mut reader, middle + side)?) / 2.0;
        }
        Some(normal)
    }

    /// The point of the firm cells that is nearest to `point`, which is `point` itself if that is inside.
    pub fn closest(&self, point: Vec3) -> Option<Vec3> {
        self.extent().filter(|_| point.is_finite())?;
        let nearest = |it: crate::Aabb| point.clamp(it.mins, it.maxs);
        let gap = |at: Vec3| at.as_dvec3().distance(point.as_dvec3());
        let mut radius = gap(nearest(self.bounds())) as f32 + self.cell();
        loop {
            let (low, high) = self.span(around(point, radius));
            let lower_bound = |slot: u32| {
                let key = self.slots[slot as usize].key;
                let (low, high) = self.chunk(key)?.extent()?;
                Some((gap(nearest(self.trimmed(key * SIDE + low, key * SIDE + high))), slot))
            };
            let mut chunks: Vec<_> = self.slots_in(low, high).into_iter().filter_map(lower_bound).collect();
            chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut best = (f64::INFINITY, point);
            for (least, slot) in chunks {
                if least >= best.0 {
                    break;
                }
                let Some(chunk) = &self.slots[slot as usize].chunk else { continue };
                let (corner, (low, high)) = (self.slots[slot as usize].key * SIDE, self.overlap(slot, low, high));
                for start in cells(low.with_x(corner.x), high.with_x(corner.x)) {
                    let mut left = chunk.firm[index_of(start) >> 4];
                    while left != 0 {
                        let run = first_run(left);
                        let [from, to] = [run.trailing_zeros(), run.ilog2()].map(|x| start + IVec3::X * x as i32);
                        let at = nearest(self.trimmed(from, to));
                        if gap(at) < best.0 {
                            best = (gap(at), at);
                        }
                        left ^= run;
                    }
                }
            }
            if best.0 <= f64::from(radius) {
                return Some(best.1);
            }
            radius = if best.0.is_finite() { best.0 as f32 * 1.001 } else { radius * 4.0 };
        }
    }
}
