//! Sections and their placements, as written.

use std::sync::Arc;

use glam::{Quat, Vec3};
use sunder_core::Shape;

use super::decode::fingerprint;
use crate::{
    Color, Decode, Decoder, DurabilityDef, FieldType, Fields, FileRef, Located, Name, Node, Origin, Sound, Type, Value,
    choice, record,
};

record! {
    /// The fields that a body lends to its parts.
    #[derive(Default)]
    pub struct Matter("a part") {
        /// The id of a material; `wood` if nothing names one.
        material: Option<Located<Name>>,
        /// The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
        bond_material: Option<Located<Name>>,
        /// A colour in place of the material's.
        color: Option<Color>,
        /// The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
        damage_effects: Option<Vec<Located<Name>>>,
        /// A file or a list of files in place of the material's `impactSound`; an empty list is silence.
        impact_sound: Option<Sound>,
        /// A file or a list of files in place of the material's `breakSound`.
        break_sound: Option<Sound>,
    }
    with {
        /// Its damage model. With none, hits do nothing.
        durability: Option<DurabilityDef>,
    }
}

impl Matter {
    /// Whether no field is set.
    pub(super) fn is_empty(&self) -> bool {
        self.impact_sound.is_none()
            && self.break_sound.is_none()
            && self.material.is_none()
            && self.bond_material.is_none()
            && self.color.is_none()
            && self.damage_effects.is_none()
            && self.durability.is_none()
    }

    /// These fields, and those of `under` where these are not set.
    pub(super) fn over(&self, under: &Self) -> Self {
        Self {
            material: self.material.as_ref().or(under.material.as_ref()).cloned(),
            bond_material: self.bond_material.as_ref().or(under.bond_material.as_ref()).cloned(),
            color: self.color.or(under.color),
            damage_effects: self.damage_effects.as_ref().or(under.damage_effects.as_ref()).cloned(),
            impact_sound: self.impact_sound.as_ref().or(under.impact_sound.as_ref()).cloned(),
            break_sound: self.break_sound.as_ref().or(under.break_sound.as_ref()).cloned(),
            durability: self.durability.as_ref().or(under.durability.as_ref()).cloned(),
        }
    }
}

record! {
    /// A part that bodies place by its id.
    #[derive(Default)]
    pub struct PartFields("a section") {
        /// Its collider, which also gives its volume. A section's is a 1 m cube if left out.
        shape: Option<Shape>,
        /// Its mass, kg. By default it is the material's density times the volume.
        mass: Option<f32>; in 1e-6..=1e15,
        /// The height from which it can fall on hard ground with no wear, m. Faster and heavier blows hurt it as before.
        drop_height: Option<f32>; in 0.0..=1e4,
        /// Coefficient of friction, in place of its body's and its material's.
        friction: Option<f32>; in 0.0..=100.0,
        /// Share of the closing speed that a bounce gives back, in place of its body's and its material's.
        restitution: Option<f32>; in 0.0..=1.0,
        /// The points at which it bonds to its neighbours. By default there is one in the middle of each side.
        /// `"cells"` puts one on each outer face of each 1 m cell of a box.
        links: Option<Located<Links>>,
        /// Faces, such as a muzzle's or a nozzle's, in front of which no part may stand.
        exits: Option<Vec<Face>>,
        /// A glTF or OBJ model to draw in place of the shape.
        mesh: Option<MeshDef>,
        /// When the body splits, the side with the highest total priority keeps the name. The default is 0.
        priority: Option<f32>; in -1e9..=1e9,
        /// The id of the behavior that it runs.
        behavior: Option<Located<Name>>,
        /// The behavior's parameters. A placement's merge over its section's.
        params: Option<Node>,
        /// Any value, kept for scripts. A placement's merges over its section's.
        user_data: Option<Arc<Node>>,
    }
    with {
        /// Its material, colour, effects and durability.
        matter: Matter,
    }
}

/// Equal parts share one copy, so a long list costs its poses and little else.
impl Fields for Arc<PartFields> {
    fn has(name: &str) -> bool {
        PartFields::has(name)
    }

    fn fields() -> Vec<FieldType> {
        PartFields::fields()
    }

    fn read(node: &Node, cx: &mut Decoder, noun: &str) -> Option<Self> {
        let mut own: Vec<_> = cx.fields(node)?.iter().filter(|(name, _)| Self::has(name)).collect();
        own.sort_by_key(|(name, _)| name);
        let mut key = Vec::with_capacity(128);
        for (name, value) in own {
            key.extend(name.bytes().chain([b':']));
            fingerprint(value, &mut key);
        }
        if let Some(known) = cx.parts.get(&key) {
            return Some(known.clone());
        }
        let fields = Arc::new(PartFields::read(node, cx, noun)?);
        cx.parts.insert(key, fields.clone());
        Some(fields)
    }
}

