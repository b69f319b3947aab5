//! The simulation and the mods' scripts, inside a game's own app.

use std::rc::Rc;
use std::sync::Arc;

use bevy::prelude::*;
use sunder_content::{Catalog, Diagnostic, Loaded, Scenario, Settings, suggest};
use sunder_script::Host;
use sunder_sim::{Rules, Sim, SimPlugin};

/// Adds the simulation, and starts every mod's scripts in `PreStartup`. Their errors go to Bevy's log.
pub struct SunderPlugin {
    catalog: Arc<Catalog>,
    settings: Arc<Settings>,
    scenario: Option<Arc<Scenario>>,
    seed: u64,
}

/// The running scripts, as a non-send resource.
pub struct Scripts(Rc<Host>);

impl Scripts {
    /// The mods' hooks and damage models, for the verbs that ask them, such as [`Sim::damage`].
    pub fn rules(&self) -> &dyn Rules {
        &*self.0
    }
}

impl SunderPlugin {
    /// An empty world under the rules of the `loaded` mods.
    pub fn new(loaded: &Loaded) -> Self {
        Self { catalog: loaded.catalog.clone(), settings: loaded.settings.clone(), scenario: None, seed: 0 }
    }

    /// Starts with the scenario `id` instead.
    pub fn with_scenario(self, id: &str) -> Result<Self, Diagnostic> {
        Ok(Self { scenario: Some(find_scenario(&self.catalog, id)?.clone()), ..self })
    }

    /// Seeds every break and every mod's random numbers.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Plugin for SunderPlugin {
    fn build(&self, app: &mut App) {
        let (settings, scenario) = (self.settings.clone(), self.scenario.clone());
        let start = move |world: &mut World| {
            let sim = world.resource_mut::<Sim>().into_inner();
            scenario.iter().filter_map(|scenario| sim.stage(scenario).err()).for_each(log);
            let host = Host::start(sim, &settings, scenario.as_deref());
            sunder_sim::set_rules(world, host.clone());
            world.insert_non_send(Scripts(host));
        };
        app.add_plugins(SimPlugin { catalog: self.catalog.clone(), seed: self.seed })
            .add_systems(PreStartup, start)
            .add_systems(Last, |scripts: NonSend<Scripts>| log(scripts.0.take_problems()));
    }
}

fn log(problems: Vec<Diagnostic>) {
    for problem in problems {
        if problem.is_error() { error!("{problem}") } else { warn!("{problem}") }
    }
}

/// The scenario `id`, or an error that suggests the nearest. It is public only for the `sunder` command.
#[doc(hidden)]
pub fn find_scenario<'a>(catalog: &'a Catalog, id: &str) -> Result<&'a Arc<Scenario>, Diagnostic> {
    catalog.scenario(id).ok_or_else(|| {
        let nearest = suggest(id, catalog.scenarios().map(|scenario| &scenario.id));
        Diagnostic::error(format!("there is no scenario `{id}`"))
            .help(nearest.unwrap_or_else(|| "`sunder list scenario` shows them".into()))
    })
}
