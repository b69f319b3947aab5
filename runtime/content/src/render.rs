//! A diagnostic as a terminal snippet, as one line, and as JSON.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, Origin};

/// Characters kept of a message, a remedy or a line of a note.
const MAX_MESSAGE: usize = 1_000;
/// Bytes of source kept before, in and after the marked span.
const MAX_CONTEXT: usize = 200;
/// A longer remedy goes below the snippet instead of beside the marks.
const MAX_LABEL: usize = 60;

impl Diagnostic {
    /// The problem with its line of source, for a terminal. It does not end in a newline.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)));
        let mut help = self.help.as_deref().map(printable);
        if let Some(origin) = &self.origin {
            let path = printable(&origin.file.to_string());
            group = match excerpt(origin) {
                Some((line, marked)) => {
                    let label = help.take_if(|help| help.len() <= MAX_LABEL);
                    let mark = AnnotationKind::Primary.span(marked).label(label);
                    group.element(Snippet::source(line).line_start(origin.line as usize).path(path).annotation(mark))
                }
                None if origin.line == 0 => group.element(annotate_snippets::Origin::path(path)),
                None => group.element(annotate_snippets::Origin::path(path).line(origin.line as usize)),
            };
        }
        let notes = self.notes.iter().map(|note| note.lines().map(printable).collect::<Vec<_>>().join("\n"));
        let group = group
            .elements(help.map(|help| Level::HELP.message(help)))
            .elements(notes.map(|note| Level::NOTE.message(note)));
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// `{"severity", "message", "mod", "file", "line", "column", "help", "notes"}`; what is not known is `null`.
    pub fn to_json(&self) -> serde_json::Value {
        let origin = self.origin.as_ref();
        serde_json::json!({
            "severity": if self.is_error() { "error" } else { "warning" },
            "message": self.message,
            "mod": origin.map(|origin| &origin.file.mod_id).filter(|id| !id.is_empty()),
            "file": origin.map(|origin| &origin.file.path),
            "line": origin.map(|origin| origin.line).filter(|&line| line > 0),
            "column": origin.and_then(column),
            "help": self.help,
            "notes": self.notes,
        })
    }
}

/// One line: `mod/file:line: message; help`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = &self.origin {
            write!(f, "{}: ", printable(&origin.to_string()))?;
        }
        f.write_str(&printable(&self.message))?;
        self.help.iter().try_for_each(|help| write!(f, "; {}", printable(help)))
    }
}

/// `text` on one line, of bounded length, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == MAX_MESSAGE => return out + "...",
            '\t' => out.push_str("    "),
            _ if c.is_control() => out.extend(c.escape_default()),
            _ => out.push(c),
        }
    }
    out
}

/// In characters, from 1.
fn column(origin: &Origin) -> Option<usize> {
    let before = origin.file.text.get(..origin.span.start as usize).filter(|_| !origin.span.is_empty())?;
    Some(before.chars().rev().take_while(|&c| c != '\n').count() + 1)
}

/// The first line of the span, clipped and escaped, and the bytes of it to mark.
fn excerpt(origin: &Origin) -> Option<(String, Range<usize>)> {
    let text = &*origin.file.text;
    let (before, marked, after) = if origin.span.is_empty() {
        let line = text.lines().nth((origin.line as usize).checked_sub(1)?)?;
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        (indent, code.trim_end(), "")
    } else {
        let (before, rest) = text.split_at_checked(origin.span.start as usize)?;
        let rest = rest.split('\n').next()?;
        let (marked, after) = rest.split_at_checked(origin.span.len().min(rest.len()))?;
        (before.rsplit('\n').next()?, marked, after)
    };
    let head = |text: &str| match text.floor_char_boundary(MAX_CONTEXT) {
        end if end < text.len() => printable(&text[..end]) + "...",
        _ => printable(text),
    };
    let before = match before.ceil_char_boundary(before.len().saturating_sub(MAX_CONTEXT)) {
        0 => printable(before),
        start => format!("...{}", printable(&before[start..])),
    };
    let (marked, after) = (head(marked), head(after));
    Some((format!("{before}{marked}{after}"), before.len()..before.len() + marked.len()))
}
