//! Dates counted from today or from another date: "ayer", "el lunes que viene", "in two weeks".

use std::ops::Range;

use cauce_locale::Language::English;
use jiff::{
    Span, ToSpan,
    civil::{Date, Weekday},
};
use rust_decimal::prelude::ToPrimitive;

use super::{Parsed, Tense, calendar, holiday::holiday, names};
use crate::{
    message::{Message, Phrases},
    values::{cardinal::cardinal, numeral::ordinal},
};

const DAYS: Phrases = &["dia", "dias", "day", "days"];
const WEEKS: Phrases = &["semana", "semanas", "week", "weeks"];
const MONTHS: Phrases = &["mes", "meses", "month", "months"];
pub const YEARS: Phrases = &["año", "años", "ano", "anos", "year", "years"];

const OF: Phrases =
    &["de", "del", "de la", "la", "el", "of", "of the", "the", "in", "da", "do", "na"];
const THIS: Phrases =
    &["este", "esta", "this", "deste", "desta", "neste", "nesta", "essa", "dessa"];
const NEXT: Phrases =
    &["proximo", "proxima", "siguiente", "next", "following", "coming", "upcoming"];
const LAST: Phrases = &["pasado", "pasada", "ultimo", "ultima", "last", "past", "previous"];
const TO_COME: Phrases = &[
    "que viene",
    "que entra",
    "proximo",
    "proxima",
    "siguiente",
    "entrante",
    "que vem",
    "seguinte",
];
const GONE: Phrases = &["pasado", "pasada", "anterior", "passado", "passada"];

const EVERY: Phrases = &["cada", "los", "every", "each", "toda", "todo"];
const IN: Phrases = &["en", "dentro de", "in", "within", "em", "daqui a", "daqui"];
const SINCE: Phrases = &["hace", "ha", "faz"];
const BEFORE: Phrases = &["antes", "before", "earlier", "ago", "atras"];
const AFTER: Phrases =
    &["despues", "mas tarde", "desde", "a partir", "after", "later", "from", "depois", "apos"];

/// Longer phrases come first.
#[rustfmt::skip]
const NAMED_DAYS: &[(Phrases, i8)] = &[
    (&["anteayer", "antier", "anteanoche", "antes de ayer", "day before yesterday", "anteontem",
       "antes de ontem"], -2),
    (&["pasado mañana", "pasado manana", "despues de mañana", "day after tomorrow",
       "depois de amanha"], 2),
    (&["hoy", "oy", "esta mañana", "esta tarde", "esta noche", "today", "tonight", "this morning",
       "this afternoon", "this evening", "hoje", "hj", "esta manha", "esta noite"], 0),
    (&["mañana", "manana", "dia siguiente", "proximo dia", "tomorrow", "tmrw", "tmr", "tomorow",
       "tommorow", "tommorrow", "next day", "following day", "amanha", "dia seguinte"], 1),
    (&["ayer", "anoche", "dia anterior", "yesterday", "last night", "previous day", "ontem"], -1),
];

pub fn date(message: &Message, at: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    message.is_alphanumeric(at).then_some(())?;
    offset(message, at, tense).or_else(|| anchor(message, at, tense))
}

/// A date that is not counted from another.
fn anchor(message: &Message, at: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    named_day(message, at)
        .or_else(|| in_a_month(message, at, tense))
        .or_else(|| week_then_weekday(message, at))
        .or_else(|| {
            let start = message.skip(at, THIS);
            let (start, stated) =
                direction_before(message, start).unwrap_or((start, Tense::Unknown));
            let tense = || stated.or(tense());
            yearly(message, start, &tense)
                .or_else(|| weekday(message, start, &tense))
                .or_else(|| numbered_day(message, start, &tense))
        })
}

fn named_day(message: &Message, at: usize) -> Parsed {
    // "Por la mañana" is the morning.
    if matches!(message.word_before(at), "la" | "cada") && message.is(at, &["mañana", "manana"]) {
        return None;
    }
    let named = |(names, days): &(Phrases, i8)| Some((message.phrase(at, names)?, *days));
    let (end, days) = NAMED_DAYS.iter().find_map(named)?;
    // "El próximo día 5" and "el próximo día viernes" are not tomorrow.
    let is_named = message.is_digits(end) || names::weekday(message, end).is_some();
    (!(message.is(end - 1, DAYS) && is_named))
        .then(|| (end, message.context.today.checked_add(days.days()).ok()))
}

fn yearly(message: &Message, at: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    match holiday(message, at) {
        Some((end, day)) => {
            Some(calendar::in_some_year(message, end, tense, &|year| day.in_year(year)))
        }
        None => calendar::date(message, at, tense),
    }
}

fn direction_before(message: &Message, at: usize) -> Option<(usize, Tense)> {
    let next = message.phrase(at, NEXT).map(|end| (end, Tense::Future));
    next.or_else(|| Some((message.phrase(at, LAST)?, Tense::Past)))
}

