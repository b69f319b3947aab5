//! Eight contacts that share no dynamic body, solved at once.

use std::f32::consts::SQRT_2;

use super::frame::{Frames, Indices, PART, SLIDE, Six, TILT, TWIST};
use super::pack::to_world;
use super::work::Work;
use super::{ContactImpulses, ContactRow, MAX_POINTS};
use crate::Settings;
use crate::body::Twist;
use crate::simd::{F32x8, LANES, Simd, Wide};

/// A sweep that changes no speed by more than this has converged, m/s.
const TOLERANCE: f32 = 2e-5;
/// An impulse that changes a speed by less is not carried on, m/s.
const NEGLIGIBLE: f32 = 1e-9;
/// In a jam, more impulse parts nothing. This share of what it would do to each point alone keeps it from doubling for ever.
const JAM_PADDING: f32 = 1e-4;
/// The share of an overlap that one step removes.
const SEPARATION_RATE: f32 = 0.5;
/// A target that every point meets, m/s.
const ANY_SPEED: f32 = -1e9;
/// The points of one manifold are strongly coupled, and are already in registers, so each sweep visits them this often.
const TURNS: usize = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    /// How fast it parts for a unit of tilting about each tangent.
    pub levers: [F32x8; 2],
    /// The effective mass, or 0 if it is not in use.
    pub mass: F32x8,
    /// How much less impulse each of the following points needs, for a unit more at this one.
    pub coupling: [F32x8; MAX_POINTS - 1],
    /// The speed at which it must part, at least.
    pub target: F32x8,
    /// From the centre of pressure.
    pub radius: F32x8,
    /// As the step began.
    pub separation: F32x8,
    /// The speed at which it would leave after a hit. If it was parting as the step began, minus that speed.
    pub rebound: F32x8,
}

impl Point {
    /// How fast it parts.
    #[inline(always)]
    pub fn speed<S: Simd>(&self, speeds: &Six<S>) -> Wide<S> {
        speeds[PART] + speeds[TILT[0]] * self.levers[0] + speeds[TILT[1]] * self.levers[1]
    }

