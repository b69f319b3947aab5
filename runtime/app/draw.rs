//! Drawing Sunder's bodies in a game's own window.

use bevy::prelude::*;
use sunder_sim::Sim;

use crate::{Breakable, SunderBody};

/// Draws bodies, pieces, joints and particles under the game's camera and lights. Add it after `DefaultPlugins`.
///
/// A [`Breakable`] with a `Mesh3d`, on itself or on a descendant, keeps that look while it is whole. Once it has lost
/// matter, those meshes are removed and Sunder draws what is left.
pub struct SunderDrawPlugin;

impl Plugin for SunderDrawPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(sunder_view::DrawPlugin)
            .add_systems(RunFixedMainLoop, share_out.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
    }
}

/// The body of a breakable, and its volume when that was first seen, m³.
#[derive(Component)]
struct Whole(SunderBody, f32);

/// Decides for each breakable who draws it.
fn share_out(
    mut sim: ResMut<Sim>,
    breakables: Query<(Entity, &SunderBody, Option<&Whole>), With<Breakable>>,
    (children, meshes): (Query<&Children>, Query<Entity, With<Mesh3d>>),
    mut commands: Commands,
) {
    for (entity, &body, whole) in &breakables {
        let Some(volume) = sim.body(body.id()).map(|row| row.volume()) else { continue };
        let mut own = meshes.iter_many(std::iter::once(entity).chain(children.iter_descendants(entity)));
        match whole.filter(|whole| whole.0 == body) {
            Some(whole) if volume < whole.1 => {
                sim.set_drawn_by_game(body.id(), false);
                for mesh in own {
                    commands.entity(mesh).remove::<Mesh3d>();
                }
            }
            known => {
                if known.is_none() {
                    commands.entity(entity).insert(Whole(body, volume));
                }
                sim.set_drawn_by_game(body.id(), own.next().is_some());
            }
        }
    }
}