pub fn direction_after(message: &Message, at: usize) -> Option<(usize, Tense)> {
    let next = message.phrase(at, TO_COME).map(|end| (end, Tense::Future));
    next.or_else(|| Some((message.phrase(at, GONE)?, Tense::Past)))
}

/// "De la semana que viene", "of last month": how many of these units from the present one.
pub fn period(message: &Message, at: usize, unit: Phrases) -> Option<(usize, i8)> {
    let steps = |(end, tense)| (end, if tense == Tense::Past { -1 } else { 1 });
    let start = message.skip(message.skip(at, &[","]), OF);
    let at = message.skip(start, THIS);
    if let Some((at, tense)) = direction_before(message, at) {
        let end = message.phrase(at, unit)?;
        // "La última semana de abril" is not last week.
        let whole = message.phrase(end, &["de", "del", "of", "of the", "do"]);
        let is_month = |at| message.is(at, MONTHS) || names::month(message, at).is_some();
        return (unit != WEEKS || !whole.is_some_and(is_month)).then(|| steps((end, tense)));
    }
    let end = message.phrase(at, unit)?;
    direction_after(message, end).map(steps).or((at > start).then_some((end, 0)))
}

fn in_week_of(date: Date, day: Weekday) -> Option<Date> {
    let days = day.to_monday_zero_offset() - date.weekday().to_monday_zero_offset();
    date.checked_add(days.days()).ok()
}

fn weeks_away(message: &Message, weeks: i8, day: Weekday) -> Option<Date> {
    in_week_of(message.context.today.checked_add(weeks.weeks()).ok()?, day)
}

/// "Next week on Friday".
fn week_then_weekday(message: &Message, at: usize) -> Parsed {
    let (end, weeks) = period(message, at, WEEKS)?;
    let start = message.skip(message.skip(message.skip(end, &[",", "-"]), &["on"]), OF);
    let (end, day) = names::weekday(message, start)?;
    Some((end, weeks_away(message, weeks, day)))
}

fn weekday(message: &Message, start: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    let today = message.context.today;
    let (at, day) = names::weekday(message, start)?;
    let next = message.skip(message.skip(at, &[",", "."]), &["the", "el", "dia"]);
    if let Some((end, date)) = calendar::date(message, next, tense) {
        // A weekday that contradicts its date leaves it in doubt.
        return Some((end, date.filter(|date| date.weekday() == day)));
    }
    if let Some((end, weeks)) = period(message, at, WEEKS) {
        return Some((end, weeks_away(message, weeks, day)));
    }
    if let Some((end, date)) = offset(message, at, tense) {
        return Some((end, date.and_then(|date| in_week_of(date, day))));
    }
    if let Some((end, number)) =
        calendar::day(message, next).filter(|(end, _)| !is_time(message, *end))
    {
        let dates = calendar::monthly(today, number).filter(|date| date.weekday() == day);
        return Some((end, Tense::Unknown.pick(dates, today)));
    }
    // "Every Monday", "two Mondays later" and "Whit Monday 2027" are not the coming Monday.
    let is_counted = message.phrase(at, &["later", "ago", "from now", "atras"]).is_some();
    let is_another = message.follows(start, EVERY) || is_of_an_unread_week(message, start..at);
    if is_counted || is_another || calendar::year(message, at).is_some() {
        return Some((at, None));
    }
    let (end, tense) = direction_after(message, at).unwrap_or_else(|| (at, tense()));
    let is_today = today.weekday() == day
        && (message.follows(start, THIS) || message.follows(start, &["hoy", "today", "hoje"]));
    let date = today.nth_weekday(if tense == Tense::Past { -1 } else { 1 }, day).ok();
    // English speakers disagree on whether "next Friday" can be this week's.
    let is_disputed = message.word_before(start) == "next" && date == in_week_of(today, day);
    Some((end, if is_today { Some(today) } else { date.filter(|_| !is_disputed) }))
}

/// "El otro viernes", "el lunes de la otra semana": people disagree on which week that is.
fn is_of_an_unread_week(message: &Message, day: Range<usize>) -> bool {
    let is_a_week = |at: usize| {
        message.is(at, &["semana", "week"]) && !message.follows(at, &["fin de", "fim de"])
    };
    let is_tied = message.phrase(day.end, &["de la", "da", "of"]).is_some();
    let around = message.around(&day, 4);
    message.follows(day.start, &["otro", "outra", "outro", "other"])
        || (is_tied && (day.end..around.end).any(is_a_week))
        || (around.start..day.start)
            .any(|at| is_a_week(at) && message.follows(at, &["otra", "outra"]))
}

pub fn is_time(message: &Message, at: usize) -> bool {
    message.ties(at, &[":", "."])
        || message.phrase(at, &["am", "pm", "h", "hs", "horas", "de la", "da", "oclock"]).is_some()
}

