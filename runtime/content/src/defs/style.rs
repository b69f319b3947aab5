//! The look of a skin: its materials, and the rules that scatter decorations on it.

use sunder_core::Shape;
use sunder_core::skin::{Align, Facing, Relief, Rule, Seat};

use crate::{Catalog, Color, DEFAULT_MATERIAL, Decode, Decoder, Located, MeshDef, Name, Node, Type, record};

/// What a skin is made of when nothing says, if some mod declares it.
const SKIN_MATERIAL: &str = "steel";
/// kg for a full cell: about 5 mm of steel over a square metre.
const PLATE_MASS: f32 = 40.0;

/// The look of a skin.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// Its name.
    pub id: Name,
    /// The id of the material of the plates' tops, which is also what they are made of.
    pub top: Name,
    /// The id of the material of surfaces that fall toward an edge.
    pub slope: Name,
    /// The id of the material of the walls, which show once a neighbour is gone.
    pub side: Name,
    /// The ids of its scatter rules. The first to claim a plate has it.
    pub scatter: Vec<Name>,
    /// kg of a plate that fills its cell.
    pub plate_mass: f32,
}

record! {
    /// The look of a skin: a material for each surface role, and an ordered list of scatter rules.
    pub(super) struct StyleDef("a style") {
        /// Its name.
        id: Name,
        /// The material of the plates' tops; `steel` if left out.
        top: Option<Located<Name>>,
        /// The material of surfaces that fall toward an edge; that of `top` if left out.
        slope: Option<Located<Name>>,
        /// The material of the walls, which show once a neighbour is gone; that of `slope` if left out.
        side: Option<Located<Name>>,
        /// The ids of scatter rules. The first to claim a plate has it.
        scatter: Vec<Located<Name>> = Vec::new(),
        /// The mass of a plate that fills its cell, kg. Cladding is thin, so its mass does not follow from its volume.
        plate_mass: f32 = PLATE_MASS; in 1e-3..=1e9,
    }
}

impl StyleDef {
    /// Bare plates, for a skin that has no style.
    pub(super) fn plain(id: &str) -> Self {
        Self { id: id.into(), top: None, slope: None, side: None, scatter: Vec::new(), plate_mass: PLATE_MASS }
    }

    /// Fills in the roles that were left out.
    pub(super) fn complete(&self, catalog: &Catalog) -> Style {
        let top = self.top.as_deref().cloned().unwrap_or_else(|| skin_material(catalog).into());
        let slope = self.slope.as_deref().unwrap_or(&top).clone();
        let side = self.side.as_deref().unwrap_or(&slope).clone();
        let scatter = self.scatter.iter().map(|id| id.value.clone()).collect();
        Style { id: self.id.clone(), top, slope, side, scatter, plate_mass: self.plate_mass }
    }
}

pub(super) fn skin_material(catalog: &Catalog) -> &'static str {
    if catalog.material(SKIN_MATERIAL).is_some() { SKIN_MATERIAL } else { DEFAULT_MATERIAL }
}

record! {
    /// A decoration, and the plates that it stands on. The order is filters, `stride`, `chance`, then `patch`.
    pub struct Scatter("a scatter rule") {
        /// Its name, which also seeds its choices.
        id: Name,
        /// The decoration's collider, +Y outward. Its lowest point stands on the plate.
        shape: Shape,
        /// The id of its material; `steel` if left out.
        material: Option<Located<Name>>,
        /// A colour in place of the material's.
        color: Option<Color>,
        /// A glTF model to draw in place of the shape, in the shape's frame.
        mesh: Option<MeshDef>,
        /// Its hit points.
        health: f32 = 10.0; in 1e-6..=1e15,
        /// kg.
        mass: f32 = 2.0; in 1e-6..=1e15,
        /// The reliefs that it stands on; any, if empty.
        relief: Vec<Relief> = Vec::new(),
        /// Which way the plate must face, in the body's frame.
        facing: Facing = Facing::Any,
        /// Whether the plate's top must be one plane.
        seat: Seat = Seat::Any,
        /// The shortest run of like plates; runs count up to 8.
        min_run: u32 = 0,
        /// The least that the plate fills of its cell, in quarters.
        min_height: u32 = 0,
        /// The fewest like plates between it and the end of a run.
        min_border: u32 = 0,
        /// The most like plates between it and the nearest end of a run.
        max_border: Option<u32>,
        /// The fewest filled cells in a row behind the plate; they count up to 4.
        min_depth: u32 = 0,
        /// The fewest closed cells among the plate's eight neighbours.
        min_enclosure: u32 = 0,
        /// The most cells to an exit in the plate's plane: 1 or 2.
        near_fitting: Option<u32>,
        /// It takes only every this many cells, both ways in the plate's plane.
        stride: u32 = 1; in 1..=1024,
        /// The share of the remaining plates that it takes.
        chance: f32 = 1.0; in 0.0..=1.0,
        /// Unless 0, it takes at least one plate for each facing in each cube of this many cells.
        patch: u32 = 0; in 0..=1024,
        /// Where the decoration's +Z points: any way, along the run, or out over the edge.
        align: Align = Align::Free,
    }
}

impl Scatter {
    /// Its claim on plates.
    pub fn rule(&self) -> Rule {
        Rule {
            id: self.id.to_string(),
            relief: Relief::ALL.into_iter().filter(|relief| self.relief.contains(relief)).collect(),
            facing: self.facing,
            seat: self.seat,
            min_run: self.min_run,
            min_height: self.min_height,
            min_border: self.min_border,
            max_border: self.max_border,
            min_depth: self.min_depth,
            min_enclosure: self.min_enclosure,
            near_fitting: self.near_fitting,
            stride: self.stride,
            chance: self.chance,
            patch: self.patch,
            align: self.align,
        }
    }
}

/// Decodes an enum of `sunder_core` from its names, which are in the order of its values.
macro_rules! by_name {
    ($ty:ty, $values:expr, $names:expr) => {
        impl Decode for $ty {
            fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
                cx.one_of(node, &$names).map(|index| $values[index])
            }

            fn schema() -> Type {
                Type::Enum($names.to_vec())
            }

            fn literal(&self) -> Option<String> {
                $values.iter().position(|value| value == self).map(|index| format!("{:?}", $names[index]))
            }
        }
    };
}

by_name!(Relief, Relief::ALL, Relief::NAMES);
by_name!(Facing, [Facing::Any, Facing::Up, Facing::Down, Facing::Side], ["any", "up", "down", "side"]);
by_name!(Seat, [Seat::Any, Seat::Planar], ["any", "planar"]);
by_name!(Align, [Align::Free, Align::Run, Align::Outward], ["free", "run", "outward"]);
