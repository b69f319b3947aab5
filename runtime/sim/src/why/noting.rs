//! Keeping the history as things happen.

use sunder_content::{Name, Origin};

use super::history::{CALL, Deed, Link, Named, Who};
use crate::queue::Queue;
use crate::{BodyId, Field, Handle, Sim, What, limits};

/// A contact that would change a body's speed by less is not blamed for what fails in it under load, m/s.
const JOLT: f32 = 0.05;

/// A script's call that is under way.
#[doc(hidden)]
pub struct OpenCall {
    id: u64,
    outer: Option<u64>,
    effects: [u64; 5],
}

impl Sim {
    /// Makes a script's call the cause of all that happens until [`Sim::end_call`]. A hook may call it too.
    #[doc(hidden)]
    pub fn begin_call(&self, verb: &'static str, is_property: bool) -> OpenCall {
        let mut queue = self.shared_queue();
        let effects = self.effects(&queue);
        let id = queue.next_id() | CALL;
        let outer = queue.cause.replace(id);
        let deed = Deed::Call { verb, is_property, origin: None, event: queue.history.event_of(outer) };
        queue.history.links.push(Link { id, tick: self.tick, cause: outer, deed });
        OpenCall { id, outer, effects }
    }

    /// Ends the call. It is forgotten, and `place` is not asked, unless it can lead to something.
    #[doc(hidden)]
    pub fn end_call(&self, call: OpenCall, place: impl FnOnce() -> Option<Origin>) {
        let mut queue = self.shared_queue();
        let has_effect = self.effects(&queue) != call.effects;
        queue.cause = call.outer;
        if !has_effect {
            queue.history.links.pop_if(|last| last.id == call.id);
        } else if let Some(at) = queue.history.place(call.id)
            && let Deed::Call { origin, .. } = &mut queue.history.links[at].deed
        {
            *origin = place();
        }
    }

    /// Counts of all that may hold on to a cause.
    #[inline]
    fn effects(&self, queue: &Queue) -> [u64; 5] {
        let [blasts, rounds, pending_removals] =
            [self.blasts.len(), self.rounds.len(), self.pending_removals.len()].map(|n| n as u64);
        [queue.queued, queue.history.pushes, blasts, rounds, pending_removals]
    }

    /// The event that is being handled, for a timer to keep.
    #[doc(hidden)]
    pub fn cause(&self) -> Option<u64> {
        let queue = self.shared_queue();
        queue.history.event_of(queue.cause)
    }

    /// Makes an event the cause of what happens next, and gives what was.
    #[doc(hidden)]
    pub fn replace_cause(&self, cause: Option<u64>) -> Option<u64> {
        std::mem::replace(&mut self.shared_queue().cause, cause)
    }

    /// Notes what an event that is being raised does, and gives those whom it befalls.
    pub(crate) fn note_event(&mut self, what: &What, id: u64) -> Named {
        let mut history = std::mem::take(&mut self.queue().history);
        self.trace_event(&mut history, what, id);
        let [first, second, third] = self.named_by(what);
        let who = |handle: Option<Handle>| self.who(&history, handle?);
        let named = [who(first), who(second), who(third)];
        self.queue().history = history;
        named
    }

    fn trace_event(&self, history: &mut super::History, what: &What, id: u64) {
        let id = Some(id);
        let (body, pieces) = match what {
            What::Break(event) => (event.body, &event.pieces[..]),
            What::Sever(event) => (event.body, &event.pieces[..]),
            What::Weld(event) => (event.body, &[][..]),
            What::Spawn(event) => {
                let trace = history.trace_mut(event.body);
                return (trace.born, trace.moved) = (id, id);
            }
            What::Collapse(event) => return history.trace_mut(event.body).collapse = id,
            What::BondBreak(event) => (event.body, &[][..]),
            What::JointBreak(event) => {
                let bodies = self.joints.get(event.joint).into_iter().flat_map(|joint| self.joined(joint));
                return bodies.for_each(|body| history.trace_mut(body).moved = id);
            }
            _ => return,
        };
        let own = history.trace_mut(body);
        own.hurt = id;
        // The side that keeps the handle may be the one that falls.
        if matches!(what, What::Sever(_)) && self.bodies.get(body).is_some_and(|row| row.velocity.length() < 1.0) {
            own.moved = id;
        }
        for &piece in pieces {
            let trace = history.trace_mut(piece);
            (trace.born, trace.moved) = (id, id);
        }
    }

    /// What an event's text speaks of: a body, and then parts of it or another body.
    fn named_by(&self, what: &What) -> [Option<Handle>; 3] {
        match what {
            What::Damage(event) => [Some(event.body.into()), Some(event.part.into()), None],
            What::Contact(event) => [Some(event.a.into()), Some(event.b.into()), None],
            What::BondBreak(event) => self
                .bonds
                .get(event.bond)
                .map_or([None; 3], |bond| [Some(event.body.into()), Some(bond.a.into()), Some(bond.b.into())]),
            What::JointBreak(event) => {
                let bodies = self.joints.get(event.joint).map(|joint| self.joined(joint));
                bodies.map_or([None; 3], |[a, b]| [Some(a.into()), Some(b.into()), None])
            }
            _ => {
                let mut named = [None; 3];
                what.fields(|name, field| match (name, field) {
                    ("body", Field::Handle(body)) => named[0] = Some(body),
                    ("part", Field::Handle(part)) => named[1] = Some(part),
                    _ => {}
                });
                named
            }
        }
    }

