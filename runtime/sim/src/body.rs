//! A body: one rigid motion, and the structure that it carries.

use std::sync::Arc;

use bevy::math::{Mat3, Vec3};
use sunder_content::{Name, Node, Overrides, PlacedPart};
use sunder_core::marks::Mark;
use sunder_core::solid::Grid;
use sunder_core::{Aabb, Mass, Pose, Shape};

use crate::governor::Standing;
use crate::structure::Structure;
use crate::{BodyId, JointId, PartId, Sim};

/// How a body's parts make it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyKind {
    /// Parts that each have their own durability, and that events name.
    Compound,
    /// One object, spawned from a `shape` or broken off. It has one pool and breaks all at once, however many cells it has.
    Whole,
    /// One object whose cells each hold a share of its pool, and come off one by one.
    Precut,
    /// One that was spawned pre-cut, so that its anchored cells are a frame which hits do not break.
    Framed,
}

impl BodyKind {
    /// Whether it is one object, so that events name the body and not a part.
    pub fn is_simple(self) -> bool {
        self != BodyKind::Compound
    }

    pub fn is_precut(self) -> bool {
        matches!(self, BodyKind::Precut | BodyKind::Framed)
    }
}

/// What a body hands down to its pieces and wrecks.
#[derive(Clone)]
pub(crate) struct Heritage {
    pub origin: BodyId,
    pub tuning: Arc<Overrides>,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub invulnerable: bool,
    /// Whether its bonds fail under load.
    pub is_load_bearing: bool,
    pub blueprint: Option<Name>,
    /// The mod that spawned it.
    pub maker: Option<Name>,
}

/// What makes a body a piece.
#[derive(Clone, Copy)]
pub(crate) struct Debris {
    /// 1 for a piece of a spawned body, 2 for a piece of that.
    pub generation: u32,
    pub expires: u64,
    /// While it is still inside the structure it left: the last tick in which they overlapped.
    pub ghost: Option<u64>,
}

/// What avian has yet to hear about a body.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Stale {
    pub pose: bool,
    pub velocity: bool,
    pub shape: bool,
}

/// One rigid body.
pub struct Body {
    pub(crate) alive: bool,
    pub(crate) serial: u64,
    pub(crate) born: u64,
    pub(crate) name: Option<Name>,
    pub(crate) parent: Option<BodyId>,
    pub(crate) heritage: Heritage,
    pub(crate) debris: Option<Debris>,
    pub(crate) user_data: Option<Arc<Node>>,

    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    pub(crate) fixed: bool,
    pub(crate) asleep: bool,
    pub(crate) standing: Standing,
    /// Force and torque for the coming tick.
    pub(crate) force: (Vec3, Vec3),

    pub(crate) structure: Structure,
    pub(crate) kind: BodyKind,
    /// The planes that hold it still, each as an outward normal and a distance in its own frame.
    pub(crate) footing: Vec<(Vec3, f32)>,
    pub(crate) whole: Option<Shape>,
    /// Cells that strikes and bores have made in it.
    pub(crate) cuts: usize,
    pub(crate) designed: Option<Arc<[PlacedPart]>>,
    /// The greatest sum of pools that it has had.
    pub(crate) pinned_health: f64,
    pub(crate) marks: Vec<Mark>,
    pub(crate) joints: Vec<JointId>,
    pub(crate) revision: u64,
    pub(crate) stale: Stale,
}

impl Body {
    /// The name it was spawned with.
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// The spawned body that this one came from, or itself.
    pub fn origin(&self) -> BodyId {
        self.heritage.origin
    }

    /// The blueprint that it, or the body that it came from, was spawned from.
    pub fn blueprint(&self) -> Option<&Name> {
        self.heritage.blueprint.as_ref()
    }

    /// The mod that spawned it, or the body that it came from.
    pub fn maker(&self) -> Option<&Name> {
        self.heritage.maker.as_ref()
    }

    /// What was given as `userData`.
    pub fn user_data(&self) -> Option<&Arc<Node>> {
        self.user_data.as_ref()
    }

    /// Where its frame is.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Its centre of mass, in the world.
    pub fn center(&self) -> Vec3 {
        self.pose.point(self.structure.totals.mass.center())
    }

    /// Of its centre of mass, m/s.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// In rad/s.
    pub fn spin(&self) -> Vec3 {
        self.spin
    }

