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

#[test]
fn the_variables_of_a_function_that_a_top_level_called_go_on() {
    let countdown = "local function countdown(n, done)
            local beat
            beat = sunder.every(4 / 60, function() n -= 1; if n == 0 then beat:cancel(); done() end end)
        end
        countdown(8, function() note('zero') end)";
    assert_survives(countdown, &[], "zero@32");
    let debounce = "local function debounce(f, seconds)
            local is = { busy = false }
            return function()
                if not is.busy then is.busy = true; f(); sunder.after(seconds, function() is.busy = false end) end
            end
        end
        local ring = debounce(function() note('ring') end, 15.5 / 60)
        sunder.every(3 / 60, function() ring() end)";
    assert_survives(debounce, &[], "ring@3 ring@21 ring@39");
}

#[test]
fn so_do_those_of_a_behavior_while_its_parameters_follow_an_edit() {
    let sandbox = Sandbox::playing("sunder.spawn { parts = { { section = 'gun' } }, static = true }");
    let gun = "return function(_, params)
            local fired = 0
            return { tick = function() fired += 1; sunder.hud('gun', `{fired} of {params.rounds}`) end }
        end";
    sandbox.write("mods/m/gun.lua", gun);
    let content = r#"[Behavior(id: "g", script: "gun.lua", params: (rounds: (type: "number", default: 1))), Section(id: "gun", behavior: "g", params: (rounds: 50))]"#;
    sandbox.write("mods/m/content/c.ron", content);
    sandbox.ok("run m --headless --ticks 10 --save a.save");
    assert_eq!(load(&sandbox, 10)["hud"]["m:gun"], "20 of 50");
    sandbox.edit("mods/m/content/c.ron", "50", "70");
    assert_eq!(sandbox.json("run --headless --load a.save --ticks 10")["hud"]["m:gun"], "30 of 70");
}

#[test]
fn a_table_that_has_left_storage_is_not_taken_for_the_one_in_its_place() {
    let script =
        "local state = sunder.keep('q', { jobs = { { name = 'first' }, { name = 'second' } }, round = { score = 0 } })
        sunder.after(5 / 60, function()
            local job, round = table.remove(state.jobs, 1), state.round
            round.score, state.round = 7, { score = 0 }
            sunder.after(0.5, function() note(`{job.name} {round.score} {round == state.round}`) end)
        end)";
    assert_survives(script, &[], "first 7 false@35");
}

#[test]
fn a_timer_that_only_the_first_run_makes_keeps_tables_of_any_size() {
    let script = "local grid = table.create(300000, 1)
        if not sunder.loading then sunder.after(0.5, function() note(#grid) end) end";
    assert_survives(script, &[], "300000@30");
}

#[test]
fn a_coroutine_that_a_top_level_started_is_not_silently_started_again() {
    let sandbox = Sandbox::playing(
        "local function script(body)
            local thread = coroutine.create(body)
            local function step() sunder.after(select(2, coroutine.resume(thread)), step) end
            step()
        end
        script(function() while true do coroutine.yield(0.1) end end)",
    );
    sandbox.ok("run m --headless --ticks 8 --save a.save").logs(&["`thread`, which is or holds a coroutine"]);
}

#[test]
fn a_table_is_known_by_its_place_and_not_by_a_local_that_pointed_to_it() {
    let script = "local state, levels = sunder.keep('q', { level = 1 }), { { name = 'one' }, { name = 'two' } }
        local current = levels[state.level]
        sunder.on('start', function() note(current.name) end)
        sunder.after(5 / 60, function()
            local done = levels[state.level]
            state.level += 1
            sunder.after(0.5, function() note(`{done.name} {done == levels[1]}`) end)
        end)";
    assert_survives(script, &[], "one@0 one true@35");
}

#[test]
fn however_a_top_level_holds_its_storage_it_still_holds_it_after_a_load() {
    let renewing = "local function renew() state = table.clone(state); sunder.storage.s = state end; renew(); sunder.every(0.1, renew)";
    for (holding, stored) in [
        ("local state = sunder.storage; state.n = state.n or 0", "sunder.storage"),
        ("local state = sunder.keep('s', { n = 0 })", "sunder.storage.s"),
        ("local state = table.clone(sunder.storage.s or { n = 0 }); sunder.storage.s = state", "sunder.storage.s"),
        (&format!("local state = sunder.storage.s or {{ n = 0 }}; {renewing}"), "sunder.storage.s"),
    ] {
        let counting =
            format!("{holding}\nsunder.on('tick', function() state.n += 1; sunder.hud('n', {stored}.n) end)");
        for script in [format!("do {counting} end"), counting] {
            let sandbox = Sandbox::playing(&script);
            sandbox.ok("run m --headless --ticks 10 --save a.save");
            assert_eq!([(); 3].map(|()| load(&sandbox, 10)["hud"]["m:n"].clone()), ["20", "30", "40"], "{script}");
        }
    }
}

#[test]
fn a_mod_that_is_added_to_a_save_can_register_with_one_that_was_in_it() {
    let sandbox = Sandbox::playing("");
    let registry = "do
        local names = {}
        sunder.provide { add = function(name) table.insert(names, name) end }
        sunder.after(0.1, function() table.insert(names, 'own') end)
        sunder.on('tick', function() sunder.hud('first', names[1]) end)
    end";
    sandbox.add_mod("registry", "", &[("main.lua", registry)]);
    sandbox.ok("run m --headless --ticks 10 --save a.save");
    sandbox.write("mods/new/mod.ron", r#"(id: "new", version: "1.0.0", depends: ["registry"])"#);
    sandbox.write("mods/new/main.lua", "sunder.use('registry').add('new')");
    assert_eq!([(); 2].map(|()| load(&sandbox, 1)["hud"]["registry:first"].clone()), ["new"; 2]);
}
