//! One mod's sandbox.

mod closure;
mod convert;
mod digest;
pub mod heap;
mod memory;
mod meter;
mod modules;
mod permanents;
mod print;
mod random;
mod records;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::{Arc, LazyLock};

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value, VmState};
use sunder_content::{Diagnostic, ModSet, Name, Origin, SourceFile};
use sunder_core::rng;

pub use convert::{bits_of, light};
pub use meter::Period;
pub use modules::{StoredWatch, Version, Watch};

use crate::bind::{self, Stage};
use crate::fault::{Fault, one_line};
use crate::limits;
use crate::syntax::Script;
use meter::Meter;

/// The name of the prelude's chunk.
pub const PRELUDE: &str = "[sandbox]";

/// One mod's Luau state.
pub struct Vm {
    pub id: Name,
    pub lua: Lua,
    /// The mod's place in the load order.
    pub order: Cell<usize>,
    pub mods: RefCell<Arc<ModSet>>,
    pub meter: Meter,
    pub random: random::Random,
    /// What a reload replaces.
    pub version: RefCell<Version>,
    /// The global `sunder`.
    pub api: Table,
    /// The metatable of quaternions.
    pub rotation: Table,
    /// Its handlers and timers that are alive.
    pub subscriptions: Cell<usize>,
    /// The values that its top levels have been told by queries.
    pub remembered: Rc<Cell<usize>>,
    pub permanents: permanents::Permanents,
    /// The globals of the files under tests/, while one of its tests runs.
    pub test_globals: RefCell<Option<Table>>,
    /// The prelude's functions for the host.
    tools: Table,
    /// Every file that was compiled, by the name of its chunk.
    files: RefCell<BTreeMap<String, Arc<SourceFile>>>,
    scripts: closure::Scripts,
    /// Bytes in use at which the host collects its garbage.
    collect_at: Cell<usize>,
    printer: print::Printer,
    records: records::Records,
    me: Weak<Vm>,
}

impl Vm {
    /// A sandbox with the functions of `stage`, in which nothing of the mod has run yet.
    pub fn new(id: &Name, mods: &Arc<ModSet>, stage: Stage, seed: u64) -> Rc<Vm> {
        Self::build(id, mods, stage, seed).expect("only a lack of memory can stop a new VM")
    }

    fn build(id: &Name, mods: &Arc<ModSet>, stage: Stage, seed: u64) -> mlua::Result<Rc<Vm>> {
        let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT;
        let libraries = libraries | StdLib::MATH | StdLib::BUFFER | StdLib::VECTOR | StdLib::DEBUG;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let (api, rotation, tools) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
        let version = RefCell::new(Version::new(&lua, lua.create_table()?)?);
        let permanents = permanents::Permanents::new(&lua)?;
        let vm = Rc::new_cyclic(|me| Vm {
            id: id.clone(),
            lua,
            order: Cell::new(mods.mods().iter().position(|own| own.id == *id).unwrap_or(usize::MAX)),
            mods: RefCell::new(mods.clone()),
            meter: Meter::default(),
            random: random::Random::default(),
            version,
            api,
            rotation,
            subscriptions: Cell::new(0),
            remembered: Rc::default(),
            permanents,
            test_globals: RefCell::default(),
            tools,
            files: RefCell::default(),
            scripts: closure::Scripts::default(),
            collect_at: Cell::new(limits::MEMORY / 2),
            printer: print::Printer::default(),
            records: records::Records::default(),
            me: me.clone(),
        });
        vm.furnish(seed)?;
        vm.lua.sandbox(true)?;
        // Set after the sandbox has frozen the libraries, so that `sunder.storage` can be assigned.
        bind::install(&vm, stage)?;
        vm.lua.globals().raw_set("sunder", &vm.api)?;
        vm.lua.globals().set_readonly(true);
        if stage == Stage::Play {
            vm.note_libraries()?;
        }
        vm.renew()?;
        vm.lua.set_memory_limit(limits::MEMORY)?;
        let me = vm.me.clone();
        vm.lua.set_interrupt(move |lua| match me.upgrade() {
            // mlua gives an interrupt's error no traceback of its own.
            Some(vm) if !vm.meter.step() => Err(mlua::Error::CallbackError {
                traceback: lua.traceback(None, 0)?.to_string_lossy(),
                cause: vm.throw("", vm.overrun()).into(),
            }),
            _ => Ok(VmState::Continue),
        });
        Ok(vm)
    }

    /// Replaces what reaches the disk, reads a clock or shows an address.
    fn furnish(&self, seed: u64) -> mlua::Result<()> {
        static BYTECODE: LazyLock<Vec<u8>> =
            LazyLock::new(|| Compiler::new().compile(include_str!("prelude.lua")).expect("the prelude compiles"));
        let globals = self.lua.globals();
        globals.raw_set("require", self.function("require", |vm, path: Value| vm.require(&path))?)?;
        globals.raw_set("print", self.function("print", Vm::print)?)?;
        let seed = (rng::mix(seed, rng::hash(&self.id)) >> 33) as i32;
        self.install_random(&globals.get("math")?, seed)?;

        let charge = self.function("", |vm, steps: f64| vm.charge(steps as usize))?;
        let describe = self.function("", |vm, why: Value| vm.describe(why))?;
        let prelude = self.lua.load(&BYTECODE[..]).set_name(format!("={PRELUDE}")).set_mode(ChunkMode::Binary);
        prelude.call((charge, describe, &self.rotation, &self.tools))
    }

