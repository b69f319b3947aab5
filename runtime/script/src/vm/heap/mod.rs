//! Lua values as plain data. Tables that are shared or contain themselves come back so.
//!
//! A mod's data is read before its top levels run, and its closures after them, so there are two lists of objects. The
//! places of the second go on from those of the first.

mod closures;
mod data;

use mlua::{Lua, Table, Value, Vector};
use serde::{Deserialize, Serialize};

pub use closures::{ClosureWriter, Closures};
pub use data::{Heap, Reader, Writer};

use super::{bits_of, light};
use crate::fault::Fault;

/// Keys out of sequence from which a table is sized with care, since a sparse array takes half the room of a map.
const LARGE_TABLE: usize = 1024;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stored {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Vector([f32; 3]),
    Handle(u64),
    /// A place in the lists of objects.
    Object(u32),
}

impl Stored {
    /// `None` for an object.
    fn of(value: &Value) -> Option<Stored> {
        Some(match value {
            Value::Nil => Stored::Nil,
            Value::Boolean(flag) => Stored::Bool(*flag),
            Value::Integer(number) => Stored::Number(*number as f64),
            Value::Number(number) => Stored::Number(*number),
            Value::Vector(vector) => Stored::Vector([vector.x(), vector.y(), vector.z()]),
            _ => Stored::Handle(bits_of(value)?),
        })
    }

    /// `objects` is a Lua list, because Rust can hold only so many references at once.
    fn read(self, objects: &Table) -> mlua::Result<Value> {
        Ok(match self {
            Stored::Nil => Value::Nil,
            Stored::Bool(flag) => Value::Boolean(flag),
            Stored::Number(number) => Value::Number(number),
            Stored::Vector([x, y, z]) => Value::Vector(Vector::new(x, y, z)),
            Stored::Handle(bits) => light(bits),
            Stored::Object(place) => match objects.raw_get(f64::from(place) + 1.0)? {
                Value::Nil => return Err(mlua::Error::runtime("a table is missing")),
                object => object,
            },
        })
    }
}

/// A table's items from 1 on, and then every other key with its value.
#[derive(Default, Serialize, Deserialize)]
struct Entries(Vec<Stored>, Vec<(Stored, Stored)>);

impl Entries {
    /// `store` is given each key with nil, and then its value with the key.
    fn of(table: &Table, mut store: impl FnMut(&Value, Stored) -> Result<Stored, Fault>) -> Result<Entries, Fault> {
        let (mut entries, mut refusal) = (Entries::default(), None);
        let mut add = |key: Value, value: Value| {
            let key = store(&key, Stored::Nil)?;
            let value = store(&value, key)?;
            match key {
                Stored::Number(index) if index == (entries.0.len() + 1) as f64 => entries.0.push(value),
                _ => entries.1.push((key, value)),
            }
            Ok(())
        };
        let walked = table.for_each(|key, value| {
            add(key, value).map_err(|fault: Fault| {
                refusal = Some(fault);
                mlua::Error::StackError
            })
        });
        walked.map_err(|error| refusal.unwrap_or_else(|| error.into()))?;
        entries.0.shrink_to_fit();
        entries.1.shrink_to_fit();
        Ok(entries)
    }

    fn pairs(&self) -> impl Iterator<Item = (Stored, Stored)> {
        let items = self.0.iter().zip(1..).map(|(&item, index)| (Stored::Number(f64::from(index)), item));
        items.chain(self.1.iter().copied())
    }

    fn values(&self) -> impl Iterator<Item = Stored> {
        self.0.iter().copied().chain(self.1.iter().flat_map(|&(key, value)| [key, value]))
    }

    /// An empty table with room for them, and no more than the saved one took.
    fn make_table(&self, lua: &Lua) -> mlua::Result<Table> {
        let Entries(items, others) = self;
        let room = (items.len() + 2 * others.len().next_power_of_two()) as f64;
        let indices = others.iter().filter_map(|(key, _)| match *key {
            Stored::Number(index) if index.fract() == 0.0 && (1.0..=room).contains(&index) => Some(index as usize),
            _ => None,
        });
        let (count, last) = indices.fold((0, items.len()), |(count, last), index| (count + 1, last.max(index)));
        if count >= LARGE_TABLE && last - items.len() <= 2 * usize::next_power_of_two(count) {
            return lua.create_table_with_capacity(last, others.len() - count);
        }
        lua.create_table_with_capacity(items.len(), others.len())
    }

    fn fill(&self, table: &Table, objects: &Table) -> mlua::Result<()> {
        for (item, index) in self.0.iter().zip(1..) {
            table.raw_seti(index, item.read(objects)?)?;
        }
        self.1.iter().try_for_each(|(key, value)| table.raw_set(key.read(objects)?, value.read(objects)?))
    }
}
