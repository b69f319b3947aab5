//! What pushes on a body from outside: gathered in each tick, smoothed, and shared out among its nodes.

use std::collections::BTreeMap;

use bevy::math::{DMat3, DVec3, Vec3};
use smallvec::SmallVec;
use sunder_core::Aabb;
use sunder_core::parry3d::bounding_volume::BoundingVolume;
use sunder_core::stress::Load;

use super::model::Model;
use crate::{BodyId, JointId, Sim};

/// How deep under a contact the nodes that take it may lie, m.
const DEPTH: f32 = 0.02;
/// No force counts as greater, so that stresses stay numbers, N.
const GREATEST: f32 = 1e15;
/// Work to find the nodes under a patch or a point, and to load one of them.
const SEARCH: u64 = 150;
const SHARE: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// Another body, with the axis that it pushes along and whether it pushes toward its high end.
    Contact(BodyId, u8, bool),
    Joint(JointId),
    /// Forces, blasts and rounds near one point.
    Point([i32; 3]),
}

/// A force through a point, and a torque about it, in the body's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wrench {
    pub at: Vec3,
    pub force: Vec3,
    pub torque: Vec3,
}

impl Wrench {
    fn about(self, at: Vec3) -> Wrench {
        Wrench { at, torque: self.torque + (self.at - at).cross(self.force), ..self }
    }

    fn scaled(self, by: f32) -> Wrench {
        Wrench { force: self.force * by, torque: self.torque * by, ..self }
    }

    /// As a force, with a torque taken over an arm of `length`.
    fn size(self, length: f32) -> f32 {
        self.force.length() + self.torque.length() / length
    }
}

/// The change in a load that is not worth a solve.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub share: f32,
    /// N.
    pub floor: f32,
    /// The width of a node, m.
    pub length: f32,
}

type Patches = SmallVec<[Aabb; 1]>;

#[derive(Clone, Default)]
struct Press {
    /// What was reported last, over which patches, and whether that was in this tick.
    latest: Wrench,
    patches: Patches,
    fresh: bool,
    /// Whether it goes on unreported, because its bodies sleep.
    resting: bool,
    smooth: Wrench,
    /// The greatest since the frame last took loads, so that a slow solve misses no blow.
    due: Option<(Wrench, Patches)>,
    /// What the frame has, and its shares among the nodes once they are known.
    taken: (Wrench, Patches),
    shares: Option<Vec<Load>>,
}

impl Press {
    fn differs(&self, wrench: Wrench, band: Band) -> bool {
        let (old, span) = (self.taken.0.about(wrench.at), span(&self.patches));
        let length = band.length.max(span.map_or(0.0, |it| it.extents().max_element()));
        let change = Wrench { force: wrench.force - old.force, torque: wrench.torque - old.torque, ..wrench };
        change.size(length) > band.floor + band.share * wrench.size(length)
    }
}

fn span(patches: &[Aabb]) -> Option<Aabb> {
    patches.iter().copied().reduce(|all, next| all.merged(&next))
}

#[derive(Clone, Default)]
pub(super) struct Presses(BTreeMap<Source, Press>);

impl Presses {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to what a source does in this tick. A contact has a `patch`.
    pub fn report(&mut self, source: Source, wrench: Wrench, patch: Option<Aabb>) {
        if !(wrench.at.is_finite() && wrench.force.is_finite() && wrench.torque.is_finite()) {
            return;
        }
        let (force, torque) =
            (crate::motion::capped(wrench.force, GREATEST), crate::motion::capped(wrench.torque, GREATEST));
        let press = self.0.entry(source).or_default();
        if !std::mem::replace(&mut press.fresh, true) {
            (press.latest, press.patches) = (Wrench { at: wrench.at, ..Wrench::default() }, Patches::new());
        }
        let more = Wrench { force, torque, ..wrench }.about(press.latest.at);
        press.latest =
            Wrench { force: press.latest.force + more.force, torque: press.latest.torque + more.torque, ..more };
        press.patches.extend(patch);
    }

    /// Ends a tick: each load moves by `rate` toward what was reported. One that was not lasts if it `rests`.
    pub fn smooth(&mut self, rate: f32, band: Band, mut rests: impl FnMut(Source) -> bool) {
        self.0.retain(|&source, press| {
            let (fresh, span) = (std::mem::take(&mut press.fresh), span(&press.patches));
            press.resting = !fresh && rests(source);
            if fresh {
                press.latest = press.latest.about(span.map_or(press.latest.at, |span| span.center()));
            } else if !press.resting {
                press.latest = press.latest.scaled(0.0);
            }
            let (Wrench { at, force, torque }, old) = (press.latest, press.smooth);
            press.smooth = Wrench { at, force: old.force.lerp(force, rate), torque: old.torque.lerp(torque, rate) };
            if let Some(span) = span {
                // A contact that has moved on cannot keep the leverage that it had.
                let most = press.smooth.force.length() * span.half_extents().length();
                press.smooth.torque = press.smooth.torque.clamp_length_max(most);
            }
            let size = press.smooth.size(band.length);
            if !fresh && !press.resting && size <= band.floor.max(band.share * press.taken.0.size(band.length)) {
                press.smooth = press.latest;
            }
            if press.due.as_ref().is_none_or(|(due, _)| size >= due.size(band.length)) {
                press.due = Some((press.smooth, press.patches.clone()));
            }
            let wrenches = [press.smooth, press.taken.0, press.due.as_ref().map_or(press.smooth, |due| due.0)];
            fresh || press.resting || wrenches.iter().any(|it| it.size(band.length) > 0.0)
        });
    }

