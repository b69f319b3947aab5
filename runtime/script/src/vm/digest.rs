//! A hash of `sunder.storage` that depends on no address and on no order of insertion.

use std::collections::{HashMap, VecDeque};

use mlua::{Table, Value};
use sunder_core::rng::{hash, mix};

use super::{Vm, bits_of};

impl Vm {
    /// `None` while the storage is empty, so that it does not matter whether a mod has a VM yet.
    pub fn digest(&self) -> Option<u64> {
        self.digest_of(self.api.raw_get("storage").ok()?)
    }

    /// The same of any value.
    pub fn digest_of(&self, value: Value) -> Option<u64> {
        let Value::Table(root) = value else { return Some(plain(&value)) };
        if root.is_empty() {
            return None;
        }
        // Tables are numbered as they are met, breadth first in the order of their keys, which also ends cycles.
        let mut numbers = HashMap::from([(root.to_pointer(), 0)]);
        let (mut pending, mut digest) = (VecDeque::from([root]), 0);
        while let Some(table) = pending.pop_front() {
            let (mut sum, mut inner) = (0u64, Vec::new());
            for (key, value) in table.pairs::<Value, Value>().map_while(Result::ok) {
                match value {
                    Value::Table(table) if !is_reference(&key) => inner.push((plain(&key), table)),
                    // Keys that are references have no order, so they are only looked into one level deep.
                    _ => sum = sum.wrapping_add(mix(shallow(&key), shallow(&value))),
                }
            }
            inner.sort_by_key(|(key, _)| *key);
            digest = mix(digest, sum);
            for (key, table) in inner {
                let next = numbers.len() as u64;
                let number = *numbers.entry(table.to_pointer()).or_insert(next);
                digest = mix(mix(digest, key), number);
                pending.extend((number == next).then_some(table));
            }
        }
        Some(digest)
    }
}

fn is_reference(value: &Value) -> bool {
    matches!(value, Value::Table(_) | Value::Function(_) | Value::Thread(_) | Value::Buffer(_))
}

fn shallow(value: &Value) -> u64 {
    let entries = |table: &Table| {
        let pairs = table.pairs::<Value, Value>().map_while(Result::ok);
        pairs.fold(0u64, |sum, (key, value)| sum.wrapping_add(mix(plain(&key), plain(&value))))
    };
    mix(plain(value), value.as_table().map_or(0, entries))
}

fn plain(value: &Value) -> u64 {
    let number = |number: f64| mix(1, if number.is_nan() { u64::MAX } else { number.to_bits() });
    let bytes = |bytes: &[u8]| bytes.iter().fold(2, |digest, &byte| mix(digest, byte.into()));
    match value {
        Value::Integer(whole) => number(*whole as f64),
        Value::Number(real) => number(*real),
        Value::String(text) => bytes(&text.as_bytes()),
        Value::Boolean(flag) => mix(3, u64::from(*flag)),
        Value::Vector(v) => [v.x(), v.y(), v.z()].into_iter().map(|axis| number(axis.into())).fold(4, mix),
        Value::Buffer(buffer) => mix(5, bytes(&buffer.to_vec())),
        other => mix(hash(other.type_name()), bits_of(other).unwrap_or(0)),
    }
}
