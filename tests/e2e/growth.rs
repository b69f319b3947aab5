//! Long runs stay flat, and large ones can be saved.

use crate::sandbox::Sandbox;

/// Each tick, 400 bodies are made and as many end. Some of them touch, hang on joints, break and have handlers.
#[cfg(target_os = "linux")]
#[test]
fn a_million_bodies_are_made_and_ended_in_flat_memory() {
    use std::io::{BufRead, BufReader};

    let script = "local floor = sunder.spawn { shape = { box = { 900, 1, 9 } }, position = { 400, -0.5, 0 }, static = true }
        local made = 0
        sunder.on('tick', function(e)
            for _, body in sunder.bodies() do if body ~= floor then sunder.despawn(body) end end
            for i = 1, 400 do
                local position = { 2 * i, i % 10 == 0 and 0.2 or 5, 0 }
                local ball = sunder.spawn { name = `b{made + i}`, shape = { sphere = 0.2 }, position = position }
                if i % 20 == 0 then sunder.on('break', { target = ball }, function() end) end
                if i % 50 == 0 then sunder.joint { type = 'rope', a = floor, b = ball } end
                if i == 7 and e.tick % 10 == 0 then sunder.breakNow(ball) end
                if i % 100 == 0 then sunder.damage(ball, 1); sunder.prop(ball.parts[1], 'hat', { shape = { sphere = 1 } }) end
            end
            made += 400
            if made % 100000 == 0 then print('made', made) end
        end)";
    let sandbox = Sandbox::playing(script);
    let mut run = sandbox.command("run m --headless --ticks 2600 --threads 1");
    let mut child = run.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let log = BufReader::new(child.stderr.take().unwrap());
    let resident = |line: String| {
        assert!(line.contains("made"), "{line}");
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok())
    };
    let kilobytes: Vec<_> = log.lines().map(Result::unwrap).map(resident).collect();
    assert!(child.wait().unwrap().success());
    // The history of causes is full by the second sample. Ten bytes a body would be 8 MB more.
    assert!(kilobytes[9].unwrap() < kilobytes[1].unwrap() + 8_000, "{kilobytes:?}");
}

#[test]
fn a_handler_ends_with_the_handle_in_its_filter_and_not_before_its_last_event() {
    let tests = "local BALL = { shape = { sphere = 0.2 }, health = 9, static = true }
        test('there is no end to them', function()
            sunder.on('tick', function()
                for _ = 1, 50 do
                    local ball = sunder.spawn(BALL)
                    sunder.on('break', { target = ball }, print)
                    sunder.on('heal', { part = ball.parts[1] }, print)
                    sunder.on('damage', { source = ball }, print)
                    sunder.on('m:thing', { body = ball }, print)
                    sunder.despawn(ball)
                end
            end)
            step(1100)
        end)
        test('the last events are heard', function()
            local ball, heard = sunder.spawn(BALL), {}
            local function hear(e) table.insert(heard, e.event) end
            local ends = { sunder.on('break', { target = ball }, hear), sunder.on('destroyed', { body = ball }, hear) }
            sunder.breakNow(ball)
            step()
            assert(table.concat(heard, ' ') == 'break destroyed' and not ends[1].alive and not ends[2].alive)
            assert(not sunder.on('damage', { body = ball }, hear).alive)
        end)
        test('a source and the event of a mod can name the dead', function()
            local gun, heard = sunder.spawn { shape = { sphere = 1 }, position = { -30, 9, 0 } }, {}
            local function hear(e) table.insert(heard, e.event) end
            sunder.spawn(BALL)
            sunder.on('damage', { source = gun }, hear)
            sunder.on('m:mourn', { body = gun }, hear)
            sunder.fire { position = { -20, 0, 0 }, velocity = { 100, 0, 0 }, damage = 1, source = gun }
            sunder.despawn(gun)
            step(30)
            sunder.emit('mourn', { body = gun })
            step()
            assert(table.concat(heard, ' ') == 'damage m:mourn')
        end)";
    let sandbox = Sandbox::new();
    sandbox.add_mod("m", "", &[("tests/t.lua", tests)]);
    sandbox.ok("test m").prints(&["3 passed"]);
}

#[test]
fn among_ten_thousand_filters_each_event_finds_its_own() {
    let script = "local heard = 0
        for i = 1, 10000 do
            sunder.on('m:hit', { name = `c{i}`, kind = 'blast' }, function(e) assert(e.i == i); heard += 1 end)
            if i % 2 == 0 then sunder.on('m:hit', { i = i - 0.5 }, error) end
        end
        sunder.on('m:hit', { zero = 0, at = vector.zero }, function() heard += 1 end)
        sunder.on('tick', function(e)
            for i = 1000 * e.tick - 999, 1000 * e.tick do
                sunder.emit('hit', { kind = 'blast', name = `c{i}`, i = i, zero = -0, at = -vector.zero })
            end
        end)
        sunder.on('m:hit', function() sunder.hud('heard', heard) end)";
    assert_eq!(Sandbox::playing(script).json("run m --headless")["hud"]["m:heard"], "20000");
}

/// Each takes most of a mod's 256 MB, and its top level builds it again in a load.
#[test]
fn whatever_storage_a_mod_can_hold_is_saved_and_comes_back() {
    for (build, probe, expected) in [
        ("for i = 1, 1500000 do all[i] = { n = i } end", "#all + all[1234567].n", "2734567"),
        ("all = table.create(12000000, 1.5); all[1] = nil", "all[12000000]", "1.5"),
        ("all = { buffer.create(200 * 2 ^ 20) }", "buffer.len(all[1])", "209715200"),
    ] {
        let sandbox = Sandbox::playing(&format!(
            "local function build() local all = {{}}; {build}; return all end
             local all = sunder.keep('all', build())
             sunder.on('tick', function() for _ = 1, 10 do local _ = buffer.create(2 ^ 20) end; sunder.hud('probe', {probe}) end)"
        ));
        let saved = sandbox.json("run m --headless --ticks 20 --save a.save");
        let loaded = sandbox.json("run --headless --load a.save --ticks 20");
        assert_eq!([&saved["hud"]["m:probe"], &loaded["hud"]["m:probe"]], [expected; 2]);
    }
}
