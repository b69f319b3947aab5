//! Characters in the step.
//!
//! A character collides as a frictionless torso that begins one step above its feet. Under that, a flat foot is swept down
//! to each piece that it could stand on, and the result is an ordinary contact: upright, with friction that drives toward
//! the walking speed. So the solver gives it its weight on the ground, its ride on a platform and its push on a crate.

use std::f32::consts::TAU;

use bevy::math::{Vec3, Vec3A, ops};
use sunder_collide::{Convex, Moving, Outcome, Previous, collide};
use sunder_core::{Pose, Shape};
use sunder_world::tolerances::{CLEARANCE, COS_BACKING, LINEAR_SLOP, PATCH_GAP, SPECULATIVE_TIME};
use sunder_world::{BodyId, Character, DT, PartId, Surface, Transaction, World};

use super::{Contact, Kind, Motion, Piece, Proxy};

/// A character's strength is a share of its weight under this gravity, m/s².
const EARTH: f32 = 9.81;
/// The radius of the foot as a share of the torso's, so that it does not find the top of a wall that the torso touches.
const FOOT_SHARE: f32 = 0.9;
/// The least speed at which the legs follow the ground up and down, m/s.
const LEG_SPEED: f32 = 3.0;
/// How hard bending legs slow a fall, m/s². What speed is left when they are fully bent is a blow to the torso.
const LEG_BRAKING: f32 = 5.0 * EARTH;
/// A character that leaves its ground faster than this has jumped or been thrown, m/s.
const LIFT_OFF: f32 = 0.5;
/// Loose things are not stepped on if they are smaller than this share of the step, or fly faster than this many m/s while they are light.
pub(crate) const PEBBLE_SHARE: f32 = 0.25;
const FLYING: f32 = 2.0;
/// A face whose normal rises less than this is a wall, and holds nobody up.
const PROPPING: f32 = 0.05;
/// The corners of a torso.
const SIDES: u32 = 16;
/// The distance of its flat sides from its axis, as a share of its radius.
pub(crate) const APOTHEM: f32 = 0.98;
/// Ground with less friction than this is slippery.
const FULL_GRIP: f32 = 0.4;

/// What a piece of a character's collider is.
#[derive(Clone)]
pub(super) enum Limb {
    Torso,
    /// Its own shape only tells the broad phase how far the legs reach.
    Legs(Box<Foot>),
}

#[derive(Clone)]
pub(super) struct Foot {
    /// Its sole is just over the height of a step.
    convex: Convex,
    step: f32,
    /// The cosine of the steepest ground.
    min_cosine: f32,
}

/// An upright prism through rings, each a radius and a height.
fn prism(sides: u32, rings: &[(f32, f32)]) -> Option<Shape> {
    let corner = |side: u32, (radius, y): (f32, f32)| {
        let (sin, cos) = ops::sin_cos(TAU * (side as f32 + 0.5) / sides as f32);
        Vec3::new(radius * cos, y, radius * sin)
    };
    Shape::hull(&rings.iter().flat_map(|&ring| (0..sides).map(move |side| corner(side, ring))).collect::<Vec<_>>()).ok()
}

/// The colliders of the last few sizes of character. A crowd shares them, so that they stay in the processor's cache.
#[derive(Default)]
pub(super) struct Sizes(Vec<([f32; 4], Vec<Piece>)>);

impl Sizes {
    const MOST: usize = 32;

    pub fn pieces(&mut self, character: &Character) -> Option<Vec<Piece>> {
        let size = [character.def.radius, character.def.step_height(), character.height(), character.def.slope];
        if let Some((_, known)) = self.0.iter().find(|(known, _)| *known == size) {
            return Some(known.clone());
        }
        self.0.truncate(Sizes::MOST - 1);
        pieces(character).inspect(|pieces| self.0.insert(0, (size, pieces.clone())))
    }
}

/// The torso and the legs, in the character's frame.
fn pieces(character: &Character) -> Option<Vec<Piece>> {
    let (radius, step, height) = (character.def.radius, character.def.step_height(), character.height());
    let shoulders = (height - radius / 2.0).max(step.midpoint(height));
    let torso = prism(SIDES, &[(radius, step), (radius, shoulders), (radius / 2.0, height)])?;
    let sole = step + CLEARANCE.min(step / 4.0);
    let foot = prism(8, &[(FOOT_SHARE * radius, sole), (FOOT_SHARE * radius, shoulders.max(1.2 * sole))])?;
    let foot = Foot { convex: Piece::convex_of(&foot), step: sole, min_cosine: ops::cos(character.def.slope) - 1e-4 };
    let legs = Shape::cuboid(2.0 * Vec3::new(radius, sole, radius));
    let limbs = [(torso, Limb::Torso), (legs, Limb::Legs(Box::new(foot)))];
    Some(limbs.into_iter().map(|(shape, limb)| Piece::limb(&shape, Pose::IDENTITY, limb)).collect())
}

