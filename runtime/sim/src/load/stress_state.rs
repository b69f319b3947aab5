//! One body that bears load: what has changed since its last answer, and bringing its frame up to date.

use std::collections::BTreeSet;
use std::mem::take;

use bevy::math::Vec3;
use sunder_content::Key;

use super::model::{Model, Unit};
use super::presses::{Band, ContactLoads};
use super::pressure::Cavity;
use super::solver::{Answer, Solver, Stage};
use crate::{Body, BodyId, BondId, Sim};

/// The change in a load that is worth a solve: as a share of it, and as a share of what a node weighs on Earth.
const BAND: (f32, f32) = (0.005, 0.01);
/// `BAND` for a fragment that is still moving.
const LOOSE_BAND: (f32, f32) = (0.25, 1.0);
/// A spin counts once it pulls this hard at the body's rim, and at a moving fragment's, m/s².
const WHIRL: (f32, f32) = (0.01, 20.0);
/// A free body that keeps less than this share of its mass cannot still be taking the same forces.
const SHRUNK: f32 = 0.9;
/// A moving fragment is not solved while its last answer, scaled to its new loads, is under this share of its limit,
/// for up to this many ticks.
const HARMLESS: (f32, u64) = (0.5, 20);
/// Work to take a unit or a bond out of the frame.
const REMOVAL: u64 = 20;

/// What acts on all of a body at once, in its own frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Conditions {
    gravity: Vec3,
    spin: Vec3,
    pub pressure: f32,
    strength: f32,
}

#[derive(Clone)]
pub(super) struct StressState {
    /// Absent while it is lent to the tick's jobs.
    pub solver: Option<Box<Solver>>,
    /// Absent until something loads the body.
    pub model: Option<Model>,
    pub presses: ContactLoads,
    pub cavity: Option<Cavity>,
    pub conditions: Conditions,
    /// Changes wait here while a solve is under way, since a large frame that started over at each would never finish.
    pub lost: Vec<BondId>,
    pub changed: Vec<Unit>,
    /// Whether the frame has changed since it was last solved.
    pub dirty: bool,
    /// Whether the last answer broke or stretched something. Its loads then stay until that has run its course.
    pub failing: bool,
    /// Whether it has lost its pressure, and the body has yet to be told.
    pub holed: bool,
    pub newborn: bool,
    /// Whether its turn has yet to come, so that what acts on it may have changed unseen.
    pub unseen: bool,
    /// The tick since which it has waited for an answer.
    pub since: u64,
    pub answer: Answer,
    pub revision: u64,
    /// What the body was when the frame last followed it.
    kg: f32,
    fixed: bool,
    sharing: bool,
    /// The tick in which this frame was last set solving, and the sum of the forces on it then.
    pub gauge: Option<(u64, f32)>,
}

fn is_tumbling(body: &Body) -> bool {
    body.parent.is_some() && !body.is_static() && !body.asleep
}

/// Whether so few of a frame's parts or links are `left` that a new frame is cheaper.
fn is_sparse(left: usize, all: usize) -> bool {
    left + 64 < all / 3
}

impl StressState {
    pub fn new(since: u64) -> StressState {
        StressState {
            solver: Some(Box::default()),
            model: None,
            presses: ContactLoads::default(),
            cavity: None,
            conditions: Conditions::default(),
            lost: Vec::new(),
            changed: Vec::new(),
            dirty: false,
            failing: false,
            holed: false,
            newborn: true,
            unseen: true,
            since,
            answer: Answer::default(),
            revision: 0,
            kg: 0.0,
            fixed: false,
            sharing: false,
            gauge: None,
        }
    }

    pub fn band(&self, body: &Body) -> Band {
        let (share, weight) = if is_tumbling(body) { LOOSE_BAND } else { BAND };
        let grain = self.model.as_ref().map(Model::grain).filter(|grain| grain.0 > 0.0);
        let (kg, length) = grain.unwrap_or((0.0, 1.0));
        Band { share, floor: (weight * 9.81 * kg).max(1e-6), length: length.max(1e-4) }
    }

    /// Whether the frame lags the body, or the answer the frame.
    pub fn is_behind(&self) -> bool {
        let solving = self.solver.as_ref().is_none_or(|solver| solver.is_working());
        self.unseen || solving || self.dirty || !self.lost.is_empty() || !self.changed.is_empty()
    }

    /// Brings the frame up to date within about `budget`, and sets it solving if it has changed. Gives the work done.
    pub fn tend(&mut self, sim: &Sim, id: BodyId, budget: u64) -> u64 {
        let Some(mut solver) = self.solver.take() else { return 0 };
        let work = self.update(&mut solver, sim, id, budget);
        self.solver = Some(solver);
        work
    }

