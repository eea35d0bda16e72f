//! The figures, dates and links of a text, in forms that compare equal across spellings.

use std::iter::Peekable;

use jiff::ToSpan;

use super::links::links;
use crate::{
    Context,
    message::{Message, Span},
    values::{Found, cardinal::literal, date, number, phone},
    words::UNITS,
};

/// A phone or an id has at least this many digits, and is one figure however they are grouped.
const CODE_LENGTH: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Figure,
    Date,
    /// A web or email address.
    Link,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub kind: FactKind,
    /// As written.
    pub text: String,
    /// `1500.5`, `9:30`, `2027-03-10`, `--03-10` for a date with no year, `example.com/pay`.
    pub value: String,
}

/// In the order they appear.
pub fn facts(text: &str, context: Context) -> Vec<Fact> {
    let message = Message::new(text, context);
    let link = |(bytes, value)| (message.span_of(&bytes), value);
    let mut links = links(text).into_iter().map(link).peekable();
    let mut dates = date::written(&message).into_iter().peekable();
    let mut numbers = number::find_all(&message).into_iter().peekable();
    message.scan(|at| {
        while links.next_if(|(span, _)| span.end <= at).is_some() {}
        let (date, number) = (starting(&mut dates, at), starting(&mut numbers, at));
        let (kind, end, value) = match (links.next_if(|(span, _)| span.start <= at), date) {
            (Some((span, address)), _) => (FactKind::Link, span.end, address),
            (_, Some(date)) => (FactKind::Date, date.span.end, as_written(&message, date)),
            _ if is_list_marker(&message, at) => return None,
            _ => figure(&message, at, number).map(|(end, value)| (FactKind::Figure, end, value))?,
        };
        Some((end, Some(Fact { kind, text: message.typed(at..end).to_owned(), value })))
    })
}

fn starting(found: &mut Peekable<impl Iterator<Item = Found>>, at: usize) -> Option<Found> {
    while found.next_if(|found| found.span.start < at).is_some() {}
    found.next_if(|found| found.span.start == at)
}

/// A date that would be another if read in another year has no year of its own.
fn as_written(message: &Message, date: Found) -> String {
    let today = message.context.today.saturating_sub(4.years());
    let earlier = Message::new(message.typed(date.span), Context { today, ..message.context });
    let has_year = date::written(&earlier).iter().any(|other| other.value == date.value);
    if has_year { date.value } else { yearless(&date.value) }
}

fn yearless(date: &str) -> String {
    format!("-{}", date.get(date.len().saturating_sub(6)..).unwrap_or(date))
}

fn is_list_marker(message: &Message, at: usize) -> bool {
    matches!(message.word_before(at), "" | "\n")
        && message.is_digits(at)
        && message.word(at).len() <= 2
        && message.is(at + 1, &[".", ")"])
        && !message.glued(at + 2)
        && !message.is_pause(at + 2)
}

fn figure(message: &Message, at: usize, number: Option<Found>) -> Option<(usize, String)> {
    let number = number.filter(|number| is_stated(message, number));
    let number = number.map(|number| (number.span.end, unsigned(&number.value)));
    let code = code(message, at).filter(|code| number.as_ref().is_none_or(|own| own.0 < code.0));
    time(message, at).or(code).or(number).or_else(|| digits(message, at))
}

/// "Dos opciones" is a turn of phrase, and "dos días" a promise.
fn is_stated(message: &Message, number: &Found) -> bool {
    let Span { start, end } = number.span;
    let is_large = number.value.parse::<u64>().is_ok_and(|value| value > 10);
    message.is_digits(start)
        || number.unmistakable
        || (message.phrase(end, UNITS).is_some() && number.value != "1")
        || (is_large && !number::is_figure_of_speech(message, &number.span))
}

/// On the hour it is a plain number, since "de 9:00 a 18:00" is "de 9 a 18".
fn time(message: &Message, at: usize) -> Option<(usize, String)> {
    let hour: u8 = message.word(at).parse().ok()?;
    let has_pair = |at| message.ties(at, &[":"]) && message.word(at + 1).parse::<u8>().is_ok();
    has_pair(at + 1).then(|| {
        let value = match message.word(at + 2) {
            "00" => hour.to_string(),
            minutes => format!("{hour}:{minutes}"),
        };
        (at + if has_pair(at + 3) { 5 } else { 3 }, value)
    })
}

fn code(message: &Message, at: usize) -> Option<(usize, String)> {
    let (end, digits) = message.is_digits(at).then(|| phone::typed(message, at))??;
    let is_range = message.mentions(at..end, &["."]) && message.word(end - 1).len() == 3;
    (digits.len() >= CODE_LENGTH && !is_range).then(|| (end, unsigned(&digits)))
}

/// Any digits at all, also those inside a code such as `A17`.
fn digits(message: &Message, at: usize) -> Option<(usize, String)> {
    let (end, value) = literal(message, at)?;
    let value = value.map_or_else(|| message.typed(at..end).to_owned(), |value| value.to_string());
    Some((end, unsigned(&value)))
}

/// With no sign, since a balance of -500 is a debt of 500, and no idle zeros.
pub fn unsigned(number: &str) -> String {
    let (units, decimals) = number.split_once('.').unwrap_or((number, ""));
    let units = Some(units.trim_start_matches(['-', '0'])).filter(|units| !units.is_empty());
    match (units.unwrap_or("0"), decimals.trim_end_matches('0')) {
        (units, "") => units.to_owned(),
        (units, decimals) => format!("{units}.{decimals}"),
    }
}

/// Every number that can be read in the message, in digits or words.
pub fn quantities(message: &Message) -> Vec<String> {
    let mut all = message.scan(|at| digits(message, at).map(|(end, value)| (end, Some(value))));
    all.extend(number::find_all(message).iter().map(|number| unsigned(&number.value)));
    all
}

/// The values that a source lets an answer state: its facts, and the parts that stand alone.
pub fn held(source: &str, context: Context) -> impl Iterator<Item = String> + use<> {
    let message = Message::new(source, context);
    let mut values = quantities(&message);
    for Fact { kind, value, .. } in facts(source, context) {
        match kind {
            FactKind::Date => values.push(yearless(&value)),
            FactKind::Link => values.extend(value.split(['/', '?']).next().map(str::to_owned)),
            // A phone with no country code.
            FactKind::Figure if value.len() >= 11 && !value.contains('.') => {
                values.extend((1..=3).filter_map(|code| value.get(code..)).map(unsigned));
            }
            FactKind::Figure => {}
        }
        values.push(value);
    }
    values.into_iter()
}
