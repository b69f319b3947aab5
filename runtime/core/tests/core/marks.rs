use glam::Vec3;
use proptest::prelude::*;
use sunder_core::Rng;
use sunder_core::marks::{Mark, MarkRules, add, crater_radius};

use crate::support::{near, seeded};

fn after(hits: &[(f32, f32)], rules: MarkRules) -> Vec<Mark> {
    let mut marks = Vec::new();
    for &(x, radius) in hits {
        add(&mut marks, Mark { at: Vec3::X * x, radius }, &rules);
    }
    marks
}

#[test]
fn four_points_carve_the_published_radius() {
    near(crater_radius(4.0, 8.0), 0.62, 0.005);
    near(crater_radius(4.0, 0.0), 0.0, 0.0);
}

#[test]
fn a_hit_joins_only_a_crater_within_its_own_reach() {
    let count = |hits: &[(f32, f32)]| after(hits, MarkRules::default()).len();
    assert_eq!(count(&[(0.0, 0.1)]), 0);
    assert_eq!(count(&[(0.0, 0.6), (0.9, 0.6)]), 1);
    assert_eq!(count(&[(0.0, 0.6), (1.1, 0.6)]), 2);
    assert_eq!(count(&[(0.0, 5.0), (0.9, 0.2)]), 2);
}

#[test]
fn at_the_budget_the_smallest_crater_folds_into_its_neighbour() {
    let marks =
        after(&[(0.0, 2.0), (7.0, 1.0), (10.0, 2.0), (20.0, 0.5)], MarkRules { budget: 3, ..MarkRules::default() });
    assert_eq!(marks.iter().map(|mark| mark.at.x).collect::<Vec<_>>(), [0.0, 10.0, 20.0]);
    near(marks[1].radius, 9f32.cbrt(), 1e-6);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn paid_volume_is_conserved(budget in 1usize..30, seed: u64) {
        let mut rng = Rng::new(seed);
        let hits: Vec<_> = (0..200).map(|_| (rng.range(0.0, 80.0), rng.range(0.15, 1.0))).collect();
        let marks = after(&hits, MarkRules { budget, ..MarkRules::default() });
        assert!(marks.len() <= budget);
        let paid: f32 = hits.iter().map(|hit| hit.1.powi(3)).sum();
        near(marks.iter().map(|mark| mark.radius.powi(3)).sum(), paid, 1e-4 * paid);
    }
}
