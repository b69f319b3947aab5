//! Which mods a stored file was made with.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ModSet, Name};

/// One mod, as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModStamp {
    /// Its id.
    pub id: Name,
    /// Its version.
    pub version: Name,
    /// Of the paths and contents of its files, apart from `tests/`. A folder and its zip have the same.
    pub hash: u64,
}

/// How a mod differs between then and now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModChange {
    /// It was loaded, and is not.
    Missing(ModStamp),
    /// It is loaded, and was not.
    Added(ModStamp),
    /// Its version or its files are others.
    Changed {
        /// As it was.
        then: ModStamp,
        /// As it is.
        now: ModStamp,
    },
}

impl ModSet {
    /// Each mod's stamp, in load order. A mod's files are read the first time.
    pub fn stamps(&self) -> Vec<ModStamp> {
        let stamp = |own: &crate::Mod| ModStamp {
            id: own.id.clone(),
            version: own.manifest.version.to_string().into(),
            hash: own.hash(),
        };
        self.mods().iter().map(stamp).collect()
    }
}

impl ModStamp {
    /// The mods that differ: the missing and the changed in their old order, then the added.
    pub fn compare(then: &[ModStamp], now: &[ModStamp]) -> Vec<ModChange> {
        let [old, new] = [then, now].map(|list| list.iter().map(|own| (&own.id, own)).collect::<HashMap<_, _>>());
        let altered = then.iter().filter_map(|then| match new.get(&then.id) {
            None => Some(ModChange::Missing(then.clone())),
            Some(&now) => (now != then).then(|| ModChange::Changed { then: then.clone(), now: now.clone() }),
        });
        altered.chain(now.iter().filter(|now| !old.contains_key(&now.id)).cloned().map(ModChange::Added)).collect()
    }
}

impl ModChange {
    /// The mod's id.
    pub fn id(&self) -> &Name {
        let (Self::Missing(stamp) | Self::Added(stamp) | Self::Changed { now: stamp, .. }) = self;
        &stamp.id
    }
}

/// A sentence, such as "the mod `siege` 1.2.0 is missing".
impl fmt::Display for ModChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the mod `{}` ", self.id().escape_debug())?;
        match self {
            Self::Missing(then) => write!(f, "{} is missing", then.version.escape_debug()),
            Self::Added(now) => write!(f, "{} is new", now.version),
            Self::Changed { then, now } if then.version == now.version => write!(f, "{} has other files", now.version),
            Self::Changed { then, now } => write!(f, "was {} and is {}", then.version.escape_debug(), now.version),
        }
    }
}
