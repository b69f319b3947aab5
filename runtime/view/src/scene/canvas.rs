//! Everything solid that is on the screen.
//!
//! A piece's place and paint are a row of a table, and its body's pose is a row of another. The vertex shader reads
//! both, so moving, splitting, repainting and removing change no mesh, and the pieces of all bodies share a few pages.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::erased_render_asset::prepare_erased_assets;
use bevy::render::render_asset::{RenderAssets, prepare_assets};
use bevy::render::renderer::RenderQueue;
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use sunder_core::Pose;

use super::pages::{Geometry, Page};
use super::table::Table;
use crate::draw::Stage;
use crate::shading::{Finish, NO_LOAD, Palette, Surface};

/// Pieces past this many are not drawn: their table would pass the 128 MiB that every adapter can bind.
const MAX_PIECES: usize = 1_000_000;

pub fn plugin(app: &mut App) {
    app.init_resource::<Batches>().add_systems(Update, flush.in_set(Stage::Finish));
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        // A material that finds no buffer waits a frame, in which nothing would be drawn.
        let send = send
            .in_set(RenderSystems::PrepareAssets)
            .after(prepare_assets::<GpuShaderBuffer>)
            .before(prepare_erased_assets::<MeshMaterial3d<Surface>>);
        render.init_resource::<Writes>().add_systems(ExtractSchedule, extract).add_systems(Render, send);
    }
}

/// One surface, painted.
pub struct Piece {
    pub geometry: Arc<Geometry>,
    pub finish: Finish,
    pub texture: Option<Handle<Image>>,
}

/// A moving frame that pieces stand in. The default is the world's.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Frame(u32);

/// What the pieces of one part have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub frame: Frame,
    pub pose: Pose,
    pub scale: Vec3,
    /// Varies the shade and the cracks.
    pub seed: u16,
    /// The share of its limit, for the heat map.
    pub load: Option<f32>,
}

impl Place {
    pub const WORLD: Self = Self { frame: Frame(0), pose: Pose::IDENTITY, scale: Vec3::ONE, seed: 0, load: None };

    /// As `Row` in rows.wgsl.
    fn row(&self, finish: &Finish) -> [[f32; 4]; 6] {
        [
            self.pose.position.extend(self.frame.0 as f32).into(),
            self.pose.rotation.into(),
            self.scale.extend(self.seed.into()).into(),
            finish.color.into(),
            finish.emissive.extend(finish.cracks).into(),
            [finish.metallic, finish.roughness, finish.pattern as f32, self.load.unwrap_or(NO_LOAD)],
        ]
    }
}

/// Pieces that are on the screen, each with its row. They stay there until they are given to [`Canvas::erase`].
#[derive(Default)]
pub struct Painted(Vec<(u32, Piece)>);

/// A row for meshes that their owner makes and moves by itself.
pub struct Brush {
    row: u32,
    coat: Coat,
    material: Handle<Surface>,
}

impl Brush {
    pub fn spawn<'a>(&self, commands: &'a mut Commands, mesh: Handle<Mesh>) -> EntityCommands<'a> {
        let mut entity = commands.spawn((Mesh3d(mesh), MeshMaterial3d(self.material.clone()), MeshTag(self.row)));
        if self.coat.translucent {
            entity.insert(NotShadowCaster);
        }
        entity
    }
}

/// What pieces must have in common to be drawn together.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Coat {
    texture: Option<Handle<Image>>,
    translucent: bool,
}

impl Piece {
    fn coat(&self) -> Coat {
        Coat { texture: self.texture.clone(), translucent: self.finish.color.w < 1.0 }
    }
}

enum Home {
    /// A page, and a member of it.
    Page(u64, usize),
    Own(Entity),
}

struct Sheet {
    page: Page,
    coat: Coat,
    drawn: Option<Entity>,
}

#[derive(Resource)]
pub struct Batches {
    rows: Table<6>,
    frames: Table<2>,
    /// Those of the two tables, each with its size.
    buffers: [(Handle<ShaderBuffer>, usize); 2],
    homes: HashMap<u32, Home>,
    sheets: BTreeMap<u64, Sheet>,
    /// The page that takes new pieces.
    open: HashMap<Coat, u64>,
    opened: u64,
    materials: HashMap<Coat, Handle<Surface>>,
}

