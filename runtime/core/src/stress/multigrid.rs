//! The multigrid preconditioner: ever coarser matrices, down to the first that is cheap to factorise.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::block::{Mat6, Vec6, ZERO, add};
use super::cholesky::Cholesky;
use super::coarsen::coarsen;
use super::matrix::StiffnessMatrix;
use super::order::{MinimumDegree, WORK_PER_STEP};

/// Block products that any factorisation may take.
const BASE_FACTOR_BUDGET: u64 = 1500;
/// Further block products for each edge of the finest level. Plates and frames gain much from an exact coarse level,
/// and solids little.
const THIN_BUDGET_PER_EDGE: u64 = 30;
const SOLID_BUDGET_PER_EDGE: u64 = 2;

#[derive(Clone, Debug)]
struct Level {
    inverse_diagonal: Vec<Mat6>,
    /// Each vertex's vertex in `coarser`.
    aggregates: Vec<u32>,
    coarser: StiffnessMatrix,
    residual: Vec<Vec6>,
    coarse_loads: Vec<Vec6>,
    coarse_displacement: Vec<Vec6>,
}

#[derive(Clone, Debug, Default)]
pub struct Multigrid {
    levels: Vec<Level>,
    factor: Option<Cholesky>,
    ordering: Option<MinimumDegree>,
    pub setup: Setup,
}

/// How far a multigrid has been set up, and what had failed when that began.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    steps: u64,
    failed_factorizations: FailedFactorizations,
}

/// For each level, its number of edges when it last proved too expensive to factorise. It is not tried again until it
/// has lost a fifth of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FailedFactorizations(Vec<u32>);

impl Multigrid {
    pub fn is_ready(&self) -> bool {
        self.factor.as_ref().is_some_and(Cholesky::is_ready)
    }

    pub fn has_levels(&self) -> bool {
        !self.levels.is_empty()
    }

    /// Has the finest level's sweeps follow a change to some of its edges. The coarser levels stay a fair approximation.
    pub fn follow(&mut self, finest: &StiffnessMatrix) {
        self.levels.iter_mut().take(1).for_each(|level| level.inverse_diagonal = finest.inverse_diagonal());
    }

    /// Takes the steps that another multigrid took on the same matrix.
    pub fn repeat(&mut self, finest: &StiffnessMatrix, Setup { steps, mut failed_factorizations }: Setup) {
        while self.setup.steps < steps && !self.is_ready() {
            self.setup_step(finest, &mut failed_factorizations);
        }
    }

    /// Takes one step towards being ready, and returns the work.
    pub fn setup_step(&mut self, finest: &StiffnessMatrix, failed_factorizations: &mut FailedFactorizations) -> u64 {
        if self.setup.steps == 0 {
            self.setup.failed_factorizations = failed_factorizations.clone();
        }
        self.setup.steps += 1;
        if let Some(factor) = &mut self.factor {
            return factor.eliminate();
        }
        let matrix = self.levels.last().map_or(finest, |level| &level.coarser);
        let vertices = matrix.graph.vertices();
        let is_solid = finest.graph.vertices() > 200 && 2 * finest.stiffnesses.len() > 5 * finest.graph.vertices();
        let (depth, edges) = (self.levels.len(), matrix.stiffnesses.len());
        if let Some(ordering) = &mut self.ordering {
            let (ControlFlow::Break(order), work) = ordering.step() else { return WORK_PER_STEP };
            (self.ordering, self.factor) = (None, order.map(|order| Cholesky::new(matrix, order)));
            if self.factor.is_none() {
                failed_factorizations.0.resize(failed_factorizations.0.len().max(depth + 1), 0);
                failed_factorizations.0[depth] = edges as u32;
            }
            return work + self.factor.as_ref().map_or(0, Cholesky::size);
        }
        let has_failed = failed_factorizations
            .0
            .get(depth)
            .is_some_and(|&failed_edges| failed_edges > 0 && 5 * edges > 4 * failed_edges as usize);
        if !(has_failed || is_solid && depth == 0) {
            let per_edge = if is_solid { SOLID_BUDGET_PER_EDGE } else { THIN_BUDGET_PER_EDGE };
            self.ordering = Some(MinimumDegree::new(
                &matrix.graph,
                BASE_FACTOR_BUDGET + per_edge * finest.stiffnesses.len() as u64,
            ));
            return 3 * edges as u64;
        }
        let (inverse_diagonal, (coarser, aggregates)) = (matrix.inverse_diagonal(), coarsen(matrix));
        let (residual, coarse_loads) = (vec![ZERO; vertices], vec![ZERO; coarser.graph.vertices()]);
        let work = 8 * matrix.size();
        let coarse_displacement = coarse_loads.clone();
        self.levels.push(Level { inverse_diagonal, aggregates, coarser, residual, coarse_loads, coarse_displacement });
        work
    }

    /// Applies one V-cycle, a symmetric positive definite approximation of the displacement under `loads`. Returns the
    /// work.
    pub fn precondition(&mut self, finest: &StiffnessMatrix, loads: &[Vec6], displacement: &mut [Vec6]) -> u64 {
        self.factor.as_mut().map_or(0, |factor| v_cycle(finest, &mut self.levels, factor, loads, displacement))
    }
}

fn v_cycle(
    matrix: &StiffnessMatrix,
    levels: &mut [Level],
    factor: &mut Cholesky,
    loads: &[Vec6],
    displacement: &mut [Vec6],
) -> u64 {
    let Some((level, deeper)) = levels.split_first_mut() else {
        factor.solve(loads, displacement);
        return factor.size();
    };
    matrix.gauss_seidel_forward(&level.inverse_diagonal, loads, displacement, &mut level.residual);
    level.coarse_loads.fill(ZERO);
    for (residual, &aggregate) in level.residual.iter().zip(&level.aggregates) {
        let sum = &mut level.coarse_loads[aggregate as usize];
        *sum = add(sum, residual);
    }
    let work = v_cycle(&level.coarser, deeper, factor, &level.coarse_loads, &mut level.coarse_displacement);
    for (own, &aggregate) in displacement.iter_mut().zip(&level.aggregates) {
        *own = add(own, &level.coarse_displacement[aggregate as usize]);
    }
    level.residual.copy_from_slice(loads);
    matrix.gauss_seidel_backward(&level.inverse_diagonal, &mut level.residual, displacement);
    work + 3 * matrix.size() / 2
}
