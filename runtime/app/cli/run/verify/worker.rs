//! One of the three runs. It tells each tick as a line of JSON, and stops at the first error.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sunder_content::Loaded;
use sunder_script::Trace;
use sunder_sim::Session;

use super::super::play::{End, Play, Setup};
use super::super::saves;
use super::Span;
use crate::cli::Stop;
use crate::cli::args::{Role, Verify};

/// What the mods did in one tick and hold after it, and each section of the world's digest.
#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub mods: Vec<Trace>,
    pub world: Vec<(String, u64)>,
}

pub fn work(args: &Verify, role: Role, file: &Path) -> Result<(), Stop> {
    let mut search = args.sources.search();
    let setup = if role == Role::Load {
        saves::open(file, &mut search)?
    } else {
        // The parent has shown the warnings.
        let Loaded { catalog, settings, .. } = sunder::load(&search);
        let scenario = sunder::find_scenario(&catalog, &args.scenario)?.clone();
        Setup { catalog, settings, scenario, seed: args.seed, profile: false, save: None }
    };
    let span = Span::of(args, setup.scenario.ticks)?;
    let mut play = Play::new(setup, End::After(span.ticks), None, None).map_err(Stop::Failed)?;
    loop {
        tell(&play)?;
        if play.sim().tick() == span.save_at && role != Role::Load {
            if role == Role::Save {
                play.save(file)?;
            }
            play.rebuild()?;
            tell(&play)?;
        }
        if play.is_over() {
            return Ok(());
        }
        play.tick();
    }
}

fn tell(play: &Play) -> Result<(), Stop> {
    Stop::if_failed(play.errors() > 0)?;
    let world = play.sim().digests().into_iter().map(|(section, digest)| (section.to_string(), digest)).collect();
    let line = serde_json::to_string(&Frame { mods: play.host().take_trace(), world }).unwrap_or_default();
    // With nobody left to read, there is no reason to go on.
    std::io::Write::write_all(&mut std::io::stdout(), (line + "\n").as_bytes()).map_err(|_| Stop::Failed(Vec::new()))
}
