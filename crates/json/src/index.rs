//! Validates JSON text and notes where each value is, in one pass.

use cauce_locale::{Phrase, phrase};
use serde::de::IgnoredAny;

/// How deep lists and objects may nest.
pub const MAX_DEPTH: usize = 100;
const MAX_BYTES: usize = 256 << 20;
/// Numbers are shown with no exponent, so a large one would be a very long text.
const MAX_EXPONENT: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    Text,
    List,
    Object,
}

/// One value or key. The tokens inside a list or object follow its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub start: u32,
    pub end: u32,
    /// How many tokens the value takes, this one included.
    pub size: u32,
    pub kind: Kind,
    /// Whether a text has an escape, or a number an exponent.
    pub encoded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: Phrase,
    pub offset: usize,
}

pub(crate) fn index(text: &str) -> Result<Vec<Token>, SyntaxError> {
    if text.len() > MAX_BYTES {
        return Err(SyntaxError {
            message: phrase!("the JSON is larger than 256 MB", "el JSON ocupa más de 256 MB"),
            offset: 0,
        });
    }
    let tokens = Vec::with_capacity(1 + text.len() / 7);
    let mut indexer = Indexer { bytes: text.as_bytes(), tokens, limit: None };
    match indexer.value(0, 0).map(|end| indexer.skip_space(end)) {
        Some(end) if end == text.len() => Ok(indexer.tokens),
        _ => Err(indexer.limit.unwrap_or_else(|| explain(text))),
    }
}

/// The indexer only notices that text is broken; `serde_json` is better at saying how.
fn explain(text: &str) -> SyntaxError {
    let error = serde_json::from_str::<IgnoredAny>(text).err();
    let (message, end) = error.map(|error| crate::error::split(&error, text)).unwrap_or_default();
    let message = crate::wording::reword(&message);
    SyntaxError {
        message: phrase!("not valid JSON: {message}", "no es JSON válido: {message}"),
        offset: end.saturating_sub(1),
    }
}

/// Each method takes where to start and gives where it ended, or nothing if the text is broken.
struct Indexer<'a> {
    bytes: &'a [u8],
    tokens: Vec<Token>,
    limit: Option<SyntaxError>,
}

