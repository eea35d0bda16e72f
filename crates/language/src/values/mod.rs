//! One grammar for each type, which finds that type's values in a message.

pub mod boolean;
pub mod cardinal;
pub mod date;
pub mod document;
pub mod email;
pub mod number;
pub mod numeral;
pub mod phone;

use cauce_pattern::{Pattern, Work};

use crate::{
    Kind,
    message::{Message, Span},
};

pub struct Found {
    pub span: Span,
    /// In its stored form.
    pub value: String,
    /// Its shape alone tells its type, as with `$500` but not `500`.
    pub unmistakable: bool,
}

pub fn find(kind: Kind, message: &Message) -> Vec<Found> {
    match kind {
        Kind::Text => Vec::new(),
        Kind::Number => number::find(message),
        Kind::Date => date::find(message),
        Kind::Document => document::find(message),
        Kind::Email => email::find(message),
        Kind::Phone => phone::find(message),
        Kind::Boolean => boolean::find(message),
    }
}

/// The parts of a message that match a pattern.
pub fn matches(message: &Message, pattern: &Pattern, work: &mut Work) -> Vec<Found> {
    let text = message.text.trim();
    let margin = message.text.len() - message.text.trim_start().len();
    let ranges = pattern.find_all(text, work).unwrap_or_default();
    let found = ranges.into_iter().filter_map(|bytes| {
        let value = text.get(bytes.clone()).map(str::trim).filter(|part| !part.is_empty())?;
        let span = message.span_of(&(bytes.start + margin..bytes.end + margin));
        let is_code = value.contains(char::is_alphabetic)
            && value.contains(char::is_numeric)
            && !value.contains(char::is_whitespace);
        let is_cut = |at: usize| {
            message.glued(at) && message.is_alphanumeric(at) && message.is_alphanumeric(at - 1)
        };
        let is_whole =
            message.typed(span.clone()) == value && !is_cut(span.start) && !is_cut(span.end);
        Some(Found { span, value: value.to_owned(), unmistakable: is_code && is_whole })
    });
    found.collect()
}

/// The one value, however often it is repeated. Different ones are not guessed between.
pub fn sole<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}
