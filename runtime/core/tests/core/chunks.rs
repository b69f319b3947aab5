use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use sunder_core::chunks::{merge, partition};
use sunder_core::{Aabb, Pose, Rng, Shape};

use crate::support::*;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_part_is_in_one_chunk(cells in any_cells(), copies in 1usize..4, most in 1usize..50) {
        let centers: Vec<_> = cells.repeat(copies).iter().map(|cell| cell.as_vec3()).collect();
        let chunks = partition(&centers, most);
        assert!(chunks.iter().all(|chunk| (1..=most).contains(&chunk.len())));
        let mut all = chunks.concat();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..centers.len() as u32));
    }

    #[test]
    fn merged_boxes_fill_the_same_cells(cells in any_cells(), seed: u64) {
        let mut rng = Rng::new(seed);
        let (size, shift) = (Vec3::new(0.3, 0.1, 0.7), rng.direction() * 20.0);
        let center = |cell: glam::IVec3| cell.as_vec3() * size + shift;
        let parts = cells.iter().map(|&cell| match rng.u32() % 2 {
            0 => (Shape::cuboid(size), Pose::at(center(cell))),
            _ => (Shape::cuboid(Vec3::new(0.7, 0.1, 0.3)), Pose::new(center(cell), Quat::from_rotation_y(FRAC_PI_2))),
        });
        let merged = merge(&parts.collect::<Vec<_>>());
        assert!(merged.len() < cells.len());
        let volume: f32 = merged.iter().map(|(shape, _)| shape.volume()).sum();
        near(volume / size.element_product(), cells.len() as f32, 0.05);
        for cell in block(7, 4, 6).into_iter().map(|cell| cell - 3) {
            let holders = merged.iter().filter(|(shape, pose)| shape.collider().contains_local_point(pose.inverse_point(center(cell))));
            assert_eq!(holders.count(), usize::from(cells.contains(&cell)));
        }
    }
}

#[test]
fn a_lattice_falls_into_solid_boxes() {
    let centers: Vec<_> = block(22, 22, 22).iter().map(|cell| cell.as_vec3()).collect();
    let chunks = partition(&centers, 216);
    assert!(chunks.len() <= 2 * centers.len() / 216, "{}", chunks.len());
    for chunk in chunks {
        let bounds = Aabb::from_points(chunk.iter().map(|&part| centers[part as usize]));
        assert_eq!((bounds.extents() + 1.0).element_product() as usize, chunk.len());
    }
}

#[test]
fn a_block_is_one_box_and_other_shapes_pass_through() {
    let mut parts: Vec<_> = cubes(&block(6, 6, 6)).into_iter().map(|part| (part.shape, part.pose)).collect();
    assert_eq!(merge(&parts).len(), 1);
    parts.push((Shape::sphere(0.5), Pose::at(Vec3::NEG_X)));
    parts.push((Shape::cuboid(Vec3::ONE), Pose::new(Vec3::NEG_Y, Quat::from_rotation_y(0.01))));
    let poses: Vec<_> = merge(&parts).into_iter().map(|(_, pose)| pose).collect();
    assert_eq!(poses, [parts[216].1, parts[217].1, Pose::at(Vec3::splat(2.5))]);
}
