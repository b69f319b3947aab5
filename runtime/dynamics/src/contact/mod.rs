//! Contacts: manifolds of up to four points, with friction at the centre of pressure.

mod batch;
mod cradle;
mod frame;
mod pack;
mod region;
mod work;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::Twist;
use crate::regions::{cells_of, common_region};
use crate::simd::{LANES, vectorized};
use crate::solver::Bodies;
use crate::{BodyIndex, Settings};
use batch::Batch;
use region::{Outputs, Region, visit};
use work::Work;

/// The most points in one contact.
pub const MAX_POINTS: usize = 4;

/// A contact that is within this share of its greatest impulse has reached it.
const LIMIT_TOLERANCE: f32 = 1e-4;

/// Contacts that one thread takes at a time, at least.
const CONTACTS_PER_TASK: usize = 512;

/// One point of a contact.
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactPoint {
    /// Where it is, midway between the two surfaces.
    pub position: Vec3,
    /// The gap between the surfaces; negative if they overlap. A point with a gap lets the bodies close by that much.
    pub separation: f32,
}

/// Impulses on the second body of a contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContactImpulses {
    /// Along the normal, at each point.
    pub normal: [f32; MAX_POINTS],
    /// Along the surface.
    pub friction: Vec3,
    /// Of friction about the normal, and of rolling resistance, N·m·s.
    pub torque: Vec3,
}

impl ContactImpulses {
    /// The sum along the normal.
    #[inline]
    pub fn total(&self) -> f32 {
        self.normal.iter().sum()
    }

    /// Whether they are all that a contact with this `max_impulse` can give.
    #[inline]
    pub fn reach(&self, max_impulse: f32) -> bool {
        self.total() * (1.0 + 2.0 * LIMIT_TOLERANCE) >= max_impulse
    }
}

/// The points at which two bodies touch, or may within this step, with one normal.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The two bodies.
    pub bodies: [BodyIndex; 2],
    /// Whether it can push each of them. One that it cannot is as if infinitely heavy.
    pub pushes: [bool; 2],
    /// Their centres of mass. These and the points may be measured from any one place; the nearer, the more exact.
    pub centers: [Vec3; 2],
    /// From the first body to the second.
    pub normal: Vec3,
    /// Its points, of which the first `count` are read.
    pub points: [ContactPoint; MAX_POINTS],
    /// How many points it has.
    pub count: usize,
    /// The coefficient of friction.
    pub friction: f32,
    /// The torque that resists rolling, for each newton of load, m.
    pub rolling_resistance: f32,
    /// The coefficient of restitution.
    pub restitution: f32,
    /// Whether two round surfaces meet at one point. That is soft beside the bodies, so a blow takes time to pass through it.
    pub is_round: bool,
    /// What friction would have the first surface move at, relative to the second, as on a conveyor.
    pub surface_velocity: Vec3,
    /// The most that its points together can give along the normal in this step, N·s.
    pub max_impulse: f32,
    /// What it held in the last substep of the step before.
    pub warm_start: ContactImpulses,
}

impl Contact {
    /// One with no points yet, no friction and no limit.
    #[inline]
    pub fn new(bodies: [BodyIndex; 2], normal: Vec3) -> Contact {
        Contact {
            bodies,
            pushes: [true; 2],
            centers: [Vec3::ZERO; 2],
            normal,
            points: Default::default(),
            count: 0,
            friction: 0.0,
            rolling_resistance: 0.0,
            restitution: 0.0,
            is_round: false,
            surface_velocity: Vec3::ZERO,
            max_impulse: f32::INFINITY,
            warm_start: ContactImpulses::default(),
        }
    }
}

/// One scalar constraint of a contact, in the middle of a substep.
#[derive(Clone, Copy, Default)]
pub(crate) struct ContactRow {
    pub direction: Vec3,
    pub levers: [Vec3; 2],
    pub target: f32,
    pub impulse: f32,
    pub bounds: (f32, f32),
}

/// What a sweep solves for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pass {
    /// The velocities of a substep.
    Velocity,
    /// The velocities after the bounces of a step.
    Bounce,
    /// The speeds at which overlaps are removed. There is no friction.
    Separation,
}

