//! Mirrors bodies into entities. A body that has neither moved nor changed costs one look-up.

mod dents;
mod outline;
mod pieces;
mod props;
mod solids;
mod stock;

use std::sync::Arc;
use std::time::Duration;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use sunder_content::Catalog;
use sunder_core::Pose;
use sunder_sim::{BodyId, PartId};

use crate::app::Step;
use crate::play::Play;
use pieces::{Appearance, Unbroken};
use stock::Stock;
pub use stock::upload;

/// How often unused meshes and materials are dropped.
const EVICTION: Duration = Duration::from_secs(2);
/// The least width of a slab that counts as ground, m.
const GROUND_WIDTH: f32 = 12.0;

pub fn plugin(app: &mut App) {
    let evict = stock::evict.run_if(on_real_timer(EVICTION));
    app.init_resource::<stock::Shelves>()
        .add_systems(Update, (draw, solids::draw, props::draw, evict).chain().in_set(Step::Draw));
}

/// Whether something of this size is a floor: wide both ways, and flat.
pub fn is_ground(size: Vec3) -> bool {
    size.x.min(size.z) >= GROUND_WIDTH.max(3.0 * size.y)
}

#[derive(Default)]
struct Drawn {
    bodies: HashMap<BodyId, DrawnBody>,
    /// Kept apart from the bodies, so that a part keeps its entities through a split.
    parts: HashMap<PartId, DrawnPart>,
    catalog: Arc<Catalog>,
    tick: u64,
}

#[derive(Default)]
struct DrawnBody {
    revision: Option<u64>,
    pose: Pose,
    members: Vec<PartId>,
}

struct DrawnPart {
    appearance: Appearance,
    entities: Vec<Entity>,
}

impl DrawnPart {
    fn despawn(self, commands: &mut Commands) {
        self.entities.into_iter().for_each(|entity| commands.entity(entity).despawn());
    }
}

fn draw(
    play: NonSend<Play>,
    mut drawn: Local<Drawn>,
    mut commands: Commands,
    mut stock: Stock,
    mut places: Query<&mut Transform, With<Mesh3d>>,
) {
    let session = play.session();
    let sim = session.sim();
    let Drawn { bodies, parts, catalog, tick } = &mut *drawn;
    if !Arc::ptr_eq(catalog, sim.catalog()) {
        bodies.clear();
        parts.drain().for_each(|(_, part)| part.despawn(&mut commands));
        *catalog = sim.catalog().clone();
    }
    // A new world gives out the same handles and revisions again, so none of them can be trusted.
    let begun = sim.tick() < *tick || sim.tick() == 0;
    *tick = sim.tick();

    let mut former = Vec::new();
    bodies.retain(|&id, body| {
        let stays = !begun && sim.alive(id);
        if !stays {
            former.append(&mut body.members);
        }
        stays
    });
    for (id, body) in sim.bodies() {
        let known = bodies.entry(id).or_default();
        let changed = known.revision.replace(body.revision()) != Some(body.revision());
        if changed {
            former.append(&mut known.members);
            known.members.extend(body.members());
        } else if known.pose == body.pose() {
            continue;
        }
        known.pose = body.pose();
        let unbroken = changed.then(|| Unbroken::of(body, sim));
        for (id, part) in known.members.iter().filter_map(|&id| Some((id, sim.part(id)?))) {
            let (pose, now) = (
                known.pose * part.pose(),
                unbroken.as_ref().map(|body| Appearance::within(body, id, part).at(sim.temperature(id))),
            );
            if let Some(appearance) = now.filter(|now| parts.get(&id).is_none_or(|old| old.appearance != *now)) {
                let pieces = appearance.pieces(catalog, &mut stock);
                let entities =
                    pieces.iter().map(|piece| piece.spawn(&mut commands, id, appearance.place(pose))).collect();
                if let Some(old) = parts.insert(id, DrawnPart { appearance, entities }) {
                    old.despawn(&mut commands);
                }
            } else if let Some(old) = parts.get(&id) {
                let mut own = places.iter_many_mut(&old.entities);
                while let Some(mut place) = own.fetch_next() {
                    place.set_if_neq(old.appearance.place(pose));
                }
            }
        }
    }
    let gone = former.into_iter().filter(|&id| !sim.alive(id));
    gone.filter_map(|id| parts.remove(&id)).for_each(|part| part.despawn(&mut commands));
}
