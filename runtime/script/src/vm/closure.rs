//! Taking a closure apart into its code and what it has captured, and making one from those.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, MultiValue, Table, Value};
use serde::{Deserialize, Serialize};
use sunder_content::limits::MAX_TEXT_BYTES;
use sunder_content::{FileRef, Name, SourceFile};

use super::Vm;
use crate::fault::Fault;
use crate::syntax::{Capture, Prototype, Script, line_at, probe};

/// The scripts that a VM has compiled, of every version, since an old closure may outlive a reload.
#[derive(Default)]
pub struct Scripts {
    by_key: RefCell<BTreeMap<u64, Rc<Script>>>,
    /// Chunks that hold functions which do not answer the probe, and would run instead.
    plain: RefCell<BTreeSet<String>>,
}

impl Scripts {
    pub fn add(&self, script: &Rc<Script>) {
        self.by_key.borrow_mut().insert(script.key, script.clone());
        self.plain.borrow_mut().extend(script.prototypes.is_none().then(|| script.source.to_string()));
    }
}

/// One closure, taken apart.
pub struct Closure {
    pub script: Rc<Script>,
    /// Its place among the script's functions.
    pub number: usize,
    values: Table,
}

/// A function's text. It is stored whole, so that a closure goes on as it was though its file is edited.
#[derive(Clone, Serialize, Deserialize)]
pub struct Code {
    mod_id: Name,
    path: Name,
    line: u32,
    is_method: bool,
    text: String,
    captures: Vec<Capture>,
}

impl Closure {
    fn prototype(&self) -> &Prototype {
        &self.script.prototypes.as_deref().unwrap_or_default()[self.number]
    }

    /// Each local that it uses from outside, with its value or its box.
    pub fn captured(&self) -> impl Iterator<Item = (&Capture, Value)> {
        self.prototype()
            .captures
            .iter()
            .zip(1..)
            .map(|(capture, at)| (capture, self.values.raw_get(at).unwrap_or_default()))
    }

    pub fn code(&self) -> Code {
        let (SourceFile { mod_id, path, text }, own) = (&*self.script.source, self.prototype());
        let (line, text) = (line_at(text, own.text.start), text[own.text.clone()].into());
        Code {
            mod_id: mod_id.clone(),
            path: path.clone(),
            line,
            is_method: own.is_method,
            text,
            captures: own.captures.clone(),
        }
    }
}

impl Vm {
    /// `None` for a function of the host's, or of a file that could not be rewritten.
    pub fn take_apart(&self, function: &Function) -> Option<Closure> {
        let info = function.info();
        let name = self.file(&info.source?)?.to_string();
        if self.scripts.plain.borrow().contains(&name) {
            return None;
        }
        // In every parameter, since a later one may hide the first under the same name.
        let word = Value::String(self.word(probe()).ok()?);
        let arguments = MultiValue::from_vec(vec![word; usize::from(info.num_params).max(1)]);
        let (key, number, values): (f64, usize, Table) = function.call(arguments).ok()?;
        let script = self.scripts.by_key.borrow().get(&(key as u64))?.clone();
        (number < script.prototypes.as_ref()?.len()).then_some(Closure { script, number, values })
    }

    /// A function that makes closures of `code`. Each call gives one, and a function that takes what it captures.
    pub fn factory(&self, code: &Code) -> Result<Function, Fault> {
        let Code { mod_id, path, line, is_method, text, captures } = code;
        let file = self.mods.borrow().text(&FileRef { mod_id: mod_id.clone(), path: path.clone() }).ok();
        let line_in = |file: &Arc<SourceFile>| {
            let lines = file.text.match_indices(&**text).map(|(at, _)| line_at(&file.text, at));
            lines.take(64).min_by_key(|found| found.abs_diff(*line))
        };
        let line = file.as_ref().and_then(line_in).unwrap_or(*line).clamp(1, MAX_TEXT_BYTES as u32);

        // The last name is there so that the list is never empty, and holds a method's table.
        let names = captures.iter().map(|capture| &*capture.name).chain([probe()]).collect::<Vec<_>>().join(",");
        let (lines, holder) = ("\n".repeat(line as usize - 1), probe());
        let name = format!("{holder}{}saved", if *is_method { ':' } else { '.' });
        let text = format!("local {names} {holder}={{}} {lines}function {name}{text} return {holder}.saved").into();
        let setter = format!(",function(...) {names}=... end");
        let source = Arc::new(SourceFile { mod_id: mod_id.clone(), path: path.clone(), text });
        let given: Vec<_> = captures.iter().map(|capture| Capture { outermost: None, ..capture.clone() }).collect();
        let script = Rc::new(Script::new(&source, &given, &setter)?);
        if script.prototypes.is_none() {
            return Err(Fault::new("a saved function is too intricate", "nest its code less deeply"));
        }
        self.scripts.add(&script);
        self.files.borrow_mut().entry(source.to_string()).or_insert(file.unwrap_or(source));
        Ok(self.chunk(&script.source, &script.bytecode, self.version.borrow().globals.clone())?)
    }
}
