//! The API for any other tool.

use serde_json::{Value as Json, json};
use sunder_content::{FieldType, Key, Tuned};

use super::types::Dialect::Plain;
use super::types::Way;
use super::{Api, common_fields};
use crate::bind::{Rerun, Slot, Stage, TOPICS};

/// Rises when a reader of the last layout would misread this one.
const FORMAT: u32 = 1;

pub fn render(api: &Api) -> String {
    let handles = api.handles.iter().map(|(handle, assignable)| {
        let properties = fields(&handle.fields);
        json!({ "name": handle.name, "doc": handle.doc, "properties": properties, "assignable": assignable })
    });
    let events =
        api.events.iter().map(|event| json!({ "name": event.name, "doc": event.doc, "fields": fields(&event.fields) }));
    let records =
        api.records.0.iter().map(|(own, _)| json!({ "name": own.name, "doc": own.doc, "fields": fields(&own.fields) }));
    let kinds = api.definitions.iter().map(|(kind, record)| json!({ "kind": kind.name(), "record": record.name }));
    let limits = super::reference::limits().into_iter().map(|(doc, value)| json!({ "doc": doc, "value": value }));
    let all = json!({
        "format": FORMAT,
        "fields": fields(&api.fields),
        "functions": functions(),
        "handles": Json::from_iter(handles),
        "eventFields": fields(&common_fields()),
        "events": Json::from_iter(events),
        "definitions": Json::from_iter(kinds),
        "records": Json::from_iter(records),
        "keys": Json::from_iter(Key::ALL.iter().copied().map(key)),
        "limits": Json::from_iter(limits),
    });
    format!("{all:#}\n")
}

fn fields(fields: &[FieldType]) -> Json {
    let one = |field: &FieldType| {
        let FieldType { name, ty, doc, default, required } = field;
        json!({ "name": name, "type": Plain.spell(ty, Way::In), "optional": !required, "default": default, "doc": doc })
    };
    fields.iter().map(one).collect()
}

fn functions() -> Json {
    let slots = |slots: Vec<Slot>| -> Json {
        let one = |slot: &Slot| {
            let name = Some(slot.name).filter(|name| !name.is_empty());
            json!({ "name": name, "type": Plain.spell(&slot.ty, Way::In), "optional": slot.optional })
        };
        slots.iter().map(one).collect()
    };
    let all = TOPICS.iter().flat_map(|topic| topic.functions.iter().map(|binding| (topic.stage, binding)));
    all.map(|(stage, binding)| {
        json!({
            "name": binding.name,
            "doc": binding.doc.trim(),
            "stage": match stage {
                Stage::Data => "data",
                Stage::Play => "play",
                Stage::Any => "any",
                Stage::Test => "test",
            },
            "onReload": match binding.rerun {
                Rerun::Again => "runs",
                Rerun::Query => "remembered",
                Rerun::Setter(_) => "ifEdited",
                Rerun::Same => "same",
                Rerun::Skipped => "skipped",
            },
            "params": slots((binding.params)()),
            "returns": slots((binding.returns)()),
        })
    })
    .collect()
}

/// An infinite default or bound is `null`.
fn key(key: Key) -> Json {
    // Through its text, so that 0.1 does not become 0.10000000149.
    let number = |number: f32| Json::from(number.to_string().parse::<f64>().unwrap_or_default());
    let default = match key.default_value() {
        Tuned::Number(value) if key.is_switch() => Json::from(value > 0.0),
        Tuned::Number(value) => number(value),
        Tuned::Vector(vector) => vector.to_array().map(number).into_iter().collect(),
    };
    json!({
        "name": key.name(),
        "type": Plain.spell(&key.schema(), Way::In),
        "default": default,
        "min": number(*key.range().start()),
        "max": number(*key.range().end()),
        "perBody": key.per_body(),
        "doc": key.doc(),
    })
}
