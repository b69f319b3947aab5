//! What becomes of a part that fails: it shatters, falls off destroyed, or comes off intact.

use bevy::math::Vec3;
use sunder_content::{Durability, Key};
use sunder_core::Rng;
use sunder_world::ext::*;
use sunder_world::{BodyId, PartId, Target, World};

use super::Hit;
use super::seed::{BreakMode, NO_PIECES, break_seed, mode_of, off_grid_edge};
use super::shatter::shatter;
use crate::debris;
use crate::edit::{Edit, Editor};
use crate::event::{Reason, events};

/// Where and how hard a part fails.
#[derive(Clone, Copy)]
pub(crate) struct Failure {
    pub point: Vec3,
    /// The way the hit travelled; zero if it had none.
    pub direction: Vec3,
    /// The whole hit, N·s.
    pub impulse: f32,
    /// Given only by `breakNow`.
    pub seed: Option<u32>,
    /// Takes the place of the key `pieces`.
    pub pieces: Option<usize>,
}

impl Failure {
    pub fn of_hit(hit: &Hit, impulse: f32) -> Failure {
        Failure { point: hit.point, direction: hit.direction, impulse, seed: None, pieces: None }
    }

    /// One that no hit caused, at the part's centre.
    pub fn at_center(world: &World, part: PartId) -> Failure {
        let point = world.world_pose(part).position;
        Failure { point, direction: Vec3::ZERO, impulse: 0.0, seed: None, pieces: None }
    }
}

/// Destroys a part, or every part of a body, whatever its durability, and gives the pieces.
pub(crate) fn break_now(cx: &mut impl Editor, target: Target, point: Option<Vec3>, seed: Option<u32>) -> Vec<BodyId> {
    let world = cx.world();
    let Some(body) = world.body_of(target) else { return Vec::new() };
    let is_simple = world[body].kind().is_simple();
    let point = point.or(is_simple.then(|| world.center_of(target)));
    let parts: Vec<_> = match target {
        Target::Part(id) => vec![id],
        Target::Body(id) => world.parts_of(id).collect(),
    };
    let mode = seed.map_or(BreakMode::Default, |seed| mode_of(world, parts[0], seed));
    let pieces = if let BreakMode::Pieces(count) = mode { Some(count) } else { None };
    let failure = |world: &World, part: PartId, seed: Option<u32>| {
        let centered = Failure::at_center(world, part);
        Failure { point: point.unwrap_or(centered.point), seed, pieces, ..centered }
    };
    if let BreakMode::Intact = mode {
        cx.edit(|edit| detach_intact(edit, parts[0], failure(&edit.world, parts[0], seed)));
        return Vec::from_iter(cx.world().body_of(parts[0]));
    }
    cx.edit(|edit| {
        if is_simple && parts.len() > 1 {
            return destroy_together(edit, &parts, failure(&edit.world, parts[0], seed));
        }
        let seeds = (0..).map(|nth| seed.map(|seed| seed.wrapping_add(nth)));
        parts
            .iter()
            .zip(seeds)
            .flat_map(|(&part, seed)| destroy(edit, part, failure(&edit.world, part, seed)))
            .collect()
    })
}

/// Whether a part stands for its whole body.
pub(crate) fn is_whole_body(world: &World, id: PartId) -> bool {
    world.is_last_part(id) || world.owner(id).is_one_object()
}

/// Whether a part has anything to come off from.
pub(super) fn is_attached(world: &World, id: PartId) -> bool {
    !is_whole_body(world, id) || world.owner(id).is_static() || !world.owner(id).joints().is_empty()
}

fn break_event(world: &World, part: PartId, failure: Failure, seed: u32, pieces: Vec<BodyId>) -> events::Break {
    let (body, Failure { point, impulse, .. }) = (world[part].body(), failure);
    let (target, name) = (world.target_of(part), world[body].name().cloned());
    events::Break { target, body, part, name, point, impulse, pieces, seed }
}

/// Has a part come off unharmed: it loses its anchor and every bond and joint.
pub(super) fn detach_intact(edit: &mut Edit, id: PartId, failure: Failure) {
    let body = edit.world[id].body();
    if is_whole_body(&edit.world, id) {
        Vec::from(edit.world[body].joints()).into_iter().for_each(|joint| edit.break_joint(joint));
        edit.world.unfix(body);
    } else {
        edit.world.joints_on(id).into_iter().for_each(|joint| edit.break_joint(joint));
        for bond in edit.debris.bonds_to_break(&mut edit.world, id) {
            edit.break_bond(bond, Some("strength"), 1.0);
        }
    }
    edit.world.unanchor(id);
    let seed = failure.seed.unwrap_or_else(|| break_seed(&mut edit.world, BreakMode::Intact));
    let (cause, event) = (edit.events.cause(), break_event(&edit.world, id, failure, seed, Vec::new()));
    edit.cut(body).detached.push((cause, event));
}

