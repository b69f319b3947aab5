//! Between avian's narrow phase and its solver: reads the contacts, and withholds those that must not push.

use avian3d::prelude::*;
use bevy::prelude::*;
use smallvec::SmallVec;
use sunder_content::Key;

use super::{Mirror, guests, readback, with_rows};
use crate::body::Debris;
use crate::damage::{ContactImpulse, ContactPoint, HORIZON, Manifold, SLOP};
use crate::tick::{ActiveRules, lap};
use crate::{BodyId, DT, Sim};

/// Manifolds whose normals agree this well are one touch.
const SAME_NORMAL: f32 = 0.95;
/// Contacts of one body that a load is followed through, so that a heap costs no more than its size.
const PRESSES: usize = 8;
/// A ghost this near its old structure is not yet clear of it, m.
const CLEARANCE: f32 = 0.02;
/// A face holds a piece up if the cosine between it and the level is above this.
const UPHOLDING: f32 = 0.05;
/// A piece is not retired for being crushed in its first ticks, when it still overlaps what broke it.
const NEWBORN_TICKS: u64 = 20;
/// Ticks in which the solver evens out the kicks of chips that left a body together.
const PARTING_TICKS: u64 = 3;

/// A touch, with the pair and manifold indices that it was read from.
type Found = (Manifold, SmallVec<[(usize, usize); 2]>);

pub(super) fn land_hits(world: &mut World) {
    lap(world, "finding contacts");
    let rules = world.non_send::<ActiveRules>().0.clone();
    with_rows(world, |world, sim, mirror| {
        guests::arrive(world, sim, mirror);
        let mut graph = world.resource_mut::<ContactGraph>();
        let pairs = graph.active_pairs_mut();
        for (contact, manifolds) in merge(scan(sim, mirror, pairs), sim) {
            let knocked = sim.knock_loose(&contact);
            let holds = sim.collide(&*rules, &contact);
            if knocked && holds {
                sim.exchange_blow(&contact);
            }
            if knocked || !holds {
                // A manifold with no points gets no constraint, and is made afresh in the next step.
                manifolds.into_iter().for_each(|(pair, manifold)| pairs[pair].manifolds[manifold].points.clear());
            }
        }
        if !sim.stale_bodies.is_empty() {
            let dead =
                |body: Option<Entity>| body.and_then(|body| mirror.owners.get(&body)).is_some_and(|&id| !sim.alive(id));
            pairs.iter_mut().filter(|pair| dead(pair.body1) || dead(pair.body2)).for_each(withhold);
            readback::carry(world, sim, mirror);
        }
        guests::pay(world, sim, mirror);
        sim.before_solver();
        mirror.falls = sim.falls();
    });
    lap(world, "contact hits");
}

fn withhold(pair: &mut ContactPair) {
    pair.manifolds.iter_mut().for_each(|manifold| manifold.points.clear());
}

pub(super) fn owners(mirror: &Mirror, pair: &ContactPair) -> Option<[BodyId; 2]> {
    let own = || Some([*mirror.owners.get(&pair.body1?)?, *mirror.owners.get(&pair.body2?)?]);
    own().or_else(|| guests::meeting(mirror, pair))
}

