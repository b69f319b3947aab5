//! Making, changing and removing the entities of Sunder's bodies and colliders.

use std::collections::BTreeSet;

use avian3d::math::SymmetricMatrix;
use avian3d::prelude::*;
use bevy::prelude::*;
use sunder_world::ext::*;
use sunder_world::{Body, BodyId, Dirty};

use super::shared::{Follower, Mirrored};
use super::{Ecs, Mirror, foreign};
use crate::motion::{Kind, Motion, Proxy, RunChange, RunId};
use crate::sim::Sim;

fn placement(body: &Proxy) -> (Position, Rotation) {
    (Position(body.pose.position), Rotation(body.pose.rotation))
}

fn velocity(body: &Proxy) -> (LinearVelocity, AngularVelocity) {
    (LinearVelocity(body.velocity), AngularVelocity(body.spin))
}

fn mass(body: &Body) -> impl Bundle {
    (
        ComputedMass::new(body.mass()),
        ComputedAngularInertia::from_inverse_tensor(SymmetricMatrix::from_mat3_unchecked(body.inverse_inertia())),
        ComputedCenterOfMass(body.local_center()),
    )
}

/// Follows the bodies that have `changed`, and the colliders that have come, gone or been made again.
pub(super) fn sync(
    ecs: &mut Ecs,
    Sim { world, motion, .. }: &mut Sim,
    mirror: &mut Mirror,
    changed: &[(BodyId, Dirty)],
) {
    let mut due = BTreeSet::new();
    for change in std::mem::take(&mut motion.runs.changes) {
        match change {
            RunChange::Removed(run) => {
                due.remove(&run);
                remove_collider(ecs, mirror, run);
            }
            RunChange::Added(run) | RunChange::Reshaped(run) => _ = due.insert(run),
        }
    }
    for &(id, dirty) in changed {
        let Some(&(entity, kind)) = mirror.bodies.get(&id) else { continue };
        let body = motion.bodies.get(id);
        let runs = body.into_iter().flat_map(|body| body.colliders.runs());
        let Some(body) = body.filter(|body| body.kind == kind) else {
            // avian keeps each kind in a tree of its own, and a body of another kind has other pairs.
            for run in runs {
                due.insert(run);
                remove_collider(ecs, mirror, run);
            }
            remove_body(ecs, mirror, id);
            continue;
        };
        if dirty.shape {
            ecs.entity_mut(entity).insert(mass(&world[id]));
        }
        ecs.entity_mut(entity).insert((placement(body), velocity(body)));
        for collider in runs
            .filter_map(|run| *mirror.colliders.get(run as usize)?)
            .filter(|_| dirty.pose || kind == Kind::Kinematic)
        {
            foreign::wake_around(ecs, mirror, collider);
            ecs.entity_mut(collider).insert(placement(body));
        }
    }
    due.into_iter().for_each(|run| set_collider(ecs, world, motion, mirror, run));
}

fn set_collider(ecs: &mut Ecs, world: &sunder_world::World, motion: &Motion, mirror: &mut Mirror, id: RunId) {
    let (run, slot) = (&motion.runs[id], id as usize);
    let (body, shape) = (&motion.bodies[run.body], Collider::from(run.shape.clone()));
    // avian needs a surface only where it finds the contacts itself, as with a game's triangle mesh.
    let surface = run.pieces.first().map(|piece| piece.surface).unwrap_or_default();
    let surface = (Friction::new(surface.friction), Restitution::new(surface.restitution));
    mirror.colliders.resize(mirror.colliders.len().max(slot + 1), None);
    if let Some(entity) = mirror.colliders[slot] {
        foreign::wake_around(ecs, mirror, entity);
        ecs.get_mut::<Collider>(entity).into_iter().for_each(|mut own| *own = shape.clone());
        ecs.entity_mut(entity).insert((surface, placement(body)));
        return;
    }
    // avian takes a collider's scale from its transform, which stays the identity.
    let common = (Transform::IDENTITY, placement(body), surface, shape);
    let entity = match mirror.bodies.get(&run.body) {
        Some(&(owner, _)) => ecs.spawn((common, Follower, ColliderOf { body: owner })).id(),
        None => {
            let kind = match body.kind {
                Kind::Static => RigidBody::Static,
                Kind::Kinematic => RigidBody::Kinematic,
                Kind::Dynamic => RigidBody::Dynamic,
            };
            let entity = ecs.spawn((common, Mirrored, kind, velocity(body), mass(&world[run.body]))).id();
            mirror.bodies.insert(run.body, (entity, body.kind));
            mirror.owners.insert(entity, run.body);
            entity
        }
    };
    mirror.colliders[slot] = Some(entity);
    mirror.runs.insert(entity, id);
}

/// The contacts go while the body is still in its island, which avian's own despawn does not ensure.
fn remove_collider(ecs: &mut Ecs, mirror: &mut Mirror, run: RunId) {
    let Some(entity) = mirror.colliders.get(run as usize).copied().flatten() else { return };
    foreign::wake_around(ecs, mirror, entity);
    mirror.broad_phase.remove(run);
    mirror.colliders[run as usize] = None;
    mirror.runs.remove(&entity);
    ecs.entity_mut(entity).remove::<Collider>();
    ecs.flush();
    ecs.resource_mut::<ContactGraph>().remove_collider_with(entity, |_, _| {});
    if !mirror.owners.contains_key(&entity) {
        ecs.despawn(entity);
    }
}

fn remove_body(ecs: &mut Ecs, mirror: &mut Mirror, id: BodyId) {
    let Some((entity, _)) = mirror.bodies.remove(&id) else { return };
    mirror.owners.remove(&entity);
    ecs.despawn(entity);
}

pub(super) fn clear(ecs: &mut Ecs, mirror: &mut Mirror) {
    (0..mirror.colliders.len() as RunId).rev().for_each(|run| remove_collider(ecs, mirror, run));
    mirror.bodies.keys().copied().collect::<BTreeSet<_>>().into_iter().for_each(|id| remove_body(ecs, mirror, id));
}

type Moving = (&'static mut LinearVelocity, &'static mut AngularVelocity, Option<&'static mut SleepTimer>);

/// Has the entities of the bodies that are awake follow them, and stay awake for avian too. Only a game reads them.
pub(super) fn write_motion(
    (sim, mirror): (Res<Sim>, Res<Mirror>),
    mut placements: Query<(&mut Position, &mut Rotation)>,
    mut velocities: Query<Moving>,
) {
    for body in sim.motion.awake().iter().map(|&id| &sim.motion.bodies[id]) {
        let Some(&(entity, _)) = mirror.bodies.get(&body.id) else { continue };
        if let Ok((mut linear, mut angular, timer)) = velocities.get_mut(entity) {
            (*linear, *angular) = velocity(body);
            timer.into_iter().for_each(|mut timer| timer.0 = 0.0);
        }
        let followers =
            body.colliders.runs().filter_map(|run| mirror.colliders[run as usize]).filter(|&it| it != entity);
        for entity in followers.chain([entity]) {
            if let Ok((mut position, mut rotation)) = placements.get_mut(entity) {
                (*position, *rotation) = placement(body);
            }
        }
    }
}
