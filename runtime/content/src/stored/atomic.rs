//! Replacing a file in one step.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Diagnostic;

/// Links that are followed before a path counts as a loop.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path`, so that a crash or a failure leaves the old contents or the new, and never a mixture.
///
/// It makes the folder if need be, writes through a link and not over it, and keeps the old file's permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |mut file| file.write_all(bytes))
}

/// [`write_atomically`], with the contents written by `fill`.
pub fn write_atomically_with<T>(path: &Path, fill: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    let path = through_links(path)?;
    let old = replaceable(&path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let file = temporary_in(folder)?;
    if let Some(old) = old {
        // Some file systems have no permissions.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    let filled = fill(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|refused| refused.error)?;
    // Makes the new name last through a power cut. Not every system can sync a folder, and the file is whole anyway.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(filled)
}

/// Fails as [`write_atomically`] would, short of a full disk, and leaves nothing behind.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let path = through_links(path)?;
    replaceable(&path)?;
    temporary_in(path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&path)).map(drop)
}

/// The error for a file that could not be written.
pub fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
}

/// The one spelling of a path, with no link and no `..` in it, whether or not a file is there yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for step in through_links(path)?.components() {
        if step == Component::ParentDir {
            real.pop();
        } else {
            real.push(step);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

/// The file that is there now, if there is one.
fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) if !names_folder => Ok(None),
        Ok(old) if old.is_file() && old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(old) if old.is_file() => Ok(Some(old)),
        _ => Err(io::Error::other("it is not a file")),
    }
}

/// Made like any other file, since a temporary one could be read by its owner alone.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".sunder-").suffix(".tmp").make_in(folder, |at| File::create_new(at))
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
