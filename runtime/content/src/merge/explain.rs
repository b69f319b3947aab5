//! Who wrote each field of a definition, found by replaying its merge.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value as Json, json};

use super::edit::Action;
use super::{Definition, Definitions, Entry, Table, path};
use crate::access::entries;
use crate::render::printable;
use crate::{Diagnostic, Kind, Name, Node, Origin};

/// Characters of a value shown in the history of a field.
const MAX_SHOWN: usize = 100;

/// A merged definition with the history of each field. It displays as the text of `sunder explain`.
#[derive(Debug)]
pub struct Explanation {
    definition: Definition,
    /// Its ancestors, nearest first.
    extends: Vec<Name>,
    /// Earlier declarations of its id, oldest first, each with its removal if it had one.
    replaces: Vec<(Origin, Option<Origin>)>,
    /// By path, those of the merged value first and in its order. Writes are oldest first, and never none.
    fields: Vec<(String, Vec<Write>)>,
}

#[derive(Clone, Debug)]
struct Write {
    path: String,
    /// None for a declaration.
    action: Option<Action>,
    /// What the field became; for `append` and `remove` the elements in question; none if it went.
    value: Option<Node>,
    origin: Option<Origin>,
    /// The ancestor that it was written to.
    via: Option<Name>,
}

impl Definitions {
    /// The merged definition, with every writer of each of its fields.
    pub fn explain(&self, kind: Kind, id: &str) -> Result<Explanation, Diagnostic> {
        let table = self.table(kind);
        let entry = table.live.get(id).ok_or_else(|| self.unknown(kind, id, "explain", None))?;
        let definition = table.merged(entry).clone();
        let ancestors = std::iter::successors(table.parent(entry), |entry| table.parent(entry));
        let past = table.past.get(id).into_iter().flatten();
        Ok(Explanation {
            extends: ancestors.map(|entry| entry.declared.id.clone()).collect(),
            replaces: past.map(|past| (past.entry.declared.origin.clone(), past.removed_by.clone())).collect(),
            fields: by_path(table.history(entry), &definition.node),
            definition,
        })
    }
}

impl Table {
    /// Every write that bears on `entry`: to the declarations that it replaced, to its ancestors, and to itself.
    fn history(&self, entry: &Entry) -> Vec<Write> {
        let mut log = Vec::new();
        for past in self.past.get(&entry.declared.id).into_iter().flatten() {
            self.replay(&past.entry, &mut log);
        }
        if let Some(parent) = self.parent(entry) {
            let inherited = self.history(parent).into_iter().filter(|write| write.path != "id");
            log.extend(inherited.map(|write| Write { via: write.via.or(Some(parent.declared.id.clone())), ..write }));
        }
        self.replay(entry, &mut log);
        log
    }

    fn replay(&self, entry: &Entry, log: &mut Vec<Write>) {
        for (key, field) in entries(&entry.declared.node, "").unwrap_or_default() {
            let (value, origin) = (Some(field.clone()), field.origin.clone());
            log.push(Write { path: key.to_string(), action: None, value, origin, via: None });
        }
        let mut node = entry.start(self.parent(entry).map(|parent| &self.merged(parent).node));
        for edit in &entry.edits {
            let Ok(applied) = edit.apply(entry.declared.kind, &mut node) else { continue };
            let write = |path, action, value| Write { path, action, value, origin: edit.origin().cloned(), via: None };
            let value = match edit.action {
                Action::Unset => None,
                Action::Multiply => path::follow(&node, &applied.path).cloned(),
                Action::Set | Action::Append | Action::Remove => Some(edit.operand.clone()),
            };
            log.extend(applied.cleared.into_iter().map(|path| write(path, Some(Action::Unset), None)));
            log.push(write(applied.path, Some(edit.action), value));
        }
    }
}

