//! Lua typed a line at a time.

use std::ffi::c_void;
use std::sync::Arc;

use mlua::{MultiValue, Table, Value};
use sunder_content::{Kind, Name, SourceFile};
use sunder_sim::Sim;

use super::Host;
use crate::fault::{Fault, clip, one_line};
use crate::limits::{LINE_BYTES, PRINT_BURST};
use crate::loan;
use crate::syntax::Script;
use crate::vm::Vm;

/// How far into tables a result is shown, and how many entries of each.
const DEPTH: usize = 3;
const ENTRIES: usize = 32;

#[derive(Default)]
pub struct Console {
    /// Its own globals, in the VM of that mod. They outlive reloads.
    globals: Option<(Name, Table)>,
    /// What the line that is running has printed.
    output: Option<Vec<String>>,
}

impl Host {
    /// Runs an expression or a statement in the scenario's mod, and gives what it printed and returned, or its error.
    pub fn console(&self, sim: &mut Sim, line: &str) -> Result<String, String> {
        let id = self.console_mod(sim);
        loan::lend(self, sim, || {
            let vm = self.vm(&id);
            self.begin_load();
            self.console.borrow_mut().output = Some(Vec::new());
            let result = self.enter(&vm, || self.evaluate(&vm, line));
            let mut lines = self.console.borrow_mut().output.take().unwrap_or_default();
            match result {
                Ok(shown) => {
                    lines.extend(shown);
                    Ok(lines.join("\n"))
                }
                Err(fault) => {
                    let mut problem = vm.diagnose(fault);
                    problem.origin.take_if(|origin| origin.file.mod_id.is_empty());
                    lines.push(one_line(&problem));
                    Err(lines.join("\n"))
                }
            }
        })
    }

    /// Keeps all that scripts print out of the log.
    pub(super) fn mute(&self) {
        self.console.borrow_mut().output = Some(Vec::new());
    }

    /// Takes a printed line if the console is waiting for it.
    pub(crate) fn capture(&self, line: &str) -> bool {
        let mut console = self.console.borrow_mut();
        let Some(output) = &mut console.output else { return false };
        if output.len() < PRINT_BURST as usize {
            output.push(line.into());
        }
        true
    }

    fn console_mod(&self, sim: &Sim) -> Name {
        let scripts = self.scripts.borrow();
        let scripted = scripts.entries.iter().find(|entry| matches!(entry.named_by, Some((Kind::Scenario, _))));
        let declared = || {
            let scenario = sim.catalog().definitions().get(Kind::Scenario, &self.scenario.borrow().as_ref()?.id)?;
            Some(scenario.origin.file.mod_id.clone())
        };
        let last = || Some(sim.catalog().mods().mods().last()?.id.clone());
        scripted.map(|entry| entry.runner.clone()).or_else(declared).or_else(last).unwrap_or_else(|| "console".into())
    }

    fn evaluate(&self, vm: &Vm, line: &str) -> Result<Option<String>, Fault> {
        let outer = vm.version.borrow().globals.clone();
        let kept = self.console.borrow().globals.clone().filter(|(id, _)| *id == vm.id);
        let globals = kept.map_or_else(|| vm.scope(&outer), |(_, globals)| Ok(globals))?;
        globals.set_metatable(vm.scope(&outer)?.metatable())?;
        self.console.borrow_mut().globals = Some((vm.id.clone(), globals.clone()));

        let compile = |text: String| {
            let source = SourceFile { mod_id: "".into(), path: "console".into(), text: text.into() };
            Ok::<_, Fault>(vm.compile(&Script::of(&Arc::new(source)).map_err(Fault::placed)?, globals.clone())?)
        };
        let values: MultiValue = compile(format!("return {line}")).or_else(|_| compile(line.into()))?.call(())?;
        let shown: Vec<_> = values.iter().map(|value| show(vm, value, &mut Vec::new())).collect::<Result<_, _>>()?;
        Ok((!shown.is_empty()).then(|| clip(&shown.join("\t"))))
    }
}

/// A value as it would be written, with the keys of a table sorted.
fn show(vm: &Vm, value: &Value, open: &mut Vec<*const c_void>) -> Result<String, Fault> {
    vm.charge(50)?;
    let has_text =
        |table: &Table| table.metatable().is_some_and(|meta| meta.contains_key("__tostring").unwrap_or(false));
    let table = match value {
        Value::Table(table) if !has_text(table) => table,
        other => {
            let text = vm.tool("tostring")?.call::<mlua::LuaString>(other)?;
            let text = String::from_utf8_lossy(&text.as_bytes()[..text.as_bytes().len().min(LINE_BYTES)]).into_owned();
            return Ok(match other {
                Value::String(_) if !open.is_empty() => format!("{text:?}"),
                Value::Vector(_) | Value::Table(_) if !open.is_empty() => format!("({text})"),
                _ => text,
            });
        }
    };
    if open.len() >= DEPTH || open.contains(&table.to_pointer()) {
        return Ok("{...}".into());
    }
    open.push(table.to_pointer());
    let (mut items, mut fields) = (Vec::new(), Vec::new());
    let mut entries = table.pairs::<Value, Value>();
    for entry in entries.by_ref().take(ENTRIES) {
        let (key, value) = entry?;
        let value = show(vm, &value, open)?;
        match &key {
            Value::Integer(index) if *index == items.len() as i64 + 1 => items.push(value),
            Value::String(name) => fields.push(format!("{} = {value}", clip(&name.to_string_lossy()))),
            _ => fields.push(format!("[{}] = {value}", show(vm, &key, open)?)),
        }
    }
    open.pop();
    fields.sort();
    items.extend(fields.into_iter().chain(entries.next().map(|_| "...".into())));
    Ok(if items.is_empty() { "{}".into() } else { clip(&format!("{{ {} }}", items.join(", "))) })
}
