//! Over budget, pieces that have come to rest are frozen as rubble. It is static, until it is pushed or loses a support.

use std::collections::{BTreeMap, VecDeque};

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::Key;
use sunder_core::Aabb;
use sunder_world::ext::*;
use sunder_world::tolerances::{COS_ALIGNED, COS_SUPPORTING, SUPPORT_GAP};
use sunder_world::{BodyId, DT, Transaction, World, stored};

use super::Debris;
use super::clumps::is_large;
use super::governor::{coarseness, is_governed};

/// The weight of each tick in a piece's mean speed.
const SMOOTHING: f32 = 0.3;
/// The factor on `settleSpeed` for a piece that is not supported on all sides.
const TIPPING_FACTOR: f32 = 0.2;
/// The most that pressure multiplies `settleSpeed` by.
const MAX_PRESSURE_FACTOR: f32 = 6.0;
/// The steepest that a heap of rubble is let grow, as rise over run (50°). Angular rock lies at 35° to 45°.
const MAX_SLOPE: f32 = 1.2;
/// A heap that is lower than this many diagonals of a piece can stand straight up under it.
const FREE_STANDING: f32 = 3.0;
/// The fastest that a piece leaves a heap upward, m/s. The solver shoots out the light ones that heavy ones land on.
const MAX_REBOUND: f32 = 3.0;
/// Pieces that are unfrozen in a tick even when the budget has no room for them.
const MIN_UNFROZEN: usize = 4;

/// A patch in which another body pressed on a piece in the last step.
pub(crate) struct SupportContact<P> {
    pub piece: BodyId,
    pub other: BodyId,
    /// Toward the other.
    pub normal: Vec3,
    /// Never empty.
    pub points: P,
    /// As the solver reports it, N·s.
    pub impulse: f32,
    /// Whether the two overlap, and one of them is no loose piece.
    pub is_deep: bool,
}

struct Frozen {
    /// The gravity on it when it was frozen.
    gravity: Vec3,
    supports: SmallVec<[BodyId; 4]>,
    /// Its height over the foot of its heap, m.
    height: f32,
}

/// The frozen pieces, and what each lies on.
#[derive(Default)]
pub(super) struct Rubble {
    pieces: BTreeMap<BodyId, Frozen>,
    /// For each body, the pieces that lie on it: where they do, and how far that was from its surface.
    carried: BTreeMap<BodyId, BTreeMap<BodyId, (Vec3, f32)>>,
    /// Pieces that have lost a support, and wait for room in the budget.
    unsupported: VecDeque<BodyId>,
    /// The world's gravity at the last check.
    gravity: Vec3,
}

stored! { Frozen as StoredFrozen {
    gravity: Vec3,
    supports as "on": SmallVec<[BodyId; 4]>,
} optional {
    height: f32,
}}

stored! { Rubble as StoredRubble {} optional {
    pieces: BTreeMap<BodyId, Frozen>,
    carried: BTreeMap<BodyId, BTreeMap<BodyId, (Vec3, f32)>>,
    unsupported as "undermined": VecDeque<BodyId>,
    gravity: Vec3,
}}

impl Rubble {
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Whether it lists just the bodies that are frozen.
    pub fn matches(&self, world: &World) -> bool {
        let is_frozen = |id: &BodyId| world.alive(*id) && world[*id].is_rubble();
        self.pieces.keys().all(is_frozen) && world.bodies().filter(|(_, body)| body.is_rubble()).count() == self.len()
    }

    /// How high a piece that lies on `supports` is over the foot of its heap, where that rests on something else, m.
    fn height_of(&self, world: &World, id: BodyId, supports: &[(BodyId, Vec3)]) -> f32 {
        let (center, up) = (world[id].center(), -world.gravity_on(&world[id]).normalize_or_zero());
        let over = |&(under, point): &(BodyId, Vec3)| match self.pieces.get(&under) {
            Some(frozen) => frozen.height + (center - world[under].center()).dot(up),
            None => (center - point).dot(up),
        };
        supports.iter().map(over).fold(f32::MAX, f32::min)
    }

    /// Freezes a piece that lies on `supports`, each with a point of the contact.
    fn add(&mut self, world: &mut Transaction, id: BodyId, supports: &[(BodyId, Vec3)], height: f32) {
        for &(under, point) in supports {
            // Rubble unfreezes all that it carries at any change, so only for other supports does the gap matter.
            let gap = if world[under].is_rubble() { 0.0 } else { gap_to(world, under, point) };
            self.carried.entry(under).or_default().insert(id, (point, gap));
        }
        let supports = supports.iter().map(|&(under, _)| under).collect();
        self.pieces.insert(id, Frozen { gravity: world.gravity_on(&world[id]), supports, height });
        world.freeze(id);
    }

