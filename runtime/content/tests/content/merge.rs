//! Last-wins, patches, removals, `extends` and the data stage.

use include_dir::{Dir, DirEntry, File};
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use sunder_content::{Definitions, FileRef, Kind, Node, Search, Settings, Value, load};

use crate::fixture::{Fixture, Stage, check, expect, run, value};

const BASE: &str = r#"//- a/content/x.ron
    Section(id: "plate", shape: (box: (1, 2, 3)), health: 100)
    Blueprint(id: "ship", parts: [
        (name: "nose", shape: (box: (1, 1, 1)), health: 5),
        (name: "tail", shape: (box: (1, 1, 1)), position: (1, 0, 0)),
    ])
    Effect(id: "cracks", script: "fx.lua")
    Effect(id: "sparks", script: "fx.lua")
    //- a/fx.lua
"#;

/// `BASE`, then a mod for each of `later`.
fn files(later: &[&str]) -> String {
    let later = later.iter().zip('b'..).map(|(text, id)| format!("//- {id}/content/x.ron\n{text}\n"));
    BASE.to_owned() + &later.collect::<String>()
}

fn patch(fields: &str) -> String {
    format!("Patch(kind: \"section\", id: \"plate\", {fields})")
}

#[track_caller]
fn section(id: &str, later: &[&str]) -> Json {
    value(&check(&files(later), &[]), Kind::Section, id)
}

