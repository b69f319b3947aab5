//! A charge that goes off inside a solid. Its cover holds the wave back, and takes the energy instead.
//!
//! The figures are estimates. Their trends are those of Glasstone and Dolan, "The Effects of Nuclear Weapons" (1977), chapter 6: with
//! depth the wave in the air dies away, and the crater first grows and then closes over a cavity.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use bevy::math::{IVec3, Quat, Vec3};
use sunder_core::{Aabb, airblast};
use sunder_world::tolerances::SKIN;
use sunder_world::{BodyId, PartId, World};

use super::BlastDef;
use super::survey::{evaluate_wave, is_priced_by_material};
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
/// The pressure of its gases, Pa. They crack a solid out to where their hoop stress falls to its strength, but no farther than
/// this, m/kg^⅓.
const GAS_PRESSURE: f32 = 2e9;
const FARTHEST_CRACK: f32 = 0.8;
/// A way out is followed in this many steps, and its end is then found by halving the last this often.
const STEPS: u16 = 48;
const HALVINGS: usize = 6;
/// A hole is shared among solids by a grid of points that is this many wide.
const SAMPLES: i32 = 12;

/// The six ways along the axes of a solid.
fn ways(rotation: Quat) -> impl Iterator<Item = Vec3> {
    [Vec3::Y, Vec3::X, Vec3::Z].into_iter().flat_map(move |axis| [rotation * axis, rotation * -axis])
}

/// What a point is inside of.
#[derive(Clone, Copy)]
struct Cover {
    part: PartId,
    density: f32,
}

/// The first of the solids and the static parts that a point is in.
fn cover_at(world: &World, point: Vec3) -> Option<Cover> {
    covers_at(world, point).next()
}

