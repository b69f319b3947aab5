//! Mirrors props, which scripts may change in every tick without a revision.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use sunder_content::Name;
use sunder_sim::PartId;

use super::pieces::{Appearance, Piece, transform};
use super::stock::Stock;
use crate::play::Play;

pub fn draw(
    play: NonSend<Play>,
    mut drawn: Local<HashMap<(PartId, Name), (Piece, Entity)>>,
    mut commands: Commands,
    mut stock: Stock,
    mut places: Query<&mut Transform, With<Mesh3d>>,
) {
    let session = play.session();
    let sim = session.sim();
    let mut stale = std::mem::take(&mut *drawn);
    for (id, name, prop) in sim.props() {
        let (Some(part), Some(pose)) = (sim.part(id), sim.part_pose(id)) else { continue };
        let Some(piece) = Appearance::of(part).prop(prop, &mut stock) else { continue };
        let (key, place) = ((id, name.clone()), transform(pose * prop.pose, prop.scale));
        let kept = stale.get(&key).filter(|(old, _)| *old == piece).map(|&(_, entity)| entity);
        if let Some(mut old) = kept.and_then(|entity| places.get_mut(entity).ok()) {
            old.set_if_neq(place);
            stale.remove(&key);
        }
        let entity = kept.unwrap_or_else(|| piece.spawn(&mut commands, id, place));
        drawn.insert(key, (piece, entity));
    }
    stale.into_values().for_each(|(_, entity)| commands.entity(entity).despawn());
}
