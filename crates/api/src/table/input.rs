//! What operations take.

use std::mem;

use cauce_locale::{Phrase, phrase};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Schemas, Shape};
use crate::{Problem, Request, Result};

const DEFAULT_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 500;

pub trait Input: Sized + 'static {
    const SHAPE: Shape;

    fn read(request: &mut Request) -> Result<Self>;
}

/// The query of a GET or DELETE, else the JSON body. No body is an empty object, but for a PUT,
/// where a file that came out empty would wipe what is saved.
impl<T: DeserializeOwned + JsonSchema + 'static> Input for T {
    const SHAPE: Shape = Shape::Fields(Schemas::of::<T>());

    fn read(request: &mut Request) -> Result<Self> {
        if matches!(request.method.as_str(), "GET" | "DELETE") {
            let read = || serde_urlencoded::from_str::<T>(request.query());
            return read().map_err(|error| {
                // serde keeps only the text of a type's own error, so it fails once in each language.
                let error = Phrase::each(|| read().err().as_ref().unwrap_or(&error).to_string());
                Problem::invalid(phrase!(
                    "the query is not valid: {error}",
                    "la consulta no es válida: {error}"
                ))
            });
        }
        let body = request.take_text()?;
        let is_omitted = body.is_empty() && request.method != "PUT";
        Ok(cauce_json::read_file(if is_omitted { "{}" } else { &body })?)
    }
}

/// The input of an operation that takes only its path.
pub struct Nothing;

impl Input for Nothing {
    const SHAPE: Shape = Shape::Empty;

    fn read(_: &mut Request) -> Result<Self> {
        Ok(Self)
    }
}

impl Input for Request {
    const SHAPE: Shape = Shape::Raw("application/octet-stream");

    fn read(request: &mut Request) -> Result<Self> {
        Ok(Self { body: mem::take(&mut request.body), ..request.clone() })
    }
}

/// How many items at most: 100 unless given.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(inline, extend("minimum" = 1, "maximum" = LARGEST_PAGE))]
pub struct Limit(u32);

impl TryFrom<u32> for Limit {
    type Error = cauce_locale::Phrase;

    fn try_from(limit: u32) -> Result<Self, Self::Error> {
        (1..=LARGEST_PAGE).contains(&limit).then_some(Self(limit)).ok_or_else(|| {
            phrase!("`limit` must be from 1 to {}", "`limit` debe ir de 1 a {}", LARGEST_PAGE)
        })
    }
}

/// Which page of a list.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Paging {
    pub limit: Option<Limit>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

impl Paging {
    /// As near to `limit` as a page can be.
    pub fn new(limit: u32, after: Option<String>) -> Self {
        Self { limit: Some(Limit(limit.clamp(1, LARGEST_PAGE))), after }
    }

    pub fn size(&self) -> u32 {
        self.limit.map_or(DEFAULT_PAGE, |Limit(limit)| limit)
    }

    /// How many rows to ask for: one more than fit, which shows whether another page follows.
    pub fn rows(&self) -> u32 {
        self.size() + 1
    }

    /// The cursor of a list that is ordered by number.
    pub fn number(&self) -> Result<Option<u32>> {
        let number =
            self.after.as_deref().filter(|after| !after.is_empty()).map(str::parse).transpose();
        number.map_err(|_| {
            Problem::invalid(phrase!(
                "`after` must be the `next` of the page before",
                "`after` debe ser el `next` de la página anterior"
            ))
        })
    }

    pub fn cursor(&self) -> &str {
        self.after.as_deref().unwrap_or_default()
    }
}
