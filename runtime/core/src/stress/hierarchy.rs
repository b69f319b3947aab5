//! The preconditioner: ever coarser networks, down to the first that is cheap to factorise.

use super::block::{Block, Six, ZERO, add};
use super::coarsen::coarsen;
use super::factor::{Factor, Order};
use super::network::Network;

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
    /// Whether the coarsest network so far has proved too dear to factorise.
    too_dear: bool,
}

impl Hierarchy {
    pub fn is_ready(&self) -> bool {
        self.factor.as_ref().is_some_and(Factor::is_ready)
    }

    /// Takes one step towards being ready, and returns the work.
    pub fn prepare(&mut self, finest: &Network) -> u64 {
        if let Some(factor) = &mut self.factor {
            return factor.eliminate();
        }
        let network = self.levels.last().map_or(finest, |level| &level.coarser);
        let vertices = network.graph.vertices();
        let is_solid = finest.graph.vertices() > 200 && 2 * finest.springs.len() > 5 * finest.graph.vertices();
        if !(self.too_dear || is_solid && self.levels.is_empty()) {
            let each = if is_solid { SOLID } else { THIN };
            let (order, work) = Order::find(&network.graph, ALWAYS + each * finest.springs.len() as u64);
            self.factor = order.map(|order| Factor::new(network, order));
            self.too_dear = self.factor.is_none();
            return work + self.factor.as_ref().map_or(0, Factor::size);
        }
        let (compliances, (coarser, clusters)) = (network.compliances(), coarsen(network));
        let (left, coarse_loads) = (vec![ZERO; vertices], vec![ZERO; coarser.graph.vertices()]);
        let work = 8 * network.size();
        let coarse_motion = coarse_loads.clone();
        self.levels.push(Level { compliances, clusters, coarser, left, coarse_loads, coarse_motion });
        self.too_dear = false;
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