    /// `None` for the unnamed part of a body that was spawned from a `shape`, which the body stands for.
    fn who(&self, history: &super::History, handle: Handle) -> Option<Who> {
        let (name, is_piece): (Option<Name>, _) = match handle {
            Handle::Body(id) => {
                let body = self.bodies.get(id)?;
                (body.name.clone().or_else(|| history.trace(id)?.name.clone()), body.parent.is_some())
            }
            Handle::Part(id) => {
                let part = self.parts.get(id)?;
                let is_all = self.bodies.get(part.body).is_some_and(|body| body.is_one_object());
                if is_all && part.name.is_none() && part.host.is_none() {
                    return None;
                }
                (part.name.clone(), false)
            }
            _ => return None,
        };
        Some(Who { handle, name, is_piece })
    }

    /// Notes that a body has come off another. The `break` or `sever` that tells of it, if any does, comes later.
    pub(crate) fn note_birth(&mut self, body: BodyId, parent: BodyId) {
        let name = self.bodies[parent].name.clone();
        let queue = self.queue();
        let from = queue.history.trace(parent).cloned().unwrap_or_default();
        let trace = queue.history.trace_mut(body);
        (trace.name, trace.collapse) = (name.or(from.name), from.collapse);
        (trace.born, trace.moved) = (queue.cause, queue.cause);
    }

    /// Notes that a body is pushed by whatever is the cause now.
    pub(crate) fn note_push(&mut self, body: BodyId) {
        let queue = self.queue();
        if queue.cause.is_some() {
            queue.history.pushes += 1;
            queue.history.trace_mut(body).moved = queue.cause;
        }
    }

    /// Notes that a body loses matter to whatever is the cause now.
    pub(crate) fn note_loss(&mut self, body: BodyId) {
        let queue = self.queue();
        if queue.cause.is_some() {
            queue.history.pushes += 1;
            queue.history.trace_mut(body).hurt = queue.cause;
        }
    }

    /// Raises a contact as the work of what moved the body that brings more of its speed. A body that it stirs from
    /// a slower motion owes its new one to it.
    pub(crate) fn raise_contact(&mut self, contact: crate::events::Contact) -> u64 {
        let (bodies, point, impulse) = ([contact.a, contact.b], contact.point, contact.impulse);
        let [a, b] = bodies.map(|id| self.bodies[id].velocity_at(point).dot(contact.normal));
        let (striker, struck) = if a >= -b { (contact.a, contact.b) } else { (contact.b, contact.a) };
        let cause = self.queue().history.trace(striker).and_then(|trace| trace.moved);
        let id = self.because(cause, |sim| sim.raise(contact));
        let body = &self.bodies[struck];
        if !body.is_static() && impulse > body.mass() * body.velocity.length() {
            self.queue().history.trace_mut(struck).moved = Some(id);
        }
        for body in bodies {
            if impulse > JOLT * self.bodies[body].mass() {
                self.queue().history.trace_mut(body).hurt = Some(id);
            }
        }
        id
    }

    /// The newest event or call that hit, cut, freed or threw a body.
    pub(crate) fn last_cause(&self, body: BodyId) -> Option<u64> {
        let queue = self.shared_queue();
        let trace = queue.history.trace(body)?;
        [trace.moved, trace.hurt].into_iter().flatten().max_by_key(|id| id & !CALL)
    }

    /// The latest cause that any of these bodies has.
    pub(crate) fn last_cause_among(&self, bodies: impl Iterator<Item = BodyId>) -> Option<u64> {
        bodies.filter_map(|id| self.last_cause(id)).max_by_key(|id| id & !CALL)
    }

    /// The later cause of two bodies, leaving out one that is static.
    pub(crate) fn last_cause_of_either(&self, bodies: [BodyId; 2]) -> Option<u64> {
        self.last_cause_among(bodies.into_iter().filter(|&id| !self.bodies[id].is_static()))
    }

    /// The `collapse` event of a body, or of the one that it came off.
    pub(crate) fn collapse_cause(&mut self, body: BodyId) -> Option<u64> {
        self.queue().history.trace(body)?.collapse
    }

    /// Keeps the history within its limit. It runs before a tick, so the last tick's links can all be asked for.
    pub(crate) fn forget_causes(&mut self) {
        if self.queue().history.links.len() > limits::HISTORY {
            let mut history = std::mem::take(&mut self.queue().history);
            let rounds = self.rounds().filter_map(|(_, round)| round.cause());
            history.prune(rounds.chain(history.roots(|body| self.alive(body))));
            self.queue().history = history;
        }
    }
}
