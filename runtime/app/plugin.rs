//! The simulation and the mods' scripts, inside a game's own app.

use std::rc::Rc;
use std::sync::Arc;

use bevy::prelude::*;
use sunder_content::{Catalog, Diagnostic, Loaded, Scenario, Settings, suggest};
use sunder_script::Host;
use sunder_sim::{Rules, Sim, SimPlugin};

use crate::breakable;

/// Adds the simulation, and starts every mod's scripts in `PreStartup`. Their errors go to Bevy's log.
///
/// It sets `Time<Fixed>` to 60 Hz, and ticks in avian's `PhysicsSystems::StepSimulation`. A game that adds
/// `PhysicsPlugins` must do so first; otherwise this adds them, in `FixedUpdate`.
pub struct SunderPlugin {
    catalog: Arc<Catalog>,
    settings: Arc<Settings>,
    scenario: Option<Arc<Scenario>>,
    seed: u64,
}

/// A message for each event that the mods have heard, in the same order. There is none for `tick` and `beforeDamage`.
#[derive(Message, Clone, Debug, Deref)]
pub struct SunderEvent(pub sunder_sim::Event);

/// A message for each error or warning of a script or a [`Breakable`](crate::Breakable). It is logged too.
#[derive(Message, Clone, Debug, Deref)]
pub struct SunderProblem(pub Diagnostic);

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
            let problems = scenario.as_ref().and_then(|scenario| sim.stage(scenario).err()).unwrap_or_default();
            let host = Host::start(sim, &settings, scenario.as_deref());
            sunder_sim::set_rules(world, host.clone());
            world.insert_non_send(Scripts(host));
            run(world, |In(found): In<Vec<_>>, mut writer: MessageWriter<_>| report(found, &mut writer), problems);
            apply_calls(world);
        };
        sunder_sim::embed(app, SimPlugin { catalog: self.catalog.clone(), seed: self.seed }, step);
        app.init_resource::<breakable::Links>()
            .add_message::<SunderEvent>()
            .add_message::<SunderProblem>()
            .add_systems(PreStartup, start)
            .add_systems(PostUpdate, breakable::despawn_ended.before(TransformSystems::Propagate))
            .add_systems(Last, (report_scripts, apply_calls));
    }
}

/// One tick, with what it means for the game's entities.
fn step(world: &mut World) {
    run(world, breakable::adopt, ());
    run(world, breakable::obey, ());
    sunder_sim::shared_tick(world);
    run(world, breakable::spawn_pieces, ());
    run(world, breakable::follow, ());
    run(world, publish, ());
    apply_calls(world);
}

fn run<I: SystemInput + 'static, M>(
    world: &mut World,
    system: impl IntoSystem<I, (), M> + 'static,
    input: I::Inner<'_>,
) {
    world.run_system_cached_with(system, input).unwrap_or_else(|_| panic!("the plugin added what its systems read"));
}

fn publish(sim: Res<Sim>, mut events: MessageWriter<SunderEvent>) {
    events.write_batch(sim.delivered().iter().cloned().map(SunderEvent));
}

/// Does what the game's Lua functions have queued.
fn apply_calls(world: &mut World) {
    let mut queued = std::mem::take(&mut *world.resource::<Sim>().game_commands());
    queued.apply(world);
}

fn report_scripts(scripts: NonSend<Scripts>, mut writer: MessageWriter<SunderProblem>) {
    report(scripts.0.take_problems(), &mut writer);
}

pub(crate) fn report(problems: impl IntoIterator<Item = Diagnostic>, writer: &mut MessageWriter<SunderProblem>) {
    for problem in problems {
        if problem.is_error() {
            error!("{problem}")
        } else {
            warn!("{problem}")
        }
        writer.write(SunderProblem(problem));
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
