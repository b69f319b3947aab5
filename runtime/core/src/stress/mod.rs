//! Linear elastic statics of rigid parts joined by bonds.
//!
//! A [`Node`] has six degrees of freedom, and a [`Link`] is a Timoshenko beam from one node's centre to the other's. All
//! motions and forces are taken about one common point, so a link's strain is the plain difference of two motions and the
//! stiffness matrix is a graph Laplacian of 6×6 blocks. Conjugate gradients solve it, preconditioned by a sparse
//! factorisation where that is cheap and by multigrid over rigid clusters where it is not.
//!
//! Work is counted in units of 10 to 30 ns. No result depends on how a solve was divided between calls.

mod block;
mod buckling;
mod coarsen;
mod descent;
mod factor;
mod frame;
mod hierarchy;
mod islands;
mod network;
mod order;
mod section;
mod spring;
mod system;

use glam::{Mat3, Vec3};

pub use frame::Frame;
pub use section::Section;

/// A rigid lump of matter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Of its mass.
    pub center: Vec3,
    /// In kilograms.
    pub mass: f32,
    /// About its centre.
    pub inertia: Mat3,
    /// Whether the world holds it still.
    pub fixed: bool,
}

/// The elastic matter between two nodes. One with no area or no stiffness joins nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The section's normal points from the first to the second.
    pub nodes: [u32; 2],
    /// Where they meet.
    pub section: Section,
    /// Young's modulus on each side, in pascals. The side of a fixed node is rigid.
    pub modulus: [f32; 2],
}

/// A force through a node's centre, and a torque.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    /// What it acts on.
    pub node: u32,
    /// In newtons.
    pub force: Vec3,
    /// In newton metres.
    pub torque: Vec3,
}

/// How far a frame's answer can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// Something has changed. The stresses are those of the last answer.
    Working,
    /// The stresses balance the loads.
    #[default]
    Solved,
    /// No answer was found, and none is sought until something changes. The stresses are those of the last answer.
    Stalled,
}

/// What a section bears, in pascals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stress {
    /// At the most stretched fibre, with bending; 0 if none is stretched.
    pub tension: f32,
    /// At the most squeezed fibre.
    pub compression: f32,
    /// The peak from transverse force and torsion together.
    pub shear: f32,
    /// The mean over the section, positive in tension.
    pub axial: f32,
}

/// The way in which a frame would buckle first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Buckling {
    /// The present loads as a share of those that buckle it. Far below 1 it is only a lower bound.
    pub load: f32,
    /// The link that this bends most.
    pub link: u32,
}
