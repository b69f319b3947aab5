//! Short messages that show for a few seconds on any screen.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Area, Color32, Id, Order, pos2};
use sunder_content::Diagnostic;

use crate::gui::{Gui, Paint};
use crate::theme;
use crate::ui::legible;

/// The newest that are shown.
const KEPT: usize = 4;
/// Characters of one.
const CLIP: usize = 600;
/// Of a frame, so that a stall does not use a message's time up unseen.
const LONGEST_STEP: Duration = Duration::from_millis(250);

pub fn plugin(app: &mut App) {
    app.init_resource::<Toasts>().add_systems(EguiPrimaryContextPass, draw.in_set(Paint::Overlays));
}

#[derive(Resource, Default)]
pub struct Toasts(VecDeque<Toast>);

struct Toast {
    text: String,
    color: Color32,
    left: Duration,
}

impl Toasts {
    pub fn say(&mut self, text: impl Into<String>) {
        self.push(text.into(), theme::TEXT, 3);
    }

    /// The cause and the remedy, for long enough to read them.
    pub fn problem(&mut self, problem: &Diagnostic) {
        let remedy = problem.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
        self.push(format!("{}{remedy}", problem.message), theme::BAD, 8);
    }

    fn push(&mut self, text: String, color: Color32, seconds: u64) {
        self.0.retain(|old| old.text != text);
        self.0.push_front(Toast { text, color, left: Duration::from_secs(seconds) });
        self.0.truncate(KEPT);
    }
}

fn draw(gui: NonSend<Gui>, mut toasts: ResMut<Toasts>, time: Res<Time<Real>>) {
    let passed = time.delta().min(LONGEST_STEP);
    toasts.0.retain_mut(|toast| {
        toast.left = toast.left.saturating_sub(passed);
        !toast.left.is_zero()
    });
    let context = gui.context();
    let mut at = pos2(context.viewport_rect().center().x, 72.0);
    for (place, toast) in toasts.0.iter().enumerate() {
        let area = Area::new(Id::new(("toast", place))).order(Order::Tooltip).interactable(false);
        let shown = area.pivot(Align2::CENTER_TOP).fixed_pos(at).show(&context, |ui| {
            ui.set_max_width(560.0);
            theme::card().show(ui, |ui| ui.colored_label(toast.color, legible(&context, &toast.text, CLIP)));
        });
        at.y = shown.response.rect.max.y + 6.0;
    }
}
