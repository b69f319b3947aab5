//! A game's own rigid bodies, as the rows meet them.

use std::collections::BTreeMap;
use std::sync::Arc;

use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sunder_core::parry3d::shape::SharedShape;
use sunder_core::{Pose, Shape};

use super::shared::Mirrored;
use super::{Mirror, bodies, with_rows};
use crate::guest::RigidBodyState;
use crate::{BodyId, DT, RayHit, RoundId, Sim, limits};

/// The least width of the box that stands in for a flat collider, m.
const THINNEST: f32 = 0.01;

struct Guest {
    entity: Entity,
    /// The collider that its shape was made from, if that is its only one.
    collider: Option<SharedShape>,
    /// Its velocity and spin when they were last read.
    motion: (Vec3, Vec3),
}

#[derive(Default)]
pub(super) struct Guests {
    /// Whether there can be any.
    pub welcome: bool,
    rows: BTreeMap<BodyId, Guest>,
    /// Only ever looked up.
    ids: EntityHashMap<BodyId>,
    /// Those near one of Sunder's bodies in this step, sorted.
    present: Vec<BodyId>,
    /// Those that rubble may have lain on, and that have moved or gone in this step.
    shifted: Vec<BodyId>,
}

impl Guests {
    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        self.rows.get(&id).map(|guest| guest.entity)
    }

    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.ids.get(&entity).copied()
    }

    /// Reads every guest from avian, and forgets those that are gone or have another shape.
    fn read(&mut self, world: &World, sim: &mut Sim) {
        self.rows.retain(|&id, guest| {
            let address = |shape: &SharedShape| Arc::as_ptr(&shape.0).addr();
            let same = only_collider(world, guest.entity).map(address) == guest.collider.as_ref().map(address);
            let Some(state) = state(world, guest.entity).filter(|_| same) else {
                self.ids.remove(&guest.entity);
                self.present.retain(|other| *other != id);
                sim.hide_guests(&[id]);
                sim.dismiss_guest(id);
                self.shifted.push(id);
                return false;
            };
            let row = &sim.bodies[id];
            self.shifted.extend((row.fixed && (row.pose != state.pose || state.mass.is_some())).then_some(id));
            guest.motion = (state.velocity, state.spin);
            sim.place_guest(id, state);
            true
        });
    }

    fn admit(&mut self, world: &World, sim: &mut Sim, entity: Entity) -> Option<BodyId> {
        let (state, collider) = (state(world, entity)?, only_collider(world, entity));
        let id = match collider.and_then(convex) {
            Some(shape) => sim.admit_guest(shape, Vec3::ZERO, false),
            None => {
                let (low, high) = bounds(world, entity, state.pose)?;
                sim.admit_guest(Shape::cuboid((high - low).max(Vec3::splat(THINNEST))), low.midpoint(high), true)
            }
        }?;
        self.rows.insert(id, Guest { entity, collider: collider.cloned(), motion: (state.velocity, state.spin) });
        self.ids.insert(entity, id);
        sim.place_guest(id, state);
        Some(id)
    }

    /// Gives avian what hits have done to the guests' velocities.
    fn write(&mut self, world: &mut World, sim: &Sim) {
        for id in &self.present {
            let (Some(guest), body) = (self.rows.get_mut(id), &sim.bodies[*id]) else { continue };
            if std::mem::replace(&mut guest.motion, (body.velocity, body.spin)) != (body.velocity, body.spin) {
                bodies::set_velocity(world, guest.entity, body.velocity, body.spin);
            }
        }
    }
}

/// The bodies of a pair, if one is Sunder's and the other a guest that it can push.
pub(super) fn meeting(mirror: &Mirror, pair: &ContactPair) -> Option<[BodyId; 2]> {
    let (a, b) = (pair.body1?, pair.body2?);
    let guest = |entity| {
        let present = |id: &BodyId| pair.generates_constraints() && mirror.guests.present.binary_search(id).is_ok();
        mirror.guests.body(entity).filter(present)
    };
    match (mirror.owners.get(&a), mirror.owners.get(&b)) {
        (Some(&own), None) => Some([own, guest(b)?]),
        (None, Some(&own)) => Some([guest(a)?, own]),
        _ => None,
    }
}

/// Before contacts are judged: brings in each of the game's bodies that is near one of Sunder's.
pub(super) fn arrive(world: &World, sim: &mut Sim, mirror: &mut Mirror) {
    let Mirror { guests, owners, .. } = mirror;
    if !guests.welcome {
        return;
    }
    guests.read(world, sim);
    let pairs = world.resource::<ContactGraph>().iter_active();
    for pair in pairs.filter(|pair| pair.generates_constraints() && !pair.manifolds.is_empty()) {
        let (Some(a), Some(b)) = (pair.body1, pair.body2) else { continue };
        let entity = match (owners.contains_key(&a), owners.contains_key(&b)) {
            (true, false) => b,
            (false, true) => a,
            _ => continue,
        };
        let id = guests.body(entity).or_else(|| guests.admit(world, sim, entity));
        guests.present.extend(id);
    }
    guests.present.sort_unstable();
    guests.present.dedup();
    guests.present.iter().for_each(|&id| sim.set_present(id, true));
}

/// Before the solver: a guest that broke through has paid only for what resisted it.
pub(super) fn pay(world: &mut World, sim: &Sim, mirror: &mut Mirror) {
    mirror.guests.write(world, sim);
}

/// After the solver, for the hits that only it could show.
pub(super) fn catch_up(world: &World, sim: &mut Sim, mirror: &mut Mirror) {
    mirror.guests.read(world, sim);
}

