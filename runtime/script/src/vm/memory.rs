//! A mod's memory cap, and the room beyond it that the host's own work gets.

use super::Vm;
use crate::limits::MEMORY;

/// The limit while the host saves, loads or hashes what a VM holds: none, since that work is bounded by the VM or the
/// save. Under any limit mlua leaves a closure as garbage beside each table that it makes, which doubles their pages.
const NO_LIMIT: usize = 0;
/// The least growth between two collections that the host asks for.
const LEAST_GROWTH: usize = 1 << 20;

impl Vm {
    /// Runs the host's own work in the VM, outside the mod's budget of steps and of memory.
    pub fn unmetered<R>(&self, run: impl FnOnce() -> R) -> R {
        let limit = self.set_memory_limit(NO_LIMIT);
        let result = self.meter.free(run);
        if limit != NO_LIMIT {
            self.collect_if_crowded();
        }
        self.set_memory_limit(limit);
        result
    }

    /// Gives the mod its whole allowance on top of what it holds, for a top level that builds its first state again.
    pub fn lift_memory_limit(&self) {
        self.set_memory_limit(self.lua.used_memory() + MEMORY);
    }

    pub fn restore_memory_limit(&self) {
        if self.lua.used_memory() > MEMORY / 2 {
            self.collect();
        }
        self.set_memory_limit(MEMORY);
    }

    /// Luau waits for its heap to double, and does not collect when an allocation is refused. A mod that holds half of
    /// its memory would then run out by garbage alone.
    pub(super) fn collect_if_crowded(&self) {
        if self.lua.used_memory() > self.collect_at.get() {
            self.collect();
        }
    }

    pub(super) fn collect(&self) {
        // Luau has no finalizers, so no script runs that could fail.
        let _ = self.lua.gc_collect();
        let used = self.lua.used_memory();
        self.collect_at.set(used.midpoint(MEMORY).max(used + LEAST_GROWTH));
    }

    /// Gives the limit that there was.
    fn set_memory_limit(&self, bytes: usize) -> usize {
        self.lua.set_memory_limit(bytes).expect("the VM has mlua's allocator")
    }
}
