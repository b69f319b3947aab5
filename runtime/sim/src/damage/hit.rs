//! A hit, and what the hooks and a model make of it.

use bevy::math::Vec3;
use sunder_content::Key;
use sunder_world::{BodyId, PartId, World};

use super::{Keys, Resistance};
use crate::event::HitKind;

/// Something that may hurt one part.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub part: PartId,
    pub kind: HitKind,
    pub measure: Measure,
    pub point: Vec3,
    /// The way it travels.
    pub direction: Vec3,
    /// The striker, or the body that a round or a blast came from.
    pub source: Option<BodyId>,
}

/// The size of a hit, in the unit that it comes in.
#[derive(Clone, Copy)]
pub(crate) enum Measure {
    /// In whatever unit the part's model has.
    Native(f32),
    /// Hit points.
    Points(f32),
    /// N.
    Force(f32),
    /// N·s. `earlier` is what the same collision has already been charged, and `mass` the reduced mass.
    Impulse { impulse: f32, earlier: f32, mass: f32, speed: f32 },
    /// A blast wave: its impulse, and the energy that the energy model absorbs of it.
    Wave { impulse: f32, joules: f32 },
}

impl Measure {
    /// The hit in N·s, without what was charged earlier. A native amount counts as hit points.
    pub fn impulse(self, keys: Keys) -> f32 {
        match self {
            Measure::Impulse { impulse, .. } | Measure::Wave { impulse, .. } => impulse,
            Measure::Force(force) => force * keys.get(Key::ContactTime),
            Measure::Points(points) | Measure::Native(points) => points * keys.get(Key::ImpulsePerDamage),
        }
    }

    /// What the same collision has already been charged, N·s.
    pub fn earlier(self) -> f32 {
        if let Measure::Impulse { earlier, .. } = self { earlier } else { 0.0 }
    }
}

/// A hit once the hooks and the part's model have answered. Nothing has changed yet.
#[derive(Clone, Copy)]
pub(crate) struct DamageResult<'a> {
    pub hit: Hit,
    pub resistance: Resistance<'a>,
    /// What it would take off the part, in the model's unit.
    pub cost: f32,
    /// The share of the hit at which the part fails; above 1 it holds.
    pub fails_at: f32,
    /// The share of the hit that goes on.
    pub pass_through: f32,
    /// Whether a hook or the model ends a round here.
    pub stop: bool,
}

impl DamageResult<'_> {
    pub fn fails(&self) -> bool {
        self.fails_at <= 1.0
    }

    /// Whether a hook has made it cost less.
    pub fn is_softened(&self, world: &World) -> bool {
        let whole = |body| self.resistance.convert(Keys(world, body), self.hit.measure).0;
        world.body_of(self.hit.part).is_some_and(|body| self.cost < whole(body))
    }

    /// The whole hit in N·s, with what was charged earlier.
    pub fn impulse(&self, keys: Keys) -> f32 {
        match self.hit.measure {
            Measure::Native(amount) => self.resistance.model.to_impulse(keys, amount),
            measure => measure.earlier() + measure.impulse(keys),
        }
    }
}

/// What the `beforeDamage` hooks made of a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// The hit, in the model's unit.
    pub amount: f32,
    /// Whether a round ends here.
    pub stop: bool,
}

/// What a scripted damage model made of a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    /// Hit points that come off the part.
    pub cost: f32,
    /// Share of the hit that goes on; by default, what the part could not pay for.
    pub left: Option<f32>,
}
