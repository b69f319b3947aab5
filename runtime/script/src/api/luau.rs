//! A definitions file for Luau's type checker and luau-lsp.

use sunder_content::{FieldType, Key, Type};

use super::types::Dialect::Luau;
use super::types::{Way, described};
use super::{Api, common_fields, functions};
use crate::bind::Binding;

const HEAD: &str = "\
-- Sunder's Lua API, for luau-lsp. Generated from the bindings: do not edit.

export type SunderRotation = { [number]: number, x: number, y: number, z: number, w: number }
export type SunderAngles = { yaw: number?, pitch: number?, roll: number? }
export type SunderVectorLike = vector | { number } | { x: number, y: number, z: number }
export type SunderRotationLike = SunderRotation | SunderAngles | { number }
export type SunderColor = { number }
export type SunderColorLike = string | { number }
export type SunderTask = () -> ()
export type SunderStorage = { [any]: any }
export type SunderSubscription = { alive: boolean, cancel: (self: SunderSubscription) -> () }
export type SunderCallbacks = {
\ttick: ((dt: number) -> ())?,
\tdisabled: SunderTask?,
\tsevered: SunderTask?,
\tdestroyed: SunderTask?,
}";

pub fn render(api: &Api) -> String {
    let keys = Luau.spell(&Type::Enum(Key::ALL.iter().map(|key| key.name()).collect()), Way::In);
    let mut blocks = vec![HEAD.into(), format!("export type SunderKey = {keys}")];
    blocks.extend(api.handles.iter().map(|(handle, _)| record(&handle.doc, handle.name, &handle.fields, Way::Out)));
    blocks.extend(api.records.0.iter().map(|(own, way)| record(&own.doc, own.name, &own.fields, *way)));
    for event in &api.events {
        blocks.push(record(event.doc, &event.class(), &[common_fields(), event.fields.clone()].concat(), Way::Out));
    }
    let member = |binding: &Binding| {
        let ty = if binding.name == "on" { on(api) } else { signature(binding, " ->") };
        format!("\t--- {}\n\t{}: {ty},\n", binding.doc.trim(), binding.name)
    };
    let members: String = functions(false).map(member).collect();
    blocks.push(format!("declare sunder: {{\n{}{members}}}", lines(&api.fields, Way::Out)));
    let global = |binding: &Binding| {
        format!("--- {}\ndeclare function {}{}", binding.doc.trim(), binding.name, signature(binding, ":"))
    };
    blocks.extend(functions(true).map(global));
    blocks.join("\n\n") + "\n"
}

fn lines(fields: &[FieldType], way: Way) -> String {
    let line = |field: &FieldType| {
        format!("\t--- {}\n\t{}: {},\n", described(field), field.name, Luau.maybe(&field.ty, way, !field.required))
    };
    fields.iter().map(line).collect()
}

fn record(doc: &str, name: &str, fields: &[FieldType], way: Way) -> String {
    format!("--- {doc}\nexport type {} = {{\n{}}}", Luau.named(name), lines(fields, way))
}

fn signature(binding: &Binding, arrow: &str) -> String {
    let params = (binding.params)().into_iter();
    let params: Vec<_> =
        params.map(|slot| format!("{}: {}", slot.name, Luau.maybe(&slot.ty, Way::In, slot.optional))).collect();
    let returns: Vec<_> =
        (binding.returns)().iter().map(|slot| Luau.maybe(&slot.ty, Way::Out, slot.optional)).collect();
    format!("({}){arrow} ({})", params.join(", "), returns.join(", "))
}

fn on(api: &Api) -> String {
    let forms = api.events.iter().map(|event| (format!("\"{}\"", event.name), Luau.named(&event.class())));
    let forms = forms.chain([("string".into(), "any".into())]).flat_map(|(name, class)| {
        ["", "filter: { [string]: any }, "]
            .map(|filter| format!("((event: {name}, {filter}handler: (e: {class}) -> ()) -> SunderSubscription)"))
    });
    let named = ["", "filter: { [string]: any }, "]
        .map(|filter| format!("((event: string, {filter}task: string, data: any?) -> SunderSubscription)"));
    forms.chain(named).collect::<Vec<_>>().join("\n\t\t& ")
}
