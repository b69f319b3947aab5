//! A game that gives its mods a kind of definition, a damage model and a Lua function. The mod in `loot/` uses them.

use bevy::log::LogPlugin;
use bevy::prelude::*;
use include_dir::{Dir, include_dir};
use sunder::prelude::*;
use sunder::{Call, Price};

static LOOT: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/extend/loot");

sunder::record! {
    /// What a broken thing gives the player.
    struct Treasure("a treasure") {
        /// Its worth.
        gold: u32 = 1; in 1..=1000,
    }
}

#[derive(Resource, Default)]
struct Purse(u32);

fn main() -> AppExit {
    let extensions = Extensions::default()
        .kind::<Treasure>("Treasure")
        // A lock shrugs off the first 20 points of every hit.
        .damage_model("lock", 100.0, |_, hit| Price { cost: hit.amount - 20.0, left: None })
        .function("award", award);
    let built_in = [sunder::built_in_mods(), vec![&LOOT]].concat();
    let loaded = extensions.load(&Search { built_in, ..default() });
    loaded.diagnostics.iter().for_each(|problem| eprintln!("{}", problem.render(false)));
    if loaded.failed() {
        return AppExit::error();
    }
    App::new()
        .add_plugins((MinimalPlugins, LogPlugin::default(), SunderPlugin::new(&loaded)))
        .init_resource::<Purse>()
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Breakable::blueprint("chest"));
        })
        .add_systems(FixedPreUpdate, hammer)
        .add_systems(Update, count.run_if(|purse: Res<Purse>| purse.0 > 0))
        .run()
}

/// `sunder.game.award(id)` pays the player a treasure, and returns its worth.
fn award(call: &mut Call, (id,): (sunder::Name,)) -> Result<u32, Diagnostic> {
    let unknown = || Diagnostic::error(format!("there is no treasure `{id}`")).help("declare it with `Treasure`");
    let gold = call.sim().catalog().get::<Treasure>(&id).ok_or_else(unknown)?.gold;
    call.queue(move |world| world.resource_mut::<Purse>().0 += gold);
    Ok(gold)
}

fn hammer(mut sim: ResMut<Sim>, scripts: NonSend<Scripts>, chests: Query<&SunderBody, With<Breakable>>) {
    for chest in &chests {
        let absorbed = sim.damage(scripts.rules(), chest.id().into(), 50.0, None);
        println!("the hammer does {absorbed} of 50 to the chest");
    }
}

fn count(purse: Res<Purse>, mut exit: MessageWriter<AppExit>) {
    println!("the player has {} gold", purse.0);
    exit.write(AppExit::Success);
}
