//! Numbers in a sentence: their sign, decimals and currency, and what only looks like one.

use cauce_locale::Language::English;
use rust_decimal::Decimal;

use super::{
    Found,
    cardinal::{cardinal, dictated, literal},
    date,
    numeral::{Numeral, numeral, ordinal},
};
use crate::{
    message::{Message, Phrases, Span},
    words::{COURTESIES, CURRENCIES},
};

const POINTS: Phrases = &["coma", "punto", "point", "dot", "virgula", "ponto"];
const CENTS: Phrases = &["centavos", "centavo", "centimos", "cents", "cent"];
const PERCENT: Phrases = &["por ciento", "por cento"];
const NONE: Phrases = &["ninguno", "ninguna", "none", "nenhum", "nenhuma"];
const DENOMINATOR_ENDINGS: Phrases =
    &["esimo", "esima", "eavo", "iavo", "tavo", "ndredth", "sandth", "illionth", "tieth"];
const AND_SOME: Phrases = &["y pico", "y algo", "y tantos", "e pouco", "e poucos", "something"];
const ONLY: Phrases = &["solo", "solamente", "so", "somente", "apenas"];
const ABOUT: Phrases = &["o menos", "ou menos", "al menos", "lo menos", "pelo menos", "ao menos"];

/// After "un" or "one", these show that nothing is being counted.
#[rustfmt::skip]
const UNCOUNTED: Phrases = &[
    "momento", "momentito", "segundo", "seg", "minuto", "rato", "ratito", "toque", "poco", "monton",
    "par", "pregunta", "consulta", "duda", "problema", "cosa", "moment", "second", "sec", "minute",
    "question", "thing", "instante", "pouco", "pergunta", "duvida",
];

pub fn find(message: &Message) -> Vec<Found> {
    let mut found = find_all(message);
    // "Veinte veinte" is not one number said twice.
    if found.array_windows().any(|[a, b]| a.span.end == b.span.start && a.value == b.value) {
        return Vec::new();
    }
    found.retain(|number| {
        !is_figure_of_speech(message, &number.span)
            && message.phrase(number.span.end, AND_SOME).is_none()
    });
    if !found.is_empty() {
        let mut dates = date::written(message).into_iter().peekable();
        found.retain(|number| {
            while dates.next_if(|date| date.span.end <= number.span.start).is_some() {}
            dates.peek().is_none_or(|date| date.span.start >= number.span.end)
        });
    }
    found
}

/// Also the articles ("un problema") and the parts of dates.
pub fn find_all(message: &Message) -> Vec<Found> {
    message.scan(|start| {
        if let Some(end) = message.phrase(start, PERCENT) {
            return Some((end, None));
        }
        let Some((end, value)) = unsigned(message, start) else {
            return literal(message, start).map(|(end, _)| (end, None));
        };
        if is_part_of_a_code(message, &(start..end)) || is_fraction(message, end) {
            return Some((end, None));
        }
        let value = if is_negative(message, start) { -value } else { value };
        let is_money =
            message.follows(start, CURRENCIES) || message.phrase(end, CURRENCIES).is_some();
        let value = value.normalize().to_string();
        Some((end, Some(Found { span: start..end, value, unmistakable: is_money })))
    })
}

fn unsigned(message: &Message, start: usize) -> Option<(usize, Decimal)> {
    let has_no_units = message.is(start, &[".", ","])
        && (!message.glued(start) || matches!(message.word_before(start), "-" | "$"));
    if has_no_units && message.glued(start + 1) && message.is_digits(start + 1) {
        return Some((start + 2, decimals(message.word(start + 1))?));
    }
    if message.len() <= 2 && message.is(start, NONE) && message.holds_only(message.all(), &[NONE]) {
        return Some((start + 1, Decimal::ZERO));
    }
    let point = || (start == 0 || message.word(start) == "point").then_some(start);
    let (mut end, mut value) = match cardinal(message, start) {
        Some(units) => units,
        None => return with_decimals(message, point()?, Decimal::ZERO),
    };
    if let Some((next, whole)) = with_decimals(message, end, value) {
        (end, value) = (next, whole);
    }
    if let Some(scale) = abbreviated_scale(message, start, end) {
        return Some((end + 1, value.checked_mul(scale.into())?));
    }
    if message.is(end, CENTS) {
        return Some((end + 1, value / Decimal::ONE_HUNDRED));
    }
    match cents(message, end) {
        Some((next, cents)) => Some((next, value.checked_add(cents)?)),
        None => Some((end, value)),
    }
}

fn decimals(digits: &str) -> Option<Decimal> {
    Decimal::from_str_exact(&format!("0.{digits}")).ok()
}

/// "… coma cinco", "… point five million".
fn with_decimals(message: &Message, at: usize, units: Decimal) -> Option<(usize, Decimal)> {
    let Some(start) = message.phrase(at, POINTS) else {
        // "Tres con ciento doce". With one digit, "cien con cinco" may be cents or tenths.
        let start = message.phrase(at, &["con", "com"])?;
        let (end, digits) = dictated(message, start).filter(|_| message.is_word(start))?;
        let are_decimals = (2..=3).contains(&digits.len()) && message.is_pause(end);
        return are_decimals.then(|| Some((end, units.checked_add(decimals(&digits)?)?)))?;
    };
    if let Some(Numeral::Count(count)) = numeral(message.word(start), message.language())
        && let Some(Numeral::Scale(scale @ 1_000_000..) | Numeral::Times(scale @ 1000..)) =
            numeral(message.word(start + 1), message.language())
    {
        let value = units.checked_add(decimals(&count.to_string())?)?;
        return Some((start + 2, value.checked_mul(scale.into())?));
    }
    let (end, digits) = dictated(message, start)?;
    Some((end, units.checked_add(decimals(&digits)?)?))
}

