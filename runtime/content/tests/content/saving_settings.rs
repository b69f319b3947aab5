//! Changing the user's file of settings, and the progress of a load.

use std::cell::RefCell;

use sunder_content::{Definitions, FileRef, Search, Settings, Value, load_reporting, save_setting};

use crate::fixture::{Fixture, Stage, run};

const MODS: &str = r#"//- a/content/x.ron
    Setting(id: "count", type: "number", default: 3)
    Setting(id: "motto", type: "string", default: "")
    Material(id: "tin", density: 7000)"#;

/// The file after one change, if that is not refused.
fn saved(before: &str, id: &str, value: Option<Value>) -> Result<String, String> {
    let fixture = Fixture::new(MODS);
    let path = fixture.write("settings.ron", before).path("settings.ron");
    let result = save_setting(&path, id, value.as_ref());
    let after = std::fs::read_to_string(&path).unwrap();
    if result.is_ok() { Ok(after) } else { Err(after) }
}

#[test]
fn comments_and_the_entries_of_absent_mods_stay() {
    let before = "// Mine.\n{\n    \"a.count\": 5, // five\n    \"gone.x\": true,\n}\n";
    assert_eq!(saved(before, "a.count", Some(Value::Number(0.5))).unwrap(), before.replace("5,", "0.5,"));
    let added = saved(before, "a.motto", Some(Value::Text("hi".into()))).unwrap();
    assert_eq!(added, before.replace("{\n", "{\n    \"a.motto\": \"hi\",\n"));
    assert_eq!(saved(&added, "a.motto", None).unwrap(), before);
}

#[test]
fn a_file_that_does_not_load_is_left_alone() {
    for before in ["{\"a.count\": ", "{\"format\": 2}"] {
        assert_eq!(saved(before, "a.count", Some(Value::Number(1.0))), Err(before.into()));
    }
}

#[test]
fn any_text_comes_back_from_any_layout() {
    let layouts = ["", "{}", "[]", "\u{FEFF}{\"a.count\": 5}\r\n", "(\"a.motto\": \"old\" /* why */ , \"a.count\": 5)"];
    for before in layouts {
        for motto in [Some("\", \"a.count\": 9 \\ \n é \u{7} C:\\x.ron"), Some(""), None] {
            let fixture = Fixture::new(MODS);
            fixture
                .write("settings.ron", saved(before, "a.motto", motto.map(|text| Value::Text(text.into()))).unwrap());
            let loaded = run(&Search { user_settings: Some(fixture.path("settings.ron")), ..fixture.search() });
            assert_eq!(loaded.diagnostics, []);
            assert_eq!(loaded.settings.get("a", "motto"), Some(&Value::Text(motto.unwrap_or("").into())));
            assert_eq!(
                loaded.settings.get("a", "count"),
                Some(&Value::Number(if before.contains('5') { 5.0 } else { 3.0 }))
            );
        }
    }
}

#[test]
fn progress_only_rises_and_names_each_step() {
    let steps = RefCell::new(Vec::new());
    let mut stage = Stage(|_: &FileRef, _: &mut Definitions, _: &Settings| {});
    load_reporting(&Fixture::new(MODS).search(), &mut stage, &|step| {
        steps.borrow_mut().push((step.share, step.doing.to_string()))
    });
    let (shares, doings): (Vec<f32>, Vec<String>) = steps.take().into_iter().unzip();
    assert!(shares.is_sorted() && shares.iter().all(|share| (0.0..=1.0).contains(share)), "{shares:?}");
    for step in ["reading the mod `a`", "checking the material `tin`"] {
        assert!(doings.iter().any(|doing| doing == step), "{doings:?}");
    }
}
