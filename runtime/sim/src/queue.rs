//! The event queue, and the dead rows that wait for their events to be delivered.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, MutexGuard, PoisonError};

use sunder_content::{Diagnostic, Name, Node, Value};

use crate::why::{History, Named};
use crate::{Event, Handle, Sim, What, limits};

#[derive(Default)]
pub(crate) struct Queue {
    waiting: VecDeque<Event>,
    last_id: u64,
    /// Events queued since the start.
    pub queued: u64,
    /// The cause of whatever happens next: an event's id, or a script's call in the history.
    pub cause: Option<u64>,
    /// By mod: the weight of what it has emitted in this tick, and of what was still waiting when the tick began.
    emitted: BTreeMap<Name, usize>,
    pub history: History,
}

impl Queue {
    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn stamp(&mut self, tick: u64, what: What) -> Event {
        Event { id: self.next_id(), cause: self.history.event_of(self.cause), tick, what }
    }

    fn push(&mut self, tick: u64, what: What, named: Named) -> u64 {
        let event = self.stamp(tick, what);
        self.history.add(&event, self.cause, named);
        self.waiting.push_back(event);
        self.queued += 1;
        self.last_id
    }

    pub fn take(&mut self) -> Option<Event> {
        self.waiting.pop_front()
    }

    /// Gives each mod back the room of its events that have been delivered.
    pub fn begin_tick(&mut self) {
        self.emitted.clear();
        for event in &self.waiting {
            if let What::Emitted { name, data } = &event.what {
                *self.emitted.entry(limits::owner(name).into()).or_default() += weight(data.as_deref());
            }
        }
    }

    /// The earliest tick that has events still to be delivered.
    pub fn behind(&self) -> u64 {
        self.waiting.front().map_or(u64::MAX, |event| event.tick)
    }
}

/// How many events one with this data counts as.
fn weight(data: Option<&Node>) -> usize {
    fn values(node: &Node) -> usize {
        1 + match &node.value {
            Value::Text(text) => text.len() / 64,
            Value::List(items) => items.iter().map(values).sum(),
            Value::Record(fields) => fields.iter().map(|(name, field)| name.len() / 64 + values(field)).sum(),
            _ => 0,
        }
    }
    1 + data.map_or(0, values) / limits::EMITTED_VALUES
}

impl Sim {
    /// Queues a mod's own event. It takes `&self` because a hook, which may only read, may still emit.
    pub fn emit(&self, name: Name, data: Option<Arc<Node>>) -> Result<(), Diagnostic> {
        let mut queue = self.shared_queue();
        let remedy = "emit less often, or gather the data into one event";
        let owner = limits::owner(&name);
        let emitted = queue.emitted.get(owner).unwrap_or(&0) + weight(data.as_deref());
        limits::check(emitted, limits::EMITS_PER_TICK, "emitted events in a tick", remedy)?;
        limits::check(queue.waiting.len() + 1, limits::QUEUED_EVENTS, "waiting events", remedy)?;
        queue.emitted.insert(owner.into(), emitted);
        queue.push(self.tick, What::Emitted { name, data }, Named::default());
        Ok(())
    }

    /// The events delivered in the last tick, in order, without `tick` itself.
    #[doc(hidden)]
    pub fn delivered(&self) -> &[Event] {
        &self.delivered
    }

    pub(crate) fn shared_queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn queue(&mut self) -> &mut Queue {
        self.queue.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues an event and gives its id.
    pub(crate) fn raise(&mut self, what: impl Into<What>) -> u64 {
        self.announce(what.into())
    }

    fn announce(&mut self, what: What) -> u64 {
        let (tick, id) = (self.tick, self.queue().last_id + 1);
        let named = self.note_event(&what, id);
        self.queue().push(tick, what, named)
    }

    /// Runs `act` with `cause` as the cause of the events that it raises.
    pub(crate) fn because<T>(&mut self, cause: Option<u64>, act: impl FnOnce(&mut Sim) -> T) -> T {
        let outer = std::mem::replace(&mut self.queue().cause, cause);
        let result = act(self);
        self.queue().cause = outer;
        result
    }

    /// Keeps a dead row readable until every event of this tick has been delivered.
    pub(crate) fn defer_removal(&mut self, handle: impl Into<Handle>) {
        self.pending_removals.push_back((self.tick, handle.into()));
    }

    /// Removes the dead rows whose events have been delivered, and gives their handles.
    pub(crate) fn release_dead(&mut self) -> Vec<Handle> {
        let (behind, mut released) = (self.queue().behind(), Vec::new());
        while let Some((_, handle)) = self.pending_removals.pop_front_if(|(died, _)| *died < behind) {
            released.push(handle);
            match handle {
                Handle::Body(id) => {
                    for part in self.bodies.remove(id).iter().flat_map(|body| body.structure.members()) {
                        released.extend(self.parts.remove(part).map(|_| Handle::from(part)));
                    }
                }
                Handle::Part(id) => drop(self.parts.remove(id)),
                Handle::Joint(id) => drop(self.joints.remove(id)),
                Handle::Bond(id) => drop(self.bonds.remove(id)),
                Handle::Zone(id) => drop(self.zones.remove(id)),
                Handle::Round(id) => drop(self.rounds.remove(id)),
            }
        }
        released
    }
}

crate::save::stored! { Queue as StoredQueue {
    waiting: VecDeque<Event>,
    last_id: u64,
    queued: u64,
} rebuilt {
    emitted: BTreeMap::new(),
    cause: None,
    history: Default::default(),
}}
