//! One change to one field.

use std::collections::HashSet;

use super::path;
use crate::access::{elements, number};
use crate::{DURABILITY_FIELDS, Diagnostic, Kind, Name, Node, Origin, Value};

/// In the order in which those of one patch are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Unset,
    Set,
    Multiply,
    Remove,
    Append,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Unset, Self::Set, Self::Multiply, Self::Remove, Self::Append];

    /// Its field in a patch.
    pub fn name(self) -> &'static str {
        ["unset", "set", "multiply", "remove", "append"][self as usize]
    }
}

#[derive(Debug)]
pub(super) struct Edit {
    pub action: Action,
    pub path: Name,
    /// The value, the factor or the elements. For `unset` it is the path again, for the sake of its origin.
    pub operand: Node,
}

/// What an edit did.
pub(super) struct Applied {
    /// Its path, with elements named where they can be.
    pub path: String,
    /// The values that it did away with.
    pub displaced: Vec<Node>,
    /// The paths of the other durabilities that it cleared.
    pub cleared: Vec<String>,
}

pub(super) fn has_durability(kind: Kind) -> bool {
    matches!(kind, Kind::Section | Kind::Blueprint)
}

/// The path of the record that holds `path`, with its dot, if `path` is the durability of a body or of one of its parts.
pub(super) fn durability_owner(kind: Kind, path: &str) -> Option<&str> {
    let (owner, field) = path.split_at(path.rfind('.').map_or(0, |dot| dot + 1));
    let is_part = (owner.starts_with("parts.") || owner.starts_with("pieces.")) && owner.matches('.').count() == 2;
    (has_durability(kind) && DURABILITY_FIELDS.contains(&field) && (owner.is_empty() || is_part)).then_some(owner)
}

impl Edit {
    pub fn origin(&self) -> Option<&Origin> {
        self.operand.origin.as_ref()
    }

    /// Changes `root`, or leaves its value as it was. A warning means that there was nothing to do.
    pub fn apply(&self, kind: Kind, root: &mut Node) -> Result<Applied, Diagnostic> {
        let steps: Vec<_> = self.path.split('.').collect();
        let mut applied = Applied { path: String::new(), displaced: Vec::new(), cleared: Vec::new() };
        let (mut holder, mut reached) = (root, 0);
        // Down to the last step, or to the first that is missing.
        loop {
            path::unfold(holder);
            applied.path += path::canonical(holder, steps[reached]);
            if reached + 1 == steps.len() || path::index(holder, steps[reached]).is_none() {
                break;
            }
            holder = path::child_mut(holder, steps[reached]).expect("the step was just found");
            applied.path.push('.');
            reached += 1;
        }
        match (path::child_mut(holder, steps[reached]), self.action) {
            (Some(_), Action::Unset) => applied.displaced.extend(take(holder, steps[reached])),
            (Some(field), _) => applied.displaced = self.change(field)?,
            (None, _) => {
                applied.displaced = self.create(kind, holder, &steps, reached)?;
                applied.path.extend(steps[reached + 1..].iter().flat_map(|step| [".", step]));
            }
        }
        if self.action == Action::Set
            && reached + 1 == steps.len()
            && let Some(owner) = durability_owner(kind, &applied.path)
        {
            for other in DURABILITY_FIELDS.into_iter().filter(|other| *other != steps[reached]) {
                if let Some(old) = take(holder, other) {
                    applied.displaced.push(old);
                    applied.cleared.push(format!("{owner}{other}"));
                }
            }
        }
        Ok(applied)
    }

    /// Applies the edit to a field that exists, and returns what is displaced.
    fn change(&self, field: &mut Node) -> Result<Vec<Node>, Diagnostic> {
        match self.action {
            Action::Set | Action::Unset => Ok(vec![std::mem::replace(field, self.operand.clone())]),
            Action::Multiply => {
                path::unfold(field);
                let product = self.product(field, number(&self.operand, "a factor")?)?;
                Ok(vec![std::mem::replace(field, product)])
            }
            Action::Append => {
                self.list(field)?.extend_from_slice(elements(&self.operand));
                Ok(Vec::new())
            }
            Action::Remove => {
                let unwanted: HashSet<_> = elements(&self.operand).iter().map(Node::to_json).collect();
                let is_unwanted = |item: &mut Node| {
                    unwanted.contains(&item.to_json())
                        || item.field("name").is_some_and(|name| unwanted.contains(&name.to_json()))
                };
                let removed: Vec<_> = self.list(field)?.extract_if(.., is_unwanted).collect();
                if removed.is_empty() && !unwanted.is_empty() {
                    return Err(self.problem(&format!("it holds nothing of {}", self.operand.value)).into_warning());
                }
                Ok(removed)
            }
        }
    }

