//! A collision that is left to the solver: how much its contacts may give, and what it is charged afterwards.
//!
//! Its first charge is a lower bound, since that treats both bodies as free. If one is pinned, the solver goes on up to what
//! the parts on the way can bear, and the rest of the charge follows from the momentum that the striker lost.

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::Key;
use sunder_world::ext::*;
use sunder_world::tolerances::{CLEARANCE, COS_ALIGNED, COS_BACKING, COS_PARALLEL, LINEAR_SLOP};
use sunder_world::{BodyId, DT, World, stored};

use super::sweep::Parts;
use super::{Collision, Collisions, closing_velocity};
use crate::damage::{self, HitSource, Measure, Pipeline, energy};
use crate::debris::Debris;
use crate::motion::{ByBody, Contact};
use crate::threads;

/// Ticks after which a lasting contact counts as a new collision.
const MAX_TICKS: u64 = 12;
/// The solver's own error: only a delivered impulse this many times the charged one shows a pinned body.
const PINNED_RATIO: f32 = 1.25;
/// The cosine above which a contact can hold a body against a push. One at its side does too, by friction, once it is wedged.
/// Such a contact has a limit, but breaks nothing there: a wedge is eased by crushing a few millimetres off its edges.
const COS_HOLDING: f32 = -COS_BACKING;
/// Ticks for which a piece that has come loose counts as still in its hole.
const LOOSE_TICKS: u64 = 60;
/// Bodies through which a pinned one passes the load on.
const MAX_DEPTH: u32 = 3;
/// Contacts of one body that a load is followed through, so that a heap costs no more than its size.
const MAX_CONTACTS: usize = 8;

/// What the solver gave in one direction between two bodies.
#[derive(Clone, Copy)]
struct ContactImpulse<'a> {
    other: BodyId,
    /// Toward `other`.
    normal: Vec3,
    point: Vec3,
    impulse: f32,
    /// One of its contacts, if together they reached their limit.
    given_way: Option<&'a Contact>,
}

/// The contacts of a step.
#[derive(Clone, Copy)]
struct StepContacts<'a>(&'a [Contact], &'a ByBody);

impl<'a> StepContacts<'a> {
    /// A body's strongest contacts that push about along `way`, each other body and direction once.
    fn along(self, id: BodyId, way: Vec3) -> SmallVec<[ContactImpulse<'a>; MAX_CONTACTS]> {
        let mut strongest = SmallVec::<[ContactImpulse; MAX_CONTACTS]>::new();
        for contact in self.1.of(id).map(|nth| &self.0[nth]) {
            let ((other, normal), impulse) = (contact.seen_from(id), contact.given.total());
            let Some(point) = (normal.dot(way) > COS_BACKING).then(|| contact.center_of_pressure()).flatten() else {
                continue;
            };
            let given_way = contact.has_given_way().then_some(contact);
            let mut same = strongest.iter_mut().rev().take_while(|known| known.other == other);
            match same.find(|known| known.normal.dot(normal) > COS_PARALLEL) {
                Some(known) => {
                    (known.impulse, known.given_way) = (known.impulse + impulse, known.given_way.or(given_way))
                }
                None => strongest.push(ContactImpulse { other, normal, point, impulse, given_way }),
            }
        }
        strongest.sort_by(|a, b| b.impulse.total_cmp(&a.impulse));
        strongest.truncate(MAX_CONTACTS);
        strongest
    }
}

/// A collision that the solver has not finished with.
#[derive(Clone, Copy)]
pub(super) struct Ongoing {
    /// The heavier free body, and the one it meets.
    striker: BodyId,
    struck: BodyId,
    /// From the striker.
    pub normal: Vec3,
    point: Vec3,
    speed: f32,
    began: u64,
    cause: u64,
    /// The striker's velocity before this tick's solve.
    before: Vec3,
    /// The impulse that has gone through the pipeline, and that the solver has given, N·s.
    charged: f32,
    delivered: f32,
    /// What would stop the striker against a wall. The solver's push out of an overlap is no part of the hit.
    most: f32,
    /// Whether a hook has spared a part, so that no limit can be foreseen.
    is_held: bool,
}

