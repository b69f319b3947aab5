//! What a save keeps of what is shown. Particles in the air, sounds and the shake are let go.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use indexmap::IndexMap;
use sunder_content::{Color, Name};
use sunder_core::{Pose, Shape};

use super::feel::Feel;
use super::particles::Particles;
use super::{
    Anchor, CameraRig, HudStyle, Interface, Look, MenuDef, MenuItem, ParticleShape, ParticlesDef, Prop, Show, Sky,
    Stain,
};
use crate::save::stored;
use crate::{BodyId, PartId, limits};

stored! { Show as StoredShow {} optional {
    hud: IndexMap<Name, (Name, HudStyle)>,
    camera: Option<CameraRig>,
    sky: Option<Sky>,
    heat_map: bool,
    interface: Interface,
    dressed: BTreeSet<PartId>,
    particles: Particles,
    feel: Feel,
} rebuilt {
    cues: Default::default(),
} check |show, _| limits::most_of_one_mod(show.hud.keys()) <= limits::LABELS
    && show.hud.values().all(|(text, _)| text.len() <= limits::TEXT) }

stored! { HudStyle as StoredHudStyle {
    anchor: Anchor,
    at: Option<Vec3>,
    color: Color,
    size: f32,
} check |style, _| (6.0..=200.0).contains(&style.size) }

stored! { CameraRig as StoredCamera {
    position: Vec3,
    target: Vec3,
    follow: Option<BodyId>,
}}

stored! { Interface as StoredInterface {} optional {
    menus: IndexMap<Name, MenuDef>,
    pace: Option<f32>,
    inspector: bool,
} check |it, _| limits::most_of_one_mod(it.menus.keys()) <= limits::MENUS
    && it.pace.is_none_or(|pace| (0.0..=100.0).contains(&pace)) }

stored! { MenuDef as StoredMenu {
    items: Vec<MenuItem>,
    anchor: Anchor,
    title: Option<Name>,
    selected: Option<Name>,
} check |menu, _| menu.items.len() <= limits::MENU_ITEMS }

stored! { MenuItem as StoredMenuItem {
    id: Name,
    label: Option<Name>,
    note: Option<Name>,
    description: Option<Name>,
}}

stored! { Look as StoredLook {} optional {
    cracks: u32,
    color: Option<Color>,
    glow: Option<f32>,
    hidden: bool,
    props: BTreeMap<Name, Prop>,
} check |look, _| look.cracks <= 7 && look.props.len() <= limits::ATTACHMENTS }

stored! { Prop as StoredProp {
    shape: Shape,
    pose: Pose,
    scale: Vec3,
    color: Option<Color>,
    glow: f32,
}}

stored! { Stain as StoredStain {
    serial: u64,
    part: PartId,
    pose: Pose,
    radius: f32,
    stretch: f32,
    color: Color,
}}

stored! { ParticlesDef as StoredEmission {
    position: Vec3,
    direction: Vec3,
    spread: f32,
    speed: f32,
    variety: f32,
    velocity: Vec3,
    count: u32,
    shape: ParticleShape,
    size: f32,
    end_size: Option<f32>,
    color: Color,
    end_color: Option<Color>,
    glow: f32,
    lifetime: f32,
    gravity: f32,
    drag: f32,
    interval: f32,
} optional {
    onset: f32,
} check |def, _| def.count <= 1000 && (0.0..=30.0).contains(&def.lifetime) && (0.0..=3600.0).contains(&def.interval) }
