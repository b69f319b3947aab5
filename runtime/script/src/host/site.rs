//! Calling a mod's function so that its failure harms nothing else.
//!
//! Reports and time are kept by where a function was written, so a thousand timers with one bug give one report.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::Function;
use sunder_content::{Diagnostic, Name, Origin};

use super::Host;
use crate::fault::Fault;
use crate::limits::{FAILURES, OVERRUNS};
use crate::vm::{Period, Vm};

/// The time that one handler has taken.
#[derive(Clone, Debug)]
pub struct ProfileRow {
    /// The mod that runs it.
    pub mod_id: Name,
    /// What calls it and where it is written, as in `break main.lua:12`.
    pub handler: String,
    /// How often it was called.
    pub calls: u64,
    /// In all its calls, with the verbs and hooks that they ran.
    pub time: Duration,
}

/// By mod and [`ProfileRow::handler`].
pub type Sites = BTreeMap<(Name, String), Rc<Site>>;

#[derive(Default)]
pub struct Site {
    /// What calls it.
    role: String,
    origin: RefCell<Option<Origin>>,
    /// Shared by the functions that handlers pass on, so that a timer cannot shed its failures by renewing itself.
    conduct: Rc<Conduct>,
    /// Those of its functions that are switched off.
    off: RefCell<Vec<Rc<Conduct>>>,
    warned: Cell<bool>,
    /// How many of its closures a test has tried to save.
    pub inspected: Cell<u32>,
    /// The places whose errors have been reported.
    reported: RefCell<BTreeSet<String>>,
    calls: Cell<u64>,
    time: Cell<Duration>,
}

#[derive(Default)]
struct Conduct {
    /// In a row.
    failures: Cell<u32>,
    overruns: Cell<u32>,
    /// The period in which it last overran. It sits out the rest of that.
    resting: Cell<Period>,
}

impl Conduct {
    fn forgive(&self) {
        self.failures.set(0);
        self.overruns.set(0);
    }

    fn is_off(&self) -> bool {
        self.failures.get() >= FAILURES || self.overruns.get() >= OVERRUNS
    }
}

impl Site {
    pub fn timed<R>(&self, run: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = run();
        self.calls.set(self.calls.get() + 1);
        self.time.set(self.time.get() + start.elapsed());
        result
    }
}

/// A function of a mod that the host calls.
#[derive(Clone)]
pub struct Callable {
    pub vm: Rc<Vm>,
    pub function: Function,
    pub site: Rc<Site>,
    conduct: Rc<Conduct>,
}

impl Host {
    /// Starts or stops timing handlers. Top levels are always timed.
    pub fn set_profiling(&self, on: bool) {
        self.profiling.set(on);
    }

    /// Each handler that has been timed, slowest first.
    pub fn profile(&self) -> Vec<ProfileRow> {
        let row = |((mod_id, handler), site): (&(Name, String), &Rc<Site>)| ProfileRow {
            mod_id: mod_id.clone(),
            handler: handler.clone(),
            calls: site.calls.get(),
            time: site.time.get(),
        };
        let mut rows: Vec<_> = self.sites.borrow().iter().map(row).filter(|row| row.calls > 0).collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.time));
        rows
    }

    pub(super) fn site(&self, vm: &Vm, role: &str, place: &str) -> Rc<Site> {
        // A mod can make up event names without end, so those share one site for each function.
        let role = if self.sites.borrow().len() < crate::limits::SUBSCRIPTIONS { role } else { "event" };
        let new = || Rc::new(Site { role: role.into(), ..Site::default() });
        self.sites.borrow_mut().entry((vm.id.clone(), format!("{role} {place}"))).or_insert_with(new).clone()
    }

    pub(super) fn callable(&self, vm: &Vm, role: &str, function: Function) -> Callable {
        let origin = vm.origin_of(&function);
        let place = match &origin {
            Some(origin) if origin.file.mod_id == vm.id => format!("{}:{}", origin.file.path, origin.line),
            Some(origin) => origin.to_string(),
            None => "(built in)".into(),
        };
        let site = self.site(vm, role, &place);
        site.origin.replace(origin);
        let conduct = if self.is_at_top_level() { Rc::default() } else { site.conduct.clone() };
        Callable { vm: vm.shared(), function, site, conduct }
    }

    /// Gives a mod's handlers a fresh start.
    pub(super) fn pardon(&self, vm: &Vm) {
        self.standing.borrow_mut().retain(|(runner, _)| *runner != vm.id);
        for (_, site) in self.sites.borrow().iter().filter(|((owner, _), _)| *owner == vm.id) {
            site.conduct.forgive();
            site.off.take().iter().for_each(|conduct| conduct.forgive());
            site.warned.set(false);
            site.reported.take();
        }
    }

    /// Gives `None` if the function failed, is switched off, or belongs to a mod that has no steps left.
    pub(super) fn attempt<R>(
        &self,
        Callable { vm, function, site, conduct }: &Callable,
        call: impl FnOnce(&Vm, &Function) -> Result<R, Fault>,
    ) -> Option<R> {
        let period = self.period.get();
        vm.open(period);
        if conduct.is_off() || conduct.resting.get() == period || vm.meter.is_spent() {
            return None;
        }
        let before = vm.meter.spent();
        let run = || self.enter(vm, || call(vm, function));
        let fault = match if self.profiling.get() { site.timed(run) } else { run() } {
            Ok(value) => {
                conduct.failures.set(0);
                return Some(value);
            }
            Err(fault) => fault,
        };
        let overran = vm.meter.spent() - before > period.steps() / 2;
        self.report(vm, site, fault, overran);
        conduct.failures.set(conduct.failures.get() + 1);
        if overran {
            conduct.overruns.set(conduct.overruns.get() + 1);
            conduct.resting.set(period);
        }
        if conduct.is_off() {
            site.off.borrow_mut().push(conduct.clone());
        }
        if conduct.is_off() && !site.warned.replace(true) {
            let message = format!("this `{}` handler of `{}` keeps failing, and is switched off", site.role, vm.id);
            let warning = Diagnostic::warning(message).at(site.origin.borrow().as_ref());
            self.problems.borrow_mut().push(warning.help("fix its error; a reload switches it on again"));
        }
        None
    }

    fn report(&self, vm: &Vm, site: &Site, fault: Fault, overran: bool) {
        let mut problem = vm.diagnose(fault);
        problem.origin = problem.origin.or_else(|| site.origin.borrow().clone());
        // Where a loop is cut short is chance, so every overrun is one problem.
        let place = problem.origin.as_ref().filter(|_| !overran).map(Origin::to_string).unwrap_or_default();
        if site.reported.borrow_mut().insert(place) {
            let problem = problem.note(format!("in a `{}` handler of `{}`", site.role, vm.id));
            self.standing.borrow_mut().push((vm.id.clone(), problem.clone()));
            self.problems.borrow_mut().push(problem);
        }
    }
}
