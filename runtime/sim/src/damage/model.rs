//! Damage models: what a part can take, and what each kind of hit is worth to it.

use std::sync::{Arc, LazyLock};

use sunder_content::{DamageModel, Durability, Key, Name};
use sunder_core::laws;

use crate::body::BodyKind;
use crate::{BodyId, PartId, Sim, Target};

/// A part's durability with every scope and scale applied.
#[derive(Clone)]
pub(super) enum Model {
    /// N·s.
    Toughness(f32),
    /// Hit points.
    Health(f32),
    /// N.
    Strength(f32),
    /// Hit points, priced by a script.
    Scripted(Arc<DamageModel>, f32),
    /// The joules that would end it.
    Energy(f32),
    /// A solid with no durability: hit points carve it, and never run out.
    Carve,
}

/// The size of a hit, in the unit that it comes in.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// In whatever unit the part's model has.
    Native(f32),
    Points(f32),
    Force(f32),
    /// `earlier` is what the same collision has already been charged, and `mass` the reduced mass.
    Impulse {
        impulse: f32,
        earlier: f32,
        mass: f32,
        speed: f32,
    },
    /// A blast wave: its push, and what the energy model absorbs of it.
    Wave {
        impulse: f32,
        joules: f32,
    },
}

impl Model {
    pub fn name(&self) -> Name {
        static NAMES: LazyLock<[Name; 5]> =
            LazyLock::new(|| ["toughness", "health", "strength", "energy", "carve"].map(Name::from));
        match self {
            Model::Toughness(_) => NAMES[0].clone(),
            Model::Health(_) => NAMES[1].clone(),
            Model::Strength(_) => NAMES[2].clone(),
            Model::Energy(_) => NAMES[3].clone(),
            Model::Carve => NAMES[4].clone(),
            Model::Scripted(def, _) => def.id.clone(),
        }
    }

    pub fn capacity(&self) -> f32 {
        match *self {
            Model::Toughness(most) | Model::Health(most) | Model::Strength(most) => most,
            Model::Scripted(_, most) | Model::Energy(most) => most,
            Model::Carve => f32::INFINITY,
        }
    }

    pub fn left(&self, wear: f32) -> f32 {
        (self.capacity() - wear).max(0.0)
    }

    /// Whether a hit of `cost` ends a part that has already lost `wear`.
    pub fn yields_to(&self, cost: f32, wear: f32) -> bool {
        match self {
            Model::Strength(strength) => cost > *strength,
            Model::Carve => false,
            // Ten hits of a tenth must finish it, however they round.
            _ => cost > 0.0 && cost >= self.left(wear) - 1e-6 * self.capacity(),
        }
    }
}

impl Sim {
    /// The name of the model that takes a part's hits, as `beforeDamage` gives it.
    pub fn damage_model(&self, id: PartId) -> Option<Name> {
        self.alive(id).then(|| self.model(id))?.map(|model| model.name())
    }

    /// The model that takes a part's hits, unless none can hurt it.
    pub(super) fn model(&self, id: PartId) -> Option<Model> {
        let part = &self.parts[id];
        let bare = || (part.voxels.is_some() && part.durability.is_none()).then_some(Model::Carve);
        let model = self.durability(self.lead(id)).or_else(bare)?;
        let body = &self.bodies[part.body];
        // Anchored cells stay in their frame.
        (!(body.heritage.invulnerable || body.kind == BodyKind::Framed && part.anchored)).then_some(model)
    }

    fn durability(&self, id: PartId) -> Option<Model> {
        let part = self.parts.get(id).filter(|part| self.bodies.get(part.body).is_some())?;
        let tuned = |key| self.tuned(part.body, key);
        let model = match &part.durability {
            None => Model::Toughness(tuned(Key::Toughness) * part.durability_scale),
            Some(Durability::Toughness(toughness)) => Model::Toughness(toughness * part.durability_scale),
            Some(Durability::Health(health)) => Model::Health(health * part.durability_scale),
            Some(Durability::Model(def)) => Model::Scripted(def.clone(), def.health * part.durability_scale),
            Some(Durability::Energy) => Model::Energy(self.endurance(id)),
            Some(Durability::Strength(given)) => {
                let tensile = part.kind.material.tensile.unwrap_or(f32::INFINITY);
                let strength =
                    given.unwrap_or_else(|| tensile * part.shape.cross_section() * tuned(Key::StrengthScale));
                let attachments = self.graph.neighbours(id.index).len() + self.joints_on(id).len();
                let bias = tuned(Key::AttachmentBias) * attachments.saturating_sub(1) as f32;
                // A threshold is not shared out among cells, as a pool is.
                Model::Strength(if part.durability_scale.is_finite() { strength * (1.0 + bias) } else { f32::INFINITY })
            }
        };
        model.capacity().is_finite().then_some(model)
    }

