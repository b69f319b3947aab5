//! Timers and handlers that are written as closures, across a save.

use serde_json::Value as Json;

use crate::sandbox::Sandbox;

/// `note` adds to a line of the HUD, with the tick.
const NOTE: &str = "local log = sunder.keep('log')
    local function note(what) table.insert(log, `{what}@{sunder.tick()}`); sunder.hud('log', table.concat(log, ' ')) end\n";

fn load(sandbox: &Sandbox, ticks: u32) -> Json {
    let ran = sandbox.ok(&format!("run --headless --load a.save --save a.save --ticks {ticks} --json"));
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    ran.json()
}

/// An unbroken run of 40 ticks, and one that is saved and loaded every ten, must both note `expected`.
#[track_caller]
fn assert_survives(script: &str, files: &[(&str, &str)], expected: &str) {
    let sandbox = Sandbox::playing(&[NOTE, script].concat());
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    assert_eq!(sandbox.json("run m --headless --ticks 40")["hud"]["m:log"], expected);
    sandbox.ok("run m --headless --ticks 10 --save a.save");
    let [_, _, last] = [(); 3].map(|()| load(&sandbox, 10));
    assert_eq!(last["hud"]["m:log"], expected);
}

#[test]
fn a_lit_fuse_goes_off() {
    let script =
        "local barrel = sunder.spawn { name = 'barrel', shape = { sphere = 1 }, position = { 7, 0, 0 }, static = true }
        sunder.on('break', { name = 'barrel' }, function(e)
            sunder.after(0.5, function() sunder.blast { position = e.point, radius = 3, damage = 90 } end)
        end)
        sunder.on('blast', function(e) note(math.round(e.point.x)) end)
        sunder.after(5 / 60, function() sunder.breakNow(barrel, { 7, 0, 0 }) end)";
    assert_survives(script, &[], "7@36");
}

#[test]
fn closures_keep_the_variables_that_they_share() {
    let script = "sunder.on('start', function()
        local left, isDefused, beat = 3, false, nil
        local function step()
            left -= 1
            if left > 0 then sunder.after(8 / 60, step) else note(isDefused and 'dud' or 'bang') end
        end
        sunder.after(8 / 60, step)
        sunder.after(22 / 60, function() isDefused = true end)
        beat = sunder.every(13 / 60, function() note(left); if left == 0 then beat:cancel() end end)
    end)";
    assert_survives(script, &[], "2@13 dud@24 0@26");
}

#[test]
fn a_closure_shares_what_a_top_level_made_with_the_handlers_that_it_makes_again() {
    let script = "local isOpen = false
        local function door(name, delay)
            local own, isArmed = { isOpen = false }, false
            sunder.on('start', function()
                sunder.after(delay / 60, function() own.isOpen, isArmed, isOpen = true, true, true end)
            end)
            sunder.after(38 / 60, function() note(`{name} {own.isOpen} {isArmed} {isOpen}`) end)
        end
        door('soon', 35)
        door('never', 99)";
    assert_survives(script, &[], "soon true true true@38 never false false true@38");
}

#[test]
fn objects_callbacks_modules_and_other_mods_come_back() {
    let script = "Bomb = {}
        Bomb.__index = Bomb
        function Bomb:light(done) sunder.after(self.delay, function() done(self:shout()) end) end
        function Bomb:shout() return require('words').loud(self.word) end
        sunder.on('start', function()
            local bank, floor, turn = sunder.use('bank'), math.floor, sunder.rotation { yaw = 0 }
            local bomb = setmetatable({ delay = 0.5, word = 'bang' }, Bomb)
            bomb:light(function(word) note(word .. bank.double(floor(2.5)) .. turn.w) end)
            local once
            once = sunder.on('m:late', function(e) note(e.data); once:cancel() end)
        end)
        sunder.every(17 / 60, function() sunder.emit('late', 'heard') end)";
    let files = [
        ("mods/m/words.lua", "return { loud = string.upper }"),
        ("mods/m/mod.ron", r#"(id: "m", version: "1.0.0", depends: ["bank"])"#),
        ("mods/bank/mod.ron", r#"(id: "bank", version: "1.0.0")"#),
        ("mods/bank/main.lua", "sunder.provide { double = function(n) return 2 * n end }"),
    ];
    assert_survives(script, &files, "heard@17 BANG41@30");
}

#[test]
fn so_do_the_timers_of_a_guarded_top_level_and_of_a_behavior_whose_part_has_died() {
    let script = "local once = sunder.keep('once')
        if not once.done then
            once.done = true
            local words = { 'guarded' }
            sunder.after(25 / 60, function() note(words[1]) end)
        end
        sunder.on('m:said', function(e) note(e.data) end)
        local mine = sunder.spawn { parts = { { section = 'mine' } } }
        sunder.after(5 / 60, function() sunder.despawn(mine) end)";
    let behavior = "return function(_, _, state)
        local function say(word) sunder.emit('said', word) end
        sunder.after(15 / 60, function() say('declared') end)
        return { destroyed = function() state.word = 'dead'; sunder.after(0.5, function() say(state.word) end) end }
    end";
    let content = r#"[Behavior(id: "mine", script: "mine.lua"), Section(id: "mine", behavior: "mine")]"#;
    let files = [("mods/m/mine.lua", behavior), ("mods/m/content/mine.ron", content)];
    assert_survives(script, &files, "declared@15 guarded@25 dead@35");
}

#[test]
fn after_an_edit_a_closure_keeps_its_code_and_calls_the_new_functions_of_the_top_level() {
    let script = "local function word() return 'old' end
        local function gone() return 'kept' end
        sunder.on('start', function() sunder.after(0.5, function() note(word() .. gone()); error('here') end) end)";
    let sandbox = Sandbox::playing(&[NOTE, script].concat());
    sandbox.ok("run m --headless --save a.save");
    sandbox.edit("mods/m/play.lua", "'old' end", "'new' end\n\n");
    sandbox.edit("mods/m/play.lua", "local function gone() return 'kept' end", "");
    let ran = sandbox.exits(1, "run --headless --load a.save --ticks 30 --json").logs(&["here", "m/play.lua:7"]);
    assert_eq!(ran.json()["hud"]["m:log"], "newkept@30");
}

#[test]
fn check_and_test_tell_of_a_timer_that_a_save_would_lose() {
    let main = "local function wait(seconds)
            local waiting = coroutine.running()
            sunder.after(seconds, function() coroutine.resume(waiting) end)
            coroutine.yield()
        end
        sunder.on('start', function() coroutine.wrap(function() wait(0.1) end)() end)";
    let sandbox = Sandbox::new();
    sandbox.add_mod("m", "", &[("main.lua", main), ("tests/t.lua", "test('it', function() step(60) end)")]);
    sandbox.ok("check").prints(&["1 warning"]).logs(&["a save cannot keep", "m/main.lua:3"]);
    sandbox.ok("test m").logs(&["a save cannot keep this timer", "`waiting`", "m/main.lua:3"]);

    sandbox.write("mods/m/main.lua", "sunder.on('start', function(e) sunder.after(9, function() print(e) end) end)");
    assert_eq!(sandbox.ok("check").stderr + &sandbox.ok("test m").stderr, "");
    sandbox.edit("mods/m/main.lua", "sunder", &format!("local _ = {}{}\nsunder", "{".repeat(201), "}".repeat(201)));
    sandbox.ok("check").logs(&["cannot keep the closures of this file"]);
    sandbox.ok("test m").logs(&["too intricate"]);
}
