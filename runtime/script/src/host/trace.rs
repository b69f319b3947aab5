//! What each mod does and holds, as hashes, so that two runs can be held against each other.

use mlua::Value;
use serde::{Deserialize, Serialize};
use sunder_content::Name;
use sunder_core::rng::mix;

use super::Host;
use crate::vm::Vm;

/// One thing that a mod did, or holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// The mod.
    pub mod_id: Name,
    /// The function that it called, or the kind of state.
    pub what: String,
    /// The line of the call.
    pub place: Option<String>,
    /// Of the arguments, or of the state.
    pub hash: u64,
}

impl Host {
    /// The calls that changed the world since this was last asked, in order; then each mod's state.
    /// Calls are noted only from the first time on.
    pub fn take_trace(&self) -> Vec<Trace> {
        let mut trace = self.trace.replace(Some(Vec::new())).unwrap_or_default();
        for vm in self.all_vms() {
            // In one walk, since storage and every state may lead to the same tables.
            let states = vm.unmetered(|| vm.lua.create_sequence_from(self.states_of(&vm))).map(Value::Table);
            let [storage, states] = vm.digests_of([vm.api.raw_get("storage"), states].map(Result::unwrap_or_default));
            let held = [
                ("its `sunder.storage`", storage),
                ("the `state` of its behaviors", states),
                ("the state of its `math.random`", Some(vm.random.0.get())),
            ];
            let entry = |(what, hash): (&str, Option<u64>)| {
                Some(Trace { mod_id: vm.id.clone(), what: what.into(), place: None, hash: hash? })
            };
            trace.extend(held.into_iter().filter_map(entry));
        }
        trace
    }

    pub(crate) fn is_tracing(&self) -> bool {
        self.trace.borrow().is_some()
    }

    pub(crate) fn note<'a>(&self, vm: &Vm, what: impl FnOnce() -> String, values: impl IntoIterator<Item = &'a Value>) {
        if let Some(trace) = &mut *self.trace.borrow_mut() {
            let hash = values.into_iter().map(|value| vm.digest_of(value.clone()).unwrap_or(0)).fold(0, mix);
            trace.push(Trace {
                mod_id: vm.id.clone(),
                what: what(),
                place: vm.caller().map(|at| at.to_string()),
                hash,
            });
        }
    }
}
