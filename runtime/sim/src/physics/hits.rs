//! Between the narrow phase and the solver: sends the hits of the contacts, disables those that must not push, and gives the
//! rest their limits.

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::Key;
use sunder_world::ext::*;
use sunder_world::tolerances::{CLEARANCE, COS_PARALLEL, COS_SLOPING, LINEAR_SLOP, SPECULATIVE_TIME};
use sunder_world::{Body, BodyId, Transaction, World};

use super::{Ecs, with_sim};
use crate::collision::{self, Manifold};
use crate::edit::{Edit, Editor};
use crate::event::EventQueue;
use crate::motion::{ByBody, Contact};
use crate::phases::lap;
use crate::sim::{ActiveRules, Sim};
use crate::{debris, stress, threads};

/// Ticks in which the solver evens out the kicks of chips that left a body together.
const PARTING_TICKS: u64 = 3;
/// A chip that will be out of its hole within this time falls too little to need a floor, s.
const LEAVING_TIME: f32 = 0.15;

/// A manifold, with the places of the contacts that it was read from.
type Found = (Manifold, SmallVec<[usize; 2]>);

pub(super) fn resolve(ecs: &mut Ecs) {
    let rules = ecs.non_send::<ActiveRules>().0.clone();
    with_sim(ecs, |ecs, sim, mirror| {
        mirror.guests.show(sim);
        let mut contacts = std::mem::take(&mut sim.motion.contacts);
        let parting = &mut sim.collisions.parting;
        parting.update(&sim.world);
        if !parting.is_empty() {
            contacts.iter_mut().for_each(|contact| contact.is_enabled &= !parting.has(contact.bodies()));
        }
        for (manifold, places) in merge(sim.edit(|edit| scan(edit, &mut contacts)), &sim.world) {
            if !collision::resolve(&mut sim.with_rules(&*rules), &manifold, stress::settle_blow) {
                places.into_iter().for_each(|nth| contacts[nth].is_enabled = false);
            }
        }
        let Sim { world, collisions, stress, debris, motion, .. } = sim;
        if world.dirty_bodies().any(|id| !world.is_present(id)) {
            contacts.iter_mut().for_each(|it| it.is_enabled &= it.bodies().into_iter().all(|id| world.is_present(id)));
        }
        motion.follow_hits(world);
        collisions.before_solver(world);
        mirror.by_body = (collisions.is_any_ongoing() || stress.is_any_active()).then(|| ByBody::new(&contacts));
        if let Some(by_body) = &mirror.by_body {
            collisions.limit(world, debris, &mut contacts, by_body);
            mirror.limits = stress.limit(world, debris, &mut contacts, by_body);
        }
        motion.contacts = contacts;
        mirror.guests.write_shown(ecs, sim);
    });
    lap(ecs, "contact hits");
}

/// One entry for each contact that closes fast enough to count.
fn scan(edit: &mut Edit, contacts: &mut [Contact]) -> Vec<Found> {
    let world = &*edit.world;
    let leaves = |id: BodyId| world[id].ghost().is_some();
    let filtered = threads::collect(contacts, |first, contacts, places| {
        let is_filtered = |it: &Contact| it.gap() < -CLEARANCE || it.bodies().into_iter().any(leaves);
        places.extend((first..).zip(contacts).filter(|(_, it)| is_filtered(it)).map(|(nth, it)| (nth, it.bodies())));
    });
    for (nth, bodies) in filtered.chunk_by(|a, b| a.1 == b.1).map(|same| same[0]) {
        let is_same = |it: &&Contact| it.bodies() == bodies;
        let first = nth - contacts[..nth].iter().rev().take_while(is_same).count();
        let end = nth + contacts[nth..].iter().take_while(is_same).count();
        filter_pieces(&mut edit.world, edit.events, &mut contacts[first..end]);
    }
    let (world, debris, slowest) = (&*edit.world, &*edit.debris, edit.world.constant(Key::MinImpactSpeed));
    let scan = |(nth, contact): (usize, &Contact)| {
        let points =
            contact.points().filter(|it| it.speed >= slowest && it.gap < it.speed * SPECULATIVE_TIME + LINEAR_SLOP);
        let (points, bodies): (SmallVec<_>, _) = (points.collect(), contact.bodies());
        let is_the_games = || bodies.iter().all(|&id| world.is_guest(id));
        let counts =
            !(points.is_empty() || debris.is_harmless(world, bodies) || are_parting(world, bodies) || is_the_games());
        let manifold = Manifold { bodies, normal: contact.normal, restitution: contact.surface.restitution, points };
        counts.then(|| (manifold, SmallVec::from_elem(nth, 1)))
    };
    threads::collect(contacts, |first, contacts, found| {
        found.extend((first..).zip(contacts).filter(|(_, it)| it.is_enabled && it.speed() >= slowest).filter_map(scan));
    })
}

