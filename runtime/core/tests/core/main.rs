//! Tests of sunder-core.

mod chunks;
mod fracture;
mod graph;
mod links;
mod marks;
mod momentum;
mod rng;
mod scatter;
mod shapes;
mod skin;
mod support;
