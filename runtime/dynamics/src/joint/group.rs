//! The direct solve of a group of joints.
//!
//! Its rows form one symmetric system, with bounds on the impulses of limits, ropes and motors. Rows at a bound are left
//! out and the rest are solved exactly, until no row enters or leaves: an active-set method.
//!
//! A body with very many joints, a hub, would tie each of their rows to all the others. Its six velocities are unknowns of their
//! own instead, as in Baraff's "Linear-Time Dynamics using Lagrange Multipliers" (1996).

use glam::{DVec3, Vec3, Vec3A};

use super::constraint::Constraint;
use super::envelope::Envelope;
use super::rows::{self, Geometry, Row};
use super::{Active, Inverse, JointKind, SLOTS};
use crate::body::Twist;
use crate::contact::Contacts;
use crate::solver::Bodies;
use crate::{BodyIndex, Settings};

/// Joints of a group that break one at a time in a sweep, each relieving the rest. Any more break together.
const SINGLE_BREAKS: usize = 4;
/// The most motors of a group whose loads are weighed in one step.
const MAX_SERVOS: usize = 8;
/// The sweeps after which a group that has not converged takes in its supports, and the most that it takes.
const SUPPORTED_SWEEPS: [u8; 2] = [2, 6];
const MAX_SUPPORTS: usize = 8;
/// A support resists a change of its impulse as a body of its own mass over this would. Supports are mostly redundant, and an exact
/// solve would wedge them against each other with enormous forces.
const SUPPORT_COMPLIANCE: f32 = 1e-4;
/// A joint that closes a loop gives way as a body of its own mass over this would. In a loop that is all but redundant, as
/// a flat linkage is, an exact solve would answer rounding errors with enormous forces.
const LOOP_COMPLIANCE: f32 = 2e-5;
/// The fastest that errors are removed from a loop that something touches, m/s. Removing them does not heed contacts, and
/// would pull a net up through its load.
const LOADED_LOOP_SPEED: f32 = 0.3;
/// Added to the diagonal, as a share of it. Redundant rows then share their load evenly.
const REGULARIZATION: f64 = 1e-7;
/// Rounds in which a row at its bound may become free again. After them rows only leave, so the solve always ends.
const FREEING_ROUNDS: usize = 4;
/// A body that turns less than this in a substep is allowed for by the spin that it began with, rad.
const SLOW_TURN: f32 = 0.015;
/// The most rounds in which a faster one's spin and its joints' targets are brought to agree.
const TURNING_ROUNDS: usize = 4;
/// A row within this of its target has converged, m/s or rad/s.
const TOLERANCE: f32 = 2e-5;
/// Smaller errors are left as they are, m or rad.
const ALLOWED_ERROR: f32 = 1e-4;
/// The most that one substep turns a body to remove errors, rad. Farther than that, the rows no longer hold.
const MAX_CORRECTION: f32 = 0.1;

/// One joint of a group.
pub(super) struct Member {
    joint: usize,
    /// Whether its bodies are also connected through other joints, or through the ground.
    closes_loop: bool,
    /// Its rows among the group's.
    rows: std::ops::Range<usize>,
    /// The row along which its position is measured.
    axial: Row,
    /// The distance between its anchors as the substep began, if it has a winch.
    distance: f32,
}

impl Member {
    pub fn new(joint: usize, closes_loop: bool) -> Member {
        Member { joint, closes_loop, rows: 0..0, axial: Row::default(), distance: 0.0 }
    }
}

/// A member that is past its limit.
struct Overload {
    member: usize,
    /// As a multiple of that limit.
    load: f32,
    /// The share of this substep's impulse that it can give.
    share: f32,
    /// The linear and the angular impulse that holding would take in this step.
    needed: [f32; 2],
}

