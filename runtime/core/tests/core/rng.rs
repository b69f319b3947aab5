use glam::Vec3;
use sunder_core::{Rng, rng};

use crate::support::{near, near3};

#[test]
fn a_seed_names_one_stream() {
    let draw = |seed| {
        let mut rng = Rng::new(seed);
        [rng.u32(), rng.u32(), rng.u32()]
    };
    assert_eq!(draw(7), draw(7));
    assert_ne!(draw(7), draw(8));
    assert_ne!(rng::mix(1, 2), rng::mix(2, 1));
}

#[test]
fn names_hash_by_xxh3() {
    // The empty input's value in xxHash's own sanity checks.
    assert_eq!(rng::hash(""), 0x2D06_8005_38D3_94C2);
}

#[test]
fn draws_are_uniform() {
    const DRAWS: usize = 20_000;
    let mut rng = Rng::new(1);
    let mut mean = |draw: fn(&mut Rng) -> Vec3| (0..DRAWS).map(|_| draw(&mut rng)).sum::<Vec3>() / DRAWS as f32;
    near3(mean(|rng| Vec3::new(rng.unit(), rng.f64() as f32, rng.range(-1.0, 2.0))), Vec3::splat(0.5), 0.03);
    near3(mean(Rng::direction), Vec3::ZERO, 0.02);
    near3(mean(|rng| rng.direction().powf(2.0)), Vec3::splat(1.0 / 3.0), 0.02);
    near(rng.direction().length(), 1.0, 1e-6);
}
