//! Files as people save them, and paths.

use sunder_content::{Diagnostic, FileRef, Kind, Loaded};

use crate::fixture::{Fixture, check, expect, order, value};

const MANIFEST: &str = "// Café\n(id: \"a\", version: \"1.0.0\")\n";
const CONTENT: &str = "[\n// Café\nMaterial(id: \"liège\", density: 240),\n]\n";

fn locate(loaded: &Loaded, from: &str, written: &str) -> Result<String, Diagnostic> {
    loaded.mods.locate(from, written).map(|file| file.to_string())
}

#[track_caller]
fn refused(loaded: &Loaded, from: &str, written: &str, expected: &str) {
    expect(&[locate(loaded, from, written).unwrap_err()], &[expected]);
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let encoders: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, mark) in encoders
        .map(|encode| (encode, "\u{FEFF}"))
        .into_iter()
        .chain([(encoders[0], ""), (encoders[0], "\u{FEFF}\u{FEFF}")])
    {
        for line_end in ["\n", "\r\n", "\r"] {
            let save = |text: &str| encode(&format!("{mark}{}", text.replace('\n', line_end)));
            let fixture = Fixture::new("");
            fixture.write("Mod été 2/mod.ron", save(MANIFEST)).write("Mod été 2/content/à b/x.ron", save(CONTENT));
            let loaded = fixture.load();
            expect(&loaded.diagnostics, &[]);
            let origin = &loaded.definitions.get(Kind::Material, "liège").unwrap().origin;
            assert_eq!((&*origin.file.text, origin.line), (CONTENT, 3));
        }
    }
}

#[test]
fn other_encodings_are_named() {
    for (bytes, expected) in [
        (&b"[\n// Caf\xE9\n]"[..], "x.ron:2: this line is not UTF-8: .. Windows-1252 .. save the file as UTF-8"),
        (b"\xFF\xFE\0\0[\0\0\0", "UTF-32"),
        (b"\xFF\xFE[\0]", "is not UTF-16LE: the file may be damaged"),
        (b"[\0]\0", "UTF-16 with no byte-order mark"),
        (b"\x89PNG\0\0", "not text"),
    ] {
        expect(&Fixture::new("//- a").write("a/content/x.ron", bytes).load().diagnostics, &[expected]);
    }
}

#[test]
fn clutter_is_not_part_of_a_mod() {
    let fixture = Fixture::new("//- a/main.lua");
    for path in [".git/x.ron", "._x.ron", "x.ron~", "#x.ron#", ".#x.ron", "x.ron.bak", ".x.ron.swp", "Thumbs.db"] {
        fixture.write(&format!("a/content/{path}"), "(((");
    }
    fixture.write("a/a-1.0.0.zip", "").write("a.bak/mod.ron", MANIFEST).write(".git/mod.ron", "(((");
    let loaded = fixture.load();
    expect(&loaded.diagnostics, &[]);
    assert_eq!(loaded.mods.get("a").unwrap().files().collect::<Vec<_>>(), ["main.lua", "mod.ron"]);
}

#[test]
fn another_letter_case_works_with_a_warning() {
    let fixture = Fixture::new("");
    fixture.write("a/Mod.RON", MANIFEST).write("a/Content/X.Ron", CONTENT).write("a/Main.lua", "");
    let loaded = fixture.load();
    expect(&loaded.diagnostics, &["warning: a/Mod.RON: .. letter case", "warning: a/Content/X.Ron: .. letter case"]);
    assert_eq!(value(&loaded, Kind::Material, "liège")["density"], 240);
    assert_eq!(loaded.mods.script("a", "main").unwrap().to_string(), "a/Main.lua");
    assert_eq!(locate(&loaded, "a", "MAIN.lua").unwrap(), "a/Main.lua");
    expect(&loaded.mods.take_warnings(), &["`main.lua` was found as `Main.lua`"]);
}

#[test]
fn files_that_would_silently_not_be_read_get_a_warning() {
    check(
        "//- a/content/x.ron.txt\n//- a/data.lua\n//- a/data.luau",
        &["`content/x.ron.txt` is not read", "`data.luau` is not run"],
    );
    check("//- a/contents/x.ron\n//- a/x.ron", &["`contents/x.ron` is not read", "`x.ron` is not read; .. `content`"]);
}

