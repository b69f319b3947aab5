//! Draws solids: one mesh a chunk, made again only when that chunk changes.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use sunder_content::{Catalog, Solid};
use sunder_sim::{Look, PartId};

use super::pieces::transform;
use super::stock::{Stock, upload};
use crate::play::Play;
use crate::shading::{Finish, Surface, linear};

/// How far toward white the cut faces of a recoloured voxel are.
const INNER_LIGHTNESS: f32 = 0.15;

#[derive(Default)]
pub struct Drawn {
    solids: HashMap<PartId, DrawnSolid>,
    catalog: Arc<Catalog>,
    tick: u64,
}

struct DrawnSolid {
    /// The parent of the chunks.
    root: Entity,
    chunks: HashMap<usize, Entity>,
    /// Of the grid; none before it is first drawn.
    revision: Option<u64>,
    paint: Paint,
    material: Handle<Surface>,
}

/// What scripts have changed of its looks.
#[derive(Clone, Copy, Default, PartialEq)]
struct Paint {
    color: Option<sunder_content::Color>,
    glow: Option<f32>,
}

pub fn draw(
    play: NonSend<Play>,
    mut drawn: Local<Drawn>,
    mut commands: Commands,
    mut stock: ParamSet<(Stock, ResMut<Assets<Mesh>>)>,
    mut places: Query<&mut Transform>,
) {
    let session = play.session();
    let sim = session.sim();
    // A new world gives out the same handles and revisions again.
    let begun = sim.tick() < drawn.tick || sim.tick() == 0 || !Arc::ptr_eq(&drawn.catalog, sim.catalog());
    (drawn.tick, drawn.catalog) = (sim.tick(), sim.catalog().clone());
    let shown = |id: PartId| {
        let part = sim.part(id).filter(|part| sim.alive(id) && !part.look().is_some_and(|look| look.hidden))?;
        let paint = part.look().map_or_else(Paint::default, |&Look { color, glow, .. }| Paint { color, glow });
        Some((part.solid()?, paint, transform(sim.part_pose(id)?, Vec3::ONE)))
    };
    drawn.solids.retain(|&id, known| {
        let stays = !begun && shown(id).is_some_and(|(_, paint, _)| paint == known.paint);
        if !stays {
            commands.entity(known.root).despawn();
        }
        stays
    });
    for (id, (solid, paint, place)) in sim.solids().filter_map(|id| Some((id, shown(id)?))) {
        let known = drawn.solids.entry(id).or_insert_with(|| {
            let own = &solid.palette[0].material;
            let (color, metallic, roughness) = (Vec4::ONE, own.metallic, own.roughness);
            let finish = Finish { color, metallic, roughness, pattern: Finish::VOXELS, ..default() };
            let root = commands.spawn((place, Visibility::default())).id();
            DrawnSolid { root, chunks: default(), revision: None, paint, material: stock.p0().material(finish, None) }
        });
        if let Ok(mut old) = places.get_mut(known.root) {
            old.set_if_neq(place);
        }
        let changed: Vec<_> = match known.revision.replace(solid.grid.revision()) {
            Some(revision) if revision == solid.grid.revision() => continue,
            Some(revision) => solid.grid.changed_since(revision).collect(),
            None => (0..solid.grid.chunks()).collect(),
        };
        let colors = colors(solid, paint);
        for chunk in changed {
            known.chunks.remove(&chunk).into_iter().for_each(|old| commands.entity(old).despawn());
            if let Some(mesh) = chunk_mesh(solid, chunk, &colors) {
                let parts = (Mesh3d(stock.p1().add(mesh)), MeshMaterial3d(known.material.clone()), ChildOf(known.root));
                known.chunks.insert(chunk, commands.spawn(parts).id());
            }
        }
    }
}

/// The outer and inner colour of each swatch, with its glow in the place of an opacity.
fn colors(solid: &Solid, paint: Paint) -> Vec<[[f32; 4]; 2]> {
    let colors = solid.palette.iter().enumerate().map(|(nth, swatch)| {
        let outer = paint.color.or(swatch.color).unwrap_or(swatch.material.color);
        // The body's own colour is paint, which does not go through it. A layer's or a file's does.
        let dyed = swatch.color.filter(|_| nth > 0).map(|color| color.lighter(INNER_LIGHTNESS));
        let glow = paint.glow.unwrap_or(swatch.material.glow);
        [outer, dyed.unwrap_or(swatch.material.inner_color)].map(|color| linear(color.0).with_w(glow).to_array())
    });
    colors.collect()
}

/// Its first texture coordinate is the heat.
fn chunk_mesh(solid: &Solid, chunk: usize, colors: &[[[f32; 4]; 2]]) -> Option<Mesh> {
    let surface = Some(solid.grid.mesh(chunk)).filter(|surface| !surface.indices.is_empty())?;
    let vertices = || surface.vertices.iter();
    let colors = vertices().map(|vertex| colors[usize::from(vertex.material)][usize::from(vertex.inner)]).collect();
    let mesh = sunder_core::Mesh {
        positions: vertices().map(|vertex| vertex.position.into()).collect(),
        normals: vertices().map(|vertex| vertex.normal.into()).collect(),
        uvs: vertices().map(|vertex| [vertex.heat, 0.0]).collect(),
        indices: surface.indices,
    };
    Some(upload(mesh, colors))
}
