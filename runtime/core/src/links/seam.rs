//! Bonds from faces that lie against each other.

use glam::Vec3;
use smallvec::SmallVec;

use super::nearby::Nearby;
use super::{Bond, OPPOSED, Placed};
use crate::pose::aligned_size;
use crate::{Form, Pose, Shape, Surface};

/// Added to every gap, in metres, for the rounding of positions.
const ROUNDING: f32 = 1e-4;
/// Faces that share less than this of the smaller one only meet at an edge.
const LEAST_SHARE: f32 = 1e-3;

/// Bonds every two parts with opposed flat faces that overlap and are at most `gap` metres apart.
pub fn by_faces(parts: &[Placed], gap: f32) -> Vec<Bond> {
    let gap = gap.max(0.0);
    let mut bonds = Vec::new();
    Nearby::new(parts, gap / 2.0 + ROUNDING).pairs(|a, b| {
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
        Some((own, other)) => between_boxes(own, other, pose.position, gap + ROUNDING),
        None => between_faces(a.shape, b.shape, pose, gap + ROUNDING),
    }?;
    Some(Seam { area: local.area, center: a.pose.point(local.center), normal: a.pose.rotation * local.normal })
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

fn between_boxes(own: Vec3, other: Vec3, offset: Vec3, gap: f32) -> Option<Seam> {
    let low = (-own / 2.0).max(offset - other / 2.0);
    let high = (own / 2.0).min(offset + other / 2.0);
    let apart = offset.abs() - (own + other) / 2.0;
    let axis = apart.max_position();
    let face = |size: Vec3| size[(axis + 1) % 3].max(0.0) * size[(axis + 2) % 3].max(0.0);
    let area = face(high - low);
    (apart[axis].abs() <= gap && area > LEAST_SHARE * face(own).min(face(other))).then(|| Seam {
        area,
        center: (low + high) / 2.0,
        normal: Vec3::AXES[axis] * offset[axis].signum(),
    })
}

type Polygon = SmallVec<[Vec3; 12]>;

fn between_faces(a: &Shape, b: &Shape, pose: Pose, gap: f32) -> Option<Seam> {
    if [a, b].iter().any(|shape| matches!(shape.form(), Form::Sphere(_) | Form::Capsule { .. })) {
        return None;
    }
    let flat = |face: &crate::Face| face.surface != Surface::Round;
    let others: SmallVec<[_; 8]> =
        b.polyhedron().faces().filter(flat).map(|face| (face, pose.rotation * face.normal())).collect();
    // Two convex solids touch in one plane at most, so the largest overlap is the seam.
    let mut best: Option<Seam> = None;
    for own in a.polyhedron().faces().filter(flat) {
        let normal = own.normal();
        for (other, _) in others.iter().filter(|(_, facing)| facing.dot(normal) < OPPOSED) {
            let window: Polygon = own.points().map(|point| point.as_vec3()).collect();
            let shared = clip(other.points().map(|point| pose.point(point.as_vec3())).collect(), &window, normal);
            let (area, center) = measure(&shared);
            let apart = normal.dot(center - window[0]);
            let larger = best.as_ref().is_none_or(|best| area > best.area);
            if larger && apart.abs() <= gap && area > LEAST_SHARE * own.area().min(other.area()) {
                best = Some(Seam { area, center: center - normal * (apart / 2.0), normal });
            }
        }
    }
    best
}

/// The part of `polygon` inside a convex `window`, seen along the window's normal (Sutherland and Hodgman).
fn clip(mut polygon: Polygon, window: &[Vec3], normal: Vec3) -> Polygon {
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

fn edges(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
    polygon.last().into_iter().chain(polygon).copied().zip(polygon.iter().copied())
}

/// The area and the centroid of a convex polygon.
fn measure(polygon: &[Vec3]) -> (f32, Vec3) {
    let (mut area, mut moment) = (0.0, Vec3::ZERO);
    for (from, to) in edges(polygon) {
        let slice = (from - polygon[0]).cross(to - polygon[0]).length() / 2.0;
        area += slice;
        moment += (polygon[0] + from + to) * (slice / 3.0);
    }
    (area, moment / area.max(f32::MIN_POSITIVE))
}
