//! Cuts a polyhedron with planes.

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
}

#[derive(Clone, Default)]
struct Scratch {
    heights: Vec<f64>,
    lost: Vec<u32>,
    /// A half-edge from a lost vertex to a kept one, and the one on which its twin's face comes back.
    crossings: Vec<(u32, u32)>,
    seen: Vec<bool>,
}

/// The half-edges that leave one vertex, from `first` on.
fn fan(edges: &[HalfEdge], first: u32) -> impl Iterator<Item = u32> + '_ {
    std::iter::successors(Some(first), move |&edge| Some(edges[edge as usize ^ 1].next).filter(|&next| next != first))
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
        Self { points, exits, edges, tolerance, origin: solid.origin, spine: solid.spine, ..Self::default() }
    }

    /// Becomes a copy of `other`, in its own memory.
    pub(crate) fn reset(&mut self, other: &Self) {
        self.points.clone_from(&other.points);
        self.exits.clone_from(&other.exits);
        self.edges.clone_from(&other.edges);
        (self.has_copies, self.tolerance) = (other.has_copies, other.tolerance);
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
    pub(crate) fn clip(&mut self, plane: Plane) -> bool {
        let band = self.tolerance * plane.normal.length();
        let Self { points, exits, edges, scratch: Scratch { heights, lost, crossings, .. }, .. } = self;
        heights.clear();
        heights.extend(points.iter().map(|&point| plane.height(point)));
        if !heights.iter().fold(false, |any, &height| any | (height > band)) {
            return false;
        }
        if !heights.iter().any(|&height| height < -band) {
            self.clear();
            return true;
        }
        // Without a branch, which would be guessed wrong half the time.
        lost.resize(points.len(), 0);
        let mut count = 0;
        for (vertex, &height) in (0..).zip(heights.iter()) {
            lost[count] = vertex;
            count += usize::from(height > band);
        }
        let lost = &lost[..count];
        let ends_lost = |edges: &[HalfEdge], edge: u32| heights[edges[edge as usize].to as usize] > band;

        crossings.clear();
        for &vertex in lost {
            for edge in fan(edges, exits[vertex as usize]).filter(|&edge| !ends_lost(edges, edge)) {
                let mut back = edges[edge as usize ^ 1].next;
                while ends_lost(edges, back) {
                    back = edges[back as usize].next;
                }
                crossings.push((edge, back));
            }
        }
        let first_new = points.len();
        for &(edge, _) in crossings.iter() {
            let (kept, gone) = (edges[edge as usize].to as usize, edges[edge as usize ^ 1].to as usize);
            let on_plane = heights[kept] >= -band;
            self.has_copies |= on_plane;
            let along = if on_plane { 0.0 } else { heights[kept] / (heights[kept] - heights[gone]) };
            edges[edge as usize ^ 1].to = points.len() as u32;
            points.push(points[kept] + (points[gone] - points[kept]) * along);
        }
        // Each crossing's face gets an edge along the cut. Their twins run around the new face.
        exits.resize(points.len(), NONE);
        let first_edge = edges.len();
        for (vertex, &(edge, back)) in (first_new as u32..).zip(crossings.iter()) {
            let (chord, to) = (edges.len() as u32, edges[back as usize ^ 1].to);
            edges[edge as usize ^ 1].next = chord;
            exits[to as usize] = chord ^ 1;
            let along = HalfEdge { to, next: back, surface: edges[back as usize].surface };
            edges.extend([along, HalfEdge { to: vertex, next: NONE, surface: Surface::Cut }]);
        }
        for (pair, &exit) in edges[first_edge..].chunks_exact_mut(2).zip(&exits[first_new..]) {
            pair[1].next = exit;
        }

        for &vertex in lost.iter().rev() {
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
        true
    }

    /// The solid as it now stands.
    pub(crate) fn polyhedron(&mut self) -> Polyhedron {
        let Self { points, exits, edges, scratch: Scratch { seen, .. }, .. } = self;
        // Exact where three faces meet at every vertex.
        let (corners, loops) = (Vec::with_capacity(3 * points.len()), Vec::with_capacity(points.len() / 2 + 2));
        let mut solid = Polyhedron { vertices: points.clone(), corners, loops, origin: self.origin, spine: self.spine };
        seen.clear();
        seen.resize(edges.len(), false);
        for first in exits.iter().flat_map(|&exit| fan(edges, exit)) {
            let mut edge = first as usize;
            if !seen[edge] {
                while !std::mem::replace(&mut seen[edge], true) {
                    solid.corners.push(edges[edge].to);
                    edge = edges[edge].next as usize;
                }
                solid.close_face(edges[edge].surface);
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
    for face in solid.faces() {
        let mut from = face.corners[face.corners.len() - 1];
        for &to in face.corners {
            let pairs = std::iter::successors(Some(heads[from as usize]), |&pair| chain.get(pair as usize).copied());
            let mut waiting = pairs.take_while(|&pair| pair != NONE).map(|pair| 2 * pair as usize + 1);
            let edge = waiting.find(|&edge| edges[edge].to == to && edges[edge].next == NONE).unwrap_or_else(|| {
                chain.push(std::mem::replace(&mut heads[to as usize], edges.len() as u32 / 2));
                edges.extend([to, from].map(|to| HalfEdge { to, next: NONE, surface: face.surface }));
                edges.len() - 2
            });
            ends.push(edge as u32);
            from = to;
        }
        let mut before = ends[ends.len() - 1] as usize;
        for &edge in &ends[ends.len() - face.corners.len()..] {
            (edges[before].next, edges[before].surface) = (edge, face.surface);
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
