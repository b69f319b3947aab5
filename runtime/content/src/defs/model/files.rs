//! The files that a model names: buffers, materials and textures.

use crate::{FileRef, ModSet};

/// Bytes of buffers and images that one model may hold.
pub(super) const MAX_BYTES: usize = 256 << 20;
/// Pixels along a texture's side.
const MAX_TEXTURE_SIDE: usize = 8192;

/// The bytes at the path `name` from the folder of `model`, in the model's own mod.
pub(super) fn beside(model: &FileRef, name: &str, mods: &ModSet) -> Result<Vec<u8>, String> {
    let side_file = mods.locate(&model.mod_id, &path_beside(&model.path, name)?);
    side_file.and_then(|file| mods.bytes(&file)).map_err(|problem| problem.message)
}

/// That path from the mod's root.
pub(super) fn path_beside(model: &str, name: &str) -> Result<String, String> {
    if name.contains(':') || name.starts_with(['/', '\\']) {
        return Err(format!("`{name}` is not a path beside the model"));
    }
    let mut path: Vec<&str> = model.split('/').collect();
    path.pop();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop().ok_or_else(|| format!("`{name}` leaves the mod"))?),
            _ => path.push(step),
        }
    }
    Ok(path.join("/"))
}

/// Refuses an image that cannot be drawn.
pub(super) fn check_image(bytes: &[u8]) -> Result<(), String> {
    let imagesize::ImageSize { width, height } =
        imagesize::blob_size(bytes).or(Err("a texture is neither PNG nor JPEG"))?;
    if width.min(height) == 0 || width.max(height) > MAX_TEXTURE_SIDE {
        return Err(format!("a texture is {width} by {height} pixels; a side must be 1 to {MAX_TEXTURE_SIDE}"));
    }
    Ok(())
}
