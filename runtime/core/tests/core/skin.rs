//! The counts for the cube, the bar and the block are those published for Nova Protocol.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use glam::{IVec3, Quat, Vec3};
use proptest::prelude::*;
use sunder_core::Pose;
use sunder_core::skin::{Plate, Relief, Skin, derive, fits};

use crate::support::*;

fn clad(parts: &[Part]) -> Skin {
    derive(&placed(parts))
}

fn census(parts: &[Part]) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::new();
    clad(parts).plates.iter().for_each(|plate| *counts.entry(plate.relief.name()).or_default() += 1);
    counts.into_iter().collect()
}

fn at(skin: &Skin, cell: [i32; 3]) -> Option<Plate> {
    skin.plates.iter().copied().find(|plate| plate.cell == IVec3::from(cell))
}

#[test]
fn simple_hulls_have_the_published_reliefs() {
    assert_eq!(census(&cubes(&block(1, 1, 1))), [("peak", 6)]);
    assert_eq!(census(&cubes(&block(5, 1, 1))), [("peak", 2), ("ridge", 12), ("spur", 8)]);
    assert_eq!(census(&cubes(&block(3, 3, 3))), [("brink", 24), ("flat", 6), ("spur", 24)]);
    assert!(Relief::ALL.into_iter().all(|relief| Relief::from_name(relief.name()) == Some(relief)));
}

#[test]
fn a_footprint_is_clad_like_its_cells() {
    let beam = Part::cuboid([4.0, 3.0, 2.0], [0.5, 1.0, 1.5]).turned(Quat::from_rotation_y(FRAC_PI_2));
    let cells = clad(&cubes(&block(2, 3, 4))).plates.into_iter().map(|plate| Plate { host: 0, ..plate });
    assert_eq!(clad(&[beam]).plates, cells.collect::<Vec<_>>());
}

#[test]
fn the_lattice_follows_most_of_the_parts() {
    let skin = clad(&[[0.3, 5.0, 0.0], [-0.5, 0.0, 0.0], [0.5, 0.0, 0.0]].map(Part::cube));
    let tip = skin.plates.iter().find(|plate| plate.host == 2 && plate.normal() == Vec3::X).unwrap();
    near3(tip.pose.position, Vec3::X, 1e-6);
}

#[test]
fn a_deck_is_read() {
    let skin = clad(&cubes(&block(12, 2, 5)));
    let middle = at(&skin, [5, 2, 2]).unwrap();
    assert_eq!((middle.relief, middle.along, middle.fall), (Relief::Flat, IVec3::X, IVec3::ZERO));
    assert_eq!(
        [middle.run, middle.border, middle.enclosure, middle.height, middle.depth, middle.fitting],
        [8, 1, 8, 2, 2, 3]
    );
    let edge = at(&skin, [5, 2, 4]).unwrap();
    assert_eq!((edge.relief, edge.fall, edge.border, edge.enclosure, edge.height), (Relief::Brink, IVec3::Z, 0, 5, 1));
    assert_eq!(at(&skin, [0, 2, 0]).unwrap().fall, IVec3::new(-1, 0, -1));
    assert_eq!(at(&skin, [12, 0, 2]).unwrap().depth, 4);
}

#[test]
fn plates_step_up_to_a_wall_and_bevel_at_a_notch() {
    let mut cells = block(7, 2, 7);
    cells.retain(|cell| (cell.x, cell.z) != (0, 0));
    cells.push(IVec3::new(4, 2, 4));
    let skin = clad(&cubes(&cells));
    assert_eq!(at(&skin, [1, 2, 1]).unwrap().relief, Relief::Bevel);
    let step = at(&skin, [3, 2, 4]).unwrap();
    assert_eq!((step.relief, step.normal(), step.profile.heights()), (Relief::Step, Vec3::Y, [2, 2, 2, 3, 4, 4, 4, 3]));
}

#[test]
fn exits_and_bare_faces_stay_unplated() {
    let mut parts = cubes(&block(7, 1, 1));
    parts[0].exits.push(Vec3::Y);
    parts[6].links.retain(|link| link.normal != Vec3::X);
    let skin = clad(&parts);
    assert_eq!([at(&skin, [0, 1, 0]), at(&skin, [7, 0, 0])], [None, None]);
    assert_eq!([1, 2, 3].map(|x| at(&skin, [x, 1, 0]).unwrap().fitting), [1, 2, 3]);
    assert_eq!(at(&skin, [1, -1, 0]).unwrap().fitting, 3);
}

#[test]
fn a_slot_one_cell_wide_stays_open_and_a_tie_goes_to_the_later_face() {
    assert_eq!(at(&clad(&[Vec3::X, Vec3::NEG_X].map(Part::cube)), [0, 0, 0]), None);
    let corner = at(&clad(&[Vec3::Z, Vec3::X].map(Part::cube)), [0, 0, 0]).unwrap();
    assert_eq!((corner.normal(), corner.host), (Vec3::NEG_Z, 0));
}

#[test]
fn what_is_too_large_or_too_far_gets_no_skin() {
    for part in [Part::cuboid(Vec3::splat(128.0), Vec3::ZERO), Part::cube(Vec3::splat(1e30)), Part::cube(Vec3::NAN)] {
        let parts = [part];
        assert!(!fits(&placed(&parts)) && clad(&parts).plates.is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn a_distant_part_changes_no_plate(cells in any_cells()) {
        let mut parts = cubes(&cells);
        parts.iter_mut().step_by(9).for_each(|part| part.exits.push(Vec3::NEG_X));
        let alone = clad(&parts).plates;
        parts.extend([-1e6, 1e6].map(|far| Part::cube(Vec3::splat(far))));
        let together = clad(&parts).plates;
        assert_eq!((&together[..alone.len()], together.len()), (&alone[..], alone.len() + 12));
    }

    #[test]
    fn each_plate_stands_on_its_host_as_a_closed_solid(cells in any_cells()) {
        for plate in clad(&cubes(&cells)).plates {
            assert!(!cells.contains(&plate.cell));
            near3(plate.pose.point(Vec3::Y * 0.5), plate.cell.as_vec3(), 1e-5);
            near3(plate.pose.point(Vec3::Y * -0.5), cells[plate.host as usize].as_vec3(), 1e-5);

            let (mesh, fill) = (plate.profile.mesh(), plate.profile.fill());
            near(mesh_volume(&[&mesh.top, &mesh.slope, &mesh.side], Vec3::new(0.1, -0.3, 0.2)), fill, 1e-5);
            let hull = plate.profile.collider();
            assert!(hull.volume() >= fill - 1e-5 && hull.aabb(Pose::IDENTITY).maxs.y <= 1.0);
            assert!(hull.collider().as_convex_polyhedron().is_some());

            let seat = plate.profile.seat();
            let mut top = mesh.top.positions.iter().chain(&mesh.slope.positions);
            assert_eq!(plate.profile.is_planar(), top.all(|&point| seat.inverse_point(point.into()).y.abs() < 1e-5));
        }
    }

    #[test]
    fn plates_that_lie_side_by_side_meet_without_a_gap(cells in any_cells()) {
        let mut heights = BTreeMap::new();
        for plate in clad(&cubes(&cells)).plates {
            let rim = [[-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1], [1, 0], [1, -1], [0, -1]];
            for ([x, z], height) in rim.into_iter().zip(plate.profile.heights()) {
                let spot = (plate.pose.point(Vec3::new(x as f32, 0.0, z as f32) / 2.0) * 2.0).round().as_ivec3();
                assert_eq!(*heights.entry((plate.face, spot.to_array())).or_insert(height), height);
            }
        }
    }
}
