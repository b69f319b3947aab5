//! What pushes on a body from outside: gathered in each tick, smoothed, and shared out among its nodes.

use std::collections::BTreeMap;

use bevy::math::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use sunder_core::Aabb;
use sunder_core::stress::Load;
use sunder_world::{BodyId, JointId, World, capped};

use super::footprint::Footprint;
use super::mesh::Mesh;
use crate::limits;
use crate::prefetch::prefetch;

/// No force counts as greater, so that stresses stay numbers, N.
const MAX_FORCE: f32 = 1e15;
/// The solver now and then puts all of a resting body's weight on one corner for a tick. So what holds a free body
/// is followed at this share of the usual rate, while it stays between these shares of what it was.
const STEADY_RATE: f32 = 0.25;
const STEADY: (f32, f32) = (0.3, 1.5);
/// The share by which the filtered load may still lag when its bodies fall asleep.
const CATCH_UP: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Source {
    /// Another body, with the axis that it pushes along and whether it pushes toward its high end.
    Contact(BodyId, u8, bool),
    Joint(JointId),
    /// Forces, blasts and rounds near one point.
    Point([i32; 3]),
    /// The buoyancy of the matter near one point, with the axis that is nearest to upright.
    Matter([i32; 3], u8),
    /// The buoyancy of a compartment's air, less the weight of the water in it, with that axis.
    Compartment(u32, u8),
}

impl Source {
    /// Another body that pushes along a direction of this one's frame.
    pub(crate) fn contact(other: BodyId, push: Vec3) -> Source {
        let axis = push.abs().max_position();
        Source::Contact(other, axis as u8, push[axis] > 0.0)
    }

    /// The cell of a point on a grid of about this `step`. The grid stays put while the step changes a little.
    pub(crate) fn cell(point: Vec3, step: f32) -> [i32; 3] {
        let power_of_two = f32::from_bits(step.to_bits() & f32::INFINITY.to_bits());
        (point / power_of_two + 0.37).floor().as_ivec3().to_array()
    }

    pub(super) fn axis(self) -> usize {
        match self {
            Source::Contact(_, axis, _) | Source::Matter(_, axis) | Source::Compartment(_, axis) => axis.into(),
            Source::Joint(_) | Source::Point(_) => 0,
        }
    }
}

/// A force through a point, and a torque about it, in the body's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wrench {
    pub at: Vec3,
    pub force: Vec3,
    pub torque: Vec3,
}

impl Wrench {
    fn about(self, at: Vec3) -> Wrench {
        Wrench { at, torque: self.torque + (self.at - at).cross(self.force), ..self }
    }

    pub(super) fn scaled(self, by: f32) -> Wrench {
        Wrench { force: self.force * by, torque: self.torque * by, ..self }
    }

    /// As a force, with a torque taken over an arm of `length`.
    fn size(self, length: f32) -> f32 {
        self.force.length() + self.torque.length() / length
    }
}

/// The change in a load that is not worth a solve.
#[derive(Clone, Copy)]
pub(super) struct DeadBand {
    pub share: f32,
    /// N.
    pub floor: f32,
    /// The width of a node, m.
    pub length: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct ExternalLoad {
    /// What was reported last, over which patches, and whether that was in this tick.
    latest: Wrench,
    #[serde(with = "super::stored::patches")]
    patches: SmallVec<[Aabb; 1]>,
    fresh: bool,
    /// Whether it goes on unreported, because its bodies sleep.
    resting: bool,
    smooth: (Wrench, Footprint),
    /// The greatest since the frame last took loads, so that a slow solve misses no blow.
    due: Option<(Wrench, Footprint)>,
    /// The peak force of a blow that is under way, and the ticks for which no report counts as more.
    blow: Option<(f32, u8)>,
    /// What the frame has, and its shares among the nodes once they are known.
    applied: (Wrench, Footprint),
    shares: Option<Vec<Load>>,
}

impl ExternalLoad {
    fn differs(&self, (wrench, footprint): &(Wrench, Footprint), band: DeadBand) -> bool {
        let (old, radius) = (self.applied.0.about(wrench.at), footprint.radius());
        let change = Wrench { force: wrench.force - old.force, torque: wrench.torque - old.torque, ..*wrench };
        // A support that is taken from the middle changes nothing but how widely the force is spread.
        let spreading = wrench.force.length() * (radius - self.applied.1.radius()).abs();
        let length = band.length.max(3.0 * radius);
        change.size(length) + spreading / length > band.floor + band.share * wrench.size(length)
    }

