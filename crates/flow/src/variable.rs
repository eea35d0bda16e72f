//! A flow's variables, and the values that each may hold.

use cauce_json::{Json, Kind, View, plain_decimal};
use cauce_language::{self as language, Slot};
use cauce_pattern::{Pattern, PatternError, Work};
use cauce_template::{Setting, as_text, equal, read_day};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub r#type: Type,
    /// What it holds, in plain words. It guides the reading of messages.
    #[serde(default)]
    pub description: String,
    /// A JavaScript pattern that every value must match.
    #[serde(default, deserialize_with = "compile")]
    #[schemars(with = "Option<String>")]
    pub pattern: Option<Result<Pattern, PatternError>>,
    /// The key of the channel's identity that fills it, such as `phone`.
    pub identity: Option<String>,
    /// Encrypted at rest, and masked in traces.
    #[serde(default)]
    pub sensitive: bool,
    /// The flow writes it, so no message or memory can.
    #[serde(skip)]
    pub is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "VariableType")]
pub enum Type {
    Text,
    Number,
    Date,
    Document,
    Email,
    Phone,
    Boolean,
    List,
    Object,
    File,
}

fn compile<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Result<Pattern, PatternError>>, D::Error> {
    let source = Option::<String>::deserialize(deserializer)?;
    Ok(source.filter(|source| !source.is_empty()).map(|source| Pattern::new(&source)))
}

pub(crate) fn hearing(setting: &Setting) -> language::Context {
    language::Context { locale: setting.locale, today: setting.today() }
}

impl Variable {
    /// The variable as the reader sees it, if words can fill it.
    pub fn slot<'a>(&'a self, name: &'a str, filled: bool) -> Option<Slot<'a>> {
        let kind = match self.r#type {
            Type::Text => language::Kind::Text,
            Type::Number => language::Kind::Number,
            Type::Date => language::Kind::Date,
            Type::Document => language::Kind::Document,
            Type::Email => language::Kind::Email,
            Type::Phone => language::Kind::Phone,
            Type::Boolean => language::Kind::Boolean,
            Type::List | Type::Object | Type::File => return None,
        };
        let pattern = self.pattern.as_ref().map(Result::as_ref).transpose().ok()?;
        Some(Slot { name, description: &self.description, kind, pattern, filled })
    }

    /// The stored form of a value from a reading, memory or identity, if it passes.
    pub fn accept(&self, value: &Json, setting: &Setting) -> Option<Json> {
        self.accept_within(value, setting, &mut Work::default())
    }

    /// The same for one of many values, which share their pattern work.
    pub(crate) fn accept_within(
        &self,
        value: &Json,
        setting: &Setting,
        work: &mut Work,
    ) -> Option<Json> {
        let view = value.view();
        let fits = match self.r#type {
            Type::List => view.kind() == Kind::List,
            Type::Object => view.kind() == Kind::Object,
            Type::File => ["id", "mediaType"].iter().all(|field| view.get(field).is_some()),
            Type::Phone if view.kind() == Kind::Number => {
                return self.accept_within(&view.source().into(), setting, work);
            }
            _ => return self.slot("", false)?.accept_within(view, hearing(setting), work),
        };
        fits.then(|| value.clone())
    }

    /// The same for what a template or an API gave, which is data and not a sentence to search.
    pub(crate) fn hold(&self, value: &Json, setting: &Setting, work: &mut Work) -> Option<Json> {
        let view = value.view();
        let mut accept = |value: &Json| self.accept_within(value, setting, work);
        let Some(text) = view.as_text() else {
            let is_shown = matches!(view.kind(), Kind::Number | Kind::Boolean);
            return match self.r#type {
                Type::Text if is_shown => accept(&Json::from(&*as_text(view))),
                _ => accept(value),
            };
        };
        match (self.r#type, plain_decimal(text.trim())) {
            (Type::Text, _) if self.pattern.is_none() => Some(value.clone()),
            (Type::Text, _) => accept(value),
            (Type::Number, Some(number)) => accept(&Json::parse(number).ok()?),
            // A reader would find 500 in `ERR-500`, and take `5` for the coming fifth.
            (Type::Number, None) if text.contains(char::is_alphabetic) => None,
            (Type::Date, Some(_)) => None,
            (Type::Date, None) if let Some(day) = read_day(&text, setting) => {
                accept(&Json::from(&*day.to_string()))
            }
            _ if is_prose(&text) => None,
            _ => accept(value),
        }
    }

    /// Whether a new value only spells the old one differently.
    pub(crate) fn is_same(&self, old: View, new: View) -> bool {
        let characters = |id: View| {
            let text = as_text(id).to_uppercase();
            text.replace(|character: char| !character.is_alphanumeric(), "")
        };
        match self.r#type {
            Type::Document => characters(old) == characters(new),
            _ => equal(old, new),
        }
    }
}

/// An error page or message, in which a reader would find some number or address.
fn is_prose(text: &str) -> bool {
    let is_word = |piece: &&str| piece.chars().any(char::is_alphabetic);
    text.contains('<') || (text.trim().contains(' ') && text.split(' ').any(|it| is_word(&it)))
}
