//! A world of its own to simulate in, and what a window needs of a running scenario.

use std::rc::Rc;
use std::sync::Arc;

use bevy::app::App;
use bevy::ecs::world::World;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use sunder_content::{Catalog, Diagnostic};

use crate::{Input, Phases, Rules, Sim, SimPlugin};

/// A simulation in a Bevy world that nothing else touches, stepped by hand.
pub struct Simulation {
    world: World,
}

impl Simulation {
    /// Sets how many threads the physics uses. Only the first call in a process counts, before any simulation.
    pub fn use_threads(threads: usize) {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    }

    /// An empty world with Earth's gravity and no ground.
    pub fn new(catalog: Arc<Catalog>, seed: u64) -> Simulation {
        let mut app = App::new();
        app.add_plugins(SimPlugin { catalog, seed });
        app.finish();
        app.cleanup();
        Simulation { world: std::mem::take(app.world_mut()) }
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
    }

    /// Where the time of the ticks so far went.
    pub fn phases(&self) -> &Phases {
        self.world.resource()
    }
}

/// A running scenario, as a window sees it: it reads the state, and sends input.
pub trait Session: std::any::Any {
    /// The scenario's title.
    fn title(&self) -> String;

    /// The state.
    fn sim(&self) -> &Sim;

    /// Advances one tick.
    fn tick(&mut self);

    /// Passes on what the player did.
    fn input(&mut self, input: Input);

    /// Starts the scenario again. Handles from before mean nothing after it.
    fn restart(&mut self);

    /// Applies files that have been saved since the last call. Called every frame, also while paused.
    fn poll(&mut self);

    /// The errors to show, oldest first.
    fn problems(&self) -> &[Diagnostic];

    /// Runs a line of Lua and gives what it printed and returned, or its error.
    fn console(&mut self, line: &str) -> Result<String, String>;

    /// Whether the run has reached the last tick that was asked for.
    fn is_over(&self) -> bool;
}
