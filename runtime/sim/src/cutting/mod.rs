//! The verbs that cut matter whatever its durability, and the cutting of live parts into bonded cells.

mod bore;
mod strike;

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use sunder_content::Diagnostic;
use sunder_core::fracture::Cell;
use sunder_core::links::{self, Bond};

pub use bore::BoreDef;
pub use strike::{StrikeDef, StrikeKind};

use crate::body::BodyKind;
use crate::bonds::TOUCHING;
use crate::{BodyId, Part, PartId, Sim, limits};

impl Sim {
    /// The part that holds the pool and takes the hits for `id`. A model, or a piece of one, is several convex cells
    /// that break as one object, and its first cell stands for them all.
    pub(crate) fn lead(&self, id: PartId) -> PartId {
        let part = &self.parts[id];
        let whole = self.bodies.get(part.body).filter(|body| body.is_one_object() && part.host.is_none());
        whole.and_then(|body| body.members().next()).unwrap_or(id)
    }

    /// Shares one object's pool among its cells by mass, after which each can come off alone.
    pub(crate) fn loosen_cells(&mut self, id: BodyId) {
        if !self.bodies[id].is_one_object() {
            return;
        }
        let cells: Vec<_> = self.parts_of(id).collect();
        let first = cells[0];
        let (durability_scale, wear) = (self.parts[first].durability_scale, self.parts[first].wear);
        let total: f32 = cells.iter().map(|&cell| self.parts[cell].kg).sum();
        for cell in cells {
            let part = &mut self.parts[cell];
            (part.durability_scale, part.wear) = (durability_scale * part.kg / total, wear * part.kg / total);
        }
        let body = &mut self.bodies[id];
        body.kind = BodyKind::Precut;
        body.structure.recount(&self.parts);
    }

    fn check_cuts(&self, id: BodyId, more: usize) -> Result<(), Diagnostic> {
        let remedy = "cut it less often, or use a smaller region";
        limits::check(self.bodies[id].cuts + more, limits::CUTS, "cells cut into one body", remedy)?;
        self.check_parts(more)
    }

    fn face_bonds(&self, parts: &[PartId]) -> Vec<Bond> {
        links::by_faces(&parts.iter().map(|&part| self.parts[part].placed()).collect::<Vec<_>>(), TOUCHING)
    }

    fn nearest_of(&self, parts: &[PartId], to: PartId) -> PartId {
        let away = |part: &&PartId| self.parts[**part].pose.position.distance_squared(self.parts[to].pose.position);
        *parts.iter().min_by(|a, b| away(a).total_cmp(&away(b))).expect("a part is cut into one cell or more")
    }

    /// Bonds two parts that share no face.
    fn bridge(&mut self, a: PartId, b: PartId, area: f32) {
        let (from, to) = (self.parts[a].pose.position, self.parts[b].pose.position);
        self.add_bond(
            a,
            b,
            &Bond { a: 0, b: 0, area, center: from.midpoint(to), normal: (to - from).normalize_or_zero() },
        );
    }

    /// Bonds the cells of a new piece by their faces, and bridges whatever that leaves apart.
    pub(crate) fn bond_as_one(&mut self, cells: &[PartId]) {
        if cells.len() < 2 {
            return;
        }
        let bonds = self.face_bonds(cells);
        bonds.iter().for_each(|bond| self.add_bond(cells[bond.a as usize], cells[bond.b as usize], bond));
        let mut joined = Vec::new();
        for island in links::islands(cells.len(), &bonds) {
            let first = cells[island[0] as usize];
            if !joined.is_empty() {
                self.bridge(first, self.nearest_of(&joined, first), 0.0);
            }
            joined.extend(island.iter().map(|&cell| cells[cell as usize]));
        }
    }

    /// Replaces parts of one body by cells of them, each list not empty, and bonds those as the parts were.
    /// The largest cell keeps its part's handle. Gives the cells of each part; the caller flushes the splits.
    fn subdivide(&mut self, id: BodyId, cut: Vec<(PartId, Vec<Cell>)>) -> BTreeMap<PartId, Vec<PartId>> {
        self.loosen_cells(id);
        let old: BTreeSet<_> = cut.iter().flat_map(|(part, _)| self.bonds_of(*part)).collect();
        // For each pair that was bonded: the area, if the bond was not one of a shared face.
        let mut pairs = BTreeMap::new();
        for bond in old {
            let crate::Bond { a, b, area, .. } = self.bonds[bond];
            pairs.insert((a.min(b), a.max(b)), self.face_bonds(&[a, b]).is_empty().then_some(area));
            self.unlink(bond);
        }
        let mut families: BTreeMap<_, _> =
            cut.into_iter().map(|(part, cells)| (part, self.replace(part, cells))).collect();
        let changed = families.clone();
        families.extend(
            pairs
                .keys()
                .flat_map(|&(a, b)| [a, b])
                .filter(|part| !changed.contains_key(part))
                .map(|part| (part, vec![part])),
        );

        let (heads, cells): (Vec<_>, Vec<_>) =
            families.iter().flat_map(|(&head, cells)| cells.iter().map(move |&cell| (head, cell))).unzip();
        for bond in self.face_bonds(&cells) {
            let (a, b) = (heads[bond.a as usize], heads[bond.b as usize]);
            if a == b || pairs.contains_key(&(a.min(b), a.max(b))) {
                self.add_bond(cells[bond.a as usize], cells[bond.b as usize], &bond);
            }
        }
        for ((a, b), area) in pairs.into_iter().filter_map(|(pair, area)| Some((pair, area?))) {
            let one = self.nearest_of(&families[&a], b);
            self.bridge(one, self.nearest_of(&families[&b], one), area);
        }
        self.cut_of(id).seeds.extend(cells);
        changed
    }

    pub(crate) fn replace(&mut self, id: PartId, mut cells: Vec<Cell>) -> Vec<PartId> {
        let whole = self.parts[id].clone();
        let held = self.anchors_on(id);
        let largest = (0..cells.len()).max_by(|&a, &b| cells[a].share.total_cmp(&cells[b].share)).unwrap_or(0);
        let footing = &self.bodies[whole.body].footing;
        let cell = |cell: Cell| {
            let part = whole.cell(cell);
            let stands = |&(side, reach): &(Vec3, f32)| part.bounds().project_on_axis(side).1 > reach - TOUCHING;
            Part { anchored: part.anchored && (footing.is_empty() || footing.iter().any(stands)), ..part }
        };
        let (name, look, offcut) = (whole.name.clone(), whole.look.clone(), whole.offcut);
        let keeper = Part { name, look, offcut, ..cell(cells.remove(largest)) };
        let mut family = vec![id];
        family.extend(cells.into_iter().map(|one| self.parts.insert(cell(one))));
        let (body, parts) = (&mut self.bodies[whole.body], &mut self.parts);
        body.cuts += family.len();
        if body.kind == BodyKind::Whole {
            body.kind = BodyKind::Precut;
        }
        body.designed = None;
        body.reshape(|structure| {
            structure.replace(id, keeper, parts);
            family[1..].iter().for_each(|&cell| structure.add(cell, id, parts));
        });
        self.mark_dirty(whole.body, |stale| stale.shape = true);
        self.loads.change_parts(whole.body, family.iter().copied());
        self.move_anchors(held, &family);
        for &rider in &whole.riders {
            let host = self.nearest_of(&family, rider);
            self.parts[rider].host = Some(host);
            self.parts[host].riders.push(rider);
        }
        family
    }
}
