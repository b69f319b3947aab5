//! Stresses in a world that is not this one: a body without some of its parts, or a blueprint before it is spawned.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::math::Vec3;
use sunder_content::{BodyDef, Catalog, Diagnostic};
use sunder_world::ext::*;
use sunder_world::{BodyId, BondId, PartId, World};

use super::body::StressState;
use super::mesh::Element;
use super::solver::{Jobs, LinkKind, Stage};
use super::{BondStress, Stress};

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
    /// The highest ratio of stress to strength. Above 1, something would fail.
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
    let (mut world, mut def, mut left) = (World::new(catalog.clone(), 0), def.clone(), WEIGHING);
    (def.load_bearing, def.r#static) = (Some(true), Some(true));
    let id = world.edit().spawn(catalog.assemble(&def)?, None).map_err(|problem| vec![problem])?;
    let mut pay = |work| left.checked_sub(work).map(|rest| left = rest).is_some();
    let state = Stress::default()
        .solve_without(&world, id, &[], &mut pay)
        .map_err(|problem| vec![problem.at(def.origin.as_ref())])?;
    let parts: Vec<_> = world.parts_of(id).collect();
    Ok(state.solution.worst.map(|worst| {
        let ends = match worst.link.kind {
            LinkKind::Bond(bond) => [world[bond].a, world[bond].b],
            LinkKind::Section(part, _) => [part; 2],
            LinkKind::Cells(_) => [parts[0]; 2],
        };
        let load = worst.utilization.load();
        Weighing {
            load,
            mode: worst.utilization.mode.name(),
            stress: worst.utilization.stress,
            limit: worst.utilization.limit,
            parts: ends.map(|end| parts.iter().position(|&part| part == end).unwrap_or(0)),
            point: worst.link.center,
            part_loads: parts.iter().map(|&part| state.load_of(Element::Part(part)).unwrap_or(load)).collect(),
        }
    }))
}

impl Stress {
    /// What a body would carry under its present loads if `gone` were not there. The world does not change.
    /// `pay` is told of the work as it is done, in units of about 10 ns, and stops it by returning `false`.
    pub(crate) fn what_if(
        &self,
        world: &World,
        id: BodyId,
        gone: &[PartId],
        pay: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Forecast, Diagnostic> {
        world.require(id)?;
        if !self.is_load_bearing(id) {
            return Err(Diagnostic::error("the body bears no load").help("spawn it with `loadBearing = true`"));
        }
        if gone.iter().any(|&part| world.body_of(part) != Some(id) || world[part].is_fixture()) {
            return Err(Diagnostic::error("a part is not in the structure of that body")
                .help("give live parts of one body, and no plates"));
        }
        let gone: BTreeSet<_> = gone.iter().copied().collect();
        let state = self.solve_without(world, id, &Vec::from_iter(gone.iter().copied()), pay)?;
        let stays = |bond: &BondId| [world[*bond].a, world[*bond].b].iter().all(|end| !gone.contains(end));
        let bonds = world.bonds_in(id).filter(stays).map(|bond| (bond, state.stress_of(bond).unwrap_or_default()));
        let loads = world.parts_of(id).filter_map(|part| Some((state.load_of(Element::Part(part))?, part)));
        let mut overloaded: Vec<_> = loads.filter(|&(load, _)| load > 1.0).collect();
        overloaded.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Forecast {
            load: state.solution.worst.map_or(0.0, |worst| worst.utilization.load()),
            mode: state.solution.worst.map(|worst| worst.utilization.mode.name()),
            bonds: bonds.collect(),
            overloaded: overloaded.into_iter().map(|(_, part)| part).collect(),
            loose: Self::loose_without(world, id, &gone),
        })
    }

    /// A copy of a body's stress state, solved without `gone`.
    fn solve_without(
        &self,
        world: &World,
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
        charge(COPY * world[id].totals().parts as u64)?;
        let mut state = self.bodies.get(&id).map_or_else(|| StressState::new(0), |own| (**own).clone());
        let lent = |jobs: &mut Option<Jobs>| Some(jobs.as_ref()?.solvers.iter().find(|it| it.0 == id)?.1.clone());
        let mut solver = state.solver.take().or_else(|| self.jobs.wait(lent)).unwrap_or_default();
        if state.mesh.is_none() {
            state.start_over(&mut solver, world, id);
        }
        solver.solution = None;
        (solver.stage, state.is_dirty, state.is_failing, state.last_solve) = (Stage::Idle, true, false, None);
        while !solver.is_working() {
            charge(state.update_with(&mut solver, world, &self.yielded, id, SLICE))?;
        }
        if let Some(mesh) = &mut state.mesh {
            let elements = gone.iter().filter_map(|&part| mesh.elements.get(&Element::Part(part)));
            let left: BTreeSet<_> = elements.flat_map(|entry| entry.nodes.clone()).collect();
            for &part in gone {
                mesh.remove_element(&mut solver, Element::Part(part));
            }
            state.loads.follow(mesh, |node| left.contains(&node), 1.0);
            charge(state.loads.distribute(mesh, world, id, u64::MAX).0)?;
        }
        state.load(&mut solver);
        while solver.is_working() {
            charge(solver.advance(SLICE))?;
        }
        state.solution = solver.solution.take().ok_or_else(|| {
            Diagnostic::error("no stresses were found that balance the structure's loads")
                .help("look for parts or materials that differ in stiffness by more than a million times")
        })?;
        Ok(state)
    }

    /// The parts that would come off: all but the anchored, or in a free body all but the heaviest island.
    fn loose_without(world: &World, id: BodyId, gone: &BTreeSet<PartId>) -> Vec<PartId> {
        let (mut seen, mut islands) = (gone.clone(), Vec::new());
        for first in world.parts_of(id) {
            let (mut island, mut next) = (Vec::from_iter(seen.insert(first).then_some(first)), 0);
            while let Some(part) = island.get(next) {
                let beside = world.neighbours(*part).map(|(other, _)| other);
                island.extend(beside.filter(|&part| seen.insert(part)));
                next += 1;
            }
            islands.extend((!island.is_empty()).then_some(island));
        }
        if world[id].is_static() {
            islands.retain(|island| !island.iter().any(|&part| world[part].anchored() || world[id].is_fixed()));
        } else {
            let kg = |nth: &usize| islands[*nth].iter().map(|&part| world[part].mass()).sum::<f32>();
            let heaviest = (0..islands.len()).rev().max_by(|a, b| kg(a).total_cmp(&kg(b)));
            heaviest.into_iter().for_each(|nth| drop(islands.remove(nth)));
        }
        let loose: BTreeSet<_> = islands.into_iter().flatten().collect();
        world.parts_of(id).filter(|part| loose.contains(part)).collect()
    }
}
