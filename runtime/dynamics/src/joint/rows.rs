//! What each kind of joint asks of its bodies' velocities in one substep.
//!
//! A body moves in a straight line through a substep, while its anchors turn. Each row's target allows for that, as SHAKE
//! does, so a weight on a tether keeps its speed where projecting its velocity would bleed it.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::{Inverse, Joint, JointKind, Motor};
use crate::body::Twist;
use crate::solver::Bodies;

// The slots of a joint's rows. The first three are linear, and the next three angular.
const ANGULAR: usize = 3;
const LOWER: usize = 6;
const UPPER: usize = 7;
const MOTOR: usize = 8;
const SWING: usize = 9;

/// The natural frequency at which a motor eases to its target, rad/s. It is critically damped.
const SERVO_FREQUENCY: f32 = 3.0 * TAU;
/// The share of its force with which a motor plans to stop at its target. The rest is for a load that pushes it on.
const BRAKING_SHARE: f32 = 0.7;
/// Past this turn in a substep the allowance for turning fades, rad. What turns too fast to follow then loses energy.
const MAX_TURN: f32 = 0.25;
/// A span that is shorter has no direction, m.
const MIN_SPAN: f32 = 1e-6;

const BOTH_WAYS: (f32, f32) = (f32::NEG_INFINITY, f32::INFINITY);
const PUSHES: (f32, f32) = (0.0, f32::INFINITY);
const PULLS: (f32, f32) = (f32::NEG_INFINITY, 0.0);

/// One scalar constraint. Its speed is `linear · (v₁ - v₀) + levers[0] · ω₀ + levers[1] · ω₁`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    pub slot: u8,
    pub linear: Vec3,
    pub levers: [Vec3; 2],
    /// The speed that it is to have.
    pub target: f32,
    /// How far it is from where it should be, which a split impulse removes.
    pub error: f32,
    /// The speed by which it falls short of its target for each unit of impulse.
    pub compliance: f32,
    /// The least and the greatest impulse.
    pub bounds: (f32, f32),
    /// Whether it holds a position. Otherwise it drives one, and the removal of errors may not change that.
    pub is_motor: bool,
}

impl Row {
    pub fn speed(&self, [a, b]: [&Twist; 2]) -> f32 {
        let linear = self.linear.dot((b.linear - a.linear).into());
        linear + self.levers[0].dot(a.angular.into()) + self.levers[1].dot(b.angular.into())
    }

    fn with(self, slot: usize, target: f32, error: f32, bounds: (f32, f32)) -> Row {
        Row { slot: slot as u8, target: self.target + target, error, bounds, ..self }
    }
}

/// A joint's anchors and frames in the world, and how its bodies move.
pub(super) struct Geometry {
    arms: [Vec3; 2],
    /// From the first anchor to the second.
    pub span: Vec3,
    frames: [Quat; 2],
    spins: [Vec3; 2],
    /// The first body's turn in this substep.
    turn: Quat,
    /// That of the second anchor relative to the first, which comes of their turning.
    acceleration: Vec3,
    /// The velocity of the second anchor relative to the first.
    velocity: Vec3,
    h: f32,
}

/// The steady acceleration that takes the tip of a vector to where it is after a substep, in which a spin gives it a `turn`.
fn centripetal((spin, turn): (Vec3, Quat), vector: Vec3, h: f32) -> Vec3 {
    let (axis, excess) = (turn.xyz(), spin.length_squared() * h * h / (MAX_TURN * MAX_TURN));
    let curve = (axis * (2.0 * turn.w) - spin * h).cross(vector) + 2.0 * axis.cross(axis.cross(vector));
    curve * (2.0 / (h * h * (excess * excess).max(1.0)))
}

