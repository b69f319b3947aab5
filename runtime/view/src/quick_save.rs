//! F5 saves, and F9 loads.

use bevy::prelude::*;

use crate::app::Step;
use crate::controls::Hotkey;
use crate::help::Help;
use crate::play::{Play, Screen};
use crate::toast::Toasts;

pub fn plugin(app: &mut App) {
    app.help(Screen::Playing, "F5", "quick save");
    app.help(Screen::Playing, "F9", "quick load");
    app.add_systems(Update, answer.after(Step::Play));
}

fn answer(mut keys: MessageReader<Hotkey>, mut play: NonSendMut<Play>, mut toasts: ResMut<Toasts>) {
    for key in keys.read().filter(|key| key.screen == Screen::Playing && !key.repeat) {
        let answer = match key.code {
            KeyCode::F5 => play.session_mut().quick_save(),
            KeyCode::F9 => play.session_mut().quick_load(),
            _ => continue,
        };
        match answer {
            Some(Ok(done)) => toasts.say(done),
            Some(Err(problem)) => toasts.problem(&problem),
            None => toasts.say("This run has no quick save"),
        }
    }
}
