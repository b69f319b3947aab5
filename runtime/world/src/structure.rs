//! A body's parts: their order, their running totals, a tree to find them and the chunks that collide.

use std::cell::Cell;

use sunder_core::parry3d::partitioning::{Bvh, BvhLeafCost, BvhNode};
use sunder_core::{Aabb, Mass, chunks};

use crate::ext::*;
use crate::index::build_tree;
use crate::save::{Packer, Restored, Storable, Unpacker};
use crate::{Part, PartId, Slots};

/// Parts in one chunk. Removing a part merges only its own chunk's boxes again.
const CHUNK_PARTS: usize = 216;
/// Rounding may put a node of the tree farther off than a part in it, by this share of the distance and this much besides.
const ROUNDING: f32 = 1e-5;

/// Sums over a set of parts. Fixtures count toward the mass alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    /// Mass, centre and inertia, in the body's frame.
    pub mass: Mass,
    pub(crate) volume: f64,
    /// How many parts there are.
    pub parts: i32,
    /// How many of them are anchored.
    pub anchored: i32,
    pub(crate) with_exits: i32,
    /// How many have a health pool of their own.
    pub pooled: i32,
    /// The sum of those pools.
    pub pool: f64,
    /// The damage that those parts have taken.
    pub damage: f64,
    pub(crate) priority: f64,
}

impl Totals {
    /// Counts a part in (`sign` 1) or out (-1).
    pub(crate) fn count(&mut self, part: &Part, sign: i32) {
        let weight = f64::from(sign);
        self.mass += part.mass_properties().scaled(weight);
        if part.host.is_some() {
            return;
        }
        self.volume += weight * f64::from(part.volume());
        self.parts += sign;
        self.anchored += sign * i32::from(part.anchored);
        self.priority += if part.offcut { 0.0 } else { weight * f64::from(part.kind.priority) };
        self.with_exits += sign * i32::from(!part.kind.exits.is_empty());
        if let Some(pool) = part.health_pool() {
            self.pooled += sign;
            self.pool += weight * f64::from(pool);
            self.damage += weight * f64::from(part.damage);
        }
    }
}

#[derive(Default)]
pub(crate) struct Structure {
    /// In the order of placement, with holes where parts have left. A row is also a leaf of `tree`.
    pub rows: Vec<Option<PartId>>,
    pub tree: Bvh,
    /// The root of `tree`, which is asked for so often that a cache miss shows.
    bounds: Option<Aabb>,
    pub chunks: Vec<Vec<PartId>>,
    pub dirty_chunks: Vec<u32>,
    pub totals: Totals,
    /// The greatest mass that the sums have held; they are redone before rounding can show.
    pub peak_mass: f32,
}

impl Structure {
    pub fn new(members: &[PartId], parts: &mut Slots<PartId, Part>) -> Structure {
        let mut totals = Totals::default();
        for (&id, row) in members.iter().zip(0..) {
            parts[id].row = row;
            totals.count(&parts[id], 1);
        }
        let centers: Vec<_> = members.iter().map(|&id| parts[id].pose.position).collect();
        let chunks: Vec<Vec<PartId>> = chunks::partition(&centers, CHUNK_PARTS)
            .iter()
            .map(|rows| rows.iter().map(|&row| members[row as usize]).collect())
            .collect();
        for (chunk, index) in chunks.iter().zip(0..) {
            chunk.iter().for_each(|&id| parts[id].chunk = index);
        }
        let tree = build_tree(members.iter().zip(0..).map(|(&id, row)| (row, parts[id].bounds())).collect());
        Structure {
            rows: members.iter().copied().map(Some).collect(),
            bounds: Some(tree.root_aabb()),
            tree,
            chunks,
            dirty_chunks: Vec::new(),
            totals,
            peak_mass: totals.mass.kg(),
        }
    }

