//! A frame assembled into a linear system, with the forces in its links.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::block::{Vec6, ZERO, add, mul_vec, scale, shift_displacement, shift_wrench, sub, to_parts};
use super::frame::Structure;
use super::islands::{Island, free_islands};
use super::matrix::{Graph, StiffnessMatrix};
use super::multigrid::Multigrid;
use crate::wide::wide;

/// A system takes one edit for each of this many edges. Its coarse levels do not follow, so more would cost more iterations than a
/// new system costs.
const EDGES_PER_EDIT: usize = 200;

/// A change to the factor on one link's stiffness.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LinkEdit {
    pub link: u32,
    pub before: f32,
    pub after: f32,
}

#[derive(Clone, Debug)]
pub struct System {
    pub matrix: StiffnessMatrix,
    pub multigrid: Multigrid,
    pub islands: Vec<Island>,
    /// The reference point of all displacements and moments in the matrix.
    origin: DVec3,
    /// Each node's vertex. Fixed, pinned and removed nodes are the ground.
    pub vertices: Vec<u32>,
    /// Each vertex's centre, from the origin.
    arms: Vec<DVec3>,
    /// The mean distance between linked nodes, at which a torque counts as a force.
    characteristic_length: f64,
    /// Each edge's link.
    pub links: Vec<u32>,
    /// The force of each edge on its lower vertex. It is updated incrementally, since a stiff link's strain would be
    /// lost in the rounding of a soft frame's displacement.
    pub forces: Vec<Vec6>,
    /// Those since it was assembled, and whether the multigrid has yet to follow the last.
    pub edits: Vec<LinkEdit>,
    pub has_new_edits: bool,
}

impl System {
    pub fn new(structure: &Structure) -> System {
        let active_links = || structure.links.iter().enumerate().filter(|&(link, _)| structure.is_active(link));
        let islands = free_islands(&structure.nodes, &structure.live, active_links().map(|(_, link)| link.nodes));
        let mut vertices: Vec<u32> =
            structure.nodes.iter().zip(&structure.live).map(|(node, &live)| u32::from(live && !node.fixed)).collect();
        islands.iter().for_each(|island| vertices[island.pin as usize] = 0);
        let mut arms = vec![DVec3::ZERO];
        for (vertex, node) in vertices.iter_mut().zip(&structure.nodes).filter(|(vertex, _)| **vertex != 0) {
            *vertex = arms.len() as u32;
            arms.push(node.center.as_dvec3());
        }
        let origin = arms.iter().sum::<DVec3>() / (arms.len() - 1).max(1) as f64;
        arms.iter_mut().for_each(|arm| *arm -= origin);

        let mut pairs = vec![[0; 2]; structure.links.len()];
        active_links().for_each(|(index, link)| pairs[index] = link.nodes.map(|node| vertices[node as usize]));
        let (graph, links) = Graph::new(arms.len(), &pairs);
        let (mut stiffnesses, mut forces) = (Vec::with_capacity(links.len()), Vec::with_capacity(links.len()));
        let mut characteristic_length = 0.0;
        wide!({
            for &link in &links {
                let ([mut low, mut high], pair) = (structure.links[link as usize].nodes, pairs[link as usize]);
                if pair[0] > pair[1] {
                    (low, high) = (high, low);
                }
                let (low, high) = (low as usize, high as usize);
                let (from, to) = (structure.nodes[low].center.as_dvec3(), structure.nodes[high].center.as_dvec3());
                let strain = sub(
                    &shift_displacement(&structure.displacement[high], origin - to),
                    &shift_displacement(&structure.displacement[low], origin - from),
                );
                let stiffness = structure.beam(link as usize).stiffness_about(origin);
                forces.push(mul_vec(&stiffness, &strain));
                stiffnesses.push(stiffness);
                characteristic_length += from.distance(to);
            }
        });
        let (matrix, characteristic_length) =
            (StiffnessMatrix { graph, stiffnesses }, (characteristic_length / links.len() as f64).max(1e-3));
        System {
            matrix,
            multigrid: Multigrid::default(),
            islands,
            origin,
            vertices,
            arms,
            characteristic_length,
            links,
            forces,
            edits: Vec::new(),
            has_new_edits: false,
        }
    }

