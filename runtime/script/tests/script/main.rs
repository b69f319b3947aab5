//! Tests of the Luau host, over mods in temporary folders.

mod api;
mod bindings;
mod closures;
mod console;
mod data;
mod events;
mod fixture;
mod guards;
mod mistakes;
mod modules;
mod reload;
mod saves;
mod scripts;
mod solids;
mod testing;
