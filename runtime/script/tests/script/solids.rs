//! Solids under a mod's budget, and through a reload.

use crate::fixture::{Mods, assert_has, play};

#[test]
fn a_call_costs_the_cells_that_it_visits() {
    let mut game = play(
        "ground = sunder.spawn { solid = { shape = { box = { 32, 16, 32 } }, cell = 0.25 }, static = true }
        calls = {}
        sunder.on('tick', function(e)
            calls[e.tick] = 0
            while true do
                sunder.heat(ground, { 1, 1, 1 }, e.tick == 1 and 0.1 or 100, 0)
                calls[e.tick] += 1
            end
        end)",
    );
    game.step(2);
    assert_has(&game.problems(), &["budget"]);
    // Five million steps, at 8 cells each: one chunk of 4,096 and 100 steps for the call, or else 256 chunks.
    assert_eq!(game.eval("calls[1] > 7000 and calls[1] < 8200"), "true");
    assert_eq!(game.eval("calls[2]"), "38");
}

#[test]
fn a_reload_changes_the_materials_and_keeps_the_carving() {
    let materials = |core: u32, crust: u32| {
        format!(r#"[Material(id: "core", density: {core}), Material(id: "crust", density: {crust})]"#)
    };
    let main = "local layers = { { material = 'crust', thickness = 1 } }
        local solid = { shape = { box = { 4, 4, 4 } }, cell = 0.5, layers = layers }
        rock = sunder.spawn { solid = solid, material = 'core' }
        sunder.storage.gone = sunder.storage.gone or sunder.carve(rock, { 0, -2, 0 }, 1)";
    let mut game = Mods::new(&[("m/main.lua", main), ("m/content/all.ron", &materials(1000, 2000))]).play();
    game.step(2);
    game.save("m/content/all.ron", &materials(3000, 500)).unwrap();
    game.step(2);
    assert_eq!(game.eval("math.abs(rock.mass - (48 - sunder.storage.gone) * 3000 - 16 * 500) < 0.1"), "true");
    assert_eq!(game.eval("#sunder.bodies() == 1 and sunder.storage.gone > 2"), "true");
}
