//! Bindings for heat, fire and water.

use glam::Vec3;
use sunder_sim::{BodyId, Target, WaterDef, ZoneId};

use super::from_lua::NonNegative;
use super::solid::charging_cells;
use super::world::{BODY_STEPS, PART_STEPS, members};
use crate::context::{read, write};

/// How far around a point `extinguish` reaches by default, m.
const DOUSED: f32 = 0.5;

functions! { "Heat, fire and water", Play:
    /// Heats a body by `kelvin` at a point, and by less out to `radius`. A body glows once it is about 500 K above
    /// its surroundings.
    [Skipped] fn "heat"(vm, body: BodyId, point: Vec3, radius: NonNegative, kelvin: NonNegative) {
        vm.charge(BODY_STEPS + read(|sim| members(sim, body.into())))?;
        charging_cells(vm, |sim| sim.heat(body, point, radius.get(), kelvin.get()))
    }

    /// Sets a target on fire, and returns whether it burns. With a `point`, it lights only the part or the cells there.
    [Skipped] fn "ignite"(vm, target: Target, point: Option<Vec3>) -> bool {
        vm.charge(BODY_STEPS + PART_STEPS * if point.is_some() { 1 } else { read(|sim| members(sim, target)) })?;
        charging_cells(vm, |sim| sim.ignite(target, point))
    }

    /// Puts out a fire, and cools the target. With a `point`, it acts only within `radius`, which is 0.5 m by default.
    [Skipped] fn "extinguish"(vm, target: Target, point: Option<Vec3>, radius: Option<NonNegative>) {
        vm.charge(BODY_STEPS + read(|sim| members(sim, target)))?;
        let ball = point.map(|point| (point, radius.map_or(DOUSED, |it| it.get())));
        charging_cells(vm, |sim| sim.extinguish(target, ball))
    }

    /// Makes a zone of water, whose top is its surface.
    [SameHandle] fn "water"(vm, def: WaterDef) -> ZoneId {
        vm.charge(BODY_STEPS + read(|sim| sim.bodies().len()))?;
        Ok(write(|sim| sim.add_water(&def))??)
    }

    /// How far a point is under water, m. It is nil in the air, and in the dry space of a hull.
    [Query] fn "depth"(vm, point: Vec3) -> Option<f32> {
        vm.charge(PART_STEPS)?;
        Ok(read(|sim| sim.depth(point)))
    }
}
