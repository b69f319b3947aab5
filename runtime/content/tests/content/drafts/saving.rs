use std::fs;

use serde_json::json;
use sunder_content::{Kind, Value};

use super::*;

const O: [f32; 3] = [0.0; 3];
const HAND_WRITTEN: &str = r#"// My things.
[
    Material(id: "gold", density: 19.3e3), // heavy
    Blueprint(
        id: "hut", /* small */ mass: 1e3,
        userData: {"a b": [1, "two"]},
        parts: [
            // The floor.
            (section: "cube", name: "floor"),
            (section: "cube", position: (1.0, 0, 0)),
            (section: "cube", position: (0, 1, 0)) // the roof
        ],
    ),
    /* More to come. */
]"#;

fn read(fixture: &Fixture, path: &str) -> String {
    fs::read_to_string(fixture.path(path)).unwrap()
}

#[track_caller]
fn fails(result: Result<Saved, SaveError>, why: &str) {
    let Err(SaveError::Failed(problem)) = result else { panic!("{result:?}") };
    expect(&[problem], &[why]);
}

#[test]
fn a_new_mod_is_readable_and_depends_on_its_sections() {
    let (fixture, mut library) = workshop("");
    let mut draft = begun(&library);
    add(&mut draft, "beam", O, Vec3::X).unwrap();
    save(&mut library, &mut draft, "mine", "Big crane").unwrap();
    assert!(!draft.is_unsaved());
    let manifest = "(\n    id: \"mine\",\n    version: \"0.1.0\",\n    depends: {\"kit\": \"*\"},\n)\n";
    assert_eq!(read(&fixture, "mine/mod.ron"), manifest);
    let expected = r#"[
    Blueprint(
        id: "Big crane",
        parts: [
            (section: "cube", position: (0, 0, 0)),
            (section: "beam", position: (2, 0, 0)),
        ],
    ),
]
"#;
    assert_eq!(read(&fixture, "mine/content/blueprints/Big_crane.ron"), expected);
}

#[test]
fn a_file_changes_only_where_the_blueprint_did_in_any_encoding() {
    let expected = HAND_WRITTEN
        .replace("\"floor\")", "\"floor\", anchored: true)")
        .replace("            (section: \"cube\", position: (1.0, 0, 0)),\n", "")
        .replace(") // the roof\n", "), // the roof\n            (section: \"cube\", position: (0, 0, 1)),\n")
        .replace("        ],\n", "        ],\n        style: \"plain\",\n");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let (fixture, mut library) = workshop("//- mine: depends: [\"kit\"]");
        fixture.write("mine/content/things.ron", encode(HAND_WRITTEN));
        let mut draft = open(&fixture.load(), "hut");
        draft.anchor(0, true, false).unwrap();
        draft.delete(1, false).unwrap();
        add(&mut draft, "cube", O, Vec3::Z).unwrap();
        draft.set(&[("style", Some(Value::Text("plain".into())))]).unwrap();
        save(&mut library, &mut draft, "mine", "hut").unwrap();
        let written = fs::read(fixture.path("mine/content/things.ron")).unwrap();
        assert!(written == encode(&expected), "{}", String::from_utf8_lossy(&written));
    }
}

#[test]
fn a_dependency_is_added_in_the_manifest_s_own_form() {
    for (before, after) in [
        ("// mine\n)", "// mine\n    depends: {\"kit\": \"*\"},\n)"),
        ("depends: [\"other\"])", "depends: [\"other\", \"kit\"])"),
        ("depends: {\"other\": \"1\" /* old */})", "depends: {\"other\": \"1\", /* old */ \"kit\": \"*\"})"),
        ("depends: {})", "depends: {\"kit\": \"*\"})"),
        ("optional: [\"kit\"])", "optional: [\"kit\"])"),
    ] {
        let head = "(id: \"mine\", version: \"1.0.0\", ";
        let (fixture, mut library) = workshop(&format!("//- other:\n//- mine/mod.ron\n{head}{before}"));
        let mut draft = begun(&library);
        save(&mut library, &mut draft, "mine", "it").unwrap();
        assert_eq!(read(&fixture, "mine/mod.ron"), format!("{head}{after}"));
    }
}

#[test]
fn text_stays_text() {
    let (fixture, mut library) = workshop("");
    for id in ["a\"), Remove(kind: \"section\", id: \"cube\") //", "../../up", "C:\\new\\x.ron", "/* é 船"] {
        let mut draft = begun(&library);
        let text = format!("{id}\r\n\0\u{FEFF}\\");
        draft.type_in("description", &text).unwrap();
        let saved = save(&mut library, &mut draft, "mine", id).unwrap();
        assert_eq!(saved.path.parent(), Some(&*fixture.path("mine/content/blueprints")));
        assert_eq!(open(&fixture.load(), id).field("description"), Some(&Value::Text(text.into())));
    }
    let mut draft = begun(&library);
    fails(save(&mut library, &mut draft, "mine", "two\nlines"), "cannot be an id");
    fails(save(&mut library, &mut draft, "../mine", "it"), "cannot be a mod's id");
}

