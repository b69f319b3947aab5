//! The files that a model names: buffers, materials and textures.

use crate::{FileRef, ModSet};

/// Bytes of buffers and images that one model may hold.
pub(super) const MAX_BYTES: usize = 256 << 20;
/// Pixels along a texture's side.
const MAX_TEXTURE_SIDE: u32 = 8192;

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
    let (width, height) = image_size(bytes).ok_or("a texture is neither PNG nor JPEG")?;
    if width.min(height) == 0 || width.max(height) > MAX_TEXTURE_SIDE {
        return Err(format!("a texture is {width} by {height} pixels; a side must be 1 to {MAX_TEXTURE_SIDE}"));
    }
    Ok(())
}

/// The width and height that a PNG's or a JPEG's header declares.
fn image_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let field = |at: usize, length: usize| {
        Some(bytes.get(at..at + length)?.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)))
    };
    if bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
        return Some((field(16, 4)?, field(20, 4)?));
    }
    let mut at = bytes.starts_with(b"\xff\xd8").then_some(2)?;
    loop {
        match field(at, 2)? {
            0xffc0..=0xffc2 => return Some((field(at + 7, 2)?, field(at + 5, 2)?)),
            0xffff => at += 1,
            0xff00..=0xfffe => at += 2 + field(at + 2, 2)? as usize,
            _ => return None,
        }
    }
}
