//! What the window says itself: the outcome, the problems, and its own state and keys.

use bevy::prelude::*;
use sunder_content::Diagnostic;

use super::hud::overlay;
use super::panel::{Line, Panel, SHADE, card};
use super::text::printable;
use super::{BAD, FAINT, GOOD, TEXT, WARNING};
use crate::controls::Controls;
use crate::play::Play;

const HELP: &str = "drag: orbit | middle drag: pan | wheel: zoom | P: pause | N: step | R: restart | `: console | \
                    Esc: quit | F1: help";
/// The newest problems that are shown.
const PROBLEMS: usize = 3;
/// Characters of a problem's cause, and of its remedy.
const CLIP: usize = 240;
const SIZE: f32 = 14.0;

#[derive(Component)]
pub struct Banner;

#[derive(Component)]
pub struct Problems;

#[derive(Component)]
pub struct Status;

pub fn spawn_banner(parent: &mut ChildSpawnerCommands) {
    let node = Node { top: percent(14), padding: UiRect::axes(px(40), px(12)), ..card(AlignItems::Center) };
    let panel = (Banner, Panel::default(), node, BackgroundColor(SHADE));
    parent.spawn((Node { align_items: AlignItems::Center, ..overlay() }, children![panel]));
}

pub fn spawn_strips(parent: &mut ChildSpawnerCommands) {
    let strip = |align| (Panel::default(), Node { border_radius: BorderRadius::ZERO, ..card(align) });
    parent.spawn((Problems, strip(AlignItems::Stretch), BackgroundColor(Color::srgba(0.16, 0.03, 0.04, 0.94))));
    parent.spawn((Status, strip(AlignItems::Center), BackgroundColor(SHADE)));
}

pub fn banner(play: NonSend<Play>, mut panel: Single<&mut Panel, With<Banner>>) {
    let mut lines = Vec::new();
    if let Some(outcome) = play.session().sim().outcome() {
        lines.push(Line::new(&outcome.name().to_uppercase(), if outcome.won { GOOD } else { BAD }, 44.0));
        lines.extend(outcome.message.iter().map(|message| Line::new(&printable(message, CLIP), TEXT, 20.0)));
    }
    panel.set_if_neq(Panel(lines));
}

pub fn problems(play: NonSend<Play>, mut panel: Single<&mut Panel, With<Problems>>) {
    let session = play.session();
    let (older, newest) = session.problems().split_at(session.problems().len().saturating_sub(PROBLEMS));
    let more = (!older.is_empty()).then(|| Line::new(&format!("{} more before these", older.len()), FAINT, SIZE));
    panel.set_if_neq(Panel(more.into_iter().chain(newest.iter().flat_map(describe)).collect()));
}

fn describe(problem: &Diagnostic) -> impl Iterator<Item = Line> {
    let clip = |text: &str| printable(text, CLIP).replace('\n', " ");
    let (severity, color) = if problem.is_error() { ("error", BAD) } else { ("warning", WARNING) };
    let place = problem.origin.as_ref().map(|at| format!("{}/{}:{}: ", at.file.mod_id, at.file.path, at.line));
    let cause = format!("{}{severity}: {}", place.unwrap_or_default(), clip(&problem.message));
    let remedy = problem.help.as_ref().map(|help| Line::new(&format!("  {}", clip(help)), TEXT, SIZE));
    std::iter::once(Line::new(&cause, color, SIZE)).chain(remedy)
}

pub fn status(play: NonSend<Play>, controls: Option<Res<Controls>>, mut panel: Single<&mut Panel, With<Status>>) {
    let paused = play.paused.then(|| format!("paused at tick {}", play.session().sim().tick()));
    let paused = paused.map(|text| Line::new(&text, WARNING, SIZE));
    let help = controls.filter(|controls| !controls.help_hidden).map(|_| Line::new(HELP, TEXT, SIZE));
    panel.set_if_neq(Panel(paused.into_iter().chain(help).collect()));
}
