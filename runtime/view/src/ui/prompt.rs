//! Draws the console.

use bevy::prelude::*;

use super::console::{Console, Row};
use super::panel::{Line, Panel};
use super::text::printable;
use super::{ADVANCE, BAD, FAINT, TEXT};

const SIZE: f32 = 15.0;
/// Pixels from one row to the next.
const PITCH: f32 = 1.2 * SIZE;
const PADDING: f32 = 10.0;
/// Rows of scrollback in sight.
const ROWS: usize = 12;
const PROMPT: &str = "> ";

#[derive(Component)]
pub struct Frame;

#[derive(Component)]
pub struct Rows;

#[derive(Component)]
pub struct Cursor;

pub fn spawn(parent: &mut ChildSpawnerCommands) {
    let rows = Node {
        flex_grow: 1.0,
        height: px(PITCH * (ROWS + 1) as f32),
        margin: UiRect::all(px(PADDING)),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::End,
        overflow: Overflow::clip(),
        ..default()
    };
    let position_type = PositionType::Absolute;
    let cursor = Node { position_type, bottom: px(PADDING), width: px(2), height: px(PITCH), ..default() };
    parent.spawn((
        Frame,
        Node { display: Display::None, ..default() },
        BackgroundColor(Color::srgba(0.04, 0.05, 0.08, 0.985)),
        children![(Rows, Panel::default(), rows), (Cursor, cursor, BackgroundColor(TEXT))],
    ));
}

pub fn draw(
    console: Res<Console>,
    window: Single<&Window>,
    frame: Single<&mut Node, With<Frame>>,
    cursor: Single<&mut Node, (With<Cursor>, Without<Frame>)>,
    mut rows: Single<&mut Panel, With<Rows>>,
) {
    let display = if console.open { Display::Flex } else { Display::None };
    frame.into_inner().map_unchanged(|node| &mut node.display).set_if_neq(display);
    if !console.open {
        return;
    }
    // The line scrolls sideways to keep the cursor in sight.
    let columns = ((window.width() - 2.0 * PADDING) / (ADVANCE * SIZE)) as usize;
    let room = columns.saturating_sub(PROMPT.len() + 1);
    let (before, after) = console.line();
    let (before, after) = (printable(&before, usize::MAX), printable(&after, usize::MAX));
    let before = &before[before.len().saturating_sub(room)..];
    let after = &after[..after.len().min(room - before.len())];
    let left = px(PADDING + (PROMPT.len() + before.len()) as f32 * ADVANCE * SIZE);
    cursor.into_inner().map_unchanged(|node| &mut node.left).set_if_neq(left);

    let past = console.rows(ROWS).map(|(row, text)| {
        let color = match row {
            Row::Command => FAINT,
            Row::Result => TEXT,
            Row::Error => BAD,
        };
        Line::new(if text.is_empty() { " " } else { text }, color, SIZE)
    });
    rows.set_if_neq(Panel(past.chain([Line::new(&format!("{PROMPT}{before}{after}"), TEXT, SIZE)]).collect()));
}
