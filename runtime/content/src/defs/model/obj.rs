//! Wavefront OBJ files, with whatever can be found of their materials.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use sunder_core::model::{Model, ModelNode, Primitive};

use super::files::{self, MAX_BYTES};
use super::{MAX_COORDINATE, MAX_ELEMENTS, MAX_PRIMITIVES};
use crate::text::ZERO_BYTES;
use crate::{FileRef, ModSet};

/// Material files that one model may name.
const MAX_LIBRARIES: usize = 16;
/// Digits of an index. tobj's arithmetic overflows on far longer ones.
const MAX_DIGITS: usize = 10;
/// Corners of a face that may be concave. A larger one is taken for convex.
const MAX_CONCAVE_CORNERS: usize = 128;

pub(super) fn read(bytes: &[u8], file: &FileRef, mods: &ModSet) -> Result<Model, String> {
    let libraries = Cell::new(0);
    let library = |path: &Path| {
        let wanted = libraries.replace(libraries.get() + 1) < MAX_LIBRARIES;
        let found = wanted.then(|| nearby(&path.to_string_lossy(), file, mods)).flatten();
        tobj::load_mtl_buf(&mut tidy(&found.unwrap_or_default()).as_bytes())
    };
    let text = tidy(bytes);
    let is_absurd = |line: &str| line.split(|it: char| !it.is_ascii_digit()).any(|digits| digits.len() > MAX_DIGITS);
    if text.lines().filter(|line| line.starts_with(['f', 'l'])).any(is_absurd) {
        return Err("a face names a vertex that it does not have".into());
    }
    let options =
        tobj::LoadOptions { single_index: true, ignore_points: true, ignore_lines: true, ..Default::default() };
    let (objects, materials) = tobj::load_obj_buf(&mut text.as_bytes(), &options, library)
        .map_err(|error| format!("it is cut short or is not OBJ ({error})"))?;
    if text.lines().next_back().is_some_and(|last| last.starts_with("f ") && last.split_whitespace().count() < 4) {
        return Err("it is cut short in the middle of a face".into());
    }
    if objects.len() > MAX_PRIMITIVES {
        return Err(format!("it has more than {MAX_PRIMITIVES} objects and changes of material"));
    }

    let materials = materials.unwrap_or_default();
    let mut textures = Textures { file, mods, known: HashMap::new(), bytes: 0 };
    let (mut model, mut nodes, mut elements) = (Model::default(), HashMap::new(), 0);
    for tobj::Model { mesh, name } in objects.iter().filter(|object| !object.mesh.indices.is_empty()) {
        elements += mesh.positions.len() / 3 + mesh.indices.len();
        if elements > MAX_ELEMENTS {
            return Err(format!("it has more than {MAX_ELEMENTS} vertices and corners"));
        }
        let node = *nodes.entry(name).or_insert_with(|| {
            model.nodes.push(ModelNode { name: name.clone(), ..ModelNode::default() });
            model.nodes.len() - 1
        });
        let material = mesh.material_id.and_then(|id| materials.get(id));
        let painted = material.map_or_else(Primitive::default, |material| paint(material, &mut textures));
        model.primitives.push(shape(mesh, Primitive { node, ..painted })?);
    }
    if model.primitives.is_empty() && text.contains('\0') {
        return Err(format!("it {ZERO_BYTES}"));
    }
    Ok(model)
}

/// The statements, one to a line: without a byte-order mark, comments, indentation or continued lines.
fn tidy(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut tidy = String::with_capacity(text.len());
    for line in text.split(['\n', '\r']) {
        let line = line.split(" #").next().unwrap_or_default().trim();
        if !line.is_empty() && !line.starts_with('#') {
            let (line, end) = line.strip_suffix('\\').map_or((line, '\n'), |start| (start, ' '));
            tidy.extend(line.chars().map(|letter| if letter == '\t' { ' ' } else { letter }).chain([end]));
        }
    }
    tidy
}

/// Exporters write paths of the artist's own disk, so a file's bare name is tried too.
fn spellings(name: &str) -> [&str; 2] {
    let name = name.trim_matches('"');
    [name, name.rsplit(['/', '\\']).next().unwrap_or(name)]
}

/// A file that the model names.
fn nearby(name: &str, file: &FileRef, mods: &ModSet) -> Option<Vec<u8>> {
    spellings(name).into_iter().find_map(|name| files::beside(file, name, mods).ok())
}

/// The file of a `map_Kd` statement, which may have options in front.
fn texture_name(statement: &str) -> &str {
    if statement.starts_with('-') { statement.rsplit(' ').next().unwrap_or(statement) } else { statement }
}

