//! The kinds of definition.

use crate::choice;

/// The fields that choose a damage model. A definition has at most one, so setting one clears the others.
pub const DURABILITY_FIELDS: [&str; 4] = ["toughness", "health", "strength", "model"];

choice! {
    /// A kind of definition. Ids are unique within one.
    pub enum Kind {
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
        /// A damage model written in Lua.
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
}

impl Kind {
    /// Its constructor in RON, such as `DamageModel`.
    pub const fn constructor(self) -> &'static str {
        match self {
            Self::Material => "Material",
            Self::Section => "Section",
            Self::Blueprint => "Blueprint",
            Self::Scenario => "Scenario",
            Self::Effect => "Effect",
            Self::DamageModel => "DamageModel",
            Self::Setting => "Setting",
            Self::Style => "Style",
            Self::Scatter => "Scatter",
            Self::Behavior => "Behavior",
        }
    }

    /// The kind spelled `name` outside RON's constructors.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The kind whose constructor is `constructor`.
    pub fn from_constructor(constructor: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.constructor() == constructor)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
