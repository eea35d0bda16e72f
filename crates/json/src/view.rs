use std::{borrow::Cow, fmt, iter, ops::Range, slice};

use crate::{
    Json, Kind, escape,
    index::Token,
    number::{expand, plain_decimal},
};

/// One value inside a [`Json`]. Moving between views allocates nothing.
#[derive(Clone, Copy)]
pub struct View<'a> {
    text: &'a str,
    /// The value's own token, then those of everything inside it.
    tokens: &'a [Token],
}

const fn word(length: u32, kind: Kind) -> Token {
    Token { start: 0, end: length, size: 1, kind, encoded: false }
}

const NULL: Token = word(4, Kind::Null);

impl<'a> View<'a> {
    pub const NULL: View<'static> = View { text: "null", tokens: &[NULL] };
    pub const TRUE: View<'static> = View { text: "true", tokens: &[word(4, Kind::Boolean)] };
    pub const FALSE: View<'static> = View { text: "false", tokens: &[word(5, Kind::Boolean)] };

    #[inline]
    pub(crate) fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        Self { text, tokens }
    }

    #[inline]
    fn token(self) -> &'a Token {
        self.tokens.first().unwrap_or(&NULL)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.token().kind
    }

    /// Null, blank text, `[]` or `{}`. `0` and `false` are not empty.
    #[inline]
    pub fn is_empty(self) -> bool {
        match self.kind() {
            Kind::Null => true,
            Kind::Boolean | Kind::Number => false,
            Kind::Text => self.as_text().is_some_and(|text| text.trim_start().is_empty()),
            Kind::List | Kind::Object => self.tokens.len() == 1,
        }
    }

    /// Where the value is in the text that was parsed.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.token().start as usize..self.token().end as usize
    }

    /// The value as it was written.
    #[inline]
    pub fn source(self) -> &'a str {
        self.text.get(self.span()).unwrap_or_default()
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.text.as_bytes().get(self.span()).unwrap_or_default()
    }

    #[inline]
    fn between_quotes(self) -> Range<usize> {
        self.span().start + 1..self.span().end - 1
    }

    /// Where a part of this text was written, escapes counted.
    pub fn span_of(self, part: Range<usize>) -> Range<usize> {
        let inside = self.between_quotes();
        let written = |offset: usize| {
            let (mut decoded, mut at) = (0, inside.start);
            let source = self.text.get(inside.clone()).unwrap_or_default();
            for (letter, length) in escape::characters(source) {
                if decoded >= offset {
                    break;
                }
                (decoded, at) = (decoded + letter.len_utf8(), at + length);
            }
            at
        };
        written(part.start)..written(part.end)
    }

    #[inline]
    pub fn as_text(self) -> Option<Cow<'a, str>> {
        if self.kind() != Kind::Text {
            return None;
        }
        let source = self.text.get(self.between_quotes())?;
        Some(if self.token().encoded { unescape(source).into() } else { source.into() })
    }

    /// A text that has no escape.
    #[inline]
    pub fn as_plain_text(self) -> Option<&'a str> {
        let is_plain = self.kind() == Kind::Text && !self.token().encoded;
        is_plain.then(|| self.text.get(self.between_quotes()))?
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Boolean).then(|| self.source() == "true")
    }

    /// A number as a plain decimal: no exponent and no trailing zeros.
    pub fn as_number(self) -> Option<Cow<'a, str>> {
        match self.kind() {
            Kind::Number if self.token().encoded => expand(self.source()).map(Cow::Owned),
            Kind::Number => plain_decimal(self.source()),
            _ => None,
        }
    }

    /// Whether this is exactly that text.
    #[inline(always)]
    pub fn is_text(self, wanted: &str) -> bool {
        if self.kind() != Kind::Text {
            return false;
        }
        if self.token().encoded {
            return self.as_text().is_some_and(|text| text == wanted);
        }
        let written = self.text.as_bytes().get(self.between_quotes());
        written.is_some_and(|written| same_bytes(written, wanted.as_bytes()))
    }

    /// The field of an object; the first, if its key is repeated.
    #[inline(always)]
    pub fn get(self, key: &str) -> Option<Self> {
        let mut rest = self.inside(Kind::Object);
        while let [name, after @ ..] = rest {
            let (value, next) = after.split_at_checked(after.first()?.size as usize)?;
            if (Self { tokens: slice::from_ref(name), ..self }).is_text(key) {
                return Some(Self { tokens: value, ..self });
            }
            rest = next;
        }
        None
    }

    /// The items of a list; none for anything else.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = self.inside(Kind::List);
        iter::from_fn(move || self.take(&mut rest))
    }

    /// The fields of an object, in order; none for anything else.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        self.members().map(|(key, value)| (key.as_text().unwrap_or_default(), value))
    }

    /// The same, with each key as a view.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut rest = self.inside(Kind::Object);
        iter::from_fn(move || Some((self.take(&mut rest)?, self.take(&mut rest)?)))
    }

    /// This value, then every key and value inside it, in the order written.
    pub(crate) fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.tokens.len()).filter_map(move |at| self.take(&mut self.tokens.get(at..)?))
    }

    /// Those of them that are neither lists nor objects.
    pub(crate) fn leaves(self) -> impl Iterator<Item = Self> {
        let all = self.tokens.iter().map(move |it| Self { tokens: slice::from_ref(it), ..self });
        all.filter(|it| !matches!(it.kind(), Kind::List | Kind::Object))
    }

    /// Whether a text has an escape, or a number an exponent.
    #[inline]
    pub(crate) fn is_encoded(self) -> bool {
        self.token().encoded
    }

    #[inline]
    fn inside(self, kind: Kind) -> &'a [Token] {
        match self.tokens {
            [own, inside @ ..] if own.kind == kind => inside,
            _ => &[],
        }
    }

    #[inline]
    fn take(self, rest: &mut &'a [Token]) -> Option<Self> {
        let (tokens, after) = rest.split_at_checked(rest.first()?.size as usize)?;
        *rest = after;
        Some(Self { tokens, ..self })
    }

    pub fn to_json(self) -> Json {
        let origin = self.token().start;
        let moved = |t: &Token| Token { start: t.start - origin, end: t.end - origin, ..*t };
        Json::indexed(self.source().to_owned(), self.tokens.iter().map(moved).collect())
    }
}

