//! Which mods load, and in what order.

use crate::sandbox::Sandbox;

fn abc() -> Sandbox {
    let sandbox = Sandbox::new();
    ["a", "b", "c"].iter().for_each(|id| sandbox.add_mod(id, "", &[]));
    sandbox
}

#[test]
fn dependencies_come_first_then_flags_then_ids() {
    let sandbox = abc();
    assert_eq!(sandbox.order(""), ["a", "b", "c"]);
    assert_eq!(sandbox.order("--mods mods/c --mods mods/b --mods mods/a"), ["c", "b", "a"]);
    sandbox.add_mod("a", r#"depends: {"c": "1"}"#, &[]);
    assert_eq!(sandbox.order(""), ["b", "c", "a"]);
}

#[test]
fn the_users_folder_is_read_unless_mods_are_named() {
    let sandbox = abc();
    sandbox.write("home/mods/mine/mod.ron", r#"(id: "mine", version: "1.0.0")"#);
    assert_eq!(sandbox.order(""), ["a", "b", "c", "mine"]);
    assert_eq!(sandbox.order("--mods mods/b"), ["b"]);
}

#[test]
fn a_mod_on_disk_takes_the_place_of_a_built_in_one() {
    let sandbox = abc();
    sandbox.add_mod("demo", "", &[("content/a.ron", r#"Scenario(id: "demo", ticks: 3)"#)]);
    assert_eq!(sandbox.order(""), ["demo", "a", "b", "c"]);
    assert_eq!(sandbox.json("run --headless")["ticks"], 3);
}

#[test]
fn an_optional_dependency_orders_but_is_not_needed() {
    let sandbox = abc();
    sandbox.add_mod("a", r#"optional: {"b": "1", "absent": "*"}"#, &[]);
    assert_eq!(sandbox.order(""), ["b", "a", "c"]);
    assert_eq!(sandbox.order("--disable b"), ["a", "c"]);
}

#[test]
fn incompatible_mods_and_other_runtimes_are_refused_until_disabled() {
    let sandbox = abc();
    sandbox.add_mod("a", r#"incompatible: ["b"]"#, &[]);
    sandbox.add_mod("c", r#"sunder: ">=99""#, &[]);
    sandbox.exits(1, "list").logs(&["`a` is incompatible with `b`", "needs Sunder >=99"]);
    assert_eq!(sandbox.order("--disable b --disable c"), ["a"]);
}

#[test]
fn the_saved_list_orders_and_disables() {
    let sandbox = abc();
    sandbox.ok("mods order c a");
    assert_eq!(sandbox.order(""), ["c", "a", "b"]);
    sandbox.ok("mods disable a b").prints(&["a, b"]);
    assert_eq!(sandbox.order(""), ["c"]);
    sandbox.exits(2, "test a").logs(&["sunder mods enable a"]);
    sandbox.ok("mods enable a b");
    sandbox.ok("mods order");
    assert_eq!(sandbox.order(""), ["a", "b", "c"]);
}

#[test]
fn a_mod_that_cannot_load_can_still_be_disabled() {
    let sandbox = abc();
    sandbox.write("mods/a/mod.ron", r#"(id: "a", version: "#);
    sandbox.add_mod("b", r#"depends: ["absent"]"#, &[]);
    sandbox.ok("mods disable a b");
    assert_eq!(sandbox.order(""), ["c"]);
}

#[test]
fn a_saved_list_that_cannot_be_read_is_not_overwritten() {
    let sandbox = abc();
    sandbox.write("home/mods.ron", "(order: [");
    sandbox.exits(1, "mods disable a").logs(&["mods.ron:1"]);
    assert_eq!(sandbox.read("home/mods.ron"), b"(order: [");
}
