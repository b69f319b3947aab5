//! Where the time of a tick goes.

use std::time::{Duration, Instant};

use bevy::ecs::resource::Resource;
use bevy::ecs::world::World as Ecs;

/// Time spent in each phase of the tick, summed over the run. It is reported, and never read by the simulation.
#[derive(Resource, Default)]
pub struct Phases {
    totals: Vec<(&'static str, Duration)>,
    ticks: u64,
    since: Option<Instant>,
}

impl Phases {
    /// Each phase with its time, in the order of the tick.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Duration)> + '_ {
        self.totals.iter().copied()
    }

    /// How many ticks that is the time of.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn add(&mut self, phase: &'static str, spent: Duration) {
        match self.totals.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += spent,
            None => self.totals.push((phase, spent)),
        }
    }

    /// Starts the first lap of a tick.
    pub(crate) fn start(&mut self) {
        (self.ticks, self.since) = (self.ticks + 1, Some(Instant::now()));
    }
}

/// Gives the time since the last lap to `phase`, from inside or outside avian's step.
pub(crate) fn lap(ecs: &mut Ecs, phase: &'static str) {
    let (mut phases, now) = (ecs.resource_mut::<Phases>(), Instant::now());
    let spent = phases.since.replace(now).map_or(Duration::ZERO, |since| now - since);
    phases.add(phase, spent);
}
