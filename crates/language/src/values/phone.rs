//! Phone numbers in E.164.
//!
//! Only lengths and dialling prefixes are known here, which seldom change. A library with every
//! country's ranges would weigh more than the rest of this crate and take milliseconds to start.

use super::{Found, cardinal::dictated_in_words, date};
use crate::{
    message::{Message, Phrases},
    words::CURRENCIES,
};

/// A country's numbering plan.
struct Plan {
    regions: Phrases,
    code: &'static str,
    /// What may be dialled before the national number, today or in the past.
    prefixes: Phrases,
    /// The digits that a national number may start with, and its length when it does.
    numbers: &'static [(&'static str, usize)],
}

const fn plan(
    regions: Phrases,
    code: &'static str,
    prefixes: Phrases,
    numbers: &'static [(&'static str, usize)],
) -> Plan {
    Plan { regions, code, prefixes, numbers }
}

const ANY: &str = "123456789";
const NOT_ONE: &str = "23456789";

const PLANS: &[Plan] = &[
    plan(&["US", "PR", "DO"], "1", &[], &[(NOT_ONE, 10)]),
    plan(&["ES"], "34", &[], &[("56789", 9)]),
    plan(&["GB"], "44", &["0"], &[(ANY, 10), ("18", 9)]),
    plan(&["PE"], "51", &["0"], &[("9", 9), ("145678", 8)]),
    plan(&["MX"], "52", &["01", "044", "045", "1"], &[(NOT_ONE, 10)]),
    plan(&["AR"], "54", &["0"], &[("12368", 10), ("9", 11)]),
    plan(&["BR"], "55", &["0"], &[(ANY, 10), (ANY, 11)]),
    plan(&["CL"], "56", &["0"], &[(NOT_ONE, 9), ("6", 10)]),
    plan(&["CO"], "57", &["0", "03"], &[("369", 10), ("1", 11)]),
    plan(&["VE"], "58", &["0"], &[("24589", 10)]),
    plan(&["AU"], "61", &["0"], &[("23478", 9), ("1", 10)]),
    plan(&["PT"], "351", &[], &[("236789", 9)]),
    plan(&["IE"], "353", &["0"], &[(ANY, 8), (ANY, 9)]),
    plan(&["GT"], "502", &[], &[(NOT_ONE, 8)]),
    plan(&["SV"], "503", &[], &[("2567", 8)]),
    plan(&["HN"], "504", &[], &[(NOT_ONE, 8)]),
    plan(&["NI"], "505", &[], &[(NOT_ONE, 8)]),
    plan(&["CR"], "506", &[], &[(NOT_ONE, 8)]),
    plan(&["PA"], "507", &[], &[("6", 8), ("12345789", 7)]),
    plan(&["BO"], "591", &["0"], &[("23467", 8)]),
    plan(&["EC"], "593", &["0"], &[("9", 9), ("234567", 8)]),
    plan(&["PY"], "595", &["0"], &[(NOT_ONE, 9), ("2345678", 8)]),
    plan(&["UY"], "598", &["0"], &[("249", 8), ("89", 7)]),
];

/// Two-digit country codes with no plan here, where no number starts with 0.
#[rustfmt::skip]
const TRUNK_ZERO: Phrases = &[
    "20", "27", "31", "32", "33", "40", "41", "43", "46", "49", "53", "60", "62", "63", "64", "66",
    "81", "82", "84", "86", "90", "91", "92", "93", "94", "95", "98",
];

impl Plan {
    /// The number in E.164, from what follows the country code or is dialled at home.
    fn complete(&self, dialled: &str) -> Option<String> {
        let stripped = self.prefixes.iter().filter_map(|prefix| dialled.strip_prefix(prefix));
        let national = stripped.chain([dialled]).find_map(|digits| self.national(digits))?;
        Some(format!("+{}{national}", self.code))
    }

    fn national(&self, digits: &str) -> Option<String> {
        let first = digits.chars().next()?;
        let has_length =
            |&(starts, length): &(&str, usize)| digits.len() == length && starts.contains(first);
        let is_number = self.numbers.iter().any(has_length);
        match self.code {
            "54" if !is_number => argentine_mobile(digits.strip_prefix('9').unwrap_or(digits)),
            // Only Buenos Aires starts with 1: `15 5555 0100` lacks its area code.
            "54" if first == '1' && !digits.starts_with("11") => None,
            "55" => brazilian(digits, is_number),
            _ => is_number.then(|| digits.to_owned()),
        }
    }
}

