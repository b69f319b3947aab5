//! Sunder's rigid-body solver: contacts, joints, limits and motors in one solve. It is arithmetic alone, and knows
//! nothing of shapes, Bevy or avian.
//!
//! A step is cut into substeps, as in Catto's "Solver2D" and Macklin's "Small Steps". In each, contacts are solved by
//! warm-started sequential impulses, eight manifolds at a time, and each group of joined bodies by a direct solve.
//! Overlaps and joint errors are removed by split impulses, which move bodies without changing their velocities. So the
//! solver adds no energy of its own, and the impulses that it reports are the true ones.
//!
//! Units are SI. The same input gives the same bits on every processor, and with any number of threads.

mod body;
mod columns;
mod contact;
mod energy;
mod islands;
mod joint;
mod mass_scaling;
mod regions;
mod simd;
mod solver;
mod sweeps;

pub use body::{Body, BodyIndex, Motion};
pub use contact::{Contact, ContactImpulses, ContactPoint, MAX_POINTS};
pub use joint::{Joint, JointKind, JointLoad, JointState, Motor};
pub use regions::is_worth_threads;
pub use solver::{Settings, Solver};
