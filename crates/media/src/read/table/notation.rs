//! Numbers and dates in local notation, rewritten in the plain form that templates read.
//!
//! `1.500` and `01/02/2027` each have two readings. The values around them decide which is meant;
//! if those do not, the file is refused rather than guessed at.

use std::borrow::Cow;

use cauce_locale::{Phrase, phrase};

use super::COLUMNS;
use super::grid::{Cell, Row};
use crate::read::MediaError;

/// A text's plain form under each convention: point or comma for decimals, month or day first.
type Readings<'a> = [Option<Cow<'a, str>>; 2];

/// For each convention, whether some value can only be read by it.
type Evidence = [bool; 2];

struct Notation {
    read: fn(&str) -> Readings<'_>,
    fix: fn() -> Phrase,
}

const NUMBERS: Notation = Notation {
    read: number,
    fix: || {
        phrase!(
            "write the column with no thousands mark and two decimals",
            "escribe la columna sin separador de miles y con dos decimales"
        )
    },
};
const DATES: Notation = Notation {
    read: date,
    fix: || phrase!("write the column as YYYY-MM-DD", "escribe la columna como AAAA-MM-DD"),
};

/// How each column of a table is written.
pub struct Notations([Columns; 2]);

/// The columns that are mostly in one notation, with what is known of their convention.
struct Columns {
    notation: Notation,
    evidence: Vec<Option<Evidence>>,
}

impl Notations {
    pub fn of(rows: &[Row], is_comma_separated: bool) -> Self {
        // Coordinates keep their point even in tables whose prices are written `15.000`.
        let numbers = Columns::of(NUMBERS, rows, is_comma_separated);
        Self([numbers, Columns::of(DATES, rows, true)])
    }

    pub fn plain<'a>(&self, cell: Cell<'a>) -> Result<Cow<'a, str>, MediaError> {
        if cell.is_typed {
            return Ok(cell.text.into());
        }
        if is_shortened_id(cell.text) {
            return Err(lost_digits(cell.line, cell.text));
        }
        let plain = self.0.iter().find_map(|columns| columns.plain(cell)).transpose()?;
        Ok(plain.unwrap_or(cell.text.into()))
    }
}

impl Columns {
    fn of(notation: Notation, rows: &[Row], first_convention_spreads: bool) -> Self {
        let mut tallies = vec![(0_isize, Evidence::default()); COLUMNS.0];
        for cell in rows.iter().flat_map(|row| row.cells()) {
            let Some((majority, evidence)) = tallies.get_mut(cell.column) else { continue };
            let [first, second] = (notation.read)(cell.text).map(|reading| reading.is_some());
            // Words such as `n/a` say nothing about how the column's figures are written.
            if first || second {
                *majority += 1;
            } else if cell.text.bytes().any(|byte| byte.is_ascii_digit()) {
                *majority -= 1;
            }
            if !cell.is_typed {
                *evidence = either(*evidence, [first && !second, second && !first]);
            }
        }
        let own = tallies.iter().map(|&(majority, evidence)| (majority > 0).then_some(evidence));
        let [first, second] = own.clone().flatten().fold(Evidence::default(), either);
        let of_table = [first && first_convention_spreads, second];
        let or_table = |own: Evidence| if own.contains(&true) { own } else { of_table };
        Self { notation, evidence: own.map(|own| own.map(or_table)).collect() }
    }

    fn plain<'a>(&self, cell: Cell<'a>) -> Option<Result<Cow<'a, str>, MediaError>> {
        let evidence = (*self.evidence.get(cell.column)?)?;
        match ((self.notation.read)(cell.text), evidence) {
            ([None, None], _) => None,
            ([Some(plain), None] | [None, Some(plain)], _)
            | ([Some(plain), _], [true, false])
            | ([_, Some(plain)], [false, true]) => Some(Ok(plain)),
            ([Some(first), Some(second)], _) if first == second => Some(Ok(first)),
            ([Some(first), Some(second)], _) => {
                let (text, fix) = (cell.text, (self.notation.fix)());
                let shorter = |reading: &str| {
                    cauce_json::plain_decimal(reading).map_or(reading.to_owned(), Cow::into_owned)
                };
                let (first, second) = (shorter(&first), shorter(&second));
                let cause = phrase!(
                    "`{text}` could be {first} or {second}; {fix}, or save it from a spreadsheet \
                     as XLSX",
                    "`{text}` puede ser {first} o {second}; {fix}, o guárdala como XLSX desde una \
                     hoja de cálculo"
                );
                Some(Err(MediaError::at(cell.line, cause)))
            }
        }
    }
}

