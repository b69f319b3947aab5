//! A save: the world, the mods' state, and what they were made with.

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sunder_content::{Catalog, Diagnostic, Format, ModChange, ModStamp, Name, Settings, Value};
use sunder_sim::{Sim, Simulation, StoredSim};

use crate::host::{Host, StoredHost};

/// All that it takes to go on with a run.
#[derive(Serialize, Deserialize)]
pub struct Save {
    /// The id of the scenario, if there was one.
    pub scenario: Option<Name>,
    /// The mods, in load order.
    pub mods: Vec<ModStamp>,
    /// The mod, the id and the value of each setting.
    pub settings: Vec<(Name, Name, Value)>,
    /// The run's seed, which the world holds too.
    pub seed: u64,
    world: StoredSim,
    scripts: StoredHost,
}

impl Save {
    /// Reads and writes saves. [`Format::decode`] and then [`Save::restore`] are the whole reader.
    pub const FORMAT: Format = Format { kind: "save", version: 1 };

    /// The state between two ticks, with a warning for what cannot be kept. It changes nothing.
    pub fn of(sim: &Sim, host: &Host) -> Result<(Save, Vec<Diagnostic>), Diagnostic> {
        let (scripts, warnings) = host.stow()?;
        let scenario = host.scenario.borrow().as_ref().map(|scenario| scenario.id.clone());
        let settings = host.settings.borrow();
        let settings = settings.iter().map(|(owner, id, value)| (owner.into(), id.into(), value.clone())).collect();
        let mods = sim.catalog().mods().stamps();
        Ok((Save { scenario, mods, settings, seed: sim.seed(), world: sim.stow(), scripts }, warnings))
    }

    /// Goes on under these mods, whichever they are. Warnings and script errors come from [`Host::take_problems`].
    pub fn restore(
        self,
        catalog: &Arc<Catalog>,
        settings: &Arc<Settings>,
    ) -> Result<(Simulation, Rc<Host>), Diagnostic> {
        let changes = self.changes(catalog, settings);
        let scenario = self.scenario.and_then(|id| catalog.scenario(&id));
        let damaged = |why| Self::FORMAT.damaged(why);
        let (mut sim, warnings) = Sim::restore(self.world, catalog).map_err(damaged)?;
        if !changes.is_empty() {
            sim.set_catalog(catalog.clone());
        }
        let mut simulation = Simulation::of(sim);
        let host = Host::restore(simulation.sim_mut(), settings, scenario.map(|it| &**it), self.scripts, &changes);
        let host = host.map_err(damaged)?;
        warnings.into_iter().for_each(|warning| host.warn(warning));
        simulation.set_rules(host.clone());
        Ok((simulation, host))
    }

    /// A mod whose settings are others counts as changed.
    fn changes(&self, catalog: &Catalog, settings: &Settings) -> Vec<ModChange> {
        let now = catalog.mods().stamps();
        let mut changes = ModStamp::compare(&self.mods, &now);
        let differs = |own: &ModStamp| {
            self.settings.iter().any(|(owner, id, value)| *owner == own.id && settings.get(owner, id) != Some(value))
        };
        let reset: Vec<_> =
            now.into_iter().filter(|own| changes.iter().all(|it| *it.id() != own.id) && differs(own)).collect();
        changes.extend(reset.into_iter().map(|now| ModChange::Changed { then: now.clone(), now }));
        changes
    }
}
