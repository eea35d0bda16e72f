//! Requests and responses, already buffered.

use cauce_locale::{Language, Phrase, phrase};
use serde::{Deserialize, Serialize};

use crate::{Problem, Result};

pub(crate) const JSON: &str = "application/json";

/// Header names are in lower case.
pub type Headers = Vec<(String, String)>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    /// The whole URL, with its scheme and host.
    pub url: String,
    pub headers: Headers,
    #[serde(skip)]
    pub body: Vec<u8>,
    /// The client's IP address, which rate limits are counted by.
    pub address: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    /// The scheme, host and port.
    pub fn origin(&self) -> &str {
        self.split().0
    }

    pub fn path(&self) -> &str {
        let target = self.split().1;
        target.split_once('?').map_or(target, |(path, _)| path)
    }

    pub fn query(&self) -> &str {
        self.url.split_once('?').map_or("", |(_, query)| query)
    }

    /// The body, which is left empty.
    pub(crate) fn take_text(&mut self) -> Result<String> {
        String::from_utf8(to_utf8(std::mem::take(&mut self.body)))
            .map_err(|error| not_utf8(error.utf8_error()))
    }

    /// Spanish if the caller prefers it to English.
    pub fn language(&self) -> Language {
        preferred(self.header("accept-language").unwrap_or_default())
    }

    /// Whether a change is to be answered as usual, and then undone.
    pub(crate) fn is_dry_run(&self) -> bool {
        self.header("cauce-dry-run").is_some_and(|value| value != "false")
    }

    /// Whether the method only reads.
    pub fn is_safe(&self) -> bool {
        matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    fn split(&self) -> (&str, &str) {
        let path = self.url.match_indices('/').nth(2).map_or(self.url.len(), |(index, _)| index);
        self.url.split_at_checked(path).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    #[serde(skip)]
    pub body: Vec<u8>,
    /// Why it is a refusal, for a log that is not in the reader's language.
    #[serde(skip)]
    pub cause: Option<Phrase>,
}

impl Response {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new(), cause: None }
    }

    pub fn new(status: u16, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::empty(status) }.with("content-type", media_type)
    }

    pub fn json(status: u16, value: &impl Serialize) -> Result<Self> {
        Ok(Self::new(status, JSON, serde_json::to_vec(value)?))
    }

    /// Adds a header.
    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }
}

fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

fn preferred(accepted: &str) -> Language {
    let weigh = |range: &str| {
        let (tag, weight) = range.split_once(';').unwrap_or((range, "q=1"));
        let weight: f32 = weight.trim().strip_prefix("q=")?.parse().ok()?;
        match tag.trim().split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "es" => Some((weight, Language::Spanish)),
            "en" => Some((weight, Language::English)),
            _ => None,
        }
    };
    let heavier =
        |best: (f32, Language), next: (f32, Language)| if next.0 > best.0 { next } else { best };
    accepted.split(',').filter_map(weigh).fold((0.0, Language::English), heavier).1
}

/// Some Windows programs save text as UTF-16, and say so with a mark.
pub(crate) fn to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    let unit = match bytes.first_chunk() {
        Some([0xFF, 0xFE]) => u16::from_le_bytes,
        Some([0xFE, 0xFF]) => u16::from_be_bytes,
        _ => return bytes,
    };
    let units: Vec<_> = bytes.as_chunks().0.iter().skip(1).copied().map(unit).collect();
    String::from_utf16(&units).map_or(bytes, String::into_bytes)
}

pub(crate) fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(not_utf8)
}

fn not_utf8(error: std::str::Utf8Error) -> Problem {
    Problem::invalid(phrase!(
        "the text must be saved as UTF-8, and is not from byte {}",
        "el texto debe guardarse en UTF-8, y no lo está desde el byte {}",
        error.valid_up_to()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heaviest_known_language_is_preferred_and_the_first_among_equals() {
        for spanish in ["es", "ES-ar", "pt-BR, es;q=0.8, en;q=0.5", "en;q=0.2,es-419", "es, en"] {
            assert_eq!(preferred(spanish), Language::Spanish, "{spanish}");
        }
        for english in ["", "*", "en, es", "es;q=0", "est", "fr, en;q=0.9, es;q=0.8", "es;q=x"] {
            assert_eq!(preferred(english), Language::English, "{english}");
        }
    }
}