impl Foot {
    /// Where it would stand on a piece of another body, from `origin`, and how far that lies under the character's feet.
    pub fn support(&self, own: &Proxy, other: &Proxy, piece: &Piece, origin: Vec3) -> Option<(Vec3A, f32)> {
        let is_loose = other.kind == Kind::Dynamic || other.has_parent;
        let is_flying =
            other.inverse_mass > 4.0 * own.inverse_mass && other.velocity.length() > FLYING + own.velocity.length();
        if is_loose && (other.radius < PEBBLE_SHARE * self.step || is_flying) {
            return None;
        }
        let up = Vec3A::from(own.pose.rotation * Vec3::Y);
        let falling = up.dot((other.velocity_at(own.pose.position - other.center) - own.velocity).into());
        let foot = Moving {
            convex: &self.convex,
            position: (own.pose.position - origin).into(),
            rotation: own.pose.rotation,
            travel: -up * (2.0 * self.step + falling.max(0.0) * SPECULATIVE_TIME),
            turn: Vec3A::ZERO,
        };
        let shapes = [Moving { travel: Vec3A::ZERO, turn: Vec3A::ZERO, ..piece.moving(other, origin) }, foot];
        let Outcome::Touching(manifold) = collide(&shapes, LINEAR_SLOP, Previous::Unknown) else { return None };
        let (normal, points) = manifold.points(&shapes);
        let cosine = Some(normal.dot(up)).filter(|&cosine| cosine >= self.min_cosine)?;
        // Each point of the ground with how far the foot drops to it.
        let points = points.map(|(at, gap)| (at + normal * (gap / 2.0) - up * (gap / cosine), gap / cosine));
        let points: smallvec::SmallVec<[_; 4]> = points.collect();
        let drop = points.iter().map(|point| point.1).reduce(f32::min).filter(|&drop| drop > -CLEARANCE)?;
        let nearest = points.iter().filter(|point| point.1 < drop + PATCH_GAP);
        let (sum, count) = nearest.fold((Vec3A::ZERO, 0.0), |(sum, count), point| (sum + point.0, count + 1.0));
        Some((sum / count, drop - self.step))
    }
}

/// What a character stands on that has slid down between faces too steep for it. `touching` are its torso's contacts.
fn wedged_on<'a>(id: BodyId, up: Vec3, touching: impl Iterator<Item = &'a Contact> + Clone) -> Option<(BodyId, Vec3)> {
    let still =
        touching.filter(|contact| contact.speed().abs() < LIFT_OFF).map(|contact| (contact, contact.seen_from(id)));
    let is_opposed =
        |toward: Vec3| still.clone().any(|(_, other)| other.1.dot(toward.reject_from_normalized(up)) < 0.0);
    let (contact, (body, _)) = still.clone().find(|(_, own)| own.1.dot(up) < -PROPPING && is_opposed(own.1))?;
    Some((body, contact.points().next()?.at))
}

/// The surface of a foot on `ground`. Its friction is the share of the character's acceleration that the ground allows.
pub(super) fn grip(ground: Surface) -> Surface {
    let grip = (ground.friction / FULL_GRIP).min(1.0);
    Surface { friction: grip * grip, ..Surface::default() }
}

impl Motion {
    /// Before a step: lets the characters stand up that have been waiting for room.
    pub(super) fn update_stances(&self, world: &mut Transaction) {
        for &id in self.awake.iter().filter(|&&id| self.bodies.get(id).is_some_and(|body| body.is_character)) {
            if world.alive(id) {
                world.update_stance(id);
            }
        }
    }

