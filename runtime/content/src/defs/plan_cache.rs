//! Decompositions on disk, named by their content. A cache that is missing, damaged or read-only only costs time.

use std::fs;
use std::io::Read;
use std::path::Path;

use sunder_core::model::Plan;

/// Far above any real plan.
const MAX_BYTES: u64 = 16 << 20;

/// The plan stored in `folder` for `key`; else the one that `make` gives, which is then stored.
pub(super) fn get_or_make(folder: Option<&Path>, key: u128, make: impl FnOnce() -> Plan) -> Plan {
    let Some(folder) = folder.map(|folder| folder.join("shapes")) else { return make() };
    let path = folder.join(format!("{key:032x}.cells"));
    read(&path).and_then(|bytes| Plan::from_bytes(&bytes, key)).unwrap_or_else(|| {
        let plan = make();
        let _ = crate::write_atomically(&path, &plan.to_bytes(key));
        plan
    })
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    path.is_file().then(|| fs::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes))?.ok()?;
    Some(bytes)
}
