//! Finding what a change has cut off.
//!
//! The nodes are the components of each chunk, joined across chunk faces. Searches start from every node beside
//! the change and take turns, merging when they meet, and stop once a single one is still going. So the cost is
//! that of the smaller islands, or of the way round the cut, and never that of the solid.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec3, Vec3};

use super::chunk::{Chunk, Component, SIDE, bits, index_of, root};
use super::{Grid, cells};
use crate::Lookup;

/// A chunk's slot, and one of its components.
type Node = (u32, u16);

/// What becomes of islands.
#[derive(Clone, Copy, Debug)]
pub struct SeverRules {
    /// An island smaller than this is a crumb, m³.
    pub min_volume: f32,
    /// Past this many, the smaller islands are crumbs too.
    pub most: usize,
    /// Whether an island that reaches the solid's floor has the first claim to stay.
    pub rooted: bool,
}

/// Matter that was cut off, in the frame of the solid that it left.
#[derive(Debug)]
pub struct Island {
    /// Its voxels.
    pub grid: Grid,
    /// Whether it reaches the lowest layer of cells that the solid was made with.
    pub grounded: bool,
}

/// What left a solid.
#[derive(Debug, Default)]
pub struct Severed {
    /// Largest first.
    pub islands: Vec<Island>,
    /// The centre and the volume of each crumb, largest first. Their matter is gone.
    pub crumbs: Vec<(Vec3, f32)>,
}

#[derive(Default)]
struct Group {
    nodes: Vec<Node>,
    /// Those whose neighbours have not been looked at.
    open: VecDeque<Node>,
    cells: i64,
    grounded: i64,
}

struct Search<'a> {
    grid: &'a Grid,
    groups: Vec<Group>,
    parents: Vec<u32>,
    found: Lookup<Node, u32>,
    /// For each chunk that was reached, its components' links, in order.
    links: Lookup<u32, Vec<(u16, Node)>>,
}

impl Search<'_> {
    fn add(&mut self, group: u32, node: Node) {
        let (key, component) = self.grid.component(node);
        self.found.insert(node, group);
        let group = &mut self.groups[group as usize];
        group.nodes.push(node);
        group.open.push_back(node);
        group.cells += i64::from(component.cells);
        group.grounded += i64::from(self.grid.is_grounded(key, component));
    }

    fn is_going(&self, group: u32) -> bool {
        !self.groups[group as usize].open.is_empty()
    }

    /// Looks past one node of a group.
    fn advance(&mut self, group: u32) {
        let Some((slot, label)) = self.groups[group as usize].open.pop_front() else { return };
        let links = self.links.remove(&slot).unwrap_or_else(|| self.grid.links(slot));
        let first = links.partition_point(|link| link.0 < label);
        for &(_, next) in links[first..].iter().take_while(|link| link.0 == label) {
            let own = root(&mut self.parents, group);
            match self.found.get(&next).map(|&other| root(&mut self.parents, other)) {
                None => self.add(own, next),
                Some(other) if other != own => self.merge(own, other),
                Some(_) => {}
            }
        }
        self.links.insert(slot, links);
    }

    fn merge(&mut self, a: u32, b: u32) {
        let size = |group: u32| self.groups[group as usize].nodes.len();
        let (small, large) = if size(a) < size(b) { (a, b) } else { (b, a) };
        self.parents[small as usize] = large;
        let small = std::mem::take(&mut self.groups[small as usize]);
        let large = &mut self.groups[large as usize];
        large.nodes.extend(small.nodes);
        large.open.extend(small.open);
        (large.cells, large.grounded) = (large.cells + small.cells, large.grounded + small.grounded);
    }
}

impl Grid {
    /// Whether any cell has become or ceased to be firm since the last [`Grid::sever`].
    pub fn may_sever(&self) -> bool {
        !self.suspects.is_empty()
    }

