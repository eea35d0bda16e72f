//! A flow's variables, and the values that each may hold.

use cauce_json::{Json, Kind, View, plain_decimal};
use cauce_language::{self as language, Slot};
use cauce_pattern::{Pattern, PatternError};
use cauce_template::{Setting, read_day};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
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
        let view = value.view();
        let fits = match self.r#type {
            Type::List => view.kind() == Kind::List,
            Type::Object => view.kind() == Kind::Object,
            Type::File => ["id", "mediaType"].iter().all(|field| view.get(field).is_some()),
            _ => return self.slot("", false)?.accept(view, hearing(setting)),
        };
        fits.then(|| value.clone())
    }

    /// The same for what a template or an API gave, which is data and not a sentence to search.
    pub(crate) fn hold(&self, value: &Json, setting: &Setting) -> Option<Json> {
        let text = value.view().as_text();
        if self.r#type == Type::Date
            && let Some(day) = text.as_deref().and_then(|text| read_day(text, setting))
        {
            return self.accept(&Json::from(&*day.to_string()), setting);
        }
        match (self.r#type, text) {
            (Type::Text, Some(_)) if self.pattern.is_none() => Some(value.clone()),
            (Type::Text, None) => self.accept(&Json::from(&*value.view().as_number()?), setting),
            (Type::Number, Some(text)) if plain_decimal(text.trim()).is_some() => {
                self.accept(&Json::parse(plain_decimal(text.trim())?).ok()?, setting)
            }
            // A reader would find 500 in `ERR-500`, and take `5` for the coming fifth.
            (Type::Number, Some(text)) if text.contains(char::is_alphabetic) => None,
            (Type::Date, Some(text)) if plain_decimal(text.trim()).is_some() => None,
            (kind, Some(text)) if kind != Type::Text && is_prose(&text) => None,
            _ => self.accept(value, setting),
        }
    }

    /// Whether a new value only spells the old one differently.
    pub(crate) fn is_same(&self, old: View, new: View) -> bool {
        let characters = |id: View| {
            let text = cauce_template::as_text(id).to_uppercase();
            text.replace(|character: char| !character.is_alphanumeric(), "")
        };
        match self.r#type {
            Type::Document => characters(old) == characters(new),
            _ => cauce_template::equal(old, new),
        }
    }
}

/// An error page or message, in which a reader would find some number or address.
fn is_prose(text: &str) -> bool {
    let is_word = |piece: &&str| piece.chars().any(char::is_alphabetic);
    text.contains('<') || (text.trim().contains(' ') && text.split(' ').any(|it| is_word(&it)))
}
