//! Arguments: from Lua to typed Rust, through the decoders that definitions use.

use glam::Vec3;
use mlua::{Function, Value as Lua};
use sunder_content::{Decode, Decoder, Diagnostic, Key, Name, Node, Type, Value, decode};
use sunder_sim::{BodyId, Handle, Scope, ZoneId};

use super::Slot;
use crate::fault::Fault;
use crate::host::SubscriptionId;
use crate::limits::{MESSAGE_VALUES, NAME_BYTES, VALUES};
use crate::vm::{Vm, bits_of};

/// What a function can take.
pub trait Take: Sized {
    fn slot(name: &'static str) -> Slot;
    fn take(vm: &Vm, value: Lua, name: &'static str) -> Result<Self, Fault>;
}

impl<T: Decode> Take for T {
    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: T::schema(), optional: T::absent().is_some() }
    }

    #[inline]
    fn take(vm: &Vm, value: Lua, name: &'static str) -> Result<Self, Fault> {
        let node = match value {
            Lua::Nil => return T::absent().ok_or_else(|| missing(name)),
            _ if bits_of(&value).and_then(SubscriptionId::from_bits).is_some() => {
                return Err(Fault::new(format!("`{name}` is a subscription"), "end one with `subscription:cancel()`"));
            }
            _ => vm.node(&value, name, VALUES)?,
        };
        let decoded = decode(&node, &vm.mods.borrow(), &vm.id);
        decoded.or_else(|problems| worded(vm, &node, name, problems))
    }
}

/// Naming an argument allocates, so it waits until there is an error to word.
#[cold]
fn worded<T: Decode>(vm: &Vm, node: &Node, name: &'static str, problems: Vec<Diagnostic>) -> Result<T, Fault> {
    // The fields of a `def` are named as they would be in a definition.
    if name == "def" && matches!(node.value, Value::Record(_)) {
        return Err(problems.into());
    }
    let mods = vm.mods.borrow();
    let mut cx = Decoder::new(&mods, &vm.id);
    let decoded = cx.within(name, |cx| T::decode(node, cx));
    Ok(cx.finish(decoded)?)
}

pub fn missing(name: &str) -> Fault {
    Fault::new(format!("the argument `{name}` is nil"), "give it a value")
}

/// A function with no parameters.
pub struct Task(pub Function);

impl Take for Task {
    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: Type::Handle("Task"), optional: false }
    }

    fn take(_: &Vm, value: Lua, name: &'static str) -> Result<Self, Fault> {
        match value {
            Lua::Function(function) => Ok(Task(function)),
            other => {
                let message = format!("`{name}` must be a function, not {}", other.type_name());
                Err(Fault::new(message, "pass the function itself, without calling it"))
            }
        }
    }
}

/// Any value, for the function to look at.
pub struct Raw(pub Lua);

impl Take for Raw {
    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: Type::Any, optional: false }
    }

    fn take(_: &Vm, value: Lua, _: &'static str) -> Result<Self, Fault> {
        Ok(Raw(value))
    }
}

/// A copy of what one mod hands to others.
pub struct Message(pub Option<Node>);

impl Take for Message {
    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: Type::Any, optional: true }
    }

    fn take(vm: &Vm, value: Lua, name: &'static str) -> Result<Self, Fault> {
        Ok(Message((!value.is_nil()).then(|| vm.node(&value, name, MESSAGE_VALUES)).transpose()?))
    }
}

macro_rules! bounded {
    ($($(#[$doc:meta])* $name:ident($ty:ty) in $range:expr;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub $ty);

        impl Decode for $name {
            #[inline]
            fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
                <$ty>::decode_in(node, cx, $range.into()).map(Self)
            }

            fn schema() -> Type {
                <$ty>::schema()
            }
        }
    )+};
}

bounded! {
    /// A force, a torque, or a point that may lie farther out than a definition's.
    Vector(Vec3) in -1e15..=1e15;
    /// A damage or a distance; `math.huge` will do.
    Size(f64) in 0.0..=f64::INFINITY;
    Seconds(f64) in 0.0..=1e9;
}

impl Size {
    /// Finite, and small enough to be squared or multiplied by 0.
    pub fn get(self) -> f32 {
        self.0.min(1e18) as f32
    }
}

/// A short string that the host keeps.
pub struct Label(pub Name);

impl Decode for Label {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let name = Name::decode(node, cx)?;
        if !(1..=NAME_BYTES).contains(&name.len()) {
            return cx.refuse(node, format_args!("must have from 1 to {NAME_BYTES} bytes"), None);
        }
        Some(Label(name))
    }

    fn schema() -> Type {
        Type::String
    }
}

/// A string, or a number to show as one.
pub struct Text(pub Name);

impl Decode for Text {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Number(_) => Some(Text(node.value.to_string().into())),
            _ => Name::decode(node, cx).map(Text),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Type::String, Type::Number])
    }
}

/// A list of keys, or one key.
pub struct Keys(pub Vec<Name>);

impl Decode for Keys {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        match &node.value {
            Value::Text(key) => Some(Keys(vec![key.clone()])),
            _ => Vec::decode(node, cx).map(Keys),
        }
    }

    fn schema() -> Type {
        Type::Union(vec![Type::String, Type::list(Type::String)])
    }
}

pub struct TuningKey(pub Key);

impl Decode for TuningKey {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let found: Result<_, Diagnostic> = Key::find(&Name::decode(node, cx)?);
        found.map(TuningKey).map_err(|problem| cx.report(problem)).ok()
    }

    fn schema() -> Type {
        Type::Handle("Key")
    }
}

pub struct TuningScope(pub Scope);

impl Decode for TuningScope {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        let handle = if let Value::Handle(bits) = node.value { Handle::from_bits(bits) } else { None };
        Some(TuningScope(match (handle, &node.value) {
            (Some(Handle::Body(id)), _) => Scope::Body(id),
            (Some(Handle::Zone(id)), _) => Scope::Zone(id),
            (_, Value::Text(_)) => [Scope::World, Scope::Level][cx.one_of(node, &["world", "level"])?],
            _ => return cx.expected(node, "\"world\", \"level\", a zone or a body"),
        }))
    }

    fn schema() -> Type {
        Type::Union(vec![Type::Enum(vec!["world", "level"]), ZoneId::schema(), BodyId::schema()])
    }
}
