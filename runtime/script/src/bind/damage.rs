//! Bindings that damage, heal and break.

use glam::Vec3;
use sunder_sim::{BlastDef, BodyId, BondId, RoundDef, RoundId, Sim, Target};

use super::from_lua::NonNegative;
use super::world::{BODY_STEPS, PART_STEPS, members};
use crate::context::{host, read, write};
use crate::error::ScriptError;
use crate::vm::Vm;

table! {
    /// A blast wave where it arrives.
    struct Airblast {
        /// Peak overpressure in the open, Pa.
        incidentPressure: f32,
        /// Peak overpressure on a wall that faces it, Pa.
        reflectedPressure: f32,
        /// In the open, Pa·s.
        incidentImpulse: f32,
        /// On a wall that faces it, Pa·s.
        reflectedImpulse: f32,
        /// Seconds after the burst.
        arrival: f32,
        /// Of the overpressure, s.
        duration: f32,
        /// Of the front, m/s.
        speed: f32,
    }
}

/// Runs `action` on the world, and charges steps for the bodies that it created.
pub(super) fn charging_bodies<R>(vm: &Vm, action: impl FnOnce(&mut Sim) -> R) -> Result<R, ScriptError> {
    let (result, created) = super::solid::charging_cells(vm, |sim| {
        let before = sim.bodies().len();
        (action(sim), sim.bodies().len().saturating_sub(before))
    })?;
    vm.charge(BODY_STEPS * created).map(|()| result)
}

functions! { "Damage", Play:
    /// Damages a target, and returns the amount absorbed. The unit is that of the target's damage model. On a body of
    /// several parts, the part nearest to `point` takes the hit. With no point, all the parts share it.
    [Skipped] fn "damage"(vm, target: Target, amount: NonNegative, point: Option<Vec3>) -> f32 {
        vm.charge(2 * PART_STEPS * if point.is_some() { 1 } else { read(|sim| members(sim, target)) })?;
        host(|host| charging_bodies(vm, |sim| sim.damage(host, target, amount.get(), point)))
    }

    /// Gives back up to `amount` of what a target's live parts have lost, and returns what was restored.
    [Skipped] fn "heal"(vm, target: Target, amount: NonNegative) -> f32 {
        vm.charge(PART_STEPS * read(|sim| members(sim, target)))?;
        write(|sim| sim.heal(target, amount.get()))
    }

    /// Returns a target's remaining health. It is 0 for a dead target, and `math.huge` for an unbreakable one.
    [Query] fn "health"(_, target: Target) -> f32 {
        Ok(read(|sim| sim.health(target)))
    }

    /// Breaks a target at once, whatever its durability, and returns the pieces. The same point and seed always give
    /// the same pieces.
    [Skipped] fn "breakNow"(vm, target: Target, point: Option<Vec3>, seed: Option<u32>) -> Vec<BodyId> {
        vm.charge(PART_STEPS * read(|sim| members(sim, target)))?;
        charging_bodies(vm, |sim| sim.break_now(target, point, seed))
    }

    /// Cuts a bond, and gives the bodies that came off.
    [Skipped] fn "cut"(vm, bond: BondId) -> Vec<BodyId> {
        vm.charge(PART_STEPS)?;
        charging_bodies(vm, |sim| sim.cut(bond))
    }

    /// Fires a round. It flies from the next tick on.
    [Skipped] fn "fire"(vm, def: RoundDef) -> RoundId {
        vm.charge(PART_STEPS)?;
        Ok(write(|sim| sim.fire(&def))??)
    }

    /// The rounds in flight.
    [Query] fn "rounds"(_) -> Vec<RoundId> {
        Ok(read(|sim| sim.rounds().map(|(id, _)| id).collect()))
    }

    /// Returns the blast wave at `distance` m from `tnt` kg on the ground. The values stay finite at any distance.
    [Always] fn "airblast"(_, tnt: NonNegative, distance: NonNegative) -> Airblast {
        let wave = sunder_core::airblast::wave(tnt.get(), distance.get());
        Ok(Airblast {
            incidentPressure: wave.incident_pressure,
            reflectedPressure: wave.reflected_pressure,
            incidentImpulse: wave.incident_impulse,
            reflectedImpulse: wave.reflected_impulse,
            arrival: wave.arrival,
            duration: wave.duration,
            speed: wave.speed,
        })
    }

    /// Sets off an explosion. The blasts of one tick resolve together in the next.
    [Skipped] fn "blast"(vm, def: BlastDef) {
        vm.charge(BODY_STEPS)?;
        Ok(write(|sim| sim.blast(&def))??)
    }
}
