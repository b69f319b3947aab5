//! Following the world's changes, before a step.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::Vec3;
use bevy::platform::collections::HashSet;
use sunder_world::ext::*;
use sunder_world::{BodyId, DT, Dirty, Transaction, World, capped};

use super::colliders::Colliders;
use super::{Contact, Kind, Motion, Proxy, Run, RunChange, RunId, Swept};
use crate::prefetch::{ahead, prefetch};
use crate::{limits, threads};

impl Motion {
    /// Makes what follows from a world that the step has not seen, or from one that a new broad phase has not. Nothing wakes.
    pub fn fill(&mut self, world: &World) {
        (self.bodies, self.runs, self.awake, self.narrow) = Default::default();
        world.bodies().for_each(|(id, _)| self.add(world, id));
        // What a save says of a body that its world does not have, or of one that cannot sleep, is forgotten.
        for name in self.sleep.island_names() {
            let mut stored = self.sleep.bodies_of(name).iter();
            if !stored.all(|&id| self.bodies.get(id).is_some_and(|body| body.kind == Kind::Dynamic)) {
                self.wake_if_asleep(name);
            }
        }
        // A save does not say which colliders of a changed body were due to be made again.
        let changed = world.dirty_bodies().filter_map(|id| self.bodies.get(id).filter(|_| world[id].dirty().shape));
        self.narrow.probes.extend(changed.filter(|body| !body.is_awake).flat_map(|body| body.colliders.runs()));
        let joints = self.joints.ids().chain(world.joints().map(|(id, _)| id)).collect();
        self.joints.sync(world, joints);
    }

    fn add(&mut self, world: &World, id: BodyId) {
        let body = self.bodies.insert(Proxy::new(id, &world[id]));
        let chunks = (0..world.collider_chunks(&world[id]) as u32).collect();
        body.colliders.rebuild(&mut self.runs, world, id, chunks);
        body.read_pieces(&self.runs);
        self.sleep.changed.push(id);
        if body.kind == Kind::Dynamic && !self.sleep.is_asleep(id) || body.kind == Kind::Kinematic && body.is_moving() {
            self.set_awake(id);
        }
    }

    /// Adds one of a game's own bodies, or gives it other colliders.
    pub fn set_guest(&mut self, world: &World, id: BodyId, runs: Vec<Run>) -> Vec<RunId> {
        let is_awake = self.bodies.get(id).is_some_and(|old| old.is_awake);
        self.remove_guest(id);
        let runs: Vec<_> = runs.into_iter().map(|run| self.runs.insert(run)).collect();
        let colliders = Colliders::foreign(runs.iter().copied());
        self.bodies.insert(Proxy { guest: Some(false), is_awake, colliders, ..Proxy::new(id, &world[id]) });
        runs
    }

    /// Follows the row of a guest.
    pub fn move_guest(&mut self, world: &World, id: BodyId, kind: Kind) {
        let body = &mut self.bodies[id];
        body.kind = kind;
        body.read_mass(&world[id]);
        body.read_motion(&world[id]);
    }

    fn remove_guest(&mut self, id: BodyId) {
        self.bodies.remove(id).iter().flat_map(|old| old.colliders.runs()).for_each(|run| drop(self.runs.take(run)));
    }

    /// Follows all that has changed since the last step, and wakes what that disturbs. Gives the bodies that have changed.
    pub fn sync(&mut self, world: &mut Transaction) -> Vec<(BodyId, Dirty)> {
        self.update_stances(world);
        let (bodies, mut joints) = world.take_unsynced();
        // A new body may have the slot of one that is gone.
        for &id in bodies.iter().filter(|&&id| !world.is_present(id)) {
            self.wake_if_asleep(id);
            match self.bodies.get(id).map(|body| body.guest) {
                Some(Some(_)) => self.remove_guest(id),
                _ => self.bodies.remove(id).into_iter().for_each(|body| body.colliders.remove(&mut self.runs)),
            }
        }
        let changed: Vec<_> = bodies.into_iter().map(|id| (id, self.update(world, id))).collect();
        for &(id, dirty) in &changed {
            if self.bodies.get(id).is_some_and(|body| dirty.pose || dirty.shape || body.kind == Kind::Kinematic) {
                joints.extend(world[id].joints());
            }
        }
        for id in self.joints.sync(world, joints) {
            self.bodies.get_mut(id).into_iter().for_each(|body| body.read_motion(&world[id]));
            self.disturb(id);
        }
        self.disturb_around(&changed);
        self.accelerate(world);
        self.sort_awake();
        changed
    }

    fn update(&mut self, world: &mut Transaction, id: BodyId) -> Dirty {
        let (dirty, chunks) = world.take_dirty(id);
        let Some(row) = world.body(id).filter(|body| body.is_alive()) else { return dirty };
        let first_change = self.runs.changes.len();
        match self.bodies.get_mut(id) {
            Some(body) => {
                if dirty.shape {
                    body.read_mass(row);
                    body.colliders.rebuild(&mut self.runs, world, id, chunks);
                    body.read_pieces(&self.runs);
                }
                body.read_motion(row);
                body.kind = Kind::of(row);
                self.sleep.changed.push(id);
            }
            None => self.add(world, id),
        }
        self.disturb(id);
        let body = &mut self.bodies[id];
        if body.kind == Kind::Dynamic || body.is_moving() {
            self.set_awake(id);
        } else {
            body.is_awake = false;
            let rebuilt = self.runs.changes[first_change..].iter().filter_map(|change| match *change {
                RunChange::Added(run) | RunChange::Reshaped(run) => Some(run),
                RunChange::Removed(..) => None,
            });
            if dirty.pose {
                self.narrow.probes.extend(body.colliders.runs())
            } else {
                self.narrow.probes.extend(rebuilt)
            }
        }
        dirty
    }

