//! Usage, `list`, `test`, `scatter` and `completions`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn wrong_usage_is_status_2() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        ("", "Usage"),
        ("run --ticks soon", "--ticks"),
        ("run --threads 0", "--threads"),
        ("run dmeo --headless", "`demo`?"),
        ("run --set speed", "MOD.SETTING=VALUE"),
        ("list materail", "material"),
        ("list --mods nowhere", "nowhere"),
        ("check --disable shpis", "`ships`?"),
        ("test shpis", "`ships`?"),
        ("explain material stel", "`steel`?"),
        ("scatter nothing", "`nothing`"),
        ("pack shpis", "`ships`?"),
        ("mods disable shpis", "`ships`?"),
    ] {
        assert_eq!(sandbox.exits(2, line).logs(&[expected]).stdout, "");
    }
}

#[test]
fn list_names_the_mod_that_won_each_definition() {
    let sandbox = Sandbox::new();
    sandbox.add_mod("light", "", &[("content/a.ron", r#"Material(id: "wood", density: 160)"#)]);
    let materials = sandbox.json("list material");
    let winner = |id| materials.as_array().unwrap().iter().find(|it| it["id"] == id).unwrap()["mod"].clone();
    assert_eq!([winner("wood"), winner("steel")], ["light", "base"]);
    sandbox.ok("list material").prints(&["light/content/a.ron:1"]);

    let listed = sandbox.ok("list").stdout;
    let ids: Vec<_> = listed.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(ids, [&crate::shipped::SHIPPED[..], &["light"]].concat());
}

fn with_tests() -> Sandbox {
    let sandbox = Sandbox::new();
    let tests = r#"test("falls", function()
            local ball = sunder.spawn { shape = { sphere = 1 } }
            step(60)
            near(ball.velocity.y, -9.81, 0.05)
        end)
        test("adds", function() print("adding") near(1 + 1, 3, 0.1) end)"#;
    sandbox.add_mod("a", "", &[("tests/t.lua", tests)]);
    sandbox.add_mod("b", "", &[("tests/t.lua", "test('empty', function() assert(#sunder.bodies() == 0) end)")]);
    sandbox
}

#[test]
fn test_counts_and_names_the_line_that_failed() {
    let sandbox = with_tests();
    let last = |status, line| sandbox.exits(status, line).stdout.lines().last().unwrap().to_owned();
    assert_eq!(last(1, "test a"), "1 passed, 1 failed");
    assert_eq!(last(0, "test a --filter fall"), "1 passed, 0 failed");
    let disabled = "--disable demo --disable gallery --disable fluids --disable ships --disable base";
    assert_eq!(last(1, &format!("test {disabled}")), "2 passed, 1 failed");

    let report = sandbox.exits(1, "test a --json").logs(&["a/tests/t.lua:6", "adding"]).json();
    assert_eq!((&report["passed"], &report["failed"]), (&json!(1), &json!(1)));
    assert_eq!(report["tests"][1]["name"], "adds");
    assert_eq!(report["tests"][1]["problems"][0]["line"], 6);
}

#[test]
fn a_test_file_that_does_not_compile_fails() {
    let sandbox = with_tests();
    sandbox.write("mods/b/tests/u.lua", "test('open', function()");
    sandbox.exits(1, "test b").prints(&["1 passed, 1 failed"]).logs(&["b/tests/u.lua:1"]);
}

#[test]
fn scatter_tells_a_starved_rule_from_one_that_matches_nothing() {
    let sandbox = Sandbox::new();
    let content = r#"[
        Scatter(id: "greedy", shape: (sphere: 0.1), seat: "any"),
        Scatter(id: "late", shape: (sphere: 0.1)),
        Scatter(id: "deep", shape: (sphere: 0.1), minDepth: 4),
        Style(id: "trial", scatter: ["greedy", "late", "deep"]),
        Blueprint(id: "cell", parts: [(shape: (box: (1, 1, 1)))]),
    ]"#;
    sandbox.add_mod("m", "", &[("content/a.ron", content)]);
    // A lone cube has a plate on each face.
    let expected = json!([
        { "id": "greedy", "taken": 6, "reach": 6 },
        { "id": "late", "taken": 0, "reach": 6 },
        { "id": "deep", "taken": 0, "reach": 0 },
    ]);
    assert_eq!(sandbox.json("scatter cell --style trial")["rules"], expected);
    sandbox.ok("scatter cell --style trial").prints(&["6 plates", "0  of  6  starved", "0  of  0  matches nothing"]);
}

#[test]
fn completions_know_commands_flags_and_kinds() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        sandbox.ok(&format!("completions {shell}")).prints(&["explain", "headless"]);
    }
    sandbox.ok("completions bash").prints(&["damageModel"]);
}
