//! The narrow phase: from pairs of colliders to contacts.

use bevy::math::{Mat3A, Vec3, Vec3A};
use sunder_collide::{Moving, Outcome, Previous, collide};
use sunder_core::{Aabb, Pose};
use sunder_world::ext::*;
use sunder_world::tolerances::{LINEAR_SLOP, SKIN, SPECULATIVE_TIME};
use sunder_world::{BodyId, JointId, Surface, World};

use super::character::{self, Limb};
use super::contact::Key;
use super::warm_start::adopt_orphans;
use super::{Contact, Kind, Motion, Pairs, Piece, Proxies, Proxy, Run, RunId, Runs};
use crate::prefetch::{ahead, prefetch};
use crate::threads;

/// Pairs that one thread takes at a time. Fewer than a few such shares are not worth a second thread.
const SHARE: usize = 256;
const MIN_SHARES: usize = 4;

/// Two colliders to be tested.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    /// The lesser first.
    pub bodies: [BodyId; 2],
    pub runs: [RunId; 2],
}

impl Task {
    /// Sorts as its bodies do.
    fn order(&self) -> u64 {
        u64::from(self.bodies[0].slot()) << 32 | u64::from(self.bodies[1].slot())
    }

    pub fn new(runs: &Runs, a: RunId, b: RunId) -> Task {
        let (first, second) = (runs.swept[a as usize].body, runs.swept[b as usize].body);
        if first < second {
            Task { bodies: [first, second], runs: [a, b] }
        } else {
            Task { bodies: [second, first], runs: [b, a] }
        }
    }
}

/// Gives the surface of a contact between a game's collider and one of Sunder's pieces.
pub(crate) type ForeignSurface<'a> = &'a (dyn Fn(RunId, Surface) -> Surface + Sync);

#[derive(Default)]
struct Found {
    contacts: Vec<Contact>,
    apart: Vec<(Key, Vec3)>,
}

/// Memory that lasts from one step to the next.
#[derive(Default)]
pub(super) struct Scratch {
    last: Found,
    shares: Vec<Found>,
    /// The pairs of this step.
    tasks: Vec<Task>,
    /// Static colliders that are new or have moved.
    pub probes: Vec<RunId>,
    round: u32,
}

/// Whether two bodies pass through each other, by their layers or by a joint between them.
pub(super) fn are_filtered(world: &World, [a, b]: [BodyId; 2]) -> bool {
    let fewer = if world[a].joints().len() <= world[b].joints().len() { a } else { b };
    let parts = |&id: &JointId| !world[id].collides() && [[a, b], [b, a]].contains(&world.joined(id));
    !world[a].collides_with(&world[b]) || world[fewer].joints().iter().any(parts)
}

impl Motion {
    /// The pairs of colliders that this step has tested.
    pub fn tasks(&self) -> &[Task] {
        &self.narrow.tasks
    }

    /// Whether two of the step's bodies can touch.
    #[inline]
    pub fn can_collide(&self, world: &World, bodies: [BodyId; 2]) -> bool {
        let [a, b] = bodies.map(|id| &self.bodies[id]);
        (a.kind == Kind::Dynamic || b.kind == Kind::Dynamic)
            && !((a.has_filter || b.has_filter) && are_filtered(world, bodies))
    }

    /// Begins the narrow phase of a step, and wakes what a static body has been put into.
    pub fn begin_narrow_phase(&mut self, world: &World, pairs: &Pairs) {
        let mut probed = Found::default();
        for run in std::mem::take(&mut self.narrow.probes) {
            let is_near = |&other: &RunId| self.runs.swept[run as usize].meets(&self.runs.swept[other as usize]);
            let tasks = pairs.of(run).filter(is_near).map(|other| Task::new(&self.runs, run, other));
            let is_asleep = |task: &Task| task.bodies.iter().all(|&id| !self.bodies[id].is_awake);
            let (last, foreign) = (Found::default(), &|_, surface| surface);
            let narrow = Narrow { bodies: &self.bodies, runs: &self.runs, last: &last, foreign };
            tasks
                .filter(|it| is_asleep(it) && self.can_collide(world, it.bodies))
                .for_each(|it| narrow.test(&[it], &mut probed));
        }
        probed.contacts.retain(|contact| contact.gap() < -SKIN && !self.sleep.has_contact(contact.key));
        probed.contacts.iter().flat_map(Contact::bodies).for_each(|id| self.wake_if_asleep(id));
        self.sort_awake();

        let Scratch { last, tasks, round, .. } = &mut self.narrow;
        std::mem::swap(&mut last.contacts, &mut self.contacts);
        std::mem::swap(&mut last.apart, &mut self.apart);
        self.contacts.clear();
        self.apart.clear();
        tasks.clear();
        *round = 0;
        self.awake.iter().for_each(|&id| self.bodies[id].woke_in = 0);
    }

