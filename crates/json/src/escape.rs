//! The escapes of JSON text.

use std::{borrow::Cow, iter};

/// Each character of a text's valid source, with how many bytes it took there.
/// Half a surrogate pair, which APIs send when they cut an emoji, becomes U+FFFD.
pub(crate) fn characters(mut source: &str) -> impl Iterator<Item = (char, usize)> {
    iter::from_fn(move || {
        let mut letters = source.chars();
        let (letter, length) = match (letters.next()?, letters.next()) {
            ('\\', Some('u')) => unicode(source),
            ('\\', Some('b')) => ('\u{8}', 2),
            ('\\', Some('f')) => ('\u{c}', 2),
            ('\\', Some('n')) => ('\n', 2),
            ('\\', Some('r')) => ('\r', 2),
            ('\\', Some('t')) => ('\t', 2),
            ('\\', Some(itself)) => (itself, 2),
            (plain, _) => (plain, plain.len_utf8()),
        };
        source = source.get(length..)?;
        Some((letter, length))
    })
}

/// Valid JSON with `\ufffd`, which is as long, for each half of a surrogate pair.
pub(crate) fn mended(source: &str) -> Cow<'_, str> {
    if !(source.contains("\\ud") || source.contains("\\uD")) {
        return source.into();
    }
    let (mut whole, mut at) = (String::with_capacity(source.len()), 0);
    for (letter, length) in characters(source) {
        let is_half = letter == char::REPLACEMENT_CHARACTER && length == 6;
        whole.extend(if is_half { Some("\\ufffd") } else { source.get(at..at + length) });
        at += length;
    }
    whole.into()
}

fn unicode(source: &str) -> (char, usize) {
    let unit = |at| u16::from_str_radix(source.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    match char::decode_utf16(unit(0).into_iter().chain(unit(6))).next() {
        Some(Ok(letter)) => (letter, 6 * letter.len_utf16()),
        _ => (char::REPLACEMENT_CHARACTER, 6),
    }
}
