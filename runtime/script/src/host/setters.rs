//! Calls such as `set` and `hud`, which a second run makes only if they have been edited. The game may have moved on
//! from what they gave the first time.

use sunder_core::rng::{hash, mix};

use super::Host;
use super::answers::{copies, fingerprint};
use crate::vm::Vm;

impl Host {
    /// Notes a call whose first `naming` arguments say what it sets, and tells whether to make it.
    #[inline]
    pub(crate) fn should_set(&self, vm: &Vm, name: &str, naming: usize, arguments: &[mlua::Value]) -> bool {
        if !self.is_at_top_level() {
            return true;
        }
        // Arguments that cannot be copied are left for the function itself to refuse.
        let Ok(arguments) = copies(vm, arguments) else { return true };
        let (target, value) =
            (mix(hash(&vm.id), fingerprint(name, &arguments[..naming])), fingerprint(name, &arguments));
        let decide = |pass: &mut super::ledger::Pass| {
            let given = pass.settings.entry(target).or_default();
            let earlier = pass.ledger.settings.get(&target).and_then(|earlier| earlier.get(given.len()));
            given.push(value);
            let mut rerun = self.rerun.borrow_mut();
            let Some(rerun) = rerun.as_mut() else { return true };
            let is_edited = pass.is_edited || rerun.edited.contains(&vm.id);
            let is_new = match earlier {
                _ if !pass.is_rerun => true,
                Some(earlier) => is_edited && *earlier != value,
                // An action that is not declared is an error to ask for, so a doubt goes the other way there.
                None if pass.ledger.lacks_settings => is_edited && (name == "bind" || rerun.upgraded.contains(&vm.id)),
                None => is_edited || self.reloading.get(),
            };
            // A later call for the same thing has the last word, as it had in the first run.
            rerun.overwritten.extend(is_new.then_some(target));
            rerun.overwritten.contains(&target)
        };
        self.in_pass(decide) != Some(false)
    }
}