#[derive(Default)]
pub(super) struct Group {
    /// In an order in which each joint shares bodies only with those shortly before it.
    pub members: Vec<Member>,
    constraints: Vec<Constraint>,
    /// The dynamic bodies.
    pub bodies: Vec<usize>,
    /// Those of them that are hubs, each with the roots of its inverse mass in this substep.
    pub hubs: Vec<usize>,
    roots: Vec<[[DVec3; 2]; 6]>,
    /// Their contacts with what cannot be pushed.
    pub supports: Vec<usize>,
    /// The free rows, in order, and their factored matrix.
    free: Vec<usize>,
    matrix: Envelope,
    is_factored: bool,
    /// Whether the last projection had anything to take out.
    is_pushed: bool,
    /// Whether another group has one of its bodies.
    pub is_shared: bool,
    /// Whether one of its bodies has a contact.
    pub is_touched: bool,
    dt: f32,
}

/// Memory that the groups share.
#[derive(Default)]
pub(super) struct Scratch {
    rows: Vec<Row>,
    vector: Vec<f64>,
    /// By body: its first free row.
    first_row: Vec<usize>,
    /// By body.
    corrections: Vec<Twist>,
}

impl Group {
    pub fn begin_substep(
        &mut self,
        joints: &mut [Active],
        bodies: &mut Bodies,
        inverses: &[Inverse],
        settings: &Settings,
        scratch: &mut Scratch,
    ) {
        let h = settings.substep();
        self.constraints.clear();
        self.dt = settings.dt;
        self.roots = self.hubs.iter().map(|&hub| inverses[hub].roots()).collect();
        for member in &mut self.members {
            let Active { joint, broke_at, .. } = &mut joints[member.joint];
            let (start, ids) = (self.constraints.len(), joint.bodies.map(BodyIndex::get));
            if broke_at.is_none() {
                let geometry = Geometry::new(joint, bodies, h);
                member.axial = rows::build(joint, &geometry, inverses, &mut scratch.rows);
                member.distance = geometry.span.length();
            }
            self.constraints.extend(scratch.rows.drain(..).map(|row| {
                Constraint::of_joint(
                    row,
                    joint.state.impulses[usize::from(row.slot)],
                    ids,
                    bodies,
                    ids.map(|it| inverses[it]),
                )
            }));
            member.rows = start..self.constraints.len();
            for constraint in self.constraints[start..].iter_mut().filter(|_| member.closes_loop) {
                constraint.row.compliance += LOOP_COMPLIANCE * constraint.coupling(constraint, &[]) as f32;
            }
        }
        self.is_factored = false;
        self.remove_errors(bodies, settings, scratch);
    }

    /// Solves for the warm start. The rows allow for how the bodies turn, and their impulses change that in their turn, so
    /// the two are found by iteration. Otherwise a body that tumbles would gain energy. As a step begins, a blow or a bounce
    /// may have changed any spin.
    pub fn reconcile(
        &mut self,
        joints: &[Active],
        bodies: &mut Bodies,
        inverses: &[Inverse],
        (h, is_first): (f32, bool),
        scratch: &mut Scratch,
    ) {
        self.solve(bodies, scratch);
        let is_whirling = |member: &Member| {
            let joint = &joints[member.joint].joint;
            let turn = |side: usize| bodies.velocities[joint.bodies[side].get()].angular.length() * h;
            (0..2).any(|side| turn(side) > SLOW_TURN && joint.anchors[side] != Vec3::ZERO)
        };
        let rounds = if self.members.iter().any(is_whirling) { TURNING_ROUNDS } else { is_first.into() };
        for _ in 0..rounds {
            self.retarget(joints, bodies, inverses, h, scratch);
            if !self.solve(bodies, scratch) {
                break;
            }
        }
    }

