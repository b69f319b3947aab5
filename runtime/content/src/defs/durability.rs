//! How a part takes damage, and who watches it.

use std::sync::Arc;

use crate::{
    DURABILITY_FIELDS, Decode, Decoder, Diagnostic, FieldType, Fields, FileRef, Located, Name, Node, Type, Value,
    choice, record,
};

/// The damage model of a part, with its figure.
#[derive(Clone, Debug, PartialEq)]
pub enum Durability {
    /// N·s of contact impulse that wear it down. May be infinite.
    Toughness(f32),
    /// Hit points.
    Health(f32),
    /// N of force that take it off whole. `None` is derived from the material.
    Strength(Option<f32>),
    /// No figure: the energy ledger, priced by the material.
    Energy,
    /// A model written in Lua.
    Model(Arc<DamageModel>),
}

record! {
    /// A damage model written in Lua.
    #[derive(PartialEq)]
    pub struct DamageModel("a damage model") {
        /// Its name, which a part gives as its `model`.
        id: Name,
        /// The script, which returns the function that works out a hit's damage. Only a `native` model may leave it
        /// out.
        script: Option<FileRef>,
        /// In a game that embeds Sunder, the id of a damage model written in Rust. It is used if there is no `script`.
        native: Option<Name>,
        /// What a whole part has, in the model's own unit.
        health: f32 = 100.0; in 1e-6..=1e15,
    }
}

/// An observer of damage to the parts that list it in `damageEffects`.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// Its name.
    pub id: Name,
    /// The event that it is called with: `damage`, `break` or `spew`.
    pub on: Name,
    /// The script, which returns the function to call.
    pub script: FileRef,
}

choice! {
    pub(super) enum Observed {
        Damage = "damage",
        Break = "break",
        Spew = "spew",
    }
}

record! {
    /// An observer of damage to the parts that list it in `damageEffects`.
    pub(super) struct EffectDef("an effect") {
        /// Its name.
        id: Name,
        /// The event that it is called with.
        on: Observed = Observed::Damage,
        /// The script, which returns the function to call.
        script: FileRef,
    }
}

impl From<EffectDef> for Effect {
    fn from(EffectDef { id, on, script }: EffectDef) -> Self {
        Self { id, on: on.name().into(), script }
    }
}

/// A [`Durability`] as written, before its model is looked up.
#[derive(Clone, Debug)]
pub enum DurabilityDef {
    /// `toughness`, `health`, `strength`, or the model `energy`.
    BuiltIn(Durability),
    /// `model`: the id of a [`DamageModel`].
    Model(Located<Name>),
}

/// Newtons, or `"material"`.
#[derive(Clone, Debug)]
struct Strength(Option<f32>);

impl Decode for Strength {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Text(text) if &**text == "material" => Some(Self(None)),
            Value::Number(_) => Option::decode_in(node, cx, (0.0..=1e15).into()).map(Self),
            _ => cx.expected(node, "a force in newtons, or \"material\""),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Type::Number, Type::Enum(vec!["material"])])
    }
}

record! {
    struct Written("a durability") {
        /// The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and
        /// `model`.
        toughness: Option<f32>; in 1e-6..=f64::INFINITY,
        /// Hit points, spent by weapons, rams and blasts.
        health: Option<f32>; in 1e-6..=1e15,
        /// The force that knocks it off in one piece, N. `"material"` derives it from the material.
        strength: Option<Strength>,
        /// `"energy"` for the energy ledger, or the id of a damage model written in Lua.
        model: Option<Located<Name>>,
    }
}

impl Fields for Option<DurabilityDef> {
    fn has(name: &str) -> bool {
        Written::has(name)
    }

    fn fields() -> Vec<FieldType> {
        Written::fields()
    }

    fn read(node: &Node, cx: &mut Decoder, noun: &str) -> Option<Self> {
        let written = Written::read(node, cx, noun);
        let mut present = DURABILITY_FIELDS.iter().filter_map(|name| Some((name, node.field(name)?)));
        if let (Some((first, _)), Some((second, value))) = (present.next(), present.next()) {
            let problem = Diagnostic::error(format!("{} has both `{first}` and `{second}`", cx.noun(noun)));
            cx.report(problem.at(value.origin.as_ref()).help("keep one: each chooses a different damage model"));
            return None;
        }
        let Written { toughness, health, strength, model } = written?;
        let built_in = (toughness.map(Durability::Toughness))
            .or(health.map(Durability::Health))
            .or(strength.map(|strength| Durability::Strength(strength.0)))
            .or(model.as_ref().filter(|id| &*id.value == "energy").map(|_| Durability::Energy));
        Some(built_in.map(DurabilityDef::BuiltIn).or(model.map(DurabilityDef::Model)))
    }
}