    /// Whether a pair is for this round of the narrow phase: one of its bodies has just woken, and neither did before.
    pub fn is_due(&self, bodies: [BodyId; 2]) -> bool {
        let awake = bodies.into_iter().map(|id| &self.bodies[id]).filter(|body| body.is_awake);
        awake.map(|body| body.woke_in).min() == Some(self.narrow.round)
    }

    /// One round of the narrow phase. It takes the due `pairs`, some with a game's colliders, and the contacts that avian
    /// has found for the game. Gives whether it woke anything, which then needs another round.
    pub fn find_contacts(
        &mut self,
        world: &World,
        pairs: &Pairs,
        (more, foreign): (Vec<Task>, ForeignSurface),
        imported: Vec<Contact>,
    ) -> bool {
        let mut tasks = std::mem::take(&mut self.narrow.tasks);
        let (first_task, first_contact) = (tasks.len(), self.contacts.len());
        // Most are found in order, and sorting then has only the rest to merge in.
        let mut rest = more;
        for (task, is_in_order) in
            threads::collect(&self.awake, |_, awake, found| self.gather(world, pairs, awake, found))
        {
            if is_in_order { tasks.push(task) } else { rest.push(task) }
        }
        rest.sort_unstable_by_key(Task::order);
        tasks.append(&mut rest);
        let due = &mut tasks[first_task..];
        due.sort_by_key(Task::order);

        let Scratch { last, shares, .. } = &mut self.narrow;
        let mut woken = self.sleep.take_woken_contacts();
        if !woken.is_empty() {
            last.contacts.append(&mut woken);
            last.contacts.sort_by_key(|contact| contact.key);
            last.contacts.dedup_by_key(|contact| contact.key);
        }
        let narrow = Narrow { bodies: &self.bodies, runs: &self.runs, last, foreign };
        let mut found = Found { contacts: std::mem::take(&mut self.contacts), apart: std::mem::take(&mut self.apart) };
        narrow.test_all(due, shares, &mut found);
        let is_mixed = first_contact > 0 || !imported.is_empty();
        narrow.import(imported, &mut found.contacts);
        (self.contacts, self.apart, self.narrow.tasks) = (found.contacts, found.apart, tasks);

        self.narrow.round += 1;
        let has_woken = self.wake_touched(first_contact);
        if is_mixed || self.narrow.round > 1 {
            self.contacts.sort_by_key(|contact| contact.key);
            self.apart.sort_by_key(|(key, _)| *key);
        }
        has_woken
    }

    /// The round of the narrow phase that comes next.
    pub(super) fn round(&self) -> u32 {
        self.narrow.round
    }

    /// Adds the due pairs of some bodies, each with whether the body that it is due for is its first.
    fn gather(&self, world: &World, pairs: &Pairs, awake: &[BodyId], tasks: &mut Vec<(Task, bool)>) {
        let round = self.narrow.round;
        let due = self.bodies.each(awake).filter(|it| it.woke_in == round && it.guest.is_none());
        let runs: Vec<_> = due.flat_map(|body| body.colliders.runs()).collect();
        let (mut near, mut fetch) = (Vec::with_capacity(16 * runs.len()), pairs.ahead(&runs));
        for &run in &runs {
            fetch();
            let (own, first) = (self.runs.swept[run as usize], near.len());
            let mut count = first;
            // With no branch on what it finds, the reads overlap.
            near.extend(pairs.of(run).map(|other| ([run, other], [own.body; 2])));
            for nth in first..near.len() {
                let (runs, _) = near[nth];
                let other = &self.runs.swept[runs[1] as usize];
                near[count] = (runs, [own.body, other.body]);
                count += usize::from(own.meets(other));
            }
            near.truncate(count);
        }
        let mut fetch = ahead(&near, 16, |&(_, [_, other])| self.bodies.prefetch_front(other));
        for near in near.chunk_by(|a, b| a.1[0] == b.1[0]) {
            let first = tasks.len();
            for &([run, other_run], [id, other_id]) in near {
                fetch();
                let other = &self.bodies[other_id];
                let is_own = !other.is_awake || other.woke_in == round && id < other_id;
                if is_own && self.can_collide(world, [id, other_id]) {
                    tasks.push((Task::new(&self.runs, run, other_run), id < other_id));
                }
            }
            tasks[first..].sort_unstable_by_key(|(task, _)| task.order());
        }
    }
}

