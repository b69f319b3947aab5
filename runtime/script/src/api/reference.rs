//! Generates `docs/reference.md`.

use sunder_content::{Decode, FieldType, Key, Tuned};

use super::types::Dialect::Plain;
use super::types::{Direction, description};
use super::{Api, common_fields};
use crate::bind::{Binding, Rerun, Stage, TOPICS};

const HEAD: &str = "\
# Reference

Every function, handle, event, definition and tuning key. This page is generated from the bindings;
[Scripting](scripting.md) explains how they fit together.

[Functions](#functions) · [Handles](#handles) · [Events](#events) · [Definitions](#definitions) ·
[Records](#records) · [Tuning keys](#tuning-keys) · [Limits](#limits)

Units are SI, angles are radians, Y is up, and there are 60 ticks a second. A `?` marks what may be nil or left out.

| Type | Goes in as | Comes out as |
|---|---|---|
| vector | `{1, 2, 3}`, `{x = 1, y = 2, z = 3}` or `vector.create(1, 2, 3)` | a native vector |
| rotation | a quaternion `{x, y, z, w}`, or `{yaw =, pitch =, roll =}` | a quaternion, read as `[1]` to `[4]` or `.x` to `.w` |
| color | `\"#rrggbb\"`, `\"#rrggbbaa\"`, or three or four numbers from 0 to 1 | four numbers |
| Task | a function with no parameters | |
| Key | the name of a [tuning key](#tuning-keys) | |";

pub fn render(api: &Api) -> String {
    let mut blocks = vec![HEAD.into(), "## Functions".into(), fields(&api.fields, "Field of `sunder`")];
    blocks.push(
        "\"On reload\" is what a call at a script's top level does when a load or a reload runs it again: \
         see [the rules](scripting.md#when-a-top-level-runs-again)."
            .into(),
    );
    for topic in TOPICS {
        let availability = match topic.stage {
            Stage::Data => "In `sunder`, in `data.lua` and `data-final.lua`.",
            Stage::Play => "In `sunder`, during play.",
            Stage::Any => "In `sunder`, in every script.",
            Stage::Test => "Globals of the files under `tests/`.",
        };
        let rows = topic.functions.iter().map(function);
        blocks.extend([
            format!("### {}", topic.title),
            availability.into(),
            table(["Function", "Returns", "Does", "On reload"], rows),
        ]);
    }

    blocks.push("## Handles\n\nA subscription, from `on`, `after` or `every`, has `alive` and `:cancel()`.".into());
    for (handle, assignable) in &api.handles {
        let names: Vec<_> = assignable.iter().map(|name| format!("`{name}`")).collect();
        let note = if names.is_empty() { String::new() } else { format!(" Can be assigned: {}.", names.join(", ")) };
        blocks.extend([format!("### {}\n\n{}{note}", handle.name, handle.doc), fields(&handle.fields, "Property")]);
    }

    blocks.extend(["## Events".into(), fields(&common_fields(), "Field of every event")]);
    for event in &api.events {
        blocks.push(format!("### `{}`\n\n{}", event.name, event.doc));
        blocks.extend((!event.fields.is_empty()).then(|| fields(&event.fields, "Field")));
    }

    blocks.push("## Definitions".into());
    for (kind, record) in &api.definitions {
        let head = format!("### {}\n\n{} In Lua and in patches, its kind is `{kind}`.", record.name, record.doc);
        blocks.extend([head, fields(&record.fields, "Field")]);
    }
    blocks.push("## Records".into());
    for (record, _) in
        api.records.0.iter().filter(|(own, _)| api.definitions.iter().all(|(_, def)| def.name != own.name))
    {
        blocks.extend([format!("### {}\n\n{}", record.name, record.doc), fields(&record.fields, "Field")]);
    }

    blocks.push(
        "## Tuning keys\n\nFor `sunder.set` and a scenario's `set`. Those that a body can have are `spawn` fields too. \
         `sunder list tuningKey` shows those that mods declare."
            .into(),
    );
    blocks.push(table(["Key", "Default", "Range", "Narrowest scope", "Meaning"], Key::ALL.iter().copied().map(key)));
    blocks.push("## Limits\n\nA step is one call, return or turn of a loop.".into());
    blocks
        .push(table(["What", "Limit"], limits().into_iter().map(|(doc, value)| [doc.into(), with_separators(value)])));
    blocks.join("\n\n") + "\n"
}

/// The limits of scripts, then those of the world.
pub fn limits() -> Vec<(&'static str, u64)> {
    use sunder_sim::limits as world;
    let others = [
        ("Tables inside one another in an argument.", sunder_content::limits::MAX_DEPTH),
        ("Bodies alive at once.", world::BODIES),
        ("Bodies spawned in a tick.", world::SPAWNS_PER_TICK),
        ("Bodies in one spot.", world::CROWD),
        ("Contacts, beyond 26 a body; past it the most crowded bodies expire.", world::CONTACTS),
        ("Cells that strikes and bores may cut into one body.", world::CUTS),
        ("Parts in one body.", sunder_content::MAX_PARTS),
        ("Parts alive at once.", world::PARTS),
        ("Solids alive at once.", world::SOLIDS),
        ("Cells in the box around a new solid.", sunder_core::solid::MAX_CELLS),
        ("Chunks of 16³ cells in all solids.", world::VOXEL_CHUNKS),
        ("Joints alive at once.", world::JOINTS),
        ("Zones alive at once.", world::ZONES),
        ("Players at once.", world::PLAYERS),
        (
            "Tiles of 16 by 16 columns that one search for a path reaches. Beyond them it finds no way.",
            world::PATH_TILES,
        ),
        ("Widgets in one panel.", world::WIDGETS),
        ("Bytes of text in one panel.", world::PANEL_BYTES),
        ("Lines in the world that one mod shows a player, and as many sprites.", world::OVERLAYS),
        ("Points of one line.", world::LINE_POINTS),
        ("Lights at once.", world::LIGHTS),
        ("Looping sounds at once.", world::LOOPS),
        ("Values in one mod's profile.", crate::limits::PROFILE_VALUES),
        ("Rounds in flight.", world::ROUNDS),
        ("Blasts waiting for their tick.", world::BLASTS),
        ("Events that one mod emits in a tick, with those of its own that still wait.", world::EMITS_PER_TICK),
        ("Values of an emitted event that count as one more event.", world::EMITTED_VALUES),
        ("Events waiting for delivery, past which mods cannot emit.", world::QUEUED_EVENTS),
        ("Lines of HUD text of one mod, and input actions of all.", world::LABELS),
        ("Menus of one mod.", world::MENUS),
        ("Items in one menu.", world::MENU_ITEMS),
        ("Bytes of all the text in one menu.", world::MENU_BYTES),
        ("Bytes in a line of HUD text.", world::TEXT),
        ("Emitters on one part, and props on one part.", world::ATTACHMENTS),
        ("Particles alive at once; the oldest make room.", world::PARTICLES),
        ("Stains; the oldest make room.", world::STAINS),
    ];
    let own = crate::limits::ALL.iter().map(|&(doc, value)| (doc.trim(), value));
    own.chain(others.map(|(doc, value)| (doc, value as u64))).collect()
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = rows.map(|cells| format!("\n| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | ")));
    format!("| {} |\n|{}{}", head.join(" | "), "---|".repeat(N), rows.collect::<String>())
}

fn fields(fields: &[FieldType], title: &str) -> String {
    let row = |field: &FieldType| {
        let suffix = if field.required { "" } else { "?" };
        [
            format!("`{}{suffix}`", field.name),
            format!("`{}`", Plain.format(&field.ty, Direction::In)),
            description(field),
        ]
    };
    table([title, "Type", "Meaning"], fields.iter().map(row))
}

fn function(binding: &Binding) -> [String; 4] {
    let format_param = |param: crate::bind::Param| {
        format!("{}{}: {}", param.name, if param.optional { "?" } else { "" }, Plain.format(&param.ty, Direction::In))
    };
    let params = match binding.name {
        "on" => "event: string, filter?: table, handler: function or string, data?: any".into(),
        _ => (binding.params)().into_iter().map(format_param).collect::<Vec<_>>().join(", "),
    };
    let returns: Vec<_> = (binding.returns)()
        .iter()
        .map(|param| format!("`{}`", Plain.format_optional(&param.ty, Direction::Out, param.optional)))
        .collect();
    let rerun = match binding.rerun {
        Rerun::Always => "",
        Rerun::Query => "same answer",
        Rerun::Setter(_) => "if edited",
        Rerun::SameHandle => "same handle",
        Rerun::Skipped => "skipped",
    };
    [format!("`{}({params})`", binding.name), returns.join(", "), binding.doc.trim().into(), rerun.into()]
}

fn key(key: Key) -> [String; 5] {
    let default = match key.default_value() {
        Tuned::Number(number) if key.is_switch() => Some((number > 0.0).to_string()),
        Tuned::Number(number) => number.literal(),
        Tuned::Vector(vector) => vector.literal(),
    };
    let (min, max) = key.range().into_inner();
    let range = [min, max].map(|end| end.literal().unwrap_or_default()).join(" to ");
    let range = if key.is_switch() { String::new() } else { range };
    let scope = if key.per_body() { "body" } else { "level" };
    [format!("`{}`", key.name()), format!("`{}`", default.unwrap_or_default()), range, scope.into(), key.doc().into()]
}

/// Formats a number with thousands separators, as in 50,000.
fn with_separators(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_separators(number / 1000), number % 1000) }
}
