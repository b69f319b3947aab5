//! A recording is refused, or it has a take in which nothing happens after the end.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sunder_fuzz::{contained, mutate};
use sunder_sim::recording::{FORMAT, Recording};

fuzz_target!(|input: &[u8]| {
    let _ = Recording::read(input);
    let Ok(recording) = Recording::read(&contained(FORMAT, input)) else { return };
    assert!(!recording.takes.is_empty());
    assert!(recording.takes.iter().all(|take| take.acts().all(|(tick, _)| tick <= take.ticks())));
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(FORMAT, data, size, most, seed) });
