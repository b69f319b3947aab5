//! Bindings for the players, their input, and going on to another scenario.

use glam::Vec3;
use sunder_content::{Name, Node};
use sunder_sim::{AxisDef, Keys, PlayerId, SimExt};

use super::from_lua::{Message, ShortName};
use crate::context::{read, write};
use crate::vm::Vm;

/// The id of an action or an axis that a mod declares. `mod:name` is that mod's, and any other name its own.
fn own(vm: &Vm, ShortName(name): ShortName) -> Name {
    let names_a_mod = name.split_once(':').is_some_and(|(owner, _)| vm.mods.borrow().get(owner).is_some());
    if names_a_mod { name } else { format!("{}:{name}", vm.id).into() }
}

functions! { "Players and input", Play:
    /// The players who are present, in the order that they joined.
    [Query] fn "players"(_) -> Vec<PlayerId> {
        Ok(read(|sim| sim.players().map(|(id, _)| id).collect()))
    }

    /// Declares an action of the mod, or gives it other keys. Each change raises an `action` event.
    [Setter(1)] fn "bind"(vm, action: ShortName, keys: Keys) {
        let keys: Vec<Name> = keys.0.into_iter().map(Name::from).collect();
        Ok(write(|sim| sim.bind(own(vm, action), &keys))??)
    }

    /// Declares an axis of the mod, or gives it other keys.
    [Setter(1)] fn "bindAxis"(vm, axis: ShortName, def: AxisDef) {
        Ok(write(|sim| sim.bind_axis(own(vm, axis), def))??)
    }

    /// Whether a player, by default the first, holds an action down.
    [Query] fn "pressed"(vm, action: ShortName, player: Option<PlayerId>) -> bool {
        Ok(read(|sim| sim.controls().pressed(&vm.id, &action.0, player))?)
    }

    /// The value of an axis for a player, by default the first, from -1 to 1.
    [Query] fn "axis"(vm, axis: ShortName, player: Option<PlayerId>) -> f32 {
        Ok(read(|sim| sim.controls().axis(&vm.id, &axis.0, player))?)
    }

    /// Presses an action as a player's key would, or with `false` releases it.
    [Skipped] fn "press"(vm, action: ShortName, down: Option<bool>, player: Option<PlayerId>) {
        Ok(write(|sim| sim.press_for(&vm.id, &action.0, player, down.unwrap_or(true)))??)
    }

    /// Returns the origin and the direction of a player's aim. That is their look if the camera follows it, or else the
    /// ray under the pointer. With neither, it returns nil.
    [Query] fn "aim"(_, player: Option<PlayerId>) -> (Option<Vec3>, Option<Vec3>) {
        Ok(read(|sim| sim.aim_of(sim.controls().or_first(player))).unzip())
    }

    /// Keeps the left button for actions bound to `mouseLeft`: it then neither orbits nor raises `click`.
    [Setter(0)] fn "takePointer"(_, taken: bool) {
        write(|sim| sim.take_pointer(taken))
    }

    /// Starts another scenario when this tick ends. The new scenario finds a copy of `data` in `sunder.arguments`.
    [Skipped] fn "startScenario"(_, id: ShortName, data: Message) {
        let data: Option<Node> = data.0;
        Ok(write(|sim| sim.start_scenario(id.0, data))??)
    }
}
