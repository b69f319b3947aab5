//! The real binary on real mod folders.

mod bad_input;
mod closures;
mod commands;
mod data;
mod desktop;
mod digests;
mod downloading;
#[cfg(feature = "view")]
mod editor;
mod embedding;
mod files;
mod games;
mod growth;
mod installing;
mod invariants;
mod kinds;
mod levels;
mod limits;
mod manual;
mod merging;
mod network;
mod ordering;
mod outputs;
mod packing;
#[cfg(feature = "view")]
mod pictures;
mod recording;
mod releases;
mod reload;
mod replay_window;
mod running;
mod sandbox;
mod saves;
mod scripts;
mod second_runs;
mod seeds;
mod sets;
mod shipped;
mod strangers;
mod suspension;
mod unruly;
mod watching;
mod weight;
mod why;
mod wild;
mod window;