/// Each name under which the model may find a material file or a texture. `read` gives a file by such a name.
pub(super) fn named_files(bytes: &[u8], read: impl Fn(&str) -> Option<Vec<u8>>) -> Vec<String> {
    let named = |bytes: &[u8], keyword: &str| -> Vec<String> {
        let text = tidy(bytes);
        let statements = text.lines().filter_map(|line| line.strip_prefix(keyword));
        statements.flat_map(|statement| spellings(texture_name(statement.trim()))).map(String::from).collect()
    };
    let libraries: Vec<_> = named(bytes, "mtllib ").into_iter().take(2 * MAX_LIBRARIES).collect();
    let textures = libraries.iter().filter_map(|name| read(name)).flat_map(|library| named(&library, "map_Kd "));
    textures.chain(libraries.iter().cloned()).collect()
}

struct Textures<'a> {
    file: &'a FileRef,
    mods: &'a ModSet,
    known: HashMap<String, Option<Arc<[u8]>>>,
    bytes: usize,
}

impl Textures<'_> {
    /// The image of a `map_Kd` statement, unless it is missing or cannot be drawn.
    fn get(&mut self, statement: &str) -> Option<Arc<[u8]>> {
        let name = texture_name(statement);
        let read = || {
            let image = (self.bytes < MAX_BYTES).then(|| nearby(name, self.file, self.mods))??;
            self.bytes += image.len();
            files::check_image(&image).ok().map(|()| image.into())
        };
        self.known.entry(name.to_owned()).or_insert_with(read).clone()
    }
}

fn paint(material: &tobj::Material, textures: &mut Textures) -> Primitive {
    let unit = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
    let texture = material.diffuse_texture.as_deref().and_then(|statement| textures.get(statement));
    // Exporters write a stand-in `Kd` beside a texture.
    let [red, green, blue] =
        material.diffuse.filter(|_| material.diffuse_texture.is_none()).unwrap_or([1.0; 3]).map(unit);
    Primitive {
        plain: texture.is_none() && (material.diffuse.is_none() || material.diffuse_texture.is_some()),
        color: [red, green, blue, material.dissolve.map_or(1.0, unit)],
        // The usual match of a Blinn-Phong exponent to a microfacet roughness.
        roughness: material.shininess.map_or(0.8, |power| unit((2.0 / (power.max(0.0) + 2.0)).sqrt().sqrt())),
        emissive: material.emissive.unwrap_or_default().map(unit),
        texture,
        ..Primitive::default()
    }
}

/// `primitive` with the triangles of `mesh`. Normals or UVs that only some of its corners have are left out.
fn shape(mesh: &tobj::Mesh, mut primitive: Primitive) -> Result<Primitive, String> {
    let positions: &[[f32; 3]] = mesh.positions.as_chunks().0;
    if !mesh.positions.iter().all(|value| value.abs() <= MAX_COORDINATE) {
        return Err(format!("a vertex is NaN or more than {MAX_COORDINATE} m out"));
    }
    let mut rest = mesh.indices.as_slice();
    for &corners in &mesh.face_arities {
        let face;
        (face, rest) = rest.split_at_checked(corners as usize).ok_or("a face is cut short")?;
        triangulate(face, positions, &mut primitive.indices);
    }
    primitive.indices.extend(rest);

    let usable =
        |values: &[f32], each| values.len() == each * positions.len() && values.iter().all(|it| it.is_finite());
    primitive.positions = positions.to_vec();
    primitive.uvs = if usable(&mesh.texcoords, 2) {
        // OBJ counts rows from the bottom of an image.
        mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| [u, 1.0 - v]).collect()
    } else {
        vec![[0.0; 2]; positions.len()]
    };
    if usable(&mesh.normals, 3) {
        primitive.normals =
            mesh.normals.as_chunks().0.iter().map(|&it| Vec3::from(it).normalize_or(Vec3::Y).into()).collect();
    } else {
        super::shade_flat(&mut primitive);
    }
    Ok(primitive)
}

/// Adds the triangles of a face, as a fan if it is convex.
fn triangulate(face: &[u32], positions: &[[f32; 3]], indices: &mut Vec<u32>) {
    let Some(&first) = face.first() else { return };
    let place = |corner: u32| Vec3::from(positions[corner as usize]) - Vec3::from(positions[first as usize]);
    let normal: Vec3 = face.windows(2).map(|pair| place(pair[0]).cross(place(pair[1]))).sum();
    let (right, up) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    let ring: Vec<_> = face.iter().map(|&at| Vec2::new(right.dot(place(at)), up.dot(place(at)))).collect();
    let turn = |[a, b, c]: [usize; 3]| (ring[b] - ring[a]).perp_dot(ring[c] - ring[a]);
    let is_dent = |at: usize| turn([at, at + 1, at + 2].map(|corner| corner % ring.len())) < 0.0;
    if ring.len() > MAX_CONCAVE_CORNERS || !(0..ring.len()).any(is_dent) {
        return indices.extend(face[1..].windows(2).flat_map(|pair| [first, pair[0], pair[1]]));
    }
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(ring.iter().map(|point| point.as_dvec2().to_array()), &[], &mut corners);
    for &[a, b, c] in corners.as_chunks().0 {
        indices.extend(if turn([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }.map(|corner| face[corner]));
    }
}
