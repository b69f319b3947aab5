//! A chunk's surface: surface nets (Gibson, 1998) where the fill crosses a half, or the faces of cubes.
//!
//! A face between a firm cell and one that is not belongs to the firm cell's chunk.

use glam::{IVec3, Vec3, Vec4};

use super::chunk::{Cell, SIDE, bits, index_of, place_of};
use super::{Grid, Voxel, cells};

/// Cells beyond a chunk that its mesh depends on.
pub(super) const MARGIN: i32 = 2;
const WIDE: usize = (SIDE + 2 * MARGIN) as usize;
/// For each of the eight cells around a vertex, its offset from the lowest.
const EIGHT: [usize; 8] =
    [0, 1, WIDE, WIDE + 1, WIDE * WIDE, WIDE * WIDE + 1, WIDE * WIDE + WIDE, WIDE * WIDE + WIDE + 1];
/// The twelve pairs of neighbours among them: the axis, and the lower of the two.
const EDGES: [(usize, usize); 12] =
    [(0, 0), (0, 2), (0, 4), (0, 6), (1, 0), (1, 1), (1, 4), (1, 5), (2, 0), (2, 1), (2, 2), (2, 3)];

/// A corner of a solid's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In the solid's frame.
    pub position: Vec3,
    /// Outward, of unit length.
    pub normal: Vec3,
    /// An index into the solid's palette.
    pub material: u8,
    /// Whether a cut laid it open.
    pub inner: bool,
    /// Kelvin above ambient.
    pub heat: f32,
}

/// The triangles of one chunk.
#[derive(Clone, Debug, Default)]
pub struct SolidMesh {
    /// Their corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
}

/// A chunk's cells with their margin.
struct Block<'a> {
    grid: &'a Grid,
    corner: IVec3,
    cells: Vec<Cell>,
    /// Empty if they are all cold.
    heat: Vec<f32>,
}

#[inline]
fn offset(local: IVec3) -> usize {
    let at = local + MARGIN;
    (at.x + WIDE as i32 * (at.y + WIDE as i32 * at.z)) as usize
}

impl<'a> Block<'a> {
    fn new(grid: &'a Grid, key: IVec3) -> Self {
        let mut block =
            Block { grid, corner: key * SIDE, cells: vec![Cell::EMPTY; WIDE * WIDE * WIDE], heat: Vec::new() };
        for step in cells(IVec3::NEG_ONE, IVec3::ONE) {
            let Some(&slot) = grid.index.get(&(key + step)) else { continue };
            let Some(chunk) = &grid.slots[slot as usize].chunk else { continue };
            let low = (step * SIDE).max(IVec3::splat(-MARGIN));
            let high = (step * SIDE + SIDE - 1).min(IVec3::splat(SIDE - 1 + MARGIN));
            for &(index, heat) in grid.heat.get(&slot).into_iter().flatten() {
                let at = step * SIDE + place_of(index.into());
                if at.cmpge(low).all() && at.cmple(high).all() {
                    block.heat.resize(block.cells.len(), 0.0);
                    block.heat[offset(at)] = heat;
                }
            }
            for start in cells(low, high.with_x(low.x)) {
                let line = &mut block.cells[offset(start)..][..(high.x - low.x + 1) as usize];
                chunk.read_row(index_of(start) >> 4, index_of(start) & 15, line);
            }
        }
        block
    }

    fn heat(&self, local: IVec3) -> f32 {
        self.heat.get(offset(local)).copied().unwrap_or(0.0)
    }

    /// The vertex among the eight cells whose lowest is `local`.
    fn vertex(&self, local: IVec3) -> Vertex {
        let step = |nth: usize| IVec3::new(nth as i32 & 1, nth as i32 >> 1 & 1, nth as i32 >> 2);
        let lowest = &self.cells[offset(local)..][..=EIGHT[7]];
        let mut eight = [Cell::EMPTY; 8];
        eight.iter_mut().zip(&EIGHT).for_each(|(cell, &offset)| *cell = lowest[offset]);
        let (mut sum, mut count, mut outward, mut exposed) = (Vec3::ZERO, 0.0, Vec3::ZERO, 0u16);
        for (axis, a) in EDGES.iter().copied() {
            let b = a | 1 << axis;
            let (first, second) = (f32::from(eight[a].fill), f32::from(eight[b].fill));
            outward += Vec3::AXES[axis] * (first - second);
            if eight[a].is_firm() != eight[b].is_firm() {
                // The matter of both cells, packed against the firm side, ends here. That is exact for a flat face.
                let depth = (first + second) / f32::from(Voxel::FULL) - 0.5;
                sum += step(a).as_vec3() + Vec3::AXES[axis] * if eight[a].is_firm() { depth } else { 1.0 - depth };
                count += 1.0;
                exposed |= 1 << if eight[a].is_firm() { a } else { b };
            }
        }
        let (near, wide) = (outward.normalize_or(Vec3::Y), self.slope(local).normalize_or_zero());
        let shown = bits(exposed).max_by_key(|&nth| eight[nth].skin).map_or(Cell::EMPTY, |nth| eight[nth]);
        Vertex {
            position: self.grid.point((self.corner + local).as_vec3() + 0.5 + sum / count),
            // The wider slope is smoother, but it sees through a thin wall.
            normal: if wide.dot(near) > 0.7 { wide } else { near },
            material: shown.material,
            inner: !shown.skin,
            heat: bits(exposed).filter_map(|nth| self.heat.get(offset(local) + EIGHT[nth])).fold(0.0, |a, &b| b.max(a)),
        }
    }

