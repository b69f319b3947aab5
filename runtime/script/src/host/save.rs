//! The mods' side of a save.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use sunder_content::{Diagnostic, ModStamp, Name, Value, is_test};

use super::behaviors::StoredInstance;
use super::ledger::StoredLedger;
use super::subscriptions::{Named, Subscription, Trigger};
use super::{Filter, Host, SubscriptionId};
use crate::fault::Fault;
use crate::vm::heap::{ClosureWriter, Closures, Heap, Stored, Writer};
use crate::vm::{StoredWatch, Vm};

/// Places whose closures are reported as lost.
const MAX_LOSSES: usize = 20;
/// How many closures from one place a test tries to save, and the objects that it follows from each.
const INSPECTED_CLOSURES: u32 = 20;
const INSPECTED_OBJECTS: usize = 2_000;

/// What a [`Host`] keeps in a save.
#[derive(Serialize, Deserialize)]
pub struct StoredHost {
    pub(super) last_subscription: u64,
    pub(super) mods: Vec<Rc<StoredMod>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredMod {
    pub id: Name,
    /// The mod as it was when it last ran, which for a suspended one is before the save.
    #[serde(default)]
    pub stamp: Option<ModStamp>,
    /// Format 1 has none.
    #[serde(default)]
    pub inputs: Option<Inputs>,
    pub random: u64,
    pub heap: Heap,
    #[serde(default)]
    pub closures: Closures,
    pub storage: Stored,
    /// The mod and the path of each file that has run.
    pub files: Vec<(Name, Name, StoredLedger)>,
    pub subscriptions: Vec<StoredSubscription>,
    pub behaviors: Vec<StoredInstance>,
}

/// What a mod's top levels went by besides their own text, and how they ended.
#[derive(Serialize, Deserialize)]
pub(super) struct Inputs {
    /// The files that the host ran by itself.
    pub entries: Vec<String>,
    pub watches: Vec<(StoredWatch, u64)>,
    pub failures: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSubscription {
    pub id: u64,
    /// Whether a top level makes it again.
    pub declared: bool,
    pub trigger: StoredTrigger,
    /// The name and the data of its task.
    pub task: Option<(Name, Stored)>,
    /// Its function, if it has no task.
    #[serde(default)]
    pub closure: Stored,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum StoredTrigger {
    Event(Name, Vec<(Name, Value)>),
    /// When it is due, and its period, in ticks.
    Timer(f64, Option<f64>),
}

impl Host {
    /// The state of each of these mods, with a warning for each place whose timers or handlers a load will not have.
    pub(crate) fn to_stored(&self, stamps: &[ModStamp]) -> Result<(StoredHost, Vec<Diagnostic>), Diagnostic> {
        let (mut mods, mut warnings, declared) = (Vec::new(), Vec::new(), self.declared());
        for stamp in stamps {
            if let Some(kept) = self.suspended.borrow().get(&stamp.id) {
                mods.push(kept.clone());
            } else if let Some(vm) = self.vms.borrow().get(&stamp.id) {
                let stored = vm.unmetered(|| self.store_mod(vm, stamp, &declared, &mut warnings));
                mods.push(Rc::new(stored.map_err(|fault| vm.diagnose(fault))?));
            }
        }
        Ok((StoredHost { last_subscription: self.subscriptions.borrow().last.0, mods }, warnings))
    }

    /// The subscriptions of the top levels that a load will run. Those of a behavior whose part has died are not.
    fn declared(&self) -> BTreeSet<SubscriptionId> {
        let of_files: Vec<_> = self.ledgers.borrow().values().flat_map(|it| it.subscriptions.clone()).collect();
        of_files.into_iter().chain(self.subscriptions_of_behaviors()).collect()
    }

    fn store_mod(
        &self,
        vm: &Vm,
        stamp: &ModStamp,
        declared: &BTreeSet<SubscriptionId>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<StoredMod, Fault> {
        let own: Vec<_> = self.subscriptions_of(vm);
        let mut writer = Writer::new(vm)?;
        let storage = writer.write(&vm.api.raw_get("storage")?, "sunder.storage")?;
        let behaviors = self.store_behaviors(vm, &mut writer)?;
        let mut subscriptions = Vec::new();
        for one in &own {
            let mut write = |Named { name, data }: &Named| {
                Ok::<_, Fault>((name.clone(), writer.write(data, &format!("(the data of the task {name})"))?))
            };
            let task = one.named.as_ref().map(&mut write).transpose()?;
            let trigger = match &one.trigger {
                Trigger::Event(event, Filter(filter)) => StoredTrigger::Event(event.clone(), filter.clone()),
                Trigger::Timer { due, period } => StoredTrigger::Timer(due.get(), *period),
            };
            let (id, declared) = (one.id.0, declared.contains(&one.id));
            subscriptions.push(StoredSubscription { id, declared, trigger, task, closure: Stored::Nil });
        }

        // A top level's are stored too, for a load in which it passes over them.
        let mut closures = ClosureWriter::after(&writer)?;
        let mut unnamed: Vec<_> = own.iter().zip(&mut subscriptions).filter(|(one, _)| one.named.is_none()).collect();
        unnamed.sort_by_key(|(_, stored)| stored.declared);
        for (one, stored) in unnamed {
            let obstacle;
            (stored.closure, obstacle) = closures.write(&one.callable.function, usize::MAX)?;
            let warning = obstacle.filter(|_| !stored.declared).map(|obstacle| loss(one, &obstacle));
            warnings.extend(warning.filter(|warning| warnings.len() < MAX_LOSSES && !warnings.contains(warning)));
        }
        let closures = closures.finish()?;

        let (ledgers, version) = (self.ledgers.borrow(), vm.version.borrow());
        let files = ledgers.iter().filter(|((runner, _), _)| *runner == vm.id).map(|((_, file), ledger)| {
            let ledger = StoredLedger { is_idle: !version.sources.contains_key(file), ..ledger.to_stored() };
            (file.mod_id.clone(), file.path.clone(), ledger)
        });
        let inputs = Inputs {
            entries: super::entries::names(&self.scripts.borrow().entries, &vm.id),
            watches: version.watches.iter().map(|(watch, state)| (watch.to_stored(), *state)).collect(),
            failures: version.failures.clone(),
        };
        Ok(StoredMod {
            id: vm.id.clone(),
            stamp: Some(stamp.clone()),
            inputs: Some(inputs),
            random: vm.random.0.get(),
            heap: writer.finish(),
            closures,
            storage,
            files: files.collect(),
            subscriptions,
            behaviors,
        })
    }

    /// A warning for each closure that a handler has subscribed since `seen`, and that a save would lose.
    pub(crate) fn inspect_closures(&self, seen: &mut SubscriptionId) -> Vec<Diagnostic> {
        let subscriptions = self.subscriptions.borrow();
        let new = subscriptions.all.range(SubscriptionId(seen.0 + 1)..).map(|(_, one)| one);
        let inspect = |one: &Rc<Subscription>| {
            let (vm, function, count) = (&one.callable.vm, &one.callable.function, &one.callable.site.inspected);
            if count.replace(count.get().saturating_add(1)) >= INSPECTED_CLOSURES
                || vm.origin_of(function).is_some_and(|origin| is_test(&origin.file.path))
            {
                return None;
            }
            let write = || ClosureWriter::after(&Writer::new(vm)?)?.write(function, INSPECTED_OBJECTS);
            Some(loss(one, &vm.unmetered(write).ok()?.1?))
        };
        *seen = subscriptions.last;
        new.filter(|one| !one.declared && one.named.is_none()).filter_map(inspect).collect()
    }
}

fn loss(lost: &Subscription, obstacle: &str) -> Diagnostic {
    let (vm, what) = (&lost.callable.vm, if lost.due().is_some() { "timer" } else { "handler" });
    Diagnostic::warning(format!("a save cannot keep this {what} of `{}`: {obstacle}", vm.id))
        .at(vm.origin_of(&lost.callable.function).as_ref())
        .help("let it use only data and the mod's own functions, or what a top level has made; see docs/saves.md")
}
