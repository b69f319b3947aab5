//! One step: what is added to it, and the order in which it is solved.

use glam::Vec3A;
use rayon::prelude::*;

use crate::body::{BodyState, Twist};
use crate::columns::{Column, find_columns};
use crate::contact::{Contacts, Pass};
use crate::energy::limit_bounces;
use crate::islands::Islands;
use crate::joint::Joints;
use crate::mass_scaling::scale_masses;
use crate::sweeps::{self, MOST_SWEEPS};
use crate::{Body, BodyIndex, Contact, ContactImpulses, Joint, JointLoad, JointState, Motion, regions};

/// The least sweeps of the passes that end a step.
const FINAL_SWEEPS: u8 = 3;
/// Bodies that one thread takes at a time, at least.
const BODIES_PER_TASK: usize = 256;

/// What holds for a whole step.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The length of the step, s.
    pub dt: f32,
    /// How many substeps it has.
    pub substeps: u32,
    /// What closes more slowly does not bounce, m/s.
    pub restitution_threshold: f32,
    /// The overlap that is left between bodies at rest, m.
    pub slop: f32,
    /// The fastest that overlapping bodies are moved apart, m/s.
    pub max_separation_speed: f32,
    /// Whether to use the threads of the caller's rayon pool. It does not change the result.
    pub is_parallel: bool,
    /// Whether to use the processor's widest vectors. It does not change the result.
    pub is_vectorized: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            dt: 1.0 / 60.0,
            substeps: 6,
            restitution_threshold: 1.0,
            slop: 2e-4,
            max_separation_speed: 3.0,
            is_parallel: false,
            is_vectorized: true,
        }
    }
}

impl Settings {
    pub(crate) fn substep(&self) -> f32 {
        self.dt / self.substeps as f32
    }
}

/// The bodies of a step, in the arrays that constraints read and write.
#[derive(Default)]
pub(crate) struct Bodies {
    pub states: Vec<BodyState>,
    pub velocities: Vec<Twist>,
    pub accelerations: Vec<Twist>,
    /// The share of each body's velocity that a substep of drag leaves.
    retained: Vec<f32>,
    /// Each body's inverse mass, and the diagonal of its inverse inertia.
    pub inverse_diagonals: Vec<Twist>,
    /// As the angular part: the yz, zx and xy of its inverse inertia.
    pub inverse_products: Vec<Twist>,
    /// The sum of each body's displacements so far, from which separations follow to first order.
    pub displacements: Vec<Twist>,
    /// The first body of each body's island, or 0 if it is not dynamic.
    pub islands: Vec<u32>,
    /// The most sweeps that each body's island gets.
    pub sweeps: Vec<u8>,
    /// The last sweep of this pass, counted from 1, that changed each body's velocity by much.
    pub changed_in: Vec<u8>,
}

impl Bodies {
    /// Whether impulses change a body's velocity. It is known once the step is prepared.
    #[inline]
    pub fn is_dynamic(&self, body: usize) -> bool {
        self.sweeps[body] > 0
    }

    /// Starts from some bodies, in their order.
    fn fill(&mut self, inputs: &[Body], order: &[u32], settings: &Settings) {
        let (body, h) = (|&nth: &u32| &inputs[nth as usize], settings.substep());
        let bodies = order.iter().map(body);
        let twist = |linear: glam::Vec3, angular: glam::Vec3| Twist { linear: linear.into(), angular: angular.into() };
        if settings.is_parallel {
            order
                .par_iter()
                .with_min_len(BODIES_PER_TASK)
                .map(|nth| BodyState::new(*body(nth)))
                .collect_into_vec(&mut self.states);
        } else {
            refill(&mut self.states, bodies.clone().map(|body| BodyState::new(*body)));
        }
        refill(&mut self.velocities, bodies.clone().map(|body| twist(body.velocity, body.spin)));
        refill(&mut self.accelerations, bodies.clone().map(|it| twist(it.acceleration, it.angular_acceleration)));
        refill(&mut self.retained, bodies.clone().map(|body| 1.0 / (1.0 + body.drag * h)));
        refill(&mut self.displacements, bodies.map(|_| Twist::default()));
        self.changed_in.resize(self.states.len(), 0);
    }

    /// Packs the inverse masses and inertias, once the joints have set them.
    fn pack_inverses(&mut self) {
        let inertias = || self.states.iter().map(|state| (state.inverse_mass.into(), state.inverse_inertia));
        let diagonals = inertias().map(|(linear, inertia)| Twist { linear, angular: inertia.diagonal().into() });
        refill(&mut self.inverse_diagonals, diagonals);
        let products = |it: glam::Mat3| Vec3A::new(it.y_axis.z, it.z_axis.x, it.x_axis.y);
        refill(&mut self.inverse_products, inertias().map(|(linear, it)| Twist { linear, angular: products(it) }));
    }

