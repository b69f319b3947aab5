//! The slips that people make, and the remedy that each is given.

use crate::fixture::{Mods, assert_has, play};

#[test]
fn each_has_its_line_and_a_remedy() {
    let mistakes = [
        ("body.position.y = 3", "a vector cannot be changed"),
        ("print(body.position[1])", "`x`, `y` and `z`"),
        ("print(body.velocity:length())", "vector.magnitude"),
        ("print('at ' .. body.position)", "tostring"),
        ("print('hit ' .. body)", "tostring"),
        ("print(string.format('%s', body))", "tostring"),
        ("for key in pairs(body) do end", "a handle is not a table"),
        ("print(vector(1, 2, 3))", "vector.create"),
        ("print(Vector3.new(1, 2, 3))", "vector.create"),
        ("wait(1)", "sunder.after"),
        ("coroutine.yield()", "sunder.after"),
        ("spawn { shape = { sphere = 1 } }", "did you mean `sunder.spawn`?"),
        ("print(sunder.find('nobody').position)", "gives nil when it finds nothing"),
        ("body:damage(3)", "call `sunder.damage`"),
        ("body.owner = 3", "with the handle as its key"),
        ("body.positon = { 0, 0, 0 }", "did you mean `position`?"),
        ("sunder.despawn(sunder.every(1, print))", "subscription:cancel()"),
        ("sunder.on('break', print, print)", "a table of fields"),
        ("error({ code = 1 })", "a table was thrown"),
    ];
    for (line, remedy) in mistakes {
        let main =
            format!("local body = sunder.spawn {{ shape = {{ sphere = 1 }} }}\nsunder.after(0, function() {line} end)");
        let mut game = play(&main);
        game.step(1);
        assert_has(&game.problems(), &["m/main.lua:2", remedy]);
    }
}

#[test]
fn a_misspelt_mod_in_an_events_name_is_warned_of_and_an_absent_one_is_not() {
    let main = "sunder.on('seige:score', print); sunder.on('weather:rain', print); sunder.on('siege:score', print)";
    let problems = Mods::new(&[("siege/main.lua", main)]).play().problems();
    assert_eq!(problems.lines().count(), 1, "{problems}");
    assert_has(&problems, &["siege/main.lua:1", "`seige:score` will not be heard", "did you mean `siege`?"]);
}
