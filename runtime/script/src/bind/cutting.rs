//! Strikes and bores.

use sunder_sim::{BodyId, BondId, BoreDef, StrikeDef};

use super::damage::charging_bodies;
use super::world::{BODY_STEPS, PART_STEPS, members};
use crate::context::read;

table! {
    /// How hard a strike would hit one bond.
    struct Severity {
        /// The bond.
        bond: BondId,
        /// From 0 to 1. The bond parts at the strike's `threshold`.
        severity: f32,
    }
}

functions! { "Cutting", Play:
    /// Breaks the bonds that a strike reaches, whatever their durability, and returns the bodies that came off. A body
    /// from a `shape` that is not pre-cut is first cut into cells around the strike.
    [Skipped] fn "strike"(vm, body: BodyId, def: StrikeDef) -> Vec<BodyId> {
        vm.charge(20 * BODY_STEPS + PART_STEPS * read(|sim| members(sim, body.into())))?;
        Ok(charging_bodies(vm, |sim| sim.strike(body, &def))??)
    }

    /// Previews a strike. It returns the severity at each bond that the strike would reach, and changes nothing.
    [Query] fn "severity"(vm, body: BodyId, def: StrikeDef) -> Vec<Severity> {
        vm.charge(PART_STEPS * read(|sim| members(sim, body.into())))?;
        let severities = read(|sim| sim.severity(body, &def))?;
        Ok(severities.into_iter().map(|(bond, severity)| Severity { bond, severity }).collect())
    }

    /// Bores a channel, whatever the durability, and gives the ejecta followed by whatever else came off.
    [Skipped] fn "bore"(vm, body: BodyId, def: BoreDef) -> Vec<BodyId> {
        vm.charge(20 * BODY_STEPS + PART_STEPS * read(|sim| members(sim, body.into())))?;
        Ok(charging_bodies(vm, |sim| sim.bore(body, &def))??)
    }
}