    /// Every part and fixture, in order.
    pub fn members(&self) -> impl Iterator<Item = PartId> + '_ {
        self.rows.iter().flatten().copied()
    }

    /// The part at a leaf of the tree.
    #[inline]
    pub fn at(&self, row: u32) -> PartId {
        self.rows[row as usize].expect("a leaf leaves the tree with its part")
    }

    /// The row of least cost, given a lower bound on the costs under each node. Of equals it is the first, so the result
    /// does not depend on the shape of the tree, which a save does not keep.
    pub fn find_least<T: BvhLeafCost + Copy>(
        &self,
        bound: impl Fn(&BvhNode) -> f32,
        cost: impl Fn(u32) -> Option<T>,
    ) -> Option<(u32, T)> {
        let best = Cell::new(None::<(u32, T)>);
        let lowered = |bound: f32| if bound < f32::MAX { bound - ROUNDING * (1.0 + bound) } else { bound };
        let visit = |row, _| {
            let found = cost(row)?;
            if best.get().is_none_or(|(other, least)| (found.cost(), row) < (least.cost(), other)) {
                best.set(Some((row, found)));
            }
            Some(found.cost())
        };
        self.tree.find_best(f32::MAX, |node, _| lowered(bound(node)), visit);
        best.get()
    }

    /// The leaf of the tree, if it has only ever had one.
    #[inline]
    pub fn only_row(&self) -> Option<u32> {
        matches!(self.rows[..], [Some(_)]).then_some(0)
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds.unwrap_or(Aabb::new_invalid())
    }

    fn change_tree(&mut self, change: impl FnOnce(&mut Bvh)) {
        change(&mut self.tree);
        self.bounds = Some(self.tree.root_aabb());
    }

    /// Adds a part, to the chunk of `beside` if that has room.
    pub fn add(&mut self, id: PartId, beside: PartId, parts: &mut Slots<PartId, Part>) {
        if self.rows.len() > 2 * self.tree.leaf_count() as usize + CHUNK_PARTS {
            self.compact(parts);
        }
        let candidates = [parts[beside].chunk as usize, self.chunks.len() - 1];
        let chunk = candidates.into_iter().find(|&chunk| self.chunks[chunk].len() < CHUNK_PARTS).unwrap_or_else(|| {
            self.chunks.push(Vec::new());
            self.chunks.len() - 1
        });
        let part = &mut parts[id];
        (part.row, part.chunk) = (self.rows.len() as u32, chunk as u32);
        self.rows.push(Some(id));
        self.change_tree(|tree| tree.insert(part.bounds(), part.row));
        self.chunks[chunk].push(id);
        self.dirty_chunks.push(part.chunk);
        self.totals.count(part, 1);
        self.peak_mass = self.peak_mass.max(self.totals.mass.kg());
    }

    /// Puts another part in the place of one, under its handle.
    pub fn replace(&mut self, id: PartId, part: Part, parts: &mut Slots<PartId, Part>) {
        self.totals.count(&parts[id], -1);
        self.totals.count(&part, 1);
        self.tree.remove(part.row);
        self.change_tree(|tree| tree.insert(part.bounds(), part.row));
        self.dirty_chunks.push(part.chunk);
        parts[id] = part;
    }

    /// Follows a change to the voxels of its one part.
    pub fn refit(&mut self, id: PartId, parts: &Slots<PartId, Part>) {
        self.change_tree(|tree| *tree = build_tree(vec![(parts[id].row, parts[id].bounds())]));
        self.recount(parts);
    }

    /// Has every collider made again.
    #[inline]
    pub fn mark_all_chunks(&mut self) {
        self.dirty_chunks = (0..self.chunks.len() as u32).collect();
    }

    /// Makes it again from its members, without the holes.
    fn compact(&mut self, parts: &mut Slots<PartId, Part>) {
        let before = self.chunks.len();
        *self = Structure::new(&self.members().collect::<Vec<_>>(), parts);
        self.dirty_chunks = (0..self.chunks.len().max(before) as u32).collect();
    }

    /// Takes out some of its members, but not all.
    pub fn remove_all(&mut self, leaving: &[PartId], parts: &mut Slots<PartId, Part>) {
        if leaving.len() > CHUNK_PARTS.max(self.tree.leaf_count() as usize / 2) {
            leaving.iter().for_each(|&id| self.rows[parts[id].row as usize] = None);
            let earlier = std::mem::take(&mut self.dirty_chunks);
            self.compact(parts);
            self.dirty_chunks.extend(earlier);
        } else {
            leaving.iter().for_each(|&id| self.remove(id, parts));
        }
    }

    fn remove(&mut self, id: PartId, parts: &Slots<PartId, Part>) {
        let part = &parts[id];
        self.rows[part.row as usize] = None;
        self.change_tree(|tree| tree.remove(part.row));
        self.chunks[part.chunk as usize].retain(|&member| member != id);
        self.dirty_chunks.push(part.chunk);
        self.totals.count(part, -1);
        if self.totals.mass.kg() < self.peak_mass * 1e-3 {
            self.recount(parts);
        }
    }

    pub fn recount(&mut self, parts: &Slots<PartId, Part>) {
        let mut totals = Totals::default();
        self.members().for_each(|id| totals.count(&parts[id], 1));
        (self.totals, self.peak_mass) = (totals, totals.mass.kg());
    }
}

/// Only the members are stored here. A load makes the rest with [`Structure::new`], once it has checked them.
impl Storable for Structure {
    type Stored = Vec<PartId>;

    #[inline]
    fn to_stored(&self, _: &mut Packer) -> Vec<PartId> {
        self.members().collect()
    }

    fn restore(members: Vec<PartId>, _: &mut Unpacker) -> Restored<Structure> {
        Ok(Structure { rows: members.into_iter().map(Some).collect(), ..Structure::default() })
    }
}
