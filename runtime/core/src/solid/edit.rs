//! Changing cells, a chunk at a time.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::chunk::{CELLS, Cell, Cells, Chunk, index_of, place_of};
use super::grid::Heat;
use super::{Grid, Voxel, cells, mesh};
use crate::Aabb;
use crate::wide::wide;

/// Less heat than this is forgotten, K.
const COLD: f32 = 0.01;
/// Less heat than this does not show, so cooling below it redraws nothing, K.
const DARK: f32 = 300.0;

/// What an edit took away. Both are negative if it added more than it took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Removed {
    /// In m³.
    pub volume: f32,
    /// In kg.
    pub mass: f32,
}

/// A chunk while it is being changed.
pub(super) struct Draft {
    key: IVec3,
    cells: Cells,
    heat: Option<Box<[f32; CELLS]>>,
    /// The corners of the cells that changed only in heat, of those that changed otherwise, and of those among
    /// these that became or ceased to be firm.
    warmed: Option<(IVec3, IVec3)>,
    changed: Option<(IVec3, IVec3)>,
    reshaped: Option<(IVec3, IVec3)>,
}

#[inline]
fn include(span: &mut Option<(IVec3, IVec3)>, at: IVec3) {
    *span = Some(span.map_or((at, at), |(low, high)| (low.min(at), high.max(at))));
}

impl Draft {
    #[inline]
    pub fn get(&self, at: IVec3) -> (Cell, f32) {
        (self.cells[index_of(at)], self.heat.as_ref().map_or(0.0, |heat| heat[index_of(at)]))
    }
}

impl Grid {
    /// Lets `change` alter each cell that has matter and meets `bounds`. It is given the cell's centre.
    pub fn edit(&mut self, bounds: Aabb, change: impl FnMut(Vec3, &mut Voxel)) -> Removed {
        let (low, high) = self.span(bounds);
        let slots = self.slots_in(low, high).into_iter().map(|slot| &self.slots[slot as usize]);
        let keys = slots.filter(|slot| slot.chunk.is_some()).map(|slot| slot.key).collect();
        self.rewrite(keys, (low, high), false, change)
    }

    /// Changes every cell in `bounds`, with matter or without. The grid grows to hold what is added.
    pub fn deposit(&mut self, bounds: Aabb, change: impl FnMut(Vec3, &mut Voxel)) -> Removed {
        let (low, high) = self.span(bounds);
        self.rewrite(cells(low >> 4, high >> 4).collect(), (low, high), true, change)
    }

    /// Gives each warm cell the heat that `law` answers for its material and its heat. Cold chunks cost nothing.
    pub fn cool(&mut self, mut law: impl FnMut(u8, f32) -> f32) {
        let mut all = std::mem::take(&mut self.heat);
        for (&slot, heat) in &mut all {
            let (key, mut glowing) = (self.slots[slot as usize].key, None);
            let chunk = self.slots[slot as usize].chunk.as_ref().expect("heat leaves with its matter");
            heat.retain_mut(|(index, heat)| {
                if *heat > DARK {
                    include(&mut glowing, key * 16 + place_of(usize::from(*index)));
                }
                *heat = law(chunk.get(usize::from(*index)).material, *heat);
                *heat > COLD
            });
            glowing.into_iter().for_each(|(low, high)| self.redraw(low - 1, high + 1));
        }
        all.retain(|_, heat| !heat.is_empty());
        self.heat = all;
    }

    /// Whether any cell has heat.
    pub fn is_warm(&self) -> bool {
        !self.heat.is_empty()
    }

