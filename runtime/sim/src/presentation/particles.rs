//! Particles. Only bursts are stored; where each particle is follows from its age in closed form.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use bevy::math::{Quat, Vec3, Vec4, ops};
use sunder_content::{Color, Diagnostic, Name, choice, record};
use sunder_core::{Rng, rng};
use sunder_world::{DT, PartId, World, stored, ticks_in};

use crate::limits;

/// Ticks for which a dead burst may stay in the list.
const SWEEP: u64 = 16;

choice! {
    /// How a particle is drawn.
    pub enum ParticleShape {
        /// A bright streak along its motion.
        Spark = "spark",
        /// A soft, round cloud.
        Puff = "puff",
        /// A tumbling solid chip.
        Shard = "shard",
    }
}

record! {
    /// A burst of particles. They collide with nothing.
    pub struct ParticlesDef("a burst of particles") {
        /// Where they start; for an emitter, in the part's frame.
        position: Vec3 = Vec3::ZERO; in super::PLACE,
        /// The way they fly; for an emitter, in the part's frame.
        direction: Vec3 = Vec3::Y,
        /// How far from `direction` they may stray, rad.
        spread: f32 = std::f32::consts::PI; in 0.0..=std::f32::consts::PI + 1e-3,
        /// The speed of the fastest particle, m/s. The slowest has half of it.
        speed: f32 = 3.0; in 0.0..=1e4,
        /// How much they differ; at 0 all have the full speed and lifetime.
        variety: f32 = 1.0; in 0.0..=1.0,
        /// Added to every particle. An emitter adds its part's too.
        velocity: Vec3 = Vec3::ZERO,
        /// How many.
        count: u32 = 8; in 0..=1000,
        /// How they are drawn.
        shape: ParticleShape = ParticleShape::Spark,
        /// The size of a new particle, m.
        size: f32 = 0.05; in 0.0..=1e3,
        /// The size at the end of its life. The default is `size`.
        end_size: Option<f32>; in 0.0..=1e3,
        /// The colour of a new particle.
        color: Color = Color([1.0; 4]),
        /// The colour at the end of its life. The default is `color`.
        end_color: Option<Color>,
        /// How brightly they shine in their own colour.
        glow: f32 = 0.0; in 0.0..=100.0,
        /// The lifetime of the longest-lived particle, s.
        lifetime: f32 = 1.0; in 0.01..=30.0,
        /// Share of its life in which a puff swells and fades in.
        onset: f32 = 0.0; in 0.0..=1.0,
        /// Share of the world's gravity that they feel; smoke rises with a negative one.
        gravity: f32 = 1.0; in -10.0..=10.0,
        /// How fast they lose their own speed, 1/s.
        drag: f32 = 0.0; in 0.0..=100.0,
        /// For an emitter, seconds between bursts.
        interval: f32 = 0.1; in 0.0..=3600.0,
    }
}

/// One particle, now.
#[derive(Clone, Copy, Debug)]
pub struct Particle {
    /// Where it is.
    pub position: Vec3,
    /// In m/s, relative to what emitted it.
    pub velocity: Vec3,
    /// How a shard has tumbled.
    pub rotation: Quat,
    /// In m.
    pub size: f32,
    /// The share of its life that has passed.
    pub age: f32,
    /// sRGB and opacity.
    pub color: Vec4,
}

/// A burst that still has particles alive.
#[derive(Clone, Debug)]
pub struct Burst {
    /// What was asked for.
    pub def: Arc<ParticlesDef>,
    position: Vec3,
    direction: Vec3,
    velocity: Vec3,
    gravity: Vec3,
    born: u64,
    seed: u64,
}

impl Burst {
    fn lasts(&self, tick: u64) -> bool {
        (tick - self.born) as f32 * DT < self.def.lifetime
    }

    /// Its live particles at `tick`.
    pub fn particles(&self, tick: u64) -> impl Iterator<Item = Particle> + '_ {
        let def = &*self.def;
        let age = (tick.saturating_sub(self.born) + 1) as f32 * DT;
        let (across, up) = self.direction.any_orthonormal_pair();
        let slowing = ops::exp(-def.drag * age);
        let travel = if def.drag > 1e-3 { (1.0 - slowing) / def.drag } else { age };
        let mut rng = Rng::new(self.seed);
        (0..def.count).filter_map(move |_| {
            let forward = 1.0 - rng.unit() * (1.0 - ops::cos(def.spread));
            let (sin, cos) = ops::sin_cos(rng.range(0.0, std::f32::consts::TAU));
            let way = self.direction * forward + (across * cos + up * sin) * (1.0 - forward * forward).max(0.0).sqrt();
            let own = way * def.speed * (1.0 - 0.5 * def.variety * rng.unit());
            let (life, tumble) =
                (age / (def.lifetime * (1.0 - 0.4 * def.variety * rng.unit())), rng.direction() * (1.0 + 6.0 * age));
            (life < 1.0).then(|| Particle {
                position: self.position + self.velocity * age + own * travel + self.gravity * (age * age / 2.0),
                velocity: own * slowing + self.gravity * age,
                rotation: Quat::from_scaled_axis(tumble),
                age: life,
                size: def.size + (def.end_size.unwrap_or(def.size) - def.size) * life,
                color: Vec4::from(def.color.0).lerp(def.end_color.unwrap_or(def.color).0.into(), life),
            })
        })
    }
}

