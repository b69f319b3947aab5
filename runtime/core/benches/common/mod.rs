//! What the benchmarks share.

use std::hint::black_box;
use std::time::Instant;

use glam::{UVec3, Vec3};

/// The median time of `work`, in milliseconds.
pub fn median_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// The centres of a block of unit cells.
pub fn block(nx: u32, ny: u32, nz: u32) -> impl Iterator<Item = Vec3> {
    (0..nx * ny * nz).map(move |index| UVec3::new(index / (ny * nz), index / nz % ny, index % nz).as_vec3())
}
