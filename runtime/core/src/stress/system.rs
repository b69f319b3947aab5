//! A frame as a network, with the forces in its springs.

use glam::{DVec3, Vec3};

use super::block::{Six, ZERO, add, halves, scale, shift_force, shift_motion, sub, times};
use super::frame::Parts;
use super::hierarchy::Hierarchy;
use super::islands::{Island, free_islands};
use super::network::{Graph, Network};
use crate::wide::wide;

#[derive(Clone, Debug)]
pub struct System {
    pub network: Network,
    pub hierarchy: Hierarchy,
    pub islands: Vec<Island>,
    /// Of all motions and moments in the network.
    origin: DVec3,
    /// Each node's vertex. Fixed, pinned and removed nodes are the ground.
    pub vertices: Vec<u32>,
    /// Each vertex's centre, from the origin.
    arms: Vec<DVec3>,
    /// The mean distance between linked nodes, at which a torque counts as a force.
    pitch: f64,
    /// Each edge's link.
    pub links: Vec<u32>,
    /// What each edge exerts on its lower vertex. Corrections add to it, since a stiff spring's strain is lost in the
    /// last digits of a soft frame's motion.
    pub forces: Vec<Six>,
}

impl System {
    pub fn new(parts: &Parts) -> System {
        let joining = || parts.links.iter().enumerate().filter(|&(link, _)| parts.joins(link));
        let islands = free_islands(&parts.nodes, &parts.live, joining().map(|(_, link)| link.nodes));
        let mut vertices: Vec<u32> =
            parts.nodes.iter().zip(&parts.live).map(|(node, &live)| u32::from(live && !node.fixed)).collect();
        islands.iter().for_each(|island| vertices[island.pin as usize] = 0);
        let mut arms = vec![DVec3::ZERO];
        for (vertex, node) in vertices.iter_mut().zip(&parts.nodes).filter(|(vertex, _)| **vertex != 0) {
            *vertex = arms.len() as u32;
            arms.push(node.center.as_dvec3());
        }
        let origin = arms.iter().sum::<DVec3>() / (arms.len() - 1).max(1) as f64;
        arms.iter_mut().for_each(|arm| *arm -= origin);

        let mut pairs = vec![[0; 2]; parts.links.len()];
        joining().for_each(|(index, link)| pairs[index] = link.nodes.map(|node| vertices[node as usize]));
        let (graph, links) = Graph::new(arms.len(), &pairs);
        let (mut springs, mut forces) = (Vec::with_capacity(links.len()), Vec::with_capacity(links.len()));
        let mut pitch = 0.0;
        wide!({
            for &link in &links {
                let ([mut low, mut high], pair) = (parts.links[link as usize].nodes, pairs[link as usize]);
                if pair[0] > pair[1] {
                    (low, high) = (high, low);
                }
                let (low, high) = (low as usize, high as usize);
                let (from, to) = (parts.nodes[low].center.as_dvec3(), parts.nodes[high].center.as_dvec3());
                let strain = sub(
                    &shift_motion(&parts.motion[high], origin - to),
                    &shift_motion(&parts.motion[low], origin - from),
                );
                let spring = parts.spring(link as usize).about(origin);
                forces.push(times(&spring, &strain));
                springs.push(spring);
                pitch += from.distance(to);
            }
        });
        let (network, pitch) = (Network { graph, springs }, (pitch / links.len() as f64).max(1e-3));
        System { network, hierarchy: Hierarchy::default(), islands, origin, vertices, arms, pitch, links, forces }
    }

    /// Forces at the nodes' centres, as loads on the vertices.
    pub fn gather(&self, on_nodes: &[Six]) -> Vec<Six> {
        let mut loads = vec![ZERO; self.arms.len()];
        for (force, &vertex) in on_nodes.iter().zip(&self.vertices).filter(|(_, vertex)| **vertex != 0) {
            loads[vertex as usize] = shift_force(force, -self.arms[vertex as usize]);
        }
        loads
    }

    /// What the springs leave of `loads`.
    pub fn unbalanced(&self, loads: &[Six]) -> Vec<Six> {
        let mut left = loads.to_vec();
        self.network.graph.for_each(|edge, low, high| {
            left[low] = add(&left[low], &self.forces[edge]);
            left[high] = sub(&left[high], &self.forces[edge]);
        });
        left[0] = ZERO;
        left
    }

    /// The sum of the squares of loads, in newtons squared.
    pub fn measure(&self, loads: &[Six]) -> f64 {
        let weight = 1.0 / (self.pitch * self.pitch);
        let square = |(load, &arm)| {
            let (force, torque) = halves(&shift_force(load, arm));
            force.length_squared() + torque.length_squared() * weight
        };
        loads.iter().zip(&self.arms).map(square).sum()
    }

    /// Adds to `forces` what `motion` makes in each edge.
    pub fn strain(network: &Network, motion: &[Six], forces: &mut [Six]) {
        wide!(network.graph.for_each(
            #[inline(always)]
            |edge, low, high| {
                forces[edge] = add(&forces[edge], &times(&network.springs[edge], &sub(&motion[high], &motion[low])));
            }
        ))
    }

    /// Moves the nodes further by `motion`, and the springs with them.
    pub fn commit(&mut self, motion: &[Six], parts: &mut Parts) {
        System::strain(&self.network, motion, &mut self.forces);
        for (own, &vertex) in parts.motion.iter_mut().zip(&self.vertices) {
            *own = add(own, &shift_motion(&motion[vertex as usize], self.arms[vertex as usize]));
        }
    }

    /// A force in an edge, as its link exerts it on its first node, about the centre of its section.
    pub fn at_section(&self, parts: &Parts, edge: usize, force: &Six) -> (Vec3, Vec3) {
        let link = &parts.links[self.links[edge] as usize];
        let [a, b] = link.nodes.map(|node| self.vertices[node as usize]);
        let there = shift_force(force, link.section.center.as_dvec3() - self.origin);
        let (force, moment) = halves(&scale(&there, if a < b { 1.0 } else { -1.0 }));
        let narrow = |wide: DVec3| wide.clamp(DVec3::splat(-1e30), DVec3::splat(1e30)).as_vec3();
        (narrow(force), narrow(moment))
    }
}