    pub(super) fn rewrite(
        &mut self,
        keys: Vec<IVec3>,
        (low, high): (IVec3, IVec3),
        empty_too: bool,
        mut change: impl FnMut(Vec3, &mut Voxel),
    ) -> Removed {
        let (before, last) = (self.tally, (self.lattice.densities.len() - 1) as u8);
        for key in keys {
            let mut draft = self.draft(key);
            for at in cells(low.max(key * 16), high.min(key * 16 + 15)) {
                let (cell, heat) = draft.get(at);
                if cell.fill == 0 && !empty_too {
                    continue;
                }
                let mut voxel = cell.voxel(heat);
                change(self.center(at), &mut voxel);
                if voxel != cell.voxel(heat) {
                    // What is added has an outside, and what is cut shows its inside.
                    let skin = if voxel.fill == cell.fill { cell.skin } else { voxel.fill > cell.fill };
                    let new = Cell { fill: voxel.fill, material: voxel.material.min(last), skin };
                    self.write(&mut draft, at, new, voxel.heat);
                }
            }
            self.commit(&draft);
        }
        Removed {
            volume: self.volume_of((before.fill - self.tally.fill) as f64) as f32,
            mass: self.volume_of(before.weight - self.tally.weight) as f32,
        }
    }

    pub(super) fn draft(&mut self, key: IVec3) -> Draft {
        self.visits += CELLS as u64;
        let heat = self.index.get(&key).and_then(|slot| self.heat.get(slot)).map(|warm| {
            let mut heat = Box::new([0.0; CELLS]);
            warm.iter().for_each(|&(index, kelvin)| heat[usize::from(index)] = kelvin);
            heat
        });
        let cells = self.chunk(key).map_or_else(|| [Cell::EMPTY; CELLS], |chunk| wide!(chunk.unpack()));
        Draft { key, cells, heat, warmed: None, changed: None, reshaped: None }
    }

    pub(super) fn write(&mut self, draft: &mut Draft, at: IVec3, cell: Cell, heat: f32) {
        let (cell, heat) = if cell.fill == 0 { (Cell::EMPTY, 0.0) } else { (cell, heat) };
        let old = std::mem::replace(&mut draft.cells[index_of(at)], cell);
        for (cell, sign) in [(old, -1), (cell, 1)] {
            if cell.fill > 0 {
                self.tally.count(at, cell, &self.lattice.densities, sign);
            }
        }
        if heat > COLD || draft.heat.is_some() {
            draft.heat.get_or_insert_with(|| Box::new([0.0; CELLS]))[index_of(at)] = heat.min(f32::MAX);
        }
        include(if old == cell { &mut draft.warmed } else { &mut draft.changed }, at);
        if old.is_firm() != cell.is_firm() {
            include(&mut draft.reshaped, at);
        }
    }

    pub(super) fn commit(&mut self, draft: &Draft) {
        if draft.changed.or(draft.warmed).is_none() {
            return;
        }
        let slot = self.slot_for(draft.key);
        if let Some(changed) = draft.changed {
            self.install(slot, wide!(Chunk::pack(&draft.cells)).map(Arc::new));
            self.note_change(slot, changed, draft.reshaped);
        }
        draft.warmed.into_iter().for_each(|(low, high)| self.redraw(low - 1, high + 1));
        let mut warm = Heat::new();
        for (row, line) in draft.heat.as_deref().map_or(&[][..], |heat| heat.as_chunks::<16>().0).iter().enumerate() {
            if *line != [0.0; 16] {
                warm.extend((row as u16 * 16..).zip(*line).filter(|&(_, heat)| heat > COLD));
            }
        }
        if warm.is_empty() {
            self.heat.remove(&slot);
        } else {
            self.heat.insert(slot, warm);
        }
    }

    /// Has meshes, boxes and islands looked at again, around the cells that changed and those `reshaped` among them.
    pub(super) fn note_change(&mut self, slot: u32, (low, high): (IVec3, IVec3), reshaped: Option<(IVec3, IVec3)>) {
        self.redraw(low - mesh::MARGIN, high + mesh::MARGIN);
        if let Some((low, high)) = reshaped {
            self.reshaped.insert(slot);
            self.suspects.extend(self.slots_in(low - 1, high + 1));
        }
    }

    fn redraw(&mut self, low: IVec3, high: IVec3) {
        self.revision += 1;
        for slot in self.slots_in(low, high) {
            self.slots[slot as usize].revision = self.revision;
        }
    }
}
