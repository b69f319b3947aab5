//! `data.lua` and `data-final.lua`.

use serde_json::json;
use sunder_content::Kind;

use crate::fixture::{Mods, assert_has, check, shown};

const PLATE: (&str, &str) = (
    "a/content/all.ron",
    r#"[Section(id: "plate", shape: (box: (1, 1, 1)), health: 100, damageEffects: []), Material(id: "junk", density: 1)]"#,
);

#[test]
fn definitions_are_made_patched_and_removed_with_their_lines() {
    let data = "sunder.define('section', {
            id = 'thick',
            shape = sunder.definition('section', 'plate').shape,
            health = sunder.setting('health'),
        })
        sunder.patch('section', 'plate', { priority = 2, multiply = { health = 3 } })
        sunder.patch('section', 'missing', { optional = true, health = 1 })
        sunder.remove('material', 'junk')";
    let setting = ("m/content/all.ron", r#"[Setting(id: "health", type: "number", default: 7)]"#);
    let loaded = Mods::new(&[PLATE, setting, ("m/data.lua", data)]).load();
    let field = |id, name| loaded.definitions.get(Kind::Section, id).unwrap().node.field(name).unwrap();
    let written = |id, name| (field(id, name).to_json(), field(id, name).origin.as_ref().unwrap().to_string());
    assert_eq!(written("thick", "health"), (json!(7), "m/data.lua:4".into()));
    assert_eq!(written("plate", "priority"), (json!(2), "m/data.lua:6".into()));
    assert_eq!(field("plate", "health").to_json(), 300);
    assert!(loaded.definitions.get(Kind::Material, "junk").is_none());
}

#[test]
fn the_final_pass_sees_later_mods_and_play_sees_the_result() {
    let double =
        "for id, def in sunder.definitions('section') do sunder.patch('section', id, { health = def.health * 2 }) end";
    check(
        &[
            PLATE,
            ("a/data-final.lua", double),
            ("m/data.lua", "sunder.define('section', { id = 'late', shape = { sphere = 1 }, health = 4 })"),
        ],
        "assert(sunder.definition('section', 'late').health == 8 and sunder.definition('section', 'none') == nil)
        assert(table.concat(sunder.ids('section'), ' ') == 'late plate')",
    );
}

#[test]
fn a_copied_definition_keeps_its_files() {
    let copy = "local def = sunder.definition('effect', 'one'); def.id = 'two'; sunder.define('effect', def)";
    let mods = Mods::new(&[
        ("lib/content/all.ron", r#"[Effect(id: "one", script: "one.lua")]"#),
        ("lib/one.lua", "return print"),
        ("m/mod.ron", r#"(id: "m", version: "1.0.0", depends: {"lib": "*"})"#),
        ("m/data.lua", copy),
    ]);
    assert_eq!(mods.load().catalog.effect("two").unwrap().script.to_string(), "lib/one.lua");
}

#[test]
fn mistakes_point_at_the_script() {
    let cases = [
        ("\nsunder.patch('section', 'plat', { health = 1 })", ["m/data.lua:2", "did you mean `plate`"]),
        ("sunder.define('sektion', {})", ["m/data.lua:1", "did you mean `section`"]),
        ("sunder.define('material', {\nid = 'x', density = 1,\nfricton = 1 })", ["m/data.lua:3", "`friction`"]),
        ("sunder.spawn {}", ["m/data.lua:1", "no world yet"]),
        ("while true do end", ["m/data.lua:1", "budget"]),
    ];
    for (data, wanted) in cases {
        assert_has(&shown(&Mods::new(&[PLATE, ("m/data.lua", data)]).load_anyway().diagnostics), &wanted);
    }
}
