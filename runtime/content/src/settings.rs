//! Settings: what mods declare, and the values that the user gives them.

use std::collections::{BTreeMap, BTreeSet};

use crate::access::{entries, flag, number, take_format, text, typed};
use crate::{
    Definitions, Diagnostic, Kind, Located, ModSet, Name, Node, Search, Value, choice, record, suggest, syntax,
};

/// The layout of the user's file.
pub(crate) const FORMAT: u32 = 1;

/// The value of every setting: from the command line, else from the user's file, else its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// By `mod.id`.
    values: BTreeMap<Name, Value>,
}

impl Settings {
    /// The setting `id` that the mod `mod_id` declares.
    pub fn get(&self, mod_id: &str, id: &str) -> Option<&Value> {
        self.values.get(format!("{mod_id}.{id}").as_str())
    }

    /// The mod, the id and the value of each setting, sorted.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        self.values.iter().filter_map(|(key, value)| key.split_once('.').map(|(mod_id, id)| (mod_id, id, value)))
    }

    /// Catches up with the definitions in mid-load. Problems wait for [`Self::settle`], since a patch may yet cure them.
    pub(crate) fn refresh(&mut self, definitions: &mut Definitions, choices: &Choices) {
        for id in definitions.take_changed_settings() {
            let setting = definitions.get(Kind::Setting, &id).and_then(|found| Setting::read(&found.node).ok());
            match setting.map(|setting| choices.value(&id, setting, &mut Vec::new())) {
                Some(value) => self.values.insert(id, value),
                None => self.values.remove(&id),
            };
        }
    }

    /// The final values. The user's file outlives changes to mods, so what no longer fits in it is only a warning.
    pub(crate) fn settle(
        definitions: &Definitions,
        choices: &Choices,
        mods: &ModSet,
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let is_loaded = |id: &str| id.split_once('.').is_none_or(|(mod_id, _)| mods.get(mod_id).is_some());
        let mut values = BTreeMap::new();
        for definition in definitions.iter(Kind::Setting) {
            let id = &definition.id;
            match Setting::read(&definition.node) {
                Ok(_) if !is_loaded(id) => problems.push(
                    Diagnostic::error(format!("the setting `{id}` is named for a mod that is not loaded"))
                        .at(Some(&definition.origin))
                        .help("leave the dot out: a setting's id gets its mod's name in front by itself"),
                ),
                Ok(setting) => values.extend([(id.clone(), choices.value(id, setting, problems))]),
                Err(mut found) => problems.append(&mut found),
            }
        }
        for (id, node) in choices.saved.iter().filter(|(id, _)| is_loaded(id)) {
            problems
                .extend(unknown(definitions, id).map(|problem| problem.at_key(node.origin.as_ref()).into_warning()));
        }
        Self { values }
    }
}

/// What the user asked for, by `mod.id`.
pub(crate) struct Choices {
    saved: BTreeMap<Name, Node>,
    typed: BTreeMap<Name, String>,
}

impl Choices {
    pub fn read(search: &Search, problems: &mut Vec<Diagnostic>) -> Self {
        let saved = || -> Result<BTreeMap<Name, Node>, Diagnostic> {
            let file = search.user_settings.as_deref().map(crate::text::read_user_file).transpose()?.flatten();
            let Some(file) = file else { return Ok(BTreeMap::new()) };
            let mut node = syntax::document(&file)?;
            take_format(&mut node, FORMAT)?;
            Ok(entries(&node, "the settings")?.iter().cloned().collect())
        };
        let typed = search.settings.iter().map(|(id, value)| (id.as_str().into(), value.clone())).collect();
        Self { saved: saved().map_err(|problem| problems.push(problem)).unwrap_or_default(), typed }
    }

    /// The errors of the command line. Those about a mod that has `failed` would only repeat its failure.
    pub fn refused(&self, definitions: &Definitions, failed: &BTreeSet<Name>) -> Vec<Diagnostic> {
        let has_failed = |id: &str| id.split_once('.').is_some_and(|(mod_id, _)| failed.contains(mod_id));
        let refusal = |(id, typed): (&Name, &String)| match definitions.get(Kind::Setting, id) {
            None => unknown(definitions, id),
            Some(definition) => Setting::read(&definition.node).ok()?.parse(id, typed).err(),
        };
        self.typed.iter().filter(|(id, _)| !has_failed(id)).filter_map(refusal).collect()
    }

    fn value(&self, id: &str, setting: Setting, problems: &mut Vec<Diagnostic>) -> Value {
        let typed = self.typed.get(id).and_then(|typed| setting.parse(id, typed).ok());
        let saved = || {
            let checked = setting.check(self.saved.get(id)?, &format!("`{id}`"));
            let note = format!("its default, {}, is used", setting.default.value);
            checked.map_err(|problem| problems.push(problem.into_warning().note(note))).ok()
        };
        typed.or_else(saved).unwrap_or(setting.default.value)
    }
}

