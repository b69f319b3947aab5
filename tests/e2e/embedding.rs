//! The library inside a Bevy app.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sunder::prelude::*;

use crate::sandbox::Sandbox;

fn loaded() -> (Sandbox, Loaded) {
    let sandbox = Sandbox::playing("sunder.after(0, function() sunder.despawn(sunder.find('staged')) end)");
    let scenario = r#"Scenario(id: "m", script: "play.lua", bodies: [(name: "staged", shape: (sphere: 1))])"#;
    sandbox.write("mods/m/content/scenario.ron", scenario);
    let loaded = sunder::load(&Search { paths: vec![sandbox.path("mods")], ..default() });
    (sandbox, loaded)
}

#[test]
fn a_scenario_is_staged_and_its_script_runs() {
    let (_folder, loaded) = loaded();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SunderPlugin::new(&loaded).with_scenario("m").unwrap()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(20)));
    app.finish();
    app.cleanup();
    app.update();
    assert!(app.world().resource::<Sim>().find("staged").is_some());
    (0..3).for_each(|_| app.update());
    assert!(app.world().resource::<Sim>().find("staged").is_none());
}

#[test]
fn an_unknown_scenario_is_refused() {
    let problem = SunderPlugin::new(&loaded().1).with_scenario("nowhere").err().unwrap();
    assert_eq!(problem.message, "there is no scenario `nowhere`");
}
