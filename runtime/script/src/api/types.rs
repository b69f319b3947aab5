//! Types as each reader spells them.

use sunder_content::{FieldType, RecordType, Type};

/// Vectors, rotations and colours go in in several forms, and come out in one.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    In,
    Out,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    LuaLs,
    Luau,
    /// For the reference page and the JSON description.
    Plain,
}

/// Records by name, in the order met.
#[derive(Default)]
pub struct Records(pub Vec<(RecordType, Way)>);

impl Records {
    pub fn gather(&mut self, ty: &Type, way: Way) {
        match ty {
            Type::List(inner) | Type::Map(inner) => self.gather(inner, way),
            Type::Union(members) => members.iter().for_each(|member| self.gather(member, way)),
            Type::Record(record) if self.0.iter().all(|(known, _)| known.name != record.name) => {
                self.0.push((record.clone(), way));
                record.fields.iter().for_each(|field| self.gather(&field.ty, way));
            }
            _ => {}
        }
    }
}

impl Dialect {
    /// The name of one of Sunder's own types.
    pub fn named(self, name: &str) -> String {
        match self {
            Dialect::LuaLs => format!("sunder.{name}"),
            Dialect::Luau => format!("Sunder{name}"),
            Dialect::Plain => name.into(),
        }
    }

    pub fn spell(self, ty: &Type, way: Way) -> String {
        let join = |members: Vec<String>| members.join(if self == Dialect::LuaLs { "|" } else { " | " });
        let either = |given: &str| match (self, way) {
            (Dialect::Plain, _) => given.to_lowercase(),
            (_, Way::In) => self.named(&format!("{given}Like")),
            (_, Way::Out) if given == "Vector" => "vector".into(),
            (_, Way::Out) => self.named(given),
        };
        match ty {
            Type::Integer if self != Dialect::Luau => "integer".into(),
            Type::Number | Type::Integer => "number".into(),
            Type::Boolean => "boolean".into(),
            Type::String => "string".into(),
            Type::Any => "any".into(),
            Type::Vector => either("Vector"),
            Type::Rotation => either("Rotation"),
            Type::Color => either("Color"),
            Type::Enum(names) => join(names.iter().map(|name| format!("\"{name}\"")).collect()),
            Type::Union(members) => join(members.iter().map(|member| self.spell(member, way)).collect()),
            Type::Handle(name) | Type::Record(RecordType { name, .. }) => self.named(name),
            Type::List(item) if self == Dialect::Luau => format!("{{ {} }}", self.spell(item, way)),
            Type::List(item) => format!("{}[]", self.grouped(item, way)),
            Type::Map(value) if self == Dialect::Luau => format!("{{ [string]: {} }}", self.spell(value, way)),
            Type::Map(value) => format!("table<string, {}>", self.spell(value, way)),
        }
    }

    fn grouped(self, ty: &Type, way: Way) -> String {
        let text = self.spell(ty, way);
        if matches!(ty, Type::Enum(_) | Type::Union(_)) { format!("({text})") } else { text }
    }

    /// With `?` if it may be nil.
    pub fn maybe(self, ty: &Type, way: Way, optional: bool) -> String {
        if optional && *ty != Type::Any { format!("{}?", self.grouped(ty, way)) } else { self.spell(ty, way) }
    }
}

/// A field's meaning with its default.
pub fn described(field: &FieldType) -> String {
    let default = field.default.as_ref().map(|value| format!(" Default: `{value}`.")).unwrap_or_default();
    format!("{}{default}", field.doc).trim().into()
}
