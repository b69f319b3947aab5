//! What a mod that is wrong can and cannot do to the rest.

use sunder_script::limits::{FAILURES, OVERRUNS};

use crate::fixture::{Mods, assert_has, check, play};

const COUNTER: &str = "sunder.storage.n = 0; sunder.on('tick', function() sunder.storage.n += 1 end)";

#[test]
fn a_handler_that_throws_is_reported_once_and_switched_off() {
    let mut game = play(
        "calls = 0
        local function inner(e) return e.nothing.here end
        sunder.on('tick', function(e) calls += 1; inner(e) end)",
    );
    game.step(30);
    let problems = game.host.take_problems();
    assert_eq!(problems.iter().map(|problem| problem.is_error()).collect::<Vec<_>>(), [true, false]);
    assert_has(&problems[0].render(false), &["m/main.lua:2", "attempt to index nil", "traceback", "m/main.lua:3"]);
    assert_eq!(game.eval("calls"), FAILURES.to_string());
}

#[test]
fn loops_are_stopped_while_the_mod_and_its_neighbours_go_on() {
    let loops = [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(error, function() while true do end end) end",
        "coroutine.resume(coroutine.create(function() while true do end end))",
        "string.find(string.rep('a', 300), string.rep('a*', 30) .. 'b')",
        "local text = string.rep('a', 1e7); while true do string.find(text, 'b', 1, true) end",
        "local list = table.create(1e6, 0); while true do table.insert(list, 1, 0) end",
        "table.move({}, 1, 2e9, 1)",
        "while true do sunder.bodies() end",
    ];
    for body in loops {
        let main = format!("loops = 0; sunder.on('tick', function() loops += 1; {body} end); {COUNTER}");
        let mut game = Mods::new(&[("a/main.lua", COUNTER), ("m/main.lua", &main)]).play();
        game.step(5);
        let problems = game.problems();
        assert_has(&problems, &["m/main.lua:1", "5 million steps", "switched off"]);
        assert_eq!(problems.lines().count(), 2, "{body}: {problems}");
        assert_eq!(game.eval("loops, sunder.storage.n"), format!("{OVERRUNS}\t5"), "{body}");
    }
}

#[test]
fn a_loop_is_reported_with_its_callers() {
    let mut game = play("local function spin() while true do end end\nsunder.on('tick', function() spin() end)");
    game.step(1);
    assert_has(&game.host.take_problems()[0].notes[0], &["traceback", "m/main.lua:1", "m/main.lua:2"]);
}

#[test]
fn a_timer_that_renews_itself_and_then_loops_is_switched_off_too() {
    let mut game = play(
        "n = 0; local function again() n += 1; sunder.after(0, again); while true do end end; sunder.after(0, again)",
    );
    game.step(10);
    // The first timer is the top level's, and answers only for itself.
    assert_eq!(game.eval("n"), (1 + OVERRUNS).to_string());
}

#[test]
fn memory_and_recursion_are_capped() {
    let mut game = play(
        "sunder.after(0, function() local all = {}; for i = 1, 1e4 do all[i] = buffer.create(1e6) end end)
        sunder.after(0.05, function() local function deep() return 1 + deep() end; deep() end)
        sunder.after(0.1, function() survived = buffer.len(buffer.create(1e7)) end)",
    );
    game.step(10);
    assert_has(&game.problems(), &["m/main.lua:1: the mod `m` has used its 256 MB", "m/main.lua:2: stack overflow"]);
    assert_eq!(game.eval("survived"), "10000000");
}

