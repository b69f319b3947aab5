use std::f32::consts::PI;

use glam::Vec3;
use proptest::prelude::*;
use sunder_core::bore::{Bore, drill};
use sunder_core::fracture::bake;
use sunder_core::links::islands;
use sunder_core::{Pose, Rng, Shape};

use crate::cells::*;
use crate::support::*;

const SMOOTH: Bore =
    Bore { from: Vec3::NEG_Z, to: Vec3::Z, radius: 0.15, sides: 8, raggedness: 0.0, flare: 0.0, seed: 1 };

fn any_bore(rng: &mut Rng, through: Vec3, length: f32, radius: f32) -> Bore {
    let (way, depth) = (rng.direction() * length, rng.range(0.0, 2.0));
    let [raggedness, flare] = [(); 2].map(|()| rng.range(-0.5, 1.0));
    Bore {
        from: through - way,
        to: through + way * depth,
        radius,
        sides: 3 + rng.u32() % 22,
        raggedness,
        flare,
        seed: rng.u64(),
    }
}

/// Whether any of the bore's axis, short of its floor, is behind all the faces of a part.
fn blocks(bore: &Bore, (shape, pose): &(Shape, Pose)) -> bool {
    let vertices: Vec<_> = shape.polyhedron().vertices().collect();
    let (mut enters, mut leaves) = (1e-3f32, 0.999f32);
    for face in shape.polyhedron().faces() {
        let height = |end| face.normal().dot(pose.inverse_point(end) - vertices[face.corners[0] as usize]);
        let (from, to) = (height(bore.from), height(bore.to));
        let crossing = from / (from - to);
        (enters, leaves) = if from >= to { (enters.max(crossing), leaves) } else { (enters, leaves.min(crossing)) };
    }
    enters < leaves
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn shards_and_plug_fill_their_shape(shape in any_shape(), through_vertex: bool, seed: u64) {
        let mut rng = Rng::new(seed);
        let (size, middle) = (shape.size().length(), shape.mass(1.0, Pose::IDENTITY).center());
        let pose = random_pose(&mut rng, size);
        let through = if through_vertex { shape.polyhedron().vertices().next().unwrap() } else { middle };
        let radius = size * 10f32.powf(rng.range(-2.0, 0.0));
        let bore = any_bore(&mut rng, pose.point(through), size, radius);
        let Some(drilled) = drill(&shape, pose, &bore) else {
            assert!(through_vertex);
            return Ok(());
        };
        assert!(through_vertex || blocks(&bore, &stand(&drilled.plug, pose)));
        assert!(drilled.kept.iter().all(|cell| !blocks(&bore, &stand(cell, pose))));
        let (plug, bounds) = (drilled.plug.shape.aabb(stand(&drilled.plug, pose).1), bore.bounds());
        assert!((bounds.mins - plug.mins).max(plug.maxs - bounds.maxs).max_element() < 0.1 * radius);
        near(drilled.walls.iter().map(|wall| wall.area).sum(), cut_area(&drilled.plug.shape), 1e-4 * size * size);
        assert!(drilled.walls.iter().all(|wall| wall.normal.dot(pose.point(drilled.plug.center) - wall.center) > 0.0));
        assert_fill(&shape, &[drilled.kept, vec![drilled.plug]].concat());
    }

    #[test]
    fn a_drilled_wall_stays_bonded(scale in -2.0f32..2.0, kind in 0..3usize, seed: u64) {
        let (scale, mut rng) = (10f32.powf(scale), Rng::new(seed));
        let wall = [(Shape::cuboid(Vec3::new(1.0, 0.75, 0.1) * scale), Pose::IDENTITY)];
        let leaves = bake(&wall, 20, None, seed, &plain(KINDS[kind]));
        let mut parts: Vec<_> = leaves.iter().map(|leaf| stand(&leaf.cell, Pose::IDENTITY)).collect();
        let mut plugs = Vec::new();
        for _ in 0..3 {
            let through = rng.direction() * Vec3::new(0.2, 0.2, 0.0) * scale;
            let bore = any_bore(&mut rng, through, scale, 0.02 * scale);
            for (shape, pose) in std::mem::take(&mut parts) {
                let Some(drilled) = drill(&shape, pose, &bore) else {
                    parts.push((shape, pose));
                    continue;
                };
                parts.extend(drilled.kept.iter().map(|cell| stand(cell, pose)));
                plugs.push(stand(&drilled.plug, pose));
            }
            assert!(!parts.iter().any(|part| blocks(&bore, part)));
        }
        parts.extend(plugs);
        near(volume(&parts) / volume(&wall), 1.0, 1e-4);
        assert_all_bonded(&parts, 0.0);
        assert_eq!(islands(parts.len(), &bonds(&parts, 0.0)).len(), 1);
    }
}

#[test]
fn a_plug_is_a_cylinder_or_a_frustum() {
    let wall = Shape::cuboid(Vec3::new(4.0, 3.0, 0.4));
    let section = PI * 0.15 * 0.15;
    for sides in [3, 4, 8, 24] {
        let through = drill(&wall, Pose::IDENTITY, &Bore { sides, ..SMOOTH }).unwrap();
        near(through.plug.shape.volume(), section * 0.4, 1e-5);
        assert_eq!([through.kept.len(), through.walls.len()], [sides as usize; 2]);
    }
    let blind = drill(&wall, Pose::IDENTITY, &Bore { to: Vec3::ZERO, ..SMOOTH }).unwrap();
    near(blind.plug.shape.volume(), section * 0.2, 1e-5);
    let floor = blind.walls.iter().find(|wall| wall.normal.z < -0.99).unwrap();
    near(floor.area, section, 1e-5);
    near3(floor.center, Vec3::ZERO, 1e-5);

    // Its ends lie along the wall's faces.
    let flared = Bore { from: Vec3::Z * -0.2, to: Vec3::Z * 0.2, flare: 1.0, ..SMOOTH };
    let flared = drill(&wall, Pose::IDENTITY, &flared).unwrap();
    near(flared.plug.shape.volume(), section * 0.4 * (1.0 + 2.0 + 4.0) / 3.0, 1e-5);
    assert_eq!(flared.kept.len(), 8);
}

#[test]
fn raggedness_makes_the_walls_unequal() {
    let unevenness = |raggedness| {
        let drilled = drill(&Shape::cuboid(Vec3::ONE), Pose::IDENTITY, &Bore { raggedness, ..SMOOTH }).unwrap();
        let areas = || drilled.walls.iter().map(|wall| wall.area);
        areas().fold(0.0, f32::max) / areas().fold(f32::MAX, f32::min)
    };
    near(unevenness(0.0), 1.0, 1e-4);
    assert!(unevenness(1.0) > 1.5);
}

#[test]
fn a_channel_swallows_a_pebble_and_misses_what_it_does_not_reach() {
    let pebble = Shape::sphere(0.05);
    assert!(drill(&pebble, Pose::IDENTITY, &SMOOTH).unwrap().kept.is_empty());
    assert_eq!(drill(&pebble, Pose::at(Vec3::X), &SMOOTH), None);
    for radius in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(drill(&pebble, Pose::IDENTITY, &Bore { radius, ..SMOOTH }), None);
    }
    for to in [SMOOTH.from, Vec3::NAN] {
        assert_eq!(drill(&pebble, Pose::IDENTITY, &Bore { to, ..SMOOTH }), None);
    }
}
