//! Events and timers.

use std::sync::{Arc, LazyLock};

use mlua::Value as Lua;
use sunder_content::{Decoder, Diagnostic, Name, Node, Type, Value, choice, suggest};
use sunder_sim::{EventSchema, Outcome, TICKS_PER_SECOND, Text, event_schemas};

use super::from_lua::{Message, Raw, Seconds, ShortName};
use super::persistence::{Data, FunctionOrTask};
use crate::context::{host, read, write};
use crate::error::{ScriptError, truncate_line};
use crate::host::{Filter, SubscriptionId};
use crate::vm::Vm;

/// The most values in one filter.
const FILTER_VALUES: usize = 64;

choice! {
    enum Verdict {
        Won = "won",
        Lost = "lost",
    }
}

/// The schema of one of the runtime's events, or `None` for a mod's.
fn schema(vm: &Vm, event: &str) -> Result<Option<&'static EventSchema>, ScriptError> {
    static SCHEMAS: LazyLock<Vec<EventSchema>> = LazyLock::new(event_schemas);
    if let Some((emitter, _)) = event.split_once(':') {
        warn_if_misspelt(vm, event, emitter);
        return Ok(None);
    }
    SCHEMAS.iter().find(|schema| schema.name == event).map(Some).ok_or_else(|| {
        let own = || format!("a mod's event is heard with its id in front, as in \"{}:{event}\"", vm.id);
        let help = suggest(event, SCHEMAS.iter().map(|schema| schema.name)).unwrap_or_else(own);
        ScriptError::new(format!("there is no event `{event}`"), help)
    })
}

/// A mod may listen to a mod that is not loaded, so this warns only if the id resembles a loaded one.
fn warn_if_misspelt(vm: &Vm, event: &str, emitter: &str) {
    let mods = vm.mods.borrow();
    let mut named =
        mods.get(&vm.id).into_iter().flat_map(|own| own.manifest.optional.iter().chain(&own.manifest.after));
    if mods.get(emitter).is_some() || !host(|host| host.is_at_top_level()) || named.any(|other| &*other.id == emitter) {
        return;
    }
    if let Some(help) = suggest(emitter, mods.mods().iter().map(|own| &own.id)) {
        let warning = Diagnostic::warning(format!("`{event}` will not be heard: there is no mod `{emitter}`"));
        host(|host| host.warn(warning.at(vm.caller().as_ref()).help(help)));
    }
}

fn filter_of(vm: &Vm, schema: Option<&EventSchema>, filter: &Lua) -> Result<Filter, ScriptError> {
    if filter.is_nil() {
        return Ok(Filter::default());
    }
    if filter.is_function() {
        return Err(ScriptError::new(
            "`filter` is a function",
            "give a table of fields that must be equal, or test in the handler",
        ));
    }
    let (node, mods) = (vm.to_node(filter, "filter", FILTER_VALUES)?, vm.mods.borrow());
    let mut cx = Decoder::new(&mods, &vm.id);
    let fields = cx.within("filter", |cx| {
        let fields = cx.fields(&node)?;
        for (name, value) in fields {
            let known = schema.map(|schema| (schema, schema.fields.iter().find(|field| field.0 == &**name)));
            if let Some((schema, None)) = known {
                let noun = format!("the event `{}`", schema.name);
                cx.unknown_field(&noun, name, value, schema.fields.iter().map(|field| field.0));
            } else {
                cx.within(name.clone(), |cx| {
                    check_filter_value(cx, known.and_then(|(_, field)| Some(&field?.1)), value)
                });
            }
        }
        Some(fields.iter().map(|(name, node)| (name.clone(), node.value.clone())).collect())
    });
    let mut fields: Vec<(Name, Value)> = cx.finish(fields)?;
    // An action may be named with its mod.
    let action = fields.iter_mut().find(|field| &*field.0 == "action" && schema.is_some_and(|it| it.name == "action"));
    if let Some((_, Value::Text(action))) = action
        && let Some((owner, name)) = action.clone().split_once(':').filter(|(owner, _)| mods.get(owner).is_some())
    {
        *action = name.into();
        fields.retain(|field| &*field.0 != "mod");
        fields.push(("mod".into(), Value::Text(owner.into())));
    }
    Ok(Filter(fields))
}

