//! Tests of sunder-content.

mod defs;
mod drafts;
mod files;
mod fixture;
mod manifests;
mod merge;
mod order;
mod provenance;
mod render;
mod saving_settings;
mod settings;
mod syntax;
mod zips;
