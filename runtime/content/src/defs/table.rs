//! The decoded definitions of one kind, by id.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use crate::{Definitions, Diagnostic, Kind, Located, Name, suggest};

/// Ids on each side of a mistyped one, in sorted order, that are compared with it.
const NEIGHBOURS: usize = 200;
/// Ids that are few enough to list in a message.
const LISTED: usize = 12;
/// Starts the message about an id that nothing declares.
const MISSING: &str = "there is no ";
/// Ends the message about a definition whose own problems are reported elsewhere.
const BROKEN: &str = "has errors of its own";

#[derive(Debug)]
pub(super) struct Table<T> {
    /// `None` marks a definition that is declared but did not decode.
    items: BTreeMap<Name, Option<Arc<T>>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new() }
    }
}

impl<T> FromIterator<(Name, Option<T>)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (Name, Option<T>)>>(items: I) -> Self {
        Self { items: items.into_iter().map(|(id, item)| (id, item.map(Arc::new))).collect() }
    }
}

impl<T> Table<T> {
    pub(super) fn get(&self, id: &str) -> Option<&Arc<T>> {
        self.items.get(id)?.as_ref()
    }

    /// In the order of their ids.
    pub(super) fn values(&self) -> impl Iterator<Item = &Arc<T>> {
        self.items.values().flatten()
    }

    /// The definition that `id` refers to, or an error that points at the reference.
    pub(super) fn find(&self, kind: Kind, id: &Located<Name>) -> Result<&Arc<T>, Diagnostic> {
        let name: &str = &id.value;
        let problem = match self.items.get(name) {
            Some(Some(item)) => return Ok(item),
            Some(None) => Diagnostic::error(format!("the {kind} `{name}` {BROKEN}")).help("`sunder check` lists them"),
            None => Diagnostic::error(format!("{MISSING}{kind} `{name}`")).help(self.advice(kind, name)),
        };
        Err(problem.at(id.origin.as_ref()))
    }

    fn advice(&self, kind: Kind, name: &str) -> String {
        let before = self.items.range::<str, _>((Bound::Unbounded, Bound::Excluded(name))).rev().take(NEIGHBOURS);
        let after = self.items.range::<str, _>((Bound::Excluded(name), Bound::Unbounded)).take(NEIGHBOURS);
        suggest(name, before.chain(after).map(|(id, _)| id)).unwrap_or_else(|| match self.items.len() {
            0 => format!("declare it with `{}(id: \"{name}\", ...)`", kind.constructor()),
            1..=LISTED => format!("there are {}", self.items.keys().cloned().collect::<Vec<_>>().join(", ")),
            _ => format!("`sunder list {kind}` shows those that exist"),
        })
    }
}

/// Adds what the merge knows to a problem from [`Table::find`]. `None` if its cause is reported at the source.
pub(super) fn explain(problem: Diagnostic, definitions: &Definitions) -> Option<Diagnostic> {
    let missing = problem.message.strip_prefix(MISSING).and_then(|rest| rest.strip_suffix('`')?.split_once(" `"));
    match missing.and_then(|(kind, id)| Some((Kind::from_name(kind)?, id))) {
        None if problem.message.ends_with(BROKEN) => None,
        None => Some(problem),
        Some((kind, id)) if definitions.is_broken(kind, id) => None,
        Some((kind, id)) => match definitions.removed_by(kind, id) {
            Some(remover) => Some(problem.help(format!("the mod `{}` removed it, at {remover}", remover.file.mod_id))),
            None => Some(problem),
        },
    }
}
