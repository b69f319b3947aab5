//! What is too changeable for entities of its own. It is built anew every frame, into two meshes.

mod batch;
mod curves;
mod joints;
mod sprites;
mod stains;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use crate::app::Step;
use crate::camera::{FIELD_OF_VIEW, Orbit};
use crate::play::Play;
use crate::shading::{Finish, Palette, Sprites, Surface};
use batch::{Batch, Eye};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(Step::Draw));
}

#[derive(Component)]
enum Layer {
    /// Joints, stains and shards, which are lit and cast shadows.
    Solid,
    /// Sparks, puffs, tracers and zones.
    Sprites,
}

fn spawn(
    mut commands: Commands,
    palette: Res<Palette>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut surfaces: ResMut<Assets<Surface>>,
    mut sprites: ResMut<Assets<Sprites>>,
) {
    let finish = Finish { color: Vec4::ONE, roughness: 0.6, pattern: Finish::TINTED, ..default() };
    let solid = surfaces.add(Surface { palette: *palette, finish, texture: None });
    let mut empty = || (Mesh3d(meshes.add(Batch::default().into_mesh())), NoFrustumCulling);
    commands.spawn((Layer::Solid, MeshMaterial3d(solid), empty()));
    commands.spawn((Layer::Sprites, MeshMaterial3d(sprites.add(Sprites {})), empty()));
}

fn draw(
    play: NonSend<Play>,
    (orbit, palette): (Res<Orbit>, Res<Palette>),
    window: Single<&Window>,
    layers: Query<(&Layer, &Mesh3d)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let session = play.session();
    let sim = session.sim();
    let eye = Eye { place: orbit.transform(), pixel: 2.0 * (FIELD_OF_VIEW / 2.0).tan() / window.height().max(1.0) };
    let (mut solid, mut glowing) = (Batch::default(), Batch::default());
    joints::draw(sim, &eye, &mut solid);
    stains::draw(sim, &mut solid);
    sprites::zones(sim, &eye, &mut glowing);
    sprites::particles(sim, &eye, &palette, &mut solid, &mut glowing);
    sprites::rounds(sim, &eye, &mut glowing);
    for (layer, handle) in layers {
        let batch = match layer {
            Layer::Solid => &mut solid,
            Layer::Sprites => &mut glowing,
        };
        if let Some(mut mesh) = meshes.get_mut(handle) {
            *mesh = std::mem::take(batch).into_mesh();
        }
    }
}
