//! Checks what a model wrote against what it was given.

mod facts;
mod links;

use std::collections::BTreeSet;

use cauce_json::{Json, View};

use crate::{
    Context, Kind,
    message::Message,
    values::{self, document, phone},
};
pub use facts::{Fact, FactKind, facts};

/// Whether the text holds this stored document, number, email or phone, however it is spelled.
/// Values of the other kinds are a matter of interpretation, and always pass.
pub fn is_said(kind: Kind, value: View, text: &str, context: Context) -> bool {
    let message = Message::new(text, context);
    let value = value.as_text().or_else(|| value.as_number()).unwrap_or_default();
    let is_read = || values::find(kind, &message).iter().any(|found| found.value == value);
    match kind {
        Kind::Text | Kind::Date | Kind::Boolean => true,
        Kind::Email => is_read(),
        Kind::Phone => is_read() || is_dialled(&message, &value),
        Kind::Document => is_read() || is_spelled(&message, &document::compact(&value)),
        Kind::Number => facts::quantities(&message).contains(&facts::unsigned(&value)),
    }
}

/// Each part of the text that could be read as a value of some type, and that value.
pub fn spelled(text: &str, context: Context) -> Vec<(&str, String)> {
    let message = Message::new(text, context);
    let kinds = [Kind::Document, Kind::Phone, Kind::Email, Kind::Date, Kind::Number];
    let found = kinds.into_iter().flat_map(|kind| values::find(kind, &message));
    found.map(|found| (message.typed(found.span), found.value)).collect()
}

/// Whether some number in the message is this one, short of its country code at most.
fn is_dialled(message: &Message, number: &str) -> bool {
    let said = message.scan(|at| phone::digits(message, at).map(|(end, said)| (end, Some(said))));
    let mut national = said.iter().map(|digits| digits.trim_start_matches('0'));
    national.any(|digits| number.len() <= digits.len() + 4 && number.ends_with(digits))
}

/// Whether whole tokens spell the id, as in a CUIT that holds a DNI.
fn is_spelled(message: &Message, id: &str) -> bool {
    let id = id.to_lowercase();
    let is_inside = |at: usize| {
        message.ties(at, &["."]) && message.is_digits(at - 1) && message.is_digits(at + 1)
    };
    let spells = |start: usize| {
        let (mut rest, mut at) = (id.as_str(), start);
        while !rest.is_empty() {
            at += usize::from(at > start && message.is(at, &[".", ",", "-", "/"]));
            rest = rest.strip_prefix(message.word(at)).filter(|_| at < message.len())?;
            at += 1;
        }
        Some(at > start && !is_inside(start.wrapping_sub(1)) && !is_inside(at))
    };
    message.all().any(|start| spells(start) == Some(true))
        || document::find(message).iter().any(|found| document::compact(&found.value) == id)
}

/// The figures, dates and links of an answer that none of the sources holds. A source is prose or
/// JSON.
pub fn unsupported<'a>(
    answer: &str,
    sources: impl IntoIterator<Item = &'a str>,
    context: Context,
) -> Vec<Fact> {
    let mut stated = facts(answer, context);
    for source in sources {
        if stated.is_empty() {
            break;
        }
        let mut held = BTreeSet::new();
        // A customer's "15.000" would also parse, as fifteen.
        let may_be_json = source.trim_start().starts_with(['{', '[']);
        let source = if may_be_json { Json::parse_or_text(source.into()) } else { source.into() };
        gather(source.view(), context, &mut held);
        stated.retain(|fact| !held.contains(&fact.value));
    }
    stated
}

fn gather(value: View, context: Context, held: &mut BTreeSet<String>) {
    held.extend(value.as_number().map(|number| facts::unsigned(&number)));
    held.extend(value.as_text().iter().flat_map(|text| facts::held(text, context)));
    value.items().for_each(|item| gather(item, context, held));
    for (key, item) in value.entries() {
        held.extend(facts::held(&key, context));
        gather(item, context, held);
    }
}
