//! What a top level did, so that it can run again after a reload without building its scene twice.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use sunder_content::{FileRef, Name, Node, Type, Value};
use sunder_core::rng;

use super::Host;
use super::answers::{Answers, StoredAnswer};
use super::calls::{Call, Calls, Mark, StoredCall};
use super::subscriptions::{Subscription, SubscriptionId};
use crate::bind::{Arguments, Binding, Rerun, Returned};
use crate::fault::Fault;
use crate::limits::VALUES;
use crate::syntax::Script;
use crate::vm::{Vm, bits_of};

/// For each thing that `set`, `hud` or the like has been called for, a hash of each call in turn.
type Settings = BTreeMap<u64, Vec<u64>>;

#[derive(Clone)]
pub struct Ledger {
    /// A hash of what ran: a file without its comments, or a behavior's parameters.
    pub input: Option<u64>,
    pub has_failed: bool,
    /// Whether it is of a module that a handler required, which no top level runs again.
    pub is_late: bool,
    calls: Vec<Call>,
    results: BTreeMap<Call, Node>,
    pub answers: Rc<Answers>,
    pub settings: Settings,
    /// Whether it comes from a save of format 1, which did not keep them.
    pub lacks_settings: bool,
    timers: BTreeMap<Call, Rc<Subscription>>,
    /// What each call of `after` and `every` asked for, in ticks.
    delays: BTreeMap<Call, f64>,
    /// The handler or the timer that each call made. After a load the same call makes it under the same id.
    pub ids: BTreeMap<Call, SubscriptionId>,
    /// The state of `math.random` as it began.
    random: u64,
    pub subscriptions: Vec<SubscriptionId>,
    /// Timers of the run before that this one's have taken over from.
    pub replaced: Vec<SubscriptionId>,
    /// Subscriptions of earlier runs that this one has not made again, though their statements are still there.
    passed_over: BTreeSet<SubscriptionId>,
    /// Whether those go on. Otherwise an edit has ended them.
    keeps_passed_over: bool,
    /// Handles that were really made in a second run.
    pub fresh: BTreeSet<u64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredLedger {
    pub input: Option<u64>,
    pub has_failed: bool,
    pub is_late: bool,
    /// Whether only an earlier version of the mod ran its file.
    pub is_idle: bool,
    pub random: u64,
    pub calls: Vec<StoredCall>,
    pub results: Vec<(StoredCall, Node)>,
    pub answers: Vec<StoredAnswer>,
    pub settings: Option<Settings>,
    pub subscriptions: Vec<(StoredCall, u64)>,
    pub delays: Vec<(StoredCall, f64)>,
    /// What format 1 had for `answers`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<(Name, u64, Option<Name>, Node)>,
}

impl Ledger {
    pub fn to_stored(&self) -> StoredLedger {
        let Ledger {
            input, has_failed, is_late, calls, results, answers, settings, lacks_settings, ids, random, ..
        } = self;
        StoredLedger {
            input: *input,
            has_failed: *has_failed,
            is_late: *is_late,
            is_idle: false,
            random: *random,
            calls: calls.iter().map(Call::to_stored).collect(),
            results: results.iter().map(|(call, node)| (call.to_stored(), node.clone())).collect(),
            answers: answers.to_stored(),
            settings: (!lacks_settings).then(|| settings.clone()),
            subscriptions: ids.iter().map(|(call, id)| (call.to_stored(), id.0)).collect(),
            delays: self.delays.iter().map(|(call, delay)| (call.to_stored(), *delay)).collect(),
            readings: Vec::new(),
        }
    }
}

impl StoredLedger {
    /// `last` is the newest subscription that there can be.
    pub fn restore(&self, vm: &Vm, last: u64) -> Ledger {
        let StoredLedger {
            input, has_failed, is_late, random, calls, results, answers, settings, subscriptions, ..
        } = self;
        let ids = subscriptions.iter().filter(|(_, id)| *id <= last);
        Ledger {
            input: *input,
            has_failed: *has_failed,
            is_late: *is_late,
            random: *random,
            calls: calls.iter().filter_map(StoredCall::restore).collect(),
            results: results.iter().filter_map(|(call, node)| Some((call.restore()?, node.clone()))).collect(),
            answers: Rc::new(Answers::restore(vm, answers)),
            settings: settings.clone().unwrap_or_default(),
            lacks_settings: settings.is_none(),
            ids: ids.filter_map(|(call, id)| Some((call.restore()?, SubscriptionId(*id)))).collect(),
            timers: BTreeMap::new(),
            delays: self.delays.iter().filter_map(|(call, delay)| Some((call.restore()?, *delay))).collect(),
            subscriptions: Vec::new(),
            replaced: Vec::new(),
            passed_over: BTreeSet::new(),
            keeps_passed_over: false,
            fresh: BTreeSet::new(),
        }
    }
}

/// A load or a reload that is under way.
#[derive(Default)]
pub struct SecondRun {
    /// The mods whose code, or a setting or a definition that it read, is not what it was. Comments do not count.
    pub edited: BTreeSet<Name>,
    /// The mods that have another version, or other settings, than in the save.
    pub upgraded: BTreeSet<Name>,
    /// What `set`, `hud` and the like have really been called for.
    pub overwritten: BTreeSet<u64>,
    /// The mods that another's new or edited code has called, and may so have changed.
    pub called_anew: BTreeSet<Name>,
    /// The handles that the handlers of `migrate` have made.
    pub migrated: Vec<u64>,
}

/// A top level that is running.
pub struct Pass {
    /// It starts from what the run before remembered.
    pub ledger: Ledger,
    pub is_rerun: bool,
    pub is_edited: bool,
    /// Whether it has asked if it is running again.
    pub is_aware: bool,
    pub calls: Calls,
    /// How often each statement has asked each question. Only ever looked up.
    pub asked: HashMap<(u64, u64), u32, FxBuildHasher>,
    pub settings: Settings,
}

impl Pass {
    /// Whether answers that it has not had before are remembered. Code that only a second run reaches asks about the
    /// present, and must be told of the present each time.
    pub fn is_recording(&self) -> bool {
        !self.is_rerun || self.is_edited && !self.is_aware
    }
}

impl Host {
    /// Runs a top level, as a second run if there was one `before`. `input` is as in [`Ledger`].
    pub(super) fn pass<R>(
        &self,
        vm: &Vm,
        (script, input): (Option<Rc<Script>>, u64),
        before: Option<&Ledger>,
        run: impl FnOnce() -> R,
    ) -> (R, Ledger) {
        // A second run repeats the first one's random numbers, and the sequence then goes on as if it had not.
        let repeated = before.map(|old| vm.random.0.replace(old.random));
        let resumed = repeated.filter(|_| !self.is_at_top_level());
        let old = before.cloned().unwrap_or_else(|| StoredLedger::default().restore(vm, 0));
        let is_edited = old.has_failed
            || old.input.is_some_and(|old| old != input)
            || self.rerun.borrow().as_ref().is_none_or(|it| it.edited.contains(&vm.id));
        let (calls, (subscriptions, replaced, fresh)) = (Calls::new(script, &old.calls), Default::default());
        let ledger = Ledger { input: Some(input), random: vm.random.0.get(), subscriptions, replaced, fresh, ..old };
        let (is_rerun, (asked, settings)) = (before.is_some(), Default::default());
        self.passes.borrow_mut().push(Pass { ledger, is_rerun, is_edited, is_aware: false, calls, asked, settings });
        let result = run();
        resumed.into_iter().for_each(|state| vm.random.0.set(state));
        let Pass { mut ledger, calls, settings, is_aware, .. } =
            self.passes.borrow_mut().pop().expect("it was pushed above");
        // One that asked whether it is running again has left to the first run what it did not make.
        let made: BTreeSet<_> = ledger.subscriptions.iter().collect();
        let passed_over = ledger.ids.iter().filter(|(call, id)| !made.contains(id) && !calls.is_edited_away(call));
        (ledger.passed_over, ledger.keeps_passed_over) =
            (passed_over.map(|(_, id)| *id).collect(), is_aware || !is_edited);
        self.note_passed_over(&ledger.passed_over, ledger.keeps_passed_over);
        (ledger.calls, ledger.lacks_settings) = (calls.made, false);
        ledger.settings.extend(settings);
        (result, ledger)
    }

