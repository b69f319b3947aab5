//! Bodies that bear load: an elastic frame for each, solved when something changes, and bonds that fail in order.
//!
//! A frame follows the world's log of changes. Only the bodies in `active` are looked at in a tick, so a structure that
//! nothing touches costs nothing. [`Stress::start_solves`] brings frames up to date and hands them to a second thread,
//! and [`fail_overloaded`] takes the solutions and breaks what must break: after the physics step if the solves are
//! short, and as the next tick begins if they are long, so that they also have the time between the two.

mod batch;
mod blow;
mod body;
mod failure;
mod footprint;
mod forecast;
mod link;
mod loads;
mod members;
mod mesh;
mod pressure;
mod punch;
mod reading;
mod solver;
mod stored;
mod strength;
mod voxels;

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use serde::{Deserialize, Serialize};
use sunder_content::{Key, Overrides, Tuned};
use sunder_core::Aabb;
use sunder_world::ext::*;
use sunder_world::{BodyId, Change, Cursor, DT, Handle, PartId, Scope, Transaction, World, stored};

pub(crate) use blow::settle_blow;
pub(crate) use failure::fail_overloaded;
pub use forecast::{Forecast, Weighing, weigh};
pub(crate) use loads::{Source, Wrench};
pub(crate) use punch::{Limit, fail_given_way};
pub use reading::BondStress;

use crate::debris::Debris;
use crate::threads::Worker;
use body::StressState;
use mesh::Element;
use solver::Jobs;

/// Building and loading frames may take one part in this many of a tick's work, on top of the solves.
const SETUP_SHARE: u64 = 5;
/// A weight that is let go on something elastic bends it this many times as far as it does at rest.
const SUDDEN_FACTOR: f32 = 2.0;
/// A piece of a solid counts as one part for each of this many cells.
const CELLS_PER_PART: usize = 64;

/// The stiffness that yielding has left to a bond, or to a numbered section of a slender part.
type Yielded = BTreeMap<(Handle, u32), f32>;

/// Whether the solves that are under way need several ticks anyway.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum SolveLength {
    #[default]
    Short,
    Long,
}

/// The stress system. A save keeps its frames apart from the rest (`stored.rs`).
#[derive(Default)]
pub struct Stress {
    bodies: BTreeMap<BodyId, Box<StressState>>,
    /// The bodies that move, or whose loads or bonds have changed.
    active: BTreeSet<BodyId>,
    /// Each sleeping body or joint, with the bodies that it loads.
    resting: BTreeMap<Handle, BTreeSet<BodyId>>,
    yielded: Yielded,
    /// Whether a key of a scope wider than a body has changed.
    is_retuned: bool,
    /// Solutions so far.
    solutions: u64,
    jobs: Worker<Jobs>,
    length: SolveLength,
    /// The work that this tick may still spend on blows.
    blow_budget: u64,
    cursor: Cursor,
}

stored! { Stress as StoredStress {} optional {
    yielded: Yielded,
    solutions as "answers": u64,
} rebuilt {
    bodies: Default::default(),
    active: Default::default(),
    resting: Default::default(),
    is_retuned: false,
    jobs: Default::default(),
    length: SolveLength::Short,
    blow_budget: 0,
    cursor: Cursor::default(),
} check |stress, _| stress.yielded.values().all(|share| *share > 0.0 && *share <= 1.0) }

/// Ends the pressure inside a live body.
fn vent(world: &mut Transaction, id: BodyId) {
    if world.tuned(id, Key::Pressure) > 0.0 {
        let mut keys = Overrides::default();
        keys.set(Key::Pressure, Tuned::Number(0.0));
        world.set(Scope::Body(id), &keys).expect("a live body can have a pressure of its own");
    }
}

impl Stress {
    pub(crate) fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    pub(crate) fn is_load_bearing(&self, body: BodyId) -> bool {
        self.bodies.contains_key(&body)
    }

    pub(crate) fn is_any_active(&self) -> bool {
        !self.active.is_empty()
    }