/// Whether two chips have only just left one body. Their kicks may cross, which is no collision.
fn are_parting(world: &World, bodies: [BodyId; 2]) -> bool {
    let [a, b] = bodies.map(|id| &world[id]);
    let are_chips = [a, b].iter().all(|body| body.ghost().is_some());
    are_chips && (a.parent(), a.born()) == (b.parent(), b.born()) && world.tick() <= a.born() + PARTING_TICKS
}

/// Joins the manifolds of two bodies that push the same way, so that a collision is charged once.
fn merge(mut found: Vec<Found>, world: &World) -> Vec<Found> {
    // A fast body has a predicted contact with every box of a solid that is near. The soonest is the real one.
    found.sort_by_cached_key(|(contact, _)| {
        let solid = contact.bodies.iter().any(|&body| world.solid_part(body).is_some());
        let wait = contact.points.iter().map(|it| it.gap.max(0.0) / it.speed).fold(f32::MAX, f32::min);
        (contact.bodies, if solid { wait.to_bits() } else { 0 })
    });
    let mut merged: Vec<Found> = Vec::with_capacity(found.len());
    for (contact, manifolds) in found {
        let mut same_bodies = merged.iter_mut().rev().take_while(|(other, _)| other.bodies == contact.bodies);
        match same_bodies.find(|(other, _)| other.normal.dot(contact.normal) > COS_PARALLEL) {
            Some((other, own)) => {
                other.points.extend(contact.points);
                own.extend(manifolds);
            }
            None => merged.push((contact, manifolds)),
        }
    }
    merged
}

/// Whether a piece is about to be out at the side of the body that it came from. The floor of its hole would only wedge it.
fn is_leaving(piece: &Body, from: &Body, down: Vec3) -> bool {
    let (pose, bounds) = (from.pose(), from.bounds());
    let travel = pose.rotation.inverse() * piece.velocity().reject_from_normalized(down) * LEAVING_TIME;
    let start = pose.inverse_point(piece.center()).clamp(bounds.mins, bounds.maxs);
    (start + travel).distance((start + travel).clamp(bounds.mins, bounds.maxs)) > CLEARANCE
}

/// Disables the contacts of two bodies if one is still leaving the other, or is debris that the other has sunk into and crushed.
fn filter_pieces(world: &mut Transaction, events: &mut EventQueue, pair: &mut [Contact]) {
    let [a, b] = pair[0].bodies();
    let depth = pair.iter().map(|contact| -contact.gap()).fold(f32::MIN, f32::max);
    for (id, other_id, toward_other) in [(a, b, 1.0), (b, a, -1.0)] {
        let (piece, other) = (&world[id], &world[other_id]);
        if !piece.is_alive() || piece.is_rubble() {
            continue;
        }
        // The other wrecks of a strike stay solid to one, or they would come to rest inside each other.
        let is_its_source =
            if piece.is_debris() { other.origin() == piece.origin() } else { piece.parent() == Some(other_id) };
        if piece.ghost().is_some() && !other.is_debris() && is_its_source {
            // What is static cannot be pushed away, so it still holds the piece up.
            let down = world.gravity_on(piece).normalize_or_zero() * f32::from(other.is_immovable());
            let is_held = !is_leaving(piece, other, down);
            if depth > -CLEARANCE {
                world.set_ghost(id, Some(world.tick()));
            }
            let holds =
                |it: &Contact| is_held && it.gap() > -CLEARANCE && it.normal.dot(down) * toward_other > COS_SLOPING;
            return pair.iter_mut().for_each(|contact| contact.is_enabled &= holds(contact));
        }
        if piece.is_debris() && debris::retire_if_crushed(world, events, [id, other_id], depth) {
            return pair.iter_mut().for_each(|contact| contact.is_enabled = false);
        }
    }
}
