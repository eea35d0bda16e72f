//! Hiding known texts in whatever an API, a model or a customer wrote.

use std::{borrow::Cow, ops::Range};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use cauce_json::{Json, Kind, Values, View, plain};
use cauce_locale::Phrase;
use memchr::memmem::Finder;

/// A shorter text is hidden only as a whole word, or `1234` would damage every id that holds it.
const SHORT: usize = 8;
/// How many times over a text may have been escaped, as in a URL inside JSON inside JSON.
const MAX_LAYERS: usize = 4;

/// Finds texts however they are escaped: JSON, URL, HTML, base64 or hexadecimal.
#[derive(Clone)]
pub(crate) struct Redactor {
    needles: Vec<Finder<'static>>,
    stand_in: &'static str,
}

impl Redactor {
    pub fn new(stand_in: &'static str) -> Self {
        Self { needles: Vec::new(), stand_in }
    }

    pub fn of_secrets<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new("[secret]").and(secrets)
    }

    pub fn and<'a>(mut self, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spellings: Vec<_> = texts.into_iter().flat_map(spellings).collect();
        spellings.sort_unstable();
        spellings.dedup();
        spellings.retain(|spelling| !spelling.is_empty());
        self.needles.extend(spellings.iter().map(|spelling| Finder::new(spelling).into_owned()));
        self
    }

    pub fn finds(&self, bytes: &[u8]) -> bool {
        !self.find(bytes).is_empty()
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = self.find(text.as_bytes());
        if found.is_empty() {
            return text.into();
        }
        found.sort_unstable_by_key(|range| range.start);
        let (mut clean, mut done) = (String::new(), 0);
        for range in found {
            if let Some(kept) = text.get(done..range.start) {
                clean.extend([kept, self.stand_in]);
            }
            done = done.max(range.end);
        }
        clean.extend(text.get(done..));
        clean.into()
    }

    pub fn phrase(&self, phrase: &Phrase) -> Phrase {
        Phrase::each(|| self.text(phrase).into_owned())
    }

    /// Works on each key and value, so that the result is still JSON.
    pub fn json(&self, json: Json) -> Json {
        if self.needles.is_empty() || !self.finds(json.view().source().as_bytes()) {
            return json;
        }
        rewrite(json.view(), &|text| self.text(text))
    }

    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if self.needles.is_empty() {
            return found;
        }
        let layers = std::iter::successors(Some(Layer::new(bytes)), Layer::unescape);
        for layer in layers.take(MAX_LAYERS) {
            for needle in &self.needles {
                let length = needle.needle().len();
                let ranges = needle.find_iter(&layer.bytes).map(|start| start..start + length);
                let ranges = ranges.filter(|range| length >= SHORT || layer.is_word(range));
                found
                    .extend(ranges.map(|range| layer.origin(range.start)..layer.origin(range.end)));
            }
        }
        found
    }
}

/// The same JSON with every key, text and number passed through `edit`.
pub(crate) fn rewrite(value: View, edit: &dyn Fn(&str) -> Cow<str>) -> Json {
    match value.kind() {
        Kind::Object => {
            let entry = |(key, value): (Cow<str>, _)| (edit(&key).into(), rewrite(value, edit));
            Json::of(&value.entries().map(entry).collect::<Values>())
        }
        Kind::List => Json::of(&value.items().map(|item| rewrite(item, edit)).collect::<Vec<_>>()),
        _ => match edit(&plain(value)) {
            Cow::Borrowed(_) => value.to_json(),
            Cow::Owned(edited) => Json::from(edited.as_str()),
        },
    }
}

