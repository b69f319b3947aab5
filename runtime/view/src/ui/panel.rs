//! A box of lines on a dark ground, which keeps text legible on any sky. Everything on the screen is one.

use bevy::prelude::*;

use super::text::printable;

/// Characters in one line; it wraps on the screen.
const MAX_LINE: usize = 4096;
pub const SHADE: Color = Color::srgba(0.04, 0.05, 0.08, 0.86);

#[derive(Clone, PartialEq)]
pub struct Line {
    text: String,
    color: Color,
    /// In whole pixels, since each size takes an atlas.
    size: f32,
}

impl Line {
    pub fn new(text: &str, color: Color, size: f32) -> Self {
        Self { text: printable(text, MAX_LINE), color, size: size.round() }
    }
}

/// Write it with `set_if_neq`. With no lines it is not shown.
#[derive(Component, Default, PartialEq)]
pub struct Panel(pub Vec<Line>);

/// The layout of a panel that floats over the scene.
pub fn card(align_items: AlignItems) -> Node {
    Node {
        display: Display::None,
        flex_direction: FlexDirection::Column,
        align_items,
        padding: UiRect::axes(px(10), px(5)),
        border_radius: BorderRadius::all(px(6)),
        ..default()
    }
}

/// Keeps one text node for each line.
pub fn fill(
    mut commands: Commands,
    panels: Query<(Entity, &Panel, &mut Node, Option<&Children>), Changed<Panel>>,
    mut texts: Query<(&mut Text, &mut TextColor, &mut TextFont)>,
) {
    for (entity, Panel(lines), mut node, children) in panels {
        node.display = if lines.is_empty() { Display::None } else { Display::Flex };
        let children: &[Entity] = children.map_or(&[], |children| children);
        for (index, line) in lines.iter().enumerate() {
            let wanted = (Text::new(&line.text), TextColor(line.color), TextFont::from_font_size(line.size));
            if let Some((mut text, mut color, mut font)) = children.get(index).and_then(|&id| texts.get_mut(id).ok()) {
                text.set_if_neq(wanted.0);
                color.set_if_neq(wanted.1);
                font.set_if_neq(wanted.2);
            } else {
                let layout = TextLayout::linebreak(LineBreak::WordOrCharacter);
                commands.spawn((wanted, layout, Node { flex_shrink: 0.0, ..default() }, ChildOf(entity)));
            }
        }
        children.iter().skip(lines.len()).for_each(|&child| commands.entity(child).despawn());
    }
}
