//! Linear buckling: the motion whose loss of stiffness under load is the largest share of its elastic stiffness.
//!
//! It is found by Knyazev's locally optimal preconditioned conjugate gradients (SIAM J. Sci. Comput. 23, 2001).

use std::f64::consts::PI;

use glam::{DMat3, DVec3, Vec3};

use super::Buckling;
use super::block::{Six, ZERO, blend, dot, halves, join};
use super::frame::Parts;
use super::system::System;
use crate::Rng;

/// No search is made unless a mast as tall as the frame, of its worst link, would be past this share of buckling.
const SCREEN: f64 = 0.5;
/// The search ends when this many more steps like the last would still leave it under `SAFE`.
const HORIZON: f64 = 20.0;
const SAFE: f64 = 0.5;
/// Or when a step gains less than this share.
const SETTLED: f64 = 3e-4;
const STEPS: std::ops::Range<u32> = 4..200;

/// A motion, with the elastic forces that resist it.
#[derive(Clone, Debug)]
struct Mode {
    motion: Vec<Six>,
    forces: Vec<Six>,
}

impl Mode {
    fn blend(&mut self, keep: f64, other: &Mode, take: f64) {
        blend(&mut self.motion, keep, &other.motion, take);
        blend(&mut self.forces, keep, &other.forces, take);
    }

    /// Leaves what is not in `others`, at unit energy; or nothing, if that is too little to trust.
    fn separate(&mut self, others: &[&Mode]) {
        let before = dot(&self.motion, &self.forces);
        others.iter().for_each(|other| self.blend(1.0, other, -dot(&self.motion, &other.forces)));
        let energy = dot(&self.motion, &self.forces);
        let by = if energy > before * 1e-12 && energy > 0.0 { 1.0 / energy.sqrt() } else { 0.0 };
        [&mut self.motion, &mut self.forces].into_iter().flatten().flatten().for_each(|value| *value *= by);
    }
}

#[derive(Clone, Debug)]
pub struct Search {
    /// The torque with which the forces on a vertex turn it further, for each radian that it has turned.
    tipping: Vec<DMat3>,
    best: Mode,
    fresh: Mode,
    trend: Mode,
    left: Vec<Six>,
    load: f64,
    steps: u32,
}

impl Search {
    /// `None` if the frame is too stocky or too lightly pressed to buckle.
    pub fn new(system: &System, parts: &Parts) -> Option<Search> {
        let count = system.network.graph.vertices();
        let (mut tipping, mut worst) = (vec![DMat3::ZERO; count], 0.0f64);
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for &index in &system.links {
            let (link, spring) = (&parts.links[index as usize], parts.spring(index as usize));
            let force = parts.carried[index as usize].0.as_dvec3();
            worst = worst.max(-force.dot(link.section.normal.as_dvec3()) / spring.rigidity);
            for (node, force) in link.nodes.into_iter().zip([force, -force]) {
                let center = parts.nodes[node as usize].center;
                (low, high) = (low.min(center), high.max(center));
                let arm = spring.point - center.as_dvec3();
                let outer = DMat3::from_cols(arm * force.x, arm * force.y, arm * force.z);
                let own = (outer + outer.transpose()) * 0.5 - DMat3::IDENTITY * force.dot(arm);
                tipping[system.vertices[node as usize] as usize] += own;
            }
        }
        tipping[0] = DMat3::ZERO;
        let reach = 2.0 * f64::from(low.distance(high)) / PI;
        if worst == 0.0 || worst * reach * reach < SCREEN {
            return None;
        }
        // One way for all, so that long members start bent, and a little noise, so that no mode is missed by symmetry.
        let mut rng = Rng::new(1);
        let nudge = |tipping: &DMat3| {
            let turn = DVec3::new(1.0, 0.9, 0.8) + rng.direction().as_dvec3();
            join(DVec3::ZERO, turn * (tipping.x_axis.x + tipping.y_axis.y + tipping.z_axis.z).max(0.0))
        };
        let left = tipping.iter().map(nudge).collect();
        let best = Mode { motion: vec![ZERO; count], forces: vec![ZERO; count] };
        Some(Search { tipping, fresh: best.clone(), trend: best.clone(), best, left, load: 0.0, steps: 0 })
    }

    /// Whether it has ended, and the work.
    pub fn step(&mut self, system: &mut System) -> (bool, u64) {
        let work = system.hierarchy.estimate(&system.network, &self.left, &mut self.fresh.motion);
        system.network.apply(&self.fresh.motion, &mut self.fresh.forces);
        self.fresh.separate(&[&self.best]);
        self.trend.separate(&[&self.best, &self.fresh]);
        let mut small = DMat3::ZERO;
        for (vertex, tipping) in self.tipping.iter().enumerate() {
            let [a, b, c] = [&self.best, &self.fresh, &self.trend].map(|mode| halves(&mode.motion[vertex]).1);
            let turns = DMat3::from_cols(a, b, c);
            small += turns.transpose() * *tipping * turns;
        }
        let (load, mix) = if self.steps == 0 { (small.y_axis.y, DVec3::Y) } else { greatest(small) };
        self.trend.blend(mix.z, &self.fresh, mix.y);
        self.best.blend(mix.x, &self.trend, 1.0);
        for ((left, tipping), motion) in self.left.iter_mut().zip(&self.tipping).zip(&self.best.motion) {
            *left = join(DVec3::ZERO, *tipping * halves(motion).1);
        }
        blend(&mut self.left, 1.0, &self.best.forces, -load);

        let gain = (load - self.load).abs();
        (self.load, self.steps) = (load, self.steps + 1);
        let is_clear = gain <= SETTLED * load || load + HORIZON * gain < SAFE;
        let ends = !load.is_finite() || self.steps >= STEPS.end || self.steps >= STEPS.start && is_clear;
        (ends, work + 3 * system.network.size())
    }

    pub fn result(&self, system: &System, parts: &Parts) -> Option<Buckling> {
        let mut forces = vec![ZERO; system.links.len()];
        System::strain(&system.network, &self.best.motion, &mut forces);
        let bending = |(edge, force)| {
            let ((force, moment), link) = (system.at_section(parts, edge, force), system.links[edge]);
            let stress = parts.links[link as usize].section.stress(force, moment);
            (stress.tension + stress.compression, link)
        };
        let (_, link) = forces.iter().enumerate().map(bending).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let load = self.load as f32;
        (load > 0.0 && load.is_finite()).then_some(Buckling { load, link })
    }
}

/// The greatest eigenvalue of a symmetric matrix and its vector, by Jacobi's rotations.
fn greatest(mut matrix: DMat3) -> (f64, DVec3) {
    let mut vectors = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(18) {
        let (sin, cos) = libm::sincos(libm::atan2(2.0 * matrix.col(p)[q], matrix.col(p)[p] - matrix.col(q)[q]) / 2.0);
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(p)[q], turn.col_mut(q)[p], turn.col_mut(q)[q]) = (cos, sin, -sin, cos);
        (matrix, vectors) = (turn.transpose() * matrix * turn, vectors * turn);
    }
    // Each rotation leaves the greater of its two values first.
    (matrix.x_axis.x, vectors.x_axis)
}
