//! The real binary on real mod folders.

mod bad_input;
mod commands;
mod embedding;
mod files;
mod limits;
mod merging;
mod ordering;
mod packing;
mod reload;
mod running;
mod sandbox;
mod scripts;
mod shipped;
mod tutorial;
