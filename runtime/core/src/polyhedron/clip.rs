//! Cuts a polyhedron with planes.

use std::hint::select_unpredictable;

use glam::{DAffine3, DVec3};

use super::{Polyhedron, Surface};

/// A vertex lies on a plane if it is within this share of the solid's length: a few roundings in single precision.
const ON_PLANE: f64 = 5e-7;
/// Foil would be lost in that band, so it is also at most this share of the solid's thickness.
const ON_PLANE_THIN: f64 = 1e-4;

const NONE: u32 = u32::MAX;

/// The half-space where `normal · p <= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub(crate) normal: DVec3,
    pub(crate) offset: f64,
}

impl Plane {
    pub(crate) fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The other side.
    pub(crate) fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// How far outside a point lies, in lengths of the normal.
    #[inline]
    pub(crate) fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// A polyhedron while it is being cut, as half-edges. A cut touches only what it removes.
///
/// Each vertex is kept or lost, and the two faces of a cut edge share the new vertex, so the result is closed however
/// the arithmetic rounds. A cut through a vertex leaves copies of it, which [`Carving::polyhedron`] welds.
#[derive(Clone, Default)]
pub(crate) struct Carving {
    points: Vec<DVec3>,
    /// One half-edge that leaves each vertex.
    exits: Vec<u32>,
    /// Twins differ in their lowest bit. Those that were cut away stay, out of reach.
    edges: Vec<HalfEdge>,
    /// The numbers that faces have been given.
    faces: u32,
    has_copies: bool,
    tolerance: f64,
    origin: DVec3,
    spine: f64,
    scratch: Scratch,
}

#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    pub(super) to: u32,
    /// Around its face.
    pub(super) next: u32,
    pub(super) surface: Surface,
    /// A number that all the half-edges of its face have.
    face: u32,
}

#[derive(Clone, Default)]
struct Scratch {
    heights: Vec<f64>,
    lost: Vec<u32>,
    crossings: Vec<Crossing>,
    /// By face: the cut that last crossed it, and its half-edge that led out of what was lost.
    crossed: Vec<(u64, u32)>,
    cuts: u64,
    seen: Vec<bool>,
}

/// Where a plane cuts an edge.
#[derive(Clone, Copy, Default)]
struct Crossing {
    /// From the lost vertex to the kept one.
    edge: u32,
    /// The half-edge on which the face of its twin comes back.
    back: u32,
    point: DVec3,
}

impl Carving {
    pub(crate) fn new(solid: &Polyhedron) -> Self {
        let (mut edges, _) = pair_edges(solid);
        // A vertex for each fan, so that even a pinched solid can be walked.
        let (mut points, mut exits) = (Vec::new(), Vec::new());
        let mut seen = vec![false; edges.len()];
        for first in 0..edges.len() {
            if !seen[first] {
                points.push(solid.vertices[edges[first ^ 1].to as usize]);
                let mut edge = first;
                while seen.get(edge) == Some(&false) {
                    seen[edge] = true;
                    edges[edge ^ 1].to = exits.len() as u32;
                    edge = edges[edge ^ 1].next as usize;
                }
                exits.push(first as u32);
            }
        }
        let low = points.iter().copied().reduce(DVec3::min).unwrap_or_default();
        let size = points.iter().copied().fold(low, DVec3::max) - low;
        let tolerance = (ON_PLANE * size.max_element()).min(ON_PLANE_THIN * size.min_element());
        let faces = solid.loops.len() as u32;
        Self { points, exits, edges, faces, tolerance, origin: solid.origin, spine: solid.spine, ..Self::default() }
    }

    /// Becomes a copy of `other`, in its own memory.
    pub(crate) fn reset(&mut self, other: &Self) {
        self.points.clone_from(&other.points);
        self.exits.clone_from(&other.exits);
        self.edges.clone_from(&other.edges);
        (self.faces, self.has_copies, self.tolerance) = (other.faces, other.has_copies, other.tolerance);
        (self.origin, self.spine) = (other.origin, other.spine);
    }

