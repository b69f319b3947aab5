//! `sunder run`.

mod events;
mod play;
mod profile;
mod summary;
mod watch;

use std::time::{Duration, Instant};

use sunder_content::{Diagnostic, Loaded};
use sunder_sim::{Session, Simulation, TICKS_PER_SECOND};

use super::args::Run;
use super::{Stop, loading, output};
use events::EventLog;
use play::{End, Play, Setup};
use watch::Watch;

pub fn run(args: Run) -> Result<(), Stop> {
    let has_window = has_window(&args)?;
    if let Some(threads) = args.threads {
        Simulation::use_threads(threads.into());
    }
    let search = args.sources.search();
    // Before the load, so that no save falls between the two.
    let watch = args.watch.then(|| Watch::new(&search)).transpose()?;
    let Loaded { catalog, settings, .. } = loading::load(&search)?;
    let scenario = sunder::find_scenario(&catalog, &args.scenario).map_err(Stop::usage)?.clone();
    let setup = Setup { catalog, settings, scenario, seed: args.seed, profile: args.profile };

    let end = match args.ticks {
        Some(ticks) => End::After(ticks),
        None if args.screenshot.is_none() && (has_window || args.watch) => End::Never,
        None => End::WithScenario,
    };
    let log = args.events.as_deref().map(EventLog::create).transpose()?;
    let mut play = Play::new(setup, end, log, watch).map_err(Stop::Failed)?;
    if has_window {
        play = window::run(play, args.screenshot.clone())?;
    } else if args.watch {
        run_in_real_time(&mut play);
    } else {
        while !play.is_over() {
            play.tick();
        }
    }

    if args.sources.json {
        output::result(summary::json(&play, args.profile))?;
    } else if args.events.as_deref().is_some_and(EventLog::is_stdout) {
        output::log(summary::text(&play, args.profile));
    } else {
        output::result(summary::text(&play, args.profile))?;
    }
    play.log_problem().map_or(Ok(()), Err)?;
    Stop::if_failed(play.errors() > 0)
}

fn has_window(args: &Run) -> Result<bool, Stop> {
    match window::obstacle() {
        _ if args.headless => Ok(false),
        None => Ok(true),
        Some((obstacle, remedy)) if args.screenshot.is_some() => {
            Err(Stop::usage(Diagnostic::error(format!("`--screenshot` needs a window, and {obstacle}")).help(remedy)))
        }
        Some((obstacle, _)) => {
            output::log(format_args!("{obstacle}, so this run is headless"));
            Ok(false)
        }
    }
}

/// A slow tick delays the rest rather than making them hurry.
fn run_in_real_time(play: &mut Play) {
    let mut due = Instant::now();
    while !play.is_over() {
        play.poll();
        play.tick();
        due = Instant::now().max(due + Duration::from_secs(1) / TICKS_PER_SECOND);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

#[cfg(feature = "view")]
mod window {
    use std::any::Any;
    use std::path::PathBuf;

    use super::{Diagnostic, Play};

    /// Why no window can open, and the remedy.
    pub fn obstacle() -> Option<(&'static str, &'static str)> {
        let remedy = "get a virtual one with `xvfb-run sunder run ...` (Debian: xvfb, mesa-vulkan-drivers)";
        (!sunder_view::has_display()).then_some(("there is no display", remedy))
    }

    pub fn run(play: Play, screenshot: Option<PathBuf>) -> Result<Play, Diagnostic> {
        let session: Box<dyn Any> = sunder_view::run(Box::new(play), sunder_view::Options { screenshot })
            .map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(*session.downcast().expect("the window gives back the session that it was given"))
    }
}

#[cfg(not(feature = "view"))]
mod window {
    use super::{Diagnostic, Play};

    const NO_VIEW: &str = "this build has no view";

    pub fn obstacle() -> Option<(&'static str, &'static str)> {
        Some((NO_VIEW, "build it with the feature `view`"))
    }

    pub fn run(_: Play, _: Option<std::path::PathBuf>) -> Result<Play, Diagnostic> {
        Err(Diagnostic::error(NO_VIEW))
    }
}