#[derive(Default)]
pub(crate) struct Contacts {
    inputs: Vec<Contact>,
    /// The bodies of each: as they were added, and later their places.
    ends: Vec<[BodyIndex; 2]>,
    regions: Vec<Region>,
    /// The batch, the region and the lane of each contact.
    places: Vec<(u32, u8, u8)>,
    /// By body, and then by island.
    sums: Vec<Work>,
    /// By island.
    factors: Vec<f32>,
    /// By island: the greatest restitution of its bounces.
    restitutions: Vec<f32>,
    settings: Settings,
}

/// Runs `$work` for each batch, with the outputs of its region, and tells whether it gave true for any.
macro_rules! each_batch {
    ($contacts:expr, $twists:expr, $changed_in:expr, |$simd:ident, $batch:ident, $first:pat_param, $out:pat_param| $work:expr) => {{
        let Contacts { regions, sums, settings, .. } = $contacts;
        let outputs = Outputs { twists: $twists, changed_in: $changed_in, sums };
        visit(regions, outputs, settings.is_parallel, &|region: &mut Region, mut outputs: Outputs| {
            let $first = region.bodies.start;
            vectorized!(settings.is_vectorized, |$simd| {
                let mut is_any = false;
                for $batch in &mut region.batches {
                    let $out = &mut outputs;
                    is_any |= $work;
                }
                is_any
            })
        })
    }};
}

impl Contacts {
    pub fn clear(&mut self) {
        self.inputs.clear();
        self.ends.clear();
    }

    pub fn set(&mut self, count: usize, is_parallel: bool, contact: impl Fn(usize) -> Contact + Sync) {
        if is_parallel {
            (0..count)
                .into_par_iter()
                .with_min_len(CONTACTS_PER_TASK)
                .map(&contact)
                .map(|it| (it.bodies, it))
                .unzip_into_vecs(&mut self.ends, &mut self.inputs);
        } else {
            self.inputs.extend((0..count).map(&contact).inspect(|contact| self.ends.push(contact.bodies)));
        }
    }

