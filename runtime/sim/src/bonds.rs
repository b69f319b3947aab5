//! Making and cutting bonds.

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_content::{Diagnostic, Durability, Key, PartDef};
use sunder_core::links;
use sunder_core::parry3d::bounding_volume::BoundingVolume;

use crate::body::BodyKind;
use crate::split::Wound;
use crate::{BodyId, Bond, BondId, Part, PartId, Sim, events};

/// Faces this close count as touching, m.
pub(crate) const TOUCHING: f32 = 0.002;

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
        self.flush_splits()
    }

    /// Adds a part to a body, placed in the body's frame. It bonds wherever link points meet or faces touch.
    pub fn weld(&mut self, id: BodyId, def: &PartDef) -> Result<PartId, Vec<Diagnostic>> {
        self.require(id).and_then(|()| self.check_parts(1)).map_err(|problem| vec![problem])?;
        self.refuse_solid(id, "weld", "use `fill`, or a fixed joint").map_err(|problem| vec![problem])?;
        let part = Part::new(&self.catalog.assemble_part(def)?, id);
        let bonds =
            self.check_lanes(id, &part).and_then(|()| self.seams(id, &part)).map_err(|problem| vec![problem])?;
        let room = part.bounds();
        let new = self.parts.insert(part);
        self.loosen_cells(id);
        if self.bodies[id].kind.is_simple() {
            self.fix_toughness(id);
        }
        let buried = self.parts_in(&self.bodies[id], room).into_iter().filter(|&other| {
            let fixture = &self.parts[other];
            fixture.host.is_some() && room.contains_local_point(fixture.bounds().center())
        });
        for fixture in buried.collect::<Vec<_>>() {
            if self.alive(fixture) {
                self.end_part(fixture, "despawned");
            }
        }
        bonds.iter().for_each(|(other, bond)| self.add_bond(*other, new, bond));
        let (body, parts) = (&mut self.bodies[id], &mut self.parts);
        body.reshape(|structure| structure.add(new, bonds[0].0, parts));
        body.kind = BodyKind::Compound;
        if body.is_static() {
            (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        self.mark_dirty(id, |stale| stale.shape = true);
        self.raise(events::Weld { body: id, part: new });
        Ok(new)
    }

    /// Makes the scope's toughness the parts' own, so that it counts toward the health of a structure.
    fn fix_toughness(&mut self, id: BodyId) {
        let toughness = Durability::Toughness(self.tuned(id, Key::Toughness));
        for part in self.parts_of(id).collect::<Vec<_>>() {
            self.parts[part].durability.get_or_insert_with(|| toughness.clone());
        }
        self.bodies[id].structure.recount(&self.parts);
    }

    /// Refuses a new part that would stand in an exit's lane, or whose own lanes are not clear.
    fn check_lanes(&self, id: BodyId, new: &Part) -> Result<(), Diagnostic> {
        if self.bodies[id].structure.totals.with_exits == 0 && new.kind.exits.is_empty() {
            return Ok(());
        }
        let parts = std::iter::once(new).chain(self.parts_of(id).map(|part| &self.parts[part]));
        let exits = |part: &Part| if part.offcut { 0 } else { part.kind.exits.len() };
        let placed: Vec<_> =
            parts.map(|part| links::Placed { exits: &part.kind.exits[..exits(part)], ..part.placed() }).collect();
        if links::blocked_exits(&placed).iter().any(|blocked| blocked.part == 0 || blocked.by == 0) {
            return Err(Diagnostic::error("the new part would block the lane of an exit")
                .help("place it clear of muzzles and nozzles"));
        }
        Ok(())
    }

    /// The parts of a body that a new part would bond to, with each bond. Never empty.
    fn seams(&self, id: BodyId, new: &Part) -> Result<Vec<(PartId, links::Bond)>, Diagnostic> {
        let mut seams = Vec::new();
        for other in self.parts_in(&self.bodies[id], new.bounds().loosened(TOUCHING)) {
            let part = &self.parts[other];
            if part.host.is_some() {
                continue;
            }
            let pair = [part.placed(), new.placed()];
            let mut bonds = links::mate(&pair).unwrap_or_default();
            if bonds.is_empty() {
                bonds = links::by_faces(&pair, TOUCHING);
            }
            if !links::overlaps(&pair, &bonds).is_empty() {
                let name = part
                    .name
                    .as_ref()
                    .map_or_else(|| crate::Handle::from(other).to_string(), |name| format!("`{name}`"));
                return Err(Diagnostic::error(format!("the new part overlaps {name}")).help("place it in free space"));
            }
            seams.extend(bonds.into_iter().next().map(|bond| (other, bond)));
        }
        if seams.is_empty() {
            let problem = Diagnostic::error("the new part touches no part of the body");
            return Err(problem.help("`position` is in the body's frame; put a face or a link point against another"));
        }
        Ok(seams)
    }

    /// `face` is in the frame of the parts' body.
    pub(crate) fn add_bond(&mut self, a: PartId, b: PartId, face: &links::Bond) {
        let (pose, toward) = (self.parts[a].pose, self.parts[b].pose.position - self.parts[a].pose.position);
        let normal = pose.rotation.inverse() * face.normal * face.normal.dot(toward).signum();
        let id = self.bonds.insert(Bond {
            alive: true,
            a,
            b,
            area: face.area,
            center: pose.inverse_point(face.center),
            normal,
        });
        self.graph.link(a.index, b.index, id.index);
        self.loads.change_parts(self.parts[a].body, [a, b]);
    }

    /// Ends a bond of a body that lives on; with a `mode`, it raises `bondBreak`. The caller flushes the splits.
    pub(crate) fn end_bond(&mut self, id: BondId, mode: Option<&'static str>) {
        self.part_bond(id, mode, 1.0);
    }

    /// Ends a bond as `end_bond` does, and leaves wounds of this severity.
    pub(crate) fn part_bond(&mut self, id: BondId, mode: Option<&'static str>, severity: f32) {
        let Bond { a, b, area, .. } = self.bonds[id];
        let body = self.parts[a].body;
        self.loosen_cells(body);
        let (at, normal) = self.bonds[id].face(self.world_pose(a));
        let event = |mode| events::BondBreak { bond: id, mode, body, point: at, stress: None, limit: None };
        let told = mode.map(|mode| self.raise(event(mode)));
        self.unlink(id);
        let cut = self.cut_of(body);
        cut.seeds.extend([a, b]);
        cut.cause = cut.cause.or(told);
        let wound = Wound { part: a, twin: Some(b), at, normal, area, severity, kind: "sever" };
        cut.wounds.extend([wound, Wound { part: b, twin: Some(a), normal: -normal, ..wound }]);
    }

    pub(crate) fn unlink(&mut self, id: BondId) {
        let bond = &mut self.bonds[id];
        bond.alive = false;
        self.graph.unlink(bond.a.index, bond.b.index, id.index);
        self.loads.lose_bond(self.parts[bond.a].body, id);
        self.defer_removal(id);
    }
}
