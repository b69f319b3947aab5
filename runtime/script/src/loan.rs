//! How bindings reach what Rust is holding while Lua runs: one stack of loans that all VMs share.
//!
//! A verb takes the writable loan for as long as it runs, so a hook that it calls finds only the read-only one.

use scoped_tls_hkt::scoped_thread_local;
use sunder_content::{Definitions, Diagnostic, Settings};
use sunder_sim::Sim;

use crate::Host;
use crate::fault::Fault;

scoped_thread_local!(static HOST: Host);
scoped_thread_local!(static mut WRITABLE: Sim);
scoped_thread_local!(static READABLE: Sim);
scoped_thread_local!(static mut DEFINITIONS: Definitions);
scoped_thread_local!(static SETTINGS: Settings);

/// Lends the world to whatever Lua runs in `run`.
pub fn lend<R>(host: &Host, sim: &mut Sim, run: impl FnOnce() -> R) -> R {
    HOST.set(host, || WRITABLE.set(sim, run))
}

/// Lends the host and a world that cannot be changed, for a hook.
pub fn lend_to_read<R>(host: &Host, sim: &Sim, run: impl FnOnce() -> R) -> R {
    HOST.set(host, || READABLE.set(sim, run))
}

/// Lends the definitions to the data stage, which has no world and no host.
pub fn lend_data<R>(definitions: &mut Definitions, settings: &Settings, run: impl FnOnce() -> R) -> R {
    SETTINGS.set(settings, || DEFINITIONS.set(definitions, run))
}

/// Only during play.
#[inline]
pub fn host<R>(use_it: impl FnOnce(&Host) -> R) -> R {
    HOST.with(use_it)
}

/// `None` in the data stage.
#[inline]
pub fn any_host<R>(use_it: impl FnOnce(&Host) -> R) -> Option<R> {
    HOST.is_set().then(|| HOST.with(use_it))
}

/// Only during play. `look` must not run Lua.
#[inline]
pub fn read<R>(look: impl FnOnce(&Sim) -> R) -> R {
    if WRITABLE.is_set() { WRITABLE.with(|sim| look(sim)) } else { READABLE.with(look) }
}

/// Whether a hook or a damage model is running.
pub fn is_in_hook() -> bool {
    !WRITABLE.is_set()
}

/// The error for a change that is tried inside a hook.
pub fn read_only() -> Diagnostic {
    Diagnostic::error("a `beforeDamage` hook or a damage model cannot change the world")
        .help("`emit` an event, and make the change in its handler")
}

/// Refused inside a hook.
#[inline]
pub fn write<R>(act: impl FnOnce(&mut Sim) -> R) -> Result<R, Fault> {
    if !WRITABLE.is_set() {
        return Err(read_only().into());
    }
    Ok(WRITABLE.with(act))
}

/// Only in the data stage.
pub fn edit_definitions<R>(edit: impl FnOnce(&mut Definitions) -> R) -> R {
    DEFINITIONS.with(edit)
}

/// The definitions merged so far, or those in force.
pub fn definitions<R>(look: impl FnOnce(&Definitions) -> R) -> R {
    if DEFINITIONS.is_set() {
        DEFINITIONS.with(|definitions| look(definitions))
    } else {
        read(|sim| look(sim.catalog().definitions()))
    }
}

/// The settings so far, or those in force.
pub fn settings<R>(look: impl FnOnce(&Settings) -> R) -> R {
    if SETTINGS.is_set() { SETTINGS.with(look) } else { host(|host| look(&host.settings.borrow())) }
}
