//! The verbs that move a body.

use bevy::math::Vec3;
use sunder_content::Diagnostic;
use sunder_core::Pose;

use crate::{BodyId, Sim, limits};

/// Shortens a vector to `most`, also when its length overflows. What is not a number becomes zero.
pub(crate) fn capped(vector: Vec3, most: f32) -> Vec3 {
    if vector.is_finite() { vector.as_dvec3().clamp_length_max(f64::from(most)).as_vec3() } else { Vec3::ZERO }
}

impl Sim {
    /// Moves a body at once, keeping its velocity.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Diagnostic> {
        self.take_hold(id)?;
        if pose.position != self.bodies[id].pose.position {
            self.check_spot(pose.position)?;
        }
        self.bodies[id].pose = pose;
        self.note_push(id);
        self.mark_dirty(id, |stale| stale.pose = true);
        Ok(())
    }

    /// Sets the velocity of a body's centre and its spin. A static body stays still.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) -> Result<(), Diagnostic> {
        self.take_hold(id)?;
        self.set_motion(id, velocity, spin);
        self.note_push(id);
        Ok(())
    }

    /// Gives a body an impulse in N·s, at `point` or else at its centre.
    pub fn impulse(&mut self, id: BodyId, impulse: Vec3, point: Option<Vec3>) -> Result<(), Diagnostic> {
        self.take_hold(id)?;
        match point {
            Some(point) => self.shove(id, impulse, point),
            None => self.accelerate(id, impulse / self.bodies[id].mass(), Vec3::ZERO),
        }
        self.note_push(id);
        Ok(())
    }

    /// Pushes a body through the next tick with a force in N, at `point` or else at its centre.
    pub fn force(&mut self, id: BodyId, force: Vec3, point: Option<Vec3>) -> Result<(), Diagnostic> {
        self.require(id)?;
        point.into_iter().for_each(|point| self.load_at(id, force, point));
        let body = &mut self.bodies[id];
        body.force.0 += force;
        let arm = point.map_or(Vec3::ZERO, |point| point - body.center());
        self.torque(id, arm.cross(force))
    }

    /// Turns a body through the next tick with a torque in N·m.
    pub fn torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Diagnostic> {
        self.take_hold(id)?;
        self.bodies[id].force.1 += torque;
        self.forced.insert(id);
        Ok(())
    }

    /// A live body that a script handles is one that it cares for, and the governor must keep.
    fn take_hold(&mut self, id: BodyId) -> Result<(), Diagnostic> {
        self.require(id).map(|()| self.bodies[id].standing.kept = true)
    }

    pub(crate) fn shove(&mut self, id: BodyId, impulse: Vec3, point: Vec3) {
        self.load_at(id, impulse / crate::DT, point);
        let body = &self.bodies[id];
        self.accelerate(id, impulse / body.mass(), body.spin_from((point - body.center()).cross(impulse)));
    }

    pub(crate) fn accelerate(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) {
        let body = &self.bodies[id];
        self.set_motion(id, body.velocity + velocity, body.spin + spin);
    }

    /// Within the limits of speed and spin. A static body stays still.
    fn set_motion(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) {
        let body = &mut self.bodies[id];
        if !body.is_static() {
            (body.velocity, body.spin) = (capped(velocity, limits::SPEED), capped(spin, limits::SPIN));
            self.mark_dirty(id, |stale| stale.velocity = true);
        }
    }
}
