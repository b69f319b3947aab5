//! The tables and functions that a load makes again by itself, each under a path that it will then have too.
//!
//! A saved closure refers to these by path, and so shares them with the handlers that the top levels make anew. They
//! are noted as soon as a top level ends, while nothing that a handler made is among them.

use std::cell::RefCell;
use std::collections::VecDeque;

use mlua::{Lua, Table, Value};
use sunder_core::rng::{hash, mix};

use super::{Vm, bits_of, digest, light};

/// Values that one search looks at, nearest first, and the most from one table. What lies beyond is saved as a copy.
const MAX_VALUES: usize = 500_000;
const MAX_OF_ONE_TABLE: usize = 20_000;

pub struct Permanents {
    /// From each object to its path. It keeps none alive.
    paths: Table,
    /// The other way, while a save is being loaded.
    objects: RefCell<Option<Table>>,
    /// Where the next search starts.
    roots: RefCell<Vec<(u64, Value)>>,
}

impl Permanents {
    pub fn new(lua: &Lua) -> mlua::Result<Permanents> {
        let paths = lua.create_table()?;
        paths.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        Ok(Permanents { paths, objects: RefCell::default(), roots: RefCell::default() })
    }

    /// Has the next search start from `value`. `kind` and `name` must tell it from every other root.
    pub fn add_root(&self, kind: &str, name: u64, value: Value) {
        self.roots.borrow_mut().push((mix(hash(kind), name), value));
    }

    pub fn path_of(&self, object: &Value) -> Option<u64> {
        bits_of(&self.paths.raw_get(object).ok()?)
    }

    /// Only during a load.
    pub fn find(&self, path: u64) -> Option<Value> {
        self.objects.borrow().as_ref()?.raw_get(light(path)).ok().filter(|found: &Value| !found.is_nil())
    }

    /// Makes [`Self::find`] work, given an empty table, or stops it.
    pub fn index_in(&self, objects: Option<Table>) {
        self.objects.replace(objects);
    }

    /// Notes one object without what it holds, and tells whether it is new.
    pub fn insert(&self, path: u64, object: &Value) -> mlua::Result<bool> {
        if !object.is_table() && !object.is_function() && !object.is_buffer() && !object.is_thread() {
            return Ok(false);
        }
        // Under each of its paths, in case the saved run met another first.
        if let Some(objects) = &*self.objects.borrow() {
            objects.raw_set(light(path), object)?;
        }
        let is_new = self.path_of(object).is_none();
        if is_new {
            self.paths.raw_set(object, light(path))?;
        }
        Ok(is_new)
    }
}

impl Vm {
    /// Notes the libraries and `sunder`, which every run has.
    pub fn note_libraries(&self) -> mlua::Result<()> {
        let note = |path, value: Value| {
            self.permanents.insert(path, &value)?;
            let member =
                |name: Value, member: Value| self.permanents.insert(mix(path, digest::plain(&name)), &member).map(drop);
            value.as_table().map_or(Ok(()), |library| library.for_each(member))
        };
        let globals = self.lua.globals();
        let builtins = globals.metatable().map(|meta| meta.raw_get::<Table>("__index")).transpose()?;
        for table in builtins.into_iter().chain([globals]) {
            table.for_each(|name: Value, value| note(digest::plain(&name), value))?;
        }
        note(hash("rotation"), Value::Table(self.rotation.clone()))
    }

    /// Notes all that can be reached from the roots which have been added.
    pub fn note_permanents(&self) {
        let roots = self.permanents.roots.take();
        if !roots.is_empty() {
            // With no memory left for them, they are saved as copies.
            let _ = self.unmetered(|| self.search(roots));
        }
    }

    fn search(&self, roots: Vec<(u64, Value)>) -> mlua::Result<()> {
        let (mut pending, mut left) = (VecDeque::new(), MAX_VALUES);
        let mut found = roots;
        loop {
            for (path, value) in found.drain(..) {
                if self.permanents.insert(path, &value)? {
                    pending.push_back((path, value));
                }
            }
            match pending.pop_front().filter(|_| left > 0) {
                None => return Ok(()),
                Some((path, Value::Table(table))) => {
                    found.extend(table.metatable().map(|meta| (mix(path, hash("metatable")), Value::Table(meta))));
                    for entry in table.pairs::<Value, Value>().take(MAX_OF_ONE_TABLE) {
                        let (key, value) = entry?;
                        left = left.saturating_sub(1);
                        found.extend((!digest::is_reference(&key)).then(|| (mix(path, digest::plain(&key)), value)));
                    }
                }
                Some((path, Value::Function(function))) => {
                    let Some(closure) = self.take_apart(&function) else { continue };
                    let file = mix(hash(&closure.script.source.mod_id), hash(&closure.script.source.path));
                    for (capture, value) in closure.captured() {
                        // A local of the file itself keeps its path, whichever function leads to it.
                        let owner = capture.outermost.map_or(path, |number| mix(file, number.into()));
                        found.push((mix(mix(owner, hash(&capture.name)), capture.is_boxed.into()), value));
                    }
                    left = left.saturating_sub(found.len());
                }
                Some(_) => {}
            }
        }
    }
}
