//! Making a batch of up to eight contacts.

use glam::Vec3;

use super::batch::{Batch, Impulses, Point, symmetric};
use super::frame::{PART, SLIDE, Six, TILT, TWIST, Twists};
use super::{Contact, MAX_POINTS};
use crate::simd::{F32x8, Simd, Vec3x8, Wide, Wide3};
use crate::solver::Bodies;
use crate::{BodyIndex, Settings};

/// What the contacts say, by lane, that a batch does not keep as it is.
#[derive(Default)]
struct Inputs {
    centers: [Vec3x8; 2],
    positions: [Vec3x8; MAX_POINTS],
    /// 1 for each point that is in use.
    is_used: [F32x8; MAX_POINTS],
    surface_velocity: Vec3x8,
    friction: Vec3x8,
    torque: Vec3x8,
}

impl Batch {
    /// Fills an empty batch that knows its `contacts`. Its bodies are counted from `first`.
    #[inline(always)]
    pub fn pack<S: Simd>(
        &mut self,
        simd: S,
        (all, ends): (&[Contact], &[[BodyIndex; 2]]),
        first: usize,
        bodies: &Bodies,
        settings: &Settings,
    ) {
        let mut inputs = Inputs::default();
        for lane in 0..usize::from(self.len) {
            let nth = self.contacts[lane] as usize;
            self.fill_lane(lane, (&all[nth], ends[nth]), first, bodies, &mut inputs);
        }
        for side in &mut self.frames.sides {
            let diagonal = Twists::gather(simd, &bodies.inverse_diagonals[first..], &side.bodies);
            let products = Twists::gather(simd, &bodies.inverse_products[first..], &side.bodies);
            (side.inverse_mass, side.inverse_inertia) = (diagonal.linear.0, [diagonal.angular.0, products.angular.0]);
        }
        self.choose_tangents(simd);
        self.find_rebounds(simd, &inputs, first, bodies, settings);
        self.place_origin(simd, &inputs);
        self.find_masses(simd, &inputs);
        let (friction, torque) = (simd.wide3(inputs.friction), simd.wide3(inputs.torque));
        let Impulses { slide, tilt, twist, .. } = &mut self.impulses;
        for nth in 0..2 {
            let tangent = self.frames.axes[nth];
            (slide[nth], tilt[nth]) = (friction.dot(tangent).0, torque.dot(tangent).0);
            self.surface_speeds[nth] = simd.wide3(inputs.surface_velocity).dot(tangent).negated().0;
        }
        *twist = torque.dot(self.frames.axes[2]).0;
    }

    #[inline(always)]
    fn fill_lane(
        &mut self,
        lane: usize,
        (contact, ends): (&Contact, [BodyIndex; 2]),
        first: usize,
        bodies: &Bodies,
        inputs: &mut Inputs,
    ) {
        for (nth, side) in self.frames.sides.iter_mut().enumerate() {
            let body = ends[nth].get();
            let (index, is_dynamic) = (body.saturating_sub(first) as u32, bodies.is_dynamic(body));
            (side.bodies[lane], side.is_pushed.0[lane]) = (index, f32::from(is_dynamic && contact.pushes[nth]));
            inputs.centers[nth].set(lane, contact.centers[nth]);
            if is_dynamic {
                self.dynamic[nth] |= 1 << lane;
                (self.owners[lane], self.islands[lane]) = (index, bodies.islands[body]);
                self.sweeps = self.sweeps.max(bodies.sweeps[body]);
            }
        }
        for (nth, point) in contact.points.iter().enumerate().take(contact.count) {
            inputs.positions[nth].set(lane, point.position);
            (inputs.is_used[nth].0[lane], self.points[nth].separation.0[lane]) = (1.0, point.separation);
            self.impulses.normal[nth].0[lane] = contact.warm_start.normal[nth];
        }
        self.frames.axes[2].set(lane, contact.normal);
        (self.friction.0[lane], self.rolling.0[lane]) = (contact.friction, contact.rolling_resistance);
        (self.budget.0[lane], self.restitution.0[lane]) = (contact.max_impulse, contact.restitution);
        self.has_limit |= contact.max_impulse.is_finite();
        self.has_rolling |= contact.rolling_resistance > 0.0;
        inputs.surface_velocity.set(lane, contact.surface_velocity);
        inputs.friction.set(lane, contact.warm_start.friction);
        let rolls = contact.rolling_resistance > 0.0;
        let twist = || contact.warm_start.torque.project_onto_normalized(contact.normal);
        inputs.torque.set(lane, if rolls { contact.warm_start.torque } else { twist() });
    }

    /// By the method of Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
    #[inline(always)]
    fn choose_tangents<S: Simd>(&mut self, simd: S) {
        let normal = simd.wide3(self.frames.axes[2]);
        let [x, y, z] = normal.axes();
        let sign = z.if_above(0.0, 1.0, -1.0);
        let scale = x / (sign + z) * sign;
        let first = Wide3::new([simd.wide(1.0) - x * scale, (y * scale).negated(), (sign * x).negated()]);
        (self.frames.axes[0], self.frames.axes[1]) = (first.0, normal.cross(first).0);
    }

