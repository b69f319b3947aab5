//! Effects, damage models and behaviors.

use crate::fixture::{Mods, assert_has, check};

#[test]
fn an_effect_observes_only_the_parts_that_list_it() {
    check(
        &[
            (
                "m/content/all.ron",
                r#"[Effect(id: "log", script: "log.lua"), Effect(id: "end", on: "break", script: "log.lua")]"#,
            ),
            ("m/log.lua", "log = ''; return function(e) log ..= e.event .. ' ' end"),
        ],
        "local watched = sunder.spawn(cube { health = 9, damageEffects = { 'log', 'end' }, pieces = 0 })
        local plain = sunder.spawn(cube { health = 9, damageEffects = {}, position = { 5, 0, 0 } })
        sunder.damage(watched, 2); sunder.heal(watched, 1); sunder.damage(plain, 99); sunder.breakNow(watched)
        step()
        assert(log == 'damage heal break ', log)",
    );
}

#[test]
fn a_script_runs_in_the_mod_that_wrote_its_path() {
    check(
        &[
            ("lib/who.lua", "who = sunder.mod; return function() end"),
            ("m/mod.ron", r#"(id: "m", version: "1.0.0", depends: {"lib": "*"})"#),
            ("m/content/all.ron", r#"[Effect(id: "who", script: "lib:who.lua")]"#),
        ],
        "assert(who == 'm')",
    );
}

#[test]
fn a_damage_model_prices_hits() {
    check(
        &[
            ("m/content/all.ron", r#"[DamageModel(id: "soft", script: "soft.lua", health: 50)]"#),
            (
                "m/soft.lua",
                "return function(hit) assert(not pcall(sunder.despawn, hit.body)); return hit.amount / 4 end",
            ),
        ],
        "local box = sunder.spawn(cube { model = 'soft' })
        near(sunder.damage(box, 40), 10)
        near(sunder.health(box), 40)",
    );
}

#[test]
fn a_script_that_returns_no_function_is_an_error() {
    let game = Mods::new(&[("m/content/all.ron", r#"[Effect(id: "x", script: "x.lua")]"#), ("m/x.lua", "")]).play();
    assert_has(&game.problems(), &["m/x.lua", "returns nil, not a function"]);
}

pub const UNIT: (&str, &str) = (
    "m/content/unit.ron",
    r#"[
        Behavior(id: "unit", script: "unit.lua", params: {"power": (type: "number", default: 3)}),
        Section(id: "unit", shape: (box: (1, 1, 1)), health: 10, behavior: "unit"),
    ]"#,
);

const LOGGER: &str = "logs = {}
    return function(part, params)
        local name = part.name
        logs[name] = 'start' .. params.power
        local function note(word) return function() logs[name] ..= ' ' .. word end end
        return { tick = note('tick'), disabled = note('disabled'), severed = note('severed'), destroyed = note('destroyed') }
    end";

const ROW: &str = "local function unit(name, x) return { section = 'unit', name = name, position = { x, 0, 0 } } end ";

#[test]
fn a_behavior_ticks_until_its_part_is_destroyed_or_severed() {
    let test = "local body = sunder.spawn { parts = { unit('a', 0), unit('b', 1), unit('c', 2), unit('d', 3) } }
        local parts = body.parts
        step()
        sunder.damage(parts[3], 99)
        step(2)
        assert(logs.a == 'start3 tick tick tick' and logs.c == 'start3 tick destroyed', logs.c)
        assert(logs.d == 'start3 tick severed', logs.d)
        sunder.despawn(parts[4].body)
        sunder.despawn(parts[2])
        sunder.weld(body, unit('e', -1))
        step(2)
        assert(logs.d == 'start3 tick severed destroyed' and logs.b == 'start3 tick tick tick destroyed', logs.b)
        assert(logs.e == 'start3 tick', logs.e)";
    check(&[UNIT, ("m/unit.lua", LOGGER)], &format!("{ROW} {test}"));
}

#[test]
fn a_collapse_disables_and_then_destroys() {
    let test = "local body = sunder.spawn { parts = { unit('a', 0), unit('b', 1) }, collapseThreshold = 0.9 }
        step()
        sunder.damage(body.parts[1], 5)
        step(5)
        assert(logs.a == 'start3 tick disabled destroyed' and logs.b == logs.a, logs.a .. logs.b)";
    check(&[UNIT, ("m/unit.lua", LOGGER)], &format!("{ROW} {test}"));
}

#[test]
fn a_misspelt_callback_is_an_error() {
    let main = "sunder.spawn { parts = { { section = 'unit' } } }";
    let mut game =
        Mods::new(&[UNIT, ("m/unit.lua", "return function() return { destoryed = print } end"), ("m/main.lua", main)])
            .play();
    game.step(1);
    assert_has(&game.problems(), &["m/unit.lua:1", "did you mean `destroyed`"]);
}