record! {
    /// One part of a body: a section, its own fields, or both. Its own fields win.
    pub struct PartDef("a part") {
        /// Its name, for scripts and messages.
        name: Option<Name>,
        /// The id of the section that it is.
        section: Option<Located<Name>>,
        /// Metres, in the body's frame.
        position: Vec3 = Vec3::ZERO,
        /// In the body's frame.
        rotation: Quat = Quat::IDENTITY,
        /// Whether it holds what is bonded to it still.
        anchored: bool = false,
    }
    with {
        /// Its own fields.
        own: Arc<PartFields>,
        /// Where it was written.
        origin: Option<Origin>,
    }
}

/// The place of the record itself, which takes up no field.
impl Fields for Option<Origin> {
    fn has(_: &str) -> bool {
        false
    }

    fn fields() -> Vec<FieldType> {
        Vec::new()
    }

    fn read(node: &Node, _: &mut Decoder, _: &str) -> Option<Self> {
        Some(node.origin.clone())
    }
}

/// Where a part bonds to its neighbours.
#[derive(Clone, Debug)]
pub enum Links {
    /// On each outer face of each 1 m cell of a box.
    Cells,
    /// At these points.
    Listed(Vec<LinkDef>),
}

record! {
    /// A point that bonds to a neighbour's point in the same place with the opposite normal.
    pub struct LinkDef("a link point") {
        /// Its name, for messages.
        id: Option<Name>,
        /// Metres, in the part's frame.
        position: Vec3,
        /// The direction out of the part.
        normal: Located<Vec3>,
    }
}

impl Decode for Links {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Text(_) => cx.one_of(node, &["cells"]).map(|_| Self::Cells),
            _ => Vec::decode(node, cx).map(Self::Listed),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Vec::<LinkDef>::schema(), Type::Enum(vec!["cells"])])
    }
}

choice! {
    /// A side of a part, in its own frame.
    pub enum Face {
        /// Toward +X.
        PosX = "+x",
        /// Toward -X.
        NegX = "-x",
        /// Toward +Y.
        PosY = "+y",
        /// Toward -Y.
        NegY = "-y",
        /// Toward +Z.
        PosZ = "+z",
        /// Toward -Z.
        NegZ = "-z",
    }
}

impl Face {
    /// The unit vector out of it.
    pub fn normal(self) -> Vec3 {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z][self as usize]
    }
}

/// A render mesh as written: a path, or a path with a transform.
#[derive(Clone, Debug)]
pub struct MeshDef(pub(super) Mesh);

record! {
    /// A model, and how it sits on the part.
    pub(super) struct Mesh("a mesh") {
        /// A .gltf, .glb or .obj file.
        path: Located<FileRef>,
        /// The name of one node of the file, which is taken with its children, about its own origin.
        node: Option<Name>,
        /// Metres, in the part's frame.
        position: Vec3 = Vec3::ZERO,
        /// In the part's frame.
        rotation: Quat = Quat::IDENTITY,
        /// One factor, or one for each of the model's axes.
        scale: Scale = Scale(Vec3::ONE),
    }
}

impl MeshDef {
    /// Its file, and its node there.
    pub fn source(&self) -> (&FileRef, Option<&Name>) {
        (&self.0.path, self.0.node.as_ref())
    }
}

impl Decode for MeshDef {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        if !matches!(node.value, Value::Text(_)) {
            return Mesh::decode(node, cx).map(Self);
        }
        let path = Located::decode(node, cx)?;
        Some(Self(Mesh { path, node: None, position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Scale(Vec3::ONE) }))
    }

    fn schema() -> Type {
        Type::Union(vec![Type::String, Mesh::schema()])
    }
}

#[derive(Clone, Debug)]
pub struct Scale(pub(super) Vec3);

impl Decode for Scale {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let scale = match node.value {
            Value::Number(_) => Vec3::splat(f32::decode_in(node, cx, (1e-6..=1e6).into())?),
            _ => Vec3::decode(node, cx)?,
        };
        if scale.min_element() <= 0.0 {
            return cx.refuse(node, "must be above 0 on every axis", "mirror the model in its editor".to_owned());
        }
        Some(Self(scale))
    }

    fn schema() -> Type {
        Type::Union(vec![Type::Number, Type::Vector])
    }

    fn literal(&self) -> Option<String> {
        self.0.literal()
    }
}
