//! One row of a direct solve.

use glam::{DVec3, Vec3, Vec3A};

use super::Inverse;
use super::rows::Row;
use crate::body::Twist;
use crate::contact::ContactRow;
use crate::solver::Bodies;

/// A row with what the solve needs of it.
pub(crate) struct Constraint {
    /// Its levers act on the spins as the solver holds them.
    pub row: Row,
    /// Its second lever, as it is in the world.
    pub axis: Vec3,
    pub bodies: [usize; 2],
    /// The change of each body's velocity for a unit of impulse.
    responses: [Twist; 2],
    is_dynamic: [bool; 2],
    pub impulse: f32,
    /// The impulse that undid the twists of the last projection along it.
    pub reaction: f32,
    /// Whether it is solved for. Otherwise its impulse is at a bound.
    pub is_free: bool,
}

impl Constraint {
    /// Starts from the impulse `last`, as far as that is within the row's bounds.
    fn new(row: Row, last: f32, ids: [usize; 2], bodies: &Bodies, inverses: [Inverse; 2]) -> Constraint {
        let (is_dynamic, (least, greatest)) = (ids.map(|id| bodies.is_dynamic(id)), row.bounds);
        let responses = [(0, -1.0), (1, 1.0)].map(|(side, sign): (usize, f32)| {
            let Inverse { mass, inertia } = if is_dynamic[side] { inverses[side] } else { Inverse::ZERO };
            Twist { linear: (mass * row.linear * sign).into(), angular: (inertia * row.levers[side]).into() }
        });
        let (impulse, is_free) = (last.max(least).min(greatest), least < last && last < greatest);
        Constraint { row, axis: row.levers[1], bodies: ids, responses, is_dynamic, impulse, reaction: 0.0, is_free }
    }

    /// One from a joint's row, which was made for the true spins.
    pub fn of_joint(row: Row, last: f32, ids: [usize; 2], bodies: &Bodies, inverses: [Inverse; 2]) -> Constraint {
        let lever = |side: usize| bodies.states[ids[side]].unswung(row.levers[side]);
        Constraint {
            axis: row.levers[1],
            ..Constraint::new(Row { levers: [lever(0), lever(1)], ..row }, last, ids, bodies, inverses)
        }
    }

    /// One that goes on from a row of a contact.
    pub fn of_contact(row: ContactRow, ids: [usize; 2], bodies: &Bodies, inverses: [Inverse; 2]) -> Constraint {
        let ContactRow { direction, levers, target, impulse, bounds } = row;
        Constraint::new(
            Row { linear: direction, levers, target, bounds, ..Row::default() },
            impulse,
            ids,
            bodies,
            inverses,
        )
    }

    pub fn speed(&self, twists: &[Twist]) -> f32 {
        self.row.speed([&twists[self.bodies[0]], &twists[self.bodies[1]]])
    }

    /// By how much its speed is short of what it should be.
    pub fn residual(&self, velocities: &[Twist]) -> f32 {
        self.row.target - self.speed(velocities) - self.row.compliance * self.impulse
    }

    pub fn apply(&self, twists: &mut [Twist], impulse: f32) {
        for side in (0..2).filter(|&side| self.is_dynamic[side]) {
            twists[self.bodies[side]].add_scaled(&self.responses[side], impulse);
        }
    }

    /// Its speed for a linear and an angular velocity of one body.
    pub fn speed_from(&self, body: usize, [linear, angular]: [DVec3; 2]) -> f64 {
        let sides = [(0, -1.0), (1, 1.0)].into_iter().filter(|&(side, _)| self.bodies[side] == body);
        sides
            .map(|(side, sign)| {
                sign * self.row.linear.as_dvec3().dot(linear) + self.row.levers[side].as_dvec3().dot(angular)
            })
            .sum()
    }

    /// The change of this row's speed for a unit of impulse in another, through their bodies that are not `hubs`.
    pub fn coupling(&self, other: &Constraint, hubs: &[usize]) -> f64 {
        let mut sum = 0.0;
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            for (body, response) in other.bodies.iter().zip(&other.responses) {
                if *body == self.bodies[side] && !hubs.contains(body) {
                    let wide = |vector: Vec3A| DVec3::new(vector.x.into(), vector.y.into(), vector.z.into());
                    sum += sign * self.row.linear.as_dvec3().dot(wide(response.linear));
                    sum += self.row.levers[side].as_dvec3().dot(wide(response.angular));
                }
            }
        }
        sum
    }
}
