//! What tools and models share: retrying, and multipart bodies.

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};

use crate::{Bytes, Failure, Host, Request, Response, text::digest};

const ATTEMPTS: u32 = 3;

/// How to repeat a request that changes nothing.
pub(crate) struct Retries {
    started: Timestamp,
    /// No attempt starts later than this after the first.
    window_ms: u32,
    first_wait_ms: u32,
    made: u32,
}

impl Retries {
    pub fn new(host: &dyn Host, first_wait_ms: u32, window_ms: u32) -> Self {
        Self { started: host.now(), window_ms, first_wait_ms, made: 0 }
    }

    /// Whether to try again after this outcome, once the time that it asks for has passed.
    pub async fn wait(&mut self, host: &dyn Host, outcome: Result<&Response, &Failure>) -> bool {
        self.made += 1;
        if self.made >= ATTEMPTS || outcome.is_ok_and(|response| !is_passing(response)) {
            return false;
        }
        let asked = outcome.ok().and_then(|response| asked_wait(response, host.now()));
        let wait = asked.unwrap_or(self.first_wait_ms << (self.made - 1));
        let spent = host.now().as_millisecond() - self.started.as_millisecond();
        if spent + i64::from(wait) > i64::from(self.window_ms) {
            return false;
        }
        host.sleep(wait).await;
        true
    }
}

/// Whether the trouble may be gone in a moment.
fn is_passing(response: &Response) -> bool {
    match response.header("x-should-retry") {
        Some(verdict) => verdict == "true" && !response.is_success(),
        None => matches!(response.status, 408 | 409 | 429 | 500..),
    }
}

fn asked_wait(response: &Response, now: Timestamp) -> Option<u32> {
    let number = |name| response.header(name)?.trim().parse::<f64>().ok();
    let until_date = || {
        let date = DateTimeParser::new().parse_timestamp(response.header("retry-after")?).ok()?;
        Some((date.as_millisecond() - now.as_millisecond()) as f64)
    };
    let seconds = || number("retry-after").map(|seconds| seconds * 1000.0);
    number("retry-after-ms").or_else(seconds).or_else(until_date).map(|wait| wait.ceil() as u32)
}

/// A `multipart/form-data` body.
#[derive(Default)]
pub(crate) struct Multipart(Vec<Vec<u8>>);

impl Multipart {
    pub fn text(&mut self, name: &str, value: &str) {
        self.part(name, "", value.as_bytes());
    }

    pub fn file(&mut self, name: &str, file_name: &str, media_type: &str, bytes: &[u8]) {
        let (file_name, media_type) = (quotable(file_name), quotable(media_type));
        self.part(
            name,
            &format!("; filename=\"{file_name}\"\r\nContent-Type: {media_type}"),
            bytes,
        );
    }

    fn part(&mut self, name: &str, more: &str, content: &[u8]) {
        let head =
            format!("Content-Disposition: form-data; name=\"{}\"{more}\r\n\r\n", quotable(name));
        self.0.push([head.as_bytes(), content].concat());
    }

    pub fn attach_to(self, request: &mut Request) {
        // No content can hold its own hash, so this needs no randomness.
        let boundary = digest(self.0.iter().map(Vec::as_slice));
        let mut body = Vec::new();
        for part in self.0 {
            body.extend([b"--", boundary.as_bytes(), b"\r\n", &part, b"\r\n"].concat());
        }
        body.extend(format!("--{boundary}--\r\n").bytes());
        request.set_header("content-type", format!("multipart/form-data; boundary={boundary}"));
        request.body = Bytes(body);
    }
}

fn quotable(text: &str) -> String {
    text.replace('\\', "%5C").replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A")
}

/// `Audio/OGG; codecs=opus` is `audio/ogg`.
pub(crate) fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// A name whose extension tells the type, since many servers go by that alone.
pub(crate) fn file_name_for(media_type: &str) -> String {
    let essence = essence(media_type);
    let extension = match essence.split_once('/').map_or("bin", |(_, subtype)| subtype) {
        "mpeg" => "mp3",
        "opus" => "ogg",
        "plain" => "txt",
        "octet-stream" => "bin",
        subtype => subtype.trim_start_matches("x-"),
    };
    format!("file.{extension}")
}
