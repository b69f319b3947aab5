//! Vectors, rotations and shapes.

use glam::{EulerRot, Quat, Vec3, Vec4};
use sunder_core::Shape;

use super::{Decode, Decoder, NumberRange, Type, fingerprint};
use crate::{Node, Value, record};

/// Each component of a vector. At a thousand kilometres an `f32` steps by 6 cm.
const COMPONENT: NumberRange = NumberRange { min: -1e6, max: 1e6 };
/// Metres along any side of a shape.
const SIZE: NumberRange = NumberRange { min: 1e-3, max: 1e5 };

/// Reads a list of `N` numbers, a native vector, or a record of the first `N` of `x`, `y`, `z` and `w`.
fn components<const N: usize>(node: &Node, cx: &mut Decoder, range: NumberRange, what: &str) -> Option<[f32; N]> {
    let axes = &["x", "y", "z", "w"][..N];
    let read: [Option<f32>; N] = match &node.value {
        Value::List(items) if items.len() == N => {
            std::array::from_fn(|at| cx.within_item(at, |cx| f32::decode_in(&items[at], cx, range)))
        }
        Value::Vector(numbers) if N == 3 => std::array::from_fn(|at| {
            let number = Node { value: Value::Number(numbers[at].into()), origin: node.origin.clone() };
            cx.within_item(at, |cx| f32::decode_in(&number, cx, range))
        }),
        Value::Record(fields) if !fields.is_empty() => {
            if let Some((name, value)) = fields.iter().find(|(name, _)| !axes.contains(&&**name)) {
                cx.unknown_field(if N == 3 { "a vector" } else { "a quaternion" }, name, value, axes.iter().copied());
                return None;
            }
            std::array::from_fn(|at| cx.field(node, "it", axes[at], Some(range), || None))
        }
        _ => return cx.expected(node, what),
    };
    read.iter().all(Option::is_some).then(|| read.map(Option::unwrap_or_default))
}

impl Decode for Vec3 {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        Self::decode_in(node, cx, COMPONENT)
    }

    fn decode_in(node: &Node, cx: &mut Decoder, range: NumberRange) -> Option<Self> {
        components(node, cx, range, "a vector of three numbers").map(Self::from_array)
    }

    fn schema() -> Type {
        Type::Vector
    }

    fn literal(&self) -> Option<String> {
        self.to_array().to_vec().literal()
    }
}

record! {
    struct Angles("a rotation") {
        yaw: f32 = 0.0; in -1e6..=1e6,
        pitch: f32 = 0.0; in -1e6..=1e6,
        roll: f32 = 0.0; in -1e6..=1e6,
    }
}

/// Angles turn about Y (yaw), then about the turned X (pitch), then about the turned Z (roll).
impl Decode for Quat {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        const FORMS: &str = "a quaternion of four numbers, or a record of `yaw`, `pitch` and `roll` in radians";
        let angles = match &node.value {
            Value::Record(_) => node.field("w").is_none(),
            Value::List(items) => items.is_empty(),
            _ => false,
        };
        if angles {
            let Angles { yaw, pitch, roll } = Angles::decode(node, cx)?;
            return Some(Self::from_euler(EulerRot::YXZ, yaw, pitch, roll));
        }
        let numbers = Vec4::from_array(components(node, cx, COMPONENT, FORMS)?);
        if numbers.length() < 1e-6 {
            return cx.refuse(node, "is a quaternion of length 0", "no rotation is 0, 0, 0, 1".to_owned());
        }
        Some(Self::from_vec4(numbers.normalize()))
    }

    fn schema() -> Type {
        Type::Rotation
    }

    fn literal(&self) -> Option<String> {
        self.to_array().to_vec().literal()
    }
}

record! {
    /// A round shape along Y.
    struct Tube("a round shape") {
        /// Metres.
        radius: f32; in SIZE,
        /// Metres along Y: a cylinder from end to end, or a capsule's straight part.
        length: Option<f32>; in SIZE,
        /// Another name for `length`.
        height: Option<f32>; in SIZE,
    }
}

/// A radius and a length, named or as a pair.
#[derive(Clone, Debug)]
pub(in crate::defs) struct Round(f32, f32);

impl Decode for Round {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::List(items) if items.len() == 2 => Vec::decode_in(node, cx, SIZE).map(|pair| Self(pair[0], pair[1])),
            Value::Record(_) => match Tube::decode(node, cx)? {
                Tube { radius, length: Some(length), height: None }
                | Tube { radius, length: None, height: Some(length) } => Some(Self(radius, length)),
                _ => cx.refuse(node, "needs one of `length` and `height`", "give `radius` and `length`".to_owned()),
            },
            _ => cx.expected(node, "a radius and a length"),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Tube::schema(), Type::list(Type::Number)])
    }
}

record! {
    /// A convex shape. It has exactly one of these fields.
    pub(in crate::defs) struct Forms("a shape") {
        /// A box of this full size, in metres.
        r#box: Option<Vec3>; in SIZE,
        /// A sphere of this radius.
        sphere: Option<f32>; in SIZE,
        /// A capsule along Y: its radius and the length of its straight part.
        capsule: Option<Round>,
        /// A cylinder along Y: its radius and its length.
        cylinder: Option<Round>,
        /// The convex hull of these points.
        hull: Option<Vec<Vec3>>; in -SIZE.max..=SIZE.max,
    }
}

fn read_shape(node: &Node, cx: &mut Decoder) -> Option<Shape> {
    if node.field("mesh").is_some() {
        let help = "give the part a convex shape and the model as its `mesh`; a body's own `shape` may be a model";
        return cx.refuse(node, "cannot be a mesh here, where a shape must be convex", help.to_owned());
    }
    let help = || "write one, such as `box` with three sizes or `sphere` with a radius".to_owned();
    if !matches!(&node.value, Value::Record(fields) if fields.len() == 1) {
        return cx.refuse(node, "must have exactly one of box, sphere, capsule, cylinder and hull", help());
    }
    Forms::decode(node, cx)?.build(node, cx)
}

impl Forms {
    /// The shape of the one field that `node` set.
    pub(in crate::defs) fn build(self, node: &Node, cx: &mut Decoder) -> Option<Shape> {
        if let Some(points) = self.hull {
            let hull = Shape::hull(&points).map_err(|error| error.to_string());
            let thin = || "this hull is thinner than 1 mm".to_owned();
            return match hull.and_then(|hull| if hull.size().min_element() < 0.99e-3 { Err(thin()) } else { Ok(hull) })
            {
                Ok(hull) => Some(hull),
                Err(cause) => cx.refuse(node, format_args!("is no solid: {cause}"), None),
            };
        }
        (self.r#box.map(Shape::cuboid))
            .or(self.sphere.map(Shape::sphere))
            .or(self.capsule.map(|Round(radius, length)| Shape::capsule(radius, length)))
            .or(self.cylinder.map(|Round(radius, length)| Shape::cylinder(radius, length)))
    }
}

impl Decode for Shape {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let mut key = Vec::new();
        fingerprint(node, &mut key);
        if let Some(known) = cx.shapes.get(&key) {
            return Some(known.clone());
        }
        let shape = read_shape(node, cx)?;
        cx.shapes.insert(key, shape.clone());
        Some(shape)
    }

    fn schema() -> Type {
        Forms::schema().named("Shape")
    }
}
