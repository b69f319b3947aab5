//! A blow that runs down a row of balls, as in Newton's cradle.
//!
//! The substeps solve all the contacts of an island at once, as if the balls were one body. But a point of contact is soft, and
//! each ball hits the next only after it has been hit. So the impulses between the balls are taken back, the first two bounce,
//! and the next two meet in the following step.

use std::collections::BTreeMap;

use glam::Vec3A;

use super::{ContactRow, Contacts};
use crate::body::Twist;
use crate::solver::Bodies;

/// Rounding may leave this share more energy than there was.
const ENERGY_TOLERANCE: f32 = 1e-3;

impl Contacts {
    /// Call it between the substeps and the bounces.
    pub fn delay_blows(&mut self, bodies: &mut Bodies) {
        let mut rows = BTreeMap::<u32, Vec<usize>>::new();
        for nth in (0..self.inputs.len()).filter(|&nth| self.inputs[nth].is_round) {
            let (contact, [a, b]) = (&self.inputs[nth], self.ends(nth));
            // Balls that were pressed together already are as one.
            if contact.restitution > 0.0 && contact.warm_start.total() == 0.0 && self.impulses(nth).0.total() > 0.0 {
                rows.entry(bodies.islands[a].max(bodies.islands[b])).or_default().push(nth);
            }
        }
        for row in rows.into_values() {
            let struck = row.iter().filter(|&&nth| self.bounces(nth)).count();
            if struck > 0 && struck < row.len() {
                self.take_back(&row, bodies);
            }
        }
    }

    fn bounces(&self, contact: usize) -> bool {
        let (batch, lane) = self.place(contact);
        batch.bounces(lane)
    }

    fn take_back(&mut self, row: &[usize], bodies: &mut Bodies) {
        let mut velocities = BTreeMap::new();
        for &nth in row {
            let (impulse, ends) = (self.impulses(nth).0.total(), self.ends(nth));
            let Some(ContactRow { direction, levers, .. }) = self.rows(nth).next() else { continue };
            for (side, sign) in [(0, -1.0), (1, 1.0)].into_iter().filter(|&(side, _)| self.inputs[nth].pushes[side]) {
                let (body, state) = (ends[side], &bodies.states[ends[side]]);
                let (linear, angular) = (state.inverse_mass * direction * sign, state.inverse_inertia * levers[side]);
                let response = Twist { linear: linear.into(), angular: angular.into() };
                velocities.entry(body).or_insert(bodies.velocities[body]).add_scaled(&response, -impulse);
            }
        }
        velocities.retain(|&body, _| bodies.states[body].inverse_mass.max_element() > 0.0);
        // If something else has answered those impulses, as the wall behind a ball does, they must stay.
        let gain = |(&body, now): (&usize, &Twist)| {
            let start = &bodies.states[body].start;
            let speeds = [start.velocity, start.velocity + start.acceleration * self.settings.dt].map(Vec3A::from);
            let before = speeds[0].length_squared().max(speeds[1].length_squared());
            (now.linear.length_squared() - before * (1.0 + ENERGY_TOLERANCE)) / start.inverse_mass.max_element()
        };
        if velocities.iter().map(gain).sum::<f32>() > 0.0 {
            return;
        }
        for (body, velocity) in velocities {
            (bodies.velocities[body], bodies.changed_in[body]) = (velocity, 1);
        }
        for &nth in row {
            let (batch, lane) = self.place_mut(nth);
            batch.release(lane);
        }
    }
}
