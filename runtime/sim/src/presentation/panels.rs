//! Panels of the HUD: text, images and bars in rows and columns.

use bevy::math::Vec3;
use sunder_content::{Catalog, Color, Decode, Decoder, Diagnostic, FileRef, Name, Node, Type, Value, choice, record};
use sunder_world::save::{Packer, Restored, Storable, Unpacker};
use sunder_world::{PlayerId, stored, stored_by_name};

use super::{Anchor, PLACE};
use crate::limits;

const LENGTH: std::ops::RangeInclusive<f32> = 0.0..=4096.0;

choice! {
    /// Which way things are lined up.
    pub enum Flow {
        /// From the top down.
        Column = "column",
        /// From left to right.
        Row = "row",
    }
}

choice! {
    /// Where things of a column or a row lie across it.
    pub enum Align {
        /// At the left, or the top.
        Start = "start",
        /// In the middle.
        Center = "center",
        /// At the right, or the bottom.
        End = "end",
    }
}

/// A string, or a number that is shown as one.
#[derive(Clone, Debug)]
pub struct Text(pub Name);

impl Decode for Text {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Number(_) => Some(Text(node.value.to_string().into())),
            _ => Name::decode(node, cx).map(Text),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Type::String, Type::Number])
    }
}

record! {
    /// A text, an image, a bar or a group of others, with one of `text`, `image`, `bar` and `children`. With none, it is a gap.
    pub struct Widget("a widget") {
        /// What it says. It wraps at its `width`.
        text: Option<Text>,
        /// A PNG or JPEG file. With one of `width` and `height`, it keeps its proportions.
        image: Option<FileRef>,
        /// How full a bar is, from 0 to 1.
        bar: Option<f32>; in -1e9..=1e9,
        /// Widgets inside it, with these same fields.
        children: Vec<Child> = Vec::new(),
        /// How its children are lined up.
        direction: Flow = Flow::Column,
        /// How its children are aligned across that direction.
        align: Align = Align::Start,
        /// Between its children, in pixels.
        gap: f32 = 6.0; in LENGTH,
        /// Around its contents, in pixels. By default 10 if it has a `background`.
        padding: Option<f32>; in LENGTH,
        /// Of its contents, in pixels. By default what they need.
        width: Option<f32>; in LENGTH,
        /// Of its contents, in pixels. By default what they need.
        height: Option<f32>; in LENGTH,
        /// The height of its text, in pixels.
        size: f32 = 18.0; in 6.0..=200.0,
        /// The colour of its text or its bar, or a tint for its image.
        color: Color = Color([1.0; 4]),
        /// A colour behind it.
        background: Option<Color>,
    }
}

/// A widget inside another. Its schema is open, as a [`Type`] cannot contain itself.
#[derive(Clone, Debug)]
pub struct Child(pub Widget);

impl Decode for Child {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Widget::decode(node, cx).map(Self)
    }

    fn schema() -> Type {
        Type::Map(Box::new(Type::Any))
    }
}

record! {
    /// A widget, and where on the screen it is.
    pub struct PanelDef("a panel") {
        /// Where on the screen. Panels in one place stack.
        anchor: Anchor = Anchor::TopLeft,
        /// Shows it over this point of the world instead.
        at: Option<Vec3>; in PLACE,
        /// Only this player gets it.
        player: Option<PlayerId>,
    }
    with {
        /// What it shows.
        widget: Widget,
    }
}

impl Widget {
    /// It and all that is inside it.
    fn all(&self) -> Vec<&Widget> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&widget) = all.get(next) {
            all.extend(widget.children.iter().map(|child| &child.0));
            next += 1;
        }
        all
    }

    pub(super) fn check(&self, catalog: &Catalog) -> Result<(), Diagnostic> {
        let all = self.all();
        limits::check(all.len(), limits::WIDGETS, "widgets in a panel", "show fewer")?;
        let bytes = all.iter().flat_map(|widget| &widget.text).map(|text| text.0.len()).sum();
        limits::check(bytes, limits::PANEL_BYTES, "bytes of text in a panel", "show less text")?;
        for widget in all {
            let contents =
                [widget.text.is_some(), widget.image.is_some(), widget.bar.is_some(), !widget.children.is_empty()];
            if contents.into_iter().filter(|&it| it).count() > 1 {
                let problem = Diagnostic::error("a widget has more than one of `text`, `image`, `bar` and `children`");
                return Err(problem.help("make each a widget of its own, among `children`"));
            }
            widget.image.iter().try_for_each(|file| catalog.image(file).map(drop))?;
        }
        Ok(())
    }
}

stored_by_name!(Flow, Align);

stored! { PanelDef as StoredPanel {
    anchor: Anchor,
    at: Option<Vec3>,
    player: Option<PlayerId>,
    widget: Widget,
} check |panel, _| panel.widget.all().len() <= limits::WIDGETS }

stored! { Widget as StoredWidget {
    direction: Flow,
    align: Align,
    gap: f32,
    size: f32,
    color: Color,
} optional {
    text: Option<Text>,
    image: Option<FileRef>,
    bar: Option<f32>,
    children: Vec<Child>,
    padding: Option<f32>,
    width: Option<f32>,
    height: Option<f32>,
    background: Option<Color>,
} check |it, _| (6.0..=200.0).contains(&it.size)
    && it.text.as_ref().is_none_or(|text| text.0.len() <= limits::PANEL_BYTES)
    && [Some(it.gap), it.padding, it.width, it.height].iter().flatten().all(|length| LENGTH.contains(length)) }

macro_rules! stored_as_inner {
    ($($outer:ident($inner:ty)),+) => {$(
        impl Storable for $outer {
            type Stored = <$inner as Storable>::Stored;

            fn to_stored(&self, cx: &mut Packer) -> Self::Stored {
                self.0.to_stored(cx)
            }

            fn restore(stored: Self::Stored, cx: &mut Unpacker) -> Restored<Self> {
                <$inner>::restore(stored, cx).map(Self)
            }
        }
    )+};
}

stored_as_inner!(Text(Name), Child(Widget));
