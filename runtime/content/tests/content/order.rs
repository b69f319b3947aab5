//! Which mods load, and in what order.

use sunder_content::{Search, UserList};

use crate::fixture::{Fixture, check, expect, order, run};

#[test]
fn dependencies_and_after_come_before_the_id() {
    let files = "//- a: depends: {\"c\": \"1\"}\n//- b: after: [\"d\", \"absent\"]\n//- c\n//- d: optional: {\"e\": \"*\", \"absent\": \"*\"}\n//- e";
    let loaded = check(files, &[]);
    assert_eq!(order(&loaded), ["c", "a", "e", "d", "b"]);
    let sees = |id, other| loaded.mods.get(id).unwrap().sees(other);
    assert!(sees("a", "a") && sees("a", "c") && sees("d", "e"));
    assert!(!sees("b", "d") && !sees("d", "absent") && !sees("c", "a"));
}

#[test]
fn the_order_of_paths_comes_before_the_id() {
    let fixture = Fixture::new("//- a\n//- b\n//- c");
    let paths = ["c", ""].map(|path| fixture.path(path)).into();
    assert_eq!(order(&run(&Search { paths, ..Search::default() })), ["c", "a", "b"]);
}

#[test]
fn unmet_requirements_are_reported_once_at_their_source() {
    let loaded = check(
        r#"//- base
        //- a: depends: {"bsae": "*"}
        //- b: depends: {"a": "*"}
        //- c: depends: {"base": ">=2"}
        //- d: optional: {"base": "0.3"}
        //- e: incompatible: {"base": "1"}
        //- f: incompatible: {"base": "<1"}, optional: {"a": "*"}"#,
        &[
            "a/mod.ron:1: `a` depends on `bsae`, which is missing; did you mean `base`?",
            "`c` needs `base` >=2, and found 1.0.0",
            "`d` needs `base` ^0.3",
            "`e` is incompatible with `base` 1.0.0",
        ],
    );
    assert_eq!(order(&loaded), ["base", "f"]);
    assert!(!loaded.mods.get("f").unwrap().sees("a"));
}

#[test]
fn a_star_takes_in_a_pre_release() {
    check("//- a/mod.ron\n(id: \"a\", version: \"2.0.0-beta\")\n//- b: depends: {\"a\": \"*\"}", &[]);
}

#[test]
fn a_mod_that_is_left_out_is_still_read_and_its_users_are_not_blamed() {
    check(
        r#"//- a: depends: ["gone"]
        //- a/content/x.ron
        Material(id: "m", density: 1) Material(id "n")
        //- b/content/x.ron
        Patch(kind: "material", id: "m", set: {"density": 2})"#,
        &["which is missing", "a/content/x.ron:1: expected"],
    );
}

#[test]
fn each_cycle_is_printed() {
    let loaded = check(
        r#"//- a: depends: ["b"]
        //- b: depends: ["c"]
        //- c: after: ["d"]
        //- d: depends: ["b"]
        //- e: after: ["b"]
        //- f: depends: ["f"]"#,
        &["b/mod.ron:1: .. cycle: b -> c -> d -> b", "cycle: f -> f"],
    );
    assert_eq!(order(&loaded), ["e"]);
}

#[test]
fn disabling() {
    let fixture = Fixture::new("//- alpha\n//- b: depends: [\"alpha\"]\n//- broken/mod.ron\n(id: \"mess\", (");
    let without =
        |ids: &[&str]| run(&Search { disabled: ids.iter().map(|&id| id.into()).collect(), ..fixture.search() });

    let loaded = without(&["b", "mess"]);
    expect(&loaded.diagnostics, &[]);
    assert_eq!((order(&loaded), &*loaded.mods.disabled()[0].id), (vec!["alpha"], "b"));

    let loaded = without(&["alpha", "mess"]);
    expect(&loaded.diagnostics, &["`b` depends on `alpha`, which is disabled"]);
    assert!(!loaded.wrong_usage);

    let loaded = without(&["alpah", "mess"]);
    expect(&loaded.diagnostics, &["no mod `alpah` to disable; did you mean `alpha`?"]);
    assert!(loaded.wrong_usage);
}

#[test]
fn the_saved_list_orders_and_disables() {
    let fixture = Fixture::new("//- a\n//- b\n//- c: depends: [\"b\"]\n//- d\n//- e");
    let path = fixture.path("user/data/mods.ron");
    let mut list = UserList::read(&path).unwrap();
    list.set_order(["c", "d", "un\"installed", "b", "d"]);
    ["e", "a", "e", "uninstalled"].into_iter().for_each(|id| list.disable(id));
    list.enable("a");
    list.save(&path).unwrap();
    assert_eq!(UserList::read(&path).unwrap(), list);
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1, "no temporary file is left");

    let search = Search { user_list: Some(path.clone()), ..fixture.search() };
    let loaded = run(&search);
    expect(&loaded.diagnostics, &[]);
    assert_eq!(order(&loaded), ["d", "b", "c", "a"]);

    std::fs::write(&path, "(format: 2, profiles: [])").unwrap();
    expect(&run(&search).diagnostics, &["mods.ron:1: the file is in format 2"]);
}
