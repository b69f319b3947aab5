//! What becomes of a part that fails: it shatters, falls off destroyed, or comes off intact.

use bevy::math::Vec3;
use sunder_content::{Durability, Key};
use sunder_core::Rng;

use super::seed::{Manner, NOTHING};
use crate::{BodyId, Part, PartId, Role, Sim, Target, events};

#[derive(Clone, Copy)]
pub(crate) struct Failure {
    pub point: Vec3,
    /// The way the hit travelled; zero if it had none.
    pub direction: Vec3,
    pub impulse: f32,
    pub seed: Option<u32>,
    /// In place of the key `pieces`.
    pub pieces: Option<usize>,
}

impl Sim {
    /// Destroys a part, or every part of a body, whatever its durability, and gives the pieces.
    pub fn break_now(&mut self, target: Target, point: Option<Vec3>, seed: Option<u32>) -> Vec<BodyId> {
        let Some(body) = self.body_of(target) else { return Vec::new() };
        let point = point.or(self.bodies[body].kind.is_simple().then(|| self.center_of(target)));
        let mut pieces = Vec::new();
        let parts: Vec<_> = match target {
            Target::Part(id) => vec![id],
            Target::Body(id) => self.parts_of(id).collect(),
        };
        let count = match seed.map(|seed| self.manner(parts[0], seed)) {
            Some(Manner::Whole) => {
                self.loosen(parts[0], Failure { seed, ..self.failure_at(parts[0], point) });
                self.flush_splits();
                return Vec::from_iter(self.body_of(parts[0].into()));
            }
            Some(Manner::Pieces(count)) => Some(count),
            Some(Manner::Usual) | None => None,
        };
        if self.bodies[body].kind.is_simple() && parts.len() > 1 {
            pieces = self.destroy_all(&parts, Failure { seed, pieces: count, ..self.failure_at(parts[0], point) });
        } else {
            for (part, nth) in parts.into_iter().zip(0..) {
                let seed = seed.map(|seed| seed.wrapping_add(nth));
                pieces.extend(self.destroy(part, Failure { seed, pieces: count, ..self.failure_at(part, point) }));
            }
        }
        self.flush_splits();
        pieces
    }

    /// A failure that no hit caused.
    pub(crate) fn failure_at(&self, part: PartId, point: Option<Vec3>) -> Failure {
        Failure {
            point: point.unwrap_or(self.world_pose(part).position),
            direction: Vec3::ZERO,
            impulse: 0.0,
            seed: None,
            pieces: None,
        }
    }

    /// Fails a part in its model's way. The caller flushes the splits.
    pub(super) fn fail(&mut self, part: PartId, failure: Failure) {
        if let Some(Durability::Strength(_)) = self.parts[part].durability {
            self.loosen(part, failure);
        } else {
            self.destroy(part, failure);
        }
    }

    /// Whether a part stands for its whole body.
    pub(super) fn is_all(&self, id: PartId) -> bool {
        self.is_last(id) || self.bodies[self.parts[id].body].is_one_object()
    }

    /// Whether a part has anything to come off from.
    pub(super) fn is_attached(&self, id: PartId) -> bool {
        let body = &self.bodies[self.parts[id].body];
        !self.is_all(id) || body.is_static() || !body.joints.is_empty()
    }

    fn break_event(&self, part: PartId, failure: Failure, seed: u32, pieces: Vec<BodyId>) -> events::Break {
        let (body, Failure { point, impulse, .. }) = (self.parts[part].body, failure);
        let (target, name) = (self.target_of(part), self.bodies[body].name.clone());
        events::Break { target, body, part, name, point, impulse, pieces, seed }
    }

    /// The binary break: the part loses its anchor and every bond and joint.
    pub(super) fn loosen(&mut self, id: PartId, failure: Failure) {
        let (body, last) = (self.parts[id].body, self.is_all(id));
        if last {
            self.bodies[body].joints.clone().into_iter().for_each(|joint| self.snap(joint));
        } else {
            self.joints_on(id).into_iter().for_each(|joint| self.snap(joint));
            self.bonds_around(id).into_iter().for_each(|bond| self.end_bond(bond, Some("strength")));
        }
        let row = &mut self.bodies[body];
        row.fixed &= !last;
        row.structure.totals.anchored -= i32::from(std::mem::take(&mut self.parts[id].anchored));
        self.mark_dirty(body, |stale| stale.shape = true);
        let (seed, cause) = (failure.seed.unwrap_or_else(|| self.break_seed(Manner::Whole)), self.queue().cause);
        let event = self.break_event(id, failure, seed, Vec::new());
        self.cut_of(body).loosened.push((cause, event));
    }

