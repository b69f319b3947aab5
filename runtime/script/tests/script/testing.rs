//! The runner of mods' own tests.

use crate::fixture::{Mods, SCENARIO, assert_has, check, shown};

const TESTS: &str = "test('passes', function() sunder.spawn { shape = { sphere = 1 } }; leak = true; step(2) end)
    test('is fresh', function() assert(#sunder.bodies() == 0 and leak == nil and sunder.tick() == 0 and started) end)
    test('misses', function() near(1, 2, 0.5) end)
    test('is not a number', function() near(0 / 0, 0, math.huge) end)
    test('has a bad handler', function() sunder.on('tick', function() error('inside') end); step(5) end)
    test('never ends', function() while true do step(10000) end end)
    test('steps in a handler', function() sunder.after(0, step); step() end)
    test('yields', coroutine.yield)";

#[test]
fn each_test_has_a_fresh_world_and_fails_for_its_own_reason() {
    let results = Mods::new(&[("m/main.lua", "started = true"), ("m/tests/all.lua", TESTS)]).test(None);
    let wanted = [
        "",
        "",
        "m/tests/all.lua:3: near: 1 is not within 0.5 of 2",
        "NaN is not within",
        "m/tests/all.lua:5: inside",
        "limit of 36000 ticks",
        "only a test can let time pass",
        "yields by itself",
    ];
    assert_eq!(results.len(), wanted.len());
    for (result, wanted) in results.iter().zip(wanted) {
        assert_eq!(result.problems.len(), usize::from(!wanted.is_empty()), "{}", shown(&result.problems));
        assert_has(&shown(&result.problems), &[wanted]);
    }
}

#[test]
fn a_filter_picks_tests_and_a_broken_file_is_a_failure() {
    let mods = Mods::new(&[("m/tests/all.lua", TESTS), ("m/tests/broken.lua", "test(")]);
    let seen: Vec<_> = mods.test(Some("pass")).into_iter().map(|own| (own.name, own.problems.len())).collect();
    assert_eq!(seen, [("passes".into(), 0), ("(loading)".into(), 1)]);
}

#[test]
fn a_test_can_stage_a_scenario() {
    check(
        &[SCENARIO, ("m/scene.lua", "sunder.spawn { name = sunder.scenario, shape = { sphere = 1 } }")],
        "fails('did you mean `scene`', scenario, 'scnee')
        scenario('scene')
        assert(sunder.find('scene'))",
    );
}
