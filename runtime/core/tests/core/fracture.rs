use glam::Vec3;
use proptest::prelude::*;
use sunder_core::fracture::{Cell, MAX_CELLS, shatter};
use sunder_core::{Mass, Pose, Rng, Shape, Surface};

use crate::support::*;

fn area(shape: &Shape, of: impl Fn(Surface) -> bool) -> f32 {
    shape.polyhedron().faces().filter(|face| of(face.surface)).map(|face| face.area()).sum()
}

fn outer_area(shape: &Shape) -> f32 {
    area(shape, |surface| surface != Surface::Cut)
}

/// How far `point` lies outside the shape's faces; negative inside.
fn outside(shape: &Shape, point: Vec3) -> f32 {
    let vertices: Vec<_> = shape.polyhedron().vertices().collect();
    let heights = shape.polyhedron().faces().map(|face| face.normal().dot(point - vertices[face.corners[0] as usize]));
    heights.fold(f32::MIN, f32::max)
}

fn check(shape: &Shape, count: usize, seed: u64) -> Vec<Cell> {
    let mut rng = Rng::new(seed);
    let size = shape.size().length();
    let cells = shatter(shape, count, rng.direction() * size * rng.unit(), seed);
    assert_eq!(cells.len(), count);
    near(cells.iter().map(|cell| cell.share).sum(), 1.0, 1e-4);
    near(cells.iter().map(|cell| cell.shape.volume()).sum::<f32>() / shape.volume(), 1.0, 1e-4);
    near(cells.iter().map(|cell| outer_area(&cell.shape)).sum(), outer_area(shape), 1e-4 * size * size);

    let whole = shape.mass(1.0, Pose::IDENTITY);
    let pieces: Mass = cells.iter().map(|cell| cell.shape.mass(cell.share, Pose::at(cell.center))).sum();
    near3(pieces.center(), whole.center(), 1e-4 * size);
    assert!(pieces.inertia().abs_diff_eq(whole.inertia(), 1e-3 * size * size));

    for cell in &cells {
        assert_closed(&cell.shape);
        assert!(cell.share * count as f32 > 0.02, "a crumb of {}", cell.share);
        near3(cell.shape.mass(1.0, Pose::IDENTITY).center(), Vec3::ZERO, 1e-5 * size);
        let collider = cell.shape.collider().as_convex_polyhedron().expect("a convex collider");
        for face in collider.faces() {
            let anchor =
                collider.points()[collider.vertices_adj_to_face()[face.first_vertex_or_edge as usize] as usize];
            let slack = 0.03 * cell.shape.size().length();
            assert!(collider.points().iter().all(|&point| face.normal.dot(point - anchor) < slack), "a face is wrong");
        }
    }
    for cell in cells.iter().take(4) {
        let holders = cells.iter().filter(|other| outside(&other.shape, cell.center - other.center) < 0.0);
        assert_eq!(holders.count(), 1);
    }
    cells
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn cells_and_cells_of_cells_fill_their_shape(shape in any_shape(), count in 1usize..40, seed: u64) {
        let mut cells = check(&shape, count, seed);
        for generation in 1..4 {
            cells = check(&cells[seed as usize % cells.len()].shape, 2 + generation * 2, seed ^ generation as u64);
        }
    }

    #[test]
    fn a_cube_makes_no_slivers(count in 2usize..64, seed: u64) {
        for cell in shatter(&Shape::cuboid(Vec3::ONE), count, Vec3::splat(0.5), seed) {
            // 36πV²/A³ is 1 for a ball, 0.3 for a regular tetrahedron and 0.1 for a slab of 8 × 8 × 1.
            let roundness = 36.0 * std::f32::consts::PI * cell.shape.volume().powi(2) / area(&cell.shape, |_| true).powi(3);
            assert!(roundness > 0.1, "{roundness}");
        }
    }

    #[test]
    fn a_pane_is_cut_straight_through(count in 2usize..100, seed: u64) {
        for cell in shatter(&Shape::cuboid(Vec3::new(0.01, 1.0, 1.0)), count, Vec3::X, seed) {
            near(cell.shape.size().x, 0.01, 1e-6);
            let mut cuts = cell.shape.polyhedron().faces().filter(|face| face.surface == Surface::Cut);
            assert!(cuts.all(|face| face.normal().x.abs() < 1e-4));
        }
    }
}

#[test]
fn the_most_cells_fill_every_kind_of_shape() {
    for shape in [Shape::cuboid(Vec3::splat(0.01)), Shape::sphere(50.0), Shape::cylinder(0.01, 10.0)] {
        check(&shape, MAX_CELLS, 5);
    }
}

#[test]
fn a_seed_names_one_break() {
    let cut = |seed| shatter(&Shape::sphere(1.0), 9, Vec3::X, seed);
    assert_eq!(cut(1), cut(1));
    assert_ne!(cut(1), cut(2));
}

#[test]
fn cells_are_denser_near_the_impact() {
    let pane = Shape::cuboid(Vec3::new(2.0, 2.0, 0.02));
    let cells = (0..10).flat_map(|seed| shatter(&pane, 40, Vec3::new(5.0, 0.0, 0.0), seed));
    assert!(cells.filter(|cell| cell.center.x > 0.0).count() > 220);
}

#[test]
fn wild_arguments_still_give_cells() {
    let cube = Shape::cuboid(Vec3::ONE);
    assert_eq!(shatter(&cube, 0, Vec3::NAN, 0).len(), 1);
    assert_eq!(shatter(&cube, usize::MAX, Vec3::MAX, 0).len(), MAX_CELLS);
}

#[test]
fn a_shard_of_a_ball_keeps_its_curve() {
    for cell in shatter(&Shape::sphere(2.0), 6, Vec3::Y, 4) {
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
            let cells = shatter(&shape, 8, Vec3::ZERO, seed);
            near(cells.iter().map(|cell| cell.share).sum(), 1.0, 1e-4);
            assert!(
                cells.iter().all(|cell| cell.share > 0.005 && cell.shape.collider().as_convex_polyhedron().is_some())
            );
            shape = cells[0].shape.clone();
        }
    }
}