/// Destroys a part, and with it the other cells of its object, and gives the pieces.
pub(crate) fn destroy(edit: &mut Edit, id: PartId, failure: Failure) -> Vec<BodyId> {
    let world = &edit.world;
    if !world[id].is_fixture() && world.owner(id).is_one_object() {
        let cells: Vec<_> = world.parts_of(world[id].body()).collect();
        return destroy_together(edit, &cells, failure);
    }
    destroy_together(edit, &[id], failure)
}

/// Destroys one part, or all the parts of a body, in one break. A section falls off whole; anything else shatters.
fn destroy_together(edit: &mut Edit, parts: &[PartId], failure: Failure) -> Vec<BodyId> {
    let failure = Failure { point: off_grid_edge(&edit.world, parts, failure.point), ..failure };
    let mode = failure.pieces.map_or(BreakMode::Default, BreakMode::Pieces);
    let seed = failure.seed.unwrap_or_else(|| break_seed(&mut edit.world, mode));
    let (id, part) = (parts[0], &edit.world[parts[0]]);
    let body = part.body();
    let is_section = match part.durability() {
        Some(Durability::Health(_) | Durability::Model(_) | Durability::Strength(_)) => {
            !edit.world[body].kind().is_simple()
        }
        Some(Durability::Toughness(_) | Durability::Energy) | None => false,
    };
    let pieces = if is_section || part.is_fixture() {
        Vec::from_iter(drop_off(edit, id, failure, seed))
    } else {
        let fixtures: Vec<_> = parts.iter().flat_map(|&part| edit.world[part].riders()).copied().collect();
        for fixture in fixtures {
            destroy(edit, fixture, Failure { seed: Some(seed), ..failure });
        }
        shatter(edit, parts, failure, seed)
    };
    parts.iter().for_each(|&part| edit.world.move_anchors(edit.world.anchors_on(part), &pieces));
    let seed = if pieces.is_empty() { failure.seed.unwrap_or(NO_PIECES) } else { seed };
    let cause = Some(edit.raise(break_event(&edit.world, id, failure, seed, pieces.clone())));
    edit.because(cause, |edit| {
        edit.cut(body).cause = cause;
        if parts.len() > 1 { edit.remove_body(body, Reason::Broken) } else { edit.remove_part(id, Reason::Broken) }
    });
    pieces
}

/// Has a copy of a part drift off with its fixtures, as debris that hits no longer hurt. Its body feels no push.
fn drop_off(edit: &mut Edit, id: PartId, failure: Failure, seed: u32) -> Option<BodyId> {
    let (world, body) = (&mut edit.world, |world: &World| world[id].body());
    let body = body(world);
    if debris::room(world) == 0 || seed == NO_PIECES {
        return None;
    }
    if failure.seed.is_none() && edit.debris.makes_dust(world, body, world[id].volume(), world[id].mass()) {
        debris::throw_shards(world, edit.particles, id, 1, world[id].volume());
        return None;
    }
    let piece = world.create_copy(id);
    edit.events.note_piece(world, piece, body);
    debris::make_debris(world, piece, body, true);

    let mut rng = Rng::new(seed.into());
    let outward = (world[piece].center() - world[body].center()).normalize_or_zero();
    let way = (outward + failure.direction * 0.5 + rng.direction() * 0.3).normalize_or(Vec3::Y);
    let mut between = |least, most| {
        let (least, most) = (world.tuned(body, least), world.tuned(body, most));
        rng.range(least.min(most), most)
    };
    let speed = between(Key::DetachKickMin, Key::DetachKickMax);
    let spin = between(Key::DetachSpinMin, Key::DetachSpinMax);
    let given = |keys: [Key; 2]| keys[usize::from(world.is_set(body, keys[1]))];
    let (of_speed, of_spin) =
        (given([Key::DetachKickMin, Key::DetachKickMax]), given([Key::DetachSpinMin, Key::DetachSpinMax]));
    edit.kick(of_speed, [piece, body], way * speed, Vec3::ZERO);
    edit.kick(of_spin, [piece, body], Vec3::ZERO, rng.direction() * spin);
    Some(piece)
}
