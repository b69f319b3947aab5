//! Putting the mods of a save back.
//!
//! A load runs every top level again. The ledgers let those runs find their old handles, answers, random numbers,
//! handlers and timers, and change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use sunder_content::{Catalog, Diagnostic, FileRef, ModStamp, Name, Scenario, Settings};
use sunder_sim::{Event, Sim};

use super::entries::{self, Entry};
use super::ledger::{SecondRun, StoredLedger};
use super::save::{StoredHost, StoredMod, StoredSubscription, StoredTrigger};
use super::subscriptions::{Named, Trigger};
use super::suspension::despawn;
use super::{Filter, Host, SubscriptionId, format1};
use crate::fault::Fault;
use crate::loan;
use crate::syntax::Script;
use crate::vm::Vm;
use crate::vm::heap::{Reader, Stored, Writer};

/// A handler or a timer of the save's that has not been made again yet.
pub struct Waiting {
    pub vm: Rc<Vm>,
    declared: bool,
    /// Whether its top level has ended without making it, though the statement that did is still there.
    is_passed_over: bool,
    trigger: Trigger,
    named: Option<Named>,
    closure: Stored,
}

/// How the mods differ from those of a save.
#[derive(Default)]
pub struct Differences {
    /// Whether any mod's files or settings do.
    pub is_any: bool,
    /// The mods whose own settings are others.
    pub resettled: BTreeSet<Name>,
    /// The mods as they were.
    pub stamps: Vec<ModStamp>,
}

/// A mod whose data is in its VM again.
pub struct Unpacked {
    pub vm: Rc<Vm>,
    pub stored: Rc<StoredMod>,
    reader: Reader,
    is_edited: bool,
}

impl Host {
    /// [`Host::start`] for a world that was restored. The error says what makes no sense in `stored`.
    pub(crate) fn restore(
        sim: &mut Sim,
        settings: &Arc<Settings>,
        scenario: Option<&Scenario>,
        StoredHost { last_subscription, mut mods }: StoredHost,
        differences: &Differences,
    ) -> Result<Rc<Host>, String> {
        if last_subscription >= 1 << 53 {
            return Err("there are too many subscriptions".into());
        }
        let host = Host::default();
        host.settings.replace(settings.clone());
        host.scenario.replace(scenario.cloned());
        host.subscriptions.borrow_mut().last = SubscriptionId(last_subscription);
        let catalog = sim.catalog().clone();
        let mut seen = BTreeSet::new();
        mods.retain(|own| catalog.mods().get(&own.id).is_some() && seen.insert(own.id.clone()));
        for own in mods.iter_mut().filter_map(Rc::get_mut).filter(|own| own.stamp.is_none()) {
            own.stamp = differences.stamps.iter().find(|stamp| stamp.id == own.id).cloned();
        }
        format1::recover_answers(&mut mods, sim, settings, scenario);
        loan::lend(&host, sim, || {
            host.resume(mods, entries::list(&catalog, scenario), differences)?;
            host.announce(None, None);
            Ok::<_, String>(())
        })?;
        Ok(Rc::new(host))
    }

    pub(super) fn resume(
        &self,
        mods: Vec<Rc<StoredMod>>,
        entries: Vec<Entry>,
        differences: &Differences,
    ) -> Result<(), String> {
        self.waiting.replace(Some(BTreeMap::new()));
        self.rerun.replace(Some(SecondRun::default()));
        let unpacked: Result<_, _> = mods.iter().map(|own| self.unpack(own, &entries, differences)).collect();
        let result = unpacked.map(|unpacked| self.start_unpacked(unpacked, entries, differences));
        self.waiting.take();
        if differences.is_any {
            self.begin_load();
            self.refresh_behaviors();
        }
        self.rerun.take();
        for vm in mods.iter().map(|own| self.vm(&own.id)) {
            vm.permanents.end_index();
            vm.restore_memory_limit();
        }
        result
    }