/// The letters of `$2M`. With no currency they are as likely metres or megabits.
fn abbreviated_scale(message: &Message, start: usize, at: usize) -> Option<u64> {
    let is_money = || message.follows(start, CURRENCIES) || message.is(at + 1, CURRENCIES);
    match message.word(at) {
        "m" | "mm" if is_money() => Some(1_000_000),
        "b" if message.language() == English && is_money() => Some(1_000_000_000),
        _ => None,
    }
}

/// "… con cincuenta", "… dollars and five cents".
fn cents(message: &Message, at: usize) -> Option<(usize, Decimal)> {
    let joiner = message.skip(at, CURRENCIES);
    let start = message.phrase(joiner, &["con", "com", "y", "e", "and"])?;
    let (end, count) = cardinal(message, start)?;
    let is_plain = message.is(joiner, &["con", "com"]) && message.is_pause(end);
    let are_cents = message.is(end, CENTS) || (is_plain && count >= Decimal::TEN);
    (are_cents && count < Decimal::ONE_HUNDRED)
        .then(|| (message.skip(end, CENTS), count / Decimal::ONE_HUNDRED))
}

fn is_negative(message: &Message, start: usize) -> bool {
    let start = start - usize::from(matches!(message.word_before(start), "$" | "€" | "£"));
    match message.word_before(start) {
        "-" => {
            let is_hyphen = message.glued(start - 1) && message.is_alphanumeric(start - 2);
            message.glued(start) && !is_hyphen
        }
        "menos" => !message.follows(start, ABOUT),
        word => matches!(word, "minus" | "negative"),
    }
}

/// `A17`, `10:30`, `3/4`, `20-36647595-1`, `ana84@example.com`.
fn is_part_of_a_code(message: &Message, span: &Span) -> bool {
    let ties: Phrases = &["-", "/", ":", "^", "_"];
    let before = span.start.wrapping_sub(1);
    let has_prefix = message.glued(span.start) && message.is_alphanumeric(before);
    let has_suffix = message.glued(span.end) && message.is_word(span.end);
    let after = span.end + usize::from(has_suffix);
    (has_prefix && !message.is(before, CURRENCIES))
        || (message.ties(before, ties) && message.is_digits(before - 1))
        || (message.ties(after, ties) && message.is_digits(after + 1))
        || (message.glued(after) && (message.is_digits(after) || message.word(after) == "@"))
        || (has_suffix && matches!(message.word(span.end), "m" | "b" | "t" | "g"))
        || matches!(message.typed(span.end..span.end + 1), "M" | "MM" | "B" | "T")
}

/// "Dos tercios", "twenty first", `3 1/2` and "two and a quarter" are not 2, 20, 3 and 2.
fn is_fraction(message: &Message, end: usize) -> bool {
    let is_denominator = |at| {
        let word = message.word(at);
        let singular = word.strip_suffix('s').unwrap_or(word);
        matches!(singular, "tercio" | "terco" | "quarter" | "halve" | "half" | "avo")
            || matches!(singular, "½" | "¼" | "¾")
            || ordinal(singular).is_some_and(|place| place != 2)
            || (singular.len() > 6 && DENOMINATOR_ENDINGS.iter().any(|end| singular.ends_with(end)))
    };
    let numerator = message.phrase(end, &["y", "and", "e", "con", "com"]);
    let is_slashed = |at| message.word(at).len() == 1 && message.ties(at + 1, &["/"]);
    is_denominator(end + usize::from(message.ties(end, &["-"])))
        || numerator.is_some_and(|at| is_denominator(at) || is_denominator(at + 1))
        || (is_slashed(end) && message.word(end + 2).len() == 1 && message.word(end + 3) != "/")
}

/// "Tengo un problema", "one moment", "mil gracias", "medio lento".
pub fn is_figure_of_speech(message: &Message, span: &Span) -> bool {
    if span.len() > 1 {
        return false;
    }
    let is_alone = || {
        let is_last = message.holds_only(span.end + 1..message.len(), &[]);
        is_last && message.holds_only(0..span.start, &[])
    };
    match message.word(span.start) {
        "un" | "una" | "um" | "uma" => {
            let is_counted = message.is_pause(span.end)
                || message.is(span.end, &["solo", "sola", "so"])
                || message.is(span.end, CURRENCIES)
                || message.follows(span.start, ONLY)
                || (message.len() < 8 && is_alone());
            !is_counted || message.is(span.end, UNCOUNTED)
        }
        "one" => {
            message.is(span.end, UNCOUNTED)
                || message.follows(span.start, &["no", "the", "this", "that", "which", "another"])
        }
        "medio" | "media" | "meio" | "meia" | "half" => message.len() > 1,
        _ => message.phrase(span.start, COURTESIES).is_some(),
    }
}
