//! Where a contact presses, and how its force is shared among the nodes there.

use bevy::math::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use sunder_core::Aabb;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::stress::Load;
use sunder_world::tolerances::CLEARANCE;
use sunder_world::{BodyId, World};

use super::loads::{Source, Wrench};
use super::mesh::Mesh;

/// Patches whose corners agree to within `CLEARANCE` are one. This is added to a corner in those steps, so that truncating rounds down, and not at the round numbers where parts meet.
const ROUNDING: f64 = (1u32 << 31) as f64 + 0.37;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
/// A patch that no longer presses is forgotten below this share of the mean patch's force.
const FADED: f32 = 0.01;
/// The most times that the part of a contact which would pull is lifted off. Each leaves about two thirds of it.
const MAX_LIFTS: usize = 12;
/// Work to find the nodes under a patch or a point, and to load one of them.
const SEARCH: u64 = 150;
const SHARE: u64 = 20;

/// The space in which the matter under a patch lies.
pub(super) fn region(source: Source, patch: &Aabb) -> Aabb {
    Aabb::from_half_extents(patch.center(), patch.half_extents() + Vec3::AXES[source.axis()] * CLEARANCE + 1e-3)
}

/// The regions that have pressed lately, in the order of their keys.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Footprint(SmallVec<[Region; 2]>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Region {
    #[serde(with = "sunder_core::stored_aabb")]
    region: Aabb,
    /// The same for regions that count as one.
    key: u64,
    /// Its part of the force.
    force: f32,
}

fn key(region: &Aabb) -> u64 {
    let steps =
        [region.mins, region.maxs].map(|corner| ((corner / CLEARANCE).as_dvec3() + ROUNDING).as_uvec3().to_array());
    steps.as_flattened().iter().fold(0, |key, &step| (key ^ u64::from(step)).wrapping_mul(MIXER).rotate_left(29))
}

impl Footprint {
    /// Moves by `rate` toward a force of `newtons` that is spread evenly over some patches.
    pub fn blend(&mut self, source: Source, patches: &[Aabb], newtons: f32, rate: f32) {
        self.0.iter_mut().for_each(|it| it.force *= 1.0 - rate);
        let faint = FADED * self.0.iter().map(|it| it.force).sum::<f32>() / self.0.len() as f32;
        self.0.retain(|it| it.force > faint);
        let regions = patches.iter().map(|patch| region(source, patch)).filter(|_| newtons > 0.0);
        let area = |region: &Aabb| region.volume() / region.extents()[source.axis()];
        let total: f32 = regions.clone().map(|region| area(&region)).sum();
        let weighted = |region| Region { region, key: key(&region), force: newtons * area(&region) / total * rate };
        self.0.extend(regions.map(weighted));
        self.0.sort_by_key(|it| it.key);
        self.0.dedup_by(|newer, kept| {
            if newer.key == kept.key {
                *kept = Region { force: kept.force + newer.force, ..*newer };
            }
            newer.key == kept.key
        });
    }

    pub fn span(&self) -> Option<Aabb> {
        self.0.iter().map(|it| it.region).reduce(|all, next| all.merged(&next))
    }

    /// The root of the mean squared distance of the force from its middle, m.
    pub fn radius(&self) -> f32 {
        let total = self.0.iter().map(|it| it.force).sum::<f32>().max(f32::MIN_POSITIVE);
        let middle: Vec3 = self.0.iter().map(|it| it.region.center() * (it.force / total)).sum();
        let square =
            |region: &Aabb| region.center().distance_squared(middle) + region.extents().length_squared() / 12.0;
        self.0.iter().map(|it| square(&it.region) * (it.force / total)).sum::<f32>().sqrt()
    }