impl Ongoing {
    pub fn new(world: &World, collision: &Collision, cause: u64, is_held: bool) -> Ongoing {
        let Collision { bodies: [a, b], normal, point, speed, mass, impulse: charged, .. } = *collision;
        let free_mass = |id: BodyId| if world[id].is_immovable() { 0.0 } else { world[id].mass() };
        let (striker, struck, normal) = if free_mass(a) >= free_mass(b) { (a, b, normal) } else { (b, a, -normal) };
        let (began, most) = (world.tick(), charged / (mass * world[striker].inverse_effective_mass(point, normal)));
        Ongoing {
            striker,
            struck,
            normal,
            point,
            speed,
            began,
            cause,
            before: Vec3::ZERO,
            charged,
            delivered: 0.0,
            most,
            is_held,
        }
    }

    /// Whether being pinned can make the struck body take much more than it has been charged.
    fn can_pin(&self) -> bool {
        self.most > PINNED_RATIO * self.charged
    }

    /// The impulse at which the part of `body` at `point` gives way to what the striker has left, after `earlier`.
    fn strength(
        &self,
        world: &World,
        debris: &Debris,
        [body, by]: [BodyId; 2],
        point: Vec3,
        earlier: f32,
    ) -> Option<f32> {
        let (impulse, speed, row) = (self.most - earlier.max(self.delivered), self.speed, &world[body]);
        if debris.is_protected_from(world, body, by) {
            return None;
        }
        let part = row.only_part().or_else(|| world.nearest_part(body, point, |_| true)).filter(|_| row.is_alive())?;
        let share =
            damage::gives_way_at(world, part, Measure::Impulse { impulse, earlier, mass: impulse / speed, speed })?;
        (!energy::applies_to(world, part)).then_some(share * impulse)
    }

    /// Lists the limits of the contacts between its two bodies, and of those through which the struck one passes the load on.
    fn limit(
        &self,
        world: &World,
        debris: &Debris,
        StepContacts(contacts, by_body): StepContacts,
        limits: &mut Vec<(usize, f32)>,
    ) {
        let Ongoing { striker, struck, normal, point, charged, .. } = *self;
        // The striker's weight is no part of the hit.
        let weight = world[striker].mass() * world.gravity_on(&world[striker]).dot(normal).max(0.0) * DT;
        let sides = [[striker, struck], [struck, striker]].map(|ids| self.strength(world, debris, ids, point, charged));
        if let Some(strength) = sides.into_iter().flatten().reduce(f32::min) {
            for nth in by_body.of(struck) {
                let (contact, limit) = (&contacts[nth], charged - self.delivered + strength + weight);
                if matches!(contact.seen_from(struck), (other, way) if other == striker && way.dot(normal) < -COS_ALIGNED)
                {
                    limits.push((nth, limit));
                }
            }
        }
        // Pieces that wedge each other are just a heap, so only what a spawned body presses is looked at from the sides.
        let holding = if world[striker].parent().is_none() { COS_HOLDING } else { COS_BACKING };
        let (mut pressed, mut next) = (SmallVec::<[_; 16]>::from_slice(&[(striker, 0), (struck, MAX_DEPTH)]), 1);
        while let Some(&(id, depth)) = pressed.get(next) {
            for nth in by_body.of(id) {
                let contact = &contacts[nth];
                let (other, way) = contact.seen_from(id);
                let Some(at) = contact.points().next().filter(|_| other != striker && way.dot(normal) > holding) else {
                    continue;
                };
                if just_loosened_from(world, id) == Some(other) && way.dot(normal) < COS_BACKING {
                    // The broken joint has left it play, so the sides of its hole bear weight and no thrust.
                    let down = world.gravity_on(&world[id]).dot(way).max(0.0);
                    limits.push((nth, (world[striker].mass() + world[id].mass()) * down * DT));
                } else if let Some(strength) = self.strength(world, debris, [other, id], at.at, 0.0) {
                    limits.push((nth, strength + weight + contact.last_impulse));
                }
                let has_room = depth > 1 && pressed.len() < MAX_CONTACTS * MAX_DEPTH as usize;
                if has_room && !world[other].is_immovable() && pressed.iter().all(|known| known.0 != other) {
                    pressed.push((other, depth - 1));
                }
            }
            next += 1;
        }
    }
}

impl Collisions {
    /// Notes each striker's velocity as the solver starts.
    pub fn before_solver(&mut self, world: &World) {
        self.resolved.clear();
        for ongoing in self.ongoing.values_mut() {
            ongoing.before = world.body(ongoing.striker).map_or(Vec3::ZERO, |body| body.velocity());
        }
    }

    pub fn is_any_ongoing(&self) -> bool {
        !self.ongoing.is_empty()
    }

