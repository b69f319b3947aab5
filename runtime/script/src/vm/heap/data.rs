//! What storage can hold: all but functions and coroutines.

use std::collections::HashMap;
use std::ffi::c_void;

use mlua::{Table, Value};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Entries, Stored};
use crate::fault::{Fault, clip};
use crate::vm::Vm;

/// Steps of a key's path that an error shows.
const PATH_STEPS: usize = 24;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Object {
    Text(ByteBuf),
    Buffer(ByteBuf),
    Table(Entries),
    /// A table that is a quaternion.
    Rotation(Entries),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Heap(Vec<Object>);

impl Heap {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

pub struct Writer<'a> {
    pub(super) vm: &'a Vm,
    pub(super) heap: Heap,
    objects: Table,
    /// By address, and only ever looked up.
    pub(super) places: HashMap<*const c_void, u32, FxBuildHasher>,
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

    /// Whether it has stored this object.
    pub(super) fn has(&self, object: &Value) -> bool {
        self.places.contains_key(&object.to_pointer())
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
        let entries = Entries::of(&table, |value, key| self.meet(value, Some((place, key)), name))?;
        let is_rotation = table.metatable().is_some_and(|meta| meta.to_pointer() == self.vm.rotation.to_pointer());
        Ok(if is_rotation { Object::Rotation(entries) } else { Object::Table(entries) })
    }

    fn meet(&mut self, value: &Value, at: Option<(u32, Stored)>, name: &str) -> Result<Stored, Fault> {
        if let Some(stored) = Stored::of(value) {
            return Ok(stored);
        }
        let object = match (value, self.places.get(&value.to_pointer()).copied()) {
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
pub struct Reader(pub(super) Table);

impl Reader {
    pub fn new(vm: &Vm, Heap(heap): &Heap) -> mlua::Result<Reader> {
        let objects = vm.lua.create_table_with_capacity(heap.len(), 0)?;
        for (object, place) in heap.iter().zip(1..) {
            let value = match object {
                Object::Text(bytes) => Value::String(vm.lua.create_string(&bytes[..])?),
                Object::Buffer(bytes) => Value::Buffer(vm.lua.create_buffer(&bytes[..])?),
                Object::Table(entries) | Object::Rotation(entries) => Value::Table(entries.make_table(&vm.lua)?),
            };
            objects.raw_seti(place, value)?;
        }
        for (object, place) in heap.iter().zip(1..) {
            let (Object::Table(entries) | Object::Rotation(entries)) = object else { continue };
            let table: Table = objects.raw_get(place)?;
            entries.fill(&table, &objects)?;
            if matches!(object, Object::Rotation(_)) {
                table.set_metatable(Some(vm.rotation.clone()))?;
            }
        }
        Ok(Reader(objects))
    }

    pub fn read(&self, stored: Stored) -> mlua::Result<Value> {
        stored.read(&self.0)
    }

    /// Starts to note by path what a second run makes.
    pub fn begin_index(&self, vm: &Vm) -> mlua::Result<()> {
        vm.permanents.begin_index(&vm.lua, &self.0)
    }
}