    fn is_spent(&self) -> bool {
        let is_zero = |it: &Wrench| it.force == Vec3::ZERO && it.torque == Vec3::ZERO;
        let is_awaited = self.due.as_ref().is_some_and(|due| due.0.force != Vec3::ZERO);
        !self.fresh && is_zero(&self.latest) && is_zero(&self.smooth.0) && self.blow.is_none() && is_awaited
    }

    /// Ends its tick, and tells whether anything is left of it.
    fn advance(&mut self, source: Source, rate: f32, band: DeadBand, is_free: bool) -> bool {
        let goes_on = std::mem::take(&mut self.fresh) || self.resting;
        if !goes_on {
            self.latest = self.latest.scaled(0.0);
        }
        if let Some((most, ticks)) = self.blow.take() {
            self.latest = self.latest.scaled((most / self.latest.force.length()).min(1.0));
            self.blow = ticks.checked_sub(1).map(|ticks| (most, ticks));
        }
        let (now, filtered) = (self.latest.force.length(), self.smooth.0.force.length());
        let is_steady =
            is_free && !self.patches.is_empty() && (STEADY.0 * filtered..STEADY.1 * filtered).contains(&now);
        if !self.resting {
            self.filter(source, if is_steady { rate * STEADY_RATE } else { rate });
        } else if (now - filtered).abs() < CATCH_UP * filtered {
            // The last tick before sleep may have been a lopsided one, so only its size is trusted.
            self.smooth.0 = self.smooth.0.scaled(now / filtered);
        }
        let size = self.smooth.0.size(band.length);
        if !goes_on && size <= band.floor.max(band.share * self.applied.0.size(band.length)) {
            self.smooth = (self.latest, Footprint::default());
        }
        if self.due.as_ref().is_none_or(|(due, _)| size >= due.size(band.length)) {
            self.due = Some(self.smooth.clone());
        }
        let pending = [&self.smooth, &self.applied].into_iter().chain(&self.due);
        goes_on || pending.into_iter().any(|(wrench, _)| wrench.size(band.length) > 0.0)
    }

