//! Rewriting a script so that a save can look into its closures. No line moves.
//!
//! Luau cannot make a closure from outside, nor have two share a variable. So there are two changes:
//!
//! - Each function begins by testing its first argument. Given the [`probe`], it does nothing but return its script's
//!   key, its own number and the values that it has captured.
//! - A local that is both captured and assigned is boxed: `n` becomes `n.n`, in a table that its closures share.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sunder_content::Name;

use super::scopes::{Local, Scopes};

/// A word that no script can know, so that one mod cannot look into the functions that another provides.
pub fn probe() -> &'static str {
    static PROBE: LazyLock<String> = LazyLock::new(|| format!("_{:016x}", RandomState::new().hash_one(0)));
    &PROBE
}

/// One function as it is written.
pub struct Prototype {
    /// From its `(` to the end of its `end`, in bytes of the file.
    pub text: Range<usize>,
    pub is_method: bool,
    /// In the order in which it returns them to the probe.
    pub captures: Vec<Capture>,
}

/// A local that a function uses from outside.
#[derive(Clone, Serialize, Deserialize)]
pub struct Capture {
    pub name: Name,
    pub is_boxed: bool,
    /// For a local that is outside every block of its file, how many of those with its name come before it.
    #[serde(skip)]
    pub outermost: Option<u32>,
    /// Where it is declared, in bytes of the file.
    #[serde(skip)]
    pub at: usize,
}

/// The new text, and each function in the order of its `(`.
///
/// `given` is for a function that is compiled apart from its file. It stands for the first locals of `text`, which
/// will be given values that are boxed already.
pub fn instrument(text: &str, scopes: &Scopes, key: u64, given: &[Capture]) -> (String, Vec<Prototype>) {
    let mut counts = std::collections::HashMap::new();
    let mut describe = |local: &Local| Capture {
        name: local.name.into(),
        at: local.ready_at,
        is_boxed: local.is_assigned && local.is_captured,
        outermost: local
            .is_outermost
            .then(|| *counts.entry(local.name.to_owned()).and_modify(|n| *n += 1).or_default()),
    };
    let own = scopes.locals.iter().skip(given.len());
    let locals: Vec<_> = given.iter().cloned().chain(own.map(&mut describe)).collect();

    // Of insertions at one place, the earlier in this list comes first.
    let (mut insertions, mut prototypes, probe) = (Vec::new(), Vec::new(), probe());
    let boxed = || scopes.locals.iter().enumerate().filter(|(index, _)| locals[*index].is_boxed);
    for (_, Local { name, uses, .. }) in boxed() {
        insertions.extend(uses.iter().map(|&at| (at, format!(".{name}"))));
    }
    for (number, function) in scopes.functions.iter().enumerate() {
        let captures: Vec<_> = function.captures.iter().map(|&index| locals[index].clone()).collect();
        let names = captures.iter().map(|capture| &*capture.name).collect::<Vec<_>>().join(",");
        if function.first_parameter.is_none() {
            insertions.push((function.text.start + 1, probe.into()));
        }
        let first = function.first_parameter.unwrap_or(probe);
        insertions
            .push((function.body_at, format!(" if ({first})=='{probe}' then return {key},{number},{{{names}}} end ")));
        prototypes.push(Prototype { text: function.text.clone(), is_method: function.is_method, captures });
    }
    for (_, Local { name, ready_at, .. }) in boxed().filter(|(index, _)| *index >= given.len()) {
        insertions.push((*ready_at, format!(" {name}={{{name}={name}}} ")));
    }
    insertions.sort_by_key(|(at, _)| *at);

    let (mut rewritten, mut copied) = (String::with_capacity(2 * text.len()), 0);
    for (at, insertion) in insertions {
        rewritten.extend([&text[copied..at], &insertion]);
        copied = at;
    }
    rewritten.push_str(&text[copied..]);
    (rewritten, prototypes)
}
