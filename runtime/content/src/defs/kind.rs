//! The kinds of definition.

use crate::{Decode, Decoder, GameKind, Node, Type};

/// The fields that choose a damage model. A definition has at most one, so setting one clears the others.
pub const DURABILITY_FIELDS: [&str; 4] = ["toughness", "health", "strength", "model"];

macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)+) => {
        /// A kind of definition. Ids are unique within one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($(#[$doc])* $variant,)+
            /// One that an embedding game has added.
            Game(&'static GameKind),
        }

        impl Kind {
            /// Sunder's own kinds.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];

            /// Its spelling outside RON's constructors, such as `damageModel`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                    Self::Game(own) => &own.name,
                }
            }

            /// Its constructor in RON, such as `DamageModel`.
            pub fn constructor(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)+
                    Self::Game(own) => &own.constructor,
                }
            }
        }
    };
}

kinds! {
    /// What a part is made of.
    Material = "material",
    /// A part that blueprints place.
    Section = "section",
    /// A whole body.
    Blueprint = "blueprint",
    /// Something to play.
    Scenario = "scenario",
    /// An observer of damage.
    Effect = "effect",
    /// A damage model written in Lua, or in a game's Rust.
    DamageModel = "damageModel",
    /// An option that the player sets.
    Setting = "setting",
    /// The look of a skin.
    Style = "style",
    /// A rule that places decorations on a skin.
    Scatter = "scatter",
    /// What a section does.
    Behavior = "behavior",
}

impl Kind {
    /// The kind of Sunder's that is spelled `name` outside RON's constructors.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

impl Decode for Kind {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let kinds: Vec<_> = cx.game().kinds().collect();
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        cx.one_of(node, &names).map(|index| kinds[index])
    }

    fn schema() -> Type {
        Type::Enum(Self::ALL.map(Self::name).into())
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
