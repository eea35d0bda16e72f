//! Dates that give a day and a month, and perhaps a year, in any order that can be told apart.

use std::ops::Range;

use jiff::{ToSpan, civil::Date};
use rust_decimal::prelude::ToPrimitive;

use super::{Parsed, Tense, names, relative};
use crate::{
    message::{Message, Phrases},
    values::{
        cardinal::{cardinal, dictated},
        numeral::ordinal,
    },
};

const ORDINAL_ENDINGS: Phrases =
    &["st", "nd", "rd", "th", "º", "°", ". º", ". °", "o", "ro", "ero", "er", "do"];
const RECENT: Range<i16> = 1900..2100;
const MARKS: Phrases = &["/", "-", ".", "\\"];
#[rustfmt::skip]
const LINKS: Phrases = &[
    "de", "del", "del mes de", "del año", "do mes de", "do ano de", "of", "the", "day of", "in",
];

#[derive(Clone, Copy)]
enum Part {
    /// A day, a month or a two-digit year.
    Small(i8),
    Year(i16),
    Month(i8),
}

use Part::{Month, Small, Year};

/// A number from 1 to 31, as "3", "3rd", "tres" or "twenty-first".
pub fn day(message: &Message, at: usize) -> Option<(usize, i8)> {
    small(message, at).filter(|(_, day)| (1..=31).contains(day))
}

fn small(message: &Message, at: usize) -> Option<(usize, i8)> {
    let word = message.word(at);
    if message.is_digits(at) {
        let value = word.parse().ok().filter(|_| word.len() <= 2)?;
        let ending = message.phrase(at + 1, ORDINAL_ENDINGS).filter(|_| message.glued(at + 1));
        return Some((ending.unwrap_or(at + 1), value));
    }
    if let Some(place) = ordinal(word) {
        return Some((at + 1, place.try_into().ok()?));
    }
    let (end, value) = cardinal(message, at).filter(|(_, value)| value.is_integer())?;
    let value = value.to_i8().filter(|value| *value < 100)?;
    let unit = message.skip(end, &["-"]);
    match ordinal(message.word(unit)) {
        Some(place @ 1..10) if matches!(value, 20 | 30) => Some((unit + 1, value + place as i8)),
        // "Vinte nove" is not the 20th.
        _ if value % 10 == 0 && is_unit(message, end) => None,
        _ => Some((end, value)),
    }
}

fn is_unit(message: &Message, at: usize) -> bool {
    let count = message.is_word(at).then(|| cardinal(message, at)).flatten();
    count.is_some_and(|(end, count)| end == at + 1 && count < 10.into())
}

/// Four digits, "dos mil veinte" or "nineteen ninety".
pub fn year(message: &Message, at: usize) -> Option<(usize, i16)> {
    let (end, digits) = if message.is_digits(at) && message.word(at).len() == 4 {
        (at + 1, message.word(at).to_owned())
    } else if message.word(at).len() == 1 && message.ties(at + 1, &["."]) {
        (at + 3, [message.word(at), message.word(at + 2)].concat())
    } else if message.is_word(at) && !message.is_digits(at + 1) {
        let said = || {
            dictated(message, at)
                .filter(|_| message.word(at).ends_with("teen") || message.word(at) == "twenty")
        };
        said().or_else(|| cardinal(message, at).map(|(end, year)| (end, year.to_string())))?
    } else {
        return None;
    };
    let is_said = |year: &i16| message.is_digits(at) || RECENT.contains(year);
    Some((end, digits.parse().ok().filter(|year| *year >= 1000 && is_said(year))?))
}

fn part(message: &Message, at: usize, may_be_year: bool) -> Option<(usize, Part)> {
    if let Some(month) = names::month(message, at) {
        return Some((at + 1, Month(month)));
    }
    let year = may_be_year.then(|| year(message, at)).flatten();
    let year = year.map(|(end, year)| (end, Year(year)));
    year.or_else(|| small(message, at).map(|(end, value)| (end, Small(value))))
}

/// How two parts are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint<'a> {
    Mark(&'a str),
    Word,
    Space,
}

fn next_part<'a>(
    message: &'a Message,
    at: usize,
    may_be_year: bool,
) -> Option<(usize, Joint<'a>, Part)> {
    let is_mark = message.is(at, MARKS) && (message.word(at) != "." || message.glued(at + 1));
    let (start, joint) = if is_mark {
        (at + 1, Joint::Mark(message.word(at)))
    } else {
        let is_abbreviation = message.word(at) == "." && message.is_word(at - 1);
        let after = message.skip(at + usize::from(is_abbreviation), &[","]);
        match message.phrase(after, LINKS) {
            Some(start) => (start, Joint::Word),
            None => (message.skip(after, &["'"]), Joint::Space),
        }
    };
    let (end, part) = part(message, start, may_be_year)?;
    let is_time = message.ties(end, &[":"]) || message.is(end, &["am", "pm", "h", "hs", "horas"]);
    (!is_time).then_some((end, joint, part))
}

