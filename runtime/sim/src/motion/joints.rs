//! Joints, as the solver takes them.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use sunder_core::Pose;
use sunder_dynamics::{self as dynamics, BodyIndex, JointLoad, JointState, Motor, Solver};
use sunder_world::ext::*;
use sunder_world::tolerances::SKIN;
use sunder_world::{BodyId, Joint, JointId, JointKind, World};

use super::Proxies;

/// A joint as it was when the step began.
#[derive(Clone, Serialize, Deserialize)]
struct Link {
    bodies: [BodyId; 2],
    state: JointState,
    /// The anchors, each in its body's frame.
    #[serde(skip)]
    frames: [Pose; 2],
    /// Its number in the solver, if it is in this step.
    #[serde(skip)]
    solved_as: Option<usize>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Joints(BTreeMap<JointId, Link>);

impl Joints {
    /// The two bodies of each.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [BodyId; 2]> + '_ {
        self.0.values().map(|link| link.bodies)
    }

    /// The wheels that are awake, in order, each with its axle.
    pub(super) fn tyres(&self, world: &World, proxies: &Proxies) -> Vec<(BodyId, Vec3)> {
        let wheels = self.0.iter().filter(|(id, _)| world.alive(**id) && world[**id].kind == JointKind::Wheel);
        let axle = |(_, link): (_, &Link)| {
            let tyre = proxies.get(link.bodies[1]).filter(|tyre| tyre.is_awake)?;
            Some((tyre.id, tyre.pose.rotation * link.frames[1].rotation * Vec3::X))
        };
        let mut tyres: Vec<_> = wheels.filter_map(axle).collect();
        tyres.sort_by_key(|it| it.0);
        tyres
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = JointId> + '_ {
        self.0.keys().copied()
    }

    /// Follows the joints that have changed, and gives the bodies that they had or have.
    pub(super) fn sync(&mut self, world: &World, changed: BTreeSet<JointId>) -> Vec<BodyId> {
        let mut touched = Vec::new();
        for id in changed {
            let old = self.0.remove(&id);
            touched.extend(old.iter().flat_map(|old| old.bodies));
            let Some(bodies) = world.alive(id).then(|| world.joined(id)).filter(|[a, b]| a != b) else { continue };
            let state = old.filter(|old| old.bodies == bodies).map(|old| old.state).unwrap_or_default();
            let mut frames = [0, 1].map(|side| world[world[id].parts()[side]].pose() * world[id].frames()[side]);
            if world[id].steer != 0.0 {
                frames[0].rotation *= Quat::from_rotation_y(world[id].steer);
            }
            self.0.insert(id, Link { bodies, state, frames, solved_as: None });
            touched.extend(bodies);
        }
        touched
    }

    /// Gives the solver those that are awake.
    pub(super) fn add_to(&mut self, solver: &mut Solver, world: &World, proxies: &Proxies) {
        let mut count = 0;
        for (&id, link) in &mut self.0 {
            let bodies = link.bodies.map(|id| &proxies[id]);
            let is_awake = bodies.iter().any(|body| body.is_awake);
            link.solved_as = (is_awake && world.alive(id)).then_some(count);
            if link.solved_as.is_none() {
                continue;
            }
            // The frame of the solver's static body is the world's.
            let frames = [0, 1].map(|side| match bodies[side].index == BodyIndex::STATIC {
                true => (bodies[side].pose * link.frames[side], Vec3::ZERO),
                false => (link.frames[side], bodies[side].local_center),
            });
            let joint = &world[id];
            solver.add_joint(dynamics::Joint {
                bodies: bodies.map(|body| body.index),
                anchors: frames.map(|(frame, center)| frame.position - center),
                frames: frames.map(|(frame, _)| frame.rotation),
                kind: kind(joint),
                limits: joint.limits(),
                motor: motor(joint),
                max_force: joint.max_force,
                max_torque: joint.max_torque,
                state: JointState { position: joint.position(), ..link.state },
            });
            count += 1;
        }
    }

    /// Keeps what each holds for the next step, and gives what each did in this one. One that sleeps, or has gone to another
    /// body within the step, is left out.
    pub(super) fn read(&mut self, solver: &Solver, world: &World) -> Vec<(JointId, JointLoad, f32)> {
        let result = |(&id, link): (&JointId, &mut Link)| {
            let nth = link.solved_as.filter(|_| world.alive(id) && world.joined(id) == link.bodies)?;
            let (load, state) = solver.joint_load(nth);
            let (force, torque) = load.broke_at.unwrap_or((load.force.length(), load.torque.length()));
            (state.position + state.speed + force + torque).is_finite().then(|| link.state = state)?;
            Some((id, load, state.position))
        };
        self.0.iter_mut().filter_map(result).collect()
    }

    /// The bodies of those whose motors have somewhere to go, however slowly.
    pub(super) fn driven<'a>(&'a self, world: &'a World) -> impl Iterator<Item = [BodyId; 2]> + 'a {
        let solved = self.0.iter().filter(|(_, link)| link.solved_as.is_some());
        solved.filter(|&(&id, _)| world.alive(id) && is_driving(&world[id])).map(|(_, link)| link.bodies)
    }
}

fn kind(joint: &Joint) -> dynamics::JointKind {
    match joint.kind {
        JointKind::Rod => dynamics::JointKind::Rod,
        JointKind::Rope => dynamics::JointKind::Rope,
        JointKind::Fixed => dynamics::JointKind::Fixed,
        JointKind::Hinge => dynamics::JointKind::Hinge,
        JointKind::Slider => dynamics::JointKind::Slider,
        JointKind::Ball => dynamics::JointKind::Ball { swing: joint.swing() },
        JointKind::Wheel => dynamics::JointKind::Wheel { stiffness: joint.stiffness(), damping: joint.damping() },
        JointKind::Spring => dynamics::JointKind::Spring { stiffness: joint.stiffness(), damping: joint.damping() },
    }
}

fn motor(joint: &Joint) -> Option<Motor> {
    let motor = joint.motor.as_ref()?;
    let is_spring = motor.stiffness.is_some() || motor.damping.is_some();
    Some(Motor {
        speed: if is_spring && motor.target.is_some() { 0.0 } else { motor.speed },
        target: motor.target,
        max_force: motor.max_force,
        spring: is_spring.then(|| (motor.stiffness.unwrap_or(0.0), motor.damping.unwrap_or(0.0))),
    })
}

fn is_driving(joint: &Joint) -> bool {
    let Some(motor) = motor(joint) else { return false };
    let has_speed = motor.speed != 0.0 || motor.spring.is_none() && !joint.kind.has_length();
    let limits = joint.limits().filter(|_| joint.kind != JointKind::Wheel);
    let (least, greatest) = limits.unwrap_or((if joint.kind.has_length() { 0.0 } else { f32::MIN }, f32::MAX));
    let way = if motor.speed == 0.0 { joint.position() } else { motor.speed * f32::MAX };
    has_speed && (motor.target.unwrap_or(way).clamp(least, greatest) - joint.position()).abs() > SKIN
}