    /// A hit in a model's unit, and the share of it that the damage threshold took.
    pub(super) fn convert(&self, body: BodyId, model: &Model, measure: Measure) -> (f32, f32) {
        let tuned = |key| self.tuned(body, key);
        let (impulse, earlier) = match (measure, model) {
            (Measure::Native(amount), _)
            | (Measure::Points(amount), Model::Health(_) | Model::Scripted(..) | Model::Carve)
            | (Measure::Wave { joules: amount, .. }, Model::Energy(_))
            | (Measure::Force(amount), Model::Strength(_)) => return (amount, 0.0),
            (Measure::Impulse { mass, speed, .. }, Model::Health(_) | Model::Scripted(..)) => {
                return (laws::ram(mass, speed, tuned(Key::RamLinear), tuned(Key::RamQuadratic)), 0.0);
            }
            (Measure::Impulse { .. }, Model::Carve) => return (0.0, 0.0),
            (Measure::Impulse { impulse, earlier, .. }, _) => (impulse, earlier),
            _ => (self.as_impulse(body, model, measure), 0.0),
        };
        match model {
            Model::Toughness(_) => {
                let shrugged = (tuned(Key::DamageThreshold) - earlier).clamp(0.0, impulse.max(0.0));
                ((impulse - shrugged) * tuned(Key::DamageScale), shrugged / impulse.max(f32::MIN_POSITIVE))
            }
            Model::Strength(_) => ((earlier + impulse) / tuned(Key::ContactTime), 0.0),
            Model::Health(_) | Model::Scripted(..) | Model::Carve => (impulse / tuned(Key::ImpulsePerDamage), 0.0),
            Model::Energy(_) => (impulse / tuned(Key::ImpulsePerDamage) * tuned(Key::JoulesPerDamage), 0.0),
        }
    }

    /// A whole hit in N·s.
    pub(super) fn as_impulse(&self, body: BodyId, model: &Model, measure: Measure) -> f32 {
        match (measure, model) {
            (Measure::Impulse { impulse, earlier, .. }, _) => earlier + impulse,
            (Measure::Native(impulse), Model::Toughness(_)) | (Measure::Wave { impulse, .. }, _) => impulse,
            (Measure::Native(joules), Model::Energy(_)) => {
                joules / self.tuned(body, Key::JoulesPerDamage) * self.tuned(body, Key::ImpulsePerDamage)
            }
            (Measure::Force(force), _) | (Measure::Native(force), Model::Strength(_)) => {
                force * self.tuned(body, Key::ContactTime)
            }
            (Measure::Points(points) | Measure::Native(points), _) => points * self.tuned(body, Key::ImpulsePerDamage),
        }
    }

    /// An amount in a model's unit, as hit points.
    pub(super) fn as_points(&self, body: BodyId, model: &Model, amount: f32) -> f32 {
        match model {
            Model::Health(_) | Model::Scripted(..) | Model::Carve => amount,
            _ => self.as_impulse(body, model, Measure::Native(amount)) / self.tuned(body, Key::ImpulsePerDamage),
        }
    }

    fn left(&self, id: PartId) -> f32 {
        self.durability(id).map_or(f32::INFINITY, |model| model.left(self.parts[id].wear))
    }

    /// The parts of a body that take hits for themselves.
    pub(super) fn holders(&self, body: BodyId) -> impl Iterator<Item = PartId> + '_ {
        let one = self.bodies.get(body).is_some_and(|body| body.is_one_object());
        self.parts_of(body).take(if one { 1 } else { usize::MAX })
    }

    /// What a target has left: 0 if it is dead, infinite if nothing breaks it.
    pub fn health(&self, target: Target) -> f32 {
        match target {
            _ if !self.alive(target) => 0.0,
            Target::Part(id) => self.left(self.lead(id)),
            Target::Body(id) => match &self.bodies[id].structure.totals {
                totals if totals.pooled > 0 => (totals.pool - totals.wear).max(0.0) as f32,
                _ => self.holders(id).map(|part| self.left(part)).sum(),
            },
        }
    }

    /// What a target had when it was whole. A body's never falls as it loses parts.
    pub fn max_health(&self, target: Target) -> f32 {
        match target {
            Target::Part(id) => self
                .parts
                .get(id)
                .and_then(|_| self.durability(self.lead(id)))
                .map_or(f32::INFINITY, |model| model.capacity()),
            Target::Body(id) => match self.bodies.get(id) {
                Some(body) if body.pinned_health > 0.0 => body.pinned_health as f32,
                _ => self.holders(id).map(|part| self.max_health(part.into())).sum(),
            },
        }
    }

    /// A part's damage level: 0 whole, 1 destroyed.
    pub fn level(&self, id: PartId) -> f32 {
        match self.parts.get(id) {
            Some(part) if part.alive => (self.parts[self.lead(id)].wear / self.max_health(id.into())).min(1.0),
            _ => 1.0,
        }
    }
}
