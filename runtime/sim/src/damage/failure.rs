//! What becomes of a part that fails: it shatters, falls off destroyed, or comes off intact.

use bevy::math::Vec3;
use sunder_content::{Durability, Key};
use sunder_core::{Pose, Rng, fracture, laws};

use crate::{BodyId, Part, PartId, Role, Sim, Target, events};

#[derive(Clone, Copy)]
pub(crate) struct Failure {
    pub point: Vec3,
    /// The way the hit travelled; zero if it had none.
    pub direction: Vec3,
    pub impulse: f32,
    pub seed: Option<u32>,
}

impl Sim {
    /// Destroys a part, or every part of a body, whatever its durability, and gives the pieces.
    pub fn break_now(&mut self, target: Target, point: Option<Vec3>, seed: Option<u32>) -> Vec<BodyId> {
        let parts = match target {
            _ if !self.alive(target) => Vec::new(),
            Target::Part(id) => vec![id],
            Target::Body(id) => self.parts_of(id).collect(),
        };
        let mut pieces = Vec::new();
        for (part, nth) in parts.into_iter().zip(0..) {
            let seed = seed.map(|seed| seed.wrapping_add(nth));
            pieces.extend(self.destroy(part, Failure { seed, ..self.failure_at(part, point) }));
        }
        self.settle();
        pieces
    }

    /// A failure that no hit caused.
    pub(crate) fn failure_at(&self, part: PartId, point: Option<Vec3>) -> Failure {
        Failure {
            point: point.unwrap_or(self.world_pose(part).position),
            direction: Vec3::ZERO,
            impulse: 0.0,
            seed: None,
        }
    }

    /// Fails a part in its model's way. The caller settles.
    pub(super) fn fail(&mut self, part: PartId, failure: Failure) {
        if let Some(Durability::Strength(_)) = self.parts[part].durability {
            self.loosen(part, failure);
        } else {
            self.destroy(part, failure);
        }
    }

    /// Whether a part has anything to come off from.
    pub(super) fn is_attached(&self, id: PartId) -> bool {
        !self.is_last(id) || self.bodies[self.parts[id].body].is_static() || !self.joints_on(id).is_empty()
    }

    fn break_event(&self, part: PartId, failure: Failure, seed: u32, pieces: Vec<BodyId>) -> events::Break {
        let (body, Failure { point, impulse, .. }) = (self.parts[part].body, failure);
        let (target, name) = (self.target_of(part), self.bodies[body].name.clone());
        events::Break { target, body, part, name, point, impulse, pieces, seed }
    }

    /// The binary break: the part loses its anchor and every bond and joint.
    fn loosen(&mut self, id: PartId, failure: Failure) {
        let (body, last) = (self.parts[id].body, self.is_last(id));
        self.joints_on(id).into_iter().for_each(|joint| self.snap(joint));
        self.bonds_of(id).into_iter().for_each(|bond| self.end_bond(bond, Some("strength")));
        let row = &mut self.bodies[body];
        row.fixed &= !last;
        row.structure.totals.anchored -= i32::from(std::mem::take(&mut self.parts[id].anchored));
        self.touch(body, |stale| stale.shape = true);
        let (seed, cause) = (self.next_seed(), self.queue().cause);
        let event = self.break_event(id, failure, seed, Vec::new());
        self.cut_of(body).loosened.push((cause, event));
    }

    /// Ends a part and gives what is left of it. A section falls off whole; anything else shatters.
    /// The caller settles.
    pub(crate) fn destroy(&mut self, id: PartId, failure: Failure) -> Vec<BodyId> {
        let seed = failure.seed.unwrap_or_else(|| self.next_seed());
        let part = &self.parts[id];
        let body = part.body;
        let section = !self.bodies[body].simple && !matches!(part.durability, None | Some(Durability::Toughness(_)));
        let pieces = if section || part.host.is_some() {
            self.detach(id, failure, seed)
        } else {
            self.shatter(id, failure, seed)
        };
        self.hand_over_joints(id, &pieces);
        let cause = self.raise(self.break_event(id, failure, seed, pieces.clone()));
        let announced = self.queue().queued;
        for &piece in &pieces {
            self.bodies[piece].debris.iter_mut().for_each(|debris| debris.announced = announced);
        }
        self.because(Some(cause), |sim| {
            sim.cut_of(body).cause = Some(cause);
            sim.end_part(id, "broken");
        });
        pieces
    }