    fn start_unpacked(&self, mut mods: Vec<Unpacked>, entries: Vec<Entry>, differences: &Differences) {
        let mut problems = self.run_entries(entries);
        for Unpacked { vm, stored, is_edited, .. } in &mods {
            // An edited mod's top levels require what they still need by themselves.
            let is_due =
                |ledger: &StoredLedger| !ledger.is_idle && !ledger.has_failed && (ledger.is_late || !is_edited);
            let files: Vec<_> = stored.ledgers().filter(|(_, ledger)| is_due(ledger)).map(|(file, _)| file).collect();
            problems.extend(self.run_modules(vm, files.iter()));
        }
        self.problems.borrow_mut().extend(problems);
        // One that failed in just the same way when it was saved goes on as it did then.
        let has_new_failure = |Unpacked { vm, stored, .. }: &mut Unpacked| {
            let known = stored.inputs.as_ref().map_or(&[][..], |inputs| &inputs.failures);
            vm.version.borrow().failures.iter().any(|failure| !known.contains(failure))
        };
        self.suspend_those(&mut mods, has_new_failure);

        mods.iter().for_each(|own| self.subscribe_waiting(own, false, |one| !one.declared && one.named.is_some()));
        let stored_stamps = mods.iter().filter_map(|own| own.stored.stamp.as_ref());
        let then: BTreeMap<_, _> =
            differences.stamps.iter().chain(stored_stamps).map(|it| (it.id.clone(), it.version.clone())).collect();
        let catalog = loan::read(|sim| sim.catalog().clone());
        for now in catalog.mods().mods() {
            let version = Name::from(now.manifest.version.to_string());
            let Some(from) = then.get(&now.id).filter(|from| **from != version) else { continue };
            let has_worked = self.announce(Some((from.clone(), version)), Some(&now.id));
            let made = self.rerun.borrow_mut().as_mut().map(|rerun| std::mem::take(&mut rerun.migrated));
            if !has_worked {
                despawn(made.iter().flatten());
                self.suspend_those(&mut mods, |own| own.vm.id == now.id);
            }
        }

        let resume = |Unpacked { vm, stored, reader, .. }: &Unpacked| {
            let resume = |instance| self.resume_behavior(vm, reader, instance, stored.inputs.is_none());
            stored.behaviors.iter().map(resume).filter(|has_worked| !has_worked).count() > 0
        };
        let have_failed: Vec<_> = mods.iter().map(resume).collect();
        for (own @ Unpacked { vm, is_edited, .. }, has_failed) in mods.iter().zip(have_failed) {
            let is_called = self.rerun.borrow().as_ref().is_some_and(|rerun| rerun.called_anew.contains(&vm.id));
            // What an edited top level has not made, it no longer wants. A set-up that has failed has not said.
            self.subscribe_waiting(own, !is_edited && !is_called, |one| !one.declared || !is_edited || has_failed);
        }
        for one in self.waiting.borrow().iter().flat_map(BTreeMap::values).filter(|one| one.is_passed_over) {
            self.warn(dropped(&one.vm, &one.trigger));
        }
    }

