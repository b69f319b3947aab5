//! The methods that change the world.

use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{Assembly, BodyDef, Diagnostic, Key, MAX_WORDS, Name, Node, Overrides, PartDef};
use sunder_core::Pose;
use sunder_world::{
    BodyId, BondId, Handle, JointDef, JointId, MotorDef, PartId, RoundId, Scope, Target, ZoneDef, ZoneId,
};

use super::{Outcome, Rules, Sim};
use crate::blast::BlastDef;
use crate::cutting::{self, BoreDef, StrikeDef};
use crate::damage;
use crate::edit::{Edit, Editor};
use crate::event::{Reason, events};
use crate::limits;
use crate::round::RoundDef;

impl Sim {
    /// Spawns a body, or refuses it whole.
    pub fn spawn(&mut self, def: &BodyDef) -> Result<BodyId, Vec<Diagnostic>> {
        let assembly = self.catalog().assemble(def)?;
        self.spawn_assembly(assembly, def).map_err(|problem| vec![problem])
    }

    /// Spawns what `def` was assembled into.
    pub(super) fn spawn_assembly(&mut self, assembly: Assembly, def: &BodyDef) -> Result<BodyId, Diagnostic> {
        self.spawns.admit(&self.world, &assembly)?;
        let body = self.edit(|edit| edit.world.spawn(assembly, def.blueprint.as_ref().map(|id| id.value.clone())))?;
        self.spawns.count();
        for body in self.world.spawned_with(body) {
            self.events.raise(&self.world, events::Spawn { body, name: self.world[body].name().cloned() });
        }
        Ok(body)
    }

    /// Removes a thing, with no pieces and no `break` or `jointBreak`. A dead one is left as it is.
    pub fn despawn(&mut self, handle: impl Into<Handle>) {
        match handle.into() {
            handle if !self.alive(handle) => {}
            Handle::Body(id) => self.edit(|edit| edit.remove_body(id, Reason::Despawned)),
            Handle::Part(id) => self.edit(|edit| edit.remove_part(id, Reason::Despawned)),
            Handle::Joint(id) => self.edit(|edit| edit.world.remove_joint(id)),
            Handle::Bond(id) => self.edit(|edit| edit.break_bond(id, None, 1.0)),
            Handle::Zone(id) => self.edit(|edit| edit.world.remove_zone(id)),
            Handle::Player(_) => {}
            Handle::Round(id) => self.rounds.remove(&mut self.world.edit(), id),
        }
    }

    /// Adds a part to a body, placed in the body's frame. It bonds wherever link points meet or faces touch.
    pub fn weld(&mut self, id: BodyId, def: &PartDef) -> Result<PartId, Vec<Diagnostic>> {
        let part = self.edit(|edit| edit.world.weld(id, def))?;
        self.events.raise(&self.world, events::Weld { body: id, part });
        Ok(part)
    }

    /// Cuts a bond and gives the bodies that came off.
    pub fn cut(&mut self, bond: BondId) -> Vec<BodyId> {
        self.edit_and_split(|edit| edit.world.alive(bond).then(|| edit.break_bond(bond, Some("cut"), 1.0))).1
    }

    /// Hurts a target by `amount` in its model's unit, and gives what was absorbed. On a body of several parts
    /// the hit lands on the part nearest to `point`; with no point, the parts share it by their health.
    pub fn damage(&mut self, rules: &dyn Rules, target: Target, amount: f32, point: Option<Vec3>) -> f32 {
        damage::damage(&mut self.with_rules(rules), target, amount, point)
    }

    /// Gives back up to `amount` of what a target's live parts have lost, and returns what was restored.
    pub fn heal(&mut self, target: Target, amount: f32) -> f32 {
        self.edit(|edit| damage::heal(edit, target, amount))
    }

    /// Destroys a part, or every part of a body, whatever its durability, and gives the pieces.
    pub fn break_now(&mut self, target: Target, point: Option<Vec3>, seed: Option<u32>) -> Vec<BodyId> {
        damage::break_now(self, target, point, seed)
    }

    /// Sets off a blast in the next tick.
    pub fn blast(&mut self, def: &BlastDef) -> Result<(), Diagnostic> {
        self.blasts.add(def, self.events.cause())
    }

    /// Fires a round. It flies from the next tick on, under the world's gravity.
    pub fn fire(&mut self, def: &RoundDef) -> Result<RoundId, Diagnostic> {
        self.rounds.fire(&self.world, def, self.events.cause())
    }

    /// Breaks the bonds that a strike reaches, and gives the bodies that came off.
    /// A body from a `shape` that was not cut ahead is first cut into cells around the strike.
    pub fn strike(&mut self, id: BodyId, def: &StrikeDef) -> Result<Vec<BodyId>, Diagnostic> {
        cutting::strike(self, id, def)
    }

    /// Bores a channel, and gives the ejecta followed by whatever else came off.
    pub fn bore(&mut self, id: BodyId, def: &BoreDef) -> Result<Vec<BodyId>, Diagnostic> {
        cutting::bore(self, id, def)
    }

    /// Takes a sphere out of a solid, whatever its durability, and gives the m³ removed, crumbs included.
    pub fn carve(&mut self, body: BodyId, point: Vec3, radius: f32) -> Result<f32, Diagnostic> {
        cutting::carve(self, body, point, radius)
    }

    /// Adds a sphere to a solid, of `material` or else the body's own, and gives the m³ added.
    /// What does not touch the solid comes off as an island would.
    pub fn fill(&mut self, body: BodyId, point: Vec3, radius: f32, material: Option<Name>) -> Result<f32, Diagnostic> {
        self.edit(|edit| cutting::fill(edit, body, point, radius, material))
    }

