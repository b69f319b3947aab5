//! Over budget, a structure comes apart in clumps, and what is no larger than a clump stays whole.

use std::collections::BinaryHeap;

use sunder_content::Key;
use sunder_core::Rng;
use sunder_world::ext::*;
use sunder_world::{BodyId, BondId, PartId, Transaction, World};

use super::Debris;
use super::governor::{coarseness, is_governed};

/// Pressure makes clumps up to this many times `clumpParts`.
const MAX_CLUMP_SCALE: f32 = 8.0;
/// A clump has between these shares of the mean number of parts.
const CLUMP_SPREAD: (f32, f32) = (0.5, 1.5);

/// Whether a body is larger than any clump, and so is still a structure and not a piece.
pub(super) fn is_large(world: &World, id: BodyId) -> bool {
    world[id].totals().parts as f32 > 2.0 * MAX_CLUMP_SCALE * world.tuned(id, Key::ClumpParts)
}

impl Debris {
    /// The mean number of parts in a clump of this body.
    fn clump_size(&self, world: &World, id: BodyId) -> f32 {
        world.tuned(id, Key::ClumpParts) * coarseness(self.pressure(world)).min(MAX_CLUMP_SCALE)
    }

    /// Whether loads, and collisions with other pieces, leave a body whole. Pieces with a health pool are not protected
    /// while they move, since they turn to dust.
    pub fn is_protected(&self, world: &World, id: BodyId) -> bool {
        let (body, totals) = (&world[id], world[id].totals());
        let is_small = || totals.parts <= 2 || totals.parts as f32 <= 2.0 * self.clump_size(world, id);
        body.is_rubble() || self.is_engaged(world) && is_governed(world, id) && totals.pooled == 0 && is_small()
    }

    /// Whether the governor is at work, and may touch a body.
    pub fn is_governing(&self, world: &World, id: BodyId) -> bool {
        self.is_engaged(world) && is_governed(world, id)
    }

    /// Whether a collision with `other` leaves a body whole. What a script spawned or threw hits as hard as ever.
    pub fn is_protected_from(&self, world: &World, id: BodyId, other: BodyId) -> bool {
        let other = &world[other];
        (other.parent().is_some() && !other.rest().is_scripted || other.is_static()) && self.is_protected(world, id)
    }

    /// Whether a collision can harm neither side, so that it is left to the solver and raises no event.
    pub fn is_harmless(&self, world: &World, [a, b]: [BodyId; 2]) -> bool {
        if !self.is_engaged(world) {
            return false;
        }
        let protected = [self.is_protected_from(world, a, b), self.is_protected_from(world, b, a)];
        protected[0] && (protected[1] || world[b].invulnerable()) || protected[1] && world[a].invulnerable()
    }

    /// The bonds that break when a part comes off: its own, or those around its clump.
    pub fn bonds_to_break(&mut self, world: &mut Transaction, part: PartId) -> Vec<BondId> {
        if self.clumped.contains(&part) {
            return Vec::new();
        }
        self.pending_bodies += 1;
        if !self.controls_breaks(world, world[part].body()) || world[part].anchored() {
            return world.bonds_of(part).to_vec();
        }
        let seed = world.next_seed();
        let clump = self.grow_clump(world, part, seed);
        self.clumped.extend(&clump);
        let neighbours = clump.iter().flat_map(|&part| world.neighbours(part));
        neighbours.filter(|(other, _)| !clump.contains(other)).map(|(_, bond)| bond).collect()
    }

    /// Called as a transaction ends, when the splitter is about to make bodies of its clumps.
    #[inline]
    pub fn forget_clumps(&mut self) {
        if std::mem::take(&mut self.pending_bodies) > 0 {
            self.clumped.clear();
        }
    }

    /// The nearest parts of the same section and material that can be reached from `first`. A floor so breaks into
    /// plates and a column into lengths, which lie flat and collide as a few boxes.
    fn grow_clump(&self, world: &World, first: PartId, seed: u32) -> Vec<PartId> {
        let (mut rng, start) = (Rng::new(seed.into()), &world[first]);
        // At most half, so that something always comes off.
        let half = world.owner(first).totals().parts as usize / 2;
        let size = (self.clump_size(world, start.body()) * rng.range(CLUMP_SPREAD.0, CLUMP_SPREAD.1)).round() as usize;
        let stretch = rng.direction().abs() + 1.0;
        let (mut clump, mut frontier) = (Vec::new(), BinaryHeap::from([(0, first)]));
        while let Some((_, next)) = frontier.pop() {
            if clump.contains(&next) {
                continue;
            }
            clump.push(next);
            if clump.len() >= size.min(half) {
                break;
            }
            for (id, _) in world.neighbours(next) {
                let (part, kind) = (&world[id], world[id].kind());
                let is_alike = kind.section == start.kind().section && kind.material.id == start.kind().material.id;
                if is_alike && !part.anchored() {
                    // The greatest coordinate is the distance, which makes clumps boxy.
                    let distance = ((part.pose().position - start.pose().position).abs() * stretch).max_element();
                    frontier.push((u32::MAX - distance.to_bits(), id));
                }
            }
        }
        clump
    }
}
