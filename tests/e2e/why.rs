//! `sunder why`. What causes what is tested in Lua, under `tests/mods/rules`.

use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

/// A blast takes the post out from under a beam, which falls on a vase.
const WORKS: &str = "local cube = { box = { 1, 1, 1 } }
sunder.spawn { name = 'gallows', bonds = 'faces', mass = 300, collapseThreshold = 0, parts = {
    { shape = cube, position = { -4, 4, 0 }, anchored = true },
    { name = 'post', shape = cube, position = { -3, 4, 0 }, health = 1 },
    { shape = { box = { 4, 1, 1 } }, position = { -0.5, 4, 0 } },
} }
sunder.spawn { name = 'vase', shape = cube, position = { 0.5, 0, 0 }, static = true, toughness = 1, maxGenerations = 1 }
sunder.after(0.1, function() sunder.blast { position = { -3, 4.6, 0 }, radius = 0.8, damage = 100 } end)
";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::playing(WORKS);
    sandbox.ok("run m --ticks 80 --record r");
    sandbox
}

fn column<'a>(list: &'a Json, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn a_break_is_traced_to_the_line_that_began_it() {
    let sandbox = recorded();
    let told = sandbox.json("why r --name vase");
    let chain = &told[0]["chain"];
    assert_eq!(column(chain, "event"), ["break", "damage", "contact", "sever", "break", "damage", "blast", "script"]);
    let line = ["mod", "file", "line", "call", "tick"].map(|key| chain[7][key].clone());
    assert_eq!(json!(line), json!(["m", "play.lua", 8, "blast", 6]));
    assert_eq!(told[0]["complete"], true);
    sandbox.ok("why r --name vase").prints(&[
        "`vase` breaks into 6 pieces",
        "because, at tick 7, part `post` of `gallows` breaks",
        "because, at tick 6, m/play.lua:8 calls `blast`",
        "1 event explained",
    ]);
}

#[test]
fn filters_choose_what_is_explained() {
    let sandbox = recorded();
    let all = sandbox.json("why r");
    assert_eq!(column(&all, "event"), ["break", "sever", "break"]);
    assert_eq!(sandbox.json("why r --event sever"), json!([all[1]]));
    assert_eq!(sandbox.json(&format!("why r --id {}", all[1]["id"])), json!([all[1]]));
    assert_eq!(sandbox.json("why r --from 8"), json!([all[2]]));
    for first in ["--name post", "--limit 1", "--ticks 7 --event break"] {
        assert_eq!(sandbox.json(&format!("why r {first}")), json!([all[0]]));
    }
    assert_eq!(sandbox.json("why r --name nobody"), json!([]));
    sandbox.exits(2, "why r --event braek").logs(&["did you mean `break`"]);
}
