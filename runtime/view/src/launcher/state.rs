//! What the launcher is doing: loading on a thread, previewing, and starting.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::WindowFocused;
use sunder_content::{Diagnostic, Name, Progress};

use super::shelf::Shelf;
use super::{Blank, Lobby, Start};
use crate::camera::Orbit;
use crate::controls::Hotkey;
use crate::play::{Play, Screen};
use crate::toast::Toasts;

/// As much as a main thread has, which the limits on nesting assume.
const STACK: usize = 8 << 20;
/// How long a scenario is chosen before its preview starts, so that going down the list starts none.
const DWELL: Duration = Duration::from_millis(120);
/// Frames in which the window says what it is starting, before that takes its thread.
const NOTICE: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Scenarios,
    Mods,
    Problems,
}

#[derive(Resource)]
pub struct Launcher {
    lobby: Arc<dyn Lobby>,
    /// The last load that ended.
    pub shelf: Option<Shelf>,
    load: Option<Load>,
    /// Whether files may have changed since the last load began.
    stale: bool,
    /// What the player has asked for, and the frames for which it has waited on nothing.
    pub starting: Option<(Start, u8)>,
    /// When the preview stopped being the right one.
    outdated: Option<Instant>,
    pub tab: Tab,
    pub scenario: Option<Name>,
    pub chosen_mod: Option<Name>,
    /// What is in the search field.
    pub wanted: String,
}

struct Load {
    thread: JoinHandle<Shelf>,
    progress: Arc<Mutex<(f32, String)>>,
    began: Instant,
}

impl Launcher {
    pub fn new(lobby: Arc<dyn Lobby>) -> Launcher {
        Launcher {
            lobby,
            shelf: None,
            load: None,
            stale: true,
            starting: None,
            outdated: None,
            tab: Tab::Scenarios,
            scenario: None,
            chosen_mod: None,
            wanted: String::new(),
        }
    }

    pub fn reload(&mut self) {
        self.stale = true;
    }

    pub fn select(&mut self, scenario: Name) {
        if self.scenario.replace(scenario.clone()) != Some(scenario) {
            self.outdated = Some(Instant::now());
        }
    }

    /// Starts something from the files as they are now.
    pub fn start(&mut self, what: Start) {
        (self.starting, self.stale) = (Some((what, 0)), true);
    }

    pub fn is_loading(&self) -> bool {
        self.stale || self.load.is_some()
    }

    /// For how long the load has run, its share done, and its step.
    pub fn progress(&self) -> Option<(Duration, f32, String)> {
        let load = self.load.as_ref()?;
        let (share, doing) = load.progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Some((load.began.elapsed(), share, doing))
    }

    fn poll(&mut self) -> Result<(), Diagnostic> {
        if let Some(load) = self.load.take_if(|load| load.thread.is_finished()) {
            let shelf =
                load.thread.join().map_err(|_| Diagnostic::error("the load failed").help("run `sunder check`"))?;
            // What was changed during the load is on the screen already, and must not flick back.
            if !self.stale || self.shelf.is_none() {
                self.shelve(shelf);
            }
        }
        if self.load.is_none() && std::mem::take(&mut self.stale) {
            let (lobby, progress) = (self.lobby.clone(), Arc::<Mutex<_>>::default());
            let told = progress.clone();
            let load = move || {
                let search = lobby.search();
                let (loaded, lints) = lobby.load(&search, &|Progress { share, doing }| {
                    *told.lock().unwrap_or_else(PoisonError::into_inner) = (share, doing.to_string());
                });
                Shelf::new(search, loaded, lints)
            };
            let thread = thread::Builder::new().name("load".into()).stack_size(STACK).spawn(load);
            let thread = thread.map_err(|error| Diagnostic::error(format!("cannot start to load: {error}")))?;
            self.load = Some(Load { thread, progress, began: Instant::now() });
        }
        Ok(())
    }

    fn shelve(&mut self, shelf: Shelf) {
        let identity =
            |shelf: &Shelf| (shelf.loaded.mods.stamps(), shelf.loaded.settings.clone(), shelf.loaded.failed());
        if self.shelf.as_ref().map(identity) != Some(identity(&shelf)) {
            self.outdated = Some(Instant::now());
        }
        if self.scenario.as_ref().is_none_or(|id| shelf.loaded.catalog.scenario(id).is_none()) {
            self.scenario = shelf.scenarios.first().map(|(scenario, _)| scenario.id.clone());
        }
        self.shelf = Some(shelf);
    }

    fn open(&mut self, what: &Start, play: &mut Play, orbit: &mut Orbit, toasts: &mut Toasts) {
        let Some(shelf) = &self.shelf else { return };
        if shelf.loaded.failed() {
            self.tab = Tab::Problems;
            return toasts.say("Nothing can start until the errors are mended, or their mods are switched off");
        }
        match self.lobby.start(&shelf.search, shelf.loaded.clone(), what) {
            Ok(session) => {
                // The preview would only take memory while it is covered.
                play.swap(Blank::boxed());
                *orbit = Orbit::default();
                play.open(if matches!(what, Start::Edit) { Screen::Editing } else { Screen::Playing }, session, orbit);
                (self.stale, self.outdated) = (true, Some(Instant::now()));
            }
            Err(problems) => problems.iter().take(3).for_each(|problem| toasts.problem(problem)),
        }
    }

    fn preview(&self, play: &mut Play, orbit: &mut Orbit) {
        let chosen = self.shelf.as_ref().filter(|shelf| !shelf.loaded.failed()).zip(self.scenario.clone());
        let start =
            |(shelf, id): (&Shelf, _)| self.lobby.start(&shelf.search, shelf.loaded.clone(), &Start::Preview(id)).ok();
        play.swap(chosen.and_then(start).unwrap_or_else(Blank::boxed));
        *orbit = Orbit::default();
        orbit.track(play.session().sim());
    }
}

pub fn advance(
    (mut launcher, mut play): (ResMut<Launcher>, NonSendMut<Play>),
    (mut orbit, mut toasts): (ResMut<Orbit>, ResMut<Toasts>),
    (mut keys, mut focus): (MessageReader<Hotkey>, MessageReader<WindowFocused>),
) {
    let asked = keys.read().filter(|key| key.screen == Screen::Launcher && key.code == KeyCode::F5).count();
    // Whoever comes back to the window may have been at the files.
    let returned = focus.read().filter(|change| change.focused).count();
    if play.screen() != Screen::Launcher {
        return;
    }
    launcher.stale |= asked > 0 || (returned > 0 && launcher.load.is_none());
    if let Err(problem) = launcher.poll() {
        toasts.problem(&problem);
    }
    play.paused = launcher.tab != Tab::Scenarios || launcher.starting.is_some();
    if launcher.is_loading() {
        return;
    }
    if let Some((_, frames)) = &mut launcher.starting {
        *frames += 1;
    }
    if let Some((what, _)) = launcher.starting.take_if(|(_, frames)| *frames > NOTICE) {
        launcher.open(&what, &mut play, &mut orbit, &mut toasts);
    } else if !play.paused && launcher.outdated.take_if(|since| since.elapsed() > DWELL).is_some() {
        launcher.preview(&mut play, &mut orbit);
    }
}
