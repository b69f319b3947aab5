//! Answers for a world that is not this one: a body without some of its parts, or a blueprint before it is spawned.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{BodyDef, Catalog, Diagnostic};

use super::BondStress;
use super::model::Unit;
use super::solver::{Jobs, Joins, Stage};
use super::stress_state::StressState;
use crate::{BodyId, BondId, PartId, Sim};

/// Work between two payments.
const SLICE: u64 = 200_000;
/// Work to copy a part's share of a frame and to list its bonds.
const COPY: u64 = 100;
/// The most work that weighing a blueprint takes: a few seconds.
const WEIGHING: u64 = 400_000_000;

/// What a body would carry without some of its parts, before anything else broke.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Forecast {
    /// The greatest share of a limit. Past 1, something would fail.
    pub load: f32,
    /// How that place would fail, if anything is left to fail.
    pub mode: Option<&'static str>,
    /// Every bond that would be left, in the order of [`Sim::bonds_in`].
    pub bonds: Vec<(BondId, BondStress)>,
    /// The parts that would be past their limit, inside or at a bond, the worst first.
    pub overloaded: Vec<PartId>,
    /// The parts that nothing would hold any more.
    pub loose: Vec<PartId>,
}

/// The place where a body's own weight comes nearest to breaking it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Weighing {
    /// The share of its limit. Past 1 the body falls.
    pub load: f32,
    /// How it would fail, as `bondBreak` says.
    pub mode: &'static str,
    /// What it carries, Pa.
    pub stress: f32,
    /// What it can carry, Pa.
    pub limit: f32,
    /// The parts on each side, counted from 0. They are the same inside a slender part or a solid.
    pub parts: [usize; 2],
    /// In the body's frame.
    pub point: Vec3,
    /// The load of each part.
    pub part_loads: Vec<f32>,
}

