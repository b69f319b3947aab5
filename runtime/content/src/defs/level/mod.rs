//! Levels: a model file whose nodes are bodies, lights, joints and markers.

mod building;
mod division;
mod extras;
mod nodes;
mod voxels;

use glam::{Quat, Vec3};
use sunder_core::Pose;
use sunder_core::model::MAX_MODEL_CELLS;

use super::resolve::placed;
use super::solid::PaletteEntry;
use crate::{
    Assembly, BodyDef, Catalog, Decode, Decoder, Diagnostic, FieldType, Fields, FileRef, LightDef, Located, Name, Node,
    Origin, Type, Value, record,
};
use building::Member;

/// Problems after which the rest of a level is not looked at.
const MAX_PROBLEMS: usize = 20;

record! {
    /// Options for a whole level. Any field of a body is a default for every node, except that `position` and
    /// `rotation` place the level itself.
    pub struct LevelOptions("a level") {
        /// Metres for each unit of a model file.
        scale: f32 = 1.0; in 1e-6..=1e6,
        /// The most convex cells of each node. By default, as many as it takes to fit.
        cells: Option<u32>; in 1..=MAX_MODEL_CELLS as u32,
        /// The side of a voxel of a .vox file, m.
        cell: f32 = 0.1; in 1e-3..=1e4,
        /// The materials of the colours of a .vox file.
        palette: Option<Vec<PaletteEntry>>,
        /// Fields for single nodes, by their names. They win over the file's.
        nodes: Option<Node>,
    }
    with {
        /// The defaults of its bodies.
        body: NodeDefaults,
    }
}

/// The fields of a body that each node has of its own.
const OWN_FIELDS: [&str; 8] = ["name", "character", "shape", "parts", "joints", "solid", "blueprint", "mesh"];

/// The fields of a body that a level can give all its nodes.
#[derive(Clone, Debug)]
pub struct NodeDefaults(BodyDef);

impl Fields for NodeDefaults {
    const TAKES_KEYS: bool = true;

    fn has(name: &str) -> bool {
        BodyDef::has(name)
    }

    fn fields() -> Vec<FieldType> {
        BodyDef::fields().into_iter().filter(|field| !OWN_FIELDS.contains(&&*field.name)).collect()
    }

    fn read(node: &Node, cx: &mut Decoder, noun: &str) -> Option<Self> {
        if let Some(field) = OWN_FIELDS.iter().find(|it| node.field(it).is_some()) {
            let complaint = format_args!("has `{field}`, which each node of a level has of its own");
            return cx.refuse(node, complaint, "remove it".to_owned());
        }
        BodyDef::read(node, cx, noun).map(Self)
    }
}

record! {
    /// A file of a level, and what holds for all of it.
    struct LevelFile("a level") {
        /// A .glb, .gltf, .obj or .vox file.
        path: Located<FileRef>,
    }
    with {
        /// The rest.
        options: LevelOptions,
    }
}

/// A level as written: a path, or a path with options.
#[derive(Clone, Debug)]
pub struct LevelDef {
    /// What was written, to decode it again under new mods.
    pub written: Node,
    /// The mod that wrote it.
    pub owner: Name,
    /// Its file.
    pub file: Located<FileRef>,
    options: LevelOptions,
}

impl Decode for LevelDef {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let written = match node.value {
            Value::Text(_) => Node::record(vec![("path".into(), node.clone())], node.origin.clone()),
            _ => node.clone(),
        };
        let LevelFile { path: file, options } = LevelFile::decode(&written, cx)?;
        for (name, fields) in options
            .nodes
            .iter()
            .filter_map(|nodes| cx.within("nodes", |cx| cx.fields(nodes)))
            .flatten()
            .collect::<Vec<_>>()
        {
            cx.within(name.clone(), |cx| cx.fields(fields));
        }
        Some(Self { owner: cx.writer(node).into(), written, file, options })
    }

    fn schema() -> Type {
        Type::Union(vec![Type::String, LevelFile::schema()])
    }
}

impl LevelDef {
    /// Where the level as a whole stands.
    fn pose(&self) -> Pose {
        pose_of(&self.options.body.0)
    }

    /// The level's file, as the place of what is wrong in it.
    fn origin(&self) -> Origin {
        Origin::file(&self.file.mod_id, &self.file.path)
    }

    /// Problems of the node `name`, which say so.
    pub fn blame(&self, name: &str, problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let named =
            |problem: Diagnostic| Diagnostic { message: format!("node `{name}`: {}", problem.message), ..problem };
        placed(problems, Some(&self.origin())).into_iter().map(named).collect()
    }
}

fn pose_of(body: &BodyDef) -> Pose {
    Pose::new(body.position.unwrap_or(Vec3::ZERO), body.rotation.unwrap_or(Quat::IDENTITY))
}

/// What a level's file holds, placed in the world. Each list is in the order of the file.
#[derive(Debug, Default)]
pub struct Level {
    /// Its bodies.
    pub bodies: Vec<LevelBody>,
    /// Its joints.
    pub joints: Vec<LevelJoint>,
    /// Its lights.
    pub lights: Vec<LevelLight>,
    /// Its nodes that are no body.
    pub markers: Vec<Marker>,
}

/// A body of a level, whose meshes have not been divided yet.
#[derive(Debug)]
pub struct LevelBody {
    /// The name of its node, which no other has.
    pub name: Name,
    /// Changes whenever the file or the options change it.
    pub fingerprint: u64,
    /// Its fields.
    pub def: BodyDef,
    /// The nodes that are its parts, if it is a building.
    members: Vec<Member>,
}

/// A joint of a level.
#[derive(Debug)]
pub struct LevelJoint {
    /// The name of its node.
    pub name: Name,
    /// The indices of the two bodies.
    pub bodies: [usize; 2],
    /// The fields of a joint, all but `a` and `b`.
    pub fields: Vec<(Name, Node)>,
}

/// A light of a level.
#[derive(Debug)]
pub struct LevelLight {
    /// The name of its node.
    pub name: Name,
    /// The index of the body that carries it.
    pub body: Option<usize>,
    /// In the world's frame.
    pub def: LightDef,
}

/// A named place in a level.
#[derive(Clone, Debug)]
pub struct Marker {
    /// The name of its node.
    pub name: Name,
    /// In the world.
    pub pose: Pose,
    /// Its extras.
    pub user_data: Node,
}

impl Catalog {
    /// Reads a level, or gives what is wrong with its nodes.
    pub fn level(&self, def: &LevelDef) -> Result<Level, Vec<Diagnostic>> {
        let is_vox = def.file.path.rsplit('.').next().is_some_and(|end| end.eq_ignore_ascii_case("vox"));
        let level = if is_vox { voxels::read(self, def) } else { nodes::read(self, def) };
        level.map_err(|problems| placed(problems, def.file.origin.as_ref()))
    }

    /// Assembles bodies of a level, whose meshes are divided on every core.
    pub fn assemble_level(&self, def: &LevelDef, bodies: &[&LevelBody]) -> Result<Vec<Assembly>, Vec<Diagnostic>> {
        self.divide_all(&def.file, bodies);
        let (mut assemblies, mut problems) = (Vec::new(), Vec::new());
        for body in bodies {
            let assembly = if body.members.is_empty() { self.assemble(&body.def) } else { self.building(body) };
            match assembly {
                Ok(assembly) => assemblies.push(assembly),
                Err(found) => problems.extend(def.blame(&body.name, found)),
            }
            if problems.len() >= MAX_PROBLEMS {
                break;
            }
        }
        if problems.is_empty() { Ok(assemblies) } else { Err(problems) }
    }
}
