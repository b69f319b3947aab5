//! The Lua API. Each function is declared once, with its types, its doc line and its body.

/// Declares the functions of one topic. `[Rule]` says what a top level's second run does with a call.
macro_rules! functions {
    ($title:literal, $stage:ident: $(
        $(#[doc = $doc:literal])+
        [$($rerun:tt)+] fn $name:literal($vm:tt $(, $arg:ident: $ty:ty)*) $(-> $returns:ty)? $body:block
    )+) => {
        pub static TOPIC: $crate::bind::Topic = $crate::bind::Topic {
            title: $title,
            stage: $crate::bind::Stage::$stage,
            functions: &[$($crate::bind::Binding {
                name: $name,
                doc: concat!($($doc),+),
                rerun: $crate::bind::Rerun::$($rerun)+,
                params: || vec![$(<$ty as $crate::bind::Take>::slot(stringify!($arg))),*],
                returns: <functions!(@returns $($returns)?) as $crate::bind::Results>::slots,
                gives: <functions!(@returns $($returns)?) as $crate::bind::Results>::COUNT,
                run: |vm, args| {
                    fn body($vm: &$crate::vm::Vm $(, $arg: $ty)*)
                        -> Result<functions!(@returns $($returns)?), $crate::fault::Fault> $body
                    let [$($arg,)* ..] = args;
                    $(let $arg = $crate::bind::Take::take(vm, std::mem::take($arg), stringify!($arg))?;)*
                    $crate::bind::Results::results(body(vm $(, $arg)*)?, vm)
                },
            }),+],
        };
    };
    (@returns) => { () };
    (@returns $returns:ty) => { $returns };
}

/// Declares a table that Lua is given.
macro_rules! table {
    (#[doc = $doc:literal] struct $name:ident { $(#[doc = $field_doc:literal] $field:ident: $ty:ty,)+ }) => {
        #[allow(non_snake_case, reason = "the fields are spelled as Lua sees them")]
        struct $name { $($field: $ty,)+ }

        impl $crate::bind::Give for $name {
            fn ty() -> sunder_content::Type {
                use sunder_content::{FieldType, RecordType, Type};
                use $crate::bind::Give;
                let fields = vec![$(FieldType {
                    required: !<$ty as Give>::OPTIONAL,
                    ..FieldType::optional(stringify!($field), <$ty as Give>::ty(), $field_doc.trim())
                }),+];
                Type::Record(RecordType { name: stringify!($name), doc: $doc.trim().into(), fields })
            }

            fn give(self, vm: &$crate::vm::Vm) -> Result<mlua::Value, $crate::fault::Fault> {
                vm.charge(8)?;
                let table = vm.lua.create_table()?;
                $(table.raw_set(stringify!($field), $crate::bind::Give::give(self.$field, vm)?)?;)+
                Ok(mlua::Value::Table(table))
            }
        }
    };
}

mod cutting;
mod data;
mod definitions;
mod events;
pub mod game;
mod give;
mod handles;
mod harm;
mod interface;
mod load;
mod player;
mod properties;
mod saving;
mod show;
mod solid;
mod space;
mod take;
mod tests;
mod why;
mod world;

use mlua::{IntoLuaMulti, Value};
use sunder_content::{Type, suggest};

pub use give::{Give, Results};
pub use handles::{Class, Property};
pub use interface::note_interfaces;
pub use properties::CLASSES;
pub use take::Take;

use crate::fault::Fault;
use crate::vm::Vm;
use crate::{Host, loan};

/// Steps that any call into the host costs.
const CALL: usize = 4;

/// Where a function can be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// In `data.lua` and `data-final.lua`.
    Data,
    /// In every other script.
    Play,
    /// In both.
    Any,
    /// In the files under tests/, as a global.
    Test,
}

/// What a call does when a top level runs again, after a load or a reload.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rerun {
    /// It is made again. It neither reads the world nor changes it.
    Again,
    /// It gives the answer that it gave before.
    Query,
    /// It is made only if it has been edited. So many of its arguments say what it sets.
    Setter(usize),
    /// It gives the handle that it gave before.
    Same,
    /// It is left out.
    Skipped,
}

