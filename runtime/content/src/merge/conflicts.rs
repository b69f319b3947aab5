//! Where one mod overrides another that it does not depend on, so that load order alone decides.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::edit::{Applied, Edit};
use super::{Definition, Definitions, Entry};
use crate::{Diagnostic, Kind, ModSet, Name, Origin};

/// Overrides listed for one pair of mods; the rest are counted.
const MAX_LISTED: usize = 20;

#[derive(Debug)]
pub(super) struct Override {
    kind: Kind,
    id: Name,
    deed: Deed,
    by: Origin,
    of: Origin,
}

#[derive(Clone, Debug)]
enum Deed {
    Replaces,
    Removes,
    /// A replacement or a removal threw away a patch to this path.
    Discards(Name),
    Overwrites(Name),
}

impl Override {
    /// One for the declaration that `by` does away with, and one for each other mod that patched it.
    pub fn of_whole(entry: &Entry, by: &Origin, is_removal: bool) -> Vec<Self> {
        let Definition { kind, id, origin, .. } = &entry.declared;
        let mut mods = HashSet::from([&origin.file.mod_id, &by.file.mod_id]);
        let patches = entry.edits.iter().filter_map(|edit| Some((Deed::Discards(edit.path.clone()), edit.origin()?)));
        std::iter::once((if is_removal { Deed::Removes } else { Deed::Replaces }, origin))
            .chain(patches.filter(|(_, of)| mods.insert(&of.file.mod_id)))
            .map(|(deed, of)| Self { kind: *kind, id: id.clone(), deed, by: by.clone(), of: of.clone() })
            .collect()
    }

    /// One for each other mod that wrote any of what `edit` displaced.
    pub fn of_field(entry: &Entry, edit: &Edit, applied: &Applied) -> Vec<Self> {
        let Definition { kind, id, origin, .. } = &entry.declared;
        // What a mod's own definition inherits is that mod's to change.
        let Some(by) = edit.origin().filter(|by| entry.parent.is_none() || by.file.mod_id != origin.file.mod_id) else {
            return Vec::new();
        };
        let mut writers = BTreeMap::new();
        for node in &applied.displaced {
            node.walk(&mut |node| {
                if let Some(of) = node.origin.as_ref().filter(|of| of.file.mod_id != by.file.mod_id) {
                    writers.entry(of.file.mod_id.clone()).or_insert_with(|| of.clone());
                }
            });
        }
        let deed = Deed::Overwrites(edit.path.clone());
        writers
            .into_values()
            .map(|of| Self { kind: *kind, id: id.clone(), deed: deed.clone(), by: by.of_key(), of })
            .collect()
    }

    fn warning(&self) -> Diagnostic {
        let Self { kind, id, deed, by, of } = self;
        let (winner, loser) = (&by.file.mod_id, &of.file.mod_id);
        let deed = match deed {
            Deed::Replaces => "overrides".to_owned(),
            Deed::Removes => "removes".to_owned(),
            Deed::Discards(path) => format!("overrides the patch to `{path}` of"),
            Deed::Overwrites(path) => format!("overrides `{path}` of"),
        };
        Diagnostic::warning(format!("`{winner}` {deed} the {kind} `{id}` from `{loser}`, which it does not depend on"))
            .at(Some(by))
            .help(format!("if that is meant, add \"{loser}\" to `depends` or `optional` in mod.ron"))
            .note(format!("`{loser}` wrote it at {of}"))
    }

    /// The warning for an id that one mod's RON declares twice.
    fn repetition(&self) -> Option<Diagnostic> {
        let Self { kind, id, deed, by, of } = self;
        (matches!(deed, Deed::Replaces) && !by.span.is_empty() && !of.span.is_empty()).then(|| {
            Diagnostic::warning(format!("`{}` declares the {kind} `{id}` twice, and this one wins", by.file.mod_id))
                .at(Some(by))
                .help("remove one, or give it another id")
                .note(format!("the other is at {of}"))
        })
    }
}

impl Definitions {
    /// Warnings for `check`: each place where a mod overrides a definition or a field of a mod that it does not depend
    /// on, directly or through others, and each id that a mod declares twice.
    pub fn conflicts(&self, mods: &ModSet) -> Vec<Diagnostic> {
        let mut known = HashMap::new();
        let mut counts = BTreeMap::new();
        let mut warnings = Vec::new();
        for case in &self.overrides {
            let (winner, loser) = (&case.by.file.mod_id, &case.of.file.mod_id);
            let warning = if winner == loser {
                case.repetition()
            } else {
                (!*known.entry((winner, loser)).or_insert_with(|| depends(mods, winner, loser))).then(|| case.warning())
            };
            let Some(warning) = warning else { continue };
            let count = counts.entry((winner, loser)).or_insert(0);
            *count += 1;
            warnings.extend((*count <= MAX_LISTED).then_some(warning));
        }
        for ((winner, loser), count) in counts.into_iter().filter(|(_, count)| *count > MAX_LISTED) {
            let more = count - MAX_LISTED;
            warnings.push(Diagnostic::warning(format!("`{winner}` overrides `{loser}` in {more} more places")));
        }
        warnings
    }
}

fn depends(mods: &ModSet, from: &Name, on: &str) -> bool {
    let (mut pending, mut seen) = (vec![from], HashSet::new());
    while let Some(next) = pending.pop() {
        let Some(next) = mods.get(next) else { continue };
        if next.sees(on) {
            return true;
        }
        pending.extend(next.dependencies().iter().filter(|id| seen.insert(*id)));
    }
    false
}
