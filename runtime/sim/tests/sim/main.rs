//! Properties of the simulation. Its rules are tested case by case in Lua, under `tests/mods`.

mod brawl;
mod conservation;
mod loads;
mod recording;
mod world;
