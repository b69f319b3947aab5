//! A world of its own to simulate in, and what a window needs of a running scenario.

use std::rc::Rc;
use std::sync::Arc;

use bevy::app::App;
use bevy::ecs::world::World;
use sunder_content::{Catalog, Diagnostic};

use crate::{Input, Phases, Rules, Sim, SimPlugin};

/// A simulation in a Bevy world that nothing else touches, stepped by hand.
pub struct Simulation {
    world: World,
}

impl Simulation {
    /// Sets how many threads the physics and the loads use. Only the first call in a process counts, before any simulation.
    pub fn use_threads(threads: usize) {
        crate::threads::set(threads);
    }

    /// An empty world with Earth's gravity and no ground.
    pub fn new(catalog: Arc<Catalog>, seed: u64) -> Simulation {
        let mut app = App::new();
        app.add_plugins(SimPlugin { catalog, seed });
        app.finish();
        app.cleanup();
        Simulation { world: std::mem::take(app.world_mut()) }
    }

    /// Goes on from a world that was restored.
    pub fn of(sim: Sim) -> Simulation {
        let mut simulation = Simulation::new(sim.catalog.clone(), sim.seed);
        *simulation.sim_mut() = sim;
        simulation
    }

    /// The state.
    pub fn sim(&self) -> &Sim {
        self.world.resource()
    }

    /// The verbs.
    pub fn sim_mut(&mut self) -> &mut Sim {
        self.world.resource_mut::<Sim>().into_inner()
    }

    /// Who is asked about hits and told of events.
    pub fn set_rules(&mut self, rules: Rc<dyn Rules>) {
        crate::set_rules(&mut self.world, rules);
    }

    /// Advances one tick and delivers its events.
    pub fn tick(&mut self) {
        crate::tick(&mut self.world);
        // What an app does once a frame. Without it, Bevy keeps a note of every component that was ever removed.
        self.world.clear_trackers();
        self.world.check_change_ticks();
    }

    /// Where the time of the ticks so far went.
    pub fn phases(&self) -> &Phases {
        self.world.resource()
    }
}

/// Where a replay stands.
#[derive(Clone, Debug)]
pub struct Timeline {
    /// Ticks played of this take.
    pub played: u64,
    /// Ticks in it.
    pub length: u64,
    /// Which take it is, from 0.
    pub take: usize,
    /// How many there are.
    pub takes: usize,
    /// Where this run differs from the recording, if it does.
    pub divergence: Option<String>,
}

/// A running scenario, as a window sees it: it reads the state, and sends input. The defaults are those of a world that
/// is only shown.
pub trait Session: std::any::Any {
    /// The scenario's title.
    fn title(&self) -> String;

    /// The state.
    fn sim(&self) -> &Sim;

    /// Rises whenever the world is replaced: by a restart, a load, a seek or an edit. Older handles then mean nothing.
    fn epoch(&self) -> u64 {
        0
    }

    /// Where it stands, if it is a replay. A replay takes no input, and [`Session::restart`] rewinds it.
    fn timeline(&self) -> Option<Timeline> {
        None
    }

    /// Goes to the start of another take of a replay.
    fn choose_take(&mut self, _take: usize) {}

    /// Advances one tick.
    fn tick(&mut self) {}

    /// Passes on what the player did.
    fn input(&mut self, _input: Input) {}

    /// Starts the scenario again. Handles from before mean nothing after it.
    fn restart(&mut self) {}

    /// Saves to the quick slot, and tells where that is. `None` if this cannot be saved.
    fn quick_save(&mut self) -> Option<Result<String, Diagnostic>> {
        None
    }

    /// Replaces the world with the one in the quick slot, and tells what it is. On an error nothing changes.
    fn quick_load(&mut self) -> Option<Result<String, Diagnostic>> {
        None
    }

    /// Applies files that have been saved since the last call. Called every frame, also while paused.
    fn poll(&mut self) {}

    /// The errors to show, oldest first.
    fn problems(&self) -> &[Diagnostic] {
        &[]
    }

    /// Runs a line of Lua and gives what it printed and returned, or its error.
    fn console(&mut self, _line: &str) -> Result<String, String> {
        Err("no scenario is running".into())
    }

    /// Whether the run has reached the last tick that was asked for.
    fn is_over(&self) -> bool {
        false
    }
}
