//! Cuts a polyhedron with planes.

use std::mem;

use glam::DVec3;

use super::{Polyhedron, Surface};

/// Working memory for cutting, reused from one cut to the next.
///
/// Each vertex is kept or lost, with no tolerance band, and the two faces of a cut edge share the new vertex.
/// So the result is closed however the arithmetic rounds.
#[derive(Default)]
pub(crate) struct Clipper {
    spare: Polyhedron,
    /// Of each old vertex above the plane.
    heights: Vec<f64>,
    /// The new index of each old vertex that is kept.
    renamed: Vec<u32>,
    crossings: Vec<Crossing>,
}

/// An edge that the plane cuts. Crossings are numbered like the new vertices on them.
struct Crossing {
    kept: u32,
    lost: u32,
    /// The crossing that follows it around the new face.
    next: Option<usize>,
}

impl Clipper {
    /// Keeps the part of `solid` where `normal · p <= offset`, and tells whether any was removed.
    pub(crate) fn clip(&mut self, solid: &mut Polyhedron, normal: DVec3, offset: f64) -> bool {
        let Self { spare: out, heights, renamed, crossings } = self;
        heights.clear();
        heights.extend(solid.vertices.iter().map(|vertex| normal.dot(*vertex) - offset));
        if !heights.iter().any(|&height| height > 0.0) {
            return false;
        }
        let lost = |vertex: u32| heights[vertex as usize] > 0.0;

        out.vertices.clear();
        out.corners.clear();
        out.loops.clear();
        renamed.clear();
        crossings.clear();
        for (index, &vertex) in solid.vertices.iter().enumerate() {
            renamed.push(out.vertices.len() as u32);
            if !lost(index as u32) {
                out.vertices.push(vertex);
            }
        }
        let first_new = out.vertices.len();

        for face in solid.faces() {
            let Some(start) = face.corners.iter().position(|&corner| !lost(corner)) else { continue };
            let mut from = face.corners[start];
            let mut exit = 0;
            for &to in face.corners[start + 1..].iter().chain(&face.corners[..=start]) {
                if lost(from) != lost(to) {
                    let crossing = if lost(to) { find(crossings, from, to) } else { find(crossings, to, from) };
                    out.corners.push((first_new + crossing) as u32);
                    if lost(to) {
                        exit = crossing;
                    } else {
                        crossings[crossing].next = Some(exit);
                    }
                }
                if !lost(to) {
                    out.corners.push(renamed[to as usize]);
                }
                from = to;
            }
            out.close_face(face.surface);
        }

        out.vertices.extend(crossings.iter().map(|crossing| {
            let (kept, lost) = (crossing.kept as usize, crossing.lost as usize);
            let (from, to) = (solid.vertices[kept], solid.vertices[lost]);
            from + (to - from) * (heights[kept] / (heights[kept] - heights[lost]))
        }));
        for start in 0..crossings.len() {
            let mut crossing = start;
            while let Some(next) = crossings[crossing].next.take() {
                out.corners.push((first_new + crossing) as u32);
                crossing = next;
            }
            out.close_face(Surface::Cut);
        }

        (out.origin, out.spine) = (solid.origin, solid.spine);
        mem::swap(solid, out);
        true
    }
}

fn find(crossings: &mut Vec<Crossing>, kept: u32, lost: u32) -> usize {
    crossings.iter().position(|crossing| (crossing.kept, crossing.lost) == (kept, lost)).unwrap_or_else(|| {
        crossings.push(Crossing { kept, lost, next: None });
        crossings.len() - 1
    })
}
