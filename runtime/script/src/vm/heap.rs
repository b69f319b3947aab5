//! Lua values as plain data. Tables that are shared or contain themselves come back so.
//!
//! Both ways, the objects wait in a Lua list, because Rust can hold only so many references at once.

use std::collections::HashMap;
use std::ffi::c_void;

use mlua::{Table, Value, Vector};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Vm, bits_of, light};
use crate::fault::{Fault, clip};

/// Steps of a key's path that an error shows.
const PATH_STEPS: usize = 24;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stored {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Vector([f32; 3]),
    Handle(u64),
    /// A place in the [`Heap`].
    Object(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Object {
    Text(ByteBuf),
    Buffer(ByteBuf),
    Table(Entries),
    /// A table that is a quaternion.
    Rotation(Entries),
}

/// The items from 1 on, and then every other key with its value.
type Entries = (Vec<Stored>, Vec<(Stored, Stored)>);

#[derive(Default, Serialize, Deserialize)]
pub struct Heap(Vec<Object>);

pub struct Writer<'a> {
    vm: &'a Vm,
    heap: Heap,
    objects: Table,
    /// By address, and only ever looked up.
    places: HashMap<*const c_void, u32>,
    /// For each object, the table in which it was first met and its key there.
    found: Vec<Option<(u32, Stored)>>,
}

impl<'a> Writer<'a> {
    pub fn new(vm: &'a Vm) -> Result<Self, Fault> {
        let (heap, places, found) = Default::default();
        Ok(Self { vm, heap, objects: vm.lua.create_table()?, places, found })
    }

    pub fn finish(self) -> Heap {
        self.heap
    }

    /// Stores `value` and all that it reaches. An error calls it `name`.
    pub fn write(&mut self, value: &Value, name: &str) -> Result<Stored, Fault> {
        let mut next = self.heap.0.len();
        let root = self.meet(value, None, name)?;
        while next < self.heap.0.len() {
            if matches!(self.heap.0[next], Object::Table(_)) {
                self.heap.0[next] = self.table(next as u32, name)?;
            }
            next += 1;
        }
        Ok(root)
    }

    fn table(&mut self, place: u32, name: &str) -> Result<Object, Fault> {
        let table: Table = self.objects.raw_get(place + 1)?;
        let (mut entries, mut refusal) = (Entries::default(), None);
        let mut add = |key: Value, value: Value| {
            let key = self.meet(&key, Some((place, Stored::Nil)), name)?;
            let value = self.meet(&value, Some((place, key)), name)?;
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
        let is_rotation = table.metatable().is_some_and(|meta| meta.to_pointer() == self.vm.rotation.to_pointer());
        Ok(if is_rotation { Object::Rotation(entries) } else { Object::Table(entries) })
    }

    fn meet(&mut self, value: &Value, at: Option<(u32, Stored)>, name: &str) -> Result<Stored, Fault> {
        let known = self.places.get(&value.to_pointer()).copied();
        let object = match (value, known) {
            (Value::Nil, _) => return Ok(Stored::Nil),
            (Value::Boolean(flag), _) => return Ok(Stored::Bool(*flag)),
            (Value::Integer(number), _) => return Ok(Stored::Number(*number as f64)),
            (Value::Number(number), _) => return Ok(Stored::Number(*number)),
            (Value::Vector(vector), _) => return Ok(Stored::Vector([vector.x(), vector.y(), vector.z()])),
            (Value::LightUserData(_), _) => return Ok(Stored::Handle(bits_of(value).unwrap_or(0))),
            (_, Some(place)) => return Ok(Stored::Object(place)),
            (Value::String(text), _) => Object::Text(text.as_bytes().to_vec().into()),
            (Value::Buffer(buffer), _) => Object::Buffer(buffer.to_vec().into()),
            (Value::Table(_), _) => Object::Table(Entries::default()),
            (other, _) => {
                let verb = if matches!(at, Some((_, Stored::Nil))) { "has a key that is" } else { "is" };
                let (path, kind, id) = (self.path(at), other.type_name(), &self.vm.id);
                let message = format!("the mod `{id}` cannot be saved: `{name}{path}` {verb} a {kind}");
                return Err(Fault::new(message, "keep data there, and give functions names with `sunder.task`"));
            }
        };
        let place = self.heap.0.len() as u32;
        self.objects.raw_seti(place as usize + 1, value)?;
        self.places.insert(value.to_pointer(), place);
        self.heap.0.push(object);
        self.found.push(at);
        Ok(Stored::Object(place))
    }

    fn path(&self, at: Option<(u32, Stored)>) -> String {
        let step = |(_, key): (u32, Stored)| match key {
            Stored::Nil => String::new(),
            Stored::Bool(flag) => format!("[{flag}]"),
            Stored::Number(number) => format!("[{number}]"),
            Stored::Vector(vector) => format!("[{vector:?}]"),
            Stored::Handle(bits) => {
                sunder_sim::Handle::from_bits(bits).map_or("[a subscription]".into(), |handle| format!("[{handle}]"))
            }
            Stored::Object(place) => match &self.heap.0[place as usize] {
                Object::Text(bytes) => match clip(&String::from_utf8_lossy(bytes)) {
                    word if word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') => {
                        format!(".{word}")
                    }
                    text => format!("[{text:?}]"),
                },
                _ => "[a table]".into(),
            },
        };
        let mut steps: Vec<_> = std::iter::successors(at, |(place, _)| self.found[*place as usize]).collect();
        let left_out = if steps.len() > PATH_STEPS { "[...]" } else { "" };
        steps.truncate(PATH_STEPS);
        steps.into_iter().rev().map(step).fold(left_out.to_owned(), |path, step| path + &step)
    }
}

/// A [`Heap`] that is in a VM again.
pub struct Reader(Table);

impl Reader {
    pub fn new(vm: &Vm, Heap(heap): &Heap) -> mlua::Result<Reader> {
        let reader = Reader(vm.lua.create_table_with_capacity(heap.len(), 0)?);
        for (object, place) in heap.iter().zip(1..) {
            let value = match object {
                Object::Text(bytes) => Value::String(vm.lua.create_string(&bytes[..])?),
                Object::Buffer(bytes) => Value::Buffer(vm.lua.create_buffer(&bytes[..])?),
                Object::Table((items, others)) | Object::Rotation((items, others)) => {
                    Value::Table(vm.lua.create_table_with_capacity(items.len(), others.len())?)
                }
            };
            reader.0.raw_seti(place, value)?;
        }
        for (object, place) in heap.iter().zip(1..) {
            let (Object::Table((items, others)) | Object::Rotation((items, others))) = object else { continue };
            let table: Table = reader.0.raw_get(place)?;
            for (item, index) in items.iter().zip(1..) {
                table.raw_seti(index, reader.read(*item)?)?;
            }
            for (key, value) in others {
                table.raw_set(reader.read(*key)?, reader.read(*value)?)?;
            }
            if matches!(object, Object::Rotation(_)) {
                table.set_metatable(Some(vm.rotation.clone()))?;
            }
        }
        Ok(reader)
    }

    pub fn read(&self, stored: Stored) -> mlua::Result<Value> {
        Ok(match stored {
            Stored::Nil => Value::Nil,
            Stored::Bool(flag) => Value::Boolean(flag),
            Stored::Number(number) => Value::Number(number),
            Stored::Vector([x, y, z]) => Value::Vector(Vector::new(x, y, z)),
            Stored::Handle(bits) => light(bits),
            Stored::Object(place) => match self.0.raw_get(f64::from(place) + 1.0)? {
                Value::Nil => return Err(mlua::Error::runtime("a table is missing")),
                object => object,
            },
        })
    }
}
