//! Bindings for state and tasks that persist across a load.

use mlua::Value as Lua;
use sunder_content::Type;

use super::from_lua::{Raw, ShortName};
use super::to_lua::Typed;
use super::{FromLuaArg, Param};
use crate::context::host;
use crate::error::ScriptError;
use crate::host::{NamedTask, SubscriptionId};
use crate::limits::SUBSCRIPTIONS;
use crate::vm::Vm;

/// A function, or the name of a task.
pub struct FunctionOrTask(pub Lua);

impl FromLuaArg for FunctionOrTask {
    fn param(name: &'static str) -> Param {
        Param { name, ty: Type::Union(vec![Type::Handle("Task"), Type::String]), optional: false }
    }

    fn from_lua_arg(_: &Vm, value: Lua, _: &'static str) -> Result<Self, ScriptError> {
        Ok(FunctionOrTask(value))
    }
}

/// Any value, or none.
pub struct Data(pub Lua);

impl FromLuaArg for Data {
    fn param(name: &'static str) -> Param {
        Param { name, ty: Type::Any, optional: true }
    }

    fn from_lua_arg(_: &Vm, value: Lua, _: &'static str) -> Result<Self, ScriptError> {
        Ok(Data(value))
    }
}

impl FunctionOrTask {
    /// Resolves the argument `name` to a function, and to its task if it named one.
    pub fn resolve(
        self,
        vm: &Vm,
        name: &'static str,
        Data(data): Data,
    ) -> Result<(mlua::Function, Option<NamedTask>), ScriptError> {
        if !self.0.is_string() {
            return Ok((super::from_lua::Task::from_lua_arg(vm, self.0, name)?.0, None));
        }
        NamedTask::find(vm, ShortName::from_lua_arg(vm, self.0, name)?.0, data)
            .map(|(function, named)| (function, Some(named)))
    }

    pub fn schedule(self, vm: &Vm, seconds: f64, repeats: bool, data: Data) -> Result<SubscriptionId, ScriptError> {
        let (function, named) = self.resolve(vm, "task", data)?;
        host(|host| host.schedule(vm, seconds, repeats, function, named))
    }
}

functions! { "Saves", Play:
    /// Returns the table `sunder.storage[key]`, and creates it if needed. Any missing field is filled in from
    /// `initial`.
    [Always] fn "keep"(vm, key: ShortName, initial: Data) -> Typed<sunder_content::Node> {
        let Lua::Table(storage) = vm.api.raw_get("storage")? else {
            return Err(ScriptError::new("`sunder.storage` is not a table", "leave it one"));
        };
        let initial = match initial.0 {
            Lua::Table(table) => table,
            Lua::Nil => vm.lua.create_table()?,
            other => {
                let message = format!("`initial` is a {}", other.type_name());
                return Err(ScriptError::new(message, "give a table of fields"));
            }
        };
        let kept = match storage.raw_get(&*key.0)? {
            Lua::Table(kept) => kept,
            Lua::Nil => storage.raw_set(&*key.0, &initial).map(|()| initial.clone())?,
            other => {
                let message = format!("`sunder.storage.{}` is a {}", key.0, other.type_name());
                return Err(ScriptError::new(message, "use another key"));
            }
        };
        for entry in initial.pairs::<Lua, Lua>() {
            let (name, value) = entry?;
            vm.charge(2)?;
            // Only string keys are filled in, so that an item removed from a list stays removed.
            if name.is_string() && kept.raw_get::<Lua>(&name)?.is_nil() {
                kept.raw_set(name, value)?;
            }
        }
        Ok(Lua::Table(kept).into())
    }

    /// Names a function, at a file's top level. Timers and handlers that are given the name run its latest version.
    [Always] fn "task"(vm, name: ShortName, task: Raw) {
        let super::from_lua::Task(function) = FromLuaArg::from_lua_arg(vm, task.0, "task")?;
        if !host(|host| host.is_in_file()) {
            let message = "a task must be named at the top level of a file, so that a load names it again";
            return Err(ScriptError::new(message, "move it there, and pass what it needs as the timer's `data`"));
        }
        let tasks = &mut vm.version.borrow_mut().tasks;
        if tasks.len() >= SUBSCRIPTIONS {
            return Err(ScriptError::new(
                format!("the limit of {SUBSCRIPTIONS} tasks is reached"),
                "let one serve many timers",
            ));
        }
        if tasks.contains_key(&name.0) {
            return Err(ScriptError::new(format!("there is a task `{}` already", name.0), "give each its own name"));
        }
        tasks.insert(name.0, function);
        Ok(())
    }
}