/// Bursts from a part, again and again.
#[derive(Clone, Debug)]
pub struct Emitter {
    /// What it emits.
    pub def: Arc<ParticlesDef>,
    last: Option<u64>,
}

/// The bursts in the air, and the emitters that make more.
#[derive(Default)]
pub struct Particles {
    bursts: VecDeque<Burst>,
    emitters: BTreeMap<PartId, BTreeMap<Name, Emitter>>,
    alive: usize,
    made: u64,
    /// The last tick in which dead bursts were dropped.
    swept: Option<u64>,
}

impl Particles {
    fn sweep(&mut self, tick: u64) {
        self.bursts.retain(|burst| burst.lasts(tick));
        (self.alive, self.swept) = (self.bursts.iter().map(|burst| burst.def.count as usize).sum(), Some(tick));
    }

    /// Throws a burst of particles.
    pub(crate) fn throw(&mut self, world: &World, def: ParticlesDef) {
        self.add_burst(world, def.position, def.direction, def.velocity, Arc::new(def));
    }

    /// Starts, changes or (with `None`) stops an emitter. It ends with its part, and a dead part gets none.
    pub(crate) fn set_emitter(
        &mut self,
        world: &World,
        part: PartId,
        key: Name,
        def: Option<ParticlesDef>,
    ) -> Result<(), Diagnostic> {
        let alive = world.alive(part);
        let emitters = self.emitters.entry(part).or_default();
        let last = emitters.remove(&key).and_then(|old| old.last);
        if let Some(def) = def.filter(|_| alive) {
            limits::check(emitters.len() + 1, limits::ATTACHMENTS, "emitters on a part", "reuse a key")?;
            emitters.insert(key, Emitter { def: Arc::new(def), last });
        }
        Ok(())
    }

    /// A part's emitters, by key.
    pub fn emitters(&self, part: PartId) -> impl Iterator<Item = (&Name, &Emitter)> {
        self.emitters.get(&part).into_iter().flatten()
    }

    /// The bursts that still have particles alive at `tick`, oldest first.
    pub fn bursts(&self, tick: u64) -> impl Iterator<Item = &Burst> {
        self.bursts.iter().filter(move |burst| burst.lasts(tick))
    }

    fn add_burst(&mut self, world: &World, position: Vec3, direction: Vec3, velocity: Vec3, def: Arc<ParticlesDef>) {
        if def.count == 0 {
            return;
        }
        let gravity = world.gravity() * def.gravity;
        self.made += 1;
        self.alive += def.count as usize;
        let (direction, seed) = (direction.normalize_or(Vec3::Y), rng::mix(world.seed(), self.made));
        self.bursts.push_back(Burst { def, position, direction, velocity, gravity, born: world.tick(), seed });
        if self.alive > limits::PARTICLES && self.swept != Some(world.tick()) {
            self.sweep(world.tick());
        }
        while let Some(oldest) = self.bursts.pop_front_if(|_| self.alive > limits::PARTICLES) {
            self.alive -= oldest.def.count as usize;
        }
    }

    /// Drops what has died, and runs the emitters that are due.
    pub(super) fn advance(&mut self, world: &World) {
        let tick = world.tick();
        if tick.is_multiple_of(SWEEP) {
            self.sweep(tick);
        }
        self.emitters.retain(|id, own| world.alive(*id) && !own.is_empty());
        let mut due = Vec::new();
        for (&part, own) in &mut self.emitters {
            for emitter in own.values_mut() {
                let interval = ticks_in(emitter.def.interval);
                if emitter.last.is_none_or(|last| tick - last >= interval) {
                    emitter.last = Some(tick);
                    due.push((part, emitter.def.clone()));
                }
            }
        }
        for (part, def) in due {
            let pose = world.world_pose(part);
            let position = pose.point(def.position);
            let velocity = def.velocity + world.owner(part).velocity_at(position);
            self.add_burst(world, position, pose.rotation * def.direction, velocity, def);
        }
    }
}

stored! { Particles as StoredParticles {
    emitters: BTreeMap<PartId, BTreeMap<Name, Emitter>>,
    made: u64,
} rebuilt {
    bursts: VecDeque::new(),
    alive: 0,
    swept: None,
}}

stored! { Emitter as StoredEmitter {
    def: Arc<ParticlesDef>,
    last: Option<u64>,
} check |emitter, cx| emitter.last.is_none_or(|last| last <= cx.tick) }
