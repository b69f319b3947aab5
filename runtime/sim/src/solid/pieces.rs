//! What comes off a solid: islands, crumbs, chips, and the pieces of a break.

use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{Key, Solid};
use sunder_core::solid::{Grid, Removed, SeverRules, Severed, Voxel};
use sunder_core::{Aabb, Pose, laws};

use super::Voxels;
use crate::body::BodyKind;
use crate::{BodyId, HitKind, Part, PartId, Sim, events, limits};

/// The cell for which `minChunkVolume` is stated, m. With smaller cells it shrinks as they do.
const REFERENCE_CELL: f32 = 0.25;

impl Part {
    /// A part of some of this solid's voxels, with their share of the pool and the wear. Its frame is their middle.
    fn voxel_piece(&self, mut grid: Grid, whole_kg: f32) -> Part {
        let center = grid.recenter();
        let voxels = self.voxels.as_ref().map(|own| {
            Box::new(Voxels { solid: Arc::new(Solid { grid, palette: own.solid.palette.clone() }), heft: own.heft })
        });
        let mut piece = Part { voxels, pose: self.pose * Pose::at(center), name: None, ..self.clone() };
        piece.look.iter_mut().for_each(|look| look.props = Default::default());
        piece.change_voxels(|_| ());
        let share = piece.kg / whole_kg;
        Part { durability_scale: self.durability_scale * share, wear: self.wear * share, ..piece }
    }

    /// A solid as `count` pieces, still in its body's frame. `impact` is in that frame too.
    pub(crate) fn voxel_pieces(&self, count: usize, impact: Vec3, seed: u32) -> Vec<Vec<Part>> {
        let grids = self.solid().map(|it| it.grid.shatter(count, self.pose.inverse_point(impact), seed.into()));
        grids.into_iter().flatten().map(|grid| vec![self.voxel_piece(grid, self.kg)]).collect()
    }
}

impl Sim {
    /// Makes bodies of the islands that edits have cut off a solid, and `spew` of the crumbs.
    pub(crate) fn sever_solid(&mut self, id: PartId) -> Vec<BodyId> {
        let (body, whole) = (self.parts[id].body, self.parts[id].kg);
        let Some(grid) = self.solid(id).map(|solid| &solid.grid).filter(|grid| grid.may_sever()) else {
            return Vec::new();
        };
        let scale = (grid.cell() / REFERENCE_CELL).min(1.0);
        let rules = SeverRules {
            min_volume: self.tuned(body, Key::MinChunkVolume) * scale * scale * scale,
            most: limits::ISLANDS.min(limits::SOLIDS.saturating_sub(self.solids.len())),
            rooted: self.bodies[body].is_static(),
        };
        let mut severed = Severed::default();
        self.alter_solid(id, |solid| {
            severed = solid.grid.sever(rules);
            Removed::default()
        });

        let (pose, mut pieces) = (self.world_pose(id), Vec::new());
        for &(at, volume) in severed.crumbs.iter().take(limits::ISLANDS) {
            let (at, radius) = (pose.point(at), libm::cbrtf(volume * 0.75 / std::f32::consts::PI));
            let direction = (self.bodies[body].center() - at).normalize_or_zero();
            self.raise(events::Spew { body, part: id, at, radius, kind: HitKind::Script, direction });
        }
        for island in severed.islands {
            let part = self.parts.insert(self.parts[id].voxel_piece(island.grid, whole));
            let piece = self.create_body_from(body, &[part]);
            (self.bodies[piece].kind, self.bodies[piece].fixed) = (BodyKind::Whole, rules.rooted && island.grounded);
            if self.bodies[body].is_debris() && self.has_room_for(1) {
                self.make_debris(piece, body, false);
            }
            pieces.push(piece);
        }
        if pieces.is_empty() {
            return pieces;
        }
        let kept = 1.0 - pieces.iter().map(|&piece| self.bodies[piece].mass() / whole).sum::<f32>().min(0.999);
        let part = &mut self.parts[id];
        (part.durability_scale, part.wear) = (part.durability_scale * kept, part.wear * kept);
        self.bodies[body].structure.recount(&self.parts);
        self.move_anchors(self.anchors_on(id), &[&[body], &pieces[..]].concat());
        self.share_marks(body, &pieces);
        pieces
    }

    /// Moves voxels that meet `bounds` into `count` pieces of debris, as `choose` numbers them. Bounds and centres
    /// are in the part's frame. A piece with no firm cell, or past `maxPieces`, is `None`, and its matter is gone.
    #[doc(hidden)]
    pub fn chip_solid(
        &mut self,
        id: PartId,
        bounds: Aabb,
        count: usize,
        choose: impl FnMut(Vec3, &Voxel) -> Option<usize>,
    ) -> Vec<Option<BodyId>> {
        let Some((body, whole)) = self.parts.get(id).map(|part| (part.body, part.kg)) else { return Vec::new() };
        let mut grids = Vec::new();
        self.change_solid(id, |solid| {
            grids = solid.grid.divide(bounds, count, choose);
            Removed::default()
        });
        let chips = grids.into_iter().map(|grid| {
            let room = grid.firm_cells() > 0 && self.solids.len() < limits::SOLIDS;
            let part = Part { alive: true, ..room.then(|| self.parts[id].voxel_piece(grid, whole))? };
            let durability_scale = laws::piece_durability(part.durability_scale);
            self.create_pieces(body, vec![vec![part]], true, |_| durability_scale).pop()
        });
        chips.collect()
    }
}
