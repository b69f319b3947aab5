//! The plugin, and the tick from top to bottom.

use std::rc::Rc;
use std::sync::Arc;

use bevy::ecs::world::World as Ecs;
use bevy::prelude::*;
use sunder_content::{Catalog, Key};
use sunder_world::{DT, TICKS_PER_SECOND};

use crate::edit::Editor;
use crate::event::events;
use crate::phases::{Phases, lap};
use crate::sim::{ActiveRules, NoRules, Rules, Sim, SimExt, set_rules};
use crate::stress::SolveLength;
use crate::{blast, collapse, debris, fire, physics, round, stress};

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

fn sim(ecs: &mut Ecs) -> &mut Sim {
    ecs.resource_mut::<Sim>().into_inner()
}

/// Advances the world by one tick and delivers its events.
pub fn tick(ecs: &mut Ecs) {
    let rules = ecs.non_send::<ActiveRules>().0.clone();
    let rules = &*rules;
    ecs.resource_mut::<Phases>().start();

    let is_new = physics::begin(ecs);
    begin(sim(ecs), rules);
    lap(ecs, "events");

    // Long stress solves have run since the last tick. What they overload fails now.
    sim(ecs).stress.wait(SolveLength::Long);
    lap(ecs, "solving loads");
    sim(ecs).edit(|edit| edit.debris.begin_tick(&mut edit.world, edit.events, edit.particles));
    stress::fail_overloaded(&mut sim(ecs).with_rules(rules), SolveLength::Long);
    lap(ecs, "loads");

    blast::detonate_waiting(&mut sim(ecs).with_rules(rules), stress::settle_blow);
    round::fly_all(&mut sim(ecs).with_rules(rules));
    sim(ecs).edit(collapse::advance);
    sim(ecs).edit(|edit| debris::thin_new_bodies(&mut edit.world, edit.events, is_new));
    sim(ecs).edit(|edit| edit.debris.unfreeze_unsupported(&mut edit.world));
    lap(ecs, "weapons and collapse");

    // The next stress solves run on a second thread, beside the physics.
    let Sim { stress, world, debris, .. } = sim(ecs);
    stress.start_solves(&mut world.edit(), debris);
    lap(ecs, "loads");

    physics::push(ecs);
    lap(ecs, "births");
    // Broad phase, narrow phase, contact hits, solver.
    physics::step(ecs);
    physics::pull(ecs, rules);
    lap(ecs, "after the solver");

    sim(ecs).stress.wait(SolveLength::Short);
    lap(ecs, "solving loads");
    stress::fail_overloaded(&mut sim(ecs).with_rules(rules), SolveLength::Short);
    lap(ecs, "loads");

    end(sim(ecs), rules);
    lap(ecs, "events");
}

fn begin(sim: &mut Sim, rules: &dyn Rules) {
    sim.events.forget_last_tick(&sim.world, sim.rounds.causes().chain(sim.thermal.causes()));
    if sim.world.tick() == 0 {
        // `start` and the first spawns are heard before anything moves.
        deliver(sim, rules);
    }
    sim.world.edit().begin_tick();
    sim.spawns = Default::default();
    sim.events.begin_tick();
    sim.stress.begin_tick(&sim.world, &sim.debris);
    if !sim.teleports.is_empty() {
        let teleports = std::mem::take(&mut sim.teleports);
        sim.edit(|edit| teleports.follow(&mut edit.world));
    }
}

fn end(sim: &mut Sim, rules: &dyn Rules) {
    sim.edit(|edit| {
        edit.debris.end_tick(&mut edit.world, edit.events);
        edit.thermal.cool(&mut edit.world);
    });
    let water = std::mem::take(&mut sim.water);
    sim.edit(|edit| fire::advance(edit, &water));
    sim.water = water;
    sim.zones.update(&sim.world, &mut sim.events);
    let event = sim.events.stamp(sim.world.tick(), events::Tick { dt: DT }.into());
    rules.deliver(sim, &event);
    deliver(sim, rules);
    sim.controls.end_tick();
    sim.presentation.advance(&sim.world, sim.events.delivered());

    // Dead rows stay readable until the events of their tick have been delivered.
    let released = sim.edit(|edit| edit.world.release_dead(edit.events.oldest_waiting()));
    sim.rounds.release(&released);
    rules.release(&released);
}

/// Delivers waiting events, and those that their handlers cause, up to the tick's budget.
fn deliver(sim: &mut Sim, rules: &dyn Rules) {
    for _ in 0..sim.world.constant(Key::EventsPerTick) as usize {
        let Some(event) = sim.events.take() else { break };
        sim.because(Some(event.id), |sim| rules.deliver(sim, &event));
        sim.events.mark_delivered(event);
    }
}
