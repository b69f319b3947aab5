use glam::Vec3;
use proptest::prelude::*;
use sunder_core::fracture::{Cell, Leaf, Pattern, bake, group, shatter_all};
use sunder_core::links::islands;
use sunder_core::{Pose, Rng, Shape};

use crate::cells::*;
use crate::support::*;

type Parts = Vec<(Shape, Pose)>;

fn pieces(parts: &Parts, count: usize, impact: Vec3, seed: u64, pattern: &Pattern) -> Vec<Parts> {
    let pieces = shatter_all(parts, count, impact, seed, pattern);
    for (index, (shape, _)) in (0..).zip(parts) {
        let own = pieces.iter().flatten().filter(|(part, _)| *part == index);
        assert_fill(shape, &own.map(|(_, cell)| cell.clone()).collect::<Vec<_>>());
    }
    let place = |(part, cell): &(u32, Cell)| stand(cell, parts[*part as usize].1);
    pieces.iter().map(|piece| piece.iter().map(place).collect()).collect()
}

fn keys(leaves: &[Leaf]) -> Vec<(u64, f32)> {
    leaves.iter().map(|leaf| (leaf.lineage, leaf.cell.shape.volume())).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_ring_breaks_into_connected_pieces(scale in -2.0f32..2.0, count in 2usize..30, pattern in any_pattern(), seed: u64) {
        let radius = 10f32.powf(scale);
        let pieces = pieces(&ring(radius), count, Rng::new(seed).direction() * radius, seed, &pattern);
        assert!(((count / 2).max(2)..=count).contains(&pieces.len()), "{} of {count}", pieces.len());
        for piece in pieces {
            assert_eq!(islands(piece.len(), &bonds(&piece, radius * 3e-3)).len(), 1);
        }
    }

    #[test]
    fn ten_more_breaks_keep_the_volume_and_few_cells(kind in 0..4usize, seed: u64) {
        let mut bodies = vec![ring(1.0)];
        let whole = volume(&bodies[0]);
        for round in 0..11 {
            bodies.sort_by(|a, b| volume(a).total_cmp(&volume(b)));
            let largest = bodies.pop().unwrap();
            let made = pieces(&largest, 6, largest[0].1.position, seed ^ round, &plain(KINDS[kind]));
            assert!(made.len() > 1);
            bodies.extend(made);
        }
        near(bodies.iter().map(|body| volume(body)).sum::<f32>() / whole, 1.0, 1e-4);
        assert!(bodies.iter().map(Vec::len).sum::<usize>() < 4 * bodies.len());
        assert!(bodies.iter().flatten().all(|(shape, _)| shape.volume() > 1e-6 * whole));
    }

    #[test]
    fn every_face_of_a_bake_is_bonded(shape in any_shape(), count in 2usize..150, pattern in any_pattern(), seed: u64) {
        let mut rng = Rng::new(seed);
        let pose = random_pose(&mut rng, shape.size().length());
        let leaves = bake(&[(shape.clone(), pose)], count, Some(pose.position), seed, &pattern);
        assert_eq!(leaves.len(), count);
        let parts: Parts = leaves.iter().map(|leaf| stand(&leaf.cell, pose)).collect();
        assert_all_bonded(&parts, 0.0);
        assert_eq!(islands(count, &bonds(&parts, 0.0)).len(), 1);
    }

    #[test]
    fn any_subset_of_a_bake_reads_at_any_granularity(count in 1usize..120, pattern in any_pattern(), seed: u64) {
        let parts = ring(1.0);
        let mut leaves = bake(&parts, count, None, seed, &pattern);
        assert_eq!(leaves.len(), count.max(parts.len()));
        near(keys(&leaves).iter().map(|leaf| leaf.1).sum::<f32>() / volume(&parts), 1.0, 1e-4);
        let mut rng = Rng::new(seed);
        leaves.retain(|_| rng.unit() < 0.7);
        leaves.reverse();
        let mut coarser = vec![(0..leaves.len() as u32).collect::<Vec<_>>()];
        for count in 1..leaves.len() + 2 {
            let groups = group(&keys(&leaves), count);
            assert_eq!(groups.len(), count.min(leaves.len()));
            let mut all = groups.concat();
            all.sort_unstable();
            assert!(all.into_iter().eq(0..leaves.len() as u32));
            assert!(groups.iter().all(|group| coarser.iter().any(|parent| group.iter().all(|leaf| parent.contains(leaf)))));
            coarser = groups;
        }
    }
}

#[test]
fn a_thousand_cells_are_all_bonded() {
    for side in [0.01, 100.0] {
        for kind in KINDS {
            let shape = Shape::cuboid(Vec3::new(1.0, 2.0, 0.3) * side);
            let leaves = bake(&[(shape, Pose::IDENTITY)], 1024, Some(Vec3::ZERO), 1, &plain(kind));
            assert_all_bonded(&leaves.iter().map(|leaf| stand(&leaf.cell, Pose::IDENTITY)).collect::<Parts>(), 0.0);
        }
    }
}

#[test]
fn the_groups_of_a_beam_are_its_lengths() {
    let beam = [(Shape::cuboid(Vec3::new(8.0, 1.0, 1.0)), Pose::IDENTITY)];
    let leaves = bake(&beam, 400, None, 1, &Pattern::default());
    for members in group(&keys(&leaves), 8) {
        let cells = || members.iter().map(|&leaf| &leaves[leaf as usize].cell);
        near(cells().map(|cell| cell.shape.volume()).sum(), 1.0, 0.1);
        let along = || cells().map(|cell| cell.center.x);
        assert!(along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min) < 1.3);
    }
}

#[test]
fn leaves_of_one_lineage_part_last() {
    let leaves = [(0, 5.0), (1 << 63, 0.1), (0, 5.0), (3 << 62, 0.1)];
    assert_eq!(group(&leaves, 3), [vec![0, 2], vec![1], vec![3]]);
    assert_eq!(group(&leaves, 9).len(), 4);
    assert!(group(&[], 3).is_empty());
}

#[test]
fn parts_that_do_not_touch_are_never_one_piece() {
    let parts: Parts = (0..4).map(|nth| (Shape::cuboid(Vec3::ONE), Pose::at(Vec3::X * 1.2 * nth as f32))).collect();
    for piece in shatter_all(&parts, 2, Vec3::ZERO, 1, &Pattern::default()) {
        assert!(piece.iter().all(|(part, _)| *part == piece[0].0));
    }
    assert!(shatter_all(&[], 2, Vec3::ZERO, 1, &Pattern::default()).is_empty());
}
