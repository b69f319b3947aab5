//! Over budget, the smallest pieces become particles, but never more than a small share of the matter.

use std::sync::LazyLock;

use bevy::math::Vec3;
use sunder_content::{Key, ModSet, Node, Value, decode};
use sunder_world::ext::*;
use sunder_world::{Body, BodyId, PartId, Transaction, World};

use super::governor::is_governed;
use super::{Debris, retire};
use crate::event::EventQueue;
use crate::presentation::{ParticleShape, Particles, ParticlesDef};

/// Pressure makes dust of pieces up to this many times `dustSize`.
const MAX_DUST_SCALE: f32 = 3.0;
/// The share of the mass of all pieces that may be lost as dust while the governor is at work.
const DUST_SHARE: f32 = 0.005;
/// Past this many times the budget, debris that is already there turns to dust.
const OVERLOAD: f32 = 2.0;
/// The most shards that stand for one break.
const MAX_SHARDS: usize = 12;
/// The most pieces of an overload that leave shards.
const MAX_SHOWN: usize = 500;
/// Seconds that a shard lasts.
const LIFETIME: f32 = 1.5;

/// Throws the shards that stand for `count` pieces of `volume` each, where a part is.
pub(crate) fn throw_shards(world: &World, particles: &mut Particles, id: PartId, count: usize, volume: f32) {
    static PLAIN: LazyLock<ParticlesDef> = LazyLock::new(|| {
        let empty = Node::from(Value::Record(Vec::new()));
        decode(&empty, &ModSet::default(), "").expect("every field of a burst has a default")
    });
    let (part, position) = (&world[id], world.world_pose(id).position);
    let color = part.look().and_then(|look| look.color).or(part.kind().color).unwrap_or(part.kind().material.color);
    let shards = ParticlesDef {
        position,
        velocity: world.owner(id).velocity_at(position),
        speed: world.tuned(part.body(), Key::Burst),
        direction: Vec3::Y,
        count: count.min(MAX_SHARDS) as u32,
        shape: ParticleShape::Shard,
        size: libm::cbrtf(volume),
        color,
        lifetime: LIFETIME,
        ..PLAIN.clone()
    };
    particles.throw(world, shards);
}

/// Whether the governor may touch a body, and no script may be watching it or one of its parts.
fn is_expendable(world: &World, id: BodyId) -> bool {
    let is_plain = |part: PartId| world[part].name().is_none() && world[part].kind().behavior.is_none();
    !world[id].rest().is_scripted && is_governed(world, id) && world[id].members().all(is_plain)
}

/// Retires a body, and leaves a shard for each of its parts.
fn turn_to_dust(world: &mut Transaction, events: &mut EventQueue, particles: &mut Particles, id: BodyId) {
    let parts = world[id].totals().parts as usize;
    if let Some(first) = world[id].members().next() {
        throw_shards(world, particles, first, parts, world[id].volume() / parts as f32);
    }
    retire(world, events, id);
}

impl Debris {
    /// Whether `kg` of pieces that come off a body, of `volume` each, become dust now. If so, they are counted as lost.
    pub fn makes_dust(&mut self, world: &World, from: BodyId, volume: f32, kg: f32) -> bool {
        let size = || world.tuned(from, Key::DustSize) * self.pressure(world).clamp(1.0, MAX_DUST_SCALE);
        self.controls_breaks(world, from) && libm::cbrtf(volume) < size() && self.lose(world, kg)
    }

    /// The most that may be lost in all, kg.
    fn allowance(&mut self, world: &World) -> f32 {
        let pieces = || world.bodies().filter(|(_, body)| body.parent().is_some()).map(|(_, body)| body.mass()).sum();
        DUST_SHARE * *self.mass_of_pieces.get_or_insert_with(pieces)
    }

    /// Counts some mass as lost, unless that would be more than the share allows.
    fn lose(&mut self, world: &World, kg: f32) -> bool {
        let is_allowed = self.lost + kg <= self.allowance(world);
        self.lost += if is_allowed { kg } else { 0.0 };
        is_allowed
    }

    /// Turns a body that has just come off to dust, if it is too small to be kept now.
    pub fn retire_if_dust(
        &mut self,
        world: &mut Transaction,
        events: &mut EventQueue,
        particles: &mut Particles,
        id: BodyId,
    ) {
        if self.controls_breaks(world, id)
            && is_expendable(world, id)
            && self.makes_dust(world, id, world[id].volume(), world[id].mass())
        {
            turn_to_dust(world, events, particles, id);
        }
    }

    /// Far over budget, retires the smallest debris that is awake and whose events have been delivered.
    pub(super) fn shed_overload(
        &mut self,
        world: &mut Transaction,
        events: &mut EventQueue,
        particles: &mut Particles,
    ) {
        let awake = (self.awake + (world.bodies_created() - self.counted_at) as usize).min(world.bodies().len()) as f32;
        let over = self.physics_pressure(world).max(awake / world.constant(Key::AwakeBudget)) / OVERLOAD;
        if over <= 1.0 {
            return;
        }
        let (oldest_waiting, room) = (events.oldest_waiting(), self.allowance(world) - self.lost);
        let may_go = |body: &Body| body.mass() <= room && !body.is_asleep() && body.born() < oldest_waiting;
        let mut pieces: Vec<_> = world.debris().map(|(_, id)| id).collect();
        pieces.retain(|&id| may_go(&world[id]) && is_expendable(world, id));
        pieces.sort_by(|&a, &b| world[a].volume().total_cmp(&world[b].volume()));
        pieces.truncate((awake - awake / over) as usize);
        pieces.retain(|&id| self.lose(world, world[id].mass()));
        for (nth, id) in pieces.into_iter().rev().enumerate() {
            if nth < MAX_SHOWN { turn_to_dust(world, events, particles, id) } else { retire(world, events, id) }
        }
    }
}