    /// Has no contact of a collision give more than the parts behind it can bear.
    pub fn limit(&self, world: &World, debris: &Debris, contacts: &mut [Contact], by_body: &ByBody) {
        let is_open = |it: &&Ongoing| it.can_pin() && !it.is_held && world.alive(it.striker) && world.alive(it.struck);
        let open: Vec<_> = self.ongoing.values().filter(is_open).collect();
        let step = StepContacts(contacts, by_body);
        let limits = threads::collect_slow(&open, |it, limits| it.limit(world, debris, step, limits));
        limits.into_iter().for_each(|(nth, limit)| contacts[nth].limit = contacts[nth].limit.min(limit));
    }
}

/// The body that a piece came off, while the piece counts as still in its hole.
fn just_loosened_from(world: &World, id: BodyId) -> Option<BodyId> {
    world[id].parent().filter(|_| world.tick() < world[id].born() + LOOSE_TICKS)
}

/// Whether a spawned body is still pushing a piece that it has knocked loose. The two may hardly close, but the piece could yet wedge.
fn is_pushing_out(world: &World, &Ongoing { striker, struck, normal, .. }: &Ongoing) -> bool {
    let is_moving = |id: BodyId| world.alive(id) && world[id].velocity().dot(normal) * DT > LINEAR_SLOP;
    is_moving(striker)
        && is_moving(struck)
        && world[striker].parent().is_none()
        && just_loosened_from(world, struck).is_some()
}

/// Charges pinned bodies the rest, and forgets the collisions that are over.
pub(crate) fn after_solver(cx: &mut impl HitSource<Collisions>, contacts: &[Contact], by_body: &ByBody) {
    let (slowest, solved) = (cx.world().constant(Key::MinImpactSpeed), StepContacts(contacts, by_body));
    let mut all = std::mem::take(&mut cx.state_mut().0.ongoing);
    all.retain(|_, ongoing| {
        let (world, Ongoing { striker, struck, normal, point, .. }) = (cx.world(), *ongoing);
        if !world.alive(striker) || !world.alive(struck) {
            return false;
        }
        let body = &world[striker];
        let lost = body.mass() * (ongoing.before - body.velocity()).dot(normal).max(0.0);
        let is_advancing = body.velocity().dot(normal) > slowest && lost > 0.25 * ongoing.charged;
        let goes_on = is_advancing || closing_velocity(world, [striker, struck], point).dot(normal) > slowest;
        if ongoing.can_pin() {
            charge(cx, ongoing, lost, solved);
        }
        goes_on && cx.world().tick() - ongoing.began < MAX_TICKS || is_pushing_out(cx.world(), ongoing)
    });
    cx.state_mut().0.ongoing = all;
}

/// Charges what is jammed by one of some `presses`, which nothing can stop. It is then being pushed into something, however slowly.
pub(crate) fn crush_jammed(cx: &mut impl Pipeline, presses: &[BodyId], contacts: &[Contact], by_body: &ByBody) {
    let step = StepContacts(contacts, by_body);
    let pressing = |id: BodyId| by_body.of(id).map(|nth| &contacts[nth]).filter(|contact| contact.given.total() > 0.0);
    for &by in presses {
        for contact in pressing(by) {
            let ((other, normal), impulse) = (contact.seen_from(by), contact.given.total());
            let (world, is_sunk) = (cx.world(), |it: &Contact| it.gap() < -CLEARANCE);
            if !world.alive(other) || world[other].is_immovable() || !pressing(other).any(is_sunk) {
                continue;
            }
            let Some(point) = contact.center_of_pressure().filter(|_| world.alive(by)) else { continue };
            let speed = world[by].velocity_at(point).dot(normal);
            if speed > 0.0 {
                let mut press = Press { speed, left: impulse, solved: step, is_held: false };
                press.hit(cx, by, &ContactImpulse { other, normal, point, impulse, given_way: None }, None);
            }
        }
    }
}

