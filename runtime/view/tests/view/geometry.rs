//! Ropes, springs and outlines.

use bevy::math::Vec3;
use sunder_core::{Mesh, Shape};

use crate::curves::{coil, rope};
use crate::outline::{FAR, Outlined};

fn area(mesh: &Mesh) -> f32 {
    let triangles = mesh.indices.as_chunks::<3>().0.iter();
    let corners = triangles.map(|triangle| triangle.map(|index| Vec3::from(mesh.positions[index as usize])));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[test]
fn a_slack_rope_keeps_its_length_and_a_taut_one_is_straight() {
    for to in [Vec3::X * 4.0, Vec3::new(1.0, -3.0, 0.0), Vec3::NEG_Y, Vec3::ZERO] {
        let path = rope(Vec3::ZERO, to, 5.0, Vec3::NEG_Y);
        let length: f32 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert!((length - 5.0).abs() < 0.01, "{length} m to {to}");
        assert!(path[path.len() / 2].y < to.y / 2.0);
    }
    assert_eq!(rope(Vec3::ZERO, Vec3::X * 5.0, 5.0, Vec3::NEG_Y), [Vec3::ZERO, Vec3::X * 5.0]);
}

#[test]
fn a_coil_joins_its_anchors_within_its_radius() {
    let path = coil(Vec3::ZERO, Vec3::Y * 2.0, 0.1);
    assert_eq!((path[0], path[path.len() - 1]), (Vec3::ZERO, Vec3::Y * 2.0));
    let widest = path.iter().map(|point| point.with_y(0.0).length()).fold(0.0, f32::max);
    assert!((widest - 0.1).abs() < 1e-5);
}

#[test]
fn each_corner_of_a_cube_is_on_two_edges_and_a_side_away_from_the_others() {
    let cube = Outlined::polygons(&Shape::cuboid(Vec3::splat(2.0)).mesh().outer, 0.1, true);
    assert_eq!(cube.edges.len(), 24);
    for mut edges in cube.edges {
        edges.sort_by(f32::total_cmp);
        assert_eq!(edges.map(f32::round), [0.0, 0.0, 20.0, 20.0]);
    }
}

#[test]
fn a_cylinder_is_outlined_on_its_ends_alone_and_keeps_its_area() {
    let source = Shape::cylinder(1.0, 2.0).mesh().outer;
    let Outlined { mesh, edges } = Outlined::polygons(&source, 0.1, true);
    assert!((area(&mesh) - area(&source)).abs() < 1e-3);
    for (normal, edges) in mesh.normals.iter().zip(edges) {
        assert_eq!(edges == [FAR; 4], normal[1].abs() < 0.5);
        assert!(edges.iter().all(|&away| away > -1e-3));
    }
}

#[test]
fn a_plate_is_outlined_along_its_cell() {
    let mesh = Mesh { positions: vec![[0.5, 0.3, 0.0]], ..Mesh::default() };
    assert_eq!(Outlined::cell(mesh.clone(), 0.25).edges, [[0.0, 4.0, 2.0, 2.0]]);
    assert_eq!(Outlined::bare(mesh).edges, [[FAR; 4]]);
}

#[test]
fn a_shallow_crease_has_no_line() {
    let lines_at_apex = |height: f32| {
        let base = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        let pyramid = Shape::hull(&[&base[..], &[Vec3::Y * height]].concat()).unwrap();
        let Outlined { mesh, edges } = Outlined::polygons(&pyramid.mesh().outer, 0.01, true);
        let apex = mesh.positions.iter().zip(edges).filter(|(position, _)| position[1] > height / 2.0);
        apex.filter(|(_, edges)| edges.iter().any(|away| away.abs() < 0.1)).count()
    };
    assert_eq!((lines_at_apex(0.1), lines_at_apex(2.0)), (0, 4));
}
