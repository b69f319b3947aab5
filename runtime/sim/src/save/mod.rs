//! A world as plain data, and back.
//!
//! Each row declares what is stored of it with [`stored!`], which names every field, so a new one does not compile
//! until it is stored or said to be rebuilt. Nothing that is read is trusted: each value is checked as it is restored,
//! and `check` then holds the rows against one another.

mod check;
mod rows;
mod shared;
mod storable;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sunder_content::{Catalog, Diagnostic, Overrides, StoredKind};
use sunder_core::StoredShape;

pub(crate) use shared::{Packer, Unpacker};
pub(crate) use storable::{Restored, Storable, require, stored};

use crate::structure::Structure;
use crate::{Scope, Sim};

/// The state of a [`Sim`], apart from what it can work out again.
#[derive(Serialize, Deserialize)]
pub struct StoredSim {
    shapes: Vec<StoredShape>,
    /// Each with the number of its shape.
    kinds: Vec<(u32, StoredKind)>,
    /// For each slot of a part, the slots of its bonds in their order.
    links: Vec<Vec<u32>>,
    rows: rows::StoredRows,
}

impl Sim {
    /// Its state between two ticks.
    #[doc(hidden)]
    pub fn to_stored(&self) -> StoredSim {
        let mut packer = Packer::default();
        let rows = Storable::to_stored(self, &mut packer);
        let last = self.parts.iter().last().map_or(0, |(id, _)| id.index + 1);
        let links = (0..last).map(|slot| self.graph.neighbours(slot).iter().map(|link| link.edge).collect()).collect();
        StoredSim { shapes: packer.shapes, kinds: packer.kinds, links, rows }
    }

    /// The world that was stored, with a warning for each definition that it names and `catalog` lacks; or what makes
    /// no sense in it. If definitions have changed since, follow it with [`Sim::set_catalog`].
    #[doc(hidden)]
    pub fn restore(stored: StoredSim, catalog: &Arc<Catalog>) -> Result<(Sim, Vec<Diagnostic>), String> {
        let StoredSim { shapes, kinds, links, rows } = stored;
        let mut unpacker = Unpacker::new(catalog, rows.tick(), shapes, kinds)?;
        let mut sim = <Sim as Storable>::restore(rows, &mut unpacker)?;
        sim.catalog = catalog.clone();
        sim.check_rows()?;
        sim.relink(links)?;
        sim.rebuild()?;
        Ok((sim, unpacker.warnings))
    }

    /// Works out all that follows from the rows, and has avian hear of each of them.
    fn rebuild(&mut self) -> Restored<()> {
        self.set(Scope::World, &Overrides::default()).map_err(|problem| problem.message)?;
        let mut bodies: Vec<_> = self.bodies.iter().map(|(id, body)| (body.serial, id)).collect();
        bodies.sort_unstable();
        let listed: BTreeSet<_> = self.stale_bodies.iter().copied().collect();
        // A game's own bodies were guests in the saved world, and get new rows in this one.
        let pending: BTreeSet<_> = self.pending_removals.iter().map(|&(_, handle)| handle).collect();
        for &(_, id) in bodies.iter().filter(|(_, id)| !pending.contains(&(*id).into())) {
            if !self.alive(id) {
                self.defer_removal(id);
            }
        }
        for (serial, id) in bodies {
            let body = &mut self.bodies[id];
            let members: Vec<_> = body.members().collect();
            body.structure = Structure::new(&members, &mut self.parts);
            if !body.alive {
                continue;
            }
            let matter = body.structure.totals.mass;
            let is_matter = matter.kg() > 0.0 && matter.kg().is_finite() && matter.inertia().is_finite();
            require(is_matter && body.structure.totals.parts > 0, "a body has no matter")?;
            require(self.living.insert(serial, id).is_none(), "two bodies have one birth")?;
            self.named.extend(body.name.clone().map(|name| ((name, serial), id)));
            self.pieces.extend(body.debris.map(|debris| (debris.expires, id)));
            self.solids.extend(members.into_iter().filter(|&part| self.parts[part].voxels.is_some()));
            // Not through `mark_dirty`, which would stir rubble up.
            if !listed.contains(&id) {
                self.stale_bodies.push(id);
            }
            // A free body counts as an arrival, so a heap that is past the limits is thinned before avian sees it.
            let body = &mut self.bodies[id];
            (body.stale.velocity, body.stale.shape) = (true, body.stale.shape || !body.is_held());
            self.reindex(id);
        }
        self.check_governor()?;
        self.restart_loads();
        self.stale_joints = self.joints().map(|(id, _)| id).collect();
        self.release_keys();
        Ok(())
    }
}