struct Narrow<'a> {
    bodies: &'a Proxies,
    runs: &'a Runs,
    last: &'a Found,
    foreign: ForeignSurface<'a>,
}

/// Takes the entries of two bodies off the front of a sorted list, with those before them.
#[inline]
fn advance<'a, T>(list: &mut &'a [T], bodies: [BodyId; 2], key: impl Fn(&T) -> &Key) -> &'a [T] {
    let before = list.iter().take_while(|it| key(it).bodies < bodies).count();
    let count = list[before..].iter().take_while(|it| key(it).bodies == bodies).count();
    let own;
    (own, *list) = list[before..].split_at(count);
    own
}

impl Narrow<'_> {
    fn test_all(&self, tasks: &[Task], shares: &mut Vec<Found>, found: &mut Found) {
        if tasks.len() < MIN_SHARES * SHARE {
            return self.test(tasks, found);
        }
        // The colliders of one pair of bodies stay together.
        let start = |share: usize| {
            tasks.get(share * SHARE).map_or(tasks.len(), |it| tasks.partition_point(|task| task.bodies < it.bodies))
        };
        shares.resize_with(tasks.len().div_ceil(SHARE), Found::default);
        let append = |all: &mut Found, share: &mut Found| {
            all.contacts.append(&mut share.contacts);
            all.apart.append(&mut share.apart);
        };
        threads::fill(found, shares, |nth, found| self.test(&tasks[start(nth)..start(nth + 1)], found), append);
    }

    /// Adds the contacts of some sorted pairs.
    fn test(&self, tasks: &[Task], found: &mut Found) {
        let Some(first) = tasks.first() else { return };
        let mut contacts = &self.last.contacts[self.last.contacts.partition_point(|it| it.key.bodies < first.bodies)..];
        let mut apart = &self.last.apart[self.last.apart.partition_point(|it| it.0.bodies < first.bodies)..];
        let near = self.near_pieces(tasks);
        let mut fetch_pieces = ahead(&near, 6, |(task, pieces)| {
            task.bodies.into_iter().for_each(|id| self.bodies.prefetch_front(id));
            pieces.iter().copied().for_each(prefetch);
        });
        let mut fetch_hulls = ahead(&near, 3, |(_, pieces)| pieces.iter().for_each(|piece| piece.prefetch_hull()));
        let mut fetch_contacts = ahead(contacts, 6, prefetch);
        for near in near.chunk_by(|a, b| a.0.bodies == b.0.bodies) {
            let (ids, starts, left) = (near[0].0.bodies, (found.contacts.len(), found.apart.len()), contacts.len());
            let pair = BodyPair {
                bodies: ids.map(|id| &self.bodies[id]),
                contacts: advance(&mut contacts, ids, |contact| &contact.key),
                apart: advance(&mut apart, ids, |(key, _)| key),
                foreign: self.foreign,
            };
            (contacts.len()..left).for_each(|_| fetch_contacts());
            for &(task, pieces) in near {
                fetch_pieces();
                fetch_hulls();
                pair.test_pieces(task.runs, pieces, found);
            }
            let (contacts, apart) = (&mut found.contacts[starts.0..], &mut found.apart[starts.1..]);
            if contacts.len().max(apart.len()) > 1 {
                // Twin pieces go by the places of their colliders, whose numbers mean nothing.
                contacts.sort_by_cached_key(|it| (it.key.pieces, it.runs.map(|run| self.runs[run].place)));
                apart.sort_by_key(|(key, _)| key.pieces);
            }
            if !contacts.is_empty() && !matches!((pair.contacts, &*contacts), ([old], [new]) if old.key == new.key) {
                adopt_orphans(pair.contacts, contacts);
            }
        }
    }

    /// The pieces of some pairs that may reach each other in this step, in the order of those.
    fn near_pieces<'a>(&'a self, tasks: &'a [Task]) -> Vec<(&'a Task, [&'a Piece; 2])> {
        let mut near = Vec::with_capacity(tasks.len());
        let runs_of = |task: &Task| [&self.runs[task.runs[0]], &self.runs[task.runs[1]]];
        let fewer = |runs: [&Run; 2]| usize::from(runs[1].pieces.len() < runs[0].pieces.len());
        let mut fetch_runs = ahead(tasks, 12, |task| task.runs.into_iter().for_each(|run| self.runs.prefetch(run)));
        let mut fetch_pieces = ahead(tasks, 6, |task| {
            let runs = runs_of(task);
            if runs.iter().any(|run| run.pieces.len() > 1) {
                task.bodies.into_iter().for_each(|id| self.bodies.prefetch_front(id));
                runs.into_iter().for_each(Run::prefetch_bounds);
                prefetch(&runs[fewer(runs)].pieces[..]);
            }
        });
        for task in tasks {
            fetch_runs();
            fetch_pieces();
            let runs = runs_of(task);
            if let ([a], [b]) = (&runs[0].pieces[..], &runs[1].pieces[..]) {
                near.push((task, [a, b]));
                continue;
            }
            let side = fewer(runs);
            let (own, other) = (&self.bodies[task.bodies[side]], &self.bodies[task.bodies[1 - side]]);
            visit_near([own, other], runs[side], (Pose::IDENTITY, runs[1 - side].local_bounds), |few| {
                visit_near([other, own], runs[1 - side], (few.pose, few.bounds), |many| {
                    near.push((task, if side == 0 { [few, many] } else { [many, few] }));
                });
            });
        }
        near
    }

    /// Adds contacts that avian has found, with the loads that they had.
    fn import(&self, mut imported: Vec<Contact>, contacts: &mut Vec<Contact>) {
        imported.sort_by_key(|contact| contact.key);
        let mut last = &self.last.contacts[..];
        for new in imported.chunk_by_mut(|a, b| a.key.bodies == b.key.bodies) {
            let old = advance(&mut last, new[0].key.bodies, |contact| &contact.key);
            for contact in new.iter_mut() {
                old.binary_search_by_key(&contact.key, |it| it.key)
                    .into_iter()
                    .for_each(|nth| contact.take_load(&old[nth]));
            }
            adopt_orphans(old, new);
        }
        contacts.append(&mut imported);
    }
}

