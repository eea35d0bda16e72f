//! Identity and account numbers, kept as typed. Check digits are not verified.

use super::{Found, cardinal::dictated_in_words, date};
use crate::{
    message::{Message, Phrases, Span},
    words::{CURRENCIES, DOCUMENT_NAMES},
};

const SEPARATORS: Phrases = &[".", "-", "/"];

/// What comes before an amount, a time or a part of an address, and never before an id.
#[rustfmt::skip]
const NOT_BEFORE_AN_ID: Phrases = &[
    "+", "@", "pague", "pagar", "abone", "transferi", "deposite", "debo", "cobraron", "cobran",
    "paid", "pay", "owe", "charged", "charged me", "paguei", "cobraram", "devo",
];

/// Shapes that only a tax or identity number has, with `9` for a digit: CUIT, CPF, CNPJ and RUT.
#[rustfmt::skip]
const KNOWN_SHAPES: Phrases = &[
    "99-99999999-9", "99-99.999.999-9", "999.999.999-99", "99.999.999/9999-99", "99.999.999-9",
    "9.999.999-9", "99.999.999-K", "9.999.999-K", "99999999-K",
];

/// Whether the whole text is one id: 5 to 20 letters and digits, at least 5 of them digits.
pub fn is_id(text: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'/');
    let inner = text.trim_matches(['.', '-', '/']);
    inner.len() == text.len() && text.bytes().all(is_part) && has_id_length(text)
}

fn has_id_length(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() >= 5
        && text.chars().filter(|letter| letter.is_alphanumeric()).count() <= 20
}

/// With no separators.
pub fn compact(id: &str) -> String {
    id.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

pub fn find(message: &Message) -> Vec<Found> {
    let mut found = message.scan(|start| {
        let (end, value) = match dictated_in_words(message, start) {
            Some((end, digits)) if end > start + 2 => (end, digits),
            _ => {
                let end = typed_end(message, start)?;
                let typed = message.written(start..end);
                if !has_id_length(&typed) {
                    return Some((end, None));
                }
                (end, typed.into_owned())
            }
        };
        let is_id = has_id_length(&value) && !is_something_else(message, &(start..end));
        let unmistakable = KNOWN_SHAPES.iter().any(|shape| has_shape(&value, shape));
        Some((end, is_id.then_some(Found { span: start..end, value, unmistakable })))
    });
    // The same id typed twice is one candidate, whatever its separators.
    if let [first, others @ ..] = found.as_mut_slice() {
        for other in others.iter_mut().filter(|id| compact(&id.value) == compact(&first.value)) {
            other.value.clone_from(&first.value);
        }
    }
    found
}

fn has_shape(id: &str, shape: &str) -> bool {
    let masked = |byte: u8| if byte.is_ascii_digit() { b'9' } else { byte.to_ascii_uppercase() };
    id.len() == shape.len() && id.bytes().map(masked).eq(shape.bytes())
}

/// Where the id that may start here ends.
fn typed_end(message: &Message, start: usize) -> Option<usize> {
    if message.is_word(start) && !is_prefix(message, start) {
        return None;
    }
    let mut end = run_end(message, start)?;
    let mut last = start..end;
    loop {
        let at = end + usize::from(message.word(end) == "-");
        match run_end(message, at).map(|next| at..next) {
            Some(group) if continues(message, &last, &group) => (end, last) = (group.end, group),
            _ => return Some(end),
        }
    }
}

/// Whether these letters belong to the id, as in `X1234567L` but not in `dni30111222`.
fn is_prefix(message: &Message, at: usize) -> bool {
    let is_short = message.word(at).len() <= 4;
    let touches = message.glued(at + 1) && message.is_digits(at + 1);
    let is_tied = message.ties(at + 1, &["-"]) && is_short;
    (touches || is_tied)
        && !message.is(at, DOCUMENT_NAMES)
        && !message.is(at, &["es", "nro", "num", "numero", "nº"])
}

/// The end of the letters, digits and separators that have no space between them.
fn run_end(message: &Message, start: usize) -> Option<usize> {
    let mut end = start + 1;
    message.is_alphanumeric(start).then_some(())?;
    loop {
        let is_thousands = message.ties(end, &[","]) && message.word(end + 1).len() == 3;
        let is_tied = message.ties(end, SEPARATORS) || (is_thousands && message.is_digits(end + 1));
        let next = end + usize::from(is_tied);
        let is_long = |at| message.is_digits(at) && message.word(at).len() >= 7;
        let is_next_word = message.is_word(next) && is_tied && message.word(next).len() > 3;
        let is_next_id = is_long(end - 1) && is_long(next) && message.word(end) == "/";
        if !message.glued(next) || !message.is_alphanumeric(next) || is_next_word || is_next_id {
            return Some(end);
        }
        end = next + 1;
    }
}

/// Whether a group after a space is more of the same id: `36 647 595`, `20 36647595 1`,
/// `12345678 Z`.
fn continues(message: &Message, last: &Span, group: &Span) -> bool {
    let (before, typed) = (message.written(last.clone()), message.written(group.clone()));
    let is_last = message.is_pause(group.end) || message.holds_only(group.end..group.end + 1, &[]);
    if message.is_word(group.start) {
        let is_check_letter = typed.len() == 1 && (typed == "k" || typed != typed.to_lowercase());
        return is_check_letter && is_last && before.len() >= 7;
    }
    let is_plain = message.is_digits(last.start) && !typed.contains('/') && !before.contains('/');
    let is_short = before.len() <= 4 && message.word(group.start).len() <= 4;
    let starts_cuit = before.len() == 2 && message.word(group.end).len() == 1;
    is_plain && (is_short || (typed.len() <= 2 && is_last) || (starts_cuit && !is_last))
}

/// An amount, a date, a phone, or a part of an email or link.
fn is_something_else(message: &Message, span: &Span) -> bool {
    let has_cents = message.ties(span.end, &[",", ":"]) && message.is_digits(span.end + 1);
    let has_decimals = span.len() == 3 && message.word(span.start + 1) == "." && {
        message.word(span.start + 2).len() <= 2
    };
    let is_in_link = message.glued(span.start) && matches!(message.word_before(span.start), "=");
    (has_cents && message.word(span.end + 1).len() <= 2)
        || has_decimals
        || is_in_link
        || message.word(span.end) == "@"
        || message.is(span.end - 1, CURRENCIES)
        || message.is(span.end, CURRENCIES)
        || message.follows(span.start, CURRENCIES)
        || message.follows(span.start, NOT_BEFORE_AN_ID)
        || date::is_written(message, span)
}
