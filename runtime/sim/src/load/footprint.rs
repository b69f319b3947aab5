//! Where a contact presses, and how its force is shared among the nodes there.

use bevy::math::{DMat3, DVec3, Vec3};
use smallvec::SmallVec;
use sunder_core::Aabb;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::stress::Load;

use super::model::Model;
use super::presses::{Source, Wrench};
use crate::{BodyId, Sim};

/// How deep under a contact the nodes that take it may lie, m.
const DEPTH: f32 = 0.02;
/// Patches whose corners agree to this are one, m.
const GRID: f32 = 0.02;
/// Added to a corner in those steps, so that truncating rounds down, and not at the round numbers where parts meet.
const ROUNDING: f64 = (1u32 << 31) as f64 + 0.37;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
/// A patch that no longer presses is forgotten below this share of the mean patch's force.
const FADED: f32 = 0.01;
/// Work to find the nodes under a patch or a point, and to load one of them.
const SEARCH: u64 = 150;
const SHARE: u64 = 20;

/// The space in which the matter under a patch lies.
pub(super) fn region(source: Source, patch: &Aabb) -> Aabb {
    Aabb::from_half_extents(patch.center(), patch.half_extents() + Vec3::AXES[source.axis()] * DEPTH + 1e-3)
}

/// The regions that have pressed lately, in the order of their keys.
#[derive(Clone, Default)]
pub(super) struct Footprint(SmallVec<[Print; 2]>);

#[derive(Clone, Copy)]
struct Print {
    region: Aabb,
    /// The same for regions that count as one.
    key: u64,
    /// Its part of the force.
    force: f32,
}

fn key(region: &Aabb) -> u64 {
    let steps = [region.mins, region.maxs].map(|corner| ((corner / GRID).as_dvec3() + ROUNDING).as_uvec3().to_array());
    steps.as_flattened().iter().fold(0, |key, &step| (key ^ u64::from(step)).wrapping_mul(MIXER).rotate_left(29))
}

impl Footprint {
    /// Moves by `rate` toward a force of `newtons` that is spread evenly over some patches.
    pub fn blend(&mut self, source: Source, patches: &[Aabb], newtons: f32, rate: f32) {
        self.0.iter_mut().for_each(|print| print.force *= 1.0 - rate);
        let faint = FADED * self.0.iter().map(|print| print.force).sum::<f32>() / self.0.len() as f32;
        self.0.retain(|print| print.force > faint);
        let regions = patches.iter().map(|patch| region(source, patch)).filter(|_| newtons > 0.0);
        let area = |region: &Aabb| region.volume() / region.extents()[source.axis()];
        let total: f32 = regions.clone().map(|region| area(&region)).sum();
        let print = |region| Print { region, key: key(&region), force: newtons * area(&region) / total * rate };
        self.0.extend(regions.map(print));
        self.0.sort_by_key(|print| print.key);
        self.0.dedup_by(|newer, kept| {
            if newer.key == kept.key {
                *kept = Print { force: kept.force + newer.force, ..*newer };
            }
            newer.key == kept.key
        });
    }

    pub fn span(&self) -> Option<Aabb> {
        self.0.iter().map(|print| print.region).reduce(|all, next| all.merged(&next))
    }

    /// The root of the mean squared distance of the force from its middle, m.
    pub fn radius(&self) -> f32 {
        let total = self.0.iter().map(|print| print.force).sum::<f32>().max(f32::MIN_POSITIVE);
        let middle: Vec3 = self.0.iter().map(|print| print.region.center() * (print.force / total)).sum();
        let square =
            |region: &Aabb| region.center().distance_squared(middle) + region.extents().length_squared() / 12.0;
        self.0.iter().map(|print| square(&print.region) * (print.force / total)).sum::<f32>().sqrt()
    }

    /// Shares a load among the nodes under it, as a pressure that varies in a straight line. The solver holds a flat
    /// contact by its corners alone, which would leave a beam that lies on the ground hanging by its ends.
    pub fn spread(
        &self,
        model: &Model,
        sim: &Sim,
        body: BodyId,
        source: Source,
        wrench: Wrench,
        work: &mut u64,
    ) -> Vec<Load> {
        let mut load_points: Vec<LoadPoint> = Vec::new();
        for &Print { region, force, .. } in self.0.iter().filter(|print| print.force > 0.0) {
            let first = load_points.len();
            for node in model.nodes_in(sim, body, region) {
                let bounds = &model.sites[node as usize].bounds;
                let (low, high) = (bounds.mins.max(region.mins), bounds.maxs.min(region.maxs));
                let size = (high - low).max(Vec3::splat(1e-5)).as_dvec3();
                let (at, weight) = (low.midpoint(high).as_dvec3(), size.element_product() / size[source.axis()]);
                load_points.push(LoadPoint { node, at, weight, girth: size.length_squared() / 24.0 });
            }
            let pressure =
                f64::from(force) / load_points[first..].iter().map(|load_point| load_point.weight).sum::<f64>();
            load_points[first..].iter_mut().for_each(|load_point| load_point.weight *= pressure);
        }
        *work += SEARCH * self.0.len().max(1) as u64 + SHARE * load_points.len() as u64;
        if load_points.is_empty() {
            let near = |away: f32| !matches!(source, Source::Contact(..)) || away < model.grain().1;
            let Some((_, node)) = model.nearest(sim, body, wrench.at, work).filter(|&(away, _)| near(away)) else {
                return Vec::new();
            };
            load_points.push(LoadPoint { node, at: wrench.at.as_dvec3(), weight: 1.0, girth: 1.0 });
        }
        let total: f64 = load_points.iter().map(|load_point| load_point.weight).sum();
        let middle = load_points.iter().map(|load_point| load_point.at * load_point.weight).sum::<DVec3>() / total;
        let tensor = load_points.iter().fold(DMat3::ZERO, |sum, load_point| {
            let arm = load_point.at - middle;
            let own = DMat3::IDENTITY * (arm.length_squared() + load_point.girth)
                - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            sum + own * (load_point.weight / total)
        });
        let force = wrench.force.as_dvec3();
        let tilt = tensor.inverse() * (wrench.torque.as_dvec3() + (wrench.at.as_dvec3() - middle).cross(force));
        let tilt = if tilt.is_finite() { tilt } else { DVec3::ZERO };
        let load = |load_point: LoadPoint| {
            let (share, arm) =
                (load_point.weight / total, load_point.at - model.sites[load_point.node as usize].center.as_dvec3());
            let force = (force + tilt.cross(load_point.at - middle)) * share;
            Load {
                node: load_point.node,
                force: force.as_vec3(),
                torque: (arm.cross(force) + tilt * load_point.girth * share).as_vec3(),
            }
        };
        load_points.into_iter().map(load).collect()
    }
}

/// A point on a node, with its part of the force and the squared radius of the area that it stands for.
struct LoadPoint {
    node: u32,
    at: DVec3,
    weight: f64,
    girth: f64,
}
