//! `--record`.

use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};

use sunder_content::{Diagnostic, write_atomically};
use sunder_sim::recording::Recorder;

use crate::cli::output;

/// A recorder on a file.
pub struct Tape {
    pub recorder: Recorder<File>,
    path: PathBuf,
    warned: bool,
}

impl Tape {
    pub fn create(path: &Path) -> Result<Tape, Diagnostic> {
        let opened = write_atomically(path, &[]).and_then(|()| OpenOptions::new().append(true).open(path));
        let file = opened.map_err(|error| output::cannot_write(path, &error))?;
        Ok(Tape { recorder: Recorder::new(file), path: path.into(), warned: false })
    }

    /// Why the recording has stopped early.
    pub fn problem(&self) -> Option<Diagnostic> {
        let problem = output::cannot_write(&self.path, self.recorder.error()?);
        Some(problem.note("what was recorded until then can be replayed"))
    }

    /// Tells the player at once, who may not want to play on unrecorded.
    pub fn warn_once(&mut self) {
        if self.recorder.error().is_some() && !std::mem::replace(&mut self.warned, true) {
            output::log(format_args!("the recording `{}` has stopped, and the run goes on", self.path.display()));
        }
    }
}
