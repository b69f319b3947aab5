//! Fixtures and checks that several topics share.

use std::collections::BTreeSet;

use glam::{IVec3, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sunder_core::links::{LinkPoint, Placed, box_links};
use sunder_core::{Mesh, Pose, Rng, Shape};

/// The same cases on every run. `proptest!` lets `PROPTEST_CASES` ask for more.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[track_caller]
pub fn near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn near3(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

pub fn random_pose(rng: &mut Rng, reach: f32) -> Pose {
    Pose::new(rng.direction() * rng.range(0.0, reach), Quat::from_axis_angle(rng.direction(), rng.range(0.0, 6.0)))
}

/// Any kind of shape, from 1 cm to 100 m, up to 100 times as long as it is thick.
pub fn any_shape() -> impl Strategy<Value = Shape> {
    (0..5, -2.0f32..2.0, -2.0f32..0.0, -1.0f32..0.0, any::<u64>()).prop_map(|(kind, scale, thin, narrow, seed)| {
        let [scale, thin, narrow] = [scale, thin, narrow].map(|exponent| 10f32.powf(exponent));
        let size = Vec3::new(thin, 1.0, narrow) * scale;
        match kind {
            0 => Shape::cuboid(size),
            1 => Shape::sphere(scale / 2.0),
            2 => Shape::capsule(size.z / 2.0, size.x),
            3 => Shape::cylinder(size.z / 2.0, size.x),
            _ => {
                let mut rng = Rng::new(seed);
                let pose = random_pose(&mut rng, scale);
                Shape::hull(&(0..24).map(|_| pose.point(rng.direction() * size)).collect::<Vec<_>>()).unwrap()
            }
        }
    })
}

pub fn corners(size: Vec3) -> Vec<Vec3> {
    block(2, 2, 2).into_iter().map(|cell| (cell.as_vec3() - 0.5) * size).collect()
}

pub fn block(nx: i32, ny: i32, nz: i32) -> Vec<IVec3> {
    (0..nx * ny * nz).map(|index| IVec3::new(index / (ny * nz), index / nz % ny, index % nz)).collect()
}

/// A clump of cells around the origin, with holes and overhangs.
pub fn any_cells() -> impl Strategy<Value = Vec<IVec3>> {
    (any::<u64>(), 0.3f32..1.0).prop_map(|(seed, density)| {
        let mut rng = Rng::new(seed);
        block(7, 4, 6).into_iter().filter(|_| rng.unit() < density).map(|cell| cell - 3).collect()
    })
}

/// Every directed edge is there once, and so is its reverse.
#[track_caller]
pub fn assert_closed(shape: &Shape) {
    let mut edges = BTreeSet::new();
    for face in shape.polyhedron().faces() {
        assert!(face.corners.len() >= 3);
        for (index, &from) in face.corners.iter().enumerate() {
            assert!(edges.insert((from, face.corners[(index + 1) % face.corners.len()])), "an edge is used twice");
        }
    }
    assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "an edge has one face");
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> + '_ {
    mesh.indices.chunks(3).map(|corners| [0, 1, 2].map(|index| Vec3::from(mesh.positions[corners[index] as usize])))
}

pub fn mesh_area(mesh: &Mesh) -> f32 {
    triangles(mesh).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// By the divergence theorem, about a point off every face, so that a missing or reversed triangle shows.
pub fn mesh_volume(meshes: &[&Mesh], about: Vec3) -> f32 {
    let wedges = meshes.iter().flat_map(|mesh| triangles(mesh));
    wedges.map(|[a, b, c]| (a - about).dot((b - about).cross(c - about)) / 6.0).sum()
}

/// Owns what a [`Placed`] borrows.
#[derive(Clone, Debug)]
pub struct Part {
    pub shape: Shape,
    pub pose: Pose,
    pub links: Vec<LinkPoint>,
    pub exits: Vec<Vec3>,
}

impl Part {
    pub fn new(shape: Shape, position: impl Into<Vec3>) -> Self {
        Self { links: box_links(shape.size()), shape, pose: Pose::at(position.into()), exits: Vec::new() }
    }

    pub fn cuboid(size: impl Into<Vec3>, position: impl Into<Vec3>) -> Self {
        Self::new(Shape::cuboid(size.into()), position)
    }

    pub fn cube(position: impl Into<Vec3>) -> Self {
        Self::cuboid(Vec3::ONE, position)
    }

    pub fn turned(mut self, rotation: Quat) -> Self {
        self.pose.rotation = rotation;
        self
    }

    pub fn exiting(mut self, direction: Vec3) -> Self {
        self.exits.push(direction);
        self
    }
}

pub fn cubes(cells: &[IVec3]) -> Vec<Part> {
    cells.iter().map(|cell| Part::cube(cell.as_vec3())).collect()
}

pub fn placed(parts: &[Part]) -> Vec<Placed<'_>> {
    parts.iter().map(|Part { shape, pose, links, exits }| Placed { shape, pose: *pose, links, exits }).collect()
}
