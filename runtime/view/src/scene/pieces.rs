//! Decides which meshes and materials a part or a prop is drawn with.

use std::sync::Arc;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use sunder_content::{Catalog, Color, Fixture, Material, PartKind, RenderMesh};
use sunder_core::{Pose, Shape};
use sunder_sim::{Part, PartId, Prop, Role};

use super::is_ground;
use super::stock::Stock;
use crate::shading::{Finish, Surface, linear};

/// The number of the last crack bucket.
const MOST_CRACKS: f32 = 7.0;
/// How far toward white the cut faces of a recoloured part are.
const INNER_LIGHTNESS: f32 = 0.3;

/// One mesh in one material.
#[derive(PartialEq)]
pub struct Piece {
    mesh: Handle<Mesh>,
    material: Handle<Surface>,
    translucent: bool,
}

impl Piece {
    fn new(
        mesh: &Option<Handle<Mesh>>,
        finish: Finish,
        texture: Option<&Arc<[u8]>>,
        stock: &mut Stock,
    ) -> Option<Self> {
        Some(Self { mesh: mesh.clone()?, material: stock.material(finish, texture), translucent: finish.color.w < 1.0 })
    }

    pub fn spawn(&self, commands: &mut Commands, part: PartId, place: Transform) -> Entity {
        // The shader varies each part's shade and cracks by its tag, which it reads as an f32.
        let tag = MeshTag(sunder_sim::Handle::from(part).to_bits() as u32 & 0xffff);
        let mut entity = commands.spawn((Mesh3d(self.mesh.clone()), MeshMaterial3d(self.material.clone()), tag, place));
        if self.translucent {
            entity.insert(NotShadowCaster);
        }
        entity.id()
    }
}

/// Everything that a part's pieces depend on.
pub struct Appearance {
    kind: Arc<PartKind>,
    shape: Shape,
    is_shard: bool,
    cracks: u32,
    color: Option<Color>,
    glow: Option<f32>,
    hidden: bool,
}

impl PartialEq for Appearance {
    fn eq(&self, other: &Self) -> bool {
        let rest = |own: &Self| (own.shape.id(), own.is_shard, own.cracks, own.color, own.glow, own.hidden);
        Arc::ptr_eq(&self.kind, &other.kind) && rest(self) == rest(other)
    }
}

impl Appearance {
    pub fn of(part: &Part) -> Self {
        let look = part.look();
        Self {
            kind: part.kind().clone(),
            shape: part.shape().clone(),
            is_shard: part.role() == Role::Shard,
            cracks: look.map_or(0, |look| look.cracks),
            color: look.and_then(|look| look.color),
            glow: look.and_then(|look| look.glow),
            hidden: look.is_some_and(|look| look.hidden),
        }
    }

    /// Where its pieces go, for a part at `pose`.
    pub fn place(&self, pose: Pose) -> Transform {
        self.model().map_or(transform(pose, Vec3::ONE), |mesh| transform(pose * mesh.pose, mesh.scale))
    }

    pub fn pieces(&self, catalog: &Catalog, stock: &mut Stock) -> Vec<Piece> {
        let own = &self.kind.material;
        if self.hidden {
            return Vec::new();
        }
        if let Some(mesh) = self.model() {
            return self.model_pieces(mesh, stock);
        }
        let (meshes, finishes) = match &self.kind.fixture {
            Some(Fixture::Plate { profile, style, .. }) if !self.is_shard => {
                let roles = [&style.top, &style.slope, &style.side].map(|id| catalog.material(id).unwrap_or(own));
                (stock.plate(*profile), roles.map(|material| self.finish(material, self.outer(material))).to_vec())
            }
            _ => {
                let pattern = if is_ground(self.shape.size()) { Finish::GRID } else { Finish::PLAIN };
                let outer = Finish { pattern, ..self.finish(own, self.outer(own)) };
                (stock.shape(&self.shape), vec![outer, self.finish(own, self.inner())])
            }
        };
        meshes.iter().zip(finishes).filter_map(|(mesh, finish)| Piece::new(mesh, finish, None, stock)).collect()
    }

    pub fn prop(&self, prop: &Prop, stock: &mut Stock) -> Option<Piece> {
        let own = &self.kind.material;
        let finish = self.finish(own, prop.color.unwrap_or(self.outer(own)));
        let finish = Finish { emissive: finish.color.xyz() * prop.glow, cracks: 0.0, ..finish };
        Piece::new(&stock.shape(&prop.shape)[0], finish, None, stock)
    }

    fn model(&self) -> Option<&RenderMesh> {
        self.kind.mesh.as_ref().filter(|_| !self.is_shard)
    }

    fn model_pieces(&self, mesh: &RenderMesh, stock: &mut Stock) -> Vec<Piece> {
        let meshes = stock.model(&mesh.model);
        let pieces = meshes.iter().zip(&mesh.model.primitives).filter_map(|(mesh, primitive)| {
            let color = self.color.map_or(primitive.color.into(), |color| linear(color.0));
            let finish = Finish {
                color,
                emissive: Vec3::from(primitive.emissive) + color.xyz() * self.glow.unwrap_or(0.0),
                metallic: primitive.metallic,
                roughness: primitive.roughness,
                cracks: self.cracks as f32 / MOST_CRACKS,
                pattern: Finish::TEXTURED,
            };
            Piece::new(mesh, finish, primitive.texture.as_ref(), stock)
        });
        pieces.collect()
    }

    fn outer(&self, material: &Material) -> Color {
        self.color.or(self.kind.color).unwrap_or(material.color)
    }

    /// Paint does not go through a part, except one that is seen through.
    fn inner(&self) -> Color {
        let (material, outer) = (&self.kind.material, self.outer(&self.kind.material));
        if outer != material.color && outer.0[3] < 1.0 { outer.lighter(INNER_LIGHTNESS) } else { material.inner_color }
    }

    fn finish(&self, material: &Material, color: Color) -> Finish {
        let color = linear(color.0);
        Finish {
            color,
            emissive: color.xyz() * self.glow.unwrap_or(material.glow),
            metallic: material.metallic,
            roughness: material.roughness,
            cracks: self.cracks as f32 / MOST_CRACKS,
            pattern: Finish::PLAIN,
        }
    }
}

pub fn transform(pose: Pose, scale: Vec3) -> Transform {
    Transform { translation: pose.position, rotation: pose.rotation, scale }
}
