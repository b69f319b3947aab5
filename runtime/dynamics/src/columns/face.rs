//! One contact of a column. Four points are one too many to solve for, so it is taken as a load and two moments.

use glam::{Vec2, Vec3, Vec4};

use crate::MAX_POINTS;
use crate::body::Twist;
use crate::contact::{ContactRow, Contacts, Pass};
use crate::joint::{Constraint, Inverse};
use crate::solver::Bodies;

/// A number for each point of a contact, and one for each of its tangents.
#[derive(Clone, Copy, Default)]
struct ByRow(Vec4, Vec2);

pub(super) struct Face {
    pub contact: usize,
    /// Its load, its moments, and its friction unless it slides. Each with the share of it that each row gives, and the change
    /// that is proposed.
    constraints: Vec<(Constraint, ByRow, f32)>,
    /// Impulses at its points that cancel each other.
    redundant: Vec4,
    friction: f32,
    /// The most load that it may have in this substep.
    budget: f32,
    /// In this substep: the speeds that it must have, its impulses and their proposed changes.
    targets: ByRow,
    impulses: ByRow,
    changes: ByRow,
}

impl Face {
    pub fn new(contact: usize, contacts: &Contacts, bodies: &Bodies, slop: f32) -> Face {
        let (ends, input) = (contacts.ends(contact), contacts.get(contact));
        let (mut rows, zero) = (contacts.rows(contact), ContactRow::default());
        let points: [_; MAX_POINTS] =
            std::array::from_fn(|nth| (nth < input.count).then(|| rows.next()).flatten().unwrap_or(zero));
        let tangents = [(); 2].map(|_| rows.next().unwrap_or(zero));
        let touches = |nth: usize| f32::from(nth < input.count && input.points[nth].separation < slop);
        let touching = Vec4::from_array(std::array::from_fn(touches));
        let even = touching / touching.element_sum();
        // Where the points lie on the face, from their middle.
        let [x, y] = tangents.map(|tangent| {
            let along = Vec4::from_array(points.map(|point| point.levers[1].dot(tangent.direction)));
            (along - along.dot(even)) * touching
        });
        let area = |nth: usize| {
            let [a, b, c] = [1, 2, 3].map(|step| Vec2::new(x[(nth + step) % 4], y[(nth + step) % 4]));
            (b - a).perp_dot(c - a) * if nth.is_multiple_of(2) { 1.0 } else { -1.0 }
        };
        let redundant = Vec4::from_array(std::array::from_fn(area)) * touching.min_element();

        let slides =
            input.friction == 0.0 || contacts.load(contact) > 0.0 && tangents[0].impulse >= tangents[0].bounds.1;
        let frictions = Vec2::AXES.map(|axis| ByRow(Vec4::ZERO, axis)).into_iter().filter(|_| !slides);
        let constraint = |shares: ByRow| {
            let weighted = points.iter().zip(shares.0.to_array()).chain(tangents.iter().zip(shares.1.to_array()));
            let sum = |of: fn(&ContactRow) -> Vec3| weighted.clone().map(|(row, share)| of(row) * share).sum();
            let (direction, levers) = (sum(|it| it.direction), [sum(|it| it.levers[0]), sum(|it| it.levers[1])]);
            let inverses = ends.map(|body| Inverse::of(&bodies.states[body]));
            (Constraint::of_contact(ContactRow { direction, levers, ..zero }, ends, bodies, inverses), shares, 0.0)
        };
        let pressures = [even, x, y].map(|shares| ByRow(shares, Vec2::ZERO));
        let (constraints, [targets, impulses, changes]) =
            (pressures.into_iter().chain(frictions).map(constraint).collect(), Default::default());
        Face { contact, constraints, redundant, friction: input.friction, budget: 0.0, targets, impulses, changes }
    }

    pub fn constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().map(|it| &it.0)
    }

    /// Takes its contact's targets and impulses as they are now.
    pub fn read(&mut self, contacts: &Contacts, pass: Pass) {
        [self.targets, self.impulses] = contacts.state(self.contact).map(|(points, tangents)| ByRow(points, tangents));
        self.budget = contacts.budget(self.contact);
        if pass == Pass::Separation {
            self.targets = ByRow(self.targets.0.max(Vec4::ZERO), Vec2::ZERO);
        }
    }

    /// By how much the speed of each constraint is short of what it should be.
    pub fn residuals(&self, velocities: &[Twist]) -> impl Iterator<Item = f32> {
        let target = |shares: &ByRow| shares.0.dot(self.targets.0) + shares.1.dot(self.targets.1);
        self.constraints.iter().map(move |(constraint, shares, _)| target(shares) - constraint.speed(velocities))
    }

    /// Takes a change for each constraint, and gives the share of those that it can make without pulling, slipping or giving way.
    pub fn propose(&mut self, changes: &mut impl Iterator<Item = f32>) -> f32 {
        let (ByRow(held, sliding), ByRow(mut normal, mut tangent)) = (self.impulses, ByRow::default());
        for ((_, shares, proposed), change) in self.constraints.iter_mut().zip(changes) {
            (*proposed, normal, tangent) = (change, normal + shares.0 * change, tangent + shares.1 * change);
        }
        // A point that would pull leaves that to the others, if they can do it.
        let (needed, zero) = (-(held + normal) / self.redundant, Vec4::ZERO);
        let least = Vec4::select(self.redundant.cmpgt(zero), needed, Vec4::MIN).max_element();
        let greatest = Vec4::select(self.redundant.cmplt(zero), needed, Vec4::MAX).min_element();
        normal +=
            self.redundant * if least < greatest { 0f32.clamp(least, greatest) } else { least.midpoint(greatest) };
        self.changes = ByRow(normal, tangent);

        let (load, more) = (held.element_sum(), normal.element_sum());
        let within = |room: f32, taken: f32| if taken > room.max(0.0) { room.max(0.0) / taken } else { 1.0 };
        let pulling = Vec4::select(normal.cmplt(zero), held / -normal, Vec4::ONE).min_element();
        let slipping = within(self.friction * load - sliding.length(), tangent.length() - self.friction * more);
        pulling.min(within(self.budget - load, more)).min(if tangent == Vec2::ZERO { 1.0 } else { slipping })
    }

    /// Makes a share of the proposed changes.
    pub fn apply(&self, share: f32, contacts: &mut Contacts, velocities: &mut [Twist]) {
        self.constraints.iter().for_each(|(constraint, _, change)| constraint.apply(velocities, change * share));
        let normal = (self.impulses.0 + self.changes.0 * share).max(Vec4::ZERO).to_array();
        let (points, tangents) =
            (&normal[..contacts.get(self.contact).count], self.impulses.1 + self.changes.1 * share);
        contacts.set_impulses(self.contact, &mut points.iter().copied().chain(tangents.to_array()));
    }
}
