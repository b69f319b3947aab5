//! Changing one entry of the user's `settings.ron`, and leaving the rest as the user wrote it.

use std::path::Path;

use crate::access::{entries, take_format};
use crate::settings::FORMAT;
use crate::{Diagnostic, Name, Node, Value, syntax, text, write_atomically};

/// Saves the value of the setting `MOD.ID`, or with `None` goes back to its default. A file that does not load is
/// refused and left alone.
pub fn save_setting(path: &Path, id: &str, value: Option<&Value>) -> Result<(), Diagnostic> {
    let read = |text: &str| {
        let mut node = syntax::document(&text::decode("", &path.to_string_lossy(), text.as_bytes())?)?;
        take_format(&mut node, FORMAT)?;
        Ok::<_, Diagnostic>((entries(&node, "the settings")?.to_vec(), node))
    };
    let mut text = text::read_user_file(path)?.map(|file| file.text.to_string()).unwrap_or_default();
    if text.trim().is_empty() {
        text = format!("{{\n    \"format\": {FORMAT},\n}}\n");
    }
    let (old, whole) = read(&text)?;
    let mut wanted: Vec<_> = values(&old).filter(|(name, _)| *name != id).chain(value.map(|it| (id, it))).collect();
    wanted.sort_by_key(|(name, _)| *name);
    let holds_wanted = |text: &String| {
        read(text).is_ok_and(|(new, _)| {
            let mut found: Vec<_> = values(&new).collect();
            found.sort_by_key(|(name, _)| *name);
            found.iter().map(entry).eq(wanted.iter().map(entry))
        })
    };
    // Only an unusual layout, such as a comment between a value and its comma, has to be written afresh.
    let text = edited(text, &whole, id, value).filter(holds_wanted).unwrap_or_else(|| {
        let lines: String = wanted.iter().map(|it| format!("    {},\n", entry(it))).collect();
        format!("{{\n    \"format\": {FORMAT},\n{lines}}}\n")
    });
    write_atomically(path, text.as_bytes())
        .map_err(|error| Diagnostic::error(format!("cannot save `{}`: {error}", path.display())))
}

fn values(fields: &[(Name, Node)]) -> impl Iterator<Item = (&str, &Value)> {
    fields.iter().map(|(name, node)| (&**name, &node.value))
}

fn entry((id, value): &(&str, &Value)) -> String {
    format!("{id:?}: {value}")
}

fn edited(mut text: String, whole: &Node, id: &str, value: Option<&Value>) -> Option<String> {
    match (whole.field(id).and_then(|node| node.origin.as_ref()), value) {
        (Some(at), Some(value)) => text.replace_range(at.span.start as usize..at.span.end as usize, &value.to_string()),
        (Some(at), None) => {
            let (before, after) = (text.get(..at.key.start as usize)?, text.get(at.span.end as usize..)?);
            let after = after.trim_start_matches(' ').strip_prefix(',').unwrap_or(after);
            let line_before = before.trim_end_matches(' ').strip_suffix('\n').filter(|_| after.starts_with('\n'));
            text = format!("{}{after}", line_before.unwrap_or(before));
        }
        (None, Some(value)) => {
            let inside = whole.origin.as_ref()?.span.start as usize + 1;
            text = format!("{}\n    {},{}", text.get(..inside)?, entry(&(id, value)), text.get(inside..)?);
        }
        (None, None) => {}
    }
    Some(text)
}