/// Visits the pieces of one body's collider that some bounds of the other, at a pose in that, may reach in this step.
#[inline]
fn visit_near<'a>(
    [own, other]: [&Proxy; 2],
    run: &'a Run,
    (pose, bounds): (Pose, Aabb),
    mut visit: impl FnMut(&'a Piece),
) {
    if let [only] = &run.pieces[..] {
        return visit(only);
    }
    let (back, half) = (own.pose.rotation.conjugate(), Vec3A::from(bounds.half_extents()));
    let center = other.pose.point(pose.point(bounds.center()));
    let velocity = other.velocity_at(center - other.center) - own.velocity_at(center - own.center);
    let travel = back * Vec3A::from(velocity * SPECULATIVE_TIME);
    let turning = (other.spin - own.spin).length() * half.length() + own.spin.length() * travel.length();
    let margin = (turning * SPECULATIVE_TIME).min(2.0 * half.length()) + LINEAR_SLOP;
    let reach = Mat3A::from_quat(back * other.pose.rotation * pose.rotation).abs() * half + margin;
    let middle = back * Vec3A::from(center - own.pose.position);
    let (low, high) = (middle - reach + travel.min(Vec3A::ZERO), middle + reach + travel.max(Vec3A::ZERO));
    run.visit_pieces(&Aabb::new(low.into(), high.into()), visit);
}

/// Two bodies, with what the last step found of them.
struct BodyPair<'a> {
    bodies: [&'a Proxy; 2],
    contacts: &'a [Contact],
    apart: &'a [(Key, Vec3)],
    foreign: ForeignSurface<'a>,
}

