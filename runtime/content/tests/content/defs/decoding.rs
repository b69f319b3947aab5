use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use sunder_content::{
    BodyDef, Catalog, Color, Decode, Fields, Kind, ModSet, Node, Type, Value, choice, decode, definition_schemas,
    record, suggest,
};
use sunder_core::Shape;

use super::{assert_problems, read, spawn};

choice! {
    /// How it harms.
    pub enum RoundKind {
        /// By weight.
        Kinetic = "kinetic",
        /// By speed.
        Pierce = "pierce",
    }
}

record! {
    /// A round
    /// in flight.
    pub struct Round("a round") {
        /// m/s.
        velocity: Vec3,
        /// Hit points.
        max_damage: f32 = 10.0; in 0.0..=1e12,
        /// Its sort.
        r#type: RoundKind = RoundKind::Kinetic,
        /// Layers.
        layers: Option<u32>; in 1..=8,
        /// Metres.
        range: f32 = f32::INFINITY; in 0.0..=f32::INFINITY,
    }
}

#[test]
fn a_record_takes_camel_case_and_fills_defaults() {
    let round: Round = read(json!({"velocity": [1, 2, 3], "type": "pierce", "maxDamage": 4})).unwrap();
    assert_eq!((round.velocity, round.max_damage, round.r#type), (Vec3::new(1.0, 2.0, 3.0), 4.0, RoundKind::Pierce));
    assert_eq!((round.layers, round.range), (None, f32::INFINITY));
}

#[test]
fn every_problem_is_reported_with_its_path() {
    let rounds = json!([
        {"velocity": [0, null, 0], "max_damage": 1, "type": "peirce"},
        {"layers": 2.5, "maxDamage": "7"},
        {"velocty": [0, 0, 0]},
    ]);
    assert_problems(
        &read::<Vec<Round>>(rounds).unwrap_err(),
        &[
            "a round (`[1]`) has no field `max_damage`; did you mean `maxDamage`? Names are camelCase",
            "`[1].velocity[2]` must be a number from -1e6 to 1e6, not NaN",
            "`[1].type` must be one of \"kinetic\", \"pierce\", not \"peirce\"; did you mean `pierce`?",
            "a round (`[2]`) needs the field `velocity`",
            "`[2].maxDamage` must be a number, not \"7\"; leave out the quotes",
            "`[2].layers` must be a whole number from 1 to 8, not 2.5",
            "has no field `velocty`; did you mean `velocity`?",
        ],
    );
}

#[test]
fn infinity_needs_a_range_that_includes_it() {
    let with = |field: &str, number: f64| {
        let fields = [("velocity", Value::Vector([0.0; 3])), (field, Value::Number(number))];
        let node = Node::record(fields.map(|(name, value)| (name.into(), value.into())).into(), None);
        decode::<Round>(&node, &ModSet::default(), "test").is_ok()
    };
    assert!(with("range", f64::INFINITY));
    assert!(!with("range", f64::NAN) && !with("maxDamage", f64::INFINITY));
    assert!(read::<f32>(json!(1e300)).is_err(), "it overflows an f32");
}

#[test]
fn the_schema_comes_from_the_declaration() {
    let Type::Record(record) = Round::schema() else { panic!("not a record") };
    assert_eq!((record.name, record.doc.as_str()), ("Round", "A round in flight."));
    let fields: Vec<_> =
        record.fields.iter().map(|it| (it.name.as_str(), it.required, it.default.as_deref())).collect();
    assert_eq!(
        fields,
        [
            ("velocity", true, None),
            ("maxDamage", false, Some("10")),
            ("type", false, Some("\"kinetic\"")),
            ("layers", false, None),
            ("range", false, Some("math.huge")),
        ]
    );
    assert_eq!(record.fields[2].ty, Type::Enum(RoundKind::ALL.map(RoundKind::name).into()));
}

#[test]
fn every_field_of_every_kind_is_documented_once() {
    let schemas = definition_schemas();
    assert_eq!(schemas.iter().map(|(kind, _)| *kind).collect::<Vec<_>>(), Kind::ALL);
    for (kind, schema) in schemas {
        let Type::Record(record) = schema else { panic!("{kind} is not a record") };
        assert_eq!(record.fields[..3].iter().map(|it| &it.name).collect::<Vec<_>>(), ["id", "extends", "description"]);
        for field in &record.fields {
            assert!(!field.doc.is_empty(), "{kind}.{} has no doc", field.name);
            assert_eq!(record.fields.iter().filter(|other| other.name == field.name).count(), 1, "{}", field.name);
        }
    }
}

#[test]
fn only_near_names_are_suggested() {
    let names = ["health", "toughness", "position"];
    assert_eq!(suggest("helth", names).unwrap(), "did you mean `health`?");
    assert_eq!(suggest("pos", names).unwrap(), "did you mean `position`?");
    assert_eq!(suggest("colour", names), None);
}

#[test]
fn rotations_follow_the_right_hand() {
    let turn = |json, vector: Vec3| read::<Quat>(json).unwrap() * vector;
    assert!(turn(json!({"yaw": FRAC_PI_2}), Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    assert!(turn(json!({"roll": FRAC_PI_2}), Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    // The nose, -Z, pitches straight up whatever the heading.
    assert!(turn(json!({"yaw": 1, "pitch": FRAC_PI_2}), Vec3::NEG_Z).abs_diff_eq(Vec3::Y, 1e-6));
    assert!(turn(json!([0, 2, 0, 2]), Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    assert!(turn(json!({"x": 0, "y": 1, "z": 0, "w": 0}), Vec3::Z).abs_diff_eq(Vec3::NEG_Z, 1e-6));
    assert_problems(&read::<Quat>(json!([0, 0, 0, 0])).unwrap_err(), &["length 0"]);
    assert_problems(&read::<Quat>(json!([0, 90, 0])).unwrap_err(), &["`yaw`, `pitch` and `roll`"]);
}

#[test]
fn colours_are_hex_or_numbers() {
    assert_eq!(read::<Color>(json!("#ff0033")).unwrap(), Color([1.0, 0.0, 0.2, 1.0]));
    assert_eq!(read::<Color>(json!("#FF003300")).unwrap(), read(json!([1, 0, 0.2, 0])).unwrap());
    for bad in [json!("red"), json!("#ff003"), json!("#+f0033"), json!("#ééé"), json!([255, 0, 0])] {
        assert!(read::<Color>(bad).is_err());
    }
}

#[test]
fn shapes_have_their_textbook_volumes() {
    let volumes = [
        (json!({"box": {"x": 1, "y": 2, "z": 3}}), 6.0),
        (json!({"sphere": 3}), 36.0 * PI),
        (json!({"cylinder": [2, 5]}), 20.0 * PI),
        (json!({"cylinder": {"radius": 2, "height": 5}}), 20.0 * PI),
        (json!({"capsule": {"radius": 3, "length": 1}}), 45.0 * PI),
        (json!({"hull": [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]]}), 1.0),
    ];
    for (json, volume) in volumes {
        assert!((read::<Shape>(json).unwrap().volume() / volume - 1.0).abs() < 1e-5);
    }
}

#[test]
fn bad_shapes_are_refused() {
    let refuse = |json, why| assert_problems(&read::<Shape>(json).unwrap_err(), &[why]);
    refuse(json!({"box": [1, -1, 1]}), "`box[2]` must be a number from 0.001 to 100000, not -1");
    refuse(json!({"sphere": null}), "not NaN");
    refuse(json!({"shpere": 1}), "did you mean `sphere`?");
    refuse(json!({"box": [1, 1, 1], "sphere": 1}), "exactly one");
    refuse(json!({"capsule": {"radius": 1}}), "needs one of `length` and `height`");
    refuse(json!({"hull": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}), "one plane");
}

fn any_json() -> impl Strategy<Value = Json> {
    let extra = ["box", "sphere", "hull", "section", "links", "exits", "normal", "yaw", "w", "params"];
    let names: Vec<String> = BodyDef::fields().into_iter().map(|it| it.name).chain(extra.map(String::from)).collect();
    let leaves = json!([null, true, 0, 1, -1, 0.001, 1e5, 1e300, "", "wood", "cells", "+x", [1, 1, 1], {"sphere": 1}]);
    prop::sample::select(leaves.as_array().unwrap().clone()).prop_recursive(4, 24, 4, move |inner| {
        let fields = prop::collection::vec((prop::sample::select(names.clone()), inner.clone()), 0..4);
        prop_oneof![prop::collection::vec(inner, 0..5).prop_map(Json::from), fields.prop_map(Json::from_iter)]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_value_gives_a_body_or_a_reason(mut json in any_json(), part in any_json()) {
        if let Some(fields) = json.as_object_mut() {
            fields.entry("parts").or_insert(json!([part]));
        }
        match spawn(&Catalog::default(), json) {
            Ok(body) => prop_assert!(!body.parts.is_empty()),
            Err(problems) => prop_assert!(!problems.is_empty()),
        }
    }
}