/// One touch for each manifold that closes fast enough to count.
fn scan(sim: &mut Sim, mirror: &Mirror, pairs: &mut [ContactPair]) -> Vec<Found> {
    let slowest = sim.constant(Key::MinImpactSpeed);
    let has_exceptions = !sim.pieces.is_empty() || !mirror.joints.is_empty();
    let mut found = Vec::new();
    for (index, pair) in pairs.iter_mut().enumerate() {
        if pair.manifolds.is_empty() {
            continue;
        }
        if !mirror.margins.is_empty() {
            let margin: f32 =
                [pair.body1, pair.body2].iter().flatten().filter_map(|body| mirror.margins.get(body)).sum();
            pair.manifolds
                .iter_mut()
                .flat_map(|manifold| &mut manifold.points)
                .for_each(|point| point.penetration -= margin);
        }
        if let Some(bodies) = has_exceptions.then(|| owners(mirror, pair)).flatten() {
            make_exceptions(sim, bodies, pair);
        }
        for (nth, manifold) in pair.manifolds.iter().enumerate() {
            let points = manifold.points.iter().map(|point| ContactPoint {
                at: point.point,
                gap: -point.penetration,
                speed: -point.normal_speed,
            });
            let points: SmallVec<_> =
                points.filter(|it| it.speed >= slowest && it.gap < it.speed * HORIZON + SLOP).collect();
            if points.is_empty() {
                continue;
            }
            let Some([a, b]) = owners(mirror, pair) else { continue };
            if sim.is_rattle([a, b]) || are_parting(sim, [a, b]) {
                continue;
            }
            let (bodies, normal) = if a < b { ([a, b], manifold.normal) } else { ([b, a], -manifold.normal) };
            found.push((
                Manifold { bodies, normal, restitution: manifold.restitution, points },
                SmallVec::from_elem((index, nth), 1),
            ));
        }
    }
    found
}

/// Whether two chips have only just left one body. Their kicks may cross, which is no blow.
fn are_parting(sim: &Sim, bodies: [BodyId; 2]) -> bool {
    let [a, b] = bodies.map(|id| &sim.bodies[id]);
    let are_chips = [a, b].iter().all(|body| body.debris.is_some_and(|debris| debris.ghost.is_some()));
    are_chips && (a.parent, a.born) == (b.parent, b.born) && sim.tick <= a.born + PARTING_TICKS
}

/// Joins the touches of two bodies that push the same way, so that a collision is charged once.
fn merge(mut found: Vec<Found>, sim: &Sim) -> Vec<Found> {
    // A fast body has a predicted contact with every box of a solid that is near. The soonest is the real one.
    found.sort_by_cached_key(|(contact, _)| {
        let solid = contact.bodies.iter().any(|&body| sim.solid_part(body).is_some());
        let wait = contact.points.iter().map(|it| it.gap.max(0.0) / it.speed).fold(f32::MAX, f32::min);
        (contact.bodies, if solid { wait.to_bits() } else { 0 })
    });
    let mut merged: Vec<Found> = Vec::with_capacity(found.len());
    for (contact, manifolds) in found {
        let mut same_bodies = merged.iter_mut().rev().take_while(|(other, _)| other.bodies == contact.bodies);
        match same_bodies.find(|(other, _)| other.normal.dot(contact.normal) > SAME_NORMAL) {
            Some((other, own)) => {
                other.points.extend(contact.points);
                own.extend(manifolds);
            }
            None => merged.push((contact, manifolds)),
        }
    }
    merged
}

