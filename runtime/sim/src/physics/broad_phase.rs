//! Keeping the bounds of Sunder's colliders in avian's trees, and finding the pairs among them there.
//!
//! Those pairs never enter avian's contact graph, whose upkeep costs more than finding them. avian searches only for a game's
//! own colliders, and so makes every pair that has one.

use avian3d::collider_tree::{ColliderTreeProxyKey, ColliderTreeType, ColliderTrees, MovedProxies};
use avian3d::collision::collider::EnlargedAabb;
use avian3d::data_structures::pair_key::PairKey;
use avian3d::prelude::*;
use bevy::prelude::*;
use sunder_world::{BodyId, DT};

use super::Mirror;
use crate::motion::{Pairs, RunId};
use crate::sim::Sim;
use crate::threads;

/// A collider's bounds in the tree have this much room, m, and besides that its travel in this many ticks.
const MARGIN: f32 = 0.05;
const TICKS_AHEAD: f32 = 3.0;

/// One of Sunder's colliders, as a tree has it.
#[derive(Clone, Copy)]
struct Leaf {
    key: ColliderTreeProxyKey,
    body: BodyId,
    bounds: ColliderAabb,
    /// Its bounds when its pairs were last found. Two leaves are a pair just if these overlap.
    paired: ColliderAabb,
    is_moved: bool,
}

/// What a moved leaf has come to overlap.
enum Overlap {
    Own(RunId, RunId),
    Foreign(ColliderTreeProxyKey),
}

#[derive(Default)]
pub(super) struct BroadPhase {
    pub pairs: Pairs,
    /// By run.
    leaves: Vec<Option<Leaf>>,
    /// By tree and proxy: the run that last had that place.
    runs: [Vec<RunId>; 4],
    moved: Vec<RunId>,
}

impl BroadPhase {
    /// Forgets a collider and its pairs.
    pub fn remove(&mut self, run: RunId) {
        self.pairs.retain(run, |_| false);
        self.leaves.get_mut(run as usize).into_iter().for_each(|leaf| *leaf = None);
    }

    #[inline]
    fn leaf(&self, run: RunId) -> Option<&Leaf> {
        self.leaves.get(run as usize)?.as_ref()
    }

    #[inline]
    fn own(&self, key: ColliderTreeProxyKey) -> Option<(RunId, &Leaf)> {
        let run = *self.runs[key.tree_type() as usize].get(key.id().index())?;
        self.leaf(run).filter(|leaf| leaf.key == key).map(|leaf| (run, leaf))
    }

    /// Notes where a collider now is in its tree. Tells whether that is its first move in this step.
    fn place(&mut self, run: RunId, body: BodyId, key: ColliderTreeProxyKey, bounds: ColliderAabb) -> bool {
        let runs = &mut self.runs[key.tree_type() as usize];
        runs.resize(runs.len().max(key.id().index() + 1), 0);
        runs[key.id().index()] = run;
        self.leaves.resize(self.leaves.len().max(run as usize + 1), None);
        let old = self.leaves[run as usize];
        let paired = old.map_or(ColliderAabb::INVALID, |old| old.paired);
        self.leaves[run as usize] = Some(Leaf { key, body, bounds, paired, is_moved: true });
        let is_first = old.is_none_or(|old| !old.is_moved);
        self.moved.extend(is_first.then_some(run));
        is_first
    }

    /// Adds what a moved leaf overlaps now, and has no pair with.
    fn search(&self, run: RunId, trees: &ColliderTrees, graph: &ContactGraph, found: &mut Vec<Overlap>) {
        let Some(leaf) = self.leaf(run) else { return };
        let entity = |key| trees.get_proxy(key).map_or(u32::MAX, |proxy| proxy.collider.index_u32());
        for kind in ColliderTreeType::ALL.into_iter().filter(|kind| !(kind.is_static() && leaf.key.is_static())) {
            trees.tree_for_type(kind).aabb_traverse(leaf.bounds.into(), |id| {
                let key = ColliderTreeProxyKey::new(id, kind);
                match self.own(key) {
                    Some((other_run, other)) => {
                        let is_new = leaf.bounds.intersects(&other.bounds) && !leaf.paired.intersects(&other.paired);
                        if is_new && other.body != leaf.body && (!other.is_moved || run < other_run) {
                            found.push(Overlap::Own(run, other_run));
                        }
                    }
                    None if graph.contains_key(&PairKey::new(entity(leaf.key), entity(key))) => {}
                    None => found.push(Overlap::Foreign(key)),
                }
                true
            });
        }
    }

