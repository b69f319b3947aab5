//! The console.

use crate::fixture::{Mods, SCENARIO, assert_has};

#[test]
fn lines_run_in_the_scenarios_mod_and_keep_their_globals() {
    let mut game = Mods::new(&[SCENARIO, ("m/scene.lua", "score = 3"), ("z/main.lua", "")]).play();
    assert_eq!(game.eval("sunder.mod, sunder.scenario, score"), "m\tscene\t3");
    assert_eq!(game.eval("t = { 1, 'two', b = { v = vector.one }, a = true }; t.me = t"), "");
    game.save("m/scene.lua", "score = 4").unwrap();
    assert_eq!(game.eval("t, score"), "{ 1, \"two\", a = true, b = { v = (1, 1, 1) }, me = {...} }\t4");
    assert_eq!(game.eval("print('a', 1) return 2"), "a\t1\n2");
}

#[test]
fn errors_come_back_as_text_and_are_not_problems() {
    let mut game = Mods::new(&[("m/main.lua", "")]).play();
    assert_has(&game.console("sunder.spwan()").unwrap_err(), &["did you mean `spawn`"]);
    assert_has(&game.console("if 1 != 2 then end").unwrap_err(), &["~="]);
    assert_has(&game.console("print('before') while true do end").unwrap_err(), &["before", "budget"]);
    assert_eq!((game.eval("1 + 1"), game.problems()), ("2".into(), String::new()));
}