    /// The bodies that move, or whose loads or bonds have changed.
    fn active(&self) -> impl Iterator<Item = BodyId> + '_ {
        self.active.iter().copied()
    }

    /// Notes what the world's new changes mean for each frame. The frames follow when their solves next start.
    #[inline]
    pub(crate) fn read_changes(&mut self, world: &World) {
        for change in world.changes().read(&mut self.cursor).expect("the log is read after every transaction") {
            match *change {
                Change::Created(id) if world[id].inherited().is_load_bearing => self.add(id, world.tick()),
                _ if self.is_empty() => {}
                _ => self.note(world, change),
            }
        }
    }

    fn note(&mut self, world: &World, change: &Change) {
        match *change {
            Change::Part(body, part) => {
                self.activate_meshed(body).into_iter().for_each(|it| it.changed.push(Element::Part(part)))
            }
            Change::Damaged(body, part) if world.body_of(part) == Some(body) => {
                let (element, intact) = (Element::Part(part), members::intact_share(world, part));
                let known = self.bodies.get(&body).and_then(|state| state.mesh.as_ref()?.elements.get(&element));
                if known.is_some_and(|known| known.intact != intact) {
                    self.note(world, &Change::Part(body, part));
                }
            }
            Change::Chunk(body, nth) => {
                self.activate_meshed(body).into_iter().for_each(|it| it.changed.push(Element::Chunk(nth)))
            }
            Change::BondRemoved(body, bond) => {
                self.yielded.remove(&(bond.into(), 0));
                self.activate_meshed(body).into_iter().for_each(|state| state.lost.push(bond));
            }
            Change::Force { body, point, force } => {
                let Some(state) = self.bodies.get(&body) else { return };
                // Points share a key on a grid that is finer than the nodes.
                let source = Source::Point(Source::cell(point, (state.node_size().1 / 4.0).min(0.25)));
                self.report(body, source, Wrench { at: point, force, torque: Vec3::ZERO }, None);
            }
            Change::Tuning(Some(body)) => self.active.extend(self.bodies.contains_key(&body).then_some(body)),
            Change::Tuning(None) => self.is_retuned = true,
            _ => {}
        }
    }

    fn add(&mut self, body: BodyId, tick: u64) {
        self.bodies.insert(body, Box::new(StressState::new(tick)));
        self.active.insert(body);
    }

    /// The state of a body that has a frame, which is then active.
    fn activate_meshed(&mut self, body: BodyId) -> Option<&mut StressState> {
        let state = self.bodies.get_mut(&body).filter(|state| state.mesh.is_some())?;
        self.active.insert(body);
        Some(state)
    }

    /// Adds to what acts on a body in this tick.
    pub(crate) fn report(&mut self, body: BodyId, source: Source, wrench: Wrench, patch: Option<Aabb>) {
        if let Some(state) = self.bodies.get_mut(&body) {
            state.loads.report(source, wrench, patch);
            self.active.insert(body);
        }
    }

    /// Loads a body with what a contact did over a patch, unless only anchors lie under that.
    pub(crate) fn report_contact(&mut self, world: &World, id: BodyId, source: Source, wrench: Wrench, patch: Aabb) {
        let is_on_anchors = || {
            let region = footprint::region(source, &patch);
            let mut under = world.parts_in_any_order(&world[id], &region).map(|part| world[part].anchored());
            under.next() == Some(true) && under.all(|is_anchored| is_anchored)
        };
        if world[id].totals().anchored > 0 && is_on_anchors() {
            return;
        }
        let is_sudden = world[id].is_static() && self.bodies.get(&id).is_some_and(|state| !state.loads.has(source));
        self.report(id, source, wrench, Some(patch));
        if let (Source::Contact(other, ..), Some(state)) = (source, self.bodies.get_mut(&id).filter(|_| is_sudden)) {
            let weight = (world[other].mass() * world.gravity_on(&world[other]).length()).min(wrench.force.length());
            let share = if other == id { 0.0 } else { SUDDEN_FACTOR * weight / wrench.force.length() };
            state.loads.report_peak(source, wrench.scaled(share), patch, None);
        }
    }

    /// Forgets how a part's sections have yielded.
    fn forget_yielding(&mut self, part: PartId) {
        self.yielded.extract_if((part.into(), 0)..=(part.into(), u32::MAX), |_, _| true).for_each(drop);
    }

    /// Starts with no frames, so that each is built from the world as it is now.
    pub(crate) fn restart(&mut self, world: &World) {
        let (yielded, solutions) = (std::mem::take(&mut self.yielded), self.solutions);
        *self = Stress { yielded, solutions, cursor: world.changes().end(), ..Stress::default() };
        for (id, _) in world.bodies().filter(|(_, body)| body.inherited().is_load_bearing) {
            self.add(id, world.tick());
        }
    }

    /// Drops the frames of some bodies, so that they are built again from what those are now made of.
    pub(crate) fn start_over(&mut self, world: &World, bodies: &[BodyId]) {
        bodies.iter().filter(|&&id| world[id].inherited().is_load_bearing).for_each(|&id| self.add(id, world.tick()));
    }

    /// Begins a tick.
    pub(crate) fn begin_tick(&mut self, world: &World, debris: &Debris) {
        self.blow_budget = debris.load_work(world);
    }

    /// Before the physics step: brings frames up to date, and starts solving those that have changed.
    pub(crate) fn start_solves(&mut self, world: &mut Transaction, debris: &Debris) {
        if self.is_empty() {
            return;
        }
        self.activate_changed(world);
        let budget = debris.load_work(world);
        let (mut jobs, mut setup_budget) = (Jobs { solvers: Vec::new(), budget }, budget / SETUP_SHARE);
        let mut queue: Vec<_> = self.active.iter().map(|id| (self.bodies[id].waiting_since, *id)).collect();
        queue.sort_unstable();
        // New bodies are admitted first, while their parents' frames still have their parts.
        queue.retain(|&(_, id)| self.admit(world, id));
        for (_, id) in queue {
            let Some(state) = self.bodies.get_mut(&id) else { continue };
            state.is_unchecked = true;
            if setup_budget > 0 && !debris.is_protected(world, id) {
                setup_budget = setup_budget.saturating_sub(state.update(world, &self.yielded, id, setup_budget));
            }
            if std::mem::take(&mut state.is_holed) {
                vent(world, id);
            }
            if !state.is_behind() {
                state.waiting_since = world.tick();
            }
            jobs.solvers.extend(state.solver.take_if(|solver| solver.is_working()).map(|solver| (id, solver)));
        }
        let is_worthwhile = jobs.are_worth_a_thread();
        self.length = if jobs.are_long() { SolveLength::Long } else { SolveLength::Short };
        self.jobs.start(jobs, is_worthwhile);
    }

    /// Activates whatever has changed since the last physics step, or is loaded by something that has.
    fn activate_changed(&mut self, world: &World) {
        let Stress { bodies, active, resting, is_retuned, .. } = self;
        if std::mem::take(is_retuned) {
            active.extend(bodies.keys());
        }
        active.extend(world.dirty_bodies().filter(|id| bodies.contains_key(id)));
        for handle in world.dirty_bodies().map(Handle::from).chain(world.dirty_joints().into_iter().map(Handle::from)) {
            active.extend(resting.remove(&handle).into_iter().flatten().filter(|id| bodies.contains_key(id)));
        }
    }

    /// Whether an active body still bears load. A fragment that is too small never does.
    fn admit(&mut self, world: &mut Transaction, id: BodyId) -> bool {
        let is_new = self.bodies.get_mut(&id).is_some_and(|state| std::mem::take(&mut state.is_new));
        let Some(body) = world.body(id).filter(|body| body.is_alive()) else {
            self.remove(id);
            self.yielded.retain(|(handle, _), _| world.alive(*handle));
            return false;
        };
        if !is_new || body.parent().is_none() {
            return true;
        }
        let cells = world.grid_of(body).map(|grid| grid.firm_cells() / CELLS_PER_PART);
        let parts = cells.unwrap_or(body.totals().parts as usize);
        if body.is_debris() || !body.is_static() && parts < world.tuned(id, Key::MinBearingParts) as usize {
            self.remove(id);
            world.clear_load_bearing(id);
            return false;
        }
        if body.born() + 1 >= world.tick() {
            vent(world, id);
            self.warm_start_from_parent(world, id);
        }
        true
    }

    fn remove(&mut self, id: BodyId) {
        self.bodies.remove(&id);
        self.active.remove(&id);
    }

    /// A fragment that is still anchored starts from its parent's solution. A free one starts from that of free fall.
    fn warm_start_from_parent(&mut self, world: &World, id: BodyId) {
        let Some(mut state) = self.bodies.remove(&id) else { return };
        let parent = world[id].parent().and_then(|parent| self.bodies.get(&parent)).filter(|_| world[id].is_static());
        if let Some((old, solved)) = parent.and_then(|it| it.mesh.as_ref().zip(it.solver.as_ref()))
            && let Some(mut solver) = state.solver.take()
        {
            state.start_over(&mut solver, world, id);
            state.mesh.iter_mut().for_each(|mesh| mesh.warm_start(old, solved));
            state.solver = Some(solver);
        }
        self.bodies.insert(id, state);
    }

    /// Waits for the solves that are under way, if they are of this length.
    pub(crate) fn wait(&self, length: SolveLength) {
        if self.length == length {
            self.jobs.wait(|_| ());
        }
    }

    /// Takes the frames back from the second thread, and gives the bodies that have a new solution.
    fn take_solutions(&mut self, tick: u64) -> Vec<BodyId> {
        let mut solved = Vec::new();
        for (id, mut solver) in self.jobs.wait(Option::take).unwrap_or_default().solvers {
            let Some(state) = self.bodies.get_mut(&id).filter(|state| state.solver.is_none()) else { continue };
            if !state.lost.is_empty() || !state.changed.is_empty() {
                solver.skip_buckling();
            }
            if !solver.is_working() {
                (state.waiting_since, state.is_failing) = (tick, false);
            }
            if let Some(solution) = solver.solution.take() {
                self.solutions += 1;
                (state.solution, state.revision) = (solution, self.solutions);
                solved.push(id);
            }
            state.solver = Some(solver);
        }
        solved
    }

    /// Ends the tick of each active body, and deactivates those that are at rest.
    fn smooth_loads(&mut self, world: &World, debris: &Debris) {
        let mut active = std::mem::take(&mut self.active);
        active.retain(|&id| !self.smooth_loads_of(world, debris, id));
        self.active = active;
    }

    /// Tells whether the body can be left alone.
    fn smooth_loads_of(&mut self, world: &World, debris: &Debris, id: BodyId) -> bool {
        let Some(body) = world.body(id).filter(|body| body.is_alive()) else { return false };
        let Some(state) = self.bodies.get_mut(&id) else { return true };
        let (rate, is_protected) =
            ((DT / world.tuned(id, Key::LoadSmoothing)).min(1.0), debris.is_protected(world, id));
        let (band, mut sleepers) = (state.dead_band(body), Vec::new());
        let sleeps = |other: BodyId| world.alive(other) && (body.is_asleep() || world[other].is_asleep());
        state.loads.smooth(rate, band, !body.is_static(), |source| {
            let (handle, rests) = match source {
                Source::Contact(other, ..) => (Handle::from(other), sleeps(other)),
                Source::Joint(joint) => {
                    let ends = world.alive(joint).then(|| world.joined(joint));
                    (joint.into(), ends.is_some_and(|ends| ends.contains(&id) && ends.into_iter().any(sleeps)))
                }
                Source::Point(_) => return false,
                Source::Matter(..) | Source::Compartment(..) => return body.is_asleep() && !body.is_static(),
            };
            sleepers.extend(rests.then_some(handle));
            rests
        });
        if is_protected {
            state.loads = Default::default();
        }
        let is_still = body.is_immovable() || body.is_asleep();
        let is_at_rest = is_still
            && (is_protected || state.solution.vetoed.is_empty() && !state.is_behind() && state.loads.are_steady(band));
        if is_at_rest {
            for sleeper in sleepers {
                self.resting.entry(sleeper).or_default().insert(id);
            }
            state.solver.iter_mut().for_each(|solver| solver.frame.release_solver_memory());
        }
        is_at_rest
    }
}