    /// Sets each point's `rebound`, and its `radius` to its share of the pressure: that of the last step, or else an
    /// equal one for the points that touch first.
    #[inline(always)]
    fn find_rebounds<S: Simd>(&mut self, simd: S, inputs: &Inputs, first: usize, bodies: &Bodies, settings: &Settings) {
        for (side, center) in self.frames.sides.iter_mut().zip(inputs.centers) {
            side.arm = simd.wide3(inputs.positions[0]).minus(center).0;
        }
        let speeds = self.frames.speeds(simd, &bodies.velocities[first..]);
        let pull = self.frames.speeds(simd, &bodies.accelerations[first..])[PART].negated();
        // Velocities lag positions by half a substep.
        let lag = pull * (settings.substep() / 2.0);
        let (mut gaps, mut least, mut load) = ([lag; MAX_POINTS], simd.wide(f32::MAX), simd.wide(0.0));
        for (nth, point) in self.points.iter_mut().enumerate() {
            let offset = simd.wide3(inputs.positions[nth]).minus(inputs.positions[0]);
            point.levers = [offset.dot(self.frames.axes[1]).0, offset.dot(self.frames.axes[0]).negated().0];
            let (closing, separation) = (point.speed(&speeds).negated(), simd.wide(point.separation));
            let is_used = simd.wide(inputs.is_used[nth]);
            gaps[nth] = is_used.if_above(0.0, separation - closing * settings.dt, f32::MAX);
            (least, load) = (least.min(gaps[nth]), load + self.impulses.normal[nth]);
            // The speed at which it arrives, by its energy.
            let arrival = ((closing + lag) * (closing + lag) + pull * separation.max(0.0) * 2.0).max(0.0).sqrt();
            let rebound = (is_used * self.restitution).if_above(0.0, arrival * self.restitution + lag, 0.0);
            point.rebound =
                closing.if_above(settings.restitution_threshold, rebound, closing.min(closing * self.restitution)).0;
        }
        let reach = least.max(0.0) + 10.0 * settings.slop;
        for (nth, point) in self.points.iter_mut().enumerate() {
            point.radius = load.if_above(0.0, self.impulses.normal[nth], gaps[nth].if_above(reach, 0.0, 1.0)).0;
        }
    }

    /// Puts the origin at the centre of pressure, on the surface of each body.
    #[inline(always)]
    fn place_origin<S: Simd>(&mut self, simd: S, inputs: &Inputs) {
        let (mut sum, mut gap, mut origin) = (simd.wide(0.0), simd.wide(0.0), simd.wide3(Vec3x8::default()));
        for (point, position) in self.points.iter().zip(inputs.positions) {
            origin = origin.plus(simd.wide3(position).scaled(point.radius));
            (sum, gap) = (sum + point.radius, gap + simd.wide(point.separation).max(0.0) * point.radius);
        }
        let (origin, [first, second, normal]) = (origin.scaled(sum.reciprocal()), self.frames.axes);
        let half = simd.wide3(normal).scaled(gap * sum.reciprocal() * 0.5);
        self.frames.sides[0].arm = origin.minus(inputs.centers[0]).minus(half).0;
        self.frames.sides[1].arm = origin.minus(inputs.centers[1]).plus(half).0;
        for (nth, point) in self.points.iter_mut().enumerate() {
            let offset = simd.wide3(inputs.positions[nth]).minus(origin).scaled(inputs.is_used[nth]);
            let levers = [offset.dot(second), offset.dot(first).negated()];
            (point.levers, point.radius) = ([levers[0].0, levers[1].0], levers[0].hypot(levers[1]).0);
        }
    }

    #[inline(always)]
    fn find_masses<S: Simd>(&mut self, simd: S, inputs: &Inputs) {
        let zero = simd.wide(0.0);
        let mut matrix: [Six<S>; 6] = [[zero; 6]; 6];
        for (nth, column) in matrix.iter_mut().enumerate() {
            column[nth] = simd.wide(1.0);
            *column = self.frames.relative(self.frames.responses(simd, *column));
            for (other, entry) in column.iter().enumerate().skip(nth) {
                self.inverse_mass[symmetric(nth, other)] = entry.0;
            }
        }
        let mut responses = [[zero; 6]; MAX_POINTS];
        for (nth, point) in self.points.iter_mut().enumerate() {
            for row in [PART, TILT[0], TILT[1]] {
                responses[nth][row] = point.speed(&matrix[row]);
            }
            point.mass = (point.speed(&responses[nth]).reciprocal() * inputs.is_used[nth]).0;
        }
        for (nth, response) in responses.iter().enumerate() {
            for step in 1..MAX_POINTS {
                let other: &Point = &self.points[(nth + step) % MAX_POINTS];
                self.points[nth].coupling[step - 1] = (other.speed(response) * other.mass).0;
            }
        }
        self.slide_mass = invert(&matrix, SLIDE);
        self.twist_mass = matrix[TWIST][TWIST].reciprocal().0;
        self.tilt_mass =
            (matrix[TILT[0]][TILT[0]].max(matrix[TILT[1]][TILT[1]]) + matrix[TILT[0]][TILT[1]].abs()).reciprocal().0;
    }
}

/// The inverse of a 2 by 2 block of a matrix: its diagonal, its other entry, and the mass that serves both axes.
#[inline(always)]
fn invert<S: Simd>(matrix: &[Six<S>; 6], [x, y]: [usize; 2]) -> [F32x8; 4] {
    // Scaled, so that the determinant of a very heavy body does not underflow; and padded for a locked axis.
    let scale: Wide<S> = (matrix[x][x] + matrix[y][y]).reciprocal();
    let (a, b, off) = (matrix[x][x] * scale + 1e-5, matrix[y][y] * scale + 1e-5, matrix[x][y] * scale);
    let inverse = scale * (a * b - off * off).reciprocal();
    [(b * inverse).0, (a * inverse).0, (off * inverse).negated().0, scale.0]
}

/// A vector of the world from its parts along the axes of a lane.
#[inline]
pub fn to_world(axes: &[Vec3x8; 3], lane: usize, parts: [f32; 3]) -> Vec3 {
    axes[0].get(lane) * parts[0] + axes[1].get(lane) * parts[1] + axes[2].get(lane) * parts[2]
}