    /// Moves the filtered load toward what was reported, by `rate`.
    fn filter(&mut self, source: Source, rate: f32) {
        let (filtered, footprint) = &mut self.smooth;
        footprint.blend(source, &self.patches, self.latest.force.length(), rate);
        let span = footprint.span();
        let Wrench { at, force, torque } = self.latest.about(span.map_or(self.latest.at, |span| span.center()));
        let old = filtered.about(at);
        *filtered = Wrench { at, force: old.force.lerp(force, rate), torque: old.torque.lerp(torque, rate) };
        if let Some(span) = span {
            // A contact that has moved on cannot keep the leverage that it had.
            filtered.torque = filtered.torque.clamp_length_max(filtered.force.length() * span.half_extents().length());
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Entry {
    load: Box<ExternalLoad>,
    /// Whether it is known to have died away, and only waits for the frame to hear of that. In a long solve thousands do, and
    /// they are passed over unread.
    #[serde(skip)]
    is_spent: bool,
}

impl Entry {
    fn edit(&mut self) -> &mut ExternalLoad {
        self.is_spent = false;
        &mut self.load
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ExternalLoads(BTreeMap<Source, Entry>);

impl ExternalLoads {
    fn loads(&self) -> impl Iterator<Item = &ExternalLoad> {
        self.0.values().map(|entry| &*entry.load)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to what a source does in this tick. A contact has a `patch`.
    pub fn report(&mut self, source: Source, wrench: Wrench, patch: Option<Aabb>) {
        if !(wrench.at.is_finite() && wrench.force.is_finite() && wrench.torque.is_finite()) {
            return;
        }
        let (force, torque) = (capped(wrench.force, MAX_FORCE), capped(wrench.torque, MAX_FORCE));
        if matches!(source, Source::Point(_)) && self.0.len() >= limits::LOAD_POINTS && !self.0.contains_key(&source) {
            return;
        }
        let load = self.0.entry(source).or_default().edit();
        if !std::mem::replace(&mut load.fresh, true) {
            load.latest = Wrench { at: wrench.at, ..Wrench::default() };
            load.patches.clear();
        }
        let more = Wrench { force, torque, ..wrench }.about(load.latest.at);
        load.latest =
            Wrench { force: load.latest.force + more.force, torque: load.latest.torque + more.torque, ..more };
        load.patches.extend(patch);
    }

    pub fn has(&self, source: Source) -> bool {
        self.0.contains_key(&source)
    }

    /// Has the frame take the peak of a sudden load, unsmoothed. For some `ticks`, the source then gives no more than that,
    /// though the rigid-body step stops it at once.
    pub fn report_peak(&mut self, source: Source, wrench: Wrench, patch: Aabb, ticks: Option<u8>) {
        let (force, mut footprint) = (wrench.force.length(), Footprint::default());
        if force > 0.0 && force < MAX_FORCE && wrench.torque.is_finite() {
            let load = self.0.entry(source).or_default().edit();
            footprint.blend(source, &[patch], force, 1.0);
            load.due = load.due.take().filter(|(due, _)| due.force.length() > force).or(Some((wrench, footprint)));
            load.blow = ticks.map(|ticks| (force, ticks));
        }
    }

    /// Ends a tick: each load moves by `rate` toward what was reported. One that was not lasts if it `rests`.
    pub fn smooth(&mut self, rate: f32, band: DeadBand, is_free: bool, mut rests: impl FnMut(Source) -> bool) {
        let (mut live, mut over) = (Vec::from_iter(self.0.iter_mut().filter(|(_, it)| !it.is_spent)), Vec::new());
        for nth in 0..live.len() {
            live.get(nth + 4).into_iter().for_each(|(_, next)| prefetch(&*next.load));
            let (source, Entry { load, is_spent }) = &mut live[nth];
            *is_spent = load.is_spent();
            if !*is_spent {
                load.resting = !load.fresh && rests(**source);
                over.extend((!load.advance(**source, rate, band, is_free)).then_some(**source));
            }
        }
        over.iter().for_each(|source| _ = self.0.remove(source));
    }

    /// Takes each load that has left its dead band, and tells whether any has.
    pub fn take(&mut self, band: DeadBand) -> bool {
        let mut changed = false;
        for load in self.0.values_mut().map(Entry::edit) {
            let Some(due) = load.due.take() else { continue };
            let over = due.0.size(band.length) == 0.0 && load.applied.0.size(band.length) > 0.0;
            if over || load.differs(&due, band) {
                (load.applied, load.shares, changed) = (due, None, true);
            }
        }
        changed
    }

    /// Whether those that were read from a file name only axes and nodes that there are.
    pub fn fit(&self, is_node: impl Fn(u32) -> bool) -> bool {
        self.0.keys().all(|source| source.axis() < 3) && self.nodal().all(|load| is_node(load.node))
    }

    /// The bodies that touch it.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.0.keys().filter_map(|source| if let Source::Contact(body, ..) = source { Some(*body) } else { None })
    }

    /// The sum of the sizes of the forces that the frame has been given, N.
    pub fn total(&self, band: DeadBand) -> f32 {
        self.loads().map(|load| load.applied.0.size(band.length)).sum()
    }

    /// Whether the frame has every load as it will stay.
    pub fn are_steady(&self, band: DeadBand) -> bool {
        self.loads().all(|load| load.resting && !load.fresh && !load.differs(&load.smooth, band))
    }

    /// Follows the loss of nodes. A load that was mostly on what `left` goes with it, and the rest shrink to `share`.
    pub fn follow(&mut self, mesh: &Mesh, left: impl Fn(u32) -> bool, share: f32) {
        self.0.retain(|_, entry| {
            let load = entry.edit();
            let loads = || load.shares.iter().flatten();
            let lost: f32 = loads().map(|it| it.force.length() * if left(it.node) { 1.0 } else { -1.0 }).sum();
            if share < 1.0 || loads().any(|it| !mesh.nodes[it.node as usize].alive) {
                (load.smooth.0, load.applied.0) = (load.smooth.0.scaled(share), load.applied.0.scaled(share));
                load.due.iter_mut().for_each(|due| due.0 = due.0.scaled(share));
                load.shares = None;
            }
            lost <= 0.0
        });
    }

    /// Forgets which nodes there were.
    pub fn forget_nodes(&mut self) {
        self.0.values_mut().for_each(|entry| entry.load.shares = None);
    }

    /// The loads that the frame has, by node.
    pub fn nodal(&self) -> impl Iterator<Item = &Load> {
        self.loads().filter_map(|load| load.shares.as_ref()).flatten()
    }

    /// Finds the nodes under the loads that the frame has been given, until `budget` is spent. Gives the work done, and
    /// whether all are found.
    pub fn distribute(&mut self, mesh: &Mesh, world: &World, body: BodyId, budget: u64) -> (u64, bool) {
        let mut work = 0;
        for (&source, Entry { load, .. }) in self.0.iter_mut().filter(|(_, it)| it.load.shares.is_none()) {
            let (wrench, footprint) = &load.applied;
            if wrench.size(1.0) == 0.0 {
                load.shares = Some(Vec::new());
            } else if work < budget {
                load.shares = Some(footprint.spread(mesh, world, body, source, *wrench, &mut work));
            } else {
                return (work, false);
            }
        }
        (work, true)
    }
}
