//! A Bevy game with its own camera, light and avian bodies, in which a wall of its own entities can be broken.
//! Space throws a ball, and the title counts what has broken.

use avian3d::prelude::*;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use sunder::prelude::*;

fn main() -> AppExit {
    let loaded = sunder::load(&Search { built_in: sunder::built_in_mods(), ..default() });
    loaded.diagnostics.iter().for_each(|problem| eprintln!("{}", problem.render(false)));
    if loaded.failed() {
        return AppExit::error();
    }
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default(), SunderPlugin::new(&loaded), SunderDrawPlugin))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.85)))
        .add_systems(Startup, (build_level, throw))
        .add_systems(Update, (throw.run_if(input_just_pressed(KeyCode::Space)), keep_score))
        .run()
}

#[derive(Component)]
struct Brick;

fn build_level(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<StandardMaterial>>) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(6.0, 3.5, 7.0).looking_at(Vec3::Y, Vec3::Y)));
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-4.0, 6.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));

    // The ground is plain avian: Sunder's bodies land on it.
    commands.spawn((
        RigidBody::Static,
        Collider::cuboid(60.0, 1.0, 60.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
        Mesh3d(meshes.add(Cuboid::new(60.0, 1.0, 60.0))),
        MeshMaterial3d(paints.add(Color::srgb(0.3, 0.42, 0.25))),
    ));

    // Each brick is the game's entity, with the game's mesh. Sunder moves it, breaks it and draws its pieces.
    let size = Vec3::new(0.8, 0.5, 0.3);
    let look = (Mesh3d(meshes.add(Cuboid::from_size(size))), MeshMaterial3d(paints.add(Color::srgb(0.7, 0.3, 0.2))));
    let mut brick = Breakable::shape(Shape::cuboid(size), "concrete").toughness(1200.0);
    brick.0.matter.color = Some(sunder::Color([0.7, 0.3, 0.2, 1.0]));
    for row in 0..5 {
        for column in -3..3 {
            let (x, y) = (column as f32 + (row % 2) as f32 / 2.0, row as f32 + 0.5);
            commands.spawn((Brick, brick.clone(), look.clone(), Transform::from_xyz(x * 0.82, y * size.y, 0.0)));
        }
    }
}

/// The ball is plain avian too.
fn throw(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<StandardMaterial>>) {
    commands.spawn((
        RigidBody::Dynamic,
        Collider::sphere(0.4),
        ColliderDensity(7800.0),
        LinearVelocity(Vec3::new(0.0, 2.0, -16.0)),
        Transform::from_xyz(0.0, 1.5, 8.0),
        Mesh3d(meshes.add(Sphere::new(0.4))),
        MeshMaterial3d(paints.add(Color::srgb(0.2, 0.22, 0.26))),
    ));
}

fn keep_score(
    mut events: MessageReader<SunderEvent>,
    (bodies, bricks): (Bodies, Query<(), With<Brick>>),
    mut window: Single<&mut Window>,
    mut score: Local<u32>,
) {
    for event in events.read() {
        if let What::Break(broke) = &event.what
            && bodies.entity(broke.body).is_some_and(|entity| bricks.contains(entity))
        {
            *score += 1;
            window.title = format!("Bricks broken: {}", *score);
        }
    }
}