    /// Adds an impulse at this point to the six of its contact.
    #[inline(always)]
    fn push<S: Simd>(&self, impulses: &mut Six<S>, impulse: Wide<S>) {
        impulses[PART] = impulses[PART] + impulse;
        impulses[TILT[0]] = impulses[TILT[0]] + impulse * self.levers[0];
        impulses[TILT[1]] = impulses[TILT[1]] + impulse * self.levers[1];
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Impulses {
    pub normal: [F32x8; MAX_POINTS],
    pub slide: [F32x8; 2],
    /// Of rolling resistance.
    pub tilt: [F32x8; 2],
    pub twist: F32x8,
}

impl Impulses {
    /// The sum along the normal.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        let [a, b, c, d] = self.normal;
        simd.wide(a) + b + c + d
    }

    #[inline(always)]
    fn all(&mut self) -> [&mut F32x8; MAX_POINTS + 5] {
        let Impulses { normal: [a, b, c, d], slide: [e, f], tilt: [g, h], twist } = self;
        [a, b, c, d, e, f, g, h, twist]
    }
}

/// The place of an entry in a symmetric 6 by 6 matrix that keeps one triangle.
#[inline(always)]
pub(super) const fn symmetric(row: usize, column: usize) -> usize {
    if row > column { row * (row + 1) / 2 + column } else { column * (column + 1) / 2 + row }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Batch {
    pub len: u8,
    pub sweeps: u8,
    /// For each side, one bit for each lane whose body is dynamic.
    pub dynamic: [u8; 2],
    /// One bit for each lane that has hit and must bounce, once the substeps have ended.
    pub bouncing: u8,
    pub has_limit: bool,
    pub has_rolling: bool,
    pub contacts: Indices,
    /// A dynamic body of each lane, and its island.
    pub owners: Indices,
    pub islands: Indices,
    pub frames: Frames,
    pub points: [Point; MAX_POINTS],
    /// In this substep.
    pub impulses: Impulses,
    /// The change of each of the six speeds for a unit of each of the six impulses.
    pub inverse_mass: [F32x8; 21],
    /// See `pack::invert`.
    pub slide_mass: [F32x8; 4],
    /// The speeds at which friction would have it slide: as on a conveyor, and in all in this substep.
    pub surface_speeds: [F32x8; 2],
    pub slide_targets: [F32x8; 2],
    pub twist_mass: F32x8,
    pub tilt_mass: F32x8,
    pub friction: F32x8,
    pub rolling: F32x8,
    pub restitution: F32x8,
    /// The normal impulse that each may still give in this step.
    pub budget: F32x8,
    /// In the substeps so far.
    pub totals: Impulses,
    /// In the last substep.
    pub held: Impulses,
}

impl Batch {
    /// Its `impulses` or its `totals`, as the six of its frame.
    #[inline(always)]
    fn six<S: Simd>(&self, simd: S, Impulses { normal, slide, tilt, twist }: &Impulses) -> Six<S> {
        let mut sum = [simd.wide(0.0); 6];
        for (point, impulse) in self.points.iter().zip(normal) {
            point.push(&mut sum, simd.wide(*impulse));
        }
        for nth in 0..2 {
            (sum[SLIDE[nth]], sum[TILT[nth]]) = (simd.wide(slide[nth]), sum[TILT[nth]] + tilt[nth]);
        }
        sum[TWIST] = simd.wide(*twist);
        sum
    }

    /// The factor that brings a normal impulse within the budget.
    #[inline(always)]
    fn allowed<S: Simd>(&self, simd: S, impulse: Wide<S>) -> Wide<S> {
        let budget = simd.wide(self.budget).max(0.0);
        impulse.if_above(budget, budget / impulse, 1.0)
    }

    /// Adds what the last substep's impulses would do to `changes`.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&mut self, simd: S, changes: &mut [Twist]) {
        if self.has_limit {
            let factor = self.allowed(simd, self.impulses.load(simd));
            for impulse in self.impulses.all() {
                *impulse = (factor * *impulse).0;
            }
        }
        self.frames.apply(simd, changes, self.six(simd, &self.impulses));
    }

    /// Sets each point's target for a substep. Adds to the sums of a body of each contact, weighted by the normal
    /// impulses: how much faster its points must part, and how much faster twice the impulses would have them part.
    #[inline(always)]
    pub fn weigh<S: Simd>(&mut self, simd: S, [moved, velocities, changes]: [&[Twist]; 3], sums: &mut [Work], h: f32) {
        let (moved, velocities) = (self.frames.gather(simd, moved), self.frames.gather(simd, velocities));
        let carried = Frames::carried(moved, velocities, h);
        for nth in 0..2 {
            self.slide_targets[nth] = (carried.dot(self.frames.axes[nth]) + self.surface_speeds[nth]).0;
        }
        let (moved, speeds) = (self.frames.relative(moved), self.frames.relative(velocities));
        let changes = self.frames.speeds(simd, changes);
        let (mut needed, mut given, mut alone) = (simd.wide(0.0), simd.wide(0.0), simd.wide(0.0));
        for (point, impulse) in self.points.iter_mut().zip(self.impulses.normal) {
            let target = (point.speed(&moved) + point.separation).max(0.0) * (-1.0 / h);
            point.target = target.0;
            needed = needed + (target - point.speed(&speeds)) * impulse;
            given = given + point.speed(&changes) * impulse;
            alone = alone + simd.wide(point.mass).reciprocal() * impulse * impulse;
        }
        let Impulses { slide, tilt, twist, .. } = self.impulses;
        let (mut all_needed, mut all_given) = (needed - speeds[TWIST] * twist, given + changes[TWIST] * twist);
        for nth in 0..2 {
            let slip = speeds[SLIDE[nth]] - self.slide_targets[nth];
            all_needed = all_needed - slip * slide[nth] - speeds[TILT[nth]] * tilt[nth];
            all_given = all_given + changes[SLIDE[nth]] * slide[nth] + changes[TILT[nth]] * tilt[nth];
        }
        let given = given + alone * JAM_PADDING;
        for (lane, &owner) in self.owners.iter().enumerate() {
            sums[owner as usize] += Work::new([needed, given, all_needed, all_given].map(|it| it.0.0[lane]));
        }
    }

    /// Multiplies the impulses by their islands' factors.
    #[inline(always)]
    pub fn scale<S: Simd>(&mut self, simd: S, factors: &[f32]) {
        let mut factor = F32x8::default();
        for (factor, &island) in factor.0.iter_mut().zip(&self.islands) {
            *factor = factors[island as usize];
        }
        // What is left of an impulse that dies away would end among the subnormal numbers, which are slow.
        let least = simd.wide(self.points[0].mass) * NEGLIGIBLE;
        for impulse in self.impulses.all() {
            let scaled = simd.wide(factor) * *impulse;
            *impulse = scaled.abs().if_above(least, scaled, 0.0).0;
        }
    }

    /// One Gauss-Seidel iteration. Gives one bit for each lane that has not converged.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, twists: &mut [Twist], has_friction: bool) -> u8 {
        let (speeds, zero) = (self.frames.speeds(simd, twists), simd.wide(0.0));
        let (mut wanted, mut impulses) = ([zero; MAX_POINTS], [zero; MAX_POINTS]);
        for (nth, point) in self.points.iter().enumerate() {
            impulses[nth] = simd.wide(self.impulses.normal[nth]);
            wanted[nth] = (simd.wide(point.target) - point.speed(&speeds)) * point.mass + impulses[nth];
        }
        for _ in 0..TURNS {
            for (nth, point) in self.points.iter().enumerate() {
                let impulse = wanted[nth].max(0.0);
                let change = impulse - std::mem::replace(&mut impulses[nth], impulse);
                for (step, coupling) in point.coupling.into_iter().enumerate() {
                    let other = &mut wanted[(nth + step + 1) % MAX_POINTS];
                    *other = *other - change * coupling;
                }
            }
        }
        if self.has_limit && has_friction {
            let factor = self.allowed(simd, impulses[0] + impulses[1] + impulses[2] + impulses[3]);
            for impulse in &mut impulses {
                *impulse = *impulse * factor;
            }
        }
        let (mut changes, mut excess, mut load, mut moment) = ([zero; 6], simd.wide(-1.0), zero, zero);
        for ((point, impulse), last) in self.points.iter().zip(impulses).zip(&mut self.impulses.normal) {
            let change = impulse - std::mem::replace(last, impulse.0);
            point.push(&mut changes, change);
            excess = excess.max(change.abs() - simd.wide(point.mass) * TOLERANCE);
            (load, moment) = (load + impulse, moment + impulse * point.radius);
        }
        if has_friction {
            let mut most = moment * self.friction;
            if self.has_rolling {
                self.solve_rolling(&speeds, &mut changes, load * self.rolling);
                most = most + load * self.rolling;
            }
            let twist = simd.wide(self.impulses.twist);
            let impulse = twist - self.speed_after(TWIST, &speeds, &changes) * self.twist_mass;
            let impulse = impulse.min(most).max(most.negated());
            (changes[TWIST], self.impulses.twist) = (impulse - twist, impulse.0);
            excess = excess.max(self.solve_sliding(simd, &speeds, &mut changes, load * self.friction));
        }
        self.frames.apply(simd, twists, changes);
        excess.positive()
    }