/// Rejects a filter value that a field of type `ty` could never equal.
fn check_filter_value(cx: &mut Decoder, ty: Option<&Type>, value: &Node) -> Option<()> {
    match (ty, &value.value) {
        (Some(Type::Enum(names)), _) => cx.one_of(value, names).map(drop),
        (_, Value::List(_) | Value::Record(_)) => cx.expected(value, "a number, a string, a boolean or a handle"),
        (Some(Type::Handle(_) | Type::Union(_)), Value::Handle(_)) | (Some(Type::String), Value::Text(_)) => Some(()),
        (Some(Type::Handle(_) | Type::Union(_)), _) => cx.expected(value, "a handle"),
        (Some(Type::String), _) => cx.expected(value, "a string"),
        _ => Some(()),
    }
}

functions! { "Events and time", Play:
    /// Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal.
    /// `handler` may be the name of a task, which is called with the event and `data`.
    [Always] fn "on"(vm, event: ShortName, filter: Raw, handler: Raw, data: Data) -> SubscriptionId {
        let is_short = handler.0.is_nil() && !filter.0.is_table() || filter.0.is_string() && !handler.0.is_function();
        let (filter, handler, data) =
            if is_short { (Lua::Nil, filter.0, Data(handler.0)) } else { (filter.0, handler.0, data) };
        let filter = filter_of(vm, schema(vm, &event.0)?, &filter)?;
        let (handler, named) = FunctionOrTask(handler).resolve(vm, "handler", data)?;
        host(|host| host.listen(vm, event.0, filter, handler, named))
    }

    /// Raises an event, which is heard as `mod:event`. A record's fields become the event's, and any other data is its
    /// field `data`. The data is copied.
    [Skipped] fn "emit"(vm, event: ShortName, data: Message) {
        let own = event.0.strip_prefix(&*vm.id).and_then(|rest| rest.strip_prefix(':')).unwrap_or(&event.0);
        if own.contains(':') {
            let message = format!("`{}` is not an event of the mod `{}`", event.0, vm.id);
            return Err(ScriptError::new(message, "give the name alone; the mod's id is put in front"));
        }
        Ok(read(|sim| sim.emit(format!("{}:{own}", vm.id).into(), data.0.map(Arc::new)))?)
    }

    /// Calls `task` once, in the tick nearest to that time and at the earliest in the next. It is a function, or
    /// the name of a task, which is called with `data`.
    [Always] fn "after"(vm, seconds: Seconds, task: FunctionOrTask, data: Data) -> SubscriptionId {
        task.schedule(vm, seconds.0, false, data)
    }

    /// Calls `task` again and again, at most once a tick.
    [Always] fn "every"(vm, seconds: Seconds, task: FunctionOrTask, data: Data) -> SubscriptionId {
        task.schedule(vm, seconds.0, true, data)
    }

    /// Returns the simulated time, in seconds.
    [Query] fn "time"(_) -> f64 {
        Ok(read(|sim| sim.tick()) as f64 / f64::from(TICKS_PER_SECOND))
    }

    /// Returns the number of the current tick.
    [Query] fn "tick"(_) -> u32 {
        Ok(read(|sim| sim.tick()) as u32)
    }

    /// Ends the scenario as won or lost. Only the first call counts.
    [Skipped] fn "finish"(_, outcome: Verdict, message: Option<Text>) {
        let message = message.map(|text| Name::from(truncate_line(&text.0)));
        write(|sim| sim.finish(Outcome { won: outcome == Verdict::Won, message }))
    }
}
