//! Secrets, which a file names and the workspace keeps.

use std::borrow::Cow;

use cauce_locale::{Phrase, phrase};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::Error;

/// Gives the value of the workspace's secret of that name.
pub type Secrets<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The name of a secret, written `{{secrets.NAME}}`. A channel's file never holds the value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Secret(String);

impl Secret {
    pub fn name(&self) -> &str {
        &self.0
    }

    /// An empty value counts as missing, since anyone could sign with it.
    pub(crate) fn value(&self, secrets: Secrets) -> Result<String, Error> {
        let value = secrets(&self.0).map(|value| value.trim().to_owned());
        value.filter(|value| !value.is_empty()).ok_or_else(|| Error::NoSecret(self.0.clone()))
    }
}

impl TryFrom<String> for Secret {
    type Error = Phrase;

    fn try_from(marker: String) -> Result<Self, Self::Error> {
        let inside = marker.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        let name = inside.and_then(|inside| inside.trim().strip_prefix("secrets."));
        let is_name = |name: &&str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        };
        // The text is left out of the error: it is most likely the secret itself.
        name.filter(is_name).map(|name| Self(name.to_owned())).ok_or_else(|| {
            phrase!(
                "save tokens as secrets and name them here, as in \"{{{{secrets.NAME}}}}\"",
                "guarda los tokens como secretos y nómbralos aquí, como en \
                 \"{{{{secrets.NOMBRE}}}}\""
            )
        })
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        format!("{{{{secrets.{}}}}}", secret.0)
    }
}

impl JsonSchema for Secret {
    fn schema_name() -> Cow<'static, str> {
        "SecretMarker".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": r"^\{\{\s*secrets\.[\w-]+\s*\}\}$"})
    }
}
