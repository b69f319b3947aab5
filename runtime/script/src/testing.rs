//! Running the tests of mods. A test is a coroutine, and `step` yields to the loop that ticks its world.

use std::rc::Rc;

use mlua::{Function, Thread};
use sunder_content::{Diagnostic, FileRef, Loaded, Name, Origin};
use sunder_sim::Simulation;

use crate::fault::Fault;
use crate::host::SubscriptionId;
use crate::vm::Vm;
use crate::{Host, bind, loan};

/// Tests do not depend on a run's seed.
const SEED: u64 = 0;

/// How one test went.
#[derive(Clone, Debug)]
pub struct TestResult {
    /// The mod that it belongs to.
    pub mod_id: Name,
    /// Its file's path from that mod's root.
    pub file: Name,
    /// What it is called. A file that fails before its tests can run gives one result, called `(loading)`.
    pub name: String,
    /// Why it failed; empty if it passed.
    pub problems: Vec<Diagnostic>,
    /// The timers and handlers that the mods made in it, and that a save would lose.
    pub warnings: Vec<Diagnostic>,
}

/// What the test functions and the runner tell each other.
#[derive(Default)]
pub(crate) struct Trial {
    pub tests: Vec<(Name, Function)>,
    pub running: Option<Thread>,
    /// The ticks that `step` has asked for and that have not been run.
    pub asked: Option<u32>,
    pub ticks: u64,
}

/// Runs every `test` under the `tests` folder of one mod or of all, each in a fresh world with fresh VMs.
/// With a `filter`, only those run whose name or file contains it.
pub fn run_tests(loaded: &Loaded, only_mod: Option<&str>, filter: Option<&str>, report: &mut dyn FnMut(TestResult)) {
    let owners = loaded.mods.mods().iter().filter(|owner| only_mod.is_none_or(|id| id == &*owner.id));
    for file in owners.flat_map(|owner| loaded.mods.files_in(&owner.id, "tests", &["lua", "luau"])) {
        let mut report = |name: &str, (problems, warnings)| {
            let (mod_id, file) = (file.mod_id.clone(), file.path.clone());
            report(TestResult { mod_id, file, name: name.into(), problems, warnings });
        };
        let first = match Bench::new(loaded, &file) {
            Ok(bench) => bench,
            Err(problems) => {
                report("(loading)", (problems, Vec::new()));
                continue;
            }
        };
        let names: Vec<_> = first.host.trial.borrow().tests.iter().map(|(name, _)| name.clone()).collect();
        let mut unused = Some(first);
        let is_wanted = |name: &str| filter.is_none_or(|text| name.contains(text) || file.path.contains(text));
        for (index, name) in names.iter().enumerate().filter(|(_, name)| is_wanted(name)) {
            let bench = unused.take().map_or_else(|| Bench::new(loaded, &file), Ok);
            report(name, bench.map_or_else(|problems| (problems, Vec::new()), |bench| bench.run(index)));
        }
    }
}

/// A fresh world in which every `main.lua` and one file of tests have run.
struct Bench {
    world: Simulation,
    host: Rc<Host>,
    vm: Rc<Vm>,
    warnings: Vec<Diagnostic>,
}

impl Bench {
    fn new(loaded: &Loaded, file: &FileRef) -> Result<Bench, Vec<Diagnostic>> {
        let mut world = Simulation::new(loaded.catalog.clone(), SEED);
        let host = Host::start(world.sim_mut(), &loaded.settings, None);
        world.set_rules(host.clone());
        let (vm, result) = loan::lend(&host, world.sim_mut(), || {
            let vm = host.vm(&file.mod_id);
            host.begin_load();
            let installed = host.enter(&vm, || Ok(bind::install_tests(&vm)?)).map_err(|fault| vm.diagnose(fault));
            let result = installed.and_then(|()| host.load(&vm, file));
            (vm, result)
        });
        match result {
            Ok(_) => Ok(Bench { world, host, vm, warnings: Vec::new() }),
            Err(problem) => Err(host.take_problems().into_iter().chain([problem]).collect()),
        }
    }

    /// Gives the problems and the warnings.
    fn run(mut self, index: usize) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let test = self.host.trial.borrow().tests.get(index).map(|(_, test)| test.clone());
        let Some(test) = test else {
            return (vec![Diagnostic::error("the file declares other tests each time it runs")], Vec::new());
        };
        let origin: Option<Origin> = self.vm.origin_of(&test);
        let mut problems = Vec::new();
        let failure = self.drive(test, &mut problems).err().map(|fault| self.vm.diagnose(fault));
        problems.extend(self.host.take_problems());
        problems.extend(failure.map(|problem| Diagnostic { origin: problem.origin.or(origin), ..problem }));
        (problems, self.warnings)
    }

    /// Stops at the first error of the test or of any handler.
    fn drive(&mut self, test: Function, problems: &mut Vec<Diagnostic>) -> Result<(), Fault> {
        let Bench { world, host, vm, warnings } = self;
        let thread = vm.lua.create_thread(test)?;
        host.trial.borrow_mut().running = Some(thread.clone());
        let (mut ticks, mut seen) = (0, SubscriptionId::default());
        loop {
            warnings.extend(host.inspect_closures(&mut seen));
            problems.extend(host.take_problems());
            if !problems.is_empty() {
                return Ok(());
            }
            if ticks > 0 {
                world.tick();
                ticks -= 1;
                continue;
            }
            host.begin_load();
            loan::lend(host, world.sim_mut(), || host.enter(vm, || Ok(thread.resume::<()>(())?)))?;
            if !thread.is_resumable() {
                warnings.extend(host.inspect_closures(&mut seen));
                return Ok(());
            }
            let asked = host.trial.borrow_mut().asked.take();
            ticks = asked.ok_or_else(|| Fault::new("the test yields by itself", "call `step` to let time pass"))?;
        }
    }
}
