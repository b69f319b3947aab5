//! Making and cutting bonds.

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::{Diagnostic, PartDef};
use sunder_core::links::{self, Placed};
use sunder_core::parry3d::bounding_volume::BoundingVolume;

use crate::{BodyId, Bond, BondId, Part, PartId, Sim, events};

/// Faces this close count as touching when a part is welded on, m.
const WELD_GAP: f32 = 0.002;

impl Sim {
    /// The live bonds of a part.
    pub fn bonds_of(&self, part: PartId) -> SmallVec<[BondId; 6]> {
        if self.parts.get(part).is_none() {
            return SmallVec::new();
        }
        self.graph.neighbours(part.index).iter().map(|link| self.bonds.id_at(link.edge)).collect()
    }

    /// The live bonds of a body, each once.
    pub fn bonds_in(&self, body: BodyId) -> impl Iterator<Item = BondId> + '_ {
        self.parts_of(body)
            .flat_map(move |part| self.bonds_of(part).into_iter().filter(move |&id| self.bonds[id].a == part))
    }

    /// Cuts a bond and gives the bodies that came off.
    pub fn cut(&mut self, bond: BondId) -> Vec<BodyId> {
        if self.alive(bond) {
            self.end_bond(bond, Some("cut"));
        }
        self.settle()
    }

    /// Adds a part to a body, placed in the body's frame. It bonds wherever link points meet or faces touch.
    pub fn weld(&mut self, id: BodyId, def: &PartDef) -> Result<PartId, Vec<Diagnostic>> {
        self.require(id).and_then(|()| self.check_parts(1)).map_err(|problem| vec![problem])?;
        let part = Part::new(&self.catalog.assemble_part(def)?, id);
        let bonds = self.seams(id, &part).map_err(|problem| vec![problem])?;
        let new = self.parts.insert(part);
        for &(other, area) in &bonds {
            self.add_bond(other, new, area);
        }
        let (body, parts) = (&mut self.bodies[id], &mut self.parts);
        body.reshape(|structure| structure.add(new, bonds[0].0, parts));
        body.simple = false;
        if body.is_static() {
            (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        self.touch(id, |stale| stale.shape = true);
        self.raise(events::Weld { body: id, part: new });
        Ok(new)
    }

    /// The parts of a body that a new part would bond to, with the area of each bond. Never empty.
    fn seams(&self, id: BodyId, new: &Part) -> Result<Vec<(PartId, f32)>, Diagnostic> {
        fn placed(part: &Part) -> Placed<'_> {
            Placed { shape: &part.shape, pose: part.pose, links: &part.kind.links, exits: &[] }
        }
        let mut seams = Vec::new();
        for other in self.parts_in(&self.bodies[id], new.bounds().loosened(WELD_GAP)) {
            let part = &self.parts[other];
            if part.host.is_some() {
                continue;
            }
            let pair = [placed(part), placed(new)];
            let mut bonds = links::mate(&pair).unwrap_or_default();
            if bonds.is_empty() {
                bonds = links::by_faces(&pair, WELD_GAP);
            }
            if !links::overlaps(&pair, &bonds).is_empty() {
                let name = part
                    .name
                    .as_ref()
                    .map_or_else(|| crate::Handle::from(other).to_string(), |name| format!("`{name}`"));
                return Err(Diagnostic::error(format!("the new part overlaps {name}")).help("place it in free space"));
            }
            seams.extend(bonds.first().map(|bond| (other, bond.area)));
        }
        if seams.is_empty() {
            let problem = Diagnostic::error("the new part touches no part of the body");
            return Err(problem.help("`position` is in the body's frame; put a face or a link point against another"));
        }
        Ok(seams)
    }

    pub(crate) fn add_bond(&mut self, a: PartId, b: PartId, area: f32) {
        let id = self.bonds.insert(Bond { alive: true, a, b, area });
        self.graph.link(a.index, b.index, id.index);
    }

    /// Ends a bond of a body that lives on; with a `mode`, it raises `bondBreak`. The caller settles.
    pub(crate) fn end_bond(&mut self, id: BondId, mode: Option<&'static str>) {
        let Bond { a, b, .. } = self.bonds[id];
        let told = mode.map(|mode| self.raise(events::BondBreak { bond: id, mode }));
        self.unlink(id);
        let middle = (self.parts[a].pose.position + self.parts[b].pose.position) / 2.0;
        let cut = self.cut_of(self.parts[a].body);
        cut.seeds.extend([a, b]);
        cut.middles += middle.extend(1.0);
        cut.cause = cut.cause.or(told);
    }

    pub(crate) fn unlink(&mut self, id: BondId) {
        let bond = &mut self.bonds[id];
        bond.alive = false;
        self.graph.unlink(bond.a.index, bond.b.index, id.index);
        self.bury(id);
    }
}