/// The forms of a text that undoing escapes would not turn back into it.
fn spellings(text: &str) -> Vec<Vec<u8>> {
    let bytes = text.as_bytes();
    let layers = std::iter::successors(Some(Layer::new(bytes)), Layer::unescape);
    let mut forms: Vec<_> = layers.take(MAX_LAYERS).map(|layer| layer.bytes.into_owned()).collect();
    forms.push(text.replace(' ', "+").into());
    if bytes.len() >= 6 {
        let hex = hex::encode(bytes);
        forms.extend([hex.to_uppercase().into(), hex.into()]);
        for shift in 0..3_usize {
            // Inside a longer base64 text, the letters at both ends depend on the neighbours.
            let encoded = STANDARD_NO_PAD.encode([vec![0; shift], bytes.to_vec()].concat());
            let own = (shift * 8).div_ceil(6)..(shift + bytes.len()) * 8 / 6;
            let own = encoded.get(own).unwrap_or_default();
            forms.extend([own.into(), own.replace('+', "-").replace('/', "_").into()]);
        }
    }
    forms
}

/// A text with some rounds of escaping undone, and where each of its bytes came from.
struct Layer<'a> {
    bytes: Cow<'a, [u8]>,
    /// Empty while nothing has been undone.
    origins: Vec<usize>,
}

impl<'a> Layer<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.into(), origins: Vec::new() }
    }

    fn origin(&self, position: usize) -> usize {
        self.origins.get(position).copied().unwrap_or(position)
    }

    fn is_word(&self, range: &Range<usize>) -> bool {
        let around = [range.start.checked_sub(1), Some(range.end)].into_iter().flatten();
        !around.filter_map(|position| self.bytes.get(position)).any(u8::is_ascii_alphanumeric)
    }

    fn unescape(&self) -> Option<Self> {
        let escape_at = |position| self.bytes.get(position..).and_then(escape);
        memchr::memchr3_iter(b'\\', b'%', b'&', &self.bytes).find_map(escape_at)?;
        let (mut bytes, mut origins, mut position) = (Vec::new(), Vec::new(), 0);
        while let Some(&byte) = self.bytes.get(position) {
            let (meaning, length) = escape_at(position).unwrap_or((Meaning::Byte(byte), 1));
            match meaning {
                Meaning::Byte(byte) => bytes.push(byte),
                Meaning::Letter(letter) => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            }
            origins.resize(bytes.len(), self.origin(position));
            position += length;
        }
        origins.push(self.origin(position));
        Some(Self { bytes: bytes.into(), origins })
    }
}

enum Meaning {
    Byte(u8),
    Letter(char),
}

/// The escape that these bytes start with, and its length.
fn escape(bytes: &[u8]) -> Option<(Meaning, usize)> {
    let number =
        |digits: &[u8], radix| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let hex = |range| number(bytes.get(range)?, 16);
    let letter = |code, length| Some((Meaning::Letter(char::from_u32(code)?), length));
    match bytes {
        [b'%', ..] => Some((Meaning::Byte(hex(1..3)? as u8), 3)),
        [b'\\', b'u', ..] => match hex(2..6)? {
            high @ 0xd800..0xdc00 => {
                letter(0x10000 + ((high & 0x3ff) << 10 | hex(8..12)? & 0x3ff), 12)
            }
            code => letter(code, 6),
        },
        [b'\\', b'n', ..] => letter(0x0a, 2),
        [b'\\', b'r', ..] => letter(0x0d, 2),
        [b'\\', b't', ..] => letter(0x09, 2),
        [b'\\', byte @ (b'"' | b'\'' | b'/' | b'\\'), ..] => Some((Meaning::Byte(*byte), 2)),
        [b'&', rest @ ..] => {
            let name = rest.get(..rest.iter().take(10).position(|byte| *byte == b';')?)?;
            let code = match name {
                b"amp" => '&'.into(),
                b"lt" => '<'.into(),
                b"gt" => '>'.into(),
                b"quot" => '"'.into(),
                b"apos" => '\''.into(),
                [b'#', b'x' | b'X', digits @ ..] => number(digits, 16)?,
                [b'#', digits @ ..] => number(digits, 10)?,
                _ => return None,
            };
            letter(code, name.len() + 2)
        }
        _ => None,
    }
}
