//! The tables and functions that a load makes again by itself, each under a path that it will then have too.
//!
//! A saved closure refers to these by path, and so shares them with the handlers that the top levels make anew. They
//! are noted as soon as a top level ends.
//!
//! What a file's own locals and globals hold starts afresh in a load. The others are **private** to closures, such as
//! the count of a countdown. A save keeps those of them that have changed since they were noted.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ffi::c_void;

use mlua::{Lua, Table, Value};
use rustc_hash::FxBuildHasher;
use sunder_core::rng::{hash, mix};

use super::{Vm, bits_of, digest, light};

/// Entries of tables that one search looks at, and the most from one table. What lies beyond is saved as a copy.
const MAX_VALUES: usize = 500_000;
const MAX_OF_ONE_TABLE: usize = 20_000;
/// Captured locals that it looks at.
const MAX_LOCALS: usize = 200_000;

pub struct Permanents {
    /// From each object to its path. It keeps none alive.
    paths: Table,
    /// From each private one to a hash of what it held when it was noted.
    digests: Table,
    index: RefCell<Option<Index>>,
    /// Where the next search starts.
    roots: RefCell<Vec<(u64, Value)>>,
}

/// What a second run has made, by path.
struct Index {
    objects: Table,
    /// The addresses of what was in storage before it. A path may lead to one, but it is not what was there at first.
    stored: HashSet<*const c_void, FxBuildHasher>,
}

/// A table that keeps its keys, with the mode `k`, or its values, with `v`, from being kept alive.
pub(super) fn weak(lua: &Lua, mode: &str) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__mode", mode)])?))?;
    Ok(table)
}

impl Permanents {
    pub fn new(lua: &Lua) -> mlua::Result<Permanents> {
        let (index, roots) = Default::default();
        Ok(Permanents { paths: weak(lua, "k")?, digests: weak(lua, "k")?, index, roots })
    }

    /// Has the next search start from `value`. `kind` and `name` must tell it from every other root.
    pub fn add_root(&self, kind: &str, name: u64, value: Value) {
        self.roots.borrow_mut().push((mix(hash(kind), name), value));
    }

    pub fn path_of(&self, object: &Value) -> Option<u64> {
        bits_of(&self.paths.raw_get(object).ok()?)
    }

    pub fn is_private(&self, object: &Value) -> bool {
        self.digests.contains_key(object).unwrap_or(false)
    }

    /// Whether the save that is being loaded has it among the mod's data.
    pub fn was_stored(&self, object: &Value) -> bool {
        self.index.borrow().as_ref().is_some_and(|index| index.stored.contains(&object.to_pointer()))
    }

    /// Only between [`Self::begin_index`] and [`Self::end_index`].
    pub fn find(&self, path: u64) -> Option<Value> {
        self.index.borrow().as_ref()?.objects.raw_get(light(path)).ok().filter(|found: &Value| !found.is_nil())
    }

    /// `stored` lists the objects of the mod's data.
    pub fn begin_index(&self, lua: &Lua, stored: &Table) -> mlua::Result<()> {
        let stored = stored.sequence_values::<Value>().flatten().map(|object| object.to_pointer()).collect();
        self.index.replace(Some(Index { objects: lua.create_table()?, stored }));
        Ok(())
    }

    pub fn end_index(&self) {
        self.index.take();
    }

    /// Notes one object without what it holds, and tells whether it is new. A coroutine is never one: the second run's
    /// is at its beginning.
    pub fn insert(&self, path: u64, object: &Value) -> mlua::Result<bool> {
        if !object.is_table() && !object.is_function() && !object.is_buffer() {
            return Ok(false);
        }
        // Under each of its paths, in case the saved run met another first.
        if let Some(index) = self.index.borrow().as_ref().filter(|_| !self.was_stored(object)) {
            index.objects.raw_set(light(path), object)?;
        }
        let is_new = self.path_of(object).is_none();
        if is_new {
            self.paths.raw_set(object, light(path))?;
        }
        Ok(is_new)
    }

