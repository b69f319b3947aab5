//! Decides which meshes and paints a part or a prop is drawn with.

use std::sync::Arc;

use bevy::prelude::*;
use sunder_content::{Catalog, Color, Fixture, Material, PartKind, Primitive, RenderMesh};
use sunder_core::{Pose, Shape};
use sunder_sim::{Body, Dent, Part, PartId, Prop, Role, Sim};

use super::canvas::{Piece, Place};
use super::is_ground;
use super::pages::Geometry;
use super::stock::{CellMeshes, Stock};
use crate::shading::{Finish, linear};

/// The temperatures at which a surface starts to glow, and at which it is white, K.
const GLOWS: (f32, f32) = (773.0, 2493.0);
const GLOW_STEPS: f32 = 32.0;
/// The number of the last crack bucket.
const MOST_CRACKS: f32 = 7.0;
/// How far toward white the cut faces of a recoloured part are.
const INNER_LIGHTNESS: f32 = 0.3;

/// A body that has all but this share of its model's volume has lost nothing but rounding.
const UNBROKEN: f64 = 1e-5;

pub fn piece(geometry: &Option<Arc<Geometry>>, finish: Finish) -> Option<Piece> {
    Some(Piece { geometry: geometry.clone()?, finish, texture: None })
}

/// What a body's cells draw differently while nothing has come off it.
pub enum Unbroken<'a> {
    No,
    /// A model, which hides the caps between its cells.
    Model,
    /// One part draws the uncut shape, with the worst cracks of any, and the others nothing.
    Whole {
        shape: &'a Shape,
        by: Option<PartId>,
        cracks: u32,
    },
}

impl<'a> Unbroken<'a> {
    pub fn of(body: &'a Body, sim: &Sim) -> Self {
        let parts = || body.members().filter_map(|id| sim.part(id));
        if let Some(shape) = body.whole() {
            let cracks = parts().filter_map(|part| Some(part.look()?.cracks)).max().unwrap_or(0);
            return Self::Whole { shape, by: body.members().next(), cracks };
        }
        let has_all = |volume: f32| {
            parts().map(|part| f64::from(part.shape().volume())).sum::<f64>() >= f64::from(volume) * (1.0 - UNBROKEN)
        };
        if parts().next().and_then(|part| part.shape().model_volume()).is_some_and(has_all) {
            Self::Model
        } else {
            Self::No
        }
    }

    /// This piece with every cell drawn, as the heat map needs.
    pub fn in_cells(self) -> Self {
        if matches!(self, Self::Whole { .. }) { Self::No } else { self }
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
    capped: bool,
    /// Where the shape stands in the part's frame.
    seat: Pose,
    dents: Vec<Dent>,
    /// From 0, dark, to 1, white hot, in steps so that a cooling part is seldom painted again.
    incandescence: f32,
}

impl PartialEq for Appearance {
    fn eq(&self, other: &Self) -> bool {
        let rest = |own: &Self| {
            (own.shape.id(), own.is_shard, own.cracks, own.color, own.glow, own.hidden, own.capped, own.seat)
        };
        Arc::ptr_eq(&self.kind, &other.kind)
            && rest(self) == rest(other)
            && (&self.dents, self.incandescence) == (&other.dents, other.incandescence)
    }
}

impl Appearance {
    /// That of the part `id` of a body.
    pub fn within(body: &Unbroken, id: PartId, part: &Part) -> Self {
        let own = Self::of(part);
        match *body {
            Unbroken::No => own,
            Unbroken::Model => Self { capped: false, ..own },
            Unbroken::Whole { shape, by, cracks } if by == Some(id) => {
                Self { shape: shape.clone(), cracks, seat: part.pose().inverse(), ..own }
            }
            Unbroken::Whole { .. } => Self { hidden: true, ..own },
        }
    }

    pub fn of(part: &Part) -> Self {
        let look = part.look();
        Self {
            kind: part.kind().clone(),
            shape: part.shape().clone(),
            is_shard: part.role() == Role::Shard,
            cracks: look.map_or(0, |look| look.cracks),
            color: look.and_then(|look| look.color),
            glow: look.and_then(|look| look.glow),
            hidden: look.is_some_and(|look| look.hidden) || part.solid().is_some(),
            capped: true,
            seat: Pose::IDENTITY,
            // A shard has a frame of its own, in which its part's dents mean nothing.
            dents: if part.role() == Role::Shard { Vec::new() } else { part.dents().to_vec() },
            incandescence: 0.0,
        }
    }

    /// This piece at a temperature in K.
    pub fn at(self, temperature: f32) -> Self {
        let share = ((temperature - GLOWS.0) / (GLOWS.1 - GLOWS.0)).clamp(0.0, 1.0);
        Self { incandescence: (share * GLOW_STEPS).ceil() / GLOW_STEPS, ..self }
    }