    /// Shares a load among the nodes under it, as a pressure that varies in a straight line and never pulls. The solver
    /// holds a flat contact by its corners alone, which would leave a beam that lies on the ground hanging by its ends.
    pub fn spread(
        &self,
        mesh: &Mesh,
        world: &World,
        body: BodyId,
        source: Source,
        wrench: Wrench,
        work: &mut u64,
    ) -> Vec<Load> {
        let mut load_points: Vec<LoadPoint> = Vec::new();
        for &Region { region, force, .. } in self.0.iter().filter(|it| it.force > 0.0) {
            let first = load_points.len();
            for node in mesh.nodes_in(world, body, region) {
                let bounds = &mesh.nodes[node as usize].bounds;
                let (low, high) = (bounds.mins.max(region.mins), bounds.maxs.min(region.maxs));
                let size = (high - low).max(Vec3::splat(1e-5)).as_dvec3();
                let (at, weight) = (low.midpoint(high).as_dvec3(), size.element_product() / size[source.axis()]);
                load_points.push(LoadPoint { node, at, weight, radius_squared: size.length_squared() / 24.0 });
            }
            let pressure =
                f64::from(force) / load_points[first..].iter().map(|load_point| load_point.weight).sum::<f64>();
            load_points[first..].iter_mut().for_each(|load_point| load_point.weight *= pressure);
        }
        *work += SEARCH * self.0.len().max(1) as u64 + SHARE * load_points.len() as u64;
        if load_points.is_empty() {
            let near = |away: f32| !matches!(source, Source::Contact(..)) || away < mesh.mean_node().1;
            let Some((_, node)) = mesh.nearest(world, body, wrench.at, work).filter(|&(away, _)| near(away)) else {
                return Vec::new();
            };
            load_points.push(LoadPoint { node, at: wrench.at.as_dvec3(), weight: 1.0, radius_squared: 1.0 });
        }
        let mut tilt = Tilt::of(&load_points, wrench);
        for _ in 0..MAX_LIFTS {
            let presses = |point: &LoadPoint| tilt.force(point).dot(tilt.force) >= 0.0;
            if !matches!(source, Source::Contact(..))
                || load_points.iter().all(presses)
                || !load_points.iter().any(presses)
            {
                break;
            }
            *work += load_points.len() as u64;
            load_points.retain(presses);
            tilt = Tilt::of(&load_points, wrench);
        }
        let load = |point: LoadPoint| {
            let (force, arm) = (tilt.force(&point), point.at - mesh.nodes[point.node as usize].center.as_dvec3());
            let torque = arm.cross(force) + tilt.slope * (point.radius_squared * point.weight / tilt.total);
            Load { node: point.node, force: force.as_vec3(), torque: torque.as_vec3() }
        };
        load_points.into_iter().map(load).collect()
    }
}

/// A pressure that varies in a straight line over some load points, and adds up to a wrench.
struct Tilt {
    force: DVec3,
    /// The points' summed weight, and their middle.
    total: f64,
    middle: DVec3,
    slope: DVec3,
}

impl Tilt {
    fn of(points: &[LoadPoint], wrench: Wrench) -> Tilt {
        let total: f64 = points.iter().map(|point| point.weight).sum();
        let middle = points.iter().map(|point| point.at * point.weight).sum::<DVec3>() / total;
        let tensor = points.iter().fold(DMat3::ZERO, |sum, point| {
            let arm = point.at - middle;
            let own = DMat3::IDENTITY * (arm.length_squared() + point.radius_squared)
                - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            sum + own * (point.weight / total)
        });
        let force = wrench.force.as_dvec3();
        let slope = tensor.inverse() * (wrench.torque.as_dvec3() + (wrench.at.as_dvec3() - middle).cross(force));
        Tilt { force, total, middle, slope: if slope.is_finite() { slope } else { DVec3::ZERO } }
    }

    fn force(&self, point: &LoadPoint) -> DVec3 {
        (self.force + self.slope.cross(point.at - self.middle)) * (point.weight / self.total)
    }
}

/// A point on a node, with its part of the force and the squared radius of the area that it stands for.
struct LoadPoint {
    node: u32,
    at: DVec3,
    weight: f64,
    radius_squared: f64,
}
