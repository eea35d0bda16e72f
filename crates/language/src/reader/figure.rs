//! Codes and numbers that are written in several tokens, taken whole: "A-15" is not "A-1".

use crate::message::{Message, Phrases, Span};

const DECIMAL_MARKS: Phrases = &[".", ","];
const CALENDAR_MARKS: Phrases = &["/", ":"];
const TIES: Phrases = &["-", "_", ".", ",", "/", ":"];
const CODE_LETTERS: usize = 3;
/// Digits enough to tell a number such as `0001-4567` by its end.
const SERIAL_DIGITS: usize = 4;

pub struct Figure {
    pub span: Span,
    /// The same however it is written: `a-1` for "A01", and `9000` for "9.000,00".
    pub key: String,
    /// The part that people call it by: a date's day, an amount's units, a code's number.
    pub short: Option<String>,
}

pub fn figures(message: &Message) -> Vec<Figure> {
    message.scan(|start| {
        let span = start..end(message, start)?;
        let has_digits = span.clone().any(|at| message.is_digits(at));
        Some((span.end, has_digits.then(|| figure(message, span))))
    })
}

/// Of what starts here. "Fibra-300", "300mb" and "2-TV" each have a word beside their figure.
fn end(message: &Message, start: usize) -> Option<usize> {
    let most_letters = if message.is_digits(start) { 1 } else { CODE_LETTERS };
    let is_part = |at| {
        message.is_digits(at) || (message.is_word(at) && message.word(at).len() <= most_letters)
    };
    let mut end = is_part(start).then_some(start + 1)?;
    loop {
        let is_numeric = message.is_digits(end - 1) && message.is_digits(end + 1);
        let marks = if is_numeric { TIES } else { &["-", "_"] };
        if message.glued(end) && is_part(end) {
            end += 1;
        } else if message.ties(end, marks) && is_part(end + 1) {
            end += 2;
        } else {
            return Some(end);
        }
    }
}

fn figure(message: &Message, span: Span) -> Figure {
    let bare = |digits: &str| digits.trim_start_matches('0').to_owned();
    let parts = span.clone().filter(|&at| message.is_alphanumeric(at)).map(|at| message.word(at));
    let parts: Vec<_> = parts.collect();
    if span.clone().all(|at| message.is_digits(at) || message.is(at, DECIMAL_MARKS)) {
        let (units, fraction) = match parts.split_last() {
            Some((last, before @ [_, ..])) if last.len() != 3 => {
                (before, last.trim_end_matches('0'))
            }
            _ => (parts.as_slice(), ""),
        };
        let units = bare(&units.concat());
        return match fraction {
            "" => Figure { span, key: units, short: None },
            _ => Figure { span, key: format!("{units}.{fraction}"), short: Some(units) },
        };
    }
    let has_letters = span.clone().any(|at| message.is_word(at));
    let mut numbers = span.clone().filter(|&at| message.is_digits(at)).map(|at| message.word(at));
    let short = match message.mentions(span.clone(), CALENDAR_MARKS) {
        true => numbers.next(),
        false => numbers.next_back().filter(|last| has_letters || last.len() >= SERIAL_DIGITS),
    };
    let key = parts.into_iter().map(bare).collect::<Vec<_>>().join("-");
    Figure { span, key, short: short.map(bare) }
}