/// A parameter, a result or a property.
pub struct Slot {
    pub name: &'static str,
    pub ty: Type,
    pub optional: bool,
}

/// A call's arguments and its results, nil where there are fewer. Lists of any length would allocate in every call.
pub type Arguments = [Value; 4];
pub type Returned = [Value; 2];

/// One function.
pub struct Binding {
    pub name: &'static str,
    pub doc: &'static str,
    pub rerun: Rerun,
    pub params: fn() -> Vec<Slot>,
    pub returns: fn() -> Vec<Slot>,
    /// How many results it has.
    pub gives: usize,
    pub run: fn(&Vm, &mut Arguments) -> Result<Returned, Fault>,
}

/// Functions that the reference page lists together.
pub struct Topic {
    pub title: &'static str,
    pub stage: Stage,
    pub functions: &'static [Binding],
}

/// In the order of the reference page.
pub static TOPICS: [&Topic; 15] = [
    &world::TOPIC,
    &harm::TOPIC,
    &why::TOPIC,
    &cutting::TOPIC,
    &solid::TOPIC,
    &load::TOPIC,
    &events::TOPIC,
    &saving::TOPIC,
    &show::TOPIC,
    &player::TOPIC,
    &space::TOPIC,
    &interface::TOPIC,
    &definitions::TOPIC,
    &data::TOPIC,
    &tests::TOPIC,
];

/// Whether `sunder` has a function of this name, in any stage.
pub fn is_function(name: &str) -> bool {
    TOPICS
        .iter()
        .filter(|topic| topic.stage != Stage::Test)
        .flat_map(|topic| topic.functions)
        .any(|own| own.name == name)
}

/// The function that a save names.
pub fn known_name(name: &str) -> Option<&'static str> {
    TOPICS.iter().flat_map(|topic| topic.functions).map(|own| own.name).find(|own| *own == name)
}

