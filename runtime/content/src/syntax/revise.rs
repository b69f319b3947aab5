//! Changes a value in a file by the least text, so that comments and layout around the change stay.

use std::ops::Range;
use std::sync::Arc;

use super::reader::Reader;
use super::writer::{self, INDENT};
use crate::{Name, Node, SourceFile, Value};

const SPACES: [char; 2] = [' ', '\t'];

/// The text of `file`, with the record `old`, which was read from it and has a field, changed into `new`.
pub(crate) fn revise(file: &Arc<SourceFile>, old: &Node, new: &Node) -> String {
    let mut revision = Revision { file, splices: Vec::new() };
    revision.value(old, new);
    revision.splices.sort_by_key(|(range, _)| range.start);
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in &revision.splices {
        text += &file.text[done..range.start.max(done)];
        text += replacement;
        done = range.end.max(done);
    }
    text + &file.text[done..]
}

struct Revision<'a> {
    file: &'a Arc<SourceFile>,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Revision<'a> {
    fn value(&mut self, old: &Node, new: &Node) {
        match (&old.value, &new.value) {
            _ if old.to_json() == new.to_json() => {}
            (Value::Record(before), Value::Record(after)) if !before.is_empty() => {
                for (name, field) in before {
                    match new.field(name) {
                        Some(now) => self.value(field, now),
                        None => self.remove(field),
                    }
                }
                let added = after.iter().filter(|(name, _)| old.field(name).is_none());
                let (name, last) = &before[before.len() - 1];
                self.append(last, new.field(name).is_some(), added.map(|(name, node)| (Some(name), node)).collect());
            }
            (Value::List(before), Value::List(after)) if !before.is_empty() && !writer::is_tuple(before) => {
                let mut rest = after.iter().peekable();
                let mut kept = false;
                for item in before {
                    let now = rest.next_if(|now| is_alike(item, now));
                    kept = now.is_some();
                    match now {
                        Some(now) => self.value(item, now),
                        None => self.remove(item),
                    }
                }
                self.append(&before[before.len() - 1], kept, rest.map(|node| (None, node)).collect());
            }
            _ => {
                let span = old.origin.as_ref().map_or(0..0, |origin| origin.span.clone());
                let span = span.start as usize..span.end as usize;
                let written = match &new.value {
                    Value::Record(fields) if self.text()[span.start..].starts_with('{') => writer::record(fields, true),
                    _ => writer::value(new, self.indent(span.start)),
                };
                self.splices.push((span, written));
            }
        }
    }

    /// Takes out an element with its comma, and its line if nothing else is on that.
    fn remove(&mut self, element: &Node) {
        let (text, span) = (self.text(), extent(element));
        let after_spaces = |at: usize| text.len() - text[at..].trim_start_matches(SPACES).len();
        let (comma, _) = self.gap(span.end);
        let mut end = after_spaces(span.end);
        match comma {
            Some(comma) if comma == end => end = after_spaces(comma + 1),
            Some(comma) => self.splices.push((comma..comma + 1, String::new())),
            None => {}
        }
        let before = text[..span.start].trim_end_matches(SPACES);
        let is_alone = before.ends_with('\n') && text[end..].starts_with('\n');
        self.splices.push((if is_alone { before.len()..end + 1 } else { span.start..end }, String::new()));
    }

    /// Adds elements at the end of the group whose last one is, or was, `last`.
    fn append(&mut self, last: &Node, last_stays: bool, added: Vec<(Option<&Name>, &Node)>) {
        let Some(&(first_name, first)) = added.first() else { return };
        let (text, span) = (self.text(), extent(last));
        let (comma, close) = self.gap(span.end);
        if last_stays && comma.is_none() {
            self.splices.push((span.end..span.end, ",".into()));
        }
        let in_map = text[close..].starts_with('}');
        let written = |indent: &str| -> Vec<String> {
            let element = |&(name, node): &(Option<&Name>, &Node)| match name {
                Some(name) => writer::field(name, node, in_map, indent),
                None => writer::inline(node),
            };
            added.iter().map(element).collect()
        };
        let lines = |indent: &str| written(indent).iter().map(|it| format!("{indent}{it},\n")).collect::<String>();
        let (before, outer) = (text[..close].trim_end_matches(SPACES), self.indent(close));
        let inner = format!("{outer}{INDENT}");
        let addition = if before.ends_with('\n') {
            let own = self.indent(span.start);
            (before.len()..before.len(), lines(if own.len() > outer.len() { own } else { &inner }))
        } else if first_name.is_none() && writer::is_record(first) {
            (close..close, format!("\n{}{outer}", lines(&inner)))
        } else {
            let space = if last_stays && before.len() == close { " " } else { "" };
            (close..close, format!("{space}{}", written(outer).join(", ")))
        };
        self.splices.push(addition);
    }

    /// From the end of an element: where its comma is, and where the next element or the closing bracket is.
    fn gap(&self, from: usize) -> (Option<usize>, usize) {
        let mut reader = Reader::new(self.file, 0);
        reader.at = from;
        // The file has been read without an error.
        let _ = reader.blanks();
        let at = reader.at;
        (reader.eat(',').unwrap_or(false).then_some(at), reader.at)
    }

    /// Of the line that holds the byte `at`.
    fn indent(&self, at: usize) -> &'a str {
        let text = self.text();
        let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches(SPACES).len()]
    }

    fn text(&self) -> &'a str {
        &self.file.text
    }
}

/// The bytes of an element, with its name if it is a field.
fn extent(element: &Node) -> Range<usize> {
    let Some(origin) = &element.origin else { return 0..0 };
    origin.of_key().span.start as usize..origin.span.end as usize
}

/// Whether two elements of a list are the same one, but for flags.
fn is_alike(old: &Node, new: &Node) -> bool {
    let essence = |node: &Node| {
        let mut json = node.to_json();
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|_, value| !value.is_boolean());
        }
        json
    };
    essence(old) == essence(new)
}
