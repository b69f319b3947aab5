//! What queries told a top level, so that a second run of it sees the world as the first did.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use sunder_content::{Node, Value};
use sunder_core::rng::{hash, mix};

use super::Host;
use crate::bind::Returned;
use crate::fault::Fault;
use crate::limits::{REMEMBERED_VALUES, VALUES};
use crate::loan;
use crate::vm::Vm;

/// A hash of a function or a property with its arguments, and the top-level statement that asked.
type Asked = (u64, u64);

/// A query's results, and how many times in a row it gave them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Answer(pub [Option<Told>; 2], pub u32);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Told {
    Value(Value),
    /// The commonest long answer, in a tenth of the room.
    Handles(Box<[u64]>),
}

impl Told {
    fn of(value: Value) -> Told {
        let bits = |item: &Node| if let Value::Handle(bits) = item.value { Some(bits) } else { None };
        let handles = if let Value::List(items) = &value { items.iter().map(bits).collect() } else { None };
        handles.map_or(Told::Value(value), Told::Handles)
    }

    fn give(&self, vm: &Vm) -> Result<mlua::Value, Fault> {
        match self {
            Told::Value(value) => vm.value(value),
            Told::Handles(all) => vm.value(&Value::List(all.iter().map(|&bits| Value::Handle(bits).into()).collect())),
        }
    }
}

/// What was asked, how many times it had been asked before, and the answer.
pub type StoredAnswer = (u64, u64, u32, Answer);

#[derive(Clone)]
pub struct Answers {
    runs: BTreeMap<(Asked, u32), Answer>,
    share: Share,
}

/// A part of a mod's count of remembered values, which it gives back when it is dropped.
struct Share {
    total: Rc<Cell<usize>>,
    own: usize,
}

impl Share {
    fn add(&mut self, values: usize) {
        self.own += values;
        self.total.update(|total| total + values);
    }
}

impl Clone for Share {
    fn clone(&self) -> Share {
        let mut share = Share { total: self.total.clone(), own: 0 };
        share.add(self.own);
        share
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.total.update(|total| total - self.own);
    }
}

impl Answers {
    pub fn restore(vm: &Vm, stored: &[StoredAnswer]) -> Answers {
        let mut answers = Answers { runs: BTreeMap::new(), share: Share { total: vm.remembered.clone(), own: 0 } };
        for (question, statement, before, answer) in stored {
            answers.share.add(size(&answer.0));
            answers.runs.insert(((*question, *statement), *before), answer.clone());
        }
        answers
    }

    pub fn to_stored(&self) -> Vec<StoredAnswer> {
        let to_stored = |(&((question, statement), before), answer): (&(Asked, u32), &Answer)| {
            (question, statement, before, answer.clone())
        };
        self.runs.iter().map(to_stored).collect()
    }

    /// The answer after `before` others, or else the last one; and whether it is the former.
    fn find(&self, asked: Asked, before: u32) -> Option<(&Answer, bool)> {
        let (&(_, first), answer) = self.runs.range((asked, 0)..=(asked, before)).next_back()?;
        Some((answer, before - first < answer.1))
    }

    /// The statements that have asked a question.
    fn askers(&self, question: u64) -> impl Iterator<Item = u64> {
        let from = move |statement| {
            let (&((_, found), _), _) =
                self.runs.range(((question, statement), 0)..=((question, u64::MAX), u32::MAX)).next()?;
            Some(found)
        };
        std::iter::successors(from(0), move |statement: &u64| from(statement.checked_add(1)?))
    }

    fn add(&mut self, asked: Asked, before: u32, results: [Option<Told>; 2]) -> Result<(), Fault> {
        if let Some((&(_, first), last)) = self.runs.range_mut((asked, 0)..=(asked, before)).next_back()
            && before - first == last.1
            && last.0 == results
        {
            last.1 += 1;
            return Ok(());
        }
        if self.share.total.get() + size(&results) > REMEMBERED_VALUES {
            let message = format!("the top levels have been told the limit of {REMEMBERED_VALUES} values");
            return Err(Fault::new(
                message,
                "a save keeps all that a top level reads; ask in a `start` handler instead",
            ));
        }
        self.share.add(size(&results));
        self.runs.insert((asked, before), Answer(results, 1));
        Ok(())
    }
}