#[test]
fn backslashes_work_however_they_are_escaped() {
    for written in [r"fx\\sub\\range.lua", r"fx\sub\range.lua", r"fx/sub\range.lua", r".\\fx//sub/range.lua"] {
        check(&format!("//- a/fx/sub/range.lua\n//- a/content/x.ron\nScenario(id: \"s\", script: \"{written}\")"), &[]);
    }
}

#[test]
fn paths_stay_within_a_mod_and_its_dependencies() {
    let loaded =
        check("//- a: depends: [\"lib\"], optional: [\"extra\"]\n//- a/fx/sparks.lua\n//- lib/x.lua\n//- z/x.lua", &[]);
    assert_eq!(locate(&loaded, "a", "lib:x.lua").unwrap(), "lib/x.lua");
    assert_eq!(locate(&loaded, "a", "a:fx/sparks.lua").unwrap(), "a/fx/sparks.lua");
    for written in ["../z/x.lua", "fx/../../z/x.lua", "..\\z\\x.lua", "/x.lua", "C:\\x.lua", "lib:../z/x.lua"] {
        refused(&loaded, "a", written, "leaves the mod");
    }
    refused(&loaded, "a", "z:x.lua", "does not depend on `z`; add \"z\" to `depends`");
    refused(&loaded, "a", "extra:x.lua", "optional mod `extra`, which is not loaded");
    for written in ["fx/spraks.lua", "sparks.lua", "fx/sparks"] {
        refused(&loaded, "a", written, "did you mean `fx/sparks.lua`?");
    }
    assert!(loaded.mods.bytes(&FileRef { mod_id: "a".into(), path: "../z/x.lua".into() }).is_err());
}

#[test]
fn a_text_once_read_outlives_its_file() {
    let fixture = Fixture::new("//- a/main.lua\nreturn 1");
    let mods = fixture.load().mods;
    let file = mods.script("a", "main").unwrap();
    mods.text(&file).unwrap();
    fixture.write("a/main.lua", "retur");
    assert_eq!(&*mods.text(&file).unwrap().text, "return 1");
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_mods_folder_may_be_a_link_and_so_may_files_within_it() {
        let (checkout, fixture) = (Fixture::new("//- a/lib/x.lua\nreturn 1"), Fixture::new(""));
        symlink(checkout.path("a"), fixture.path("linked")).unwrap();
        symlink("lib/x.lua", checkout.path("a/main.lua")).unwrap();
        let loaded = fixture.load();
        expect(&loaded.diagnostics, &[]);
        assert_eq!(order(&loaded), ["a"]);
        assert_eq!(loaded.mods.bytes(&loaded.mods.script("a", "main").unwrap()).unwrap(), b"return 1");
    }

    #[test]
    fn links_never_lead_out() {
        let fixture = Fixture::new("//- a/later.txt\n//- z/content/x.ron\n[]");
        symlink("../z/content", fixture.path("a/content")).unwrap();
        symlink("../z", fixture.path("a/assets")).unwrap();
        let loaded = fixture.load();
        expect(&loaded.diagnostics, &["a/content: `content` is a link that leads out of the mod"]);
        refused(&loaded, "a", "assets/mod.ron", "`assets` is a link that leads out");

        let later = loaded.mods.locate("a", "later.txt").unwrap();
        std::fs::remove_file(fixture.path("a/later.txt")).unwrap();
        symlink("../z/mod.ron", fixture.path("a/later.txt")).unwrap();
        expect(&[loaded.mods.bytes(&later).unwrap_err()], &["leads out of the mod"]);
    }

    #[test]
    fn loops_and_pipes_do_not_hang() {
        let fixture = Fixture::new("//- a/content/x.ron");
        symlink("..", fixture.path("a/content/up")).unwrap();
        symlink("self.ron", fixture.path("a/content/self.ron")).unwrap();
        std::fs::create_dir(fixture.path("b")).unwrap();
        let pipes = ["a/content/pipe.ron", "b/mod.ron", "c.zip"].map(|path| fixture.path(path));
        assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
        expect(
            &fixture.load().diagnostics,
            &[
                "`content/pipe.ron` is not a regular file",
                "`content/self.ron` cannot be read",
                "`content/up` is a link that loops",
                "`mod.ron` is not a regular file",
                "c.zip`: it is not a regular file",
            ],
        );
    }
}