    /// Takes out whatever the changes since the last call have cut off. The largest island stays.
    pub fn sever(&mut self, rules: SeverRules) -> Severed {
        let seeds = std::mem::take(&mut self.suspects);
        let (mut leaving, searched) = self.leaving(seeds.into_iter(), rules.rooted);
        // Following a chunk's links looks at its six faces.
        self.visits += 6 * 256 * searched as u64;
        if leaving.is_empty() {
            return Severed::default();
        }
        leaving.sort_by_key(|group| -group.cells);
        let volume = |group: &Group| group.cells as f32 * self.cell_volume();
        let count = leaving.iter().take(rules.most).take_while(|group| volume(group) >= rules.min_volume).count();
        let crumb = |group: &Group| {
            let (key, component) = self.component(group.nodes[0]);
            (self.point((key * SIDE).as_vec3() + (component.low + component.high + 1).as_vec3() / 2.0), volume(group))
        };
        let crumbs = leaving[count..].iter().map(crumb).collect();

        let (mut owners, mut spans) = (Lookup::default(), BTreeMap::<u32, (IVec3, IVec3)>::new());
        for (nth, group) in leaving.iter().enumerate() {
            for &node in &group.nodes {
                owners.insert(node, nth);
                let (key, component) = self.component(node);
                let (low, high) = (key * SIDE + component.low - 1, key * SIDE + component.high + 1);
                for slot in self.slots_in(low, high) {
                    let span = spans.entry(slot).or_insert((low, high));
                    *span = (span.0.min(low), span.1.max(high));
                }
            }
        }
        // A cell too thin to be firm goes with its nearest firm neighbour.
        let mut around: Vec<_> = cells(IVec3::NEG_ONE, IVec3::ONE).collect();
        around.sort_by_key(|step| step.length_squared());
        let plan = self.plan(spans.into_iter(), |at, _| {
            owners.get(&around.iter().find_map(|&step| self.node_at(at + step))?).copied()
        });
        let grids = self.deal(plan, count);
        self.suspects.clear();
        let islands =
            grids.into_iter().zip(&leaving).map(|(grid, group)| Island { grid, grounded: group.grounded > 0 });
        Severed { islands: islands.collect(), crumbs }
    }

    /// Every island that has a node in one of the `seeds`, but the one that stays; and how many chunks that took.
    fn leaving(&self, seeds: impl Iterator<Item = u32>, rooted: bool) -> (Vec<Group>, usize) {
        let (groups, parents) = Default::default();
        let mut search = Search { grid: self, groups, parents, found: Lookup::default(), links: Lookup::default() };
        for slot in seeds {
            for label in 0..self.slots[slot as usize].chunk.as_ref().map_or(0, |chunk| chunk.components.len()) {
                let group = search.groups.len() as u32;
                search.groups.push(Group::default());
                search.parents.push(group);
                search.add(group, (slot, label as u16));
            }
        }
        let mut going: Vec<u32> = search.parents.clone();
        while going.len() > 1 {
            going.iter().for_each(|&group| search.advance(group));
            going.retain(|&group| search.is_going(group));
        }

        let claim = |cells: i64, grounded: i64| (rooted && grounded > 0, cells);
        let closed = || search.groups.iter().enumerate().filter(|(_, it)| it.open.is_empty() && !it.nodes.is_empty());
        let rest = closed().fold((self.firm, self.grounded), |rest, (_, it)| (rest.0 - it.cells, rest.1 - it.grounded));
        let best = closed().map(|(nth, it)| (claim(it.cells, it.grounded), nth)).max();
        if let Some((_, keeper)) = best.filter(|&(best, _)| best > claim(rest.0, rest.1)) {
            search.groups[keeper] = Group::default();
            for group in going {
                while search.is_going(group) {
                    search.advance(group);
                }
            }
        }
        let closed = search.groups.into_iter().filter(|group| group.open.is_empty() && !group.nodes.is_empty());
        (closed.collect(), search.links.len())
    }

    fn component(&self, (slot, label): Node) -> (IVec3, &Component) {
        let slot = &self.slots[slot as usize];
        (slot.key, &slot.chunk.as_ref().expect("a node is a part of a chunk").components[usize::from(label)])
    }

    fn node_at(&self, at: IVec3) -> Option<Node> {
        let slot = *self.index.get(&(at >> 4))?;
        let chunk = self.slots[slot as usize].chunk.as_ref().filter(|chunk| chunk.is_firm(index_of(at)))?;
        Some((slot, chunk.label(index_of(at))))
    }

    /// Each component of a chunk with each node that it touches across a face.
    fn links(&self, slot: u32) -> Vec<(u16, Node)> {
        let key = self.slots[slot as usize].key;
        let Some(own) = self.chunk(key) else { return Vec::new() };
        let mut links = Vec::new();
        for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let Some(&beside) = self.index.get(&(key + IVec3::AXES[axis] * step)) else { continue };
            let Some(other): Option<&Chunk> = self.slots[beside as usize].chunk.as_deref() else { continue };
            let (near, far) = if step > 0 { (15 << (4 * axis), 0) } else { (0, 15 << (4 * axis)) };
            // The rows that meet the face, and the cells of each that lie in it.
            let (rows, stride, within) = [(256, 1, 1), (16, 16, u16::MAX), (16, 1, u16::MAX)][axis];
            let firm = |chunk: &Chunk, at: usize| chunk.firm[at >> 4] >> (at & 15) & within;
            let touching = (0..rows).map(|nth| (nth * stride) << 4);
            let touching =
                touching.flat_map(|at| bits(firm(own, at | near) & firm(other, at | far)).map(move |x| at | x));
            let enough = if own.components.len() == 1 && other.components.len() == 1 { 1 } else { usize::MAX };
            links.extend(touching.take(enough).map(|at| (own.label(at | near), (beside, other.label(at | far)))));
        }
        links.dedup();
        links.sort_unstable();
        links.dedup();
        links
    }
}
