//! Has a fast wheel roll over what is low, as a tyre does.
//!
//! A contact keeps its plane through a step, so the edge of a stone would be a steep ramp as long as the step's travel. A
//! tyre wraps around it instead. Such a contact becomes the ramp that lifts the wheel by just the stone's height.

use bevy::math::Vec3;
use sunder_collide::Manifold;
use sunder_world::tolerances::{COS_BACKING, LINEAR_SLOP, PATCH_GAP};
use sunder_world::{DT, World};

use super::{Contact, Motion, Proxy};

/// The highest thing that a tyre wraps around, as a share of its radius.
const SIDEWALL: f32 = 0.35;

/// Whether a body is lighter than a tyre, and so small that the tyre is past it within the step.
fn is_stone(tyre: &Proxy, other: &Proxy) -> bool {
    other.inverse_mass > tyre.inverse_mass && 2.0 * other.radius < tyre.velocity.distance(other.velocity) * DT
}

impl Motion {
    /// Eases the contacts in which wheels run into low edges.
    pub fn ease_tyres(&mut self, world: &World) {
        let tyres = self.joints.tyres(world, &self.bodies);
        for nth in (0..self.contacts.len()).filter(|_| !tyres.is_empty()) {
            let contact = &self.contacts[nth];
            let tyre = |side: usize| {
                Some((side, tyres[tyres.binary_search_by_key(&contact.bodies()[side], |it| it.0).ok()?].1))
            };
            let Some((side, axle)) = (0..2).filter(|_| contact.is_enabled && contact.foot.is_none()).find_map(tyre)
            else {
                continue;
            };
            let limit = self.limit_on_stone(contact, side);
            if let Some(eased) = self.eased(contact, side, axle) {
                self.contacts[nth] = eased;
            }
            self.contacts[nth].limit = limit.unwrap_or(f32::INFINITY);
        }
    }

    /// The most impulse between a tyre and a stone. However that tumbles, the tyre gives way to it before it is lifted by more than
    /// its sidewall.
    fn limit_on_stone(&self, contact: &Contact, side: usize) -> Option<f32> {
        let [tyre, other] = [side, 1 - side].map(|side| &self.bodies[contact.bodies()[side]]);
        let radius = self.runs[contact.runs[side]].local_bounds.half_extents().max_element();
        is_stone(tyre, other).then(|| SIDEWALL * radius / (tyre.inverse_mass * DT))
    }

    fn eased(&self, contact: &Contact, side: usize, axle: Vec3) -> Option<Contact> {
        let bodies = contact.bodies().map(|id| &self.bodies[id]);
        let (tyre, other, sign) = (bodies[side], bodies[1 - side], [-1.0, 1.0][side]);
        let (way, speed) = (tyre.velocity - other.velocity).reject_from_normalized(axle).normalize_and_length();
        let out = Some(contact.normal * sign).filter(|out| out.dot(axle).abs() < COS_BACKING)?;
        let out = out.reject_from_normalized(axle).normalize();
        let sine = Some(-out.dot(way)).filter(|sine| sine * speed * DT > PATCH_GAP)?;
        let up = out.reject_from_normalized(way).try_normalize()?;

        // How far each piece reaches from the tyre's centre.
        let reach = |side: usize, along: Vec3| {
            let pieces = &self.runs[contact.runs[side]].pieces;
            let piece = pieces.iter().find(|piece| piece.id == contact.key.pieces[side])?;
            let piece = piece.moving(bodies[side], tyre.center);
            Some(along.dot(piece.position.into()) + piece.convex.extent((piece.rotation.inverse() * along).into()))
        };
        let radius = reach(side, -up)?;
        let (height, edge) = (reach(1 - side, up)? + radius, radius * (1.0 - out.dot(up)));
        let nearest = contact.points().min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        let distance = nearest.gap.max(0.0) / sine + radius * sine;
        // What goes on rising past the point that is met is a real ramp, unless the wheel is over it within the step.
        let is_short = reach(1 - side, way)? + reach(1 - side, -way)? < speed * DT;
        let highest = if is_short { radius } else { (SIDEWALL * radius).min(2.0 * edge + 2.0 * LINEAR_SLOP) };
        // A stone in the air is knocked down, and must not become a wedge between the tyre and the ground.
        let is_low = (0.0..highest).contains(&height) && (edge < SIDEWALL * radius || is_stone(tyre, other));
        if !is_low || distance > 2.0 * speed * DT {
            return None;
        }

        // A step within the slop is flush, here as at any seam.
        let rise = if height < LINEAR_SLOP { 0.0 } else { height };
        let normal = (up * distance.max(speed * DT) - way * rise).normalize();
        let met = nearest.at - contact.normal * (sign * nearest.gap / 2.0) + contact.manifold.lead(1 - side);
        let at = tyre.center - normal * radius + (met - tyre.center).project_onto_normalized(axle);
        let mut eased = Contact::new(bodies, contact.key.pieces, contact.runs, normal * sign, contact.surface);
        (eased.manifold, eased.surface.restitution) = (Manifold::leading(1 - side, met - at), 0.0);
        eased.set_points(bodies, std::iter::once(((at - eased.origin).into(), 0.0)));
        Some(eased)
    }
}
