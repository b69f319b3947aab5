//! A game's entities as bodies.

use avian3d::prelude::RigidBody;
use bevy::prelude::*;
use sunder::prelude::*;

use super::{Game, near};

fn cube() -> Breakable {
    Breakable::shape(Shape::cuboid(Vec3::ONE), "wood").health(100.0)
}

fn pieces(game: &mut Game) -> Vec<(Entity, Piece, SunderBody)> {
    let world = game.app.world_mut();
    world.query::<(Entity, &Piece, &SunderBody)>().iter(world).map(|(id, piece, body)| (id, *piece, *body)).collect()
}

#[test]
fn an_entity_falls_with_its_body_even_under_a_turned_parent() {
    let mut game = Game::new();
    let parent =
        game.spawn(Transform::from_xyz(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(90f32.to_radians())));
    let child = game.spawn((cube(), Transform::from_xyz(20.0, 0.0, 0.0), ChildOf(parent)));
    let alone = game.spawn((cube(), Transform::from_xyz(0.0, 20.0, 0.0).with_scale(Vec3::splat(2.0))));
    game.second();
    let fallen = 20.0 - 9.81 / 2.0;
    assert!(game.place(alone).abs_diff_eq(Vec3::new(0.0, fallen, 0.0), 0.03), "{}", game.place(alone));
    assert!(game.place(child).abs_diff_eq(Vec3::new(10.0, fallen, 0.0), 0.03), "{}", game.place(child));
    assert_eq!(game.get::<Transform>(alone).scale, Vec3::splat(2.0));
}

#[test]
fn a_break_is_a_message_and_its_pieces_are_entities() {
    let mut game = Game::new();
    let entity = game.spawn(cube());
    game.ticks(1);
    let mass = game.sim().body(game.get::<SunderBody>(entity).id()).unwrap().mass();
    game.damage(entity, 100.0);
    game.ticks(1);

    assert!(!game.exists(entity));
    let pieces = pieces(&mut game);
    let (_, named) = game.heard().events.iter().find(|(what, _)| matches!(what, What::Break(_))).unwrap();
    assert_eq!((named[0], named.len() - 1), (Some(entity), pieces.len()));
    assert!(pieces.iter().all(|(id, piece, _)| piece.of == entity && named.contains(&Some(*id))));
    near(pieces.iter().map(|(.., body)| game.sim().body(body.id()).unwrap().mass()).sum(), mass, mass * 1e-3);

    game.ticks(20);
    let (id, _, body) = pieces[0];
    assert_eq!(game.place(id), game.sim().body(body.id()).unwrap().pose().position);
    game.app.world_mut().resource_mut::<Sim>().despawn(body.id());
    game.ticks(1);
    assert!(!game.exists(id));
}

#[test]
fn the_game_moves_replaces_and_removes_a_body_through_its_entity() {
    let mut game = Game::new();
    let [moved, replaced, freed, gone] =
        [0.0, 5.0, 10.0, 15.0].map(|x| game.spawn((cube().fixed(), Transform::from_xyz(x, 0.0, 0.0))));
    game.ticks(1);
    let world = game.app.world_mut();
    world.get_mut::<Transform>(moved).unwrap().translation.y = 7.0;
    world.entity_mut(replaced).insert(Breakable::shape(Shape::cuboid(Vec3::splat(2.0)), "wood").fixed());
    world.entity_mut(freed).remove::<Breakable>();
    world.despawn(gone);
    game.ticks(2);

    let body = |entity| game.sim().body(game.get::<SunderBody>(entity).id()).unwrap();
    assert_eq!(game.sim().bodies().len(), 2);
    assert_eq!(body(moved).pose().position, Vec3::Y * 7.0);
    near(body(replaced).volume(), 8.0, 1e-4);
    assert!(game.exists(freed) && game.app.world().get::<SunderBody>(freed).is_none());
}

#[test]
fn an_entity_outlives_its_body_if_the_game_takes_it_back() {
    let mut game = Game::new();
    game.app.add_systems(Update, |mut events: MessageReader<SunderEvent>, bodies: Bodies, mut commands: Commands| {
        for event in events.read() {
            if let What::Break(broke) = &event.what {
                commands.entity(bodies.entity(broke.body).unwrap()).remove::<Breakable>();
            }
        }
    });
    let entity = game.spawn(cube());
    game.ticks(1);
    game.damage(entity, 100.0);
    game.ticks(3);
    assert!(game.exists(entity) && !pieces(&mut game).is_empty());
}

#[test]
fn what_cannot_be_a_body_is_reported_once() {
    let mut game = Game::new();
    game.spawn(Breakable::shape(Shape::sphere(1.0), "wod"));
    game.spawn(Breakable::shape(Shape::sphere(0.0), "wood"));
    game.spawn((cube(), RigidBody::Dynamic));
    game.spawn(cube().health(f32::NAN));
    game.spawn((cube(), Transform::from_scale(Vec3::ZERO)));
    game.ticks(5);
    let problems = &game.heard().problems;
    assert_eq!((problems.len(), game.sim().bodies().len()), (5, 0), "{problems:#?}");
    for cause in ["did you mean `wood`", "no volume", "`RigidBody`", "not above 0", "`Transform`"] {
        assert!(problems.iter().any(|problem| problem.contains(cause)), "{cause}: {problems:#?}");
    }
}
