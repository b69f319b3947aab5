//! Numbers, strings, paths and containers.

use std::fmt;
use std::ops::{Deref, RangeFrom, RangeInclusive};
use std::sync::Arc;

use indexmap::IndexMap;

use super::{Decode, Decoder, Type};
use crate::{FileRef, Name, Node, Origin, Value};

/// The numbers that a field accepts: `low..=high`, or `low..` for any finite number from `low` up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange {
    /// The least.
    pub min: f64,
    /// The greatest. Infinity is accepted only if this is infinite.
    pub max: f64,
}

impl NumberRange {
    /// Every finite number.
    pub const FINITE: Self = Self { min: f64::MIN, max: f64::MAX };
}

impl<T: Into<f64>> From<RangeInclusive<T>> for NumberRange {
    fn from(range: RangeInclusive<T>) -> Self {
        let (min, max) = range.into_inner();
        Self { min: min.into(), max: max.into() }
    }
}

impl<T: Into<f64>> From<RangeFrom<T>> for NumberRange {
    fn from(range: RangeFrom<T>) -> Self {
        Self { min: range.start.into(), ..Self::FINITE }
    }
}

impl fmt::Display for NumberRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let open = |end: f64| end.abs() >= f64::from(f32::MAX);
        match (open(self.min), open(self.max)) {
            (true, true) => write!(f, "that is finite"),
            (false, true) => write!(f, "from {} up", short(self.min)),
            (true, false) => write!(f, "up to {}", short(self.max)),
            (false, false) => write!(f, "from {} to {}", short(self.min), short(self.max)),
        }
    }
}

/// A number as a person would write it.
fn short(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e10 && number % 1e6 != 0.0 {
        return number.to_string();
    }
    let number = number as f32;
    if number != 0.0 && !(1e-4..1e6).contains(&number.abs()) { format!("{number:e}") } else { number.to_string() }
}

impl Decode for f64 {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Self::decode_in(node, cx, NumberRange::FINITE)
    }

    #[inline]
    fn decode_in(node: &Node, cx: &mut Decoder, range: NumberRange) -> Option<Self> {
        match node.value {
            Value::Number(number) if (range.min..=range.max).contains(&number) => Some(number),
            Value::Number(_) => cx.expected(node, format_args!("a number {range}")),
            _ => cx.expected(node, "a number"),
        }
    }

    fn schema() -> Type {
        Type::Number
    }

    fn literal(&self) -> Option<String> {
        Some(if *self == f64::INFINITY { "math.huge".into() } else { short(*self) })
    }
}

impl Decode for f32 {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Self::decode_in(node, cx, NumberRange::FINITE)
    }

    fn decode_in(node: &Node, cx: &mut Decoder, range: NumberRange) -> Option<Self> {
        // Compared after rounding, so that an end of the range is inside it however it was written.
        let narrow = |end: f64| if end.is_finite() { (end as f32).clamp(f32::MIN, f32::MAX) } else { end as f32 };
        match node.value {
            Value::Number(number) if (narrow(range.min)..=narrow(range.max)).contains(&(number as f32)) => {
                Some(number as f32)
            }
            Value::Number(_) => cx.expected(node, format_args!("a number {range}")),
            _ => cx.expected(node, "a number"),
        }
    }

    fn schema() -> Type {
        Type::Number
    }

    fn literal(&self) -> Option<String> {
        f64::from(*self).literal()
    }
}

impl Decode for u32 {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Self::decode_in(node, cx, NumberRange::FINITE)
    }

    fn decode_in(node: &Node, cx: &mut Decoder, range: NumberRange) -> Option<Self> {
        let range = NumberRange { min: range.min.max(0.0), max: range.max.min(u32::MAX.into()) };
        match node.value {
            Value::Number(number) if number.fract() == 0.0 && (range.min..=range.max).contains(&number) => {
                Some(number as u32)
            }
            _ => cx.expected(node, format_args!("a whole number {range}")),
        }
    }

    fn schema() -> Type {
        Type::Integer
    }

    fn literal(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Decode for bool {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match node.value {
            Value::Bool(value) => Some(value),
            _ => cx.expected(node, "true or false"),
        }
    }

    fn schema() -> Type {
        Type::Boolean
    }

    fn literal(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Decode for Name {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Text(text) => Some(text.clone()),
            _ => cx.expected(node, "a string"),
        }
    }

    fn schema() -> Type {
        Type::String
    }

    fn literal(&self) -> Option<String> {
        Some(format!("{self:?}"))
    }
}

impl Decode for FileRef {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Text(written) => cx.locate(node, written),
            _ => cx.expected(node, "the path of a file"),
        }
    }

    fn schema() -> Type {
        Type::String
    }
}

impl Decode for Node {
    fn decode(node: &Node, _: &mut Decoder) -> Option<Self> {
        Some(node.clone())
    }

    fn schema() -> Type {
        Type::Any
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        T::decode(node, cx).map(Some)
    }

    fn decode_in(node: &Node, cx: &mut Decoder, range: NumberRange) -> Option<Self> {
        T::decode_in(node, cx, range).map(Some)
    }

    fn schema() -> Type {
        T::schema()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn literal(&self) -> Option<String> {
        self.as_ref()?.literal()
    }
}

impl<T: Decode> Decode for Arc<T> {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        T::decode(node, cx).map(Arc::new)
    }

    fn schema() -> Type {
        T::schema()
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        cx.items(node, T::decode)
    }

    fn decode_in(node: &Node, cx: &mut Decoder, range: NumberRange) -> Option<Self> {
        cx.items(node, |item, cx| T::decode_in(item, cx, range))
    }

    fn schema() -> Type {
        Type::list(T::schema())
    }

    fn literal(&self) -> Option<String> {
        let items: Option<Vec<String>> = self.iter().map(T::literal).collect();
        Some(format!("{{{}}}", items?.join(", ")))
    }
}

impl<T: Decode> Decode for IndexMap<Name, T> {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let fields = cx.fields(node)?;
        let read =
            |(name, value): &(Name, Node)| Some((name.clone(), cx.within(name.clone(), |cx| T::decode(value, cx))?));
        let map: Self = fields.iter().filter_map(read).collect();
        (map.len() == fields.len()).then_some(map)
    }

    fn schema() -> Type {
        Type::Map(Box::new(T::schema()))
    }
}

/// A value that remembers where it was written, for a problem that shows only later.
#[derive(Clone, Debug)]
pub struct Located<T> {
    /// The value.
    pub value: T,
    /// Where it was written.
    pub origin: Option<Origin>,
}

impl<T> From<T> for Located<T> {
    fn from(value: T) -> Self {
        Self { value, origin: None }
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Decode> Decode for Located<T> {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Some(Self { value: T::decode(node, cx)?, origin: node.origin.clone() })
    }

    fn schema() -> Type {
        T::schema()
    }
}
