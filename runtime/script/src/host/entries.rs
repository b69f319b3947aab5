//! The scripts that the host runs by itself: `main.lua`, and those that definitions name.

use std::collections::{BTreeMap, BTreeSet};

use mlua::Value;
use sunder_content::{Catalog, Diagnostic, FileRef, Kind, Name, Origin, Scenario};

use super::Host;
use super::site::Callable;
use crate::fault::Fault;
use crate::loan;
use crate::vm::Vm;

#[derive(Clone, PartialEq)]
pub struct Entry {
    /// The mod that runs it, which need not be the one that holds it.
    pub runner: Name,
    pub file: FileRef,
    /// The definition that names it; `main.lua` has none.
    pub named_by: Option<(Kind, Name)>,
}

#[derive(Clone, Default)]
pub struct Scripts {
    pub entries: Vec<Entry>,
    /// What the scripts of effects, damage models and behaviors returned.
    pub functions: BTreeMap<(Kind, Name), Callable>,
}

/// Every entry, in the order in which they run.
pub fn list(catalog: &Catalog, scenario: Option<&Scenario>) -> Vec<Entry> {
    let mods = catalog.mods();
    let mains = mods.mods().iter().filter_map(|owner| {
        Some(Entry { runner: owner.id.clone(), file: mods.script(&owner.id, "main")?, named_by: None })
    });
    let effects = catalog.effects().map(|def| named(catalog, Kind::Effect, &def.id, &def.script));
    let models = catalog
        .damage_models()
        .filter_map(|def| Some(named(catalog, Kind::DamageModel, &def.id, def.script.as_ref()?)));
    let behaviors = catalog.behaviors().map(|def| named(catalog, Kind::Behavior, &def.id, &def.script));
    mains
        .chain(effects)
        .chain(models)
        .chain(behaviors)
        .chain(scenario.and_then(|def| of_scenario(catalog, def)))
        .collect()
}

/// The files of the entries that one mod runs.
pub fn names(entries: &[Entry], runner: &Name) -> Vec<String> {
    let own: BTreeSet<_> = entries.iter().filter(|entry| entry.runner == *runner).map(|entry| &entry.file).collect();
    own.into_iter().map(FileRef::to_string).collect()
}

fn of_scenario(catalog: &Catalog, scenario: &Scenario) -> Option<Entry> {
    Some(named(catalog, Kind::Scenario, &scenario.id, scenario.script.as_ref()?))
}

/// A script runs in the mod that wrote the field.
fn named(catalog: &Catalog, kind: Kind, id: &Name, file: &FileRef) -> Entry {
    let written = catalog.definitions().get(kind, id).and_then(|def| def.node.field("script")?.origin.as_ref());
    let runner = written.map_or(&file.mod_id, |origin| &origin.file.mod_id).clone();
    Entry { runner, file: file.clone(), named_by: Some((kind, id.clone())) }
}

impl Host {
    /// Runs each entry, whether or not those before it failed.
    pub(super) fn run_entries(&self, entries: Vec<Entry>) -> Vec<Diagnostic> {
        let runners: BTreeSet<_> = entries.iter().map(|entry| entry.runner.clone()).collect();
        let mut problems = Vec::new();
        self.is_running_entries.set(true);
        for entry in entries {
            // Several definitions may name one broken script.
            problems.extend(self.run_entry(entry).err().filter(|problem| !problems.contains(problem)));
        }
        self.is_running_entries.set(false);
        runners.iter().for_each(|id| self.vm(id).add_named_roots());
        self.note_permanents();
        problems
    }

    /// Runs each of these modules of a mod that has not run yet and is still there.
    pub(super) fn run_modules<'a>(&self, vm: &Vm, files: impl Iterator<Item = &'a FileRef>) -> Vec<Diagnostic> {
        let is_due = |file: &&FileRef| {
            let is_there = vm.mods.borrow().get(&file.mod_id).is_some_and(|owner| owner.has(&file.path));
            is_there && !vm.version.borrow().sources.contains_key(file)
        };
        let failure = |file| self.load(vm, file).err().inspect(|problem| note_failure(vm, file, problem));
        files.filter(is_due).filter_map(failure).collect()
    }

    /// Runs the script of a scenario that a test has staged.
    pub(crate) fn run_scenario(&self, scenario: &Scenario) -> Result<(), Diagnostic> {
        self.scenario.replace(Some(scenario.clone()));
        loan::read(|sim| of_scenario(sim.catalog(), scenario))
            .and_then(|entry| self.run_entries(vec![entry]).pop())
            .map_or(Ok(()), Err)
    }

    fn run_entry(&self, entry: Entry) -> Result<(), Diagnostic> {
        let vm = self.vm(&entry.runner);
        self.scripts.borrow_mut().entries.push(entry.clone());
        let result = self.load(&vm, &entry.file).and_then(|value| match (entry.named_by, value) {
            (None | Some((Kind::Scenario, _)), _) => Ok(()),
            (Some((kind, id)), Value::Function(function)) => {
                let callable = self.callable(&vm, &format!("{kind} {id}"), function);
                self.scripts.borrow_mut().functions.insert((kind, id), callable);
                Ok(())
            }
            (Some((kind, id)), other) => {
                let message = format!("the script of the {kind} `{id}` returns {}, not a function", other.type_name());
                let parameters = if kind == Kind::Behavior { "part, params" } else { "event" };
                let problem = Diagnostic::error(message).at(whole(&vm, &entry.file).as_ref());
                Err(problem.help(format!("end it with `return function({parameters}) ... end`")))
            }
        });
        result.inspect_err(|problem| note_failure(&vm, &entry.file, problem))
    }

    /// Runs a file's top level on a budget of its own.
    pub(crate) fn load(&self, vm: &Vm, file: &FileRef) -> Result<Value, Diagnostic> {
        self.begin_load();
        let result = self.site(vm, "load", &file.path).timed(|| self.enter(vm, || vm.module(file)));
        result.map_err(|fault: Fault| {
            let problem = vm.diagnose(fault);
            Diagnostic { origin: problem.origin.or_else(|| whole(vm, file)), ..problem }
        })
    }

    /// What the script of a definition returned.
    pub(super) fn function_of(&self, kind: Kind, id: &Name) -> Option<Callable> {
        self.scripts.borrow().functions.get(&(kind, id.clone())).cloned()
    }
}

fn note_failure(vm: &Vm, file: &FileRef, problem: &Diagnostic) {
    vm.version.borrow_mut().failures.push(format!("{file}: {}", problem.message));
}

fn whole(vm: &Vm, file: &FileRef) -> Option<Origin> {
    Some(Origin::line(vm.mods.borrow().text(file).ok()?, 0))
}
