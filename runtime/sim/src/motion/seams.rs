//! Takes out the contacts on inner edges, where flush tiles, merged boxes or voxels meet.
//!
//! The narrow phase sees one convex piece at a time, so a body that slides on one runs into the side of the next. Such a
//! contact lies in the plane of another that the body has, with matter before it and none above it.

use bevy::math::Vec3;
use smallvec::SmallVec;
use sunder_core::parry3d::math::Pose;
use sunder_core::parry3d::query::Ray;
use sunder_core::parry3d::shape::SharedShape;
use sunder_world::BodyId;
use sunder_world::tolerances::{COS_BACKING, LINEAR_SLOP, PATCH_GAP, SPECULATIVE_TIME, SUPPORT_GAP};

use super::{Contact, ContactPoint, Kind, Motion, RunId};
use crate::threads;

/// Normals that agree to this cosine are those of one face (0.25°).
const COS_SAME: f32 = 0.99999;
/// The contacts of one body that are tried as the face, nearest first.
const MAX_FACES: usize = 4;
/// Matter before a seam is looked for under this many of a body's contacts, to either side in the order of their gaps.
const MAX_NEAR: usize = 32;

/// A body passes over a loose one if it is this many times as fast, and at least this fast, m/s.
const PASSING_RATIO: f32 = 10.0;
const MIN_PASSING_SPEED: f32 = 0.5;

/// A contact, seen from a body that moves over the other.
#[derive(Clone, Copy)]
struct Touch {
    mover: BodyId,
    surface: RunId,
    contact: usize,
    /// Out of the surface.
    normal: Vec3,
    /// Its nearest point on the surface, and the gap there.
    at: Vec3,
    gap: f32,
    /// How far the mover closes on it in this step, at the most.
    travel: f32,
    /// From under its points to where they will meet the surface.
    lead: Vec3,
}

fn on_surface(point: ContactPoint, normal: Vec3) -> Vec3 {
    point.at - normal * (point.gap / 2.0)
}

impl Motion {
    /// Disables the contacts that are on seams.
    pub fn remove_seams(&mut self) {
        let mut touches =
            threads::collect(&self.contacts, |first, contacts, touches| self.find_touches(first, contacts, touches));
        touches.sort_by(|a, b| a.mover.cmp(&b.mover).then(a.gap.total_cmp(&b.gap)));
        let movers: Vec<_> = touches.chunk_by(|a, b| a.mover == b.mover).filter(|touches| touches.len() > 1).collect();
        let seams = threads::collect_slow(&movers, |touches, seams| self.find_seams(touches, seams));
        seams.into_iter().for_each(|contact| self.contacts[contact].is_enabled = false);
    }

    /// Adds the places of those contacts of one body that are on seams.
    fn find_seams(&self, touches: &[Touch], seams: &mut Vec<usize>) {
        let mut faces = SmallVec::<[&Touch; MAX_FACES]>::new();
        for (nth, edge) in touches.iter().enumerate() {
            let crosses = |face: &&Touch| face.normal.dot(edge.normal).abs() < COS_SAME;
            let near = &touches[nth.saturating_sub(MAX_NEAR)..touches.len().min(nth + MAX_NEAR)];
            // The face is the nearer of the two or is met sooner, unless both touch and the edge is the side of a tile.
            let is_beside = |it: &&Touch| {
                (it.gap < edge.gap.max(0.0) + LINEAR_SLOP || it.gap * edge.travel < edge.gap * it.travel)
                    && it.normal.dot(edge.normal).abs() < COS_BACKING
            };
            let later = touches[nth + 1..].iter().take(MAX_NEAR).filter(is_beside);
            let mut others = faces.iter().copied().filter(crosses).chain(later).take(MAX_FACES);
            if edge.gap < edge.travel + LINEAR_SLOP && others.any(|face| self.is_inner(near, face, edge)) {
                seams.push(edge.contact);
            } else if faces.len() < MAX_FACES && faces.iter().all(crosses) {
                faces.push(edge);
            }
        }
    }

    /// The contacts with what may have seams: anything that cannot be pushed, a body of several pieces, and one that all but
    /// lies still under what passes over it.
    fn find_touches(&self, first: usize, contacts: &[Contact], touches: &mut Vec<Touch>) {
        for (nth, contact) in
            (first..).zip(contacts).filter(|(_, contact)| contact.is_enabled && contact.foot.is_none())
        {
            let bodies = contact.bodies().map(|id| &self.bodies[id]);
            for (side, sign) in [(0, -1.0), (1, 1.0)] {
                let (mover, other, surface) = (bodies[side], bodies[1 - side], contact.runs[1 - side]);
                let is_passed = other.velocity.length_squared() * PASSING_RATIO.powi(2) + MIN_PASSING_SPEED.powi(2)
                    < mover.velocity.length_squared();
                let has_seams = other.kind != Kind::Dynamic || !other.is_convex || is_passed;
                if !has_seams || mover.kind != Kind::Dynamic || mover.guest.and(other.guest).is_some() {
                    continue;
                }
                let Some(nearest) = contact.points().min_by(|a, b| a.gap.total_cmp(&b.gap)) else { continue };
                let travel = contact.points().map(|it| it.speed * SPECULATIVE_TIME).fold(0.0, f32::max);
                let (normal, gap) = (contact.normal * sign, nearest.gap);
                let lead = contact.manifold.lead(1 - side);
                let at = on_surface(nearest, normal) + lead;
                touches.push(Touch { mover: mover.id, surface, contact: nth, normal, at, gap, travel, lead });
            }
        }
    }

    fn placed(&self, run: RunId) -> (&SharedShape, Pose) {
        let run = &self.runs[run];
        (&run.shape, (self.bodies[run.body].pose * run.pose).into())
    }

    /// Whether `edge` is on a seam of `face`. The matter near the mover is that of its `touches`.
    fn is_inner(&self, touches: &[Touch], face: &Touch, edge: &Touch) -> bool {
        let (up, before) = (face.normal, edge.normal.reject_from_normalized(face.normal).normalize_or_zero());
        let points = self.contacts[edge.contact].points().filter(|it| it.gap < edge.travel + LINEAR_SLOP);
        let mut points =
            points.map(|point| on_surface(point, edge.normal) + edge.lead).map(|at| (at, (at - face.at).dot(up)));
        if !points
            .clone()
            .all(|(_, height)| (face.gap.min(0.0) - face.travel - PATCH_GAP..LINEAR_SLOP).contains(&height))
        {
            return false;
        }
        let is_matter = |at: Vec3| {
            let contains =
                |it: &Touch| Some(self.placed(it.surface)).is_some_and(|(it, pose)| it.contains_point(&pose, at));
            contains(face) || touches.chunk_by(|a, b| a.surface == b.surface).any(|it| contains(&it[0]))
        };
        let (shape, pose) = self.placed(edge.surface);
        let is_clear = |from: Vec3| !shape.intersects_ray(&pose, &Ray::new(from, -before), edge.travel + SUPPORT_GAP);
        let level = |(at, height): (Vec3, f32)| at - up * height + before * LINEAR_SLOP;
        points.clone().any(|it| is_matter(level(it) - up * LINEAR_SLOP))
            && points.all(|it| is_clear(level(it) + up * LINEAR_SLOP))
    }
}
