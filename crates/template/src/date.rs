//! Reading dates in data, and writing them for customers.

use std::fmt::Write;

use cauce_json::Kind;
use cauce_locale::{Language, Locale, Zone, phrase};
use jiff::{
    Span, Timestamp,
    civil::{Date, DateTime},
    fmt::temporal::Pieces,
};

use crate::{Error, Setting, value::Value};

/// As seconds this would be past the year 5000, and as milliseconds it is 1973.
const MILLISECONDS_FROM: i64 = 100_000_000_000;
const FIELDS: [&str; 7] = ["YYYY", "MMMM", "MM", "DD", "dddd", "HH", "mm"];
const FOREIGN_FIELDS: [&str; 11] =
    ["yyyy", "yy", "YY", "aaaa", "AAAA", "M", "D", "dd", "ddd", "hh", "ss"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DateStyle {
    Numeric,
    Long,
    Pattern(String),
}

impl DateStyle {
    pub(crate) fn parse(style: &str) -> Option<Self> {
        match style {
            "long" => Some(Self::Long),
            "iso" => Some(Self::Pattern("YYYY-MM-DD".into())),
            _ => is_pattern(style).then(|| Self::Pattern(style.into())),
        }
    }

    fn pattern(&self, locale: Locale) -> &str {
        match (self, locale.language(), locale.month_first()) {
            (Self::Pattern(pattern), ..) => pattern,
            (Self::Numeric, _, true) => "MM/DD/YYYY",
            (Self::Numeric, _, false) => "DD/MM/YYYY",
            (Self::Long, Language::English, true) => "MMMM DD, YYYY",
            (Self::Long, Language::English, false) => "DD MMMM YYYY",
            (Self::Long, ..) => "DD de MMMM de YYYY",
        }
    }

    pub(crate) fn format(&self, time: DateTime, locale: Locale) -> String {
        let language = locale.language();
        let month = language.months().get(time.month() as usize - 1).copied().unwrap_or_default();
        let day_width = if *self == Self::Long { 1 } else { 2 };
        let (mut rest, mut text) = (self.pattern(locale), String::new());
        while let Some(letter) = rest.chars().next() {
            let field = FIELDS.into_iter().find(|field| rest.starts_with(field));
            let _ = match field {
                Some("YYYY") => write!(text, "{:04}", time.year()),
                Some("MMMM") => text.write_str(month),
                Some("MM") => write!(text, "{:02}", time.month()),
                Some("DD") => write!(text, "{:0day_width$}", time.day()),
                Some("dddd") => text.write_str(language.weekday(time.weekday())),
                Some("HH") => write!(text, "{:02}", time.hour()),
                Some("mm") => write!(text, "{:02}", time.minute()),
                _ => text.write_char(letter),
            };
            rest = rest.get(field.map_or(letter.len_utf8(), str::len)..).unwrap_or_default();
        }
        text
    }
}

/// Whether it has a field, and none spelled as other software does, like `dd/mm/yyyy`.
fn is_pattern(style: &str) -> bool {
    let prose = FIELDS.iter().fold(style.to_owned(), |rest, field| rest.replace(field, " "));
    let mut words = prose.split(|letter: char| !letter.is_alphabetic());
    let has = |field| style.split(|it: char| !it.is_alphabetic()).any(|word| word == field);
    let means_month = has("mm") && !style.contains("HH") && (has("DD") || has("YYYY"));
    prose != style && !means_month && !words.any(|word| FOREIGN_FIELDS.contains(&word))
}

/// The local time of `YYYY-MM-DD`, alone or with a time and an optional offset.
fn read(text: &str, zone: &Zone) -> Option<DateTime> {
    let text = text.trim();
    // jiff also reads `20270305`, which in a customer's data is more likely an id.
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let pieces = Pieces::parse(text).ok()?;
    let written = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    match pieces.to_numeric_offset() {
        Some(offset) => offset.to_timestamp(written).ok().map(|instant| zone.local(instant)),
        None => Some(written),
    }
}

/// What the `date` filter takes: a date, or a number as Unix time.
pub(crate) fn moment(value: &Value, zone: &Zone) -> Option<DateTime> {
    if value.kind() != Kind::Number {
        return read(&value.text(), zone).filter(|_| value.kind() == Kind::Text);
    }
    let time: i64 = value.digits()?.split('.').next()?.parse().ok()?;
    let is_seconds = (1 - MILLISECONDS_FROM..MILLISECONDS_FROM).contains(&time);
    let instant =
        if is_seconds { Timestamp::from_second(time) } else { Timestamp::from_millisecond(time) };
    instant.ok().map(|instant| zone.local(instant))
}

pub(crate) fn day(value: &Value, zone: &Zone) -> Result<Date, Error> {
    let time = read(&value.text(), zone).filter(|_| value.kind() == Kind::Text);
    time.map(DateTime::date).ok_or_else(|| Error::expected(phrase!("a date", "una fecha"), value))
}

/// The day that a condition's value names: a date, `today`, `today+3d` or `today-30d`.
pub fn read_day(text: &str, setting: &Setting) -> Option<Date> {
    let days = match text.trim().strip_prefix("today") {
        None => return read(text, &setting.zone).map(DateTime::date),
        Some("") => 0,
        Some(shift) if shift.starts_with(['+', '-']) => shift.strip_suffix('d')?.parse().ok()?,
        Some(_) => return None,
    };
    add_days(setting.today(), days).ok()
}

pub(crate) fn add_days(day: Date, days: i64) -> Result<Date, Error> {
    let later = Span::new().try_days(days).and_then(|span| day.checked_add(span));
    later.ok().filter(|day| day.year() >= 0).ok_or(Error::DateOutOfRange)
}
