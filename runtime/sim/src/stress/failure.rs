//! Acting on a solution: bonds break, members snap, matter is crushed, and vessels burst.

use std::cell::{Cell, OnceCell, RefCell};

use bevy::math::Vec3;
use sunder_world::ext::*;
use sunder_world::{BodyId, PartId};

use super::batch::{self, BatchRule};
use super::body::StressState;
use super::link::{Broken, CRUSHED_SHARE, OverloadedLink};
use super::solver::Overload;
use super::strength::Mode;
use super::{SolveLength, Stress, vent};
use crate::damage::{self, Failure, HitSource};

/// Links of one body that hooks keep from breaking, and are asked about again in one tick.
const RETRIES: usize = 16;
/// A hull is held at its ends if each side of the crack takes this share of what holds it.
const HELD_SHARE: f32 = 0.1;
/// The fastest that a burst throws its pieces, m/s.
const MAX_BURST_SPEED: f32 = 300.0;
/// If more parts than this are crushed at once, each breaks in two only.
const MAX_SHATTERED: usize = 16;

/// Takes the solutions of this length, and breaks what they overload. The short ones come after the physics step, so
/// that call also ends the tick's loads.
pub(crate) fn fail_overloaded(cx: &mut impl HitSource<Stress>, length: SolveLength) {
    let (stress, world, debris) = cx.state_mut();
    let is_due = length == SolveLength::Long || stress.length == SolveLength::Short;
    let solved = if is_due { stress.take_solutions(world.tick()) } else { Vec::new() };
    if length == SolveLength::Short {
        stress.smooth_loads(world, debris);
    }
    solved.iter().for_each(|&id| apply_solution(cx, id));
    if length == SolveLength::Long {
        cx.state().active().collect::<Vec<_>>().into_iter().for_each(|id| retry_vetoed(cx, id));
    }
}

/// Asks the hooks again about some of the links that they keep from breaking, each in its turn. If they let one go,
/// the next solution chooses afresh which links break.
fn retry_vetoed(cx: &mut impl HitSource<Stress>, id: BodyId) {
    let Some(state) = cx.state().bodies.get(&id).filter(|state| !state.is_behind()) else { return };
    let vetoed = &state.solution.vetoed;
    let Some(turn) = (cx.world().tick() as usize).checked_rem(vetoed.len().div_ceil(RETRIES)) else { return };
    let broken = RefCell::default();
    let is_released = |&overload: &Overload| {
        let link = OverloadedLink { body: id, overload, mode: Cell::new(overload.utilization.mode), broken: &broken };
        link.evaluate(cx).is_none_or(|result| link.breaks_at(result.cost))
    };
    if vetoed.iter().skip(turn * RETRIES).take(RETRIES).any(is_released) {
        cx.state_mut().0.bodies.entry(id).and_modify(|state| state.is_dirty = true);
    }
}

/// The name that an engineer would give to a failure of this body. `loads` keeps the place and the force of each load on it.
fn diagnose(state: &StressState, overload: &Overload, is_free: bool, loads: &OnceCell<Vec<[Vec3; 2]>>) -> Mode {
    let Overload { link, utilization, axial, .. } = overload;
    let mode = utilization.mode;
    if matches!(mode, Mode::Tension | Mode::Shear) && state.cavity.as_ref().is_some_and(|it| it.interior().is_some()) {
        return Mode::Rupture;
    }
    let is_bent = matches!(mode, Mode::Tension | Mode::Crushing);
    let Some(mesh) = state.mesh.as_ref().filter(|_| is_free && is_bent) else { return mode };
    let (mut sides, mut total) = ([0.0; 2], 0.0);
    let placed = || state.loads.nodal().map(|load| [mesh.nodes[load.node as usize].center, load.force]).collect();
    let width = mesh.mean_node().1;
    for [at, force] in loads.get_or_init(placed) {
        let ahead = (at - link.center).dot(link.normal);
        total += force.length();
        if ahead.abs() > width {
            sides[usize::from(ahead > 0.0)] += force.reject_from_normalized(link.normal).length();
        }
    }
    let is_pulled = mode == Mode::Tension || -axial < CRUSHED_SHARE * utilization.stress;
    if is_pulled && sides.iter().all(|&side| side > HELD_SHARE * total) { Mode::BackBreak } else { mode }
}

