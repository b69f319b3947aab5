//! Over budget, pieces that have come to rest become rubble. It is static, until it is pushed or loses its footing.

use std::collections::{BTreeMap, VecDeque};

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::Key;

use crate::damage::Manifold;
use crate::{BodyId, DT, Sim};

/// A face holds a piece up if the cosine between it and the level is above this.
const UPHOLDING: f32 = 0.3;
/// A face that presses down on a piece pushes it aside too, unless that cosine is above this.
const LEVEL: f32 = 0.7;
/// A footing is lost when the matter under it is this much farther off than it was, m.
const FOOTING: f32 = 0.03;
/// The share of a piece's mean speed that each tick renews.
const RENEWAL: f32 = 0.3;
/// The factor on `settleSpeed` for a piece that is not held up on all sides.
const TIPPING: f32 = 0.2;
/// The least and the greatest factor that pressure puts on `settleSpeed`.
const HASTE: (f32, f32) = (1.0, 6.0);
/// That factor is the pressure to this power, so that a little too much is answered firmly.
const STEEPNESS: f32 = 6.0;
/// The fastest that a piece leaves a heap upward, m/s. The solver shoots out the light ones that heavy ones land on.
const REBOUND: f32 = 3.0;
/// Pieces that are let go in a tick even when there is no room for them.
const TRICKLE: usize = 4;

/// A patch in which two bodies pressed on each other in the last step.
pub(crate) struct SupportContact {
    pub bodies: [BodyId; 2],
    /// From the first body to the second.
    pub normal: Vec3,
    /// Never empty.
    pub points: SmallVec<[Vec3; 4]>,
    /// As the solver reports it, N·s.
    pub impulse: f32,
}

#[derive(Clone)]
struct Lying {
    /// What held it down when it settled.
    gravity: Vec3,
    on: SmallVec<[BodyId; 4]>,
}

#[derive(Clone, Default)]
pub(super) struct Heap {
    pieces: BTreeMap<BodyId, Lying>,
    /// For each body, the pieces that lie on it: where they do, and how far that was from its matter.
    carried: BTreeMap<BodyId, BTreeMap<BodyId, (Vec3, f32)>>,
    /// Pieces that have lost a footing, and wait for room.
    undermined: VecDeque<BodyId>,
    /// The world's gravity at the last look.
    gravity: Vec3,
}

crate::save::stored! { Lying as StoredLying {
    gravity: Vec3,
    on: SmallVec<[BodyId; 4]>,
}}

crate::save::stored! { Heap as StoredHeap {} optional {
    pieces: BTreeMap<BodyId, Lying>,
    carried: BTreeMap<BodyId, BTreeMap<BodyId, (Vec3, f32)>>,
    undermined: VecDeque<BodyId>,
    gravity: Vec3,
}}

impl Heap {
    pub fn len(&self) -> usize {
        self.pieces.len()
    }
}

#[derive(Default)]
struct Support {
    footings: SmallVec<[(BodyId, Vec3); 4]>,
    /// One bit for each of eight level directions from its centre in which something holds it up.
    sides: u8,
    /// Something that is not the governor's is pushing it aside.
    shoved: bool,
}

/// The level directions, as in `Support::sides`, in which points lie from a body's centre.
fn sides(center: Vec3, down: Vec3, points: &[Vec3]) -> u8 {
    let (x, y) = down.any_orthonormal_pair();
    let ways = [x, x + y, y, y - x, -x, -x - y, -y, x - y];
    let reached = |way: Vec3| points.iter().any(|&point| (point - center).dot(way) > 0.0);
    ways.into_iter().fold(0, |sides, way| sides << 1 | u8::from(reached(way)))
}

impl Sim {
    /// Whether the heap lists just the bodies that are rubble.
    pub(super) fn is_heap_sound(&self) -> bool {
        let rubble = self.bodies.iter().filter(|(_, body)| body.standing.rubble && body.alive);
        rubble.map(|(id, _)| id).eq(self.governor.heap.pieces.keys().copied())
    }

    /// Whether [`Sim::freeze_debris`] has anything to do.
    pub(crate) fn needs_supports(&self) -> bool {
        self.is_engaged() || self.governor.heap.len() > 0
    }

