//! The launcher: scenarios to play over a live preview, and the mods with their settings and problems.

mod frame;
mod mod_list;
mod problems;
mod scenarios;
mod settings;
mod shelf;
mod state;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use sunder_content::{Diagnostic, Loaded, Name, Report, Search};
use sunder_sim::{Playable, Sim};

use crate::app::{self, Step};
use crate::gui::Paint;
use crate::help::Help;
use crate::play::Screen;
use crate::{Options, ViewError};
use state::Launcher;

/// What a launcher needs of the program around it.
pub trait Lobby: Send + Sync + 'static {
    /// Where the mods are now.
    fn search(&self) -> Search;

    /// Loads them, on a thread of its own, and gives with them what `check` would add.
    fn load(&self, search: &Search, report: Report) -> (Loaded, Vec<Diagnostic>);

    /// Makes a session.
    fn start(&self, search: &Search, loaded: Loaded, what: &Start) -> Result<Box<dyn Playable>, Vec<Diagnostic>>;
}

/// What a launcher can start.
#[derive(Clone, Debug)]
pub enum Start {
    /// A scenario that plays by itself until it is over.
    Preview(Name),
    /// A scenario for the player.
    Play(Name),
    /// The editor.
    Edit,
}

/// Opens the launcher, and returns once the window is closed. Call it as you would [`run`](crate::run).
pub fn launch(lobby: impl Lobby) -> Result<(), ViewError> {
    let prepare = |app: &mut App| {
        let shown = || resource_equals(Screen::Launcher);
        app.insert_resource(Launcher::new(Arc::new(lobby)))
            .help(Screen::Launcher, "Up, Down", "choose a scenario")
            .help(Screen::Launcher, "Enter", "play it")
            .help(Screen::Launcher, "F5", "read the mods again")
            .add_systems(Update, state::advance.in_set(Step::Play).after(crate::play::quit))
            .add_systems(EguiPrimaryContextPass, frame::draw.in_set(Paint::Panels).run_if(shown()));
    };
    app::run(Screen::Launcher, Blank::boxed(), Options::default(), prepare).map(drop)
}

/// An empty world, for when there is nothing to preview.
struct Blank(Sim);

impl Blank {
    fn boxed() -> Box<dyn Playable> {
        Box::new(Blank(Sim::new(Arc::default(), 0)))
    }
}

impl Playable for Blank {
    fn title(&self) -> String {
        String::new()
    }

    fn sim(&self) -> &Sim {
        &self.0
    }
}
