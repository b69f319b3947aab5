//! What a value may be, for editors and the reference page.

/// The type of a field or an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Any number.
    Number,
    /// A whole number.
    Integer,
    /// `true` or `false`.
    Boolean,
    /// A string.
    String,
    /// One of these strings.
    Enum(Vec<&'static str>),
    /// Three numbers as a list, a native vector, or a record of `x`, `y` and `z`.
    Vector,
    /// A quaternion, or a record of `yaw`, `pitch` and `roll`.
    Rotation,
    /// `"#rrggbb"`, `"#rrggbbaa"`, or three or four numbers from 0 to 1.
    Color,
    /// A handle of the named kind.
    Handle(&'static str),
    /// Any value.
    Any,
    /// A list.
    List(Box<Type>),
    /// A record with any field names.
    Map(Box<Type>),
    /// Any one of these.
    Union(Vec<Type>),
    /// A record with known fields.
    Record(RecordType),
}

/// A record with known fields.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordType {
    /// Its name in an editor.
    pub name: &'static str,
    /// What it is, on one line.
    pub doc: String,
    /// Its fields, in the order declared.
    pub fields: Vec<FieldType>,
}

/// One field of a record.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldType {
    /// The name as a modder types it.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// What it means, on one line.
    pub doc: String,
    /// Its value when left out, as Lua source.
    pub default: Option<String>,
    /// Whether leaving it out is an error.
    pub required: bool,
}

impl FieldType {
    /// A field that may be left out.
    pub fn optional(name: &str, ty: Type, doc: &str) -> Self {
        Self { name: name.into(), ty, doc: doc.into(), default: None, required: false }
    }
}

impl Type {
    /// A list of `item`.
    pub fn list(item: Type) -> Self {
        Self::List(Box::new(item))
    }

    /// The same type under another name, if it is a record.
    pub fn named(self, name: &'static str) -> Self {
        match self {
            Self::Record(record) => Self::Record(RecordType { name, ..record }),
            other => other,
        }
    }
}
