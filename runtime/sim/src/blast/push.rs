//! The momentum that a blast gives to what it has met, once the split has told which body that is.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use sunder_content::Key;
use sunder_world::BodyId;
use sunder_world::ext::*;
use sunder_world::tolerances::CLEARANCE;

use super::survey::{Load, Reached};
use crate::damage::{DamageResult, Hit, Keys};
use crate::edit::Edit;

fn note_push(edit: &mut Edit, id: BodyId) {
    if edit.world[id].born() < edit.world.tick() && !edit.world[id].is_static() {
        edit.events.note_push(id);
    }
}

/// Throws a part that a blast which is no charge broke off intact, and pushes one that held with the blast's impulse.
pub(super) fn push(edit: &mut Edit, hit: &Hit, share: f32, result: &Option<DamageResult>) {
    let Some(id) = edit.world.present_body_of(hit.part) else { return };
    note_push(edit, id);
    let (body, keys) = (&edit.world[id], Keys(&edit.world, id));
    let mass = if body.is_one_object() { body.mass() } else { edit.world[hit.part].mass() };
    let most = mass * keys.get(Key::BlastThrow) * share;
    let impulse =
        if result.as_ref().is_some_and(DamageResult::fails) { most } else { hit.measure.impulse(keys).min(most) };
    edit.apply_impulse(id, hit.direction * impulse, hit.point);
}

/// Gives a charge's impulses to what they met. `pieces` has what has come off each body.
pub(super) fn push_by_wave(edit: &mut Edit, reached: &[Reached], pieces: &BTreeMap<BodyId, Vec<BodyId>>) {
    let mut on_bodies = BTreeMap::<BodyId, Vec<Load>>::new();
    for Reached { exposed, loads, .. } in reached {
        let own = if exposed.is_object { Some(exposed.body) } else { edit.world.present_body_of(exposed.part) };
        let pieces = pieces.get(&exposed.body).filter(|_| exposed.is_object).map_or(&[][..], Vec::as_slice);
        let mut loose = loads.clone();
        if let Some(id) = own.filter(|&id| edit.world.is_present(id)) {
            note_push(edit, id);
            let is_on = |load: &mut Load| {
                pieces.is_empty()
                    || edit
                        .world
                        .closest(id, load.patch.at)
                        .is_some_and(|(_, at)| at.distance(load.patch.at) < CLEARANCE)
            };
            on_bodies.entry(id).or_default().extend(loose.extract_if(.., is_on));
        }
        throw_pieces(edit, pieces, &loose);
    }
    for (id, loads) in on_bodies {
        let share = 1.0 / (1.0 + loads.iter().map(|load| load.gas).sum::<f32>() / edit.world[id].mass());
        loads.iter().for_each(|load| edit.apply_impulse(id, load.impulse * share, load.patch.at));
    }
}

/// Gives each load to the nearest piece. A piece that gets none goes with the one that has the load nearest to it.
fn throw_pieces(edit: &mut Edit, pieces: &[BodyId], loads: &[Load]) {
    fn nearest(to: Vec3, points: impl Iterator<Item = Vec3>) -> Option<usize> {
        let distances = points.map(|point| point.distance_squared(to)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(nth, _)| nth)
    }
    let centers: Vec<_> = pieces.iter().map(|&piece| edit.world[piece].center()).collect();
    let owners: Vec<_> = loads.iter().filter_map(|load| nearest(load.patch.at, centers.iter().copied())).collect();
    let mut groups = vec![(Vec3::ZERO, 0.0); pieces.len()];
    for (&owner, load) in owners.iter().zip(loads) {
        groups[owner] = (groups[owner].0 + load.impulse, groups[owner].1 + load.gas);
    }
    let leader = |(nth, &center): (usize, &Vec3)| match groups[nth].0 {
        Vec3::ZERO => nearest(center, loads.iter().map(|load| load.patch.at)).map_or(nth, |load| owners[load]),
        _ => nth,
    };
    let leaders: Vec<_> = centers.iter().enumerate().map(leader).collect();
    leaders.iter().zip(pieces).for_each(|(&leader, &piece)| groups[leader].1 += edit.world[piece].mass());
    for (leader, &piece) in leaders.into_iter().zip(pieces) {
        edit.world.add_velocity(piece, groups[leader].0 / groups[leader].1, Vec3::ZERO);
    }
}
