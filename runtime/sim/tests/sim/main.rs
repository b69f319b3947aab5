//! Tests of sunder-sim.
