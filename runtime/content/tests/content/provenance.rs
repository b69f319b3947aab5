//! `explain`, and overrides between mods that do not know each other.

use serde_json::json;
use sunder_content::Kind;

use crate::fixture::{check, expect};

const LAYERS: &str = r#"//- a/content/x.ron
    Section(id: "plate", shape: (sphere: 1), mass: 5)
    //- b/content/x.ron
    Section(id: "plate",
        shape: (box: (1, 1, 1)),
        health: 100)
    //- c/content/x.ron
    Patch(kind: "section", id: "plate", set: {"health": 150, "shape.box.2": 3})
    //- d/content/x.ron
    Section(id: "heir", extends: "plate")
    Patch(kind: "section", id: "plate", multiply: {"health": 2})"#;

#[test]
fn every_writer_of_a_field_is_kept() {
    let loaded = check(LAYERS, &[]);
    let plate = loaded.definitions.explain(Kind::Section, "plate").unwrap().to_json();
    assert_eq!(plate["value"], json!({"id": "plate", "shape": {"box": [1, 3, 1]}, "health": 300}));
    let health = json!({"mod": "d", "file": "content/x.ron", "line": 2, "action": "multiply", "value": 300, "earlier": [
        {"mod": "b", "file": "content/x.ron", "line": 3, "action": "declare", "value": 100},
        {"mod": "c", "file": "content/x.ron", "line": 1, "action": "set", "value": 150},
    ]});
    assert_eq!(plate["fields"]["health"], health);
    let nested = &plate["fields"]["shape.box.2"];
    assert_eq!((&nested["mod"], &nested["earlier"][0]["value"]), (&json!("c"), &json!(1)));
    assert_eq!(plate["fields"]["shape"]["earlier"][0]["value"], json!({"sphere": 1}));
    assert_eq!((plate["fields"].get("mass"), &plate["discarded"]["mass"]["mod"]), (None, &json!("a")));

    let heir = loaded.definitions.explain(Kind::Section, "heir").unwrap().to_json();
    assert_eq!((&heir["extends"], &heir["fields"]["health"]["inheritedFrom"]), (&json!(["plate"]), &json!("plate")));
    expect(&[loaded.definitions.explain(Kind::Section, "plat").unwrap_err()], &["did you mean `plate`?"]);
}

#[test]
fn the_text_lists_writers_newest_first() {
    let text = check(LAYERS, &[]).definitions.explain(Kind::Section, "plate").unwrap().to_string();
    let expected = "\
section `plate`, declared at b/content/x.ron:1
  replaces the one at a/content/x.ron:1

shape = (box: [1, 3, 1])
    by      b/content/x.ron:2  declare (box: [1, 1, 1])
    earlier a/content/x.ron:1  declare (sphere: 1)
shape.box.2 = 3
    by      c/content/x.ron:1  set 3
    earlier b/content/x.ron:2  declare 1
health = 300
    by      d/content/x.ron:2  multiply to 300
    earlier c/content/x.ron:1  set 150
    earlier b/content/x.ron:3  declare 100
mass is gone
    by      a/content/x.ron:1  declare
";
    assert_eq!(text, expected);
}

#[test]
fn overriding_a_stranger_is_listed() {
    let loaded = check(
        r#"//- a/content/x.ron
        Material(id: "m", density: 1) Material(id: "n", density: 1) Material(id: "o", density: 1)
        //- b: depends: ["a"]
        //- b/content/x.ron
        Patch(kind: "material", id: "m", set: {"density": 2})
        //- c: optional: ["a"]
        //- c/content/x.ron
        Patch(kind: "material", id: "m", set: {"density": 3, "friction": 1})
        //- d: depends: ["b"]
        //- d/content/x.ron
        Material(id: "m", density: 4)
        //- e/content/x.ron
        Material(id: "n", density: 5)
        Material(id: "n", density: 6)
        Remove(kind: "material", id: "o")"#,
        &[],
    );
    expect(
        &loaded.definitions.conflicts(&loaded.mods),
        &[
            "warning: c/content/x.ron:1: `c` overrides `density` of the material `m` from `b`, which it does not depend on",
            "`d` overrides the patch to `density` of the material `m` from `c`",
            "`e` overrides the material `n` from `a`",
            "x.ron:2: `e` declares the material `n` twice",
            "`e` removes the material `o` from `a`",
        ],
    );
}
