//! What the governor is told of avian's step.

use avian3d::prelude::*;

use super::Mirror;
use super::contacts::owners;
use crate::Sim;
use crate::governor::Bearing;

pub(super) fn report(graph: &ContactGraph, sim: &mut Sim, mirror: &Mirror) {
    let patches = graph.iter_active().flat_map(|pair| &pair.manifolds).filter(|patch| !patch.points.is_empty());
    sim.count_work(mirror.awake, patches.count());
    if !sim.minds_bearings() {
        return;
    }
    let mut bearings = Vec::new();
    for pair in graph.iter_active().filter(|pair| !pair.manifolds.is_empty()) {
        let Some(bodies) = owners(mirror, pair) else { continue };
        for manifold in &pair.manifolds {
            let pressing = || manifold.points.iter().filter(|point| point.normal_impulse > 0.0);
            if let Some(first) = pressing().next() {
                let (impulse, corners) = (manifold.total_normal_impulse(), pressing().count());
                bearings.push(Bearing { bodies, normal: manifold.normal, point: first.point, impulse, corners });
            }
        }
    }
    sim.settle_rubble(&bearings);
}