/// The fields of `sunder` that are not functions, each with its meaning.
pub fn fields() -> [(Slot, &'static str); 6] {
    let slot = |name, ty, optional| Slot { name, ty, optional };
    [
        (slot("storage", Type::Handle("Storage"), false), "The mod's own table. It is kept across reloads and saves."),
        (slot("mod", Type::String, false), "The id of the mod that is running."),
        (slot("scenario", Type::String, true), "The id of the scenario, if there is one."),
        (slot("game", Type::Any, false), "The functions of the game that embeds Sunder; nil if it adds none."),
        (slot("reloading", Type::Boolean, false), "Whether the script is running again because a file was saved."),
        (slot("loading", Type::Boolean, false), "Whether the script is running again because a save is being loaded."),
    ]
}

/// Fills the global `sunder`, and gives handles their properties.
pub fn install(vm: &Vm, stage: Stage) -> mlua::Result<()> {
    for topic in TOPICS.iter().filter(|topic| [stage, Stage::Any].contains(&topic.stage)) {
        for binding in topic.functions {
            vm.api.raw_set(binding.name, function(vm, "sunder.", binding)?)?;
        }
    }
    vm.api.raw_set("mod", &*vm.id)?;
    let missing = vm.function("", move |vm, (_, name): (Value, Value)| missing(vm, stage, &name.to_string()?))?;
    vm.api.set_metatable(Some(vm.lua.create_table_from([("__index", missing)])?))?;
    if stage == Stage::Play {
        vm.api.raw_set("storage", vm.lua.create_table()?)?;
        handles::install(vm)?;
        game::install(vm)?;
    }
    Ok(())
}

/// Gives the files under tests/ their globals.
pub fn install_tests(vm: &Vm) -> mlua::Result<()> {
    let globals = vm.scope(&vm.version.borrow().globals)?;
    for binding in tests::TOPIC.functions {
        globals.raw_set(binding.name, function(vm, "", binding)?)?;
    }
    globals.raw_set("step", vm.tool("yielding")?.call::<Value>(globals.raw_get::<Value>("step")?)?)?;
    vm.test_globals.replace(Some(globals));
    Ok(())
}

fn function(vm: &Vm, prefix: &'static str, binding: &'static Binding) -> mlua::Result<mlua::Function> {
    fn giving<R: IntoLuaMulti>(
        (vm, prefix, binding): (&Vm, &'static str, &'static Binding),
        pick: impl Fn(Returned) -> R + 'static,
    ) -> mlua::Result<mlua::Function> {
        vm.function("", move |vm, args: (Value, Value, Value, Value)| match call(vm, binding, &mut args.into()) {
            Ok(results) => Ok(pick(results)),
            Err(fault) => Err(vm.throw(&[prefix, binding.name].concat(), fault).into()),
        })
    }
    match binding.gives {
        0 => giving((vm, prefix, binding), drop),
        1 => giving((vm, prefix, binding), |[only, _]| only),
        _ => giving((vm, prefix, binding), <(Value, Value)>::from),
    }
}

fn call(vm: &Vm, binding: &Binding, args: &mut Arguments) -> Result<Returned, Fault> {
    vm.charge(CALL)?;
    if args[0].as_table() == Some(&vm.api) {
        return Err(Fault::new("it was called with a colon", format!("write `sunder.{}`", binding.name)));
    }
    if !matches!(binding.rerun, Rerun::Again | Rerun::Query) && loan::host(Host::is_tracing) {
        loan::host(|host| host.note(vm, || format!("a call of `sunder.{}`", binding.name), &*args));
    }
    match binding.rerun {
        Rerun::Again => (binding.run)(vm, args),
        Rerun::Query => loan::host(|host| match host.question(vm, binding.name, args) {
            Some(question) => host.answer(vm, question, || (binding.run)(vm, args)),
            None => (binding.run)(vm, args),
        }),
        Rerun::Setter(naming) if loan::host(|host| host.should_set(vm, binding.name, naming, args)) => {
            (binding.run)(vm, args)
        }
        Rerun::Setter(_) => Ok(Returned::default()),
        Rerun::Same | Rerun::Skipped => {
            why::traced(vm, binding.name, false, || loan::host(|host| host.call_once(vm, binding, args)))
        }
    }
}

fn is_rerun(of_this_kind: impl FnOnce(&Host) -> bool) -> bool {
    loan::any_host(|host| of_this_kind(host).then(|| host.note_aware_of_rerun())).flatten().is_some()
}

/// The fields that change, and the error for a name that `sunder` lacks.
fn missing(vm: &Vm, stage: Stage, name: &str) -> Result<Value, Fault> {
    match name {
        "scenario" => {
            return loan::any_host(|host| Some(host.scenario.borrow().as_ref()?.id.clone())).flatten().give(vm);
        }
        "reloading" => return is_rerun(|host| host.reloading.get()).give(vm),
        // So that a mod can ask whether it runs in a game that adds functions.
        "game" if stage == Stage::Play => return Ok(Value::Nil),
        "loading" => return is_rerun(Host::is_loading).give(vm),
        "storage" if stage == Stage::Play => return Ok(Value::Nil),
        _ => vm.charge(1000)?,
    }
    let all = TOPICS.iter().flat_map(|topic| topic.functions.iter().map(|binding| (binding.name, topic.stage)));
    let all: Vec<_> = all.chain(fields().map(|(slot, _)| (slot.name, Stage::Play))).collect();
    let help = match all.iter().find(|(known, _)| *known == name) {
        Some((_, Stage::Data)) => "call it in data.lua or data-final.lua".into(),
        Some((_, Stage::Test)) => format!("`{name}` is a global of the files under tests/"),
        Some(_) => "there is no world yet in the data stage; use it in main.lua".into(),
        None => suggest(name, all.iter().map(|(known, _)| known)).unwrap_or("docs/reference.md lists them".into()),
    };
    let here = if all.iter().any(|(known, _)| *known == name) { " here" } else { "" };
    Err(Fault::new(format!("there is no `sunder.{name}`{here}"), help))
}
