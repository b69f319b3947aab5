//! A copy of unsaved work, which outlives a crash.
//!
//! Each editor has a file of its own, and locks a second beside it for as long as it runs. So a draft whose lock can be
//! taken was left behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sheet::Sheet;
use super::{Draft, Home};
use crate::{Catalog, Diagnostic, Format};

const FORMAT: Format = Format { kind: "draft", version: 1, max_bytes: crate::MAX_STORED_BYTES };

#[derive(Debug, Serialize, Deserialize)]
struct Stored {
    sheet: Sheet,
    saved: Sheet,
    home: Option<Home>,
}

/// The path of a draft, and its lock.
#[derive(Debug)]
struct Slot {
    path: PathBuf,
    _lock: File,
}

impl Slot {
    /// None if a running editor has it.
    fn take(path: PathBuf) -> io::Result<Option<Self>> {
        let lock = File::options().create(true).truncate(false).write(true).open(path.with_extension("lock"))?;
        // Where the file system has no locks, a copy is still better than none.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then_some(Self { path, _lock: lock }))
    }

    fn free(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        for number in 1.. {
            let slot = Self::take(folder.join(format!("{number}.{}", FORMAT.kind)))?;
            if let Some(slot) = slot.filter(|slot| slot.path.symlink_metadata().is_err()) {
                return Ok(slot);
            }
        }
        Err(io::Error::other("the folder is full"))
    }
}

/// Keeps one editor's draft on disk while it has unsaved changes.
#[derive(Debug)]
pub struct Autosave {
    folder: PathBuf,
    slot: Option<Slot>,
}

/// A draft that an editor left behind. It stays on disk until it is recovered and saved, or discarded.
#[derive(Debug)]
pub struct Orphan {
    slot: Slot,
    stored: Result<Stored, Diagnostic>,
}

impl Autosave {
    /// Drafts are kept in `folder`, which need not exist.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, slot: None }
    }

    /// Writes the draft if it has unsaved changes, and otherwise removes the copy.
    pub fn keep(&mut self, draft: &Draft) -> Result<(), Diagnostic> {
        if !draft.is_unsaved() {
            self.discard();
            return Ok(());
        }
        let slot = self.slot.take().map_or_else(|| Slot::free(&self.folder), Ok).map_err(|error| {
            Diagnostic::error(format!("cannot keep a copy of the draft in `{}`: {error}", self.folder.display()))
        })?;
        let stored = Stored { sheet: draft.sheet.clone(), saved: draft.saved.clone(), home: draft.home.clone() };
        FORMAT.write(&self.slot.insert(slot).path, &stored)
    }

    /// Removes the copy.
    pub fn discard(&mut self) {
        if let Some(slot) = self.slot.take() {
            // At worst it is offered for recovery.
            let _ = fs::remove_file(&slot.path);
        }
    }

    /// The drafts that no running editor has, newest first.
    pub fn orphans(&self) -> Vec<Orphan> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == FORMAT.kind)).collect();
        paths.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok()));
        let slots = paths.into_iter().filter_map(|path| Slot::take(path).ok().flatten());
        slots.map(|slot| Orphan { stored: FORMAT.read(&slot.path), slot }).collect()
    }

    /// Goes on with an orphan's file in place of its own, once [`Orphan::open`] has given the draft.
    pub fn take_over(&mut self, orphan: Orphan) {
        self.discard();
        self.slot = Some(orphan.slot);
    }
}

impl Orphan {
    /// Its home, if it has one, and its number of parts.
    pub fn summary(&self) -> Result<(Option<&Home>, usize), &Diagnostic> {
        self.stored.as_ref().map(|stored| (stored.home.as_ref(), stored.sheet.parts.len()))
    }

    /// The draft. It fails if the file is damaged, or needs a mod that is not loaded.
    pub fn open(&self, catalog: Arc<Catalog>) -> Result<Draft, Diagnostic> {
        let stored = self.stored.as_ref().map_err(Clone::clone)?;
        let [sheet, saved] = [&stored.sheet, &stored.saved].map(|sheet| sheet.clone().detached(catalog.mods()));
        Draft::resume(catalog, sheet, saved, stored.home.clone())
            .map_err(|problem| problem.help("start the editor with the mods that the draft was made with"))
    }

    /// Removes it for good.
    pub fn discard(self) -> Result<(), Diagnostic> {
        let path = &self.slot.path;
        fs::remove_file(path).map_err(|error| Diagnostic::error(format!("cannot remove `{}`: {error}", path.display())))
    }
}
