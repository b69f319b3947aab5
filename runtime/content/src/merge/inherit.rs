//! `extends`: a definition starts from its parent's merged fields.

use std::collections::{BTreeSet, HashMap};

use super::edit::has_durability;
use super::{Definition, Definitions, Entry, Merged, Table, id, scoped};
use crate::access::{entries, text};
use crate::limits::{MAX_ANCESTORS, MAX_INHERITED_VALUES};
use crate::{DURABILITY_FIELDS, Diagnostic, Kind, Name, Node, Value};

impl Entry {
    pub(super) fn parent_id(&self) -> Option<&Name> {
        text(self.parent.as_ref()?, "").ok()
    }

    /// The work of deriving `merged` again.
    pub(super) fn cost(&self, merged: &Merged) -> usize {
        let mut cost = self.edits.len();
        merged.definition.node.walk(&mut |_| cost += 1);
        cost
    }

    /// The declaration laid over `parent`, before any edit. A field replaces the parent's whole.
    pub(super) fn start(&self, parent: Option<&Node>) -> Node {
        let Definition { kind, node, .. } = &self.declared;
        let (Some(Ok(inherited)), Ok(own)) = (parent.map(|parent| entries(parent, "")), entries(node, "")) else {
            return node.clone();
        };
        let mut replaced: BTreeSet<&str> = own.iter().map(|(key, _)| &**key).collect();
        if has_durability(*kind) && DURABILITY_FIELDS.iter().any(|field| replaced.contains(field)) {
            replaced.extend(DURABILITY_FIELDS);
        }
        let kept = inherited.iter().filter(|(key, _)| !replaced.contains(&**key));
        Node::record(own.iter().chain(kept).cloned().collect(), node.origin.clone())
    }
}

/// How a line of ancestors ends.
enum Lineage<'a> {
    Whole,
    /// This one's parent is not defined.
    Orphan(&'a Entry),
    /// It comes round, or is too long.
    Endless,
}

impl Table {
    /// Checks the value of `child`'s `extends`, and remembers to tell it when that parent changes.
    pub(super) fn adopt(&mut self, kind: Kind, child: &Name, parent: Node) -> Result<Node, Diagnostic> {
        let name = scoped(kind, id(&parent, "`extends`")?, parent.origin.as_ref());
        self.children.entry(name.clone()).or_default().insert(child.clone());
        Ok(Node { value: Value::Text(name), ..parent })
    }

    /// The parent, unless following parents would never end. That bounds all recursion over them.
    pub(super) fn parent(&self, entry: &Entry) -> Option<&Entry> {
        let parent = self.live.get(entry.parent_id()?)?;
        (!matches!(self.lineage(entry), Lineage::Endless)).then_some(parent)
    }

    /// Whether `entry` has all its ancestors.
    pub(super) fn is_whole(&self, entry: &Entry) -> bool {
        matches!(self.lineage(entry), Lineage::Whole)
    }

    pub(super) fn merged<'a>(&'a self, entry: &'a Entry) -> &'a Definition {
        if entry.parent.is_none() && entry.edits.is_empty() {
            return &entry.declared;
        }
        &entry.merged.get_or_init(|| self.derive(entry)).definition
    }

    pub(super) fn derive(&self, entry: &Entry) -> Merged {
        let Definition { kind, id, origin, .. } = &entry.declared;
        let mut node = entry.start(self.parent(entry).map(|parent| &self.merged(parent).node));
        let stale = entry.edits.iter().filter_map(|edit| edit.apply(*kind, &mut node).err());
        let stale = stale.filter(Diagnostic::is_error).collect();
        Merged { definition: Definition { kind: *kind, id: id.clone(), node, origin: origin.clone() }, stale }
    }

    /// Drops the cached values of everything that inherits from `id`, and returns their ids.
    pub(super) fn reset_descendants(&mut self, id: &Name, work: &mut usize) -> BTreeSet<Name> {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<_> = self.children.get(id).into_iter().flatten().map(|child| (child, 0)).collect();
        while let Some((next, depth)) = pending.pop() {
            *work += 1;
            let Some(entry) = self.live.get_mut(next) else { continue };
            if depth <= MAX_ANCESTORS && reached.insert(next.clone()) {
                if let Some(merged) = entry.merged.take() {
                    *work += entry.cost(&merged);
                }
                pending.extend(self.children.get(next).into_iter().flatten().map(|child| (child, depth + 1)));
            }
        }
        reached
    }

