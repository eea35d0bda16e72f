//! The names of months, weekdays and holidays.

use cauce_locale::Language::{English, Portuguese};
use jiff::civil::{Date, Weekday};

use crate::message::{Message, Phrases};

#[rustfmt::skip]
pub fn month(message: &Message, at: usize) -> Option<i8> {
    let language = message.language();
    Some(match message.word(at) {
        "enero" | "january" | "janeiro" | "ene" | "jan" => 1,
        "febrero" | "february" | "fevereiro" | "feb" | "fev" => 2,
        "marzo" | "march" | "marco" | "mar" => 3,
        "abril" | "april" | "abr" | "apr" => 4,
        "mayo" | "may" | "maio" | "mai" => 5,
        "junio" | "june" | "junho" | "jun" => 6,
        "julio" | "july" | "julho" | "jul" => 7,
        "agosto" | "august" | "aug" => 8,
        "ago" if language != English => 8,
        "septiembre" | "setiembre" | "september" | "setembro" | "sep" | "sept" => 9,
        "set" if language != English => 9,
        "octubre" | "october" | "outubro" | "oct" => 10,
        "out" if language == Portuguese => 10,
        "noviembre" | "november" | "novembro" | "nov" => 11,
        "diciembre" | "december" | "dezembro" | "dic" | "dec" => 12,
        // Also the number ten.
        "dez" if at > 0 && (message.is_digits(at - 1) || message.is(at - 1, &["de", "/", "-"])) => 12,
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn weekday(message: &Message, at: usize) -> Option<(usize, Weekday)> {
    let day = match (message.word(at), message.language()) {
        ("lunes" | "monday" | "lun", _) | ("mon", English) | ("segunda", Portuguese) => 1,
        ("martes" | "tuesday", _) | ("tue" | "tues", English) | ("terca", Portuguese) => 2,
        ("miercoles" | "wednesday" | "mie", _) | ("wed", English) | ("quarta", Portuguese) => 3,
        ("jueves" | "thursday" | "jue", _) | ("quinta", Portuguese) => 4,
        ("thu" | "thur" | "thurs", English) => 4,
        ("viernes" | "friday" | "vie", _) | ("fri", English) | ("sexta", Portuguese) => 5,
        ("sabado" | "saturday" | "sab", _) | ("sat", English) => 6,
        ("domingo" | "sunday" | "dom", _) | ("sun", English) => 7,
        _ => return None,
    };
    // In Portuguese most weekdays are also ordinals: "segunda via" is a duplicate bill.
    if message.is(at + 1, &["via", "vez", "opcao", "parcela"]) {
        return None;
    }
    Some((message.skip(at + 1, &["feira", "- feira"]), Weekday::from_monday_one_offset(day).ok()?))
}

/// Holidays that fall on the same day everywhere.
#[derive(Clone, Copy)]
pub enum Holiday {
    Fixed(i8, i8),
    FromEaster(i8),
}

use Holiday::{Fixed, FromEaster};

#[rustfmt::skip]
const HOLIDAYS: &[(Phrases, Holiday)] = &[
    (&["nochevieja", "fin de año", "new years eve", "reveillon"], Fixed(12, 31)),
    (&["año nuevo", "new year", "new years", "new years day", "ano novo"], Fixed(1, 1)),
    (&["dia de reyes", "dia de reis"], Fixed(1, 6)),
    (&["san valentin", "valentines", "valentines day"], Fixed(2, 14)),
    (&["san patricio", "saint patrick", "saint patricks", "st patrick", "st patricks"], Fixed(3, 17)),
    (&["halloween"], Fixed(10, 31)),
    (&["nochebuena", "christmas eve", "vespera de natal"], Fixed(12, 24)),
    (&["navidad", "christmas", "christmas day", "xmas", "natal"], Fixed(12, 25)),
    (&["jueves santo", "maundy thursday"], FromEaster(-3)),
    (&["viernes santo", "good friday", "sexta - feira santa", "sexta santa"], FromEaster(-2)),
    (&["lunes de pascua", "easter monday"], FromEaster(1)),
    (&["pascua", "pascuas", "domingo de pascua", "easter", "easter sunday", "pascoa"], FromEaster(0)),
];

pub fn holiday(message: &Message, at: usize) -> Option<(usize, Holiday)> {
    HOLIDAYS.iter().find_map(|(names, holiday)| Some((message.phrase(at, names)?, *holiday)))
}

impl Holiday {
    pub fn in_year(self, year: i16) -> Option<Date> {
        match self {
            Fixed(month, day) => Date::new(year, month, day).ok(),
            FromEaster(days) => easter(year)?.checked_add(jiff::Span::new().days(days)).ok(),
        }
    }
}

/// The Sunday after the Church's first full moon of spring, by Gauss's method.
fn easter(year: i16) -> Option<Date> {
    let (cycle, century) = (year % 19, year / 100);
    let drift = 15 + century - (13 + 8 * century) / 25 - century / 4;
    let moon = (19 * cycle + drift) % 30;
    let moon = moon - i16::from(moon == 29 || (moon == 28 && cycle > 10));
    let full_moon = Date::new(year, 3, 21).ok()?.checked_add(jiff::Span::new().days(moon)).ok()?;
    full_moon.nth_weekday(1, Weekday::Sunday).ok()
}
