//! The cells of a hand-made proxy.

use glam::DVec3;

use super::Model;
use super::convex::Convex;
use super::shells::weld;
use super::solid::{Tolerance, Triangle};
use super::wrap::{Cloud, wrap};

/// Faces of one cell.
const FACES: usize = 64;

/// The triangles of each connected shell of each node, in the order of their first ones.
pub(super) fn shells<'a>(proxy: &Model, triangles: &'a [Triangle]) -> Vec<Vec<&'a Triangle>> {
    let corners = weld(triangles, |triangle| proxy.primitives[triangle.primitive as usize].node);
    let mut leaders: Vec<u32> = (0..3 * corners.len() as u32).collect();
    for &[a, b, c] in &corners {
        let [a, b, c] = [a, b, c].map(|corner| leader(&mut leaders, corner));
        [a, b, c].into_iter().for_each(|old| leaders[old as usize] = a.min(b).min(c));
    }
    let mut members: Vec<_> = corners.iter().map(|corners| leader(&mut leaders, corners[0])).zip(triangles).collect();
    members.sort_by_key(|member| member.0);
    members.chunk_by(|a, b| a.0 == b.0).map(|shell| shell.iter().map(|member| member.1).collect()).collect()
}

fn leader(leaders: &mut [u32], mut member: u32) -> u32 {
    while leaders[member as usize] != member {
        leaders[member as usize] = leaders[leaders[member as usize] as usize];
        member = leaders[member as usize];
    }
    member
}

/// The convex cover of one shell.
pub(super) fn cover(shell: &[&Triangle], space: Convex, tolerance: Tolerance) -> Convex {
    let points: Vec<DVec3> = shell.iter().flat_map(|triangle| triangle.points).collect();
    let some = shell.iter().step_by(shell.len().div_ceil(FACES));
    let normals: Vec<DVec3> = some.map(|triangle| triangle.vector_area().normalize()).collect();
    let cloud = Cloud { all: &points, sketch: &points, normals: &normals, thickness: 8.0 * tolerance.band };
    wrap(space, &cloud, FACES, tolerance)
}