    /// A hash of what an object holds, one level deep.
    fn digest(&self, object: &Value) -> Value {
        let of =
            |value: &Value| if digest::is_reference(value) { self.path_of(value) } else { Some(digest::plain(value)) };
        let of_entry = |(key, value): (Value, Value)| mix(of(&key).unwrap_or(0), of(&value).unwrap_or(0));
        light(match object {
            Value::Table(table) => {
                let metatable = of(&table.metatable().map_or(Value::Nil, Value::Table)).unwrap_or(0);
                table.pairs().flatten().map(of_entry).fold(metatable, u64::wrapping_add)
            }
            other => digest::plain(other),
        })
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
            // What a failed search has not noted is saved as a copy.
            let _ = self.unmetered(|| self.search(roots));
        }
    }

    /// The private permanents that no longer hold what they were made with, in the order of their paths.
    pub fn changed_permanents(&self) -> mlua::Result<Vec<Value>> {
        let mut changed = Vec::new();
        self.version.borrow().private.for_each(|path: Value, object: Value| {
            let then: Value = self.permanents.digests.raw_get(&object)?;
            changed
                .extend((!then.is_nil() && then != self.permanents.digest(&object)).then(|| (bits_of(&path), object)));
            Ok(())
        })?;
        changed.sort_by_key(|(path, _)| *path);
        Ok(changed.into_iter().map(|(_, object)| object).collect())
    }

    /// An object's path is the first that is found. Locals are taken one by one in the order of their declarations,
    /// so that in `local current = levels[n]` a level is known by its place in `levels`.
    fn search(&self, roots: Vec<(u64, Value)>) -> mlua::Result<()> {
        let (Permanents { digests, .. }, private) = (&self.permanents, self.version.borrow().private.clone());
        let (mut pending, mut left, mut new) = (VecDeque::new(), MAX_VALUES, Vec::new());
        let (mut locals, mut count) = (BTreeMap::new(), 0usize);
        let mut found: Vec<_> = roots.into_iter().map(|(path, value)| (path, value, false)).collect();
        loop {
            for (path, value, is_private) in found.drain(..) {
                let is_new = self.permanents.insert(path, &value)?;
                let is_exposed =
                    !is_new && !is_private && digest::is_reference(&value) && digests.contains_key(&value)?;
                if is_new && is_private {
                    digests.raw_set(&value, true)?;
                    private.raw_set(light(path), &value)?;
                    new.push(value.clone());
                } else if is_exposed {
                    digests.raw_set(&value, Value::Nil)?;
                }
                if is_new || is_exposed {
                    pending.push_back((self.permanents.path_of(&value).unwrap_or(path), value, is_private));
                }
            }
            match pending.pop_front() {
                None => match locals.pop_first() {
                    Some((_, local)) => found.push(local),
                    None => break,
                },
                Some((path, Value::Table(table), is_private)) => {
                    let metatable = table.metatable().map(Value::Table);
                    found.extend(metatable.map(|meta| (mix(path, hash("metatable")), meta, is_private)));
                    for entry in table.pairs::<Value, Value>().take(MAX_OF_ONE_TABLE.min(left)) {
                        let (key, value) = entry?;
                        left = left.saturating_sub(1);
                        if !digest::is_reference(&key) {
                            found.push((mix(path, digest::plain(&key)), value, is_private));
                        }
                    }
                }
                Some((path, Value::Function(function), _)) if count < MAX_LOCALS => {
                    let Some(closure) = self.take_apart(&function) else { continue };
                    let file = mix(hash(&closure.script.source.mod_id), hash(&closure.script.source.path));
                    for (capture, value) in closure.captured() {
                        // A local of the file itself keeps its path, whichever function leads to it.
                        let owner = capture.outermost.map_or(path, |number| mix(file, number.into()));
                        let path = mix(mix(owner, hash(&capture.name)), capture.is_boxed.into());
                        let is_private = capture.outermost.is_none();
                        count += 1;
                        if digest::is_reference(&value) {
                            locals.insert((is_private, capture.at, count), (path, value, is_private));
                        }
                    }
                }
                Some(_) => {}
            }
        }
        for object in new.iter().filter(|object| self.permanents.is_private(object)) {
            digests.raw_set(object, self.permanents.digest(object))?;
        }
        Ok(())
    }
}
