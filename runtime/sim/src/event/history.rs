//! The links of cause and effect that are remembered, and which of them each body came from.

use sunder_content::{Name, Origin};
use sunder_world::ext::*;
use sunder_world::{BodyId, Handle};

use super::{Event, What};
use crate::limits;

/// Marks the id of a script's call, which is no event's.
pub(super) const CALL: u64 = 1 << 63;

/// One step in a chain of causes: an event, or a script's call.
#[derive(Clone, Debug)]
pub struct Link {
    pub(super) id: u64,
    pub(super) tick: u64,
    /// The link before it, of either kind.
    pub(super) cause: Option<u64>,
    pub(super) step: Step,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every link is an event, and a box would allocate for each")]
pub(super) enum Step {
    /// With the bodies and parts that it names, which may be gone by the time that anyone asks.
    Event(Event, Named),
    Call {
        verb: &'static str,
        is_property: bool,
        origin: Option<Origin>,
        /// The event that the script was handling.
        event: Option<u64>,
    },
}

pub(super) type Named = [Option<Who>; 3];

/// A body or a part, with the name that it had when an event named it.
#[derive(Clone, Debug)]
pub(super) struct Who {
    pub handle: Handle,
    /// For a piece, that of the body that it came from.
    pub name: Option<Name>,
    pub is_piece: bool,
}

/// What is known of one body.
#[derive(Clone, Default)]
pub(super) struct Trace {
    body: Option<BodyId>,
    /// Of a piece, the name that its origin was spawned with.
    pub name: Option<Name>,
    pub born: Option<u64>,
    /// What set it moving as it does.
    pub moved: Option<u64>,
    /// What last changed the loads in it.
    pub hurt: Option<u64>,
    pub collapse: Option<u64>,
}

#[derive(Default)]
pub(super) struct History {
    /// In the order of their ids.
    pub(super) links: Vec<Link>,
    /// By the body's slot.
    traces: Vec<Trace>,
    /// Counts the pushes and losses that have been noted.
    pub(super) pushes: u64,
}

/// The place of an id among some items that are in the order of the links.
fn search<T>(items: &[T], id: u64, id_of: impl Fn(&T) -> u64) -> Option<usize> {
    let found = items.binary_search_by_key(&(id & !CALL), |item| id_of(item) & !CALL).ok();
    found.filter(|&place| id_of(&items[place]) == id)
}

impl History {
    pub(super) fn place(&self, id: u64) -> Option<usize> {
        // Nearly always the call or the event that is being handled.
        if let Some(back) = self.links.iter().rev().take(4).position(|link| link.id == id) {
            return Some(self.links.len() - 1 - back);
        }
        search(&self.links, id, |link| link.id)
    }

    pub(super) fn link(&self, id: u64) -> Option<&Link> {
        self.place(id).map(|place| &self.links[place])
    }

    /// The event that a cause stands for: itself, or the one whose handler made the call.
    pub fn event_of(&self, cause: Option<u64>) -> Option<u64> {
        let id = cause?;
        if id & CALL == 0 {
            return cause;
        }
        match self.link(id)?.step {
            Step::Call { event, .. } => event,
            Step::Event(..) => None,
        }
    }

    pub(super) fn trace(&self, body: BodyId) -> Option<&Trace> {
        self.traces.get(body.slot() as usize).filter(|trace| trace.body == Some(body))
    }

    pub(super) fn trace_mut(&mut self, body: BodyId) -> &mut Trace {
        let slot = body.slot() as usize;
        if slot >= self.traces.len() {
            self.traces.resize_with(slot + 1, Trace::default);
        }
        let trace = &mut self.traces[slot];
        if trace.body != Some(body) {
            *trace = Trace { body: Some(body), ..Trace::default() };
        }
        trace
    }

    /// Remembers an event. What a mod attached to it is left out, since it may be of any size.
    #[inline]
    pub fn add(&mut self, event: &Event, cause: Option<u64>, named: Named) {
        let link = || Link { id: event.id, tick: event.tick, cause, step: Step::Event(event.clone(), named) };
        // A link is large, and this has it made in its place.
        self.links.extend(std::iter::once_with(link));
        if let Some(Link { step: Step::Event(event, _), .. }) = self.links.last_mut() {
            match &mut event.what {
                What::Emitted { data, .. } => *data = None,
                What::JointBreak(snapped) => snapped.user_data = None,
                _ => {}
            }
        }
    }

    /// Once it is full, keeps only the newest links, and the chains behind them and behind `wanted`.
    pub(super) fn prune(&mut self, wanted: impl Iterator<Item = u64>) {
        let recent = self.links.iter().rev().take(limits::HISTORY / 5).map(|link| link.id);
        let (mut kept, mut room) = (vec![false; self.links.len()], limits::HISTORY * 3 / 4);
        // Links are large, and searching them would miss the cache at every step.
        let ids: Vec<_> = self.links.iter().map(|link| (link.id, link.cause)).collect();
        for id in recent.chain(wanted) {
            let mut next = Some(id);
            for _ in 0..limits::CHAIN.min(room) {
                let Some(place) = next.and_then(|id| search(&ids, id, |it| it.0)).filter(|&place| !kept[place]) else {
                    break;
                };
                (kept[place], next, room) = (true, ids[place].1, room - 1);
            }
        }
        let mut kept = kept.into_iter();
        self.links.retain(|_| kept.next() == Some(true));
        self.links.shrink_to(2 * limits::HISTORY);
    }

    /// The links that the bodies for which `lives` holds depend on.
    pub(super) fn roots(&self, lives: impl Fn(BodyId) -> bool) -> Vec<u64> {
        let live = self.traces.iter().filter(|trace| trace.body.is_some_and(&lives));
        // What each is comes before what moved it, should there be no room for both.
        let first = live.clone().flat_map(|trace| [trace.born, trace.collapse]);
        first.chain(live.flat_map(|trace| [trace.moved, trace.hurt])).flatten().collect()
    }
}
