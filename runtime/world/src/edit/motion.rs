//! Moving, pushing and freezing bodies.

use glam::Vec3;
use sunder_core::Pose;

use super::Transaction;
use crate::ext::*;
use crate::{BodyId, Change, DT, Dirty, limits};

/// Shortens a vector to `most`, also when its length overflows. What is not a number becomes zero.
pub fn capped(vector: Vec3, most: f32) -> Vec3 {
    if vector.is_finite() { vector.as_dvec3().clamp_length_max(f64::from(most)).as_vec3() } else { Vec3::ZERO }
}

impl Transaction<'_> {
    /// Moves a body at once, keeping its velocity.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) {
        self.world.bodies[id].pose = pose;
        self.mark_dirty(id, Dirty::POSE);
    }

    /// Sets a body's velocity and spin, within their limits. A static body stays still, unless it is kinematic.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) {
        let body = &mut self.world.bodies[id];
        if !body.is_static() || body.kinematic {
            let spin = if body.lock_rotation { Vec3::ZERO } else { spin };
            (body.velocity, body.spin) = (capped(velocity, limits::SPEED), capped(spin, limits::SPIN));
            self.mark_dirty(id, Dirty::VELOCITY);
        }
    }

    /// Adds to a body's velocity and spin, within their limits. A static or kinematic body is left as it is.
    #[inline]
    pub fn add_velocity(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) {
        let body = &self[id];
        if !body.is_static() {
            self.set_velocity(id, body.velocity + velocity, body.spin + spin);
        }
    }

    /// Gives a body an impulse in N·s at a point of the world. A load-bearing body feels it as a force over a tick.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, point: Vec3) {
        self.log_force(id, impulse / DT, point);
        let body = &self[id];
        self.add_velocity(id, impulse / body.mass(), body.spin_from((point - body.center()).cross(impulse)));
    }

    /// Pushes a body through the next tick with a force in N, at a point of the world or else at its centre.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3, point: Option<Vec3>) {
        point.into_iter().for_each(|point| self.log_force(id, force, point));
        let body = &mut self.world.bodies[id];
        body.force.0 += force;
        let arm = point.map_or(Vec3::ZERO, |point| point - body.center());
        self.apply_torque(id, arm.cross(force));
    }

    /// Applies a torque in N·m for the next tick.
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) {
        self.world.bodies[id].force.1 += torque;
        self.world.forced.insert(id);
    }

    fn log_force(&mut self, id: BodyId, force: Vec3, point: Vec3) {
        let body = &self[id];
        if body.inherited.is_load_bearing {
            let (point, force) = (body.pose.inverse_point(point), body.pose.rotation.inverse() * force);
            self.log(Change::Force { body: id, point, force });
        }
    }

    /// Makes a body rubble. Any change to it undoes that.
    pub fn freeze(&mut self, id: BodyId) {
        self.mark_dirty(id, Dirty::VELOCITY);
        let body = &mut self.world.bodies[id];
        (body.velocity, body.spin, body.asleep, body.rest.is_frozen) = (Vec3::ZERO, Vec3::ZERO, true, true);
    }

    /// Lets a body that is rubble move again. Any other is left as it is.
    pub fn unfreeze(&mut self, id: BodyId) {
        if self.body(id).is_some_and(|body| body.rest.is_frozen) {
            self.mark_dirty(id, Dirty::VELOCITY);
        }
    }

    /// Sets [`RestState::mean_speed`](crate::RestState::mean_speed).
    #[inline]
    pub fn set_mean_speed(&mut self, id: BodyId, speed: f32) {
        self.world.bodies[id].rest.mean_speed = Some(speed);
    }

    /// Sets [`RestState::is_scripted`](crate::RestState::is_scripted).
    #[inline]
    pub fn mark_scripted(&mut self, id: BodyId) {
        self.world.bodies[id].rest.is_scripted = true;
    }
}
