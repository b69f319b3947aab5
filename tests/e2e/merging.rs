//! Patches, `data.lua`, `explain`, conflicts and settings.

use serde_json::json;

use crate::sandbox::Sandbox;

const AFTER_HULLS: &str = r#"depends: ["hulls"]"#;

fn hulls() -> Sandbox {
    let sandbox = Sandbox::playing("print('health', sunder.health(sunder.spawn { parts = { { section = 'slab' } } }))");
    let content = r#"[
        Section(id: "slab", shape: (box: (1, 1, 1)), material: "steel", health: 100),
        Section(id: "glazing", extends: "slab", material: "glass"),
    ]"#;
    sandbox.add_mod("hulls", "", &[("content/a.ron", content)]);
    sandbox
}

fn patch(sandbox: &Sandbox, id: &str, manifest: &str, edits: &str) {
    sandbox.add_mod(id, manifest, &[("content/a.ron", &format!(r#"Patch(kind: "section", id: "slab", {edits})"#))]);
}

#[test]
fn patches_from_several_mods_all_take_effect_and_are_explained() {
    let sandbox = hulls();
    patch(&sandbox, "p1", AFTER_HULLS, r#"set: {"health": 150}"#);
    patch(&sandbox, "p2", AFTER_HULLS, r#"set: {"shape.box.2": 0.5}, append: {"damageEffects": ["sparks"]}"#);
    patch(&sandbox, "p3", AFTER_HULLS, r#"multiply: {"health": 2}, remove: {"damageEffects": ["cracks"]}"#);

    let slab = sandbox.json("explain section slab");
    assert_eq!(slab["value"]["shape"], json!({ "box": [1, 0.5, 1] }));
    assert_eq!(slab["value"]["damageEffects"], json!(["sparks"]));
    let health = &slab["fields"]["health"];
    assert_eq!([&health["mod"], &health["file"], &health["line"]], [&json!("p3"), &json!("content/a.ron"), &json!(1)]);
    let earlier: Vec<_> = health["earlier"].as_array().unwrap().iter().map(|write| &write["mod"]).collect();
    assert_eq!(earlier, ["hulls", "p1"]);

    let glazing = &sandbox.json("explain section glazing")["value"];
    assert_eq!((&glazing["health"], &glazing["material"]), (&json!(300), &json!("glass")));
    sandbox.ok("explain section slab").prints(&["health = 300", "hulls/content/a.ron:2", "p1/content/a.ron:1"]);
    sandbox.ok("run m --headless").logs(&["health\t300"]);
}

#[test]
fn the_last_definition_wins_and_discards_patches() {
    let sandbox = hulls();
    patch(&sandbox, "p1", AFTER_HULLS, r#"set: {"health": 150}"#);
    sandbox.add_mod("p2", AFTER_HULLS, &[("content/a.ron", r#"Section(id: "slab", shape: (sphere: 2))"#)]);
    assert_eq!(sandbox.json("explain section slab")["value"], json!({ "id": "slab", "shape": { "sphere": 2 } }));
}

#[test]
fn a_patch_to_what_another_mod_removed_names_both() {
    let sandbox = hulls();
    sandbox.add_mod("axe", AFTER_HULLS, &[("content/a.ron", r#"Remove(kind: "section", id: "glazing")"#)]);
    let late =
        |optional| format!(r#"Patch(kind: "section", id: "glazing", optional: {optional}, set: {{"health": 1}})"#);
    sandbox.add_mod("late", r#"after: ["axe"]"#, &[("content/a.ron", &late(false))]);
    sandbox.exits(1, "check").logs(&["`axe`", "late/content/a.ron:1"]);
    sandbox.write("mods/late/content/a.ron", late(true));
    sandbox.ok("check");
}

#[test]
fn data_scripts_define_read_and_adjust_everybody() {
    let sandbox = hulls();
    let double = "for id, section in sunder.definitions('section') do
        if id == 'thick' then sunder.patch('section', id, { health = section.health * 2 }) end
    end";
    sandbox.add_mod("a_hard", "", &[("data-final.lua", double)]);
    let define = "local slab = sunder.definition('section', 'slab')
        sunder.define('section', { id = 'thick', shape = slab.shape, health = slab.health + 1 })";
    sandbox.add_mod("z_more", AFTER_HULLS, &[("data.lua", define)]);

    let thick = sandbox.json("explain section thick");
    assert_eq!(thick["value"]["health"], 202);
    let health = &thick["fields"]["health"];
    assert_eq!((&health["file"], &health["line"]), (&json!("data-final.lua"), &json!(2)));
    assert_eq!(health["earlier"][0]["mod"], "z_more");
}

#[test]
fn an_error_in_a_data_script_is_reported_once() {
    let sandbox = Sandbox::new();
    sandbox.add_mod("m", "", &[("data.lua", "local = 1")]);
    sandbox.exits(1, "check").logs(&["m/data.lua:1"]).prints(&["1 error,"]);
}

#[test]
fn check_warns_of_an_override_without_a_dependency() {
    let sandbox = hulls();
    patch(&sandbox, "p1", AFTER_HULLS, r#"set: {"health": 150}"#);
    patch(&sandbox, "p2", AFTER_HULLS, r#"set: {"health": 50}"#);
    sandbox.ok("check").logs(&["`p2` overrides `health` of the section `slab` from `p1`"]).prints(&["1 warning"]);
    patch(&sandbox, "p2", r#"depends: ["p1"]"#, r#"set: {"health": 50}"#);
    sandbox.ok("check").prints(&["0 warnings"]);
}

#[test]
fn a_setting_comes_from_the_flag_then_the_file_then_its_default() {
    let sandbox = Sandbox::playing("print('crates', sunder.setting('crates'))");
    sandbox.write("mods/m/content/a.ron", r#"Setting(id: "crates", type: "integer", default: 12, min: 1, max: 99)"#);
    sandbox.ok("run m --headless").logs(&["crates\t12"]);
    sandbox.write("home/settings.ron", r#"{"m.crates": 40}"#);
    sandbox.ok("run m --headless").logs(&["crates\t40"]);
    sandbox.ok("list setting").prints(&["m.crates", "= 40"]);
    sandbox.ok("run m --headless --set m.crates=7").logs(&["crates\t7"]);

    sandbox.exits(2, "run m --headless --set m.crates=100").logs(&["from 1 to 99"]);
    sandbox.exits(2, "run m --headless --set m.crate=1").logs(&["`m.crates`?"]);
}
