//! JavaScript matches UTF-16 code units, so to it an emoji is two characters.
//!
//! Rust's strings cannot hold such halves. While matching, each is stood in for by a character
//! just above U+FFFF; those are free, since every real one has been split.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use crate::PatternError;

pub const HALVES: RangeInclusive<u16> = 0xD800..=0xDFFF;
const STAND_IN_OFFSET: u32 = 0x1_0000 - 0xD800;
/// The size in UTF-8 of a stand-in, and of a character that needs two.
const WIDE: usize = 4;

pub fn to_char(unit: u16) -> char {
    let offset = if HALVES.contains(&unit) { STAND_IN_OFFSET } else { 0 };
    char::from_u32(u32::from(unit) + offset).unwrap_or_default()
}

pub fn to_unit(character: char) -> u16 {
    let code = u32::from(character);
    u16::try_from(code).unwrap_or_else(|_| (code - STAND_IN_OFFSET) as u16)
}

fn has_wide(text: &str) -> bool {
    !text.is_ascii() && text.bytes().any(|byte| byte >= 0xF0)
}

/// The text with one character for each code unit.
pub fn split(text: &str) -> Cow<'_, str> {
    if has_wide(text) { text.encode_utf16().map(to_char).collect() } else { Cow::Borrowed(text) }
}

/// Turns ordered ranges of a split text into ranges of the text it came from.
pub fn original_ranges(subject: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    if !has_wide(subject) {
        return ranges;
    }
    let halves: Vec<usize> =
        subject.char_indices().filter(|(_, c)| c.len_utf8() == WIDE).map(|(at, _)| at).collect();
    let halves_before = |offset| halves.partition_point(|&at| at < offset);
    for range in &mut ranges {
        range.start -= WIDE * halves_before(range.start).div_ceil(2);
        range.end -= WIDE * (halves_before(range.end) / 2);
    }
    ranges.dedup();
    ranges
}

/// A text of bounded size, put together from pieces of split texts.
pub struct Joined {
    text: String,
    max_bytes: usize,
}

impl Joined {
    pub fn new(max_bytes: usize) -> Self {
        Self { text: String::new(), max_bytes }
    }

    pub fn push(&mut self, piece: &str) -> Result<(), PatternError> {
        // Joining halves shrinks a text to half its size at most.
        if (self.text.len() + piece.len()) / 2 > self.max_bytes {
            return Err(PatternError::ResultTooLarge { max_bytes: self.max_bytes });
        }
        self.text.push_str(piece);
        Ok(())
    }

    /// A half left alone becomes U+FFFD, as it does when JavaScript writes it out.
    pub fn finish(self) -> Result<String, PatternError> {
        let Self { mut text, max_bytes } = self;
        if has_wide(&text) {
            text = String::from_utf16_lossy(&text.chars().map(to_unit).collect::<Vec<_>>());
        }
        if text.len() > max_bytes {
            return Err(PatternError::ResultTooLarge { max_bytes });
        }
        Ok(text)
    }
}