impl Default for Batches {
    fn default() -> Self {
        let (rows, frames, buffers, homes, sheets, open, opened, materials) = default();
        let mut batches = Self { rows, frames, buffers, homes, sheets, open, opened, materials };
        let world = Frame(batches.frames.take());
        batches.move_frame(world, Pose::IDENTITY);
        batches
    }
}

impl Batches {
    pub fn add_frame(&mut self) -> Frame {
        Frame(self.frames.take())
    }

    pub fn move_frame(&mut self, frame: Frame, pose: Pose) {
        self.frames.set(frame.0, [pose.position.extend(0.0).into(), pose.rotation.into()]);
    }

    pub fn remove_frame(&mut self, frame: Frame) {
        self.frames.give_back(frame.0);
    }

    pub fn place(&mut self, painted: &Painted, place: &Place) {
        painted.0.iter().for_each(|(row, piece)| self.rows.set(*row, place.row(&piece.finish)));
    }

    /// The pieces on the screen.
    pub fn pieces(&self) -> usize {
        self.homes.len()
    }

    /// Drops the materials that no entity uses any more.
    pub fn evict(&mut self) {
        self.materials.retain(|_, material| super::stock::in_use(material));
    }

    fn pack(&mut self, row: u32, geometry: Arc<Geometry>, coat: Coat) {
        let open = self.open.get(&coat).copied().filter(|id| self.sheets.get(id).is_some_and(|it| !it.page.is_full()));
        let id = open.unwrap_or_else(|| {
            self.opened += 1;
            self.open.insert(coat.clone(), self.opened);
            self.opened
        });
        let sheet = self.sheets.entry(id).or_insert_with(|| Sheet { page: default(), coat, drawn: None });
        self.homes.insert(row, Home::Page(id, sheet.page.add(row, geometry)));
    }
}

#[derive(SystemParam)]
pub struct Canvas<'w, 's> {
    pub batches: ResMut<'w, Batches>,
    pub commands: Commands<'w, 's>,
    pub meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<Surface>>,
    palette: Res<'w, Palette>,
}

impl Canvas<'_, '_> {
    /// Shows `pieces` in place of `old`. A piece that has only changed its paint keeps its row and its triangles.
    pub fn paint(&mut self, Painted(mut old): Painted, pieces: Vec<Piece>, place: &Place) -> Painted {
        let rows = pieces.into_iter().filter_map(|piece| {
            let same = |(_, it): &(u32, Piece)| Arc::ptr_eq(&it.geometry, &piece.geometry) && it.coat() == piece.coat();
            let kept = old.iter().position(same).map(|index| old.swap_remove(index).0);
            Some((kept.or_else(|| self.add(&piece))?, piece))
        });
        let painted = Painted(rows.collect());
        self.erase(Painted(old));
        self.batches.place(&painted, place);
        painted
    }

    pub fn erase(&mut self, painted: Painted) {
        let Batches { rows, homes, sheets, .. } = &mut *self.batches;
        for (row, _) in painted.0 {
            match homes.remove(&row) {
                // Its vertices still name the row, which now shrinks them to a point.
                Some(Home::Page(id, index)) => {
                    rows.clear(row);
                    sheets.entry(id).and_modify(|sheet| sheet.page.remove(index));
                }
                Some(Home::Own(entity)) => {
                    rows.give_back(row);
                    self.commands.entity(entity).despawn();
                }
                None => {}
            }
        }
    }

    pub fn add_brush(&mut self, finish: Finish, translucent: bool) -> Brush {
        let row = self.batches.rows.take();
        self.batches.rows.set(row, Place::WORLD.row(&finish));
        self.brush(row, Coat { texture: None, translucent })
    }

    pub fn remove_brush(&mut self, brush: Brush) {
        self.batches.rows.give_back(brush.row);
    }

    fn add(&mut self, piece: &Piece) -> Option<u32> {
        let row = (self.batches.rows.used() < MAX_PIECES).then(|| self.batches.rows.take())?;
        if let Some(mesh) = piece.geometry.own_mesh(&mut self.meshes) {
            let entity = self.spawn(row, piece.coat(), mesh);
            self.batches.homes.insert(row, Home::Own(entity));
        } else {
            self.batches.pack(row, piece.geometry.clone(), piece.coat());
        }
        Some(row)
    }