pub fn date(message: &Message, start: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    let before = start.wrapping_sub(1);
    let is_inside_number =
        message.ties(before, &[".", ",", "/", ":"]) && message.is_digits(before - 1);
    if is_inside_number {
        return None;
    }
    if let Some(date) = compact(message, start) {
        return Some((start + 1, Some(date)));
    }
    let is_plain_year = message.is_digits(start) && message.word(start).len() == 4;
    let (at, first) = part(message, start, is_plain_year)?;
    let (at, joint, second) =
        next_part(message, at, message.is_digits(at + 1) && message.word(at + 1).len() == 4)?;
    let has_name = matches!((first, second), (Month(_), _) | (_, Month(_)));
    if let Some((end, last_joint, third)) = next_part(message, at, true) {
        let has_year = matches!((first, third), (Year(_), _) | (_, Year(_)));
        let is_regular = match (joint, last_joint) {
            (Joint::Mark(_) | Joint::Word, _) if joint == last_joint => true,
            (_, Joint::Word) if has_name => true,
            _ => has_year || message.word(end - 2) == "'" || (has_name && is_no_hour(third)),
        };
        let goes_on = message.ties(end, &["-", ".", "/"]) && message.is_digits(end + 1);
        // `10.1.1.25` is an address, and `1.2.3` a version.
        let is_longer = message.word(end + 1).len() > 2
            || (!has_year && joint == Joint::Mark(message.word(end)));
        let is_version = joint == Joint::Mark(".") && !has_year && message.word(end - 1).len() == 1;
        if (goes_on && is_longer) || is_version {
            return None;
        }
        if is_regular && let Some((year, month, day)) = arrange(message, [first, second, third]) {
            return Some((end, Date::new(year, month, day).ok()));
        }
    }
    let goes_on = message.ties(at, &["-", ".", "/", ","]) && message.is_digits(at + 1);
    let (month, day) = match (first, second, joint) {
        (Small(day), Month(month), _) | (Month(month), Small(day), _) => (month, day),
        _ if goes_on => return None,
        (Small(left), Small(right), Joint::Mark("/")) => in_locale_order(message, left, right),
        (Small(left), Small(right), Joint::Mark("-")) if message.len() == 3 => {
            in_locale_order(message, left, right)
        }
        (Small(day), Small(month), _) if message.word(at - 2) == "del" => (month, day),
        _ => return None,
    };
    Some(in_some_year(message, at, tense, &|year| Date::new(year, month, day).ok()))
}

fn is_no_hour(part: Part) -> bool {
    matches!(part, Small(32..))
}

/// `20270310`, `10032027`. No month is 19 or 20, so the two cannot be confused.
fn compact(message: &Message, at: usize) -> Option<Date> {
    let digits = Some(message.word(at)).filter(|word| word.len() == 8 && message.is_digits(at))?;
    let pair = |at: usize| digits.get(at..at + 2)?.parse::<i8>().ok();
    let year =
        |at: usize| digits.get(at..at + 4)?.parse().ok().filter(|year| RECENT.contains(year));
    let (year, (month, day)) = match year(4) {
        Some(year) => (year, in_locale_order(message, pair(0)?, pair(2)?)),
        None => (year(0)?, (pair(4)?, pair(6)?)),
    };
    Date::new(year, month, day).ok()
}

/// The year, month and day.
fn arrange(message: &Message, parts: [Part; 3]) -> Option<(i16, i8, i8)> {
    let century = |short: i8| {
        let earliest = message.context.today.year() - 50;
        earliest + (i16::from(short) - earliest).rem_euclid(100)
    };
    let (year, left, right) = match parts {
        [Year(year), Small(month), Small(day)] => return Some((year, month, day)),
        [Small(_), Year(_), Small(_)] => return None,
        [Year(year), left, right] | [left, Year(year), right] | [left, right, Year(year)] => {
            (year, left, right)
        }
        [left, right, Small(short)] => (century(short), left, right),
        _ => return None,
    };
    let (month, day) = match (left, right) {
        (Month(month), Small(day)) | (Small(day), Month(month)) => (month, day),
        (Small(left), Small(right)) => in_locale_order(message, left, right),
        _ => return None,
    };
    Some((year, month, day))
}

/// The month and day, in the other order only when the locale's leaves no month.
fn in_locale_order(message: &Message, left: i8, right: i8) -> (i8, i8) {
    let is_month_first = message.context.locale.month_first();
    let (month, day) = if is_month_first { (left, right) } else { (right, left) };
    if month > 12 { (day, month) } else { (month, day) }
}

/// A yearly date, in the year that the words from `at` on name, or else the closest one.
pub fn in_some_year(
    message: &Message,
    at: usize,
    tense: &dyn Fn() -> Tense,
    in_year: &dyn Fn(i16) -> Option<Date>,
) -> (usize, Option<Date>) {
    let today = message.context.today;
    let named = message.skip(message.skip(at, &["day", ","]), LINKS);
    if let Some((end, year)) = year(message, named) {
        return (end, in_year(year));
    }
    if let Some((end, years)) = relative::period(message, at, relative::YEARS) {
        return (end, in_year(today.year() + i16::from(years)));
    }
    let (end, tense) = relative::direction_after(message, at).unwrap_or_else(|| (at, tense()));
    (end, tense.pick((-1..=1).filter_map(|years| in_year(today.year() + years)), today))
}

/// This day number in the months around today.
pub fn monthly(today: Date, day: i8) -> impl Iterator<Item = Date> {
    let months = (-2..=2).filter_map(move |months| today.checked_add(months.months()).ok());
    months.filter_map(move |month| Date::new(month.year(), month.month(), day).ok())
}

/// "El 15": the next one, unless the sentence looks back.
pub fn lone_day(message: &Message, at: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    let today = message.context.today;
    let (end, day) = day(message, at)?;
    Some((end, tense().or(Tense::Future).pick(monthly(today, day), today)))
}
