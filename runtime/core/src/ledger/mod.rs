//! The energy ledger: what an impact's joules buy, at prices that follow from a material's properties alone.
//!
//! [`press`] finds how much of a collision's energy each body takes. [`Matter::price`] then says what a cubic metre
//! of damage costs, and [`hollow`] how far an energy budget goes.

mod fragments;
mod hollow;
mod matter;
mod press;

use std::ops::{Add, AddAssign, Mul};

pub use fragments::{fragment_count, fragment_sizes, fragments};
pub use hollow::{Lot, hollow};
pub use matter::{FailureMode, Load, Matter, Outcome, Properties, Structure};
pub use press::{Approach, Column, Layer, Pressed, Probe, Stock, press};

/// The share of plastic work that becomes heat (Taylor and Quinney).
pub const HEAT_SHARE: f32 = 0.9;
/// The temperature of whatever has no heat of its own, K.
pub const AMBIENT: f32 = 293.15;

/// Energy by what it was spent on: in J, or as a price in J/m³.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breakdown {
    /// Folding and denting.
    pub plastic: f32,
    /// New surface.
    pub separation: f32,
    /// The motion of what was thrown.
    pub fragments: f32,
    /// Crushing rock and lifting soil.
    pub excavation: f32,
    /// What a limit did not let be spent.
    pub refused: f32,
}

impl Breakdown {
    /// Energy that did no damage.
    pub fn refusal(refused: f32) -> Breakdown {
        Breakdown { refused, ..Breakdown::default() }
    }

    /// The sum of its lines.
    pub fn total(&self) -> f32 {
        self.plastic + self.separation + self.fragments + self.excavation + self.refused
    }

    /// Where the plastic work went. It is not a further line.
    pub fn heat(&self) -> f32 {
        HEAT_SHARE * self.plastic
    }

    /// The same proportions, with this total.
    pub fn scaled_to(self, total: f32) -> Breakdown {
        let scale = total / self.total();
        if scale.is_finite() { self * scale } else { Breakdown::refusal(total) }
    }
}

impl Add for Breakdown {
    type Output = Breakdown;

    fn add(self, other: Breakdown) -> Breakdown {
        Breakdown {
            plastic: self.plastic + other.plastic,
            separation: self.separation + other.separation,
            fragments: self.fragments + other.fragments,
            excavation: self.excavation + other.excavation,
            refused: self.refused + other.refused,
        }
    }
}

impl AddAssign for Breakdown {
    fn add_assign(&mut self, other: Breakdown) {
        *self = *self + other;
    }
}

impl Mul<f32> for Breakdown {
    type Output = Breakdown;

    fn mul(self, by: f32) -> Breakdown {
        Breakdown {
            plastic: self.plastic * by,
            separation: self.separation * by,
            fragments: self.fragments * by,
            excavation: self.excavation * by,
            refused: self.refused * by,
        }
    }
}

/// How a body met an impact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regime {
    /// It skidded: only its skin took anything.
    Grazing,
    /// It held.
    Elastic,
    /// It yielded.
    Plastic,
    /// Inertia outweighed its strength, and it flowed.
    Hydrodynamic,
}

impl Regime {
    /// Whether a contact is too shallow to bite. It is asked first, since [`Regime::of`] knows no angle.
    pub fn grazes(closing: f32, sliding: f32, angle: f32) -> bool {
        libm::atan2f(closing, sliding) < angle
    }

    /// The test σp + ρp·V² against σc, for a target of strength `own`.
    pub fn of(own: f32, striker_strength: f32, striker_density: f32, speed: f32) -> Regime {
        let dynamic = striker_density * speed * speed;
        if striker_strength + dynamic < own {
            Regime::Elastic
        } else if dynamic > own.max(if striker_strength.is_finite() { striker_strength } else { 0.0 }) {
            Regime::Hydrodynamic
        } else {
            Regime::Plastic
        }
    }

    /// What an event calls it.
    pub fn name(self) -> &'static str {
        match self {
            Regime::Grazing => "grazing",
            Regime::Elastic => "elastic",
            Regime::Plastic => "plastic",
            Regime::Hydrodynamic => "hydrodynamic",
        }
    }
}
