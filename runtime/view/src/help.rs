//! The sheet of keys that F1 opens.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Grid, RichText, Ui};

use crate::app::Step;
use crate::controls::Hotkey;
use crate::gui::{Gui, Paint};
use crate::play::{Play, Screen};
use crate::theme;
use crate::ui::legible;

pub fn plugin(app: &mut App) {
    for screen in [Screen::Launcher, Screen::Playing, Screen::Editing] {
        app.help(screen, "Drag", "orbit").help(screen, "Middle drag", "pan").help(screen, "Wheel", "zoom");
    }
    app.add_systems(Update, toggle.after(Step::Play)).add_systems(EguiPrimaryContextPass, draw.in_set(Paint::Overlays));
}

#[derive(Resource, Default)]
pub struct Sheet {
    pub open: bool,
    rows: Vec<(Screen, &'static str, &'static str)>,
}

pub trait Help {
    /// Lists a key on the sheet of one screen.
    fn help(&mut self, screen: Screen, key: &'static str, does: &'static str) -> &mut Self;
}

impl Help for App {
    fn help(&mut self, screen: Screen, key: &'static str, does: &'static str) -> &mut Self {
        self.world_mut().get_resource_or_init::<Sheet>().rows.push((screen, key, does));
        self
    }
}

fn toggle(mut keys: MessageReader<Hotkey>, mut sheet: ResMut<Sheet>, screen: Res<Screen>) {
    sheet.open &= !screen.is_changed();
    for key in keys.read() {
        sheet.open ^= key.code == KeyCode::F1 && !key.repeat;
    }
}

fn draw(gui: NonSend<Gui>, play: NonSend<Play>, mut sheet: ResMut<Sheet>) {
    let (context, session, Sheet { open, rows }) = (gui.context(), play.session(), &mut *sheet);
    let window = egui::Window::new("Keys").open(open).collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(&context, |ui| {
        let own = rows.iter().filter(|(screen, ..)| *screen == play.screen());
        let mut own: Vec<_> = own.map(|(_, key, does)| (key.to_string(), does.to_string())).collect();
        // The function keys come last, and in order.
        own.sort_by_key(|(key, _)| {
            key.strip_prefix('F').and_then(|rest| rest.split([' ', ',']).next()?.parse::<u8>().ok())
        });
        let bound = session.sim().bindings().filter(|_| play.screen() == Screen::Playing);
        let bound: Vec<_> = bound.map(|(action, keys)| (keys.join(", "), legible(&context, action, 40))).collect();
        egui::ScrollArea::vertical().min_scrolled_height(0.75 * context.viewport_rect().height()).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                column(ui, "The window", &own);
                column(ui, "This scenario", &bound);
            });
        });
    });
}

fn column(ui: &mut Ui, title: &str, rows: &[(String, String)]) {
    if rows.is_empty() {
        return;
    }
    ui.vertical(|ui| {
        ui.weak(title);
        Grid::new(title).spacing([18.0, 3.0]).show(ui, |ui| {
            for (key, does) in rows {
                ui.label(RichText::new(key).color(theme::ACCENT));
                ui.label(does);
                ui.end_row();
            }
        });
    });
}
