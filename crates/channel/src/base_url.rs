//! Where a service is.

use cauce_locale::{Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

/// An `http` or `https` address with no query, to which paths are added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct BaseUrl(pub(crate) String);

impl BaseUrl {
    pub fn origin(&self) -> String {
        origin_of(&self.0).unwrap_or_default()
    }

    /// Adds each segment percent-encoded, so that no id can reach another path.
    pub fn join(&self, segments: &[&str]) -> String {
        let Ok(mut url) = Url::parse(&self.0) else { return self.0.clone() };
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url.into()
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = Phrase;

    fn try_from(text: String) -> Result<Self, Phrase> {
        let is_base = |url: Url| {
            matches!(url.scheme(), "http" | "https")
                && url.query().is_none()
                && url.fragment().is_none()
        };
        if Url::parse(&text).is_ok_and(is_base) {
            Ok(Self(text.trim().to_owned()))
        } else {
            Err(phrase!(
                "`{text}` is not an http or https address without a query",
                "`{text}` no es una dirección http o https sin consulta"
            ))
        }
    }
}

pub(crate) fn origin_of(url: &str) -> Option<String> {
    Url::parse(url).ok().map(|url| url.origin().ascii_serialization())
}
