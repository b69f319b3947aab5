//! Recording a session into a file.

use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sunder_content::{Diagnostic, cannot_write, write_atomically};
use sunder_sim::Sim;
use sunder_sim::recording::{self, Act, Recorder, Start};

use crate::{Notice, Session, Setup};

/// A recorder on a file.
pub struct Tape {
    recorder: Recorder<File>,
    path: PathBuf,
    warned: bool,
}

impl Session {
    /// Records into the file at `path`, from the next world on; or from this one, if `sim` is given and nothing has
    /// happened in it yet.
    pub fn record(&mut self, path: &Path, sim: Option<&Sim>) -> Result<(), Diagnostic> {
        let opened = write_atomically(path, &[]).and_then(|()| OpenOptions::new().append(true).open(path));
        let recorder = Recorder::new(opened.map_err(|error| cannot_write(path, &error))?);
        self.tape = Some(Tape { recorder, path: path.into(), warned: false });
        sim.into_iter().for_each(|sim| self.begin_take(sim));
        Ok(())
    }

    /// Ends the recording, if there is one. The error tells why some of the run is not in it.
    pub fn stop_recording(&mut self, sim: &Sim) -> Result<(), Diagnostic> {
        self.end_take(sim);
        let problem = self.tape.take().and_then(|tape| Some(cannot_write(&tape.path, tape.recorder.error()?)));
        problem.map_or(Ok(()), |problem| Err(problem.note("what was recorded until then can be replayed")))
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.tape.as_ref().is_some_and(|tape| tape.recorder.is_rolling())
    }

    pub(crate) fn begin_take(&mut self, sim: &Sim) {
        let Some(tape) = &mut self.tape else { return };
        let Setup { loaded, seed, save, .. } = &self.setup;
        let start = Start::new(&loaded.catalog, &loaded.settings, self.setup.scenario_id().into(), *seed, save.clone());
        tape.recorder.begin(start, || recording::digests(sim, self.host.digests()));
    }

    pub(crate) fn end_take(&mut self, sim: &Sim) {
        if let Some(mut tape) = self.tape.take() {
            tape.recorder.end(self.summary(sim), || self.digests(sim));
            self.tape = Some(tape);
        }
    }

    pub(crate) fn record_act(&mut self, act: impl FnOnce() -> Act) {
        if let Some(tape) = &mut self.tape {
            tape.recorder.act(act());
        }
    }

    pub(crate) fn record_tick(&mut self, sim: &Sim, took: Duration) {
        let Some(tape) = &mut self.tape else { return };
        tape.recorder.tick(sim, took, || recording::digests(sim, self.host.digests()));
        // At once, since the player may not want to play on unrecorded.
        if tape.recorder.error().is_some() && !std::mem::replace(&mut tape.warned, true) {
            let news = format!("the recording `{}` has stopped, and the run goes on", tape.path.display());
            self.notices.push(Notice::News(news));
        }
    }
}
