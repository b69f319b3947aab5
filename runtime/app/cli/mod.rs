//! The commands, a module each.

mod args;
mod check;
#[cfg(feature = "view")]
mod edit;
mod explain;
mod launch;
mod list;
mod loading;
mod mods;
mod new;
mod output;
mod outputs;
mod pack;
mod progress;
mod run;
mod scatter;
mod test;
mod weight;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use sunder_content::Diagnostic;

use args::{Args, Command};

/// Why a command does not end with status 0, with the problems that have not been shown yet.
enum Stop {
    /// Status 1: a mod, a script, a test or a write failed.
    Failed(Vec<Diagnostic>),
    /// Status 2: the command line is at fault.
    Usage(Vec<Diagnostic>),
}

impl Stop {
    fn usage(problem: Diagnostic) -> Stop {
        Stop::Usage(vec![problem])
    }

    /// Status 1 if something has `failed` and has already been shown.
    fn if_failed(failed: bool) -> Result<(), Stop> {
        if failed { Err(Stop::Failed(Vec::new())) } else { Ok(()) }
    }
}

impl From<Diagnostic> for Stop {
    fn from(problem: Diagnostic) -> Stop {
        Stop::Failed(vec![problem])
    }
}

pub fn main() -> ExitCode {
    let result = Args::parse().command.map_or_else(launch::alone, obey);
    let (status, problems) = match result {
        Ok(()) => (0, Vec::new()),
        Err(Stop::Failed(problems)) => (1, problems),
        Err(Stop::Usage(problems)) => (2, problems),
    };
    output::show(&problems);
    run::interrupt::pass_on();
    ExitCode::from(status)
}

fn obey(command: Command) -> Result<(), Stop> {
    match command {
        Command::Launch(sources) => launch::launch(sources),
        Command::Run(args) => run::run(args),
        Command::Replay(args) => run::replay(&args),
        Command::Verify(args) => run::verify(&args),
        Command::Why(args) => run::why(&args),
        #[cfg(feature = "view")]
        Command::Edit(args) => edit::edit(&args),
        #[cfg(not(feature = "view"))]
        Command::Edit(_) => {
            let problem = Diagnostic::error("the editor needs a window, and this build has no view");
            Err(Stop::usage(problem.help("build it with the feature `view`")))
        }
        Command::List(args) => list::list(&args),
        Command::Check(args) => check::check(&args),
        Command::Test(args) => test::test(&args),
        Command::Explain(args) => explain::explain(&args),
        Command::Scatter(args) => scatter::scatter(&args),
        Command::New { name } => new::new(&name),
        Command::Pack(args) => pack::pack(args),
        Command::Mods(args) => mods::mods(&args),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: Shell) -> Result<(), Stop> {
    // Into memory first: `generate` panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "sunder", &mut script);
    output::result(String::from_utf8_lossy(&script).trim_end())
}
