//! A bound on the energy that an island's bounces give back.
//!
//! The impact law holds for the speeds and the levers that the step began with, and for no friction. A body that turns far within
//! the step, or that friction turns about, could leave with more energy than it came with.

use glam::{Mat3, Vec3, Vec3A};

use crate::body::{Twist, trace};
use crate::contact::Contacts;
use crate::solver::Bodies;

/// Rounding may add this share of an island's kinetic energy.
const TOLERANCE: f32 = 1e-5;
/// A locked axis is taken to have the body's inertia over this.
const LOCKED: f32 = 1e-4;

/// By how much an island's energy has grown in the step, with a share `s` of its bounces: `plastic + slope·s + curvature·s²`.
#[derive(Clone, Copy, Default)]
struct Gain {
    plastic: f32,
    slope: f32,
    curvature: f32,
}

impl Gain {
    /// Adds a motion that has gone from `start` to `plastic`, and that the bounces `change`.
    fn add(&mut self, inertia: Mat3, [start, plastic, change]: [Vec3; 3]) {
        let momentum = inertia * change;
        self.plastic +=
            ((inertia * (plastic - start)).dot(plastic + start) - TOLERANCE * (inertia * start).dot(start)) / 2.0;
        (self.slope, self.curvature) =
            (self.slope + momentum.dot(plastic), self.curvature + momentum.dot(change) / 2.0);
    }

    /// The greatest share that gains nothing, or else the one that gains least.
    fn share(self) -> f32 {
        let Gain { plastic, slope, curvature } = self;
        if plastic + slope + curvature <= 0.0 {
            return 1.0;
        }
        let root = ((slope * slope - 4.0 * curvature * plastic).max(0.0).sqrt() - slope) / (2.0 * curvature);
        if root.is_finite() { root.clamp(0.0, 1.0) } else { 1.0 }
    }
}

/// Takes back as much of each island's bounces as would make energy, and gives the share that is left, by island. `plastic`
/// has the velocities before the bounces. The work on a body that `is_driven` is not known, so its island keeps them whole.
pub fn limit_bounces(
    bodies: &mut Bodies,
    contacts: &Contacts,
    plastic: &[Twist],
    is_driven: impl Fn(usize) -> bool,
    h: f32,
) -> Vec<f32> {
    let mut gains = vec![Gain::default(); plastic.len()];
    let bouncing = || (0..plastic.len()).filter(|&body| contacts.bounces_in(bodies.islands[body]));
    for body in bouncing() {
        let (state, gain) = (&bodies.states[body], &mut gains[bodies.islands[body] as usize]);
        let (start, pull, mut change) = (&state.start, bodies.accelerations[body], bodies.velocities[body]);
        change.add_scaled(&plastic[body], -1.0);
        let mass = Some(state.inverse_mass.max_element().recip()).filter(|it| it.is_finite()).unwrap_or(0.0);
        // Velocities lag positions by half a substep.
        let lag = Vec3::from(pull.linear) * (h / 2.0);
        let velocities = [start.velocity + lag, Vec3::from(plastic[body].linear) + lag, change.linear.into()];
        gain.add(Mat3::IDENTITY * mass, velocities);
        gain.plastic -= mass * state.translation.dot(pull.linear.into());

        let size = trace(start.inverse_inertia);
        if size > 0.0 {
            let scaling = (mass * start.inverse_mass.max_element()).max(1.0) / size;
            let inertia = (start.inverse_inertia * size.recip() + Mat3::IDENTITY * LOCKED).inverse() * scaling;
            let first = |vector: Vec3A| start.rotation.inverse() * Vec3::from(vector);
            let last = |vector: Vec3A| state.rotation().normalize().inverse() * state.swung(vector.into());
            gain.add(inertia, [first(start.spin.into()), last(plastic[body].angular), last(change.angular)]);
            gain.plastic -= (inertia * first(pull.angular)).dot(first(bodies.displacements[body].angular));
        }
        if is_driven(body) || !start.is_gyroscopic {
            gain.plastic = f32::NEG_INFINITY;
        }
    }
    for (nth, ends) in contacts.pairs().enumerate() {
        let island = bodies.islands[ends[0]].max(bodies.islands[ends[1]]);
        if contacts.bounces_in(island) {
            gains[island as usize].plastic -= work_from_outside(bodies, contacts, nth);
        }
    }
    let share = |(island, gain): (u32, Gain)| if contacts.bounces_in(island) { gain.share() } else { 0.0 };
    let shares: Vec<_> = (0..).zip(gains).map(share).collect();
    for ((velocity, plastic), &island) in bodies.velocities.iter_mut().zip(plastic).zip(&bodies.islands) {
        let share = shares[island as usize];
        if share < 1.0 {
            *velocity = velocity.scaled(share);
            velocity.add_scaled(plastic, 1.0 - share);
        }
    }
    shares
}

/// The work that a contact does as a conveyor, or for a moving body that it cannot push.
fn work_from_outside(bodies: &Bodies, contacts: &Contacts, nth: usize) -> f32 {
    let (contact, ends) = (contacts.get(nth), contacts.ends(nth));
    let is_outside = |side: &usize| !(bodies.is_dynamic(ends[*side]) && contact.pushes[*side]);
    let moves = |side: &usize| {
        let Twist { linear, angular } = bodies.velocities[ends[*side]];
        linear != Vec3A::ZERO || angular != Vec3A::ZERO
    };
    let mut drivers = (0..2).filter(is_outside).filter(moves).peekable();
    if drivers.peek().is_none() && contact.surface_velocity == Vec3::ZERO {
        return 0.0;
    }
    let given = contacts.present_impulses(nth);
    let work = |side: usize| {
        let Twist { linear, angular } = bodies.velocities[ends[side]];
        let at = |point: usize| {
            Vec3::from(linear + angular.cross((contact.points[point].position - contact.centers[side]).into()))
        };
        let pushing: f32 = (0..contact.count).map(|point| given.normal[point] * at(point).dot(contact.normal)).sum();
        (pushing + given.friction.dot(at(0)) + given.torque.dot(angular.into())) * [1.0, -1.0][side]
    };
    drivers.map(work).sum::<f32>() + given.friction.dot(contact.surface_velocity)
}
