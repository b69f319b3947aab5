//! How scripts, or a game's own code, take part in the simulation.

use sunder_content::DamageModel;

use crate::{Event, Handle, Sim};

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

/// The questions that the simulation asks, and the news it tells.
///
/// A handler may call a verb that asks a question, so the methods take `&self` and must allow that re-entry.
pub trait Rules {
    /// Whether [`Rules::before_damage`] may answer. If not, it is not asked.
    #[doc(hidden)]
    fn has_hooks(&self) -> bool {
        true
    }

    /// A hit is about to land; `hit` is a `beforeDamage` event. `None` leaves it as it is.
    fn before_damage(&self, _sim: &Sim, _hit: &Event) -> Option<Answer> {
        None
    }

    /// Prices a hit, as the hooks left it, on a part with a scripted model. With `None` it costs its amount.
    fn price(&self, _sim: &Sim, _model: &DamageModel, _hit: &Event) -> Option<Price> {
        None
    }

    /// Delivers an event. `tick` comes once a tick, which is when timers are due.
    fn deliver(&self, _sim: &mut Sim, _event: &Event) {}

    /// These things have died, and their last events have been delivered.
    #[doc(hidden)]
    fn release(&self, _handles: &[Handle]) {}
}

/// No scripts: every hit lands as it is.
pub struct NoRules;

impl Rules for NoRules {
    fn has_hooks(&self) -> bool {
        false
    }
}