    /// Runs a file's top level.
    pub(crate) fn top_level(
        &self,
        vm: &Vm,
        file: &FileRef,
        script: Rc<Script>,
        run: impl FnOnce() -> mlua::Result<mlua::Value>,
    ) -> mlua::Result<mlua::Value> {
        let (key, input) = ((vm.id.clone(), file.clone()), script.statements().hash);
        let before = self.ledgers.borrow().get(&key).cloned();
        let (result, mut ledger) = self.pass(vm, (Some(script), input), before.as_deref(), run);
        (ledger.has_failed, ledger.is_late) = (result.is_err(), !self.is_running_entries.get());
        // A reload waits until every file has run.
        if let Some(before) = before.filter(|_| !self.reloading.get()) {
            self.cancel_superseded(&before, Some(&ledger));
            self.cancel_all(&ledger.replaced);
        }
        self.ledgers.borrow_mut().insert(key, Rc::new(ledger));
        vm.permanents.add_root("module", rng::hash(&file.to_string()), result.as_ref().cloned().unwrap_or_default());
        if !self.is_running_entries.get() && !self.is_at_top_level() {
            vm.add_named_roots();
            self.note_permanents();
        }
        result
    }

    /// A top level can subscribe for another mod too, through what that provides.
    pub(super) fn note_permanents(&self) {
        self.vms.borrow().values().for_each(|vm| vm.note_permanents());
    }

    /// Notes that another mod is calling this one.
    pub(crate) fn note_called(&self, vm: &Vm) {
        if let Some(rerun) = &mut *self.rerun.borrow_mut()
            && self.in_pass(|pass| pass.is_rerun && !pass.is_edited) != Some(true)
        {
            rerun.called_anew.insert(vm.id.clone());
        }
    }

