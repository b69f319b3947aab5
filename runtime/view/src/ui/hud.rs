//! The lines that scripts show.

use bevy::prelude::*;
use sunder_sim::{Anchor, HudStyle};

use super::panel::{Line, Panel, SHADE, card};
use crate::camera::Orbit;
use crate::play::Play;

#[derive(Component)]
pub struct Anchored(Anchor);

/// A line over a point of the world.
#[derive(Component)]
pub struct Floating;

pub fn spawn(parent: &mut ChildSpawnerCommands) {
    for anchor in Anchor::ALL {
        let align_items = match anchor {
            Anchor::TopLeft | Anchor::BottomLeft => AlignItems::Start,
            Anchor::Top | Anchor::Center | Anchor::Bottom => AlignItems::Center,
            Anchor::TopRight | Anchor::BottomRight => AlignItems::End,
        };
        let justify_content = match anchor {
            Anchor::TopLeft | Anchor::Top | Anchor::TopRight => JustifyContent::Start,
            Anchor::Center => JustifyContent::Center,
            Anchor::BottomLeft | Anchor::Bottom | Anchor::BottomRight => JustifyContent::End,
        };
        let panel = (Anchored(anchor), Panel::default(), card(align_items), BackgroundColor(SHADE));
        parent.spawn((Node { align_items, justify_content, ..overlay() }, children![panel]));
    }
}

/// A column that covers its parent.
pub fn overlay() -> Node {
    let (position_type, flex_direction) = (PositionType::Absolute, FlexDirection::Column);
    Node { position_type, flex_direction, width: percent(100), height: percent(100), ..default() }
}

fn line(text: &str, style: &HudStyle) -> Line {
    Line::new(text, Srgba::from_f32_array(style.color.0).into(), style.size)
}

pub fn anchored(play: NonSend<Play>, panels: Query<(&Anchored, &mut Panel)>) {
    let session = play.session();
    for (Anchored(anchor), mut panel) in panels {
        let all = session.sim().show().hud.values();
        let own = all.filter(|(text, style)| !text.is_empty() && style.at.is_none() && style.anchor == *anchor);
        panel.set_if_neq(Panel(own.map(|(text, style)| line(text, style)).collect()));
    }
}

pub fn floating(
    play: NonSend<Play>,
    mut commands: Commands,
    orbit: Res<Orbit>,
    camera: Single<&Camera>,
    mut panels: Query<(&mut Panel, &mut Node), With<Floating>>,
) {
    let (session, eye) = (play.session(), GlobalTransform::from(orbit.transform()));
    let mut free = panels.iter_mut();
    for (text, style) in session.sim().show().hud.values().filter(|(text, _)| !text.is_empty()) {
        let Some(at) = style.at.and_then(|at| camera.world_to_viewport(&eye, at).ok()) else { continue };
        let wanted = Panel(vec![line(text, style)]);
        // Margins, unlike insets, leave the text its whole width at the edge of the window.
        let margin = UiRect { left: px(at.x.round()), right: px(-at.x.round()), top: px(at.y.round()), ..default() };
        if let Some((mut panel, node)) = free.next() {
            panel.set_if_neq(wanted);
            node.map_unchanged(|node| &mut node.margin).set_if_neq(margin);
        } else {
            let padding = UiRect::axes(px(6), px(2));
            let node = Node { position_type: PositionType::Absolute, margin, padding, ..card(AlignItems::Center) };
            let above = UiTransform::from_translation(Val2::percent(-50, -100));
            commands.spawn((Floating, wanted, node, above, BackgroundColor(SHADE)));
        }
    }
    for (mut panel, ..) in free {
        panel.set_if_neq(Panel::default());
    }
}