fn unknown(definitions: &Definitions, id: &str) -> Option<Diagnostic> {
    if definitions.get(Kind::Setting, id).is_some() || definitions.is_broken(Kind::Setting, id) {
        return None;
    }
    let ids = definitions.ids(Kind::Setting);
    let unscoped = ids.iter().find(|known| known.split_once('.').is_some_and(|(_, name)| name == id));
    let help = unscoped
        .map(|known| format!("did you mean `{known}`?"))
        .or_else(|| suggest(id, ids.iter().map(|id| &**id)))
        .unwrap_or_else(|| "write it as MOD.SETTING; `sunder list setting` shows them".into());
    Some(Diagnostic::error(format!("there is no setting `{id}`")).help(help))
}

choice! {
    /// What a setting holds.
    pub enum SettingType {
        /// Any finite number.
        Number = "number",
        /// A whole number.
        Integer = "integer",
        /// `true` or `false`.
        Boolean = "boolean",
        /// Text.
        String = "string",
    }
}

record! {
    /// An option that the player sets, with `--set MOD.ID=VALUE` or in settings.ron.
    pub struct Setting("a setting") {
        /// Its name within its mod. Other mods know it as `mod.id`.
        id: Name,
        /// What it holds.
        r#type: SettingType,
        /// Its value unless the player gives another.
        default: Node,
        /// The least that a number may be.
        min: Option<Located<f64>>,
        /// The most that a number may be.
        max: Option<Located<f64>>,
        /// The only values that it may have.
        choices: Option<Vec<Node>>,
        /// What it does, for the player.
        description: Option<Name>,
    }
}

impl Setting {
    /// Decodes a setting's definition, and holds its fields against one another.
    pub fn read(node: &Node) -> Result<Self, Vec<Diagnostic>> {
        let setting: Self = typed(node)?;
        let is_number = matches!(setting.r#type, SettingType::Number | SettingType::Integer);
        let problems: Vec<_> = match (&setting.min, &setting.max) {
            (Some(bound), _) | (_, Some(bound)) if !is_number => {
                vec![Diagnostic::error("only a number has a `min` or a `max`").at_key(bound.origin.as_ref())]
            }
            (Some(min), Some(max)) if min.value > max.value => {
                let message = format!("`min` is {}, which is above `max`, {}", min.value, max.value);
                vec![Diagnostic::error(message).at(min.origin.as_ref())]
            }
            _ => (setting.choices.iter().flatten().map(|choice| setting.check_range(choice, "a choice")))
                .chain([setting.check(&setting.default, "`default`").map(drop)])
                .filter_map(Result::err)
                .collect(),
        };
        if problems.is_empty() { Ok(setting) } else { Err(problems) }
    }

    /// Whether it can have this value.
    pub fn allows(&self, value: &Value) -> bool {
        self.check(&value.clone().into(), "").is_ok()
    }

    fn check(&self, node: &Node, what: &str) -> Result<Value, Diagnostic> {
        self.check_range(node, what)?;
        match &self.choices {
            Some(choices) if choices.iter().all(|choice| choice.value != node.value) => {
                let choices: Vec<_> = choices.iter().map(|choice| choice.value.to_string()).collect();
                Err(outside(node, what, &format!("one of {}", choices.join(", "))))
            }
            _ => Ok(node.value.clone()),
        }
    }

    fn check_range(&self, node: &Node, what: &str) -> Result<(), Diagnostic> {
        let n = match self.r#type {
            SettingType::Boolean => return flag(node, what).map(drop),
            SettingType::String => return text(node, what).map(drop),
            SettingType::Number | SettingType::Integer => number(node, what)?,
        };
        let expected = match (self.min.as_deref(), self.max.as_deref()) {
            _ if self.r#type == SettingType::Integer && n.fract() != 0.0 => "a whole number".to_owned(),
            (Some(&min), Some(&max)) if n < min || n > max => format!("from {min} to {max}"),
            (Some(&min), _) if n < min => format!("at least {min}"),
            (_, Some(&max)) if n > max => format!("at most {max}"),
            _ => return Ok(()),
        };
        Err(outside(node, what, &expected))
    }

    /// A value as it is typed on the command line.
    fn parse(&self, id: &str, typed: &str) -> Result<Value, Diagnostic> {
        let (value, expected) = match self.r#type {
            SettingType::String => (Some(Value::Text(typed.into())), ""),
            SettingType::Boolean => (typed.trim().to_lowercase().parse().ok().map(Value::Bool), "`true` or `false`"),
            SettingType::Number | SettingType::Integer => (typed.trim().parse().ok().map(Value::Number), "a number"),
        };
        let value = value.ok_or_else(|| Diagnostic::error(format!("`{id}` must be {expected}, not `{typed}`")))?;
        self.check(&value.into(), &format!("`{id}`"))
    }
}

fn outside(node: &Node, what: &str, expected: &str) -> Diagnostic {
    Diagnostic::error(format!("{what} must be {expected}, not {}", node.value)).at(node.origin.as_ref())
}
