//! A body as written: what `spawn`, a blueprint and a scenario's `bodies` take.

use std::sync::Arc;

use glam::{Quat, Vec3};
use sunder_core::Shape;

use crate::{
    AnyKey, BodyShape, Color, Decode, Decoder, Diagnostic, FieldType, Fields, FractureDef, FractureStyle, Key, Located,
    Matter, MeshDef, Name, Node, Origin, Overrides, PartDef, Type, Value, choice, record,
};

/// Parts in one body.
pub const MAX_PARTS: usize = 250_000;
/// Tags of one body, and layers that it ignores.
pub const MAX_WORDS: usize = 256;
/// Designed pieces of one body; each becomes a body.
const MAX_PIECES: usize = 1024;

record! {
    /// A body. It has one of `shape`, `parts`, `solid`, `character` and `blueprint`; its own fields win over its blueprint's.
    #[derive(Default)]
    pub struct BodyDef("a body") {
        /// The name that `find` knows it by.
        name: Option<Name>,
        /// The shape of a body of one piece: a convex form, or a model.
        shape: Option<BodyShape>,
        /// The parts of a structure. The body's material, colour, durability and effects are their defaults.
        parts: Option<Arc<Vec<PartDef>>>,
        /// Matter made of voxels, which can be carved.
        solid: Option<Arc<crate::SolidDef>>,
        /// Makes it a capsule that stays upright and walks.
        character: Option<crate::CharacterDef>,
        /// The id of a blueprint to start from.
        blueprint: Option<Located<Name>>,
        /// The position of its origin, m.
        position: Option<Vec3>,
        /// Its rotation about its origin.
        rotation: Option<Quat>,
        /// The velocity of its centre of mass, m/s.
        velocity: Option<Vec3>,
        /// Its angular velocity about the world's axes, rad/s.
        spin: Option<Vec3>,
        /// Whether it never moves.
        r#static: Option<bool>,
        /// Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
        kinematic: Option<bool>,
        /// Whether nothing can turn it.
        lock_rotation: Option<bool>,
        /// The rate at which its velocity and its spin die away, 1/s.
        drag: Option<f32>; in 0.0..=1e4,
        /// Words that queries can find it by. Its pieces have them too.
        tags: Option<Arc<Vec<Name>>>,
        /// The name of its collision layer; `default` if left out.
        layer: Option<Name>,
        /// The layers that it passes through.
        ignores: Option<Arc<Vec<Name>>>,
        /// The mass of the whole body, kg. By default it follows from the materials.
        mass: Option<f32>; in 1e-6..=1e15,
        /// Share of the closing speed that a bounce gives back, in place of the material's.
        restitution: Option<f32>; in 0.0..=1.0,
        /// Coefficient of friction, in place of the material's.
        friction: Option<f32>; in 0.0..=100.0,
        /// Whether hits do nothing to it.
        invulnerable: Option<bool>,
        /// With a convex `shape`: a glTF or OBJ model to draw in its place.
        mesh: Option<MeshDef>,
        /// How it cracks, and how a `shape` is pre-cut.
        fracture: Option<FractureDef>,
        /// With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
        bonds: Option<Bonding>,
        /// With `parts`, joints that replace some of their bonds. Parts that are then held only by joints become
        /// separate bodies.
        joints: Option<Arc<Vec<crate::PartJointDef>>>,
        /// Whether its bonds fail under load, at the limits of their materials.
        load_bearing: Option<bool>,
        /// With `parts`: whether plates clad the outside. True if it names a `style`.
        skin: Option<bool>,
        /// The id of the skin's style; `default` if there is one.
        style: Option<Located<Name>>,
        /// Any value, kept for scripts.
        user_data: Option<Arc<Node>>,
    }
    with {
        /// Its material, colour, effects and durability.
        matter: Matter,
        /// Its tuning keys and designed pieces.
        tuning: BodyTuning,
        /// Where it was written.
        origin: Option<Origin>,
    }
}

choice! {
    /// How the parts of a body bond.
    pub enum Bonding {
        /// Where link points coincide with opposed normals.
        Links = "links",
        /// Wherever flat faces touch, by the area that they share.
        Faces = "faces",
    }
}

record! {
    /// A piece that a body breaks into, as its designer cut it.
    pub struct PieceDef("a piece") {
        /// Its shape.
        shape: Shape,
        /// Metres, in the body's frame.
        position: Vec3 = Vec3::ZERO,
        /// In the body's frame.
        rotation: Quat = Quat::IDENTITY,
        /// The id of a material; the body's if left out.
        material: Option<Located<Name>>,
        /// A colour; the body's if left out.
        color: Option<Color>,
    }
}