    /// Applies the edit where `holder` lacks `steps[missing]`, making the records on the way.
    fn create(&self, kind: Kind, holder: &mut Node, steps: &[&str], missing: usize) -> Result<Vec<Node>, Diagnostic> {
        let written = |value| Node { value, origin: self.operand.origin.clone() };
        let absent = |holder: &Node| {
            let place = if missing == 0 { format!("the {kind}") } else { format!("`{}`", steps[..missing].join(".")) };
            self.problem(&format!("{place} has no `{}`", steps[missing]))
                .hint(path::alternatives(holder, steps[missing]))
        };
        // The one list whose default is not empty: appending to it must not lose that default.
        let has_default = has_durability(kind) && steps == ["damageEffects"];
        let (mut field, displaced) = match self.action {
            Action::Set => (self.operand.clone(), Vec::new()),
            Action::Append | Action::Remove if has_default => {
                let mut list = written(Value::List(vec![written(Value::Text("cracks".into()))]));
                let displaced = self.change(&mut list)?;
                (list, displaced)
            }
            Action::Append => (written(Value::List(elements(&self.operand).to_vec())), Vec::new()),
            Action::Unset | Action::Remove => return Err(absent(holder).into_warning()),
            Action::Multiply => {
                let mut problem = absent(holder);
                problem.help.get_or_insert_with(|| "only a field that is written can be multiplied; use `set`".into());
                return Err(problem);
            }
        };
        let is_number = |step: &&str| step.parse::<usize>().is_ok();
        if steps[missing..].iter().any(is_number) {
            return Err(absent(holder));
        }
        for step in steps[missing + 1..].iter().rev() {
            field = written(Value::Record(vec![((*step).into(), field)]));
        }
        let entry = (steps[missing].into(), field);
        match &mut holder.value {
            Value::Record(fields) => fields.push(entry),
            Value::List(items) if items.is_empty() => holder.value = Value::Record(vec![entry]),
            _ => return Err(absent(holder)),
        }
        Ok(displaced)
    }

    /// A number, or a list of numbers, times `factor`.
    fn product(&self, field: &Node, factor: f64) -> Result<Node, Diagnostic> {
        let times = |node: &Node| match node.value {
            Value::Number(n) => Ok(Node { value: Value::Number(n * factor), origin: self.operand.origin.clone() }),
            ref other => Err(self.problem(&format!("it holds {}, not a number", other.article()))),
        };
        let Value::List(items) = &field.value else { return times(field) };
        let value = Value::List(items.iter().map(times).collect::<Result<_, _>>()?);
        Ok(Node { value, origin: self.operand.origin.clone() })
    }

    fn list<'a>(&self, field: &'a mut Node) -> Result<&'a mut Vec<Node>, Diagnostic> {
        if matches!(&field.value, Value::Record(fields) if fields.is_empty()) {
            field.value = Value::List(Vec::new());
        }
        match &mut field.value {
            Value::List(items) => Ok(items),
            other => Err(self.problem(&format!("it is {}, not a list", other.article()))),
        }
    }

    pub fn problem(&self, cause: &str) -> Diagnostic {
        let verb = match self.action {
            Action::Append => "append to",
            Action::Remove => "remove from",
            action => action.name(),
        };
        Diagnostic::error(format!("cannot {verb} `{}`: {cause}", self.path)).at_key(self.origin())
    }
}

fn take(holder: &mut Node, step: &str) -> Option<Node> {
    let index = path::index(holder, step)?;
    match &mut holder.value {
        Value::Record(fields) => Some(fields.remove(index).1),
        Value::List(items) => Some(items.remove(index)),
        _ => None,
    }
}
