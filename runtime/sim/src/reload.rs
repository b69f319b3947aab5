//! Applying changed definitions to a running world.

use std::collections::BTreeMap;
use std::sync::Arc;

use sunder_content::{Catalog, Swatch};

use crate::{PartId, Sim};

impl Sim {
    /// Puts new definitions in force. Live parts take their new material, durability, effects and looks,
    /// and keep their shape, their bonds and their damage level.
    #[doc(hidden)]
    pub fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        // The old kind is kept beside the new one, so that its address cannot be reused meanwhile.
        let mut refreshed = BTreeMap::new();
        for id in self.living.values().copied().collect::<Vec<_>>() {
            let debris = self.bodies[id].is_debris();
            for member in self.bodies[id].members().collect::<Vec<PartId>>() {
                let part = &mut self.parts[member];
                let entry = refreshed.entry(Arc::as_ptr(&part.kind));
                let (old, new) =
                    entry.or_insert_with(|| (part.kind.clone(), catalog.refresh(&part.kind).map(Arc::new)));
                let Some(new) = new else { continue };
                part.kg *= new.natural_mass() / old.natural_mass();
                part.kind = new.clone();
                part.change_voxels(|solid| solid.refresh(&catalog, Swatch::of(new)));
                if !debris {
                    let before = part.own_pool();
                    part.durability = new.durability.clone();
                    part.wear *= match (before, part.own_pool()) {
                        (Some(before), Some(after)) => after / before,
                        (None, None) => 1.0,
                        _ => 0.0,
                    };
                }
            }
            let chunks = self.collider_chunks(&self.bodies[id]) as u32;
            let (body, parts) = (&mut self.bodies[id], &self.parts);
            let lost = body.pinned_health - body.structure.totals.pool;
            let whole = body.whole.clone();
            body.reshape(|structure| structure.recount(parts));
            body.whole = whole;
            body.structure.stale_chunks = (0..chunks).collect();
            body.pinned_health = body.structure.totals.pool + lost;
            self.mark_dirty(id, |stale| stale.shape = true);
        }
        self.catalog = catalog;
        self.restart_loads();
    }
}
