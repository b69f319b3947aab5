//! A graph whose edges are springs. Vertex 0 is the ground, which never moves.

use std::ops::Range;

use super::block::{Block, EMPTY, Six, ZERO, accumulate, add, fetch, invert, sub, times};
use crate::wide::wide;

/// Vertices whose blocks are fetched at once in a falling sweep.
const AHEAD: usize = 64;
/// In a map of edges, one that has gone.
pub const GONE: u32 = u32::MAX;

/// Each edge is listed once, under its higher vertex.
#[derive(Clone, Debug)]
pub struct Graph {
    starts: Vec<u32>,
    /// Each edge's lower vertex.
    pub lower: Vec<u32>,
}

impl Graph {
    /// Also gives, for each edge, which of `pairs` it is. A pair of equal vertices makes none.
    pub fn new(vertices: usize, pairs: &[[u32; 2]]) -> (Graph, Vec<u32>) {
        let mut starts = vec![0u32; vertices + 2];
        pairs.iter().filter(|[a, b]| a != b).for_each(|&[a, b]| starts[a.max(b) as usize + 2] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut lower = vec![0; starts[vertices + 1] as usize];
        let mut sources = lower.clone();
        for (source, &[a, b]) in pairs.iter().enumerate().filter(|(_, [a, b])| a != b) {
            let next = &mut starts[a.max(b) as usize + 1];
            (lower[*next as usize], sources[*next as usize]) = (a.min(b), source as u32);
            *next += 1;
        }
        starts.pop();
        (Graph { starts, lower }, sources)
    }

    /// With the ground.
    pub fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn under(&self, vertex: usize) -> Range<usize> {
        self.starts[vertex] as usize..self.starts[vertex + 1] as usize
    }

    /// Calls `visit` with each edge, its lower vertex and its higher one.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for high in 1..self.vertices() {
            for edge in self.under(high) {
                visit(edge, self.lower[edge] as usize, high);
            }
        }
    }

    /// The graph of the groups, and the edge of it that each of these edges becomes.
    pub fn contract(&self, groups: &[u32], count: usize) -> (Graph, Vec<u32>) {
        let mut pairs = Vec::with_capacity(self.lower.len());
        self.for_each(|_, low, high| pairs.push([groups[low], groups[high]]));
        let (parallel, sources) = Graph::new(count, &pairs);
        let mut merged = Graph { starts: vec![0], lower: Vec::new() };
        let (mut latest, mut edges) = (vec![GONE; count], vec![GONE; pairs.len()]);
        for high in 0..count {
            let start = merged.lower.len() as u32;
            for edge in parallel.under(high) {
                let low = parallel.lower[edge];
                let latest = &mut latest[low as usize];
                if *latest == GONE || *latest < start {
                    *latest = merged.lower.len() as u32;
                    merged.lower.push(low);
                }
                edges[sources[edge] as usize] = *latest;
            }
            merged.starts.push(merged.lower.len() as u32);
        }
        (merged, edges)
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    pub graph: Graph,
    /// One for each edge; symmetric.
    pub springs: Vec<Block>,
}

impl Network {
    /// Edges and vertices: what a pass over it costs.
    pub fn size(&self) -> u64 {
        (self.springs.len() + self.graph.vertices()) as u64
    }

    #[inline(always)]
    fn under(&self, vertex: usize) -> impl Iterator<Item = (usize, &Block)> {
        let edges = self.graph.under(vertex);
        self.graph.lower[edges.clone()].iter().map(|&low| low as usize).zip(&self.springs[edges])
    }

    /// The forces that hold the vertices at `motion`.
    pub fn apply(&self, motion: &[Six], forces: &mut [Six]) {
        wide!({
            for high in 1..motion.len() {
                let (own, mut sum) = (motion[high], ZERO);
                for (low, spring) in self.under(high) {
                    let force = times(spring, &sub(&own, &motion[low]));
                    sum = add(&sum, &force);
                    forces[low] = sub(&forces[low], &force);
                }
                forces[high] = sum;
            }
            forces[0] = ZERO;
        })
    }

    /// How each vertex yields while its neighbours are held.
    pub fn compliances(&self) -> Vec<Block> {
        let mut sums = vec![EMPTY; self.graph.vertices()];
        wide!({
            for high in 1..sums.len() {
                for (low, spring) in self.under(high) {
                    accumulate(&mut sums[low], spring, 1.0);
                    accumulate(&mut sums[high], spring, 1.0);
                }
            }
            for sum in &mut sums[1..] {
                *sum = invert(sum);
            }
        });
        sums
    }

    /// From rest, lets each vertex in rising order yield to `loads` (Gauss-Seidel). Gives what is left unbalanced.
    pub fn relax_up(&self, compliances: &[Block], loads: &[Six], motion: &mut [Six], left: &mut [Six]) {
        wide!({
            for high in 1..loads.len() {
                let mut sum = loads[high];
                for (low, spring) in self.under(high) {
                    sum = add(&sum, &times(spring, &motion[low]));
                }
                let own = times(&compliances[high], &sum);
                (motion[high], left[high]) = (own, ZERO);
                for (low, spring) in self.under(high) {
                    left[low] = add(&left[low], &times(spring, &own));
                }
            }
            left[0] = ZERO;
        })
    }

    /// The same from `motion`, in falling order. It uses up `loads`.
    pub fn relax_down(&self, compliances: &[Block], loads: &mut [Six], motion: &mut [Six]) {
        wide!({
            for high in (1..loads.len()).rev() {
                if high % AHEAD == 0 {
                    fetch(&self.springs[self.graph.under(high - AHEAD).start..self.graph.under(high).start]);
                    fetch(&compliances[high - AHEAD..high]);
                }
                let mut sum = ZERO;
                for (low, spring) in self.under(high) {
                    sum = add(&sum, &times(spring, &motion[low]));
                }
                let own = times(&compliances[high], &add(&sum, &loads[high]));
                motion[high] = own;
                for (low, spring) in self.under(high) {
                    loads[low] = add(&loads[low], &times(spring, &own));
                }
            }
        })
    }
}
