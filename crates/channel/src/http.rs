//! HTTP as data.

use std::time::Duration;

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use url::form_urlencoded;

use crate::File;

/// A request from a service, exactly as it arrived.
#[derive(Clone, Copy, Debug)]
pub struct Webhook<'a> {
    pub method: &'a str,
    /// What follows the `?`, undecoded.
    pub query: &'a str,
    pub headers: &'a [(String, String)],
    pub body: &'a [u8],
    pub now: Timestamp,
}

impl Webhook<'_> {
    pub(crate) fn header(&self, name: &str) -> &str {
        header(self.headers, name).unwrap_or_default()
    }

    pub(crate) fn parameter(&self, name: &str) -> Option<String> {
        let found = form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name);
        found.map(|(_, value)| value.into_owned())
    }
}

/// What a service answered to a [`Request`].
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    pub status: u16,
    pub headers: &'a [(String, String)],
    pub body: &'a [u8],
}

impl Answer<'_> {
    pub fn header(&self, name: &str) -> Option<&str> {
        header(self.headers, name)
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        self.header("retry-after")?.trim().parse().ok().map(Duration::from_secs)
    }
}

fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// A request to a service. It holds secrets, so it is neither stored nor printed.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn get(url: impl Into<String>) -> Self {
        Self { method: "GET", url: url.into(), headers: Vec::new(), body: Vec::new() }
    }

    pub(crate) fn post(url: String, media_type: &str, body: Vec<u8>) -> Self {
        Self { method: "POST", body, ..Self::get(url) }.header("content-type", media_type)
    }

    pub(crate) fn json(url: String, body: &serde_json::Value) -> Self {
        Self::post(url, "application/json", body.to_string().into_bytes())
    }

    pub(crate) fn form(url: String, fields: &[(&str, String)]) -> Self {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        Self::post(url, "application/x-www-form-urlencoded", body.into_bytes())
    }

    pub(crate) fn multipart(
        url: String,
        fields: &[(&str, &str)],
        (field, file, content): (&str, &File, &[u8]),
    ) -> Self {
        // A file cannot hold its own hash, so this boundary needs no randomness.
        let boundary = hex::encode(Sha256::digest(content));
        let opening = format!("--{boundary}\r\nContent-Disposition: form-data; name=");
        let mut head = String::new();
        for (name, value) in fields {
            head += &format!("{opening}\"{name}\"\r\n\r\n{value}\r\n");
        }
        let [name, media_type] = [&file.name, &file.media_type]
            .map(|text| text.replace(|c: char| c.is_control() || c == '"' || c == '\\', "_"));
        head += &format!("{opening}\"{field}\"; filename=\"{name}\"\r\n");
        head += &format!("Content-Type: {media_type}\r\n\r\n");
        let tail = format!("\r\n--{boundary}--\r\n");
        let body = [head.as_bytes(), content, tail.as_bytes()].concat();
        Self::post(url, &format!("multipart/form-data; boundary={boundary}"), body)
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub(crate) fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }
}
