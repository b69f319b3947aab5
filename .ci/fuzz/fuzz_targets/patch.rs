//! Any text is a mod's RON, whose patches lead into the definitions of another. Every problem can be shown.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use sunder_content::Kind;
use tempfile::TempDir;

const PATCHED: &str = r#"[
    Material(id: "stone", density: 2000),
    Section(id: "plate", shape: (box: (1, 1, 1)), material: "stone", health: 100),
    Blueprint(id: "ship", userData: (a: [1, [2, 3], (name: "a.b")]), parts: [
        (name: "nose", section: "plate"),
        (name: "1", section: "plate", position: (0, 0, 1)),
    ]),
]"#;

static MODS: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    for (id, rest) in [("a", ""), ("b", r#"depends: {"a": "*"}"#)] {
        let root = folder.path().join(id);
        fs::create_dir_all(root.join("content")).unwrap();
        fs::write(root.join("mod.ron"), format!(r#"(id: "{id}", version: "1.0.0", {rest})"#)).unwrap();
        fs::write(root.join("content/all.ron"), PATCHED).unwrap();
    }
    assert!(!sunder_fuzz::load(vec![folder.path().join("a")]).failed());
    folder
});

fuzz_target!(|input: &[u8]| {
    fs::write(MODS.path().join("b/content/all.ron"), input).unwrap();
    let loaded = sunder_fuzz::load(vec![MODS.path().into()]);
    for problem in loaded.diagnostics.iter().chain(&loaded.definitions.conflicts(&loaded.mods)) {
        assert!(!problem.render(false).is_empty());
    }
    let _ = loaded.definitions.explain(Kind::Blueprint, "ship").map(|explanation| explanation.to_json());
});
