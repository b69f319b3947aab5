//! Turning parts into pieces that share their mass and their momentum.

use bevy::math::Vec3;
use sunder_content::{Durability, Key};
use sunder_core::fracture::Pattern;
use sunder_core::{Mass, fracture, laws, ledger};
use sunder_world::ext::*;
use sunder_world::{BodyId, BodyKind, Part, PartId};

use super::Failure;
use super::seed::NO_PIECES;
use crate::debris;
use crate::edit::Edit;

/// Pieces of less volume than this would be lost to rounding, and are not made, m³.
const MIN_VOLUME: f32 = 1e-11;

/// The cells of one piece, still in their old body's frame.
type Cells = Vec<Part>;

/// Rounds a point to a grid, so that the same hit on a copy of a body that stands elsewhere gives the same cells.
pub(crate) fn quantize(point: Vec3) -> Vec3 {
    (point * 1024.0).round() / 1024.0
}

/// Cuts cells, taken as one object, into about `count` connected pieces. `impact` is in their body's frame.
pub(crate) fn cut_up(cells: &[Part], count: usize, impact: Vec3, seed: u32) -> Vec<Cells> {
    let seed = u64::from(seed);
    match cells {
        [] => Vec::new(),
        _ if count == 1 => vec![cells.to_vec()],
        [only] => {
            let (shape, pattern) = (only.shape(), &only.kind().pattern);
            if let Some(solid) = only.solid() {
                let grids = solid.grid.shatter(count, only.pose().inverse_point(quantize(impact)), seed);
                return grids.into_iter().map(|grid| vec![only.voxel_piece(grid, only.mass())]).collect();
            }
            // A material with a grain or a web of its own keeps that pattern in the energy model too.
            let cut = if only.durability() == Some(&Durability::Energy) && *pattern == Pattern::default() {
                ledger::fragments(shape, count, seed)
            } else {
                fracture::shatter(shape, count, quantize(only.pose().inverse_point(impact)), seed, pattern)
            };
            cut.into_iter().map(|cell| vec![only.cell(cell)]).collect()
        }
        [first, ..] => {
            let shapes: Vec<_> = cells.iter().map(|part| (part.shape().clone(), part.pose())).collect();
            let cut = fracture::shatter_all(&shapes, count, quantize(impact), seed, &first.kind().pattern);
            let piece =
                |piece: Vec<(u32, _)>| piece.into_iter().map(|(from, cell)| cells[from as usize].cell(cell)).collect();
            cut.into_iter().map(piece).collect()
        }
    }
}

/// Breaks parts of one body into convex cells, its designed pieces, or groups of the cells it was cut into ahead.
pub(super) fn shatter(edit: &mut Edit, sources: &[PartId], failure: Failure, seed: u32) -> Vec<BodyId> {
    let world = &edit.world;
    let (id, body) = (world[sources[0]].body(), world.owner(sources[0]));
    let is_partial = sources.len() < body.totals().parts as usize;
    let designed = body.designed_pieces().filter(|_| body.kind().is_simple() && !is_partial);
    let count = designed.map(|pieces| pieces.len()).or(failure.pieces).unwrap_or(world.tuned(id, Key::Pieces) as usize);
    let is_asked = designed.is_some() || failure.seed.is_some();
    let count = if is_asked { count } else { edit.debris.piece_count(world, id, count) };
    let volume: f32 = sources.iter().map(|&part| world[part].shape().volume()).sum();
    if count == 0 || seed == NO_PIECES || volume < MIN_VOLUME * count as f32 || count > debris::room(world) {
        return Vec::new();
    }
    // A break with a seed must not depend on how busy the world is.
    let kg = sources.iter().map(|&part| world[part].mass()).sum();
    if failure.seed.is_none() && edit.debris.makes_dust(world, id, volume / count as f32, kg) {
        debris::throw_shards(world, edit.particles, sources[0], count, volume / count as f32);
        return Vec::new();
    }
    let (intact, cells): (Vec<_>, Vec<_>) = sources.iter().map(|&part| world[part].clone()).partition(Part::is_intact);
    let whole: Mass = intact.iter().chain(&cells).map(Part::mass_properties).sum();
    let durability_scale: f32 = intact.iter().chain(&cells).map(Part::durability_scale).sum();
    let groups: Vec<Cells> = if let Some(designed) = designed {
        let scale = whole.kg() / designed.iter().map(|piece| piece.kind.natural_mass()).sum::<f32>();
        designed.iter().map(|piece| vec![world[sources[0]].designed_piece(piece, scale)]).collect()
    } else {
        let mut groups = if body.kind() == BodyKind::Framed && cells.len() > 1 {
            let leaves: Vec<_> = cells.iter().map(|part| (part.lineage(), part.shape().volume())).collect();
            let pick = |group: &Vec<u32>| group.iter().map(|&cell| cells[cell as usize].clone()).collect();
            fracture::group(&leaves, count).iter().map(pick).collect()
        } else {
            cut_up(&cells, count, body.pose().inverse_point(failure.point), seed)
        };
        groups.extend(intact.into_iter().map(|part| vec![part]));
        groups
    };

    let velocity = body.velocity_at(body.pose().point(whole.center()));
    // The cells of a pre-cut body hold shares of one pool, and a piece is judged by its share of that whole.
    let (outer, inner) = if body.kind().is_precut() { (1.0, durability_scale) } else { (durability_scale, 1.0) };
    let pieces = create_pieces(edit, id, groups, is_partial, |share| outer * laws::piece_durability(inner * share));
    // Designed pieces need not balance where the whole did; the momentum is kept all the same.
    let bodies = pieces.iter().map(|&piece| &edit.world[piece]);
    let carried: Vec3 = bodies.map(|piece| piece.velocity() * (piece.mass() / whole.kg())).sum();
    pieces.iter().for_each(|&piece| edit.world.add_velocity(piece, velocity - carried, Vec3::ZERO));
    edit.kick_apart_by(Key::Burst, id, &pieces, failure.point);
    pieces.iter().filter(|_| is_partial).for_each(|&piece| edit.dislodge(piece, id));
    pieces
}

/// Makes debris of each group of cells, or none if that would pass `maxPieces`. A `ghost` passes through `parent`
/// until it is clear. `durability_scale` gives a piece's durability from its share of the groups' mass.
pub(crate) fn create_pieces(
    edit: &mut Edit,
    parent: BodyId,
    groups: Vec<Cells>,
    ghost: bool,
    durability_scale: impl Fn(f32) -> f32,
) -> Vec<BodyId> {
    let world = &mut edit.world;
    if groups.len() > debris::room(world) {
        return Vec::new();
    }
    let is_last_generation = debris::generation(world, parent) + 1 >= world.tuned(parent, Key::MaxGenerations) as u32;
    let mass = |cells: &Cells| cells.iter().map(Part::mass).sum::<f32>();
    let total: f32 = groups.iter().map(mass).sum();
    let pieces = groups.into_iter().map(|cells| {
        let scale = if is_last_generation { f32::INFINITY } else { durability_scale(mass(&cells) / total) };
        let piece = world.create_piece(parent, cells, scale);
        edit.events.note_piece(world, piece, parent);
        debris::make_debris(world, piece, parent, ghost);
        piece
    });
    pieces.collect()
}
