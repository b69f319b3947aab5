//! One running scenario. The window and the headless loop both drive it as a [`Session`].

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use sunder_content::{Catalog, Diagnostic, Scenario, Settings};
use sunder_core::rng;
use sunder_script::Host;
use sunder_sim::{Input, Phases, Session, Sim, Simulation, TICKS_PER_SECOND};

use super::events::EventLog;
use super::watch::Watch;
use crate::cli::output;

/// The length of a scenario that names none: a minute.
const DEFAULT_TICKS: u32 = 60 * TICKS_PER_SECOND;

/// When a run is over.
#[derive(Clone, Copy)]
pub enum End {
    After(u64),
    /// Once it is won or lost, or has run for its `ticks`.
    WithScenario,
    Never,
}

/// All that it takes to start, and to start again.
#[derive(Clone)]
pub struct Setup {
    pub catalog: Arc<Catalog>,
    pub settings: Arc<Settings>,
    pub scenario: Arc<Scenario>,
    pub seed: u64,
    pub profile: bool,
}

/// What a restart replaces.
struct World {
    simulation: Simulation,
    host: Rc<Host>,
    event_counts: BTreeMap<String, u64>,
}

impl Setup {
    fn start(&self) -> Result<World, Vec<Diagnostic>> {
        let mut simulation = Simulation::new(self.catalog.clone(), self.seed);
        simulation.sim_mut().stage(&self.scenario)?;
        let host = Host::start(simulation.sim_mut(), &self.settings, Some(&self.scenario));
        host.set_profiling(self.profile);
        simulation.set_rules(host.clone());
        Ok(World { simulation, host, event_counts: BTreeMap::new() })
    }
}

pub struct Play {
    setup: Setup,
    world: World,
    end: End,
    log: Option<EventLog>,
    watch: Option<Watch>,
    /// The errors of the scripts in force, and then the `refused` errors that keep saved files from being applied.
    problems: Vec<Diagnostic>,
    refused: usize,
    /// Since the process began.
    script_errors: usize,
}

impl Play {
    pub fn new(setup: Setup, end: End, log: Option<EventLog>, watch: Option<Watch>) -> Result<Play, Vec<Diagnostic>> {
        let world = setup.start()?;
        let mut play = Play { setup, world, end, log, watch, problems: Vec::new(), refused: 0, script_errors: 0 };
        play.collect_problems();
        Ok(play)
    }

    pub fn scenario_id(&self) -> &str {
        &self.setup.scenario.id
    }

    pub fn host(&self) -> &Host {
        &self.world.host
    }

    pub fn phases(&self) -> &Phases {
        self.world.simulation.phases()
    }

    pub fn event_counts(&self) -> &BTreeMap<String, u64> {
        &self.world.event_counts
    }

    /// As text, because many readers of JSON round a number of 64 bits.
    pub fn digest(&self) -> String {
        format!("{:016x}", rng::mix(self.sim().digest(), self.host().digest()))
    }

    /// Every script error so far, and the errors in saved files that have not been mended.
    pub fn errors(&self) -> usize {
        self.script_errors + self.refused
    }

    pub fn log_problem(&self) -> Option<Diagnostic> {
        self.log.as_ref()?.problem()
    }

    fn collect_problems(&mut self) {
        let mut found = self.host().take_problems();
        found.append(&mut self.setup.catalog.mods().take_warnings());
        self.report(found);
    }

    fn report(&mut self, mut problems: Vec<Diagnostic>) {
        output::show(&problems);
        problems.retain(Diagnostic::is_error);
        self.script_errors += problems.len();
        let end = self.problems.len() - self.refused;
        self.problems.splice(end..end, problems);
    }

    /// Puts what is on disk in force, or changes nothing.
    fn reload(&mut self, watch: &mut Watch) -> Result<(), Vec<Diagnostic>> {
        watch.renew().map_err(|problem| vec![problem])?;
        let loaded = sunder::load(watch.search());
        if loaded.failed() {
            return Err(loaded.diagnostics);
        }
        let scenario = sunder::find_scenario(&loaded.catalog, self.scenario_id()).map_err(|it| vec![it])?.clone();
        self.world.host.reload(self.world.simulation.sim_mut(), loaded.catalog.clone(), &loaded.settings)?;
        output::show(&loaded.diagnostics);
        self.setup = Setup { catalog: loaded.catalog, settings: loaded.settings, scenario, ..self.setup };
        Ok(())
    }
}

impl Session for Play {
    fn title(&self) -> String {
        self.setup.scenario.title.as_deref().unwrap_or(self.scenario_id()).into()
    }

    fn sim(&self) -> &Sim {
        self.world.simulation.sim()
    }

    fn tick(&mut self) {
        let World { simulation, event_counts, .. } = &mut self.world;
        simulation.tick();
        let events = simulation.sim().delivered();
        for name in events.iter().map(|event| event.what.name()) {
            match event_counts.get_mut(name) {
                Some(count) => *count += 1,
                None => drop(event_counts.insert(name.into(), 1)),
            }
        }
        if let Some(log) = &mut self.log {
            log.write(events);
        }
        self.collect_problems();
    }

    fn input(&mut self, input: Input) {
        self.world.simulation.sim_mut().input(input);
    }

    fn restart(&mut self) {
        self.problems.drain(..self.problems.len() - self.refused);
        match self.setup.start() {
            Ok(world) => self.world = world,
            Err(problems) => self.report(problems),
        }
        self.collect_problems();
    }

    fn poll(&mut self) {
        let Some(path) = self.watch.as_mut().and_then(Watch::saved) else { return };
        let Some(mut watch) = self.watch.take() else { return };
        let result = self.reload(&mut watch);
        self.watch = Some(watch);

        let name = output::plain(&path.file_name().unwrap_or_default().to_string_lossy());
        match result {
            Ok(()) => {
                self.problems.retain(|problem| self.world.host.still_stands(problem));
                self.refused = 0;
                output::log(format_args!("reloaded at tick {}: {name} changed", self.sim().tick()));
            }
            Err(mut problems) => {
                output::show(&problems);
                problems.retain(Diagnostic::is_error);
                self.problems.truncate(self.problems.len() - self.refused);
                self.refused = problems.len();
                self.problems.append(&mut problems);
                output::log(format_args!("{name} changed, but the old version goes on until that is mended"));
            }
        }
        self.collect_problems();
    }

    fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    fn console(&mut self, line: &str) -> Result<String, String> {
        let answer = self.world.host.console(self.world.simulation.sim_mut(), line);
        self.collect_problems();
        answer
    }

    fn is_over(&self) -> bool {
        let sim = self.sim();
        let has_ended = match self.end {
            End::After(ticks) => sim.tick() >= ticks,
            End::WithScenario => {
                sim.outcome().is_some() || sim.tick() >= self.setup.scenario.ticks.unwrap_or(DEFAULT_TICKS).into()
            }
            End::Never => false,
        };
        has_ended || self.log.as_ref().is_some_and(|log| !log.is_open())
    }
}