    pub(crate) fn points(&self) -> &[DVec3] {
        &self.points
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// Moves the vertices alone, so the caller moves them back before anything is drawn.
    pub(crate) fn transform(&mut self, by: &DAffine3) {
        self.points.iter_mut().for_each(|point| *point = by.transform_point3(*point));
    }

    /// The height of the vertex that lies farthest outside `plane`.
    pub(crate) fn reach(&self, plane: Plane) -> f64 {
        self.points.iter().map(|&point| plane.height(point)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Keeps what is inside `plane`, and returns what was outside. Either may be empty.
    pub(crate) fn split(&mut self, plane: Plane) -> Self {
        let mut outside = Self::default();
        outside.reset(self);
        if self.clip(plane) {
            outside.clip(plane.flipped());
        } else {
            outside.clear();
        }
        outside
    }

    fn clear(&mut self) {
        self.points.clear();
        self.exits.clear();
    }

    /// Keeps what is inside `plane`, and tells whether any was removed.
    ///
    /// Its loops avoid branches, which would be guessed wrong half the time.
    #[inline]
    pub(crate) fn clip(&mut self, plane: Plane) -> bool {
        let band = self.tolerance * plane.normal.length();
        let (Scratch { heights, lost, .. }, all) = (&mut self.scratch, self.points.len());
        if heights.len() < all {
            heights.resize(2 * all, 0.0);
            lost.resize(2 * all, 0);
        }
        let (lost, mut count, mut inside) = (&mut lost[..all], 0, false);
        for (vertex, (height, &point)) in heights.iter_mut().zip(&self.points).enumerate() {
            *height = plane.height(point);
            lost[count] = vertex as u32;
            count += usize::from(*height > band);
            inside |= *height < -band;
        }
        match (count, inside) {
            (0, _) => {}
            (_, false) => self.clear(),
            _ => self.cut_away(count, band),
        }
        count > 0
    }

    /// Takes away the first `count` of the lost vertices, and closes the wound with a face.
    fn cut_away(&mut self, count: usize, band: f64) {
        let found = self.find_crossings(count, band);
        let Self { points, exits, edges, scratch: Scratch { lost, crossings, .. }, .. } = self;
        let (lost, crossings, old) = (&lost[..count], &crossings[..found], points.len());
        // New vertices take the places of lost ones.
        let total = old + found.saturating_sub(count);
        points.resize(total, DVec3::ZERO);
        exits.resize(total, NONE);
        let first_edge = edges.len();
        edges.resize(first_edge + 2 * found, HalfEdge { to: 0, next: 0, surface: Surface::Cut, face: self.faces });
        self.faces += 1;
        let (points_now, exits_now, edges_now) = (&mut points[..], &mut exits[..], &mut edges[..]);
        // Each crossing's face gets an edge along the cut. Their twins run around the new face.
        for (nth, &Crossing { edge, back, point }) in crossings.iter().enumerate() {
            let vertex = select_unpredictable(nth < count, lost[nth.min(count - 1)], (old + nth - count) as u32);
            let (chord, twin) = (first_edge + 2 * nth, &mut edges_now[edge as usize ^ 1]);
            (twin.to, twin.next) = (vertex, chord as u32);
            edges_now[chord] = HalfEdge { next: back, ..*twin };
            edges_now[chord ^ 1].to = vertex;
            (points_now[vertex as usize], exits_now[vertex as usize]) = (point, edge);
        }
        for (nth, &Crossing { back, .. }) in crossings.iter().enumerate() {
            let (chord, beyond) = (first_edge + 2 * nth, edges_now[back as usize ^ 1]);
            edges_now[chord].to = beyond.to;
            edges_now[beyond.next as usize ^ 1].next = chord as u32 ^ 1;
        }
        for &vertex in lost.iter().skip(found).rev() {
            points.swap_remove(vertex as usize);
            exits.swap_remove(vertex as usize);
            let Some(&first) = exits.get(vertex as usize) else { continue };
            let mut edge = first;
            loop {
                let twin = &mut edges[edge as usize ^ 1];
                (twin.to, edge) = (vertex, twin.next);
                if edge == first {
                    break;
                }
            }
        }
    }

    /// Lists where the edges of the first `count` lost vertices are cut, and gives how many are.
    #[inline]
    fn find_crossings(&mut self, count: usize, band: f64) -> usize {
        let Scratch { heights, lost, crossings, crossed, cuts, .. } = &mut self.scratch;
        if crossings.len() <= self.edges.len() / 2 || crossed.len() < self.faces as usize {
            crossings.resize(self.edges.len().max(crossings.len()), Crossing::default());
            crossed.resize(2 * self.faces as usize, (0, 0));
        }
        let (points, edges, heights) = (&self.points[..], &self.edges[..], &heights[..]);
        let (crossings, crossed, mut found) = (&mut crossings[..], &mut crossed[..], 0);
        let ends_lost = |edge: u32| heights[edges[edge as usize].to as usize] > band;
        for &vertex in &lost[..count] {
            let first = self.exits[vertex as usize];
            let mut edge = first;
            loop {
                crossings[found].edge = edge;
                found += usize::from(!ends_lost(edge));
                edge = edges[edge as usize ^ 1].next;
                if edge == first {
                    break;
                }
            }
        }
        *cuts += 1;
        let (cut, mut is_ragged, mut has_copies) = (*cuts, false, false);
        for crossing in &mut crossings[..found] {
            let (own, twin) = (edges[crossing.edge as usize], edges[crossing.edge as usize ^ 1]);
            let (kept, gone) = (own.to as usize, twin.to as usize);
            let on_plane = heights[kept] >= -band;
            let along = if on_plane { 0.0 } else { heights[kept] / (heights[kept] - heights[gone]) };
            crossing.point = points[kept] + (points[gone] - points[kept]) * along;
            is_ragged |= std::mem::replace(&mut crossed[own.face as usize], (cut, crossing.edge)).0 == cut;
            has_copies |= on_plane;
        }
        for crossing in &mut crossings[..found] {
            let twin = edges[crossing.edge as usize ^ 1];
            crossing.back = crossed[twin.face as usize].1;
            // Rounding can have a plane cross a face twice. Only a walk around it then tells which comes back where.
            if is_ragged {
                crossing.back = twin.next;
                while ends_lost(crossing.back) {
                    crossing.back = edges[crossing.back as usize].next;
                }
            }
        }
        self.has_copies |= has_copies;
        found
    }

    /// The solid as it now stands.
    pub(crate) fn polyhedron(&mut self) -> Polyhedron {
        let Self { points, exits, edges, scratch: Scratch { seen, .. }, .. } = self;
        // Exact where three faces meet at every vertex.
        let (corners, loops) = (Vec::with_capacity(3 * points.len()), Vec::with_capacity(points.len() / 2 + 2));
        let mut solid = Polyhedron { vertices: points.clone(), corners, loops, origin: self.origin, spine: self.spine };
        seen.clear();
        seen.resize(edges.len(), false);
        let (edges, seen) = (&edges[..], &mut seen[..]);
        for &exit in exits.iter() {
            let mut first = exit as usize;
            loop {
                if !seen[first] {
                    let mut edge = first;
                    loop {
                        seen[edge] = true;
                        solid.corners.push(edges[edge].to);
                        edge = edges[edge].next as usize;
                        if edge == first {
                            break;
                        }
                    }
                    solid.close_face(edges[first].surface);
                }
                first = edges[first ^ 1].next as usize;
                if first == exit as usize {
                    break;
                }
            }
        }
        if self.has_copies { welded(&solid) } else { solid }
    }
}

/// The half-edges of a closed solid's faces, each beside its twin, and the one that ends at each of its corners.
pub(super) fn pair_edges(solid: &Polyhedron) -> (Vec<HalfEdge>, Vec<u32>) {
    let mut edges: Vec<HalfEdge> = Vec::with_capacity(solid.corners.len());
    // For each vertex, a chain through the pairs whose second half leaves it.
    let (mut heads, mut chain) = (vec![NONE; solid.vertices.len()], Vec::with_capacity(solid.corners.len() / 2));
    let mut ends = Vec::with_capacity(solid.corners.len());
    for (number, face) in (0..).zip(solid.faces()) {
        let mut from = face.corners[face.corners.len() - 1];
        for &to in face.corners {
            let pairs = std::iter::successors(Some(heads[from as usize]), |&pair| chain.get(pair as usize).copied());
            let mut waiting = pairs.take_while(|&pair| pair != NONE).map(|pair| 2 * pair as usize + 1);
            let edge = waiting.find(|&edge| edges[edge].to == to && edges[edge].next == NONE).unwrap_or_else(|| {
                chain.push(std::mem::replace(&mut heads[to as usize], edges.len() as u32 / 2));
                edges.extend([to, from].map(|to| HalfEdge { to, next: NONE, surface: face.surface, face: number }));
                edges.len() - 2
            });
            ends.push(edge as u32);
            from = to;
        }
        let mut before = ends[ends.len() - 1] as usize;
        for &edge in &ends[ends.len() - face.corners.len()..] {
            edges[before] = HalfEdge { next: edge, surface: face.surface, face: number, ..edges[before] };
            before = edge as usize;
        }
    }
    (edges, ends)
}

/// The solid without its edges of no length, nor the faces that they leave with no area.
fn welded(solid: &Polyhedron) -> Polyhedron {
    let mut out = Polyhedron { origin: solid.origin, spine: solid.spine, ..Polyhedron::default() };
    let mut names = vec![NONE; solid.vertices.len()];
    let mut ring: Vec<&u32> = Vec::new();
    for face in solid.faces() {
        let point = |corner: &u32| solid.vertices[*corner as usize];
        ring.clear();
        let steps = face.corners.iter().zip(face.corners.iter().cycle().skip(1));
        ring.extend(steps.filter(|(from, to)| point(from) != point(to)).map(|(from, _)| from));
        if ring.len() >= 3 {
            for &corner in &ring {
                let name = &mut names[*corner as usize];
                if *name == NONE {
                    *name = out.vertices.iter().position(|&known| known == point(corner)).unwrap_or_else(|| {
                        out.vertices.push(point(corner));
                        out.vertices.len() - 1
                    }) as u32;
                }
                out.corners.push(*name);
            }
            out.close_face(face.surface);
        }
    }
    straightened(&out).map_or(out, |solid| welded(&solid))
}

/// The solid without the vertices that only two faces share, which lie along an edge. `None` if it needs them all.
fn straightened(solid: &Polyhedron) -> Option<Polyhedron> {
    let mut uses = vec![0; solid.vertices.len()];
    solid.corners.iter().for_each(|&corner| uses[corner as usize] += 1);
    if !uses.contains(&2) {
        return None;
    }
    let mut out = Polyhedron { corners: Vec::new(), loops: Vec::new(), ..solid.clone() };
    for face in solid.faces() {
        let corners = face.corners.iter().copied().filter(|&corner| uses[corner as usize] > 2);
        if corners.clone().count() >= 3 {
            out.add_face(corners, face.surface);
        }
    }
    (out.loops.len() >= 4).then_some(out)
}
