//! Gathers vertices into rigid clusters, by pairing them three times (Notay, ETNA 37, 2010).

use super::block::{EMPTY, accumulate};
use super::network::{GONE, Graph, Network};
use crate::wide::wide;

const PAIRINGS: usize = 3;
/// Two groups pair only if the spring between them is at least this share of their own stiffness in series.
const WEAKEST: f64 = 0.17;
/// A cluster is about twice as long as its members, so the springs between clusters act over twice the length.
const SOFTENING: f64 = 0.55;

/// The network of the clusters, and the cluster of each vertex.
pub fn coarsen(network: &Network) -> (Network, Vec<u32>) {
    let mut graph = network.graph.clone();
    let mut strengths: Vec<f64> = network.springs.iter().map(|k| k[0][0] + k[1][1] + k[2][2]).collect();
    let mut totals = vec![0.0; graph.vertices()];
    graph.for_each(|edge, low, high| [low, high].iter().for_each(|&end| totals[end] += strengths[edge]));
    let mut clusters: Vec<u32> = (0..graph.vertices() as u32).collect();
    let mut edges: Vec<u32> = (0..strengths.len() as u32).collect();
    for pairing in 0..PAIRINGS {
        let mut leaders = pair(&graph, &strengths, &totals);
        let alone = leaders.iter().filter(|&&leader| leader == GONE).count();
        if pairing == 0 && 2 * alone > leaders.len() {
            adopt(&graph, &strengths, &mut leaders);
        }
        let (groups, count) = number(&leaders);
        let (smaller, merged) = graph.contract(&groups, count);
        (strengths, totals) = (sums(&strengths, &merged, smaller.lower.len()), sums(&totals, &groups, count));
        clusters.iter_mut().for_each(|cluster| *cluster = groups[*cluster as usize]);
        edges.iter_mut().filter(|edge| **edge != GONE).for_each(|edge| *edge = merged[*edge as usize]);
        graph = smaller;
    }
    let mut springs = vec![EMPTY; graph.lower.len()];
    wide!({
        for (&edge, spring) in edges.iter().zip(&network.springs) {
            if let Some(sum) = springs.get_mut(edge as usize) {
                accumulate(sum, spring, SOFTENING);
            }
        }
    });
    (Network { graph, springs }, clusters)
}

/// For each vertex, one vertex that stands for its pair; `GONE` if it has none.
fn pair(graph: &Graph, strengths: &[f64], totals: &[f64]) -> Vec<u32> {
    let mut leaders = vec![GONE; graph.vertices()];
    leaders[0] = 0;
    for high in (1..graph.vertices()).rev() {
        if leaders[high] != GONE {
            continue;
        }
        let (mut best, mut most) = (GONE, 0.0);
        for edge in graph.under(high) {
            let (low, strength) = (graph.lower[edge] as usize, strengths[edge]);
            let (a, b) = (totals[low], totals[high]);
            // The margin keeps rounding from breaking ties, which would make ragged clusters of a regular grid.
            if leaders[low] == GONE && strength > most * 1.01 && strength * (a + b) >= WEAKEST * a * b {
                (best, most) = (low as u32, strength);
            }
        }
        if best != GONE {
            (leaders[high], leaders[best as usize]) = (best, best);
        }
    }
    leaders
}

/// Puts each unpaired vertex with its stiffest neighbour, so that even a star shrinks.
fn adopt(graph: &Graph, strengths: &[f64], leaders: &mut [u32]) {
    let mut best = vec![(0.0, 0); leaders.len()];
    graph.for_each(|edge, low, high| {
        for (from, to) in [(low, high), (high, low)] {
            if strengths[edge] > best[from].0 {
                best[from] = (strengths[edge], to);
            }
        }
    });
    for (vertex, &(_, neighbour)) in best.iter().enumerate() {
        if leaders[vertex] == GONE {
            if leaders[neighbour] == GONE {
                leaders[neighbour] = neighbour as u32;
            }
            leaders[vertex] = leaders[neighbour];
        }
    }
}

/// Each vertex's group, in the order of the leaders, and how many there are.
fn number(leaders: &[u32]) -> (Vec<u32>, usize) {
    let leader = |vertex: usize| if leaders[vertex] == GONE { vertex } else { leaders[vertex] as usize };
    let (mut numbers, mut count) = (vec![0; leaders.len()], 0);
    for vertex in (0..leaders.len()).filter(|&vertex| leader(vertex) == vertex) {
        numbers[vertex] = count as u32;
        count += 1;
    }
    ((0..leaders.len()).map(|vertex| numbers[leader(vertex)]).collect(), count)
}

fn sums(values: &[f64], bins: &[u32], count: usize) -> Vec<f64> {
    let mut sums = vec![0.0; count];
    values.iter().zip(bins).filter(|(_, bin)| **bin != GONE).for_each(|(value, &bin)| sums[bin as usize] += value);
    sums
}
