//! The binding that explains why something broke, and the tracking of script calls as causes.

use mlua::Value as Lua;
use sunder_content::{Decode, Name, Type};
use sunder_sim::{Handle, Link, SimExt, Subject};

use super::{FromLuaArg, Param};
use crate::context::read;
use crate::error::ScriptError;
use crate::vm::Vm;

/// Steps for describing one link, and searched links that cost one step.
const LINK_STEPS: usize = 40;
const LINKS_PER_STEP: usize = 4;

/// Runs a script's call, and records it as the cause of everything that results.
#[inline]
pub fn with_cause<R>(vm: &Vm, function: &'static str, is_property: bool, run: impl FnOnce() -> R) -> R {
    let call = read(|sim| sim.begin_call(function, is_property));
    let result = run();
    read(|sim| sim.end_call(call, || vm.callers_from(1).next()));
    result
}

impl FromLuaArg for SubjectArg {
    fn param(name: &'static str) -> Param {
        Param {
            name,
            ty: Type::Union(vec![Type::Map(Box::new(Type::Any)), Type::Integer, Handle::schema()]),
            optional: false,
        }
    }

    fn from_lua_arg(vm: &Vm, value: Lua, name: &'static str) -> Result<Self, ScriptError> {
        let id = match &value {
            Lua::LightUserData(_) | Lua::Nil => {
                return Ok(SubjectArg(Subject::Thing(Handle::from_lua_arg(vm, value, name)?)));
            }
            Lua::Table(event) => event.raw_get("id")?,
            other => other.clone(),
        };
        match id {
            Lua::Integer(id) if id >= 0 => Ok(SubjectArg(Subject::Event(id as u64))),
            Lua::Number(id) if id >= 0.0 && id.fract() == 0.0 => Ok(SubjectArg(Subject::Event(id as u64))),
            _ => Err(ScriptError::new(
                format!("`{name}` must be an event, an event's id or a handle"),
                "pass the table that the handler was given, or a body",
            )),
        }
    }
}

/// An event, its id, or a handle.
struct SubjectArg(Subject);

table! {
    /// One step in a chain of causes: an event, or a script's call.
    struct Cause {
        /// The event's name, or `script`.
        event: Name,
        /// The event's id.
        id: Option<f64>,
        /// When it happened.
        tick: f64,
        /// What happened, in words. The wording may change.
        text: Name,
        /// The function that the script called, or the property that it assigned.
        call: Option<Name>,
        /// The mod that holds the script.
        modId: Option<Name>,
        /// The script's path in that mod.
        file: Option<Name>,
        /// The line.
        line: Option<u32>,
    }
}

fn cause(link: &Link) -> Cause {
    let origin = link.call().and_then(|(_, origin)| origin);
    Cause {
        event: link.event().map_or("script", |event| event.what.name()).into(),
        id: link.event().map(|event| event.id as f64),
        tick: link.tick() as f64,
        text: link.text().into(),
        call: link.call().map(|(function, _)| function.into()),
        modId: origin.map(|origin| origin.file.mod_id.clone()),
        file: origin.map(|origin| origin.file.path.clone()),
        line: origin.map(|origin| origin.line),
    }
}

functions! { "Causes", Play:
    /// Returns the chain of causes behind an event, or behind the fate of a body, part, joint or bond. The chain runs
    /// from the event back to its first cause. The second result is false if the oldest causes have been forgotten.
    [Query] fn "why"(vm, subject: SubjectArg) -> (Vec<Cause>, bool) {
        let chain = read(|sim| sim.why(subject.0));
        vm.charge(chain.searched / LINKS_PER_STEP + LINK_STEPS * chain.links.len())?;
        Ok((chain.links.iter().map(cause).collect(), chain.is_complete))
    }
}
