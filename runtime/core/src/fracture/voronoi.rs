//! Voronoi cells, each cut by its neighbours alone.

use glam::{DMat3, DVec3};

use crate::polyhedron::{Carving, Plane};

/// The most sites in a leaf of the search tree.
const BUCKET: usize = 8;

/// Cuts the cell of each site out of `solid`, and visits those that are not empty. Sites are given after `metric`.
pub(super) fn cut(solid: &Carving, sites: &[DVec3], metric: DMat3, mut visit: impl FnMut(usize, &mut Carving)) {
    // A metric that only turns changes no distance, and is undone once so that no vertex need go through it.
    let is_plain = (metric * metric.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-12);
    let (undo, back) =
        if is_plain { (metric.transpose(), DMat3::IDENTITY) } else { (DMat3::IDENTITY, metric.transpose()) };
    let sites: Vec<_> = sites.iter().map(|&site| undo * site).collect();
    let tree = Tree::new(&sites);
    let (mut cell, mut found) = (Carving::default(), Vec::new());
    // All distances here are squared. The last cell's size is a good guess at the next one's.
    let mut guess = f64::INFINITY;
    for (index, &site) in sites.iter().enumerate() {
        // A site that is twice as far as the farthest vertex cannot cut the cell.
        let horizon_of = |cell: &Carving| {
            let (points, farther) = (cell.points().iter(), |a: f64, b: f64| if b > a { b } else { a });
            4.0 * if is_plain {
                points.map(|point| point.distance_squared(site)).fold(0.0, farther)
            } else {
                points.map(|&point| (metric * point).distance_squared(site)).fold(0.0, farther)
            }
        };
        cell.reset(solid);
        let (mut done, mut horizon) = (0.0, f64::INFINITY);
        let mut shell = guess;
        while done < horizon {
            tree.gather(site, done, shell, &mut found);
            found.sort_unstable();
            // Measuring costs as much as a cut that misses, so it waits for one.
            let mut stale = false;
            for &key in &found {
                let other = sites[key as u32 as usize];
                if other.distance_squared(site) > horizon {
                    break;
                }
                let across = other - site;
                if cell.clip(Plane { normal: back * across, offset: across.dot(other + site) / 2.0 }) {
                    stale = true;
                } else if std::mem::take(&mut stale) {
                    horizon = horizon_of(&cell);
                }
            }
            if stale || horizon.is_infinite() {
                horizon = horizon_of(&cell);
            }
            (done, shell) = (shell, horizon.min(4.0 * shell));
        }
        if !cell.is_empty() {
            guess = if horizon > 0.0 { 0.5 * horizon } else { f64::INFINITY };
            visit(index, &mut cell);
        }
    }
}

/// Boxes around runs of sites, halved again and again. It is quick if sites that are near in the list are near in space.
struct Tree<'a> {
    sites: &'a [DVec3],
    /// Depth first.
    nodes: Vec<Node>,
}

struct Node {
    low: DVec3,
    high: DVec3,
    /// The sites of a leaf; empty for a branch.
    run: std::ops::Range<u32>,
    /// The next node that is not below this one.
    after: u32,
}

impl<'a> Tree<'a> {
    fn new(sites: &'a [DVec3]) -> Self {
        let mut tree = Self { sites, nodes: Vec::new() };
        tree.grow(0, sites.len());
        tree
    }

    fn grow(&mut self, start: usize, end: usize) {
        let sites = self.sites[start..end].iter().copied();
        let (low, high) = (sites.clone().fold(DVec3::MAX, DVec3::min), sites.fold(DVec3::MIN, DVec3::max));
        let node = self.nodes.len();
        self.nodes.push(Node { low, high, run: start as u32..end as u32, after: 0 });
        if end - start > BUCKET {
            self.nodes[node].run = 0..0;
            self.grow(start, start.midpoint(end));
            self.grow(start.midpoint(end), end);
        }
        self.nodes[node].after = self.nodes.len() as u32;
    }

    /// Finds the sites whose squared distance from `center` is above `inner` and at most `outer`.
    /// Each is that distance's bits, which order like it, above its index.
    fn gather(&self, center: DVec3, inner: f64, outer: f64, found: &mut Vec<u64>) {
        found.clear();
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if center.max(node.low).min(node.high).distance_squared(center) > outer {
                next = node.after as usize;
                continue;
            }
            next += 1;
            let (mut keys, mut count) = ([0; BUCKET], 0);
            for index in node.run.clone() {
                let distance = self.sites[index as usize].distance_squared(center);
                keys[count] = (distance.to_bits() >> 32 << 32) | u64::from(index);
                count += usize::from((distance > inner) & (distance <= outer));
            }
            found.extend_from_slice(&keys[..count]);
        }
    }
}
