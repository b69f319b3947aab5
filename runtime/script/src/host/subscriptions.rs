//! Handlers and timers.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mlua::Function;
use smallvec::SmallVec;
use sunder_content::{Name, Value};
use sunder_sim::{EVENT_NAMES, Handle, TICKS_PER_SECOND, What};

use super::Host;
use super::calls::Call;
use super::filter::{Filter, Handlers};
use super::site::Callable;
use crate::fault::Fault;
use crate::limits::{LINGERING_HANDLERS, SUBSCRIPTIONS, SUBSCRIPTIONS_PER_TICK};
use crate::loan;
use crate::vm::Vm;

/// The tag that the simulation's handles leave free.
const TAG: u64 = 7 << 29;
const LOW: u64 = (1 << 29) - 1;

/// Counts up through a run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SubscriptionId(pub u64);

impl SubscriptionId {
    pub fn to_bits(self) -> u64 {
        (self.0 & !LOW) << 3 | TAG | self.0 & LOW
    }

    pub fn from_bits(bits: u64) -> Option<Self> {
        (bits & TAG == TAG).then_some(Self((bits >> 3) & !LOW | bits & LOW))
    }
}

pub enum Trigger {
    Event(Name, Filter),
    /// Both in ticks, with their fractions, so that a period does not drift.
    Timer {
        due: Cell<f64>,
        period: Option<f64>,
    },
}

impl Trigger {
    pub fn due(&self) -> Option<f64> {
        if let Trigger::Timer { due, .. } = self { Some(due.get()) } else { None }
    }

    /// What calls its function, for messages and the profile.
    pub fn role(&self) -> &str {
        match self {
            Trigger::Event(event, _) => event,
            Trigger::Timer { period: None, .. } => "after",
            Trigger::Timer { .. } => "every",
        }
    }
}

/// A task's name, and what it is called with.
#[derive(Clone)]
pub struct Named {
    pub name: Name,
    pub data: mlua::Value,
}

pub struct Subscription {
    pub id: SubscriptionId,
    pub callable: Callable,
    pub trigger: Trigger,
    pub named: Option<Named>,
    pub live: Cell<bool>,
    /// Whether a top level made it, and so makes it again after a reload.
    pub declared: bool,
    /// The event whose handler made it.
    cause: Option<u64>,
}

impl Subscription {
    /// Calls its function. A task is looked up anew, so that it is the latest version's.
    pub fn call(&self, event: Option<&mlua::Table>) -> mlua::Result<()> {
        let Callable { vm, function, .. } = &self.callable;
        let Some(Named { name, data }) = &self.named else {
            return event.map_or_else(|| function.call(()), |event| function.call(event));
        };
        let task = vm.version.borrow().tasks.get(name).unwrap_or(function).clone();
        event.map_or_else(|| task.call(data), |event| task.call((event, data)))
    }

    /// Its event and its filter, unless it is a timer.
    pub fn listens(&self) -> Option<(&Name, &Filter)> {
        if let Trigger::Event(event, filter) = &self.trigger { Some((event, filter)) } else { None }
    }

    pub fn due(&self) -> Option<f64> {
        self.trigger.due()
    }

    /// Its key among the timers.
    fn timer_key(&self) -> (u64, SubscriptionId) {
        (self.due().unwrap_or_default().round() as u64, self.id)
    }
}

impl Named {
    /// The task of this name, which a top level must have defined.
    pub fn find(vm: &Vm, name: Name, data: mlua::Value) -> Result<(Function, Named), Fault> {
        let tasks = &vm.version.borrow().tasks;
        let Some(function) = tasks.get(&name).cloned() else {
            let define = || format!("define it at a top level, with `sunder.task(\"{name}\", function(data) ... end)`");
            let help = sunder_content::suggest(&name, tasks.keys()).unwrap_or_else(define);
            return Err(Fault::new(format!("there is no task `{name}`"), help));
        };
        Ok((function, Named { name, data }))
    }
}

#[derive(Default)]
pub struct Subscriptions {
    pub last: SubscriptionId,
    pub all: BTreeMap<SubscriptionId, Rc<Subscription>>,
    /// Of the runtime's events, by their places in `EVENT_NAMES`; and of those that mods emit.
    handlers: [Handlers; EVENT_NAMES.len()],
    listeners: BTreeMap<Name, Handlers>,
    pub timers: BTreeMap<(u64, SubscriptionId), Rc<Subscription>>,
    /// Each handle that a filter names, with its handler.
    awaited: BTreeSet<(Handle, SubscriptionId)>,
    /// By mod, the handlers that have outlived such a handle.
    lingering: BTreeMap<Name, BTreeSet<SubscriptionId>>,
}

#[inline]
fn place_of(name: &str) -> Option<usize> {
    EVENT_NAMES.iter().position(|own| *own == name)
}

