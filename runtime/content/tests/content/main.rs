//! Tests of sunder-content.

mod defs;
mod files;
mod fixture;
mod manifests;
mod merge;
mod order;
mod provenance;
mod render;
mod settings;
mod syntax;
mod zips;