    /// Follows a piece that has been unfrozen. All that lay on it has lost a support.
    pub fn remove(&mut self, id: BodyId) {
        for under in self.pieces.remove(&id).into_iter().flat_map(|frozen| frozen.supports) {
            if self.carried.get_mut(&under).is_some_and(|all| all.remove(&id).is_some() && all.is_empty()) {
                self.carried.remove(&under);
            }
        }
        self.unsupported.extend(self.carried.remove(&id).into_iter().flat_map(BTreeMap::into_keys));
    }
}

/// What one contact did to a piece.
pub(crate) struct Support {
    piece: BodyId,
    /// The other body and a point of the contact, if that body stays where it is.
    immovable: Option<(BodyId, Vec3)>,
    /// One bit for each of eight level directions from its centre in which it holds the piece up.
    sides: u8,
    /// Whether the piece is being moved: out of the ground, or aside by a body that the governor may not touch.
    is_pushed: bool,
}

/// The level directions, as in `Support::sides`, in which points lie from a body's centre.
fn sides(center: Vec3, down: Vec3, points: impl Iterator<Item = Vec3>) -> u8 {
    let (x, y) = down.any_orthonormal_pair();
    let of_point = |point: Vec3| {
        let (x, y) = ((point - center).dot(x), (point - center).dot(y));
        [x, x + y, y, y - x].into_iter().fold(0, |sides, it| sides << 2 | u8::from(it > 0.0) << 1 | u8::from(it < 0.0))
    };
    points.map(of_point).fold(0, |all, one| all | one)
}

fn gap_to(world: &World, id: BodyId, point: Vec3) -> f32 {
    world.closest(id, point).map_or(f32::MAX, |(_, at)| at.distance(point))
}

/// Whether a piece at a `height` on its heap has something that stays put beside and below it all round, as on a slope that loose
/// matter can keep. Rubble bears any load, so without this a heap could grow straight up.
fn is_within_repose(world: &World, id: BodyId, height: f32) -> bool {
    let (body, reach) = (&world[id], height / 2.0);
    let (down, radius) = (world.gravity_on(body).normalize_or_zero(), body.bounds().half_extents().length());
    let is_filled = |way: Vec3| {
        let at = body.center() + (way + down * MAX_SLOPE) * reach;
        world.has_immovable_in(Aabb::from_half_extents(at, Vec3::splat(reach / 8.0)))
    };
    let (x, y) = down.any_orthonormal_pair();
    reach < FREE_STANDING * radius || [x, y, -x, -y].into_iter().all(is_filled)
}

fn limit_rebound(world: &mut Transaction, id: BodyId) {
    let body = &world[id];
    let down = world.gravity_on(body).normalize_or_zero();
    let rise = -body.velocity().dot(down);
    if rise > MAX_REBOUND && !body.rest().is_scripted {
        world.add_velocity(id, down * (rise - MAX_REBOUND), body.spin() * (MAX_REBOUND / rise - 1.0));
    }
}

impl Debris {
    /// Whether [`Debris::freeze_resting`] has anything to do.
    pub fn needs_supports(&self, world: &World) -> bool {
        self.is_engaged(world) || !self.rubble.is_empty()
    }

    /// Unfreezes rubble that is being pushed aside, and freezes the pieces that lie still enough.
    pub fn freeze_resting(&mut self, world: &mut Transaction, mut supports: Vec<Support>) {
        supports.sort_by_key(|support| support.piece);
        let factor = coarseness(self.physics_pressure(world)).min(MAX_PRESSURE_FACTOR);
        for supports in supports.chunk_by(|a, b| a.piece == b.piece) {
            let id = supports[0].piece;
            if world[id].is_rubble() {
                world.unfreeze(id);
                self.read_changes(world);
                continue;
            }
            if supports.iter().any(|it| it.is_pushed) || is_large(world, id) || !is_governed(world, id) {
                continue;
            }
            limit_rebound(world, id);
            let stays = |&(under, _): &(BodyId, Vec3)| world[under].is_immovable();
            let immovable: SmallVec<[_; 4]> = supports.iter().filter_map(|it| it.immovable).filter(stays).collect();
            if immovable.is_empty() {
                continue;
            }
            let body = &world[id];
            let speed = body.velocity().length() + body.spin().length() * body.bounds().half_extents().length();
            // One that could tip must be far stiller, or the heap would grow ledges and spires.
            let is_steady = supports.iter().fold(0, |sides, it| sides | it.sides) == u8::MAX;
            let factor = if is_steady { factor } else { factor * TIPPING_FACTOR };
            let before = body.rest().mean_speed.unwrap_or(speed + 1.0);
            let mean = before + (speed - before) * SMOOTHING;
            world.set_mean_speed(id, mean);
            if mean.max(speed) < world.tuned(id, Key::SettleSpeed) * factor {
                let height = self.rubble.height_of(world, id, &immovable);
                if is_within_repose(world, id, height) {
                    self.rubble.add(world, id, &immovable, height);
                }
            }
        }
    }

