//! Fits any text to the built-in font, which has only printable ASCII.

/// The nearest ASCII spelling, cut with `...` to at most `limit` characters. Line breaks stay.
pub fn printable(text: &str, limit: usize) -> String {
    let mut ascii = String::new();
    for c in text.chars() {
        match c {
            '\n' | ' '..='~' => ascii.push(c),
            '\t' => ascii.push_str("  "),
            _ if c.is_control() => {}
            _ => ascii.push_str(deunicode::deunicode_char(c).unwrap_or("?")),
        }
        if ascii.len() > limit {
            ascii.truncate(limit.saturating_sub(3));
            return ascii + "...";
        }
    }
    ascii
}
