//! Numbers as text, so that none is ever rounded.

use std::borrow::Cow;

/// The shortest spelling of a plain decimal (`-007.50` gives `-7.5`); nothing for other text.
pub fn plain_decimal(text: &str) -> Option<Cow<'_, str>> {
    let unsigned = text.strip_prefix('-');
    let digits = unsigned.unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    if !is_digits(whole) || !is_digits(fraction) {
        return None;
    }
    let (short_whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    if short_whole.is_empty() && fraction.is_empty() {
        return Some("0".into());
    }
    let sign = if unsigned.is_some() { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    let parts = [sign, if short_whole.is_empty() { "0" } else { short_whole }, point, fraction];
    let short = text.get(..parts.iter().map(|part| part.len()).sum());
    let had_no_padding = whole == "0" || whole == short_whole;
    Some(short.filter(|_| had_no_padding).map_or_else(|| parts.concat().into(), Cow::Borrowed))
}

/// A valid JSON number that has an exponent, written out.
pub(crate) fn expand(number: &str) -> Option<String> {
    let (mantissa, exponent) = number.split_once(['e', 'E'])?;
    let exponent: isize = exponent.parse().ok()?;
    let (sign, mantissa) = mantissa.split_at_checked(usize::from(mantissa.starts_with('-')))?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = "0".repeat(exponent.unsigned_abs() + 1);
    let mut padded = [sign, &zeros, whole, fraction, &zeros].concat();
    padded.insert((sign.len() + zeros.len() + whole.len()).checked_add_signed(exponent)?, '.');
    plain_decimal(&padded).map(Cow::into_owned)
}
