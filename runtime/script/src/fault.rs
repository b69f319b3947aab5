//! Errors on their way through Lua, and what a modder is told of them.

use sunder_content::{Diagnostic, Origin};

use crate::hints::hint;
use crate::limits::{LINE_BYTES, MEMORY};
use crate::vm::{PRELUDE, Vm};

const TRACEBACK: &str = "\nstack traceback:";
/// Lines kept of a traceback, and further problems kept of one call.
const MAX_NOTES: usize = 12;

/// Steps that an error of the host costs, for its message and its traceback.
const THROW: usize = 200;

/// Why a call failed.
pub enum Fault {
    /// The host said no. The binding's name and the caller's line are still to be added.
    Refused(Box<Diagnostic>),
    /// An error that is already travelling through Lua.
    Lua(mlua::Error),
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        Fault::Lua(error)
    }
}

impl From<Diagnostic> for Fault {
    fn from(problem: Diagnostic) -> Self {
        Fault::Refused(Box::new(problem))
    }
}

impl From<Vec<Diagnostic>> for Fault {
    fn from(problems: Vec<Diagnostic>) -> Self {
        let mut problems = problems.into_iter();
        let mut first = problems.next().unwrap_or_else(|| Diagnostic::error("it was refused"));
        let more = problems.len().saturating_sub(MAX_NOTES);
        first.notes.extend(problems.take(MAX_NOTES).map(|problem| format!("also: {}", one_line(&problem))));
        first.notes.extend((more > 0).then(|| format!("and {more} more")));
        first.into()
    }
}

impl Fault {
    /// An error with its remedy.
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Fault {
        Diagnostic::error(message).help(help).into()
    }

    /// A problem that keeps its own place and wording.
    pub fn placed(problem: Diagnostic) -> Fault {
        Fault::Lua(mlua::Error::external(problem))
    }
}

/// A problem as the string that `pcall` gives.
pub fn one_line(problem: &Diagnostic) -> String {
    let place = problem.origin.as_ref().map(|origin| format!("{origin}: ")).unwrap_or_default();
    let help = problem.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    format!("{place}{}{help}", problem.message)
}

/// The start of `text`, if all of it is too long to show.
pub fn clip(text: &str) -> String {
    if text.len() <= LINE_BYTES { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(LINE_BYTES)]) }
}

impl Vm {
    /// The error that the binding `name` throws at its caller.
    pub fn throw(&self, name: &str, fault: Fault) -> mlua::Error {
        let mut problem = match fault {
            Fault::Lua(error) => return error,
            Fault::Refused(problem) => *problem,
        };
        self.meter.spend(THROW);
        problem.message = clip(&if name.is_empty() { problem.message } else { format!("{name}: {}", problem.message) });
        let caller = self.caller();
        match (&problem.origin, &caller) {
            (Some(own), Some(caller)) if own.file == caller.file => {}
            (Some(own), Some(_)) => {
                problem.notes.push(format!("the cause is at {own}"));
                problem.origin = caller;
            }
            (None, _) => problem.origin = caller,
            (Some(_), None) => {}
        }
        mlua::Error::external(problem)
    }

    /// A failure with its mod, file, line and traceback.
    pub fn diagnose(&self, fault: Fault) -> Diagnostic {
        let mut error = match &fault {
            Fault::Refused(problem) => return (**problem).clone(),
            Fault::Lua(error) => error,
        };
        let mut trace = "";
        while let mlua::Error::CallbackError { traceback, cause } = error {
            (trace, error) = (traceback, cause);
        }
        let mut problem = match error {
            mlua::Error::RuntimeError(text) => {
                let (message, own_trace) = text.rsplit_once(TRACEBACK).unwrap_or((text, trace));
                trace = own_trace;
                self.parse(message)
            }
            mlua::Error::MemoryError(_) => {
                Diagnostic::error(format!("the mod `{}` has used its {} MB of memory", self.id, MEMORY >> 20))
                    .help("let go of the tables and strings that are done with")
            }
            other => other.downcast_ref().cloned().unwrap_or_else(|| Diagnostic::error(other.to_string())),
        };
        let mut frames: Vec<_> =
            trace.lines().filter_map(|line| Some((self.place(line.trim())?.0, line.trim()))).collect();
        // A recursion would crowd out the line that began it.
        frames.dedup_by_key(|(_, line)| *line);
        problem.origin = problem.origin.or(frames.first().map(|(origin, _)| origin.clone()));
        problem.help = problem.help.take().or_else(|| hint(&problem));
        if !frames.is_empty() {
            let lines: Vec<_> = frames.iter().take(MAX_NOTES).map(|(_, line)| *line).collect();
            problem.notes.push(format!("traceback:\n  {}", lines.join("\n  ")));
        }
        problem
    }

    fn parse(&self, text: &str) -> Diagnostic {
        let text = without_prelude(text);
        match self.place(text) {
            // An address tells nothing, and differs between runs.
            None if text.starts_with("table: 0x") => {
                Diagnostic::error("a table was thrown").help("give `error` a string, or the table a `__tostring`")
            }
            Some((origin, message)) => Diagnostic::error(clip(message)).at(Some(&origin)),
            None => Diagnostic::error(clip(text)),
        }
    }

    /// Splits `mod/path:line: rest`.
    fn place<'t>(&self, text: &'t str) -> Option<(Origin, &'t str)> {
        let (name, rest) = text.split_once(':')?;
        let (line, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        Some((Origin::line(self.file(name)?, line.parse().ok()?), rest.trim_start_matches(':').trim_start()))
    }
}

/// A library function that is called through the prelude names the prelude's line, which helps nobody.
fn without_prelude(text: &str) -> &str {
    let rest = text.strip_prefix(PRELUDE).and_then(|rest| rest.strip_prefix(':')?.split_once(": "));
    rest.map_or(text, |(_, message)| message)
}
