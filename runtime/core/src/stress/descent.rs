//! Conjugate gradients: the correction that balances what a system's springs leave of its loads.

use super::block::{Six, ZERO, blend, dot};
use super::frame::Parts;
use super::islands::Loads;
use super::system::System;

/// What may be left unbalanced, as a share of the loads (both as root mean squares).
const FORCE_TOLERANCE: f64 = 1e-3;
/// The error in the energy norm, which is that of the stresses, as a share of the answer.
const STRESS_TOLERANCE: f64 = 1e-3;
/// Loads of less than this many newtons are none.
const NO_LOAD: f64 = 1e-9;
/// Steps before it gives up.
const MOST_STEPS: u32 = 2000;

pub enum Progress {
    Going,
    /// The springs balance the loads as they are.
    Balanced,
    /// The correction is to be committed, and the balance checked afresh.
    Corrected,
    Failed,
}

#[derive(Clone, Debug)]
pub struct Descent {
    pub correction: Vec<Six>,
    loads: Vec<Six>,
    left: Vec<Six>,
    estimate: Vec<Six>,
    direction: Vec<Six>,
    /// The energy of the last estimate.
    error: f64,
    /// What the loads have done up to the correction, in joules.
    energy: f64,
    load_measure: f64,
    steps: u32,
}

impl Descent {
    pub fn new(system: &System, parts: &Parts, loads: &Loads) -> Descent {
        let on_nodes = loads.on_nodes(&parts.nodes, &system.islands);
        let (energy, loads) = (dot(&on_nodes, &parts.motion), system.gather(&on_nodes));
        let (left, load_measure, zero) = (system.unbalanced(&loads), system.measure(&loads), vec![ZERO; loads.len()]);
        let (correction, estimate, direction) = (zero.clone(), zero.clone(), zero);
        Descent { correction, loads, left, estimate, direction, error: 0.0, energy, load_measure, steps: 0 }
    }

    /// Whether the springs as they stand leave little enough.
    pub fn is_balanced(&self, system: &System) -> bool {
        system.measure(&self.left) <= FORCE_TOLERANCE * FORCE_TOLERANCE * self.load_measure
    }

    pub fn is_unloaded(&self) -> bool {
        self.load_measure < NO_LOAD * NO_LOAD
    }

    /// Also returns the work.
    pub fn step(&mut self, system: &mut System) -> (Progress, u64) {
        let work = system.hierarchy.estimate(&system.network, &self.left, &mut self.estimate) + system.network.size();
        let error = dot(&self.left, &self.estimate);
        let energy = (self.energy + dot(&self.loads, &self.correction)).abs();
        if error.abs() <= STRESS_TOLERANCE * STRESS_TOLERANCE * energy && self.is_balanced(system) {
            return (if self.steps == 0 { Progress::Balanced } else { Progress::Corrected }, work);
        }
        blend(&mut self.direction, if self.steps == 0 { 0.0 } else { error / self.error }, &self.estimate, 1.0);
        let push = &mut self.estimate;
        system.network.apply(&self.direction, push);
        let length = error / dot(&self.direction, push);
        if !(length > 0.0 && length.is_finite()) || self.steps == MOST_STEPS {
            return (Progress::Failed, work);
        }
        blend(&mut self.correction, 1.0, &self.direction, length);
        blend(&mut self.left, 1.0, push, -length);
        (self.error, self.steps) = (error, self.steps + 1);
        (Progress::Going, work)
    }
}