    /// Puts a mod's data and ledgers back.
    fn unpack(&self, stored: &Rc<StoredMod>, entries: &[Entry], differences: &Differences) -> Result<Unpacked, String> {
        let StoredMod { id, random, heap, storage, subscriptions, .. } = &**stored;
        let (vm, last) = (self.vm(id), self.subscriptions.borrow().last.0);
        let refuse = |error: mlua::Error| format!("the data of the mod `{id}`: {error}");
        let read = || {
            vm.renew()?;
            let reader = Reader::new(&vm, heap)?;
            reader.begin_index(&vm)?;
            vm.api.raw_set("storage", reader.read(*storage)?)?;
            vm.note_libraries().map(|()| reader)
        };
        let reader = vm.unmetered(read).map_err(refuse)?;
        vm.lift_memory_limit();
        vm.random.0.set(*random);
        self.pardon(&vm);

        for (file, ledger) in stored.ledgers() {
            let upgraded = stored.inputs.is_none().then(|| format1::upgrade(ledger, script_of(&vm, &file).as_deref()));
            let ledger = upgraded.as_ref().unwrap_or(ledger).restore(&vm, last);
            self.ledgers.borrow_mut().insert((id.clone(), file), Rc::new(ledger));
        }
        if subscriptions.len() > crate::limits::SUBSCRIPTIONS {
            return Err(format!("the mod `{id}` has too many subscriptions"));
        }
        for StoredSubscription { id, declared, trigger, task, closure } in subscriptions {
            let trigger = match *trigger {
                _ if *id > last => return Err("a subscription is out of order".into()),
                StoredTrigger::Event(ref event, ref filter) => Trigger::Event(event.clone(), Filter(filter.clone())),
                StoredTrigger::Timer(due, period) if (0.0..1e16).contains(&due) && period.is_none_or(is_period) => {
                    Trigger::Timer { due: due.into(), period }
                }
                StoredTrigger::Timer(..) => return Err("a timer is out of range".into()),
            };
            let named = task.clone().map(|(name, data)| reader.read(data).map(|data| Named { name, data }));
            let named = named.transpose().map_err(refuse)?;
            let waiting = Waiting {
                vm: vm.clone(),
                declared: *declared,
                is_passed_over: false,
                trigger,
                named,
                closure: *closure,
            };
            self.waiting.borrow_mut().get_or_insert_default().insert(SubscriptionId(*id), waiting);
        }

        let catalog = loan::read(|sim| sim.catalog().clone());
        let now = catalog.mods().get(id).map(|own| own.manifest.version.to_string());
        let is_upgraded = differences.resettled.contains(id)
            || stored.stamp.as_ref().is_none_or(|then| Some(&*then.version) != now.as_deref());
        let is_edited = self.is_edited(&vm, stored, entries, &catalog).unwrap_or_else(|| {
            is_upgraded || stored.stamp.as_ref().is_none_or(|then| !catalog.mods().is_as_stamped(then))
        });
        if let Some(rerun) = &mut *self.rerun.borrow_mut() {
            rerun.edited.extend(is_edited.then(|| id.clone()));
            rerun.upgraded.extend(is_upgraded.then(|| id.clone()));
        }
        Ok(Unpacked { vm, stored: stored.clone(), reader, is_edited })
    }

    /// Whether a mod's top levels have other code or other inputs than in the save. Format 1 cannot tell.
    fn is_edited(&self, vm: &Vm, stored: &StoredMod, entries: &[Entry], catalog: &Catalog) -> Option<bool> {
        let (inputs, settings) = (stored.inputs.as_ref()?, self.settings.borrow());
        let is_same = |(file, ledger): (FileRef, &StoredLedger)| {
            ledger.is_idle || ledger.input == script_of(vm, &file).map(|script| script.statements().hash)
        };
        let mut watches = inputs.watches.iter().map(|(watch, state)| (watch.restore(catalog.mods()), *state));
        let is_unedited = inputs.entries == entries::names(entries, &vm.id)
            && stored.ledgers().all(is_same)
            && watches.all(|(watch, then)| watch.is_some_and(|it| it.state(&settings, catalog.definitions()) == then));
        Some(!is_unedited)
    }

    /// Makes those of a mod's waiting handlers and timers that are due, from their tasks or their closures.
    /// With `keeps_changes`, the variables of the closures that were made again get their saved values too.
    fn subscribe_waiting(
        &self,
        Unpacked { vm, stored, reader, .. }: &Unpacked,
        keeps_changes: bool,
        is_due: impl Fn(&Waiting) -> bool,
    ) {
        let is_due = |_: &_, one: &mut Waiting| one.vm.id == vm.id && is_due(one);
        let due: Vec<_> = self.waiting.borrow_mut().get_or_insert_default().extract_if(.., is_due).collect();
        let roots: Vec<_> = due.iter().map(|(_, one)| one.closure).collect();
        let keeps_changes = keeps_changes && stored.closures.has_changes();
        if keeps_changes || roots.iter().any(|root| !matches!(root, Stored::Nil)) {
            crate::bind::note_interfaces(vm);
        }
        let closures = vm.unmetered(|| {
            let data = keeps_changes.then(|| self.data_of(vm).ok()).flatten();
            stored.closures.read(vm, (&stored.heap, reader), &roots, data.as_ref())
        });
        let mut closures = closures.unwrap_or_default().into_iter();
        for (id, Waiting { trigger, named, .. }) in due {
            let task = |named: &Named| vm.version.borrow().tasks.get(&named.name).cloned();
            let Some(function) = closures.next().flatten().or_else(|| task(named.as_ref()?)) else {
                self.warn(lost(vm, named.as_ref()));
                continue;
            };
            let role = named.as_ref().map_or(trigger.role(), |named| &named.name).to_owned();
            self.begin_load();
            let made = self.enter(vm, || self.subscribe(self.callable(vm, &role, function), trigger, named, Some(id)));
            made.err().into_iter().for_each(|fault| self.warn(vm.diagnose(fault)));
        }
    }