impl Geometry {
    pub fn new(joint: &Joint, bodies: &Bodies, h: f32) -> Geometry {
        let [a, b] = joint.bodies.map(|body| &bodies.states[body.get()]);
        let [first, second] = joint.bodies.map(|body| bodies.true_velocity(body.get()));
        let (rotations, spins) = ([a.rotation(), b.rotation()], [first.angular.into(), second.angular.into()]);
        let (rotations, spins): (_, [Vec3; 2]) = (rotations.map(Quat::normalize), spins);
        let arms = [rotations[0] * joint.anchors[0], rotations[1] * joint.anchors[1]];
        // The large numbers cancel first, so that a joint far from the origin is as exact as the bodies' centres.
        let span = (b.start.center - a.start.center) + (arms[1] - arms[0]) + (b.translation - a.translation);
        let velocity = Vec3::from(second.linear - first.linear) + spins[1].cross(arms[1]) - spins[0].cross(arms[0]);
        let frames = [rotations[0] * joint.frames[0], rotations[1] * joint.frames[1]];
        let turn = a.free_turn(spins[0], h).0;
        let mut acceleration = -centripetal((spins[0], turn), arms[0], h);
        if arms[1] != Vec3::ZERO {
            acceleration += centripetal((spins[1], b.free_turn(spins[1], h).0), arms[1], h);
        }
        Geometry { arms, span, frames, spins, turn, acceleration, velocity, h }
    }

    /// The anchors' distance along a direction that is fixed in the world.
    fn along(&self, direction: Vec3) -> Row {
        let levers = [-self.arms[0].cross(direction), self.arms[1].cross(direction)];
        Row { linear: direction, levers, target: -self.h / 2.0 * self.acceleration.dot(direction), ..Row::default() }
    }

    /// The anchors' distance along a direction that turns with the first body.
    fn along_first(&self, direction: Vec3) -> Row {
        let mut row = self.along(direction);
        let turning = 2.0 * self.spins[0].cross(direction).dot(self.velocity);
        row.levers[0] -= self.span.cross(direction);
        row.target -=
            self.h / 2.0 * (turning + centripetal((self.spins[0], self.turn), direction, self.h).dot(self.span));
        row
    }

    /// The distance between the anchors.
    fn distance(&self) -> (Row, f32) {
        let length = self.span.length();
        let direction = if length > MIN_SPAN { self.span / length } else { self.velocity.normalize_or(Vec3::Y) };
        let (mut row, sideways) =
            (self.along(direction), self.velocity.reject_from_normalized(direction).length() * self.h);
        // It must close by the rise of the circle over that chord. Past the greatest turn it closes by less, and so loses energy.
        let (square, chord) = (length * length, sideways * sideways);
        let rest = square + chord - 2.0 * chord.min(MAX_TURN * MAX_TURN * square);
        row.target -= chord / (rest.sqrt() + length).max(MIN_SPAN) / self.h;
        (row, length)
    }

    /// The bodies' relative turn about an axis that turns with the first.
    fn about(&self, axis: Vec3) -> Row {
        let [first, second] = self.spins;
        let target =
            -self.h / 2.0 * first.cross(axis).dot(second - first) / (1.0 + first.length_squared() * self.h * self.h);
        Row { levers: [-axis, axis], target, ..Row::default() }
    }

    /// The second frame in the first, on the half of the sphere of quaternions that is nearer to no rotation.
    fn relative(&self) -> Quat {
        let relative = self.frames[0].inverse() * self.frames[1];
        if relative.w < 0.0 { -relative } else { relative }
    }

    /// The twist about the axis, on the turn that is nearest to `last`.
    fn twist(&self, last: f32) -> f32 {
        let relative = self.relative();
        let wrapped = 2.0 * libm::atan2f(relative.x, relative.w);
        wrapped + TAU * ((last - wrapped + PI) / TAU).floor()
    }

    /// The axis and the angle of the shortest turn from the first body's axis to the second's.
    fn swing(&self) -> (Vec3, f32) {
        let [a, b] = self.frames.map(|frame| frame * Vec3::X);
        let cross = a.cross(b);
        (cross.normalize_or(self.frames[0] * Vec3::Y), libm::atan2f(cross.length(), a.dot(b)))
    }
}

