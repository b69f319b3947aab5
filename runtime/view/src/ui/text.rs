//! Fits any text to the built-in fonts.

/// The text, with the nearest ASCII spelling for each character that the font lacks, and cut with `...` to at most
/// `limit` characters. Line breaks stay.
pub fn printable(text: &str, limit: usize, mut font_has: impl FnMut(char) -> bool) -> String {
    let mut shown = Vec::new();
    for c in text.chars() {
        match c {
            '\n' | ' '..='~' => shown.push(c),
            '\t' => shown.extend([' '; 2]),
            _ if c.is_control() => {}
            _ if font_has(c) => shown.push(c),
            _ => shown.extend(deunicode::deunicode_char(c).unwrap_or("?").chars()),
        }
        if shown.len() > limit {
            shown.truncate(limit.saturating_sub(3));
            shown.extend(['.'; 3]);
            break;
        }
    }
    shown.into_iter().collect()
}
