//! Giving the step to the solver, and writing what comes of it back to the rows.

use bevy::math::Vec3;
use sunder_core::Pose;
use sunder_dynamics::{self as dynamics, BodyIndex, JointLoad, Settings, Solver};
use sunder_world::ext::*;
use sunder_world::{BodyId, DT, JointId, Transaction, World, capped};

use super::{Contact, Kind, Motion, Proxy};
use crate::{limits, threads};

/// The solver applies no restitution to what closes more slowly, m/s.
pub(crate) const RESTITUTION_THRESHOLD: f32 = 1.0;

/// The step that is being solved, or the last one.
#[derive(Default)]
pub(crate) struct Solve {
    pub solver: Solver,
    /// The place of each of the solver's contacts among the step's, in order.
    contacts: Vec<u32>,
    /// The rows that changed within the step, each with the body that it was matter of as the step began, and how far hits have
    /// moved that.
    carried: Vec<(BodyId, BodyId, Vec3)>,
    /// What each joint did in the step, and where it is.
    pub joint_loads: Vec<(JointId, JointLoad, f32)>,
}

impl Solve {
    /// How many contacts the solver was given.
    pub fn contact_count(&self) -> usize {
        self.contacts.len()
    }
}

/// What water does to a body.
#[derive(Clone, Copy)]
pub(crate) struct Immersion {
    /// The water that moves along with it, kg. It adds as much to its inertia, in proportion.
    pub added_mass: f32,
    pub force: Vec3,
    pub angular_acceleration: Vec3,
}

impl Immersion {
    fn apply(&self, body: dynamics::Body) -> dynamics::Body {
        let share = 1.0 / (1.0 + self.added_mass * body.inverse_mass.x);
        let turn = capped(self.angular_acceleration, limits::SPIN / DT);
        dynamics::Body {
            inverse_mass: body.inverse_mass * share,
            inverse_inertia: body.inverse_inertia * share,
            acceleration: capped(
                (body.acceleration + self.force * body.inverse_mass) * share,
                2.0 * limits::SPEED / DT,
            ),
            angular_acceleration: body.angular_acceleration * share + turn,
            ..body
        }
    }
}

/// Where a body is, and how it moves.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub pose: Pose,
    pub center: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

impl State {
    fn of(body: &Proxy, shift: Vec3) -> State {
        State {
            pose: Pose::at(shift) * body.pose,
            center: body.center + shift,
            velocity: body.velocity,
            spin: body.spin,
        }
    }

    fn is_sane(&self) -> bool {
        let finite = self.pose.rotation.is_finite() && self.velocity.is_finite() && self.spin.is_finite();
        finite && self.pose.position.abs().cmplt(Vec3::splat(limits::EXTENT)).all()
    }
}

impl Motion {
    /// Takes the velocities that contact hits have left. A row that they changed is still matter of the body that it was
    /// part of for the rest of the step, and takes whatever the solver does to that.
    pub fn follow_hits(&mut self, world: &World) {
        self.solve.carried.clear();
        let shift = |body: &Proxy| world[body.id].pose().position - body.pose.position;
        for (id, row) in
            world.dirty_bodies().filter(|&id| world.alive(id) && !world.is_guest(id)).map(|id| (id, &world[id]))
        {
            if let Some(body) = self.bodies.get_mut(id).filter(|body| body.kind == Kind::Dynamic) {
                (body.velocity, body.spin) = (row.velocity_at(body.center + shift(body)), row.spin());
            }
            let mut line = std::iter::successors(Some(id), |&id| world.body(id)?.parent());
            let root = line.find_map(|id| self.bodies.get(id)).filter(|root| root.is_awake && world.alive(root.id));
            self.solve.carried.extend(root.map(|root| (id, root.id, shift(root))));
        }
    }