    /// Moves each body through a substep.
    fn advance(&mut self, settings: &Settings) {
        let (Bodies { states, velocities, displacements, .. }, h) = (self, settings.substep());
        let advance = |((state, velocity), displacement): ((&mut BodyState, &mut Twist), &mut Twist)| {
            displacement.add_scaled(velocity, h);
            velocity.angular = state.advance(velocity.linear.into(), velocity.angular.into(), h).into();
        };
        if settings.is_parallel {
            states.par_iter_mut().zip(velocities).zip(displacements).with_min_len(BODIES_PER_TASK).for_each(advance);
        } else {
            states.iter_mut().zip(velocities).zip(displacements).for_each(advance);
        }
    }

    /// A body's velocity, with its spin as it is in the world.
    #[inline]
    pub fn true_velocity(&self, body: usize) -> Twist {
        let velocity = self.velocities[body];
        Twist { angular: self.states[body].swung(velocity.angular.into()).into(), ..velocity }
    }

    /// Moves a body by a multiple of a twist, without changing its velocity.
    pub fn displace(&mut self, body: usize, by: &Twist, scale: f32) {
        self.states[body].displace((by.linear * scale).into(), (by.angular * scale).into());
        self.displacements[body].add_scaled(by, scale);
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}

/// Solves one step after another, and keeps its memory between them.
///
/// Call [`begin`](Self::begin), add the bodies and then the constraints, and call [`solve`](Self::solve). A caller that
/// must act between substeps calls the three parts of that itself. Constraints are solved in the order of adding.
#[derive(Default)]
pub struct Solver {
    settings: Settings,
    /// The bodies as they were added, and the place of each among `bodies`.
    inputs: Vec<Body>,
    places: Vec<BodyIndex>,
    bodies: Bodies,
    contacts: Contacts,
    joints: Joints,
    columns: Vec<Column>,
    islands: Islands,
    /// By body: what the warm start does to its velocity, and at the end of a step how it is moved out of its overlaps.
    twists: Vec<Twist>,
    /// Whether the next substep is the first of its step.
    is_first: bool,
}

impl Solver {
    /// Forgets the last step, and starts one that has only [`BodyIndex::STATIC`].
    pub fn begin(&mut self, settings: Settings) {
        (self.settings, self.is_first) = (settings, true);
        self.inputs.clear();
        self.contacts.clear();
        self.joints.clear();
        self.add_body(Body::default());
    }

    /// Adds a body.
    #[inline]
    pub fn add_body(&mut self, body: Body) -> BodyIndex {
        self.inputs.push(body);
        BodyIndex(self.inputs.len() as u32 - 1)
    }

    /// What the step was begun with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Gives the step its contacts, each between two different bodies. `contact` makes one from its number.
    pub fn set_contacts(&mut self, count: usize, contact: impl Fn(usize) -> Contact + Sync) {
        self.contacts.clear();
        self.contacts.set(count, self.settings.is_parallel, contact);
    }

    /// Adds a joint between two different bodies. Joints are numbered from 0 as they are added.
    pub fn add_joint(&mut self, joint: Joint) {
        self.joints.add(joint);
    }

    /// Takes the whole step.
    pub fn solve(&mut self) {
        self.prepare();
        (0..self.settings.substeps).for_each(|_| self.substep());
        self.finish();
    }

    /// Numbers the bodies cell by cell, each cell after a static body of its own.
    fn divide(&mut self) {
        let Solver { settings, inputs, places, bodies, contacts, joints, .. } = self;
        let (mut cells, mut degrees) = (Vec::new(), vec![0u32; inputs.len()]);
        contacts.pairs().flatten().for_each(|body| degrees[body] += 1);
        let weights: Vec<_> = inputs.iter().zip(degrees).map(|(body, degree)| (body.center, degree as f32)).collect();
        let weigh = |body: u32| weights[body as usize];
        let count = regions::cell_count(contacts.pairs().len());
        regions::divide((1..inputs.len() as u32).collect(), count, &weigh, &mut cells);
        let (mut order, mut starts) = (Vec::with_capacity(inputs.len() + count), Vec::new());
        for cell in cells {
            starts.push(order.len());
            order.push(0);
            order.extend(cell);
        }
        starts.push(order.len());
        places.resize(inputs.len(), BodyIndex::STATIC);
        (0..).zip(&order).filter(|it| *it.1 != 0).for_each(|(place, &body)| places[body as usize] = BodyIndex(place));
        bodies.fill(inputs, &order, settings);
        contacts.divide(places, &starts);
        joints.renumber(places);
    }

    /// Packs the constraints, once all have been added.
    pub fn prepare(&mut self) {
        self.divide();
        let Solver { settings, bodies, contacts, joints, islands, twists, .. } = self;
        let count = bodies.states.len();
        let is_dynamic: Vec<_> = bodies.states.iter().map(BodyState::is_dynamic).collect();
        islands.reset(count);
        for [a, b] in contacts.pairs().chain(joints.pairs()) {
            match [is_dynamic[a], is_dynamic[b]] {
                [true, true] => islands.connect(a, b),
                [true, false] => islands.connect(a, a),
                [false, true] => islands.connect(b, b),
                [false, false] => {}
            }
        }
        bodies.islands.clear();
        bodies.islands.extend((0..count).map(|body| if is_dynamic[body] { islands.root(body) as u32 } else { 0 }));
        let mut has_joint = vec![false; count];
        joints.pairs().flatten().for_each(|body| has_joint[body] = true);
        sweeps::allot(bodies, islands, |body| has_joint[body]);
        twists.resize(count, Twist::default());
        joints.prepare(bodies, contacts, settings.substep());
        scale_masses(bodies, contacts, |body| !joints.has(body), settings.substep());
        bodies.pack_inverses();
        contacts.prepare(bodies, twists, settings);
        self.columns = find_columns(contacts, bodies, settings.slop);
    }