/// Judges a body under its own weight, whether or not it says `loadBearing`. One with no anchor stands on its lowest
/// parts. `None` if it has nothing that could fail.
pub fn weigh(catalog: &Arc<Catalog>, def: &BodyDef) -> Result<Option<Weighing>, Vec<Diagnostic>> {
    let (mut sim, mut def, mut left) = (Sim::new(catalog.clone(), 0), def.clone(), WEIGHING);
    (def.load_bearing, def.r#static) = (Some(true), Some(true));
    let id = sim.spawn(&def)?;
    let mut pay = |work| left.checked_sub(work).map(|rest| left = rest).is_some();
    let stress_state = sim.suppose(id, &[], &mut pay).map_err(|problem| vec![problem.at(def.origin.as_ref())])?;
    let parts: Vec<_> = sim.parts_of(id).collect();
    Ok(stress_state.answer.worst.map(|worst| {
        let ends = match worst.tie.joins {
            Joins::Bond(bond) => [sim.bonds[bond].a, sim.bonds[bond].b],
            Joins::Within(part, _) => [part; 2],
            Joins::Cells(_) => [parts[0]; 2],
        };
        let load = worst.strain.load();
        Weighing {
            load,
            mode: worst.strain.mode.name(),
            stress: worst.strain.stress,
            limit: worst.strain.limit,
            parts: ends.map(|end| parts.iter().position(|&part| part == end).unwrap_or(0)),
            point: worst.tie.center,
            part_loads: parts.iter().map(|&part| stress_state.load_of(Unit::Part(part)).unwrap_or(load)).collect(),
        }
    }))
}

impl Sim {
    /// What a body would carry under its present loads if `gone` were not there. The world does not change.
    /// `pay` is told of the work as it is done, in units of about 10 ns, and stops it by answering `false`.
    pub fn what_if(
        &self,
        id: BodyId,
        gone: &[PartId],
        pay: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Forecast, Diagnostic> {
        self.require(id)?;
        if !self.loads.is_load_bearing(id) {
            return Err(Diagnostic::error("the body bears no load").help("spawn it with `loadBearing = true`"));
        }
        if gone.iter().any(|&part| self.body_of(part.into()) != Some(id) || self.parts[part].host.is_some()) {
            return Err(Diagnostic::error("a part is not in the structure of that body")
                .help("give live parts of one body, and no plates"));
        }
        let gone: BTreeSet<_> = gone.iter().copied().collect();
        let stress_state = self.suppose(id, &Vec::from_iter(gone.iter().copied()), pay)?;
        let stays = |bond: &BondId| [self.bonds[*bond].a, self.bonds[*bond].b].iter().all(|end| !gone.contains(end));
        let bonds =
            self.bonds_in(id).filter(stays).map(|bond| (bond, stress_state.stress_of(bond).unwrap_or_default()));
        let loads = self.parts_of(id).filter_map(|part| Some((stress_state.load_of(Unit::Part(part))?, part)));
        let mut overloaded: Vec<_> = loads.filter(|&(load, _)| load > 1.0).collect();
        overloaded.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Forecast {
            load: stress_state.answer.worst.map_or(0.0, |worst| worst.strain.load()),
            mode: stress_state.answer.worst.map(|worst| worst.strain.mode.name()),
            bonds: bonds.collect(),
            overloaded: overloaded.into_iter().map(|(_, part)| part).collect(),
            loose: self.loose_without(id, &gone),
        })
    }

    /// A copy of a body's stress state, solved without `gone`.
    fn suppose(
        &self,
        id: BodyId,
        gone: &[PartId],
        pay: &mut dyn FnMut(u64) -> bool,
    ) -> Result<StressState, Diagnostic> {
        let mut charge = |work: u64| {
            let help = "ask about a smaller body, or less often";
            pay(work.max(1))
                .then_some(())
                .ok_or_else(|| Diagnostic::error("the structure takes too long to solve").help(help))
        };
        charge(COPY * self.bodies[id].structure.totals.parts as u64)?;
        let mut stress_state =
            self.loads.stress_states.get(&id).map_or_else(|| StressState::new(0), |own| (**own).clone());
        let lent = |jobs: &mut Option<Jobs>| Some(jobs.as_ref()?.solvers.iter().find(|it| it.0 == id)?.1.clone());
        let mut solver = stress_state.solver.take().or_else(|| self.loads.jobs.wait(lent)).unwrap_or_default();
        if stress_state.model.is_none() {
            stress_state.start_over(&mut solver, self, id);
        }
        solver.answer = None;
        (solver.stage, stress_state.dirty, stress_state.failing, stress_state.gauge) = (Stage::Idle, true, false, None);
        while !solver.is_working() {
            charge(stress_state.update(&mut solver, self, id, SLICE))?;
        }
        if let Some(model) = &mut stress_state.model {
            let seats = gone.iter().filter_map(|&part| model.seats.get(&Unit::Part(part)));
            let left: BTreeSet<_> = seats.flat_map(|seat| seat.nodes.clone()).collect();
            for &part in gone {
                model.unseat(&mut solver, Unit::Part(part));
            }
            stress_state.presses.follow(model, |node| left.contains(&node), 1.0);
            charge(stress_state.presses.share_out(model, self, id, u64::MAX).0)?;
        }
        stress_state.load(&mut solver);
        while solver.is_working() {
            charge(solver.advance(SLICE))?;
        }
        stress_state.answer = solver.answer.take().ok_or_else(|| {
            Diagnostic::error("no stresses were found that balance the structure's loads")
                .help("look for parts or materials that differ in stiffness by more than a million times")
        })?;
        Ok(stress_state)
    }

    /// The parts that would come off: all but the anchored, or in a free body all but the heaviest island.
    fn loose_without(&self, id: BodyId, gone: &BTreeSet<PartId>) -> Vec<PartId> {
        let (mut seen, mut islands) = (gone.clone(), Vec::new());
        for first in self.parts_of(id) {
            let (mut island, mut next) = (Vec::from_iter(seen.insert(first).then_some(first)), 0);
            while let Some(part) = island.get(next) {
                let beside = self.graph.neighbours(part.index).iter().map(|link| self.parts.id_at(link.node));
                island.extend(beside.filter(|&part| seen.insert(part)));
                next += 1;
            }
            islands.extend((!island.is_empty()).then_some(island));
        }
        if self.bodies[id].is_static() {
            islands.retain(|island| !island.iter().any(|&part| self.parts[part].anchored || self.bodies[id].fixed));
        } else {
            let kg = |nth: &usize| islands[*nth].iter().map(|&part| self.parts[part].kg).sum::<f32>();
            let heaviest = (0..islands.len()).rev().max_by(|a, b| kg(a).total_cmp(&kg(b)));
            heaviest.into_iter().for_each(|nth| drop(islands.remove(nth)));
        }
        let mut loose = islands.concat();
        loose.sort_by_key(|&part| self.parts[part].row);
        loose
    }
}
