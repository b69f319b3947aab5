//! What the editor spends on one ghost, one placement with its autosave, and one save, by the size of the draft.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3;
use sunder_content::draft::{Autosave, Brush, Draft, Library};
use sunder_content::{DataStage, Definitions, Diagnostic, FileRef, Loaded, ModSet, Search, Settings};

const RUNS: usize = 5;

struct NoScripts;

impl DataStage for NoScripts {
    fn run(&mut self, _: &Arc<ModSet>, _: &FileRef, _: &mut Definitions, _: &Settings) -> Vec<Diagnostic> {
        Vec::new()
    }
}

fn load(search: &Search) -> Loaded {
    sunder_content::load(search, &mut NoScripts)
}

fn main() {
    println!("parts   ghost   place    save  (ms, the least of {RUNS})");
    for count in [100, 1_000, 10_000] {
        let folder = tempfile::tempdir().unwrap();
        let part = |at| format!("(section: \"cube\", position: ({}, {}, {})),\n", at % 10, at / 100, at / 10 % 10);
        let parts: String = (0..count).map(part).collect();
        let write = |path, text: &str| sunder_content::write_atomically(&folder.path().join(path), text.as_bytes());
        write("mod.ron", "(id: \"m\", version: \"1.0.0\")").unwrap();
        write("content/b.ron", &format!("Section(id: \"cube\") Blueprint(id: \"b\", parts: [\n{parts}])")).unwrap();

        let search = Search { paths: vec![folder.path().into()], ..Search::default() };
        let mut library = Library::new(search.clone(), load, load(&search), folder.path().into());
        let mut draft = Draft::open(library.loaded().catalog.clone(), "b").unwrap();
        let (mut autosave, brush) = (Autosave::new(folder.path().join(".drafts")), Brush::of("cube"));
        let mut least = [f64::INFINITY; 3];
        for _ in 0..RUNS {
            let socket = draft.pick(Vec3::Y * 200.0, Vec3::NEG_Y).unwrap().socket;
            let mut start = Instant::now();
            let mut lap = |step: usize| {
                least[step] = least[step].min(start.elapsed().as_secs_f64() * 1e3);
                start = Instant::now();
            };
            draft.ghost(&brush, socket, false).body.unwrap();
            lap(0);
            draft.place(&brush, socket, false).and_then(|()| autosave.keep(&draft)).unwrap();
            lap(1);
            let home = draft.home().unwrap().clone();
            library.save(&mut draft, home, false).unwrap();
            lap(2);
        }
        println!("{count:5} {:7.1} {:7.1} {:7.1}", least[0], least[1], least[2]);
    }
}
