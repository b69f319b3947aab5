use proptest::prelude::*;
use sunder_core::Rng;
use sunder_core::graph::{Graph, Link};

use crate::support::seeded;

/// The island of `start`, by relaxing the edge list until nothing changes.
fn flood(start: u32, edges: &[(u32, u32, u32)]) -> Vec<u32> {
    let mut island = std::collections::BTreeSet::from([start]);
    while let Some(&(a, b, _)) = edges.iter().find(|(a, b, _)| island.contains(a) != island.contains(b)) {
        island.extend([a, b]);
    }
    island.into_iter().collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_split_finds_every_island_but_one(nodes in 2u32..50, extra in 0u32..60, seed: u64) {
        let mut rng = Rng::new(seed);
        let mut edges: Vec<_> = (1..nodes).map(|node| (rng.u32() % node, node, node)).collect();
        edges.extend((0..extra).map(|edge| (rng.u32() % nodes, rng.u32() % nodes, nodes + edge)));
        let mut graph = Graph::default();
        edges.iter().for_each(|&(a, b, edge)| graph.link(a, b, edge));

        while !edges.is_empty() {
            let structure = flood(edges[0].0, &edges);
            let share = rng.unit() * 0.5;
            let cut: Vec<_> = edges.extract_if(.., |edge| structure.contains(&edge.0) && rng.unit() <= share).collect();
            cut.iter().for_each(|&(a, b, edge)| graph.unlink(a, b, edge));
            let seeds: Vec<_> = cut.iter().flat_map(|&(a, b, _)| [a, b]).collect();

            let mut found = graph.split(&seeds);
            for island in &found {
                assert_eq!(*island, flood(island[0], &edges));
            }
            let rest: Vec<_> = structure.iter().copied().filter(|node| !found.iter().any(|it| it.contains(node))).collect();
            assert_eq!(rest, flood(rest[0], &edges));
            found.push(rest);
            assert_eq!(found.concat().len(), structure.len());
        }
    }
}

#[test]
fn the_tip_of_a_long_chain_is_what_falls_off() {
    let mut graph = Graph::default();
    (0..1000).for_each(|node| graph.link(node, node + 1, node));
    graph.unlink(998, 997, 997);
    assert_eq!(graph.neighbours(998), [Link { node: 999, edge: 998 }]);
    assert_eq!(graph.split(&[997, 998]), [[998, 999, 1000]]);
    assert!(graph.neighbours(5000).is_empty());
}
