//! A save is refused, or its world runs and can be saved again.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sunder_content::Loaded;
use sunder_fuzz::{contained, load, mutate};
use sunder_script::Save;
use sunder_sim::{Backend, Simulation};

static MODS: LazyLock<Loaded> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let loaded = load(vec![root.join("mods"), root.join("tests/e2e/fixtures/save-1/kept")]);
    assert!(!loaded.failed());
    loaded
});

fuzz_target!(|input: &[u8]| {
    let Ok(save) = Save::FORMAT.decode::<Save>(&contained(Save::FORMAT, input)) else { return };
    let Ok((sim, host)) = save.restore(&MODS.catalog, &MODS.settings) else { return };
    let mut world = Simulation::default();
    world.replace(sim, host.clone());
    (0..2).for_each(|_| world.tick());
    let _ = Save::of(world.sim_mut(), &host);
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| { mutate(Save::FORMAT, data, size, most, seed) });
