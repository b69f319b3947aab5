//! Handlers and timers.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::Function;
use smallvec::SmallVec;
use sunder_content::{Name, Value};
use sunder_sim::{EVENT_NAMES, Field, TICKS_PER_SECOND, What};

use super::Host;
use super::calls::Call;
use super::site::Callable;
use crate::fault::Fault;
use crate::limits::{SUBSCRIPTIONS, SUBSCRIPTIONS_PER_TICK};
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

/// Fields that an event must have, with these values.
#[derive(Default)]
pub struct Filter(pub Vec<(Name, Value)>);

impl Filter {
    /// A handle that the event must name, or 0. Handlers are filed under it, so an event meets only those it may pass.
    fn anchor(&self) -> u64 {
        self.0
            .iter()
            .find_map(|(_, value)| if let Value::Handle(bits) = value { Some(*bits) } else { None })
            .unwrap_or(0)
    }

    fn passes(&self, what: &What) -> bool {
        self.0.iter().all(|(wanted, value)| {
            let mut found = false;
            what.fields(|name, field| found |= name == &**wanted && equals(field, value));
            found
        })
    }
}

fn equals(field: Field, value: &Value) -> bool {
    match (field, value) {
        (Field::Bool(own), Value::Bool(other)) => own == *other,
        (Field::Number(own), Value::Number(other)) => own == *other || own == f64::from(*other as f32),
        (Field::Text(own), Value::Text(other)) => own == &**other,
        (Field::Vector(own), Value::Vector(other)) => own.to_array() == *other,
        (Field::Handle(own), Value::Handle(other)) => own.to_bits() == *other,
        (Field::Data(own), other) => own.value == *other,
        _ => false,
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

/// A task's name, and what it is called with.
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

    pub fn is_once(&self) -> bool {
        matches!(self.trigger, Trigger::Timer { period: None, .. })
    }

    pub fn due(&self) -> Option<f64> {
        if let Trigger::Timer { due, .. } = &self.trigger { Some(due.get()) } else { None }
    }

    /// Its key among the handlers of its event, or among the timers.
    fn key(&self) -> (u64, SubscriptionId) {
        match &self.trigger {
            Trigger::Event(_, filter) => (filter.anchor(), self.id),
            Trigger::Timer { due, .. } => (due.get().round() as u64, self.id),
        }
    }
}

type Shelf = BTreeMap<(u64, SubscriptionId), Rc<Subscription>>;

#[derive(Default)]
pub struct Subscriptions {
    pub last: SubscriptionId,
    pub all: BTreeMap<SubscriptionId, Rc<Subscription>>,
    /// Of the runtime's events, by their places in `EVENT_NAMES`; and of those that mods emit.
    handlers: [Shelf; EVENT_NAMES.len()],
    listeners: BTreeMap<Name, Shelf>,
    pub timers: Shelf,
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

    /// Changes the shelf on which a trigger is filed.
    fn change(&mut self, trigger: &Trigger, change: impl FnOnce(&mut Shelf)) {
        let Trigger::Event(name, _) = trigger else { return change(&mut self.timers) };
        if let Some(place) = place_of(name) {
            return change(&mut self.handlers[place]);
        }
        let shelf = self.listeners.entry(name.clone()).or_default();
        change(shelf);
        if shelf.is_empty() {
            self.listeners.remove(name);
        }
    }
}

type Few = SmallVec<[Rc<Subscription>; 4]>;

fn in_load_order(mut list: Few) -> Few {
    list.sort_by_key(|one| (one.callable.vm.order.get(), one.id));
    list.dedup_by_key(|one| one.id);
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
        let call = self.next_listener(vm, || format!("{event} {:x}", filter.anchor()));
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
        let call = self.next_call(vm, verb, None);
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
        if let Some(saved) = saved {
            if let (Trigger::Timer { due, .. }, Trigger::Timer { due: then, .. }) = (&trigger, &saved.trigger) {
                due.set(then.get());
            }
            named = named.map(|new| saved.named.filter(|old| old.name == new.name).unwrap_or(new));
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
        subscriptions.change(&new.trigger, |shelf| drop(shelf.insert(new.key(), new.clone())));
        subscriptions.all.insert(id, new.clone());
        if let Some(pass) = passes.last_mut() {
            pass.ledger.subscriptions.push(id);
        }
        Ok(new)
    }

    pub(crate) fn is_subscribed(&self, id: SubscriptionId) -> bool {
        self.subscriptions.borrow().all.contains_key(&id)
    }

    pub(crate) fn cancel(&self, id: SubscriptionId) {
        let subscriptions = &mut *self.subscriptions.borrow_mut();
        let Some(old) = subscriptions.all.remove(&id) else { return };
        old.live.set(false);
        old.callable.vm.subscriptions.update(|count| count - 1);
        subscriptions.change(&old.trigger, |shelf| drop(shelf.remove(&old.key())));
    }

    /// The handlers whose filters an event passes, in the order in which they hear it.
    pub(super) fn handlers_of(&self, what: &What) -> Few {
        let (subscriptions, mut found) = (self.subscriptions.borrow(), Few::new());
        let shelf = match what.place() {
            Some(place) => Some(&subscriptions.handlers[place]),
            None => subscriptions.listeners.get(what.name()),
        };
        let Some(shelf) = shelf.filter(|shelf| !shelf.is_empty()) else { return found };
        let mut gather = |anchor: u64| {
            let filed =
                shelf.range((anchor, SubscriptionId(0))..=(anchor, SubscriptionId(u64::MAX))).map(|(_, one)| one);
            found.extend(
                filed.filter(|one| matches!(&one.trigger, Trigger::Event(_, own) if own.passes(what))).cloned(),
            );
        };
        gather(0);
        if shelf.last_key_value().is_some_and(|((anchor, _), _)| *anchor != 0) {
            what.fields(|_, field| match field {
                Field::Handle(handle) => gather(handle.to_bits()),
                Field::Data(sunder_content::Node { value: Value::Handle(bits), .. }) => gather(*bits),
                _ => {}
            });
        }
        in_load_order(found)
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
                timers.remove(&timer.key());
                due.set(due.get() + period);
                timers.insert(timer.key(), timer.clone());
            } else {
                self.cancel(timer.id);
            }
            let outer = loan::read(|sim| sim.replace_cause(timer.cause));
            self.attempt(&timer.callable, |_, _| Ok(timer.call(None)?));
            loan::read(|sim| sim.replace_cause(outer));
        }
    }
}
