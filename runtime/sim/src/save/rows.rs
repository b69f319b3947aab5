//! What is stored of the world and its main rows. A row with private fields declares its own, beside itself.

use std::sync::Arc;

use bevy::math::Vec3;
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Mutex;
use sunder_content::{Durability, Name, Node, Overrides, PartKind, PlacedPart, Solid};
use sunder_core::marks::Mark;
use sunder_core::{Pose, Shape};

use super::{Packer, Restored, Storable, Unpacker, stored};
use crate::body::{BodyKind, Debris, Heritage, Stale};
use crate::damage::{Collision, EnergyTotals, Pending, Scars};
use crate::governor::{Governor, Standing};
use crate::handle::Slots;
use crate::input::Controls;
use crate::joint::End;
use crate::load::Loads;
use crate::queue::Queue;
use crate::scope::Tuning;
use crate::solid::Voxels;
use crate::structure::Structure;
use crate::{
    Body, BodyId, Bond, BondId, Handle, Joint, JointId, JointKind, Look, MotorDef, Outcome, Part, PartId, Role, Round,
    RoundId, Show, Sim, Zone, ZoneId, limits,
};

stored! { Sim as StoredRows {
    tick: u64,
    bodies: Slots<BodyId, Body>,
    parts: Slots<PartId, Part>,
    bonds: Slots<BondId, Bond>,
    joints: Slots<JointId, Joint>,
    zones: Slots<ZoneId, Zone>,
    rounds: Slots<RoundId, Round>,
    tuning: Tuning,
    queue: Mutex<Queue>,
} optional {
    outcome: Option<Outcome>,
    births: u64,
    spawns_this_tick: usize,
    overlaps_this_tick: usize,
    cells_visited: u64,
    collapsing: BTreeSet<BodyId>,
    failures: u64,
    energy_totals as "books": EnergyTotals,
    blasts: VecDeque<Pending>,
    collisions: BTreeMap<(BodyId, BodyId), Collision>,
    forced: BTreeSet<BodyId>,
    pending_removals as "graves": VecDeque<(u64, Handle)>,
    controls: Controls,
    show: Show,
    governor: Governor,
    loads: Loads,
    stale_bodies: Vec<BodyId>,
} unchecked {
    seed: u64,
} rebuilt {
    catalog: Default::default(),
    graph: Default::default(),
    living: Default::default(),
    named: Default::default(),
    pieces: Default::default(),
    solids: Default::default(),
    index: Default::default(),
    cuts: Default::default(),
    stale_joints: Default::default(),
    delivered: Default::default(),
    hosting: Default::default(),
}}

impl StoredRows {
    pub(super) fn tick(&self) -> u64 {
        self.tick
    }
}

stored! { Outcome as StoredOutcome {
    won: bool,
    message: Option<Name>,
}}

stored! { Body as StoredBody {
    alive: bool,
    serial: u64,
    born: u64,
    heritage: Heritage,
    pose: Pose,
    structure: Structure,
} optional {
    name: Option<Name>,
    parent: Option<BodyId>,
    debris: Option<Debris>,
    user_data: Option<Arc<Node>>,
    velocity: Vec3,
    spin: Vec3,
    fixed: bool,
    asleep: bool,
    standing: Standing,
    force: (Vec3, Vec3),
    footing: Vec<(Vec3, f32)>,
    whole: Option<Shape>,
    cuts: usize,
    designed: Option<Arc<[PlacedPart]>>,
    pinned_health: f64,
    marks: Vec<Mark>,
    joints: Vec<JointId>,
    revision: u64,
    stale: Stale,
} flattened {
    kind: BodyKind,
} check |body, cx| {
    // Speeds are capped once a tick, and can be over in between.
    let is_slow = body.velocity.length() < 1e4 * limits::SPEED && body.spin.length() < 1e2 * limits::SPIN;
    is_slow && body.born <= cx.tick
}}

/// How a [`BodyKind`] is stored. Each flag implies those before it.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct StoredBodyKind {
    simple: bool,
    precut: bool,
    framed: bool,
}

impl Storable for BodyKind {
    type Stored = StoredBodyKind;

    fn to_stored(&self, _: &mut Packer) -> StoredBodyKind {
        StoredBodyKind { simple: self.is_simple(), precut: self.is_precut(), framed: *self == BodyKind::Framed }
    }

    fn restore(StoredBodyKind { simple, precut, framed }: StoredBodyKind, _: &mut Unpacker) -> Restored<BodyKind> {
        match (simple, precut, framed) {
            (false, false, false) => Ok(BodyKind::Compound),
            (true, false, false) => Ok(BodyKind::Whole),
            (true, true, false) => Ok(BodyKind::Precut),
            (true, true, true) => Ok(BodyKind::Framed),
            _ => Err("it is unknown".into()),
        }
    }
}