    /// Notes that a top level has asked whether it is running again.
    pub(crate) fn note_aware_of_rerun(&self) {
        self.in_pass(|pass| pass.is_aware = true);
    }

    /// Ends all that the calls of `old` have ever made, but for what goes on in `new`.
    pub(super) fn cancel_superseded(&self, old: &Ledger, new: Option<&Ledger>) {
        let inherited = new.iter().filter(|new| new.keeps_passed_over).flat_map(|new| &new.passed_over);
        let kept: BTreeSet<_> = new.iter().flat_map(|new| &new.subscriptions).chain(inherited).collect();
        for &id in old.ids.values().filter(|id| !kept.contains(id)) {
            let live = self.subscriptions.borrow().all.get(&id).cloned();
            if let Some(one) = live.filter(|_| new.is_some_and(|new| new.passed_over.contains(&id))) {
                self.warn(super::load::dropped(&one.callable.vm, &one.trigger));
            }
            self.cancel(id);
        }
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

    pub(super) fn in_pass<R>(&self, act: impl FnOnce(&mut Pass) -> R) -> Option<R> {
        self.passes.borrow_mut().last_mut().map(act)
    }

    /// Whether a top level is running again, and the thing with these bits is not one that it has just made.
    pub(crate) fn has_history(&self, bits: Option<u64>) -> bool {
        self.in_pass(|pass| pass.is_rerun && !bits.is_some_and(|bits| pass.ledger.fresh.contains(&bits))) == Some(true)
    }

    /// The call that a top level is making, if one is running. An edited call takes over what the old one made.
    pub(super) fn next_call(
        &self,
        vm: &Vm,
        verb: &'static str,
        name: Option<Name>,
        delay: Option<f64>,
    ) -> Option<Call> {
        let statement = || self.in_pass(|pass| pass.calls.statement(vm))?.map(Mark::Statement);
        self.next_marked(verb, name.map(Mark::Name).or_else(statement).unwrap_or(Mark::None), delay)
    }

    fn next_marked(&self, verb: &'static str, mark: Mark, delay: Option<f64>) -> Option<Call> {
        self.in_pass(|Pass { ledger, calls, .. }| {
            let (call, old) = calls.next(verb, mark, |old| ledger.delays.get(old).copied() == delay);
            ledger.delays.extend(delay.map(|delay| (call.clone(), delay)));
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
        if !self.is_at_top_level() {
            let results = (binding.run)(vm, args)?;
            if let Some(rerun) = self.rerun.borrow_mut().as_mut().filter(|_| binding.rerun == Rerun::Same) {
                rerun.migrated.extend(bits_of(&results[0]));
            }
            return Ok(results);
        }
        let def = args.iter().find_map(mlua::Value::as_table);
        let name = def.and_then(|def| def.raw_get::<Option<String>>("name").ok()?).map(Name::from);
        let skipped = binding.rerun == Rerun::Skipped && self.has_history(bits_of(&args[0]));
        let Some(call) = self.next_call(vm, binding.name, name, None) else { return (binding.run)(vm, args) };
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
                pass.ledger.fresh.extend(bits_of(result).filter(|_| self.rerun.borrow().is_some() || pass.is_rerun));
                pass.ledger.results.insert(call, node);
            });
        }
        Ok(results)
    }

    /// When the timer that is being made is due, given that a new one would be due at `fresh`. `None` if it has fired.
    pub(super) fn due_again(&self, call: &Call, fresh: f64) -> Option<f64> {
        let mut passes = self.passes.borrow_mut();
        let Some(pass) = passes.last_mut() else { return Some(fresh) };
        // A load itself gives each timer its time.
        let Some(id) = pass.ledger.ids.get(call).filter(|_| !self.is_loading()) else { return Some(fresh) };
        let due = self.subscriptions.borrow().all.get(id).and_then(|old| old.due());
        match (due, call.verb) {
            (due, "every") => Some(due.map_or(fresh, |due| due.min(fresh))),
            (Some(due), _) => Some(due),
            (None, _) => {
                let old = pass.ledger.timers.get(call)?;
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
        self.next_marked("on", Mark::Listener(statement, about().into()), None)
    }

    /// During a load, the subscription that this call made the first time.
    pub(super) fn made_before(&self, call: &Call) -> Option<SubscriptionId> {
        let id = self.in_pass(|pass| pass.ledger.ids.get(call).copied()).flatten();
        id.filter(|_| self.is_loading())
    }

    pub(super) fn note_made(&self, call: Call, made: &Rc<Subscription>) {
        let function = mlua::Value::Function(made.callable.function.clone());
        made.callable.vm.permanents.add_root("subscription", made.id.0, function);
        self.in_pass(|Pass { ledger, .. }| {
            ledger.timers.extend(made.due().map(|_| (call.clone(), made.clone())));
            ledger.ids.insert(call, made.id);
        });
    }
}
