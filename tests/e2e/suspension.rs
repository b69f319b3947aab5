//! A mod that fails to come up after a load.

use serde_json::Value as Json;

use crate::sandbox::Sandbox;
use crate::watching::Watching;

/// It has one of each thing that a save keeps for a mod.
const SCRIPT: &str = "--first
    local state = sunder.keep('state', { ticks = 0, log = '' })
    local function note(what) state.log ..= ` {what}`; sunder.hud('log', state.log) end
    sunder.task('note', note)
    sunder.on('tick', function() state.ticks += 1; sunder.hud('ticks', state.ticks) end)
    --middle
    sunder.spawn { parts = { { section = 'counter' } }, static = true }
    local ended = sunder.on('tick', function(e) if e.tick > 5 then note('ended') end end)
    sunder.after(50 / 60, function() note('declared') end)
    sunder.on('start', function()
        ended:cancel()
        require('late')
        sunder.after(51 / 60, 'note', 'task')
        sunder.after(52 / 60, function() note('closure') end)
    end)
    sunder.on('migrate', function(e) --[[migrating]] note(e.from) end)
    --last";

fn saved_at_tick_10() -> Sandbox {
    let sandbox = Sandbox::playing(SCRIPT);
    let late = "sunder.spawn { shape = { sphere = 1 }, position = { 9, 0, 0 }, static = true }
        sunder.on('tick', function(e) sunder.hud('late', e.tick) end)";
    let counter = "--script
        return function(_, _, state)
            return { tick = function() state.n = (state.n or 0) + 1; sunder.hud('part', state.n) end }
        end";
    sandbox.write("mods/m/late.lua", late);
    sandbox.write("mods/m/counter.lua", counter);
    sandbox.write(
        "mods/m/content/c.ron",
        r#"[Behavior(id: "c", script: "counter.lua"), Section(id: "counter", behavior: "c")]"#,
    );
    sandbox.ok("run m --headless --save a.save");
    sandbox
}

fn fail_three_times(sandbox: &Sandbox, ticks: u32) {
    for _ in 0..3 {
        sandbox
            .exits(1, &format!("run --headless --load a.save --save a.save --ticks {ticks}"))
            .logs(&["`m` is suspended"]);
    }
}

#[track_caller]
fn assert_whole(result: &Json, log: &str) {
    let hud = &result["hud"];
    assert_eq!([&hud["m:ticks"], &hud["m:part"], &hud["m:log"]], ["70", "70", log]);
    assert_eq!((&result["bodies"], &hud["m:late"]), (&2.into(), &result["ticks"].to_string().into()));
}

#[test]
fn it_keeps_all_that_was_saved_for_it_through_any_number_of_saves() {
    let spoiling = "sunder.storage.state.ticks = -99; sunder.spawn { shape = { sphere = 2 } }; typo()";
    for (file, marker, mistake) in [
        ("play.lua", "--first", "typo()"),
        ("play.lua", "--middle", spoiling),
        ("play.lua", "--last", "typo()"),
        ("play.lua", "--middle", "if"),
        ("play.lua", "--middle", "while true do end"),
        ("late.lua", "sunder.on", "typo.on"),
        ("counter.lua", "--script", "typo()"),
    ] {
        let (sandbox, file) = (saved_at_tick_10(), format!("mods/m/{file}"));
        let sound = sandbox.read(&file);
        sandbox.edit(&file, marker, mistake);
        fail_three_times(&sandbox, 1);
        sandbox.write(&file, sound);
        assert_whole(&sandbox.json("run --headless --load a.save --ticks 60"), " declared task closure");
    }
}

#[test]
fn a_migration_waits_for_it_and_is_not_half_made() {
    for (marker, mistake) in [
        ("--last", "typo()"),
        ("--[[migrating]]", "state.ticks = -99; sunder.spawn { shape = { sphere = 1 } }; typo()"),
    ] {
        let sandbox = saved_at_tick_10();
        sandbox.edit("mods/m/mod.ron", "1.0.0", "2.0.0");
        sandbox.edit("mods/m/play.lua", marker, mistake);
        // The timers fall due meanwhile.
        fail_three_times(&sandbox, 30);
        sandbox.write("mods/m/play.lua", SCRIPT);
        assert_whole(&sandbox.json("run --headless --load a.save --ticks 60"), " 1.0.0 declared task closure");
    }
}