    /// A mod's storage and the states of its behaviors.
    fn data_of<'a>(&self, vm: &'a Vm) -> Result<Writer<'a>, Fault> {
        let (mut data, states) = (Writer::new(vm)?, self.states_of(vm).into_iter().map(mlua::Value::Table));
        for root in states.chain([vm.api.raw_get("storage")?]) {
            data.write(&root, "")?;
        }
        Ok(data)
    }

    /// Raises `load` without one, for a run that a loaded one is compared with.
    pub fn feign_load(&self, sim: &mut Sim) {
        loan::lend(self, sim, || self.announce(None, None));
    }

    /// Raises `load`, or with two versions `migrate`, for one mod or for each. It tells whether no handler failed.
    pub(super) fn announce(&self, versions: Option<(Name, Name)>, only: Option<&Name>) -> bool {
        let (event, mut is_heard) = (Event::of_load(loan::read(Sim::tick), versions), true);
        for handler in self.handlers_of(&event.what) {
            if handler.live.get() && only.is_none_or(|id| *id == handler.callable.vm.id) {
                self.begin_load();
                is_heard &= self.hear(&handler, &event);
            }
        }
        is_heard
    }

    /// Notes the subscriptions that a top level has not made again, though their statements are still there.
    pub(super) fn note_passed_over(&self, ids: &BTreeSet<SubscriptionId>, goes_on: bool) {
        let Some(waiting) = &mut *self.waiting.borrow_mut() else { return };
        for id in ids {
            if let Some(one) = waiting.get_mut(id) {
                (one.is_passed_over, one.declared) = (true, one.declared && !goes_on);
            }
        }
    }

    /// The time and the task of a subscription that a top level is making again. With `None`, it had ended.
    pub(super) fn claim(&self, vm: &Vm, id: SubscriptionId) -> Option<(Option<f64>, Option<Named>)> {
        let waiting = self.waiting.borrow_mut().as_mut()?.remove(&id).filter(|waiting| waiting.vm.id == vm.id);
        waiting.map(|one| (one.trigger.due(), one.named)).or_else(|| {
            // One that a suspended mod made through another has gone on in that.
            let live = self.subscriptions.borrow().all.get(&id).filter(|one| one.callable.vm.id == vm.id)?.clone();
            self.cancel(id);
            Some((live.due(), live.named.clone()))
        })
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.waiting.borrow().is_some()
    }
}

impl StoredMod {
    fn ledgers(&self) -> impl Iterator<Item = (FileRef, &StoredLedger)> {
        self.files.iter().map(|(id, path, ledger)| (FileRef { mod_id: id.clone(), path: path.clone() }, ledger))
    }
}

fn script_of(vm: &Vm, file: &FileRef) -> Option<Rc<Script>> {
    Script::of(&vm.mods.borrow().text(file).ok()?).ok()
}

pub(super) fn dropped(vm: &Vm, trigger: &Trigger) -> Diagnostic {
    let role = trigger.role().escape_debug();
    Diagnostic::warning(format!("a `{role}` of `{}` is dropped: the edited mod no longer makes it", vm.id))
        .help("one that is to be made only once in a game belongs in a `start` handler")
}

fn is_period(ticks: f64) -> bool {
    (1.0..1e12).contains(&ticks)
}

fn lost(vm: &Vm, named: Option<&Named>) -> Diagnostic {
    let Some(Named { name, .. }) = named else {
        return Diagnostic::warning(format!("a timer or a handler of `{}` is lost: the save could not keep it", vm.id))
            .help("`sunder test` and `sunder verify` name its line");
    };
    Diagnostic::warning(format!("the mod `{}` no longer has the task `{}`", vm.id, name.escape_debug()))
        .note("the timers and handlers that the save has for it are dropped")
}
