//! The limits of docs/mods.md and of a running world are refused with the limit's name.

use crate::files::zip;
use crate::sandbox::Sandbox;

#[test]
fn a_file_too_large_or_too_deep_is_refused() {
    let sandbox = Sandbox::new();
    let deep = format!(r#"Blueprint(id: "deep", userData: {}"#, "[".repeat(100_000));
    let large = " ".repeat((8 << 20) + 1);
    sandbox.add_mod("m", "", &[("content/deep.ron", &deep), ("content/large.ron", &large), ("main.lua", &large)]);
    sandbox.exits(1, "check").logs(&["deep.ron:1", "32", "large.ron", "main.lua", "8 MiB"]);
}

#[test]
fn a_zip_of_too_many_entries_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("mods/m.zip", zip((0..20_001).map(|number| (number.to_string(), ""))));
    sandbox.exits(1, "check").logs(&["m.zip", "20001 entries", "20000"]);
}

#[test]
fn a_zip_that_unpacks_too_large_is_refused() {
    let sandbox = Sandbox::new();
    let mut bytes = zip([("mod.ron".to_owned(), "()")]);
    // The unpacked size lies 24 bytes into an entry of the central directory (PKWARE's APPNOTE, 4.3.12).
    let entry = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    sandbox.write("mods/m.zip", bytes);
    sandbox.exits(1, "check").logs(&["m.zip", "256 MiB"]);
}

#[test]
fn a_script_cannot_make_things_without_end() {
    for (call, expected) in [
        (
            "sunder.spawn { shape = { sphere = 1 }, position = { i % 200 * 3, 0, i // 200 * 3 }, static = true }",
            "20000 spawns",
        ),
        ("sunder.after(9, print)", "timers"),
        ("sunder.emit('noise')", "events"),
        ("sunder.storage[i] = string.rep('x', 1e6) .. i", "memory"),
    ] {
        let sandbox = Sandbox::playing(&format!("for i = 1, 1e9 do {call} end"));
        let ran = sandbox.exits(1, "run m --headless --ticks 1 --json").logs(&["m/play.lua", expected]);
        assert_eq!(ran.json()["ticks"], 1);
    }
}
