//! What a session starts from: a scenario, or a save.

use std::path::Path;
use std::sync::Arc;

use sunder_content::{Catalog, Diagnostic, Kind, Loaded, ModChange, Scenario, Search, Setting, Value, suggest};
use sunder_script::{LuaData, Save};

use crate::{Notice, plain};

/// Mods that one error names.
const MAX_NAMED: usize = 20;

/// All that it takes to start, and to start again.
#[derive(Clone)]
pub struct Setup {
    /// The mods, merged.
    pub loaded: Loaded,
    /// With none, the world starts empty.
    pub scenario: Option<Arc<Scenario>>,
    /// Seeds every break and every mod's random numbers.
    pub seed: u64,
    /// The bytes of a save to begin from.
    pub save: Option<Arc<[u8]>>,
}

/// Why a save cannot be opened.
#[derive(Debug)]
pub struct Refusal {
    /// At least one is an error.
    pub problems: Vec<Diagnostic>,
    /// Whether the [`Search`] itself is at fault.
    pub wrong_usage: bool,
}

impl From<Diagnostic> for Refusal {
    fn from(problem: Diagnostic) -> Refusal {
        Refusal { problems: vec![problem], wrong_usage: false }
    }
}

/// The scenario `id`, or an error that suggests the nearest.
pub fn find_scenario<'a>(catalog: &'a Catalog, id: &str) -> Result<&'a Arc<Scenario>, Diagnostic> {
    catalog.scenario(id).ok_or_else(|| {
        let nearest = suggest(id, catalog.scenarios().map(|scenario| &scenario.id));
        Diagnostic::error(format!("there is no scenario `{id}`"))
            .help(nearest.unwrap_or_else(|| "`sunder list scenario` shows them".into()))
    })
}

/// Loads what `search` finds now, for the game that `earlier` was loaded for.
pub(crate) fn load_again(earlier: &Loaded, search: &Search) -> Loaded {
    sunder_content::load_for(earlier.mods.game().clone(), search, &mut LuaData, &|_| {})
}

impl Setup {
    /// The scenario `id` from its beginning, or with none an empty world.
    pub fn new(loaded: Loaded, id: Option<&str>, seed: u64) -> Result<Setup, Diagnostic> {
        let scenario = id.map(|id| find_scenario(&loaded.catalog, id).cloned()).transpose()?;
        Ok(Setup { loaded, scenario, seed, save: None })
    }

    /// The id of its scenario; empty if it has none.
    pub fn scenario_id(&self) -> &str {
        self.scenario.as_ref().map_or("", |scenario| &scenario.id)
    }

    /// What it takes to go on from the save at `path`, with the mods that `found` has. They are loaded again if the save
    /// has other settings, apart from those that the search gives.
    pub fn from_save(path: &Path, found: Loaded, notices: &mut Vec<Notice>) -> Result<Setup, Refusal> {
        let name = |it: Diagnostic| Diagnostic { message: format!("`{}`: {}", path.display(), it.message), ..it };
        let (save, bytes): (Save, _) = Save::FORMAT.read_with_bytes(path)?;
        let (mut search, waived) = (Search::clone(&found.search), found.search.disabled.clone());
        let kept = settings_of(&save, &found, notices);
        // A mod of the save's may be disabled though it is nowhere to be found.
        let is_found = |id: &str| found.mods.disabled().iter().any(|off| &*off.id == id);
        search.disabled.retain(|id| is_found(id) || save.mods.iter().all(|own| *own.id != **id));
        let is_in_force = !found.failed() && kept.is_empty();
        search.settings.extend(kept);
        let loaded = if is_in_force { found } else { load_again(&found, &search) };
        if loaded.failed() {
            return Err(Refusal { problems: loaded.diagnostics, wrong_usage: loaded.wrong_usage });
        }
        notices.extend(loaded.diagnostics.iter().cloned().map(Notice::Problem));

        // A mod that is missing is an error, unless it is meant to be.
        let mut missing = Vec::new();
        for change in loaded.mods.changes_since(&save.mods) {
            let id = plain(change.id());
            if matches!(change, ModChange::Missing(_)) && !waived.contains(&id) {
                let help = format!("load it, as with `--mods PATH`; or go on without it, with `--disable {id}`");
                missing.push(name(Diagnostic::error(change.to_string()).help(help)));
            } else {
                notices.push(Notice::News(format!("since the save, {change}")));
            }
        }
        if !missing.is_empty() {
            return Err(Refusal { problems: missing.into_iter().take(MAX_NAMED).collect(), wrong_usage: false });
        }
        let setup = Setup::new(loaded, save.scenario.as_deref().map(plain).as_deref(), save.seed).map_err(name)?;
        Ok(Setup { save: Some(bytes.into()), ..setup })
    }
}

/// The settings that the save has other values for, and that the mods still allow, as they would be typed.
fn settings_of(save: &Save, loaded: &Loaded, notices: &mut Vec<Notice>) -> Vec<(String, String)> {
    let mut kept = Vec::new();
    for (owner, id, value) in &save.settings {
        let key = format!("{owner}.{id}");
        let is_typed = loaded.search.settings.iter().any(|(typed, _)| *typed == key);
        if is_typed || loaded.settings.get(owner, id).is_none_or(|now| now == value) {
            continue;
        }
        let setting = loaded.definitions.get(Kind::Setting, &key).and_then(|it| Setting::read(&it.node).ok());
        match value {
            _ if !setting.is_some_and(|setting| setting.allows(value)) => {
                let message = format!("the setting `{key}` can no longer be as it was in the save");
                notices.push(Notice::Problem(Diagnostic::warning(message)));
            }
            Value::Text(text) => kept.push((key, text.to_string())),
            other => kept.push((key, other.to_string())),
        }
    }
    kept
}