impl Subscriptions {
    /// Whether any handler waits for `beforeDamage`.
    pub fn has_hooks(&self) -> bool {
        place_of("beforeDamage").is_some_and(|place| !self.handlers[place].is_empty())
    }

    fn insert(&mut self, new: &Rc<Subscription>) {
        self.all.insert(new.id, new.clone());
        let Some((event, filter)) = new.listens() else {
            return drop(self.timers.insert(new.timer_key(), new.clone()));
        };
        self.handlers_mut(event).insert(filter, new);
        self.awaited.extend(filter.handles().map(|(_, handle)| (handle, new.id)));
    }

    fn remove(&mut self, id: SubscriptionId) {
        let Some(old) = self.all.remove(&id) else { return };
        old.live.set(false);
        old.callable.vm.subscriptions.update(|count| count - 1);
        let Some((event, filter)) = old.listens() else { return drop(self.timers.remove(&old.timer_key())) };
        self.handlers_mut(event).remove(filter, id);
        if self.listeners.get(event).is_some_and(Handlers::is_empty) {
            self.listeners.remove(event);
        }
        for (_, handle) in filter.handles() {
            self.awaited.remove(&(handle, id));
        }
        self.lingering.get_mut(&old.callable.vm.id).map(|own| own.remove(&id));
    }

    fn handlers_mut(&mut self, event: &Name) -> &mut Handlers {
        match place_of(event) {
            Some(place) => &mut self.handlers[place],
            None => self.listeners.entry(event.clone()).or_default(),
        }
    }

    /// Ends the handlers that wait for a handle whose last events have been delivered.
    fn release(&mut self, dead: Handle) {
        while let Some(&(_, id)) =
            self.awaited.range((dead, SubscriptionId(0))..).next().filter(|(own, _)| *own == dead)
        {
            self.awaited.remove(&(dead, id));
            let outlives =
                |one: &&Rc<Subscription>| one.listens().is_some_and(|(event, own)| own.outlives(event, dead));
            let ended = self.all.get(&id).filter(outlives).map_or(Some(id), |handler| {
                let lingering = self.lingering.entry(handler.callable.vm.id.clone()).or_default();
                lingering.insert(id);
                lingering.first().copied().filter(|_| lingering.len() > LINGERING_HANDLERS)
            });
            ended.into_iter().for_each(|id| self.remove(id));
        }
    }
}

type Few = SmallVec<[Rc<Subscription>; 4]>;

fn in_load_order(mut list: Few) -> Few {
    list.sort_by_key(|one| (one.callable.vm.order.get(), one.id));
    list
}

impl Host {
    pub(crate) fn listen(
        &self,
        vm: &Vm,
        event: Name,
        filter: Filter,
        handler: Function,
        named: Option<Named>,
    ) -> Result<SubscriptionId, Fault> {
        let handle =
            filter.0.iter().find_map(|(_, value)| if let Value::Handle(bits) = value { Some(*bits) } else { None });
        let call = self.next_listener(vm, || format!("{event} {:x}", handle.unwrap_or(0)));
        self.declare(call, self.callable(vm, &event, handler), Trigger::Event(event, filter), named)
    }

    /// A timer is never due before the next tick.
    pub(crate) fn schedule(
        &self,
        vm: &Vm,
        seconds: f64,
        repeats: bool,
        task: Function,
        named: Option<Named>,
    ) -> Result<SubscriptionId, Fault> {
        let wait = (seconds * f64::from(TICKS_PER_SECOND)).max(1.0);
        let verb = if repeats { "every" } else { "after" };
        let fresh = loan::read(|sim| sim.tick()) as f64 + wait;
        let call = self.next_call(vm, verb, None, Some(wait));
        let due = call.as_ref().map_or(Some(fresh), |call| self.due_again(call, fresh));
        let trigger = Trigger::Timer { due: Cell::new(due.unwrap_or(fresh)), period: repeats.then_some(wait) };
        let id = self.declare(call, self.callable(vm, verb, task), trigger, named)?;
        if due.is_none() {
            self.cancel(id);
        }
        Ok(id)
    }

    /// Subscribes. During a load, a top level's `call` goes on with what it made the first time, or stays ended.
    fn declare(
        &self,
        call: Option<Call>,
        callable: Callable,
        trigger: Trigger,
        mut named: Option<Named>,
    ) -> Result<SubscriptionId, Fault> {
        let id = call.as_ref().and_then(|call| self.made_before(call));
        let saved = id.and_then(|id| self.claim(&callable.vm, id));
        let has_ended = id.is_some() && saved.is_none();
        if let Some((then, old)) = saved {
            if let (Trigger::Timer { due, .. }, Some(then)) = (&trigger, then) {
                due.set(then);
            }
            named = named.map(|new| old.filter(|old| old.name == new.name).unwrap_or(new));
        }
        let made = self.subscribe(callable, trigger, named, id)?;
        call.into_iter().for_each(|call| self.note_made(call, &made));
        if has_ended {
            self.cancel(made.id);
        }
        Ok(made.id)
    }

