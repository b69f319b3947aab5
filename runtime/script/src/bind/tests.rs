//! The globals of the files under tests/.

use glam::DVec3;
use sunder_content::{Decode, Decoder, Diagnostic, Name, Node, Type, Value, record, suggest};
use sunder_sim::{InputDef, PlayerId, SimExt};

use super::from_lua::{Message, NonNegative, ShortName, Task, Vector};
use crate::context::{host, read, write};
use crate::error::ScriptError;
use crate::limits::{SUBSCRIPTIONS_PER_TICK, TEST_TICKS};

/// A number or a vector. NaN is accepted, so that the comparison fails and shows it.
#[derive(Clone, Copy)]
enum Quantity {
    Number(f64),
    Vector(DVec3),
}

impl Decode for Quantity {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match node.value {
            Value::Number(number) => Some(Self::Number(number)),
            Value::Vector(vector) => Some(Self::Vector(vector.map(f64::from).into())),
            Value::List(_) | Value::Record(_) => Vector::decode(node, cx).map(|vector| Self::Vector(vector.0.into())),
            _ => cx.expected(node, "a number or a vector"),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Type::Number, Type::Vector])
    }
}

impl std::fmt::Display for Quantity {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Vector(vector) => vector.as_vec3().fmt(f),
        }
    }
}

record! {
    /// What a player does, in this order.
    struct TestInput("an input") {
        /// Who does it. By default the first player.
        player: Option<PlayerId>,
    }
    with {
        /// What they do.
        input: InputDef,
    }
}

functions! { "Tests", Test:
    /// Declares a test. It runs in a fresh world with Earth's gravity and no ground, after every `main.lua`.
    [Always] fn "test"(_, name: Name, body: Task) {
        host(|host| {
            let mut test_state = host.test_state.borrow_mut();
            if test_state.running.is_some() {
                return Err(ScriptError::new(
                    "a test cannot declare another",
                    "call `test` at the top level of the file",
                ));
            }
            if test_state.tests.len() >= SUBSCRIPTIONS_PER_TICK {
                return Err(ScriptError::new(format!("one file has {SUBSCRIPTIONS_PER_TICK} tests"), "split it"));
            }
            test_state.tests.push((crate::error::truncate_line(&name).into(), body.0));
            Ok(())
        })
    }

    /// Advances the world by `ticks`, by default 1, and delivers their events.
    [Always] fn "step"(vm, ticks: Option<u32>) {
        host(|host| {
            let (mut test_state, ticks) = (host.test_state.borrow_mut(), ticks.unwrap_or(1));
            if test_state.running != Some(vm.lua.current_thread()) {
                return Err(ScriptError::new("only a test can let time pass", "call it in the test, not in a handler"));
            }
            test_state.ticks += u64::from(ticks.max(1));
            if test_state.ticks > TEST_TICKS {
                let message = format!("the test goes past the limit of {TEST_TICKS} ticks");
                return Err(ScriptError::new(message, "look for a wait that never ends"));
            }
            test_state.requested_ticks = Some(ticks);
            Ok(())
        })
    }

    /// Fails unless two numbers or two vectors are within `tolerance`, by default 1e-6, of each other.
    [Always] fn "near"(_, actual: Quantity, expected: Quantity, tolerance: Option<NonNegative>) {
        let tolerance = tolerance.map_or(1e-6, |tolerance| tolerance.0);
        let gap = match (actual, expected) {
            (Quantity::Number(a), Quantity::Number(b)) => if a == b { 0.0 } else { (a - b).abs() },
            (Quantity::Vector(a), Quantity::Vector(b)) => a.distance(b),
            _ => return Err(ScriptError::new("one value is a number and the other a vector", "compare like with like")),
        };
        if gap <= tolerance {
            return Ok(());
        }
        Err(Diagnostic::error(format!("{actual} is not within {tolerance} of {expected}")).into())
    }

    /// Simulates a player's input from a device or a menu. Handlers receive it in the next `step`.
    [Always] fn "input"(_, def: TestInput) {
        let player = read(|sim| sim.controls().or_first(def.player));
        let inputs = read(|sim| def.input.inputs(sim.show(), player))?;
        write(|sim| inputs.into_iter().for_each(|input| sim.input_from(player, input)))
    }

    /// Adds a player.
    [Always] fn "join"(_, name: ShortName) -> PlayerId {
        Ok(write(|sim| sim.join(&name.0))??)
    }

    /// Removes a player from the game.
    [Always] fn "leave"(_, player: PlayerId) {
        write(|sim| sim.leave(player))
    }

    /// Stages a scenario in the test's world and runs its script, with `data` as its arguments. Call it before the first `step`.
    [Always] fn "scenario"(_, id: ShortName, data: Message) {
        let catalog = read(|sim| sim.catalog().clone());
        let Some(scenario) = catalog.scenario(&id.0) else {
            let help = suggest(&id.0, catalog.scenarios().map(|known| &known.id));
            let help = help.unwrap_or("`sunder list scenario` shows them".into());
            return Err(ScriptError::new(format!("there is no scenario `{}`", id.0), help));
        };
        if host(|host| host.scenario.borrow().is_some()) {
            return Err(ScriptError::new("this world has a scenario already", "stage each in a test of its own"));
        }
        write(|sim| sim.set_arguments(data.0.map(Into::into)))?;
        write(|sim| sim.stage(scenario))??;
        host(|host| host.run_scenario(scenario)).map_err(ScriptError::located)
    }
}
