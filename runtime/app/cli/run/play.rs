//! One running scenario. The window and the headless loop both drive it as a [`Session`].

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use sunder_content::{Catalog, Diagnostic, Scenario, Search, Settings};
use sunder_core::rng;
use sunder_script::{Host, Save};
use sunder_sim::recording::{self, Act, Digests, Start, Summary};
use sunder_sim::{Input, Phases, Session, Sim, Simulation, TICKS_PER_SECOND};

use super::events::EventLog;
use super::record::Tape;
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
    /// The bytes of a save to begin from.
    pub save: Option<Arc<[u8]>>,
}

/// What a restart replaces.
struct World {
    simulation: Simulation,
    host: Rc<Host>,
    event_counts: BTreeMap<String, u64>,
}

impl World {
    fn digests(&self) -> Digests {
        recording::digests(self.simulation.sim(), self.host.digests())
    }

    fn summary(&self) -> Summary {
        Summary::new(self.simulation.sim(), self.event_counts.clone())
    }
}

impl Setup {
    fn start(&self) -> Result<World, Vec<Diagnostic>> {
        if let Some(bytes) = &self.save {
            let restored =
                Save::FORMAT.decode(bytes).and_then(|save: Save| save.restore(&self.catalog, &self.settings));
            let (simulation, host) = restored.map_err(|problem| vec![problem])?;
            host.set_profiling(self.profile);
            return Ok(World { simulation, host, event_counts: BTreeMap::new() });
        }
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
    tape: Option<Tape>,
    /// Where a quick load looks for mods. With none there are no quick saves.
    search: Option<Search>,
    /// The errors of the scripts in force, and then the `refused` errors that keep saved files from being applied.
    problems: Vec<Diagnostic>,
    refused: usize,
    /// Since the process began.
    script_errors: usize,
    epoch: u64,
}

impl Play {
    pub fn new(setup: Setup, end: End, log: Option<EventLog>, watch: Option<Watch>) -> Result<Play, Vec<Diagnostic>> {
        let world = setup.start()?;
        let mut play = Play {
            setup,
            world,
            end,
            log,
            watch,
            tape: None,
            search: None,
            problems: Vec::new(),
            refused: 0,
            script_errors: 0,
            epoch: 0,
        };
        play.collect_problems();
        Ok(play)
    }

    /// Replaces the world with a new one, and tells whether it could. A recording gets a new take.
    pub fn begin(&mut self, setup: Setup) -> bool {
        let world = setup.start().map_err(|problems| self.report(problems));
        let Ok(world) = world else { return false };
        self.end_take();
        self.problems.drain(..self.problems.len() - self.refused);
        (self.setup, self.world, self.epoch) = (setup, world, self.epoch + 1);
        self.begin_take();
        self.collect_problems();
        true
    }

    /// Records the run. Nothing may have happened in it yet.
    pub fn record(&mut self, tape: Tape) {
        self.tape = Some(tape);
        self.begin_take();
    }

    /// Ends the recording, and gives the reason if some of the run is not in it.
    pub fn stop_recording(&mut self) -> Option<Diagnostic> {
        self.end_take();
        self.tape.take()?.problem()
    }

    fn begin_take(&mut self) {
        if let Some(tape) = &mut self.tape {
            let Setup { catalog, settings, scenario, seed, save, .. } = &self.setup;
            let start = Start::new(catalog, settings, scenario.id.clone(), *seed, save.clone());
            tape.recorder.begin(start, || self.world.digests());
        }
    }

    fn end_take(&mut self) {
        if let Some(tape) = &mut self.tape {
            tape.recorder.end(self.world.summary(), || self.world.digests());
        }
    }

    fn note(&mut self, act: impl FnOnce() -> Act) {
        if let Some(tape) = &mut self.tape {
            tape.recorder.act(act());
        }
    }

    pub fn allow_quick_saves(&mut self, search: Search) {
        self.search = Some(search);
    }

    /// Makes a number of ticks count from the present one, which after a load is not 0.
    pub fn count_from_here(&mut self) {
        if let End::After(ticks) = self.end {
            self.end = End::After(ticks.saturating_add(self.sim().tick()));
        }
    }

    /// Does to the simulation what a save and a load would, and leaves the mods' scripts as they are.
    pub fn rebuild(&mut self) -> Result<(), Diagnostic> {
        let restored = Sim::restore(self.sim().stow(), &self.setup.catalog);
        let World { simulation, host, .. } = &mut self.world;
        *simulation = Simulation::of(restored.map_err(|why| Save::FORMAT.damaged(why))?.0);
        simulation.set_rules(host.clone());
        host.feign_load(simulation.sim_mut());
        self.collect_problems();
        Ok(())
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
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

    pub fn digests(&self) -> Digests {
        self.world.digests()
    }

    pub fn summary(&self) -> Summary {
        self.world.summary()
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

    pub fn report(&mut self, mut problems: Vec<Diagnostic>) {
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
        if self.tape.as_ref().is_some_and(|tape| tape.recorder.is_rolling()) {
            // A replay has one version of the mods, and even a reload that fails has run their scripts.
            self.end_take();
            output::log("the recording stops at this reload, and goes on at the next restart or load");
        }
        self.world.host.reload(self.world.simulation.sim_mut(), loaded.catalog.clone(), &loaded.settings)?;
        output::show(&loaded.diagnostics);
        self.setup = Setup { catalog: loaded.catalog, settings: loaded.settings, scenario, ..self.setup.clone() };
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

    fn epoch(&self) -> u64 {
        self.epoch
    }

    fn tick(&mut self) {
        let began = Instant::now();
        self.world.simulation.tick();
        if let Some(tape) = &mut self.tape {
            tape.recorder.tick(self.world.simulation.sim(), began.elapsed(), || self.world.digests());
            tape.warn_once();
        }
        let World { simulation, event_counts, .. } = &mut self.world;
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
        self.note(|| Act::Input(input.clone()));
        self.world.simulation.sim_mut().input(input);
    }

    fn restart(&mut self) {
        self.begin(Setup { save: None, ..self.setup.clone() });
    }

    fn quick_save(&mut self) -> Option<Result<String, Diagnostic>> {
        self.search.is_some().then(|| self.save_to_slot())
    }

    fn quick_load(&mut self) -> Option<Result<String, Diagnostic>> {
        Some(self.load_from_slot(self.search.clone()?))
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
        self.note(|| Act::Console(line.into()));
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
        has_ended || super::interrupt::has_come() || self.log.as_ref().is_some_and(|log| !log.is_open())
    }
}