fn size(results: &[Option<Told>; 2]) -> usize {
    fn count(value: &Value) -> usize {
        1 + match value {
            Value::Text(text) => text.len() / 64,
            Value::List(items) => items.iter().map(|item| count(&item.value)).sum(),
            Value::Record(fields) => fields.iter().map(|(_, field)| count(&field.value)).sum(),
            _ => 0,
        }
    }
    let told = |told: &Told| match told {
        Told::Value(value) => count(value),
        Told::Handles(all) => 1 + all.len() / 10,
    };
    results.iter().flatten().map(told).sum::<usize>().max(1)
}

/// A hash of a call. Saves hold these, so it must never change.
pub fn fingerprint(name: &str, arguments: &[Option<Node>]) -> u64 {
    fn of(value: &Value) -> u64 {
        match value {
            Value::Bool(flag) => mix(1, (*flag).into()),
            Value::Number(number) => mix(2, number.to_bits()),
            Value::Text(text) => mix(3, hash(text)),
            Value::Vector(vector) => vector.iter().map(|axis| axis.to_bits().into()).fold(4, mix),
            Value::Handle(bits) => mix(5, *bits),
            Value::List(items) => items.iter().map(|item| of(&item.value)).fold(6, mix),
            Value::Record(fields) => {
                fields.iter().map(|(name, field)| mix(hash(name), of(&field.value))).fold(7, u64::wrapping_add)
            }
        }
    }
    let given = arguments.iter().zip(0..).filter_map(|(node, place)| Some(mix(place, of(&node.as_ref()?.value))));
    given.fold(hash(name), mix)
}

/// `None` stands for nil.
pub fn copies(vm: &Vm, values: &[mlua::Value]) -> Result<Vec<Option<Node>>, Fault> {
    values.iter().map(|value| (!value.is_nil()).then(|| vm.node(value, "argument", VALUES)).transpose()).collect()
}

/// A query that a top level is making.
pub struct Question(u64);

impl Host {
    /// `None` unless a top level is asking. A hook does not run again with it, and so does not count. Arguments that
    /// cannot be copied are left for the function itself to refuse.
    #[inline]
    pub(crate) fn question(&self, vm: &Vm, name: &str, arguments: &[mlua::Value]) -> Option<Question> {
        if !self.is_at_top_level() || loan::is_in_hook() {
            return None;
        }
        Some(Question(fingerprint(name, &copies(vm, arguments).ok()?)))
    }

    /// What the first run was told; or if it never asked, what is true `now`.
    pub(crate) fn answer(
        &self,
        vm: &Vm,
        Question(question): Question,
        now: impl FnOnce() -> Result<Returned, Fault>,
    ) -> Result<Returned, Fault> {
        let recall = self.in_pass(|pass| {
            let asked = (question, pass.calls.statement(vm).unwrap_or(0));
            let count = pass.asked.entry(asked).or_default();
            let (before, answers) = (std::mem::replace(count, *count + 1), &pass.ledger.answers);
            // An edited statement takes over the answers of one that is gone, and any answer is better than nil.
            let of_others = || {
                let edited = answers.askers(question).find(|&statement| pass.calls.is_gone(statement));
                let (answer, is_due) = answers.find((question, edited.or(answers.askers(question).next())?), before)?;
                Some((answer, is_due && edited.is_some()))
            };
            let earlier = pass.is_rerun.then(|| answers.find(asked, before).or_else(of_others)).flatten();
            (asked, before, earlier.map(|(answer, is_due)| (answer.0.clone(), is_due)))
        });
        let Some((asked, before, earlier)) = recall else { return now() };
        let give = |[first, second]: &[Option<Told>; 2]| {
            let give = |told: &Option<Told>| told.as_ref().map_or(Ok(mlua::Value::Nil), |told| told.give(vm));
            Ok([give(first)?, give(second)?])
        };
        let results = match earlier {
            Some((earlier, true)) => return give(&earlier),
            Some((earlier, false)) => now().ok().filter(|now| !now[0].is_nil()).map_or_else(|| give(&earlier), Ok)?,
            None => now()?,
        };
        if self.in_pass(|pass| pass.is_recording()) == Some(true) {
            let mut copies = copies(vm, &results)?.into_iter().map(|node| Some(Told::of(node?.value)));
            let copies = [(); 2].map(|()| copies.next().flatten());
            self.in_pass(|pass| Rc::make_mut(&mut pass.ledger.answers).add(asked, before, copies)).transpose()?;
        }
        Ok(results)
    }
}
