//! Tension pulls a displaced body back as a spring would, and a substep is too long for that if the body is very light. Such a body
//! is made just heavy enough (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017).

use glam::{Mat3, Vec3, Vec3A};

use super::{Inverse, Joint, rows};
use crate::body::{BodyState, in_world, skew, trace};
use crate::solver::Bodies;
use crate::{Body, BodyIndex};

/// The most that tension may turn a body back in one substep, as a multiple of its turn, summed over its axes.
const MAX_STIFFNESS: f32 = 2.0;
/// The same for a sideways shift on rods and ropes. It is less, since in a chain the links to both sides shift the other way.
const MAX_LINEAR_STIFFNESS: f32 = 0.25;

/// What the tension in its joints does to one body, in its own frame.
#[derive(Clone, Copy)]
pub(super) struct Tension {
    /// The linear and the angular stiffness, times the substep.
    linear: f32,
    angular: Mat3,
    /// What its inertia gains if it hangs from one joint, since it cannot turn without moving what holds it.
    held: Mat3,
    joints: u32,
}

impl Tension {
    pub const NONE: Tension = Tension { linear: 0.0, angular: Mat3::ZERO, held: Mat3::ZERO, joints: 0 };

    /// Adds a joint, of whose bodies this is on one `side`.
    pub fn add(&mut self, joint: &Joint, side: usize, states: &[BodyState]) {
        let ((impulse, span), arm) = (rows::tension(joint), joint.anchors[side].length());
        let linear = span.map_or(0.0, |span| impulse / span);
        // Nothing resists a turn about the arm itself.
        let across = skew(joint.anchors[side].normalize_or_zero());
        let across = -(across * across);
        self.linear += linear;
        self.angular += across * (impulse * arm + linear * arm * arm);
        (self.held, self.joints) = (Mat3::ZERO, self.joints + 1);
        if span.is_none() && self.joints == 1 {
            let [own, other] = [side, 1 - side].map(|side| &states[joint.bodies[side].get()].start);
            // The most that a unit of impulse moves the other body's anchor.
            let give = other.inverse_mass.max_element()
                + trace(other.inverse_inertia) * joint.anchors[1 - side].length_squared();
            let inverse_mass = own.inverse_mass.max_element();
            if inverse_mass > 0.0 {
                self.held = across * (arm * arm / (give + inverse_mass));
            }
        }
    }

    /// The body as the solve is to take it, and what must be done to its spin to keep its angular momentum.
    pub fn stiffen(&self, state: &BodyState, h: f32) -> (Inverse, Option<Mat3>) {
        let Body { inverse_mass, inverse_inertia, free_axes, .. } = state.start;
        let (stiffness, invert) = (inverse_inertia * self.angular * h, |it: Mat3| it.as_dmat3().inverse().as_mat3());
        let softening = (trace(stiffness) > MAX_STIFFNESS)
            .then(|| trace(invert(Mat3::IDENTITY + inverse_inertia * self.held) * stiffness))
            .filter(|&felt| felt > MAX_STIFFNESS)
            .map(|felt| invert(Mat3::IDENTITY + stiffness * (1.0 - MAX_STIFFNESS / felt)));
        let inertia =
            in_world(softening.map_or(inverse_inertia, |it| it * inverse_inertia), state.rotation(), free_axes);
        let mass = inverse_mass / (inverse_mass * self.linear * h / MAX_LINEAR_STIFFNESS).max(Vec3::ONE);
        (Inverse { mass, inertia }, softening.map(|it| in_world(it, state.rotation(), free_axes)))
    }
}

/// Mass that is added to a link at its own speed would be energy from nowhere. So it moves as the link's neighbours on its rods and
/// ropes do, which slows a line's flutter and not its swing. `around` is memory, by body.
pub(super) fn damp_flutter<'a>(
    joints: impl Iterator<Item = &'a Joint>,
    (joined, inverses): (&[usize], &[Inverse]),
    bodies: &mut Bodies,
    around: &mut Vec<(Vec3A, f32)>,
) {
    let Bodies { states, velocities, .. } = bodies;
    let added = |body: usize| 1.0 - inverses[body].mass.max_element() / states[body].start.inverse_mass.max_element();
    if !joined.iter().any(|&body| added(body) > 0.0) {
        return;
    }
    around.resize(states.len(), Default::default());
    joined.iter().for_each(|&body| around[body] = Default::default());
    for joint in joints {
        let ((impulse, span), [a, b]) = (rows::tension(joint), joint.bodies.map(BodyIndex::get));
        let stiffness = span.map_or(0.0, |span| impulse / span);
        for (own, other) in [(a, b), (b, a)] {
            around[own] = (around[own].0 + velocities[other].linear * stiffness, around[own].1 + stiffness);
        }
    }
    for &body in joined.iter().filter(|&&body| added(body) > 0.0 && around[body].1 > 0.0) {
        // Half the way, since its neighbours come toward it too.
        velocities[body].linear = velocities[body].linear.lerp(around[body].0 / around[body].1, added(body) / 2.0);
    }
}
