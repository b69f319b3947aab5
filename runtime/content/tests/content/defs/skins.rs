use serde_json::json;
use sunder_content::{Assembly, Catalog, Durability, Fixture};
use sunder_core::skin::Relief;

use super::{block, catalog, check, spawn};

const STYLES: &str = r#"[
    Material(id: "paint", density: 1000),
    Scatter(id: "vents", relief: ["flat"], shape: (box: (0.4, 0.1, 0.4)), health: 3),
    Scatter(id: "hatches", relief: ["flat"], shape: (sphere: 0.1)),
    Scatter(id: "fins", relief: ["ridge"], shape: (sphere: 0.1)),
    Style(id: "navy", top: "paint", plateMass: 10, scatter: ["vents", "hatches", "fins"]),
    Blueprint(id: "block", style: "navy", parts: [(shape: (box: (3, 3, 3)))]),
]"#;

fn count(body: &Assembly, wanted: Relief) -> usize {
    let is_wanted = |fixture: &Fixture| matches!(fixture, Fixture::Plate { relief, .. } if *relief == wanted);
    body.fixtures.iter().filter_map(|placed| placed.kind.fixture.as_ref()).filter(|it| is_wanted(it)).count()
}

#[test]
fn a_bar_has_the_published_reliefs() {
    let body = spawn(&Catalog::default(), json!({"parts": block([5, 1, 1]), "skin": true})).unwrap();
    assert_eq!([Relief::Ridge, Relief::Spur, Relief::Peak].map(|relief| count(&body, relief)), [12, 8, 2]);
    assert_eq!((body.fixtures.len(), body.fixtures.iter().filter(|plate| plate.host == 0).count()), (22, 5));
}

#[test]
fn decorations_follow_the_plates_and_stand_on_them() {
    let catalog = catalog(STYLES);
    let body = spawn(&catalog, json!({"blueprint": "block"})).unwrap();
    let (plates, decorations) = body.fixtures.split_at(54);
    assert!(plates.iter().all(|plate| plate.plate.is_none()) && decorations.len() == 6);
    for vent in decorations {
        // Half the block, a flat plate of half a cell, and half the vent.
        assert!((vent.pose.position.length() - (1.5 + 0.5 + 0.05)).abs() < 1e-5);
        assert_eq!(vent.kind.durability, Some(Durability::Health(3.0)));
        let plate = &plates[vent.plate.unwrap() as usize].kind;
        assert_eq!((&plate.durability, plate.mass), (&Some(Durability::Health(0.5)), Some(5.0)));
        assert_eq!(&*plate.material.id, "paint");
    }
    assert!(spawn(&catalog, json!({"blueprint": "block", "skin": false})).unwrap().fixtures.is_empty());
}

#[test]
fn the_report_tells_a_starved_rule_from_one_that_matches_nothing() {
    let report = catalog(STYLES).scatter_report("block", None).unwrap();
    let rules: Vec<_> = report.rules.iter().map(|rule| (&*rule.id, rule.taken, rule.reach)).collect();
    assert_eq!(rules, [("vents", 6, 6), ("hatches", 0, 6), ("fins", 0, 0)]);
    let reliefs: Vec<_> = report.reliefs.into_iter().filter(|(_, count)| *count > 0).collect();
    assert_eq!(reliefs, [(Relief::Flat, 6), (Relief::Brink, 24), (Relief::Spur, 24)]);
}

#[test]
fn a_reload_restyles_fixtures() {
    let body = spawn(&catalog(STYLES), json!({"blueprint": "block"})).unwrap();
    let new = catalog(&STYLES.replace("paint", "rust").replace("health: 3", "health: 4"));
    assert_eq!(&*new.refresh(&body.fixtures[0].kind).unwrap().material.id, "rust");
    assert_eq!(new.refresh(&body.fixtures[54].kind).unwrap().durability, Some(Durability::Health(4.0)));
}

#[test]
fn styles_and_rules_are_linted() {
    check(
        r#"[
            Scatter(id: "vents", relief: ["peak"], seat: "planar", shape: (sphere: 0.1)),
            Style(id: "s", slope: "mud", scatter: ["vent"]),
        ]"#,
        &[
            "2: the scatter rule `vents` can match nothing",
            "3: there is no material `mud`",
            "3: there is no scatter `vent`; did you mean `vents`?",
        ],
    );
}
