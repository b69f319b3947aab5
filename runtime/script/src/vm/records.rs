//! Tables with fixed keys, made by one Lua constructor each. Setting fields from Rust takes a protected call for every
//! one, and so does making a string.

use std::cell::RefCell;
use std::collections::HashMap;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, LuaString, MultiValue, Table};
use rustc_hash::FxBuildHasher;

use super::{PRELUDE, Vm};

/// The most strings that are kept, and the bytes of the longest.
const WORDS: usize = 256;
const WORD_BYTES: usize = 64;

#[derive(Default)]
pub struct Records {
    /// A constructor for each list of keys that has been asked for, by the keys' addresses.
    makers: RefCell<Vec<(Vec<usize>, Function)>>,
    /// Only ever looked up.
    words: RefCell<HashMap<Box<str>, LuaString, FxBuildHasher>>,
}

impl Vm {
    /// The keys must be the runtime's own literals, never a mod's text: they become code.
    pub fn record(&self, keys: &[&str], values: &MultiValue) -> mlua::Result<Table> {
        let addresses = || keys.iter().map(|key| key.as_ptr().addr());
        let is_known = |(own, _): &&(Vec<usize>, _)| own.len() == keys.len() && own.iter().copied().eq(addresses());
        if let Some((_, make)) = self.records.makers.borrow().iter().find(is_known) {
            return make.call(values);
        }
        let names: Vec<_> = (0..keys.len()).map(|index| format!("v{index}")).collect();
        let fields: Vec<_> = keys.iter().zip(&names).map(|(key, name)| format!("{key} = {name}")).collect();
        let source = format!("local {} = ... return {{ {} }}", names.join(", "), fields.join(", "));
        let chunk = self.lua.load(Compiler::new().compile(source)?).set_name(format!("={PRELUDE}"));
        let make = chunk.set_mode(ChunkMode::Binary).into_function()?;
        self.records.makers.borrow_mut().push((addresses().collect(), make.clone()));
        make.call(values)
    }

    /// A string that is likely to be needed again, such as a name.
    pub fn word(&self, text: &str) -> mlua::Result<LuaString> {
        let words = &mut *self.records.words.borrow_mut();
        if let Some(known) = words.get(text) {
            return Ok(known.clone());
        }
        let word = self.lua.create_string(text)?;
        if words.len() == WORDS {
            words.clear();
        }
        words.extend((text.len() <= WORD_BYTES).then(|| (text.into(), word.clone())));
        Ok(word)
    }
}
