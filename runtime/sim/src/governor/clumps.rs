//! Over budget, a structure comes apart in clumps, and what is no larger than a clump stays whole.

use std::collections::BinaryHeap;

use sunder_content::Key;
use sunder_core::Rng;

use crate::{BodyId, BondId, PartId, Sim};

/// Pressure makes clumps up to this many times `clumpParts`.
const COARSEST: f32 = 8.0;
/// A body of more than this many times `clumpParts` is larger than any clump.
const CLUMPS: f32 = 2.0 * COARSEST;
/// A clump has between these shares of the mean number of parts.
const VARIETY: (f32, f32) = (0.5, 1.5);

impl Sim {
    /// The mean number of parts in a clump of this body.
    pub(super) fn grain(&self, id: BodyId) -> f32 {
        let pressure = self.pressure();
        self.tuned(id, Key::ClumpParts) * (pressure * pressure.sqrt()).clamp(1.0, COARSEST)
    }

    /// Whether loads, and collisions with its like, leave a body as it is. Pieces that a hit would wear down or
    /// shatter are not spared while they move, since they turn to dust.
    pub(crate) fn is_spared(&self, id: BodyId) -> bool {
        let body = &self.bodies[id];
        let totals = &body.structure.totals;
        let small = || totals.pooled == 0 && (totals.parts <= 2 || totals.parts as f32 <= 2.0 * self.grain(id));
        body.standing.rubble || self.is_engaged() && self.is_loose(id) && small()
    }

    /// Whether a collision with `other` leaves a body as it is. What a script spawned or threw hits as hard as ever.
    pub(crate) fn is_spared_from(&self, id: BodyId, other: BodyId) -> bool {
        let other = &self.bodies[other];
        (other.parent.is_some() && !other.standing.kept || other.is_static()) && self.is_spared(id)
    }

    /// Whether a collision can harm neither side, so that it is left to the solver and not told.
    pub(crate) fn is_rattle(&self, [a, b]: [BodyId; 2]) -> bool {
        if !self.is_engaged() {
            return false;
        }
        let spared = [self.is_spared_from(a, b), self.is_spared_from(b, a)];
        spared[0] && (spared[1] || self.bodies[b].invulnerable()) || spared[1] && self.bodies[a].invulnerable()
    }

    /// Whether a loose body is a large wreck, which passes through the small pieces while it breaks up, or is one of
    /// those; `None` if neither. Pieces that it could press on would stop under it and break it far above the ground.
    pub(crate) fn ploughs(&self, id: BodyId) -> Option<bool> {
        let body = &self.bodies[id];
        (self.is_engaged() && self.is_loose(id) && !body.standing.kept).then(|| self.is_large(id))
    }

    /// Whether a body is still a structure, and not a piece.
    pub(super) fn is_large(&self, id: BodyId) -> bool {
        self.bodies[id].structure.totals.parts as f32 > CLUMPS * self.tuned(id, Key::ClumpParts)
    }

    /// The bonds that go when a part comes off: its own, or those around its clump.
    pub(crate) fn bonds_around(&mut self, part: PartId) -> Vec<BondId> {
        if self.governor.clumped.contains(&part) {
            return Vec::new();
        }
        self.governor.unborn += 1;
        if !self.rations(self.parts[part].body) || self.parts[part].anchored {
            return self.bonds_of(part).to_vec();
        }
        let clump = self.grow_clump(part);
        self.governor.clumped.extend(&clump);
        let links = clump.iter().flat_map(|part| self.graph.neighbours(part.index));
        let outward = links.filter(|link| !clump.contains(&self.parts.id_at(link.node)));
        outward.map(|link| self.bonds.id_at(link.edge)).collect()
    }

    /// The splitter is about to make bodies of the clumps.
    pub(crate) fn forget_clumps(&mut self) {
        if !self.governor.clumped.is_empty() {
            self.governor.clumped.clear();
        }
        self.governor.unborn = 0;
    }

    /// The nearest parts of the same section and material that can be reached from `first`. A floor so breaks into
    /// plates and a column into lengths, which lie flat and collide as a few boxes.
    fn grow_clump(&mut self, first: PartId) -> Vec<PartId> {
        let mut rng = Rng::new(self.next_seed().into());
        let start = &self.parts[first];
        // At most half, so that something always comes off.
        let half = self.bodies[start.body].structure.totals.parts as usize / 2;
        let size = ((self.grain(start.body) * rng.range(VARIETY.0, VARIETY.1)).round() as usize).min(half);
        let stretch = rng.direction().abs() + 1.0;
        let (mut clump, mut rim) = (Vec::new(), BinaryHeap::from([(0, first)]));
        while let Some((_, next)) = rim.pop() {
            if clump.contains(&next) {
                continue;
            }
            clump.push(next);
            if clump.len() >= size {
                break;
            }
            for link in self.graph.neighbours(next.index) {
                let id = self.parts.id_at(link.node);
                let part = &self.parts[id];
                let alike = part.kind.section == start.kind.section && part.kind.material.id == start.kind.material.id;
                if alike && !part.anchored {
                    // The greatest coordinate is the distance, which makes clumps boxy.
                    let distance = ((part.pose.position - start.pose.position).abs() * stretch).max_element();
                    rim.push((u32::MAX - distance.to_bits(), id));
                }
            }
        }
        clump
    }
}
