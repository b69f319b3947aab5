//! A run with `--watch`, and its log.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

/// Only keeps a broken build from hanging the suite.
const GIVE_UP: Duration = Duration::from_secs(30);

/// A run that is stopped when this is dropped.
pub struct Watching {
    pub child: Child,
    lines: Receiver<String>,
}

impl Watching {
    pub fn start(sandbox: &Sandbox, flags: &str) -> Watching {
        let mut command = sandbox.command(&format!("run m --headless --watch {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watching { child, lines }
    }

    /// Skips to the next line of the log that has `text`, and gives what follows `text` on it.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let (deadline, mut skipped) = (Instant::now() + GIVE_UP, Vec::new());
        while let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            match line.split_once(text) {
                Some((_, rest)) => return rest.trim().to_owned(),
                None if skipped.last() != Some(&line) => skipped.push(line),
                None => {}
            }
        }
        panic!("no {text:?} in:\n{}", skipped.join("\n"));
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
