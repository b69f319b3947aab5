//! The `fracture` record of a material and of a body.

use glam::Vec3;
use sunder_core::fracture::{Finish, MAX_CELLS, Pattern, PatternKind};

use crate::{Decode, Decoder, Face, Located, Name, Node, Type, choice, record};

choice! {
    /// The family of cracks that a break follows.
    pub enum Cracks {
        /// Chunks, as of stone.
        Uniform = "uniform",
        /// A spider's web around the impact, as of glass.
        Radial = "radial",
        /// Pieces that are long along the grain, as of wood.
        Splinters = "splinters",
        /// Parallel slabs.
        Slices = "slices",
    }
}

record! {
    /// How something cracks, and how its cut faces look.
    #[derive(Copy, Default, PartialEq)]
    pub struct FractureStyle("a fracture") {
        /// The family of cracks; `"uniform"` if nothing names one.
        pattern: Option<Cracks>,
        /// The grain of splinters, or the normal of slices, in the part's frame; its longest axis if left out.
        axis: Option<Direction>,
        /// From even sizes at 0 to very uneven ones at 1; 0.25 if left out.
        spread: Option<f32>; in 0.0..=1.0,
        /// Cracks prefer the planes across this axis, as in slate.
        weak_axis: Option<Direction>,
        /// How strongly they prefer them, from 0 to 1; 0.5 if left out.
        weakness: Option<f32>; in 0.0..=1.0,
        /// At 0 sizes ignore the impact, and at 1 pieces are much smaller near it; 0.5 if left out.
        focus: Option<f32>; in 0.0..=1.0,
        /// How uneven cut faces are drawn, from 0 to 1; 0 if left out.
        roughness: Option<f32>; in 0.0..=1.0,
        /// How worn the edges of pieces are drawn, from 0 to 1; 0 if left out.
        rounding: Option<f32>; in 0.0..=1.0,
    }
}

record! {
    /// How a body cracks, overriding its material, and how a `shape` is pre-cut.
    #[derive(Default)]
    pub struct FractureDef("a fracture") {
        /// With `shape`, pre-cuts it into this many bonded cells.
        cells: Option<u32>; in 1..=MAX_CELLS as u32,
        /// With `shape`: chooses among the ways to cut it. A model's is taken from its path if left out.
        seed: Option<u32>,
        /// With `shape`: the sides of its bounds that hold it still. The cells that touch them are anchored.
        anchor: Option<Vec<Face>>,
        /// With a model as `shape`: the names of nodes or objects that come off whole, each as one named part.
        intact: Option<Vec<Located<Name>>>,
    }
    with {
        /// Its cracks and cut faces.
        style: FractureStyle,
    }
}

/// A unit vector, written at any length but 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Direction(pub Vec3);

impl Decode for Direction {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let unit = Vec3::decode(node, cx)?.try_normalize();
        unit.map(Self).or_else(|| cx.refuse(node, "has no direction", "give a vector such as 0, 1, 0".to_owned()))
    }

    fn schema() -> Type {
        Type::Vector
    }
}

impl FractureStyle {
    /// These fields, and those of `under` where these are not set.
    pub(super) fn over(self, under: Self) -> Self {
        Self {
            pattern: self.pattern.or(under.pattern),
            axis: self.axis.or(under.axis),
            spread: self.spread.or(under.spread),
            weak_axis: self.weak_axis.or(under.weak_axis),
            weakness: self.weakness.or(under.weakness),
            focus: self.focus.or(under.focus),
            roughness: self.roughness.or(under.roughness),
            rounding: self.rounding.or(under.rounding),
        }
    }

    /// Where its cracks run.
    pub fn to_pattern(self) -> Pattern {
        let usual = Pattern::default();
        Pattern {
            kind: self.pattern.map_or(usual.kind, |cracks| match cracks {
                Cracks::Uniform => PatternKind::Uniform,
                Cracks::Radial => PatternKind::Radial,
                Cracks::Splinters => PatternKind::Splinters,
                Cracks::Slices => PatternKind::Slices,
            }),
            axis: self.axis.map(|axis| axis.0),
            spread: self.spread.unwrap_or(usual.spread),
            weak_axis: self.weak_axis.map(|axis| axis.0),
            weakness: self.weakness.unwrap_or(usual.weakness),
            focus: self.focus.unwrap_or(usual.focus),
        }
    }

    /// How its cut faces are drawn.
    pub fn to_finish(self) -> Finish {
        Finish { roughness: self.roughness.unwrap_or(0.0), rounding: self.rounding.unwrap_or(0.0) }
    }
}

impl FractureDef {
    /// These fields, and those of `under` where these are not set.
    pub(super) fn over(&self, under: &Self) -> Self {
        Self {
            cells: self.cells.or(under.cells),
            seed: self.seed.or(under.seed),
            anchor: self.anchor.as_ref().or(under.anchor.as_ref()).cloned(),
            intact: self.intact.as_ref().or(under.intact.as_ref()).cloned(),
            style: self.style.over(under.style),
        }
    }
}
