//! From a glTF node tree to a flat list of triangle meshes.

use glam::{DVec3, Mat3, Mat4, Quat, Vec3};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Root};

use super::Primitive;
use super::data::{Document, item};

/// Vertices and triangle corners of one model, counted together and for every instance of a mesh.
const MAX_ELEMENTS: usize = 8_000_000;
/// Primitives of one model; each is a draw.
const MAX_PRIMITIVES: usize = 4096;
/// Metres from the origin.
const MAX_COORDINATE: f32 = 1e6;

pub(super) fn flatten(document: &mut Document) -> Result<Vec<Primitive>, String> {
    let root = document.root.clone();
    let mut pending: Vec<_> = top_nodes(&root)?.into_iter().rev().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut seen = vec![false; root.nodes.len()];
    let (mut primitives, mut elements, mut count) = (Vec::new(), 0, 0);
    while let Some((index, parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(format!("node {} is inside itself, or has two parents", index.value()));
        }
        let transform = parent * local_transform(node);
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
        let Some(mesh) = node.mesh else { continue };
        for source in &item(&root.meshes, mesh, "mesh")?.primitives {
            count += 1;
            if count > MAX_PRIMITIVES {
                return Err(format!("it has more than {MAX_PRIMITIVES} primitives"));
            }
            let Some(primitive) = read_primitive(document, source, transform)? else { continue };
            elements += primitive.positions.len() + primitive.indices.len();
            if elements > MAX_ELEMENTS {
                return Err(format!("it has more than {MAX_ELEMENTS} vertices and triangle corners"));
            }
            primitives.push(primitive);
        }
    }
    if primitives.is_empty() { Err("it has no triangles".into()) } else { Ok(primitives) }
}

/// The default scene's nodes; with no scene, every node that has no parent.
fn top_nodes(root: &Root) -> Result<Vec<Index<Node>>, String> {
    if !root.scenes.is_empty() {
        return Ok(item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let mut top = vec![true; root.nodes.len()];
    for child in root.nodes.iter().filter_map(|node| node.children.as_ref()).flatten() {
        *top.get_mut(child.value()).ok_or_else(|| format!("it has no node {}", child.value()))? = false;
    }
    Ok((0..top.len()).filter(|&index| top[index]).map(|index| Index::new(index as u32)).collect())
}

fn local_transform(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0).normalize());
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    Mat4::from_scale_rotation_translation(scale, rotation, node.translation.unwrap_or_default().into())
}

/// `None` for points and lines, which are not drawn.
fn read_primitive(
    document: &mut Document,
    source: &mesh::Primitive,
    transform: Mat4,
) -> Result<Option<Primitive>, String> {
    let Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = source.mode else {
        return Ok(None);
    };
    let root = document.root.clone();
    let material = source.material.map(|index| item(&root.materials, index, "material")).transpose()?;
    let pbr = material.map(|material| &material.pbr_metallic_roughness);
    let texture = pbr.and_then(|pbr| pbr.base_color_texture.as_ref());
    let attribute = |semantic| source.attributes.get(&Checked::Valid(semantic)).copied();
    let vector = |numbers: [f64; 3]| DVec3::from(numbers).as_vec3();

    let positions = document.read(attribute(Semantic::Positions).ok_or("a mesh has no positions")?, MAX_ELEMENTS)?;
    let mut positions: Vec<Vec3> = positions.into_iter().map(|at| transform.transform_point3(vector(at))).collect();
    if !positions.iter().all(|at| at.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()) {
        return Err(format!("a vertex is NaN or more than {MAX_COORDINATE} m out"));
    }
    let count = positions.len();
    let normals = attribute(Semantic::Normals).map(|index| document.read::<3>(index, count)).transpose()?;
    let mut uvs = match attribute(Semantic::TexCoords(texture.map_or(0, |texture| texture.tex_coord))) {
        Some(index) => document.read::<2>(index, count)?.into_iter().map(|uv| uv.map(|at| at as f32)).collect(),
        None => vec![[0.0; 2]; count],
    };
    if uvs.len() != count || normals.as_ref().is_some_and(|normals| normals.len() != count) {
        return Err("a mesh's attributes differ in length".into());
    }
    let corners: Vec<u32> = match source.indices {
        Some(index) => document.read(index, MAX_ELEMENTS)?.into_iter().map(|[corner]| corner as u32).collect(),
        None => (0..count as u32).collect(),
    };
    if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= count) {
        return Err(format!("a triangle names vertex {corner} of {count}"));
    }
    let mut triangles = triangles(&corners, mode);
    if triangles.is_empty() {
        return Err("a mesh has no triangles".into());
    }
    let linear = Mat3::from_mat4(transform);
    if linear.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let mut indices = triangles.into_flattened();
    let normals: Vec<Vec3> = if let Some(normals) = normals {
        let turn = linear.inverse().transpose();
        normals.into_iter().map(|normal| turn * vector(normal)).collect()
    } else {
        // glTF asks for flat shading here, so no two triangles share a vertex.
        positions = indices.iter().map(|&index| positions[index as usize]).collect();
        uvs = indices.iter().map(|&index| uvs[index as usize]).collect();
        indices = (0..indices.len() as u32).collect();
        positions.chunks_exact(3).flat_map(|at| [(at[1] - at[0]).cross(at[2] - at[0]); 3]).collect()
    };

    let image = texture.map(|texture| item(&root.textures, texture.index, "texture")).transpose()?;
    let unit = |factor: f32| factor.clamp(0.0, 1.0);
    Ok(Some(Primitive {
        positions: positions.into_iter().map(Vec3::into).collect(),
        normals: normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y).into()).collect(),
        uvs,
        indices,
        color: pbr.map_or([1.0; 4], |pbr| pbr.base_color_factor.0.map(unit)),
        metallic: pbr.map_or(0.0, |pbr| unit(pbr.metallic_factor.0)),
        roughness: pbr.map_or(0.8, |pbr| unit(pbr.roughness_factor.0)),
        emissive: material.map_or([0.0; 3], |material| material.emissive_factor.0.map(unit)),
        texture: image.map(|texture| document.image(texture.source)).transpose()?,
    }))
}

fn triangles(corners: &[u32], mode: Mode) -> Vec<[u32; 3]> {
    let runs = corners.windows(3);
    match mode {
        Mode::TriangleStrip => runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], corners[0]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    }
}
