//! Heat: the hot spots that plastic work leaves and how they cool, and which parts fire must look at.

use std::collections::{BTreeMap, BTreeSet};

use sunder_content::Key;
use sunder_core::ledger::{AMBIENT, Matter};
use sunder_world::ext::*;
use sunder_world::{Change, Cursor, DT, Part, PartId, Transaction, World, stored};

/// Ticks between two steps of cooling.
const COOLING_TICKS: u64 = 10;
/// A part glows if it is this much above ambient, K.
pub(crate) const GLOW: f32 = 300.0;
/// Ticks between two steps of a part whose bulk is warm.
pub(crate) const PERIOD: u64 = 20;
/// Parts in this many slots in a row step in the same tick. They tend to be neighbours, and so read the same memory.
const SLOTS_IN_STEP: u32 = 32;

/// A hot spot is worked out from its age when it is read, and the heat of a part's bulk is in its row.
#[derive(Default)]
pub(crate) struct Thermal {
    /// Whether any part may be glowing, and so must be drawn again as it cools.
    glowing: bool,
    /// The parts whose bulk may be warm, by the tick of the period in which they take their step.
    warm: [BTreeSet<PartId>; PERIOD as usize],
    /// For each, its `ignite`, or else what has heated it.
    causes: BTreeMap<PartId, u64>,
    /// How far the log has been searched for pieces of warm parts. None until the whole world has been.
    cursor: Option<Cursor>,
}

/// The tick of the period in which a part takes its step.
fn phase_of(world: &World, id: PartId) -> u64 {
    // A solid is dear by itself, and shares no memory. The rest are scattered, or heat would run faster toward later slots.
    let scattered = || xxhash_rust::xxh3::xxh3_64(&(id.slot() / SLOTS_IN_STEP).to_le_bytes());
    (if world.solid(id).is_some() { id.slot().into() } else { scattered() }) % PERIOD
}

/// The share of its heat that matter keeps through some ticks.
pub(crate) fn kept_after(world: &World, ticks: u64) -> f32 {
    libm::expf(-(ticks as f32) * DT / world.constant(Key::CoolingTime))
}

/// Kelvin above ambient, of a part that is no solid.
fn heat(world: &World, part: &Part) -> f32 {
    part.deformation().map_or(0.0, |it| it.heat * kept_after(world, world.tick() - it.heated_at))
}

/// The temperature of a part where it is hottest, K.
pub(crate) fn temperature(world: &World, id: PartId) -> f32 {
    let hottest =
        |part: &Part| part.solid().map_or_else(|| heat(world, part) + part.warmth().rise, |solid| solid.grid.hottest());
    AMBIENT + world.part(id).map_or(0.0, hottest)
}

impl Thermal {
    /// Has a part take steps, if it needs any.
    pub fn watch(&mut self, world: &World, id: PartId) {
        if world[id].warmth().is_active() || world.solid(id).is_some_and(|it| it.grid.is_warm()) {
            self.warm[phase_of(world, id) as usize].insert(id);
        }
    }

    /// The parts whose step is in this tick. Each is forgotten, unless it is watched again.
    pub fn take_due(&mut self, world: &World) -> BTreeSet<PartId> {
        let changes = self.cursor.as_mut().and_then(|cursor| world.changes().read(cursor));
        let is_any = self.warm.iter().any(|parts| !parts.is_empty());
        let mut bodies: Vec<_> =
            changes.is_none().then(|| world.bodies().map(|it| it.0)).into_iter().flatten().collect();
        for change in changes.filter(|_| is_any).unwrap_or_default() {
            match *change {
                Change::Created(body) => bodies.push(body),
                Change::Part(_, part) if world.alive(part) => self.watch(world, part),
                _ => {}
            }
        }
        self.cursor = Some(world.changes().end());
        for body in bodies.into_iter().filter(|&id| world.alive(id)) {
            world[body].members().for_each(|part| self.watch(world, part));
        }
        let phase = world.tick() % PERIOD;
        if phase == 0 {
            let warm = &self.warm;
            self.causes.retain(|&id, _| {
                warm[phase_of(world, id) as usize].contains(&id) || world.alive(id) && world[id].warmth().weakness > 0.0
            });
        }
        world.solids().filter(|&id| phase_of(world, id) == phase).for_each(|id| self.watch(world, id));
        std::mem::take(&mut self.warm[phase as usize])
    }

    /// What has lit or heated a part.
    pub fn cause(&self, id: PartId) -> Option<u64> {
        self.causes.get(&id).copied()
    }

    pub fn set_cause(&mut self, id: PartId, cause: Option<u64>) {
        self.causes.extend(cause.map(|cause| (id, cause)));
    }

    /// The causes that it holds on to.
    pub fn causes(&self) -> impl Iterator<Item = u64> + '_ {
        self.causes.values().copied()
    }

    /// Puts `joules` of heat into the `volume` m³ of a part that took the work.
    pub fn add_heat(&mut self, world: &mut Transaction, id: PartId, matter: &Matter, joules: f32, volume: f32) {
        if joules <= 0.0 {
            return;
        }
        let (body, old, tick) = (world[id].body(), heat(world, &world[id]), world.tick());
        let heated = world[id].deformation().map_or(0.0, |it| it.heated_volume);
        // What is still hot is taken to be the matter that is worked again.
        let volume = if old > GLOW { volume.max(heated) } else { volume };
        let heat = matter.temperature_rise(joules + old * matter.heat_capacity * heated.min(volume), volume);
        for part in if world[body].is_one_object() { world.parts_of(body).collect() } else { vec![id] } {
            let deformation = world.deformation_mut(part);
            (deformation.heat, deformation.heated_at, deformation.heated_volume) = (heat, tick, volume);
        }
        self.glowing |= heat > GLOW;
    }

    /// Cools warm voxels, and has glowing parts drawn again.
    pub fn cool(&mut self, world: &mut Transaction) {
        if !world.tick().is_multiple_of(COOLING_TICKS) {
            return;
        }
        let kept = kept_after(world, COOLING_TICKS);
        world.cool_solids(kept);
        if self.glowing {
            let glows = |part: PartId| heat(world, &world[part]) > GLOW * kept;
            let glowing: Vec<_> = world.bodies().filter(|(_, body)| body.members().any(glows)).map(|it| it.0).collect();
            self.glowing = !glowing.is_empty();
            glowing.into_iter().for_each(|body| world.mark_appearance(body));
        }
    }
}

stored! { Thermal as StoredThermal {
    glowing: bool,
} rebuilt {
    warm: Default::default(),
    causes: BTreeMap::new(),
    cursor: None,
}}
