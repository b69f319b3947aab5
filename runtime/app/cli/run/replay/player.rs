//! A recording as a [`Session`].

use std::fs;
use std::io;
use std::path::Path;
use std::rc::Rc;

use sunder_content::{Diagnostic, MAX_STORED_BYTES, Search};
use sunder_sim::recording::{Act, Follower, Recording, Take};
use sunder_sim::{Input, Session, Sim, Simulation, Timeline};

use super::super::events::EventLog;
use super::super::play::{End, Play};
use super::cast::Cast;
use crate::cli::args::{Recorded, Sources};
use crate::cli::outputs::{self, Flag};
use crate::cli::{Stop, output};

pub struct Player {
    pub play: Play,
    pub recording: Rc<Recording>,
    pub follower: Follower,
    /// Whether it waits at the end of a take, for the viewer to seek.
    pub lingers: bool,
    pub cast: Cast,
    index: usize,
    search: Search,
    with_new: bool,
    ticks: Option<u64>,
}

fn read(path: &Path) -> Result<Recording, Diagnostic> {
    let bytes = path.metadata().and_then(|found| match found {
        _ if !found.is_file() => Err(io::Error::other("it is not a file")),
        _ if found.len() > MAX_STORED_BYTES as u64 => Err(io::Error::other("it is too large to be one")),
        _ => fs::read(path),
    });
    let named =
        |problem: Diagnostic| Diagnostic { message: format!("`{}`: {}", path.display(), problem.message), ..problem };
    let bytes = bytes.map_err(|error| named(Diagnostic::error(format!("the recording cannot be read: {error}"))))?;
    let recording = Recording::read(&bytes).map_err(named)?;
    Ok(Recording { flaw: recording.flaw.map(named), ..recording })
}

impl Player {
    /// At the start of the first take that was asked for.
    pub fn open(
        args: &Recorded,
        sources: &Sources,
        with_new: bool,
        (events, screenshot): (Option<&Path>, Option<&Path>),
    ) -> Result<Player, Stop> {
        if let Some(threads) = args.threads {
            Simulation::use_threads(threads.into());
        }
        let recording = Rc::new(read(&args.file)?);
        let index = args.take.map_or(0, |take| take as usize - 1);
        let Some(Take { start, .. }) = recording.takes.get(index) else {
            let message = format!("the recording has only {}", output::count(recording.takes.len(), "take"));
            return Err(Stop::usage(Diagnostic::error(message).help("leave out `--take`")));
        };
        let search = sources.search();
        let cast = Cast::load(&search, start, with_new).map_err(Stop::Failed)?;
        let written = [(Flag::Events, events), (Flag::Screenshot, screenshot)];
        outputs::check(&written, Some(outputs::Input::Recording(&args.file)), &search, cast.setup.catalog.mods())?;
        let log = events.map(EventLog::create).transpose()?;
        let play = Play::new(cast.setup(start), End::Never, log, None).map_err(Stop::Failed)?;
        let (follower, ticks) = (Follower::default(), args.ticks);
        let mut player = Player { play, recording, follower, lingers: false, cast, index, search, with_new, ticks };
        player.arrive();
        Ok(player)
    }

    /// Which take it is at, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn take(&self) -> &Take {
        &self.recording.takes[self.index]
    }

    /// Goes to the start of a take. Mods are loaded again only if it was recorded with others.
    pub fn go_to(&mut self, index: usize) -> Result<(), Vec<Diagnostic>> {
        let (old, new) = (&self.take().start, &self.recording.takes[index].start);
        let is_alike = (&old.mods, &old.settings, &old.scenario) == (&new.mods, &new.settings, &new.scenario);
        let cast = if is_alike { self.cast.clone() } else { Cast::load(&self.search, new, self.with_new)? };
        if !self.play.begin(cast.setup(new)) {
            return Err(vec![Diagnostic::error(format!("take {} cannot be started", index + 1))]);
        }
        (self.cast, self.index, self.follower) = (cast, index, Follower::default());
        self.arrive();
        Ok(())
    }

    /// Goes on to the next take, if there is one.
    pub fn next_take(&mut self) -> Result<bool, Stop> {
        let has_more = self.index + 1 < self.recording.takes.len();
        if has_more {
            self.go_to(self.index + 1).map_err(Stop::Failed)?;
        }
        Ok(has_more)
    }

    fn length(&self) -> u64 {
        self.ticks.unwrap_or(self.take().ticks())
    }

    fn is_at_end(&self) -> bool {
        self.follower.ticks() >= self.length()
    }

    /// Checks the place that has been reached. What the player did after the last tick belongs to the take too.
    fn arrive(&mut self) {
        self.check();
        if self.follower.ticks() == self.take().ticks() {
            self.act();
        }
    }

    fn check(&mut self) {
        self.follower.check(&self.recording.takes[self.index], self.play.sim(), || self.play.digests());
    }

    fn act(&mut self) {
        let recording = self.recording.clone();
        while let Some(act) = self.follower.next_act(&recording.takes[self.index]) {
            match act {
                Act::Input(input) => self.play.input(input.clone()),
                Act::Console(line) => drop(self.play.console(line)),
            }
            self.check();
        }
    }
}

impl Session for Player {
    fn title(&self) -> String {
        format!("{} (replay)", self.play.title())
    }

    fn sim(&self) -> &Sim {
        self.play.sim()
    }

    fn epoch(&self) -> u64 {
        self.play.epoch()
    }

    fn timeline(&self) -> Option<Timeline> {
        Some(Timeline {
            played: self.follower.ticks(),
            length: self.length(),
            take: self.index,
            takes: self.recording.takes.len(),
            divergence: self.follower.divergence().map(ToString::to_string),
        })
    }

    fn choose_take(&mut self, take: usize) {
        if let Err(problems) = self.go_to(take.min(self.recording.takes.len() - 1)) {
            self.play.report(problems);
        }
    }

    fn tick(&mut self) {
        if !self.is_at_end() {
            self.act();
            self.play.tick();
            self.follower.tick(&self.recording.takes[self.index], self.play.sim());
            self.arrive();
        }
    }

    fn input(&mut self, _: Input) {}

    fn restart(&mut self) {
        self.choose_take(self.index);
    }

    fn poll(&mut self) {}

    fn problems(&self) -> &[Diagnostic] {
        self.play.problems()
    }

    fn console(&mut self, _: &str) -> Result<String, String> {
        Err("a replay has no console, since a line could change the run".into())
    }

    fn is_over(&self) -> bool {
        self.is_at_end() && !self.lingers || self.play.is_over()
    }
}
