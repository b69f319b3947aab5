//! Files as people save them give the same result as clean ones.

use std::io::{Cursor, Write};

use serde_json::Value as Json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::Sandbox;

const MANIFEST: &str = "(\n    id: \"m\",\n    version: \"1.0.0\",\n)\n";
const CONTENT: &str = r#"[
    Scenario(id: "m", script: "scripts/play.lua", ticks: 5, bodies: [(shape: (box: (1, 2, 3)))]),
]"#;
const SCRIPT: &str = "-- Café\nsunder.spawn { name = 'café', shape = { sphere = 1 }, position = { 9, 0, 0 } }\n";
const CLEAN: [(&str, &str); 3] = [("mod.ron", MANIFEST), ("content/a.ron", CONTENT), ("scripts/play.lua", SCRIPT)];

fn saved(folder: &str, save: impl Fn(&str) -> Vec<u8>) -> Sandbox {
    let sandbox = Sandbox::new();
    CLEAN.iter().for_each(|(path, text)| sandbox.write(&format!("{folder}/{path}"), save(text)));
    sandbox
}

fn clean(folder: &str) -> Sandbox {
    saved(folder, |text| text.into())
}

#[track_caller]
fn played(sandbox: &Sandbox) -> Json {
    let result = sandbox.json("run m --headless");
    assert_eq!(result["bodies"], 2);
    result
}

#[track_caller]
fn assert_like_clean(sandbox: &Sandbox) {
    assert_eq!(played(sandbox), played(&clean("mods/m")));
}

pub fn zip<'a>(entries: impl IntoIterator<Item = (String, &'a str)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in entries {
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(path, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn encodings_and_line_ends() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_like_clean(&saved("mods/m", |text| windows(text).into()));
    assert_like_clean(&saved("mods/m", |text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect()));
    assert_like_clean(&saved("mods/m", |text| windows(text).encode_utf16().flat_map(u16::to_be_bytes).collect()));
}

#[test]
fn backslashes_square_vectors_and_a_definition_without_its_list() {
    let sandbox = clean("mods/m");
    let content = r#"Scenario(id: "m", script: "scripts\\play.lua", ticks: 5, bodies: [(shape: (box: [1, 2, 3]))])"#;
    sandbox.write("mods/m/content/a.ron", content);
    assert_like_clean(&sandbox);
}

#[test]
fn another_letter_case_is_found_with_a_warning() {
    let sandbox = clean("mods/m");
    std::fs::rename(sandbox.path("mods/m/scripts/play.lua"), sandbox.path("mods/m/scripts/Play.LUA")).unwrap();
    assert_like_clean(&sandbox);
    sandbox.ok("check").logs(&["warning", "Play.LUA", "letter case"]);
}

#[test]
fn spaces_accents_empty_files_and_clutter() {
    let sandbox = clean("mods/Mon modèle (2)");
    for empty in ["content/empty.ron", "main.lua", "data.lua"] {
        sandbox.write(&format!("mods/Mon modèle (2)/{empty}"), "");
    }
    for clutter in ["content/a.ron~", "content/.a.ron.swp", "content/#a.ron#", "main.lua.bak", ".git/hooks/x.lua"] {
        sandbox.write(&format!("mods/Mon modèle (2)/{clutter}"), "((");
    }
    assert_like_clean(&sandbox);
    sandbox.ok("check").prints(&["0 warnings"]);
}

#[test]
fn zips_load_flat_in_a_folder_or_from_macos() {
    for (folder, clutter) in [("", None), ("m-main/", None), ("m/", Some("__MACOSX/m/._mod.ron"))] {
        let sandbox = Sandbox::new();
        let files = CLEAN.iter().map(|(path, text)| (format!("{folder}{path}"), *text));
        sandbox.write("mods/m.zip", zip(files.chain(clutter.map(|path| (path.to_owned(), "\0\u{5}")))));
        assert_like_clean(&sandbox);
    }
}

#[test]
fn a_zip_entry_cannot_lead_out() {
    let sandbox = Sandbox::new();
    sandbox.write("mods/m.zip", zip([("mod.ron".into(), MANIFEST), ("../main.lua".into(), "")]));
    sandbox.exits(1, "check").logs(&["m.zip", "leads out of the mod"]);
}

#[test]
#[cfg(unix)]
fn a_mod_may_be_a_link_but_no_link_leads_out_of_it() {
    use std::os::unix::fs::symlink;

    let sandbox = clean("elsewhere");
    std::fs::create_dir(sandbox.path("mods")).unwrap();
    symlink("../elsewhere", sandbox.path("mods/m")).unwrap();
    assert_like_clean(&sandbox);

    sandbox.write("private.lua", "print('private')");
    symlink("../private.lua", sandbox.path("elsewhere/main.lua")).unwrap();
    sandbox.exits(1, "run m --headless").logs(&["main.lua", "leads out of the mod"]);
}

#[test]
fn an_accent_is_found_whether_or_not_it_is_composed() {
    const FORMS: [&str; 2] = ["caf\u{e9}", "cafe\u{301}"];
    for (stored, written) in [(FORMS[0], FORMS[1]), (FORMS[1], FORMS[0])] {
        let sandbox = Sandbox::playing(&format!("print(require('{written}/{written}'))"));
        sandbox.write(&format!("mods/m/{stored}/{stored}.lua"), "return 'found'");
        sandbox.ok("pack m");
        for mods in ["mods", "m-1.0.0.zip"] {
            assert_eq!(sandbox.ok(&format!("run m --headless --mods {mods}")).stderr, "[m] found\n");
        }
    }
}

#[test]
fn inside_a_mods_folder_that_mod_is_loaded() {
    let sandbox = Sandbox::playing("if");
    let ran = crate::sandbox::Ran::expecting(1, sandbox.command("check").current_dir(sandbox.path("mods/m")));
    ran.logs(&["m/play.lua:1"]);
    sandbox.exits(2, "test mods/m/").logs(&["give the mod's id, `m`"]);
}
