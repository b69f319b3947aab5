//! The second core.

use std::sync::OnceLock;

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};

static THREADS: OnceLock<usize> = OnceLock::new();

/// Only the first call in a process counts.
pub(crate) fn set(threads: usize) {
    THREADS.get_or_init(|| threads);
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
}

/// Runs `main`, and `aside` on another thread if it is `worthwhile` and there is one. They can share nothing that
/// changes, so the outcome is the same either way.
///
/// The thread is its own: on one of Bevy's pools, `aside` could wait behind a game's tasks, or be taken up by `main`.
pub(crate) fn alongside(worthwhile: bool, mut aside: impl FnMut() + Send, main: impl FnOnce()) {
    let has_second = worthwhile && *THREADS.get_or_init(available_parallelism) > 1;
    let is_done = std::thread::scope(|scope| {
        let has_begun = has_second && std::thread::Builder::new().spawn_scoped(scope, &mut aside).is_ok();
        main();
        has_begun
    });
    if !is_done {
        aside();
    }
}
