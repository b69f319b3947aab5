//! What is drawn in the world and is no part of it: lines, sprites, and the models in a player's hands.

use bevy::math::{Quat, Vec3};
use indexmap::IndexMap;
use sunder_content::{Color, Diagnostic, FileRef, Name, record};
use sunder_core::Pose;
use sunder_world::{PartId, PlayerId, Prop, World, stored};

use super::PLACE;
use super::audience::{self, addressed};
use super::look::{PropDef, changed_prop};
use crate::limits;

record! {
    /// A line through points of the world.
    pub struct LineDef("a line") {
        /// At least two.
        points: Vec<Vec3>,
        /// A part in whose frame the points are. The line ends with it.
        part: Option<PartId>,
        /// In metres. It is never drawn thinner than a pixel.
        width: f32 = 0.02; in 0.0..=1e3,
        /// Its colour.
        color: Color = Color([1.0; 4]),
        /// How much brighter than white it is.
        glow: f32 = 0.0; in 0.0..=100.0,
        /// Only this player gets it.
        player: Option<PlayerId>,
    }
}

record! {
    /// An image in the world that faces the camera.
    pub struct SpriteDef("a sprite") {
        /// A PNG or JPEG file. With none, it is a soft disc.
        image: Option<FileRef>,
        /// Its centre.
        position: Vec3 = Vec3::ZERO; in PLACE,
        /// A part in whose frame `position` is. The sprite ends with it.
        part: Option<PartId>,
        /// Its height, m.
        size: f32 = 0.5; in 1e-4..=1e5,
        /// A tint for its image.
        color: Color = Color([1.0; 4]),
        /// How much brighter than white it is.
        glow: f32 = 0.0; in 0.0..=100.0,
        /// Only this player gets it.
        player: Option<PlayerId>,
    }
}

record! {
    /// What a player holds in the first person, in the camera's frame: -Z is ahead. What is left out stays as it is.
    pub struct ViewModelDef("a view model") {
        /// What it is made of. A new view model needs them.
        props: Option<Vec<PropDef>>,
        /// Where it is.
        position: Option<Vec3>; in -10.0..=10.0,
        /// How it is turned.
        rotation: Option<Quat>,
        /// Only this player gets it.
        player: Option<PlayerId>,
    }
}

/// What a player holds in the first person.
#[derive(Clone)]
pub struct ViewModel {
    /// In its own frame.
    pub props: Vec<Prop>,
    /// In the camera's frame.
    pub pose: Pose,
    player: Option<PlayerId>,
}

addressed!(LineDef, SpriteDef, ViewModel);

/// Lines, sprites and view models, by id. [`seen_by`](super::seen_by) gives those of one player.
#[derive(Default)]
pub struct Overlays {
    /// The lines.
    pub lines: IndexMap<Name, LineDef>,
    /// The sprites.
    pub sprites: IndexMap<Name, SpriteDef>,
    /// The view models.
    pub view_models: IndexMap<Name, ViewModel>,
}

impl Overlays {
    pub(crate) fn set_line(&mut self, key: (Name, Option<PlayerId>), def: Option<LineDef>) -> Result<(), Diagnostic> {
        if let Some(LineDef { points, .. }) = &def {
            limits::check(points.len(), limits::LINE_POINTS, "points in a line", "use fewer")?;
            if points.len() < 2 {
                return Err(
                    Diagnostic::error("the line has fewer than two `points`").help("give its start and its end")
                );
            }
        }
        audience::set(&mut self.lines, key, def, (limits::OVERLAYS, "lines"))
    }

    pub(crate) fn set_sprite(
        &mut self,
        world: &World,
        key: (Name, Option<PlayerId>),
        def: Option<SpriteDef>,
    ) -> Result<(), Diagnostic> {
        def.iter().flat_map(|def| &def.image).try_for_each(|file| world.catalog().image(file).map(drop))?;
        audience::set(&mut self.sprites, key, def, (limits::OVERLAYS, "sprites"))
    }

    pub(crate) fn set_view_model(
        &mut self,
        world: &World,
        key: (Name, Option<PlayerId>),
        def: Option<ViewModelDef>,
    ) -> Result<(), Diagnostic> {
        let changed = |def: ViewModelDef| {
            let old = self.view_models.get(&audience::key(&key.0, key.1)).or(self.view_models.get(&key.0));
            let props = match (&def.props, old) {
                (Some(props), _) => {
                    limits::check(props.len(), limits::ATTACHMENTS, "props of a view model", "make them one model")?;
                    props
                        .iter()
                        .map(|prop| changed_prop(world.catalog(), None, &key.0, prop))
                        .collect::<Result<_, _>>()?
                }
                (None, Some(old)) => old.props.clone(),
                (None, None) => {
                    return Err(Diagnostic::error("the new view model has no `props`").help("list what it is made of"));
                }
            };
            let pose = old.map_or(Pose::IDENTITY, |old| old.pose);
            let pose = Pose::new(def.position.unwrap_or(pose.position), def.rotation.unwrap_or(pose.rotation));
            Ok(ViewModel { props, pose, player: def.player })
        };
        let model = def.map(changed).transpose()?;
        audience::set(&mut self.view_models, key, model, (limits::ATTACHMENTS, "view models"))
    }

    /// Drops those whose parts have died.
    pub(super) fn advance(&mut self, world: &World) {
        let lives = |part: Option<PartId>| part.is_none_or(|part| world.alive(part));
        self.lines.retain(|_, line| lives(line.part));
        self.sprites.retain(|_, sprite| lives(sprite.part));
    }

    pub(super) fn forget(&mut self, player: PlayerId) {
        self.lines.retain(|_, it| it.player != Some(player));
        self.sprites.retain(|_, it| it.player != Some(player));
        self.view_models.retain(|_, it| it.player != Some(player));
    }
}

stored! { Overlays as StoredOverlays {} optional {
    lines: IndexMap<Name, LineDef>,
    sprites: IndexMap<Name, SpriteDef>,
    view_models: IndexMap<Name, ViewModel>,
} check |it, _| audience::is_within(&it.lines, limits::OVERLAYS)
    && audience::is_within(&it.sprites, limits::OVERLAYS)
    && audience::is_within(&it.view_models, limits::ATTACHMENTS) }

stored! { LineDef as StoredLine {
    points: Vec<Vec3>,
    part: Option<PartId>,
    width: f32,
    color: Color,
    glow: f32,
    player: Option<PlayerId>,
} check |line, _| line.points.len() <= limits::LINE_POINTS }

stored! { SpriteDef as StoredSprite {
    image: Option<FileRef>,
    position: Vec3,
    part: Option<PartId>,
    size: f32,
    color: Color,
    glow: f32,
    player: Option<PlayerId>,
}}

stored! { ViewModel as StoredViewModel {
    props: Vec<Prop>,
    pose: Pose,
    player: Option<PlayerId>,
} check |model, _| model.props.len() <= limits::ATTACHMENTS }
