//! The functions and damage models of a game that embeds Sunder. Lua finds the functions in `sunder.game`.

use std::sync::Arc;

use mlua::{MultiValue, Value as Lua};
use sunder_content::{Decoder, Diagnostic, ModSet, Name, Node, Value, suggest};
use sunder_sim::events::BeforeDamage;
use sunder_sim::{Price, Sim};

use super::CALL;
use crate::fault::Fault;
use crate::limits::MESSAGE_VALUES;
use crate::loan;
use crate::vm::Vm;

/// The world as a game's function finds it.
pub enum Lent<'a> {
    /// In a handler, a timer or a top level.
    Writable(&'a mut Sim),
    /// In a hook or a damage model.
    Readable(&'a Sim),
}

/// A call from Lua.
pub struct GameCall<'a> {
    /// The id of the mod that calls.
    pub caller: &'a str,
    /// The world.
    pub sim: Lent<'a>,
    /// `None` is nil.
    pub arguments: &'a [Option<Node>],
    /// To decode the arguments with.
    pub decoder: Decoder<'a>,
}

/// A game's function. `None` is nil.
pub type GameFunction = Arc<dyn Fn(GameCall) -> Result<Option<Value>, Vec<Diagnostic>> + Send + Sync>;
/// A game's damage model.
pub type GameModel = Arc<dyn Fn(&Sim, &BeforeDamage) -> Price + Send + Sync>;

/// What [`Game::code`](sunder_content::Game::code) holds.
#[derive(Clone, Default)]
pub struct GameCode {
    /// By their names in `sunder.game`.
    pub functions: Vec<(Name, GameFunction)>,
    /// By their ids.
    pub models: Vec<(Name, GameModel)>,
}

fn code(mods: &ModSet) -> Option<&GameCode> {
    mods.game().code.as_ref()?.downcast_ref()
}

/// What the game's model `native` makes of a hit. A figure that is not a number leaves the hit as it is.
pub fn price(sim: &Sim, native: &Name, hit: &BeforeDamage) -> Option<Price> {
    let (_, model) = code(sim.catalog().mods())?.models.iter().find(|(id, _)| id == native)?;
    let Price { cost, left } = model(sim, hit);
    (!cost.is_nan() && !left.is_some_and(f32::is_nan)).then_some(Price { cost: cost.min(f32::MAX), left })
}

/// Fills `sunder.game`, if the game has functions.
pub(super) fn install(vm: &Vm) -> mlua::Result<()> {
    let functions = code(&vm.mods.borrow()).map(|code| code.functions.clone()).unwrap_or_default();
    if functions.is_empty() {
        return Ok(());
    }
    let table = vm.lua.create_table()?;
    let names: Vec<_> = functions.iter().map(|(name, _)| name.clone()).collect();
    for (name, function) in functions {
        let shown = format!("sunder.game.{name}");
        let bound = move |vm: &Vm, arguments: MultiValue| {
            // A top level that runs again has made the call already, and is given what it gave then.
            let arguments = arguments.into_vec();
            let now = || Ok([call(vm, &function, &arguments)?, Lua::Nil]);
            let results = loan::host(|host| {
                host.question(vm, &shown, &arguments).map_or_else(now, |asked| host.answer(vm, asked, now))
            });
            results.map(|[result, _]| result).map_err(|fault| Fault::from(vm.throw(&shown, fault)))
        };
        table.raw_set(&*name, vm.function("", bound)?)?;
    }
    let missing = vm.function("", move |vm, (_, name): (Lua, Lua)| -> Result<(), Fault> {
        vm.charge(1000)?;
        let name = name.to_string()?;
        let help = suggest(&name, &names).unwrap_or_else(|| format!("the game has {}", names.join(", ")));
        Err(Fault::new(format!("there is no `sunder.game.{name}`"), help))
    })?;
    table.set_metatable(Some(vm.lua.create_table_from([("__index", missing)])?))?;
    vm.api.raw_set("game", table)
}

fn call(vm: &Vm, function: &GameFunction, arguments: &[Lua]) -> Result<Lua, Fault> {
    vm.charge(CALL)?;
    let copy = |(value, place): (&Lua, usize)| {
        (!value.is_nil()).then(|| vm.node(value, &format!("#{place}"), MESSAGE_VALUES)).transpose()
    };
    let arguments = arguments.iter().zip(1..).map(copy).collect::<Result<Vec<_>, _>>()?;
    let mods = vm.mods.borrow().clone();
    let run = |sim: Lent| {
        function(GameCall { caller: &vm.id, sim, arguments: &arguments, decoder: Decoder::new(&mods, &vm.id) })
    };
    let result = match loan::write(|sim| run(Lent::Writable(sim))) {
        Ok(result) => result,
        Err(_) => loan::read(|sim| run(Lent::Readable(sim))),
    };
    result?.map_or(Ok(Lua::Nil), |value| vm.value(&value))
}
