//! Seeded random numbers and hashes, whose values are the same on every platform and release.

use std::f32::consts::TAU;

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A PCG32 stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Rng(Pcg32);

impl Rng {
    /// The stream of a seed. Neighbouring seeds give unrelated streams.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(mix(seed, 0), mix(seed, 1)))
    }

    /// 32 uniform bits.
    pub fn u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// 64 uniform bits.
    pub fn u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f32 {
        (self.u32() >> 8) as f32 / (1u32 << 24) as f32
    }

    /// Uniform in `[0, 1)`, with 53 bits.
    pub fn f64(&mut self) -> f64 {
        (self.u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform between `lo` and `hi`.
    pub fn range(&mut self, lo: f32, hi: f32) -> f32 {
        lo + (hi - lo) * self.unit()
    }

    /// Uniform on the unit sphere.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.range(-1.0, 1.0);
        let (sin, cos) = libm::sincosf(self.range(0.0, TAU));
        let ring = (1.0 - y * y).sqrt();
        Vec3::new(ring * cos, y, ring * sin)
    }
}

/// Derives one seed from two numbers. Their order matters.
pub fn mix(a: u64, b: u64) -> u64 {
    xxh3_64_with_seed(&b.to_le_bytes(), xxh3_64(&a.to_le_bytes()))
}

/// Derives a seed from a name.
pub fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}