#[test]
fn a_copy_in_another_mod_keeps_every_field_and_finds_its_files() {
    let (fixture, mut library) = workshop(
        r#"//- art: depends: ["kit"]
//- art/shell.obj
v 0 0 0
v 1 0 0
v 0 1 0
f 1 2 3
//- art/content/b.ron
Blueprint(id: "parent", friction: 0.25, parts: [(section: "cube", name: "shell.obj", mesh: "shell.obj")])
Blueprint(id: "child", extends: "parent", userData: (cost: 3))"#,
    );
    let mut draft = open(library.loaded(), "child");
    assert_eq!(save(&mut library, &mut draft, "mine", "copy").unwrap().dependencies, ["art".into(), "kit".into()]);
    let part = json!({"section": "cube", "name": "shell.obj", "mesh": "art:shell.obj"});
    let expected = json!({"id": "copy", "friction": 0.25, "userData": {"cost": 3}, "parts": [part]});
    assert_eq!(crate::fixture::value(&fixture.load(), Kind::Blueprint, "copy"), expected);
}

#[test]
fn what_is_inherited_or_patched_in_is_not_written_over_the_declaration() {
    let (fixture, mut library) = workshop(
        r#"//- kit/content/b.ron
Blueprint(id: "parent", friction: 0.25, parts: [(section: "cube")])
Blueprint(id: "child", extends: "parent", mass: 10)
//- more: depends: ["kit"]
//- more/content/p.ron
Patch(kind: "blueprint", id: "child", multiply: {"mass": 2})"#,
    );
    let mut draft = open(library.loaded(), "child");
    draft.type_in("name", "kid").unwrap();
    save(&mut library, &mut draft, "kit", "child").unwrap();
    assert!(
        read(&fixture, "kit/content/b.ron").ends_with(r#"(id: "child", extends: "parent", mass: 10, name: "kid")"#)
    );
}

#[test]
fn replacing_what_the_user_has_not_seen_is_asked_first() {
    let (fixture, mut library) = workshop(&format!("//- kit/content/things.ron\n{HAND_WRITTEN}"));
    let mut other = begun(&library);
    assert!(matches!(save(&mut library, &mut other, "kit", "hut"), Err(SaveError::Replaces(_))));

    let mut draft = open(library.loaded(), "hut");
    draft.delete(2, false).unwrap();
    let changed = HAND_WRITTEN.replace("1e3", "2e3");
    fixture.write("kit/content/things.ron", &changed);
    assert!(
        matches!(save(&mut library, &mut draft, "kit", "hut"), Err(SaveError::Replaces(why)) if why.contains("on disk"))
    );
    assert_eq!(read(&fixture, "kit/content/things.ron"), changed);

    library.save(&mut other, Home { mod_id: "mine".into(), id: "hut".into() }, true).unwrap();
    assert_eq!(open(&fixture.load(), "hut").parts().len(), 1);
}

#[test]
fn a_save_that_fails_leaves_the_files_and_the_draft_as_they_were() {
    let (fixture, mut library) = workshop(
        r#"//- kit/content/b.ron
Blueprint(id: "b", parts: [(section: "cube")])
//- more: depends: ["kit"]
//- more/content/p.ron
Section(id: "extra")
Patch(kind: "blueprint", id: "b", append: {"parts": [(section: "cube", position: (0, 1, 0))]})"#,
    );
    let files = || ["kit/mod.ron", "kit/content/b.ron"].map(|path| read(&fixture, path));
    let before = files();
    let mut draft = open(library.loaded(), "b");
    draft.delete(1, false).unwrap();
    fails(save(&mut library, &mut draft, "kit", "b"), "a patch, a script or a later mod would change `b`");
    add(&mut draft, "extra", O, Vec3::X).unwrap();
    fails(save(&mut library, &mut draft, "kit", "c"), "the mods would not load .. cycle");
    assert!(!fixture.path("kit/content/blueprints").exists());

    fixture.write("more/content/half.ron", "Blueprint(id: \"half\", parts: [");
    fails(save(&mut library, &mut draft, "more", "half"), "`half` that cannot be read");

    fixture.write("more/content/blueprints", "a file in the way");
    fails(save(&mut library, &mut draft, "more", "c"), "cannot write");
    assert_eq!((files(), draft.is_unsaved(), draft.parts().len()), (before, true, 2));
    save(&mut library, &mut draft, "mine", "c").unwrap();
}