    /// One of the six speeds, after the changes of impulse that have been made before that of sliding.
    #[inline(always)]
    fn speed_after<S: Simd>(&self, row: usize, speeds: &Six<S>, changes: &Six<S>) -> Wide<S> {
        let mut speed = speeds[row];
        for column in [PART, TILT[0], TILT[1], TWIST] {
            speed = speed + changes[column] * self.inverse_mass[symmetric(row, column)];
        }
        speed
    }

    #[inline(always)]
    fn solve_rolling<S: Simd>(&mut self, speeds: &Six<S>, changes: &mut Six<S>, most: Wide<S>) {
        let mut held = [most; 2];
        for (nth, held) in held.iter_mut().enumerate() {
            *held = (self.speed_after(TILT[nth], speeds, changes) * self.tilt_mass).negated() + self.impulses.tilt[nth];
        }
        let length = held[0].hypot(held[1]);
        for (nth, last) in self.impulses.tilt.iter_mut().enumerate() {
            let impulse = held[nth] * length.if_above(most, most / length, 1.0);
            changes[TILT[nth]] = changes[TILT[nth]] + (impulse - std::mem::replace(last, impulse.0));
        }
    }

    /// Gives by how much the impulses changed past the tolerance.
    #[inline(always)]
    fn solve_sliding<S: Simd>(&mut self, simd: S, speeds: &Six<S>, changes: &mut Six<S>, most: Wide<S>) -> Wide<S> {
        let ([first, second, coupling, both], last) = (self.slide_mass, self.impulses.slide);
        let slip = [
            simd.wide(self.slide_targets[0]) - self.speed_after(SLIDE[0], speeds, changes),
            simd.wide(self.slide_targets[1]) - self.speed_after(SLIDE[1], speeds, changes),
        ];
        let stuck = [slip[0] * first + slip[1] * coupling + last[0], slip[0] * coupling + slip[1] * second + last[1]];
        // While it slides, one mass serves both tangents. Friction then ends up against the slip, and does no work for it.
        let sliding = [slip[0] * both + last[0], slip[1] * both + last[1]];
        let length = sliding[0].hypot(sliding[1]);
        let (scale, mut excess) = (length.if_above(most, most / length, 1.0), simd.wide(-1.0));
        for nth in 0..2 {
            let impulse = stuck[0].hypot(stuck[1]).if_above(most, sliding[nth] * scale, stuck[nth]);
            (changes[SLIDE[nth]], self.impulses.slide[nth]) = (impulse - last[nth], impulse.0);
            excess = excess.max(changes[SLIDE[nth]].abs() - simd.wide(self.slide_mass[nth]) * TOLERANCE);
        }
        excess
    }

