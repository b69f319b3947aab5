//! Which parts hold which, and what comes loose when a link is cut.

use std::collections::VecDeque;
use std::mem;

use smallvec::SmallVec;

/// One end's view of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The node at the other end.
    pub node: u32,
    /// The edge that leads there.
    pub edge: u32,
}

/// An undirected multigraph whose nodes and edges are indices chosen by the caller.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Six links inline: a box in a lattice allocates nothing.
    rows: Vec<SmallVec<[Link; 6]>>,
    /// The search that reached each node. All `UNSEEN` outside [`Graph::split`].
    seen_by: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Graph {
    /// Joins two nodes.
    pub fn link(&mut self, a: u32, b: u32, edge: u32) {
        self.grow(a.max(b));
        self.rows[a as usize].push(Link { node: b, edge });
        self.rows[b as usize].push(Link { node: a, edge });
    }

    /// Adds one end of an edge, to build a graph again with each node's links in their old order.
    pub fn attach(&mut self, node: u32, link: Link) {
        self.grow(node);
        self.rows[node as usize].push(link);
    }

    /// Removes an edge, if it is there. The remaining links keep their order.
    pub fn unlink(&mut self, a: u32, b: u32, edge: u32) {
        for (from, node) in [(a, b), (b, a)] {
            if let Some(row) = self.rows.get_mut(from as usize) {
                row.retain(|link| *link != Link { node, edge });
            }
        }
    }

    /// The links of a node; none if it was never linked.
    pub fn neighbours(&self, node: u32) -> &[Link] {
        self.rows.get(node as usize).map_or(&[], |row| row)
    }

    /// Finds every island but one, each with its nodes in ascending order.
    ///
    /// `seeds` are the surviving nodes of one formerly connected structure that lost an edge. A search grows from
    /// each in turn, searches that meet become one, and the last still running is abandoned. So the cost follows the
    /// cut and what fell off, not the structure. The island left out is usually the largest, but need not be.
    pub fn split(&mut self, seeds: &[u32]) -> Vec<Vec<u32>> {
        let mut searches = Searches::default();
        let mut visited = Vec::new();
        for &seed in seeds {
            self.grow(seed);
            if self.seen_by[seed as usize] == UNSEEN {
                self.seen_by[seed as usize] = searches.start(seed);
                visited.push(seed);
            }
        }

        let mut turns: VecDeque<u32> = (0..searches.running as u32).collect();
        let mut island_of = vec![None; searches.running];
        let mut islands = Vec::new();
        while searches.running > 1 {
            let Some(search) = turns.pop_front() else { break };
            if searches.leader(search) != search {
                continue;
            }
            let Some(node) = searches.frontiers[search as usize].pop_front() else {
                island_of[search as usize] = Some(islands.len());
                islands.push(Vec::new());
                searches.running -= 1;
                continue;
            };
            for link in &self.rows[node as usize] {
                let seen_by = &mut self.seen_by[link.node as usize];
                if *seen_by == UNSEEN {
                    *seen_by = search;
                    visited.push(link.node);
                    searches.frontiers[search as usize].push_back(link.node);
                } else {
                    searches.absorb(search, *seen_by);
                }
            }
            turns.push_back(search);
        }

        for node in visited {
            let search = searches.leader(mem::replace(&mut self.seen_by[node as usize], UNSEEN));
            if let Some(island) = island_of[search as usize] {
                islands[island].push(node);
            }
        }
        islands.iter_mut().for_each(|island| island.sort_unstable());
        islands
    }

    fn grow(&mut self, node: u32) {
        if node as usize >= self.rows.len() {
            self.rows.resize_with(node as usize + 1, SmallVec::new);
            self.seen_by.resize(node as usize + 1, UNSEEN);
        }
    }
}

/// Breadth-first searches in a union-find: only a leader has a frontier.
#[derive(Default)]
struct Searches {
    leaders: Vec<u32>,
    frontiers: Vec<VecDeque<u32>>,
    running: usize,
}

impl Searches {
    fn start(&mut self, seed: u32) -> u32 {
        let search = self.leaders.len() as u32;
        self.leaders.push(search);
        self.frontiers.push(VecDeque::from([seed]));
        self.running += 1;
        search
    }

    fn leader(&mut self, mut search: u32) -> u32 {
        while self.leaders[search as usize] != search {
            let above = self.leaders[self.leaders[search as usize] as usize];
            self.leaders[search as usize] = above;
            search = above;
        }
        search
    }

    fn absorb(&mut self, leader: u32, other: u32) {
        let other = self.leader(other);
        if other == leader {
            return;
        }
        self.leaders[other as usize] = leader;
        self.running -= 1;
        let mut shorter = mem::take(&mut self.frontiers[other as usize]);
        let longer = &mut self.frontiers[leader as usize];
        if longer.len() < shorter.len() {
            mem::swap(longer, &mut shorter);
        }
        longer.append(&mut shorter);
    }
}
