//! Joints between bodies. Each end belongs to a part, and follows that part through splits and breaks.

use std::sync::Arc;

use bevy::math::{Quat, Vec3};
use sunder_content::{Diagnostic, Node, choice, record};
use sunder_core::Pose;

use crate::{BodyId, JointId, PartId, Sim, Target, events, limits};

choice! {
    /// What a joint allows.
    pub enum JointKind {
        /// Holds the anchors at `length`.
        Rod = "rod",
        /// Holds the anchors within `length`.
        Rope = "rope",
        /// Allows no motion.
        Fixed = "fixed",
        /// Allows turning about `axis`.
        Hinge = "hinge",
        /// Allows sliding along `axis`.
        Slider = "slider",
        /// Allows turning any way.
        Ball = "ball",
        /// Pulls the anchors toward `length`.
        Spring = "spring",
    }
}

impl JointKind {
    /// Whether it spans a length, rather than meeting at a point.
    pub fn has_length(self) -> bool {
        matches!(self, JointKind::Rod | JointKind::Rope | JointKind::Spring)
    }
}

record! {
    /// Drives a hinge, a slider, or the length of a rod or rope.
    pub struct MotorDef("a motor") {
        /// rad/s for a hinge, otherwise m/s. With a `target`, the fastest that a rod or rope changes.
        speed: f32 = 0.0; in -1e3..=1e3,
        /// The angle, offset or length to go to and hold.
        target: Option<f32>; in -1e6..=1e6,
        /// The most it can exert: N·m for a hinge, otherwise N.
        max_force: f32 = f32::INFINITY; in 1e-6..=f32::INFINITY,
    }
}

record! {
    /// A joint between two bodies.
    pub struct JointDef("a joint") {
        /// What it allows.
        r#type: JointKind,
        /// One end.
        a: Target,
        /// The other end.
        b: Target,
        /// Where it holds `a`. By default the centre of `a`; for a joint that meets at a point, `anchorB` if given.
        anchor_a: Option<Vec3>,
        /// Where it holds `b`. By default the centre of `b`; for a joint that meets at a point, `anchorA`.
        anchor_b: Option<Vec3>,
        /// Of a hinge or a slider, or the middle of a ball joint's cone.
        axis: Vec3 = Vec3::Y,
        /// Of a rod, rope or spring, m. By default the present distance.
        length: Option<f32>; in 0.0..=1e6,
        /// The force that breaks it, N.
        max_force: Option<f32>; in 0.0..=f32::INFINITY,
        /// With `area`, another way to give `maxForce`, Pa.
        tensile: Option<f32>; in 0.0..=1e15,
        /// Its cross-section, m².
        area: Option<f32>; in 0.0..=1e6,
        /// The torque that breaks it, N·m.
        max_torque: Option<f32>; in 0.0..=f32::INFINITY,
        /// Least and greatest: angle of a hinge, offset of a slider, twist of a ball joint, length of a rod.
        limits: Option<Vec<f32>>,
        /// The greatest angle between a ball joint's sides and `axis`, rad.
        swing: Option<f32>; in 0.0..=std::f32::consts::PI,
        /// Of a spring, N/m. By default 1000.
        stiffness: Option<f32>; in 1e-3..=1e12,
        /// Of a spring, N·s/m.
        damping: Option<f32>; in 0.0..=1e12,
        /// Drives a hinge, a slider, a rod or a rope.
        motor: Option<MotorDef>,
        /// Whether the two bodies collide. By default only across a rod, rope or spring.
        collide: Option<bool>,
        /// Any data; `jointBreak` hands it back.
        user_data: Option<Node>,
    }
}

