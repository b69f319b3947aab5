//! Sunder inside a Bevy app of your own, with no window: `cargo run --example embed`.

use bevy::log::LogPlugin;
use bevy::prelude::*;
use sunder::prelude::*;

fn main() -> AppExit {
    // Add `paths` to load the player's mods too.
    let loaded = sunder::load(&Search { built_in: sunder::built_in_mods(), ..default() });
    loaded.diagnostics.iter().for_each(|problem| eprintln!("{}", problem.render(false)));
    if loaded.failed() {
        return AppExit::error();
    }
    App::new()
        .add_plugins((MinimalPlugins, LogPlugin::default(), SunderPlugin::new(&loaded).with_seed(7)))
        .add_systems(Startup, spawn_crate)
        .add_systems(FixedPreUpdate, hit_crate)
        .add_systems(FixedPostUpdate, report_break)
        .run()
}

fn spawn_crate(mut sim: ResMut<Sim>) -> Result {
    let body = BodyDef { blueprint: Some(sunder::Name::from("crate").into()), ..default() };
    sim.spawn(&body).map_err(|mut problems| problems.swap_remove(0))?;
    Ok(())
}

/// The hit goes through every mod's `beforeDamage` hooks, as one from Lua would.
fn hit_crate(mut sim: ResMut<Sim>, scripts: NonSend<Scripts>) {
    if let Some(body) = sim.find("crate") {
        let absorbed = sim.damage(scripts.rules(), body.into(), 50.0, None);
        println!("tick {}: the crate absorbs {absorbed} N·s", sim.tick());
    }
}

fn report_break(sim: Res<Sim>, mut exit: MessageWriter<AppExit>) {
    for event in sim.delivered() {
        if let What::Break(broke) = &event.what {
            println!("tick {}: it breaks into {} pieces", event.tick, broke.pieces.len());
            exit.write(AppExit::Success);
        }
    }
}
