//! Tables with fixed keys, made by one Lua constructor each. Setting fields from Rust takes a protected call for every one.

use std::cell::RefCell;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, MultiValue, Table};

use super::{PRELUDE, Vm};

/// A constructor for each list of keys that has been asked for, by the keys' addresses.
#[derive(Default)]
pub struct Records(RefCell<Vec<(Vec<usize>, Function)>>);

impl Vm {
    /// The keys must be the runtime's own literals, never a mod's text: they become code.
    pub fn record(&self, keys: &[&str], values: MultiValue) -> mlua::Result<Table> {
        let addresses = || keys.iter().map(|key| key.as_ptr().addr());
        let is_known = |(own, _): &&(Vec<usize>, _)| own.len() == keys.len() && own.iter().copied().eq(addresses());
        if let Some((_, make)) = self.records.0.borrow().iter().find(is_known) {
            return make.call(values);
        }
        let names: Vec<_> = (0..keys.len()).map(|index| format!("v{index}")).collect();
        let fields: Vec<_> = keys.iter().zip(&names).map(|(key, name)| format!("{key} = {name}")).collect();
        let source = format!("local {} = ... return {{ {} }}", names.join(", "), fields.join(", "));
        let chunk = self.lua.load(Compiler::new().compile(source)?).set_name(format!("={PRELUDE}"));
        let make = chunk.set_mode(ChunkMode::Binary).into_function()?;
        self.records.0.borrow_mut().push((addresses().collect(), make.clone()));
        make.call(values)
    }
}
