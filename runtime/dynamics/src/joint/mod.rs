//! Joints, with their limits and motors. Each group of joined bodies is solved directly, so it is stiff at any ratio of
//! masses.

mod constraint;
mod envelope;
mod group;
mod partition;
mod rows;
mod tension;

use glam::{DMat3, DVec3, Mat3, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::body::{BodyState, Twist};
use crate::contact::Contacts;
use crate::solver::Bodies;
use crate::{BodyIndex, Settings};
pub(crate) use constraint::Constraint;
pub(crate) use envelope::Envelope;
use group::Group;
use tension::Tension;

/// Rows that one joint can have. Each has its own slot.
const SLOTS: usize = 10;

/// The sweeps that a tyre's contacts get. What they leave undone is made up over the next substeps, so the tyre gives as a
/// spring of as many times its mass over the square of the substep: about 8 MN/m at 20 kg, which is still far stiffer than rubber.
const TYRE_SWEEPS: u8 = 3;
/// A wheel on a body that is more than this many times as heavy would be too soft, and is solved as any other body.
const MAX_TYRE_LOAD: f32 = 500.0;

/// What a joint allows. The axis is X of its frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// No motion.
    Fixed,
    /// Turning about the axis.
    Hinge,
    /// Sliding along the axis.
    Slider,
    /// Turning any way, with the two axes at most `swing` apart. Limits and a motor act on the twist.
    Ball {
        /// The greatest angle between the two axes, rad.
        swing: Option<f32>,
    },
    /// Turning about the axis, and sliding along Y of the first frame against a spring. Limits act on the sliding, and
    /// a motor on the turning.
    Wheel {
        /// N/m.
        stiffness: f32,
        /// N·s/m.
        damping: f32,
    },
    /// Any motion that keeps the anchors at their length, or within the limits if there is no motor.
    Rod,
    /// Any motion that keeps the anchors within their length.
    Rope,
    /// Any motion, with a pull toward the length.
    Spring {
        /// N/m.
        stiffness: f32,
        /// N·s/m.
        damping: f32,
    },
}

/// Drives a joint's angle, offset or length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// The speed to keep. With a target, the fastest that it goes there; for an angle or an offset, 0 is no limit.
    pub speed: f32,
    /// Where to go and stay.
    pub target: Option<f32>,
    /// The most force or torque that it gives.
    pub max_force: f32,
    /// With a stiffness and a damping, it pulls an angle or an offset as a spring does. With none it holds exactly.
    pub spring: Option<(f32, f32)>,
}

/// What a joint carries from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JointState {
    /// A hinge's angle or a ball joint's twist, which do not wrap; a slider's offset; or the length of the others.
    pub position: f32,
    /// What rounding has kept out of a winch's length so far.
    pub remainder: f32,
    /// How fast its motor's greatest force changes its speed, or 0 if that has not been needed yet.
    pub acceleration: f32,
    /// How fast its position changed in the last substep.
    pub speed: f32,
    /// The impulse of each row in the last substep.
    pub impulses: [f32; SLOTS],
}

/// A joint between two bodies.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The two bodies.
    pub bodies: [BodyIndex; 2],
    /// The anchor on each, from its centre of mass and in its own frame.
    pub anchors: [Vec3; 2],
    /// The joint's frame in that of each body.
    pub frames: [Quat; 2],
    /// What it allows.
    pub kind: JointKind,
    /// The least and the greatest position.
    pub limits: Option<(f32, f32)>,
    /// What drives it.
    pub motor: Option<Motor>,
    /// The force that breaks it. It gives no more than this over a step.
    pub max_force: f32,
    /// The torque that breaks it. It gives no more than this over a step.
    pub max_torque: f32,
    /// As the last step left it.
    pub state: JointState,
}

/// What a joint did to its second body over a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointLoad {
    /// The mean force, at that body's anchor.
    pub force: Vec3,
    /// The mean torque, besides that of the force.
    pub torque: Vec3,
    /// If it broke: the force and the torque that holding would have taken.
    pub broke_at: Option<(f32, f32)>,
}

/// A joint in the middle of a step.
struct Active {
    joint: Joint,
    /// The linear and the angular impulse that it has given.
    given: [Vec3; 2],
    /// The linear and the angular impulse that it would have had to give.
    broke_at: Option<[f32; 2]>,
}

