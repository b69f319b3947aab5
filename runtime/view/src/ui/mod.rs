//! What is written over a scenario. The HUD has what room the bar, the console and the problems leave.

mod bar;
mod console;
mod hud;
mod menu;
mod notices;
mod prompt;
mod text;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Color32, Context, FontId};

use crate::controls::Controls;
use crate::gui::Paint;
use crate::play::Screen;
pub use console::{Console, Edit};

/// Behind text, which keeps it legible on any sky.
const SHADE: Color32 = Color32::from_rgba_premultiplied(9, 11, 17, 215);

pub fn plugin(app: &mut App) {
    let playing = || resource_equals(Screen::Playing);
    let edges = (bar::draw.run_if(resource_exists::<Controls>), prompt::draw, notices::problems).chain();
    let over = (hud::floating, hud::anchored, notices::banner).chain();
    app.init_resource::<Console>().add_systems(
        EguiPrimaryContextPass,
        (edges.in_set(Paint::Edges).run_if(playing()), over.in_set(Paint::Overlays).run_if(playing())),
    );
}

/// A mod's text as the fonts can show it, cut to `limit` characters.
pub fn legible(context: &Context, text: &str, limit: usize) -> String {
    let font = FontId::proportional(15.0);
    text::printable(text, limit, |c| context.fonts_mut(|fonts| fonts.has_glyph(&font, c)))
}
