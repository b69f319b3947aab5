//! The stored form of the value tree. Origins are left out.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Name, Node, Value};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Stored<'a> {
    Bool(bool),
    Number(f64),
    Text(Name),
    Vector([f32; 3]),
    Handle(u64),
    List(Cow<'a, [Node]>),
    Record(Cow<'a, [(Name, Node)]>),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match self {
            Self::Bool(flag) => Stored::Bool(*flag),
            Self::Number(number) => Stored::Number(*number),
            Self::Text(text) => Stored::Text(text.clone()),
            Self::Vector(vector) => Stored::Vector(*vector),
            Self::Handle(bits) => Stored::Handle(*bits),
            Self::List(items) => Stored::List(items.into()),
            Self::Record(fields) => Stored::Record(fields.into()),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Bool(flag) => Self::Bool(flag),
            Stored::Number(number) => Self::Number(number),
            Stored::Text(text) => Self::Text(text),
            Stored::Vector(vector) => Self::Vector(vector),
            Stored::Handle(bits) => Self::Handle(bits),
            Stored::List(items) => Self::List(items.into_owned()),
            Stored::Record(fields) => Self::Record(fields.into_owned()),
        })
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(Self::from)
    }
}