/// A text without its quotes, nothing for null, and JSON for the rest.
pub fn plain(value: View) -> String {
    match value.kind() {
        Kind::Null => String::new(),
        _ => value.as_text().unwrap_or_else(|| value.compact()).into_owned(),
    }
}

/// `==` is a call that goes byte by byte in WebAssembly, and most keys fit two overlapping words.
#[inline(always)]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    let ends = |bytes: &[u8]| {
        Some((u32::from_ne_bytes(*bytes.first_chunk()?), u32::from_ne_bytes(*bytes.last_chunk()?)))
    };
    left.len() == right.len()
        && if (4..=8).contains(&left.len()) { ends(left) == ends(right) } else { left == right }
}

#[cold]
fn unescape(source: &str) -> String {
    escape::characters(source).map(|(letter, _)| letter).collect()
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The same data, however it is spelt and whatever the order of its fields.
impl PartialEq for View<'_> {
    fn eq(&self, other: &Self) -> bool {
        fn sorted(object: View<'_>) -> Vec<(Cow<'_, str>, View<'_>)> {
            let mut entries: Vec<_> = object.entries().collect();
            entries.sort_by(|(left, _), (right, _)| left.cmp(right));
            entries
        }
        self.kind() == other.kind()
            && match self.kind() {
                Kind::Null | Kind::Boolean => self.source() == other.source(),
                Kind::Number => self.as_number() == other.as_number(),
                Kind::Text => self.as_text() == other.as_text(),
                Kind::List => self.items().eq(other.items()),
                Kind::Object => sorted(*self) == sorted(*other),
            }
    }
}
