//! The threads that share the work of a step, and a worker thread for what runs beside the tick.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::tasks::available_parallelism;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A step has no work for more threads than this.
const MAX_STEP_THREADS: usize = 8;
/// Of bodies or contacts: how many one thread takes at a time.
const STRETCH: usize = 256;
/// The same, of items that each take a search or several contacts.
const SHORT_STRETCH: usize = 48;
/// Fewer stretches are not worth a second thread.
const MIN_STRETCHES: usize = 4;

static THREADS: OnceLock<usize> = OnceLock::new();

/// Only the first call in a process counts.
pub(crate) fn set(threads: usize) {
    THREADS.get_or_init(|| threads);
}

pub(crate) fn count() -> usize {
    *THREADS.get_or_init(available_parallelism)
}

/// The step's threads, if it has several. They are Sunder's own: a step forks dozens of times, and Bevy's pools take too long
/// to wake for that.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let start = || {
        let builder = ThreadPoolBuilder::new().thread_name(|nth| format!("sunder step {nth}"));
        builder.num_threads(count().min(MAX_STEP_THREADS)).build().ok()
    };
    (count() > 1).then(|| POOL.get_or_init(start).as_ref()).flatten()
}

/// Runs some work that forks by itself, on the step's threads if it `is_worthwhile` and there are any.
pub(crate) fn run<T: Send>(is_worthwhile: bool, work: impl FnOnce() -> T + Send) -> T {
    match is_worthwhile.then(pool).flatten() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Has `own` do the first of some shares in their order, on this thread, while the step's other threads do them from the last
/// back. So a share is mostly done by the same core in each tick, whose cache has its data.
fn from_both_ends<T: Send>(
    shares: impl DoubleEndedIterator<Item = T> + Send,
    mut own: impl FnMut(T),
    others: impl Fn(T) + Sync,
) {
    let Some(pool) = pool() else { return shares.for_each(own) };
    let shares = Mutex::new(shares);
    let lock = || shares.lock().unwrap_or_else(PoisonError::into_inner);
    // Each helper holds a clone until it has finished, or has panicked.
    let helping = Arc::new(());
    pool.in_place_scope(|scope| {
        for _ in 1..pool.current_num_threads() {
            let helper = Arc::clone(&helping);
            scope.spawn(|_| {
                std::iter::from_fn(|| lock().next_back()).for_each(&others);
                drop(helper);
            });
        }
        std::iter::from_fn(|| lock().next()).for_each(&mut own);
        // Each of the others has at most one share left, or has only to start and find none. Sleeping would take longer.
        while Arc::strong_count(&helping) > 1 {
            std::thread::yield_now();
        }
    });
}

/// Has `work` add each of some numbered shares to `all`. Other threads fill the empty `spares`, one for each share, and `append`
/// empties those into `all` in order.
pub(crate) fn fill<T: Send>(
    all: &mut T,
    spares: &mut [T],
    work: impl Fn(usize, &mut T) + Sync,
    append: impl Fn(&mut T, &mut T),
) {
    from_both_ends(spares.iter_mut().enumerate(), |(nth, _)| work(nth, all), |(nth, spare)| work(nth, spare));
    spares.iter_mut().for_each(|spare| append(all, spare));
}

/// Has `work` fill a list from each stretch of some items, given the place of its first, and joins the lists in order.
pub(crate) fn collect<T: Sync, U: Send>(items: &[T], work: impl Fn(usize, &[T], &mut Vec<U>) + Sync) -> Vec<U> {
    collect_by(STRETCH, items, work)
}

/// As [`collect`], for items that take a microsecond or more.
pub(crate) fn collect_slow<T: Sync, U: Send>(items: &[T], work: impl Fn(&T, &mut Vec<U>) + Sync) -> Vec<U> {
    collect_by(SHORT_STRETCH, items, |_, items, list| items.iter().for_each(|item| work(item, list)))
}

fn collect_by<T: Sync, U: Send>(stretch: usize, items: &[T], work: impl Fn(usize, &[T], &mut Vec<U>) + Sync) -> Vec<U> {
    let mut all = Vec::new();
    if items.len() < MIN_STRETCHES * stretch {
        work(0, items, &mut all);
    } else {
        let stretches: Vec<_> = items.chunks(stretch).collect();
        let mut spares: Vec<_> = stretches.iter().map(|_| Vec::new()).collect();
        fill(&mut all, &mut spares, |nth, list| work(nth * stretch, stretches[nth], list), Vec::append);
    }
    all
}

/// Has `work` change each of some items, given its place.
pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn((usize, &mut T)) + Sync) {
    let stretch = |(nth, items): (usize, &mut [T])| (nth * STRETCH..).zip(items).for_each(&work);
    match items.len() < MIN_STRETCHES * STRETCH {
        true => stretch((0, items)),
        false => from_both_ends(items.chunks_mut(STRETCH).enumerate(), stretch, stretch),
    }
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
    channel: Option<(Sender<J>, Receiver<J>)>,
    is_running: bool,
    /// One that is not worth the thread, and is run when it is waited for.
    deferred: Option<J>,
    done: Option<J>,
}

impl<J> Default for Worker<J> {
    fn default() -> Self {
        Worker::with_done(None)
    }
}

impl<J> Worker<J> {
    /// One whose last job, if it had one, has run and waits to be taken.
    pub fn with_done(done: Option<J>) -> Self {
        Worker(Mutex::new(JobSlot { channel: None, is_running: false, deferred: None, done }))
    }
}

fn spawn_thread<J: Job>() -> Option<(Sender<J>, Receiver<J>)> {
    let ((send_job, jobs), (send_result, results)) = (channel::<J>(), channel());
    let work = move || {
        for mut job in jobs {
            job.run();
            drop(send_result.send(job));
        }
    };
    std::thread::Builder::new().name("sunder loads".into()).spawn(work).ok().map(|_| (send_job, results))
}

impl<J: Job> Worker<J> {
    /// Starts a job, on the other thread if it is `worthwhile` and there is one. The last must have been taken.
    pub fn start(&mut self, job: J, worthwhile: bool) {
        let slot = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if worthwhile && slot.channel.is_none() && count() > 1 {
            slot.channel = spawn_thread();
        }
        if let Some((send_job, _)) = slot.channel.as_ref().filter(|_| worthwhile) {
            slot.is_running = send_job.send(job).is_ok();
        } else {
            slot.deferred = Some(job);
        }
    }

    /// Waits for the job, if there is one, and lends it to `read`.
    pub fn wait<T>(&self, read: impl FnOnce(&mut Option<J>) -> T) -> T {
        let slot = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, results)) = slot.channel.as_ref().filter(|_| std::mem::take(&mut slot.is_running)) {
            slot.done = Some(results.recv().expect("a job does not panic"));
        }
        if let Some(job) = slot.deferred.take() {
            slot.done.insert(job).run();
        }
        read(&mut slot.done)
    }
}