    pub fn pairs(&self) -> impl ExactSizeIterator<Item = [usize; 2]> + '_ {
        self.ends.iter().map(|ends| ends.map(BodyIndex::get))
    }

    /// The places of a contact's bodies.
    pub fn ends(&self, contact: usize) -> [usize; 2] {
        self.ends[contact].map(BodyIndex::get)
    }

    /// Follows the bodies to their `places`, in cells that start at `starts`, and gives each contact to its region.
    pub fn divide(&mut self, places: &[BodyIndex], starts: &[usize]) {
        self.regions.resize_with(2 * starts.len() - 3, Region::default);
        for (nth, region) in self.regions.iter_mut().enumerate() {
            let (first, count) = cells_of(nth);
            region.bodies = starts[first]..starts[first + count];
            region.contacts.clear();
        }
        let cells: Vec<_> =
            starts.windows(2).enumerate().flat_map(|(cell, it)| (it[0]..it[1]).map(move |_| cell as u8)).collect();
        let cell = |body: BodyIndex| usize::from(cells[body.get()]);
        for (nth, ends) in (0..).zip(&mut self.ends) {
            *ends = ends.map(|body| places[body.get()]);
            let [a, b] = *ends;
            let (a, b) = (if a == BodyIndex::STATIC { b } else { a }, if b == BodyIndex::STATIC { a } else { b });
            self.regions[common_region(cell(a), cell(b))].contacts.push(nth);
        }
    }

    pub fn prepare(&mut self, bodies: &Bodies, twists: &mut [Twist], settings: &Settings) {
        let Contacts { inputs, ends, regions, places, sums, .. } = self;
        let empty = &Box::new(Batch::default());
        sums.resize(twists.len(), Work::default());
        let outputs = Outputs { twists, changed_in: &mut vec![0; sums.len()], sums };
        visit(regions, outputs, settings.is_parallel, &|region, _| {
            region.schedule(ends, bodies);
            region.sweeps = 0;
            region.batches.resize_with(region.lanes.len(), Batch::default);
            vectorized!(settings.is_vectorized, |simd| {
                for (batch, &(contacts, len)) in region.batches.iter_mut().zip(&region.lanes) {
                    *batch = **empty;
                    (batch.contacts, batch.len) = (contacts, len);
                    batch.pack(simd, (inputs, ends), region.bodies.start, bodies, settings);
                    region.sweeps = region.sweeps.max(batch.sweeps);
                }
            });
            false
        });
        places.resize(inputs.len(), Default::default());
        for (region, lanes) in (0..).zip(regions.iter().map(|region| &region.lanes)) {
            for (nth, (contacts, len)) in (0..).zip(lanes) {
                (0..*len).for_each(|lane| places[contacts[usize::from(lane)] as usize] = (nth, region, lane));
            }
        }
        self.settings = *settings;
    }

    /// Begins a substep: applies the impulses of the last one again. `changes` gets what that does to each velocity.
    pub fn warm_start(&mut self, bodies: &mut Bodies, changes: &mut [Twist], is_first: bool) {
        changes.fill(Twist::default());
        each_batch!(self, &mut *changes, &mut bodies.changed_in, |simd, batch, _, out| {
            if !is_first {
                batch.accumulate(simd);
            }
            batch.warm_start(simd, out.twists);
            false
        });
        bodies.velocities.iter_mut().zip(changes).for_each(|(velocity, change)| velocity.add_scaled(change, 1.0));
    }

    /// Sweeps are slow to change a load that passes through many bodies, or through a light one, so a stack would ring
    /// like a spring. This scales each island's impulses as one, to where they do no work in all, and gives the factors.
    /// It also finds each point's separation.
    pub fn rescale(&mut self, bodies: &mut Bodies, changes: &mut [Twist]) -> &[f32] {
        let (Bodies { velocities, displacements, islands, changed_in, .. }, h) = (bodies, self.settings.substep());
        self.sums.fill(Work::default());
        each_batch!(&mut *self, &mut *changes, changed_in, |simd, batch, first, out| {
            batch.weigh(simd, [&displacements[first..], &velocities[first..], out.twists], out.sums, h);
            false
        });
        // An island is named by its first body.
        for (body, &island) in islands.iter().enumerate().filter(|&(body, &island)| body != island as usize) {
            let work = self.sums[body];
            self.sums[island as usize] += work;
        }
        self.factors.clear();
        self.factors.extend(self.sums.iter().map(|work| work.factor()));
        for ((velocity, change), &island) in velocities.iter_mut().zip(changes).zip(&*islands) {
            velocity.add_scaled(change, self.factors[island as usize] - 1.0);
        }
        &self.factors
    }

    /// Solves each batch that has a body which changed in the last sweep or in this one, and tells whether any changed
    /// by much. A batch gets as many sweeps as its islands do, or else `least`.
    pub fn sweep(&mut self, twists: &mut [Twist], changed_in: &mut [u8], sweep: u8, pass: Pass, least: u8) -> bool {
        if self.regions.iter().all(|region| sweep > region.sweeps.max(least)) {
            return false;
        }
        let (is_first, factors) = (pass == Pass::Velocity && sweep == 1, std::mem::take(&mut self.factors));
        let has_changed = each_batch!(&mut *self, twists, changed_in, |simd, batch, _, out| {
            if is_first {
                batch.scale(simd, &factors);
            }
            sweep <= batch.sweeps.max(least) && (is_first || batch.has_body_changed_since(out.changed_in, sweep)) && {
                let changed = batch.solve(simd, out.twists, pass != Pass::Separation);
                batch.mark(changed, out.changed_in, sweep + 1);
                changed != 0
            }
        });
        self.factors = factors;
        has_changed
    }

    /// Ends the substeps. Tells whether any point has hit that must bounce.
    pub fn end_substeps(&mut self, bodies: &mut Bodies) -> bool {
        let threshold = self.settings.restitution_threshold;
        bodies.changed_in.fill(0);
        each_batch!(self, &mut bodies.velocities, &mut bodies.changed_in, |simd, batch, _, _| batch
            .end_substeps(simd, threshold))
    }

    /// Sets the speed at which each point must leave.
    pub fn begin_bounce(&mut self, bodies: &mut Bodies) {
        let (Bodies { velocities, displacements, islands, changed_in, .. }, settings) = (bodies, self.settings);
        let mut restitutions = vec![0f32; islands.len()];
        for batch in self.regions.iter().flat_map(|region| &region.batches) {
            for lane in (0..LANES).filter(|&lane| batch.bounces(lane)) {
                let greatest = &mut restitutions[batch.islands[lane] as usize];
                *greatest = greatest.max(batch.restitution.0[lane]);
            }
        }
        each_batch!(&mut *self, velocities, changed_in, |simd, batch, first, out| {
            batch.begin_bounce(simd, &displacements[first..], &restitutions, &settings);
            batch.mark(batch.bouncing, out.changed_in, 1);
            false
        });
        self.restitutions = restitutions;
    }

    /// Whether an island bounces, once the bounces have begun.
    pub fn bounces_in(&self, island: u32) -> bool {
        self.restitutions[island as usize] > 0.0
    }

    /// Keeps a share of each island's bounces.
    pub fn end_bounce(&mut self, bodies: &mut Bodies, shares: &[f32]) {
        each_batch!(self, &mut bodies.velocities, &mut bodies.changed_in, |simd, batch, _, _| {
            batch.end_bounce(simd, shares);
            false
        });
    }

    /// Sets the speed at which each overlap is removed. Tells whether there is any.
    pub fn begin_separation(&mut self, bodies: &mut Bodies) -> bool {
        let (Bodies { velocities, displacements, changed_in, .. }, settings) = (bodies, self.settings);
        changed_in.fill(0);
        each_batch!(self, velocities, changed_in, |simd, batch, first, out| {
            let overlapping = batch.begin_separation(simd, &displacements[first..], &settings);
            batch.mark(overlapping, out.changed_in, 1);
            overlapping != 0
        })
    }

    #[inline]
    fn place(&self, contact: usize) -> (&Batch, usize) {
        let (nth, region, lane) = self.places[contact];
        (&self.regions[usize::from(region)].batches[nth as usize], lane.into())
    }

    fn place_mut(&mut self, contact: usize) -> (&mut Batch, usize) {
        let (nth, region, lane) = self.places[contact];
        (&mut self.regions[usize::from(region)].batches[nth as usize], lane.into())
    }

    /// What a contact gave in all, and what it held in the last substep.
    #[inline]
    pub fn impulses(&self, contact: usize) -> (ContactImpulses, ContactImpulses) {
        let (batch, lane) = self.place(contact);
        (batch.read(&batch.totals, lane), batch.read(&batch.held, lane))
    }

    /// What a contact gives in the pass that is under way.
    pub fn present_impulses(&self, contact: usize) -> ContactImpulses {
        let (batch, lane) = self.place(contact);
        batch.read(&batch.impulses, lane)
    }

    /// The normal impulse that a contact holds in this substep.
    pub fn load(&self, contact: usize) -> f32 {
        let (batch, lane) = self.place(contact);
        batch.impulses.normal.iter().map(|impulse| impulse.0[lane]).sum()
    }

    /// The normal impulse that a contact may still give in this step.
    pub fn budget(&self, contact: usize) -> f32 {
        let (batch, lane) = self.place(contact);
        batch.budget.0[lane]
    }

    /// A contact's targets and its impulses in this substep, at its points and along its tangents.
    pub fn state(&self, contact: usize) -> [(Vec4, Vec2); 2] {
        let (batch, lane) = self.place(contact);
        let targets = batch.points.each_ref().map(|point| point.target.0[lane]);
        [
            (targets, &batch.slide_targets),
            (batch.impulses.normal.each_ref().map(|it| it.0[lane]), &batch.impulses.slide),
        ]
        .map(|(points, [x, y])| (points.into(), Vec2::new(x.0[lane], y.0[lane])))
    }

    pub fn rows(&self, contact: usize) -> impl Iterator<Item = ContactRow> {
        let (batch, lane) = self.place(contact);
        batch.rows(lane, self.inputs[contact].count)
    }

    /// Takes as many `impulses` as the contact has rows.
    pub fn set_impulses(&mut self, contact: usize, impulses: &mut impl Iterator<Item = f32>) {
        let count = self.inputs[contact].count;
        let (batch, lane) = self.place_mut(contact);
        batch.set_impulses(lane, count, impulses);
    }

    pub fn get(&self, contact: usize) -> &Contact {
        &self.inputs[contact]
    }
}