#[test]
fn a_repeating_timer_does_not_make_up_for_the_turns_that_it_missed() {
    let sandbox = Sandbox::playing("--\nsunder.every(0.1, function() print('turn', sunder.tick()) end)");
    sandbox.ok("run m --headless --save a.save");
    sandbox.edit("mods/m/play.lua", "--", "typo()");
    fail_three_times(&sandbox, 20);
    sandbox.edit("mods/m/play.lua", "typo()", "--");
    let log = sandbox.ok("run --headless --load a.save --ticks 9").stderr;
    assert_eq!(
        log.lines().filter_map(|line| Some(line.split_once("turn\t")?.1)).collect::<Vec<_>>(),
        ["71", "72", "78"]
    );
}

#[test]
fn mending_it_under_watch_brings_it_back() {
    let sandbox = saved_at_tick_10();
    sandbox.edit("mods/m/play.lua", "--middle", "typo()");
    let run = Watching::start(&sandbox, "--load a.save");
    run.until("is suspended");
    sandbox.edit(
        "mods/m/play.lua",
        "typo()",
        "sunder.on('load', function() print('back', state.ticks, #sunder.bodies()) end)",
    );
    assert_eq!(run.until("back"), "10\t2");
}

#[test]
fn one_that_was_failing_when_it_was_saved_goes_on_as_it_did() {
    let counting =
        "local s = sunder.keep('s', { n = 0 }); sunder.on('tick', function() s.n += 1; sunder.hud('n', s.n) end)";
    let sandbox = Sandbox::playing(&format!("{counting}\ntypo()\nsunder.hud('rest', 'ran')"));
    sandbox.exits(1, "run m --headless --save a.save");
    assert_eq!(
        sandbox.exits(1, "run --headless --load a.save --save a.save --ticks 5 --json").json()["hud"]["m:n"],
        "15"
    );
    sandbox.edit("mods/m/play.lua", "typo()", "");
    let hud = &sandbox.json("run --headless --load a.save --ticks 5")["hud"];
    assert_eq!([&hud["m:n"], &hud["m:rest"]], ["20", "ran"]);
}

fn with_a_bank(script: &str) -> Sandbox {
    let sandbox = Sandbox::playing(script);
    let bank = "--bank
        local s = sunder.keep('s', { coins = 0 })
        local function grant(n) s.coins += n; sunder.hud('coins', s.coins) end
        sunder.provide { grant = grant, watch = function() sunder.every(1 / 60, function() print('beat', sunder.tick()) end) end }";
    sandbox.write("mods/m/mod.ron", r#"(id: "m", version: "1.0.0", depends: ["bank"])"#);
    sandbox.write("mods/bank/mod.ron", r#"(id: "bank", version: "1.0.0")"#);
    sandbox.write("mods/bank/main.lua", bank);
    sandbox.ok("run m --headless --save a.save");
    sandbox
}

#[test]
fn a_mod_that_depends_on_it_waits_with_it() {
    let sandbox = with_a_bank("sunder.after(0.5, function() sunder.use('bank').grant(7) end)");
    sandbox.edit("mods/bank/main.lua", "--bank", "typo()");
    fail_three_times(&sandbox, 20);
    sandbox.edit("mods/bank/main.lua", "typo()", "--bank");
    assert_eq!(sandbox.json("run --headless --load a.save --ticks 1")["hud"]["bank:coins"], "7");
}

#[test]
fn what_it_subscribed_through_another_mod_is_there_once_when_it_wakes() {
    for (marker, mistake) in [("--first", "typo()"), ("--last", "typo()")] {
        let sandbox = with_a_bank("--first\nsunder.use('bank').watch()\n--last");
        sandbox.edit("mods/m/play.lua", marker, mistake);
        let run = Watching::start(&sandbox, "--load a.save");
        run.until("is suspended");
        sandbox.edit("mods/m/play.lua", mistake, marker);
        run.until("reloaded at tick");
        let [first, second, third] = [(); 3].map(|()| run.until("beat").parse::<u32>().unwrap());
        assert_eq!([second, third], [first + 1, first + 2]);
    }
}
