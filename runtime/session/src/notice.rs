//! What a session has to tell its user.

use sunder_content::Diagnostic;

/// One thing to show or to log.
#[derive(Clone, Debug)]
pub enum Notice {
    /// An error or a warning.
    Problem(Diagnostic),
    /// A line of news, such as that a file was reloaded.
    News(String),
}

/// A mod's text on one line, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}
