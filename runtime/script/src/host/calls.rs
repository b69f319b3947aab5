//! Telling which call of a top level's second run is which of its first, though the file has been edited.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sunder_content::{Name, SourceFile};
use sunder_core::rng;

use crate::syntax::code_of;
use crate::vm::Vm;

/// Lines of one statement that count towards its identity.
const MAX_STATEMENT_LINES: usize = 64;

/// What tells a call from others of the same function.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mark {
    /// The `name` in its argument.
    Name(Name),
    /// A hash of the text of the top-level statement that led to it.
    Statement(u64),
    /// Only its place in the order.
    None,
}

/// One call of a top level.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub verb: &'static str,
    mark: Mark,
    /// How many calls with this verb and mark came before.
    number: u32,
}

/// A call's verb, mark and number.
#[derive(Serialize, Deserialize)]
pub struct StoredCall(Name, Mark, u32);

impl Call {
    pub fn stow(&self) -> StoredCall {
        StoredCall(self.verb.into(), self.mark.clone(), self.number)
    }
}

impl StoredCall {
    pub fn restore(self) -> Option<Call> {
        Some(Call { verb: crate::bind::known_name(&self.0)?, mark: self.1, number: self.2 })
    }
}

/// The calls of a top level that is running.
pub struct Calls {
    /// In order.
    pub made: Vec<Call>,
    file: Option<Arc<SourceFile>>,
    /// The hash of the statement that each line would begin.
    statements: OnceCell<Vec<u64>>,
    counts: BTreeMap<(&'static str, Mark), u32>,
    earlier: BTreeSet<Mark>,
    /// By verb, the earlier calls whose statements are no longer in the file.
    edited: BTreeMap<&'static str, VecDeque<Call>>,
}

impl Calls {
    /// With no `file`, calls are told apart by their names and their order alone.
    pub fn new(file: Option<Arc<SourceFile>>, before: &[Call]) -> Calls {
        let earlier = before.iter().map(|call| call.mark.clone()).collect();
        let (made, statements, counts, edited) = Default::default();
        let mut calls = Calls { made, file, statements, counts, earlier, edited };
        if !before.is_empty() {
            let present: BTreeSet<_> = calls.statements().iter().copied().collect();
            for call in before.iter().filter(|call| matches!(call.mark, Mark::Statement(at) if !present.contains(&at)))
            {
                calls.edited.entry(call.verb).or_default().push_back(call.clone());
            }
        }
        calls
    }

    /// The call that is being made; and if its statement is new, the earlier call that it may be an edit of.
    pub fn next(&mut self, vm: &Vm, verb: &'static str, name: Option<Name>) -> (Call, Option<Call>) {
        let mark = name.map(Mark::Name).or_else(|| self.statement(vm).map(Mark::Statement)).unwrap_or(Mark::None);
        let is_new = matches!(mark, Mark::Statement(_)) && !self.earlier.contains(&mark);
        let count = self.counts.entry((verb, mark.clone())).or_default();
        let call = Call { verb, mark, number: *count };
        *count += 1;
        self.made.push(call.clone());
        (call, self.edited.get_mut(verb).filter(|_| is_new).and_then(VecDeque::pop_front))
    }

    pub fn is_of_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn statement(&self, vm: &Vm) -> Option<u64> {
        let file = self.file.as_ref()?;
        let outermost = vm.callers().filter(|caller| Arc::ptr_eq(&caller.file, file)).last()?;
        self.statements().get(outermost.line.checked_sub(1)? as usize).copied()
    }

    /// Indentation counts, so that code that is moved into a function is edited and not added.
    fn statements(&self) -> &[u64] {
        self.statements.get_or_init(|| {
            let opened =
                |code: String| code.matches(['(', '{']).count() as isize - code.matches([')', '}']).count() as isize;
            let lines = self.file.iter().flat_map(|file| file.text.lines());
            let lines: Vec<_> = lines.map(|line| (rng::hash(line.trim_end()), opened(code_of(line)))).collect();
            let statement = |first: usize| {
                let (mut hash, mut depth) = (0, 0);
                for (line, opened) in lines[first..].iter().take(MAX_STATEMENT_LINES) {
                    (hash, depth) = (rng::mix(hash, *line), depth + opened);
                    if depth <= 0 {
                        break;
                    }
                }
                hash
            };
            (0..lines.len()).map(statement).collect()
        })
    }
}
