//! Making, changing and removing the entities of bodies.

use avian3d::math::SymmetricMatrix;
use avian3d::prelude::*;
use bevy::prelude::*;

use super::colliders::{Colliders, placement, surface};
use super::{Mirror, Moving, Twin, margins, wake};
use crate::motion::capped;
use crate::{Body, BodyId, DT, Sim, limits};

/// Whether a body's entities cannot be changed into what its row now says.
pub(super) fn must_leave(sim: &Sim, mirror: &Mirror, id: BodyId) -> bool {
    let stays = |twin: &Twin| sim.bodies.get(id).is_some_and(|body| body.alive && body.is_held() == twin.fixed);
    mirror.twins.get(&id).is_some_and(|twin| !stays(twin))
}

pub(super) fn remove(world: &mut World, mirror: &mut Mirror, id: BodyId) {
    let Some(twin) = mirror.twins.remove(&id) else { return };
    mirror.owners.remove(&twin.entity);
    mirror.margins.remove(&twin.entity);
    mirror.accelerated.remove(&id);
    twin.colliders.remove(world, twin.entity);
    world.despawn(twin.entity);
}

fn mass(body: &Body) -> impl Bundle {
    (
        ComputedMass::new(body.mass()),
        ComputedAngularInertia::from_inverse_tensor(SymmetricMatrix::from_mat3_unchecked(body.inverse_inertia())),
        ComputedCenterOfMass(body.structure.totals.mass.center()),
    )
}

fn embody(world: &mut World, sim: &Sim, id: BodyId) -> Twin {
    let body = &sim.bodies[id];
    let fixed = body.is_held();
    let kind = if fixed { RigidBody::Static } else { RigidBody::Dynamic };
    // avian takes a collider's scale from its transform, which stays the identity.
    let common = (super::shared::Mirrored, Transform::IDENTITY, placement(body), kind, mass(body), surface(sim, body));
    // Each later component would move the entity to another table.
    let entity = if fixed {
        world.spawn(common).id()
    } else {
        // A small body may sleep at a faster spin, since its surface still hardly moves.
        let still = SleepThreshold::default();
        let angular = still.angular.max(still.linear / body.bounds().half_extents().length());
        let moving = Moving { id, asleep: false, settled: false };
        world.spawn((common, moving, SleepThreshold { angular, ..still }, CollisionMargin(0.0))).id()
    };
    let mut colliders = Colliders::default();
    colliders.rebuild(world, sim, body, entity, (0..sim.collider_chunks(body) as u32).collect());
    Twin { entity, fixed, colliders }
}

pub(super) fn update(world: &mut World, sim: &mut Sim, mirror: &mut Mirror, id: BodyId) {
    let Some(body) = sim.bodies.get_mut(id).filter(|body| body.alive) else { return };
    let (stale, stale_chunks) = (std::mem::take(&mut body.stale), std::mem::take(&mut body.structure.stale_chunks));
    let body = &sim.bodies[id];
    let is_reshaped = stale.shape || !mirror.twins.contains_key(&id);
    let twin = match mirror.twins.get_mut(&id) {
        Some(twin) => {
            if stale.pose {
                world.entity_mut(twin.entity).insert(placement(body));
                twin.colliders.place(world, body);
                // Setting a joint again wakes its other end.
                sim.stale_joints.extend(&body.joints);
            }
            if stale.shape {
                world.entity_mut(twin.entity).insert(mass(body));
                twin.colliders.rebuild(world, sim, body, twin.entity, stale_chunks);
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
        let (entity, wanted) = (twin.entity, margins::wanted(body));
        wake(world, entity);
        set_velocity(world, entity, body.velocity, body.spin);
        twin.colliders.look_ahead(world, body.velocity * DT, wanted);
        if let Some(margin) = world.get_mut(entity) {
            margins::set(mirror, entity, margin, wanted);
        }
    }
    if is_reshaped {
        super::layers::assign(world, sim, mirror, id);
    }
}

pub(super) fn set_velocity(world: &mut World, entity: Entity, velocity: Vec3, spin: Vec3) {
    world.entity_mut(entity).insert((LinearVelocity(velocity), AngularVelocity(spin)));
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
