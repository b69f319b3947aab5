//! The energy model. It has no hit points: a hit is joules, which a material absorbs by denting, cracking and breaking.

mod crater;
mod dent;
mod imprint;
mod member;
mod part;
mod shot;
mod wave;

use bevy::math::Vec3;
use sunder_content::{Durability, Key, Material, Name};
use sunder_core::ledger::{Load, Matter, Regime, Structure};
use sunder_world::ext::*;
use sunder_world::{BodyId, Part, PartId, World};

pub(crate) use crater::{material_entry, voxel_matter};
pub(crate) use imprint::{Imprint, facing};
pub(crate) use member::{Bending, Panel, run_of};
pub(crate) use shot::shoot;
pub(crate) use wave::absorbed_of_wave;

use super::models::name;
use super::{Absorption, DamageModel, DamageResult, Hit, Keys, Measure, resistance};
use crate::edit::{Edit, Impact};

/// The energy model, J. For a collision it has the indentation that the striker made.
pub(crate) struct Energy<'a>(pub Option<&'a Indentation>);

impl Energy<'_> {
    /// For a hit that lands on one point.
    pub const POINT: Energy<'static> = Energy(None);
}

/// How a hit presses into a part.
#[derive(Clone)]
pub(crate) struct Indentation {
    pub load: Load,
    pub regime: Regime,
    /// Its shape. Only a collision has one.
    pub imprint: Option<Imprint>,
    /// The volume that the striker pushed aside, m³.
    pub swept: f32,
    /// How deep it went, m.
    pub depth: f32,
    /// Whether a collision has already found that the part breaks, or that it may not.
    pub breaks: Option<bool>,
    /// The damage that each joule does to a part.
    pub wear: f32,
    /// The most pieces that it can break a part into.
    pub pieces: usize,
}

impl Indentation {
    /// For a hit that is no collision: as though the matter were pushed aside at its own strength.
    fn of_point(world: &World, part: PartId, joules: f32) -> Indentation {
        let body = world[part].body();
        let swept = (joules / matter_of(world, part).resistance(0.0)).min(object_volume(world, part));
        let width = 2.0 * libm::cbrtf(swept).max(1e-4);
        let load = load(world, body, world.tuned(body, Key::ReferenceSpeed), width, false);
        Indentation {
            load,
            regime: Regime::Plastic,
            imprint: None,
            swept,
            depth: width / 4.0,
            breaks: None,
            wear: 1.0,
            pieces: usize::MAX,
        }
    }
}

impl DamageModel for Energy<'_> {
    fn name(&self, _: &Part) -> Name {
        name!("energy")
    }

    fn convert(&self, keys: Keys, measure: Measure) -> (f32, f32) {
        match measure {
            Measure::Wave { joules, .. } => (joules, 0.0),
            _ => (measure.impulse(keys) / keys.get(Key::ImpulsePerDamage) * keys.get(Key::JoulesPerDamage), 0.0),
        }
    }

    fn to_impulse(&self, keys: Keys, joules: f32) -> f32 {
        joules / keys.get(Key::JoulesPerDamage) * keys.get(Key::ImpulsePerDamage)
    }

    fn absorb<'a>(&'a self, edit: &mut Edit, result: &'a DamageResult, share: f32) -> Option<Absorption<'a>> {
        let (hit, budget) = (&result.hit, Some(result.cost * share).filter(|&joules| joules > 0.0)?);
        let indentation = self.0.cloned().unwrap_or_else(|| Indentation::of_point(&edit.world, hit.part, budget));
        let impact = impact_of(edit, hit, indentation.regime);
        let (allowance, is_first) = (impact.allowance, impact.absorbed.volume == 0.0);
        let (body, is_solid) = (edit.world[hit.part].body(), edit.world.solid(hit.part).is_some());
        let plan = (!is_solid).then(|| part::plan(&edit.world, hit.part, budget, &indentation, allowance, is_first));
        if let Some(plan) = &plan {
            edit.world.set_damage(hit.part, plan.damage);
        }
        let amount = plan.as_ref().map_or(budget, |plan| plan.absorbed.breakdown.total());
        Some(Absorption::new(amount, move |edit| {
            let (absorbed, lost) = match plan {
                Some(plan) => (plan.absorbed, part::apply(edit, hit, &indentation, &plan)),
                None => {
                    let absorbed = crater::dig(edit, hit, budget, &indentation, allowance);
                    (absorbed, absorbed.volume)
                }
            };
            edit.impact(body).into_iter().for_each(|impact| impact.add(&absorbed, lost));
        }))
    }
}

/// The impact on a hit's body in this edit, which begins with this hit if there is none yet.
pub(crate) fn impact_of<'a>(edit: &'a mut Edit, hit: &Hit, regime: Regime) -> &'a mut Impact {
    edit.begin_impact(hit.part, (hit.kind, hit.source), (hit.point, hit.direction), regime)
}

/// Whether the energy model takes a part's hits.
pub(crate) fn applies_to(world: &World, part: PartId) -> bool {
    matches!(world[part].durability(), Some(Durability::Energy)) && resistance(world, part).is_some()
}

/// A material as a body is built of it: `fill` is its share of the volume.
fn built_matter(world: &World, body: BodyId, material: &Material, fill: f32) -> Matter {
    Matter::new(&material.properties(), Structure { fill, box_section: world.tuned(body, Key::BoxSection) })
}

/// What a part is made of, with its mass over its material's as its fill. For a solid, its body's material.
pub(crate) fn matter_of(world: &World, id: PartId) -> Matter {
    let part = &world[id];
    let material = &part.kind().material;
    if part.solid().is_some() {
        return built_matter(world, part.body(), material, part.voxel_mass_scale() as f32);
    }
    built_matter(world, part.body(), material, part.mass() / (material.density * part.volume()))
}

/// The damage that a part takes for each joule that works one spot of it. Its capacity is that of a hit which bends all of it.
pub(crate) fn local_wear(world: &World, id: PartId) -> f32 {
    let (part, body) = (&world[id], world.owner(id));
    let size = if body.kind().is_simple() && body.is_alive() { body.bounds().extents() } else { part.shape().size() };
    if part.solid().is_some() { 1.0 } else { matter_of(world, id).plate_share(size.min_element(), median(size)) }
}

/// The volume of all that a part takes hits for, m³.
pub(crate) fn object_volume(world: &World, id: PartId) -> f32 {
    let (part, body) = (&world[id], world.owner(id));
    if body.is_one_object() && !part.is_fixture() { body.volume() } else { part.volume() }
}

/// About how much of a part's matter some joules on one point remove, m³.
pub(crate) fn volume_dug(world: &World, id: PartId, joules: f32) -> f32 {
    joules / matter_of(world, id).specific_energy(&Indentation::of_point(world, id, joules).load, 0.0).total()
}

/// The joules that destroy a whole part.
pub(crate) fn failure_energy(world: &World, id: PartId) -> f32 {
    if world[id].durability_scale().is_infinite() {
        return f32::INFINITY;
    }
    (matter_of(world, id).failure_energy_density() * object_volume(world, id) * local_wear(world, id))
        .max(f32::MIN_POSITIVE)
}

/// The load of a striker of this speed and width on a body.
pub(crate) fn load(world: &World, body: BodyId, speed: f32, width: f32, pierced: bool) -> Load {
    Load { speed, width, ejecta: speed * world.tuned(body, Key::EjectaSpeed), pierced }
}

/// Neither the least nor the greatest of three extents.
pub(crate) fn median(size: Vec3) -> f32 {
    size.x.min(size.y).max(size.x.max(size.y).min(size.z))
}