/// Before any handler runs.
pub(super) fn leave(world: &mut World, sim: &mut Sim, mirror: &mut Mirror) {
    if !mirror.guests.present.is_empty() {
        mirror.guests.write(world, sim);
        sim.hide_guests(&std::mem::take(&mut mirror.guests.present));
    }
    // This unfreezes debris whose support has moved or gone.
    sim.stale_bodies.append(&mut mirror.guests.shifted);
}

/// Before a tick: notes where rounds will run into the game's bodies.
pub(super) fn stop_rounds(world: &mut World) {
    let found = world.run_system_cached(sight_rounds).expect("the plugin added what the system reads");
    with_rows(world, |world, sim, Mirror { guests, .. }| {
        sim.hosting.walls.clear();
        for Sighting { round, entity, point, normal, time } in found {
            let Some(body) = guests.body(entity).or_else(|| guests.admit(world, sim, entity)) else { continue };
            let Some(part) = sim.bodies[body].members().next() else { continue };
            sim.hosting.walls.insert(round, RayHit { body, part, point, normal, distance: time });
        }
    });
}

struct Sighting {
    round: RoundId,
    entity: Entity,
    point: Vec3,
    normal: Vec3,
    time: f32,
}

fn sight_rounds(
    sim: Res<Sim>,
    space: SpatialQuery,
    colliders: Query<(&ColliderOf, &Collider, &Position, &Rotation), Without<Sensor>>,
    own: Query<(), With<Mirrored>>,
) -> Vec<Sighting> {
    let sight = |(round, row): (RoundId, &crate::Round)| {
        let from = row.position;
        let (way, speed) = Dir3::new_and_length(row.velocity + sim.gravity() * DT / 2.0).ok()?;
        // A round leaves the collider that it was fired from inside.
        let stops = |entity| {
            let found = colliders.get(entity).ok().filter(|(of, ..)| !own.contains(of.body));
            found.is_some_and(|(_, shape, position, rotation)| !shape.contains_point(*position, *rotation, from))
        };
        let hit = space.cast_ray_predicate(from, way, speed * DT, true, &SpatialQueryFilter::DEFAULT, &stops)?;
        let entity = colliders.get(hit.entity).ok()?.0.body;
        Some(Sighting {
            round,
            entity,
            point: from + way * hit.distance,
            normal: hit.normal,
            time: hit.distance / speed,
        })
    };
    sim.rounds().filter_map(sight).collect()
}

fn state(world: &World, entity: Entity) -> Option<RigidBodyState> {
    let entity = world.get_entity(entity).ok()?;
    let kind = *entity.get::<RigidBody>()?;
    let pose = Pose::new(entity.get::<Position>()?.0, entity.get::<Rotation>()?.0);
    let velocity = entity.get::<LinearVelocity>().filter(|_| !kind.is_static()).map_or(Vec3::ZERO, |it| it.0);
    let spin = entity.get::<AngularVelocity>().filter(|_| !kind.is_static()).map_or(Vec3::ZERO, |it| it.0);
    let mass = || {
        let kg = Some(entity.get::<ComputedMass>()?.value()).filter(|kg| kg.is_normal())?;
        let inertia = entity.get::<ComputedAngularInertia>()?.tensor().to_mat3();
        let inertia = if inertia.is_finite() { inertia } else { Mat3::ZERO };
        Some(sunder_core::Mass::rigid(kg, entity.get::<ComputedCenterOfMass>()?.0, inertia))
    };
    let sane = pose.position.is_finite() && pose.rotation.is_finite() && velocity.is_finite() && spin.is_finite();
    sane.then(|| RigidBodyState { pose, velocity, spin, mass: mass().filter(|_| kind.is_dynamic()) })
}

fn only_collider(world: &World, entity: Entity) -> Option<&SharedShape> {
    let own = world.get::<RigidBodyColliders>(entity)?.iter().eq([entity]);
    world.get::<Collider>(entity).filter(|_| own).map(Collider::shape_scaled)
}

/// A convex collider as a shape. A ball and a box are exact; the rest are hulls of their extremes.
fn convex(collider: &SharedShape) -> Option<Shape> {
    if let Some(ball) = collider.as_ball() {
        return (ball.radius > 0.0).then(|| Shape::sphere(ball.radius));
    }
    if let Some(cuboid) = collider.as_cuboid() {
        return (cuboid.half_extents.min_element() > 0.0).then(|| Shape::cuboid(cuboid.half_extents * 2.0));
    }
    let support = collider.as_support_map()?;
    let directions =
        (0..27).map(|n| IVec3::new(n % 3, n / 3 % 3, n / 9) - 1).filter_map(|way| way.as_vec3().try_normalize());
    let points: Vec<_> = directions.map(|way| support.local_support_point(way)).collect();
    Shape::hull(&points).ok()
}

/// The corners of a box around all of a body's colliders, in its own frame.
fn bounds(world: &World, entity: Entity, pose: Pose) -> Option<(Vec3, Vec3)> {
    let corners = world.get::<RigidBodyColliders>(entity)?.iter().filter_map(|collider| {
        let place = Pose::new(world.get::<Position>(collider)?.0, world.get::<Rotation>(collider)?.0);
        let around = world.get::<Collider>(collider)?.shape_scaled().compute_aabb(&(pose.inverse() * place).into());
        let far = Vec3::splat(limits::EXTENT);
        Some((around.mins.max(-far), around.maxs.min(far)))
    });
    corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
