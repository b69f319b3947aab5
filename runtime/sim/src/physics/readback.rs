//! Reading avian's step back into the rows.

use std::cell::RefCell;
use std::collections::BTreeMap;

use avian3d::prelude::*;
use bevy::prelude::*;
use sunder_core::Pose;

use super::{Mirror, Moving, bodies, contacts, guests, joints, margins, wake, with_rows};
use crate::body::Stale;
use crate::motion::capped;
use crate::{BodyId, Rules, Sim, limits};

/// With no gravity nothing settles, so a body that moves at all must not be put to sleep, m/s and rad/s.
const ADRIFT: f32 = 1e-3;

/// Ticks after which a piece may sleep though it still trembles, as thin ones in a heap do for ever.
const SETTLED: u64 = 240;

/// The motion of an entity.
#[derive(Clone, Copy)]
struct Motion {
    pose: Pose,
    center: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

impl Motion {
    fn of(world: &World, entity: Entity) -> Option<Motion> {
        let pose = Pose::new(world.get::<Position>(entity)?.0, world.get::<Rotation>(entity)?.0);
        let center = pose.point(world.get::<ComputedCenterOfMass>(entity)?.0);
        Some(Motion {
            pose,
            center,
            velocity: world.get::<LinearVelocity>(entity)?.0,
            spin: world.get::<AngularVelocity>(entity)?.0,
        })
    }

    fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center)
    }

    fn is_sane(&self) -> bool {
        let finite = self.pose.rotation.is_finite() && self.velocity.is_finite() && self.spin.is_finite();
        finite && self.pose.position.abs().cmplt(Vec3::splat(limits::EXTENT)).all()
    }
}

/// A row that changed inside the step. For the rest of that step it is still matter of the entity that it was
/// part of, and takes whatever the solver does to that.
pub(super) struct Carried {
    id: BodyId,
    entity: Entity,
    before: Motion,
}

/// Gives the solver the velocities that contact hits left, and notes what carries each changed row.
pub(super) fn carry(world: &mut World, sim: &Sim, mirror: &mut Mirror) {
    let changed = || sim.stale_bodies.iter().map(|&id| (id, &sim.bodies[id])).filter(|(_, body)| body.alive);
    for (id, body) in changed() {
        let twin = mirror.twins.get(&id).filter(|twin| !twin.fixed);
        if let Some((twin, old)) = twin.and_then(|twin| Some((twin, Motion::of(world, twin.entity)?))) {
            bodies::set_velocity(world, twin.entity, body.velocity_at(old.center), body.spin);
        }
    }
    for (id, _) in changed() {
        let mut line = std::iter::successors(Some(id), |&id| sim.bodies.get(id)?.parent);
        let Some((root, twin)) = line.find_map(|id| Some((id, mirror.twins.get(&id)?))) else { continue };
        if sim.alive(root) && !twin.fixed {
            mirror.carried.extend(Motion::of(world, twin.entity).map(|before| Carried {
                id,
                entity: twin.entity,
                before,
            }));
        }
    }
}

fn set_down(world: &World, sim: &mut Sim, carried: Carried) {
    let Carried { id, entity, before } = carried;
    let Some(after) = Motion::of(world, entity).filter(Motion::is_sane) else { return };
    let body = &mut sim.bodies[id];
    let own = body.velocity - before.velocity_at(body.center());
    body.pose = after.pose * (before.pose.inverse() * body.pose);
    body.pose.rotation = body.pose.rotation.normalize();
    body.velocity = after.velocity_at(body.center()) + own;
    body.spin += after.spin - before.spin;
    sim.reindex(id);
}

type State = (
    (Entity, &'static mut Moving, &'static mut CollisionMargin),
    (&'static Position, &'static Rotation, &'static LinearVelocity, &'static AngularVelocity),
    Option<(&'static mut SleepTimer, &'static mut SleepThreshold)>,
    Has<Sleeping>,
);

