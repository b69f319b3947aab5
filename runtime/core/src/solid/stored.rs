//! A grid in a save.

use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::chunk::{CELLS, Cell, Chunk, SIDE};
use super::grid::{Grid, Heat, Lattice, REACH};
use super::tally::Tally;
use crate::Lookup;

/// A run of like cells: its length and its fill in two little-endian bytes each, its material, and 1 if it is skin.
const RUN_BYTES: usize = 6;

/// A [`Grid`] as plain data, without its densities.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredGrid {
    cell: f32,
    origin: DVec3,
    trim: (Vec3, Vec3),
    floor: i32,
    blocky: bool,
    /// The distinct chunks, as runs.
    chunks: Vec<ByteBuf>,
    /// The key of each, and its number in `chunks`.
    slots: Vec<(IVec3, Option<u32>)>,
    heat: Vec<(u32, Heat)>,
    suspects: Vec<u32>,
}

impl StoredGrid {
    /// Every cell of `grid`.
    pub fn of(grid: &Grid) -> Self {
        let Lattice { cell, origin, trim, floor, blocky, densities: _ } = grid.lattice;
        let (mut numbers, mut chunks) = (Lookup::default(), Vec::new());
        let mut number = |chunk: &Arc<Chunk>| {
            *numbers.entry(Arc::as_ptr(chunk)).or_insert_with(|| {
                chunks.push(runs(chunk));
                chunks.len() as u32 - 1
            })
        };
        let slots = grid.slots.iter().map(|slot| (slot.key, slot.chunk.as_ref().map(&mut number))).collect();
        let heat = grid.heat.iter().map(|(&slot, heat)| (slot, heat.clone())).collect();
        Self { cell, origin, trim, floor, blocky, chunks, slots, heat, suspects: Vec::from_iter(grid.suspects.clone()) }
    }

    /// What [`Grid::chunks`] will be, or more. The cost of [`Self::restore`] is in proportion.
    pub fn chunks(&self) -> usize {
        self.slots.len().max(self.chunks.len())
    }

    /// The grid, with the kg/m³ of each of its materials; or why it is none.
    pub fn restore(self, densities: Vec<f32>) -> Result<Grid, &'static str> {
        let Self { cell, origin, trim, floor, blocky, chunks, slots, heat, suspects } = self;
        let is_near = |corner: Vec3| corner.abs().cmple(Vec3::splat(REACH as f32)).all();
        let is_placed = origin.length() < 1e8 && is_near(trim.0) && is_near(trim.1) && trim.0.cmplt(trim.1).all();
        if !(1e-6..=1e4).contains(&cell) || !is_placed || !(-REACH..=REACH).contains(&floor) {
            return Err("the lattice of a solid is out of range");
        }
        let chunks: Vec<_> = chunks.iter().map(|runs| chunk(runs, densities.len())).collect::<Result<_, _>>()?;
        let mut grid = Grid::empty(Lattice { cell, origin, trim, floor, blocky, densities });
        let (mut tally, most) = (Tally::default(), IVec3::splat(REACH / SIDE));
        for ((key, number), slot) in slots.into_iter().zip(0..) {
            if key.cmpgt(most).any() || key.cmplt(-most).any() || grid.slot_for(key) != slot {
                return Err("a chunk of voxels is out of place");
            }
            let found = number.map(|number| chunks.get(number as usize).ok_or("a chunk of voxels is missing"));
            grid.install(slot, found.transpose()?.cloned().flatten());
            grid.slots[slot as usize].revision = 1;
            grid.each_in(slot, IVec3::MIN, IVec3::MAX, |at, cell| tally.count(at, cell, &grid.lattice.densities, 1));
        }
        let is_slot = |slot: &u32| (*slot as usize) < grid.slots.len();
        let is_heat = |heat: &Heat| {
            heat.is_sorted_by(|a, b| a.0 < b.0) && heat.iter().all(|it| usize::from(it.0) < CELLS && it.1.is_finite())
        };
        if !suspects.iter().all(is_slot) || !heat.iter().all(|(slot, heat)| is_slot(slot) && is_heat(heat)) {
            return Err("the heat of a solid is out of place");
        }
        (grid.tally, grid.revision) = (tally, 1);
        (grid.heat, grid.suspects) = (heat.into_iter().collect(), suspects.into_iter().collect());
        Ok(grid)
    }
}

fn runs(chunk: &Chunk) -> ByteBuf {
    let mut bytes = Vec::new();
    for run in chunk.unpack().chunk_by(|a, b| a == b) {
        let Cell { fill, material, skin } = run[0];
        let (length, fill) = ((run.len() as u16).to_le_bytes(), fill.to_le_bytes());
        bytes.extend([length[0], length[1], fill[0], fill[1], material, skin.into()]);
    }
    bytes.into()
}

fn chunk(runs: &[u8], materials: usize) -> Result<Option<Arc<Chunk>>, &'static str> {
    const WRONG: &str = "a chunk of voxels is not one";
    let (mut cells, mut at) = ([Cell::EMPTY; CELLS], 0);
    for &[low, high, fill_low, fill_high, material, skin] in runs.as_chunks::<RUN_BYTES>().0 {
        let (length, fill) = (usize::from(u16::from_le_bytes([low, high])), u16::from_le_bytes([fill_low, fill_high]));
        let run = cells.get_mut(at..at + length).filter(|_| usize::from(material) < materials).ok_or(WRONG)?;
        run.fill(if fill == 0 { Cell::EMPTY } else { Cell { fill, material, skin: skin != 0 } });
        at += length;
    }
    if at == CELLS { Ok(Chunk::pack(&cells).map(Arc::new)) } else { Err(WRONG) }
}
