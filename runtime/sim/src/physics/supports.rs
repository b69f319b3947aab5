//! What the governor is told of avian's step.

use avian3d::prelude::*;

use super::Mirror;
use super::contacts::owners;
use crate::Sim;
use crate::governor::SupportContact;

/// A corner this near to what is under it holds a piece up, m.
const NEAR: f32 = 0.03;

pub(super) fn report(graph: &ContactGraph, sim: &mut Sim, mirror: &Mirror) {
    let patches = graph.iter_active().flat_map(|pair| &pair.manifolds).filter(|patch| !patch.points.is_empty());
    sim.count_work(mirror.awake, patches.count());
    if !sim.needs_supports() {
        return;
    }
    let mut supports = Vec::new();
    for pair in graph.iter_active().filter(|pair| !pair.manifolds.is_empty()) {
        let Some(bodies) = owners(mirror, pair) else { continue };
        for manifold in &pair.manifolds {
            let impulse = manifold.total_normal_impulse();
            if impulse > 0.0 {
                let near =
                    manifold.points.iter().filter(|point| point.normal_impulse > 0.0 || point.penetration > -NEAR);
                let points = near.map(|point| point.point).collect();
                supports.push(SupportContact { bodies, normal: manifold.normal, points, impulse });
            }
        }
    }
    sim.freeze_debris(&supports);
}
