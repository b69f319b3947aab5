//! MagicaVoxel files.
//!
//! `dot_vox` parses them. It passes over a damaged chunk in silence and panics on a bad rotation, so the framing
//! and the rotations are checked here.

use dot_vox::{DotVoxData, Frame, Model, SceneNode};
use glam::{DAffine3, DMat3, DVec3, IVec3};

use crate::Color;

/// Voxels of a scene, and nodes visited, counting each instance.
const MAX_VOXELS: usize = 1 << 24;
const MAX_NODES: usize = 100_000;
/// Voxels from the scene's origin.
const MAX_OFFSET: f64 = 1e6;

/// What a file shows.
pub(super) struct Scene {
    /// With Y up, each with the index of its colour.
    pub cells: Vec<(IVec3, u8)>,
    pub colors: Vec<Color>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Scene, String> {
    check_framing(bytes)?;
    let data = dot_vox::load_bytes(bytes)?;
    let mut cells = Vec::new();
    for (model, place) in instances(&data)? {
        if cells.len() + model.voxels.len() > MAX_VOXELS {
            return Err(format!("it has more than {MAX_VOXELS} voxels"));
        }
        let pivot = DVec3::from([model.size.x, model.size.y, model.size.z].map(|side| f64::from(side.min(256) / 2)));
        cells.extend(model.voxels.iter().map(|voxel| {
            let at = place.transform_point3(DVec3::from([voxel.x, voxel.y, voxel.z].map(f64::from)) + 0.5 - pivot);
            (DVec3::new(at.x, at.z, -at.y).floor().as_ivec3(), voxel.i)
        }));
    }
    if cells.is_empty() {
        return Err("it shows no voxels".to_owned());
    }
    let color = |it: &dot_vox::Color| Color([it.r, it.g, it.b, 255].map(|channel| f32::from(channel) / 255.0));
    Ok(Scene { cells, colors: data.palette.iter().map(color).collect() })
}

fn check_framing(bytes: &[u8]) -> Result<(), String> {
    let cut = || format!("it is cut short after {} bytes", bytes.len());
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(|rest| rest.first_chunk());
        word.map(|word| u32::from_le_bytes(*word) as usize).ok_or_else(cut)
    };
    if !b"VOX ".starts_with(&bytes[..bytes.len().min(4)]) {
        return Err("it is not a MagicaVoxel file".to_owned());
    }
    let mut at = word(12)?.saturating_add(20);
    let end = Some(at.saturating_add(word(16)?)).filter(|&end| end <= bytes.len()).ok_or_else(cut)?;
    while at < end {
        let size = word(at + 4)?;
        let next = Some((at + 12).saturating_add(size)).filter(|&next| next <= end).ok_or_else(cut)?;
        let short = &bytes[at..at + 4] == b"XYZI" && word(at + 12)?.saturating_add(1).saturating_mul(4) > size;
        if short || word(at + 8)? != 0 {
            return Err(format!("the chunk at byte {at} is damaged"));
        }
        at = next;
    }
    Ok(())
}

/// Each model that is not hidden, where the scene puts it. Of an animation, the first frame.
fn instances(data: &DotVoxData) -> Result<Vec<(&Model, DAffine3)>, String> {
    if data.scenes.is_empty() {
        return Ok(data.models.iter().take(1).map(|model| (model, DAffine3::IDENTITY)).collect());
    }
    let (mut found, mut pending, mut visited) = (Vec::new(), vec![(0, DAffine3::IDENTITY)], 0);
    while let Some((node, place)) = pending.pop() {
        visited += 1;
        if visited + pending.len() > MAX_NODES {
            return Err(format!("its scene has a loop, or more than {MAX_NODES} nodes"));
        }
        match data.scenes.get(node as usize).ok_or("its scene names a node that is missing")? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let hidden = attributes.get("_hidden").is_some_and(|it| it == "1")
                    || data.layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden);
                let place = place * frames.first().map_or(Ok(DAffine3::IDENTITY), placement)?;
                if place.translation.abs().max_element() > MAX_OFFSET {
                    return Err(format!("a model lies more than {MAX_OFFSET} voxels from the origin"));
                }
                pending.extend((!hidden).then_some((*child, place)));
            }
            SceneNode::Group { children, .. } => pending.extend(children.iter().rev().map(|&child| (child, place))),
            SceneNode::Shape { models, .. } => {
                let model = models.first().and_then(|first| data.models.get(first.model_id as usize));
                found.push((model.ok_or("its scene names a model that is missing")?, place));
            }
        }
    }
    Ok(found)
}

/// A rotation is one byte: the column of the first two rows' one entry in two bits each, then the rows' signs.
fn placement(frame: &Frame) -> Result<DAffine3, &'static str> {
    const BAD: &str = "its scene has an impossible rotation";
    let byte = frame.attributes.get("_r").map_or(Ok(4), |text| text.parse::<u8>()).map_err(|_| BAD)?;
    let (first, second) = (usize::from(byte & 3), usize::from(byte >> 2 & 3));
    if first == second || first.max(second) > 2 {
        return Err(BAD);
    }
    let row = |nth: u8, column: usize| DVec3::AXES[column] * if byte >> (4 + nth) & 1 == 1 { -1.0 } else { 1.0 };
    let turn = DMat3::from_cols(row(0, first), row(1, second), row(2, 3 - first - second)).transpose();
    let offset = frame.position().map_or(IVec3::ZERO, |at| IVec3::new(at.x, at.y, at.z));
    Ok(DAffine3::from_mat3_translation(turn, offset.as_dvec3()))
}