impl BodyPair<'_> {
    /// The contact in which a character's legs stand on the other piece.
    fn test_legs(&self, runs: [RunId; 2], pieces: [&Piece; 2], key: Key) -> Option<Contact> {
        let (side, foot) = match pieces.map(|piece| &piece.limb) {
            [Some(Limb::Legs(_)), Some(Limb::Legs(_))] => return None,
            [Some(Limb::Legs(foot)), _] => (0, foot),
            [_, Some(Limb::Legs(foot))] => (1, foot),
            _ => return None,
        };
        let (own, other) = (self.bodies[side], self.bodies[1 - side]);
        let point = foot.support(own, other, pieces[1 - side], Contact::origin_of(self.bodies))?;
        let ground = match other.guest {
            Some(_) => (self.foreign)(runs[1 - side], pieces[side].surface),
            None => pieces[1 - side].surface,
        };
        let normal = own.pose.rotation * if side == 0 { Vec3::NEG_Y } else { Vec3::Y };
        let mut contact = Contact::new(self.bodies, key.pieces, runs, normal, character::grip(ground));
        contact.set_points(self.bodies, std::iter::once(point));
        contact.foot = Some(side as u8);
        if let Ok(old) = self.contacts.binary_search_by_key(&key.pieces, |it| it.key.pieces) {
            (contact.held, contact.last_impulse) = (self.contacts[old].held, self.contacts[old].last_impulse);
        }
        Some(contact)
    }

    #[inline]
    fn test_pieces(&self, runs: [RunId; 2], pieces: [&Piece; 2], found: &mut Found) {
        let (bodies, origin) = (self.bodies, Contact::origin_of(self.bodies));
        let key = Key { bodies: bodies.map(|body| body.id), pieces: pieces.map(|piece| piece.id) };
        let limb = pieces.iter().position(|piece| piece.limb.is_some());
        if limb.is_some() && pieces.iter().any(|piece| matches!(piece.limb, Some(Limb::Legs(_)))) {
            return found.contacts.extend(self.test_legs(runs, pieces, key));
        }
        let shapes = [pieces[0].moving(bodies[0], origin), pieces[1].moving(bodies[1], origin)];
        let old =
            self.contacts.binary_search_by_key(&key.pieces, |it| it.key.pieces).ok().map(|nth| &self.contacts[nth]);
        let previous = old.map(|old| Previous::Touching(&old.manifold)).unwrap_or_else(|| {
            let axis = self.apart.binary_search_by_key(&key.pieces, |(key, _)| key.pieces);
            axis.map_or(Previous::Unknown, |nth| Previous::Apart(self.apart[nth].1))
        });
        let (manifold, is_unchanged) = match (collide(&shapes, LINEAR_SLOP, previous), old) {
            (Outcome::Touching(manifold), _) => (manifold, false),
            (Outcome::Unchanged, Some(old)) => (old.manifold, true),
            (Outcome::Apart(Some(axis)), _) => return found.apart.push((key, axis)),
            _ => return,
        };
        let mut surface = match bodies.iter().position(|body| body.guest.is_some()) {
            _ if limb.is_some() => Surface::default(),
            Some(side) => (self.foreign)(runs[side], pieces[1 - side].surface),
            None => pieces[0].surface.against(pieces[1].surface),
        };
        if surface.rolling_friction > 0.0 {
            let radii = pieces.into_iter().map(|piece| piece.convex.rolling_radius()).filter(|&radius| radius > 0.0);
            surface.rolling_friction *= radii.reduce(f32::min).unwrap_or(0.0);
        }
        let (normal, points) = manifold.points(&shapes);
        let contact = found.contacts.push_mut(Contact::new(bodies, key.pieces, runs, normal.into(), surface));
        (contact.manifold, contact.is_round) =
            (manifold, pieces.iter().all(|piece| piece.convex.rolling_radius() > 0.0));
        contact.set_points(bodies, points);
        // A point that turns does not keep its speed along the normal.
        let curve = |it: &Moving, body: &Proxy| it.effective_turn().length_squared() * body.radius / 2.0;
        let can_close = |margin: f32| contact.points().any(|it| it.gap < it.speed.max(0.0) * SPECULATIVE_TIME + margin);
        if !can_close(LINEAR_SLOP)
            && !can_close(LINEAR_SLOP + curve(&shapes[0], bodies[0]) + curve(&shapes[1], bodies[1]))
        {
            (contact.count, contact.is_enabled) = (0, false);
        } else if let Some(old) = old {
            if is_unchanged {
                (contact.held, contact.last_impulse) = (old.held, old.last_impulse)
            } else {
                contact.take_load(old)
            }
        }
    }
}