/// "El día 21", "the 21st", "el 3 del mes que viene".
fn numbered_day(message: &Message, start: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    let at = message.phrase(start, &["dia", "el", "the"]).unwrap_or(start);
    let (end, day) = calendar::day(message, at)?;
    if let Some((end, months)) = period(message, end, MONTHS) {
        let month = message.context.today.checked_add(months.months()).ok()?;
        return Some((end, Date::new(month.year(), month.month(), day).ok()));
    }
    let is_announced = match message.word(start) {
        "dia" => true,
        "el" => {
            message.is_digits(at) && (message.is_pause(end) || message.is(end, &["a", "por", "o"]))
        }
        _ => {
            at > start && message.is_digits(at) && end > at + 1 && !message.is(end, &["of", "one"])
        }
    };
    let is_lone = is_announced && calendar::date(message, at, tense).is_none();
    is_lone.then(|| calendar::lone_day(message, at, tense))?
}

/// "El primer viernes de marzo", "the last day of next month", "a fin de mes".
fn in_a_month(message: &Message, at: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    let today = message.context.today;
    if let Some(end) = message.phrase(at, &["fin de mes", "end of the month", "fim do mes"]) {
        return Some((end, Some(today.last_of_month())));
    }
    let is_last = message.is(at, &["ultimo", "ultima", "last"]);
    let place = if is_last { -1 } else { i8::try_from(ordinal(message.word(at))?).ok()? };
    let (at, day) = match names::weekday(message, at + 1) {
        Some((end, day)) => (end, Some(day)),
        None => (message.phrase(at + 1, DAYS)?, None),
    };
    let within = |month: Date| match day {
        Some(day) => month.nth_weekday_of_month(place, day).ok(),
        None if is_last => Some(month.last_of_month()),
        None => Date::new(month.year(), month.month(), place).ok(),
    };
    let name = message.skip(at, OF);
    let this_month = || Some((message.phrase(name, MONTHS)?, 0));
    if let Some((end, months)) = period(message, at, MONTHS).or_else(this_month) {
        return Some((end, within(today.checked_add(months.months()).ok()?)));
    }
    let month = names::month(message, name).filter(|_| name > at)?;
    let in_year = |year| within(Date::new(year, month, 1).ok()?);
    Some(calendar::in_some_year(message, name + 1, tense, &in_year))
}

/// "Hace dos días", "3 weeks from tomorrow", "el día antes de Navidad".
fn offset(message: &Message, start: usize, tense: &dyn Fn() -> Tense) -> Parsed {
    let today = message.context.today;
    let at = message.skip(message.skip(start, IN), SINCE);
    let (end, length) = length(message, at)?;
    let after = message.phrase(end, AFTER);
    let before = message.phrase(end, BEFORE);
    let is_back = before.is_some() || message.is(start, SINCE);
    let length = if is_back { length.negate() } else { length };
    let Some(end) = after.or(before) else {
        return (at > start).then(|| (end, today.checked_add(length).ok()));
    };
    let from = message.skip(end, OF);
    let (end, from) = match anchor(message, from, tense) {
        Some(anchor) => anchor,
        None if message.is(from, &["now", "ahora", "agora"]) => (from + 1, Some(today)),
        // "Dos días antes de la visita" counts from a day that is not known here.
        None if from > end
            || message.is(end - 1, &["from", "after", "before", "desde", "apos"]) =>
        {
            (end, Some(today).filter(|_| message.is_pause(end)))
        }
        None => (end, Some(today)),
    };
    Some((end, from.and_then(|from| from.checked_add(length).ok())))
}

/// "Un año y dos meses".
fn length(message: &Message, start: usize) -> Option<(usize, Span)> {
    let (mut months, mut days) = (0_i64, 0_i64);
    let mut end = start;
    for _ in 0..4 {
        let at = if end == start { start } else { message.skip(end, &[",", "y", "and", "e"]) };
        // "El día después" counts one day, and "en el día" none.
        let is_the_day = message.phrase(at, &["el dia", "the day", "o dia"]).is_some()
            && [BEFORE, AFTER].iter().any(|side| message.phrase(at + 2, side).is_some());
        let is_one = is_the_day || (message.word(at) == "a" && message.language() == English);
        let count = if is_one { Some((at + 1, 1.into())) } else { cardinal(message, at) };
        let count = count.filter(|(_, count)| count.is_integer());
        let Some((unit, Some(count))) = count.map(|(unit, count)| (unit, count.to_i32())) else {
            break;
        };
        let count = i64::from(count);
        match () {
            () if message.is(unit, DAYS) => days += count,
            () if message.is(unit, WEEKS) => days += 7 * count,
            () if message.is(unit, &["fortnight", "fortnights"]) => days += 14 * count,
            () if message.is(unit, MONTHS) => months += count,
            () if message.is(unit, YEARS) => months += 12 * count,
            () => break,
        }
        end = unit + 1;
    }
    // Holidays decide when working days end.
    if end == start || message.is(end, &["habiles", "laborables", "uteis"]) {
        return None;
    }
    Some((end, Span::new().try_months(months).ok()?.try_days(days).ok()?))
}
