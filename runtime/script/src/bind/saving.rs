//! What a mod needs to outlast a load.

use mlua::Value as Lua;
use sunder_content::Type;

use super::give::Made;
use super::take::{Label, Raw};
use super::{Slot, Take};
use crate::fault::Fault;
use crate::host::{Named, SubscriptionId};
use crate::limits::SUBSCRIPTIONS;
use crate::loan::host;
use crate::vm::Vm;

/// A function, or the name of a task.
pub struct Work(pub Lua);

impl Take for Work {
    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: Type::Union(vec![Type::Handle("Task"), Type::String]), optional: false }
    }

    fn take(_: &Vm, value: Lua, _: &'static str) -> Result<Self, Fault> {
        Ok(Work(value))
    }
}

/// Any value, or none.
pub struct Data(pub Lua);

impl Take for Data {
    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: Type::Any, optional: true }
    }

    fn take(_: &Vm, value: Lua, _: &'static str) -> Result<Self, Fault> {
        Ok(Data(value))
    }
}

impl Work {
    /// The function that the argument `name` stands for.
    pub fn resolve(
        self,
        vm: &Vm,
        name: &'static str,
        Data(data): Data,
    ) -> Result<(mlua::Function, Option<Named>), Fault> {
        if !self.0.is_string() {
            return Ok((super::take::Task::take(vm, self.0, name)?.0, None));
        }
        Named::find(vm, Label::take(vm, self.0, name)?.0, data).map(|(function, named)| (function, Some(named)))
    }

    pub fn schedule(self, vm: &Vm, seconds: f64, repeats: bool, data: Data) -> Result<SubscriptionId, Fault> {
        let (function, named) = self.resolve(vm, "task", data)?;
        host(|host| host.schedule(vm, seconds, repeats, function, named))
    }
}

functions! { "Saves", Play:
    /// The table `sunder.storage[key]`, which is made if need be, with each field of `initial` that it lacks.
    [Again] fn "keep"(vm, key: Label, initial: Data) -> Made<sunder_content::Node> {
        let Lua::Table(storage) = vm.api.raw_get("storage")? else {
            return Err(Fault::new("`sunder.storage` is not a table", "leave it one"));
        };
        let initial = match initial.0 {
            Lua::Table(table) => table,
            Lua::Nil => vm.lua.create_table()?,
            other => return Err(Fault::new(format!("`initial` is a {}", other.type_name()), "give a table of fields")),
        };
        let kept = match storage.raw_get(&*key.0)? {
            Lua::Table(kept) => kept,
            Lua::Nil => storage.raw_set(&*key.0, &initial).map(|()| initial.clone())?,
            other => {
                let message = format!("`sunder.storage.{}` is a {}", key.0, other.type_name());
                return Err(Fault::new(message, "use another key"));
            }
        };
        for entry in initial.pairs::<Lua, Lua>() {
            let (name, value) = entry?;
            vm.charge(2)?;
            // The items of a list are not fields: one that has been removed stays so.
            if name.is_string() && kept.raw_get::<Lua>(&name)?.is_nil() {
                kept.raw_set(name, value)?;
            }
        }
        Ok(Lua::Table(kept).into())
    }

    /// Names a function, at a file's top level. Timers and handlers that are given the name run its latest version.
    [Again] fn "task"(vm, name: Label, task: Raw) {
        let super::take::Task(function) = Take::take(vm, task.0, "task")?;
        if !host(|host| host.is_in_file()) {
            let message = "a task must be named at the top level of a file, so that a load names it again";
            return Err(Fault::new(message, "move it there, and pass what it needs as the timer's `data`"));
        }
        let tasks = &mut vm.version.borrow_mut().tasks;
        if tasks.len() >= SUBSCRIPTIONS {
            return Err(Fault::new(format!("the limit of {SUBSCRIPTIONS} tasks is reached"), "let one serve many timers"));
        }
        if tasks.contains_key(&name.0) {
            return Err(Fault::new(format!("there is a task `{}` already", name.0), "give each its own name"));
        }
        tasks.insert(name.0, function);
        Ok(())
    }
}
