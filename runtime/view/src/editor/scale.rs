//! Weighs a load-bearing draft. That can take seconds, so it is done beside the window.

use std::thread::{self, JoinHandle};

use sunder_content::Diagnostic;
use sunder_content::draft::Draft;
use sunder_sim::{Weighing, weigh};

use super::preview::at_origin;

type Answer = Result<Option<Weighing>, Vec<Diagnostic>>;

#[derive(Default)]
pub struct Scale {
    /// For the draft as it is now.
    pub answer: Option<Answer>,
    job: Option<JoinHandle<Answer>>,
    /// The draft has changed since the last job began.
    is_stale: bool,
}

impl Scale {
    pub fn update(&mut self, draft: &Draft, is_edited: bool) {
        if is_edited {
            (self.answer, self.is_stale) = (None, true);
        }
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            self.answer = job.join().ok().filter(|_| !self.is_stale);
        }
        if self.is_stale && self.job.is_none() && draft.assembly().is_some_and(|all| all.load_bearing) {
            let (catalog, body) = (draft.catalog().clone(), at_origin(draft.body()));
            (self.job, self.is_stale) = (thread::Builder::new().spawn(move || weigh(&catalog, &body)).ok(), false);
        }
    }

    pub fn worst(&self) -> Option<&Weighing> {
        self.answer.as_ref()?.as_ref().ok()?.as_ref()
    }
}