stored! { Stale as StoredStale {} optional {
    pose: bool,
    velocity: bool,
    shape: bool,
}}

stored! { Heritage as StoredHeritage {
    origin: BodyId,
} optional {
    tuning: Arc<Overrides>,
    friction: Option<f32>,
    restitution: Option<f32>,
    invulnerable: bool,
    is_load_bearing as "bearing": bool,
    blueprint: Option<Name>,
    maker: Option<Name>,
} check |it, _| [it.friction, it.restitution].iter().flatten().all(|share| (0.0..=1e3).contains(share)) }

stored! { Debris as StoredDebris {
    generation: u32,
    ghost: Option<u64>,
} unchecked {
    expires: u64,
} check |debris, _| debris.generation < u32::MAX / 2 }

stored! { Mark as StoredMark {
    at: Vec3,
    radius: f32,
} check |mark, _| (0.0..f32::INFINITY).contains(&mark.radius) }

stored! { PlacedPart as StoredPiece {
    kind: Arc<PartKind>,
    pose: Pose,
} optional {
    name: Option<Name>,
    anchored: bool,
    intact: bool,
} unchecked {
    lineage: u64,
} check |piece, _| piece.kind.natural_mass() > 0.0 }

stored! { Part as StoredPart {
    alive: bool,
    body: BodyId,
    kind: Arc<PartKind>,
    role: Role,
    shape: Shape,
    pose: Pose,
    kg: f32,
    durability_scale as "hardiness": f32,
} optional {
    name: Option<Name>,
    anchored: bool,
    durability: Option<Durability>,
    wear: f32,
    intact: bool,
    offcut: bool,
    host: Option<PartId>,
    riders: SmallVec<[PartId; 2]>,
    look: Option<Box<Look>>,
    scars: Option<Box<Scars>>,
    voxels: Option<Box<Voxels>>,
} unchecked {
    lineage: u64,
} rebuilt {
    row: 0,
    chunk: 0,
} check |part, _| (0.0..1e30).contains(&part.kg) && part.durability_scale >= 0.0 && part.wear.is_finite() }

/// By the number that a save gives each.
const ROLES: [Role; 3] = [Role::Whole, Role::Shard, Role::Remnant];

impl Storable for Role {
    type Stored = u8;

    fn to_stored(&self, _: &mut Packer) -> u8 {
        ROLES.iter().position(|role| role == self).unwrap_or(0) as u8
    }

    fn restore(number: u8, _: &mut Unpacker) -> Restored<Role> {
        ROLES.get(usize::from(number)).copied().ok_or_else(|| "it is unknown".into())
    }
}

stored! { Voxels as StoredVoxels {
    solid: Arc<Solid>,
    heft: f64,
} check |voxels, _| (1e-30..1e30).contains(&voxels.heft) }

stored! { Bond as StoredBond {
    alive: bool,
    a: PartId,
    b: PartId,
    area: f32,
    center: Vec3,
    normal: Vec3,
} check |bond, _| (0.0..1e16).contains(&bond.area) && bond.center.length() < 1e8 && bond.normal.length() < 2.0 }

stored! { Joint as StoredJoint {
    alive: bool,
    kind: JointKind,
    ends: [End; 2],
    length: f32,
    stiffness: f32,
    max_force: f32,
    max_torque: f32,
} optional {
    limits: Option<(f32, f32)>,
    swing: Option<f32>,
    damping: f32,
    collide: bool,
    motor: Option<MotorDef>,
    force: f32,
    torque: f32,
    user_data: Option<Arc<Node>>,
} check |joint, _| {
    let sizes = [joint.length, joint.stiffness, joint.damping, joint.swing.unwrap_or(0.0)];
    let is_range = |(least, greatest): (f32, f32)| least <= greatest && least.is_finite() && greatest.is_finite();
    sizes.iter().all(|size| (0.0..1e13).contains(size)) && joint.stiffness >= 1e-4 && joint.limits.is_none_or(is_range)
}}

stored! { End as StoredEnd {
    part: PartId,
    frame: Pose,
}}

stored! { MotorDef as StoredMotor {
    speed: f32,
    target: Option<f32>,
    max_force: f32,
} check |motor, _| motor.speed.abs() <= 1e3 && motor.target.is_none_or(f32::is_finite) && motor.max_force > 0.0 }

stored! { Zone as StoredZone {
    alive: bool,
    pose: Pose,
    size: Vec3,
    tuning: Overrides,
}}
