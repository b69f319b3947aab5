//! The preconditioner: ever coarser networks, down to the first that is cheap to factorise.

use std::ops::ControlFlow;

use super::block::{Block, Six, ZERO, add};
use super::coarsen::coarsen;
use super::factor::Factor;
use super::network::Network;
use super::order::{Ordering, STRIDE};

/// Block products that any factorisation may take.
const ALWAYS: u64 = 1500;
/// More, for each edge of the finest network. Plates and frames gain much from an exact coarse level, and solids little.
const THIN: u64 = 30;
const SOLID: u64 = 2;

#[derive(Clone, Debug)]
struct Level {
    compliances: Vec<Block>,
    /// Each vertex's vertex in `coarser`.
    clusters: Vec<u32>,
    coarser: Network,
    left: Vec<Six>,
    coarse_loads: Vec<Six>,
    coarse_motion: Vec<Six>,
}

#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    levels: Vec<Level>,
    factor: Option<Factor>,
    ordering: Option<Ordering>,
}

/// For each level of a frame, the edges that it had when it last proved too dear to factorise. It is not tried again
/// until it has lost a fifth of them.
#[derive(Clone, Debug, Default)]
pub struct TooDear(Vec<usize>);

impl Hierarchy {
    pub fn is_ready(&self) -> bool {
        self.factor.as_ref().is_some_and(Factor::is_ready)
    }

    /// Takes one step towards being ready, and returns the work.
    pub fn prepare(&mut self, finest: &Network, too_dear: &mut TooDear) -> u64 {
        if let Some(factor) = &mut self.factor {
            return factor.eliminate();
        }
        let network = self.levels.last().map_or(finest, |level| &level.coarser);
        let vertices = network.graph.vertices();
        let is_solid = finest.graph.vertices() > 200 && 2 * finest.springs.len() > 5 * finest.graph.vertices();
        let (depth, edges) = (self.levels.len(), network.springs.len());
        if let Some(ordering) = &mut self.ordering {
            let (ControlFlow::Break(order), work) = ordering.step() else { return STRIDE };
            (self.ordering, self.factor) = (None, order.map(|order| Factor::new(network, order)));
            if self.factor.is_none() {
                too_dear.0.resize(too_dear.0.len().max(depth + 1), 0);
                too_dear.0[depth] = edges;
            }
            return work + self.factor.as_ref().map_or(0, Factor::size);
        }
        let has_failed = too_dear.0.get(depth).is_some_and(|&then| then > 0 && 5 * edges > 4 * then);
        if !(has_failed || is_solid && depth == 0) {
            let each = if is_solid { SOLID } else { THIN };
            self.ordering = Some(Ordering::new(&network.graph, ALWAYS + each * finest.springs.len() as u64));
            return 3 * edges as u64;
        }
        let (compliances, (coarser, clusters)) = (network.compliances(), coarsen(network));
        let (left, coarse_loads) = (vec![ZERO; vertices], vec![ZERO; coarser.graph.vertices()]);
        let work = 8 * network.size();
        let coarse_motion = coarse_loads.clone();
        self.levels.push(Level { compliances, clusters, coarser, left, coarse_loads, coarse_motion });
        work
    }

    /// Roughly the motion under `loads`, as a symmetric, positive function of them. Returns the work.
    pub fn estimate(&mut self, finest: &Network, loads: &[Six], motion: &mut [Six]) -> u64 {
        self.factor.as_mut().map_or(0, |factor| cycle(finest, &mut self.levels, factor, loads, motion))
    }
}

fn cycle(network: &Network, levels: &mut [Level], factor: &mut Factor, loads: &[Six], motion: &mut [Six]) -> u64 {
    let Some((level, deeper)) = levels.split_first_mut() else {
        factor.solve(loads, motion);
        return factor.size();
    };
    network.relax_up(&level.compliances, loads, motion, &mut level.left);
    level.coarse_loads.fill(ZERO);
    for (left, &cluster) in level.left.iter().zip(&level.clusters) {
        let sum = &mut level.coarse_loads[cluster as usize];
        *sum = add(sum, left);
    }
    let work = cycle(&level.coarser, deeper, factor, &level.coarse_loads, &mut level.coarse_motion);
    for (own, &cluster) in motion.iter_mut().zip(&level.clusters) {
        *own = add(own, &level.coarse_motion[cluster as usize]);
    }
    level.left.copy_from_slice(loads);
    network.relax_down(&level.compliances, &mut level.left, motion);
    work + 3 * network.size() / 2
}