/// The inverse mass and inertia of a joined body in one substep.
#[derive(Clone, Copy)]
pub(crate) struct Inverse {
    mass: Vec3,
    inertia: Mat3,
}

impl Inverse {
    const ZERO: Inverse = Inverse { mass: Vec3::ZERO, inertia: Mat3::ZERO };

    /// As contacts take it.
    pub fn of(state: &BodyState) -> Inverse {
        Inverse { mass: state.inverse_mass, inertia: state.inverse_inertia }
    }

    /// Six velocities, each linear and angular, whose outer products add up to this: the columns of its Cholesky factor.
    fn roots(&self) -> [[DVec3; 2]; 6] {
        let (mut roots, mut rest) = ([[DVec3::ZERO; 2]; 6], self.inertia.as_dmat3());
        for axis in 0..3 {
            roots[axis][0][axis] = f64::from(self.mass[axis]).sqrt();
            let column = rest.col(axis);
            // An axis may be locked.
            if column[axis] > 1e-7 * f64::from(self.inertia.col(axis)[axis]) {
                let root = column / column[axis].sqrt();
                (roots[3 + axis][1], rest) =
                    (root, rest - DMat3::from_cols(root * root.x, root * root.y, root * root.z));
            }
        }
        roots
    }
}

#[derive(Default)]
pub(crate) struct Joints {
    joints: Vec<Active>,
    /// Only the first `count` are in use. The rest keep their memory.
    groups: Vec<Group>,
    count: usize,
    /// The bodies that have a joint.
    joined: Vec<usize>,
    /// By body.
    inverses: Vec<Inverse>,
    tensions: Vec<Tension>,
    around: Vec<(Vec3A, f32)>,
    /// By body: whether it has a contact.
    is_touched: Vec<bool>,
    scratch: group::Scratch,
}

impl Joints {
    pub fn clear(&mut self) {
        self.joints.clear();
    }