    /// Adds the impulses of a substep to the totals.
    #[inline(always)]
    pub fn accumulate<S: Simd>(&mut self, simd: S) {
        if self.has_limit {
            self.budget = (simd.wide(self.budget) - self.impulses.load(simd)).0;
        }
        for (total, impulse) in self.totals.all().into_iter().zip(self.impulses.all()) {
            *total = (simd.wide(*total) + *impulse).0;
        }
    }

    /// Ends the substeps. Tells whether a point has hit that must bounce.
    #[inline(always)]
    pub fn end_substeps<S: Simd>(&mut self, simd: S, threshold: f32) -> bool {
        self.accumulate(simd);
        self.held = std::mem::take(&mut self.impulses);
        let mut bouncing = 0;
        for (point, total) in self.points.iter().zip(self.totals.normal) {
            bouncing |= (simd.wide(point.rebound) - simd.wide(self.restitution) * threshold).min(total).positive();
        }
        self.bouncing = bouncing;
        bouncing != 0
    }

    /// Sets the speed at which each point must leave. `restitutions` has the greatest of each island's bounces.
    ///
    /// An impulse adds energy only if its point parts faster than it closed. So an island that bounces solves the whole
    /// step's impulses again, and may take them back, and a point that was parting may end by closing, to hit in the next
    /// step. That is Moreau's impact law.
    #[inline(always)]
    pub fn begin_bounce<S: Simd>(
        &mut self,
        simd: S,
        displacements: &[Twist],
        restitutions: &[f32],
        settings: &Settings,
    ) {
        let moved = self.frames.speeds(simd, displacements);
        let restitution = simd.wide(F32x8(self.islands.map(|island| restitutions[island as usize])));
        let (given, least) = (self.totals.load(simd), simd.wide(self.restitution) * settings.restitution_threshold);
        for (point, total) in self.points.iter_mut().zip(self.totals.normal) {
            let gap = simd.wide(total).if_above(0.0, 0.0, point.speed(&moved) + point.separation);
            let rebound = simd.wide(point.rebound);
            let leaving = rebound.if_above(least, rebound, rebound * restitution);
            // What has not been reached yet is left to the next step, which must find the whole speed to bounce with.
            let closing = given.if_above(0.0, leaving.min(0.0) - gap * (1.0 / settings.dt), ANY_SPEED);
            point.target = restitution.if_above(0.0, gap.if_above(settings.slop, closing, leaving), ANY_SPEED).0;
        }
        for (impulse, total) in self.impulses.all().into_iter().zip(self.totals.all()) {
            *impulse = restitution.if_above(0.0, *total, 0.0).0;
        }
        self.budget = (given + self.budget).0;
    }

    /// Moves the totals toward what the bounces have found, by the share of each island.
    #[inline(always)]
    pub fn end_bounce<S: Simd>(&mut self, simd: S, shares: &[f32]) {
        let share = simd.wide(F32x8(self.islands.map(|island| shares[island as usize])));
        for (total, impulse) in self.totals.all().into_iter().zip(std::mem::take(&mut self.impulses).all()) {
            *total = ((simd.wide(*impulse) - *total) * share + *total).0;
        }
        self.budget = (simd.wide(self.budget) - self.totals.load(simd)).0;
    }

    /// Whether a lane has hit and must bounce, once the substeps have ended.
    pub fn bounces(&self, lane: usize) -> bool {
        self.bouncing >> lane & 1 == 1
    }

