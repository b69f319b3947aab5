//! A tree over the bodies, brought up to date only when something asks where they are.

use std::sync::{MutexGuard, PoisonError};

use sunder_core::Aabb;
use sunder_core::parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};

use crate::ext::*;
use crate::{Body, BodyId, World};

#[derive(Default)]
pub(crate) struct BodyTree {
    /// Leaves are slots of bodies, with their swept bounds.
    tree: Bvh,
    workspace: BvhWorkspace,
    moved: Vec<u32>,
    /// Whether so much has moved since the last query that the list was given up.
    rebuild: bool,
}

/// If more than one leaf in this many has moved, one pass over the tree is cheaper than moving each.
const REFIT_SHARE: usize = 16;

pub(crate) fn build_tree(leaves: Vec<(u32, Aabb)>) -> Bvh {
    // parry's bulk build takes the ids of one or two leaves to be 0 and 1.
    if leaves.len() > 2 {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves.into_iter().map(|(id, aabb)| (id as usize, aabb)));
    }
    let mut tree = Bvh::new();
    leaves.into_iter().for_each(|(id, aabb)| tree.insert(aabb, id));
    tree
}

impl World {
    #[inline]
    pub(crate) fn reindex(&mut self, id: BodyId) {
        let index = self.tree.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !index.rebuild && index.moved.last() != Some(&id.slot()) {
            index.moved.push(id.slot());
            index.rebuild = index.moved.len() > 8 * self.by_serial.len() + 64;
        }
    }

    /// The live bodies under the nodes that `wanted` accepts, in slot order.
    pub(crate) fn bodies_where(&self, wanted: impl Fn(&BvhNode) -> bool) -> Vec<BodyId> {
        // Sorted, so that no result depends on when the tree was last built.
        let mut found: Vec<_> = self.updated_tree().tree.leaves(wanted).map(|slot| self.bodies.id_at(slot)).collect();
        found.sort_unstable();
        found
    }

    /// Whether the swept bounds of any immovable body meet `region`.
    pub fn has_immovable_in(&self, region: Aabb) -> bool {
        let is_immovable = |slot| self[self.bodies.id_at(slot)].is_immovable();
        self.updated_tree().tree.intersect_aabb(&region).any(is_immovable)
    }

    fn updated_tree(&self) -> MutexGuard<'_, BodyTree> {
        let mut guard = self.tree.lock().unwrap_or_else(PoisonError::into_inner);
        let index = &mut *guard;
        if index.rebuild {
            let tree = build_tree(self.bodies().map(|(id, body)| (id.slot(), body.swept_bounds())).collect());
            *index = BodyTree { tree, ..BodyTree::default() };
        }
        let BodyTree { tree, workspace, moved, .. } = index;
        moved.sort_unstable();
        moved.dedup();
        let leaves = tree.leaf_count() as usize;
        let is_many = leaves > 64 && moved.len() * REFIT_SHARE > leaves;
        for slot in moved.drain(..) {
            let bounds = self.bodies.get(self.bodies.id_at(slot)).filter(|body| body.alive).map(Body::swept_bounds);
            if !is_many || bounds.is_none() {
                tree.remove(slot);
            }
            bounds.into_iter().for_each(|bounds| tree.insert_or_update_partially(bounds, slot, 0.0));
        }
        if is_many && tree.leaf_count() > 64 {
            tree.refit(workspace);
            tree.optimize_incremental(workspace);
        } else if is_many {
            tree.refit_without_opt();
        }
        guard
    }
}
