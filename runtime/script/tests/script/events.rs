//! Handlers, filters, timers and hooks.

use crate::fixture::{Mods, assert_has, check, play};

#[test]
fn an_event_reaches_every_mod_in_load_order_before_the_next() {
    let relay = |id| format!("sunder.on('m:ping', function(e) sunder.emit('heard', '{id}' .. e.n); e.n = 0 end)");
    check(
        &[("a/main.lua", &relay("a")), ("z/main.lua", &relay("z"))],
        "local log, data = {}, { n = 1 }
        for _, id in { 'a', 'z' } do sunder.on(id .. ':heard', function(e) table.insert(log, e.data) end) end
        sunder.emit('ping', data)
        data.n = 2
        sunder.emit('ping', data)
        assert(#log == 0)
        step()
        assert(table.concat(log, ' ') == 'a1 z1 a2 z2')",
    );
}

#[test]
fn an_event_names_its_cause() {
    check(
        &[],
        "local ids = {}
        sunder.on('damage', function(e) ids.damage = e.id end)
        sunder.on('break', function(e) ids.cause, ids.name = e.cause, e.event end)
        sunder.damage(sunder.spawn(cube { health = 1 }), 5)
        step()
        assert(ids.damage and ids.damage == ids.cause and ids.name == 'break')",
    );
}

#[test]
fn filters_pass_only_equal_fields_and_are_checked() {
    check(
        &[],
        "local a, b = sunder.spawn(cube { health = 9 }), sunder.spawn(cube { health = 9, position = { 3, 0, 0 } })
        local log = ''
        sunder.on('damage', { body = b, kind = 'script' }, function() log ..= 'b' end)
        sunder.on('damage', function() log ..= '.' end)
        sunder.on('damage', { kind = 'blast' }, function() log ..= '!' end)
        sunder.on('m:note', { who = a }, function() log ..= 'a' end)
        sunder.damage(a, 1); sunder.damage(b, 1)
        sunder.emit('note', { who = b }); sunder.emit('note', { who = a })
        step()
        assert(log == '.b.a', log)
        fails('did you mean `jointBreak`', sunder.on, 'joint_break', print)
        fails('m:score', sunder.on, 'score', print)
        fails('did you mean `target`', sunder.on, 'break', { targt = a }, print)
        fails('did you mean `blast`', sunder.on, 'damage', { kind = 'blats' }, print)
        fails('must be a handle', sunder.on, 'damage', { body = 'crate' }, print)
        fails('must be a function', sunder.on, 'damage', {})
        fails('not an event of the mod', sunder.emit, 'other:score')",
    );
}

#[test]
fn timers_fire_on_their_tick_without_drift_until_cancelled() {
    check(
        &[],
        "local at, count = {}, 0
        sunder.after(0, function() table.insert(at, sunder.tick()) end)
        sunder.after(0.5, function() table.insert(at, sunder.tick()) end)
        sunder.after(0.1, error):cancel()
        local timer = sunder.every(0.025, function() count += 1 end)
        step(60)
        assert(table.concat(at, ' ') == '1 30' and count == 40 and sunder.time() == 1 and timer.alive, count)
        timer:cancel()
        step(10)
        assert(count == 40 and not timer.alive)",
    );
}

#[test]
fn hooks_chain_and_may_read_and_emit_but_not_write() {
    check(
        &[("a/main.lua", "sunder.on('beforeDamage', function(hit) hit.amount -= 10 end)")],
        "local box, told = sunder.spawn(cube { health = 100 }), nil
        sunder.on('m:seen', function(e) told = e.health end)
        sunder.on('beforeDamage', function(hit)
            hit.amount /= 2
            sunder.emit('seen', { health = sunder.health(hit.target) })
            fails('cannot change the world', sunder.damage, box, 1)
            fails('cannot change the world', function() box.position = vector.one end)
        end)
        near(sunder.damage(box, 50), 20)
        step()
        assert(told == 100)",
    );
}

#[test]
fn a_hook_that_fails_leaves_the_hit_unchanged() {
    for body in ["hit.amount = 0; error('no')", "hit.amount = 0 / 0", "hit.amount = 0; while true do end"] {
        let mut game = play(&format!("sunder.on('beforeDamage', function(hit) {body} end)"));
        game.save("z/main.lua", "").unwrap();
        assert_eq!(game.eval("sunder.damage(sunder.spawn { shape = { sphere = 1 }, health = 9 }, 4)"), "4");
        assert_has(&game.problems(), &["m/main.lua:1"]);
    }
}

#[test]
fn actions_are_bound_pressed_and_heard() {
    check(
        &[],
        "local heard
        sunder.bind('fire', 'space')
        sunder.on('action', { action = 'fire' }, function(e) heard = e.pressed end)
        sunder.press('fire', true)
        step()
        assert(heard and sunder.pressed('fire') and sunder.aim() == nil)",
    );
}

#[test]
fn each_mod_has_its_own_hud_ids() {
    let game =
        Mods::new(&[("a/main.lua", "sunder.hud('score', 1)"), ("b/main.lua", "sunder.hud('score', 'two')")]).play();
    let lines: Vec<_> = game.world.sim().show().hud.values().map(|(text, _)| &**text).collect();
    assert_eq!(lines, ["1", "two"]);
}

#[test]
fn the_profile_counts_calls_by_handler() {
    let mut game = play("\nsunder.on('tick', function() end)");
    game.host.set_profiling(true);
    game.step(7);
    let row = game.host.profile().into_iter().find(|row| row.handler == "tick main.lua:2").unwrap();
    assert_eq!((&*row.mod_id, row.calls), ("m", 7));
    assert!(game.host.memory()[0].1 > 10_000);
}
