//! Requests and responses, already buffered.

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

    pub fn text(&self) -> Result<&str> {
        text(&self.body)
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
}

impl Response {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Vec::new() }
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
    str::from_utf8(bytes)
        .map_err(|error| Problem::invalid(format!("the text must be saved as UTF-8: {error}")))
}
