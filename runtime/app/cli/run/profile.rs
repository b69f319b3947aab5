//! `--profile`.

use std::cmp::Reverse;
use std::time::Duration;

use serde_json::{Value as Json, json};
use sunder_content::Name;
use sunder_script::{Host, ProfileRow};

use super::play::Play;
use crate::cli::output;

/// One mod's time, calls and memory.
struct ModProfile {
    id: Name,
    bytes: usize,
    calls: u64,
    time: Duration,
    handlers: Vec<ProfileRow>,
}

/// The profile by mod. Mods, and the handlers in each, are sorted slowest first.
fn mod_profiles(host: &Host) -> Vec<ModProfile> {
    let mut rows = host.profile();
    rows.sort_by_key(|row| Reverse(row.time));
    let mod_profile = |(id, bytes): (Name, usize)| {
        let handlers: Vec<_> = rows.extract_if(.., |row| row.mod_id == id).collect();
        let (calls, time) = (handlers.iter().map(|row| row.calls).sum(), handlers.iter().map(|row| row.time).sum());
        ModProfile { id, bytes, calls, time, handlers }
    };
    let mut mod_profiles: Vec<_> = host.memory().into_iter().map(mod_profile).collect();
    mod_profiles.sort_by_key(|mod_profile| Reverse(mod_profile.time));
    mod_profiles
}

fn ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

pub fn json(play: &Play) -> Json {
    let handler = |row: &ProfileRow| json!({ "name": row.handler, "calls": row.calls, "ms": ms(row.time) });
    let mod_profile = |ModProfile { id, bytes, calls, time, handlers }| {
        let handlers: Json = handlers.iter().map(handler).collect();
        json!({ "id": id, "calls": calls, "ms": ms(time), "bytes": bytes, "handlers": handlers })
    };
    json!({
        "phases": play.world.phases().iter().map(|(phase, time)| (phase, ms(time))).collect::<Json>(),
        "mods": mod_profiles(play.session.host()).into_iter().map(mod_profile).collect::<Json>(),
    })
}

pub fn text(play: &Play) -> String {
    let total = |time| format!("{:.2}", ms(time));
    let each = |time| format!("{:.3}", ms(time) / play.world.phases().ticks().max(1) as f64);
    let whole = ("the whole tick", play.world.phases().iter().map(|(_, time)| time).sum());
    let mut phases = vec![["phase", "ms", "ms a tick"].map(String::from)];
    phases
        .extend(play.world.phases().iter().chain([whole]).map(|(phase, time)| [phase.into(), total(time), each(time)]));

    let mut mods = vec![["mod and handler", "KiB", "calls", "ms", "ms a tick"].map(String::from)];
    for ModProfile { id, bytes, calls, time, handlers } in mod_profiles(play.session.host()) {
        mods.push([id.to_string(), bytes.div_ceil(1024).to_string(), calls.to_string(), total(time), each(time)]);
        mods.extend(handlers.iter().map(|ProfileRow { handler, calls, time, .. }| {
            [format!("  {handler}"), String::new(), calls.to_string(), total(*time), each(*time)]
        }));
    }
    format!("{}\n\n{}", output::table(phases), output::table(mods))
}