    /// Brings up to date the bounds of each collider whose body has moved or changed, and tells them with its velocity.
    pub fn sweep(&mut self, mut tell: impl FnMut(RunId, &Swept, Vec3)) {
        let mut due = std::mem::take(&mut self.sleep.changed);
        due.retain(|&id| self.bodies.get(id).is_some_and(|body| !body.is_awake));
        due.extend(&self.awake);
        let moved = threads::collect(&due, |_, due, moved| {
            let own = self.bodies.each(due).filter(|body| body.guest.is_none());
            let runs: Vec<_> = own.flat_map(|body| body.colliders.runs().map(move |run| (run, body))).collect();
            let only = |&(run, _): &(RunId, _)| self.runs[run].pieces.as_array::<1>();
            let mut fetch_runs = ahead(&runs, 12, |&(run, _)| self.runs.prefetch(run));
            let mut fetch_pieces = ahead(&runs, 8, |it| only(it).into_iter().for_each(prefetch));
            let mut fetch_vertices =
                ahead(&runs, 4, |it| only(it).into_iter().for_each(|[piece]| prefetch(piece.convex.arrays().0)));
            for &(run, body) in &runs {
                fetch_runs();
                fetch_pieces();
                fetch_vertices();
                moved.push((run, self.runs[run].sweep(body), body.velocity));
            }
        });
        for (run, bounds, velocity) in moved {
            let swept = &mut self.runs.swept[run as usize];
            swept.bounds = bounds;
            tell(run, swept, velocity);
        }
    }

    /// Wakes a body, and has its wait for sleep start afresh.
    pub fn disturb(&mut self, id: BodyId) {
        self.wake_if_asleep(id);
        self.sleep.restart(id);
    }

    /// Disturbs what touched a piece that has gone or moved, since it would hang in the air.
    fn disturb_around(&mut self, changed: &[(BodyId, Dirty)]) {
        // For each body, the pieces that stay as they were, once a contact has asked.
        let mut staying = BTreeMap::<BodyId, Option<HashSet<u32>>>::new();
        let mut disturbed = Vec::new();
        let pieces =
            |body: &Proxy| body.colliders.runs().flat_map(|run| &self.runs[run].pieces).map(|it| it.id).collect();
        for &(id, dirty) in changed {
            let body = self.bodies.get(id).filter(|body| !dirty.pose && (body.guest.is_none() || !dirty.shape));
            if body.is_none_or(|body| body.is_awake) {
                disturbed.append(&mut self.sleep.islands_on(id, |_| true));
            }
            if body.is_none() || dirty.shape {
                let own = staying.entry(id).or_insert(body.is_none().then(HashSet::new));
                let is_gone = |piece| !own.get_or_insert_with(|| pieces(&self.bodies[id])).contains(&piece);
                disturbed.append(&mut self.sleep.islands_on(id, is_gone));
            }
        }
        let mut is_changed = vec![false; if staying.is_empty() { 0 } else { self.bodies.slots() }];
        staying.keys().for_each(|id| is_changed.get_mut(id.slot() as usize).into_iter().for_each(|it| *it = true));
        let contacts = if staying.is_empty() { &[][..] } else { &self.contacts };
        for Contact { key, .. } in contacts.iter().filter(|contact| contact.count > 0) {
            for (side, id) in key.bodies.into_iter().enumerate() {
                let own = (is_changed.get(id.slot() as usize) != Some(&false)).then(|| staying.get_mut(&id)).flatten();
                let own = own.map(|own| own.get_or_insert_with(|| pieces(&self.bodies[id])));
                disturbed.extend(own.filter(|own| !own.contains(&key.pieces[side])).map(|_| key.bodies[1 - side]));
            }
        }
        disturbed.into_iter().for_each(|id| self.disturb(id));
    }

    /// Gives each body its forces, and whatever its own gravity differs by. One for which these change is disturbed.
    fn accelerate(&mut self, world: &mut Transaction) {
        let gravity = world.gravity();
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            world.bodies().for_each(|(id, _)| self.disturb(id));
        }
        let (mut bodies, old) = (world.take_forced(), std::mem::take(&mut self.accelerations));
        bodies.extend(old.keys());
        if world.has_local_gravity() {
            bodies.extend(world.bodies().filter(|(_, body)| world.gravity_on(body) != gravity).map(|(id, _)| id));
        }
        for id in bodies.into_iter().filter(|&id| self.bodies.get(id).is_some()).collect::<BTreeSet<_>>() {
            let (force, torque) = world.take_force(id);
            let body = &world[id];
            let (linear, angular) =
                (capped(force / body.mass(), limits::SPEED / DT), capped(body.spin_from(torque), limits::SPIN / DT));
            if world.is_guest(id) {
                world.add_velocity(id, linear * DT, angular * DT);
                continue;
            }
            let own = (linear + world.gravity_on(body) - gravity, angular);
            if own != old.get(&id).copied().unwrap_or_default() {
                self.disturb(id);
            }
            self.accelerations.extend((own != (Vec3::ZERO, Vec3::ZERO)).then_some((id, own)));
        }
    }
}