    /// Takes each load that has left its dead band, and tells whether any has.
    pub fn take(&mut self, band: Band) -> bool {
        let mut changed = false;
        for press in self.0.values_mut() {
            let Some(due) = press.due.take() else { continue };
            let over = due.0.size(band.length) == 0.0 && press.taken.0.size(band.length) > 0.0;
            if over || press.differs(due.0, band) {
                (press.taken, press.shares, changed) = (due, None, true);
            }
        }
        changed
    }

    /// Whether the frame has every load as it will stay.
    pub fn are_calm(&self, band: Band) -> bool {
        self.0.values().all(|press| press.resting && !press.fresh && !press.differs(press.latest, band))
    }

    /// Follows the loss of nodes. A load that was mostly on what `left` goes with it, and the rest shrink to `share`.
    pub fn follow(&mut self, model: &Model, left: impl Fn(u32) -> bool, share: f32) {
        self.0.retain(|_, press| {
            let loads = || press.shares.iter().flatten();
            let lost: f32 = loads().map(|it| it.force.length() * if left(it.node) { 1.0 } else { -1.0 }).sum();
            if share < 1.0 || loads().any(|it| !model.sites[it.node as usize].alive) {
                (press.smooth, press.taken.0) = (press.smooth.scaled(share), press.taken.0.scaled(share));
                press.due.iter_mut().for_each(|due| due.0 = due.0.scaled(share));
                press.shares = None;
            }
            lost <= 0.0
        });
    }

    /// Forgets which nodes there were.
    pub fn unseat(&mut self) {
        self.0.values_mut().for_each(|press| press.shares = None);
    }

    /// The loads that the frame has, by node.
    pub fn shares(&self) -> impl Iterator<Item = &Load> {
        self.0.values().filter_map(|press| press.shares.as_ref()).flatten()
    }

    /// Finds the nodes under the loads that have been taken, until `budget` is spent. Gives the work done, and
    /// whether all are found.
    pub fn share_out(&mut self, model: &Model, sim: &Sim, body: BodyId, budget: u64) -> (u64, bool) {
        let mut work = 0;
        for (&source, press) in self.0.iter_mut().filter(|(_, press)| press.shares.is_none()) {
            let (wrench, patches) = &press.taken;
            if wrench.size(1.0) == 0.0 {
                press.shares = Some(Vec::new());
            } else if work < budget {
                let shares = spread(model, sim, body, source, *wrench, patches);
                work += SEARCH * patches.len().max(1) as u64 + SHARE * shares.len() as u64;
                press.shares = Some(shares);
            } else {
                return (work, false);
            }
        }
        (work, true)
    }
}

/// A point on a node, with the area that it stands for and that area's squared radius.
struct Spot {
    node: u32,
    at: DVec3,
    area: f64,
    girth: f64,
}

/// Shares a load among the nodes under its patches, as a pressure that varies in a straight line. The solver holds a
/// flat contact by its corners alone, which would leave a beam that lies on the ground hanging by its ends.
fn spread(model: &Model, sim: &Sim, body: BodyId, source: Source, wrench: Wrench, patches: &[Aabb]) -> Vec<Load> {
    let mut spots = Vec::new();
    for patch in patches {
        let axis = if let Source::Contact(_, axis, _) = source { usize::from(axis) } else { 0 };
        let region = Aabb::from_half_extents(patch.center(), patch.half_extents() + Vec3::AXES[axis] * DEPTH + 1e-3);
        for node in model.nodes_in(sim, body, region) {
            let bounds = &model.sites[node as usize].bounds;
            let (low, high) = (bounds.mins.max(region.mins), bounds.maxs.min(region.maxs));
            let size = (high - low).max(Vec3::splat(1e-5)).as_dvec3();
            let (at, area) = (low.midpoint(high).as_dvec3(), size.element_product() / size[axis]);
            spots.push(Spot { node, at, area, girth: size.length_squared() / 24.0 });
        }
    }
    if spots.is_empty() {
        let near = |away: f32| !matches!(source, Source::Contact(..)) || away < model.grain().1;
        let Some((_, node)) = model.nearest(sim, body, wrench.at).filter(|&(away, _)| near(away)) else {
            return Vec::new();
        };
        spots.push(Spot { node, at: wrench.at.as_dvec3(), area: 1.0, girth: 1.0 });
    }
    let area: f64 = spots.iter().map(|spot| spot.area).sum();
    let middle = spots.iter().map(|spot| spot.at * spot.area).sum::<DVec3>() / area;
    let tensor = spots.iter().fold(DMat3::ZERO, |sum, spot| {
        let arm = spot.at - middle;
        let own = DMat3::IDENTITY * (arm.length_squared() + spot.girth)
            - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        sum + own * (spot.area / area)
    });
    let force = wrench.force.as_dvec3();
    let tilt = tensor.inverse() * (wrench.torque.as_dvec3() + (wrench.at.as_dvec3() - middle).cross(force));
    let tilt = if tilt.is_finite() { tilt } else { DVec3::ZERO };
    let load = |spot: Spot| {
        let (share, arm) = (spot.area / area, spot.at - model.sites[spot.node as usize].center.as_dvec3());
        let force = (force + tilt.cross(spot.at - middle)) * share;
        Load {
            node: spot.node,
            force: force.as_vec3(),
            torque: (arm.cross(force) + tilt * spot.girth * share).as_vec3(),
        }
    };
    spots.into_iter().map(load).collect()
}