/// At home a mobile is its area code, 15 and the number; abroad, 9, the area code and the number.
fn argentine_mobile(digits: &str) -> Option<String> {
    let area_lengths = if digits.starts_with("11") { 2..3 } else { 3..5 };
    (digits.len() == 12 && digits.starts_with(['1', '2', '3'])).then_some(())?;
    area_lengths.into_iter().find_map(|length| {
        let (area, rest) = digits.split_at_checked(length)?;
        Some(format!("9{area}{}", rest.strip_prefix("15")?))
    })
}

/// Mobiles gained a leading 9, and a long-distance call names a carrier after its 0.
fn brazilian(digits: &str, is_number: bool) -> Option<String> {
    let (area, line) = digits.split_at_checked(2)?;
    match line.len() {
        8 if is_number && line.starts_with(['8', '9']) => Some(format!("{area}9{line}")),
        8 if is_number => Some(digits.to_owned()),
        9 if is_number && line.starts_with('9') => Some(digits.to_owned()),
        11 | 12 if area.starts_with('0') => brazilian(digits.get(3..)?, true),
        _ => None,
    }
}

/// Whether the text is a number as it is stored.
pub fn is_e164(text: &str) -> bool {
    text.strip_prefix('+').is_some_and(|digits| {
        digits.bytes().all(|byte| byte.is_ascii_digit())
            && international(digits).is_some_and(|number| number == text)
    })
}

fn international(digits: &str) -> Option<String> {
    match PLANS.iter().find_map(|plan| Some((plan, digits.strip_prefix(plan.code)?))) {
        Some((plan, national)) => plan.complete(national),
        None => {
            let digits = without_trunk_zero(digits);
            ((8..=15).contains(&digits.len()) && !digits.starts_with('0'))
                .then(|| format!("+{digits}"))
        }
    }
}

/// `+49 (0)30…`: the 0 is only dialled at home.
fn without_trunk_zero(digits: &str) -> String {
    match digits.split_at_checked(2) {
        Some((code, rest)) if TRUNK_ZERO.contains(&code) => {
            [code, rest.trim_start_matches('0')].concat()
        }
        _ => digits.to_owned(),
    }
}

fn dialled_in(region: Option<&str>, digits: &str) -> Option<String> {
    let home =
        PLANS.iter().find(|plan| region.is_some_and(|region| plan.regions.contains(&region)));
    let exit = if home.is_some_and(|plan| plan.code == "1") { "011" } else { "00" };
    if let Some(abroad) = digits.strip_prefix(exit).or_else(|| digits.strip_prefix("00")) {
        return international(abroad);
    }
    let plan = home?;
    plan.complete(digits).or_else(|| plan.complete(digits.strip_prefix(plan.code)?))
}

pub fn find(message: &Message) -> Vec<Found> {
    let region = message.context.locale.region();
    message.scan(|start| {
        let has_plus = message.is(start, &["+", "＋"]);
        let at = start + usize::from(has_plus);
        let (end, digits) = digits(message, at)?;
        let is_said_plus = message.follows(start, &["mas", "plus", "mais"]);
        let number = if has_plus { None } else { dialled_in(region, &digits) };
        let number =
            number.or_else(|| (has_plus || is_said_plus).then(|| international(&digits))?);
        let is_in_code = |at: usize, side| message.glued(at) && message.is_word(side) && !has_plus;
        let is_other = message.follows(start, CURRENCIES)
            || message.is(end, CURRENCIES)
            || message.word(end) == "@"
            || (is_in_code(start, start.wrapping_sub(1)) && message.word_before(start).len() < 3)
            || date::is_written(message, &(start..end));
        let found = |value| Found { span: start..end, value, unmistakable: has_plus };
        Some((end, number.filter(|_| !is_other).map(found)))
    })
}

/// The digits that start here, typed or said aloud, and where they end.
pub fn digits(message: &Message, start: usize) -> Option<(usize, String)> {
    let said = dictated_in_words(message, start).filter(|(end, _)| *end > start + 2);
    said.or_else(|| typed(message, start))
}

/// Digits with the spaces, brackets and dashes that people put between them.
pub fn typed(message: &Message, start: usize) -> Option<(usize, String)> {
    let mut digits = String::new();
    let (mut at, mut end) = (start, start);
    while at < end + 3 {
        let word = message.word(at);
        if message.is_digits(at) {
            // Two whole numbers side by side.
            if digits.len() >= 8 && word.len() >= 8 {
                break;
            }
            digits.push_str(word);
            end = at + 1;
        } else {
            let separates = matches!(word, ")" | "-")
                || (word == "." && message.glued(at + 1))
                || (word == "/" && digits.len() <= 4);
            if !(word == "(" || (end > start && separates)) {
                break;
            }
        }
        at += 1;
    }
    (end > start).then_some((end, digits))
}