/// Each path's own writes, together with those that wrote it as a part of something larger.
fn by_path(log: Vec<Write>, merged: &Node) -> Vec<(String, Vec<Write>)> {
    let mut numbers: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (number, write) in log.iter().enumerate() {
        numbers.entry(&write.path).or_default().push(number);
    }
    let mut fields = Vec::new();
    for (&path, own) in &numbers {
        let mut writes: Vec<_> = own.iter().map(|&number| (number, log[number].clone())).collect();
        for (dot, _) in path.match_indices('.') {
            for &number in numbers.get(&path[..dot]).into_iter().flatten() {
                let outer = &log[number];
                let inner = outer.value.as_ref().and_then(|value| path::follow(value, &path[dot + 1..]));
                let is_named = !path[dot + 1..].starts_with(|c: char| c.is_ascii_digit());
                let is_whole = !matches!(outer.action, Some(Action::Append | Action::Remove));
                if let Some(inner) = inner.filter(|_| is_whole || (outer.action == Some(Action::Append) && is_named)) {
                    let (value, origin) = (Some(inner.clone()), inner.origin.clone());
                    let action = if is_whole { outer.action } else { Some(Action::Set) };
                    writes.push((number, Write { path: path.into(), action, value, origin, via: outer.via.clone() }));
                }
            }
        }
        writes.sort_by_key(|(number, _)| *number);
        fields.push((path.to_owned(), writes.into_iter().map(|(_, write)| write).collect()));
    }
    let top = |path: &str| path::index(merged, path.split('.').next().unwrap_or(path)).unwrap_or(usize::MAX);
    fields.sort_by_cached_key(|(path, _)| top(path));
    fields
}

impl Write {
    fn action(&self) -> &'static str {
        self.action.map_or("declare", Action::name)
    }

    fn to_json(&self) -> Json {
        let mut json = self.origin.as_ref().map_or(json!({}), Origin::to_json);
        json["action"] = self.action().into();
        json["value"] = self.value.as_ref().map(Node::to_json).into();
        if let Some(via) = &self.via {
            json["inheritedFrom"] = json!(via);
        }
        json
    }
}

impl Explanation {
    /// The field's value in the merged definition, unless it has gone.
    fn present(&self, path: &str, writes: &[Write]) -> Option<&Node> {
        writes.last()?.value.as_ref().and(path::follow(&self.definition.node, path))
    }

    /// `{"kind", "id", "value", "declared", "extends", "replaces", "fields", "discarded"}`.
    ///
    /// `fields` maps each path to `{"mod", "file", "line", "action", "value", "earlier"}`, where `earlier` lists the
    /// writers before, oldest first. `discarded` is the same for fields that were written and have gone.
    pub fn to_json(&self) -> Json {
        let (mut fields, mut discarded) = (Map::new(), Map::new());
        for (path, writes) in &self.fields {
            let Some((last, earlier)) = writes.split_last() else { continue };
            let mut json = last.to_json();
            json["earlier"] = earlier.iter().map(Write::to_json).collect();
            if self.present(path, writes).is_some() { &mut fields } else { &mut discarded }.insert(path.clone(), json);
        }
        let replaces = self.replaces.iter().map(|(declared, removal)| {
            let mut json = declared.to_json();
            json["removedBy"] = removal.as_ref().map(Origin::to_json).into();
            json
        });
        let Definition { kind, id, node, origin } = &self.definition;
        json!({
            "kind": kind.name(),
            "id": id,
            "value": node.to_json(),
            "declared": origin.to_json(),
            "extends": self.extends,
            "replaces": replaces.collect::<Json>(),
            "fields": fields,
            "discarded": discarded,
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Definition { kind, id, origin, .. } = &self.definition;
        let mut lines = vec![format!("{kind} `{id}`, declared at {origin}")];
        if !self.extends.is_empty() {
            lines.push(format!("  extends `{}`", self.extends.join("`, which extends `")));
        }
        for (declared, removal) in self.replaces.iter().rev() {
            let removal = removal.as_ref().map(|at| format!(", removed at {at}")).unwrap_or_default();
            lines.push(format!("  replaces the one at {declared}{removal}"));
        }
        lines.push(String::new());
        lines.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        for (path, writes) in self.fields.iter().filter(|(path, _)| path != "id") {
            match self.present(path, writes) {
                Some(node) => writeln!(f, "{} = {}", printable(path), node.value)?,
                None => writeln!(f, "{} is gone", printable(path))?,
            }
            for (nth, write) in writes.iter().rev().enumerate() {
                let mut line = write.origin.as_ref().map_or("unknown".into(), Origin::to_string);
                line += &format!("  {}", write.action());
                if let Some(node) = write.value.as_ref().filter(|_| writes.len() > 1) {
                    let value = node.value.to_string();
                    let end = value.floor_char_boundary(MAX_SHOWN);
                    let arrow = if write.action == Some(Action::Multiply) { " to" } else { "" };
                    line += &format!("{arrow} {}{}", &value[..end], if end < value.len() { "..." } else { "" });
                }
                line.extend(write.via.as_ref().map(|via| format!(" (in `{via}`)")));
                writeln!(f, "    {:8}{}", if nth == 0 { "by" } else { "earlier" }, printable(&line))?;
            }
        }
        Ok(())
    }
}
