//! A body that is a solid.

use std::sync::Arc;

use sunder_core::Pose;

use super::{SolidDef, Swatch};
use crate::defs::assemble::Structure;
use crate::defs::resolve::{Problems, Recipe, UNIT_CUBE};
use crate::{BodyDef, Catalog, PartFields, PlacedPart};

impl Catalog {
    /// One part, and its voxels. The part takes its shape from them when it spawns.
    pub(in crate::defs) fn solid_body(
        &self,
        body: &BodyDef,
        def: &SolidDef,
        problems: &mut Problems,
    ) -> Option<Structure> {
        let own = Arc::new(PartFields { shape: Some(UNIT_CUBE.clone()), ..PartFields::default() });
        let recipe = Recipe { own, defaults: Arc::new(body.matter.clone()), ..Recipe::default() };
        let kind = problems.keep_all(self.resolve(recipe))?;
        let solid = problems.keep(self.solid(def, Swatch::of(&kind)))?;
        let mut structure = Structure::default();
        structure.parts = Arc::new([PlacedPart::new(Arc::new(kind), Pose::IDENTITY)]);
        structure.solid = Some(Arc::new(solid));
        Some(structure)
    }
}
