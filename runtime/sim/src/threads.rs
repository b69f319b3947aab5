//! The second core.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, OnceLock, PoisonError};

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};

static THREADS: OnceLock<usize> = OnceLock::new();

/// Only the first call in a process counts.
pub(crate) fn set(threads: usize) {
    THREADS.get_or_init(|| threads);
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
}

/// Work that owns all that it touches, so that its outcome is the same on any thread.
pub(crate) trait Job: Send + 'static {
    fn run(&mut self);
}

/// Runs one job at a time beside the caller. Its thread is its own: on one of Bevy's pools, a job could wait behind a
/// game's tasks.
pub(crate) struct Worker<J>(Mutex<JobSlot<J>>);

struct JobSlot<J> {
    /// Made for the first job that is worth it. The thread ends when this is dropped.
    line: Option<(Sender<J>, Receiver<J>)>,
    is_away: bool,
    /// One that is not worth the thread, and is run when it is waited for.
    kept: Option<J>,
    done: Option<J>,
}

impl<J> Default for Worker<J> {
    fn default() -> Self {
        Worker(Mutex::new(JobSlot { line: None, is_away: false, kept: None, done: None }))
    }
}

fn open<J: Job>() -> Option<(Sender<J>, Receiver<J>)> {
    let ((give, given), (give_back, given_back)) = (channel::<J>(), channel());
    let work = move || {
        for mut job in given {
            job.run();
            drop(give_back.send(job));
        }
    };
    std::thread::Builder::new().name("sunder loads".into()).spawn(work).ok().map(|_| (give, given_back))
}

impl<J: Job> Worker<J> {
    /// Starts a job, on the other thread if it is `worthwhile` and there is one. The last must have been taken.
    pub fn start(&mut self, job: J, worthwhile: bool) {
        let slot = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if worthwhile && slot.line.is_none() && *THREADS.get_or_init(available_parallelism) > 1 {
            slot.line = open();
        }
        if let Some((give, _)) = slot.line.as_ref().filter(|_| worthwhile) {
            slot.is_away = give.send(job).is_ok();
        } else {
            slot.kept = Some(job);
        }
    }

    /// Waits for the job, if there is one, and lends the place where it lies.
    pub fn wait<T>(&self, look: impl FnOnce(&mut Option<J>) -> T) -> T {
        let slot = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, given_back)) = slot.line.as_ref().filter(|_| std::mem::take(&mut slot.is_away)) {
            slot.done = Some(given_back.recv().expect("a job does not panic"));
        }
        if let Some(job) = slot.kept.take() {
            slot.done.insert(job).run();
        }
        look(&mut slot.done)
    }
}