    /// Whether a link can change in place. A frame that is factorised whole is quickly assembled again.
    pub fn can_edit(&self) -> bool {
        self.multigrid.is_ready() && self.multigrid.has_levels() && self.edits.len() < self.links.len() / EDGES_PER_EDIT
    }

    /// Scales a link's edge, and the force in it. A link between two fixed nodes has none.
    pub fn edit(&mut self, structure: &Structure, edit: LinkEdit) {
        let [a, b] = structure.links[edit.link as usize].nodes.map(|node| self.vertices[node as usize]);
        let ratio = f64::from(edit.after) / f64::from(edit.before);
        for edge in self.matrix.graph.lower_edges(a.max(b) as usize).filter(|&edge| self.links[edge] == edit.link) {
            self.matrix.stiffnesses[edge] = self.matrix.stiffnesses[edge].map(|column| scale(&column, ratio));
            self.forces[edge] = scale(&self.forces[edge], ratio);
        }
        self.edits.push(edit);
        self.has_new_edits = true;
    }

    /// Whether its edits have cut nothing loose.
    pub fn has_same_islands(&self, structure: &Structure) -> bool {
        let active = (0..structure.links.len()).filter(|&link| structure.is_active(link));
        let pairs = active.map(|link| structure.links[link].nodes);
        free_islands(&structure.nodes, &structure.live, pairs).len() == self.islands.len()
    }

    /// Forces at the nodes' centres, as loads on the vertices.
    pub fn assemble_loads(&self, nodal_loads: &[Vec6]) -> Vec<Vec6> {
        let mut loads = vec![ZERO; self.arms.len()];
        for (force, &vertex) in nodal_loads.iter().zip(&self.vertices).filter(|(_, vertex)| **vertex != 0) {
            loads[vertex as usize] = shift_wrench(force, -self.arms[vertex as usize]);
        }
        loads
    }

    /// The residual: `loads` less the internal forces.
    pub fn residual(&self, loads: &[Vec6]) -> Vec<Vec6> {
        let mut residual = loads.to_vec();
        self.matrix.graph.for_each(|edge, low, high| {
            residual[low] = add(&residual[low], &self.forces[edge]);
            residual[high] = sub(&residual[high], &self.forces[edge]);
        });
        residual[0] = ZERO;
        residual
    }

    /// The sum of the squares of loads, in newtons squared.
    pub fn norm_squared(&self, loads: &[Vec6]) -> f64 {
        let weight = 1.0 / (self.characteristic_length * self.characteristic_length);
        let square = |(load, &arm)| {
            let (force, torque) = to_parts(&shift_wrench(load, arm));
            force.length_squared() + torque.length_squared() * weight
        };
        loads.iter().zip(&self.arms).map(square).sum()
    }

    /// Adds to `forces` the force that `displacement` causes in each edge.
    pub fn add_edge_forces(matrix: &StiffnessMatrix, displacement: &[Vec6], forces: &mut [Vec6]) {
        wide!(matrix.graph.for_each(
            #[inline(always)]
            |edge, low, high| {
                forces[edge] = add(
                    &forces[edge],
                    &mul_vec(&matrix.stiffnesses[edge], &sub(&displacement[high], &displacement[low])),
                );
            }
        ))
    }

    /// Adds `displacement` to the nodes' displacements, and updates the internal forces.
    pub fn commit(&mut self, displacement: &[Vec6], structure: &mut Structure) {
        System::add_edge_forces(&self.matrix, displacement, &mut self.forces);
        for (own, &vertex) in structure.displacement.iter_mut().zip(&self.vertices) {
            *own = add(own, &shift_displacement(&displacement[vertex as usize], self.arms[vertex as usize]));
        }
    }

    /// A force in an edge, as its link exerts it on its first node, about the centre of its section.
    pub fn at_section(&self, structure: &Structure, edge: usize, force: &Vec6) -> (Vec3, Vec3) {
        let link = &structure.links[self.links[edge] as usize];
        let [a, b] = link.nodes.map(|node| self.vertices[node as usize]);
        let there = shift_wrench(force, link.section.center.as_dvec3() - self.origin);
        let (force, moment) = to_parts(&scale(&there, if a < b { 1.0 } else { -1.0 }));
        let to_f32 = |wide: DVec3| wide.clamp(DVec3::splat(-1e30), DVec3::splat(1e30)).as_vec3();
        (to_f32(force), to_f32(moment))
    }
}
