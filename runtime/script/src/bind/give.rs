//! Results: from typed Rust to Lua.

use std::sync::Arc;

use glam::{Quat, Vec3};
use mlua::{Value as Lua, Vector};
use sunder_content::{Color, Decode, Name, Node, Type};
use sunder_sim::{BodyId, BondId, Handle, JointId, JointKind, MotorDef, PartId, RoundId, RoundKind, ZoneId};

use super::{Returned, Slot};
use crate::fault::Fault;
use crate::host::SubscriptionId;
use crate::vm::{Vm, light};

/// One value that Lua can be given.
pub trait Give {
    /// Whether it may be nil.
    const OPTIONAL: bool = false;

    fn ty() -> Type;
    fn give(self, vm: &Vm) -> Result<Lua, Fault>;

    fn slot(name: &'static str) -> Slot {
        Slot { name, ty: Self::ty(), optional: Self::OPTIONAL }
    }
}

macro_rules! gives {
    ($($($ty:ty),+ => |$vm:tt, $value:ident| $body:expr;)+) => {$($(
        impl Give for $ty {
            fn ty() -> Type {
                <$ty as Decode>::schema()
            }

            #[inline]
            fn give(self, $vm: &Vm) -> Result<Lua, Fault> {
                let $value = self;
                Ok($body)
            }
        }
    )+)+};
}

gives! {
    bool => |_, flag| Lua::Boolean(flag);
    f32, u32 => |_, number| Lua::Number(number.into());
    f64 => |_, number| Lua::Number(number);
    Name => |vm, text| Lua::String(vm.word(&text)?);
    JointKind, RoundKind => |vm, kind| Lua::String(vm.word(kind.name())?);
    Vec3 => |_, vector| Lua::Vector(Vector::new(vector.x, vector.y, vector.z));
    Quat => |vm, rotation| {
        let table = vm.lua.create_sequence_from(rotation.to_array())?;
        table.set_metatable(Some(vm.rotation.clone()))?;
        Lua::Table(table)
    };
    Color => |vm, color| Lua::Table(vm.lua.create_sequence_from(color.0)?);
    BodyId, PartId, JointId, BondId, ZoneId, RoundId => |_, id| light(Handle::from(id).to_bits());
    MotorDef => |vm, motor| {
        let fields = [("speed", Some(motor.speed)), ("target", motor.target), ("maxForce", Some(motor.max_force))];
        Lua::Table(vm.lua.create_table_from(fields)?)
    };
    Node, Arc<Node> => |vm, node| vm.value(&node.value)?;
}

impl Give for SubscriptionId {
    fn ty() -> Type {
        Type::Handle("Subscription")
    }

    fn give(self, _: &Vm) -> Result<Lua, Fault> {
        Ok(light(self.to_bits()))
    }
}

/// A Lua value that stands for a `T`.
pub struct Made<T>(Lua, std::marker::PhantomData<T>);

impl<T> From<Lua> for Made<T> {
    fn from(value: Lua) -> Self {
        Made(value, std::marker::PhantomData)
    }
}

impl<T: Give> Give for Made<T> {
    const OPTIONAL: bool = T::OPTIONAL;

    fn ty() -> Type {
        T::ty()
    }

    fn give(self, _: &Vm) -> Result<Lua, Fault> {
        Ok(self.0)
    }
}

impl<T: Give> Give for Option<T> {
    const OPTIONAL: bool = true;

    fn ty() -> Type {
        T::ty()
    }

    fn give(self, vm: &Vm) -> Result<Lua, Fault> {
        self.map_or(Ok(Lua::Nil), |value| value.give(vm))
    }
}

impl<T: Give> Give for Vec<T> {
    fn ty() -> Type {
        Type::list(T::ty())
    }

    fn give(self, vm: &Vm) -> Result<Lua, Fault> {
        vm.charge(self.len())?;
        let table = vm.lua.create_table_with_capacity(self.len(), 0)?;
        for (index, item) in self.into_iter().enumerate() {
            table.raw_seti(index + 1, item.give(vm)?)?;
        }
        Ok(Lua::Table(table))
    }
}

/// A table by name.
pub struct Map<T>(pub Vec<(Name, T)>);

impl<T: Give> Give for Map<T> {
    fn ty() -> Type {
        Type::Map(Box::new(T::ty()))
    }

    fn give(self, vm: &Vm) -> Result<Lua, Fault> {
        let table = vm.lua.create_table_with_capacity(0, self.0.len())?;
        for (name, value) in self.0 {
            table.raw_set(&*name, value.give(vm)?)?;
        }
        Ok(Lua::Table(table))
    }
}

/// All that a function returns.
pub trait Results {
    const COUNT: usize;

    fn slots() -> Vec<Slot>;
    fn results(self, vm: &Vm) -> Result<Returned, Fault>;
}

impl Results for () {
    const COUNT: usize = 0;

    fn slots() -> Vec<Slot> {
        Vec::new()
    }

    fn results(self, _: &Vm) -> Result<Returned, Fault> {
        Ok(Returned::default())
    }
}

impl<T: Give> Results for T {
    const COUNT: usize = 1;

    fn slots() -> Vec<Slot> {
        vec![T::slot("")]
    }

    #[inline]
    fn results(self, vm: &Vm) -> Result<Returned, Fault> {
        Ok([self.give(vm)?, Lua::Nil])
    }
}

impl<A: Give, B: Give> Results for (A, B) {
    const COUNT: usize = 2;

    fn slots() -> Vec<Slot> {
        vec![A::slot(""), B::slot("")]
    }

    fn results(self, vm: &Vm) -> Result<Returned, Fault> {
        Ok([self.0.give(vm)?, self.1.give(vm)?])
    }
}