/// The size of a joint's linear impulse in the last substep, and its length if it spans one.
pub(super) fn tension(joint: &Joint) -> (f32, Option<f32>) {
    let impulses = &joint.state.impulses;
    match joint.kind {
        JointKind::Rod | JointKind::Rope | JointKind::Spring { .. } => {
            let impulse = impulses[0] + impulses[LOWER] + impulses[UPPER] + impulses[MOTOR];
            (impulse.abs(), Some(joint.state.position.max(0.01)))
        }
        // Neither body can turn by itself.
        JointKind::Fixed | JointKind::Slider | JointKind::Wheel { .. } => (0.0, None),
        JointKind::Hinge | JointKind::Ball { .. } => (Vec3::from_slice(impulses).length(), None),
    }
}

/// Adds a joint's rows, and brings its position up to date. Gives the row along which that position is measured.
pub(super) fn build(joint: &mut Joint, geometry: &Geometry, inverses: &[Inverse], rows: &mut Vec<Row>) -> Row {
    let axes = Vec3::AXES.map(|axis| geometry.frames[0] * axis);
    let pin = |rows: &mut Vec<Row>| {
        rows.extend((0..3).map(|nth| geometry.along(Vec3::AXES[nth]).with(nth, 0.0, geometry.span[nth], BOTH_WAYS)));
    };
    let lock = |rows: &mut Vec<Row>| {
        let error = 2.0 * geometry.relative().xyz();
        rows.extend((0..3).map(|nth| geometry.about(axes[nth]).with(ANGULAR + nth, 0.0, error[nth], BOTH_WAYS)));
    };
    let align = |rows: &mut Vec<Row>| {
        let (axis, angle) = geometry.swing();
        let hold =
            |nth: usize| geometry.about(axes[nth]).with(ANGULAR + nth, 0.0, angle * axis.dot(axes[nth]), BOTH_WAYS);
        rows.extend([1, 2].map(hold));
    };
    let guide = |nth: usize| geometry.along_first(axes[nth]).with(nth, 0.0, geometry.span.dot(axes[nth]), BOTH_WAYS);
    let mut limits = joint.limits;
    let (axial, position) = match joint.kind {
        JointKind::Fixed => {
            pin(rows);
            lock(rows);
            return Row::default();
        }
        JointKind::Hinge => {
            pin(rows);
            align(rows);
            (geometry.about(axes[0]), geometry.twist(joint.state.position))
        }
        JointKind::Wheel { stiffness, damping } => {
            let (strut, travel) = (geometry.along_first(axes[1]), geometry.span.dot(axes[1]));
            let inverse_mass = inverse_mass(joint, &strut, inverses);
            rows.extend([0, 2].map(guide));
            align(rows);
            rows.push(spring(strut, 1, (stiffness, damping), (travel, 0.0), inverse_mass, geometry.h));
            add_limits(strut, travel, limits.take(), geometry.h, rows);
            (geometry.about(axes[0]), geometry.twist(joint.state.position))
        }
        JointKind::Slider => {
            rows.extend([1, 2].map(guide));
            lock(rows);
            (geometry.along_first(axes[0]), geometry.span.dot(axes[0]))
        }
        JointKind::Ball { swing } => {
            pin(rows);
            if joint.limits.is_none() && joint.motor.is_none() && swing.is_none() {
                joint.state.position = geometry.twist(joint.state.position);
                return Row::default();
            }
            ball(joint, geometry, swing, axes, rows)
        }
        JointKind::Rod | JointKind::Rope | JointKind::Spring { .. } => {
            let (row, distance) = geometry.distance();
            span(joint, row, distance, inverses, geometry.h, rows);
            return row;
        }
    };
    joint.state.position = position;
    add_limits(axial, position, limits, geometry.h, rows);
    if let Some(motor) = joint.motor {
        let state = (position, joint.state.speed);
        // It comes no faster than it can stop from.
        let distance = motor.target.filter(|_| joint.state.acceleration > 0.0).map(|target| (target - position).abs());
        let fastest = distance
            .map(|distance| (2.0 * BRAKING_SHARE * joint.state.acceleration * distance).sqrt().max(f32::MIN_POSITIVE));
        let speed = fastest.map_or(motor.speed, |it| if motor.speed == 0.0 { it } else { it.min(motor.speed.abs()) });
        let motor = Motor { speed, ..motor };
        rows.push(drive(axial, MOTOR, &motor, state, limits, inverse_mass(joint, &axial, inverses), geometry.h));
    }
    axial
}

