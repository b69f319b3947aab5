//! From a glTF node tree to a flat list of triangle meshes.

use glam::{DVec3, Mat3, Mat4, Quat, Vec3};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node, Root};
use sunder_core::model::{Model, ModelNode, Primitive};

use super::data::{Document, item};
use super::{MAX_COORDINATE, MAX_ELEMENTS, MAX_PRIMITIVES, shade_flat};

pub(super) fn flatten(document: &mut Document) -> Result<Model, String> {
    let root = document.root.clone();
    let mut pending: Vec<_> = top_nodes(&root)?.into_iter().rev().map(|node| (node, None, Mat4::IDENTITY)).collect();
    let mut seen = vec![false; root.nodes.len()];
    let (mut model, mut elements, mut count) = (Model::default(), 0, 0);
    while let Some((index, parent, outer)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(format!("node {} is inside itself, or has two parents", index.value()));
        }
        let (transform, own) = (outer * local_transform(node), model.nodes.len());
        model.nodes.push(ModelNode { name: node.name.clone().unwrap_or_default(), parent, intact: is_intact(node) });
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(own), transform)));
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
            model.primitives.push(Primitive { node: own, ..primitive });
        }
    }
    Ok(model)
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

/// Whether its extras say so. Blender writes a ticked box as 1 or true.
fn is_intact(node: &Node) -> bool {
    let extras = node.extras.as_ref().and_then(|extras| serde_json::from_str::<serde_json::Value>(extras.get()).ok());
    extras.is_some_and(|extras| extras["intact"] == true || extras["intact"] == 1)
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
    let positions: Vec<Vec3> = positions.into_iter().map(|at| transform.transform_point3(vector(at))).collect();
    if !positions.iter().all(|at| at.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()) {
        return Err(format!("a vertex is NaN or more than {MAX_COORDINATE} m out"));
    }
    let count = positions.len();
    let normals = attribute(Semantic::Normals).map(|index| document.read::<3>(index, count)).transpose()?;
    let uvs: Vec<_> = match attribute(Semantic::TexCoords(texture.map_or(0, |texture| texture.tex_coord))) {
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
    let turn = linear.inverse().transpose();
    let turned = |&normal| (turn * vector(normal)).normalize_or(Vec3::Y).into();

    let image = texture.map(|texture| item(&root.textures, texture.index, "texture")).transpose()?;
    let unit = |factor: f32| factor.clamp(0.0, 1.0);
    let mut primitive = Primitive {
        positions: positions.into_iter().map(Vec3::into).collect(),
        normals: normals.iter().flatten().map(turned).collect(),
        uvs,
        indices: triangles.into_flattened(),
        node: 0,
        plain: material.is_none(),
        color: pbr.map_or([1.0; 4], |pbr| pbr.base_color_factor.0.map(unit)),
        metallic: pbr.map_or(0.0, |pbr| unit(pbr.metallic_factor.0)),
        roughness: pbr.map_or(0.8, |pbr| unit(pbr.roughness_factor.0)),
        emissive: material.map_or([0.0; 3], |material| material.emissive_factor.0.map(unit)),
        texture: image.map(|texture| document.image(texture.source)).transpose()?,
    };
    if normals.is_none() {
        // As glTF asks.
        shade_flat(&mut primitive);
    }
    Ok(Some(primitive))
}

fn triangles(corners: &[u32], mode: Mode) -> Vec<[u32; 3]> {
    let runs = corners.windows(3);
    match mode {
        Mode::TriangleStrip => runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], corners[0]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    }
}
