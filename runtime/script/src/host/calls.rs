//! Telling which call of a top level's second run is which of its first, though the file has been edited.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sunder_content::Name;

use crate::syntax::Script;
use crate::vm::Vm;

/// Earlier calls among which an edited one looks for its like.
const COMPARED: usize = 100;

/// What tells a call from others of the same function.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mark {
    /// The `name` in its argument.
    Name(Name),
    /// A hash of the text of the top-level statement that led to it.
    Statement(u64),
    /// For `on`, that hash and what it listens to.
    Listener(u64, Name),
    /// Only its place in the order.
    None,
}

impl Mark {
    /// Its statement, and what an edit of that must leave the same.
    fn editable(&self) -> Option<(u64, Option<Name>)> {
        match self {
            Mark::Statement(statement) => Some((*statement, None)),
            Mark::Listener(statement, subject) => Some((*statement, Some(subject.clone()))),
            Mark::Name(_) | Mark::None => None,
        }
    }
}

/// One call of a top level.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub verb: &'static str,
    mark: Mark,
    /// How many calls with this verb and mark came before.
    number: u32,
}

/// A call's verb, mark and number.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoredCall(pub Name, pub Mark, pub u32);

impl Call {
    pub fn to_stored(&self) -> StoredCall {
        StoredCall(self.verb.into(), self.mark.clone(), self.number)
    }
}

impl StoredCall {
    pub fn restore(&self) -> Option<Call> {
        Some(Call { verb: crate::bind::known_name(&self.0)?, mark: self.1.clone(), number: self.2 })
    }
}

/// The calls of a top level that is running.
pub struct Calls {
    /// In order.
    pub made: Vec<Call>,
    script: Option<Rc<Script>>,
    counts: BTreeMap<(&'static str, Mark), u32>,
    earlier: BTreeSet<Mark>,
    /// By verb and subject, the earlier calls whose statements are no longer in the file.
    edited: BTreeMap<(&'static str, Option<Name>), VecDeque<Call>>,
}

impl Calls {
    /// With no `script`, calls are told apart by their names and their order alone.
    pub fn new(script: Option<Rc<Script>>, before: &[Call]) -> Calls {
        let earlier = before.iter().map(|call| call.mark.clone()).collect();
        let (made, counts, edited) = Default::default();
        let mut calls = Calls { made, script, counts, earlier, edited };
        for call in before {
            if let Some((_, subject)) = call.mark.editable().filter(|(statement, _)| calls.is_gone(*statement)) {
                calls.edited.entry((call.verb, subject)).or_default().push_back(call.clone());
            }
        }
        calls
    }

    /// The call that is being made; and if its statement is new, the earlier call that it may be an edit of: the
    /// first that `is_alike`, or else the first.
    pub fn next(&mut self, verb: &'static str, mark: Mark, is_alike: impl Fn(&Call) -> bool) -> (Call, Option<Call>) {
        let new = mark.editable().filter(|_| !self.earlier.contains(&mark));
        let count = self.counts.entry((verb, mark.clone())).or_default();
        let call = Call { verb, mark, number: *count };
        *count += 1;
        self.made.push(call.clone());
        let edited = new.and_then(|(_, subject)| self.edited.get_mut(&(verb, subject)));
        (call, edited.and_then(|edited| edited.remove(edited.iter().take(COMPARED).position(is_alike).unwrap_or(0))))
    }

    pub fn is_of_file(&self) -> bool {
        self.script.is_some()
    }

    /// Whether the statement that made an earlier call has been edited or deleted.
    pub fn is_edited_away(&self, call: &Call) -> bool {
        call.mark.editable().is_some_and(|(statement, _)| self.is_gone(statement))
    }

    /// Whether the file has no such statement any more.
    pub fn is_gone(&self, statement: u64) -> bool {
        self.script.as_ref().is_some_and(|script| !script.statements().contains(statement))
    }

    /// The top-level statement that is running.
    pub fn statement(&self, vm: &Vm) -> Option<u64> {
        let script = self.script.as_ref()?;
        let outermost = vm.outermost_callers().find(|caller| Arc::ptr_eq(&caller.file, &script.source))?;
        script.statements().at(outermost.line)
    }
}
