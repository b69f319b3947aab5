//! The `Patch` and `Remove` records.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::conflicts::Override;
use super::edit::{Action, Edit, durability_owner};
use super::{Definitions, Merged, scoped};
use crate::limits::MAX_DEPTH;
use crate::{Diagnostic, Kind, Located, Name, Node, Value, decode, record};

record! {
    struct Patch("a patch") {
        kind: Kind,
        id: Located<Name>,
        optional: bool = false,
        unset: Vec<Located<Name>> = Vec::new(),
        set: IndexMap<Name, Node> = IndexMap::new(),
        multiply: IndexMap<Name, Node> = IndexMap::new(),
        remove: IndexMap<Name, Node> = IndexMap::new(),
        append: IndexMap<Name, Node> = IndexMap::new(),
    }
}

record! {
    struct Removal("a removal") {
        kind: Kind,
        id: Located<Name>,
        optional: bool = false,
    }
}

impl Definitions {
    /// Applies a `Patch` record, wholly or not at all.
    ///
    /// Its fields are `kind`, `id` and `optional`, and then, in the order in which they apply: `unset` (a list of
    /// paths), `set`, `multiply`, `remove` and `append` (each from path to value).
    pub fn patch(&mut self, node: Node) -> Result<(), Vec<Diagnostic>> {
        let Patch { kind, id, optional, unset, set, multiply, remove, append } = decode(&node, &self.mods, "")
            .map_err(|mut found| {
                if Action::ALL.iter().all(|action| node.field(action.name()).is_none()) {
                    found[0].notes.push("the fields to change go in `set: {\"field\": value}`".into());
                }
                found
            })?;
        let unset = unset
            .into_iter()
            .map(|Located { value, origin }| (value.clone(), Node { value: Value::Text(value), origin }));
        let edits: Vec<_> = (Action::ALL.into_iter().zip([unset.collect(), set, multiply, remove, append]))
            .flat_map(|(action, fields)| fields.into_iter().map(move |(path, operand)| Edit { action, path, operand }))
            .collect();
        check(kind, &edits)?;
        self.check_work().map_err(|problem| vec![problem])?;
        let (id, at) = (scoped(kind, &id.value, node.origin.as_ref()), id.origin);
        if self.table(kind).live.contains_key(&id) {
            self.edit(kind, &id, edits, optional)
        } else if optional || self.is_broken(kind, &id) {
            Ok(())
        } else {
            Err(vec![self.miss(kind, &id, "patch", at.as_ref())])
        }
    }

    /// Applies a `Remove` record.
    pub(super) fn removal(&mut self, node: &Node) -> Result<(), Vec<Diagnostic>> {
        let Removal { kind, id: Located { value: id, origin }, optional } = decode(node, &self.mods, "")?;
        let is_defined = self.table(kind).live.contains_key(&scoped(kind, &id, origin.as_ref()));
        match origin.filter(|_| is_defined || !optional) {
            Some(origin) => self.remove(kind, &id, &origin).map_err(|problem| vec![problem]),
            None => Ok(()),
        }
    }

    /// `id` must be defined.
    fn edit(&mut self, kind: Kind, id: &Name, edits: Vec<Edit>, is_optional: bool) -> Result<(), Vec<Diagnostic>> {
        let table = self.tables.entry(kind).or_default();
        let (reparents, edits): (Vec<_>, Vec<_>) = edits.into_iter().partition(|edit| &*edit.path == "extends");
        let new_parent = reparents.into_iter().next_back().map(|edit| match edit.action {
            Action::Set => table.adopt(kind, id, edit.operand).map(Some),
            Action::Unset => Ok(None),
            _ => Err(edit.problem("it can only be set or unset")),
        });
        let new_parent = new_parent.transpose().map_err(|problem| vec![problem])?;
        let entry = table.live.get_mut(id).expect("the caller found it");
        let old_parent = new_parent.map(|parent| std::mem::replace(&mut entry.parent, parent));
        let cached = entry.merged.take().filter(|_| old_parent.is_none());
        let entry = &table.live[id];
        let mut merged: Merged = cached.unwrap_or_else(|| table.derive(entry));

        let (mut overrides, mut problems) = (Vec::new(), Vec::new());
        for edit in &edits {
            match edit.apply(kind, &mut merged.definition.node) {
                Ok(applied) => overrides.extend(Override::of_field(entry, edit, &applied)),
                Err(problem) => problems.push(problem),
            }
        }
        // An edit may miss only because an ancestor is missing, and that has an error of its own.
        let is_orphan = !table.is_whole(entry);
        let entry = table.live.get_mut(id).expect("the caller found it");
        let has_failed = !is_orphan && problems.iter().any(Diagnostic::is_error);
        if old_parent.is_some() || (has_failed && problems.len() < edits.len()) {
            self.remerged += entry.cost(&merged);
        }
        if has_failed {
            if let Some(parent) = old_parent {
                entry.parent = parent;
            } else if problems.len() == edits.len() {
                entry.merged = merged.into();
            }
            problems.retain(Diagnostic::is_error);
            return Err(problems);
        }
        entry.merged = merged.into();
        entry.edits.extend(edits);
        self.overrides.append(&mut overrides);
        self.warnings.extend(problems.into_iter().filter(|_| !is_optional && !is_orphan));
        self.changed(kind, id);
        Ok(())
    }
}

/// What is wrong with a patch whatever its target holds.
fn check(kind: Kind, edits: &[Edit]) -> Result<(), Vec<Diagnostic>> {
    let mut problems: Vec<_> = edits.iter().filter_map(|edit| check_path(edit).err()).collect();
    let mut durabilities = BTreeMap::new();
    for edit in edits.iter().filter(|edit| edit.action == Action::Set) {
        if let Some(other) = durability_owner(kind, &edit.path).and_then(|owner| durabilities.insert(owner, &edit.path))
        {
            problems.push(edit.problem(&format!("the patch sets `{other}` too")).help("choose one durability"));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn check_path(edit: &Edit) -> Result<(), Diagnostic> {
    let path = &*edit.path;
    if path == "id" {
        Err(edit.problem("an id cannot change").help("declare a new definition that `extends` this one"))
    } else if path.split('.').count() > MAX_DEPTH {
        Err(edit.problem(&format!("the path has more than {MAX_DEPTH} steps")))
    } else if path.split('.').any(str::is_empty) || path.contains('[') {
        Err(edit.problem("it is not a path").help("join the steps with dots, as in \"shape.box.1\""))
    } else {
        Ok(())
    }
}