/// Adds the rows of a ball joint's swing. Gives the row of its twist, and that angle.
fn ball(joint: &Joint, geometry: &Geometry, swing: Option<f32>, axes: [Vec3; 3], rows: &mut Vec<Row>) -> (Row, f32) {
    let (axis, angle) = geometry.swing();
    if let Some(most) = swing {
        let row = Row { levers: [-axis, axis], ..Row::default() };
        rows.push(row.with(SWING, (most - angle).max(0.0) / geometry.h, (angle - most).max(0.0), PULLS));
    }
    if let Some(motor) = joint.motor {
        // It holds the two axes together if it has a target, and otherwise resists their swinging.
        let motor = Motor {
            speed: if motor.target.is_some() { motor.speed } else { 0.0 },
            target: motor.target.map(|_| 0.0),
            ..motor
        };
        for nth in [1, 2] {
            let (row, offset) = (geometry.about(axes[nth]), angle * axis.dot(axes[nth]));
            // With no speed of its own to ease from, it closes at the rate at which a servo ends its move.
            let state = (offset, -offset * SERVO_FREQUENCY / 2.0);
            rows.push(drive(row, ANGULAR + nth, &motor, state, None, f32::INFINITY, geometry.h));
        }
    }
    let second = geometry.frames[1] * Vec3::X;
    let gradient = (axes[0] + second) / (1.0 + axes[0].dot(second)).max(0.05);
    (Row { levers: [-gradient, gradient], ..Row::default() }, geometry.twist(joint.state.position))
}

/// The change of a row's speed for a unit of impulse, were its two bodies free.
fn inverse_mass(joint: &Joint, row: &Row, inverses: &[Inverse]) -> f32 {
    let side = |side: usize| {
        let (inverse, lever) = (&inverses[joint.bodies[side].get()], row.levers[side]);
        row.linear.dot(inverse.mass * row.linear) + lever.dot(inverse.inertia * lever)
    };
    side(0) + side(1)
}

/// A limit lets the position close on it within the substep, and go no farther.
fn add_limits(row: Row, position: f32, limits: Option<(f32, f32)>, h: f32, rows: &mut Vec<Row>) {
    let Some((least, greatest)) = limits else { return };
    if least == greatest {
        return rows.push(row.with(LOWER, 0.0, position - least, BOTH_WAYS));
    }
    rows.push(row.with(LOWER, (least - position).min(0.0) / h, (position - least).min(0.0), PUSHES));
    rows.push(row.with(UPPER, (greatest - position).max(0.0) / h, (position - greatest).max(0.0), PULLS));
}

/// A spring's force at the start of the substep keeps its energy, and its force at the end is stable at any stiffness.
/// This takes as much of the second as the stiffness needs.
fn spring(
    row: Row,
    slot: usize,
    (stiffness, damping): (f32, f32),
    (offset, speed): (f32, f32),
    inverse_mass: f32,
    h: f32,
) -> Row {
    let implicit = (stiffness * h * h * inverse_mass).clamp(1e-3, 1.0);
    let resistance = (damping + implicit * stiffness * h).max(1e-12);
    let row = row.with(slot, (damping * speed - stiffness * offset) / resistance, 0.0, BOTH_WAYS);
    Row { compliance: 1.0 / (resistance * h), is_motor: true, ..row }
}