    /// The velocity of the body's point that is at `point` now.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center())
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        self.structure.totals.mass.kg()
    }

    /// The inertia tensor about its centre of mass, in its own frame, kg·m².
    pub fn inertia(&self) -> Mat3 {
        self.structure.totals.mass.inertia()
    }

    /// Of its parts, m³.
    pub fn volume(&self) -> f32 {
        self.structure.totals.volume as f32
    }

    /// A box around it, in its own frame.
    pub fn bounds(&self) -> Aabb {
        self.structure.bounds()
    }

    /// Whether it was spawned static or has an anchored part.
    pub fn is_static(&self) -> bool {
        self.fixed || self.structure.totals.anchored > 0
    }

    /// Whether the governor has laid it down. It costs nothing then, and any push frees it again.
    pub fn is_rubble(&self) -> bool {
        self.standing.rubble
    }

    /// Whether contacts do not move it: it is static, or rubble.
    pub(crate) fn is_held(&self) -> bool {
        self.is_static() || self.standing.rubble
    }

    /// Whether it is a piece: short-lived, and counted against `maxPieces`.
    pub fn is_debris(&self) -> bool {
        self.debris.is_some()
    }

    /// Whether hits pass it by.
    pub fn invulnerable(&self) -> bool {
        self.heritage.invulnerable
    }

    /// Its parts in the order of placement, then its fixtures; [`crate::Part::host`] tells them apart.
    pub fn members(&self) -> impl Iterator<Item = PartId> + '_ {
        self.structure.members()
    }

    /// The uncut shape of a convex body that was cut ahead, until it loses a cell. It stands in for the cells.
    pub fn whole(&self) -> Option<&Shape> {
        self.whole.as_ref()
    }

    /// Its part, if it has just one.
    pub(crate) fn only_part(&self) -> Option<PartId> {
        (self.structure.totals.parts == 1).then(|| self.members().next())?
    }

    /// Whether it has one pool and breaks all at once, however many cells it has.
    pub(crate) fn is_one_object(&self) -> bool {
        self.kind == BodyKind::Whole
    }

    /// Where hits have landed, in its own frame.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The joints that hold it.
    pub fn joints(&self) -> &[JointId] {
        &self.joints
    }

    /// Rises when a member comes, goes, or changes its colour, glow, cracks or kind. Props do not count.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Its matter, in the world's frame.
    pub(crate) fn matter(&self) -> Mass {
        self.structure.totals.mass.moved(self.pose)
    }

    /// In its own frame. Inverted in f64, since a shard's determinant underflows an f32.
    pub(crate) fn inverse_inertia(&self) -> Mat3 {
        let inverse = self.inertia().as_dmat3().inverse().as_mat3();
        if inverse.is_finite() { inverse } else { Mat3::ZERO }
    }

    /// The change of spin that an angular impulse gives.
    pub(crate) fn spin_from(&self, angular: Vec3) -> Vec3 {
        self.pose.rotation * (self.inverse_inertia() * (self.pose.rotation.inverse() * angular))
    }

    /// Change of speed along `direction` at `point` for each N·s there: the inverse of the effective mass.
    pub(crate) fn inverse_effective_mass(&self, point: Vec3, direction: Vec3) -> f32 {
        if self.is_held() {
            return 0.0;
        }
        let arm = (point - self.center()).cross(direction);
        1.0 / self.mass() + arm.dot(self.spin_from(arm))
    }

    /// Changes the structure while every point that stays keeps its velocity.
    pub(crate) fn reshape(&mut self, change: impl FnOnce(&mut Structure)) {
        let before = self.structure.totals.mass.center();
        if self.whole.take().is_some() {
            self.structure.spoil();
        }
        change(&mut self.structure);
        let shift = self.pose.rotation * (self.structure.totals.mass.center() - before);
        self.velocity += self.spin.cross(shift);
        self.pinned_health = self.pinned_health.max(self.structure.totals.pool);
        self.revision += 1;
    }
}

impl Sim {
    /// A body's parts in the order of placement, without its fixtures.
    pub fn parts_of(&self, body: BodyId) -> impl Iterator<Item = PartId> + '_ {
        let members = self.bodies.get(body).into_iter().flat_map(Body::members);
        members.filter(|&id| self.parts.get(id).is_some_and(|part| part.host.is_none()))
    }

    /// The voxels of a body that is a solid.
    pub(crate) fn grid_of(&self, body: &Body) -> Option<&Grid> {
        self.solid(body.only_part()?).map(|solid| &solid.grid)
    }

    /// How many chunks a body's colliders are made from.
    pub(crate) fn collider_chunks(&self, body: &Body) -> usize {
        self.grid_of(body).map_or(body.structure.chunks.len(), Grid::chunks)
    }

    /// Notes that a body has changed, for avian and for the index.
    pub(crate) fn mark_dirty(&mut self, id: BodyId, change: impl FnOnce(&mut Stale)) {
        if self.bodies[id].standing.rubble {
            self.unsettle(id);
        }
        let body = &mut self.bodies[id];
        if body.stale == Stale::default() {
            self.stale_bodies.push(id);
        }
        change(&mut body.stale);
        self.reindex(id);
    }
}
