//! Which bodies a query looks at.

use sunder_content::{Decode, Decoder, Name, Node, Type, Value, record};

use crate::{Body, BodyId};

record! {
    /// Which bodies a query looks at.
    struct FilterDef("a filter") {
        /// Bodies to ignore.
        ignore: Option<Bodies>,
        /// Only bodies with this tag.
        tag: Option<Name>,
        /// Only bodies in this layer.
        layer: Option<Name>,
    }
}

/// One body or a list of them, sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bodies(Vec<BodyId>);

impl Bodies {
    /// Whether a body is among them.
    pub fn contains(&self, id: BodyId) -> bool {
        self.0.binary_search(&id).is_ok()
    }
}

impl Decode for Bodies {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let mut bodies = match node.value {
            Value::Handle(_) => vec![BodyId::decode(node, cx)?],
            _ => Vec::decode(node, cx)?,
        };
        bodies.sort_unstable();
        Some(Self(bodies))
    }

    fn schema() -> Type {
        Type::Union(vec![BodyId::schema(), Vec::<BodyId>::schema()])
    }
}

/// Which bodies a query looks at. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    ignore: Bodies,
    tag: Option<Name>,
    layer: Option<Name>,
}

impl Filter {
    /// Passes over these bodies too.
    pub fn ignoring(mut self, bodies: impl IntoIterator<Item = BodyId>) -> Filter {
        self.ignore.0.extend(bodies);
        self.ignore.0.sort_unstable();
        self
    }

    /// Takes only bodies with this tag.
    pub fn with_tag(self, tag: &str) -> Filter {
        Filter { tag: Some(tag.into()), ..self }
    }

    /// Takes only bodies in this layer.
    pub fn in_layer(self, layer: &str) -> Filter {
        Filter { layer: Some(layer.into()), ..self }
    }

    /// Whether it takes a body.
    #[inline]
    pub fn accepts(&self, id: BodyId, body: &Body) -> bool {
        !self.ignore.contains(id)
            && self.tag.as_ref().is_none_or(|tag| body.tags().contains(tag))
            && self.layer.as_deref().is_none_or(|layer| body.layer() == layer)
    }
}

impl Decode for Filter {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        if let Value::Handle(_) = node.value {
            return Some(Filter::default().ignoring([BodyId::decode(node, cx)?]));
        }
        let FilterDef { ignore, tag, layer } = FilterDef::decode(node, cx)?;
        Some(Filter { ignore: ignore.unwrap_or_default(), tag, layer })
    }

    fn absent() -> Option<Self> {
        Some(Filter::default())
    }

    fn schema() -> Type {
        Type::Union(vec![BodyId::schema(), FilterDef::schema()])
    }
}
