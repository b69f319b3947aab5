//! The binding that predicts a structure's stresses.

use sunder_content::Name;
use sunder_sim::{BondId, Handle, PartId};

use crate::context::read;
use crate::error::ScriptError;

/// Units of solver work that cost one step.
const WORK_PER_STEP: u64 = 16;

table! {
    /// What a bond would carry.
    struct BondLoad {
        /// The bond.
        bond: BondId,
        /// Peak, Pa.
        tension: f32,
        /// Peak, Pa.
        compression: f32,
        /// Peak, Pa.
        shear: f32,
        /// The share of its limit.
        load: f32,
    }
}

table! {
    /// What a body would carry without some of its parts, before anything else broke.
    struct Forecast {
        /// The highest ratio of stress to strength. Above 1, something would fail.
        load: f32,
        /// How that place would fail: `tension`, `crushing`, `shear` or `buckling`.
        mode: Option<Name>,
        /// The bonds that would be past their limit, the worst first.
        failing: Vec<BondId>,
        /// The parts that would be past their limit, inside or at a bond, the worst first.
        overloaded: Vec<PartId>,
        /// The parts that nothing would hold any more.
        loose: Vec<PartId>,
        /// Every bond that would be left.
        bonds: Vec<BondLoad>,
    }
}

functions! { "Loads", Play:
    /// Predicts the stresses in a `loadBearing` body if these parts were removed. The world does not change. The solve
    /// happens within the call, and a larger body costs more of the mod's steps.
    [Query] fn "whatIf"(vm, parts: Vec<PartId>) -> Forecast {
        let &first = parts.first().ok_or_else(|| ScriptError::new(
            "the list of parts is empty",
            "give at least one part",
        ))?;
        let mut charged = Ok(());
        let forecast = read(|sim| {
            let body = sim.part(first).filter(|_| sim.alive(first)).ok_or_else(|| Handle::from(first).dead())?.body();
            sim.what_if(body, &parts, &mut |work| {
                charged = vm.charge((work / WORK_PER_STEP) as usize);
                charged.is_ok()
            })
        });
        let forecast = charged.and(forecast.map_err(ScriptError::from))?;
        let mut failing: Vec<_> = forecast.bonds.iter().filter(|(_, stress)| stress.load > 1.0).collect();
        failing.sort_by(|a, b| b.1.load.total_cmp(&a.1.load));
        let bonds = forecast.bonds.iter().map(|&(bond, it)| {
            BondLoad { bond, tension: it.tension, compression: it.compression, shear: it.shear, load: it.load }
        });
        Ok(Forecast {
            load: forecast.load,
            mode: forecast.mode.map(Name::from),
            failing: failing.into_iter().map(|&(bond, _)| bond).collect(),
            bonds: bonds.collect(),
            overloaded: forecast.overloaded,
            loose: forecast.loose,
        })
    }
}
