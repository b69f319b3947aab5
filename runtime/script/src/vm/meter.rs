//! A mod's budget, counted in Luau's interrupts so that it runs out at the same place in every run.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::limits::{LOAD_STEPS, STALL_SECONDS, TICK_STEPS};

/// Interrupts between two looks at the clock.
const SAMPLE: u32 = 64;
/// The most that one sample counts for, so that a suspended process is not taken for a stalled one.
const LONGEST_SAMPLE: Duration = Duration::from_secs(2);

/// A stretch of time for which each mod has one budget: a tick, or the loading of a script.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Period {
    serial: u64,
    steps: i64,
}

impl Period {
    pub fn then_tick(self) -> Period {
        Period { serial: self.serial + 1, steps: TICK_STEPS }
    }

    pub fn then_load(self) -> Period {
        Period { serial: self.serial + 1, steps: LOAD_STEPS }
    }

    pub fn steps(self) -> i64 {
        self.steps
    }
}

#[derive(Default)]
pub struct Meter {
    period: Cell<Period>,
    /// Below zero once it is spent.
    left: Cell<i64>,
    /// Given once a period, so that one handler that loops does not silence the mod's others.
    reserve: Cell<i64>,
    /// Since the VM was made.
    spent: Cell<i64>,
    depth: Cell<u32>,
    /// Handlers and timers made in this period.
    pub made: Cell<usize>,
    interrupts: Cell<u32>,
    sampled: Cell<Option<Instant>>,
    busy: Cell<Duration>,
}

impl Meter {
    /// Refills the budget if `period` is a new one, and tells whether it is.
    pub fn open(&self, period: Period) -> bool {
        let is_new = self.period.replace(period) != period;
        if is_new {
            self.left.set(period.steps);
            self.reserve.set(period.steps / 4);
            self.made.set(0);
            self.sampled.set(None);
            self.busy.set(Duration::ZERO);
        }
        is_new
    }

    /// Counts an interrupt, and tells whether the script may go on. Once it may not, it never may again in this call.
    #[inline]
    pub fn step(&self) -> bool {
        self.interrupts.set(self.interrupts.get().wrapping_add(1));
        if self.interrupts.get().is_multiple_of(SAMPLE) && self.has_stalled() {
            self.reserve.set(0);
            return self.spend(usize::MAX);
        }
        self.spend(1)
    }

    /// The last resort against work that no count sees, such as comparing huge strings in a loop.
    fn has_stalled(&self) -> bool {
        let now = Instant::now();
        let sample = self.sampled.replace(Some(now)).map_or(Duration::ZERO, |then| (now - then).min(LONGEST_SAMPLE));
        self.busy.set(self.busy.get() + sample);
        self.busy.get().as_secs() >= STALL_SECONDS
    }

    /// Tells whether there were that many steps left.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        let steps = steps.min((self.left.get() + 1) as usize) as i64;
        self.spent.set(self.spent.get() + steps);
        self.left.set(self.left.get() - steps);
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() < 0
    }

    pub fn spent(&self) -> i64 {
        self.spent.get()
    }

    /// The limit that was reached, for a message.
    pub fn limit(&self) -> String {
        if self.busy.get().as_secs() >= STALL_SECONDS {
            return format!("{STALL_SECONDS} seconds");
        }
        format!("{} million steps", self.period.get().steps / 1_000_000)
    }

    /// Runs the host's own Lua, which costs the mod nothing.
    pub fn free<R>(&self, run: impl FnOnce() -> R) -> R {
        let (left, reserve, spent) = (self.left.replace(i64::MAX / 2), self.reserve.get(), self.spent.get());
        let busy = self.busy.take();
        self.sampled.set(None);
        let result = run();
        self.left.set(left);
        self.reserve.set(reserve);
        self.spent.set(spent);
        self.busy.set(busy);
        self.sampled.set(None);
        result
    }

    /// Runs a call into the VM. The reserve is only drawn once the outermost call is over.
    pub fn inside<R>(&self, run: impl FnOnce() -> R) -> R {
        self.depth.set(self.depth.get() + 1);
        let result = run();
        self.depth.set(self.depth.get() - 1);
        if self.depth.get() == 0 && self.is_spent() {
            self.left.set(self.reserve.take() - 1);
        }
        result
    }
}
