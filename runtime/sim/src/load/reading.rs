//! Reading the last answer.

use bevy::math::Vec3;
use sunder_core::Aabb;

use super::model::Unit;
use super::solver::Stage;
use super::stress_state::StressState;
use crate::{BodyId, BondId, PartId, Sim};

/// What a bond carried in the last answer. All is 0 in a body that bears no load.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BondStress {
    /// At its most stretched fibre, with bending, Pa.
    pub tension: f32,
    /// At its most squeezed fibre, Pa.
    pub compression: f32,
    /// The peak from sideways force and torsion, Pa.
    pub shear: f32,
    /// The share of its limit in the way that it is nearest to failing.
    pub load: f32,
    /// Whether it has been stretched past its yield strength.
    pub yielded: bool,
}

impl StressState {
    pub fn stress_of(&self, bond: BondId) -> Option<BondStress> {
        self.answer.stresses.get(*self.model.as_ref()?.links.get(&bond)? as usize).copied()
    }

    /// The worst of a unit's nodes.
    pub fn load_of(&self, unit: Unit) -> Option<f32> {
        let nodes = self.model.as_ref()?.seats.get(&unit)?.nodes.clone();
        nodes.filter_map(|node| self.answer.loads.get(node as usize).copied()).reduce(f32::max)
    }
}

impl Sim {
    fn stress_state_of(&self, part: PartId) -> Option<&StressState> {
        self.loads.stress_states.get(&self.parts.get(part)?.body).map(|stress_state| &**stress_state)
    }

    /// Whether a body's bonds fail under load.
    pub fn is_load_bearing(&self, body: BodyId) -> bool {
        self.loads.is_load_bearing(body)
    }

    /// What a bond carries.
    pub fn bond_stress(&self, id: BondId) -> BondStress {
        let ends = self.bonds.get(id).into_iter().flat_map(|bond| [bond.a, bond.b]);
        ends.filter_map(|part| self.stress_state_of(part)?.stress_of(id)).next().unwrap_or_default()
    }

    /// The greatest share of its limit that a part or any of its bonds carries. A fixture gives its host's.
    /// `None` until there is an answer.
    pub fn part_load(&self, id: PartId) -> Option<f32> {
        let part = self.parts.get(id)?;
        match part.host {
            Some(host) => self.part_load(host),
            None if part.voxels.is_some() => self.body_load(part.body),
            None => self.stress_state_of(id)?.load_of(Unit::Part(id)),
        }
    }

    /// The share of its strength that is in use at one point of a solid, which is in the part's frame.
    pub fn solid_load(&self, id: PartId, point: Vec3) -> Option<f32> {
        let (stress_state, grid) = (self.stress_state_of(id)?, &self.solid(id)?.grid);
        let (model, chunks) =
            (stress_state.model.as_ref()?, grid.chunks_in(Aabb::from_half_extents(point, Vec3::splat(grid.cell()))));
        let nodes = chunks.into_iter().filter_map(|chunk| model.nearest_in(Unit::Chunk(chunk), point));
        stress_state.answer.loads.get(nodes.min_by(|a, b| a.0.total_cmp(&b.0))?.1 as usize).copied()
    }

    /// The greatest share of its strength that is in use anywhere in a body.
    pub fn body_load(&self, id: BodyId) -> Option<f32> {
        let stress_state = self.loads.stress_states.get(&id).filter(|stress_state| stress_state.revision > 0)?;
        Some(stress_state.answer.worst.map_or(0.0, |worst| worst.strain.load()))
    }

    /// The boxes, in its own frame, over which a body's loads are worked out, each with its load.
    #[doc(hidden)]
    pub fn load_sites(&self, id: BodyId) -> impl Iterator<Item = (Aabb, f32)> + '_ {
        let known =
            self.loads.stress_states.get(&id).and_then(|it| Some((&it.model.as_ref()?.sites, &it.answer.loads)));
        let sites = known.into_iter().flat_map(|(sites, loads)| sites.iter().zip(loads));
        sites.filter(|(site, _)| site.alive).map(|(site, &load)| (site.bounds, load))
    }

    /// Changes with each new answer for a body. It is 0 while there is none.
    #[doc(hidden)]
    pub fn load_revision(&self, id: BodyId) -> u64 {
        self.loads.stress_states.get(&id).map_or(0, |stress_state| stress_state.revision)
    }

    /// `working` while the answer lags the body, `stalled` if none could be found, else `solved`.
    pub fn load_state(&self, id: BodyId) -> Option<&'static str> {
        let stress_state = self.loads.stress_states.get(&id)?;
        Some(match stress_state.solver.as_ref().map(|solver| solver.stage) {
            _ if stress_state.is_behind() => "working",
            Some(Stage::Stalled) => "stalled",
            _ => "solved",
        })
    }
}
