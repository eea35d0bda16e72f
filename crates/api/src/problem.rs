//! Errors, as RFC 9457 problem details.

use std::error::Error;
use std::fmt;
use std::ops::Range;

use cauce_json::FileError;
use cauce_locale::{Language, Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Response;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

pub(crate) const PROBLEM_JSON: &str = "application/problem+json";

/// Why a request failed, as it travels between objects. Its reader gets it in one language.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub status: u16,
    pub code: String,
    pub detail: Phrase,
    suggestion: Option<Phrase>,
    #[serde(default)]
    pub more: Box<Particulars>,
}

/// Why a request failed. Nothing was changed.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ProblemDetails")]
pub(crate) struct Details<'a> {
    /// The name of the HTTP status.
    title: &'a str,
    status: u16,
    /// A stable name for the cause, such as `not_found` or `stale`.
    code: &'a str,
    /// The cause, for a person to read: in English, or in Spanish if `Accept-Language` prefers it.
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<&'a str>,
    #[serde(flatten)]
    more: &'a Particulars,
}

/// What only some problems have.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Particulars {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The bytes at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Range<usize>>,
    /// Everything that `check` found, when that is what blocks publishing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problems: Option<Vec<cauce_flow::Problem>>,
    /// Seconds to wait before trying again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<u32>,
}

impl Problem {
    /// `detail` is a phrase, or an error that displays one: a bare text would have no Spanish.
    pub fn new(status: u16, code: &str, detail: impl Error) -> Self {
        Self::of(status, code, &detail)
    }

    fn of(status: u16, code: &str, detail: &dyn fmt::Display) -> Self {
        let (code, detail) = (code.to_owned(), Phrase::of(detail));
        Self { status, code, detail, suggestion: None, more: Box::default() }
    }

    pub fn invalid(detail: impl Error) -> Self {
        Self::new(400, "invalid", detail)
    }

    pub fn unauthorized(detail: impl Error) -> Self {
        Self::new(401, "unauthorized", detail)
    }

    pub fn forbidden(detail: impl Error) -> Self {
        Self::new(403, "forbidden", detail)
    }

    pub fn not_found(detail: impl Error) -> Self {
        Self::new(404, "not_found", detail)
    }

    pub fn conflict(detail: impl Error) -> Self {
        Self::new(409, "conflict", detail)
    }

    pub fn too_large(detail: impl Error) -> Self {
        Self::new(413, "too_large", detail)
    }

    pub fn too_many(detail: impl Error, retry_after: u32) -> Self {
        let mut problem = Self::new(429, "too_many", detail);
        problem.more.retry_after = Some(retry_after);
        problem
    }

    /// A fault of ours, in whatever words it came with.
    pub fn internal(detail: impl fmt::Display) -> Self {
        Self::of(500, "internal", &detail)
    }

    pub fn unavailable(detail: impl Error) -> Self {
        Self::new(503, "unavailable", detail)
    }

    pub fn newer_data() -> Self {
        Self::unavailable(phrase!(
            "this data was saved by a newer version of Cauce; upgrade the server",
            "estos datos los guardó una versión más nueva de Cauce; actualiza el servidor"
        ))
    }

    pub fn respond(self, language: Language) -> Response {
        let details = Details {
            title: title(self.status),
            status: self.status,
            code: &self.code,
            detail: self.detail.get(language),
            suggestion: self.suggestion.as_ref().map(|phrase| phrase.get(language)),
            more: &self.more,
        };
        let body = serde_json::to_vec(&details).unwrap_or_default();
        let response =
            Response { cause: Some(self.detail), ..Response::new(self.status, PROBLEM_JSON, body) };
        match (self.status, self.more.retry_after) {
            (401, _) => response.with("www-authenticate", "Bearer"),
            (_, Some(seconds)) => response.with("retry-after", seconds.to_string()),
            _ => response,
        }
    }
}

fn title(status: u16) -> &'static str {
    match status {
        400 => "Bad Request",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "Not Found",
        405 => "Method Not Allowed",
        409 => "Conflict",
        410 => "Gone",
        412 => "Precondition Failed",
        413 => "Content Too Large",
        415 => "Unsupported Media Type",
        422 => "Unprocessable Content",
        429 => "Too Many Requests",
        502 => "Bad Gateway",
        503 => "Service Unavailable",
        504 => "Gateway Timeout",
        ..500 => "Bad Request",
        _ => "Internal Server Error",
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.detail)
    }
}

impl Error for Problem {}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Self {
        let mut problem = Self::invalid(&error);
        problem.more.line = Some(error.location.line);
        problem.more.column = Some(error.location.column);
        problem.more.span = Some(error.location.span);
        problem.suggestion = error.help;
        problem
    }
}

/// Users' JSON goes through `read_file`, so this can only be our own.
impl From<serde_json::Error> for Problem {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(error)
    }
}

/// For readers that are programs or models.
impl From<Problem> for Response {
    fn from(problem: Problem) -> Self {
        problem.respond(Language::English)
    }
}
