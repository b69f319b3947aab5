//! Text over the scene. The HUD has what room the problems, the status line and the console leave above them.

mod console;
mod hud;
mod notices;
mod panel;
mod prompt;
mod text;

use bevy::prelude::*;

use crate::app::Step;
pub use console::{Console, Edit};

/// The width of a character of the built-in font, as a share of its size.
const ADVANCE: f32 = 0.6;
const TEXT: Color = Color::srgb(0.93, 0.95, 0.98);
const FAINT: Color = Color::srgb(0.7, 0.75, 0.82);
const GOOD: Color = Color::srgb(0.55, 0.95, 0.6);
const WARNING: Color = Color::srgb(1.0, 0.84, 0.4);
const BAD: Color = Color::srgb(1.0, 0.52, 0.47);

pub fn plugin(app: &mut App) {
    let write = (hud::anchored, hud::floating, notices::banner, notices::problems, notices::status, prompt::draw);
    app.init_resource::<Console>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (write, panel::fill).chain().in_set(Step::Draw));
}

fn spawn(mut commands: Commands) {
    let screen = Node { width: percent(100), height: percent(100), flex_direction: FlexDirection::Column, ..default() };
    commands.spawn((screen, GlobalZIndex(1))).with_children(|screen| {
        let free = Node { flex_grow: 1.0, margin: UiRect::all(px(14)), ..default() };
        screen.spawn(free).with_children(|free| {
            hud::spawn(free);
            notices::spawn_banner(free);
        });
        notices::spawn_strips(screen);
        prompt::spawn(screen);
    });
}
