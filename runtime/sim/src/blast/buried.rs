//! A charge that goes off inside a solid. Its cover holds the wave back, and takes the energy instead.
//!
//! The figures are estimates. Their trends are those of Glasstone and Dolan, "The Effects of Nuclear Weapons" (1977), chapter 6: with
//! depth the wave in the air dies away, and the crater first grows and then closes over a cavity.

use bevy::math::Vec3;
use sunder_core::airblast;
use sunder_world::{PartId, World};

use super::BlastDef;
use super::survey::is_priced_by_material;
use crate::damage::energy::{self, Energy};
use crate::damage::{self, DamageResult, Hit, Measure, Pipeline, Resistance};
use crate::event::HitKind;

/// The cover that lets 1/e of a charge out into the air, in kg/m² for each kg^⅓.
const SHIELDING: f32 = 130.0;
/// The share of the energy that is held in which digs.
const EFFICIENCY: f32 = 0.115;
/// The scaled depths down to which a charge throws all its cover off, and from which it throws none, m/kg^⅓.
const VENTING: (f32, f32) = (0.6, 1.4);
/// The radius of a charge, m/kg^⅓.
const CHARGE_RADIUS: f32 = 0.053;

pub(super) struct Burial {
    part: PartId,
    /// The charge, and the nearest place where it could break out.
    center: Vec3,
    exit: Vec3,
    tnt: f32,
    /// The part of the charge whose wave reaches the air, kg.
    pub escaped: f32,
}

impl Burial {
    /// That of a charge whose way out leads to `exit`, if it has any cover.
    pub fn of(world: &World, def: &BlastDef, exit: Vec3) -> Option<Burial> {
        let (center, tnt) = (def.position, def.tnt?);
        let (part, cell) = world.bodies_in(sunder_core::Aabb::new(center, center)).into_iter().find_map(|id| {
            let part = world.solid_part(id).filter(|&part| is_priced_by_material(world, part))?;
            let grid = &world.solid(part)?.grid;
            grid.at(world.world_pose(part).inverse_point(center)).is_firm().then_some((part, grid.cell()))
        })?;
        // The surface is known only to half a cell.
        let cover = (exit.distance(center) - cell / 2.0) / libm::cbrtf(tnt) - CHARGE_RADIUS;
        let escaped = tnt * libm::expf(-cover * energy::matter_of(world, part).density / SHIELDING);
        (cover > 0.0).then_some(Burial { part, center, exit, tnt, escaped })
    }

    /// The hits that dig its crater at the surface, and its cavity below.
    pub fn hits(&self, cx: &impl Pipeline, def: &BlastDef) -> Vec<DamageResult<'static>> {
        let (direction, depth) = (self.center - self.exit).normalize_and_length();
        let vented = ((VENTING.1 - depth / libm::cbrtf(self.tnt)) / (VENTING.1 - VENTING.0)).clamp(0.0, 1.0);
        let joules = EFFICIENCY * airblast::TNT * (self.tnt - self.escaped);
        let shares = [(self.exit, vented), (self.center, 1.0 - vented)].into_iter().filter(|&(_, share)| share > 0.0);
        let dig = |(point, share): (Vec3, f32)| {
            let measure = Measure::Wave { impulse: 0.0, joules: joules * share };
            let hit = Hit { part: self.part, kind: HitKind::Blast, measure, point, direction, source: def.source };
            damage::evaluate_against(cx, hit, Resistance { model: &Energy::POINT, capacity: f32::INFINITY })
        };
        shares.map(dig).collect()
    }
}