    pub fn add(&mut self, joint: Joint) {
        self.joints.push(Active { joint, given: [Vec3::ZERO; 2], broke_at: None });
    }

    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        self.joints.iter().map(|active| active.joint.bodies.map(BodyIndex::get))
    }

    /// Whether a body has a joint, once they are prepared.
    pub fn has(&self, body: usize) -> bool {
        self.joined.binary_search(&body).is_ok()
    }

    /// Follows the bodies to their `places`.
    pub fn renumber(&mut self, places: &[BodyIndex]) {
        self.joints.iter_mut().for_each(|it| it.joint.bodies = it.joint.bodies.map(|body| places[body.get()]));
    }

    pub fn prepare(&mut self, bodies: &mut Bodies, contacts: &Contacts, h: f32) {
        self.joined = self.pairs().flatten().collect();
        self.joined.sort_unstable();
        self.joined.dedup();
        self.count = 0;
        if !self.joints.is_empty() {
            self.inverses.resize(bodies.states.len(), Inverse::ZERO);
            self.tensions.resize(bodies.states.len(), Tension::NONE);
            self.is_touched.clear();
            self.is_touched.resize(bodies.states.len(), false);
            self.measure_tensions(bodies);
            contacts.pairs().flatten().for_each(|body| self.is_touched[body] = true);
            for &body in &self.joined {
                if !bodies.is_dynamic(body) {
                    continue;
                }
                let state = &mut bodies.states[body];
                let (Inverse { mass, inertia }, _) = self.tensions[body].stiffen(state, h);
                (state.inverse_mass, state.inverse_inertia) = (mass, inertia);
                // With no contact, it has its true inertia in each substep.
                state.long_axis = state.long_axis.filter(|_| self.is_touched[body]);
            }
            for Active { joint, .. } in self.joints.iter().filter(|it| matches!(it.joint.kind, JointKind::Wheel { .. }))
            {
                let [chassis, tyre] = joint.bodies.map(|body| bodies.states[body.get()].inverse_mass.x);
                if tyre < MAX_TYRE_LOAD * chassis {
                    bodies.sweeps[joint.bodies[1].get()] = bodies.sweeps[joint.bodies[1].get()].min(TYRE_SWEEPS);
                }
            }
            self.count = partition::partition(&self.joints, bodies, &mut self.groups);
            partition::find_supports(contacts, bodies, &mut self.groups[..self.count]);
            for group in &mut self.groups[..self.count] {
                group.is_touched = group.bodies.iter().any(|&body| self.is_touched[body]);
            }
        }
    }

    /// Makes the rows for the poses that the bodies have now, and removes the errors of the last substep.
    pub fn begin_substep(&mut self, bodies: &mut Bodies, settings: &Settings) {
        self.measure_tensions(bodies);
        for &body in &self.joined {
            let (state, spin) = (&bodies.states[body], &mut bodies.velocities[body].angular);
            let (inverse, damping) = self.tensions[body].stiffen(state, settings.substep());
            // A body's contacts and its joints must agree on its inertia, or sweeps between the two would make energy.
            self.inverses[body] = if self.is_touched[body] { Inverse::of(state) } else { inverse };
            *spin = damping.map_or(*spin, |damping| state.unswung(damping * state.swung((*spin).into())).into());
        }
        let whole = self.joints.iter().filter(|active| active.broke_at.is_none()).map(|active| &active.joint);
        tension::damp_flutter(whole, (&self.joined, &self.inverses), bodies, &mut self.around);
        for group in &mut self.groups[..self.count] {
            group.begin_substep(&mut self.joints, bodies, &self.inverses, settings, &mut self.scratch);
        }
    }

    /// A body with a contact keeps what it had as the step began, since the contact has taken its inertia from that.
    fn measure_tensions(&mut self, bodies: &Bodies) {
        let is_free = |body: usize| !self.is_touched[body];
        self.joined.iter().filter(|&&body| is_free(body)).for_each(|&body| self.tensions[body] = Tension::NONE);
        for Active { joint, .. } in self.joints.iter().filter(|active| active.broke_at.is_none()) {
            for side in (0..2).filter(|&side| is_free(joint.bodies[side].get())) {
                self.tensions[joint.bodies[side].get()].add(joint, side, &bodies.states);
            }
        }
    }

    pub fn warm_start(&mut self, bodies: &mut Bodies) {
        self.groups[..self.count].iter().for_each(|group| group.warm_start(&mut bodies.velocities));
    }

    /// Solves each group that has a body which has changed. Tells whether any changed by much.
    pub fn sweep(&mut self, bodies: &mut Bodies, contacts: &mut Contacts, sweep: u8) -> bool {
        let mut has_changed = false;
        for group in self.groups[..self.count].iter_mut() {
            has_changed |= group.sweep(&mut self.joints, bodies, (contacts, &self.inverses), sweep, &mut self.scratch);
        }
        has_changed
    }

    pub fn reconcile(&mut self, bodies: &mut Bodies, h: f32, is_first: bool) {
        for group in &mut self.groups[..self.count] {
            group.reconcile(&self.joints, bodies, &self.inverses, (h, is_first), &mut self.scratch);
            if is_first {
                group.weigh_servos(&mut self.joints, bodies, &mut self.scratch);
            }
        }
    }

    pub fn project(&mut self, bodies: &Bodies, twists: &mut [Twist]) {
        self.groups[..self.count].iter_mut().for_each(|group| group.project(bodies, twists, &mut self.scratch));
    }

    pub fn rescale(&mut self, bodies: &mut Bodies, factors: &[f32]) {
        self.groups[..self.count].iter_mut().for_each(|group| group.rescale(bodies, factors));
    }

    pub fn end_substep(&mut self, bodies: &Bodies, h: f32) {
        self.groups[..self.count].iter().for_each(|group| group.end_substep(&mut self.joints, bodies, h));
    }

    /// Ends a step: brings the positions up to date of the joints that have nothing to push.
    pub fn follow_idle(&mut self, bodies: &Bodies, h: f32) {
        let is_idle = |it: &&mut Active| it.joint.bodies.iter().all(|body| !bodies.is_dynamic(body.get()));
        for Active { joint, .. } in self.joints.iter_mut().filter(is_idle) {
            rows::build(joint, &rows::Geometry::new(joint, bodies, h), &self.inverses, &mut Vec::new());
        }
    }

    pub fn result(&self, joint: usize, dt: f32) -> (JointLoad, JointState) {
        let Active { joint, given, broke_at } = &self.joints[joint];
        let broke_at = broke_at.map(|[linear, angular]| (linear / dt, angular / dt));
        (JointLoad { force: given[0] / dt, torque: given[1] / dt, broke_at }, joint.state)
    }
}
