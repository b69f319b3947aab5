use glam::{Quat, Vec3};
use proptest::prelude::*;
use sunder_core::parry3d::mass_properties::MassProperties;
use sunder_core::parry3d::transformation::convex_hull;
use sunder_core::{Form, MAX_HULL_POINTS, Pose, Rng, Shape, ShapeError};

use crate::support::*;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn mass_properties_agree_with_parry(shape in any_shape()) {
        let peer = match shape.form() {
            // parry's collider joins faces that are nearly flush, which loses volume. Its hull does not.
            Form::Hull(solid) => {
                let (points, triangles) = convex_hull(&solid.vertices().collect::<Vec<_>>());
                MassProperties::from_convex_polyhedron(1.0, &points, &triangles)
            }
            _ => shape.collider().mass_properties(1.0),
        };
        let ours = shape.mass(shape.volume(), Pose::IDENTITY);
        near(shape.volume() / peer.mass(), 1.0, 2e-3);
        near3(ours.center(), peer.local_com, 1e-3 * shape.size().length());
        // parry diagonalises in single precision, so compare what that leaves alone.
        let trace = ours.inertia().diagonal().element_sum();
        near(trace / peer.principal_inertia().element_sum(), 1.0, 5e-3);
    }

    #[test]
    fn a_polyhedron_is_closed_and_has_its_shapes_volume(shape in any_shape()) {
        assert_closed(&shape);
        near(shape.polyhedron().volume() / shape.volume(), 1.0, 1e-5);
    }

    #[test]
    fn a_mesh_encloses_its_shape_and_faces_outward(shape in any_shape()) {
        let surfaces = shape.mesh();
        let center = shape.mass(1.0, Pose::IDENTITY).center();
        assert!(surfaces.cut.is_empty());
        near(mesh_volume(&[&surfaces.outer], center) / shape.volume(), 1.0, 0.015);
        for (&position, &normal) in surfaces.outer.positions.iter().zip(&surfaces.outer.normals) {
            assert!(Vec3::from(normal).is_normalized() && Vec3::from(normal).dot(Vec3::from(position) - center) > 0.0);
        }
    }

    #[test]
    fn a_turned_lattice_of_points_has_the_hull_of_a_box(seed: u64) {
        let pose = random_pose(&mut Rng::new(seed), 3.0);
        let points: Vec<_> = block(5, 4, 3).into_iter().map(|cell| pose.point(cell.as_vec3())).collect();
        let hull = Shape::hull(&[&points[..], &points[..]].concat()).unwrap();
        assert_closed(&hull);
        near(hull.volume(), 24.0, 1e-3);
        assert_eq!(hull.collider().as_convex_polyhedron().unwrap().faces().len(), 6);
    }

    #[test]
    fn a_hull_holds_its_points_or_is_refused(cells in prop::collection::vec([-2i8..3, -2i8..3, -1i8..2], 0..12)) {
        let points: Vec<_> = cells.into_iter().map(|cell| Vec3::from(cell.map(f32::from)) * 0.3).collect();
        let Ok(hull) = Shape::hull(&points) else { return Ok(()) };
        assert_closed(&hull);
        assert!(hull.collider().as_convex_polyhedron().is_some());
        let vertices: Vec<_> = hull.polyhedron().vertices().collect();
        for face in hull.polyhedron().faces() {
            assert!(points.iter().all(|&point| face.normal().dot(point - vertices[face.corners[0] as usize]) < 1e-4));
        }
    }

    #[test]
    fn a_pose_and_its_inverse_cancel(seed: u64) {
        let mut rng = Rng::new(seed);
        let (a, b, point) = (random_pose(&mut rng, 5.0), random_pose(&mut rng, 5.0), rng.direction());
        near3((a * b).point(point), a.point(b.point(point)), 1e-4);
        near3(a.inverse().point(a.point(point)), point, 1e-4);
        near3(sunder_core::parry3d::math::Pose::from(a) * point, a.point(point), 1e-4);
    }
}

#[test]
fn inertia_follows_the_textbook() {
    let moments = |shape: Shape| shape.mass(12.0, Pose::at(Vec3::splat(1000.0))).inertia().diagonal();
    near3(moments(Shape::cuboid(Vec3::new(1.0, 2.0, 3.0))), Vec3::new(13.0, 10.0, 5.0), 1e-4);
    near3(moments(Shape::hull(&corners(Vec3::new(1.0, 2.0, 3.0))).unwrap()), Vec3::new(13.0, 10.0, 5.0), 1e-4);
    near3(moments(Shape::sphere(2.0)), Vec3::splat(19.2), 1e-4);
    near3(moments(Shape::cylinder(1.0, 2.0)), Vec3::new(7.0, 6.0, 7.0), 1e-4);
}

#[test]
fn masses_add_and_subtract() {
    let cube = |x| Shape::cuboid(Vec3::ONE).mass(6.0, Pose::at(Vec3::X * x));
    let mut bar = cube(0.0) + cube(1.0) + cube(2.0);
    bar -= cube(2.0);
    let turned = bar.moved(Pose::new(Vec3::Z, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)));
    near(turned.kg(), 12.0, 0.0);
    near3(turned.center(), Vec3::new(0.0, 0.5, 1.0), 1e-6);
    near3(turned.inertia().diagonal(), Vec3::new(5.0, 2.0, 5.0), 1e-5);
}

#[test]
fn points_that_make_no_solid_are_refused() {
    let tilted = |point: Vec3| Quat::from_rotation_x(0.7) * Quat::from_rotation_z(0.3) * point;
    let sheet: Vec<_> = block(4, 1, 4).into_iter().map(|cell| tilted(cell.as_vec3())).collect();
    assert_eq!(Shape::hull(&sheet), Err(ShapeError::Flat));
    assert_eq!(Shape::hull(&[0.0, 1.0, 2.0, 3.0].map(Vec3::splat)), Err(ShapeError::Flat));
    assert_eq!(Shape::hull(&[Vec3::ONE; 5]), Err(ShapeError::Flat));
    assert_eq!(Shape::hull(&Vec3::AXES), Err(ShapeError::TooFewPoints(3)));
    assert_eq!(Shape::hull(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::NAN]), Err(ShapeError::NotFinite));
    assert!(matches!(Shape::hull(&[Vec3::X; MAX_HULL_POINTS + 1]), Err(ShapeError::TooManyPoints(_))));
}

#[test]
fn the_largest_hull_approaches_a_sphere() {
    let mut rng = Rng::new(3);
    let hull = Shape::hull(&(0..MAX_HULL_POINTS).map(|_| rng.direction()).collect::<Vec<_>>()).unwrap();
    assert_closed(&hull);
    near(hull.volume() / Shape::sphere(1.0).volume(), 0.99, 0.01);
    assert!(hull.collider().as_convex_polyhedron().is_some());
}

#[test]
fn a_beams_cross_section_is_across_its_length() {
    near(Shape::cuboid(Vec3::new(0.1, 5.0, 0.2)).cross_section(), 0.02, 1e-7);
    near(Shape::cylinder(0.5, 4.0).cross_section(), std::f32::consts::PI / 4.0, 1e-6);
}
