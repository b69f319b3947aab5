//! Applying saved files to a running world, wholly or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Value};
use sunder_content::{Catalog, Diagnostic, FileRef, Kind, Name, Settings};
use sunder_sim::{Handle, Sim};

use super::Host;
use super::entries::{self, Entry};
use super::ledger::{Ledger, SecondRun};
use crate::fault::Fault;
use crate::syntax::Script;
use crate::vm::{Version, Vm, Watch};
use crate::{loan, syntax};

type Ledgers = BTreeMap<(Name, FileRef), Rc<Ledger>>;

/// A mod as it was before it ran again.
struct Shelved {
    vm: Rc<Vm>,
    version: Version,
    storage: Value,
    /// Undoes changes inside `storage`.
    restore: Option<Function>,
}

impl Host {
    /// Puts new definitions, settings and scripts in force. Only the mods whose scripts, or the settings and
    /// definitions that those read, have changed run again. On an error the old version of everything goes on.
    pub fn reload(
        &self,
        sim: &mut Sim,
        catalog: Arc<Catalog>,
        settings: &Arc<Settings>,
    ) -> Result<(), Vec<Diagnostic>> {
        let old_scenario = self.scenario.borrow().clone();
        let scenario = old_scenario.as_ref().and_then(|old| catalog.scenario(&old.id)).map(|new| (**new).clone());
        let entries = entries::list(&catalog, scenario.as_ref());
        let (asleep, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| self.is_suspended(&it.runner));
        let (changed, edited) = self.changed(&entries, &catalog, settings);
        let entries: Vec<_> = entries.into_iter().filter(|entry| changed.contains(&entry.runner)).collect();
        self.check_syntax(&changed, &entries, &catalog)?;

        let (old_catalog, old_settings) = (sim.catalog().clone(), self.settings.borrow().clone());
        let (old_scripts, old_ledgers) = (self.scripts.borrow().clone(), self.ledgers.borrow().clone());
        self.put_in_force(sim, catalog, settings.clone());
        self.scenario.replace(scenario.or_else(|| old_scenario.clone()));
        self.scripts.borrow_mut().entries.retain(|entry| !changed.contains(&entry.runner));
        self.scripts.borrow_mut().functions.retain(|_, callable| !changed.contains(&callable.vm.id));
        self.reloading.set(true);
        self.rerun.replace(Some(SecondRun { edited, ..SecondRun::default() }));
        let (shelved, problems) = loan::lend(self, sim, || self.run_again(&changed, entries));
        if problems.is_empty() {
            self.pardon_the_mended(&changed, (&old_catalog, &old_settings), (sim.catalog(), settings));
            loan::lend(self, sim, || self.commit(&changed, &old_ledgers));
        } else {
            self.roll_back(sim, shelved, old_ledgers);
            self.put_in_force(sim, old_catalog, old_settings);
            self.scenario.replace(old_scenario);
            self.scripts.replace(old_scripts);
        }
        self.reloading.set(false);
        self.rerun.take();
        if !problems.is_empty() {
            return Err(problems);
        }
        loan::lend(self, sim, || self.wake(asleep));
        Ok(())
    }

    /// The mods that must run again, and those of them in which more than comments has changed.
    fn changed(&self, entries: &[Entry], catalog: &Catalog, settings: &Settings) -> (BTreeSet<Name>, BTreeSet<Name>) {
        let old = &self.scripts.borrow().entries;
        let moved =
            entries.iter().filter(|new| !old.contains(new)).chain(old.iter().filter(|old| !entries.contains(old)));
        let mut edited: BTreeSet<_> = moved.map(|entry| entry.runner.clone()).collect();
        let mut changed = BTreeSet::new();
        let code = |source| Some(Script::of(&source).ok()?.statements().hash);
        for vm in self.all_vms() {
            let version = vm.version.borrow();
            let sources = version.sources.iter().map(|(file, old)| (old, catalog.mods().text(file).ok()));
            let saved: Vec<_> = sources.filter(|(old, new)| new.as_ref() != Some(old)).collect();
            changed.extend((!saved.is_empty() || !version.failures.is_empty()).then(|| vm.id.clone()));
            if saved.into_iter().any(|(old, new)| code(old.clone()) != new.and_then(code))
                || version.watches.iter().any(|(watch, old)| watch.state(settings, catalog.definitions()) != *old)
            {
                edited.insert(vm.id.clone());
            }
        }
        changed.extend(edited.iter().cloned());
        changed.retain(|id| !self.is_suspended(id));
        (changed, edited)
    }

