//! A body with every reference resolved and its structure checked: what the simulation spawns.

use std::sync::Arc;

use glam::Vec3;
use sunder_core::fracture::Pattern;
use sunder_core::links::{Bond, LinkPoint, Placed};
use sunder_core::skin::{Profile, Relief};
use sunder_core::{Pose, Shape};

use super::resolve::Recipe;
use crate::{Behavior, Color, Durability, Material, Name, Node, Overrides, RenderMesh, Style};

/// A body, ready to spawn.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// The name that `find` knows it by.
    pub name: Option<Name>,
    /// Of its origin, in the world.
    pub pose: Pose,
    /// The velocity of its centre of mass, m/s.
    pub velocity: Vec3,
    /// rad/s.
    pub spin: Vec3,
    /// Whether it was declared `static`.
    pub fixed: bool,
    /// Whether it moves only at the velocity that it is given.
    pub kinematic: bool,
    /// Whether nothing can turn it.
    pub lock_rotation: bool,
    /// 1/s.
    pub drag: f32,
    /// How it walks, if it does.
    pub character: Option<crate::CharacterDef>,
    /// Words that queries can find it by.
    pub tags: Arc<[Name]>,
    /// Its collision layer, unless that is the default.
    pub layer: Option<Name>,
    /// The layers that it passes through.
    pub ignores: Arc<[Name]>,
    /// Whether hits do nothing to it.
    pub invulnerable: bool,
    /// Whether its bonds fail under load.
    pub load_bearing: bool,
    /// kg for the whole body, in place of its parts'.
    pub mass: Option<f32>,
    /// In place of its materials'.
    pub friction: Option<f32>,
    /// In place of its materials'.
    pub restitution: Option<f32>,
    /// Kept for scripts.
    pub user_data: Option<Arc<Node>>,
    /// The keys that it sets for itself. A simple body's `toughness` is here, not on its part.
    pub tuning: Overrides,
    /// Whether it came from a `shape` or a `solid`. Its parts are then that itself, or the shape's cells.
    pub simple: bool,
    /// Whether it was cut ahead, by `fracture.cells`.
    pub precut: bool,
    /// The outward normals of the sides in `fracture.anchor`.
    pub anchored_sides: Vec<Vec3>,
    /// The uncut shape of a convex body that was cut ahead, to stand in for its cells until it is damaged.
    pub whole: Option<Shape>,
    /// The voxels of its one part, if it is a solid.
    pub solid: Option<Arc<crate::SolidPlan>>,
    /// The pieces that it breaks into, if its designer listed them.
    pub designed: Option<Arc<[PlacedPart]>>,
    /// In the order written.
    pub parts: Arc<[PlacedPart]>,
    /// Between parts, by their indices. They connect all of them.
    pub bonds: Arc<[Bond]>,
    /// What takes the place of some of those bonds once it is spawned.
    pub joints: Arc<[crate::PlacedJoint]>,
    /// Its skin: plates first, then decorations.
    pub fixtures: Arc<[PlacedFixture]>,
}

/// One part of a body.
#[derive(Clone, Debug)]
pub struct PlacedPart {
    /// Its name.
    pub name: Option<Name>,
    /// In the body's frame.
    pub pose: Pose,
    /// Whether it holds what is bonded to it still.
    pub anchored: bool,
    /// Its place in the hierarchy that its body was cut ahead into; 0 if it was not.
    pub lineage: u64,
    /// Whether it is a marked node of a model, which is never cut.
    pub intact: bool,
    /// Everything else, shared with the body's equal parts.
    pub kind: Arc<PartKind>,
}

impl PlacedPart {
    /// A part with no name that is neither anchored nor a cell.
    pub fn new(kind: Arc<PartKind>, pose: Pose) -> Self {
        Self { name: None, pose, anchored: false, lineage: 0, intact: false, kind }
    }

    /// The part as the link functions take it.
    pub fn placed(&self) -> Placed<'_> {
        Placed { shape: &self.kind.shape, pose: self.pose, links: &self.kind.links, exits: &self.kind.exits }
    }
}

/// What a part is, wherever it stands.
#[derive(Clone, Debug)]
pub struct PartKind {
    /// The id of its section.
    pub section: Option<Name>,
    /// Its solid.
    pub shape: Shape,
    /// What it is made of.
    pub material: Arc<Material>,
    /// What its bonds are made of, if not of the parts themselves.
    pub bond_material: Option<Arc<Material>>,
    /// Where its cracks run.
    pub pattern: Pattern,
    /// kg, in place of the density times the volume.
    pub mass: Option<f32>,
    /// In place of its body's and its material's.
    pub friction: Option<f32>,
    /// The fall that does it no harm, m.
    pub drop_height: Option<f32>,
    /// In place of its body's and its material's.
    pub restitution: Option<f32>,
    /// Its damage model. With none, hits do nothing.
    pub durability: Option<Durability>,
    /// Its claim to the body's name in a split.
    pub priority: f32,
    /// The ids of the effects that observe it.
    pub effects: Vec<Name>,
    /// In place of the material's.
    pub color: Option<Color>,
    /// Its own, or else its material's.
    pub sounds: crate::Sounds,
    /// Drawn in place of the shape.
    pub mesh: Option<RenderMesh>,
    /// Its sockets, with unit normals.
    pub links: Vec<LinkPoint>,
    /// The local axis directions whose lanes stay clear.
    pub exits: Vec<Vec3>,
    /// What it does, and a record of every parameter's value.
    pub behavior: Option<(Arc<Behavior>, Arc<Node>)>,
    /// Kept for scripts.
    pub user_data: Option<Arc<Node>>,
    /// Set if it belongs to a skin rather than to the structure.
    pub fixture: Option<Fixture>,
    /// How it was written, to resolve it again after a reload. A fixture has none.
    pub(super) recipe: Option<Recipe>,
}

impl PartKind {
    /// Whether a part of another kind moves and breaks just as one of this does. Their looks and sounds may differ.
    pub fn behaves_as(&self, other: &PartKind) -> bool {
        let figures = |it: &PartKind| (it.natural_mass(), it.friction, it.restitution, it.priority, it.exits.len());
        let bonds = self.bond_material.as_ref().zip(other.bond_material.as_ref());
        figures(self) == figures(other)
            && self.durability == other.durability
            && self.material.behaves_as(&other.material)
            && bonds.map_or(self.bond_material == other.bond_material, |(own, other)| own.behaves_as(other))
    }
}

/// What a piece of a skin is.
#[derive(Clone, Debug)]
pub enum Fixture {
    /// Cladding over one cell. Its health is the share of the cell that it fills.
    Plate {
        /// Its heights.
        profile: Profile,
        /// What its top is shaped like.
        relief: Relief,
        /// The materials of its surfaces.
        style: Arc<Style>,
    },
    /// A decoration on a plate.
    Decor {
        /// The id of the scatter rule that placed it.
        rule: Name,
    },
}

/// A plate or a decoration. It takes hits and falls off, but is no part of the body's graph or health.
#[derive(Clone, Debug)]
pub struct PlacedFixture {
    /// The index of the part that carries it.
    pub host: u32,
    /// For a decoration, the index of the fixture that it stands on.
    pub plate: Option<u32>,
    /// In the body's frame.
    pub pose: Pose,
    /// Everything else, shared with the body's equal fixtures.
    pub kind: Arc<PartKind>,
}