#[test]
fn tables_that_cannot_be_copied_are_refused() {
    check(
        &[],
        "local ring, deep, wide = {}, {}, {}
        ring.next = { ring }
        for _ = 1, 100 do deep = { deep } end
        for _ = 1, 30 do wide = { wide, wide } end
        fails('`data.next[1]` contains itself', sunder.emit, 'x', ring)
        fails('nested more than', sunder.emit, 'x', deep)
        fails('limit of 100000 values', sunder.emit, 'x', wide)
        fails('limit of 2000 values', sunder.spawn, cube { userData = table.create(5000, 0) })
        fails('no item 2', sunder.emit, 'x', { 1, nil, 3 })
        fails('both items and named fields', sunder.emit, 'x', { 1, a = 2 })
        fails('not UTF-8', sunder.emit, 'x', '\\255')",
    );
}

#[test]
fn handlers_timers_and_events_are_limited() {
    check(
        &[],
        "local function flood() while true do sunder.after(99, print) end end
        fails('new handlers and timers in a tick', flood)
        step(); pcall(flood); step()
        fails('limit of 50000 handlers and timers', flood)
        fails('emitted events in a tick', function() while true do sunder.emit('x') end end)",
    );
}

#[test]
fn a_scenario_can_spawn_and_list_a_hundred_thousand_parts() {
    let mut game = play(
        "local parts = {}
        for i = 0, 99999 do
            parts[i + 1] = { shape = { box = { 1, 1, 1 } }, position = { i % 100, i // 100 % 100, i // 1e4 }, health = 9 }
        end
        total = 0
        for _, part in sunder.spawn({ parts = parts }).parts do total += part.maxHealth end",
    );
    assert_eq!(game.problems(), "");
    assert_eq!(game.eval("total"), "900000");
}

#[test]
fn the_sandbox_has_no_clock_no_disk_and_no_way_to_load_code() {
    check(
        &[("m/bytes.lua", "\u{6}\u{3}junk")],
        "for _, name in { 'os', 'io', 'loadstring', 'load', 'getfenv', 'setfenv', 'collectgarbage', 'gcinfo' } do
            assert(_G[name] == nil, name)
        end
        fails('readonly', function() string.rep = nil end)
        _G.own = 1; assert(own == 1 and rawget(_G, 'own') == 1)
        fails('Lua syntax', require, 'bytes')
        assert(getmetatable(sunder.spawn(cube())) == 'handle')
        assert(tostring({}) == 'table: 1' and tostring(print) == 'function: 2')
        assert(string.match(select(2, pcall(string.rep)), '^missing argument #1'))",
    );
    assert_has(&play("local now = os.clock()").problems(), &["sunder.time()"]);
    assert_has(&play("local v = vector.one + { 1, 2, 3 }").problems(), &["vector.create"]);
}

#[test]
fn random_numbers_depend_on_the_seed_and_the_mod_alone() {
    let draw = |id: &str, seed| {
        let mods = Mods::new(&[("a/main.lua", "math.random()"), (&format!("{id}/main.lua"), "")]);
        mods.play_with_seed(seed).eval("math.random()")
    };
    assert_eq!(draw("m", 1), draw("m", 1));
    assert_ne!(draw("m", 1), draw("m", 2));
    assert_ne!(draw("m", 1), draw("n", 1));
}

#[test]
fn the_digest_sees_values_and_not_the_order_of_insertion() {
    let digest = |main: &str| play(&format!("local s = sunder.storage; {main}")).host.digest();
    let plain = digest("s.a = { 1 }; s.b = { x = s }; s[{ 1 }] = 1; s[{ 2 }] = 2");
    assert_eq!(plain, digest("s[{ 2 }] = 2; s.gone = 1; s.b = { x = s }; s[{ 1 }] = 1; s.a = { 1 }; s.gone = nil"));
    assert_ne!(plain, digest("s.a = { 2 }; s.b = { x = s }; s[{ 1 }] = 1; s[{ 2 }] = 2"));
    assert_ne!(plain, digest("s.a = { 1 }; s.b = { x = s.a }; s[{ 1 }] = 1; s[{ 2 }] = 2"));
    assert_ne!(digest(""), digest("for _ = 1, 1e5 do s.next = {}; s = s.next end"));
}