    /// Forgets what the first point of a lane has given. Unless it bounces, it gives nothing more in this step.
    pub fn release(&mut self, lane: usize) {
        (self.totals.normal[0].0[lane], self.held.normal[0].0[lane]) = (0.0, 0.0);
        if !self.bounces(lane) {
            self.points[0].mass.0[lane] = 0.0;
        }
    }

    /// Starts from no impulse, with each overlap due to shrink. Gives the lanes that have one.
    #[inline(always)]
    pub fn begin_separation<S: Simd>(&mut self, simd: S, displacements: &[Twist], settings: &Settings) -> u8 {
        let (moved, mut overlapping) = (self.frames.speeds(simd, displacements), 0);
        // One that has given all that it can has failed, and holds nothing apart.
        let holds = simd.wide(self.budget) - self.totals.load(simd) * super::LIMIT_TOLERANCE;
        for point in &mut self.points {
            point.mass = holds.if_above(0.0, point.mass, 0.0).0;
            let speed = (point.speed(&moved) + point.separation + settings.slop) * (-1.0 / settings.dt);
            let target = speed.min(speed * SEPARATION_RATE).min(settings.max_separation_speed);
            point.target = target.0;
            overlapping |= (target - TOLERANCE).min(point.mass).positive();
        }
        overlapping
    }

    #[inline(always)]
    pub fn has_body_changed_since(&self, changed_in: &[u8], sweep: u8) -> bool {
        self.frames.sides.iter().any(|side| side.bodies.iter().any(|&body| changed_in[body as usize] >= sweep))
    }

    /// Has the dynamic bodies of some lanes be looked at until the sweep `until`.
    #[inline(always)]
    pub fn mark(&self, lanes: u8, changed_in: &mut [u8], until: u8) {
        if lanes == 0 {
            return;
        }
        for (side, dynamic) in self.frames.sides.iter().zip(self.dynamic) {
            for lane in 0..LANES {
                let mark = &mut changed_in[side.bodies[lane] as usize];
                *mark = (*mark).max(((lanes & dynamic) >> lane & 1) * until);
            }
        }
    }

    /// A lane's points and then its two tangents, for another solver to go on with.
    pub fn rows(&self, lane: usize, count: usize) -> impl Iterator<Item = ContactRow> {
        let row = move |axis: usize, tilt: [f32; 2], target: &F32x8, impulse: f32, bounds| {
            let direction = self.frames.axes[axis].get(lane);
            let about = to_world(&self.frames.axes, lane, [tilt[0], tilt[1], 0.0]);
            let [a, b] = self.frames.sides.each_ref().map(|side| side.arm.get(lane).cross(direction) + about);
            ContactRow { direction, levers: [-a, b], target: target.0[lane], impulse, bounds }
        };
        let held = self.read(&self.impulses, lane);
        // A square around the present friction that fits in the cone.
        let room = (self.friction.0[lane] * held.total() - held.friction.length()).max(0.0) / SQRT_2;
        let points = self.points[..count].iter().zip(held.normal).map(move |(point, impulse)| {
            row(2, point.levers.map(|lever| lever.0[lane]), &point.target, impulse, (0.0, f32::INFINITY))
        });
        points.chain((0..2).map(move |nth| {
            let impulse = self.impulses.slide[nth].0[lane];
            row(nth, [0.0; 2], &self.slide_targets[nth], impulse, (impulse - room, impulse + room))
        }))
    }

    /// Takes the impulses of those rows back.
    pub fn set_impulses(&mut self, lane: usize, count: usize, impulses: &mut impl Iterator<Item = f32>) {
        let rows = self.impulses.normal[..count].iter_mut().chain(&mut self.impulses.slide);
        rows.zip(impulses).for_each(|(row, impulse)| row.0[lane] = impulse);
    }

    /// One lane of its `impulses`, its `totals` or what it `held`.
    #[inline]
    pub fn read(&self, Impulses { normal, slide, tilt, twist }: &Impulses, lane: usize) -> ContactImpulses {
        ContactImpulses {
            normal: normal.each_ref().map(|impulse| impulse.0[lane]),
            friction: to_world(&self.frames.axes, lane, [slide[0].0[lane], slide[1].0[lane], 0.0]),
            torque: to_world(&self.frames.axes, lane, [tilt[0].0[lane], tilt[1].0[lane], twist.0[lane]]),
        }
    }
}