    /// The light of hot matter: dark red, then orange, yellow and white. Solids have the same in their shader.
    fn embers(&self) -> Vec3 {
        let t = self.incandescence;
        Vec3::new(1.0, 0.03 + 0.6 * t * t, 0.3 * t.powi(5)) * (2.0 + t) * t
    }

    /// Where its pieces go, for a part whose own place is `part`.
    pub fn place(&self, part: Place) -> Place {
        let (seat, scale) = self.model().map_or((self.seat, Vec3::ONE), |mesh| (mesh.pose, mesh.scale));
        Place { pose: part.pose * seat, scale, ..part }
    }

    pub fn pieces(&self, catalog: &Catalog, stock: &mut Stock) -> Vec<Piece> {
        let own = &self.kind.material;
        if self.hidden {
            return Vec::new();
        }
        if let Some(mesh) = self.model() {
            return self.model_pieces(mesh, stock);
        }
        if let Some(cell) = stock.cell(&self.shape) {
            return self.cell_pieces(&cell, stock);
        }
        let (meshes, finishes) = match &self.kind.fixture {
            Some(Fixture::Plate { profile, style, .. }) if !self.is_shard => {
                let roles = [&style.top, &style.slope, &style.side].map(|id| catalog.material(id).unwrap_or(own));
                (stock.plate(*profile), roles.map(|material| self.finish(material, self.outer(material))).to_vec())
            }
            _ => {
                let pattern = if is_ground(self.shape.size()) { Finish::GRID } else { Finish::PLAIN };
                let outer = Finish { pattern, ..self.finish(own, self.outer(own)) };
                (stock.shape(&self.shape, &self.dents), vec![outer, self.finish(own, self.inner())])
            }
        };
        meshes.iter().zip(finishes).filter_map(|(mesh, finish)| piece(mesh, finish)).collect()
    }

    pub fn prop(&self, prop: &Prop, stock: &mut Stock) -> Option<Piece> {
        let own = &self.kind.material;
        let finish = self.finish(own, prop.color.unwrap_or(self.outer(own)));
        let finish = Finish { emissive: finish.color.xyz() * prop.glow, cracks: 0.0, ..finish };
        piece(&stock.shape(&prop.shape, &[])[0], finish)
    }

    fn model(&self) -> Option<&RenderMesh> {
        self.kind.mesh.as_ref().filter(|_| !self.is_shard)
    }

    fn model_pieces(&self, mesh: &RenderMesh, stock: &mut Stock) -> Vec<Piece> {
        let meshes = stock.model(&mesh.model);
        let own = meshes.iter().zip(&mesh.model.primitives);
        own.filter_map(|(mesh, primitive)| self.painted(mesh, primitive, stock)).collect()
    }

    fn cell_pieces(&self, cell: &CellMeshes, stock: &mut Stock) -> Vec<Piece> {
        // Not shaded part by part, as a plain surface is: one cut face spans several cells.
        let inner = Finish { pattern: Finish::TEXTURED, ..self.finish(&self.kind.material, self.inner()) };
        let cap = self.capped.then(|| piece(&cell.cut, inner)).flatten();
        let outer = cell.outer.iter().map(|(index, mesh)| self.painted(mesh, &cell.model.primitives[*index], stock));
        outer.flatten().chain(cap).collect()
    }

    /// Triangles in their model's material, or in the part's if the model gives them none.
    fn painted(&self, mesh: &Option<Arc<Geometry>>, primitive: &Primitive, stock: &mut Stock) -> Option<Piece> {
        let own = &self.kind.material;
        let mut finish = Finish { pattern: Finish::TEXTURED, ..self.finish(own, self.outer(own)) };
        if !primitive.plain {
            finish.color = self.color.map_or(primitive.color.into(), |color| linear(color.0));
            finish.emissive =
                Vec3::from(primitive.emissive) + finish.color.xyz() * self.glow.unwrap_or(0.0) + self.embers();
            (finish.metallic, finish.roughness) = (primitive.metallic, primitive.roughness);
        }
        Some(Piece { texture: primitive.texture.as_ref().and_then(|file| stock.texture(file)), ..piece(mesh, finish)? })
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
        // Hot matter darkens, so that its own light shows by day.
        let scale = 1.0 - (4.0 * self.incandescence).min(0.85);
        Finish {
            color: (color.xyz() * scale).extend(color.w),
            emissive: color.xyz() * self.glow.unwrap_or(material.glow) + self.embers(),
            metallic: material.metallic,
            roughness: material.roughness,
            cracks: self.cracks as f32 / MOST_CRACKS,
            pattern: Finish::PLAIN,
        }
    }
}
