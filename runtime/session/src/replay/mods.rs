//! Loading the mods and settings that a take was recorded with, and telling what is no longer so.

use std::collections::BTreeMap;

use sunder_content::{Diagnostic, Loaded, ModChange, Search};
use sunder_sim::recording::Start;

use crate::setup::load_again;
use crate::{Notice, Setup, plain};

/// What a take is played with.
#[derive(Clone)]
pub struct RecordedMods {
    setup: Setup,
    /// A sentence for each difference from the recording.
    pub changes: Vec<String>,
}

impl RecordedMods {
    /// Mods that the recording lacks are left out, unless `with_new` or another mod has come to need them.
    pub fn load(
        found: &Loaded,
        start: &Start,
        with_new: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<RecordedMods, Vec<Diagnostic>> {
        if found.wrong_usage {
            return Err(found.diagnostics.clone());
        }
        let mut search = Search::clone(&found.search);
        let present: BTreeMap<_, _> = Start::typed(&found.settings).into_iter().collect();
        let is_stale = |(id, value): &&(String, String)| {
            present.get(id).is_some_and(|now| now != value) && search.settings.iter().all(|(typed, _)| typed != id)
        };
        let recorded: Vec<_> = start.settings.iter().filter(is_stale).cloned().collect();
        let mut loaded = if recorded.is_empty() {
            found.clone()
        } else {
            search.settings.extend(recorded);
            load_again(found, &search)
        };
        if loaded.wrong_usage {
            // A setting that can no longer be as it was keeps its present value, and is named among the changes.
            let is_refused = |id: &str| loaded.diagnostics.iter().any(|it| it.message.starts_with(&format!("`{id}`")));
            search.settings.retain(|(id, _)| !is_refused(id));
            loaded = load_again(found, &search);
        }
        let is_new = |id: &str| start.mods.iter().all(|then| *then.id != *id);
        let new: Vec<_> = loaded.mods.mods().iter().map(|own| own.id.to_string()).filter(|id| is_new(id)).collect();
        if !with_new && !new.is_empty() {
            search.settings.retain(|(id, _)| id.split_once('.').is_none_or(|(owner, _)| !is_new(owner)));
            search.disabled.extend(new.iter().cloned());
            if let Some(without) = Some(load_again(found, &search)).filter(|without| !without.failed()) {
                notices.push(Notice::News(format!("left out, as the recording lacks them: `{}`", new.join("`, `"))));
                loaded = without;
            }
        }
        RecordedMods::of(loaded, start, notices)
    }

    fn of(loaded: Loaded, start: &Start, notices: &mut Vec<Notice>) -> Result<RecordedMods, Vec<Diagnostic>> {
        let changes = changes(&loaded, start);
        let with_changes = |problem| changes.iter().cloned().fold(problem, Diagnostic::note);
        if loaded.failed() {
            let problem = with_changes(Diagnostic::error("the recording cannot be played with these mods"));
            return Err(loaded.diagnostics.into_iter().chain([problem]).collect());
        }
        let Ok(setup) = Setup::new(loaded, Some(&*start.scenario).filter(|id| !id.is_empty()), 0) else {
            let message = format!("there is no scenario `{}` to replay", start.scenario.escape_debug());
            return Err(vec![with_changes(Diagnostic::error(message).help("give the run's mods with `--mods PATH`"))]);
        };
        let warning =
            (!changes.is_empty()).then(|| with_changes(Diagnostic::warning("the mods are not as they were recorded")));
        notices.extend(setup.loaded.diagnostics.iter().cloned().chain(warning).map(Notice::Problem));
        Ok(RecordedMods { setup, changes })
    }

    /// The setup of a take that was recorded with these mods.
    pub fn setup(&self, start: &Start) -> Setup {
        Setup { seed: start.seed, save: start.save.as_ref().map(|bytes| bytes[..].into()), ..self.setup.clone() }
    }
}

fn changes(loaded: &Loaded, start: &Start) -> Vec<String> {
    let mut changes: Vec<_> = loaded.mods.changes_since(&start.mods).iter().map(ModChange::to_string).collect();
    if changes.is_empty() && !loaded.mods.mods().iter().map(|now| &now.id).eq(start.mods.iter().map(|then| &then.id)) {
        let ids: Vec<_> = start.mods.iter().map(|then| plain(&then.id)).collect();
        changes.push(format!("the mods load in another order than {}", ids.join(", ")));
    }
    let present: BTreeMap<_, _> = Start::typed(&loaded.settings).into_iter().collect();
    for (id, then) in &start.settings {
        let now = present.get(id).filter(|now| *now != then);
        changes.extend(now.map(|now| plain(&format!("the setting `{id}` was {then} and is {now}"))));
    }
    changes
}
