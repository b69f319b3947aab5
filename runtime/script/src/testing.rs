//! One file of a mod's tests. A test is a coroutine, and `step` yields to whoever ticks its world.

use std::rc::Rc;

use mlua::{Function, Thread};
use sunder_content::{Diagnostic, FileRef, Name};
use sunder_sim::Sim;

use crate::fault::Fault;
use crate::host::SubscriptionId;
use crate::vm::Vm;
use crate::{Host, bind, loan};

/// What the test functions and the runner tell each other.
#[derive(Default)]
pub(crate) struct Trial {
    pub tests: Vec<(Name, Function)>,
    pub running: Option<Thread>,
    /// The ticks that `step` has asked for and that have not been run.
    pub asked: Option<u32>,
    pub ticks: u64,
}

/// Where a test stands.
pub enum Progress {
    /// It has asked for so many ticks.
    Waiting(u32),
    /// It has run to its end.
    Done,
}

/// A file of tests whose top level has run. One of its tests may run in this world.
pub struct TestFile {
    host: Rc<Host>,
    vm: Rc<Vm>,
    /// The newest subscription that has been looked at.
    seen: SubscriptionId,
}

impl TestFile {
    /// Runs the file's top level, with the globals of tests.
    pub fn load(host: &Rc<Host>, sim: &mut Sim, file: &FileRef) -> Result<TestFile, Diagnostic> {
        loan::lend(host, sim, || {
            let vm = host.vm(&file.mod_id);
            host.begin_load();
            host.enter(&vm, || Ok(bind::install_tests(&vm)?)).map_err(|fault| vm.diagnose(fault))?;
            host.load(&vm, file)?;
            Ok(TestFile { host: host.clone(), vm, seen: SubscriptionId::default() })
        })
    }

    /// The tests that it has declared, in order.
    pub fn names(&self) -> Vec<Name> {
        self.host.trial.borrow().tests.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Starts the test at `index`, or goes on with it, until it calls `step` or ends.
    pub fn resume(&self, index: usize, sim: &mut Sim) -> Result<Progress, Diagnostic> {
        let TestFile { host, vm, .. } = self;
        let test = host.trial.borrow().tests.get(index).map(|(_, test)| test.clone());
        let test = test.ok_or_else(|| Diagnostic::error("the file declares other tests each time it runs"))?;
        let mut resume = || {
            let running = host.trial.borrow().running.clone();
            let thread = running.map_or_else(|| vm.lua.create_thread(test.clone()), Ok)?;
            host.trial.borrow_mut().running = Some(thread.clone());
            host.begin_load();
            loan::lend(host, sim, || host.enter(vm, || Ok(thread.resume::<()>(())?)))?;
            if !thread.is_resumable() {
                return Ok(Progress::Done);
            }
            let asked = host.trial.borrow_mut().asked.take().map(Progress::Waiting);
            asked.ok_or_else(|| Fault::new("the test yields by itself", "call `step` to let time pass"))
        };
        resume().map_err(|fault| {
            let problem = vm.diagnose(fault);
            Diagnostic { origin: problem.origin.or(vm.origin_of(&test)), ..problem }
        })
    }

    /// A warning for each timer or handler that a mod has made since the last call, and that a save would lose.
    pub fn unsaved_closures(&mut self) -> Vec<Diagnostic> {
        self.host.inspect_closures(&mut self.seen)
    }
}
