//! What scripts ask the window to show. It is kept headless too, and never feeds back into the physics.

mod cues;
mod feel;
mod interface;
mod look;
mod particles;
mod stored;

use std::collections::BTreeSet;

use bevy::math::Vec3;
use indexmap::IndexMap;
use sunder_content::{Color, Diagnostic, Name, choice, record};

pub use cues::{Cue, SoundDef};
pub use feel::{Stain, StainDef};
pub use interface::{Interface, MenuDef, MenuItem};
pub use look::{Look, LookDef, Prop, PropDef};
pub use particles::{Burst, Emitter, Particle, ParticleShape, ParticlesDef};

use crate::{BodyId, PartId, Sim, limits};

choice! {
    /// A place on the screen. Lines in one place stack in the order they first appeared.
    pub enum Anchor {
        /// The top left corner.
        TopLeft = "topLeft",
        /// The middle of the top edge.
        Top = "top",
        /// The top right corner.
        TopRight = "topRight",
        /// The middle of the screen.
        Center = "center",
        /// The bottom left corner.
        BottomLeft = "bottomLeft",
        /// The middle of the bottom edge.
        Bottom = "bottom",
        /// The bottom right corner.
        BottomRight = "bottomRight",
    }
}

/// Wherever a body can be, so that an event's point can always be shown.
const PLACE: std::ops::RangeInclusive<f32> = -2.0 * limits::EXTENT..=2.0 * limits::EXTENT;

record! {
    /// How a line of HUD text is shown.
    pub struct HudStyle("a HUD style") {
        /// Where on the screen.
        anchor: Anchor = Anchor::TopLeft,
        /// Shows it over this point of the world instead.
        at: Option<Vec3>; in PLACE,
        /// Its colour.
        color: Color = Color([1.0; 4]),
        /// Its height, in pixels.
        size: f32 = 20.0; in 6.0..=200.0,
    }
}

record! {
    /// Where the camera is and what it looks at.
    pub struct CameraRig("a camera") {
        /// Where it is.
        position: Vec3; in PLACE,
        /// What it looks at.
        target: Vec3 = Vec3::ZERO; in PLACE,
        /// Chases this body: `position` and `target` are then in the body's frame.
        follow: Option<BodyId>,
    }
}

choice! {
    /// What surrounds the scene.
    pub enum Sky {
        /// Daylight.
        Day = "day",
        /// A low, warm sun.
        Dusk = "dusk",
        /// Stars, and a hard sun.
        Space = "space",
    }
}

/// Everything that scripts have asked to be shown, apart from each part's [`Look`].
#[derive(Default)]
pub struct Show {
    /// Lines of text by id, in the order they first appeared.
    pub hud: IndexMap<Name, (Name, HudStyle)>,
    /// The camera as last set.
    pub camera: Option<CameraRig>,
    /// What surrounds the scene; daylight if none was chosen.
    pub sky: Option<Sky>,
    /// Whether parts that bear load are coloured by it.
    pub heat_map: bool,
    /// Menus, the pace and the inspector.
    pub interface: Interface,
    /// The parts that have props.
    dressed: BTreeSet<PartId>,
    particles: particles::Particles,
    feel: feel::Feel,
    cues: cues::Cues,
}

impl Sim {
    /// What there is to show.
    pub fn show(&self) -> &Show {
        &self.show
    }

    /// Shows, changes or (with `None`) removes a line of text.
    pub fn set_hud(&mut self, id: Name, line: Option<(Name, HudStyle)>) -> Result<(), Diagnostic> {
        let hud = &mut self.show.hud;
        let Some(line) = line else {
            hud.shift_remove(&id);
            return Ok(());
        };
        let count = if hud.contains_key(&id) { 0 } else { limits::most_of_one_mod(hud.keys().chain([&id])) };
        limits::check(count, limits::LABELS, "HUD lines", "reuse an id to change its line")?;
        limits::check(line.0.len(), limits::TEXT, "bytes in a HUD line", "show less text")?;
        hud.insert(id, line);
        Ok(())
    }

    /// Places the camera. The player can still orbit it.
    pub fn set_camera(&mut self, camera: CameraRig) {
        self.show.camera = Some(camera);
    }

    /// Switches the stress heat map. The player can still switch it back.
    pub fn set_heat_map(&mut self, on: bool) {
        self.show.heat_map = on;
    }

    /// Chooses the sky.
    pub fn set_sky(&mut self, sky: Sky) {
        self.show.sky = Some(sky);
    }
}
