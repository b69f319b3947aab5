//! Scenarios that the launcher starts.

use sunder_content::{Diagnostic, Loaded, Scenario, Search};
use sunder_sim::Session;

use super::play::{End, Play, Setup};
use super::watch::Watch;
use crate::cli::output;

/// With a `search` it is the player's, and goes on for ever and applies saved files. Without, it is a preview.
pub fn session(loaded: Loaded, id: &str, search: Option<&Search>) -> Result<Box<dyn Session>, Vec<Diagnostic>> {
    let Loaded { catalog, settings, .. } = loaded;
    let scenario = sunder::find_scenario(&catalog, id).map_err(|problem| vec![problem])?.clone();
    let setup = Setup { catalog, settings, scenario, seed: 0, profile: false, save: None };
    // Nobody asked for the watch, so play goes on without it.
    let watch = search.and_then(|search| Watch::new(search).map_err(|problem| output::log(problem.message)).ok());
    let end = if search.is_some() { End::Never } else { End::WithScenario };
    let mut play = Play::new(setup, end, None, watch)?;
    search.into_iter().for_each(|search| play.allow_quick_saves(search.clone()));
    Ok(Box::new(play))
}

/// A scenario that the editor has made up.
pub fn test_run(loaded: &Loaded, scenario: Scenario) -> Result<Box<dyn Session>, Vec<Diagnostic>> {
    let (catalog, settings) = (loaded.catalog.clone(), loaded.settings.clone());
    let setup = Setup { catalog, settings, scenario: scenario.into(), seed: 0, profile: false, save: None };
    Ok(Box::new(Play::new(setup, End::Never, None, None)?))
}