fn read_bodies(mut sim: ResMut<Sim>, mut mirror: ResMut<Mirror>, mut bodies: Query<State>) {
    let sim = &mut *sim;
    let mut lost = Vec::new();
    mirror.awake = 0;
    for ((entity, mut moving, margin), (position, rotation, velocity, spin), rest, asleep) in &mut bodies {
        let (timer, threshold) = rest.unzip();
        if asleep && moving.asleep {
            continue;
        }
        moving.asleep = asleep;
        mirror.awake += usize::from(!asleep);
        let (id, pose) = (moving.id, Pose::new(position.0, rotation.0));
        let body = &mut sim.bodies[id];
        body.asleep = asleep;
        if body.stale != Stale::default() {
            continue;
        }
        if !(Motion { pose, center: Vec3::ZERO, velocity: velocity.0, spin: spin.0 }).is_sane() {
            lost.push(id);
            continue;
        }
        body.pose = pose;
        (body.velocity, body.spin) = if asleep { Default::default() } else { (velocity.0, spin.0) };
        margins::set(&mut mirror, entity, margin, margins::wanted(body));
        if let Some(debris) = body.debris.as_mut().filter(|_| !asleep) {
            debris.ghost = debris.ghost.filter(|last| last + 2 > sim.tick);
        }
        if let Some(mut threshold) =
            threshold.filter(|_| body.debris.is_some() && sim.tick >= body.born + SETTLED && !moving.settled)
        {
            moving.settled = true;
            (threshold.linear, threshold.angular) = (threshold.linear * 3.0, threshold.angular * 6.0);
        }
        let (speed, turning) = (velocity.length_squared(), spin.length_squared());
        if speed > limits::SPEED * limits::SPEED || turning > limits::SPIN * limits::SPIN {
            sim.accelerate(id, capped(velocity.0, limits::SPEED) - velocity.0, Vec3::ZERO);
        }
        if let Some(mut timer) = timer.filter(|timer| timer.0 > 0.0 && !asleep && speed.max(turning) > ADRIFT * ADRIFT)
            && sim.gravity_on(&sim.bodies[id]) == Vec3::ZERO
        {
            timer.0 = 0.0;
        }
        sim.reindex(id);
    }
    lost.sort_unstable();
    lost.into_iter().for_each(|id| sim.end_body(id, "expired"));
}

/// Reads poses and joint forces, and lands the hits that only the solver could show.
pub(crate) fn pull(world: &mut World, rules: &dyn Rules) {
    world.run_system_cached(read_bodies).expect("the plugin added what the system reads");
    with_rows(world, |world, sim, mirror| {
        std::mem::take(&mut mirror.carried).into_iter().for_each(|carried| set_down(world, sim, carried));
        guests::catch_up(world, sim, mirror);
        let graph = world.resource::<ContactGraph>();
        for fall in std::mem::take(&mut mirror.falls) {
            sim.crush_under_weight(rules, &fall, &contacts::patches(graph, mirror, sim, fall.body));
        }
        let known = RefCell::new(BTreeMap::new());
        let presses = |id| known.borrow_mut().entry(id).or_insert_with(|| contacts::presses(graph, mirror, id)).clone();
        sim.after_solver(rules, &presses);
        super::crowding::enforce(graph, sim, mirror);

        for (&id, &(entity, bodies)) in &mirror.joints {
            // A joint that changed hands in this step was solved against its old body.
            let changed = !sim.alive(id) || sim.joined(&sim.joints[id]) != bodies;
            // A sleeping one is not solved at all, and carries what it last did.
            let idle = changed || bodies.iter().any(|&body| sim.bodies[body].asleep);
            let Some(forces) = world.get::<JointForces>(entity).filter(|_| !idle) else { continue };
            let carried = joints::carried(sim, &sim.joints[id], forces);
            let joint = &mut sim.joints[id];
            (joint.force, joint.torque) = carried;
            if joint.motor.is_some() {
                bodies.iter().for_each(|body| wake(world, mirror.twins[body].entity));
            }
            sim.load_joint(rules, id);
        }
        super::supports::report(world.resource(), sim, mirror);
        guests::leave(world, sim, mirror);
    });
}
