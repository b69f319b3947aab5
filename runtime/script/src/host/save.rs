//! The mods' side of a save.
//!
//! Functions cannot be stored, so a load runs every top level again. The ledgers let those runs find their old
//! handles, readings, random numbers, handlers and timers, and change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::Value as Lua;
use serde::{Deserialize, Serialize};
use sunder_content::{Diagnostic, FileRef, ModChange, Name, Scenario, Settings, Value};
use sunder_sim::{Event, Sim};

use super::behaviors::StoredInstance;
use super::ledger::StoredLedger;
use super::subscriptions::{Named, Subscription, Trigger};
use super::{Filter, Host, SubscriptionId, entries};
use crate::fault::Fault;
use crate::loan;
use crate::vm::Vm;
use crate::vm::heap::{Heap, Reader, Stored, Writer};

/// Places whose closures are reported as lost.
const MAX_LOSSES: usize = 20;

/// What a [`Host`] keeps in a save.
#[derive(Serialize, Deserialize)]
pub struct StoredHost {
    last_subscription: u64,
    mods: Vec<StoredMod>,
}

#[derive(Serialize, Deserialize)]
struct StoredMod {
    id: Name,
    random: u64,
    heap: Heap,
    storage: Stored,
    /// The mod and the path of each file that has run.
    files: Vec<(Name, Name, StoredLedger)>,
    subscriptions: Vec<StoredSubscription>,
    behaviors: Vec<StoredInstance>,
}

#[derive(Serialize, Deserialize)]
struct StoredSubscription {
    id: u64,
    /// Whether a top level makes it again.
    declared: bool,
    trigger: StoredTrigger,
    /// The name and the data of its task.
    task: Option<(Name, Stored)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum StoredTrigger {
    Event(Name, Vec<(Name, Value)>),
    /// When it is due, and its period, in ticks.
    Timer(f64, Option<f64>),
}

/// A load that is under way.
#[derive(Default)]
pub struct Loading {
    /// The handlers and timers that were alive, and that no top level has made again yet.
    waiting: BTreeMap<SubscriptionId, Waiting>,
    /// The mods whose files are not those of the save.
    changed: BTreeSet<Name>,
}

pub struct Waiting {
    vm: Rc<Vm>,
    declared: bool,
    pub trigger: Trigger,
    pub named: Option<Named>,
}

impl Host {
    /// Each mod's state, with a warning for each place whose timers or handlers a load will not have.
    pub(crate) fn stow(&self) -> Result<(StoredHost, Vec<Diagnostic>), Diagnostic> {
        let mut warnings = Vec::new();
        let loaded = self.all_vms().into_iter().filter(|vm| vm.mods.borrow().get(&vm.id).is_some());
        let mods = loaded.map(|vm| self.stow_mod(&vm, &mut warnings).map_err(|fault| vm.diagnose(fault)));
        let mods = mods.collect::<Result<_, _>>()?;
        Ok((StoredHost { last_subscription: self.subscriptions.borrow().last.0, mods }, warnings))
    }

    fn stow_mod(&self, vm: &Vm, warnings: &mut Vec<Diagnostic>) -> Result<StoredMod, Fault> {
        let mut writer = Writer::new(vm)?;
        let storage = writer.write(&vm.api.raw_get("storage")?, "sunder.storage")?;
        let all = &self.subscriptions.borrow().all;
        let own = || all.values().filter(|one| one.callable.vm.id == vm.id);
        let mut heirs = Heirs::among(own());

        let (ledgers, sources) = (self.ledgers.borrow(), &vm.version.borrow().sources);
        let files = ledgers.iter().filter(|((runner, file), _)| *runner == vm.id && sources.contains_key(file));
        let files =
            files.map(|((_, file), it)| (file.mod_id.clone(), file.path.clone(), it.stow(&mut heirs))).collect();
        let behaviors = self.stow_behaviors(vm, &mut writer, &mut heirs)?;

        let mut subscriptions = Vec::new();
        for one in own() {
            let declared = one.declared || heirs.taken.contains(&one.id);
            let mut write = |Named { name, data }: &Named| {
                Ok::<_, Fault>((name.clone(), writer.write(data, &format!("(the data of the task {name})"))?))
            };
            let task = one.named.as_ref().map(&mut write).transpose()?;
            let trigger = match &one.trigger {
                Trigger::Event(event, Filter(filter)) => StoredTrigger::Event(event.clone(), filter.clone()),
                Trigger::Timer { due, period } => StoredTrigger::Timer(due.get(), *period),
            };
            if declared || task.is_some() {
                subscriptions.push(StoredSubscription { id: one.id.0, declared, trigger, task });
            } else if warnings.len() < MAX_LOSSES {
                let warning = loss(vm, one);
                warnings.extend((!warnings.contains(&warning)).then_some(warning));
            }
        }
        let (id, random) = (vm.id.clone(), vm.random.0.get());
        Ok(StoredMod { id, random, heap: writer.finish(), storage, files, subscriptions, behaviors })
    }