/// Withholds the contacts of two bodies that must not push each other: they are joined, or one is debris that is
/// still leaving the other, or debris that the other has just crushed.
fn make_exceptions(sim: &mut Sim, [a, b]: [BodyId; 2], pair: &mut ContactPair) {
    let fewer = if sim.bodies[a].joints.len() <= sim.bodies[b].joints.len() { a } else { b };
    let mut joints = sim.bodies[fewer].joints.iter().map(|&id| &sim.joints[id]);
    if joints.any(|joint| !joint.collide && [[a, b], [b, a]].contains(&sim.joined(joint))) {
        return withhold(pair);
    }
    let depth = |pair: &ContactPair| pair.find_deepest_contact().map_or(f32::MIN, |point| point.penetration);
    for (id, other, toward_other) in [(a, b, 1.0), (b, a, -1.0)] {
        let (piece, other) = (&sim.bodies[id], &sim.bodies[other]);
        let Some(debris) = piece.debris.filter(|_| piece.alive && !piece.is_rubble()) else { continue };
        if debris.ghost.is_some() && !other.is_debris() && other.origin() == piece.origin() {
            // What is static cannot be shoved, so it still holds the piece up.
            let down = if other.is_held() { sim.gravity_on(piece).normalize_or_zero() } else { Vec3::ZERO };
            if depth(pair) > -CLEARANCE {
                sim.bodies[id].debris = Some(Debris { ghost: Some(sim.tick), ..debris });
            }
            for manifold in &mut pair.manifolds {
                let shallow = manifold.points.iter().all(|point| point.penetration < CLEARANCE);
                if !(shallow && manifold.normal.dot(down) * toward_other > UPHOLDING) {
                    manifold.points.clear();
                }
            }
            return;
        }
        // The solver cannot hold such a weight on so light a body: it would sink in and jitter.
        let outweighed = !other.is_held() && other.mass() > piece.mass() * sim.constant(Key::CrushRatio);
        let retirable = || sim.tick > piece.born + NEWBORN_TICKS && piece.born < sim.shared_queue().behind();
        if outweighed && depth(pair) > CLEARANCE.max(piece.bounds().extents().min_element() / 4.0) && retirable() {
            sim.end_body(id, "expired");
            return withhold(pair);
        }
    }
}

/// Each patch in which the solver pushed on a body, with the least that its impulse can have been.
pub(super) fn patches(graph: &ContactGraph, mirror: &Mirror, sim: &Sim, id: BodyId) -> Vec<(Manifold, f32)> {
    let colliders = mirror.twins.get(&id).into_iter().flat_map(|twin| twin.colliders.entities());
    let (body, mut patches) = (&sim.bodies[id], Vec::new());
    for pair in colliders.flat_map(|collider| graph.contact_pairs_with(collider)) {
        for manifold in pair.manifolds.iter().filter(|manifold| manifold.total_normal_impulse() > 0.0) {
            let Some([a, b]) = owners(mirror, pair) else { continue };
            let (other, normal) = if a == id { (b, manifold.normal) } else { (a, -manifold.normal) };
            // The points are from before the step, in which the gaps closed and the body moved on.
            let points = manifold.points.iter().filter(|point| point.normal_impulse > 0.0 || point.penetration > -SLOP);
            let points = points.map(|point| ContactPoint {
                at: point.point + body.velocity_at(point.point) * DT,
                gap: -point.penetration,
                speed: 0.0,
            });
            let contact = Manifold { bodies: [id, other], normal, restitution: 0.0, points: points.collect() };
            patches.push((contact, manifold.total_normal_impulse() / 2.0));
        }
    }
    patches
}

/// What the solver reports for a body's strongest contacts, each other body and direction once.
pub(super) fn presses(graph: &ContactGraph, mirror: &Mirror, id: BodyId) -> Vec<ContactImpulse> {
    let colliders = mirror.twins.get(&id).into_iter().flat_map(|twin| twin.colliders.entities());
    let mut presses = Vec::new();
    for pair in colliders.flat_map(|collider| graph.contact_pairs_with(collider)) {
        let Some([a, b]) = owners(mirror, pair) else { continue };
        for manifold in &pair.manifolds {
            let impulse = manifold.total_normal_impulse();
            if impulse > 0.0 {
                let point = manifold.points.iter().map(|point| point.point * (point.normal_impulse / impulse)).sum();
                let (other, normal) = if a == id { (b, manifold.normal) } else { (a, -manifold.normal) };
                presses.push(ContactImpulse { other, normal, point, impulse });
            }
        }
    }
    presses.sort_by(|a, b| a.other.cmp(&b.other).then(b.impulse.total_cmp(&a.impulse)));
    presses.dedup_by(|next, first| {
        let same = next.other == first.other && next.normal.dot(first.normal) > SAME_NORMAL;
        first.impulse += if same { next.impulse } else { 0.0 };
        same
    });
    presses.sort_by(|a, b| b.impulse.total_cmp(&a.impulse));
    presses.truncate(PRESSES);
    presses
}
