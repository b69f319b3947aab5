//! How many fragments, and how big.

use crate::Rng;

/// The count of fragments larger than s falls as s to minus this.
const EXPONENT: f32 = 2.5;
/// The largest fragment over the smallest.
const SPAN: f32 = 8.0;

/// The mean of s³ where the smallest s is 1.
fn mean_cube() -> f32 {
    EXPONENT / (3.0 - EXPONENT) * (libm::powf(SPAN, 3.0 - EXPONENT) - 1.0) / (1.0 - libm::powf(SPAN, -EXPONENT))
}

/// Endless sizes from a bounded power law, whose mean volume is that of a cube of side `typical`.
pub fn fragment_sizes(typical: f32, seed: u64) -> impl Iterator<Item = f32> {
    let (mut rng, least) = (Rng::new(seed), typical / libm::cbrtf(mean_cube()));
    let within = 1.0 - libm::powf(SPAN, -EXPONENT);
    std::iter::repeat_with(move || least * libm::powf(1.0 - rng.unit() * within, -1.0 / EXPONENT))
}

/// How many of those sizes it takes to use up `volume`, up to `most`.
pub fn fragment_count(volume: f32, typical: f32, seed: u64, most: usize) -> usize {
    let mut left = volume;
    let fits = |size: &f32| {
        let before = left;
        left -= size * size * size;
        before > 0.0
    };
    fragment_sizes(typical, seed).take(most).take_while(fits).count()
}