    /// [`Host::start`] for a world that was restored. The error says what makes no sense in `stored`.
    pub(crate) fn restore(
        sim: &mut Sim,
        settings: &Arc<Settings>,
        scenario: Option<&Scenario>,
        stored: StoredHost,
        changes: &[ModChange],
    ) -> Result<Rc<Host>, String> {
        let host = Host::default();
        host.settings.replace(settings.clone());
        host.scenario.replace(scenario.cloned());
        let changed = changes.iter().map(|change| change.id().clone()).collect();
        host.loading.replace(Some(Loading { changed, ..Loading::default() }));
        let (catalog, tick) = (sim.catalog().clone(), sim.tick());
        loan::lend(&host, sim, || {
            let (files, behaviors) = host.unpack(stored)?;
            let mut problems = host.run_entries(entries::list(&catalog, scenario));
            // Those that only a handler had required. An edited mod requires what it still needs by itself.
            for (vm, file) in files.iter().filter(|(vm, _)| !changes.iter().any(|change| *change.id() == vm.id)) {
                let is_new = !vm.version.borrow().sources.contains_key(file) && catalog.mods().text(file).is_ok();
                problems.extend(is_new.then(|| host.load(vm, file).err()).flatten());
            }
            host.problems.borrow_mut().extend(problems);
            host.resume_tasks(false);
            for change in changes {
                if let ModChange::Changed { then, now } = change
                    && then.version != now.version
                {
                    host.announce(
                        &Event::of_load(tick, Some((then.version.clone(), now.version.clone()))),
                        Some(&now.id),
                    );
                }
            }
            behaviors.into_iter().for_each(|instance| host.resume_behavior(instance));
            host.resume_tasks(true);
            host.loading.take();
            if !changes.is_empty() {
                host.begin_load();
                host.refresh_behaviors();
            }
            host.announce(&Event::of_load(tick, None), None);
            Ok::<_, String>(())
        })?;
        Ok(Rc::new(host))
    }

    /// Puts each mod's data back, and gives the files that had run and the behaviors to start.
    fn unpack(&self, stored: StoredHost) -> Result<(Vec<ModFile>, Vec<super::behaviors::Dormant>), String> {
        let StoredHost { last_subscription: last, mods } = stored;
        if last >= 1 << 53 {
            return Err("there are too many subscriptions".into());
        }
        self.subscriptions.borrow_mut().last = SubscriptionId(last);
        let (mut ran, mut dormant) = (Vec::new(), Vec::new());
        let is_loaded = |own: &StoredMod| loan::read(|sim| sim.catalog().mods().get(&own.id).is_some());
        for StoredMod { id, random, heap, storage, files, subscriptions, behaviors } in
            mods.into_iter().filter(is_loaded)
        {
            let vm = self.vm(&id);
            let refuse = |error: mlua::Error| format!("the data of the mod `{id}`: {error}");
            let reader = Reader::new(&vm, &heap).map_err(refuse)?;
            vm.api.raw_set("storage", reader.read(storage).map_err(refuse)?).map_err(refuse)?;
            vm.random.0.set(random);
            for (mod_id, path, ledger) in files {
                let file = FileRef { mod_id, path };
                self.ledgers.borrow_mut().insert((id.clone(), file.clone()), Rc::new(ledger.restore(last)));
                ran.push((vm.clone(), file));
            }
            if subscriptions.len() > crate::limits::SUBSCRIPTIONS {
                return Err(format!("the mod `{id}` has too many subscriptions"));
            }
            for StoredSubscription { id, declared, trigger, task } in subscriptions {
                let trigger = match trigger {
                    _ if id > last => return Err("a subscription is out of order".into()),
                    StoredTrigger::Event(event, filter) => Trigger::Event(event, Filter(filter)),
                    StoredTrigger::Timer(due, period) if (0.0..1e16).contains(&due) && period.is_none_or(is_period) => {
                        Trigger::Timer { due: due.into(), period }
                    }
                    StoredTrigger::Timer(..) => return Err("a timer is out of range".into()),
                };
                let named = task.map(|(name, data)| reader.read(data).map(|data| Named { name, data }));
                let waiting = Waiting { vm: vm.clone(), declared, trigger, named: named.transpose().map_err(refuse)? };
                self.loading.borrow_mut().get_or_insert_default().waiting.insert(SubscriptionId(id), waiting);
            }
            let reader = Rc::new(reader);
            dormant.extend(behaviors.into_iter().map(|instance| instance.restore(&vm, &reader, last)));
        }
        Ok((ran, dormant))
    }

