//! The call's declared variables, and the templates that read them.

use cauce_agent::{MASK, ToolAnswer};
use cauce_json::{Json, Values, View};
use cauce_language::{Context, Kind, Slot};
use cauce_locale::{Phrase, phrase};
use cauce_signal::Entry;
use cauce_template::{Scope, Setting, Structure, Template};
use serde_json::json;

use super::Call;
use crate::ValueType;

const MAX_VALUE_BYTES: usize = 2000;

pub(super) fn slot(kind: Kind) -> Slot<'static> {
    Slot { name: "", description: "", kind, pattern: None, filled: false }
}

impl From<ValueType> for Kind {
    fn from(kind: ValueType) -> Self {
        match kind {
            ValueType::Text => Self::Text,
            ValueType::Number => Self::Number,
            ValueType::Boolean => Self::Boolean,
        }
    }
}

impl Call {
    pub(super) fn setting(&self) -> Setting {
        self.plan.release.setting(self.jobs.clock())
    }

    pub(super) fn language(&self) -> Context {
        let setting = self.setting();
        Context { locale: setting.locale, today: setting.today() }
    }

    /// All that a template can read.
    pub(super) fn known(&self) -> Values {
        let header = &self.header;
        let call = json!({"id": header.id, "direction": header.direction, "to": header.to});
        let given = [("caller", json!({"phone": header.caller()})), ("call", call)];
        let given = given.into_iter().map(|(name, value)| (name.into(), Json::of(&value)));
        given.chain(self.variables.clone()).collect()
    }

    pub(super) fn known_with(&self, answer: &ToolAnswer) -> Values {
        let mut known = self.known();
        known.insert("status".into(), Json::of(&answer.status.unwrap_or(0)));
        known.insert("body".into(), answer.body.clone().unwrap_or_default());
        known
    }

    pub(super) fn render(&mut self, template: &Template) -> String {
        let rendered = Scope::new(&self.known(), &self.setting()).render(template);
        rendered.unwrap_or_else(|error| {
            self.problem(phrase!(
                "a phrase could not be rendered: {error}",
                "no se pudo armar una frase: {error}"
            ));
            String::new()
        })
    }

    pub(super) fn accept(&self, kind: ValueType, value: View) -> Option<Json> {
        let kind = Kind::from(kind);
        let value = match (kind, value.as_text()) {
            _ if value.source().len() > MAX_VALUE_BYTES => return None,
            // Phone lines carry every value as text.
            (Kind::Number | Kind::Boolean, Some(text)) => Json::parse_or_text(text.into()),
            (Kind::Text, None) => Json::from(&*value.as_number()?),
            _ => value.to_json(),
        };
        slot(kind).accept(value.view(), self.language())
    }

    /// The digits of the long number that a text spells out, in words or in groups.
    pub(super) fn dictated(&self, text: &str) -> String {
        let number = slot(Kind::Document).accept(Json::from(text).view(), self.language());
        number.unwrap_or_default().to_string().replace(|letter: char| !letter.is_ascii_digit(), "")
    }

    pub(super) fn set(&mut self, name: &str, value: View) -> Result<(), Phrase> {
        let variable = self.plan.voice.variables.get(name);
        let variable = variable.ok_or_else(|| {
            phrase!("there is no variable `{name}`", "no existe la variable `{name}`")
        })?;
        let (kind, is_sensitive) = (variable.kind, variable.sensitive);
        let value = self.accept(kind, value);
        let value = value.ok_or_else(|| {
            phrase!("`{name}` must be a {}", "`{name}` debe ser de tipo {}", kind.in_schema())
        })?;
        if self.variables.insert(name.into(), value.clone()).as_ref() != Some(&value) {
            self.guard_named(name, value.view());
            let is_hidden = is_sensitive || self.transcript.gives_away(&value);
            let value = if is_hidden { MASK.into() } else { value };
            self.note(Entry::Set { name: name.into(), value });
        }
        Ok(())
    }

    pub(super) fn set_for_model(&mut self, values: View) -> Result<String, String> {
        let mut refusals = Vec::new();
        for (name, value) in values.entries().filter(|(_, value)| !value.is_empty()) {
            let is_open = self.plan.voice.variables.get(&*name).is_none_or(|own| own.is_open());
            let closed = || {
                Err(phrase!("`{name}` is not yours to set", "el modelo no puede fijar `{name}`"))
            };
            refusals.extend(
                if is_open { self.set(&name, value) } else { closed() }
                    .err()
                    .map(|it| it.to_string()),
            );
        }
        if refusals.is_empty() { Ok("saved".into()) } else { Err(refusals.join("; ")) }
    }

    pub(super) fn set_from(&mut self, tool: &str, answer: &ToolAnswer) {
        let plan = self.plan.clone();
        for (name, variable) in plan.voice.variables.iter().filter(|_| answer.is_success()) {
            let Some(from) = variable.from.as_ref().filter(|from| from.tool == tool) else {
                continue;
            };
            let part = Structure::Text(Template::new(&from.value));
            let value = Scope::new(&self.known_with(answer), &self.setting()).build(&part);
            let outcome = match value {
                Ok(value) if value.is_empty() => Ok(()),
                Ok(value) => self.set(name, value.view()),
                Err(error) => Err(Phrase::of(format_args!("`{name}`: {error}"))),
            };
            outcome.unwrap_or_else(|cause| {
                self.problem(phrase!("from `{tool}`, {cause}", "desde `{tool}`, {cause}"))
            });
        }
    }
}