    /// What a script that catches `why` sees.
    fn describe(&self, why: Value) -> Result<Value, Fault> {
        let error = match why {
            Value::Error(error) => *error,
            Value::String(text) if text.as_bytes().starts_with(PRELUDE.as_bytes()) => {
                mlua::Error::RuntimeError(text.to_string_lossy())
            }
            other => return Ok(other),
        };
        Ok(Value::String(self.lua.create_string(one_line(&self.diagnose(error.into())))?))
    }

    /// A Lua function whose errors start with `name` and point at its caller.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Vm, A) -> Result<R, Fault> + 'static,
    ) -> mlua::Result<Function> {
        let me = self.me.clone();
        self.lua.create_function(move |_, args| {
            let vm = me.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
            body(&vm, args).map_err(|fault| vm.throw(name, fault))
        })
    }

    /// One of the prelude's tools.
    pub fn tool(&self, name: &str) -> mlua::Result<Function> {
        self.tools.raw_get(name)
    }

    /// Another owner of this VM.
    pub fn shared(&self) -> Rc<Vm> {
        self.me.upgrade().expect("a VM only exists inside its Rc")
    }

    /// A table of globals that falls back on `outer`.
    pub fn scope(&self, outer: &Table) -> mlua::Result<Table> {
        let globals = self.lua.create_table()?;
        globals.set_metatable(Some(self.lua.create_table_from([("__index", outer)])?))?;
        globals.raw_set("_G", &globals)?;
        globals.set_safeenv(true);
        Ok(globals)
    }

    /// A file of the data stage as a function. Nothing of that stage is saved, so it runs as it was written.
    fn compile_plain(&self, source: &Arc<SourceFile>, globals: Table) -> Result<Function, Fault> {
        let bytecode = crate::syntax::compile(source).map_err(Fault::placed)?;
        self.files.borrow_mut().insert(source.to_string(), source.clone());
        Ok(self.chunk(source, &bytecode, globals)?)
    }

    /// A script as a function.
    pub fn compile(&self, script: &Rc<Script>, globals: Table) -> mlua::Result<Function> {
        self.scripts.add(script);
        self.files.borrow_mut().insert(script.source.to_string(), script.source.clone());
        self.chunk(&script.source, &script.bytecode, globals)
    }

    fn chunk(&self, source: &SourceFile, bytecode: &[u8], globals: Table) -> mlua::Result<Function> {
        let chunk = self.lua.load(bytecode).set_name(format!("={source}")).set_mode(ChunkMode::Binary);
        chunk.set_environment(globals).into_function()
    }

    /// The file whose chunk is called `name`.
    pub fn file(&self, name: &str) -> Option<Arc<SourceFile>> {
        self.files.borrow().get(name.strip_prefix('=').unwrap_or(name)).cloned()
    }

    /// The innermost line of a mod that is running.
    pub fn caller(&self) -> Option<Origin> {
        self.callers().next()
    }

    /// Every such line, innermost first.
    pub fn callers(&self) -> impl Iterator<Item = Origin> {
        self.callers_from(0)
    }

    /// The lines of the mods' code on the stack, from the frame `first` outward. A binding's own is the first.
    pub fn callers_from(&self, first: usize) -> impl Iterator<Item = Origin> {
        (first..).map_while(|level| self.place_at(level)).flatten()
    }

    /// The lines of the mods' code on the stack, outermost first. Taking a few costs little however deep the stack is.
    pub fn outermost_callers(&self) -> impl Iterator<Item = Origin> {
        let exists = |level: usize| self.lua.inspect_stack(level, |_| ()).is_some();
        let bits = (0..usize::BITS).find(|bits| !exists(1 << bits)).unwrap_or(0);
        let last =
            (0..bits).rev().fold(0, |level, bit| if exists(level | 1 << bit) { level | 1 << bit } else { level });
        (0..=last).rev().filter_map(|level| self.place_at(level)?)
    }

    /// `None` past the end of the stack.
    fn place_at(&self, level: usize) -> Option<Option<Origin>> {
        self.lua.inspect_stack(level, |frame| {
            let line = frame.current_line()? as u32;
            Some(Origin::line(self.file(&frame.source().source?)?, line))
        })
    }

    /// Where a function was written.
    pub fn origin_of(&self, function: &Function) -> Option<Origin> {
        let info = function.info();
        Some(Origin::line(self.file(&info.source?)?, info.line_defined? as u32))
    }

    /// Spends steps on the host's work.
    #[inline]
    pub fn charge(&self, steps: usize) -> Result<(), Fault> {
        if self.meter.spend(steps) { Ok(()) } else { Err(self.overrun()) }
    }

    #[cold]
    fn overrun(&self) -> Fault {
        let problem =
            Diagnostic::error(format!("the mod `{}` has spent its budget of {}", self.id, self.meter.limit()));
        problem.help("look for a loop that never ends, or spread the work over several ticks").into()
    }

    /// Gives the mod the budget of `period`, unless it has had it.
    #[inline]
    pub fn open(&self, period: Period) {
        if self.meter.open(period) {
            self.collect_if_crowded();
        }
    }

    /// Runs Lua on the budget of `period`. A script that catches the budget's error has failed all the same.
    pub fn enter<R>(&self, period: Period, run: impl FnOnce() -> Result<R, Fault>) -> Result<R, Fault> {
        self.open(period);
        let result = self.meter.inside(|| {
            self.charge(1)?;
            let value = run()?;
            self.charge(0).map(|()| value)
        });
        if result.is_err() && self.lua.used_memory() > limits::MEMORY / 2 && self.meter.spend(limits::MEMORY >> 8) {
            // Luau does not collect when an allocation is refused, so what the failed call left would starve the next.
            self.collect();
        }
        result
    }
}