    /// Makes the named timers and handlers that handlers had made; or `at_last` those that a top level has passed
    /// over this time, unless its mod has been edited.
    fn resume_tasks(&self, at_last: bool) {
        let mut loading = self.loading.borrow_mut();
        let Loading { waiting, changed } = loading.get_or_insert_default();
        let is_due = |one: &Waiting| !one.declared || at_last && !changed.contains(&one.vm.id);
        let tasks: Vec<_> = waiting.extract_if(.., |_, one| is_due(one)).collect();
        drop(loading);
        for (id, Waiting { vm, trigger, named, .. }) in tasks {
            let Some(named) = named else {
                let message =
                    format!("a timer or a handler of `{}` is lost: its top level did not make it again", vm.id);
                self.warn(Diagnostic::warning(message).help("make it in every run, or name it with `sunder.task`"));
                continue;
            };
            let Some(function) = vm.version.borrow().tasks.get(&named.name).cloned() else {
                let message = format!("the mod `{}` no longer has the task `{}`", vm.id, named.name.escape_debug());
                self.warn(
                    Diagnostic::warning(message).note("the timers and handlers that the save has for it are dropped"),
                );
                continue;
            };
            self.begin_load();
            let made = self.enter(&vm, || {
                self.subscribe(self.callable(&vm, &named.name, function), trigger, Some(named), Some(id)).map(drop)
            });
            made.err().into_iter().for_each(|fault| self.warn(vm.diagnose(fault)));
        }
    }

    /// Raises `load` without one, for a run that a loaded one is compared with.
    pub fn feign_load(&self, sim: &mut Sim) {
        let event = Event::of_load(sim.tick(), None);
        loan::lend(self, sim, || self.announce(&event, None));
    }

    /// Tells one mod, or each.
    fn announce(&self, event: &Event, only: Option<&Name>) {
        for handler in self.handlers_of(&event.what) {
            if handler.live.get() && only.is_none_or(|id| *id == handler.callable.vm.id) {
                self.begin_load();
                self.hear(&handler, event);
            }
        }
    }

    /// What the save knows of a subscription that a top level is making again. With none, it had ended.
    pub(super) fn claim(&self, vm: &Vm, id: SubscriptionId) -> Option<Waiting> {
        self.loading.borrow_mut().as_mut()?.waiting.remove(&id).filter(|waiting| waiting.vm.id == vm.id)
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.loading.borrow().is_some()
    }

    /// Whether a top level is only repeating what the saved world already shows, or has since moved on from.
    pub(crate) fn is_repeating(&self, vm: &Vm) -> bool {
        self.loading.borrow().as_ref().is_some_and(|loading| !loading.changed.contains(&vm.id))
            && self.has_history(None)
    }
}

type ModFile = (Rc<Vm>, FileRef);

fn is_period(ticks: f64) -> bool {
    (1.0..1e12).contains(&ticks)
}

fn loss(vm: &Vm, lost: &Subscription) -> Diagnostic {
    let (what, form) = match &lost.trigger {
        Trigger::Event(..) => ("handler", "on(event, filter, \"name\", data)"),
        Trigger::Timer { period: None, .. } => ("timer", "after(seconds, \"name\", data)"),
        Trigger::Timer { .. } => ("timer", "every(seconds, \"name\", data)"),
    };
    Diagnostic::warning(format!("a {what} of `{}` is not saved: it has no name, and no top level made it", vm.id))
        .at(vm.origin_of(&lost.callable.function).as_ref())
        .help(format!("name its function with `sunder.task`, and write `sunder.{form}`"))
}

/// Timers that carry on a top level's `after`, because its function passed itself to `after` again.
pub struct Heirs {
    /// By the address of their function.
    free: BTreeMap<usize, Vec<SubscriptionId>>,
    taken: BTreeSet<SubscriptionId>,
}

impl Heirs {
    fn among<'a>(all: impl Iterator<Item = &'a Rc<Subscription>>) -> Heirs {
        let mut free = BTreeMap::<_, Vec<_>>::new();
        for timer in all.filter(|one| !one.declared && one.named.is_none() && one.is_once()) {
            free.entry(timer.callable.function.to_pointer().addr()).or_default().push(timer.id);
        }
        Heirs { free, taken: BTreeSet::new() }
    }

    pub fn of(&mut self, timer: &Subscription) -> Option<SubscriptionId> {
        let free = self.free.get_mut(&timer.callable.function.to_pointer().addr());
        let heir = free.filter(|_| !timer.live.get() && timer.is_once())?.pop()?;
        self.taken.insert(heir);
        Some(heir)
    }
}

impl Named {
    /// The task of this name, which a top level must have defined.
    pub fn find(vm: &Vm, name: Name, data: Lua) -> Result<(mlua::Function, Named), Fault> {
        let tasks = &vm.version.borrow().tasks;
        let Some(function) = tasks.get(&name).cloned() else {
            let define = || format!("define it at a top level, with `sunder.task(\"{name}\", function(data) ... end)`");
            let help = sunder_content::suggest(&name, tasks.keys()).unwrap_or_else(define);
            return Err(Fault::new(format!("there is no task `{name}`"), help));
        };
        Ok((function, Named { name, data }))
    }
}