#[test]
fn patches_to_different_fields_all_take_effect() {
    let plate = section(
        "plate",
        &[
            &patch(r#"set: {"health": 150, "shape.box.1": 4}"#),
            &patch(r#"multiply: {"health": 2, "shape.box": 0.5}"#),
            &patch(r#"set: {"mass": 10}, multiply: {"mass": 3}"#),
        ],
    );
    assert_eq!(plate, json!({"id": "plate", "shape": {"box": [2, 1, 1.5]}, "health": 300, "mass": 30}));
}

#[test]
fn declaring_again_discards_earlier_patches() {
    let plate = section("plate", &[&patch(r#"set: {"mass": 1}"#), r#"Section(id: "plate", shape: (sphere: 1))"#]);
    assert_eq!(plate, json!({"id": "plate", "shape": {"sphere": 1}}));
}

#[test]
fn a_mod_applies_its_files_in_path_order_and_its_patches_last() {
    let loaded = check(
        r#"//- a/content/z/last.ron
        Material(id: "m", density: 3)
        //- a/content/first.ron
        Patch(kind: "material", id: "m", multiply: {"density": 10})
        Material(id: "m", density: 2)"#,
        &[],
    );
    assert_eq!(value(&loaded, Kind::Material, "m")["density"], 30);
}

#[test]
fn lists_grow_and_shrink_from_their_default() {
    let append = patch(r#"append: {"damageEffects": "sparks"}"#);
    let remove = patch(r#"remove: {"damageEffects": ["cracks"]}"#);
    assert_eq!(section("plate", &[&append])["damageEffects"], json!(["cracks", "sparks"]));
    assert_eq!(section("plate", &[&append, &remove])["damageEffects"], json!(["sparks"]));
    assert_eq!(section("plate", &[&remove])["damageEffects"], json!([]));
}

#[test]
fn one_durability_clears_the_others() {
    let plate = section("plate", &[&patch(r#"set: {"toughness": 7}"#)]);
    assert_eq!((&plate["toughness"], plate.get("health")), (&json!(7), None));
    assert_eq!(section("plate", &[&patch(r#"unset: ["health"]"#)]).get("health"), None);
}

#[test]
fn elements_go_by_name_or_number() {
    let edits = r#"Patch(kind: "blueprint", id: "ship", set: {"parts.nose.strength": 9, "parts.1.priority": 2},
        remove: {"parts": "tail"}, append: {"parts": (name: "fin", shape: (box: (1, 1, 1)), position: (0, 1, 0))})"#;
    let expected = json!([
        {"name": "nose", "shape": {"box": [1, 1, 1]}, "strength": 9, "priority": 2},
        {"name": "fin", "shape": {"box": [1, 1, 1]}, "position": [0, 1, 0]},
    ]);
    assert_eq!(value(&check(&files(&[edits]), &[]), Kind::Blueprint, "ship")["parts"], expected);
}

#[test]
fn a_bad_patch_is_explained_and_changes_nothing() {
    for (fields, expected) in [
        (r#"set: {"mass": 1}, multiply: {"helth": 2}"#, "b/content/x.ron:1: cannot multiply `helth`: .. `health`?"),
        (r#"multiply: {"shape": 2}"#, "it holds a record, not a number"),
        (r#"multiply: {"health": "2"}"#, "a factor must be a number"),
        (r#"set: {"shape.box.0": 2}"#, "`shape.box` has no `0`; .. from 1 to 3"),
        (r#"set: {"health.max": 2}"#, "the path leads into a number"),
        (r#"set: {"shape.box[1]": 2}"#, "join the steps with dots"),
        (r#"append: {"health": [1]}"#, "it is a number, not a list"),
        (r#"set: {"id": "x"}"#, "an id cannot change"),
        (r#"set: {"toughness": 1, "strength": 1}"#, "choose one durability"),
        (r#"health: 3"#, "a patch has no field `health`"),
        (r#"unset: ["helth"]"#, "warning: .. cannot unset `helth`: .. did you mean `health`?"),
    ] {
        let loaded = check(&files(&[&patch(fields)]), &[expected]);
        assert_eq!(value(&loaded, Kind::Section, "plate"), section("plate", &[]), "{fields}");
    }
}

#[test]
fn a_field_that_a_patch_misspells_is_blamed_on_the_patch() {
    check(&files(&[&patch(r#"set: {"helth": 1}"#)]), &["b/content/x.ron:1: a section has no field `helth`"]);
}

#[test]
fn a_missing_target_is_an_error_unless_optional() {
    let later = r#"Patch(kind: "section", id: "plaet", set: {"mass": 1})
        Patch(kind: "section", id: "nothing", optional: true, set: {"mass": 1})
        Remove(kind: "section", id: "nothing", optional: true)
        Remove(kind: "section", id: "ship")"#;
    let expected = ["x.ron:1: there is no section `plaet` to patch; did you mean `plate`?", "is `blueprint`"];
    check(&files(&[later]), &expected);
}

#[test]
fn patching_what_another_mod_removed_names_both() {
    let remove = r#"Remove(kind: "blueprint", id: "ship")"#;
    let loaded = check(
        &files(&[remove, remove, r#"Patch(kind: "blueprint", id: "ship", set: {"mass": 1})"#]),
        &["d/content/x.ron:1: `d` cannot patch the blueprint `ship`: `b` removed it"],
    );
    assert!(loaded.definitions.get(Kind::Blueprint, "ship").is_none());
}

#[test]
fn a_path_resolves_in_the_mod_that_wrote_it() {
    let later = "Patch(kind: \"effect\", id: \"sparks\", set: {\"script\": \"mine.lua\"})\n//- b/mine.lua";
    check(&files(&[later, r#"Effect(id: "embers", extends: "cracks")"#]), &[]);
}

#[test]
fn a_later_patch_to_a_parent_reaches_its_descendants_beneath_their_own() {
    let family = r#"Section(id: "grandchild", extends: "child", mass: 1)
        Section(id: "child", extends: "plate")
        Patch(kind: "section", id: "child", multiply: {"health": 2}, set: {"shape.box.1": 9})"#;
    let grandchild = section("grandchild", &[family, &patch(r#"set: {"health": 40, "shape.box.2": 8}"#)]);
    assert_eq!(grandchild, json!({"id": "grandchild", "shape": {"box": [9, 8, 3]}, "health": 80, "mass": 1}));
}

#[test]
fn a_child_replaces_whole_fields_and_its_parents_durability() {
    let child = section("ball", &[r#"Section(id: "ball", extends: "plate", shape: (sphere: 1), toughness: 5)"#]);
    assert_eq!(child, json!({"id": "ball", "shape": {"sphere": 1}, "toughness": 5}));
}

#[test]
fn a_patch_can_change_the_parent() {
    let later = r#"Section(id: "heavy", shape: (sphere: 1), mass: 50) Patch(kind: "section", id: "plate", set: {"extends": "heavy"})"#;
    assert_eq!(section("plate", &[later])["mass"], 50);
}

#[test]
fn a_patch_that_its_parent_has_outgrown_is_skipped_with_a_warning() {
    let child =
        r#"Section(id: "child", extends: "plate") Patch(kind: "section", id: "child", multiply: {"health": 2})"#;
    check(
        &files(&[child, &patch(r#"set: {"strength": 1}"#)]),
        &["warning: b/content/x.ron:1: cannot multiply `health`"],
    );
}

#[test]
fn each_broken_line_of_parents_is_reported_once() {
    let loaded = check(
        r#"//- a/content/x.ron
        Material(id: "heir", extends: "one")
        Material(id: "one", extends: "two")
        Material(id: "two", extends: "one")
        Material(id: "orphan", extends: "stele")
        Material(id: "ward", extends: "orphan")
        Material(id: "steel", density: 1)
        Material(id: "vain", extends: "vain")
        Patch(kind: "material", id: "ward", multiply: {"density": 2})"#,
        &[
            "x.ron:2: .. cycle: one -> two -> one",
            "x.ron:4: there is no material `stele` .. `steel`?",
            "extends itself",
        ],
    );
    assert_eq!(loaded.definitions.ids(Kind::Material), ["steel".into()]);
}

#[test]
fn ancestors_are_limited() {
    let line = (1..=65).map(|n| format!("Material(id: \"m{n}\", extends: \"m{}\")\n", n - 1)).collect::<String>();
    check(
        &format!("//- a/content/x.ron\nMaterial(id: \"m0\", density: 1)\n{line}"),
        &["`m65` has more than 64 ancestors"],
    );
}

#[test]
fn merging_anew_is_limited() {
    let parent = format!("Blueprint(id: \"p\", shape: (sphere: 1), userData: [{}])\n", "0,".repeat(100_000));
    let child = "Blueprint(id: \"c\", extends: \"p\")\n";
    let turns = ["p", "c"].map(|id| format!("Patch(kind: \"blueprint\", id: {id:?}, set: {{\"mass\": 1}})\n"));
    let files = format!("//- a/content/x.ron\n{parent}{child}{}", turns.concat().repeat(10_000));
    check(&files, &["a/content/x.ron: .. have had to be merged anew"]);
}

#[test]
fn each_data_script_sees_what_is_merged_so_far_and_the_final_pass_sees_all() {
    let fixture = Fixture::new(
        r#"//- a/data.lua
        //- a/data-final.lua
        //- a/content/x.ron
        Material(id: "cork", density: 240)
        //- b/data.luau
        //- b/content/x.ron
        Material(id: "bark", extends: "cork")"#,
    );
    let mut seen = Vec::new();
    let mut stage = Stage(|script: &FileRef, definitions: &mut Definitions, _: &Settings| {
        let density = |id: &str| definitions.read(Kind::Material, id).unwrap().to_json()["density"].to_string();
        let all: Vec<_> = definitions.ids(Kind::Material).iter().map(|id| format!("{id}={}", density(id))).collect();
        seen.push(format!("{script}: {}", all.join(" ")));
        if &*script.path == "data.luau" {
            let fields = [("id", Value::Text("cork".into())), ("density", Value::Number(9.0))];
            let node = Node::record(fields.map(|(key, value)| (key.into(), value.into())).into(), None);
            definitions.define(Kind::Material, node).unwrap();
        }
    });
    expect(&load(&fixture.search(), &mut stage).diagnostics, &[]);
    assert_eq!(seen, ["a/data.lua: cork=240", "b/data.luau: bark=240 cork=240", "a/data-final.lua: bark=9 cork=9"]);
}

/// Mods that list their files in exactly the order given, which no real disk can be made to do.
fn listed(files: &[(usize, String, String)]) -> Search {
    let mut search = Search::default();
    for (owner, ..) in files.iter().filter(|(_, path, _)| path == "mod.ron") {
        let own = files.iter().filter(|file| file.0 == *owner).cloned();
        let entries = own.map(|(_, path, text)| DirEntry::File(File::new(path.leak(), text.leak().as_bytes())));
        search.built_in.push(Box::leak(Box::new(Dir::new("", entries.collect::<Vec<_>>().leak()))));
    }
    search
}

fn mods() -> impl Strategy<Value = Vec<(usize, String, String)>> {
    let item = (0..7, 0..3, 1..100).prop_map(|(form, id, n)| match form {
        0..3 => format!("Material(id: \"m{id}\", density: {n})\n"),
        3 => format!("Material(id: \"m{id}\", extends: \"m{}\")\n", n % 3),
        4 => format!("Patch(kind: \"material\", id: \"m{id}\", set: {{\"density\": {n}}})\n"),
        5 => format!("Patch(kind: \"material\", id: \"m{id}\", multiply: {{\"density\": 2}})\n"),
        _ => format!("Remove(kind: \"material\", id: \"m{id}\")\n"),
    });
    let path = (0..3usize, "content/([aB]/)?[a-cA-C_]{1,2}\\.ron");
    prop::collection::btree_map(path, prop::collection::vec(item, 1..4), 1..10).prop_map(|files| {
        let manifests = (0..3).map(|n| (n, "mod.ron".into(), format!("(id: \"mod{n}\", version: \"1.0.0\")")));
        files.into_iter().map(|((owner, path), items)| (owner, path, items.concat())).chain(manifests).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_merge_does_not_depend_on_the_order_in_which_files_are_listed(
        (sorted, shuffled) in mods().prop_flat_map(|files| (Just(files.clone()), Just(files).prop_shuffle())),
    ) {
        let outcome = |files| {
            let loaded = run(&listed(files));
            let explain = |id| loaded.definitions.explain(Kind::Material, id).map(|found| found.to_json());
            (["m0", "m1", "m2"].map(explain), loaded.definitions.conflicts(&loaded.mods), loaded.diagnostics)
        };
        prop_assert_eq!(outcome(&sorted), outcome(&shuffled));
    }
}