    /// Advances by one substep.
    pub fn substep(&mut self) {
        let Solver { settings, bodies, contacts, joints, columns, is_first, twists, .. } = self;
        let h = settings.substep();
        joints.begin_substep(bodies, settings);
        let pulls = bodies.accelerations.iter().zip(&bodies.retained);
        for (velocity, (acceleration, &retained)) in bodies.velocities.iter_mut().zip(pulls) {
            velocity.add_scaled(acceleration, h);
            *velocity = velocity.scaled(retained);
        }
        joints.warm_start(bodies);
        contacts.warm_start(bodies, twists, *is_first);

        // Joints go first and last, so that contacts see whole assemblies, and joints end exact.
        bodies.changed_in.fill(0);
        joints.reconcile(bodies, h, std::mem::take(is_first));
        joints.project(bodies, twists);
        let factors = contacts.rescale(bodies, twists);
        joints.rescale(bodies, factors);
        for sweep in 1..=MOST_SWEEPS {
            let has_changed = contacts.sweep(&mut bodies.velocities, &mut bodies.changed_in, sweep, Pass::Velocity, 0);
            columns
                .iter_mut()
                .for_each(|it| it.sweep(contacts, &mut bodies.velocities, &bodies.changed_in, sweep, Pass::Velocity));
            if !(joints.sweep(bodies, contacts, sweep) | has_changed) {
                break;
            }
        }
        joints.end_substep(bodies, h);
        bodies.advance(settings);
    }

    /// Ends the step: bounces what has hit, and moves apart what overlaps.
    pub fn finish(&mut self) {
        let Solver { settings, bodies, contacts, joints, columns, twists: corrections, .. } = self;
        let mut run = |contacts: &mut Contacts, twists: &mut [Twist], changed_in: &mut [u8], pass| {
            for sweep in 1..=MOST_SWEEPS {
                if !contacts.sweep(twists, changed_in, sweep, pass, FINAL_SWEEPS) {
                    break;
                }
                if pass == Pass::Separation {
                    columns.iter_mut().for_each(|column| column.sweep(contacts, twists, changed_in, sweep, pass));
                }
            }
        };
        joints.follow_idle(bodies, settings.substep());
        if contacts.end_substeps(bodies) {
            contacts.delay_blows(bodies);
            contacts.begin_bounce(bodies);
            let plastic = bodies.velocities.clone();
            run(contacts, &mut bodies.velocities, &mut bodies.changed_in, Pass::Bounce);
            let shares = limit_bounces(bodies, contacts, &plastic, |body| joints.has(body), settings.substep());
            contacts.end_bounce(bodies, &shares);
        }
        if contacts.begin_separation(bodies) {
            corrections.fill(Twist::default());
            run(contacts, corrections, &mut bodies.changed_in, Pass::Separation);
            joints.project(bodies, corrections);
            for (body, correction) in corrections.iter().enumerate().skip(1) {
                bodies.displace(body, correction, settings.dt);
            }
        }
    }

    /// Takes over what the caller has done to a body between two substeps.
    pub fn set_motion(&mut self, body: BodyIndex, Motion { translation, turn, velocity, spin }: Motion) {
        let body = self.places[body.get()];
        let (state, displacement) = (&mut self.bodies.states[body.get()], &mut self.bodies.displacements[body.get()]);
        let more = turn * state.turn.inverse();
        displacement.linear += Vec3A::from(translation - state.translation);
        displacement.angular += Vec3A::from(more.xyz() * 2.0 * more.w.signum());
        (state.translation, state.turn) = (translation, turn);
        self.bodies.velocities[body.get()] = Twist { linear: velocity.into(), angular: spin.into() };
    }

    /// How a body has moved so far.
    #[inline]
    pub fn motion(&self, body: BodyIndex) -> Motion {
        let body = self.places[body.get()];
        let (state, velocity) = (&self.bodies.states[body.get()], &self.bodies.velocities[body.get()]);
        let (translation, turn) = (state.translation, state.turn.normalize());
        Motion { translation, turn, velocity: velocity.linear.into(), spin: state.swung(velocity.angular.into()) }
    }

    /// Of a finished step: what a contact gave in all, and what it held in the last substep, to start the next step from.
    #[inline]
    pub fn contact_impulses(&self, contact: usize) -> (ContactImpulses, ContactImpulses) {
        self.contacts.impulses(contact)
    }

    /// Of a finished step: what a joint gave, and its state for the next.
    pub fn joint_load(&self, joint: usize) -> (JointLoad, JointState) {
        self.joints.result(joint, self.settings.dt)
    }
}
