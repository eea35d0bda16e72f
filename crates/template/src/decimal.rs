//! Exact decimals and the ways locales write them.
//!
//! `rust_decimal` rounds what passes 28 digits, and shows it by lowering the scale. Here that is
//! an error.

use std::{cmp::Ordering, iter};

use cauce_json::{Kind, plain_decimal};
use cauce_locale::Locale;
use rust_decimal::{Decimal, RoundingStrategy};

use crate::{Error, value::Value};

pub const MAX_DECIMALS: u32 = Decimal::MAX_SCALE;

pub fn parse(plain: &str) -> Result<Decimal, Error> {
    Decimal::from_str_exact(plain).map_err(|_| Error::TooManyDigits)
}

/// The units and scale of a JSON number of up to 18 characters with no exponent, which is nearly
/// every amount.
#[inline]
fn short(value: &Value) -> Option<(i64, usize)> {
    let Value::Json(view) = value else { return None };
    let number = view.bytes();
    if view.kind() != Kind::Number || number.len() > 18 {
        return None;
    }
    let (mut units, mut sign, mut scale) = (0, 1, 0);
    for (position, byte) in number.iter().enumerate() {
        match byte {
            b'0'..=b'9' => units = units * 10 + i64::from(byte - b'0'),
            b'.' => scale = number.len() - position - 1,
            b'-' => sign = -1,
            _ => return None,
        }
    }
    Some((sign * units, scale))
}

/// An exact sum. Short amounts are added as integers, apart for each number of decimals.
#[derive(Default)]
pub struct Total {
    units: [i128; 5],
    others: Decimal,
}

impl Total {
    #[inline]
    pub fn add(&mut self, value: &Value) -> Result<(), Error> {
        match short(value).and_then(|(units, scale)| Some((units, self.units.get_mut(scale)?))) {
            Some((units, total)) => *total += i128::from(units),
            None => self.others = add(self.others, value.decimal()?)?,
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Decimal, Error> {
        let mut parts = self.units.into_iter().zip(0..).filter(|(units, _)| *units != 0);
        parts.try_fold(self.others, |total, (units, scale)| {
            let part = Decimal::try_from_i128_with_scale(units, scale);
            add(total, part.map_err(|_| Error::TooManyDigits)?)
        })
    }
}

#[inline]
pub fn add(left: Decimal, right: Decimal) -> Result<Decimal, Error> {
    exact(left.checked_add(right), left, right, left.scale().max(right.scale()))
}

pub fn multiply(left: Decimal, right: Decimal) -> Result<Decimal, Error> {
    let (left, right) = (left.normalize(), right.normalize());
    exact(left.checked_mul(right), left, right, left.scale() + right.scale())
}

#[inline]
fn exact(result: Option<Decimal>, a: Decimal, b: Decimal, scale: u32) -> Result<Decimal, Error> {
    match result {
        Some(result) if result.scale() == scale || a.is_zero() || b.is_zero() => Ok(result),
        _ => Err(Error::TooManyDigits),
    }
}

/// Orders two plain decimals in their shortest spelling.
pub fn compare(left: &str, right: &str) -> Ordering {
    let size = |digits: &str| digits.find('.').unwrap_or(digits.len());
    let unsigned = |left: &str, right: &str| (size(left), left).cmp(&(size(right), right));
    match (left.strip_prefix('-'), right.strip_prefix('-')) {
        (None, None) => unsigned(left, right),
        (Some(left), Some(right)) => unsigned(right, left),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
    }
}

/// The plain decimal.
pub fn write(number: Decimal, out: &mut String) {
    let number = number.normalize();
    write_marked(number, number.scale(), '.', None, out);
}

pub fn money(amount: Decimal, decimals: u32, locale: Locale) -> String {
    let rounded = amount.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero);
    let mut text = String::with_capacity(24);
    write_marked(rounded, decimals, locale.decimal_mark(), Some(locale), &mut text);
    text
}

fn write_marked(
    number: Decimal,
    decimals: u32,
    point: char,
    group: Option<Locale>,
    out: &mut String,
) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number.mantissa().unsigned_abs());
    let scale = number.scale() as usize;
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
    let group = group.filter(|locale| whole.len() >= locale.groups_from()).map(Locale::group_mark);
    if number.mantissa() < 0 {
        out.push('-');
    }
    if whole.is_empty() {
        out.push('0');
    }
    for (position, digit) in whole.chars().enumerate() {
        out.extend(group.filter(|_| position > 0 && (whole.len() - position).is_multiple_of(3)));
        out.push(digit);
    }
    if decimals > 0 {
        out.push(point);
        let padded = iter::repeat_n('0', scale - fraction.len()).chain(fraction.chars());
        out.extend(padded.chain(iter::repeat('0')).take(decimals as usize));
    }
}

/// The plain decimal of a number written the locale's way. Groups must be whole, so that
/// `1500.50` is never taken for 150050 where the point groups.
pub fn read_local(text: &str, locale: Locale) -> Option<String> {
    let text = text.trim().replace(' ', "\u{a0}");
    let (whole, fraction) = text.split_once(locale.decimal_mark()).unwrap_or((&text, "0"));
    let mut groups = whole.trim_start_matches('-').split(locale.group_mark());
    let leading = groups.next()?;
    let may_group = (1..=3).contains(&leading.len()) && !leading.starts_with('0');
    if !groups.all(|group| may_group && group.len() == 3) {
        return None;
    }
    let plain = format!("{}.{fraction}", whole.replace(locale.group_mark(), ""));
    plain_decimal(&plain).map(Into::into)
}