    /// Finds the acceleration that each motor can give all that it moves, if it is on its way to a target at full force.
    pub fn weigh_servos(&mut self, joints: &mut [Active], bodies: &Bodies, scratch: &mut Scratch) {
        let is_straining = |member: &Member| {
            let motor =
                joints[member.joint].joint.motor.filter(|motor| motor.target.is_some() && motor.spring.is_none())?;
            let nth = member
                .rows
                .clone()
                .last()
                .filter(|&nth| self.constraints[nth].row.is_motor && !self.constraints[nth].is_free)?;
            Some((member.joint, nth, motor.max_force))
        };
        for (joint, nth, force) in self.members.iter().filter_map(is_straining).take(MAX_SERVOS).collect::<Vec<_>>() {
            let mut twists = std::mem::take(&mut scratch.corrections);
            twists.resize(bodies.states.len(), Twist::default());
            self.constraints.iter().flat_map(|it| it.bodies).for_each(|body| twists[body] = Twist::default());
            self.constraints[nth].apply(&mut twists, force);
            self.find_impulses(bodies, scratch, |it| -it.speed(&twists));
            self.free
                .iter()
                .zip(&scratch.vector)
                .for_each(|(&row, &it)| self.constraints[row].apply(&mut twists, it as f32));
            joints[joint].joint.state.acceleration = self.constraints[nth].speed(&twists).max(0.0);
            scratch.corrections = twists;
        }
    }

    /// Takes out of some twists what the joints do not allow.
    pub fn project(&mut self, bodies: &Bodies, twists: &mut [Twist], scratch: &mut Scratch) {
        self.is_pushed = self.bodies.iter().any(|&body| twists[body].linear != Vec3A::ZERO);
        if self.is_pushed {
            self.find_impulses(bodies, scratch, |it| -it.speed(twists));
            for (&nth, &reaction) in self.free.iter().zip(&scratch.vector) {
                self.constraints[nth].reaction = reaction as f32;
                self.constraints[nth].apply(twists, reaction as f32);
            }
        }
    }

    /// Follows the contacts of the last projection, whose impulses have been multiplied by their island's factor.
    pub fn rescale(&mut self, bodies: &mut Bodies, factors: &[f32]) {
        if self.is_pushed {
            let more = factors[bodies.islands[self.bodies[0]] as usize] - 1.0;
            self.constraints.iter_mut().for_each(|constraint| constraint.impulse += constraint.reaction * more);
            bodies.changed_in[self.bodies[0]] = 2;
        }
    }

    fn retarget(&mut self, joints: &[Active], bodies: &Bodies, inverses: &[Inverse], h: f32, scratch: &mut Scratch) {
        for member in self.members.iter_mut().filter(|member| joints[member.joint].broke_at.is_none()) {
            let mut joint = joints[member.joint].joint;
            let geometry = Geometry::new(&joint, bodies, h);
            member.axial.target = rows::build(&mut joint, &geometry, inverses, &mut scratch.rows).target;
            let rows = self.constraints[member.rows.clone()].iter_mut().zip(scratch.rows.drain(..));
            rows.for_each(|(constraint, row)| constraint.row.target = row.target);
        }
    }

    fn factor(&mut self, bodies: &Bodies, scratch: &mut Scratch) {
        if std::mem::replace(&mut self.is_factored, true) {
            return;
        }
        scratch.first_row.resize(bodies.states.len(), 0);
        self.bodies.iter().for_each(|&body| scratch.first_row[body] = usize::MAX);
        self.free.clear();
        self.matrix.clear();
        for (nth, constraint) in self.constraints.iter().enumerate().filter(|(_, it)| it.is_free) {
            let mut first = self.free.len();
            for body in
                constraint.bodies.into_iter().filter(|body| bodies.is_dynamic(*body) && !self.hubs.contains(body))
            {
                scratch.first_row[body] = scratch.first_row[body].min(self.free.len());
                first = first.min(scratch.first_row[body]);
            }
            let earlier =
                self.free[first..].iter().map(|&other| constraint.coupling(&self.constraints[other], &self.hubs));
            let whole = constraint.coupling(constraint, &[]);
            let own = if self.hubs.is_empty() { whole } else { constraint.coupling(constraint, &self.hubs) };
            self.matrix
                .push_row(first, earlier.chain([own + whole * REGULARIZATION + f64::from(constraint.row.compliance)]));
            self.free.push(nth);
        }
        for (&hub, root) in self.hubs.iter().zip(&self.roots).flat_map(|(hub, roots)| roots.map(|root| (hub, root))) {
            let joints = self.free.iter().map(|&nth| self.constraints[nth].speed_from(hub, root));
            let hubs = std::iter::repeat_n(0.0, self.matrix.len() - self.free.len());
            self.matrix.push_row(0, joints.chain(hubs).chain([-1.0]));
        }
    }

