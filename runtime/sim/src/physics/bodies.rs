//! Making, changing and removing the entities of bodies.

use avian3d::collision::collider::EnlargedAabb;
use avian3d::math::SymmetricMatrix;
use avian3d::prelude::*;
use bevy::prelude::*;
use sunder_core::parry3d::shape::SharedShape;
use sunder_core::{Pose, chunks};

use super::{Chunk, Mirror, Moving, Twin, wake};
use crate::motion::capped;
use crate::{Body, BodyId, DT, Sim, limits};

/// What avian adds around a collider's bounds, m.
const BOUNDS_MARGIN: f32 = 0.05;

/// Whether a body's entities cannot be changed into what its row now says.
pub(super) fn must_leave(sim: &Sim, mirror: &Mirror, id: BodyId) -> bool {
    mirror.twins.get(&id).is_some_and(|twin| {
        let body = sim.bodies.get(id).filter(|body| body.alive);
        body.is_none_or(|body| body.is_static() != twin.fixed || body.structure.chunks.len() != twin.chunks.len())
    })
}

pub(super) fn remove(world: &mut World, mirror: &mut Mirror, id: BodyId) {
    let Some(twin) = mirror.twins.remove(&id) else { return };
    mirror.owners.remove(&twin.entity);
    mirror.accelerated.remove(&id);
    twin.chunks.iter().flatten().for_each(|&collider| remove_collider(world, collider, twin.entity));
    world.despawn(twin.entity);
}

/// The contacts go while the body is still in its island, which avian's own despawn does not ensure.
fn remove_collider(world: &mut World, collider: Entity, body: Entity) {
    wake_around(world, collider);
    world.entity_mut(collider).remove::<Collider>();
    world.flush();
    if collider != body {
        world.despawn(collider);
    }
}

/// A sleeper would hang in the air when its support goes.
fn wake_around(world: &mut World, collider: Entity) {
    let edges = world.resource::<ContactGraph>().contact_edges_with(collider);
    let bodies: Vec<_> =
        edges.filter(|edge| edge.is_touching()).flat_map(|edge| [edge.body1, edge.body2]).flatten().collect();
    bodies.into_iter().for_each(|body| wake(world, body));
}

fn collider(sim: &Sim, body: &Body, chunk: usize) -> Option<Collider> {
    let parts = body.structure.chunks[chunk].iter().map(|&id| &sim.parts[id]);
    // Fixtures ride a destroyed part out for the look of it, without their colliders.
    let parts: Vec<_> = parts
        .filter(|part| part.host.is_none() || !body.is_debris())
        .map(|part| (part.shape.clone(), part.pose))
        .collect();
    let shape = match &parts[..] {
        [] => return None,
        [(shape, pose)] if *pose == Pose::IDENTITY => shape.collider().clone(),
        _ => {
            SharedShape::compound(chunks::merge(&parts).into_iter().map(|(pose, shape)| (pose.into(), shape)).collect())
        }
    };
    Some(shape.into())
}

fn placement(body: &Body) -> (Position, Rotation) {
    (Position(body.pose.position), Rotation(body.pose.rotation))
}

fn mass(body: &Body) -> impl Bundle {
    (
        ComputedMass::new(body.mass()),
        ComputedAngularInertia::from_inverse_tensor(SymmetricMatrix::from_mat3_unchecked(body.inverse_inertia())),
        ComputedCenterOfMass(body.structure.totals.mass.center()),
    )
}

/// The surface of a body is that of its first part, unless it was given its own.
fn surface(sim: &Sim, body: &Body) -> (Friction, Restitution) {
    let first = body.structure.chunks.iter().flatten().map(|&id| &sim.parts[id].kind.material).next();
    (
        Friction::new(body.heritage.friction.or(first.map(|material| material.friction)).unwrap_or_default()),
        Restitution::new(body.heritage.restitution.or(first.map(|material| material.restitution)).unwrap_or_default()),
    )
}

fn add_chunk(world: &mut World, sim: &Sim, body: &Body, entity: Entity, collider: Collider) -> Entity {
    let own = (Chunk, Transform::IDENTITY, placement(body), surface(sim, body), collider, ColliderOf { body: entity });
    world.spawn(own).id()
}

fn embody(world: &mut World, sim: &Sim, id: BodyId) -> Twin {
    let body = &sim.bodies[id];
    let (fixed, count) = (body.is_static(), body.structure.chunks.len());
    let kind = if fixed { RigidBody::Static } else { RigidBody::Dynamic };
    // avian takes a collider's scale from its transform, which stays the identity.
    let mut entity = world.spawn((Transform::IDENTITY, placement(body), kind, mass(body), surface(sim, body)));
    if !fixed {
        entity.insert(Moving { id, asleep: false });
    }
    let entity = entity.id();
    let chunks = (0..count).map(|chunk| {
        let collider = collider(sim, body, chunk)?;
        Some(if count == 1 {
            world.entity_mut(entity).insert(collider).id()
        } else {
            add_chunk(world, sim, body, entity, collider)
        })
    });
    Twin { entity, fixed, chunks: chunks.collect() }
}

