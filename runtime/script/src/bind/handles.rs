//! The one metatable of all handles.

use mlua::{LightUserData, LuaString, Value as Lua};
use sunder_content::{Type, suggest};
use sunder_sim::{Handle, Sim};

use super::{CALL, CLASSES, Slot};
use crate::fault::Fault;
use crate::host::SubscriptionId;
use crate::loan::{host, read};
use crate::vm::{Vm, bits_of, light};

/// One kind of handle.
pub struct Class {
    pub name: &'static str,
    pub doc: &'static str,
    /// All but `alive`, which every handle has.
    pub properties: &'static [Property],
}

/// Begins the remedy for a name that is like no property.
const LISTING: &str = "it has ";

type Setter = fn(&Vm, Handle, Lua) -> Result<(), Fault>;

pub struct Property {
    pub name: &'static str,
    pub doc: &'static str,
    pub slot: fn(&'static str) -> Slot,
    /// Gives nil once the handle's row is gone.
    pub get: fn(&Vm, &Sim, Handle) -> Result<Lua, Fault>,
    pub set: Option<Setter>,
}

pub fn install(vm: &Vm) -> mlua::Result<()> {
    let cancel = vm.function("cancel", |_, subscription: Lua| {
        let id = bits_of(&subscription).and_then(SubscriptionId::from_bits);
        let id = id.ok_or_else(|| Fault::new("it was called with a dot", "write `subscription:cancel()`"))?;
        host(|host| host.cancel_for_script(id));
        Ok(())
    })?;
    let index = move |vm: &Vm, (handle, name): (Lua, LuaString)| {
        let (bits, name) = (bits_of(&handle).unwrap_or(0), name.to_str()?);
        match (Handle::from_bits(bits), SubscriptionId::from_bits(bits), &*name) {
            (Some(handle), _, name) => get(vm, handle, name),
            (_, Some(id), "alive") => Ok(Lua::Boolean(host(|host| host.is_alive(id)))),
            (_, _, "cancel") => Ok(Lua::Function(cancel.clone())),
            (_, _, name) => Err(Fault::new(format!("a subscription has no `{name}`"), "it has `alive` and `cancel`")),
        }
    };
    let new_index =
        |vm: &Vm, (handle, name, value): (Lua, LuaString, Lua)| match bits_of(&handle).and_then(Handle::from_bits) {
            Some(handle) => set(vm, handle, &name.to_str()?, value),
            None => Err(Fault::new("a subscription has nothing to assign", "end it with `subscription:cancel()`")),
        };
    let text = |_: &Vm, handle: Lua| {
        let bits = bits_of(&handle).unwrap_or(0);
        let subscription = || format!("subscription#{}", SubscriptionId::from_bits(bits).unwrap_or_default().0);
        Ok(Handle::from_bits(bits).map_or_else(subscription, |handle| handle.to_string()))
    };
    let metatable = vm.lua.create_table_from([
        ("__index", vm.function("", index)?),
        ("__newindex", vm.function("", new_index)?),
        ("__tostring", vm.function("", text)?),
    ])?;
    metatable.raw_set("__metatable", "handle")?;
    metatable.set_readonly(true);
    vm.lua.set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}

fn property(vm: &Vm, handle: Handle, name: &str) -> Result<&'static Property, Fault> {
    let class = CLASSES.iter().find(|class| class.name.eq_ignore_ascii_case(handle.kind()));
    let properties = class.map_or(&[][..], |class| class.properties);
    if let Some(found) = properties.iter().find(|property| property.name == name) {
        return vm.charge(CALL).map(|()| found);
    }
    let names: Vec<_> = ["alive"].into_iter().chain(properties.iter().map(|property| property.name)).collect();
    let help = match name {
        _ if super::is_function(name) => format!("call `sunder.{name}` with it"),
        _ => suggest(name, &names).unwrap_or_else(|| format!("{LISTING}{}", names.join(", "))),
    };
    vm.charge(500)?;
    Err(Fault::new(format!("a {} has no property `{name}`", handle.kind()), help))
}

fn get(vm: &Vm, handle: Handle, name: &str) -> Result<Lua, Fault> {
    if name == "alive" {
        return Ok(Lua::Boolean(read(|sim| sim.alive(handle))));
    }
    let property = property(vm, handle, name)?;
    let now = || read(|sim| (property.get)(vm, sim, handle));
    let Some(question) = host(|host| host.question(vm, name, &[light(handle.to_bits())])) else { return now() };
    let [value, _] = host(|host| host.answer(vm, question, || Ok([now()?, Lua::Nil])))?;
    if let Some(table) = value.as_table().filter(|_| (property.slot)("").ty == Type::Rotation) {
        table.set_metatable(Some(vm.rotation.clone()))?;
    }
    Ok(value)
}

fn set(vm: &Vm, handle: Handle, name: &str, value: Lua) -> Result<(), Fault> {
    let own_data = |fault| match fault {
        Fault::Refused(problem) if problem.help.as_ref().is_some_and(|help| help.starts_with(LISTING)) => {
            problem.help("keep your own data in a table, with the handle as its key").into()
        }
        other => other,
    };
    let setter = if name == "alive" { None } else { property(vm, handle, name).map_err(own_data)?.set };
    let Some(setter) = setter else {
        let help = "a body's position, rotation, velocity and spin can be, and a joint's motor";
        return Err(Fault::new(format!("a {}'s `{name}` cannot be assigned", handle.kind()), help));
    };
    let is_done = matches!(handle, Handle::Body(_)) || !read(|sim| sim.alive(handle));
    if is_done && host(|host| host.has_history(Some(handle.to_bits()))) {
        return Ok(());
    }
    let arguments = [light(handle.to_bits()), value];
    if !host(|host| host.should_set(vm, name, 1, &arguments)) {
        return Ok(());
    }
    host(|host| host.note(vm, || format!("an assignment to `{name}`"), &arguments));
    let [_, value] = arguments;
    vm.charge(10)?;
    super::why::traced(vm, property(vm, handle, name)?.name, true, || setter(vm, handle, value))
}