/// Breaks what a body's solution says must break.
fn apply_solution(cx: &mut impl HitSource<Stress>, id: BodyId) {
    let (stress, world, _) = cx.state_mut();
    let Some(state) = stress.bodies.get_mut(&id).filter(|_| world.alive(id)) else { return };
    let solution = &mut state.solution;
    let (yielded, overloads) = (std::mem::take(&mut solution.yielded), std::mem::take(&mut solution.overloads));
    let rule = solution.batch;
    if overloads.is_empty() {
        state.solver.iter_mut().for_each(|solver| (solver.failure_streak, solver.is_held) = (0, false));
        if yielded.is_empty() {
            return;
        }
    }
    let interior = state.cavity.as_ref().and_then(|cavity| cavity.interior());
    let (pressure, kg, has_yielded) = (state.conditions.pressure, world[id].mass(), !yielded.is_empty());
    stress.yielded.extend(yielded.into_iter().filter_map(|(kind, left)| Some((kind.key()?, left))));

    let Failed { has_broken, mut pieces, vetoed } = fail_links(cx, id, &overloads, Some(rule));
    if !cx.world().alive(id) {
        return;
    }
    let burst = interior.filter(|_| !pieces.is_empty());
    cx.edit(|edit| {
        if let Some((middle, volume)) = burst {
            // Half of the work that the contents can do, p·V, goes into the pieces.
            let speed = (pressure * volume / kg).sqrt().min(MAX_BURST_SPEED);
            pieces.push(id);
            edit.kick_apart(&pieces, edit.world[id].pose().point(middle), speed);
            vent(&mut edit.world, id);
        }
    });
    let Some(state) = cx.state_mut().0.activate_meshed(id) else { return };
    if (has_yielded || has_broken) && burst.is_none() {
        (state.is_failing, state.is_dirty) = (true, true);
    }
    if let Some(solver) = &mut state.solver {
        let is_held = !has_broken && !vetoed.is_empty();
        // A large frame is not searched for buckling while it is expected to break.
        state.is_dirty |= is_held && !solver.is_held && rule.is_large;
        (solver.failure_streak, solver.is_held) = (if has_broken { rule.streak + 1 } else { 0 }, is_held);
    }
    state.solution.vetoed = vetoed;
}

/// What became of some overloaded links.
pub(super) struct Failed {
    /// Whether any was still there, and broke.
    has_broken: bool,
    /// The bodies that came off.
    pieces: Vec<BodyId>,
    /// Those that a hook kept from breaking.
    pub vetoed: Vec<Overload>,
}

/// Sends hits for the overloaded links of a body through the damage pipeline: for a solution's batch, or else for all.
pub(super) fn fail_links(
    cx: &mut impl HitSource<Stress>,
    id: BodyId,
    overloads: &[Overload],
    rule: Option<BatchRule>,
) -> Failed {
    // What stands still may have been overloaded by whatever came to rest on it.
    let state = cx.state().bodies.get(&id).filter(|_| cx.world()[id].is_static());
    let cause = cx.events().last_cause(state.into_iter().flat_map(|it| it.loads.bodies()).chain([id]));
    let broken = RefCell::new(Broken::default());
    let links: Vec<_> = overloads
        .iter()
        .map(|&overload| OverloadedLink {
            body: id,
            overload,
            mode: Cell::new(overload.utilization.mode),
            broken: &broken,
        })
        .collect();
    let (mut results, loads) = (Vec::new(), OnceCell::new());
    cx.because(cause, |cx| {
        let mut breaks = |nth: usize| {
            let link = &links[nth];
            let Some(result) = link.evaluate(cx) else { return true };
            let breaks = link.breaks_at(result.cost);
            if let Some(state) = cx.state().bodies.get(&id).filter(|_| breaks && rule.is_some()) {
                link.mode.set(diagnose(state, &link.overload, !cx.world()[id].is_static(), &loads));
            }
            results.push((link, result));
            breaks
        };
        match rule {
            Some(rule) => batch::choose(rule, overloads, breaks),
            None => (0..links.len()).for_each(|nth| _ = breaks(nth)),
        }
    });
    let ((), pieces) = cx.edit_and_split(|edit| {
        for (link, result) in &results {
            // What heat has weakened fails because of that.
            let weakness = |part: &PartId| edit.world.part(*part).map_or(0.0, |part| part.warmth().weakness);
            let weakest = link.parts(&edit.world).into_iter().max_by(|a, b| weakness(a).total_cmp(&weakness(b)));
            let heat = weakest.filter(|part| weakness(part) > 0.0).and_then(|part| edit.thermal.cause(part));
            edit.because(heat.or(cause), |edit| damage::commit(edit, result, 1.0));
        }
        // Parts are crushed last, so that each of their bonds that fails is told of first.
        let crushed = &broken.borrow().crushed;
        let pieces = (crushed.len() > MAX_SHATTERED).then_some(2);
        for &(part, cause) in crushed {
            if edit.world.alive(part) && !edit.world[id].invulnerable() {
                let failure = Failure { pieces, ..Failure::at_center(&edit.world, part) };
                edit.because(Some(cause), |edit| damage::destroy(edit, part, failure));
            }
        }
        edit.cancel_kick(id);
    });
    cx.edit(|edit| {
        // A static solid can move once it has lost its last support.
        let body = edit.world.body(id).filter(|body| body.is_alive() && body.is_fixed());
        if body.and_then(|body| edit.world.grid_of(body)).is_some_and(|grid| !grid.reaches_floor()) {
            edit.world.unfix(id);
        }
    });
    let vetoed = results.iter().filter(|(link, result)| !link.breaks_at(result.cost)).map(|(link, _)| link.overload);
    let (vetoed, Broken { links, snapped, .. }) = (vetoed.collect(), broken.take());
    snapped.into_iter().for_each(|part| cx.state_mut().0.forget_yielding(part));
    Failed { has_broken: links > 0, pieces, vetoed }
}