    pub(super) fn subscribe(
        &self,
        callable: Callable,
        trigger: Trigger,
        named: Option<Named>,
        id: Option<SubscriptionId>,
    ) -> Result<Rc<Subscription>, Fault> {
        loan::write(|_| ())?;
        let vm = &callable.vm;
        vm.charge(30)?;
        if vm.subscriptions.get() >= SUBSCRIPTIONS {
            let message = format!("the limit of {SUBSCRIPTIONS} handlers and timers is reached");
            return Err(Fault::new(message, "`cancel` those that are done with"));
        }
        if vm.meter.made.get() >= SUBSCRIPTIONS_PER_TICK {
            let message = format!("the limit of {SUBSCRIPTIONS_PER_TICK} new handlers and timers in a tick is reached");
            return Err(Fault::new(message, "let one of them serve many bodies"));
        }
        vm.subscriptions.update(|count| count + 1);
        vm.meter.made.update(|count| count + 1);

        let subscriptions = &mut *self.subscriptions.borrow_mut();
        let id = id.filter(|id| !subscriptions.all.contains_key(id));
        subscriptions.last.0 += u64::from(id.is_none());
        let mut passes = self.passes.borrow_mut();
        let (id, declared) = (id.unwrap_or(subscriptions.last), !passes.is_empty());
        let cause = loan::read(|sim| sim.cause());
        let new = Rc::new(Subscription { id, callable, trigger, named, live: Cell::new(true), declared, cause });
        subscriptions.insert(&new);
        for (_, handle) in new.listens().into_iter().flat_map(|(_, filter)| filter.handles()) {
            if !loan::read(|sim| sim.is_readable(handle)) {
                subscriptions.release(handle);
            }
        }
        if let Some(pass) = passes.last_mut() {
            pass.ledger.subscriptions.push(id);
        }
        Ok(new)
    }

    pub(crate) fn is_subscribed(&self, id: SubscriptionId) -> bool {
        self.subscriptions.borrow().all.contains_key(&id)
    }

    pub(super) fn subscriptions_of(&self, vm: &Vm) -> Vec<Rc<Subscription>> {
        self.subscriptions.borrow().all.values().filter(|one| one.callable.vm.id == vm.id).cloned().collect()
    }

    /// Whether a subscription is alive, or will be when the load that is under way ends.
    pub(crate) fn is_alive(&self, id: SubscriptionId) -> bool {
        self.is_subscribed(id) || self.waiting.borrow().as_ref().is_some_and(|waiting| waiting.contains_key(&id))
    }

    pub(crate) fn cancel(&self, id: SubscriptionId) {
        self.subscriptions.borrow_mut().remove(id);
    }

    /// `cancel` as a script calls it. A top level that runs again leaves alone what the save has.
    pub(crate) fn cancel_for_script(&self, id: SubscriptionId) {
        self.cancel(id);
        if let Some(waiting) = self.waiting.borrow_mut().as_mut().filter(|_| !self.is_at_top_level()) {
            waiting.remove(&id);
        }
    }

    pub(super) fn end_handlers_of(&self, released: &[Handle]) {
        let subscriptions = &mut *self.subscriptions.borrow_mut();
        if !subscriptions.awaited.is_empty() {
            released.iter().for_each(|&handle| subscriptions.release(handle));
        }
    }

    /// The handlers whose filters an event passes, in the order in which they hear it.
    pub(super) fn handlers_of(&self, what: &What) -> Few {
        let subscriptions = self.subscriptions.borrow();
        let handlers = match what.place() {
            Some(place) => Some(&subscriptions.handlers[place]),
            None => subscriptions.listeners.get(what.name()),
        };
        let Some(handlers) = handlers.filter(|handlers| !handlers.is_empty()) else { return Few::new() };
        in_load_order(handlers.passed_by(what).cloned().collect())
    }

    pub(super) fn run_timers(&self, tick: u64) {
        let due = self
            .subscriptions
            .borrow()
            .timers
            .range(..(tick + 1, SubscriptionId(0)))
            .map(|(_, one)| one.clone())
            .collect();
        for timer in in_load_order(due).into_iter().filter(|timer| timer.live.get()) {
            if let Trigger::Timer { due, period: Some(period) } = &timer.trigger {
                let timers = &mut self.subscriptions.borrow_mut().timers;
                timers.remove(&timer.timer_key());
                // One whose mod was suspended does not make up for the turns that it missed.
                let missed = ((tick as f64 - due.get()) / period).floor().max(0.0);
                due.set(due.get() + (missed + 1.0) * period);
                timers.insert(timer.timer_key(), timer.clone());
            } else {
                self.cancel(timer.id);
            }
            let outer = loan::read(|sim| sim.replace_cause(timer.cause));
            self.attempt(&timer.callable, |_, _| Ok(timer.call(None)?));
            loan::read(|sim| sim.replace_cause(outer));
        }
    }
}
