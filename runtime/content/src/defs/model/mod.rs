//! Models, read from glTF and OBJ.
//!
//! The `gltf` crate parses its files. Its validation and its accessor readers panic on indices out of range, so
//! everything after parsing goes through checked lookups here.

mod data;
mod files;
mod obj;
mod scene;

use std::sync::Arc;

use glam::Vec3;
use sunder_core::Pose;
use sunder_core::model::{Model, Primitive};

use crate::{Diagnostic, FileRef, ModSet};

/// Vertices and triangle corners of one model, counted together and for every instance of a mesh.
const MAX_ELEMENTS: usize = 8_000_000;
/// Primitives of one model; each is a draw.
const MAX_PRIMITIVES: usize = 4096;
/// Metres from the origin.
const MAX_COORDINATE: f32 = 1e6;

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

/// Reads a `.gltf`, `.glb` or `.obj` file, and the files beside it that it names.
pub(super) fn load(file: &FileRef, mods: &ModSet) -> Result<Model, Diagnostic> {
    read(file, mods).map_err(|cause| {
        Diagnostic::error(format!("cannot read the model `{file}`: {cause}"))
            .help("export it again as glTF 2.0 (.glb or .gltf) or OBJ, with faces and without compression")
    })
}

/// The paths of the files that `path` names, if it is a model. `read` gives a file of its mod.
pub(crate) fn side_files(path: &str, read: &impl Fn(&str) -> Option<Vec<u8>>) -> Vec<String> {
    let Some((extension, bytes)) = extension_of(path).and_then(|end| Some((end, read(path)?))) else {
        return Vec::new();
    };
    let beside = |name: &str| files::path_beside(path, name).ok();
    let names = match extension {
        "obj" => obj::named_files(&bytes, |name| read(&beside(name)?)),
        _ => data::named_files(without_mark(&bytes)),
    };
    names.iter().filter_map(|name| beside(name)).collect()
}

fn extension_of(path: &str) -> Option<&'static str> {
    let (_, end) = path.rsplit_once('.')?;
    ["gltf", "glb", "obj"].into_iter().find(|known| known.eq_ignore_ascii_case(end))
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn read(file: &FileRef, mods: &ModSet) -> Result<Model, String> {
    let extension = extension_of(&file.path).ok_or("its name does not end in .gltf, .glb or .obj")?;
    let bytes = mods.bytes(file).map_err(|problem| problem.message)?;
    let model = match without_mark(&bytes) {
        [] => return Err("the file is empty".into()),
        [..] if bytes.starts_with(b"version https://git-lfs") => {
            return Err("the file is a Git LFS pointer, not the model".into());
        }
        bytes if extension == "obj" => obj::read(bytes, file, mods)?,
        bytes => scene::flatten(&mut data::Document::open(bytes, file, mods)?)?,
    };
    if model.primitives.is_empty() { Err("it has no triangles".into()) } else { Ok(model) }
}

/// Gives each triangle vertices of its own, with its normal.
fn shade_flat(primitive: &mut Primitive) {
    let Primitive { positions, normals, uvs, indices, .. } = primitive;
    *positions = indices.iter().map(|&index| positions[index as usize]).collect();
    *uvs = indices.iter().map(|&index| uvs[index as usize]).collect();
    *indices = (0..indices.len() as u32).collect();
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or(Vec3::Y).to_array();
    *normals = positions.as_chunks().0.iter().flat_map(|corners| [normal(corners.map(Vec3::from)); 3]).collect();
}
