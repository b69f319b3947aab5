//! Folders of mods, written inline.
//!
//! A line `//- a/content/x.ron` starts a file. A mod with no `mod.ron` of its own gets one, and `//- a: FIELDS` gives
//! it more fields.

use std::path::PathBuf;
use std::sync::Arc;

use sunder_content::{DataStage, Definitions, Diagnostic, FileRef, Kind, Loaded, ModSet, Search, Settings, load};

pub struct Fixture(tempfile::TempDir);

impl Fixture {
    pub fn new(files: &str) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        for file in files.split("//- ").skip(1) {
            let (header, text) = file.split_once('\n').unwrap_or((file, ""));
            let (path, fields) = header.trim().split_once(':').unwrap_or((header.trim(), ""));
            let id = path.split('/').next().unwrap();
            if !fixture.path(id).exists() {
                fixture.write(&format!("{id}/mod.ron"), format!("(id: {id:?}, version: \"1.0.0\", {fields})"));
            }
            if path != id {
                fixture.write(path, text.trim_end());
            }
        }
        fixture
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn search(&self) -> Search {
        Search { paths: vec![self.0.path().into()], ..Search::default() }
    }

    pub fn load(&self) -> Loaded {
        run(&self.search())
    }
}

/// A data stage made of a closure.
pub struct Stage<F>(pub F);

impl<F: FnMut(&FileRef, &mut Definitions, &Settings)> DataStage for Stage<F> {
    fn run(
        &mut self,
        _: &Arc<ModSet>,
        script: &FileRef,
        all: &mut Definitions,
        settings: &Settings,
    ) -> Vec<Diagnostic> {
        self.0(script, all, settings);
        Vec::new()
    }
}

/// Loads without running scripts.
pub fn run(search: &Search) -> Loaded {
    load(search, &mut Stage(|_: &FileRef, _: &mut Definitions, _: &Settings| {}))
}

/// Loads `files`, and requires exactly the problems `expected`.
#[track_caller]
pub fn check(files: &str, expected: &[&str]) -> Loaded {
    let loaded = Fixture::new(files).load();
    expect(&loaded.diagnostics, expected);
    loaded
}

/// Each of `expected` is a part of one problem's line, in order; ` .. ` stands for any text.
#[track_caller]
pub fn expect(problems: &[Diagnostic], expected: &[&str]) {
    let line = |problem: &Diagnostic| format!("{}: {problem}", if problem.is_error() { "error" } else { "warning" });
    let lines: Vec<_> = problems.iter().map(line).collect();
    let matches = |(line, pattern): (&String, &&str)| {
        pattern.split(" .. ").try_fold(line.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
    };
    let is_met = lines.len() == expected.len() && lines.iter().zip(expected).all(matches);
    assert!(is_met, "expected {expected:#?}\nfound {lines:#?}");
}

pub fn order(loaded: &Loaded) -> Vec<&str> {
    loaded.mods.mods().iter().map(|loaded| &*loaded.id).collect()
}

#[track_caller]
pub fn value(loaded: &Loaded, kind: Kind, id: &str) -> serde_json::Value {
    loaded.definitions.get(kind, id).unwrap().node.to_json()
}