/// The tuning keys that a body sets for itself.
#[derive(Clone, Debug, Default)]
pub struct BodyTuning {
    /// Every key but `toughness`, which is a durability.
    pub keys: Overrides,
    /// What `pieces` lists, if it is not a count.
    pub designed: Option<Arc<[PieceDef]>>,
    /// Whether `pieces` is set in either form, and so replaces a blueprint's.
    pub(super) sets_pieces: bool,
}

fn body_key(key: &Key) -> bool {
    key.per_body() && *key != Key::Toughness
}

impl Fields for BodyTuning {
    const TAKES_KEYS: bool = true;

    fn has(name: &str) -> bool {
        Key::from_name(name).as_ref().is_some_and(body_key)
    }

    fn fields() -> Vec<FieldType> {
        let field = |key: &Key| match key.name() {
            "pieces" => FieldType::optional(
                "pieces",
                Type::Union(vec![key.schema(), Vec::<PieceDef>::schema()]),
                "How many pieces it breaks into, or, with `shape`, a list of designed pieces.",
            ),
            name => FieldType::optional(name, key.schema(), key.doc().trim()),
        };
        Key::ALL.iter().filter(|key| body_key(key)).map(field).collect()
    }

    fn read(node: &Node, cx: &mut Decoder, _: &str) -> Option<Self> {
        let mut tuning = Self { sets_pieces: node.field("pieces").is_some(), ..Self::default() };
        for (name, value) in cx.fields(node)? {
            let Some(key) =
                AnyKey::from_name(name, cx.mods()).filter(|key| key.per_body() && key.name() != "toughness")
            else {
                continue;
            };
            cx.within(name.clone(), |cx| match &value.value {
                Value::List(items) if key.name() == "pieces" && items.len() > MAX_PIECES => {
                    let complaint = format!("lists {} pieces; the limit is {MAX_PIECES}", items.len());
                    cx.refuse::<()>(value, complaint, "build it from `parts` instead".to_owned());
                }
                Value::List(_) | Value::Record(_) if key.name() == "pieces" => {
                    tuning.designed = Vec::decode(value, cx).map(Arc::from);
                }
                _ => tuning.keys.decode_field(&key, value, cx),
            });
        }
        Some(tuning)
    }
}

impl BodyDef {
    /// An error that points at this body.
    pub(super) fn problem(&self, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic::error(message).at(self.origin.as_ref()).help(help)
    }

    /// What it says of its parts' cracks.
    pub(super) fn fracture_style(&self) -> FractureStyle {
        self.fracture.as_ref().map(|fracture| fracture.style).unwrap_or_default()
    }

    /// Whether it sets a field that changes its blueprint's parts or skin.
    pub(super) fn changes_structure(&self) -> bool {
        let cladding = self.skin.is_some() || self.style.is_some();
        let breaking = self.fracture.is_some() || self.tuning.sets_pieces || self.joints.is_some();
        cladding || breaking || !self.matter.is_empty() || self.mesh.is_some() || self.bonds.is_some()
    }

    /// These fields, and those of `blueprint` where these are not set.
    pub(super) fn over(&self, blueprint: &Self) -> Self {
        let mut keys = blueprint.tuning.keys.clone();
        keys.overlay(&self.tuning.keys);
        let designed = if self.tuning.sets_pieces { &self.tuning.designed } else { &blueprint.tuning.designed };
        let fracture = self.fracture.iter().chain(&blueprint.fracture).cloned().reduce(|own, under| own.over(&under));
        macro_rules! first_set {
            ($($field:ident),*) => {
                Self {
                    $($field: self.$field.as_ref().or(blueprint.$field.as_ref()).cloned(),)*
                    blueprint: None,
                    fracture,
                    matter: self.matter.over(&blueprint.matter),
                    tuning: BodyTuning { keys, designed: designed.clone(), sets_pieces: false },
                }
            };
        }
        first_set! {
            name, shape, parts, position, rotation, velocity, spin, r#static, mass, restitution, friction, invulnerable,
            solid, mesh, bonds, load_bearing, skin, style, user_data, origin, kinematic, lock_rotation, drag, layer, ignores,
            tags, character, joints
        }
    }
}
