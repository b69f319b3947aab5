//! Bonds from faces that lie against each other.

use glam::{DVec3, Vec2, Vec3};
use smallvec::SmallVec;

use super::nearby::Nearby;
use super::{Bond, OPPOSED, Placed};
use crate::polyhedron::Plane;
use crate::pose::aligned_size;
use crate::stress::Section;
use crate::{Face, Form, Pose, Shape, Surface};

/// Added to every gap, in metres, for the rounding of positions.
const ROUNDING: f32 = 1e-4;
/// Faces that share less than this of the smaller one only meet at an edge.
const LEAST_SHARE: f32 = 1e-3;
/// The pairs that may be compared however crowded the parts are. The bounds of slanted slices all overlap.
const COMPARISONS: usize = 1 << 20;

/// Bonds every two parts with opposed flat faces that overlap and are at most `gap` metres apart.
pub fn by_faces(parts: &[Placed], gap: f32) -> Vec<Bond> {
    let gap = gap.max(0.0);
    let mut bonds = Vec::new();
    Nearby::new(parts, gap / 2.0 + ROUNDING).crowded_pairs(COMPARISONS / parts.len().max(1), |a, b| {
        if let Some(Seam { area, center, normal }) = seam(&parts[a as usize], &parts[b as usize], gap) {
            bonds.push(Bond { a, b, area, center, normal });
        }
    });
    bonds.sort_unstable_by_key(|bond| (bond.a, bond.b));
    bonds
}

/// Where two parts lie against each other.
pub(super) struct Seam {
    pub(super) area: f32,
    pub(super) center: Vec3,
    normal: Vec3,
}

pub(super) fn seam(a: &Placed, b: &Placed, gap: f32) -> Option<Seam> {
    let pose = relative(a, b);
    let local = match aligned_boxes(a.shape, b.shape, pose) {
        Some((own, other)) => between_boxes(own, other, pose.position, gap + ROUNDING).map(|found| found.0),
        None => between_faces(a.shape, b.shape, pose, (gap + rounding(a, b)).into()).map(|found| found.0),
    }?;
    Some(Seam { area: local.area, center: a.pose.point(local.center), normal: a.pose.rotation * local.normal })
}

/// The face that two parts share, in their body's frame, with its normal out of `a`.
pub fn section(a: &Placed, b: &Placed, gap: f32) -> Option<Section> {
    let (pose, turn) = (relative(a, b), a.pose.rotation);
    if let Some((own, other)) = aligned_boxes(a.shape, b.shape, pose) {
        let (Seam { center, normal, .. }, size) = between_boxes(own, other, pose.position, gap + ROUNDING)?;
        let [u, v] = [1, 2].map(|step| (normal.abs().max_position() + step) % 3);
        let size = Vec2::new(size[u], size[v]);
        return Some(Section::rectangle(a.pose.point(center), turn * normal, turn * Vec3::AXES[u], size));
    }
    let (seam, outline) = between_faces(a.shape, b.shape, pose, (gap + rounding(a, b)).into())?;
    let corners: SmallVec<[_; 12]> = outline.iter().map(|corner| a.pose.point(corner.as_vec3())).collect();
    Some(Section::polygon(&corners, turn * seam.normal))
}

/// [`ROUNDING`], or less between parts so small that it would reach across them.
fn rounding(a: &Placed, b: &Placed) -> f32 {
    let size = libm::cbrtf(a.shape.volume().max(b.shape.volume()));
    let far = a.pose.position.abs().max(b.pose.position.abs()).max_element();
    ROUNDING.min(1e-4 * size + 8.0 * f32::EPSILON * far)
}

/// Where `b` stands in `a`'s frame. Positions are subtracted first, which keeps precision far from the origin.
pub(super) fn relative(a: &Placed, b: &Placed) -> Pose {
    Pose::new(a.pose.inverse_point(b.pose.position), a.pose.rotation.conjugate() * b.pose.rotation)
}

