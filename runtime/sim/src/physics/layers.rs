//! Keeps a wreck that is breaking up apart from the loose pieces around it, at no cost in the narrow phase.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{Mirror, Twin};
use crate::{BodyId, Sim};

/// The last of avian's layers, which a game is the least likely to use.
const PIECES: u32 = 1 << 31;
/// Ticks after its last loss of a part for which a wreck still passes through pieces.
const PLOUGHING: u64 = 30;

fn set(world: &mut World, twin: &Twin, layers: CollisionLayers) {
    for entity in twin.colliders.entities() {
        if world.get::<CollisionLayers>(entity) != Some(&layers) {
            world.entity_mut(entity).insert(layers);
        }
    }
}

/// Follows a body that is new to avian, or has changed its shape.
pub(super) fn assign(world: &mut World, sim: &Sim, mirror: &mut Mirror, id: BodyId) {
    let Some(twin) = mirror.twins.get(&id).filter(|twin| !twin.fixed) else { return };
    match sim.ploughs(id) {
        Some(true) => {
            mirror.ploughing.insert(id, sim.tick + PLOUGHING);
            set(world, twin, CollisionLayers::from_bits(LayerMask::DEFAULT.0, !PIECES));
        }
        Some(false) => set(world, twin, CollisionLayers::from_bits(PIECES, LayerMask::ALL.0)),
        None => {}
    }
}

/// Has the wrecks that no longer break meet pieces again.
pub(super) fn restore(world: &mut World, sim: &Sim, mirror: &mut Mirror) {
    for (id, _) in mirror.ploughing.extract_if(.., |_, until| *until <= sim.tick) {
        let Some(twin) = mirror.twins.get(&id) else { continue };
        set(world, twin, CollisionLayers::default());
        for entity in twin.colliders.entities() {
            // Inserting the collider again has the broad phase look for its pairs.
            if let Some(shape) = world.get::<Collider>(entity).cloned() {
                world.entity_mut(entity).insert(shape);
            }
        }
    }
}
