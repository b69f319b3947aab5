use glam::Vec3;
use proptest::prelude::*;
use sunder_core::fracture::{Cell, Pattern, PatternKind, shatter};
use sunder_core::{Shape, Surface};

use crate::cells::*;
use crate::support::*;

const HIT: Vec3 = Vec3::new(0.5, 0.5, 0.0);

fn pane() -> Shape {
    Shape::cuboid(Vec3::new(2.0, 2.0, 0.02))
}

/// The volume of the quarter of the cells that is farthest from the hit, over that of the nearest.
fn grading(pattern: &Pattern, seed: u64) -> f32 {
    let mut cells = shatter(&pane(), 60, HIT, seed, pattern);
    cells.sort_by(|a, b| a.center.distance(HIT).total_cmp(&b.center.distance(HIT)));
    let share = |cells: &[Cell]| cells.iter().map(|cell| cell.share).sum::<f32>();
    share(&cells[45..]) / share(&cells[..15])
}

/// The mean size of a cube's cells along each axis.
fn mean_size(pattern: Pattern) -> Vec3 {
    let cells = shatter(&Shape::cuboid(Vec3::ONE), 400, Vec3::ZERO, 1, &Pattern { focus: 0.0, ..pattern });
    cells.iter().map(|cell| cell.shape.size()).sum::<Vec3>() / 400.0
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn pieces_are_smallest_where_it_was_hit(seed: u64) {
        for kind in KINDS {
            let grading = grading(&plain(kind), seed);
            assert!(grading > 4.0, "{kind:?}: {grading}");
        }
        near(grading(&Pattern { focus: 0.0, ..Pattern::default() }, seed).ln(), 0.0, 0.7);
    }

    #[test]
    fn a_web_has_spokes_through_the_hit_and_chords_around_it(count in 20usize..200, seed: u64) {
        let cells = shatter(&pane(), count, HIT + Vec3::Z * 0.01, seed, &plain(PatternKind::Radial));
        let mut at_hub = 0;
        for cell in &cells {
            let vertices: Vec<_> = cell.shape.polyhedron().vertices().map(|vertex| vertex + cell.center - HIT).collect();
            let cuts: Vec<_> = cell.shape.polyhedron().faces().filter(|face| face.surface == Surface::Cut).collect();
            let spokes = cuts.iter().filter(|face| face.normal().dot(vertices[face.corners[0] as usize]).abs() < 1e-4);
            assert!(spokes.count() <= 2 && cuts.len() <= 4);
            assert!(cuts.iter().all(|face| face.normal().z.abs() < 1e-4));
            at_hub += usize::from(vertices.iter().any(|vertex| vertex.truncate().length() < 1e-4));
        }
        assert!((6..=count / 2).contains(&at_hub), "{at_hub} cells meet at the hit");
    }

    #[test]
    fn a_web_at_the_rim_makes_no_dust(count in 2usize..100, along in -1.0f32..1.0, seed: u64) {
        for cell in shatter(&pane(), count, Vec3::new(1.0, along, 0.0), seed, &plain(PatternKind::Radial)) {
            assert!(cell.share * count as f32 > 1e-3, "{}", cell.share);
        }
    }
}

#[test]
fn splinters_lie_along_the_grain() {
    let size = mean_size(Pattern { axis: Some(Vec3::Z), ..plain(PatternKind::Splinters) });
    assert!(size.z > 4.0 * size.x.max(size.y), "{size}");
    for cell in shatter(&Shape::cuboid(Vec3::new(0.3, 1.0, 0.03)), 8, Vec3::ZERO, 2, &plain(PatternKind::Splinters)) {
        assert!(cell.shape.size().y > 2.0 * cell.shape.size().x);
    }
}

#[test]
fn cracks_prefer_planes_across_the_weak_axis() {
    let flatness = |weakness| {
        let size = mean_size(Pattern { weak_axis: Some(Vec3::Y), weakness, ..Pattern::default() });
        size.x / size.y
    };
    near(flatness(0.0), 1.0, 0.1);
    assert!(flatness(0.4) > 2.0 && flatness(1.0) > 4.0);
}

#[test]
fn even_slices_are_equal_slabs() {
    let even = Pattern { spread: 0.0, focus: 0.0, ..plain(PatternKind::Slices) };
    let loaf = Shape::cuboid(Vec3::new(1.0, 1.0, 3.0));
    for (axis, size) in [(None, Vec3::new(1.0, 1.0, 0.3)), (Some(Vec3::X), Vec3::new(0.1, 1.0, 3.0))] {
        for cell in shatter(&loaf, 10, Vec3::X, 3, &Pattern { axis, ..even }) {
            near3(cell.shape.size(), size, 1e-5);
        }
    }
}

#[test]
fn spread_makes_sizes_uneven() {
    for kind in [PatternKind::Uniform, PatternKind::Splinters, PatternKind::Slices] {
        let deviation = |spread| {
            let pattern = Pattern { spread, focus: 0.0, ..plain(kind) };
            let cells = shatter(&Shape::cuboid(Vec3::ONE), 300, Vec3::ZERO, 1, &pattern);
            (cells.iter().map(|cell| (cell.share * 300.0 - 1.0).powi(2)).sum::<f32>() / 300.0).sqrt()
        };
        // Poisson-Voronoi cells deviate by 0.42 of their mean volume.
        assert!(deviation(0.0) < 0.3 && deviation(1.0) > 1.8 * deviation(0.0), "{} {}", deviation(0.0), deviation(1.0));
    }
}
