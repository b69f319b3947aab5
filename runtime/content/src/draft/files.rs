//! Writes to a mod's files that can be taken back.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use crate::limits::MAX_TEXT_BYTES;
use crate::{Diagnostic, SourceFile, text, write_atomically};

/// The new contents of one file.
pub(super) struct Rewrite {
    pub path: PathBuf,
    /// None if there is no such file yet.
    old: Option<Vec<u8>>,
    new: Vec<u8>,
}

impl Rewrite {
    pub fn create(path: PathBuf, text: String) -> Self {
        Self { path, old: None, new: text.into_bytes() }
    }

    /// Replaces the text of `file`, in the mod at `folder`, keeping its encoding and its line ends.
    pub fn replace(folder: &Path, file: &Arc<SourceFile>, text: String) -> Result<Self, Diagnostic> {
        let path = folder.join(&*file.path);
        let old = text::read_file(&path, MAX_TEXT_BYTES)
            .map_err(|error| Diagnostic::error(format!("cannot read `{}`: {error}", path.display())))?;
        if text::decode(&file.mod_id, &file.path, &old)?.text != file.text {
            return Err(Diagnostic::error(format!("`{}` has just changed", path.display())).help("save again"));
        }
        Ok(Self { new: encode_like(&old, text), old: Some(old), path })
    }

    fn take_back(&self, stays: &Path) -> io::Result<()> {
        let Some(old) = &self.old else {
            let removed = if self.path.exists() { fs::remove_file(&self.path) } else { Ok(()) };
            // Only an empty folder can be removed.
            self.path.ancestors().skip(1).take_while(|made| *made != stays).for_each(|made| drop(fs::remove_dir(made)));
            return removed;
        };
        if fs::read(&self.path).is_ok_and(|now| now == *old) { Ok(()) } else { write_atomically(&self.path, old) }
    }
}

/// Writes every file and calls `verify`. If anything fails, the files are put back as they were.
pub(super) fn commit<T>(rewrites: &[Rewrite], verify: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let mut begun = Vec::new();
    let written = rewrites.iter().try_for_each(|rewrite| {
        begun.push((rewrite, rewrite.path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new(""))));
        write_atomically(&rewrite.path, &rewrite.new)
            .map_err(|error| crate::cannot_write(&rewrite.path, &error).help("mend that, or save into another mod"))
    });
    written.and_then(|()| verify()).map_err(|mut problem| {
        for (rewrite, stays) in begun.into_iter().rev() {
            if let Err(error) = rewrite.take_back(stays) {
                problem.notes.push(format!("`{}` could not be put back as it was: {error}", rewrite.path.display()));
            }
        }
        problem
    })
}

fn encode_like(old: &[u8], text: String) -> Vec<u8> {
    let unit: Option<fn(u16) -> [u8; 2]> = match old {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(u16::to_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(u16::to_be_bytes),
        _ => None,
    };
    let encode =
        |text: &str| unit.map_or_else(|| text.into(), |unit| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>());
    let (mark, crlf) = (encode("\u{FEFF}"), encode("\r\n"));
    let text = if old.windows(crlf.len()).any(|bytes| bytes == crlf) { text.replace('\n', "\r\n") } else { text };
    [if old.starts_with(&mark) { mark } else { Vec::new() }, encode(&text)].concat()
}

/// A free path in `folder` for the blueprint `id`, which may hold any character.
pub(super) fn fresh_path(folder: &Path, id: &str) -> PathBuf {
    let words = id.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("_");
    let stem = if stem.is_empty() { "blueprint" } else { &stem };
    let mut path = folder.join(format!("{stem}.ron"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = folder.join(format!("{stem}_{number}.ron"));
    }
    path
}
