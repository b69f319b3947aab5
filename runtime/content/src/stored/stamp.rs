//! Which mods a stored file was made with.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Mod, ModSet, Name};

/// One mod, as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModStamp {
    /// Its id.
    pub id: Name,
    /// Its version.
    pub version: Name,
    /// Of the paths and contents of the files that it can load, apart from `tests/`. A folder and its zip have the same.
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
        self.mods().iter().map(stamp).collect()
    }

    /// Whether a mod is loaded, and has the version and the files that it had.
    pub fn is_as_stamped(&self, then: &ModStamp) -> bool {
        let own = self.get(&then.id).filter(|own| own.manifest.version.to_string() == *then.version);
        own.is_some_and(|own| own.hash() == then.hash || own.hash_of_all() == then.hash)
    }

    /// The mods that differ: the missing and the changed in their old order, then the added.
    pub fn changes_since(&self, then: &[ModStamp]) -> Vec<ModChange> {
        let altered = then.iter().filter(|then| !self.is_as_stamped(then)).map(|then| match self.get(&then.id) {
            None => ModChange::Missing(then.clone()),
            Some(now) => ModChange::Changed { then: then.clone(), now: stamp(now) },
        });
        let old: HashSet<_> = then.iter().map(|then| &then.id).collect();
        altered
            .chain(self.mods().iter().filter(|now| !old.contains(&now.id)).map(stamp).map(ModChange::Added))
            .collect()
    }
}

fn stamp(own: &Mod) -> ModStamp {
    ModStamp { id: own.id.clone(), version: own.manifest.version.to_string().into(), hash: own.hash() }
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