    /// The way that the fill falls, over the 4³ cells around a vertex.
    fn slope(&self, local: IVec3) -> Vec3 {
        // Each sum weighs four in a row by 1, 3, 3, 1 to smooth, or by 1, 1, -1, -1 to find the fall.
        let smooth = |[a, b, c, d]: [Vec4; 4]| a + 3.0 * (b + c) + d;
        let fall = |[a, b, c, d]: [Vec4; 4]| a + b - c - d;
        let cells = &self.cells[offset(local - 1)..][..3 * (WIDE * WIDE + WIDE) + 4];
        let row = |first: usize| {
            let row = &cells[first..first + 4];
            Vec4::new(row[0].fill.into(), row[1].fill.into(), row[2].fill.into(), row[3].fill.into())
        };
        let (mut smoothed, mut fallen) = ([Vec4::ZERO; 4], [Vec4::ZERO; 4]);
        for z in 0..4 {
            let first = z * WIDE * WIDE;
            let layer = [row(first), row(first + WIDE), row(first + 2 * WIDE), row(first + 3 * WIDE)];
            (smoothed[z], fallen[z]) = (smooth(layer), fall(layer));
        }
        let (across, along) = (Vec4::new(1.0, 3.0, 3.0, 1.0), Vec4::new(1.0, 1.0, -1.0, -1.0));
        Vec3::new(smooth(smoothed).dot(along), smooth(fallen).dot(across), fall(smoothed).dot(across))
    }

    /// A corner of a cube's face; `toward` is 0 or 1 along each axis.
    fn cube_corner(&self, local: IVec3, toward: IVec3, normal: Vec3) -> Vertex {
        let (cell, cube) = (self.cells[offset(local)], self.grid.trimmed(self.corner + local, self.corner + local));
        let position = Vec3::select(toward.cmpeq(IVec3::ONE), cube.maxs, cube.mins);
        Vertex { position, normal, material: cell.material, inner: !cell.skin, heat: self.heat(local) }
    }
}

impl Grid {
    /// The surface of one chunk. Those of all the chunks meet without cracks.
    pub fn mesh(&self, chunk: usize) -> SolidMesh {
        let (key, mut mesh) = (self.slots[chunk].key, SolidMesh::default());
        let faces = self.faces(key);
        if faces.is_empty() {
            return mesh;
        }
        let block = Block::new(self, key);
        let mut made = vec![u16::MAX; block.cells.len()];
        mesh.indices.reserve(faces.len() * 6);
        mesh.vertices.reserve(faces.len() * 5 / 4);
        for (index, axis, positive) in faces {
            let local = place_of(index.into());
            let [normal, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(usize::from(axis) + turn) % 3]);
            let ring = if positive { [normal, normal + u, IVec3::ONE, normal + v] } else { [IVec3::ZERO, v, u + v, u] };
            let [a, b, c, d] = ring.map(|toward| {
                if self.is_blocky() {
                    mesh.vertices.push(block.cube_corner(
                        local,
                        toward,
                        if positive { normal } else { -normal }.as_vec3(),
                    ));
                    return mesh.vertices.len() as u32 - 1;
                }
                let known = &mut made[offset(local + toward - 1)];
                if *known == u16::MAX {
                    *known = mesh.vertices.len() as u16;
                    mesh.vertices.push(block.vertex(local + toward - 1));
                }
                u32::from(*known)
            });
            let span = |a: u32, b: u32| {
                mesh.vertices[a as usize].position.distance_squared(mesh.vertices[b as usize].position)
            };
            mesh.indices.extend(if span(a, c) <= span(b, d) { [a, b, c, a, c, d] } else { [a, b, d, b, c, d] });
        }
        mesh
    }

    /// The bare faces of a chunk's firm cells: the cell's index, the axis, and whether it faces along it.
    pub(super) fn faces(&self, key: IVec3) -> Vec<(u16, u8, bool)> {
        let Some(own) = self.chunk(key) else { return Vec::new() };
        let beside = |step: IVec3| self.chunk(key + step).map_or(&[0; 256], |chunk| &chunk.firm);
        let [left, below, behind] = IVec3::AXES.map(|axis| beside(-axis));
        let [right, above, ahead] = IVec3::AXES.map(beside);
        let (firm, mut faces) = (&own.firm, Vec::new());
        for row in (0..256).filter(|&row| firm[row] != 0) {
            let covers = [
                firm[row] << 1 | left[row] >> 15,
                firm[row] >> 1 | right[row] << 15,
                if row & 15 > 0 { firm[row - 1] } else { below[row + 15] },
                if row & 15 < 15 { firm[row + 1] } else { above[row - 15] },
                if row >= 16 { firm[row - 16] } else { behind[row + 240] },
                if row < 240 { firm[row + 16] } else { ahead[row - 240] },
            ];
            for (side, cover) in (0..).zip(covers) {
                faces.extend(bits(firm[row] & !cover).map(|x| ((row << 4 | x) as u16, side / 2, side % 2 == 1)));
            }
        }
        faces
    }
}
