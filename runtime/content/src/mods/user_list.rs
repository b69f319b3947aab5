//! The user's saved list of mods: their order, and which are switched off.

use std::path::Path;

use crate::access::{take_format, typed};
use crate::{Diagnostic, Name, record, syntax, text, write_atomically};

const FORMAT: u32 = 1;

record! {
    struct Written("the list of mods") {
        order: Vec<Name> = Vec::new(),
        disabled: Vec<Name> = Vec::new(),
    }
}

/// The contents of `mods.ron`. It may name mods that are not installed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UserList {
    order: Vec<String>,
    disabled: Vec<String>,
}

impl UserList {
    /// Reads the list; a file that does not exist is an empty one.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let Some(file) = text::read_user_file(path)? else { return Ok(Self::default()) };
        let mut node = syntax::document(&file)?;
        take_format(&mut node, FORMAT)?;
        let Written { order, disabled } = typed(&node).map_err(|mut problems| problems.swap_remove(0))?;
        let [order, disabled] = [order, disabled].map(|ids| ids.iter().map(Name::to_string).collect());
        Ok(Self { order, disabled })
    }

    /// Replaces the file in one step, so that a crash leaves the old list or the new one. Makes its folder if need be.
    pub fn save(&self, path: &Path) -> Result<(), Diagnostic> {
        let Self { order, disabled } = self;
        let text = format!("(\n    format: {FORMAT},\n    order: {order:?},\n    disabled: {disabled:?},\n)\n");
        write_atomically(path, text.as_bytes())
            .map_err(|error| Diagnostic::error(format!("cannot save `{}`: {error}", path.display())))
    }

    /// Mods in the order that the user wants, as far as their dependencies allow. The others follow.
    pub fn order(&self) -> &[String] {
        &self.order
    }

    /// Mods that are not to be loaded.
    pub fn disabled(&self) -> &[String] {
        &self.disabled
    }

    /// Lets `id` load again.
    pub fn enable(&mut self, id: &str) {
        self.disabled.retain(|other| other != id);
    }

    /// Keeps `id` from loading.
    pub fn disable(&mut self, id: &str) {
        if !self.disabled.iter().any(|other| other == id) {
            self.disabled.push(id.to_owned());
        }
    }

    /// Replaces the order. An id given twice keeps its first place.
    pub fn set_order(&mut self, ids: impl IntoIterator<Item = impl Into<String>>) {
        self.order = ids.into_iter().map(Into::into).collect::<indexmap::IndexSet<String>>().into_iter().collect();
    }
}