fn reshape(world: &mut World, sim: &Sim, body: &Body, twin: &mut Twin, stale_chunks: &[u32]) {
    world.entity_mut(twin.entity).insert(mass(body));
    for &chunk in stale_chunks {
        let Some(slot) = twin.chunks.get_mut(chunk as usize) else { continue };
        *slot = match (*slot, collider(sim, body, chunk as usize)) {
            (Some(entity), Some(collider)) => {
                wake_around(world, entity);
                if let Some(mut own) = world.get_mut::<Collider>(entity) {
                    *own = collider;
                }
                Some(entity)
            }
            (Some(entity), None) => {
                remove_collider(world, entity, twin.entity);
                None
            }
            (None, collider) => collider.map(|collider| add_chunk(world, sim, body, twin.entity, collider)),
        };
        if let Some(entity) = *slot {
            world.entity_mut(entity).insert(surface(sim, body));
        }
    }
}

pub(super) fn update(world: &mut World, sim: &mut Sim, mirror: &mut Mirror, id: BodyId) {
    let Some(body) = sim.bodies.get_mut(id).filter(|body| body.alive) else { return };
    let (stale, mut stale_chunks) = (std::mem::take(&mut body.stale), std::mem::take(&mut body.structure.stale_chunks));
    let body = &sim.bodies[id];
    let twin = match mirror.twins.get_mut(&id) {
        Some(twin) => {
            if stale.pose {
                for &entity in twin.chunks.iter().flatten().chain([&twin.entity]) {
                    wake_around(world, entity);
                    world.entity_mut(entity).insert(placement(body));
                }
                sim.stale_joints.extend(&body.joints);
            }
            if stale.shape {
                stale_chunks.sort_unstable();
                stale_chunks.dedup();
                reshape(world, sim, body, twin, &stale_chunks);
            }
            twin
        }
        None => {
            let twin = embody(world, sim, id);
            mirror.owners.insert(twin.entity, id);
            mirror.twins.entry(id).or_insert(twin)
        }
    };
    if !twin.fixed {
        wake(world, twin.entity);
        set_velocity(world, twin.entity, body.velocity, body.spin);
        twin.chunks.iter().flatten().for_each(|&collider| look_ahead(world, collider, body.velocity * DT));
    }
}

pub(super) fn set_velocity(world: &mut World, entity: Entity, velocity: Vec3, spin: Vec3) {
    world.entity_mut(entity).insert((LinearVelocity(velocity), AngularVelocity(spin)));
}

/// avian sweeps bounds only after a step, so a body that has just been made fast would tunnel in its first.
fn look_ahead(world: &mut World, collider: Entity, travel: Vec3) {
    if travel.length() < BOUNDS_MARGIN {
        return;
    }
    let mut entity = world.entity_mut(collider);
    let Ok((shape, position, rotation, mut bounds)) =
        entity.get_components_mut::<(&Collider, &Position, &Rotation, &mut EnlargedAabb)>()
    else {
        return;
    };
    let swept = shape.swept_aabb(position.0, *rotation, position.0 + travel, *rotation);
    if bounds.update(&swept.grow(Vec3::splat(BOUNDS_MARGIN / 2.0)), BOUNDS_MARGIN) {
        // Inserting the collider again is what puts the new bounds in the broad phase's tree.
        let shape = shape.clone();
        entity.insert(shape);
    }
}

/// Sets the world's gravity, and gives each body its forces and whatever its own gravity differs by.
pub(super) fn accelerate(world: &mut World, sim: &mut Sim, mirror: &mut Mirror) {
    let gravity = sim.gravity();
    if world.resource::<Gravity>().0 != gravity {
        world.resource_mut::<Gravity>().0 = gravity;
        sim.living.values().filter_map(|id| mirror.twins.get(id)).for_each(|twin| wake(world, twin.entity));
    }
    let mut bodies = std::mem::take(&mut sim.forced);
    bodies.append(&mut mirror.accelerated);
    if sim.tuning.local_gravity {
        bodies.extend(sim.bodies().filter(|(_, body)| sim.gravity_on(body) != gravity).map(|(id, _)| id));
    }
    for id in bodies {
        let Some(twin) = mirror.twins.get(&id) else { continue };
        let (force, torque) = std::mem::take(&mut sim.bodies[id].force);
        let body = &sim.bodies[id];
        let linear = capped(force / body.mass(), limits::SPEED / DT) + sim.gravity_on(body) - gravity;
        let angular = capped(body.spin_from(torque), limits::SPIN / DT);
        if linear != Vec3::ZERO || angular != Vec3::ZERO {
            mirror.accelerated.insert(id);
        }
        let old = world
            .get::<ConstantLinearAcceleration>(twin.entity)
            .zip(world.get::<ConstantAngularAcceleration>(twin.entity));
        if !twin.fixed && old.map(|(linear, angular)| (linear.0, angular.0)).unwrap_or_default() != (linear, angular) {
            wake(world, twin.entity);
            world
                .entity_mut(twin.entity)
                .insert((ConstantLinearAcceleration(linear), ConstantAngularAcceleration(angular)));
        }
    }
}

type Placement = (&'static mut Position, &'static mut Rotation);

/// Chunks follow their body as soon as it has moved, so that their bounds are swept from where they are.
pub(super) fn move_chunks(
    mut chunks: Query<(Placement, &ColliderOf), With<Chunk>>,
    bodies: Query<(&Position, &Rotation), Without<Chunk>>,
) {
    for ((mut position, mut rotation), of) in &mut chunks {
        if let Ok((body_position, body_rotation)) = bodies.get(of.body) {
            position.set_if_neq(*body_position);
            rotation.set_if_neq(*body_rotation);
        }
    }
}
