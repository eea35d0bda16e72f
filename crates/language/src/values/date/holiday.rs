//! Holidays and other days that have a name.

use jiff::{
    ToSpan,
    civil::{
        Date,
        Weekday::{self, Monday, Sunday, Thursday},
    },
};

use crate::message::{Message, Phrases};

#[derive(Clone, Copy)]
pub enum Holiday {
    Fixed(i8, i8),
    /// A month's first, second or, with -1, last of a weekday.
    Nth(i8, i8, Weekday),
    FromEaster(i8),
    FromThanksgiving(i8),
}

use Holiday::{Fixed, FromEaster, FromThanksgiving, Nth};

#[rustfmt::skip]
const EVERYWHERE: &[(Phrases, Holiday)] = &[
    (&["año nuevo", "new year", "new years", "new years day", "ano novo"], Fixed(1, 1)),
    (&["dia de reyes", "dia de reis"], Fixed(1, 6)),
    (&["san valentin", "valentines", "valentines day"], Fixed(2, 14)),
    (&["dia de la mujer", "womens day", "dia da mulher"], Fixed(3, 8)),
    (&["san patricio", "saint patrick", "saint patricks", "st patrick", "st patricks"], Fixed(3, 17)),
    (&["april fools"], Fixed(4, 1)),
    (&["dia de la tierra", "earth day", "dia da terra"], Fixed(4, 22)),
    (&["dia del trabajador", "workers day", "dia do trabalho", "dia do trabalhador"], Fixed(5, 1)),
    (&["halloween"], Fixed(10, 31)),
    (&["dia de todos los santos", "all saints day", "dia de todos os santos"], Fixed(11, 1)),
    (&["dia de muertos", "dia de los muertos", "finados"], Fixed(11, 2)),
    (&["nochebuena", "christmas eve", "vespera de natal"], Fixed(12, 24)),
    (&["navidad", "christmas", "christmas day", "xmas", "natal"], Fixed(12, 25)),
    (&["boxing day"], Fixed(12, 26)),
    (&["nochevieja", "fin de año", "new years eve", "reveillon", "vespera de ano novo"], Fixed(12, 31)),
    (&["martes de carnaval", "mardi gras", "shrove tuesday"], FromEaster(-47)),
    (&["miercoles de ceniza", "ash wednesday", "quarta - feira de cinzas"], FromEaster(-46)),
    (&["domingo de ramos", "palm sunday"], FromEaster(-7)),
    (&["jueves santo", "maundy thursday", "holy thursday"], FromEaster(-3)),
    (&["viernes santo", "good friday", "sexta - feira santa", "sexta santa"], FromEaster(-2)),
    (&["sabado santo", "holy saturday", "sabado de aleluia"], FromEaster(-1)),
    (&["pascua", "pascuas", "domingo de pascua", "easter", "easter sunday", "pascoa"], FromEaster(0)),
    (&["lunes de pascua", "easter monday"], FromEaster(1)),
    (&["pentecostes", "pentecost"], FromEaster(49)),
    (&["thanksgiving", "accion de gracias", "acao de gracas"], FromThanksgiving(0)),
    (&["black friday", "viernes negro"], FromThanksgiving(1)),
];

const INDEPENDENCE: Phrases =
    &["dia de la independencia", "independence day", "dia da independencia"];
const MOTHERS: Phrases = &["dia de la madre", "dia de las madres", "mothers day", "dia das maes"];
const FATHERS: Phrases = &["dia del padre", "fathers day", "dia dos pais"];

#[rustfmt::skip]
const BY_REGION: &[(Phrases, Phrases, Holiday)] = &[
    (&["US"], INDEPENDENCE, Fixed(7, 4)),
    (&["AR"], INDEPENDENCE, Fixed(7, 9)),
    (&["BR"], INDEPENDENCE, Fixed(9, 7)),
    (&["MX"], INDEPENDENCE, Fixed(9, 16)),
    (&["ES", "PT"], MOTHERS, Nth(5, 1, Sunday)),
    (&["MX"], MOTHERS, Fixed(5, 10)),
    (&["US", "BR", "CL", "PE"], MOTHERS, Nth(5, 2, Sunday)),
    (&["AR"], MOTHERS, Nth(10, 3, Sunday)),
    (&["ES", "PT"], FATHERS, Fixed(3, 19)),
    (&["US", "GB", "AR", "MX", "CL", "PE"], FATHERS, Nth(6, 3, Sunday)),
    (&["BR"], FATHERS, Nth(8, 2, Sunday)),
    (&["US"], &["martin luther king day", "mlk day"], Nth(1, 3, Monday)),
    (&["US"], &["presidents day"], Nth(2, 3, Monday)),
    (&["US"], &["memorial day"], Nth(5, -1, Monday)),
    (&["US"], &["juneteenth"], Fixed(6, 19)),
    (&["US"], &["labor day"], Nth(9, 1, Monday)),
    (&["US"], &["columbus day"], Nth(10, 2, Monday)),
    (&["US"], &["veterans day"], Fixed(11, 11)),
    (&["US"], &["cyber monday"], FromThanksgiving(4)),
];

/// The one with the longest name that starts here.
pub fn holiday(message: &Message, at: usize) -> Option<(usize, Holiday)> {
    let region = message.context.locale.region().unwrap_or_default();
    let local = BY_REGION.iter().filter(|(regions, ..)| regions.contains(&region));
    let all = EVERYWHERE.iter().copied().chain(local.map(|&(_, names, day)| (names, day)));
    all.filter_map(|(names, day)| Some((message.phrase(at, names)?, day)))
        .max_by_key(|(end, _)| *end)
}

impl Holiday {
    pub fn in_year(self, year: i16) -> Option<Date> {
        let (base, days) = match self {
            Fixed(month, day) => return Date::new(year, month, day).ok(),
            Nth(month, place, day) => {
                return Date::new(year, month, 1).ok()?.nth_weekday_of_month(place, day).ok();
            }
            FromEaster(days) => (easter(year)?, days),
            FromThanksgiving(days) => (Nth(11, 4, Thursday).in_year(year)?, days),
        };
        base.checked_add(days.days()).ok()
    }
}

/// The Sunday after the Church's first full moon of spring, by Gauss's method.
fn easter(year: i16) -> Option<Date> {
    let (cycle, century) = (year % 19, year / 100);
    let drift = 15 + century - (13 + 8 * century) / 25 - century / 4;
    let moon = (19 * cycle + drift) % 30;
    let moon = moon - i16::from(moon == 29 || (moon == 28 && cycle > 10));
    let full_moon = Date::new(year, 3, 21).ok()?.checked_add(moon.days()).ok()?;
    full_moon.nth_weekday(1, Sunday).ok()
}
