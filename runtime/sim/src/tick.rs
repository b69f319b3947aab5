//! The plugin, and the tick from top to bottom.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use sunder_content::{Catalog, Key};

use crate::{NoRules, Rules, Sim, events, physics};

/// Ticks in a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The whole number of ticks nearest to a time.
pub(crate) fn ticks_in(seconds: f32) -> u64 {
    (seconds * TICKS_PER_SECOND as f32).round() as u64
}

/// Adds a [`Sim`] to an app, and avian unless it is there. Whoever adds it calls [`tick`], at 60 Hz.
pub struct SimPlugin {
    /// The definitions.
    pub catalog: Arc<Catalog>,
    /// Seeds every break.
    pub seed: u64,
}

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Sim::new(self.catalog.clone(), self.seed))
            .insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND.into()))
            .init_resource::<Phases>();
        set_rules(app.world_mut(), Rc::new(NoRules));
        physics::install(app);
    }
}

pub(crate) struct ActiveRules(pub Rc<dyn Rules>);

/// Sets who is asked about hits and told of events.
pub fn set_rules(world: &mut World, rules: Rc<dyn Rules>) {
    world.insert_non_send(ActiveRules(rules));
}

/// Time spent in each phase of the tick, summed over the run. It is reported, and never read by the simulation.
#[derive(Resource, Default)]
pub struct Phases {
    totals: Vec<(&'static str, Duration)>,
    since: Option<Instant>,
}

impl Phases {
    /// Each phase with its time, in the order of the tick.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Duration)> + '_ {
        self.totals.iter().copied()
    }

    fn add(&mut self, phase: &'static str, spent: Duration) {
        match self.totals.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += spent,
            None => self.totals.push((phase, spent)),
        }
    }

    /// Gives the time since `start` to `phase`, and not to the one that is under way.
    pub(crate) fn interlude(&mut self, phase: &'static str, start: Instant) {
        let spent = start.elapsed();
        self.since.iter_mut().for_each(|since| *since += spent);
        self.add(phase, spent);
    }
}

/// Gives the time since the last lap to `phase`, from inside or outside avian's step.
pub(crate) fn lap(world: &mut World, phase: &'static str) {
    let (mut phases, now) = (world.resource_mut::<Phases>(), Instant::now());
    let spent = phases.since.replace(now).map_or(Duration::ZERO, |since| now - since);
    phases.add(phase, spent);
}

/// Advances the world by one tick and delivers its events.
pub fn tick(world: &mut World) {
    let rules = world.non_send::<ActiveRules>().0.clone();
    let rules = &*rules;
    world.resource_mut::<Phases>().since = Some(Instant::now());

    let mut sim = world.resource_mut::<Sim>();
    sim.delivered.clear();
    sim.forget_causes();
    if sim.tick == 0 {
        // `start` and the first spawns are heard before anything moves.
        sim.deliver(rules);
    }
    sim.tick += 1;
    (sim.spawns_this_tick, sim.overlaps_this_tick) = (0, 0);
    sim.queue().begin_tick();
    lap(world, "events");

    world.resource::<Sim>().await_loads(true);
    lap(world, "solving loads");
    let mut sim = world.resource_mut::<Sim>();
    sim.begin_governing();
    sim.resume_loads();
    lap(world, "loads");

    let mut sim = world.resource_mut::<Sim>();
    sim.resolve_blasts(rules);
    sim.fly_rounds(rules);
    sim.advance_collapses();
    sim.drive_joints();
    sim.thin_arrivals();
    sim.check_rubble();
    lap(world, "weapons and collapse");

    world.resource_mut::<Sim>().start_loads();
    lap(world, "loads");
    physics::push(world);
    lap(world, "births");
    // Narrow phase, contact hits, solver.
    physics::step(world);
    lap(world, "solver");
    physics::pull(world, rules);
    lap(world, "after the solver");
    world.resource::<Sim>().await_loads(false);
    lap(world, "solving loads");
    world.resource_mut::<Sim>().finish_loads();
    lap(world, "loads");

    let mut sim = world.resource_mut::<Sim>();
    sim.end_governing();
    sim.expire_debris();
    sim.cool();
    let now = sim.tick;
    let event = sim.queue().stamp(now, events::Tick { dt: DT }.into());
    rules.deliver(&mut sim, &event);
    sim.deliver(rules);
    sim.advance_show();
    rules.release(&sim.release_dead());
    lap(world, "events");
}

impl Sim {
    /// Delivers waiting events, and those that their handlers cause, up to the tick's budget.
    fn deliver(&mut self, rules: &dyn Rules) {
        for _ in 0..self.constant(Key::EventsPerTick) as usize {
            let Some(event) = self.queue().take() else { break };
            self.because(Some(event.id), |sim| rules.deliver(sim, &event));
            self.delivered.push(event);
        }
    }
}
