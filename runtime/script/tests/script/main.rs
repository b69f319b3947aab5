//! Tests of the Luau host, over mods in temporary folders.

mod api;
