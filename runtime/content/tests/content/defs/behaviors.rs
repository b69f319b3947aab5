use serde_json::json;
use sunder_content::Value;

use super::{assert_problems, catalog, check, spawn};

const TURRET: &str = r#"[
    Behavior(id: "turret", script: "script.lua", params: (
        rate: (type: "number", default: 100, min: 0, max: 500),
        round: (type: "string", choices: ["kinetic", "pierce"]),
        spare: (type: "section", optional: true),
        magazine: (type: "record", fields: (size: (type: "integer", default: 500), reload: (type: "number", default: 3))),
        joints: (type: "list", default: [], items: (type: "record", fields: (
            axis: (type: "vector"),
            speed: (type: "number", default: 2),
        ))),
    )),
    Behavior(id: "idle", script: "script.lua"),
    Section(id: "gun", behavior: "turret", params: (round: "kinetic", magazine: (size: 8), joints: [(axis: (0, 1, 0))])),
]"#;

#[test]
fn a_placement_merges_over_its_section_and_defaults_fill_the_rest() {
    let part = json!({"section": "gun", "params": {"rate": 5, "magazine": {"reload": 1}}});
    let body = spawn(&catalog(TURRET), json!({"parts": [part]})).unwrap();
    let (behavior, params) = body.parts[0].kind.behavior.clone().unwrap();
    assert_eq!(&*behavior.id, "turret");
    assert_eq!(
        params.to_json(),
        json!({
            "rate": 5, "round": "kinetic", "magazine": {"size": 8, "reload": 1}, "joints": [{"axis": [0, 1, 0], "speed": 2}],
        })
    );
    let Value::List(joints) = &params.field("joints").unwrap().value else { panic!("not a list") };
    assert_eq!(joints[0].field("axis").unwrap().value, Value::Vector([0.0, 1.0, 0.0]));
}

#[test]
fn another_behavior_starts_from_no_parameters() {
    let body = spawn(&catalog(TURRET), json!({"parts": [{"section": "gun", "behavior": "idle"}]})).unwrap();
    assert_eq!(body.parts[0].kind.behavior.as_ref().unwrap().1.to_json(), json!({}));
}

#[test]
fn parameters_are_validated() {
    let params = json!({"rat": 1, "rate": 501, "spare": "gnu", "magazine": {"size": 1.5}, "joints": [{}]});
    let part = json!({"shape": {"sphere": 1}, "behavior": "turret", "params": params});
    assert_problems(
        &spawn(&catalog(TURRET), json!({"parts": [part]})).unwrap_err(),
        &[
            "the behavior `turret` (`params`) has no field `rat`; did you mean `rate`?",
            "`params.rate` must be a number from 0 to 500, not 501",
            "needs the field `round`",
            "there is no section `gnu`; did you mean `gun`?",
            "`params.magazine.size` must be a whole number",
            "(`params.joints[1]`) needs the field `axis`",
        ],
    );
}

#[test]
fn declarations_are_linted() {
    check(
        r#"[
            Behavior(id: "b", script: "script.lua", params: (
                a: (type: "number", default: 9, max: 1),
                b: (type: "boolean", min: 0),
            )),
            Section(id: "s", params: (a: 1)),
        ]"#,
        &[
            "3: `params.a.default` must be a number up to 1, not 9",
            "4: `params.b` is of type \"boolean\", which takes no `min`",
            "6: a part has `params` but no `behavior`",
        ],
    );
}

#[test]
fn defaults_within_defaults_cannot_explode() {
    let many = ["{}"; 50].join(", ");
    let nest =
        |inner: String| format!(r#"(type: "list", default: [{many}], items: (type: "record", fields: (a: {inner})))"#);
    let param = (0..7).fold(r#"(type: "number", default: 1)"#.to_owned(), |inner, _| nest(inner));
    check(&format!(r#"[Behavior(id: "b", script: "script.lua", params: (a: {param}))]"#), &["past 10000 values"]);
}
