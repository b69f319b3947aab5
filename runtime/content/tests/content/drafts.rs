//! The section editor, without its window.

mod building;
mod keeping;
mod saving;

use glam::Vec3;
use sunder_content::draft::{Brush, Draft, Home, Library, SaveError, Saved};
use sunder_content::{Diagnostic, Loaded};
use sunder_core::links::LinkPoint;

use crate::fixture::{Fixture, expect, run};

const KIT: &str = r#"
//- kit/content/sections.ron
[
    Section(id: "cube"),
    Section(id: "beam", shape: (box: (3, 0.3, 0.3))),
    Section(id: "slab", shape: (box: (2, 1, 3)), links: "cells"),
    Section(id: "nozzle", exits: ["+z"]),
    Section(id: "sideGun", exits: ["+x"], links: [(position: (-0.5, 0, 0), normal: (-1, 0, 0))]),
    Section(id: "elbow", links: [
        (position: (0, -0.5, 0), normal: (0, -1, 0)), (position: (0.5, 0.5, 0), normal: (1, 1, 0)),
    ]),
    Section(id: "bare", links: []),
    Style(id: "plain"),
]
"#;

/// The kit and `more`, with a library that makes new mods beside them.
fn workshop(more: &str) -> (Fixture, Library) {
    let fixture = Fixture::new(&format!("{KIT}{more}"));
    let library = Library::new(fixture.search(), run, fixture.load(), fixture.path(""));
    expect(&library.loaded().diagnostics, &[]);
    (fixture, library)
}

fn open(loaded: &Loaded, id: &str) -> Draft {
    Draft::open(loaded.catalog.clone(), id).unwrap()
}

/// A cube at the origin.
fn begun(library: &Library) -> Draft {
    let mut draft = Draft::new(library.loaded().catalog.clone());
    draft.place(&Brush::of("cube"), None, false).unwrap();
    draft
}

/// The link point on the `side` of a cube at `center`.
fn face(center: [f32; 3], side: Vec3) -> Option<LinkPoint> {
    Some(LinkPoint { position: Vec3::from(center) + side / 2.0, normal: side })
}

fn add(draft: &mut Draft, section: &str, center: [f32; 3], side: Vec3) -> Result<(), Diagnostic> {
    draft.place(&Brush::of(section), face(center, side), false)
}

fn save(library: &mut Library, draft: &mut Draft, mod_id: &str, id: &str) -> Result<Saved, SaveError> {
    library.save(draft, Home { mod_id: mod_id.into(), id: id.into() }, false)
}
