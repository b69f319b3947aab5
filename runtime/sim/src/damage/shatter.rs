//! Turning parts into pieces that share their mass and their momentum.

use bevy::math::Vec3;
use sunder_content::{Durability, Key};
use sunder_core::fracture::Pattern;
use sunder_core::{Mass, fracture, laws, ledger};

use super::Failure;
use super::seed::NOTHING;
use crate::body::BodyKind;
use crate::{BodyId, Part, PartId, Role, Sim};

/// Pieces of less volume than this would be lost to rounding, and are not made, m³.
const DUST: f32 = 1e-11;

/// The cells of one piece, still in their old body's frame.
pub(crate) type Group = Vec<Part>;

/// Rounds a point, so that the same hit on a twin that stands elsewhere gives the same cells.
pub(crate) fn steady(point: Vec3) -> Vec3 {
    (point * 1024.0).round() / 1024.0
}

/// Cuts convex cells, taken as one object, into about `count` connected pieces. `impact` is in their body's frame.
pub(crate) fn cut_up(cells: &[Part], count: usize, impact: Vec3, seed: u32) -> Vec<Group> {
    match cells {
        [] => Vec::new(),
        _ if count == 1 => vec![cells.to_vec()],
        [only] if only.solid().is_some() => only.voxel_pieces(count, steady(impact), seed),
        // A material with a grain or a web of its own keeps that.
        [only] if only.durability == Some(Durability::Energy) && only.kind.pattern == Pattern::default() => {
            ledger::fragments(&only.shape, count, seed.into()).into_iter().map(|cell| vec![only.cell(cell)]).collect()
        }
        [only] => {
            let impact = steady(only.pose.inverse_point(impact));
            let cut = fracture::shatter(&only.shape, count, impact, seed.into(), &only.kind.pattern);
            cut.into_iter().map(|cell| vec![only.cell(cell)]).collect()
        }
        [first, ..] => {
            let shapes: Vec<_> = cells.iter().map(|part| (part.shape.clone(), part.pose)).collect();
            let cut = fracture::shatter_all(&shapes, count, steady(impact), seed.into(), &first.kind.pattern);
            let group =
                |piece: Vec<(u32, _)>| piece.into_iter().map(|(from, cell)| cells[from as usize].cell(cell)).collect();
            cut.into_iter().map(group).collect()
        }
    }
}

impl Sim {
    /// Breaks parts of one body into convex cells, its designed pieces, or groups of the cells it was cut into ahead.
    pub(super) fn shatter(&mut self, sources: &[PartId], failure: Failure, seed: u32) -> Vec<BodyId> {
        let id = self.parts[sources[0]].body;
        let body = &self.bodies[id];
        let inside = sources.len() < body.structure.totals.parts as usize;
        let designed = body.designed.as_ref().filter(|_| body.kind.is_simple() && !inside);
        let count =
            designed.map(|pieces| pieces.len()).or(failure.pieces).unwrap_or(self.tuned(id, Key::Pieces) as usize);
        let volume: f32 = sources.iter().map(|&part| self.parts[part].shape.volume()).sum();
        if count == 0 || seed == NOTHING || volume < DUST * count as f32 || !self.has_room_for(count) {
            return Vec::new();
        }
        // A break with a seed must not depend on how busy the world is.
        if failure.seed.is_none() && self.is_dust(id, volume / count as f32) {
            self.throw_shards(sources[0], count, volume / count as f32);
            return Vec::new();
        }
        let (intact, cells): (Vec<_>, Vec<_>) =
            sources.iter().map(|&part| self.parts[part].clone()).partition(|part| part.intact);
        let matter: Mass = intact.iter().chain(&cells).map(Part::matter).sum();
        let durability_scale: f32 = intact.iter().chain(&cells).map(|part| part.durability_scale).sum();
        let groups: Vec<Group> = if let Some(designed) = designed {
            let scale = matter.kg() / designed.iter().map(|piece| piece.kind.natural_mass()).sum::<f32>();
            let durability = &self.parts[sources[0]].durability;
            let parts = designed.iter().map(|piece| Part::new(piece, id));
            parts
                .map(|part| {
                    vec![Part { role: Role::Remnant, kg: part.kg * scale, durability: durability.clone(), ..part }]
                })
                .collect()
        } else {
            let mut groups = if body.kind == BodyKind::Framed && cells.len() > 1 {
                let leaves: Vec<_> = cells.iter().map(|part| (part.lineage, part.shape.volume())).collect();
                let pick = |group: &Vec<u32>| group.iter().map(|&cell| cells[cell as usize].clone()).collect();
                fracture::group(&leaves, count).iter().map(pick).collect()
            } else {
                cut_up(&cells, count, body.pose.inverse_point(failure.point), seed)
            };
            groups.extend(intact.into_iter().map(|part| vec![part]));
            groups
        };

        let velocity = body.velocity_at(body.pose.point(matter.center()));
        // The cells of a pre-cut body hold shares of one pool, and a piece is judged by its share of that whole.
        let (outer, inner) = if body.kind.is_precut() { (1.0, durability_scale) } else { (durability_scale, 1.0) };
        let pieces = self.create_pieces(id, groups, inside, |share| outer * laws::piece_durability(inner * share));
        // Designed pieces need not balance where the whole did; the momentum is kept all the same.
        let carried: Vec3 = pieces
            .iter()
            .map(|&piece| &self.bodies[piece])
            .map(|piece| piece.velocity * (piece.mass() / matter.kg()))
            .sum();
        pieces.iter().for_each(|&piece| self.accelerate(piece, velocity - carried, Vec3::ZERO));
        self.kick_apart(&pieces, failure.point, self.tuned(id, Key::Burst));
        pieces.iter().filter(|_| inside).for_each(|&piece| self.dislodge(piece, id));
        pieces
    }

    /// Makes a piece of each group, or none if they would pass `maxPieces`.
    /// `durability_scale` gives a piece's durability from its share of the groups' mass.
    pub(crate) fn create_pieces(
        &mut self,
        parent: BodyId,
        groups: Vec<Group>,
        ghost: bool,
        durability_scale: impl Fn(f32) -> f32,
    ) -> Vec<BodyId> {
        if !self.has_room_for(groups.len()) {
            return Vec::new();
        }
        let spent = self.generation(parent) + 1 >= self.tuned(parent, Key::MaxGenerations) as u32;
        let weigh = |group: &Group| group.iter().map(|cell| cell.kg).sum::<f32>();
        let total: f32 = groups.iter().map(weigh).sum();
        let mut pieces = Vec::new();
        for group in groups {
            // The first cell holds the piece's whole pool.
            let mut pool = if spent { f32::INFINITY } else { durability_scale(weigh(&group) / total) };
            let cells = group.into_iter().map(|mut cell| {
                cell.look.iter_mut().for_each(|look| (look.cracks, look.props) = Default::default());
                let role = if cell.role == Role::Whole { Role::Remnant } else { cell.role };
                let (durability_scale, riders) = (std::mem::take(&mut pool), Default::default());
                self.parts.insert(Part {
                    role,
                    durability_scale,
                    riders,
                    anchored: false,
                    intact: false,
                    wear: 0.0,
                    ..cell
                })
            });
            let cells: Vec<_> = cells.collect();
            self.bond_as_one(&cells);
            let piece = self.create_body_from(parent, &cells);
            self.make_debris(piece, parent, ghost);
            pieces.push(piece);
        }
        pieces
    }
}