/// The row of a motor on an angle or an offset that is at `position`, and changed at `speed` in the last substep.
fn drive(
    row: Row,
    slot: usize,
    motor: &Motor,
    (position, speed): (f32, f32),
    limits: Option<(f32, f32)>,
    inverse_mass: f32,
    h: f32,
) -> Row {
    let bounds = (-motor.max_force * h, motor.max_force * h);
    if let Some((stiffness, damping)) = motor.spring {
        let state = motor.target.map_or((0.0, motor.speed), |target| (position - target, 0.0));
        return Row { bounds, ..spring(row, slot, (stiffness, damping), state, inverse_mass, h) };
    }
    let mut wanted = motor.speed;
    if let Some(target) = motor.target {
        let (rate, fastest) = (SERVO_FREQUENCY * h, if motor.speed == 0.0 { f32::MAX } else { motor.speed.abs() });
        let eased = (speed + rate * SERVO_FREQUENCY * (target - position)) / (1.0 + 2.0 * rate + rate * rate);
        wanted = eased.clamp(-fastest, fastest);
    }
    // It stops at a limit, and does not push against it.
    if let Some((least, greatest)) = limits {
        wanted = wanted.clamp((least - position).min(0.0) / h, (greatest - position).max(0.0) / h);
    }
    Row { is_motor: true, ..row.with(slot, wanted, 0.0, bounds) }
}

/// What a winch would add to the length of its rod or rope in this substep.
pub(super) fn winch_step(joint: &Joint, h: f32) -> f32 {
    let (length, Some(motor)) = (joint.state.position, joint.motor) else { return 0.0 };
    let step = motor.speed * h;
    let step = motor.target.map_or(step, |target| (target - length).clamp(-step.abs(), step.abs()));
    let (least, greatest) = joint.limits.unwrap_or((0.0, f32::MAX));
    step.clamp((least.max(0.0) - length).min(0.0), (greatest - length).max(0.0))
}

/// Adds the rows of a rod, a rope or a spring whose anchors are `distance` apart.
fn span(joint: &Joint, row: Row, distance: f32, inverses: &[Inverse], h: f32, rows: &mut Vec<Row>) {
    let (length, is_rod) = (joint.state.position, joint.kind == JointKind::Rod);
    if let JointKind::Spring { stiffness, damping } = joint.kind {
        return rows.push(spring(
            row,
            0,
            (stiffness, damping),
            (distance - length, 0.0),
            inverse_mass(joint, &row, inverses),
            h,
        ));
    }
    if is_rod && joint.motor.is_none() {
        return add_limits(row, distance, joint.limits.or(Some((length, length))), h, rows);
    }
    // A winch cannot be driven backward: what it cannot move, it holds.
    let (step, most) = (winch_step(joint, h), joint.motor.map_or(0.0, |motor| motor.max_force * h));
    let (slack, error) =
        if is_rod { (0.0, distance - length) } else { ((length - distance).max(0.0), (distance - length).max(0.0)) };
    let (held, wound) = (slack / h, (slack + step) / h);
    let (hold_bounds, drive_bounds) = match (is_rod, step < 0.0) {
        (true, _) if step == 0.0 => return rows.push(row.with(0, 0.0, error, BOTH_WAYS)),
        (false, false) => return rows.push(row.with(0, wound, error, PULLS)),
        (false, true) => (PULLS, (-most, 0.0)),
        (true, true) => (PULLS, (-most, f32::INFINITY)),
        (true, false) => (PUSHES, (f32::NEG_INFINITY, most)),
    };
    rows.push(row.with(MOTOR, wound, error, drive_bounds));
    if most.is_finite() {
        rows.push(row.with(0, held, error, hold_bounds));
    }
}
