//! `Setting` definitions, `--set` and the user's file.

use sunder_content::{Definitions, FileRef, Loaded, Search, Settings, Value, load};

use crate::fixture::{Fixture, Stage, check, expect, run};

const MODS: &str = r#"//- a/data.lua
    //- a/content/x.ron
    Setting(id: "count", type: "integer", default: 3, min: 1, max: 10, description: "Crates")
    Setting(id: "gore", type: "boolean", default: false)
    Setting(id: "mode", type: "string", default: "easy", choices: ["easy", "hard"])
    //- b/content/x.ron
    Setting(id: "count", type: "number", default: 0.5)
    Patch(kind: "setting", id: "a.gore", set: {"default": true})
    Patch(kind: "setting", id: "count", multiply: {"default": 3})"#;

fn search(fixture: &Fixture, saved: &str, typed: &[(&str, &str)]) -> Search {
    fixture.write("settings.ron", saved);
    let settings = typed.iter().map(|&(id, value)| (id.into(), value.into())).collect();
    Search { user_settings: Some(fixture.path("settings.ron")), settings, ..fixture.search() }
}

fn values(loaded: &Loaded) -> String {
    loaded.settings.iter().map(|(mod_id, id, value)| format!("{mod_id}.{id}={value}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn settings_belong_to_their_mod_and_can_be_patched() {
    assert_eq!(values(&check(MODS, &[])), r#"a.count=3 a.gore=true a.mode="easy" b.count=1.5"#);
}

#[test]
fn the_command_line_outranks_the_file_and_both_reach_data_scripts() {
    let fixture = Fixture::new(MODS);
    let saved = r#"{"format": 1, "a.count": 5, "a.mode": "hard", "uninstalled.x": 1}"#;
    let mut seen = None;
    let mut stage =
        Stage(|_: &FileRef, _: &mut Definitions, settings: &Settings| seen = settings.get("a", "count").cloned());
    let loaded = load(&search(&fixture, saved, &[("a.count", "6"), ("a.count", "7"), ("a.gore", "false")]), &mut stage);
    expect(&loaded.diagnostics, &[]);
    assert_eq!(values(&loaded), r#"a.count=7 a.gore=false a.mode="hard" b.count=1.5"#);
    assert_eq!(seen, Some(Value::Number(7.0)));
}

#[test]
fn a_bad_value_on_the_command_line_is_wrong_usage() {
    let fixture = Fixture::new(MODS);
    for (id, value, expected) in [
        ("a.count", "11", "`a.count` must be from 1 to 10, not 11"),
        ("a.count", "1.5", "a whole number"),
        ("b.count", "NaN", "a finite number"),
        ("b.count", "1,5", "must be a number, not `1,5`"),
        ("a.gore", "maybe", "`true` or `false`"),
        ("a.mode", "brutal", r#"one of "easy", "hard""#),
        ("a.cuont", "1", "did you mean `a.count`?"),
        ("gore", "true", "did you mean `a.gore`?"),
    ] {
        let loaded = run(&search(&fixture, "", &[(id, value)]));
        expect(&loaded.diagnostics, &[expected]);
        assert!(loaded.wrong_usage && loaded.failed());
    }
}

#[test]
fn a_saved_value_that_no_longer_fits_gives_way_to_the_default() {
    let fixture = Fixture::new(MODS);
    let loaded = run(&search(&fixture, "{\n\"a.count\": 99,\n\"a.old\": 1}", &[]));
    expect(&loaded.diagnostics, &["warning: .. settings.ron:2: .. from 1 to 10", "warning: .. no setting `a.old`"]);
    assert_eq!(loaded.settings.get("a", "count"), Some(&Value::Number(3.0)));
    assert!(!loaded.wrong_usage);
}

#[test]
fn a_setting_must_agree_with_itself() {
    for (fields, expected) in [
        (r#"type: "integre", default: 1"#, "did you mean `integer`?"),
        (r#"type: "number""#, "needs the field `default`"),
        (r#"type: "number", default: "1""#, "`default` must be a number"),
        (r#"type: "number", default: 0, min: 1"#, "`default` must be at least 1, not 0"),
        (r#"type: "number", default: 1, min: 2, max: 0"#, "above `max`"),
        (r#"type: "string", default: "", max: 2"#, "only a number has"),
        (r#"type: "integer", default: 1, choices: [1, 2.5]"#, "a choice must be a whole number"),
    ] {
        assert!(!check(&format!("//- a/content/x.ron\nSetting(id: \"s\", {fields})"), &[expected]).wrong_usage);
    }
}