    /// Unfreezes debris that is being pushed aside, and freezes the pieces that lie still enough.
    pub(crate) fn freeze_debris(&mut self, contacts: &[SupportContact]) {
        let engaged = self.is_engaged();
        let mut supports: BTreeMap<BodyId, Support> = BTreeMap::new();
        for contact in contacts {
            let [a, b] = contact.bodies;
            for (id, other_id, toward) in [(a, b, contact.normal), (b, a, -contact.normal)] {
                let (body, other) = (&self.bodies[id], &self.bodies[other_id]);
                if body.parent.is_none() || !body.alive || !other.alive {
                    continue;
                }
                let gravity = self.gravity_on(body);
                let down = gravity.normalize_or_zero();
                let upheld = toward.dot(down);
                let is_shoved = upheld > -LEVEL && !other.is_held() && !self.is_loose(other_id);
                if body.standing.rubble {
                    if is_shoved && contact.impulse > body.mass() * gravity.length() * DT {
                        self.mark_dirty(id, |stale| stale.velocity = true);
                    }
                } else if engaged && (is_shoved || upheld > UPHOLDING) {
                    let support = supports.entry(id).or_default();
                    support.shoved |= is_shoved;
                    if !is_shoved {
                        support.sides |= sides(body.center(), down, &contact.points);
                    }
                    support.footings.extend(other.is_held().then_some((other_id, contact.points[0])));
                }
            }
        }
        let haste = libm::powf(self.crowding(), STEEPNESS).clamp(HASTE.0, HASTE.1);
        for (id, support) in supports {
            if support.shoved || self.is_large(id) || !self.is_loose(id) {
                continue;
            }
            self.deaden(id);
            if support.footings.is_empty() {
                continue;
            }
            let body = &self.bodies[id];
            let speed = body.velocity.length() + body.spin.length() * body.bounds().half_extents().length();
            // One that could tip must be far stiller, or the heap would grow ledges and spires.
            let haste = if support.sides == u8::MAX { haste } else { haste * TIPPING };
            let limit = self.tuned(id, Key::SettleSpeed) * haste;
            let before = body.standing.stir.unwrap_or(speed + 1.0);
            let stir = before + (speed - before) * RENEWAL;
            self.bodies[id].standing.stir = Some(stir);
            if stir.max(speed) < limit {
                self.lay_down(id, &support.footings);
            }
        }
    }

    fn deaden(&mut self, id: BodyId) {
        let body = &self.bodies[id];
        let down = self.gravity_on(body).normalize_or_zero();
        let rise = -body.velocity.dot(down);
        if rise > REBOUND && !body.standing.kept {
            self.accelerate(id, down * (rise - REBOUND), body.spin * (REBOUND / rise - 1.0));
        }
    }

    fn lay_down(&mut self, id: BodyId, footings: &[(BodyId, Vec3)]) {
        let mut on = SmallVec::new();
        for &(under, point) in footings {
            // Frozen debris unfreezes all that it carries at any change, so only for the ground does the distance matter.
            let gap = if self.bodies[under].standing.rubble { 0.0 } else { self.gap_to(under, point) };
            self.governor.heap.carried.entry(under).or_default().insert(id, (point, gap));
            on.push(under);
        }
        let gravity = self.gravity_on(&self.bodies[id]);
        self.governor.heap.pieces.insert(id, Lying { gravity, on });
        self.mark_dirty(id, |stale| stale.velocity = true);
        let body = &mut self.bodies[id];
        (body.velocity, body.spin, body.asleep, body.standing.rubble) = (Vec3::ZERO, Vec3::ZERO, true, true);
    }

    fn gap_to(&self, id: BodyId, point: Vec3) -> f32 {
        self.closest(id.into(), point).map_or(f32::MAX, |(_, at)| at.distance(point))
    }

    /// Makes a piece of rubble a free body again. Any change to it does.
    pub(crate) fn unsettle(&mut self, id: BodyId) {
        let (body, heap) = (&mut self.bodies[id], &mut self.governor.heap);
        (body.standing.rubble, body.standing.stir, body.asleep) = (false, None, false);
        for under in heap.pieces.remove(&id).into_iter().flat_map(|lying| lying.on) {
            if heap.carried.get_mut(&under).is_some_and(|all| all.remove(&id).is_some() && all.is_empty()) {
                heap.carried.remove(&under);
            }
        }
        heap.undermined.extend(heap.carried.remove(&id).into_iter().flat_map(BTreeMap::into_keys));
    }

