//! `--save`, `--load` and the quick slot.

use std::path::{Path, PathBuf};

use sunder_content::{Diagnostic, Kind, Loaded, ModChange, Search, Setting, Value};
use sunder_script::Save;
use sunder_sim::Session;

use super::play::{Play, Setup};
use crate::cli::args::Run;
use crate::cli::{Stop, loading, output};

/// Mods that one error names.
const MAX_NAMED: usize = 20;

/// What it takes to go on from the save at `path`. `search` gains the save's settings, unless it gives others.
pub fn open(path: &Path, search: &mut Search) -> Result<Setup, Stop> {
    let name =
        |problem: Diagnostic| Diagnostic { message: format!("`{}`: {}", path.display(), problem.message), ..problem };
    let (save, bytes): (Save, _) = Save::FORMAT.read_with_bytes(path)?;
    let mut loaded = sunder::load(search);
    let (waived, kept) = (search.disabled.clone(), settings_of(&save, &loaded, search));
    // A mod of the save's may be disabled though it is nowhere to be found.
    let is_found = |id: &str| loaded.mods.disabled().iter().any(|off| &*off.id == id);
    search.disabled.retain(|id| is_found(id) || save.mods.iter().all(|own| *own.id != **id));
    if loaded.failed() || !kept.is_empty() {
        search.settings.extend(kept);
        loaded = loading::load(search)?;
    } else {
        output::show(&loaded.diagnostics);
    }
    check_mods(&save, &loaded, &waived).map_err(|problems| Stop::Failed(problems.into_iter().map(name).collect()))?;
    let Loaded { catalog, settings, .. } = loaded;
    let id = output::plain(save.scenario.as_deref().unwrap_or_default());
    let scenario = sunder::find_scenario(&catalog, &id).map_err(name)?.clone();
    Ok(Setup { catalog, settings, scenario, seed: save.seed, profile: false, save: Some(bytes.into()) })
}

/// Holds the command line against the save that it names.
pub fn agree(setup: Setup, args: &Run) -> Result<Setup, Stop> {
    if let Some(id) = args.scenario.as_ref().filter(|id| **id != *setup.scenario.id) {
        let problem = Diagnostic::error(format!("the save is of the scenario `{}`, not `{id}`", setup.scenario.id));
        return Err(Stop::usage(problem.help("leave the scenario out")));
    }
    if args.seed != 0 && args.seed != setup.seed {
        output::show(&[Diagnostic::warning(format!("`--seed` is passed over: the save goes on with {}", setup.seed))]);
    }
    Ok(Setup { profile: args.profile, ..setup })
}

/// A mod that is missing is an error, unless `--disable` says that it is meant to be.
fn check_mods(save: &Save, loaded: &Loaded, disabled: &[String]) -> Result<(), Vec<Diagnostic>> {
    let mut missing = Vec::new();
    for change in loaded.mods.changes_since(&save.mods) {
        let id = output::plain(change.id());
        if matches!(change, ModChange::Missing(_)) && !disabled.contains(&id) {
            let help = format!("load it, as with `--mods PATH`; or go on without it, with `--disable {id}`");
            missing.push(Diagnostic::error(change.to_string()).help(help));
        } else {
            output::log(format_args!("since the save, {change}"));
        }
    }
    missing.truncate(MAX_NAMED);
    if missing.is_empty() { Ok(()) } else { Err(missing) }
}

/// The settings that the save has other values for, and that the mods still allow, as they would be typed.
fn settings_of(save: &Save, loaded: &Loaded, search: &Search) -> Vec<(String, String)> {
    let mut kept = Vec::new();
    for (owner, id, value) in &save.settings {
        let key = format!("{owner}.{id}");
        let is_typed = search.settings.iter().any(|(typed, _)| *typed == key);
        if is_typed || loaded.settings.get(owner, id).is_none_or(|now| now == value) {
            continue;
        }
        let setting = loaded.catalog.definitions().get(Kind::Setting, &key).and_then(|it| Setting::read(&it.node).ok());
        match value {
            _ if !setting.is_some_and(|setting| setting.allows(value)) => {
                output::show(&[Diagnostic::warning(format!(
                    "the setting `{key}` can no longer be as it was in the save"
                ))]);
            }
            Value::Text(text) => kept.push((key, text.to_string())),
            other => kept.push((key, other.to_string())),
        }
    }
    kept
}

impl Play {
    /// Replaces the file at `path`, or leaves it as it is.
    pub fn save(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let (save, warnings) = Save::of(self.sim(), self.host())?;
        self.report(warnings);
        Save::FORMAT.write(path, &save)
    }

    /// Each scenario has a slot of its own.
    fn slot(&self) -> Result<PathBuf, Diagnostic> {
        let folder = loading::user_folder()
            .ok_or_else(|| Diagnostic::error("there is no home folder to keep saves in").help("set SUNDER_HOME"))?;
        let plain = |byte: u8| match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => char::from(byte).to_string(),
            _ => format!("%{byte:02x}"),
        };
        Ok(folder
            .join("saves")
            .join(format!("quick-{}.save", self.scenario_id().bytes().map(plain).collect::<String>())))
    }

    pub(super) fn save_to_slot(&mut self) -> Result<String, Diagnostic> {
        let path = self.slot()?;
        self.save(&path)?;
        output::log(format_args!("saved tick {} to {}", self.sim().tick(), path.display()));
        Ok("Saved. F9 loads it".into())
    }

    pub(super) fn load_from_slot(&mut self, mut search: Search) -> Result<String, Diagnostic> {
        let path = self.slot()?;
        if !path.exists() {
            return Err(Diagnostic::error("this scenario has no quick save yet").help("F5 makes one"));
        }
        let refused = || Diagnostic::error("the quick save cannot be loaded").help("the terminal tells why");
        let setup = open(&path, &mut search).map_err(|(Stop::Failed(problems) | Stop::Usage(problems))| {
            output::show(&problems);
            problems.into_iter().next().unwrap_or_else(refused)
        })?;
        if !self.begin(Setup { profile: self.setup().profile, ..setup }) {
            return Err(refused());
        }
        output::log(format_args!("loaded tick {} from {}", self.sim().tick(), path.display()));
        Ok("Loaded".into())
    }
}
