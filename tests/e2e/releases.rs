//! What earlier releases and formats stored.

use serde_json::json;

use crate::sandbox::{Sandbox, repository};

fn with_fixtures(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&repository().join("tests/e2e/fixtures").join(folder), "old");
    sandbox
}

#[test]
fn the_changelog_begins_with_this_version() {
    let changelog = std::fs::read_to_string(repository().join("CHANGELOG.md")).unwrap();
    let newest = changelog.lines().find_map(|line| line.strip_prefix("## ")).unwrap();
    assert_eq!(Sandbox::new().ok("--version").stdout.trim(), format!("sunder {newest}"));
}

/// The counts are those that the release itself gave.
#[test]
fn saves_of_0_1_0_load_with_their_bodies_and_play_on() {
    let sandbox = with_fixtures("release-0.1.0");
    for (scenario, bodies) in [("bridge", 14), ("crash", 8), ("range", 19)] {
        let loaded = sandbox.json(&format!("run --headless --load old/{scenario}.save --ticks 0 --save new.save"));
        assert_eq!((&loaded["ticks"], &loaded["bodies"]), (&json!(200), &json!(bodies)));
        let [old, new] = [&format!("old/{scenario}.save"), "new.save"]
            .map(|save| sandbox.ok(&format!("run --headless --load {save} --ticks 200 --json")));
        assert!(!old.stderr.contains("warning") && !new.stderr.contains("warning"), "{}{}", old.stderr, new.stderr);
        assert_eq!(old.json()["hud"], new.json()["hud"]);
    }
}

#[test]
fn a_recording_of_0_1_0_plays_its_inputs_and_names_its_version_where_it_diverges() {
    let sandbox = with_fixtures("release-0.1.0");
    let played = sandbox.json("replay old/range.rec --headless --compare");
    assert_eq!((&played["ticks"], &played["recordedBy"]), (&json!(300), &json!("Sunder 0.1.0 on linux x86_64")));
    // Other physics, as a later release will have.
    sandbox.copy(&repository().join("mods/base"), "mods/base");
    sandbox.edit("mods/base/main.lua", "sunder.on(", "sunder.set('world', 'gravity', { 0, -9, 0 }); sunder.on(");
    sandbox.exits(1, "replay old/range.rec --headless").logs(&["diverges", "recorded by Sunder 0.1.0"]);
}

#[test]
fn a_save_of_format_1_comes_back_whole_also_after_a_comment_or_a_mistake() {
    let expected = json!({ "asked:phase": "second", "asked:alarm": "5", "asked:again": "54" });
    for (from, to) in [("-- asked", "-- asked"), ("-- one beside each", "-- a twin"), ("-- asked", "typo() --")] {
        let sandbox = with_fixtures("save-1");
        let line = "run --headless --mods old/asked --load old/asked.save --save old/asked.save --ticks";
        sandbox.edit("old/asked/scenario.lua", from, to);
        let ran = sandbox.exits(to.starts_with("typo").into(), &format!("{line} 1"));
        assert_eq!(ran.stderr.contains("`asked` 1.0.0 has other files"), from != to);
        sandbox.edit("old/asked/scenario.lua", to, from);
        let result = sandbox.json(&format!("{line} 29"));
        assert_eq!((&result["bodies"], &result["hud"]), (&json!(3), &expected));
    }
}

#[test]
fn a_save_of_format_2_opens_with_its_closures_and_answers() {
    let result = with_fixtures("save-2").json("run --headless --mods old/lit --load old/lit.save --ticks 40");
    assert_eq!(result["hud"], json!({ "lit:phase": "second", "lit:seen": "burnt 0.5", "lit:fuse": "0 5 stored" }));
}
