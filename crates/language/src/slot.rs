//! A flow's variable as the reader sees it, and the check that every value must pass.

use cauce_json::{Json, View};
use cauce_locale::Locale;
use cauce_pattern::{Pattern, Work};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{
    message::Message,
    values::{self, Found, document, phone, sole},
};

/// What it takes to understand `1.500` and "tomorrow".
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub locale: Locale,
    /// In the agent's time zone.
    pub today: Date,
}

/// The types of variable that words can fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Text,
    Number,
    Date,
    Document,
    Email,
    Phone,
    Boolean,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub kind: Kind,
    pub pattern: Option<&'a Pattern>,
    pub filled: bool,
}

impl Slot<'_> {
    /// The stored form of a value from a model, memory or identity, unless it fails its type or
    /// pattern. A stored form passes unchanged in every locale.
    pub fn accept(&self, value: View, context: Context) -> Option<Json> {
        self.accept_within(value, context, &mut Work::default())
    }

    /// [`Self::accept`], for one of many values that share their pattern work.
    pub fn accept_within(&self, value: View, context: Context, work: &mut Work) -> Option<Json> {
        let Some(text) = value.as_text() else {
            return self.accept_literal(value, work);
        };
        let text = text.trim();
        let is_stored = match self.kind {
            Kind::Text => self.pattern.is_none() && !text.is_empty(),
            Kind::Document => document::is_id(text),
            Kind::Phone => phone::is_e164(text),
            _ => false,
        };
        if is_stored {
            return self.store(&self.fit(text.to_owned(), work)?);
        }
        let found = self.candidates(&Message::new(text, context), work);
        self.store(sole(found.iter().map(|found| &found.value))?)
    }

    fn accept_literal(&self, value: View, work: &mut Work) -> Option<Json> {
        let mut fit = |text| self.fit(text, work);
        match self.kind {
            Kind::Number => fit(value.as_number()?.into()).map(|_| value.to_json()),
            Kind::Boolean => fit(value.as_bool()?.to_string()).map(|_| value.to_json()),
            Kind::Document => {
                let id = value.as_number().filter(|id| !id.contains('.') && document::is_id(id))?;
                self.store(&fit(id.into())?)
            }
            _ => None,
        }
    }

    /// Everything in the message that has this slot's type and pattern.
    pub(crate) fn candidates(&self, message: &Message, work: &mut Work) -> Vec<Found> {
        if let (Kind::Text, Some(pattern)) = (self.kind, self.pattern) {
            return values::matches(message, pattern, work);
        }
        let fit = |found: Found| Some(Found { value: self.fit(found.value, work)?, ..found });
        values::find(self.kind, message).into_iter().filter_map(fit).collect()
    }

    /// The form of the value that matches the pattern.
    fn fit(&self, value: String, work: &mut Work) -> Option<String> {
        let Some(pattern) = self.pattern else { return Some(value) };
        let mut matches = |form: &String| pattern.is_match(form, work).unwrap_or(false);
        if matches(&value) {
            return Some(value);
        }
        (self.kind == Kind::Document).then(|| document::compact(&value)).filter(matches)
    }

    pub(crate) fn store(&self, value: &str) -> Option<Json> {
        match self.kind {
            Kind::Number | Kind::Boolean => Json::parse(value).ok(),
            _ => Some(Json::from(value)),
        }
    }
}