fn either([first, second]: Evidence, [other_first, other_second]: Evidence) -> Evidence {
    [first || other_first, second || other_second]
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str) -> Readings<'_> {
    if is_digits(text) {
        return [Some(text.into()), Some(text.into())];
    }
    if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '−')) {
        return [None, None];
    }
    [('.', ','), (',', '.')].map(|(decimal_mark, group_mark)| {
        let unsigned = text.strip_prefix(['-', '−']);
        let digits = unsigned.unwrap_or(text);
        let (whole, fraction) = digits.split_once(decimal_mark).unzip();
        let whole = whole.unwrap_or(digits);
        // With no decimals, `11 456 789` is a phone and `10.100.200.250` an address.
        let is_mark = |c| {
            c == group_mark
                || matches!(c, '\u{A0}' | '\u{202F}')
                || (fraction.is_some() && matches!(c, ' ' | '\'' | '’'))
        };
        let mut groups = whole.split(is_mark);
        let first = groups.next().filter(|first| is_digits(first))?;
        let more = groups.clone().count();
        let is_grouped = first.len() <= 3
            && !first.starts_with('0')
            && (more <= 2 || fraction.is_some())
            && groups.all(|group| group.len() == 3 && is_digits(group));
        ((more == 0 || is_grouped) && fraction.is_none_or(is_digits)).then(|| {
            let sign = if unsigned.is_some() { "-" } else { "" };
            let point = if fraction.is_some() { "." } else { "" };
            [sign, &whole.replace(is_mark, ""), point, fraction.unwrap_or_default()].concat().into()
        })
    })
}

fn date(text: &str) -> Readings<'_> {
    if text.len() < "1/1/2027".len() || !text.starts_with(|first: char| first.is_ascii_digit()) {
        return [None, None];
    }
    let (day, time) = text.split_once(' ').unwrap_or((text, ""));
    let mut parts = day.split(['/', '-', '.']);
    let parts = [(); 4].map(|()| parts.next());
    let ([Some(first), Some(second), Some(third), None], Some(time)) = (parts, plain_time(time))
    else {
        return [None, None];
    };
    let orders = match first.len() {
        4 => [(first, second, third); 2],
        _ => [(third, first, second), (third, second, first)],
    };
    orders.map(|(year, month, day)| {
        let read = |text: &str, range: std::ops::RangeInclusive<u16>| {
            text.parse().ok().filter(|number| is_digits(text) && range.contains(number))
        };
        let is_shaped = year.len() == 4 && month.len() <= 2 && day.len() <= 2;
        let (year, month, day) =
            (read(year, 1900..=2199)?, read(month, 1..=12)?, read(day, 1..=31)?);
        is_shaped.then(|| format!("{year}-{month:02}-{day:02}{time}").into())
    })
}

/// What follows a date, with its space: nothing, or a 24-hour time.
fn plain_time(time: &str) -> Option<String> {
    if time.is_empty() {
        return Some(String::new());
    }
    let (hour, rest) = time.split_once(':')?;
    let is_time = is_digits(hour) && rest.split(':').all(|part| part.len() == 2 && is_digits(part));
    is_time.then(|| format!(" {hour:0>2}:{rest}"))
}

/// `2,03665E+10`: what Excel writes to CSV in place of a long number.
fn is_shortened_id(text: &str) -> bool {
    let figure = Some(text).filter(|text| text.bytes().any(|byte| byte == b'+'));
    figure.and_then(|text| text.split_once("E+")).is_some_and(|(mantissa, exponent)| {
        let is_mantissa = mantissa.split(['.', ',']).all(is_digits);
        is_mantissa && exponent.parse::<usize>().is_ok_and(|exponent| exponent >= 10)
    })
}

pub fn lost_digits(line: usize, text: &str) -> MediaError {
    let cause = phrase!(
        "`{text}` is a long number whose last digits the spreadsheet dropped; format the column as \
         text and enter it again",
        "`{text}` es un número largo al que la hoja de cálculo le quitó los últimos dígitos; da \
         formato de texto a la columna y escríbelo de nuevo"
    );
    MediaError::at(line, cause)
}
