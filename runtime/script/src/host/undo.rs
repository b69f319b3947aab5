//! Taking back what a second run has only written to storage again, such as `state.left += 1` or `state.score = 0`.

use super::Host;
use crate::fault::Fault;
use crate::vm::Vm;
use crate::vm::heap::{Aliases, Heap, Reader, Stored, Writer};

/// A mod's storage and the states of its behaviors, as they were before a reload.
pub struct Before {
    heap: Heap,
    aliases: Aliases,
    reader: Reader,
    storage: Stored,
}

impl Host {
    /// It fails for data that a save could not hold either.
    pub(super) fn note_data(&self, vm: &Vm) -> Result<Before, Fault> {
        let mut writer = Writer::new(vm)?;
        let storage = writer.write(&vm.api.raw_get("storage")?, "")?;
        for state in self.states_of(vm) {
            writer.write(&mlua::Value::Table(state), "")?;
        }
        let (aliases, reader) = (writer.aliases()?, writer.reader());
        reader.begin_index(vm)?;
        Ok(Before { heap: writer.finish(), aliases, reader, storage })
    }

    pub(super) fn undo_after_reload(&self, vm: &Vm, Before { heap, aliases, reader, storage }: &Before) {
        self.undo(vm, (heap, aliases, reader), *storage);
    }

    /// Puts a mod's data back as `heap` has it, unless the second run may have meant what it wrote.
    pub(super) fn undo(&self, vm: &Vm, (heap, aliases, reader): (&Heap, &Aliases, &Reader), storage: Stored) {
        if self.rerun.borrow().as_ref().is_some_and(|rerun| !rerun.deliberate.contains(&vm.id)) {
            let put_back = || reader.put_back(vm, heap, aliases, storage);
            vm.unmetered(put_back).err().into_iter().for_each(|error| self.warn(vm.diagnose(error.into())));
        }
    }

    /// Notes that another mod's code is calling this one's, and may so change its storage.
    pub(crate) fn note_called(&self, vm: &Vm) {
        if let Some(rerun) = &mut *self.rerun.borrow_mut()
            && self.in_pass(|pass| pass.called.insert(vm.id.clone())).is_none()
        {
            rerun.deliberate.insert(vm.id.clone());
        }
    }
}