    /// What a contact means for [`Debris::freeze_resting`], if anything. For rubble, that is only a push which moves it.
    pub fn support(
        &self,
        world: &World,
        contact: SupportContact<impl Iterator<Item = Vec3> + Clone>,
    ) -> Option<Support> {
        let SupportContact { piece, other: other_id, normal, points, impulse, is_deep } = contact;
        let (body, other) = (&world[piece], &world[other_id]);
        let gravity = world.gravity_on(body);
        let down = gravity.normalize_or_zero();
        let below = normal.dot(down);
        // What presses straight down on it does not push it aside.
        let is_pushed = below > -COS_ALIGNED && !other.is_immovable() && !is_governed(world, other_id);
        // One that is still being lifted out of the other is not at rest, though it has no speed.
        let is_sunk = is_deep && other.parent().is_none();
        let counts = match body.is_rubble() {
            // Nothing holds rubble down, so it may not force what it overlaps into the ground.
            true => is_pushed && impulse > body.mass() * gravity.length() * DT || is_deep && below > COS_SUPPORTING,
            false => (is_pushed || is_sunk || below > COS_SUPPORTING) && self.is_engaged(world),
        };
        (counts && body.is_alive() && other.is_alive()).then(|| {
            let stays = other.is_immovable() && !other.is_kinematic();
            let immovable = points.clone().next().filter(|_| stays).map(|point| (other_id, point));
            Support { piece, immovable, sides: sides(body.center(), down, points), is_pushed: is_pushed || is_sunk }
        })
    }

    /// Unfreezes the rubble that has lost a support or its gravity, or that is about to be pulled or pushed.
    pub fn unfreeze_unsupported(&mut self, world: &mut Transaction) {
        if self.rubble.is_empty() {
            return self.rubble.unsupported.clear();
        }
        let spare = world.constant(Key::AwakeBudget) * (1.0 - self.physics_pressure(world));
        let room = MIN_UNFROZEN.max(spare.min(world.constant(Key::BirthBudget)) as usize);
        let Rubble { pieces, carried, unsupported, gravity } = &mut self.rubble;
        for (&under, on_top) in world.dirty_bodies().filter_map(|id| carried.get_key_value(&id)) {
            let body = world.body(under).filter(|it| it.is_alive() && it.is_immovable() && !it.is_kinematic());
            if body.is_none_or(|body| body.dirty().pose || body.dirty().shape) {
                let holds = |&(at, gap): &(Vec3, f32)| body.is_some() && gap_to(world, under, at) < gap + SUPPORT_GAP;
                unsupported.extend(on_top.iter().filter(|(_, contact)| !holds(contact)).map(|(&id, _)| id));
            }
        }
        let joints = world.dirty_joints().into_iter().filter(|&joint| world.alive(joint));
        let mut freed: Vec<_> = joints.flat_map(|joint| world.joined(joint)).collect();
        freed.extend(world.forced());
        if std::mem::replace(gravity, world.gravity()) != *gravity || world.has_local_gravity() {
            let changed = pieces.iter().filter(|(id, frozen)| world.gravity_on(&world[**id]) != frozen.gravity);
            freed.extend(changed.map(|(&id, _)| id));
        }
        freed.extend(std::iter::from_fn(|| unsupported.pop_front()).filter(|id| pieces.contains_key(id)).take(room));
        freed.into_iter().for_each(|id| world.unfreeze(id));
    }

    /// Of two bodies that close at `speed`, the one that is rubble and would be set moving by the other.
    /// Other pieces do that only while the budget has room, and only to rubble that could bear them.
    pub fn knocked_loose(&self, world: &World, [a, b]: [BodyId; 2], speed: f32) -> Option<BodyId> {
        let (id, striker) = if world[a].is_rubble() { (a, b) } else { (b, a) };
        let (piece, mass) = (&world[id], world[striker].mass());
        if !piece.is_rubble() || !world.alive(striker) {
            return None;
        }
        let is_allowed = !is_governed(world, striker)
            || !self.is_engaged(world) && mass < piece.mass() * world.constant(Key::CrushRatio);
        (is_allowed && speed * mass / (mass + piece.mass()) > world.tuned(id, Key::SettleSpeed)).then_some(id)
    }
}