    fn lineage<'a>(&'a self, mut entry: &'a Entry) -> Lineage<'a> {
        for _ in 0..=MAX_ANCESTORS {
            match entry.parent_id().map(|id| self.live.get(id)) {
                None => return Lineage::Whole,
                Some(None) => return Lineage::Orphan(entry),
                Some(Some(parent)) => entry = parent,
            }
        }
        Lineage::Endless
    }

    /// The error for an endless line of ancestors, if `entry` is the one to carry it.
    fn endless(&self, entry: &Entry) -> Option<Diagnostic> {
        let Definition { kind, id, .. } = &entry.declared;
        let parent = |entry: &Entry| self.live.get(entry.parent_id()?).map(|parent| &**parent);
        let ancestors = std::iter::successors(Some(entry), |entry| parent(entry)).take(MAX_ANCESTORS + 2);
        let line: Vec<_> = ancestors.map(|entry| &*entry.declared.id).collect();
        let mut places = HashMap::new();
        let repeat = line.iter().enumerate().find_map(|(place, id)| Some((places.insert(id, place)?, place)));
        let problem = match repeat {
            Some((0, _)) if line.get(1) == Some(&&**id) => {
                Diagnostic::error(format!("the {kind} `{id}` extends itself"))
                    .help("to change a definition in place, use a `Patch`")
            }
            Some((0, end)) if line.iter().min() == Some(&&**id) => {
                Diagnostic::error(format!("`extends` goes round in a cycle: {}", line[..=end].join(" -> ")))
                    .help("take one of these links out")
            }
            Some(_) => return None,
            None => Diagnostic::error(format!("the {kind} `{id}` has more than {MAX_ANCESTORS} ancestors")),
        };
        Some(problem.at(entry.parent.as_ref()?.origin.as_ref()))
    }
}

impl Definitions {
    /// Ends the merge: reports each broken `extends` once, and leaves out all that inherits through it.
    pub(crate) fn finish(&mut self, problems: &mut Vec<Diagnostic>) {
        problems.append(&mut self.warnings);
        let mut inherited = 0;
        for kind in Vec::from_iter(self.tables.keys().copied()) {
            let table = &self.tables[&kind];
            let mut unusable = Vec::new();
            for entry in table.live.values() {
                let (Some(parent), Some(parent_id)) = (&entry.parent, entry.parent_id()) else { continue };
                match table.lineage(entry) {
                    Lineage::Whole if inherited <= MAX_INHERITED_VALUES => {
                        table.merged(entry).node.walk(&mut |_| inherited += 1);
                        let stale = entry.merged.get().into_iter().flat_map(|merged| &merged.stale);
                        let note = format!("the patch is skipped: it fitted until `{parent_id}` was changed");
                        problems.extend(stale.map(|problem| problem.clone().into_warning().note(&note)));
                        if inherited > MAX_INHERITED_VALUES {
                            let message = format!("definitions inherit more than {MAX_INHERITED_VALUES} values in all");
                            problems.push(Diagnostic::error(message).at(parent.origin.as_ref()));
                        }
                        continue;
                    }
                    Lineage::Orphan(orphan) if std::ptr::eq(orphan, &**entry) && !self.is_broken(kind, parent_id) => {
                        self.misses += 1;
                        problems.push(self.unknown(kind, parent_id, "extend", parent.origin.as_ref()));
                    }
                    Lineage::Endless => problems.extend(table.endless(entry)),
                    Lineage::Whole | Lineage::Orphan(_) => {}
                }
                unusable.push(entry.declared.id.clone());
            }
            let table = self.tables.entry(kind).or_default();
            for id in unusable {
                table.live.remove(&id);
                table.broken.insert(id);
            }
        }
    }
}
