//! From the value tree to typed structs. One declaration serves RON, Lua arguments and the editor's types.

mod color;
mod decoder;
mod geometry;
mod record;
mod scalars;
mod schema;
mod suggest;

pub use color::Color;
pub use decoder::{Decode, Decoder, decode};
pub(super) use geometry::Forms;
pub use record::{FieldName, Fields};
pub use scalars::{Located, NumberRange};
pub use schema::{FieldType, RecordType, Type};
pub use suggest::suggest;

pub(crate) use decoder::fingerprint;
