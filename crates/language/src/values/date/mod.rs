//! Dates, from the calendar ("10/3", "diez de marzo") or counted from today ("el viernes").

mod calendar;
mod holiday;
mod names;
mod relative;

use cauce_locale::Language;
use jiff::civil::Date;

use super::Found;
use crate::{
    message::{Message, Phrases, Span},
    words::LEAD_INS,
};

/// Where a date's words end, and the date unless it is impossible or in doubt.
type Parsed = Option<(usize, Option<Date>)>;

/// Which way to look when the words leave the week, month or year open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tense {
    Past,
    Future,
    Unknown,
}

#[rustfmt::skip]
const PAST_WORDS: Phrases = &[
    "desde", "fue", "era", "pague", "abone", "hice", "compre", "transferi", "deposite", "llame",
    "vencio", "llego", "empezo", "corto", "paso", "naci", "since", "was", "were", "did", "went",
    "paid", "bought", "happened", "started", "born", "foi", "fiz", "paguei", "comprei", "venceu",
    "chegou", "nasci",
];

#[rustfmt::skip]
const FUTURE_WORDS: Phrases = &[
    "para", "hasta", "voy", "sera", "puedo", "quiero", "turno", "cita", "will", "ill", "until",
    "book", "ate", "vou", "posso", "quero",
];

#[rustfmt::skip]
const BETWEEN_DAYS: Phrases = &[
    "-", "o", "o el", "y", "y el", "al", "hasta el", "or", "and", "to", "ou", "e", "ate",
];

/// These move a date in ways that are not worked out here: "5 días hábiles desde hoy".
#[rustfmt::skip]
const SHIFTS_BEFORE: Phrases = &[
    "habiles desde", "days from", "days after", "days before", "week on", "weeks on",
    "after next on", "before last on",
];
const SHIFTS_AFTER: Phrases = &["en ocho", "en quince", "after next", "before last", "week"];

pub fn find(message: &Message) -> Vec<Found> {
    let has_lone_day = message.len() < 8;
    message.scan(|start| {
        let tense = || tense(message, start);
        let (end, date) = relative::date(message, start, &tense).or_else(|| {
            let is_alone = |end| {
                has_lone_day
                    && message.holds_only(0..start, &[LEAD_INS])
                    && message.holds_only(end..message.len(), &[])
            };
            calendar::lone_day(message, start, &tense).filter(|(end, _)| is_alone(*end))
        })?;
        let is_shifted =
            message.follows(start, SHIFTS_BEFORE) || message.phrase(end, SHIFTS_AFTER).is_some();
        let is_one_of_two =
            has_another_day(message, &(start..end)) || is_alternative(message, &(start..end));
        let date = date.filter(|_| !is_shifted && !is_one_of_two);
        Some((end, date.map(|date| found(message, start..end, date))))
    })
}

/// Either side of an "or", though the other is no date that can be read: "mañana o pasado".
fn is_alternative(message: &Message, date: &Span) -> bool {
    let (or, that_is): (Phrases, Phrases) = match message.language() {
        Language::Portuguese => (&["ou", "ou o", "ou na", "ou no"], &["ou seja"]),
        _ => (&["o", "u", "o el", "or", "or the", "or on"], &["o sea"]),
    };
    message.follows(date.start, or)
        || (message.phrase(date.end, or).is_some() && message.phrase(date.end, that_is).is_none())
}

/// "15 o 16 de marzo", "March 15-17": a day number beside the date borrows its month.
fn has_another_day(message: &Message, date: &Span) -> bool {
    let is_day = |at| message.is_digits(at) && message.word(at).len() <= 2;
    let is_bare_day = |at: usize| is_day(at) && !message.glued(at);
    let starts_with_day = is_day(date.start + usize::from(message.word(date.start) == "el"));
    let joined_before = (date.start.saturating_sub(2)..date.start).any(|at| {
        message.phrase(at, BETWEEN_DAYS) == Some(date.start) && is_bare_day(at.wrapping_sub(1))
    });
    let joined_after = message.phrase(date.end, BETWEEN_DAYS).is_some_and(|next| {
        is_day(next) && !message.ties(next + 1, &["/"]) && !relative::is_time(message, next + 1)
    });
    (starts_with_day && joined_before) || (is_day(date.end - 1) && joined_after)
}

/// Only the dates that spell out a day and a month.
pub fn written(message: &Message) -> Vec<Found> {
    message.scan(|start| {
        let (end, date) = calendar::date(message, start, &|| Tense::Unknown)?;
        let is_plain_number = end == start + 1;
        Some((end, date.filter(|_| !is_plain_number).map(|date| found(message, start..end, date))))
    })
}

/// Whether these tokens start with a date written with separators, possible or not.
pub fn is_written(message: &Message, span: &Span) -> bool {
    span.len() >= 5
        && calendar::date(message, span.start, &|| Tense::Unknown)
            .is_some_and(|(end, _)| end >= span.start + 5)
}

fn found(message: &Message, span: Span, date: Date) -> Found {
    // "Hoy no anda" and "desde el 3 de marzo" tell a story; "para mañana" gives a date.
    let is_written = span.len() >= 3 && span.clone().any(|at| message.is_digits(at));
    let is_wanted = message.follows(span.start, &["para", "para el", "for", "pra", "para o"]);
    let is_story = message.follows(span.start, &["desde", "desde el", "since"])
        || message.is(span.start, &["hace", "ha", "faz"])
        || message.is(span.end - 1, &["ago", "atras"]);
    Found { span, value: date.to_string(), unmistakable: (is_written || is_wanted) && !is_story }
}

fn tense(message: &Message, start: usize) -> Tense {
    let clause = message.around(&(start..start), 8);
    match (message.mentions(clause.clone(), PAST_WORDS), message.mentions(clause, FUTURE_WORDS)) {
        (true, false) => Tense::Past,
        (false, true) => Tense::Future,
        _ => Tense::Unknown,
    }
}

impl Tense {
    /// The date on this side of today that is closest to it.
    fn pick(self, dates: impl Iterator<Item = Date>, today: Date) -> Option<Date> {
        let on_this_side = dates.filter(|date| match self {
            Self::Past => *date <= today,
            Self::Future => *date >= today,
            Self::Unknown => true,
        });
        on_this_side.min_by_key(|date| date.duration_since(today).abs())
    }

    fn or(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }
}