    /// Ends a part, and with it the other cells of its object, and gives what is left. The caller flushes the splits.
    pub(crate) fn destroy(&mut self, id: PartId, failure: Failure) -> Vec<BodyId> {
        let part = &self.parts[id];
        if part.host.is_none() && self.bodies[part.body].is_one_object() {
            return self.destroy_all(&self.parts_of(part.body).collect::<Vec<_>>(), failure);
        }
        self.destroy_all(&[id], failure)
    }

    /// Ends one part, or all the parts of a body, in one break. A section falls off whole; anything else shatters.
    fn destroy_all(&mut self, parts: &[PartId], failure: Failure) -> Vec<BodyId> {
        let failure = Failure { point: self.firm_point(parts, failure.point), ..failure };
        let seed =
            failure.seed.unwrap_or_else(|| self.break_seed(failure.pieces.map_or(Manner::Usual, Manner::Pieces)));
        let (id, part) = (parts[0], &self.parts[parts[0]]);
        let body = part.body;
        let section = !self.bodies[body].kind.is_simple()
            && !matches!(part.durability, None | Some(Durability::Toughness(_) | Durability::Energy));
        let pieces = if section || part.host.is_some() {
            self.detach(id, failure, seed)
        } else {
            let riders: Vec<_> = parts.iter().flat_map(|&part| self.parts[part].riders.clone()).collect();
            for rider in riders {
                self.destroy(rider, Failure { seed: Some(seed), ..failure });
            }
            self.shatter(parts, failure, seed)
        };
        parts.iter().for_each(|&part| self.move_anchors(self.anchors_on(part), &pieces));
        let seed = if pieces.is_empty() { failure.seed.unwrap_or(NOTHING) } else { seed };
        let cause = self.raise(self.break_event(id, failure, seed, pieces.clone()));
        self.because(Some(cause), |sim| {
            sim.cut_of(body).cause = Some(cause);
            if parts.len() > 1 { sim.end_body(body, "broken") } else { sim.end_part(id, "broken") }
        });
        pieces
    }

    /// The part drifts off with its fixtures, as debris that hits no longer hurt. Its body feels no push.
    fn detach(&mut self, id: PartId, failure: Failure, seed: u32) -> Vec<BodyId> {
        if !self.has_room_for(1) || seed == NOTHING {
            return Vec::new();
        }
        if failure.seed.is_none() && self.is_dust(self.parts[id].body, self.parts[id].volume()) {
            self.throw_shards(id, 1, self.parts[id].volume());
            return Vec::new();
        }
        let (body, originals) = (self.parts[id].body, self.with_riders(id));
        let mut copies: Vec<PartId> = Vec::new();
        for &original in &originals {
            let part = &self.parts[original];
            let host = originals.iter().position(|&other| Some(other) == part.host).map(|index| copies[index]);
            let role = if part.role == Role::Shard { Role::Shard } else { Role::Remnant };
            let (durability_scale, riders) = (f32::INFINITY, Default::default());
            let copy = self.insert_copy(Part {
                role,
                durability_scale,
                host,
                riders,
                anchored: false,
                wear: 0.0,
                ..part.clone()
            });
            host.into_iter().for_each(|host| self.parts[host].riders.push(copy));
            copies.push(copy);
        }
        let piece = self.create_body_from(body, &copies);
        self.make_debris(piece, body, true);

        let mut rng = Rng::new(seed.into());
        let outward = (self.bodies[piece].center() - self.bodies[body].center()).normalize_or_zero();
        let way = (outward + failure.direction * 0.5 + rng.direction() * 0.3).normalize_or(Vec3::Y);
        let mut between = |least, most| {
            let (least, most) = (self.tuned(body, least), self.tuned(body, most));
            rng.range(least.min(most), most)
        };
        let (speed, spin) =
            (between(Key::DetachKickMin, Key::DetachKickMax), between(Key::DetachSpinMin, Key::DetachSpinMax));
        self.accelerate(piece, way * speed, rng.direction() * spin);
        vec![piece]
    }
}