    /// Bevy does not know where the shader puts it, so it is never culled.
    fn spawn(&mut self, row: u32, coat: Coat, mesh: Handle<Mesh>) -> Entity {
        self.brush(row, coat).spawn(&mut self.commands, mesh).insert(NoFrustumCulling).id()
    }

    fn brush(&mut self, row: u32, coat: Coat) -> Brush {
        let Batches { materials, buffers: [(rows, _), (frames, _)], .. } = &mut *self.batches;
        let material = materials.entry(coat.clone()).or_insert_with(|| {
            let (Coat { texture, translucent }, rows, frames) = (coat.clone(), rows.clone(), frames.clone());
            self.materials.add(Surface { palette: *self.palette, rows, frames, texture, translucent })
        });
        Brush { row, coat, material: material.clone() }
    }

    /// Moves what is left in pages that are half empty to the open ones.
    fn compact(&mut self) {
        let batches = &mut *self.batches;
        let sparse: Vec<_> = batches.sheets.extract_if(.., |_, sheet| sheet.page.is_sparse()).collect();
        for (id, Sheet { page, coat, drawn }) in sparse {
            batches.open.retain(|_, open| *open != id);
            drawn.into_iter().for_each(|entity| self.commands.entity(entity).despawn());
            for (row, geometry) in page.members {
                match geometry {
                    Some(geometry) => batches.pack(row, geometry, coat.clone()),
                    None => batches.rows.give_back(row),
                }
            }
        }
    }
}

/// Makes the meshes of the pages that have grown, and buffers for the tables that have.
fn flush(mut canvas: Canvas, mut buffers: ResMut<Assets<ShaderBuffer>>) {
    canvas.compact();
    let mut sheets = std::mem::take(&mut canvas.batches.sheets);
    for Sheet { page, coat, drawn } in sheets.values_mut().filter(|sheet| sheet.page.stale) {
        page.stale = false;
        let mesh = canvas.meshes.add(page.mesh());
        match *drawn {
            Some(entity) => _ = canvas.commands.entity(entity).insert(Mesh3d(mesh)),
            None => *drawn = Some(canvas.spawn(0, coat.clone(), mesh)),
        }
    }
    canvas.batches.sheets = sheets;

    let sizes = [canvas.batches.rows.bytes(), canvas.batches.frames.bytes()];
    let mut stale = canvas.palette.is_changed();
    for (buffer, size) in canvas.batches.buffers.iter_mut().zip(sizes).filter(|(buffer, size)| buffer.1 != *size) {
        *buffer = (buffers.add(ShaderBuffer::with_size(size, RenderAssetUsages::default())), size);
        stale = true;
    }
    if stale {
        let [(rows, _), (frames, _)] = &canvas.batches.buffers;
        for (_, surface) in canvas.materials.iter_mut() {
            (surface.palette, surface.rows, surface.frames) = (*canvas.palette, rows.clone(), frames.clone());
        }
    }
}

/// In the render world: bytes for a buffer, and where they go in it.
#[derive(Resource, Default)]
struct Writes(Vec<(AssetId<ShaderBuffer>, u64, Vec<u8>)>);

fn extract(mut main: ResMut<MainWorld>, mut writes: ResMut<Writes>) {
    let Batches { rows, frames, buffers, .. } = &mut *main.resource_mut::<Batches>();
    // There are no buffers until the first frame is drawn.
    if buffers[0].1 > 0 {
        for ((buffer, _), changes) in buffers.iter().zip([rows.changes(), frames.changes()]) {
            writes.0.extend(changes.into_iter().map(|(offset, bytes)| (buffer.id(), offset, bytes)));
        }
    }
}

fn send(mut writes: ResMut<Writes>, buffers: Res<RenderAssets<GpuShaderBuffer>>, queue: Res<RenderQueue>) {
    for (id, offset, bytes) in writes.0.drain(..) {
        buffers.get(id).into_iter().for_each(|it| queue.write_buffer(&it.buffer, offset, &bytes));
    }
}