    pub fn update(&mut self, solver: &mut Solver, sim: &Sim, id: BodyId, budget: u64) -> u64 {
        let body = &sim.bodies[id];
        if solver.is_working() {
            return 0;
        }
        if !self.failing {
            self.unseen = false;
            let conditions = self.conditions_of(sim, id);
            self.dirty |= conditions != std::mem::replace(&mut self.conditions, conditions);
        }
        let Conditions { spin, pressure, strength, .. } = self.conditions;
        if self.model.is_none() {
            let is_loaded = body.is_static() || spin != Vec3::ZERO || pressure > 0.0 || !self.presses.is_empty();
            self.dirty = is_loaded;
            if !is_loaded {
                return 1;
            }
            self.start_over(solver, sim, id);
        }
        let mut work = self.follow(solver, sim, id);
        let Some(model) = &mut self.model else { return work };
        work += model.build(solver, sim, id, budget.saturating_sub(work));
        if !model.waiting.is_empty() {
            return work;
        }
        if self.conditions.pressure > 0.0 {
            let cavity = self.cavity.get_or_insert_with(|| Cavity::new(sim, id));
            work += cavity.explore(model, sim, id, budget.saturating_sub(work));
            if !cavity.is_known() {
                self.dirty = true;
                return work;
            }
        } else {
            self.cavity = None;
        }
        let band = self.band(body);
        // Loads that are half shared out are finished first, or a busy body would never get to its solve.
        self.dirty |= !self.failing && !self.sharing && self.presses.take(band);
        let (total, worst) = (self.presses.total(band), self.answer.worst.map_or(0.0, |worst| worst.strain.load()));
        let is_harmless = |&(tick, before): &(u64, f32)| {
            let is_plain = is_tumbling(body) && !self.failing && spin == Vec3::ZERO && pressure == 0.0;
            is_plain && sim.tick < tick + HARMLESS.1 && worst * total < HARMLESS.0 * before
        };
        let is_due = self.dirty && !self.gauge.as_ref().is_some_and(is_harmless);
        let Some(model) = self.model.as_ref().filter(|_| is_due) else { return work };
        let (sharing, shared) = self.presses.share_out(model, sim, id, budget.saturating_sub(work).max(1));
        self.sharing = !shared;
        if shared {
            self.load(solver);
            self.gauge = Some((sim.tick, total));
            (solver.scale, solver.seeks_buckling) = (strength, !is_tumbling(body));
        }
        work + sharing
    }

    /// Gives the frame its loads, and sets it solving.
    pub fn load(&mut self, solver: &mut Solver) {
        let Conditions { gravity, spin, pressure, .. } = self.conditions;
        let inside = self.cavity.iter().zip(&self.model).flat_map(|(it, model)| it.loads(model, pressure));
        solver.frame.set_loads(gravity, spin, &self.presses.shares().copied().chain(inside).collect::<Vec<_>>());
        (solver.stage, self.dirty) = (Stage::Stresses, false);
    }

    /// A free body feels no gravity but through what holds it up, so its tumbling changes nothing.
    fn conditions_of(&self, sim: &Sim, id: BodyId) -> Conditions {
        let (body, old) = (&sim.bodies[id], self.conditions.spin);
        let inward = body.pose.rotation.inverse();
        let (spin, whirl) = (inward * body.spin, if is_tumbling(body) { WHIRL.1 } else { WHIRL.0 });
        let spin = match spin.length_squared() * body.bounds().half_extents().length() {
            pull if pull < whirl => Vec3::ZERO,
            _ if spin.distance(old) <= self.band(body).share / 2.0 * spin.length() => old,
            _ => spin,
        };
        Conditions {
            gravity: if body.is_static() { inward * sim.gravity_on(body) } else { Vec3::ZERO },
            spin,
            pressure: sim.tuned(id, Key::Pressure),
            strength: sim.tuned(id, Key::BondStrength),
        }
    }

    /// Begins a new frame, from the answer of the old one.
    pub fn start_over(&mut self, solver: &mut Solver, sim: &Sim, id: BodyId) {
        let mut model = Model::new(sim, id);
        if let Some(old) = &self.model {
            model.inherit(old, solver);
        }
        (*solver, self.model, self.answer) = (Solver::default(), Some(model), Answer::default());
        (self.lost, self.changed, self.dirty) = (Vec::new(), Vec::new(), true);
        (self.kg, self.fixed) = (sim.bodies[id].mass(), sim.bodies[id].is_static());
        self.gauge = None;
        self.presses.unseat();
    }

    /// Takes out of the frame what has left the body or changed.
    fn follow(&mut self, solver: &mut Solver, sim: &Sim, id: BodyId) -> u64 {
        let (body, edits) = (&sim.bodies[id], self.lost.len() + self.changed.len());
        let Some(model) = self.model.as_mut().filter(|_| edits > 0 || self.fixed != body.is_static()) else { return 0 };
        let (parts, is_solid) = (body.structure.totals.parts as usize, sim.grid_of(body).is_some());
        let share = if body.is_static() || body.mass() > SHRUNK * self.kg { 1.0 } else { body.mass() / self.kg };
        // The stump of a building that has toppled is built again, and what has left it is not looked at.
        let is_stump = !is_solid && is_sparse(parts, model.seats.len());
        if is_stump {
            let seats = sim.parts_of(id).filter_map(|part| model.seats.get(&Unit::Part(part)));
            let kept: BTreeSet<_> = seats.flat_map(|seat| seat.nodes.clone()).collect();
            self.presses.follow(model, |node| !kept.contains(&node), share);
        } else {
            let left = model.take_out(solver, sim, id, &take(&mut self.lost), &take(&mut self.changed));
            self.presses.follow(model, |node| left.binary_search(&node).is_ok(), share);
        }
        // A solid's own cracks are slits, which hold the pressure until a piece comes off.
        self.holed |= !(is_solid && self.failing) && self.cavity.as_ref().is_some_and(|it| it.is_holed(sim, id));
        if self.holed || self.cavity.as_ref().is_some_and(|it| it.is_known() && it.room().is_none()) {
            self.cavity = None;
        }
        self.conditions.pressure *= f32::from(!self.holed);
        let is_worn = is_sparse(model.waiting.len() + solver.live, solver.ties.len());
        if is_stump || is_worn || is_solid && self.fixed != body.is_static() {
            self.start_over(solver, sim, id);
        }
        (self.kg, self.fixed, self.dirty) = (body.mass(), body.is_static(), true);
        self.gauge = None;
        REMOVAL * edits as u64
    }
}
