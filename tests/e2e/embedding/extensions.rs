//! A game's own kinds, damage models and Lua functions.

use bevy::prelude::*;
use sunder::prelude::*;
use sunder::{Call, Price};

use super::Game;
use crate::sandbox::Sandbox;

sunder::record! {
    /// A game's kind.
    struct LootTable("a loot table") {
        /// Its name.
        id: sunder::Name,
        /// Its worth.
        gold: u32 = 1; in 1..=1000,
    }
}

#[derive(Resource, Default)]
struct Notes(Vec<String>);

fn extensions() -> Extensions {
    Extensions::default()
        .kind::<LootTable>("LootTable")
        .damage_model("halved", 100.0, |_, hit| Price { cost: hit.amount / 2.0, left: None })
        .function("note", |call: &mut Call, (text, times): (sunder::Name, Option<u32>)| {
            let note = format!("{}: {}", call.caller(), text.repeat(times.unwrap_or(1) as usize));
            call.queue(move |world| world.get_resource_or_init::<Notes>().0.push(note));
            Ok(text.len() as u32)
        })
        .function("remove", |call: &mut Call, (body,): (BodyId,)| {
            call.sim_mut()?.despawn(body);
            Ok(body)
        })
}

/// Mods that load in the order given.
fn load(mods: &[(&str, &[(&str, &str)])]) -> (Sandbox, Loaded) {
    let sandbox = Sandbox::new();
    mods.iter().for_each(|(id, files)| sandbox.add_mod(id, "", files));
    let loaded = extensions().load(&Search { paths: vec![sandbox.path("mods")], ..default() });
    (sandbox, loaded)
}

fn told(loaded: &Loaded) -> String {
    loaded.diagnostics.iter().map(|problem| problem.render(false) + "\n").collect()
}

#[test]
fn a_games_kind_merges_like_any_other() {
    let first = r#"[LootTable(id: "won", gold: 2), LootTable(id: "heir", extends: "won"), LootTable(id: "gone"),
        LootTable(id: "patched", gold: 5)]"#;
    let second = r#"[LootTable(id: "won", gold: 3), Remove(kind: "lootTable", id: "gone"),
        Patch(kind: "lootTable", id: "patched", multiply: {"gold": 4})]"#;
    let data = r#"sunder.define("lootTable", { id = "made", gold = sunder.definition("lootTable", "patched").gold + 1 })
        sunder.patch("lootTable", "won", { gold = 7 })"#;
    let (_folder, loaded) =
        load(&[("a", &[("content/a.ron", first)]), ("b", &[("content/b.ron", second), ("data.lua", data)])]);
    assert_eq!(told(&loaded), "");
    let all: Vec<_> = loaded.catalog.all::<LootTable>().map(|loot| (&*loot.id, loot.gold)).collect();
    assert_eq!(all, [("heir", 7), ("made", 21), ("patched", 20), ("won", 7)]);
    assert!(loaded.catalog.get::<LootTable>("gone").is_none());
}

#[test]
fn its_mistakes_get_the_usual_errors() {
    let content = "[\nLootTable(id: \"a\", golt: 2),\nLootTable(id: \"b\", gold: 0),\nLootTabel(id: \"c\"),\n\
        Patch(kind: \"lootTable\", id: \"nothing\", set: {\"gold\": 1}),\nDamageModel(id: \"d\", native: \"halvd\"),\n\
        DamageModel(id: \"e\"),\n]";
    let told = told(&load(&[("m", &[("content/m.ron", content)])]).1);
    for expected in [
        "a lootTable has no field `golt`",
        "m/content/m.ron:2",
        "did you mean `gold`?",
        "`gold` must be a whole number from 1 to 1000",
        "did you mean `LootTable`?",
        "there is no lootTable `nothing` to patch",
        "did you mean `halved`?",
        "a damage model needs the field `script`",
    ] {
        assert!(told.contains(expected), "{expected} is not in\n{told}");
    }
}

#[test]
fn names_that_cannot_be_used_fail_the_load() {
    let nothing = |_: &mut Call, (): ()| Ok(());
    let price = |_: &Sim, _: &sunder::events::BeforeDamage| Price { cost: 0.0, left: None };
    for extensions in [
        Extensions::default().kind::<LootTable>("Material"),
        Extensions::default().kind::<LootTable>("loot table"),
        extensions().kind::<LootTable>("Other"),
        extensions().function("note", nothing),
        extensions().function("2fast", nothing),
        extensions().damage_model("energy", 1.0, price),
    ] {
        let loaded = extensions.load(&Search::default());
        assert!(loaded.failed() && told(&loaded).contains("the game cannot add"), "{}", told(&loaded));
    }
}

#[test]
fn a_model_in_rust_prices_hits_after_the_hooks_and_mods_can_change_it() {
    let content = r#"[DamageModel(id: "tough", extends: "halved", health: 400),
        DamageModel(id: "scripted", extends: "halved", script: "model.lua")]"#;
    let hook = r#"sunder.on("beforeDamage", function(e) e.amount = e.amount + 10 end)"#;
    let files = [("content/m.ron", content), ("main.lua", hook), ("model.lua", "return function() return 1 end")];
    let (_folder, loaded) = load(&[("m", &files)]);
    let mut game = Game::with(&loaded, |_| {});
    for (x, model, left) in [(0.0, "halved", 75.0), (5.0, "tough", 375.0), (10.0, "scripted", 99.0)] {
        let body = Breakable::shape(Shape::sphere(1.0), "wood").model(model);
        let entity = game.spawn((body, Transform::from_xyz(x, 0.0, 0.0)));
        game.ticks(1);
        game.damage(entity, 40.0);
        assert_eq!(game.sim().health(game.get::<SunderBody>(entity).id().into()), left, "{model}");
    }
}

#[test]
fn a_function_reaches_the_simulation_and_the_games_world() {
    let script = r#"
        assert(sunder.game.note("top") == 3)
        local body = sunder.spawn { shape = { sphere = 1 } }
        sunder.after(0, function()
            assert(sunder.game.remove(body) == body and not body.alive)
            sunder.game.note("ha", 2)
        end)"#;
    let (_folder, loaded) = load(&[("m", &[("main.lua", script)])]);
    let mut game = Game::with(&loaded, |_| {});
    game.ticks(3);
    assert_eq!(game.heard().problems, [""; 0]);
    assert_eq!(game.app.world().resource::<Notes>().0, ["m: top", "m: haha"]);
}

#[test]
fn a_wrong_call_is_an_error_of_its_line() {
    let hook = r#"sunder.on("beforeDamage", function(e) sunder.game.remove(e.body) end)
        sunder.damage(sunder.spawn { shape = { sphere = 1 }, health = 5 }, 1)"#;
    for (script, expected) in [
        ("sunder.game.note(1)", "sunder.game.note: `#1` must be a string, not 1"),
        ("sunder.game.note()", "the argument `#1` is nil"),
        ("sunder.game.note('a', 1, 2)", "it takes 2 of the 3 arguments given"),
        ("sunder.game.nite('a')", "did you mean `note`?"),
        (hook, "cannot change the world"),
    ] {
        let (_folder, loaded) = load(&[("m", &[("main.lua", script)])]);
        let mut game = Game::with(&loaded, |_| {});
        game.ticks(2);
        let told = game.heard().problems.concat();
        assert!(told.contains(expected) && told.contains("m/main.lua:1"), "{expected} is not in\n{told}");
    }
}