/// Charges what a striker has `lost` in this step, if that shows the struck body to be pinned.
fn charge(cx: &mut impl Pipeline, ongoing: &mut Ongoing, mut lost: f32, solved: StepContacts) {
    let Ongoing { striker, struck, normal, point, speed, most, .. } = *ongoing;
    let own = solved.along(struck, -normal).into_iter().filter(|it| it.other == striker);
    let (given, given_way) = own.fold((0.0, None), |(sum, first), it| (sum + it.impulse, first.or(it.given_way)));
    if ongoing.delivered + lost > PINNED_RATIO * ongoing.charged {
        // Something else may have slowed it too.
        lost = lost.min(given);
    }
    let left = most - ongoing.delivered;
    ongoing.delivered = (ongoing.delivered + lost).min(most);
    let is_pinned = given_way.is_some() || ongoing.delivered > PINNED_RATIO * ongoing.charged;
    let mut press = Press { speed, left, solved, is_held: false };
    cx.because(Some(ongoing.cause), |cx| {
        let mut impulse = 0.0;
        if is_pinned {
            // What has given way is hit with all that it would have had to stop.
            let earlier = std::mem::replace(&mut ongoing.charged, ongoing.delivered);
            impulse = if given_way.is_some() { most } else { ongoing.delivered } - earlier;
            let contact = ContactImpulse { other: struck, normal, point, impulse, given_way };
            if press.hit(cx, striker, &contact, Some(earlier)) {
                return;
            }
        }
        press.pass_on(cx, [striker, struck], normal, impulse, MAX_DEPTH);
    });
    ongoing.is_held |= press.is_held;
}

/// A load on its way through pinned bodies.
struct Press<'a> {
    speed: f32,
    /// What the striker had left as the step began, N·s.
    left: f32,
    solved: StepContacts<'a>,
    is_held: bool,
}

impl Press<'_> {
    /// Charges an impulse that the solver has exchanged, and tells whether a side gave way. Only the striker itself, which
    /// has been charged `earlier`, is hit too: a body that passes a load on has been charged for it already.
    fn hit(&mut self, cx: &mut impl Pipeline, by: BodyId, contact: &ContactImpulse, earlier: Option<f32>) -> bool {
        let (world, ContactImpulse { other, normal, point, impulse, given_way }) = (cx.world(), *contact);
        if !world.alive(by) || !world.alive(other) {
            return true;
        }
        // Finding the part is the dear step, so it is not done for a side that `evaluate` passes over.
        let under = |body: BodyId, by: BodyId| match cx.debris().is_protected_from(world, body, by) {
            true => Parts::new(),
            false => Parts::from_iter(world.nearest_part(body, point, |_| true)),
        };
        let parts = [if earlier.is_some() { under(by, other) } else { Parts::new() }, under(other, by)];
        let (speed, mass, earlier) = (self.speed, impulse / self.speed, earlier.unwrap_or(0.0));
        let collision = Collision { bodies: [by, other], parts, normal, point, speed, mass, impulse, earlier };
        let outcome = collision.evaluate(cx);
        let (gives_way, is_softened) = (outcome.gives_way().is_some(), outcome.is_softened(cx.world()));
        cx.edit(|edit| {
            outcome.commit(edit, &collision);
            given_way.filter(|_| !gives_way && is_softened).into_iter().for_each(|contact| edit.hold_apart(contact));
        });
        self.is_held |= given_way.is_some() && !gives_way;
        gives_way
    }

    /// Passes an impulse on to whatever holds a pressed body from behind, and charges what gave way there in any case.
    fn pass_on(&mut self, cx: &mut impl Pipeline, [by, id]: [BodyId; 2], way: Vec3, impulse: f32, depth: u32) {
        if depth == 0 || !cx.world().alive(id) || cx.world()[id].is_immovable() {
            return;
        }
        let mut behind = self.solved.along(id, way);
        behind.retain(|next| next.other != by);
        let scale = (impulse / behind.iter().map(|next| next.impulse).sum::<f32>()).min(1.0);
        for mut next in behind {
            next.impulse = if next.given_way.is_some() { self.left } else { next.impulse * scale };
            let is_charged = next.given_way.is_some() || next.impulse > 0.1 * impulse;
            if is_charged && !self.hit(cx, id, &next, None) {
                self.pass_on(cx, [id, next.other], next.normal, next.impulse, depth - 1);
            }
        }
    }
}

stored! { Ongoing as StoredOngoing {
    striker: BodyId,
    struck: BodyId,
    normal: Vec3,
    point: Vec3,
    speed: f32,
    began: u64,
    before: Vec3,
    charged: f32,
    delivered: f32,
    most: f32,
} optional {
    is_held: bool,
} unchecked {
    cause: u64,
} check |it, cx| it.began <= cx.tick && it.normal.length() < 2.0 && it.point.length() < 1e9 && it.speed.is_finite() }
