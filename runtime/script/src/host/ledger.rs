//! What a top level did, so that it can run again after a reload without building its scene twice.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sunder_content::{FileRef, Name, Node, SourceFile, Type, Value};

use super::Host;
use super::calls::{Call, Calls, StoredCall};
use super::save::Heirs;
use super::subscriptions::{Subscription, SubscriptionId};
use crate::bind::{Arguments, Binding, Rerun, Returned, known_name};
use crate::fault::Fault;
use crate::limits::VALUES;
use crate::vm::{Vm, bits_of};

/// Readings that one top level remembers. Later ones only ever show the world as it is.
const MAX_READINGS: usize = 10_000;

/// A property of a handle, or `find` with a name.
type Reading = (&'static str, u64, Option<Name>);

#[derive(Default)]
pub struct Ledger {
    calls: Vec<Call>,
    results: BTreeMap<Call, Node>,
    readings: BTreeMap<Reading, Node>,
    timers: BTreeMap<Call, Rc<Subscription>>,
    /// The handler or the timer that each call made. After a load the same call makes it under the same id.
    ids: BTreeMap<Call, SubscriptionId>,
    /// The state of `math.random` as it began.
    random: u64,
    pub subscriptions: Vec<SubscriptionId>,
    /// Timers of the run before that this one's have taken over from.
    pub replaced: Vec<SubscriptionId>,
    /// Handles that were really made during a reload.
    pub fresh: BTreeSet<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredLedger {
    random: u64,
    calls: Vec<StoredCall>,
    results: Vec<(StoredCall, Node)>,
    readings: Vec<(Name, u64, Option<Name>, Node)>,
    subscriptions: Vec<(StoredCall, u64)>,
}

impl Ledger {
    pub fn stow(&self, heirs: &mut Heirs) -> StoredLedger {
        let Ledger { calls, results, readings, timers, ids, random, subscriptions: _, replaced: _, fresh: _ } = self;
        let reading =
            |((property, bits, name), node): (&Reading, &Node)| ((*property).into(), *bits, name.clone(), node.clone());
        let subscription = |(call, id): (&Call, &SubscriptionId)| {
            (call.stow(), timers.get(call).and_then(|timer| heirs.of(timer)).unwrap_or(*id).0)
        };
        StoredLedger {
            random: *random,
            calls: calls.iter().map(Call::stow).collect(),
            results: results.iter().map(|(call, node)| (call.stow(), node.clone())).collect(),
            readings: readings.iter().map(reading).collect(),
            subscriptions: ids.iter().map(subscription).collect(),
        }
    }
}

impl StoredLedger {
    /// `last` is the newest subscription that there can be.
    pub fn restore(self, last: u64) -> Ledger {
        let StoredLedger { random, calls, results, readings, subscriptions } = self;
        let reading =
            |(property, bits, name, node): (Name, _, _, _)| Some(((known_name(&property)?, bits, name), node));
        let ids = subscriptions.into_iter().filter(|(_, id)| *id <= last);
        Ledger {
            random,
            calls: calls.into_iter().filter_map(StoredCall::restore).collect(),
            results: results.into_iter().filter_map(|(call, node)| Some((call.restore()?, node))).collect(),
            readings: readings.into_iter().filter_map(reading).collect(),
            ids: ids.filter_map(|(call, id)| Some((call.restore()?, SubscriptionId(id)))).collect(),
            ..Ledger::default()
        }
    }
}

/// A top level that is running.
pub struct Pass {
    /// It starts from what the run before remembered.
    pub ledger: Ledger,
    is_rerun: bool,
    calls: Calls,
}

impl Host {
    /// Runs a top level, as a second run if there was one `before`.
    pub(super) fn pass<R>(
        &self,
        vm: &Vm,
        file: Option<Arc<SourceFile>>,
        before: Option<&Ledger>,
        run: impl FnOnce() -> R,
    ) -> (R, Ledger) {
        // A load repeats the first run's random numbers, and the saved sequence then goes on as if it had not.
        let repeated = before.filter(|_| self.is_loading()).map(|old| vm.random.0.replace(old.random));
        let resumed = repeated.filter(|_| !self.is_at_top_level());
        let mut ledger = before.map_or_else(Ledger::default, |old| Ledger {
            results: old.results.clone(),
            readings: old.readings.clone(),
            timers: old.timers.clone(),
            ids: old.ids.clone(),
            ..Ledger::default()
        });
        ledger.random = vm.random.0.get();
        let calls = Calls::new(file, before.map_or(&[], |old| &old.calls));
        self.passes.borrow_mut().push(Pass { ledger, is_rerun: before.is_some(), calls });
        let result = run();
        resumed.into_iter().for_each(|state| vm.random.0.set(state));
        (
            result,
            self.passes
                .borrow_mut()
                .pop()
                .map(|pass| Ledger { calls: pass.calls.made, ..pass.ledger })
                .unwrap_or_default(),
        )
    }

    /// Runs a file's top level.
    pub(crate) fn top_level<R>(&self, vm: &Vm, file: &FileRef, source: Arc<SourceFile>, run: impl FnOnce() -> R) -> R {
        let key = (vm.id.clone(), file.clone());
        let before = self.ledgers.borrow().get(&key).cloned();
        let (result, ledger) = self.pass(vm, Some(source), before.as_deref(), run);
        // A reload waits until every file has run.
        if let Some(before) = before.filter(|_| !self.reloading.get()) {
            self.cancel_all(&before.subscriptions);
            self.cancel_all(&ledger.replaced);
        }
        self.ledgers.borrow_mut().insert(key, Rc::new(ledger));
        result
    }

    pub(super) fn cancel_all(&self, subscriptions: &[SubscriptionId]) {
        subscriptions.iter().for_each(|&id| self.cancel(id));
    }

    pub(crate) fn is_at_top_level(&self) -> bool {
        !self.passes.borrow().is_empty()
    }

    /// Whether the innermost top level that is running is a file's, and not a behavior's.
    pub(crate) fn is_in_file(&self) -> bool {
        self.in_pass(|pass| pass.calls.is_of_file()) == Some(true)
    }

    fn in_pass<R>(&self, act: impl FnOnce(&mut Pass) -> R) -> Option<R> {
        self.passes.borrow_mut().last_mut().map(act)
    }

    /// Whether a top level is running again, and the thing with these bits is not one that it has just made.
    pub(crate) fn has_history(&self, bits: Option<u64>) -> bool {
        self.in_pass(|pass| pass.is_rerun && !bits.is_some_and(|bits| pass.ledger.fresh.contains(&bits))) == Some(true)
    }

    /// The call that a top level is making, if one is running. An edited call takes over what the old one made.
    pub(super) fn next_call(&self, vm: &Vm, verb: &'static str, name: Option<Name>) -> Option<Call> {
        self.in_pass(|Pass { ledger, calls, .. }| {
            let (call, old) = calls.next(vm, verb, name);
            // A line that was taken out and is back has its own.
            if let Some(old) = old.filter(|_| !ledger.results.contains_key(&call) && !ledger.ids.contains_key(&call)) {
                let id = ledger.ids.remove(&old);
                ledger.ids.extend(id.map(|id| (call.clone(), id)));
                let (result, timer) = (ledger.results.remove(&old), ledger.timers.remove(&old));
                ledger.results.extend(result.map(|result| (call.clone(), result)));
                ledger.timers.extend(timer.map(|timer| (call.clone(), timer)));
            }
            call
        })
    }

    /// Calls a binding that changes the world, unless its rule for a second run says otherwise.
    pub(crate) fn call_once(&self, vm: &Vm, binding: &Binding, args: &mut Arguments) -> Result<Returned, Fault> {
        let def = args.iter().find_map(mlua::Value::as_table);
        let name = def.and_then(|def| def.raw_get::<Option<String>>("name").ok()?).map(Name::from);
        let skipped = binding.rerun == Rerun::Skipped && self.has_history(bits_of(&args[0]));
        let Some(call) = self.next_call(vm, binding.name, name) else { return (binding.run)(vm, args) };
        let earlier = self.in_pass(|pass| pass.ledger.results.get(&call).cloned()).flatten();
        let earlier = earlier.filter(|_| skipped || binding.rerun == Rerun::Same).map(|node| node.value);
        if skipped || earlier.is_some() {
            let nothing = || match (binding.returns)().first()?.ty {
                Type::Number => Some(Value::Number(0.0)),
                Type::List(_) => Some(Value::List(Vec::new())),
                _ => None,
            };
            let result = earlier.or_else(nothing).map(|value| vm.value(&value)).transpose()?;
            return Ok([result.unwrap_or_default(), mlua::Value::Nil]);
        }
        let results = (binding.run)(vm, args)?;
        if let Some(result) = results.first().filter(|_| binding.gives > 0) {
            let node = vm.node(result, "result", VALUES)?;
            self.in_pass(|pass| {
                pass.ledger.fresh.extend(bits_of(result).filter(|_| self.reloading.get() || pass.is_rerun));
                pass.ledger.results.insert(call, node);
            });
        }
        Ok(results)
    }

    /// Gives what a top level reads `now`; or in a second run, if that is `lost`, what it read the first time.
    pub(crate) fn reading(&self, vm: &Vm, what: Reading, now: mlua::Value, lost: bool) -> Result<mlua::Value, Fault> {
        let loading = self.is_loading();
        let known = |pass: &mut Pass| match pass.ledger.readings.get(&what) {
            Some(earlier) => Err(((lost || loading) && pass.is_rerun).then(|| earlier.clone())),
            None => Ok(pass.ledger.readings.len() < MAX_READINGS && !(loading && pass.is_rerun)),
        };
        match self.in_pass(known) {
            Some(Err(Some(earlier))) => return vm.value(&earlier.value),
            Some(Ok(true)) if !now.is_nil() => {
                let node = vm.node(&now, what.0, VALUES)?;
                self.in_pass(|pass| pass.ledger.readings.insert(what, node));
            }
            _ => {}
        }
        Ok(now)
    }

    /// When the timer that is being made is due, given that a new one would be due at `fresh`. `None` if it has fired.
    pub(super) fn due_again(&self, call: &Call, fresh: f64) -> Option<f64> {
        let mut passes = self.passes.borrow_mut();
        let Some(pass) = passes.last_mut() else { return Some(fresh) };
        let Some(old) = pass.ledger.timers.get(call) else { return Some(fresh) };
        match (old.live.get(), call.verb) {
            (true, "every") => old.due().map(|due| due.min(fresh)),
            (false, "every") => Some(fresh),
            (true, _) => old.due(),
            (false, _) => {
                // A function that passes itself to `after` again goes on in its new version.
                let (function, subscriptions) = (old.callable.function.to_pointer(), self.subscriptions.borrow());
                let mut others = subscriptions.timers.values().filter(|timer| !timer.declared);
                let heir = others.find(|timer| {
                    timer.callable.function.to_pointer() == function && !pass.ledger.replaced.contains(&timer.id)
                })?;
                pass.ledger.replaced.push(heir.id);
                heir.due()
            }
        }
    }

    /// The call of `on` that a top level is making. `about` tells it from the others of its statement.
    pub(super) fn next_listener(&self, vm: &Vm, about: impl FnOnce() -> String) -> Option<Call> {
        let statement = self.in_pass(|pass| pass.calls.statement(vm))?.unwrap_or(0);
        self.next_call(vm, "on", Some(format!("{statement:x} {}", about()).into()))
    }

    /// During a load, the subscription that this call made the first time.
    pub(super) fn made_before(&self, call: &Call) -> Option<SubscriptionId> {
        let id = self.in_pass(|pass| pass.ledger.ids.get(call).copied()).flatten();
        id.filter(|&id| self.is_loading() && !self.is_subscribed(id))
    }

    pub(super) fn note_made(&self, call: Call, made: &Rc<Subscription>) {
        self.in_pass(|Pass { ledger, .. }| {
            ledger.timers.extend(made.due().map(|_| (call.clone(), made.clone())));
            ledger.ids.insert(call, made.id);
        });
    }
}
