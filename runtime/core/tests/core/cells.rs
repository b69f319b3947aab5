//! Checks on cut cells that several topics share.

use glam::{Quat, Vec3};
use proptest::prelude::*;
use sunder_core::fracture::{Cell, Pattern, PatternKind};
use sunder_core::links::{Bond, Placed, by_faces};
use sunder_core::{Mass, Pose, Rng, Shape, Surface};

use crate::support::*;

pub const KINDS: [PatternKind; 4] =
    [PatternKind::Uniform, PatternKind::Radial, PatternKind::Splinters, PatternKind::Slices];

pub fn plain(kind: PatternKind) -> Pattern {
    Pattern { kind, ..Pattern::default() }
}

pub fn any_pattern() -> impl Strategy<Value = Pattern> {
    (0..4usize, any::<u64>()).prop_map(|(kind, seed)| {
        let mut rng = Rng::new(seed);
        let [axis, weak_axis] = [(); 2].map(|()| (rng.unit() < 0.5).then(|| rng.direction()));
        let [spread, weakness, focus] = [(); 3].map(|()| rng.range(-0.2, 1.2));
        Pattern { kind: KINDS[kind], axis, spread, weak_axis, weakness, focus }
    })
}

pub fn area(shape: &Shape, of: impl Fn(Surface) -> bool) -> f32 {
    shape.polyhedron().faces().filter(|face| of(face.surface)).map(|face| face.area()).sum()
}

pub fn outer_area(shape: &Shape) -> f32 {
    area(shape, |surface| surface != Surface::Cut)
}

pub fn cut_area(shape: &Shape) -> f32 {
    area(shape, |surface| surface == Surface::Cut)
}

/// How far `point` lies outside the shape's faces; negative inside.
pub fn outside(shape: &Shape, point: Vec3) -> f32 {
    let vertices: Vec<_> = shape.polyhedron().vertices().collect();
    let heights = shape.polyhedron().faces().map(|face| face.normal().dot(point - vertices[face.corners[0] as usize]));
    heights.fold(f32::MIN, f32::max)
}

/// Closed, of one shell, convex, and with a collider whose faces are its own.
#[track_caller]
pub fn assert_sound(shape: &Shape) {
    assert_closed(shape);
    let (solid, size) = (shape.polyhedron(), shape.size().length());
    let edges = solid.faces().map(|face| face.corners.len()).sum::<usize>() / 2;
    assert_eq!(solid.vertices().len() + solid.faces().len(), edges + 2, "Euler's formula");
    assert!(solid.faces().all(|face| face.area() > 0.0), "a face has no area");
    let vertices: Vec<_> = solid.vertices().collect();
    for face in solid.faces() {
        let (normal, anchor) = (face.normal(), vertices[face.corners[0] as usize]);
        // A vertex within rounding of a cut stays where it is, which may tilt a face that is nearly as small.
        let slack = 1e-4 * size * (1.0 + 0.1 * size / face.area().sqrt());
        assert!(vertices.iter().all(|&vertex| normal.dot(vertex - anchor) < slack), "not convex");
    }
    let Some(collider) = shape.collider().as_convex_polyhedron() else {
        let surface = area(shape, |_| true);
        return assert!(surface < 1e-5, "only a speck collides as a ball, not {surface} m² over {size} m");
    };
    for face in collider.faces() {
        let corners = &collider.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
        let corner = |nth: u32| collider.points()[corners[nth as usize] as usize];
        let fan =
            (2..face.num_vertices_or_edges).map(|nth| (corner(nth - 1) - corner(0)).cross(corner(nth) - corner(0)));
        // A hairline has no exact normal in single precision, and no area to rest on.
        let slack = if fan.sum::<Vec3>().length() < 1e-4 * size * size { 0.5 } else { 0.03 };
        let behind = |&point: &Vec3| face.normal.dot(point - corner(0)) < slack * size;
        assert!(collider.points().iter().all(behind), "a face of the collider is wrong");
    }
}

/// The cells are sound, and have the volume, the surface, the centre and the inertia of `shape` between them.
#[track_caller]
pub fn assert_fill(shape: &Shape, cells: &[Cell]) {
    let size = shape.size().length();
    near(cells.iter().map(|cell| cell.share).sum(), 1.0, 1e-4);
    near(cells.iter().map(|cell| cell.shape.volume()).sum::<f32>() / shape.volume(), 1.0, 1e-4);
    near(cells.iter().map(|cell| outer_area(&cell.shape)).sum(), outer_area(shape), 1e-4 * size * size);
    let whole = shape.mass(1.0, Pose::IDENTITY);
    let pieces: Mass = cells.iter().map(|cell| cell.shape.mass(cell.share, Pose::at(cell.center))).sum();
    near3(pieces.center(), whole.center(), 1e-4 * size);
    assert!(pieces.inertia().abs_diff_eq(whole.inertia(), 1e-3 * size * size));
    for cell in cells {
        assert_sound(&cell.shape);
        near3(cell.shape.mass(1.0, Pose::IDENTITY).center(), Vec3::ZERO, 1e-5 * size);
    }
    for cell in cells.iter().take(4) {
        let holders = cells.iter().filter(|other| outside(&other.shape, cell.center - other.center) < 0.0);
        assert_eq!(holders.count(), 1);
    }
}

/// A cell of a part that stood at `pose`, as a part.
pub fn stand(cell: &Cell, pose: Pose) -> (Shape, Pose) {
    (cell.shape.clone(), pose * Pose::at(cell.center))
}

pub fn volume(parts: &[(Shape, Pose)]) -> f32 {
    parts.iter().map(|(shape, _)| shape.volume()).sum()
}

pub fn bonds(parts: &[(Shape, Pose)], gap: f32) -> Vec<Bond> {
    let placed: Vec<_> =
        parts.iter().map(|(shape, pose)| Placed { shape, pose: *pose, links: &[], exits: &[] }).collect();
    by_faces(&placed, gap)
}

/// Every cut face inside a solid has a cell on each side, so the bonds have half the area of the cuts.
#[track_caller]
pub fn assert_all_bonded(parts: &[(Shape, Pose)], open: f32) {
    let cut = parts.iter().map(|(shape, _)| cut_area(shape)).sum::<f32>() - open;
    let bonded: f32 = bonds(parts, 0.0).iter().map(|bond| bond.area).sum();
    near(2.0 * bonded, cut, 2e-3 * (cut + open));
}

/// A ring of 16 mitred blocks about the Y axis, each turned into place.
pub fn ring(radius: f32) -> Vec<(Shape, Pose)> {
    let step = std::f32::consts::TAU / 16.0;
    let corner = |corner: Vec3| Quat::from_rotation_y(corner.z * step) * (Vec3::X + corner.with_z(0.0) * 0.4) * radius;
    let block = Shape::hull(&corners(Vec3::ONE).into_iter().map(corner).collect::<Vec<_>>()).unwrap();
    (0..16).map(|nth| (block.clone(), Pose::new(Vec3::ZERO, Quat::from_rotation_y(nth as f32 * step)))).collect()
}
