//! The real binary on real mod folders.

mod bad_input;
mod commands;
mod desktop;
#[cfg(feature = "view")]
mod editor;
mod embedding;
mod files;
mod limits;
mod merging;
mod ordering;
mod packing;
mod recording;
mod reload;
mod replay_window;
mod running;
mod sandbox;
mod saves;
mod scripts;
mod seeds;
mod shipped;
mod tutorial;
mod unruly;
mod weight;
mod why;
mod wild;
mod window;
