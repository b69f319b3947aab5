//! Linear buckling: the mode with the largest ratio of geometric stiffness to elastic stiffness.
//!
//! It is found by LOBPCG, Knyazev's locally optimal preconditioned conjugate gradients (SIAM J. Sci. Comput. 23, 2001).

use std::f64::consts::PI;

use glam::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Buckling;
use super::block::{Vec6, ZERO, axpby, dot, from_parts, to_parts};
use super::frame::Structure;
use super::system::System;
use crate::Rng;

/// The search is skipped unless a cantilever as tall as the frame, made of its worst link, would exceed this fraction
/// of its Euler load.
const SCREENING_THRESHOLD: f64 = 0.5;
/// The search ends when this many more steps like the last would still leave it under `SAFE_LOAD`.
const EXTRAPOLATION_STEPS: f64 = 20.0;
const SAFE_LOAD: f64 = 0.5;
/// The search also ends when a step changes the eigenvalue by less than this fraction.
const TOLERANCE: f64 = 3e-4;
const STEPS: std::ops::Range<u32> = 4..200;

/// A displacement, with the elastic forces that resist it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Mode {
    displacement: Vec<Vec6>,
    forces: Vec<Vec6>,
}

impl Mode {
    fn axpby(&mut self, own_scale: f64, other: &Mode, other_scale: f64) {
        axpby(&mut self.displacement, own_scale, &other.displacement, other_scale);
        axpby(&mut self.forces, own_scale, &other.forces, other_scale);
    }