impl Indexer<'_> {
    #[inline(always)]
    fn value(&mut self, at: usize, depth: usize) -> Option<usize> {
        let at = self.skip_space(at);
        match self.byte(at) {
            b'"' => self.text(at),
            b'{' => self.container(at, depth, Kind::Object),
            b'[' => self.container(at, depth, Kind::List),
            b't' => self.word(at, b"true", Kind::Boolean),
            b'f' => self.word(at, b"false", Kind::Boolean),
            b'n' => self.word(at, b"null", Kind::Null),
            _ => self.number(at),
        }
    }

    #[inline(never)]
    fn container(&mut self, start: usize, depth: usize, kind: Kind) -> Option<usize> {
        if depth == MAX_DEPTH {
            return self.refuse(
                start,
                phrase!(
                    "the JSON nests more than {MAX_DEPTH} levels deep",
                    "el JSON anida más de {MAX_DEPTH} niveles"
                ),
            );
        }
        let close = if kind == Kind::Object { b'}' } else { b']' };
        let own = self.tokens.len();
        self.push(start, start, kind, false);
        let mut at = self.skip_space(start + 1);
        if self.byte(at) != close {
            loop {
                if kind == Kind::Object {
                    let key = self.expect(at, b'"')? - 1;
                    at = self.text(key)?;
                    at = self.expect(at, b':')?;
                }
                at = self.value(at, depth + 1)?;
                match self.expect(at, b',') {
                    Some(next) => at = next,
                    None => break,
                }
            }
        }
        let end = self.expect(at, close)?;
        let size = self.tokens.len() - own;
        let token = self.tokens.get_mut(own)?;
        (token.end, token.size) = (end as u32, size as u32);
        Some(end)
    }

    #[inline(always)]
    fn text(&mut self, start: usize) -> Option<usize> {
        let (mut at, mut escaped) = (start + 1, false);
        loop {
            at = self.skip_plain(at);
            match self.byte(at) {
                b'"' => return Some(self.push(start, at + 1, Kind::Text, escaped)),
                b'\\' => (at, escaped) = (self.escape(at + 1)?, true),
                ..0x20 => return None,
                _ => at += 1,
            }
        }
    }

    /// Skips, eight bytes at a time, what is no quote, backslash or control character.
    #[inline(always)]
    fn skip_plain(&self, mut at: usize) -> usize {
        const EACH: u64 = u64::from_ne_bytes([1; 8]);
        let below = |word: u64, limit: u64| word.wrapping_sub(EACH * limit) & !word;
        while let Some(chunk) = self.bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let word = u64::from_le_bytes(*chunk);
            let equal = |byte: u8| below(word ^ (EACH * u64::from(byte)), 1);
            let special = (equal(b'"') | equal(b'\\') | below(word, 0x20)) & (EACH << 7);
            if special != 0 {
                return at + special.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
        at
    }

    #[cold]
    fn escape(&self, at: usize) -> Option<usize> {
        match self.byte(at) {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Some(at + 1),
            b'u' => (1..5).all(|n| self.byte(at + n).is_ascii_hexdigit()).then_some(at + 5),
            _ => None,
        }
    }

    #[inline(always)]
    fn number(&mut self, start: usize) -> Option<usize> {
        let mut at = start + usize::from(self.byte(start) == b'-');
        at = if self.byte(at) == b'0' { at + 1 } else { self.digits(at)? };
        if self.byte(at) == b'.' {
            at = self.digits(at + 1)?;
        }
        let has_exponent = matches!(self.byte(at), b'e' | b'E');
        if has_exponent {
            at = self.exponent(at + 1)?;
        }
        Some(self.push(start, at, Kind::Number, has_exponent))
    }

    #[cold]
    fn exponent(&mut self, at: usize) -> Option<usize> {
        let start = at + usize::from(matches!(self.byte(at), b'+' | b'-'));
        let end = self.digits(start)?;
        let digits = str::from_utf8(self.bytes.get(start..end)?).ok()?;
        if digits.parse().is_ok_and(|exponent: u32| exponent <= MAX_EXPONENT) {
            return Some(end);
        }
        self.refuse(
            start,
            phrase!(
                "a number's exponent is beyond {MAX_EXPONENT}",
                "el exponente de un número pasa de {MAX_EXPONENT}"
            ),
        )
    }

    #[inline(always)]
    fn digits(&self, start: usize) -> Option<usize> {
        let mut at = start;
        while self.byte(at).is_ascii_digit() {
            at += 1;
        }
        (at > start).then_some(at)
    }

    fn word(&mut self, start: usize, word: &[u8], kind: Kind) -> Option<usize> {
        let found = self.bytes.get(start..)?.starts_with(word);
        found.then(|| self.push(start, start + word.len(), kind, false))
    }

    #[inline(always)]
    fn expect(&self, at: usize, wanted: u8) -> Option<usize> {
        if self.byte(at) == wanted {
            return Some(at + 1);
        }
        let at = self.skip_space(at);
        (self.byte(at) == wanted).then_some(at + 1)
    }

    #[inline(always)]
    fn skip_space(&self, mut at: usize) -> usize {
        while matches!(self.byte(at), b' ' | b'\n' | b'\r' | b'\t') {
            at += 1;
        }
        at
    }

    /// Past the end this is NUL, which is valid nowhere.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn push(&mut self, start: usize, end: usize, kind: Kind, encoded: bool) -> usize {
        self.tokens.push(Token { start: start as u32, end: end as u32, size: 1, kind, encoded });
        end
    }

    #[cold]
    fn refuse(&mut self, offset: usize, message: Phrase) -> Option<usize> {
        self.limit = Some(SyntaxError { message, offset });
        None
    }
}
