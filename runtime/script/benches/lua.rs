//! What crossing between Lua and Rust costs, beside mlua with nothing around it.

use std::time::Instant;

use mlua::{Function, LightUserData, Lua, Vector};
use sunder_content::{Search, load};
use sunder_script::{Host, LuaData};
use sunder_sim::{Event, Field, Rules, Simulation};

const CALLS: u32 = 1000;
/// The least of these counts.
const ROUNDS: u32 = 200;

const SCENE: &str = r#"
local crate = sunder.spawn { name = "crate", shape = { box = { 1, 1, 1 } }, static = true, health = 1e6, damageEffects = {} }
sunder.storage.hurt = function(calls)
    local damage = sunder.damage
    for _ = 1, calls do damage(crate, 1) end
end
"#;

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
}

fn least(round: impl FnMut() -> f64) -> f64 {
    std::iter::repeat_with(round).take(ROUNDS as usize).fold(f64::INFINITY, f64::min)
}

fn bare_call(lua: &Lua) -> mlua::Result<f64> {
    let damage = lua.create_function(|_, (_, amount): (LightUserData, f64)| Ok(amount))?;
    let hurt = lua.load("local damage, crate, calls = ... for _ = 1, calls do damage(crate, 1) end").into_function()?;
    Ok(least(|| nanoseconds(|| hurt.call((&damage, LightUserData(std::ptr::dangling_mut()), CALLS)).unwrap())))
}

fn bare_event(lua: &Lua, handler: &Function, event: &Event) -> mlua::Result<()> {
    let table = lua.create_table_with_capacity(0, 16)?;
    table.raw_set("event", event.what.name())?;
    table.raw_set("id", event.id as f64)?;
    table.raw_set("tick", event.tick as f64)?;
    event.what.fields(|name, field| match field {
        Field::Number(number) => table.raw_set(name, number).unwrap(),
        Field::Text(text) => table.raw_set(name, text).unwrap(),
        Field::Vector(v) => table.raw_set(name, Vector::new(v.x, v.y, v.z)).unwrap(),
        _ => table.raw_set(name, LightUserData(std::ptr::dangling_mut())).unwrap(),
    });
    handler.call(table)
}

fn main() -> mlua::Result<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("mod.ron"), r#"(id: "bench", version: "1.0.0")"#)?;
    std::fs::write(folder.path().join("main.lua"), SCENE)?;
    let loaded = load(&Search { paths: vec![folder.path().into()], ..Search::default() }, &mut LuaData);
    let mut world = Simulation::new(loaded.catalog.clone(), 0);
    let host = Host::start(world.sim_mut(), &loaded.settings, None);
    world.set_rules(host.clone());
    let lua = Lua::new();

    let call = least(|| {
        world.tick();
        nanoseconds(|| drop(host.console(world.sim_mut(), &format!("sunder.storage.hurt({CALLS})")).unwrap()))
    });
    let bare = bare_call(&lua)?;
    println!("| | Sunder, ns | Bare mlua, ns | Ratio |\n|---|---|---|---|");
    println!("| `sunder.damage` | {call:.0} | {bare:.0} | {:.1} |", call / bare);

    world.tick();
    let event =
        world.sim().delivered().iter().find(|event| event.what.name() == "damage").expect("it was hurt").clone();
    let handler: Function = lua.load("local sum = 0 return function(e) sum += e.amount end").eval()?;
    let bare = least(|| nanoseconds(|| (0..CALLS).for_each(|_| bare_event(&lua, &handler, &event).unwrap())));
    for (title, line) in [
        ("A `damage` event that nobody hears", "nil"),
        ("One that a filter rejects", r#"sunder.on("damage", { kind = "blast" }, error)"#),
        ("One that a handler hears", r#"local sum = 0 sunder.on("damage", function(e) sum += e.amount end)"#),
    ] {
        host.console(world.sim_mut(), line).unwrap();
        let time = least(|| {
            world.tick();
            nanoseconds(|| (0..CALLS).for_each(|_| host.deliver(world.sim_mut(), &event)))
        });
        println!("| {title} | {time:.0} | {bare:.0} | {:.2} |", time / bare);
    }
    assert!(host.take_problems().is_empty());
    Ok(())
}
