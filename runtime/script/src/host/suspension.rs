//! A mod that fails in a load is suspended: none of it runs, and what was saved for it is kept as it is until it can.

use std::rc::Rc;

use sunder_content::{Diagnostic, Name};
use sunder_sim::Handle;

use super::Host;
use super::entries::Entry;
use super::load::{Differences, Unpacked};
use super::save::StoredMod;
use crate::loan;

impl Host {
    /// After a reload, tries again to start the mods that are suspended. `entries` are theirs.
    pub(super) fn wake(&self, entries: Vec<Entry>) {
        let mut mods = self.suspended.take();
        mods.retain(|id, _| loan::read(|sim| sim.catalog().mods().get(id).is_some()));
        if mods.is_empty() {
            return;
        }
        self.scripts.borrow_mut().entries.retain(|entry| !mods.contains_key(&entry.runner));
        let differences = Differences { is_any: true, ..Differences::default() };
        if let Err(why) = self.resume(mods.values().cloned().collect(), entries, &differences) {
            self.problems.borrow_mut().push(crate::Save::FORMAT.damaged(why));
            mods.values().for_each(|stored| self.suspend(stored, None));
        }
        for id in mods.keys().filter(|id| !self.is_suspended(id)) {
            self.announce(None, Some(id));
        }
    }

    /// Suspends the mods that have failed, and those that depend on one that is suspended.
    pub(super) fn suspend_those(&self, mods: &mut Vec<Unpacked>, has_failed: impl FnMut(&mut Unpacked) -> bool) {
        mods.extract_if(.., has_failed).for_each(|failed| self.suspend(&failed.stored, None));
        let catalog = loan::read(|sim| sim.catalog().clone());
        // A mod comes after those that it depends on.
        for own in catalog.mods().mods() {
            let cause = self.suspended.borrow().keys().find(|id| **id != own.id && own.sees(id)).cloned();
            let waits = |one: &mut Unpacked| cause.is_some() && one.vm.id == own.id;
            mods.extract_if(.., waits).for_each(|one| self.suspend(&one.stored, cause.as_ref()));
        }
    }

    /// Takes back what a mod has made in this load, and keeps what the save had for it. `cause` is a dependency.
    fn suspend(&self, stored: &Rc<StoredMod>, cause: Option<&Name>) {
        let (id, vm) = (&stored.id, self.vm(&stored.id));
        self.subscriptions_of(&vm).iter().for_each(|one| self.cancel(one.id));
        self.waiting.borrow_mut().iter_mut().for_each(|all| all.retain(|_, one| one.vm.id != *id));
        self.scripts.borrow_mut().functions.retain(|_, callable| callable.vm.id != *id);
        let ledgers: Vec<_> = self.ledgers.borrow_mut().extract_if(.., |(runner, _), _| runner == id).collect();
        despawn(ledgers.iter().flat_map(|(_, ledger)| &ledger.fresh));
        // If this fails, the VM keeps what it has. None of that is saved.
        drop(vm.unmetered(|| vm.renew().and_then(|_| vm.api.raw_set("storage", vm.lua.create_table()?))));
        self.suspended.borrow_mut().insert(id.clone(), stored.clone());
        let error = cause.map_or("its error".into(), |cause| format!("`{cause}`, which it depends on,"));
        self.warn(
            Diagnostic::warning(format!("the mod `{id}` is suspended: it does not run until {error} is mended"))
                .note("all that was saved for it is kept, also in later saves"),
        );
    }

    pub(super) fn is_suspended(&self, id: &Name) -> bool {
        self.suspended.borrow().contains_key(id)
    }
}

pub fn despawn<'a>(handles: impl Iterator<Item = &'a u64>) {
    handles.copied().filter_map(Handle::from_bits).for_each(|handle| drop(loan::write(|sim| sim.despawn(handle))));
}
