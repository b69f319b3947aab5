//! Bringing the ledgers of the first format of saves up to date.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use sunder_content::{FileRef, Name, Node, Scenario, Settings, Value};
use sunder_sim::Sim;

use super::Host;
use super::answers::{Answer, Told, fingerprint};
use super::calls::{Mark, StoredCall};
use super::ledger::StoredLedger;
use super::save::StoredMod;
use crate::syntax::{Script, statement_hashes};

/// The format kept no answer of `bodies`, `raycast` or the like. A scratch world is started as the saved one was, and
/// each top level that makes the very same things there has asked the same questions too.
pub fn recover_answers(mods: &mut [Rc<StoredMod>], sim: &Sim, settings: &Arc<Settings>, scenario: Option<&Scenario>) {
    let mut old = mods.iter_mut().filter_map(Rc::get_mut).filter(|own| own.inputs.is_none()).peekable();
    if old.peek().is_none() {
        return;
    }
    let mut scratch = Sim::new(sim.catalog().clone(), sim.seed());
    if scenario.is_some_and(|scenario| scratch.stage(scenario).is_err()) {
        return;
    }
    let host = Host::default();
    host.mute();
    host.run_first(&mut scratch, settings, scenario);
    let made = |ledger: &StoredLedger| {
        let mut results: Vec<_> = ledger.results.iter().map(|(_, result)| result.value.to_string()).collect();
        results.sort();
        results
    };
    for StoredMod { id, files, .. } in old {
        for (mod_id, path, ledger) in files {
            let key = (id.clone(), FileRef { mod_id: mod_id.clone(), path: path.clone() });
            let again =
                host.ledgers.borrow().get(&key).filter(|again| !again.has_failed).map(|again| again.to_stored());
            if let Some(again) = again.filter(|again| made(again) == made(ledger)) {
                ledger.answers = again.answers;
            }
        }
    }
}

/// `script` is the ledger's file as it is now, if it has one.
pub fn upgrade(old: &StoredLedger, script: Option<&Script>) -> StoredLedger {
    // Comments and empty lines counted towards a statement's hash.
    let statements = script.map_or_else(BTreeMap::new, |script| {
        let hashes = statement_hashes(&script.source.text.lines().collect::<Vec<_>>());
        hashes.into_iter().zip(1..).filter_map(|(old, line)| Some((old, script.statements().at(line)?))).collect()
    });
    let statement = |old: u64| statements.get(&old).copied().unwrap_or(old);
    let mark = |StoredCall(verb, mark, _): &StoredCall| match mark {
        Mark::Statement(old) => Some(Mark::Statement(statement(*old))),
        Mark::Name(name) if &**verb == "on" => {
            let (old, subject) = name.split_once(' ')?;
            Some(Mark::Listener(statement(u64::from_str_radix(old, 16).ok()?), subject.into()))
        }
        _ => None,
    };
    // Statements that differed only in their comments are now told apart by their order.
    let (mut counts, mut renamed) = (BTreeMap::new(), BTreeMap::new());
    for call in
        old.calls.iter().chain(old.results.iter().map(|it| &it.0)).chain(old.subscriptions.iter().map(|it| &it.0))
    {
        if let Some(mark) = mark(call).filter(|_| !renamed.contains_key(call)) {
            let number = counts.entry((&call.0, mark.clone())).and_modify(|count| *count += 1).or_insert(0);
            renamed.insert(call, StoredCall(call.0.clone(), mark, *number));
        }
    }
    let call = |old: &StoredCall| renamed.get(old).unwrap_or(old).clone();

    // Only the first reading of each property and of each `find` was kept, for whichever statement asked.
    let answer = |(name, handle, sought, result): &(Name, u64, Option<Name>, Node)| {
        let argument = sought.clone().map_or(Value::Handle(*handle), Value::Text);
        (
            fingerprint(name, &[Some(argument.into())]),
            0,
            0,
            Answer([Some(Told::Value(result.value.clone())), None], u32::MAX),
        )
    };
    StoredLedger {
        random: old.random,
        calls: old.calls.iter().map(call).collect(),
        results: old.results.iter().map(|(old, result)| (call(old), result.clone())).collect(),
        answers: old.readings.iter().map(answer).chain(old.answers.iter().cloned()).collect(),
        subscriptions: old.subscriptions.iter().map(|(old, id)| (call(old), *id)).collect(),
        ..StoredLedger::default()
    }
}