    fn has_room_for(&self, pieces: usize) -> bool {
        self.pieces.len() + pieces <= self.constant(Key::MaxPieces) as usize
    }

    fn next_generation(&self, body: BodyId) -> u32 {
        self.bodies[body].debris.map_or(0, |debris| debris.generation) + 1
    }

    /// The part drifts off with its fixtures, as debris that hits no longer hurt. Its body feels no push.
    fn detach(&mut self, id: PartId, failure: Failure, seed: u32) -> Vec<BodyId> {
        if !self.has_room_for(1) {
            return Vec::new();
        }
        let (body, originals) = (self.parts[id].body, self.with_riders(id));
        let mut copies: Vec<PartId> = Vec::new();
        for &original in &originals {
            let part = &self.parts[original];
            let host = originals.iter().position(|&other| Some(other) == part.host).map(|index| copies[index]);
            let role = if part.role == Role::Shard { Role::Shard } else { Role::Remnant };
            let (hardiness, riders) = (f32::INFINITY, Default::default());
            let copy =
                self.insert_copy(Part { role, hardiness, host, riders, anchored: false, wear: 0.0, ..part.clone() });
            host.into_iter().for_each(|host| self.parts[host].riders.push(copy));
            copies.push(copy);
        }
        let piece = self.bear_from(body, &copies);
        self.make_debris(piece, self.next_generation(body), true);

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

    /// The part becomes convex cells, or its designed pieces, which share its mass and its momentum.
    fn shatter(&mut self, id: PartId, failure: Failure, seed: u32) -> Vec<BodyId> {
        let body = self.parts[id].body;
        let designed = self.bodies[body].designed.clone().filter(|_| self.bodies[body].simple);
        let count = designed.as_ref().map_or(self.tuned(body, Key::Pieces) as usize, |pieces| pieces.len());
        if count == 0 || !self.has_room_for(count) {
            return Vec::new();
        }
        let whole =
            Part { riders: Default::default(), anchored: false, wear: 0.0, name: None, ..self.parts[id].clone() };
        let shards: Vec<(f32, Part)> = match designed {
            Some(designed) => {
                let total: f32 = designed.iter().map(|piece| Part::natural_mass(&piece.kind)).sum();
                let parts = designed.iter().map(|piece| Part {
                    role: Role::Remnant,
                    anchored: false,
                    ..Part::new(piece, body)
                });
                parts.map(|part| (part.kg / total, part)).collect()
            }
            None => {
                let impact = self.world_pose(id).inverse_point(failure.point);
                // Rounded, so that the same point on a twin that stands elsewhere gives the same cells.
                let impact = (impact * 1024.0).round() / 1024.0;
                let cells = fracture::shatter(&whole.shape, count, impact, seed.into()).into_iter();
                cells
                    .map(|cell| {
                        let pose = whole.pose * Pose::at(cell.center);
                        (cell.share, Part { role: Role::Shard, shape: cell.shape, pose, ..whole.clone() })
                    })
                    .collect()
            }
        };
        let (generation, inside) = (self.next_generation(body), !self.is_last(id));
        let spent = generation >= self.tuned(body, Key::MaxGenerations) as u32;
        let mut pieces = Vec::new();
        let mut missing = self.bodies[body].velocity_at(self.bodies[body].pose.point(whole.matter().center()));
        for (share, mut shard) in shards {
            shard.kg = whole.kg * share;
            shard.durability = whole.durability.clone();
            shard.hardiness = if spent { f32::INFINITY } else { whole.hardiness * laws::piece_durability(share) };
            shard.look.iter_mut().for_each(|look| (look.cracks, look.props) = Default::default());
            let shard = self.parts.insert(shard);
            let piece = self.bear_from(body, &[shard]);
            self.make_debris(piece, generation, inside);
            missing -= self.bodies[piece].velocity * share;
            pieces.push(piece);
        }
        // Designed pieces need not balance where the whole did; the momentum is kept all the same.
        pieces.iter().for_each(|&piece| self.accelerate(piece, missing, Vec3::ZERO));
        self.kick_apart(&pieces, failure.point, self.tuned(body, Key::Burst));
        pieces
    }
}
