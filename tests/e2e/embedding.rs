//! The library inside a Bevy app.

mod breakables;
mod extensions;
mod own_bodies;
mod sessions;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sunder::prelude::*;
use sunder::{SunderProblem, TICKS_PER_SECOND};

use crate::sandbox::Sandbox;

/// A game's app in which each frame has one tick, and all that it has heard.
struct Game {
    app: App,
}

#[derive(Resource, Default)]
struct Heard {
    /// Each with the entities of the bodies that it names, as `Update` found them.
    events: Vec<(What, Vec<Option<Entity>>)>,
    problems: Vec<String>,
}

fn listen(
    mut events: MessageReader<SunderEvent>,
    mut problems: MessageReader<SunderProblem>,
    bodies: Bodies,
    mut heard: ResMut<Heard>,
) {
    for event in events.read() {
        let named = match &event.what {
            What::Contact(contact) => vec![contact.a, contact.b],
            What::Damage(damage) => [damage.body].into_iter().chain(damage.source).collect(),
            What::RoundHit(hit) => vec![hit.body],
            What::Break(broke) => [&[broke.body], &broke.pieces[..]].concat(),
            _ => Vec::new(),
        };
        heard.events.push((event.what.clone(), named.into_iter().map(|body| bodies.entity(body)).collect()));
    }
    heard.problems.extend(problems.read().map(|problem| problem.render(false)));
}

impl Game {
    /// With the shipped mods and nothing else.
    fn new() -> Game {
        Game::with(&sunder::load(&Search { built_in: sunder::built_in_mods(), ..default() }), |_| {})
    }

    /// `first` has the app before Sunder does.
    fn with(loaded: &Loaded, first: impl FnOnce(&mut App)) -> Game {
        assert!(!loaded.failed(), "{:#?}", loaded.diagnostics);
        Game::of(SunderPlugin::new(loaded), first)
    }

    fn of(plugin: SunderPlugin, first: impl FnOnce(&mut App)) -> Game {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin));
        first(&mut app);
        app.add_plugins(plugin).init_resource::<Heard>().add_systems(Update, listen);
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        app.cleanup();
        // Time stands still in the first frame.
        app.update();
        Game { app }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.update());
    }

    fn second(&mut self) {
        self.ticks(TICKS_PER_SECOND);
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).expect("the entity has the component")
    }

    fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    fn place(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    fn sim(&self) -> &Sim {
        self.app.world().resource()
    }

    fn heard(&self) -> &Heard {
        self.app.world().resource()
    }

    fn damage(&mut self, entity: Entity, amount: f32) -> f32 {
        let body = self.get::<SunderBody>(entity).id();
        let hurt = move |mut sim: ResMut<Sim>, scripts: NonSend<Scripts>| {
            sim.damage(scripts.rules(), body.into(), amount, None)
        };
        self.app.world_mut().run_system_once(hurt).unwrap()
    }
}

#[track_caller]
fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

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
