//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Links that are followed before a path counts as a loop.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path`, so that a crash or a failure leaves the old contents or the new, and never a mixture.
///
/// It makes the folder if need be, writes through a link and not over it, and keeps the old file's permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |mut file| file.write_all(bytes))
}

/// [`write_atomically`], with the contents written by `fill`.
pub fn write_atomically_with(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let path = through_links(path)?;
    let old = fs::metadata(&path).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a file")),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        _ => {}
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Made like any other file, since a temporary one could be read by its owner alone.
    let file = tempfile::Builder::new().prefix(".sunder-").suffix(".tmp").make_in(folder, |at| File::create_new(at))?;
    if let Some(old) = old {
        // Some file systems have no permissions.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    fill(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|refused| refused.error)?;
    // Makes the new name last through a power cut. Not every system can sync a folder, and the file is whole anyway.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Where `path` leads, whether or not a file is there yet.
fn through_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("it is a link that loops"))
}
