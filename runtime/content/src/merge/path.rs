//! Paths into a definition, such as `shape.box.1` or `parts.nose.health`.

use crate::access::text;
use crate::value::widen;
use crate::{Name, Node, Value, suggest};

/// The name of a list's element, if a path can spell it.
pub(super) fn name_of(element: &Node) -> Option<&Name> {
    text(element.field("name")?, "").ok()
}

/// Which child of `node` is meant by `step`: a field, an element by its number from 1, or one by its `name`.
pub(super) fn index(node: &Node, step: &str) -> Option<usize> {
    let numbered = |len: usize| step.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < len);
    match &node.value {
        Value::Record(fields) => fields.iter().position(|(key, _)| &**key == step),
        Value::List(items) => numbered(items.len())
            .or_else(|| items.iter().position(|item| name_of(item).is_some_and(|name| &**name == step))),
        _ => None,
    }
}

/// The child that [`index`] found.
fn nth(node: &Node, index: usize) -> Option<&Node> {
    match &node.value {
        Value::Record(fields) => fields.get(index).map(|(_, field)| field),
        Value::List(items) => items.get(index),
        _ => None,
    }
}

pub(super) fn child<'a>(node: &'a Node, step: &str) -> Option<&'a Node> {
    nth(node, index(node, step)?)
}

pub(super) fn child_mut<'a>(node: &'a mut Node, step: &str) -> Option<&'a mut Node> {
    let index = index(node, step)?;
    match &mut node.value {
        Value::Record(fields) => Some(&mut fields[index].1),
        Value::List(items) => Some(&mut items[index]),
        _ => None,
    }
}

pub(super) fn follow<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    path.split('.').try_fold(node, child)
}

/// `step` as it is best remembered: an element by its name, which outlasts changes to the list.
pub(super) fn canonical<'a>(node: &'a Node, step: &'a str) -> &'a str {
    let name = child(node, step).filter(|_| matches!(node.value, Value::List(_))).and_then(name_of);
    name.filter(|name| !name.contains('.') && index(node, name) == index(node, step)).map_or(step, |name| name)
}

/// Turns a native vector into the list that it stands for, so that a path can lead into it.
pub(super) fn unfold(node: &mut Node) {
    if let Value::Vector(vector) = node.value {
        let element = |n| Node { value: Value::Number(widen(n)), origin: node.origin.clone() };
        node.value = Value::List(vector.map(element).into());
    }
}

/// What could have been written in place of `step`.
pub(super) fn alternatives(node: &Node, step: &str) -> Option<String> {
    match &node.value {
        Value::Record(fields) => suggest(step, fields.iter().map(|(key, _)| &**key)),
        Value::List(items) if items.is_empty() => Some("the list is empty".into()),
        Value::List(items) => suggest(step, items.iter().filter_map(name_of).map(|name| &**name))
            .filter(|_| step.parse::<usize>().is_err())
            .or_else(|| Some(format!("name an element by its `name`, or by a number from 1 to {}", items.len()))),
        other => Some(format!("the path leads into {}", other.article())),
    }
}