    /// Unfreezes the debris that has lost a support or its gravity, or that is about to be pulled or pushed.
    pub(crate) fn check_rubble(&mut self) {
        let (heap, gravity) = (&self.governor.heap, self.gravity());
        if heap.pieces.is_empty() {
            self.governor.heap.undermined.clear();
            return;
        }
        let mut lost = Vec::new();
        for (&under, pieces) in self.stale_bodies.iter().filter_map(|id| heap.carried.get_key_value(id)) {
            let body = self.bodies.get(under).filter(|body| body.alive && body.is_held());
            if body.is_none_or(|body| body.stale.pose || body.stale.shape) {
                let holds = |&(point, gap): &(Vec3, f32)| body.is_some() && self.gap_to(under, point) < gap + FOOTING;
                lost.extend(pieces.iter().filter(|(_, footing)| !holds(footing)).map(|(&id, _)| id));
            }
        }
        let joints = self.stale_joints.iter().filter(|&&joint| self.alive(joint));
        let mut going: Vec<_> = joints.flat_map(|&joint| self.joined(&self.joints[joint])).collect();
        going.extend(&self.forced);
        if self.tuning.local_gravity || gravity != heap.gravity {
            let changed = heap.pieces.iter().filter(|(id, lying)| self.gravity_on(&self.bodies[**id]) != lying.gravity);
            going.extend(changed.map(|(&id, _)| id));
        }
        let room = (self.constant(Key::AwakeBudget) * (1.0 - self.crowding())).min(self.constant(Key::BirthBudget));
        let heap = &mut self.governor.heap;
        heap.gravity = gravity;
        heap.undermined.extend(lost);
        let waiting = std::iter::from_fn(|| heap.undermined.pop_front());
        going.extend(waiting.filter(|id| heap.pieces.contains_key(id)).take(TRICKLE.max(room as usize)));
        for id in going {
            if self.governor.heap.pieces.contains_key(&id) {
                self.mark_dirty(id, |stale| stale.velocity = true);
            }
        }
    }

    /// Frees the rubble in a touch if the other body would set it moving, and tells whether it did.
    /// Loose pieces do that only while there is room, and only to rubble that could bear them.
    pub(crate) fn knock_loose(&mut self, manifold: &Manifold) -> bool {
        let [a, b] = manifold.bodies;
        let (id, striker) = if self.bodies[a].standing.rubble { (a, b) } else { (b, a) };
        let (piece, mass) = (&self.bodies[id], self.bodies[striker].mass());
        if !piece.standing.rubble || !self.alive(striker) {
            return false;
        }
        let speed = manifold.points.iter().map(|it| it.speed).fold(0.0, f32::max) * mass / (mass + piece.mass());
        let allowed =
            !self.is_loose(striker) || !self.is_engaged() && mass < piece.mass() * self.constant(Key::CrushRatio);
        let knocked = allowed && speed > self.tuned(id, Key::SettleSpeed);
        if knocked {
            self.mark_dirty(id, |stale| stale.velocity = true);
        }
        knocked
    }

    /// Stops two bodies from closing, in the solver's place: it takes rubble for static until the next step.
    pub(crate) fn exchange_blow(&mut self, manifold: &Manifold) {
        let ([a, b], normal, count) = (manifold.bodies, manifold.normal, manifold.points.len() as f32);
        let point = manifold.points.iter().map(|it| it.at / count).sum();
        if !self.alive(a) || !self.alive(b) {
            return;
        }
        let (first, second) = (&self.bodies[a], &self.bodies[b]);
        let speed = (first.velocity_at(point) - second.velocity_at(point)).dot(normal).max(0.0);
        let impulse = normal * speed
            / (first.inverse_effective_mass(point, normal) + second.inverse_effective_mass(point, normal));
        self.shove(a, -impulse, point);
        self.shove(b, impulse, point);
    }
}
