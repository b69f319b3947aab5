//! Reading single values where the loader works on the tree itself, before or without typed definitions.

use crate::{Decode, Diagnostic, ModSet, Name, Node, Value, decode};

/// Decodes one of the loader's own records, none of which names a file.
pub(crate) fn typed<T: Decode>(node: &Node) -> Result<T, Vec<Diagnostic>> {
    decode(node, &ModSet::default(), "")
}

/// "`a`, `b`, `c`".
pub(crate) fn listed(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn mismatch(node: &Node, what: &str, expected: &str) -> Diagnostic {
    Diagnostic::error(format!("{what} must be {expected}, not {}", node.value.article())).at(node.origin.as_ref())
}

pub(crate) fn text<'a>(node: &'a Node, what: &str) -> Result<&'a Name, Diagnostic> {
    match &node.value {
        Value::Text(text) => Ok(text),
        _ => Err(mismatch(node, what, "a string")),
    }
}

pub(crate) fn flag(node: &Node, what: &str) -> Result<bool, Diagnostic> {
    match node.value {
        Value::Bool(flag) => Ok(flag),
        _ => Err(mismatch(node, what, "`true` or `false`")),
    }
}

pub(crate) fn number(node: &Node, what: &str) -> Result<f64, Diagnostic> {
    match node.value {
        Value::Number(n) if n.is_finite() => Ok(n),
        Value::Number(n) => {
            Err(Diagnostic::error(format!("{what} must be a finite number, not {n}")).at(node.origin.as_ref()))
        }
        _ => Err(mismatch(node, what, "a number")),
    }
}

pub(crate) fn entries<'a>(node: &'a Node, what: &str) -> Result<&'a [(Name, Node)], Diagnostic> {
    match &node.value {
        Value::Record(fields) => Ok(fields),
        Value::List(items) if items.is_empty() => Ok(&[]),
        _ => Err(mismatch(node, what, "a record of named fields")),
    }
}

/// The elements of a list. Any other value stands for a list of itself.
pub(crate) fn elements(node: &Node) -> &[Node] {
    match &node.value {
        Value::List(items) => items,
        Value::Record(fields) if fields.is_empty() => &[],
        _ => std::slice::from_ref(node),
    }
}

pub(crate) fn take_field(record: &mut Node, name: &str) -> Option<Node> {
    let Value::Record(fields) = &mut record.value else { return None };
    fields.iter().position(|(key, _)| &**key == name).map(|index| fields.remove(index).1)
}

/// Takes `format` out of a file's fields, and refuses the file unless that is `supported`. This comes before any other
/// check, which could only mislead.
pub(crate) fn take_format(file: &mut Node, supported: u32) -> Result<(), Diagnostic> {
    let Some(node) = &take_field(file, "format") else { return Ok(()) };
    let (format, supported) = (number(node, "`format`")?, f64::from(supported));
    let problem = if format == supported {
        return Ok(());
    } else if format > supported && format.fract() == 0.0 {
        Diagnostic::error(format!("the file is in format {format}, and this Sunder reads format {supported}"))
            .help("update Sunder")
    } else {
        Diagnostic::error(format!("there is no format {format}")).help(format!("write `format: {supported}`"))
    };
    Err(problem.at(node.origin.as_ref()))
}
