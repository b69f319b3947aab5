//! The mods of one running world.

mod answers;
mod behaviors;
mod calls;
mod console;
mod dispatch;
mod entries;
mod filter;
mod format1;
mod ledger;
mod load;
mod reload;
mod save;
mod setters;
mod site;
mod subscriptions;
mod suspension;
mod trace;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use sunder_content::{Diagnostic, FileRef, Name, Scenario, Settings};
use sunder_core::rng;
use sunder_sim::Sim;

pub(crate) use filter::Filter;
pub(crate) use load::Differences;
pub use save::StoredHost;
pub use site::ProfileRow;
pub(crate) use subscriptions::{Named, SubscriptionId};
pub use trace::Trace;

use crate::bind::Stage;
use crate::fault::Fault;
use crate::limits::REENTRY;
use crate::loan;
use crate::testing::Trial;
use crate::vm::{Period, Vm};

/// Problems that may be waiting before warnings are dropped.
const MAX_WARNINGS: usize = 100;

/// Runs every mod's scripts for one world. Give it to the simulation as its [`Rules`](sunder_sim::Rules).
#[derive(Default)]
pub struct Host {
    pub(crate) settings: RefCell<Arc<Settings>>,
    pub(crate) scenario: RefCell<Option<Scenario>>,
    pub(crate) reloading: Cell<bool>,
    pub(crate) trial: RefCell<Trial>,
    vms: RefCell<BTreeMap<Name, Rc<Vm>>>,
    scripts: RefCell<entries::Scripts>,
    subscriptions: RefCell<subscriptions::Subscriptions>,
    behaviors: RefCell<behaviors::Behaviors>,
    sites: RefCell<site::Sites>,
    /// What each file's top level did, by the mod that ran it.
    ledgers: RefCell<BTreeMap<(Name, FileRef), Rc<ledger::Ledger>>>,
    /// The top levels that are running, outermost first.
    passes: RefCell<Vec<ledger::Pass>>,
    is_running_entries: Cell<bool>,
    rerun: RefCell<Option<ledger::SecondRun>>,
    /// During a load, the handlers and timers that were alive and have not been made again yet.
    waiting: RefCell<Option<BTreeMap<SubscriptionId, load::Waiting>>>,
    /// What was saved for each mod that failed to load, which the next save holds as it is.
    suspended: RefCell<BTreeMap<Name, Rc<save::StoredMod>>>,
    /// The calls so far, once someone has asked for them.
    trace: RefCell<Option<Vec<Trace>>>,
    console: RefCell<console::Console>,
    problems: RefCell<Vec<Diagnostic>>,
    /// The errors of handlers that no reload can have mended, each with the mod that ran it.
    standing: RefCell<Vec<(Name, Diagnostic)>>,
    profiling: Cell<bool>,
    period: Cell<Period>,
    /// The tick that `period` is for, if it is for one.
    tick: Cell<Option<u64>>,
    /// Calls into Lua that are under way.
    depth: Cell<u32>,
}

impl Host {
    /// Runs each mod's `main.lua` in load order, then the scripts of effects, damage models and behaviors, then the
    /// script of the scenario, which has been staged already. What fails is reported by [`Host::take_problems`].
    pub fn start(sim: &mut Sim, settings: &Arc<Settings>, scenario: Option<&Scenario>) -> Rc<Host> {
        let host = Host::default();
        host.run_first(sim, settings, scenario);
        Rc::new(host)
    }

    fn run_first(&self, sim: &mut Sim, settings: &Arc<Settings>, scenario: Option<&Scenario>) {
        self.settings.replace(settings.clone());
        self.scenario.replace(scenario.cloned());
        let entries = entries::list(sim.catalog(), scenario);
        let problems = loan::lend(self, sim, || self.run_entries(entries));
        self.problems.borrow_mut().extend(problems);
    }

    /// The errors and warnings that have come up since the last call.
    pub fn take_problems(&self) -> Vec<Diagnostic> {
        self.problems.take()
    }

    /// Whether `problem` is a handler's error that no reload since can have mended.
    pub fn still_stands(&self, problem: &Diagnostic) -> bool {
        self.standing.borrow().iter().any(|(_, standing)| standing == problem)
    }

    /// Adds a warning to the problems.
    pub(crate) fn warn(&self, warning: Diagnostic) {
        let mut problems = self.problems.borrow_mut();
        if problems.len() < MAX_WARNINGS && !problems.contains(&warning) {
            problems.push(warning);
        }
    }

    /// A hash of every mod's `sunder.storage`.
    pub fn digest(&self) -> u64 {
        let vms = self.vms.borrow();
        vms.values().filter_map(|vm| Some(rng::mix(rng::hash(&vm.id), vm.digest()?))).fold(0, rng::mix)
    }

    /// A hash of the storage of each mod that has any, by id.
    pub fn digests(&self) -> Vec<(Name, u64)> {
        self.vms.borrow().values().filter_map(|vm| Some((vm.id.clone(), vm.digest()?))).collect()
    }

    /// Bytes of Lua memory in use, for each mod that has run a script, in load order.
    pub fn memory(&self) -> Vec<(Name, usize)> {
        self.all_vms().iter().map(|vm| (vm.id.clone(), vm.lua.used_memory())).collect()
    }

    fn all_vms(&self) -> Vec<Rc<Vm>> {
        let mut vms: Vec<_> = self.vms.borrow().values().cloned().collect();
        vms.sort_by_key(|vm| vm.order.get());
        vms
    }

    pub(crate) fn has_vm(&self, id: &str) -> bool {
        self.vms.borrow().contains_key(id)
    }

    /// A mod's VM, which is made on first use. The world must be on loan.
    pub(crate) fn vm(&self, id: &Name) -> Rc<Vm> {
        let new = || loan::read(|sim| Vm::new(id, sim.catalog().mods(), Stage::Play, sim.seed()));
        self.vms.borrow_mut().entry(id.clone()).or_insert_with(new).clone()
    }

    /// Gives every mod the larger budget for loading, until the next tick's work begins.
    pub(crate) fn begin_load(&self) {
        self.period.set(self.period.get().then_load());
        self.tick.set(None);
    }

    /// Gives every mod the budget of a tick, unless it has had it or Lua is running on another.
    fn begin_tick(&self, tick: u64) {
        if self.depth.get() == 0 && self.tick.replace(Some(tick)) != Some(tick) {
            self.period.set(self.period.get().then_tick());
        }
    }

    /// The one way into a VM during play.
    pub(crate) fn enter<R>(&self, vm: &Vm, run: impl FnOnce() -> Result<R, Fault>) -> Result<R, Fault> {
        if self.depth.get() >= REENTRY {
            let message = format!("more than {REENTRY} calls between mods are inside one another");
            return Err(Fault::new(message, "look for two functions that call each other"));
        }
        self.depth.set(self.depth.get() + 1);
        let result = vm.enter(self.period.get(), run);
        self.depth.set(self.depth.get() - 1);
        result
    }
}
