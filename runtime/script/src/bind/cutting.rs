//! Strikes and bores.

use sunder_sim::{BodyId, BondId, BoreDef, StrikeDef};

use super::harm::breaking;
use super::world::{BODY, PART, members};
use crate::loan::read;

table! {
    /// How hard a strike would try one bond.
    struct Severity {
        /// The bond.
        bond: BondId,
        /// From 0 to 1. The bond parts at the strike's `threshold`.
        severity: f32,
    }
}

functions! { "Cutting", Play:
    /// Parts the bonds that a strike reaches, whatever the durability, and gives the bodies that came off. A body
    /// from a `shape` that was not cut ahead is first cut into cells around the blow.
    [Skipped] fn "strike"(vm, body: BodyId, def: StrikeDef) -> Vec<BodyId> {
        vm.charge(20 * BODY + PART * read(|sim| members(sim, body.into())))?;
        Ok(breaking(vm, |sim| sim.strike(body, &def))??)
    }

    /// What a strike would do to each of a body's present bonds that it reaches. Nothing changes.
    [Query] fn "severity"(vm, body: BodyId, def: StrikeDef) -> Vec<Severity> {
        vm.charge(PART * read(|sim| members(sim, body.into())))?;
        let tried = read(|sim| sim.severity(body, &def))?;
        Ok(tried.into_iter().map(|(bond, severity)| Severity { bond, severity }).collect())
    }

    /// Bores a channel, whatever the durability, and gives the ejecta followed by whatever else came off.
    [Skipped] fn "bore"(vm, body: BodyId, def: BoreDef) -> Vec<BodyId> {
        vm.charge(20 * BODY + PART * read(|sim| members(sim, body.into())))?;
        Ok(breaking(vm, |sim| sim.bore(body, &def))??)
    }
}