    /// Leaves in `scratch.vector` the impulse of each free row, such that its speed changes by what is `wanted`.
    fn find_impulses(&mut self, bodies: &Bodies, scratch: &mut Scratch, wanted: impl Fn(&Constraint) -> f32) {
        self.factor(bodies, scratch);
        scratch.vector.clear();
        scratch.vector.extend(self.free.iter().map(|&nth| f64::from(wanted(&self.constraints[nth]))));
        scratch.vector.resize(self.matrix.len(), 0.0);
        self.matrix.solve(&mut scratch.vector);
    }

    /// Moves the bodies to where the joints hold, without changing their velocities.
    fn remove_errors(&mut self, bodies: &mut Bodies, settings: &Settings, scratch: &mut Scratch) {
        let is_off = |it: &Constraint| it.row.error.abs() > ALLOWED_ERROR;
        if !self.constraints.iter().any(is_off) {
            return;
        }
        // A limit that has been passed is solved for, though it gives no impulse. Solving the velocities drops it again.
        self.constraints.iter_mut().filter(|it| is_off(it) && !it.row.is_motor).for_each(|it| it.is_free = true);
        self.find_impulses(bodies, scratch, |it| -it.row.error);
        let corrections = &mut scratch.corrections;
        corrections.resize(bodies.states.len(), Twist::default());
        self.bodies.iter().for_each(|&body| corrections[body] = Twist::default());
        self.free
            .iter()
            .zip(&scratch.vector)
            .for_each(|(&nth, &it)| self.constraints[nth].apply(corrections, it as f32));

        let is_slow = self.is_touched && self.members.iter().any(|member| member.closes_loop);
        let farthest =
            if is_slow { LOADED_LOOP_SPEED * settings.substep() } else { settings.max_separation_speed * settings.dt };
        let size = |body: &usize| {
            (corrections[*body].linear.length() / farthest).max(corrections[*body].angular.length() / MAX_CORRECTION)
        };
        let scale = 1.0
            / self
                .bodies
                .iter()
                .map(size)
                .fold(1.0, |most, size| if size.is_nan() { f32::INFINITY } else { size.max(most) });
        for &body in self.bodies.iter().filter(|_| scale > 0.0) {
            bodies.displace(body, &corrections[body], scale);
        }
    }

    pub fn warm_start(&self, velocities: &mut [Twist]) {
        self.constraints.iter().for_each(|constraint| constraint.apply(velocities, constraint.impulse));
    }

    /// Solves the group if it is due, breaks what is overloaded, and tells whether that changed much.
    pub fn sweep(
        &mut self,
        joints: &mut [Active],
        bodies: &mut Bodies,
        (contacts, inverses): (&mut Contacts, &[Inverse]),
        sweep: u8,
        scratch: &mut Scratch,
    ) -> bool {
        let is_due = |&body: &usize| bodies.changed_in[body] > sweep || self.is_shared && sweep <= bodies.sweeps[body];
        let is_due = self.bodies.iter().any(is_due);
        if sweep > 1 && !is_due {
            return false;
        }
        let mut has_changed = is_due && self.solve(bodies, scratch);
        if has_changed && SUPPORTED_SWEEPS.contains(&sweep) {
            self.solve_with_supports(bodies, contacts, inverses, scratch);
        }
        for round in 0.. {
            let mut overloads: Vec<_> = (0..self.members.len()).filter_map(|nth| self.overload(nth, joints)).collect();
            if overloads.is_empty() {
                break;
            }
            overloads.sort_by(|a, b| b.load.total_cmp(&a.load));
            overloads.truncate(if round < SINGLE_BREAKS { 1 } else { usize::MAX });
            overloads.into_iter().for_each(|overload| self.break_joint(overload, joints, &mut bodies.velocities));
            has_changed |= self.solve(bodies, scratch);
        }
        if has_changed {
            self.bodies.iter().for_each(|&body| bodies.changed_in[body] = sweep + 1);
        }
        has_changed
    }

