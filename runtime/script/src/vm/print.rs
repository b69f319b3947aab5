//! `print`: to stderr with the mod's id, and no faster than a person could use.

use std::cell::Cell;
use std::io::Write;

use mlua::{LuaString, MultiValue};

use super::Vm;
use crate::fault::{Fault, clip};
use crate::limits::{LINE_BYTES, PRINT_BURST, PRINTS_PER_TICK};
use crate::loan;

#[derive(Default)]
pub struct Printer {
    /// Lines printed that the ticks since have not yet paid for.
    owed: Cell<u64>,
    tick: Cell<u64>,
    warned: Cell<bool>,
}

impl Vm {
    pub(super) fn print(&self, values: MultiValue) -> Result<(), Fault> {
        self.charge(20 + 10 * values.len())?;
        let (tostring, mut line) = (self.tool("tostring")?, Vec::new());
        for (index, value) in values.into_iter().enumerate() {
            let text = tostring.call::<LuaString>(value)?;
            line.extend((index > 0).then_some(b'\t'));
            line.extend(text.as_bytes().iter().take((LINE_BYTES + 1).saturating_sub(line.len())));
        }
        let is_safe = |c: char| !c.is_control() || c == '\n' || c == '\t';
        let line = clip(&String::from_utf8_lossy(&line)).replace(|c| !is_safe(c), "\u{fffd}");
        if loan::any_host(|host| host.capture(&line)) != Some(true) {
            self.emit_line(&line);
        }
        Ok(())
    }

    fn emit_line(&self, line: &str) {
        let Printer { owed, tick, warned } = &self.printer;
        let now = loan::any_host(|_| loan::read(|sim| sim.tick())).unwrap_or(0);
        owed.set(owed.get().saturating_sub(now.saturating_sub(tick.replace(now)) * PRINTS_PER_TICK));
        let line = if owed.get() < PRINT_BURST {
            owed.set(owed.get() + 1);
            line
        } else if !warned.replace(true) {
            "(it prints too much, so lines are being left out)"
        } else {
            return;
        };
        // A closed stderr is no reason to stop a mod.
        let _ = std::io::stderr().write_all(format!("[{}] {line}\n", self.id).as_bytes());
    }
}