impl JointDef {
    fn check(&self) -> Result<(), Diagnostic> {
        use JointKind::{Ball, Hinge, Rod, Rope, Slider, Spring};
        let fields: [(&str, bool, &[JointKind]); 6] = [
            ("length", self.length.is_some(), &[Rod, Rope, Spring]),
            ("limits", self.limits.is_some(), &[Hinge, Slider, Ball, Rod]),
            ("swing", self.swing.is_some(), &[Ball]),
            ("stiffness", self.stiffness.is_some(), &[Spring]),
            ("damping", self.damping.is_some(), &[Spring]),
            ("motor", self.motor.is_some(), MOTORISED),
        ];
        for (field, _, kinds) in fields.into_iter().filter(|(_, given, _)| *given) {
            takes(self.r#type, field, kinds)?;
        }
        let refuse = |cause: &str, remedy: &str| Err(Diagnostic::error(cause).help(remedy));
        if self.tensile.is_some() != self.area.is_some() || self.tensile.is_some() && self.max_force.is_some() {
            return refuse("the joint's limit is unclear", "give `maxForce`, or both `tensile` and `area`");
        }
        if self.limits.as_ref().is_some_and(|limits| limits.len() != 2 || limits[0] > limits[1]) {
            return refuse("`limits` is not a range", "give { least, greatest }");
        }
        if self.axis.try_normalize().is_none() {
            return refuse("`axis` has no direction", "give a vector that is not zero");
        }
        Ok(())
    }
}

const MOTORISED: &[JointKind] = &[JointKind::Hinge, JointKind::Slider, JointKind::Rod, JointKind::Rope];

fn takes(kind: JointKind, field: &str, kinds: &[JointKind]) -> Result<(), Diagnostic> {
    if kinds.contains(&kind) {
        return Ok(());
    }
    let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
    Err(Diagnostic::error(format!("a {} joint has no `{field}`", kind.name()))
        .help(format!("these have: {}", names.join(", "))))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub part: PartId,
    /// The anchor in the part's frame, turned so that X is the joint's axis.
    pub frame: Pose,
}

/// A joint between two bodies.
#[derive(Clone, Debug)]
pub struct Joint {
    pub(crate) alive: bool,
    pub(crate) ends: [End; 2],
    pub(crate) limits: Option<(f32, f32)>,
    pub(crate) swing: Option<f32>,
    pub(crate) stiffness: f32,
    pub(crate) damping: f32,
    pub(crate) collide: bool,
    /// What it allows.
    pub kind: JointKind,
    /// Of a rod, rope or spring, m.
    pub length: f32,
    /// What drives it.
    pub motor: Option<MotorDef>,
    /// What it carried in the last tick, N.
    pub force: f32,
    /// The torque that it carried in the last tick, N·m.
    pub torque: f32,
    /// The force that breaks it; infinite if none does.
    pub max_force: f32,
    /// The torque that breaks it; infinite if none does.
    pub max_torque: f32,
    /// What was given as `userData`.
    pub user_data: Option<Arc<Node>>,
}

impl Joint {
    /// The greater of its force and its torque, as a share of the limit.
    pub fn load(&self) -> f32 {
        (self.force / self.max_force).max(self.torque / self.max_torque).max(0.0)
    }

    /// The parts that it holds.
    pub fn parts(&self) -> [PartId; 2] {
        self.ends.map(|end| end.part)
    }
}

impl Sim {
    /// Joins two bodies.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<JointId, Diagnostic> {
        def.check()?;
        self.require(def.a).and(self.require(def.b))?;
        limits::check(self.joints.len() + 1, limits::JOINTS, "joints", "despawn the joints that are done with")?;
        if self.body_of(def.a) == self.body_of(def.b) {
            return Err(Diagnostic::error("both ends of the joint are on one body").help("join two different bodies"));
        }
        let kind = def.r#type;
        let (at_a, at_b) = if kind.has_length() {
            (def.anchor_a.unwrap_or(self.center_of(def.a)), def.anchor_b.unwrap_or(self.center_of(def.b)))
        } else {
            let pivot = def.anchor_a.or(def.anchor_b).unwrap_or(self.center_of(def.a));
            (pivot, def.anchor_b.unwrap_or(pivot))
        };
        let turn = Quat::from_rotation_arc(Vec3::X, def.axis.normalize());
        let end = |target: Target, at: Vec3| {
            let part = self.root_host(self.part_at(target, at).ok_or_else(|| crate::Handle::from(target).dead())?);
            Ok::<_, Diagnostic>(End { part, frame: self.world_pose(part).inverse() * Pose::new(at, turn) })
        };
        let joint = Joint {
            alive: true,
            ends: [end(def.a, at_a)?, end(def.b, at_b)?],
            limits: def.limits.as_ref().map(|limits| (limits[0], limits[1])),
            swing: def.swing,
            stiffness: def.stiffness.unwrap_or(1000.0),
            damping: def.damping.unwrap_or(0.0),
            collide: def.collide.unwrap_or(kind.has_length()),
            kind,
            length: def.length.unwrap_or(at_a.distance(at_b)),
            motor: def.motor.clone(),
            force: 0.0,
            torque: 0.0,
            max_force: def.max_force.or(def.tensile.zip(def.area).map(|(pa, m2)| pa * m2)).unwrap_or(f32::INFINITY),
            max_torque: def.max_torque.unwrap_or(f32::INFINITY),
            user_data: def.user_data.clone().map(Arc::new),
        };
        let id = self.joints.insert(joint);
        self.enlist(id);
        Ok(id)
    }

    /// Starts, changes or (with `None`) stops a joint's motor.
    pub fn set_motor(&mut self, id: JointId, motor: Option<MotorDef>) -> Result<(), Diagnostic> {
        self.require(id).and_then(|()| takes(self.joints[id].kind, "motor", MOTORISED))?;
        self.joints[id].motor = motor;
        self.stale_joints.insert(id);
        Ok(())
    }

    /// Where a joint holds its two parts, in the world. X of each pose is the axis.
    #[doc(hidden)]
    pub fn anchors(&self, joint: &Joint) -> Option<[Pose; 2]> {
        let [a, b] = joint.ends.map(|end| Some(self.part_pose(end.part)? * end.frame));
        Some([a?, b?])
    }

