//! What the rigid-body step and the stress system carry from tick to tick, in a save.
//!
//! With it a loaded run goes on exactly as the saved one would have. It is theirs alone and changes with them, so it has a
//! version of its own. A save without it, or with another version, loses nothing that a player made: everything wakes, and
//! stresses are worked out again.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sunder_world::save::Restored;

use super::Sim;
use crate::motion::Motion;

/// Raise it with any change to what `motion` or `stress` stores here.
const VERSION: u32 = 2;

/// The version, and MessagePack with no names in it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSolvers(u32, ByteBuf);

pub(super) fn store(sim: &Sim) -> StoredSolvers {
    let bytes = sim.stress.with_stored(|stress| rmp_serde::to_vec(&(sim.motion.to_stored(), stress)));
    StoredSolvers(VERSION, bytes.expect("plain data can be written").into())
}

pub(super) fn resume(sim: &mut Sim, stored: Option<StoredSolvers>) -> Restored<()> {
    let Some(StoredSolvers(VERSION, bytes)) = stored else {
        sim.stress.restart(&sim.world);
        return Ok(());
    };
    let (motion, stress) = rmp_serde::from_slice(&bytes).map_err(|why| format!("solvers: {why}"))?;
    sim.motion = Motion::restore(motion, &sim.world)?;
    sim.stress.resume(stress, &sim.world)
}
