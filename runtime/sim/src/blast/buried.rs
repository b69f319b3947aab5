//! A charge that goes off inside a solid. Its cover holds the wave back, and takes the energy instead.
//!
//! The figures are estimates. Their trends are those of Glasstone and Dolan, "The Effects of Nuclear Weapons" (1977), chapter 6: with
//! depth the wave in the air dies away, and the crater first grows and then closes over a cavity.

use bevy::math::Vec3;
use sunder_core::{Aabb, airblast};
use sunder_world::tolerances::SKIN;
use sunder_world::{PartId, World};

use super::BlastDef;
use super::survey::evaluate_wave;
use crate::damage::{DamageResult, Hit, Measure, Pipeline, energy};
use crate::event::HitKind;

/// The cover that lets 1/e of a charge out into the air, in kg/m² for each kg^⅓.
const SHIELDING: f32 = 130.0;
/// The share of the energy that is held in which digs, and the impulse that each kilogram of it gives its cover, N·s.
const EFFICIENCY: f32 = 0.115;
const IMPULSE: f32 = 2000.0;
/// A charge throws all its cover off down to this many radii of its cavity, and none from the second on.
const VENTING: (f32, f32) = (1.2, 2.4);
/// The radius of a charge, and how far a way out is looked for, m/kg^⅓.
const CHARGE_RADIUS: f32 = 0.053;
const DEEPEST: f32 = 3.0;
/// A way out is followed in this many steps, and its end is then found by halving the last this often.
const STEPS: u16 = 48;
const HALVINGS: usize = 6;

/// What a point is inside of.
#[derive(Clone, Copy)]
struct Cover {
    part: PartId,
    density: f32,
}

/// The solid or the static part that a point is in.
fn cover_at(world: &World, point: Vec3) -> Option<Cover> {
    world.bodies_in(Aabb::from_half_extents(point, Vec3::splat(SKIN))).into_iter().find_map(|id| {
        let Some(part) = world.solid_part(id) else {
            let (part, _) =
                world.closest(id, point).filter(|it| world[id].is_static() && it.1.distance(point) < SKIN)?;
            return Some(Cover { part, density: energy::matter_of(world, part).density });
        };
        let solid = world.solid(part)?;
        let voxel = Some(solid.grid.at(world.world_pose(part).inverse_point(point))).filter(|it| it.is_firm())?;
        Some(Cover { part, density: solid.material(&voxel).density })
    })
}

/// A way from a charge to the open air.
#[derive(Clone, Copy)]
struct Exit {
    way: Vec3,
    /// Its length, and the matter along it in kg/m².
    depth: f32,
    weight: f32,
    /// What it leaves last.
    part: PartId,
}

impl Exit {
    fn along(world: &World, (center, mut last): (Vec3, Cover), way: Vec3, farthest: f32) -> Option<Exit> {
        let (mut depth, mut weight, mut step) = (0.0, 0.0, farthest / f32::from(STEPS));
        let mut advance = |step: f32| {
            let next = cover_at(world, center + way * (depth + step));
            next.inspect(|&next| (depth, weight, last) = (depth + step, weight + next.density * step, next)).is_some()
        };
        (0..STEPS).find(|_| !advance(step))?;
        for _ in 0..HALVINGS {
            step /= 2.0;
            advance(step);
        }
        Some(Exit { way, depth, weight, part: last.part })
    }
}

pub(super) struct Burial {
    part: PartId,
    center: Vec3,
    exit: Option<Exit>,
    /// The part of the charge that is held in, and the part whose wave reaches the air, kg.
    held: f32,
    pub escaped: f32,
}

impl Burial {
    /// That of a blast, if it is a charge and lies wholly inside a solid.
    pub fn of(world: &World, def: &BlastDef) -> Option<Burial> {
        let (center, tnt) = (def.position, def.tnt?);
        let (own, scale) = (cover_at(world, center)?, libm::cbrtf(tnt));
        // The surface is known only to half a cell.
        let bare = world.solid(own.part)?.grid.cell() / 2.0 + CHARGE_RADIUS * scale;
        let rotation = world.world_pose(own.part).rotation;
        let ways = [Vec3::Y, Vec3::X, Vec3::Z].into_iter().flat_map(|axis| [rotation * axis, rotation * -axis]);
        let exits = ways.filter_map(|way| Exit::along(world, (center, own), way, DEEPEST * scale + bare));
        let exit = exits.min_by(|a, b| a.weight.total_cmp(&b.weight));
        if exit.is_some_and(|exit| exit.depth <= bare) {
            return None;
        }
        let through = |exit: Exit| libm::expf(-exit.weight * (1.0 - bare / exit.depth) / (SHIELDING * scale));
        let escaped = tnt * exit.map_or(0.0, through);
        Some(Burial { part: own.part, center, exit, held: tnt - escaped, escaped })
    }

    /// Where its wave comes out.
    pub fn mouth(&self) -> Vec3 {
        self.exit.map_or(self.center, |exit| self.center + exit.way * exit.depth)
    }

    /// The hits that dig its crater at the surface, and its cavity below.
    pub fn hits(&self, cx: &impl Pipeline, def: &BlastDef) -> Vec<DamageResult<'static>> {
        let (world, joules) = (cx.world(), EFFICIENCY * airblast::TNT * self.held);
        let radius = libm::cbrtf(0.75 * energy::volume_dug(world, self.part, joules) / std::f32::consts::PI);
        let crater = self.exit.filter(|exit| world.solid(exit.part).is_some()).map(|exit| {
            let vented = ((VENTING.1 - exit.depth / radius) / (VENTING.1 - VENTING.0)).clamp(0.0, 1.0);
            // The more of it vents, the deeper the crater reaches toward the charge.
            (exit.part, self.mouth() - exit.way * exit.depth.min(vented * radius / 2.0), vented)
        });
        let cavity = (self.part, self.center, 1.0 - crater.map_or(0.0, |(.., vented)| vented));
        let direction = self.exit.map_or(Vec3::NEG_Y, |exit| -exit.way);
        let dig = |(part, point, share): (PartId, Vec3, f32)| {
            let measure = Measure::Wave { impulse: IMPULSE * self.held * share, joules: joules * share };
            evaluate_wave(cx, Hit { part, kind: HitKind::Blast, measure, point, direction, source: def.source })
        };
        crater.into_iter().chain([cavity]).filter(|&(.., share)| share > 0.0).filter_map(dig).collect()
    }
}
