use std::collections::BTreeMap;

use glam::Vec3;
use proptest::prelude::*;
use sunder_core::fracture::{Cell, Finish, Pattern, shatter};
use sunder_core::{Shape, Surfaces};

use crate::cells::*;
use crate::support::*;

fn cells(shape: &Shape, finish: Finish, seed: u64) -> Vec<Cell> {
    shatter(&shape.with_finish(finish), 12, Vec3::ZERO, seed, &Pattern::default())
}

fn drawn_volume(cell: &Cell) -> f32 {
    let Surfaces { outer, cut } = cell.shape.mesh();
    mesh_volume(&[&outer, &cut], Vec3::ZERO)
}

/// Every edge is run as often one way as the other.
fn assert_watertight(surfaces: &Surfaces) {
    let mut balance = BTreeMap::new();
    for mesh in [&surfaces.outer, &surfaces.cut] {
        assert!(mesh.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()));
        for triangle in mesh.indices.chunks(3) {
            let corner = |nth: usize| mesh.positions[triangle[nth % 3] as usize].map(f32::to_bits);
            for (from, to) in (0..3).map(|nth| (corner(nth), corner(nth + 1))) {
                *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
        }
    }
    assert!(balance.values().all(|&uses| uses == 0));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_finish_is_closed_and_leaves_the_cell_alone(
        shape in any_shape(), roughness in -0.5f32..1.0, rounding in -0.5f32..1.0, seed: u64,
    ) {
        let finish = Finish { roughness, rounding };
        for (finished, bare) in cells(&shape, finish, seed).iter().zip(cells(&shape, Finish::default(), seed)) {
            assert_eq!((finished.shape.polyhedron(), finished.shape.finish()), (bare.shape.polyhedron(), finish));
            assert_watertight(&finished.shape.mesh());
            near(drawn_volume(finished) / bare.shape.volume(), 1.0, 0.3);
        }
    }

    #[test]
    fn crumpled_faces_match_their_twins(seed: u64) {
        let cells = cells(&Shape::cuboid(Vec3::ONE), Finish { roughness: 1.0, rounding: 0.0 }, seed);
        let corners = |cell: &Cell| cell.shape.mesh().cut.positions.iter().map(|&at| Vec3::from(at) + cell.center).collect();
        let others: Vec<Vec3> = cells[1..].iter().flat_map::<Vec<_>, _>(corners).collect();
        for corner in corners(&cells[0]) {
            assert!(others.iter().any(|other| other.distance(corner) < 1e-4));
        }
        near(cells.iter().map(drawn_volume).sum(), 1.0, 1e-4);
        let rough: f32 = cells.iter().map(|cell| mesh_area(&cell.shape.mesh().cut)).sum();
        assert!(rough > 1.01 * cells.iter().map(|cell| cut_area(&cell.shape)).sum::<f32>());
    }
}

#[test]
fn rounding_wears_broken_edges_only() {
    let cube = Shape::cuboid(Vec3::ONE);
    let [sharp, worn, round] = [0.0, 0.5, 1.0].map(|rounding| cells(&cube, Finish { roughness: 0.0, rounding }, 1));
    for ((sharp, worn), round) in sharp.iter().zip(&worn).zip(&round) {
        assert!(drawn_volume(round) < drawn_volume(worn) && drawn_volume(worn) < drawn_volume(sharp));
    }
    assert_eq!(cube.with_finish(Finish { roughness: 1.0, rounding: 1.0 }).mesh(), cube.mesh());
}
