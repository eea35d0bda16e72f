use std::{borrow::Cow, fmt, sync::Arc};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

use crate::{
    SyntaxError, View,
    file::BYTE_ORDER_MARK,
    index::{Token, index},
};

/// Named values, in the order they were given.
pub type Values = IndexMap<String, Json>;

/// Any JSON value, exact and cheap to clone.
///
/// It is read through `serde_json`'s raw values, which serde cannot buffer: keep it out of
/// flattened, untagged and internally tagged types that are deserialized.
#[derive(Clone, Default)]
pub struct Json(Option<Arc<Document>>);

struct Document {
    text: String,
    tokens: Vec<Token>,
}

impl Json {
    pub const NULL: Self = Self(None);

    pub fn parse(text: impl Into<String>) -> Result<Self, SyntaxError> {
        let text = text.into();
        index(&text).map(|tokens| Self::indexed(text, tokens))
    }

    /// An HTTP body: the JSON it holds, or else its text.
    pub fn parse_or_text(mut text: String) -> Self {
        if text.starts_with(BYTE_ORDER_MARK) {
            text.remove(0);
        }
        match index(&text) {
            Ok(tokens) => Self::indexed(text, tokens),
            Err(_) => Self::of(&text),
        }
    }

    pub(crate) fn indexed(text: String, tokens: Vec<Token>) -> Self {
        Self(Some(Arc::new(Document { text, tokens })))
    }

    /// The value as JSON; null if JSON cannot hold it.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        let text = serde_json::to_string(value).ok();
        text.and_then(|text| Self::parse(text).ok()).unwrap_or_default()
    }

    pub fn to<'a, T: Deserialize<'a>>(&'a self) -> serde_json::Result<T> {
        serde_json::from_str(self.view().source())
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        self.0.as_ref().map_or(View::NULL, |document| View::new(&document.text, &document.tokens))
    }

    /// See [`View::is_empty`].
    pub fn is_empty(&self) -> bool {
        self.view().is_empty()
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::of(text)
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::of(&value)
    }
}

impl From<i64> for Json {
    fn from(value: i64) -> Self {
        Self::of(&value)
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        let is_clone = self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr);
        is_clone || self.view() == other.view()
    }
}

impl Eq for Json {}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view().fmt(out)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_text() {
            Some(text) => serializer.serialize_str(&text),
            None => serde_json::from_str::<&RawValue>(&self.compact())
                .map_err(ser::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.view().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text: Box<str> = Box::<RawValue>::deserialize(deserializer)?.into();
        Self::parse(text).map_err(de::Error::custom)
    }
}

impl JsonSchema for Json {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::default()
    }
}
