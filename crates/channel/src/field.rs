//! Lenient reading of a service's JSON, where any field may be missing or of a new type.

use cauce_json::{Json, View};
use cauce_locale::phrase;
use jiff::Timestamp;

use crate::Error;

pub fn parse(body: &[u8]) -> Result<Json, Error> {
    Json::parse(String::from_utf8_lossy(body)).map_err(|error| {
        Error::Malformed(phrase!(
            "the body is not JSON: {error}",
            "el contenido no es JSON: {error}"
        ))
    })
}

#[derive(Clone, Copy)]
pub struct Field<'a>(Option<View<'a>>);

impl<'a> Field<'a> {
    pub fn of(json: &'a Json) -> Self {
        Self(Some(json.view()))
    }

    /// Follows a dotted path.
    pub fn at(self, path: &str) -> Self {
        Self(path.split('.').fold(self.0, |view, key| view?.get(key)))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.0.into_iter().flat_map(View::items).map(|item| Self(Some(item)))
    }

    /// A text that is not empty, or a number in digits.
    pub fn text(self, path: &str) -> Option<String> {
        let view = self.at(path).0?;
        view.as_text().or_else(|| view.as_number()).filter(|it| !it.is_empty()).map(Into::into)
    }

    pub fn is(self, path: &str, expected: &str) -> bool {
        self.text(path).as_deref() == Some(expected)
    }

    pub fn is_true(self, path: &str) -> bool {
        self.at(path).0.and_then(View::as_bool) == Some(true)
    }

    pub fn whole(self, path: &str) -> Option<u64> {
        self.text(path)?.parse().ok()
    }

    /// An instant, in seconds since 1970 or in RFC 3339.
    pub fn time(self, path: &str) -> Option<Timestamp> {
        let text = self.text(path)?;
        text.parse().map_or_else(|_| text.parse().ok(), |it| Timestamp::from_second(it).ok())
    }

    /// A shared location, as the text that a customer could have typed.
    pub fn place(self) -> Option<String> {
        let point = format!("{}, {}", self.text("latitude")?, self.text("longitude")?);
        let lines = [self.text("name"), self.text("address"), Some(point)];
        Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }
}
