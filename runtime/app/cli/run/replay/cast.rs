//! Loading the mods and settings that a take was recorded with, and telling what is no longer so.

use std::collections::BTreeMap;

use sunder_content::{Diagnostic, Loaded, ModChange, Search};
use sunder_sim::recording::Start;

use super::super::play::Setup;
use crate::cli::output;

/// What a take is played with.
#[derive(Clone)]
pub struct Cast {
    pub setup: Setup,
    /// A sentence for each difference from the recording.
    pub changes: Vec<String>,
}

impl Cast {
    /// Mods that the recording lacks are left out, unless `with_new` or another mod has come to need them.
    pub fn load(search: &Search, start: &Start, with_new: bool) -> Result<Cast, Vec<Diagnostic>> {
        let found = sunder::load(search);
        if found.wrong_usage {
            return Err(found.diagnostics);
        }
        let mut search = search.clone();
        let present: BTreeMap<_, _> = Start::typed(&found.settings).into_iter().collect();
        let is_stale = |(id, value): &&(String, String)| {
            present.get(id).is_some_and(|now| now != value) && search.settings.iter().all(|(typed, _)| typed != id)
        };
        let recorded: Vec<_> = start.settings.iter().filter(is_stale).cloned().collect();
        let mut loaded = if recorded.is_empty() {
            found
        } else {
            search.settings.extend(recorded);
            sunder::load(&search)
        };
        if loaded.wrong_usage {
            // A setting that can no longer be as it was keeps its present value, and is named among the changes.
            let is_refused = |id: &str| loaded.diagnostics.iter().any(|it| it.message.starts_with(&format!("`{id}`")));
            search.settings.retain(|(id, _)| !is_refused(id));
            loaded = sunder::load(&search);
        }
        let is_new = |id: &str| start.mods.iter().all(|then| *then.id != *id);
        let new: Vec<_> = loaded.mods.mods().iter().map(|own| own.id.to_string()).filter(|id| is_new(id)).collect();
        if !with_new && !new.is_empty() {
            search.settings.retain(|(id, _)| id.split_once('.').is_none_or(|(owner, _)| !is_new(owner)));
            search.disabled.extend(new.iter().cloned());
            if let Some(without) = Some(sunder::load(&search)).filter(|without| !without.failed()) {
                output::log(format_args!("left out, as the recording lacks them: `{}`", new.join("`, `")));
                loaded = without;
            }
        }
        Cast::of(loaded, start)
    }

    fn of(loaded: Loaded, start: &Start) -> Result<Cast, Vec<Diagnostic>> {
        let changes = changes(&loaded, start);
        let with_changes = |problem| changes.iter().cloned().fold(problem, Diagnostic::note);
        if loaded.failed() {
            let problem = with_changes(Diagnostic::error("the recording cannot be played with these mods"));
            return Err(loaded.diagnostics.into_iter().chain([problem]).collect());
        }
        let Some(scenario) = loaded.catalog.scenario(&start.scenario).cloned() else {
            let message = format!("there is no scenario `{}` to replay", start.scenario.escape_debug());
            return Err(vec![with_changes(Diagnostic::error(message).help("give the run's mods with `--mods PATH`"))]);
        };
        output::show(&loaded.diagnostics);
        if !changes.is_empty() {
            output::show(&[with_changes(Diagnostic::warning("the mods are not as they were recorded"))]);
        }
        let (catalog, settings) = (loaded.catalog, loaded.settings);
        Ok(Cast { setup: Setup { catalog, settings, scenario, seed: 0, profile: false, save: None }, changes })
    }

    /// The setup of a take that has this cast.
    pub fn setup(&self, start: &Start) -> Setup {
        Setup { seed: start.seed, save: start.save.as_ref().map(|bytes| bytes[..].into()), ..self.setup.clone() }
    }
}

fn changes(loaded: &Loaded, start: &Start) -> Vec<String> {
    let mut changes: Vec<_> = loaded.mods.changes_since(&start.mods).iter().map(ModChange::to_string).collect();
    if changes.is_empty() && !loaded.mods.mods().iter().map(|now| &now.id).eq(start.mods.iter().map(|then| &then.id)) {
        let ids: Vec<_> = start.mods.iter().map(|then| output::plain(&then.id)).collect();
        changes.push(format!("the mods load in another order than {}", ids.join(", ")));
    }
    let present: BTreeMap<_, _> = Start::typed(&loaded.settings).into_iter().collect();
    for (id, then) in &start.settings {
        let now = present.get(id).filter(|now| *now != then);
        changes.extend(now.map(|now| output::plain(&format!("the setting `{id}` was {then} and is {now}"))));
    }
    changes
}
