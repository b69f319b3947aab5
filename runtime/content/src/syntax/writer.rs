//! The value tree to RON, laid out as a person would.

use std::fmt::Write;

use crate::{Name, Node, Value};

pub(super) const INDENT: &str = "    ";

/// A record with one field on each line. `indent` is that of the line on which it starts.
pub(crate) fn block(fields: &[(Name, Node)], indent: &str) -> String {
    let inner = format!("{indent}{INDENT}");
    let lines = fields.iter().map(|(name, node)| format!("{inner}{},\n", field(name, node, false, &inner)));
    format!("(\n{}{indent})", lines.collect::<String>())
}

/// `name: value`. In a map the name is quoted.
pub(super) fn field(name: &str, node: &Node, in_map: bool, indent: &str) -> String {
    let written = match &node.value {
        Value::Record(fields) if name == "depends" => record(fields, true),
        _ => value(node, indent),
    };
    if in_map || !is_word(name) { format!("{name:?}: {written}") } else { format!("{name}: {written}") }
}

/// A list of records has one on each line, and anything else is one line.
pub(super) fn value(node: &Node, indent: &str) -> String {
    match &node.value {
        Value::List(items) if items.first().is_some_and(is_record) => {
            let mut text = String::from("[\n");
            for item in items {
                let _ = writeln!(text, "{indent}{INDENT}{},", inline(item));
            }
            text + indent + "]"
        }
        _ => inline(node),
    }
}

pub(super) fn is_record(node: &Node) -> bool {
    matches!(node.value, Value::Record(_))
}

pub(super) fn inline(node: &Node) -> String {
    match &node.value {
        Value::Record(fields) => record(fields, !fields.iter().all(|(name, _)| is_word(name))),
        Value::List(items) => {
            let joined = items.iter().map(inline).collect::<Vec<_>>().join(", ");
            if is_tuple(items) { format!("({joined})") } else { format!("[{joined}]") }
        }
        scalar => scalar.to_string(),
    }
}

/// Whether it is a pair, a vector or a quaternion.
pub(super) fn is_tuple(items: &[Node]) -> bool {
    (2..=4).contains(&items.len()) && items.iter().all(|item| matches!(item.value, Value::Number(_)))
}

pub(super) fn record(fields: &[(Name, Node)], is_map: bool) -> String {
    let entry = |(name, node): &(Name, Node)| {
        if is_map { format!("{name:?}: {}", inline(node)) } else { format!("{name}: {}", inline(node)) }
    };
    let joined = fields.iter().map(entry).collect::<Vec<_>>().join(", ");
    if is_map { format!("{{{joined}}}") } else { format!("({joined})") }
}

fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