/// The sizes of both shapes along `a`'s axes, if they are boxes and `b` is square to `a`.
pub(super) fn aligned_boxes(a: &Shape, b: &Shape, pose: Pose) -> Option<(Vec3, Vec3)> {
    let (Form::Box(own), Form::Box(other)) = (a.form(), b.form()) else { return None };
    Some((*own, aligned_size(*other, pose.rotation)?))
}

/// With the size of what they share.
fn between_boxes(own: Vec3, other: Vec3, offset: Vec3, gap: f32) -> Option<(Seam, Vec3)> {
    let low = (-own / 2.0).max(offset - other / 2.0);
    let high = (own / 2.0).min(offset + other / 2.0);
    let apart = offset.abs() - (own + other) / 2.0;
    let axis = apart.max_position();
    let face = |size: Vec3| size[(axis + 1) % 3].max(0.0) * size[(axis + 2) % 3].max(0.0);
    let area = face(high - low);
    (apart[axis].abs() <= gap && area > LEAST_SHARE * face(own).min(face(other))).then(|| {
        (Seam { area, center: (low + high) / 2.0, normal: Vec3::AXES[axis] * offset[axis].signum() }, high - low)
    })
}

type Polygon = SmallVec<[DVec3; 12]>;

/// In double precision, because the faces of fracture cells have edges too short to have a direction in single.
fn between_faces(a: &Shape, b: &Shape, pose: Pose, gap: f64) -> Option<(Seam, Polygon)> {
    if [a, b].iter().any(|shape| matches!(shape.form(), Form::Sphere(_) | Form::Capsule { .. })) {
        return None;
    }
    let flat = |face: &Face| face.surface != Surface::Round;
    let pose = pose.affine();
    let facing = |face: Face| pose.transform_vector3(face.plane().normal);
    let others: SmallVec<[_; 24]> = b.polyhedron().faces().filter(flat).map(|face| (face, facing(face))).collect();
    // Two convex solids touch in one plane at most, so the largest overlap is the seam.
    let mut best: Option<(Seam, Polygon)> = None;
    for own in a.polyhedron().faces().filter(flat) {
        let plane @ Plane { normal, .. } = own.plane();
        for (other, _) in others.iter().filter(|(_, facing)| facing.dot(normal) < OPPOSED.into()) {
            let window: Polygon = own.points().collect();
            let shared = clip(other.points().map(|point| pose.transform_point3(point)).collect(), &window, normal);
            let (area, center) = measure(&shared);
            let (area, apart) = (area as f32, plane.height(center));
            let larger = best.as_ref().is_none_or(|best| area > best.0.area);
            if larger && apart.abs() <= gap && area > LEAST_SHARE * own.area().min(other.area()) {
                let center = (center - normal * (apart / 2.0)).as_vec3();
                best = Some((Seam { area, center, normal: normal.as_vec3() }, shared));
            }
        }
    }
    best
}

/// The part of `polygon` inside a convex `window`, seen along the window's normal (Sutherland and Hodgman).
fn clip(mut polygon: Polygon, window: &[DVec3], normal: DVec3) -> Polygon {
    for (start, end) in edges(window) {
        let inward = normal.cross(end - start);
        let mut kept = Polygon::new();
        for (from, to) in edges(&polygon) {
            let (before, after) = (inward.dot(from - start), inward.dot(to - start));
            if (before < 0.0) != (after < 0.0) {
                kept.push(from.lerp(to, before / (before - after)));
            }
            if after >= 0.0 {
                kept.push(to);
            }
        }
        polygon = kept;
    }
    polygon
}

fn edges(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
    polygon.last().into_iter().chain(polygon).copied().zip(polygon.iter().copied())
}

/// The area and the centroid of a convex polygon.
fn measure(polygon: &[DVec3]) -> (f64, DVec3) {
    let (mut area, mut moment) = (0.0, DVec3::ZERO);
    for (from, to) in edges(polygon) {
        let slice = (from - polygon[0]).cross(to - polygon[0]).length() / 2.0;
        area += slice;
        moment += (polygon[0] + from + to) * (slice / 3.0);
    }
    (area, moment / area.max(f64::MIN_POSITIVE))
}
