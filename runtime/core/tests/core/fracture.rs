use glam::Vec3;
use proptest::prelude::*;
use sunder_core::fracture::{Cell, MAX_CELLS, Pattern, halve, shatter};
use sunder_core::{Rng, Shape, Surface};

use crate::cells::*;
use crate::support::*;

fn check(shape: &Shape, count: usize, seed: u64, pattern: &Pattern) -> Vec<Cell> {
    let mut rng = Rng::new(seed);
    let cells = shatter(shape, count, rng.direction() * shape.size().length() * rng.unit(), seed, pattern);
    assert_eq!(cells.len(), count);
    assert_fill(shape, &cells);
    cells
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn cells_and_cells_of_cells_fill_their_shape(
        shape in any_shape(), pattern in any_pattern(), count in 1usize..40, seed: u64,
    ) {
        let mut cells = check(&shape, count, seed, &pattern);
        for generation in 1..4 {
            let shape = &cells[seed as usize % cells.len()].shape;
            cells = check(shape, 2 + generation * 2, seed ^ generation as u64, &pattern);
        }
    }

    #[test]
    fn an_even_break_makes_no_crumbs(shape in any_shape(), count in 2usize..40, seed: u64) {
        for cell in check(&shape, count, seed, &Pattern { focus: 0.0, ..Pattern::default() }) {
            assert!(cell.share * count as f32 > 0.1, "a crumb of {}", cell.share);
        }
    }

    #[test]
    fn halves_fill_their_shape_through_vertices_and_along_faces(mut shape in any_shape(), seed: u64) {
        let mut rng = Rng::new(seed);
        for round in 0..8 {
            let vertices: Vec<_> = shape.polyhedron().vertices().collect();
            for face in shape.polyhedron().faces().take(8) {
                assert_eq!(halve(&shape, vertices[face.corners[0] as usize], face.normal()), None);
            }
            let [a, b, c] = [(); 3].map(|()| vertices[rng.u32() as usize % vertices.len()]);
            let normal = [(b - a).cross(c - a), (b - a).cross(rng.direction()), rng.direction()][round % 3];
            let Some(halves) = halve(&shape, a, normal) else { continue };
            assert_fill(&shape, &halves);
            assert!(normal.dot(halves[0].center - a) > 0.0 && normal.dot(halves[1].center - a) < 0.0);
            shape = halves[round % 2].shape.clone();
        }
    }

    #[test]
    fn a_cube_makes_no_slivers(count in 2usize..64, seed: u64) {
        for cell in shatter(&Shape::cuboid(Vec3::ONE), count, Vec3::splat(0.5), seed, &Pattern::default()) {
            // 36πV²/A³ is 1 for a ball, 0.3 for a regular tetrahedron and 0.1 for a slab of 8 × 8 × 1.
            let roundness = 36.0 * std::f32::consts::PI * cell.shape.volume().powi(2) / area(&cell.shape, |_| true).powi(3);
            assert!(roundness > 0.1, "{roundness}");
        }
    }

    #[test]
    fn a_pane_is_cut_straight_through(count in 2usize..100, seed: u64) {
        for cell in shatter(&Shape::cuboid(Vec3::new(0.01, 1.0, 1.0)), count, Vec3::X, seed, &Pattern::default()) {
            near(cell.shape.size().x, 0.01, 1e-6);
            let mut cuts = cell.shape.polyhedron().faces().filter(|face| face.surface == Surface::Cut);
            assert!(cuts.all(|face| face.normal().x.abs() < 1e-4));
        }
    }
}

#[test]
fn a_thousand_cells_fill_every_kind_of_shape() {
    for shape in [Shape::cuboid(Vec3::splat(0.01)), Shape::sphere(50.0), Shape::cylinder(0.01, 10.0)] {
        for kind in KINDS {
            check(&shape, 1024, 5, &plain(kind));
        }
    }
}

#[test]
fn a_cube_cut_through_its_corners_has_no_extra_ones() {
    for side in [0.01, 1.0, 100.0] {
        let cube = Shape::cuboid(Vec3::splat(side));
        let counts = |cell: &Cell| (cell.shape.polyhedron().vertices().len(), cell.shape.polyhedron().faces().len());
        for prism in halve(&cube, Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0)).unwrap() {
            near(prism.share, 0.5, 1e-6);
            assert_eq!(counts(&prism), (6, 5));
        }
        let [corner, rest] = halve(&cube, Vec3::splat(side / 6.0), Vec3::ONE).unwrap();
        near(corner.share, 1.0 / 6.0, 1e-6);
        assert_eq!([counts(&corner), counts(&rest)], [(4, 4), (7, 7)]);
        for height in [0.499, 0.5, 0.6, f32::NAN] {
            assert_eq!(halve(&cube, Vec3::Y * side * height, Vec3::Y), None);
        }
        assert_eq!(halve(&cube, Vec3::ZERO, Vec3::ZERO), None);
    }
}

#[test]
fn a_seed_names_one_break() {
    let cut = |seed| shatter(&Shape::sphere(1.0), 9, Vec3::X, seed, &Pattern::default());
    assert_eq!(cut(1), cut(1));
    assert_ne!(cut(1), cut(2));
}

#[test]
fn wild_arguments_still_give_cells() {
    let cube = Shape::cuboid(Vec3::ONE);
    for kind in KINDS {
        let (axis, weak_axis) = (Some(Vec3::ZERO), Some(Vec3::NAN));
        let wild = Pattern { kind, axis, spread: f32::NAN, weak_axis, weakness: -1.0, focus: f32::INFINITY };
        assert_eq!(shatter(&cube, 0, Vec3::NAN, 0, &wild).len(), 1);
        assert_fill(&cube, &shatter(&cube, 9, Vec3::NAN, 0, &wild));
        assert_eq!(shatter(&cube, usize::MAX, Vec3::MAX, 0, &wild).len(), MAX_CELLS);
        for side in [1e-30, 1e-12, 1e12, 1e30] {
            assert_eq!(shatter(&Shape::cuboid(Vec3::splat(side)), 9, Vec3::X, 0, &wild).len(), 9);
        }
    }
}

#[test]
fn a_shard_of_a_ball_keeps_its_curve() {
    for cell in shatter(&Shape::sphere(2.0), 6, Vec3::Y, 4, &Pattern::default()) {
        let surfaces = cell.shape.mesh();
        near(mesh_volume(&[&surfaces.outer, &surfaces.cut], Vec3::ZERO), cell.shape.volume(), 1e-3);
        near(mesh_area(&surfaces.outer), outer_area(&cell.shape), 1e-3);
        for (&position, &normal) in surfaces.outer.positions.iter().zip(&surfaces.outer.normals) {
            near3(normal.into(), (Vec3::from(position) + cell.center).normalize(), 1e-4);
        }
    }
}

#[test]
fn foil_and_dust_still_break() {
    for size in [Vec3::new(100.0, 0.001, 100.0), Vec3::new(0.001, 0.001, 100.0), Vec3::splat(0.001)] {
        let mut shape = Shape::cuboid(size);
        for seed in 0..8 {
            let cells = shatter(&shape, 8, Vec3::ZERO, seed, &Pattern::default());
            near(cells.iter().map(|cell| cell.share).sum(), 1.0, 1e-4);
            assert!(
                cells.iter().all(|cell| cell.share > 0.001 && cell.shape.collider().as_convex_polyhedron().is_some())
            );
            shape = cells[0].shape.clone();
        }
    }
}