    /// A contact feels only the body that it touches, so sweeps take long to stop a heavy figure on a light foot. If they
    /// have not, the supports that carry the most are solved along with the joints.
    fn solve_with_supports(
        &mut self,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        inverses: &[Inverse],
        scratch: &mut Scratch,
    ) {
        let mut loaded: Vec<_> =
            self.supports.iter().map(|&it| (contacts.load(it), it)).filter(|it| it.0 > 0.0).collect();
        if loaded.is_empty() {
            return;
        }
        loaded.sort_by(|a, b| b.0.total_cmp(&a.0));
        loaded.truncate(MAX_SUPPORTS);
        let first = self.constraints.len();
        for &(_, contact) in &loaded {
            let ids = contacts.ends(contact);
            let inverses = ids.map(|body| inverses[body]);
            self.constraints
                .extend(contacts.rows(contact).map(|row| Constraint::of_contact(row, ids, bodies, inverses)));
        }
        for support in &mut self.constraints[first..] {
            support.row.compliance = SUPPORT_COMPLIANCE * support.coupling(support, &[]) as f32;
            support.row.target += support.row.compliance * support.impulse;
        }
        let before: Vec<_> = self.constraints.iter().map(|it| (it.impulse, it.residual(&bodies.velocities))).collect();
        self.is_factored = false;
        self.solve(bodies, scratch);
        self.is_factored = false;
        self.back_off(&before, &mut bodies.velocities);
        let mut impulses = self.constraints.drain(first..).map(|constraint| constraint.impulse);
        loaded.into_iter().for_each(|(_, contact)| contacts.set_impulses(contact, &mut impulses));
    }

    /// An active set that has not settled can end anywhere. This keeps only the share of the change since each row had the impulse
    /// and the residual `before` that leaves the least energy: an exact line search.
    fn back_off(&mut self, before: &[(f32, f32)], velocities: &mut [Twist]) {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for (constraint, &(impulse, residual)) in self.constraints.iter().zip(before) {
            let change = f64::from(constraint.impulse - impulse);
            slope += change * f64::from(residual);
            curvature += change * f64::from(residual - constraint.residual(velocities));
        }
        if slope >= curvature || curvature <= 0.0 {
            return;
        }
        let kept = (slope / curvature).max(0.0) as f32;
        for (constraint, &(impulse, _)) in self.constraints.iter_mut().zip(before) {
            let (less, (least, greatest)) = (impulse + (constraint.impulse - impulse) * kept, constraint.row.bounds);
            constraint.apply(velocities, less - constraint.impulse);
            (constraint.impulse, constraint.is_free) = (less, least < less && less < greatest);
        }
    }

    fn solve(&mut self, bodies: &mut Bodies, scratch: &mut Scratch) -> bool {
        let mut has_changed = false;
        for round in 0.. {
            let mut is_off = false;
            for constraint in &mut self.constraints {
                let (residual, (least, greatest)) = (constraint.residual(&bodies.velocities), constraint.row.bounds);
                let can_move = if residual > 0.0 { constraint.impulse < greatest } else { constraint.impulse > least };
                if !constraint.is_free && can_move && residual.abs() > TOLERANCE && round < FREEING_ROUNDS {
                    (constraint.is_free, self.is_factored) = (true, false);
                }
                is_off |= constraint.is_free && residual.abs() > TOLERANCE;
            }
            has_changed |= is_off;
            if round > 0 && self.is_factored {
                break;
            }
            self.find_impulses(bodies, scratch, |it| it.residual(&bodies.velocities));
            // If a row would pass its bound, the others' impulses count on that. So it alone moves, and they are solved again.
            for (&nth, &change) in self.free.iter().zip(&scratch.vector) {
                let constraint = &mut self.constraints[nth];
                let (wanted, (least, greatest)) = (constraint.impulse + change as f32, constraint.row.bounds);
                if wanted < least || wanted > greatest {
                    let impulse = wanted.clamp(least, greatest);
                    constraint.apply(&mut bodies.velocities, impulse - constraint.impulse);
                    (constraint.impulse, constraint.is_free, self.is_factored) = (impulse, false, false);
                }
            }
            for (&nth, &change) in self.free.iter().zip(&scratch.vector).filter(|_| self.is_factored) {
                self.constraints[nth].impulse += change as f32;
                self.constraints[nth].apply(&mut bodies.velocities, change as f32);
            }
        }
        has_changed
    }