    /// Finds syntax errors before anything runs, also in modules that only a handler requires.
    fn check_syntax(
        &self,
        changed: &BTreeSet<Name>,
        entries: &[Entry],
        catalog: &Catalog,
    ) -> Result<(), Vec<Diagnostic>> {
        let mut files: BTreeSet<_> = entries.iter().map(|entry| entry.file.clone()).collect();
        for vm in self.all_vms().iter().filter(|vm| changed.contains(&vm.id)) {
            files.extend(vm.version.borrow().sources.keys().cloned());
        }
        let sources = files.iter().filter_map(|file| catalog.mods().text(file).ok());
        let problems: Vec<_> = sources.filter_map(|source| syntax::compile(&source).err()).collect();
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    fn put_in_force(&self, sim: &mut Sim, catalog: Arc<Catalog>, settings: Arc<Settings>) {
        for vm in self.all_vms() {
            vm.mods.replace(catalog.mods().clone());
            vm.order.set(catalog.mods().mods().iter().position(|own| own.id == vm.id).unwrap_or(usize::MAX));
        }
        self.settings.replace(settings);
        sim.set_catalog(catalog);
    }

    fn run_again(&self, changed: &BTreeSet<Name>, entries: Vec<Entry>) -> (Vec<Shelved>, Vec<Diagnostic>) {
        let mut shelved = Vec::new();
        for vm in changed.iter().map(|id| self.vm(id)) {
            match self.shelve(&vm) {
                Ok(old) => shelved.push(old),
                Err(fault) => return (shelved, vec![vm.diagnose(fault)]),
            }
        }
        let mut problems = self.run_entries(entries);
        for Shelved { vm, version, .. } in &shelved {
            let is_late = |file: &&FileRef| {
                let ledgers = self.ledgers.borrow();
                ledgers.get(&(vm.id.clone(), (*file).clone())).is_some_and(|it| it.is_late && !it.has_failed)
            };
            if problems.is_empty() && vm.mods.borrow().get(&vm.id).is_some() {
                problems = self.run_modules(vm, version.sources.keys().filter(is_late));
            }
        }
        (shelved, problems)
    }

    fn shelve(&self, vm: &Rc<Vm>) -> Result<Shelved, Fault> {
        self.begin_load();
        let storage: Value = vm.api.raw_get("storage")?;
        // Storage that is too large to copy is no reason to refuse a reload; it only cannot be put back.
        let restore = self.enter(vm, || Ok(vm.tool("snapshot")?.call(&storage)?)).ok();
        Ok(Shelved { vm: vm.clone(), version: vm.renew()?, storage, restore })
    }

    /// The ledgers that have been written since `old`.
    fn ledgers_since(&self, old: &Ledgers) -> Vec<Rc<Ledger>> {
        let ledgers = self.ledgers.borrow();
        let new = ledgers.iter().filter(|(key, new)| !old.get(key).is_some_and(|old| Rc::ptr_eq(old, new)));
        new.map(|(_, ledger)| ledger.clone()).collect()
    }

    /// A handler's error may come from its own mod, from one that it calls, or from any definition or setting.
    fn pardon_the_mended(&self, changed: &BTreeSet<Name>, old: (&Catalog, &Settings), new: (&Catalog, &Settings)) {
        let differs = |kind| {
            let state = |(catalog, settings): (&Catalog, _)| {
                Watch::Definitions(kind, None).state(settings, catalog.definitions())
            };
            state(old) != state(new)
        };
        let is_new_data = !self.standing.borrow().is_empty()
            && (!old.1.iter().eq(new.1.iter()) || Kind::ALL.into_iter().any(differs));
        for vm in self.all_vms() {
            let own = new.0.mods().get(&vm.id);
            if is_new_data || own.is_none_or(|own| changed.iter().any(|id| own.sees(id))) {
                self.pardon(&vm);
            }
        }
    }

    fn commit(&self, changed: &BTreeSet<Name>, old: &Ledgers) {
        for (key, old) in old.iter().filter(|((id, _), _)| changed.contains(id)) {
            let new = self.ledgers.borrow().get(key).filter(|new| !Rc::ptr_eq(old, new)).cloned();
            self.cancel_superseded(old, new.as_deref());
        }
        self.ledgers_since(old).iter().for_each(|new| self.cancel_all(&new.replaced));
        let has_left = |vm: &Vm| vm.mods.borrow().get(&vm.id).is_none();
        let orphans: Vec<_> = self
            .subscriptions
            .borrow()
            .all
            .values()
            .filter(|one| has_left(&one.callable.vm))
            .map(|one| one.id)
            .collect();
        self.cancel_all(&orphans);
        self.begin_load();
        self.refresh_behaviors();
    }

    fn roll_back(&self, sim: &mut Sim, shelved: Vec<Shelved>, old: Ledgers) {
        for new in self.ledgers_since(&old) {
            self.cancel_all(&new.subscriptions);
            new.fresh.iter().filter_map(|&bits| Handle::from_bits(bits)).for_each(|handle| sim.despawn(handle));
        }
        self.ledgers.replace(old);
        for Shelved { vm, version, storage, restore } in shelved {
            vm.version.replace(version);
            self.begin_load();
            let restored = self.enter(&vm, || {
                vm.api.raw_set("storage", storage)?;
                Ok(restore.map_or(Ok(()), |restore| restore.call(()))?)
            });
            self.problems.borrow_mut().extend(restored.err().map(|fault| vm.diagnose(fault)));
        }
    }
}