    pub(crate) fn joined(&self, joint: &Joint) -> [BodyId; 2] {
        joint.ends.map(|end| self.parts[end.part].body)
    }

    pub(crate) fn joints_on(&self, part: PartId) -> Vec<JointId> {
        let joints = self.bodies[self.parts[part].body].joints.iter().copied();
        joints.filter(|&id| self.joints[id].parts().contains(&part)).collect()
    }

    fn enlist(&mut self, id: JointId) {
        for body in self.joined(&self.joints[id]) {
            if !self.bodies[body].joints.contains(&id) {
                self.bodies[body].joints.push(id);
            }
        }
        self.stale_joints.insert(id);
    }

    /// Hands a body's joints to whichever bodies have their parts now.
    pub(crate) fn share_joints(&mut self, body: BodyId) {
        for id in std::mem::take(&mut self.bodies[body].joints) {
            if self.joined(&self.joints[id]).contains(&body) {
                self.bodies[body].joints.push(id);
            }
            self.enlist(id);
        }
    }

    /// The joints on a part, each with its side and its anchor in the world.
    pub(crate) fn anchors_on(&self, part: PartId) -> Vec<(JointId, usize, Pose)> {
        let anchor = |id: JointId| {
            let side = usize::from(self.joints[id].ends[0].part != part);
            (id, side, self.world_pose(part) * self.joints[id].ends[side].frame)
        };
        self.joints_on(part).into_iter().map(anchor).collect()
    }

    /// Gives each anchor to the one of `holders` that is nearest to it.
    pub(crate) fn move_anchors(&mut self, anchors: Vec<(JointId, usize, Pose)>, holders: &[impl Into<Target> + Copy]) {
        for (id, side, anchor) in anchors {
            let old = self.joined(&self.joints[id])[side];
            let nearest = holders.iter().filter_map(|&holder| self.closest(holder.into(), anchor.position));
            let away = |at: Vec3| at.distance(anchor.position);
            if let Some((holder, _)) = nearest.min_by(|a, b| away(a.1).total_cmp(&away(b.1))) {
                let part = self.root_host(holder);
                self.joints[id].ends[side] = End { part, frame: self.world_pose(part).inverse() * anchor };
                self.share_joints(old);
            }
        }
    }

    /// A fixture bears no load, so a joint to one holds the section under it.
    fn root_host(&self, part: PartId) -> PartId {
        self.parts[part].host.map_or(part, |host| self.root_host(host))
    }

    pub(crate) fn snap(&mut self, id: JointId) {
        let Joint { force, torque, ref user_data, .. } = self.joints[id];
        self.raise(events::JointBreak { joint: id, force, torque, user_data: user_data.clone() });
        self.end_joint(id);
    }

    pub(crate) fn end_joint(&mut self, id: JointId) {
        self.joints[id].alive = false;
        for body in self.joined(&self.joints[id]) {
            self.bodies[body].joints.retain(|&joint| joint != id);
        }
        self.stale_joints.insert(id);
        self.defer_removal(id);
    }

    /// What avian's joints lack: a winch for rods and ropes, and damping along a spring alone.
    pub(crate) fn drive_joints(&mut self) {
        let driven = self.joints().filter(|(_, joint)| joint.kind.has_length());
        let driven: Vec<_> =
            driven.filter(|(_, joint)| joint.motor.is_some() || joint.damping > 0.0).map(|(id, _)| id).collect();
        for id in driven {
            if self.joints[id].kind == JointKind::Spring { self.damp(id) } else { self.winch(id) }
        }
    }

    fn winch(&mut self, id: JointId) {
        let joint = &mut self.joints[id];
        let Some(motor) = joint.motor.as_ref().filter(|motor| joint.force <= motor.max_force) else { return };
        let step = motor.speed * crate::DT;
        let step = motor.target.map_or(step, |target| (target - joint.length).clamp(-step.abs(), step.abs()));
        let (least, greatest) = joint.limits.unwrap_or((0.0, limits::EXTENT));
        let length = (joint.length + step).clamp(least, greatest).max(0.0);
        if length != joint.length {
            joint.length = length;
            self.stale_joints.insert(id);
        }
    }

    fn damp(&mut self, id: JointId) {
        let joint = &self.joints[id];
        let Some([at_a, at_b]) = self.anchors(joint).map(|ends| ends.map(|end| end.position)) else { return };
        let (ids, along) = (self.joined(joint), (at_b - at_a).normalize_or_zero());
        let [a, b] = ids.map(|id| &self.bodies[id]);
        let give = a.inverse_effective_mass(at_a, along) + b.inverse_effective_mass(at_b, along);
        let parting = (b.velocity_at(at_b) - a.velocity_at(at_a)).dot(along);
        // Implicit, so that no damping can reverse the motion.
        let impulse = along * parting / (1.0 / (joint.damping * crate::DT) + give);
        if parting.abs() > 0.01 && !(a.asleep || b.asleep) {
            self.shove(ids[0], impulse, at_a);
            self.shove(ids[1], -impulse, at_b);
        }
    }
}