    /// Gram-Schmidt against `others` in the energy norm. The result has unit energy, or is zero if too little remains.
    fn orthonormalize(&mut self, others: &[&Mode]) {
        let before = dot(&self.displacement, &self.forces);
        others.iter().for_each(|other| self.axpby(1.0, other, -dot(&self.displacement, &other.forces)));
        let energy = dot(&self.displacement, &self.forces);
        let by = if energy > before * 1e-12 && energy > 0.0 { 1.0 / energy.sqrt() } else { 0.0 };
        [&mut self.displacement, &mut self.forces].into_iter().flatten().flatten().for_each(|value| *value *= by);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BucklingSearch {
    /// Each vertex's geometric stiffness: the destabilising torque per radian of its rotation.
    geometric_stiffness: Vec<DMat3>,
    best: Mode,
    preconditioned: Mode,
    direction: Mode,
    residual: Vec<Vec6>,
    load: f64,
    steps: u32,
}

impl BucklingSearch {
    /// Starts a search; `None` if the frame is too stocky or too lightly compressed to buckle.
    pub fn new(system: &System, structure: &Structure) -> Option<BucklingSearch> {
        let count = system.matrix.graph.vertices();
        let (mut geometric_stiffness, mut worst) = (vec![DMat3::ZERO; count], 0.0f64);
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &index in system.links.iter().filter(|&&link| structure.is_active(link as usize)) {
            let (link, beam) = (&structure.links[index as usize], structure.beam(index as usize));
            let force = structure.internal_forces[index as usize].0.as_dvec3();
            worst = worst.max(-force.dot(link.section.normal.as_dvec3()) / beam.flexural_rigidity);
            for (node, force) in link.nodes.into_iter().zip([force, -force]) {
                let center = structure.nodes[node as usize].center;
                (low, high) = (low.min(center), high.max(center));
                let arm = beam.point - center.as_dvec3();
                let outer = DMat3::from_cols(arm * force.x, arm * force.y, arm * force.z);
                let own = (outer + outer.transpose()) * 0.5 - DMat3::IDENTITY * force.dot(arm);
                geometric_stiffness[system.vertices[node as usize] as usize] += own;
            }
        }
        geometric_stiffness[0] = DMat3::ZERO;
        let effective_length = 2.0 * f64::from(low.distance(high)) / PI;
        if worst == 0.0 || worst * effective_length * effective_length < SCREENING_THRESHOLD {
            return None;
        }
        // A common direction makes long members start bent, and a little noise keeps symmetry from hiding a mode.
        let mut rng = Rng::new(1);
        let initial_load = |geometric_stiffness: &DMat3| {
            let rotation = DVec3::new(1.0, 0.9, 0.8) + rng.direction().as_dvec3();
            from_parts(
                DVec3::ZERO,
                rotation
                    * (geometric_stiffness.x_axis.x + geometric_stiffness.y_axis.y + geometric_stiffness.z_axis.z)
                        .max(0.0),
            )
        };
        let residual = geometric_stiffness.iter().map(initial_load).collect();
        let best = Mode { displacement: vec![ZERO; count], forces: vec![ZERO; count] };
        Some(BucklingSearch {
            geometric_stiffness,
            preconditioned: best.clone(),
            direction: best.clone(),
            best,
            residual,
            load: 0.0,
            steps: 0,
        })
    }

    /// Whether it is for a system of this many vertices, and has steps left.
    pub fn fits(&self, vertices: usize) -> bool {
        let modes = [&self.best, &self.preconditioned, &self.direction];
        let mut lengths = modes.into_iter().flat_map(|mode| [mode.displacement.len(), mode.forces.len()]);
        let own = [self.geometric_stiffness.len(), self.residual.len()];
        own == [vertices; 2] && lengths.all(|length| length == vertices) && self.steps < STEPS.end
    }

    /// Runs one iteration. Returns whether the search has ended, and the work done.
    pub fn step(&mut self, system: &mut System) -> (bool, u64) {
        let work = system.multigrid.precondition(&system.matrix, &self.residual, &mut self.preconditioned.displacement);
        system.matrix.apply(&self.preconditioned.displacement, &mut self.preconditioned.forces);
        self.preconditioned.orthonormalize(&[&self.best]);
        self.direction.orthonormalize(&[&self.best, &self.preconditioned]);
        let mut projected = DMat3::ZERO;
        for (vertex, geometric_stiffness) in self.geometric_stiffness.iter().enumerate() {
            let [a, b, c] =
                [&self.best, &self.preconditioned, &self.direction].map(|mode| to_parts(&mode.displacement[vertex]).1);
            let rotations = DMat3::from_cols(a, b, c);
            projected += rotations.transpose() * *geometric_stiffness * rotations;
        }
        let (load, ritz_vector) =
            if self.steps == 0 { (projected.y_axis.y, DVec3::Y) } else { largest_eigenpair(projected) };
        self.direction.axpby(ritz_vector.z, &self.preconditioned, ritz_vector.y);
        self.best.axpby(ritz_vector.x, &self.direction, 1.0);
        for ((residual, geometric_stiffness), displacement) in
            self.residual.iter_mut().zip(&self.geometric_stiffness).zip(&self.best.displacement)
        {
            *residual = from_parts(DVec3::ZERO, *geometric_stiffness * to_parts(displacement).1);
        }
        axpby(&mut self.residual, 1.0, &self.best.forces, -load);

        let gain = (load - self.load).abs();
        (self.load, self.steps) = (load, self.steps + 1);
        let has_converged = gain <= TOLERANCE * load || load + EXTRAPOLATION_STEPS * gain < SAFE_LOAD;
        let ends = !load.is_finite() || self.steps >= STEPS.end || self.steps >= STEPS.start && has_converged;
        (ends, work + 3 * system.matrix.size())
    }

    pub fn result(&self, system: &System, structure: &Structure) -> Option<Buckling> {
        let mut forces = vec![ZERO; system.links.len()];
        System::add_edge_forces(&system.matrix, &self.best.displacement, &mut forces);
        let bending = |(edge, force)| {
            let ((force, moment), link) = (system.at_section(structure, edge, force), system.links[edge]);
            let stress = structure.links[link as usize].section.stress(force, moment);
            (stress.tension + stress.compression, link)
        };
        let (_, link) = forces.iter().enumerate().map(bending).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let load = self.load as f32;
        (load > 0.0 && load.is_finite()).then_some(Buckling { load, link })
    }
}

/// The greatest eigenvalue of a symmetric matrix and its vector, by Jacobi's rotations.
fn largest_eigenpair(mut matrix: DMat3) -> (f64, DVec3) {
    let mut vectors = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(18) {
        let (sin, cos) = libm::sincos(libm::atan2(2.0 * matrix.col(p)[q], matrix.col(p)[p] - matrix.col(q)[q]) / 2.0);
        let mut rotation = DMat3::IDENTITY;
        (rotation.col_mut(p)[p], rotation.col_mut(p)[q], rotation.col_mut(q)[p], rotation.col_mut(q)[q]) =
            (cos, sin, -sin, cos);
        (matrix, vectors) = (rotation.transpose() * matrix * rotation, vectors * rotation);
    }
    // Each rotation leaves the greater of its two values first.
    (matrix.x_axis.x, vectors.x_axis)
}