    /// The linear impulse that a joint gives its second body in this substep, and the angular one besides.
    fn impulses(&self, member: &Member) -> [Vec3; 2] {
        self.constraints[member.rows.clone()].iter().fold([Vec3::ZERO; 2], |[linear, angular], it| {
            let torque = if it.row.linear == Vec3::ZERO { it.axis } else { Vec3::ZERO };
            [linear + it.row.linear * it.impulse, angular + torque * it.impulse]
        })
    }

    /// Whether a member is past its limit for the step.
    fn overload(&self, member: usize, joints: &[Active]) -> Option<Overload> {
        let Active { joint, given, broke_at } = &joints[self.members[member].joint];
        if broke_at.is_some() || joint.max_force.min(joint.max_torque) == f32::INFINITY {
            return None;
        }
        let (now, limits) =
            (self.impulses(&self.members[member]), [joint.max_force, joint.max_torque].map(|it| it * self.dt));
        let needed = [0, 1].map(|kind| (given[kind] + now[kind]).length());
        let share = |kind: usize| {
            if needed[kind] > limits[kind] {
                (limits[kind] - given[kind].length()).max(0.0) / now[kind].length()
            } else {
                1.0
            }
        };
        let (share, load) = (share(0).min(share(1)).min(1.0), (needed[0] / limits[0]).max(needed[1] / limits[1]));
        (load > 1.0).then_some(Overload { member, load, share, needed })
    }

    /// The joint gives what it still can, and nothing after this substep.
    fn break_joint(
        &mut self,
        Overload { member: nth, share, needed, .. }: Overload,
        joints: &mut [Active],
        velocities: &mut [Twist],
    ) {
        joints[self.members[nth].joint].broke_at = Some(needed);
        for constraint in &mut self.constraints[self.members[nth].rows.clone()] {
            let impulse = constraint.impulse * share;
            constraint.apply(velocities, impulse - constraint.impulse);
            (constraint.impulse, constraint.row.bounds, constraint.is_free) = (impulse, (impulse, impulse), false);
        }
        self.is_factored = false;
    }

    pub fn end_substep(&self, joints: &mut [Active], bodies: &Bodies, h: f32) {
        for member in self.members.iter().filter(|member| !member.rows.is_empty()) {
            let (Active { joint, given, .. }, [linear, angular]) = (&mut joints[member.joint], self.impulses(member));
            *given = [given[0] + linear, given[1] + angular];
            joint.state.impulses = [0.0; SLOTS];
            for constraint in &self.constraints[member.rows.clone()] {
                joint.state.impulses[usize::from(constraint.row.slot)] = constraint.impulse;
            }
            let velocities = joint.bodies.map(|body| bodies.true_velocity(body.get()));
            let speed = member.axial.speed(velocities.each_ref()) - member.axial.target;
            joint.state.speed = speed;
            let length = joint.state.position;
            joint.state.position = match joint.kind {
                JointKind::Rod | JointKind::Rope if joint.motor.is_some() => {
                    // A winch takes in no more than its load has come. A rope pays out whether or not the load follows.
                    let (wound, is_rope) = (rows::winch_step(joint, h), joint.kind == JointKind::Rope);
                    let come = if is_rope { (member.distance - length).min(0.0) } else { 0.0 } + speed * h;
                    let step = if is_rope && wound > 0.0 { wound } else { come.clamp(wound.min(0.0), wound.max(0.0)) };
                    // On a long rope a slow step is less than the rounding of the length, so it is summed as Kahan does.
                    let step = step + joint.state.remainder;
                    joint.state.remainder = step - ((length + step) - length);
                    length + step
                }
                JointKind::Hinge | JointKind::Slider | JointKind::Ball { .. } | JointKind::Wheel { .. } => {
                    length + speed * h
                }
                _ => length,
            };
        }
    }
}