    /// Brings the pairs of the moved leaves up to date, and has avian search for the game's colliders that they have reached.
    fn find_pairs(&mut self, trees: &ColliderTrees, graph: &ContactGraph, to_search: &mut MovedProxies) {
        let found = threads::collect_slow(&self.moved, |&run, found| self.search(run, trees, graph, found));
        for run in self.moved.drain(..) {
            let Some(leaf) = &mut self.leaves[run as usize] else { continue };
            (leaf.paired, leaf.is_moved) = (leaf.bounds, false);
            let bounds = leaf.bounds;
            self.pairs.retain(run, |other| self.leaves[other as usize].is_some_and(|it| bounds.intersects(&it.bounds)));
        }
        for overlap in found {
            match overlap {
                Overlap::Own(a, b) => self.pairs.add(a, b),
                Overlap::Foreign(key) => _ = to_search.insert(key),
            }
        }
    }
}

/// Has each collider's bounds in the tree hold all that it can touch in this step, and finds the pairs.
pub(super) fn update(
    (mut sim, mut mirror): (ResMut<Sim>, ResMut<Mirror>),
    (mut trees, mut moved, graph): (ResMut<ColliderTrees>, ResMut<MovedProxies>, Res<ContactGraph>),
    mut placed: Query<(&mut EnlargedAabb, &ColliderTreeProxyKey)>,
) {
    let (Mirror { broad_phase, colliders, runs, .. }, motion) = (&mut *mirror, &mut sim.motion);
    // avian itself moves the colliders that are new or have been made again.
    for &key in std::mem::take(&mut *moved).proxies() {
        let entity = trees.get_proxy(key).map(|proxy| proxy.collider);
        let run = entity.and_then(|it| runs.get(&it)).filter(|&&run| colliders.get(run as usize) == Some(&entity));
        match run.zip(entity.and_then(|it| placed.get(it).ok())) {
            Some((&run, (enlarged, _))) => broad_phase.place(run, motion.runs[run].body, key, enlarged.get()),
            None => moved.insert(key),
        };
    }
    let mut is_stale = [false; 4];
    motion.sweep(|run, swept, velocity| {
        let bounds = ColliderAabb::from_min_max(swept.bounds.mins, swept.bounds.maxs);
        if broad_phase.leaf(run).is_some_and(|leaf| leaf.bounds.contains(&bounds)) {
            return;
        }
        let Some((mut enlarged, &key)) = colliders[run as usize].and_then(|it| placed.get_mut(it).ok()) else { return };
        let ahead = velocity * (TICKS_AHEAD * DT);
        let (low, high) = (bounds.min + ahead.min(Vec3::ZERO) - MARGIN, bounds.max + ahead.max(Vec3::ZERO) + MARGIN);
        *enlarged = EnlargedAabb::new(ColliderAabb::from_min_max(low, high));
        let tree = trees.tree_for_type_mut(key.tree_type());
        tree.bvh.init_primitives_to_nodes_if_uninit();
        tree.set_proxy_aabb(key.id(), enlarged.get().into());
        tree.moved_proxies.extend(broad_phase.place(run, swept.body, key, enlarged.get()).then_some(key.id()));
        is_stale[key.tree_type() as usize] = true;
    });
    for kind in ColliderTreeType::ALL.into_iter().filter(|&kind| is_stale[kind as usize]) {
        trees.tree_for_type_mut(kind).refit_all();
    }
    broad_phase.find_pairs(&trees, &graph, &mut moved);
}