fn covers_at(world: &World, point: Vec3) -> impl Iterator<Item = Cover> {
    world.bodies_in(Aabb::from_half_extents(point, Vec3::splat(SKIN))).into_iter().filter_map(move |id| {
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

/// The energy with which some kilograms of a charge that are `held` in dig.
fn joules(held: f32) -> f32 {
    EFFICIENCY * airblast::TNT * held
}

/// The share of a cover of some `depth` that is thrown off, over a cavity of some `radius`.
fn vented(depth: f32, radius: f32) -> f32 {
    ((VENTING.1 - depth / radius) / (VENTING.1 - VENTING.0)).clamp(0.0, 1.0)
}

/// The solids that carry a buried charge's shock. They take no hit from it, and cast no shadow.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// The one that holds the charge, and the radius of its cavity, m.
    own: BodyId,
    radius: f32,
}

impl Ground {
    /// Whether a body is one of them. Ground may be made of any number of layers and tiles.
    pub fn has(&self, world: &World, id: BodyId) -> bool {
        id == self.own || world[id].is_static() && world.solid_part(id).is_some()
    }

    /// The share of the wave that is left at a distance.
    pub fn share(&self, distance: f32) -> f32 {
        vented(distance, self.radius)
    }

    /// The solids in which a hole is dug about a point, each with its share of that. The hole is a `share` of the cavity.
    fn solids_at(&self, world: &World, point: Vec3, share: f32) -> BTreeMap<PartId, f32> {
        // At the surface the hole is half a ball, and so wider.
        let wanted = share * 4.0 / 3.0 * PI * self.radius.powi(3);
        let step = 2.0 * self.radius * libm::cbrtf(2.0 * share) / SAMPLES as f32;
        let cell = |nth: i32| IVec3::new(nth % SAMPLES, nth / SAMPLES % SAMPLES, nth / SAMPLES.pow(2)).as_vec3();
        let mut offsets: Vec<_> = (0..SAMPLES.pow(3)).map(|nth| cell(nth) - (SAMPLES - 1) as f32 / 2.0).collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        // Where solids overlap, each loses the same space.
        let solids = |offset: Vec3| {
            let parts = covers_at(world, point + offset * step).map(|it| it.part);
            Some(Vec::from_iter(parts.filter(|&part| self.has(world, world[part].body())))).filter(|it| !it.is_empty())
        };
        let nearest: Vec<_> = offsets.into_iter().filter_map(solids).take((wanted / step.powi(3)) as usize).collect();
        let mut shares = BTreeMap::new();
        nearest.iter().flatten().for_each(|&part| *shares.entry(part).or_default() += 1.0 / nearest.len() as f32);
        shares
    }
}

pub(super) struct Burial {
    part: PartId,
    center: Vec3,
    exit: Option<Exit>,
    ground: Ground,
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
        let exits = ways(rotation).filter_map(|way| Exit::along(world, (center, own), way, DEEPEST * scale + bare));
        let exit = exits.min_by(|a, b| a.weight.total_cmp(&b.weight));
        if exit.is_some_and(|exit| exit.depth <= bare) {
            return None;
        }
        let through = |exit: Exit| libm::expf(-exit.weight * (1.0 - bare / exit.depth) / (SHIELDING * scale));
        let escaped = tnt * exit.map_or(0.0, through);
        let radius = libm::cbrtf(0.75 * energy::volume_dug(world, own.part, joules(tnt - escaped)) / PI);
        let ground = Ground { own: world[own.part].body(), radius };
        Some(Burial { part: own.part, center, exit, ground, held: tnt - escaped, escaped })
    }

    /// Where its wave comes out.
    pub fn mouth(&self) -> Vec3 {
        self.exit.map_or(self.center, |exit| self.center + exit.way * exit.depth)
    }

    /// The solid that it bursts and the speed of the pieces, if its cracks get through that on every side. A solid with a durability
    /// breaks by that alone, and so does one for which a hook has softened the `hits`.
    pub fn burst(&self, world: &World, hits: &[DamageResult]) -> Option<(BodyId, f32)> {
        let (id, strength) = (world[self.part].body(), energy::matter_of(world, self.part).tensile);
        let cracks = (CHARGE_RADIUS * (GAS_PRESSURE / strength).sqrt()).min(FARTHEST_CRACK);
        let (pose, reach) = (world.world_pose(self.part), cracks * libm::cbrtf(self.held + self.escaped));
        let grid = &world.solid(self.part)?.grid;
        let is_out = |way: Vec3| !grid.at(pose.inverse_point(self.center + way * reach)).is_firm();
        let is_small = grid.bounds().half_extents().max_element() < 2.0 * reach;
        let own = || hits.iter().filter(|result| result.hit.part == self.part);
        let is_hit = own().next().is_some() && !own().any(|result| result.is_softened(world));
        (is_hit && is_priced_by_material(world, self.part) && is_small && ways(pose.rotation).all(is_out))
            .then(|| (id, IMPULSE * self.held / world[self.part].mass()))
    }

    /// The blast that its cover passes on to what lies in it or on it. That is felt as far as the cover would be thrown off.
    pub fn shock(&self, def: &BlastDef) -> (BlastDef, Ground) {
        let reach = def.reach().min(VENTING.1 * self.ground.radius);
        (BlastDef { tnt: Some(self.held), radius: Some(reach), ..def.clone() }, self.ground)
    }

    /// The hits that dig its crater at the surface, and its cavity below.
    pub fn hits(&self, cx: &impl Pipeline, def: &BlastDef) -> Vec<DamageResult<'static>> {
        let (world, joules, radius) = (cx.world(), joules(self.held), self.ground.radius);
        let crater = self.exit.filter(|exit| world.solid(exit.part).is_some()).map(|exit| {
            let vented = vented(exit.depth, radius);
            // The more of it vents, the deeper the crater reaches toward the charge.
            (exit.part, self.mouth() - exit.way * exit.depth.min(vented * radius / 2.0), vented)
        });
        let cavity = (self.part, self.center, 1.0 - crater.map_or(0.0, |(.., vented)| vented));
        let direction = self.exit.map_or(Vec3::NEG_Y, |exit| -exit.way);
        let dig = |(part, point, share): (PartId, Vec3, f32)| {
            let measure = Measure::Wave { impulse: IMPULSE * self.held * share, joules: joules * share };
            evaluate_wave(cx, Hit { part, kind: HitKind::Blast, measure, point, direction, source: def.source })
        };
        let divide = |(part, point, share): (PartId, Vec3, f32)| {
            let solids = Some(self.ground.solids_at(world, point, share)).filter(|it| !it.is_empty());
            solids.unwrap_or([(part, 1.0)].into()).into_iter().map(move |(part, own)| (part, point, share * own))
        };
        crater.into_iter().chain([cavity]).filter(|&(.., share)| share > 0.0).flat_map(divide).filter_map(dig).collect()
    }
}
