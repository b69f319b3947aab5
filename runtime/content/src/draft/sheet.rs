//! A draft's values, as they would be written.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::access::{elements, entries};
use crate::{Definition, Definitions, Diagnostic, FileRef, Kind, ModSet, Name, Node, Origin, Value};

/// Fields that hold the id of a definition, or a list of those.
const REFERENCES: [(&str, Kind); 6] = [
    ("section", Kind::Section),
    ("material", Kind::Material),
    ("style", Kind::Style),
    ("behavior", Kind::Behavior),
    ("damageEffects", Kind::Effect),
    ("model", Kind::DamageModel),
];
/// Fields that the runtime does not look into.
const FREE_TEXT: [&str; 4] = ["id", "name", "description", "userData"];

/// Everything in a blueprint but its id. It keeps fields that the editor knows nothing of.
///
/// It belongs to no mod: a path is written `mod:path`, and is the only value with an origin.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sheet {
    /// All but `id` and `parts`.
    pub fields: Vec<(Name, Node)>,
    /// Shared with the other steps of the history.
    pub parts: Vec<Arc<Node>>,
}

impl Sheet {
    pub fn of(blueprint: &Definition, mods: &ModSet) -> Result<Self, Diagnostic> {
        let Some(parts) = blueprint.node.field("parts") else {
            return Err(Diagnostic::error(format!("the blueprint `{}` is not made of `parts`", blueprint.id))
                .at(Some(&blueprint.origin))
                .help("the editor assembles sections; change a `shape` or a `solid` in its file"));
        };
        let fields = entries(&blueprint.node, "a blueprint")?.iter();
        let fields = fields.filter(|(name, _)| !matches!(&**name, "id" | "parts")).cloned().collect();
        Ok(Self { fields, parts: elements(parts).iter().cloned().map(section_first).map(Arc::new).collect() }
            .detached(mods))
    }

    /// The same values, apart from the files that wrote them.
    pub fn detached(mut self, mods: &ModSet) -> Self {
        self.fields.iter_mut().for_each(|(name, node)| detach(node, may_hold_paths(name).then_some(mods)));
        self.parts.iter_mut().for_each(|part| detach(Arc::make_mut(part), Some(mods)));
        self
    }

    pub fn field(&self, name: &str) -> Option<&Node> {
        self.fields.iter().find(|(own, _)| &**own == name).map(|(_, node)| node)
    }

    /// Its fields, and then its parts.
    pub fn entries(&self) -> Vec<(Name, Node)> {
        let parts = Value::List(self.parts.iter().map(|part| Node::clone(part)).collect());
        self.fields.iter().cloned().chain([("parts".into(), parts.into())]).collect()
    }

    /// The mods that declared what it refers to, and those that hold its files.
    pub fn needs(&self, definitions: &Definitions) -> BTreeSet<Name> {
        let mut needs = BTreeSet::new();
        let fields =
            Node::record(self.fields.iter().filter(|(name, _)| &**name != "userData").cloned().collect(), None);
        for record in self.parts.iter().map(|part| &**part).chain([&fields]) {
            for (field, kind) in REFERENCES {
                for id in record.field(field).map_or(&[][..], elements) {
                    let Value::Text(id) = &id.value else { continue };
                    needs.extend(definitions.first_declared(kind, id).map(|origin| origin.file.mod_id.clone()));
                }
            }
            record.walk(&mut |node| needs.extend(node.origin.as_ref().map(|path| path.file.mod_id.clone())));
        }
        needs
    }
}

/// Fields may come in any order.
impl PartialEq for Sheet {
    fn eq(&self, other: &Self) -> bool {
        let has = |(name, node): &(Name, Node)| other.field(name).is_some_and(|own| is_same(own, node));
        (self.fields.len(), self.parts.len()) == (other.fields.len(), other.parts.len())
            && self.fields.iter().all(has)
            && self.parts.iter().zip(&other.parts).all(|(a, b)| Arc::ptr_eq(a, b) || is_same(a, b))
    }
}

pub(super) fn is_same(a: &Node, b: &Node) -> bool {
    a.to_json() == b.to_json()
}

/// Sets or, with `None`, removes a field. One that is there keeps its place.
pub(super) fn set(fields: &mut Vec<(Name, Node)>, name: &str, value: Option<Value>) {
    match (fields.iter().position(|(own, _)| &**own == name), value) {
        (Some(index), Some(value)) => fields[index].1 = value.into(),
        (Some(index), None) => drop(fields.remove(index)),
        (None, value) => fields.extend(value.map(|value| (name.into(), value.into()))),
    }
}

/// Writes the paths into `mod_id` from that mod's root.
pub(super) fn localize(node: &mut Node, mod_id: &str) {
    match (&mut node.value, &node.origin) {
        (Value::Text(text), Some(path)) if &*path.file.mod_id == mod_id => *text = path.file.path.clone(),
        (Value::List(items), _) => items.iter_mut().for_each(|item| localize(item, mod_id)),
        (Value::Record(fields), _) => fields.iter_mut().for_each(|(_, field)| localize(field, mod_id)),
        _ => {}
    }
}

/// A script's tables have no order, and a list of parts reads best by section.
fn section_first(mut part: Node) -> Node {
    if let Value::Record(fields) = &mut part.value {
        fields.sort_by_key(|(name, _)| &**name != "section");
    }
    part
}

fn may_hold_paths(field: &str) -> bool {
    !FREE_TEXT.contains(&field) && REFERENCES.iter().all(|(name, _)| *name != field)
}

/// With `mods`, a text that names a file is taken for a path.
fn detach(node: &mut Node, mods: Option<&ModSet>) {
    let writer = node.origin.take();
    match &mut node.value {
        Value::Text(text) => {
            let from = writer.as_ref().map(|origin| &*origin.file.mod_id).or(text.split_once(':').map(|it| it.0));
            let file =
                mods.zip(from).filter(|_| text.contains('.')).and_then(|(mods, from)| mods.locate(from, text).ok());
            if let Some(FileRef { mod_id, path }) = file {
                *text = format!("{mod_id}:{path}").into();
                node.origin = Some(Origin::file(&mod_id, &path));
            }
        }
        Value::Vector(vector) => node.value = numbers(vector.map(crate::value::widen)),
        Value::List(items) => items.iter_mut().for_each(|item| detach(item, mods)),
        Value::Record(fields) => {
            fields.iter_mut().for_each(|(name, field)| detach(field, mods.filter(|_| may_hold_paths(name))));
        }
        Value::Bool(_) | Value::Number(_) | Value::Handle(_) => {}
    }
}

pub(super) fn numbers(numbers: impl IntoIterator<Item = f64>) -> Value {
    Value::List(numbers.into_iter().map(|number| Value::Number(number).into()).collect())
}
