//! Render meshes, read from glTF.
//!
//! The `gltf` crate parses the file. Its validation and its accessor readers panic on indices out of range, so
//! everything after parsing goes through checked lookups here.

mod data;
mod scene;

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use sunder_core::Pose;

use crate::{Diagnostic, FileRef, ModSet};

/// A model, seated on a part. It changes the part's look only.
#[derive(Clone, Debug)]
pub struct RenderMesh {
    /// The triangles, shared by everything that names the file.
    pub model: Arc<Model>,
    /// Where the scaled model sits in the part's frame.
    pub pose: Pose,
    /// The scale along the model's own axes.
    pub scale: Vec3,
}

/// The default scene of a glTF file, with its nodes' transforms applied.
#[derive(Clone)]
pub struct Model {
    /// Its meshes, each of one material.
    pub primitives: Vec<Primitive>,
}

/// Triangles of one material.
#[derive(Clone, Debug)]
pub struct Primitive {
    /// Vertices, in metres.
    pub positions: Vec<[f32; 3]>,
    /// A unit normal for each vertex.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates for each vertex; zeros if the file has none.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
    /// The base colour, linear, and its opacity.
    pub color: [f32; 4],
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Emitted light, linear.
    pub emissive: [f32; 3],
    /// The base colour's texture, as a PNG or JPEG file.
    pub texture: Option<Arc<[u8]>>,
}

impl Model {
    /// Reads a `.gltf` or `.glb` file, and the files beside it that it names.
    pub fn load(file: &FileRef, mods: &ModSet) -> Result<Self, Diagnostic> {
        let primitives = data::Document::open(file, mods).and_then(|mut document| scene::flatten(&mut document));
        primitives.map(|primitives| Self { primitives }).map_err(|cause| {
            Diagnostic::error(format!("cannot read the model `{file}`: {cause}"))
                .help("export it again as glTF 2.0 (.glb or .gltf), with triangles and without compression")
        })
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("primitives", &self.primitives.len()).finish()
    }
}