    /// Gives the solver the step's bodies, contacts and joints. `guest` gives each of a game's bodies, with its dominance.
    pub fn begin_solve(
        &mut self,
        world: &World,
        substeps: u32,
        guest: impl Fn(BodyId) -> Option<(dynamics::Body, i16)>,
    ) {
        let Motion { solve: Solve { solver, contacts: places, .. }, bodies, accelerations, gravity, .. } = self;
        // The last step's count is a good guess, and the result does not depend on it.
        let is_parallel = threads::count() > 1 && dynamics::is_worth_threads(places.len());
        solver.begin(Settings {
            dt: DT,
            substeps,
            restitution_threshold: RESTITUTION_THRESHOLD,
            is_parallel,
            ..Settings::default()
        });
        let mut immersions = self.immersions.iter().peekable();
        for &id in &self.awake {
            let body = &mut bodies[id];
            let (center, rotation, velocity, spin) = (body.center, body.pose.rotation, body.velocity, body.spin);
            let kinematic = dynamics::Body { center, rotation, velocity, spin, ..Default::default() };
            let (input, dominance) = match body.kind {
                _ if body.guest.is_some() => guest(id).unwrap_or((kinematic, i16::MAX)),
                Kind::Dynamic => {
                    let (acceleration, angular_acceleration) = accelerations.get(&id).copied().unwrap_or_default();
                    let (inverse_mass, inverse_inertia) = (Vec3::splat(body.inverse_mass), body.inverse_inertia);
                    let (acceleration, drag) = (acceleration + *gravity, body.drag);
                    (
                        dynamics::Body {
                            inverse_mass,
                            inverse_inertia,
                            acceleration,
                            angular_acceleration,
                            drag,
                            ..kinematic
                        },
                        0,
                    )
                }
                _ => (kinematic, i16::MAX),
            };
            let input = immersions.next_if(|it| it.0 == id).map_or(input, |it| it.1.apply(input));
            (body.index, body.dominance) = (solver.add_body(input), dominance);
        }
        let (all, bodies) = (&self.contacts, &*bodies);
        let dominance = |body: &Proxy| if body.is_awake { body.dominance } else { i16::MAX };
        let is_solved = |it: &Contact| it.is_enabled && it.bodies().iter().any(|&id| dominance(&bodies[id]) < i16::MAX);
        *places = threads::collect(all, |first, contacts, places| {
            places.extend((first as u32..).zip(contacts).filter(|(_, it)| is_solved(it)).map(|(nth, _)| nth));
        });
        let input = |nth: usize| {
            let contact = &all[places[nth] as usize];
            let [a, b] = contact.bodies().map(|id| &bodies[id]);
            let [first, second] = [a, b].map(dominance);
            dynamics::Contact {
                bodies: [a.index, b.index],
                pushes: [first <= second, second <= first],
                // A body is pushed where the other will meet it.
                centers: [0, 1].map(|side| [a, b][side].center - contact.origin - contact.manifold.lead(side)),
                normal: contact.normal,
                points: [0, 1, 2, 3]
                    .map(|it| dynamics::ContactPoint { position: contact.arms[it], separation: contact.gaps[it] }),
                count: contact.count.into(),
                friction: contact.surface.friction,
                rolling_resistance: contact.surface.rolling_friction,
                restitution: contact.surface.restitution,
                is_round: contact.is_round && contact.count == 1,
                surface_velocity: contact.surface_velocity,
                max_impulse: contact.limit,
                warm_start: contact.held,
            }
        };
        threads::run(is_parallel, || solver.set_contacts(places.len(), input));
        self.joints.add_to(solver, world, bodies);
    }

    /// Runs part of the solve, on the threads that it may use.
    pub fn run_solver(&mut self, work: impl FnOnce(&mut Solver) + Send) {
        let solver = &mut self.solve.solver;
        threads::run(solver.settings().is_parallel, || work(solver));
    }

    /// Reads what the contacts and the joints have given. No body has moved yet.
    pub fn read_impulses(&mut self, world: &World) {
        let Solve { solver, contacts: places, joint_loads, .. } = &mut self.solve;
        let mut numbers = vec![None; self.contacts.len()];
        (0..).zip(&*places).for_each(|(nth, &place): (u32, _)| numbers[place as usize] = Some(nth));
        threads::for_each(&mut self.contacts, |(place, contact)| {
            (contact.given, contact.held) =
                numbers[place].map(|nth| solver.contact_impulses(nth as usize)).unwrap_or_default();
            contact.last_impulse = contact.given.total();
        });
        *joint_loads = self.joints.read(solver, world);
    }

    /// Moves the bodies. Gives those that have left the world, or whose motion is no longer a number.
    pub fn move_bodies(&mut self, world: &mut Transaction) -> Vec<BodyId> {
        let before: Vec<_> =
            self.solve.carried.iter().map(|&(_, root, shift)| State::of(&self.bodies[root], shift)).collect();
        let end = |body: &Proxy| {
            let dynamics::Motion { translation, turn, velocity, spin } = self.solve.solver.motion(body.index);
            let rotation = (turn * body.pose.rotation).normalize();
            let swing = body.pose.rotation * body.local_center - rotation * body.local_center;
            let pose = Pose::new(body.pose.position + (translation + swing + body.lift), rotation);
            State { pose, center: pose.point(body.local_center), velocity, spin }
        };
        let mut ends = threads::collect(&self.awake, |_, awake, ends| ends.extend(self.bodies.each(awake).map(end)));
        let mut lost = Vec::new();
        self.stop_deflected(world, &mut ends);
        for (&id, end) in self.awake.iter().zip(ends) {
            let body = &mut self.bodies[id];
            (body.index, body.lift) = (BodyIndex::STATIC, Vec3::ZERO);
            if body.guest.is_some() || !world.alive(id) {
                continue;
            }
            world.write_asleep(id, false);
            if !end.is_sane() {
                lost.push(id);
                continue;
            }
            (body.pose, body.center, body.velocity, body.spin) = (end.pose, end.center, end.velocity, end.spin);
            if end.velocity.length_squared() > limits::SPEED.powi(2) || end.spin.length_squared() > limits::SPIN.powi(2)
            {
                (body.velocity, body.spin) = (capped(end.velocity, limits::SPEED), capped(end.spin, limits::SPIN));
            }
            if !world[id].dirty().any() {
                world.write_motion(id, body.pose, body.velocity, body.spin);
                if world[id].ghost().is_some_and(|last| last + 2 <= world.tick()) {
                    world.set_ghost(id, None);
                }
            }
        }
        for (&(id, root, shift), before) in self.solve.carried.iter().zip(before) {
            carry(world, id, before, State::of(&self.bodies[root], shift));
        }
        lost
    }
}

/// Does to a row what the step did to the body that it was part of. Its own velocity does not turn with that, which would
/// sling it around a piece that a hit has set spinning.
fn carry(world: &mut Transaction, id: BodyId, before: State, after: State) {
    let (body, more_spin) = (&world[id], after.spin - before.spin);
    let mut pose = after.pose * (before.pose.inverse() * body.pose());
    pose.rotation = pose.rotation.normalize();
    let gain = after.velocity - before.velocity + more_spin.cross(body.center() - before.center);
    world.write_motion(id, pose, body.velocity() + gain, body.spin() + more_spin);
}
