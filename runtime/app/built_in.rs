//! The mods inside the binary.

use include_dir::{Dir, include_dir};

static BASE: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods/base");
static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods/demo");
static SHIPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods/ships");

/// The shipped mods `base`, `demo` and `ships`, for [`Search::built_in`](sunder_content::Search::built_in).
pub fn built_in_mods() -> Vec<&'static Dir<'static>> {
    vec![&BASE, &DEMO, &SHIPS]
}