    /// Moves a body at once, keeping its velocity. One on wheels takes along what it is joined to, as the next tick begins.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Diagnostic> {
        self.world.require(id)?;
        if pose.position != self.world[id].pose().position {
            self.world.check_crowding(pose.position)?;
        }
        self.teleports.note_move(&self.world, id);
        self.push(id, |edit| edit.world.set_pose(id, pose))
    }

    /// Sets the velocity of a body's centre and its spin. A static body stays still, unless it is kinematic.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3, spin: Vec3) -> Result<(), Diagnostic> {
        self.teleports.note_push(&self.world, id);
        self.push(id, |edit| edit.world.set_velocity(id, velocity, spin))
    }

    /// Holds a body where it is, or lets it go, anchored parts and all.
    pub fn set_static(&mut self, id: BodyId, is_static: bool) -> Result<(), Diagnostic> {
        self.world.require(id)?;
        self.push(id, |edit| edit.world.set_static(id, is_static))
    }

    /// Has a body move only at its velocity and its spin, or frees one that does.
    pub fn set_kinematic(&mut self, id: BodyId, is_kinematic: bool) -> Result<(), Diagnostic> {
        self.world.require(id)?;
        self.push(id, |edit| edit.world.set_kinematic(id, is_kinematic))
    }

    /// Gives a body an impulse in N·s, at `point` or else at its centre.
    pub fn impulse(&mut self, id: BodyId, impulse: Vec3, point: Option<Vec3>) -> Result<(), Diagnostic> {
        self.push(id, |edit| match point {
            Some(point) => edit.world.apply_impulse(id, impulse, point),
            None => edit.world.add_velocity(id, impulse / edit.world[id].mass(), Vec3::ZERO),
        })
    }

    /// Pushes a body through the next tick with a force in N, at `point` or else at its centre.
    pub fn force(&mut self, id: BodyId, force: Vec3, point: Option<Vec3>) -> Result<(), Diagnostic> {
        self.drive(id, |edit| {
            if point.is_some() {
                edit.note_load(id);
            }
            edit.world.apply_force(id, force, point);
        })
    }

    /// Applies a torque in N·m for the next tick.
    pub fn torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Diagnostic> {
        self.drive(id, |edit| edit.world.apply_torque(id, torque))
    }

    /// Runs a verb on a live body or a guest, which the governor must keep from then on, since a script cares for it.
    fn drive(&mut self, id: BodyId, verb: impl FnOnce(&mut Edit)) -> Result<(), Diagnostic> {
        if !self.world.is_present(id) {
            return Err(Handle::from(id).dead());
        }
        self.edit(|edit| {
            edit.world.mark_scripted(id);
            verb(edit);
        });
        Ok(())
    }

    /// [`Sim::drive`], for a verb that becomes the cause of the body's motion.
    fn push(&mut self, id: BodyId, verb: impl FnOnce(&mut Edit)) -> Result<(), Diagnostic> {
        self.drive(id, verb).map(|()| self.events.note_push(id))
    }

    /// Joins two bodies.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<JointId, Diagnostic> {
        self.edit(|edit| edit.world.add_joint(def))
    }

    /// Starts, changes or (with `None`) stops a joint's motor.
    pub fn set_motor(&mut self, id: JointId, motor: Option<MotorDef>) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.set_motor(id, motor))
    }

    /// Turns a wheel to the left, rad.
    pub fn set_steer(&mut self, id: JointId, angle: f32) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.set_steer(id, angle))
    }

    /// Makes a zone.
    pub fn add_zone(&mut self, def: &ZoneDef) -> Result<ZoneId, Diagnostic> {
        self.edit(|edit| edit.world.add_zone(def))
    }

    /// Sets keys in one scope.
    pub fn set(&mut self, scope: Scope, values: &Overrides) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.set(scope, values))
    }

    /// Leaves a key to the wider scopes again.
    pub fn unset(&mut self, scope: Scope, key: Key) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.unset(scope, key))
    }

    /// Leaves a key that a mod has declared to the wider scopes again.
    pub fn unset_declared(&mut self, scope: Scope, key: &Name) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.unset_declared(scope, key))
    }

    /// Queues a mod's own event. It takes `&self` because a hook, which may only read, may still emit.
    pub fn emit(&self, name: Name, data: Option<Arc<Node>>) -> Result<(), Diagnostic> {
        self.events.emit(self.world.tick(), name, data)
    }

    /// Ends the scenario as won or lost. Only the first call counts.
    pub fn finish(&mut self, outcome: Outcome) {
        if self.outcome.is_none() {
            self.events
                .raise(&self.world, events::Finish { outcome: outcome.name(), message: outcome.message.clone() });
            self.outcome = Some(outcome);
        }
    }

    /// Has a character walk at this velocity from now on, m/s.
    pub fn walk(&mut self, id: BodyId, velocity: Vec3) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.set_walk(id, velocity))
    }

    /// Has a character crouch, or stand up as soon as it has room.
    pub fn crouch(&mut self, id: BodyId, is_crouching: bool) -> Result<(), Diagnostic> {
        self.edit(|edit| edit.world.set_crouching(id, is_crouching))
    }

    /// Replaces a body's tags.
    pub fn set_tags(&mut self, id: BodyId, tags: &[Name]) -> Result<(), Diagnostic> {
        limits::check(tags.len(), MAX_WORDS, "tags of a body", "list fewer")?;
        self.world.require(id).map(|()| self.edit(|edit| edit.world.set_tags(id, tags)))
    }
}
