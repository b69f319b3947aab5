//! What crossing between Lua and Rust costs, beside mlua with nothing around it.

use std::hint::black_box;
use std::time::Instant;

use mlua::{Function, LightUserData, Lua, Vector, VmState};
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

/// The least that each contender takes. They take turns, so that the machine's moods fall on all alike.
fn race<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..ROUNDS).fold([f64::INFINITY; N], |least, _| {
        let times = round();
        std::array::from_fn(|nth| least[nth].min(times[nth]))
    })
}

/// A loop of calls to a Rust function that does nothing, or only finds the file and line of its caller.
fn bare_calls(lua: &Lua, finds_line: bool) -> mlua::Result<impl Fn() -> f64> {
    let damage = lua.create_function(move |lua, (_, amount): (LightUserData, f64)| {
        if finds_line {
            black_box(lua.inspect_stack(1, |frame| (frame.current_line(), frame.source().source.map(|it| it.len()))));
        }
        Ok(amount)
    })?;
    let hurt = lua.load("local damage, crate, calls = ... for _ = 1, calls do damage(crate, 1) end").into_function()?;
    Ok(move || nanoseconds(|| hurt.call((&damage, LightUserData(std::ptr::dangling_mut()), CALLS)).unwrap()))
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

    let hurt = |world: &mut Simulation, calls: u32| {
        nanoseconds(|| drop(host.console(world.sim_mut(), &format!("sunder.storage.hurt({calls})")).unwrap()))
    };
    let metered = Lua::new();
    metered.set_interrupt(|_| Ok(VmState::Continue));
    let (plain, traced) = (bare_calls(&lua, false)?, bare_calls(&metered, true)?);
    let target = world.sim().find("crate").expect("the scene spawns it").into();
    let [call, line, verb, bare, floor] = race(|| {
        world.tick();
        let (call, line) = (hurt(&mut world, CALLS), hurt(&mut world, 0));
        world.tick();
        let sim = world.sim_mut();
        let verb = nanoseconds(|| (0..CALLS).for_each(|_| _ = black_box(sim.damage(&*host, target, 1.0, None))));
        [call, line, verb, plain(), traced()]
    });
    println!("| | ns | Bare mlua, ns | Ratio |\n|---|---|---|---|");
    for (title, time) in [
        // Less what compiling the console's line takes.
        ("`sunder.damage`", call - line),
        ("The verb alone, called from Rust", verb),
        ("mlua alone, with an empty interrupt and the caller's line", floor),
    ] {
        println!("| {title} | {time:.0} | {bare:.0} | {:.1} |", time / bare);
    }

    world.tick();
    let event =
        world.sim().delivered().iter().find(|event| event.what.name() == "damage").expect("it was hurt").clone();
    let handler: Function = lua.load("local sum = 0 return function(e) sum += e.amount end").eval()?;
    for (title, line) in [
        ("A `damage` event that nobody hears", "nil"),
        ("One that a filter rejects", r#"sunder.on("damage", { kind = "blast" }, error)"#),
        ("One that a handler hears", r#"local sum = 0 sunder.on("damage", function(e) sum += e.amount end)"#),
    ] {
        host.console(world.sim_mut(), line).unwrap();
        let [time, bare] = race(|| {
            world.tick();
            let sim = world.sim_mut();
            let time = nanoseconds(|| (0..CALLS).for_each(|_| host.deliver(sim, &event)));
            [time, nanoseconds(|| (0..CALLS).for_each(|_| bare_event(&lua, &handler, &event).unwrap()))]
        });
        println!("| {title} | {time:.0} | {bare:.0} | {:.2} |", time / bare);
    }
    assert!(host.take_problems().is_empty());
    Ok(())
}
