//! Over budget, the smallest pieces become particles.

use std::sync::LazyLock;

use bevy::math::Vec3;
use sunder_content::{Key, ModSet, Node, Value, decode};

use crate::{BodyId, PartId, ParticleShape, ParticlesDef, Sim};

/// Pressure makes dust of pieces up to this many times `dustSize`.
const COARSEST: f32 = 3.0;
/// Past this many times the budget, debris that is already there turns to dust.
const OVERLOAD: f32 = 2.0;
/// The most shards that stand for one break, and the most pieces of an overload that leave any.
const SHARDS: usize = 12;
const SHOWN: usize = 500;
/// Seconds that a shard lasts.
const LIFETIME: f32 = 1.5;

impl Sim {
    /// Whether pieces of `volume` that come off a body are too small to be made now.
    pub(crate) fn is_dust(&self, from: BodyId, volume: f32) -> bool {
        self.rations(from)
            && libm::cbrtf(volume) < self.tuned(from, Key::DustSize) * self.pressure().clamp(1.0, COARSEST)
    }

    /// Whether a new body is small enough to become dust, and no script may be watching one of its parts.
    pub(crate) fn is_crumb(&self, id: BodyId) -> bool {
        self.is_dust(id, self.bodies[id].volume()) && self.is_expendable(id)
    }

    fn is_expendable(&self, id: BodyId) -> bool {
        let body = &self.bodies[id];
        let plain = |part: PartId| self.parts[part].name.is_none() && self.parts[part].kind.behavior.is_none();
        !body.standing.kept && self.is_loose(id) && body.members().all(plain)
    }

    /// Throws the shards that stand for `count` pieces of `volume` each, where a part is.
    pub(crate) fn throw_shards(&mut self, id: PartId, count: usize, volume: f32) {
        static PLAIN: LazyLock<ParticlesDef> = LazyLock::new(|| {
            let empty = Node::from(Value::Record(Vec::new()));
            decode(&empty, &ModSet::default(), "").expect("every field of a burst has a default")
        });
        let (part, position) = (&self.parts[id], self.world_pose(id).position);
        let color = part.look().and_then(|look| look.color).or(part.kind.color).unwrap_or(part.kind.material.color);
        self.particles(ParticlesDef {
            position,
            velocity: self.bodies[part.body].velocity_at(position),
            speed: self.tuned(part.body, Key::Burst),
            direction: Vec3::Y,
            count: count.min(SHARDS) as u32,
            shape: ParticleShape::Shard,
            size: libm::cbrtf(volume),
            color,
            lifetime: LIFETIME,
            ..PLAIN.clone()
        });
    }

    /// Ends a body, and leaves a shard for each of its parts.
    pub(crate) fn crumble(&mut self, id: BodyId) {
        let body = &self.bodies[id];
        let parts = body.structure.totals.parts as usize;
        let (first, volume) = (body.members().next(), body.volume() / parts as f32);
        if let Some(first) = first {
            self.throw_shards(first, parts, volume);
        }
        self.end_body(id, "expired");
    }

    /// Far over budget, retires the smallest debris that is awake and whose events have been delivered.
    pub(super) fn shed_overload(&mut self) {
        let governor = &self.governor;
        let awake = (governor.awake + (self.births - governor.counted_at) as usize).min(self.living.len()) as f32;
        let over = self.crowding().max(awake / self.constant(Key::AwakeBudget)) / OVERLOAD;
        if over <= 1.0 || self.pieces.is_empty() {
            return;
        }
        let behind = self.queue().behind();
        let mut pieces: Vec<_> = self.pieces.iter().map(|&(_, id)| (id, &self.bodies[id])).collect();
        pieces.retain(|&(id, body)| !body.asleep && body.born < behind && self.is_expendable(id));
        pieces.sort_by(|a, b| a.1.volume().total_cmp(&b.1.volume()));
        let going: Vec<_> = pieces.iter().map(|&(id, _)| id).take((awake - awake / over) as usize).collect();
        for (nth, id) in going.into_iter().rev().enumerate() {
            if nth < SHOWN { self.crumble(id) } else { self.end_body(id, "expired") }
        }
    }
}