    /// After the narrow phase: has each character stand on the highest thing under it, and walk.
    pub fn drive_characters(&mut self, world: &mut Transaction) {
        let characters: Vec<_> = self.awake.iter().copied().filter(|&id| self.bodies[id].is_character).collect();
        if characters.is_empty() {
            return;
        }
        let touching = self.contacts.iter().enumerate().filter(|(_, contact)| contact.is_enabled);
        let ends = touching.flat_map(|(nth, contact)| contact.bodies().map(|id| (id, nth)));
        let mut ends: Vec<_> = ends.filter(|&(id, _)| self.bodies[id].is_character).collect();
        ends.sort_unstable();
        for id in characters {
            let own = &ends[ends.partition_point(|end| end.0 < id)..ends.partition_point(|end| end.0 <= id)];
            let ground = world[id].character().and_then(|character| self.drive(world, id, character, own));
            world.write_ground(id, ground);
        }
    }

    /// Gives the part that it stands on. `own` has the places of its contacts.
    fn drive(&mut self, world: &World, id: BodyId, character: &Character, own: &[(BodyId, usize)]) -> Option<PartId> {
        let Motion { contacts, bodies, .. } = self;
        let (up, def) = (bodies[id].pose.rotation * Vec3::Y, &character.def);
        let walk = character.walk.reject_from_normalized(up);
        let places = || own.iter().map(|end| end.1);
        let is_foot = |contact: &Contact| contact.foot.is_some_and(|side| contact.bodies()[usize::from(side)] == id);

        let braced = walk.length_squared().max(2.0 * LEG_BRAKING * def.step_height());
        let (mut headroom, mut acceleration) = (f32::MAX, def.acceleration);
        for nth in places() {
            let contact = &mut contacts[nth];
            let toward = contact.seen_from(id).1;
            if is_foot(contact) {
                continue;
            }
            if toward.dot(up) > COS_BACKING && contact.foot.is_none() {
                headroom = headroom.min(contact.gap() / toward.dot(up));
            } else if toward.dot(walk) > 0.0 && contact.gap() < CLEARANCE {
                acceleration = acceleration.min(def.strength * EARTH);
            }
            // It braces for what it runs or jumps into, as well as its legs would.
            let own = toward.dot(bodies[id].velocity).min(contact.speed()).max(0.0);
            contact.discount_speed(own - (own * own - braced).max(0.0).sqrt());
        }

        let feet = places().filter(|&nth| is_foot(&contacts[nth]));
        let highest = feet.min_by(|&a, &b| contacts[a].gap().total_cmp(&contacts[b].gap()));
        let (gap, closing) = highest.map_or((f32::MAX, 0.0), |nth| (contacts[nth].gap(), contacts[nth].speed()));
        let reach = if character.ground.is_some() { def.step_height() + CLEARANCE } else { PATCH_GAP };
        let is_standing = gap < reach && closing > -LIFT_OFF;
        let is_landing = closing > LEG_BRAKING * DT;
        let travel = LEG_SPEED.max(1.5 * walk.length()) * DT;
        let follows = (is_standing || gap < 0.0) && !is_landing;
        let lift = if follows { (-gap).clamp(-travel, travel).min(headroom.max(-travel)) } else { 0.0 };

        let mut support = None;
        for nth in places() {
            let contact = &mut contacts[nth];
            let Some(point) = contact.points().next().filter(|_| is_foot(contact)) else { continue };
            let gap = if follows { point.gap - gap } else { point.gap };
            if is_landing {
                contact.limit = if Some(nth) == highest { (LEG_BRAKING + EARTH) * DT * world[id].mass() } else { 0.0 };
            }
            support = support.or((Some(nth) == highest).then_some((contact.seen_from(id).0, point.at)));
            contact.make_foot(gap.max(0.0));
            contact.surface.friction *= acceleration / EARTH;
            contact.surface_velocity = if contact.bodies()[0] == id { walk } else { -walk };
            if gap > point.speed.max(0.0) * SPECULATIVE_TIME + CLEARANCE {
                (contact.count, contact.is_enabled) = (0, false);
            }
        }

        let slopes = places().map(|nth| &contacts[nth]).filter(|it| it.foot.is_none() && it.gap() < CLEARANCE);
        let support = support.filter(|_| is_standing).or_else(|| wedged_on(id, up, slopes));
        let body = &mut bodies[id];
        body.lift = up * lift;
        if let Some(way) = walk.try_normalize().filter(|_| !is_standing) {
            body.velocity += way * (walk.length() - body.velocity.dot(way)).clamp(0.0, def.air_acceleration * DT);
        }
        support.and_then(|(body, point)| world.nearest_part(body, point, |_| true))
    }
}
