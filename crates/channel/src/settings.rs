//! A channel's file: which agent answers, on which service.

use std::{borrow::Cow, str::FromStr, time::Duration};

use cauce_json::{FileError, Source, View};
use cauce_locale::{Phrase, phrase};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;
use url::Url;

use crate::{Chatwoot, Error, Protocol, Telegram, Twilio, Web, WhatsApp};

const FORMAT: u32 = 1;
const KIND: &str = "kind";
const DEFAULT_BURST_MS: u32 = 2_000;
const MAX_BURST_MS: u32 = 30_000;

/// Connects an agent to a messaging service.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Channel {
    /// Always 1.
    #[serde(deserialize_with = "known_format")]
    pub format: u32,
    /// The id of the agent that answers.
    pub agent: String,
    /// Messages closer together than this many milliseconds are read as one.
    #[serde(default = "default_burst", deserialize_with = "bounded_burst")]
    #[schemars(range(max = MAX_BURST_MS))]
    pub burst_ms: u32,
    pub service: Service,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Service {
    WhatsApp(WhatsApp),
    Telegram(Telegram),
    Twilio(Twilio),
    Chatwoot(Chatwoot),
    Web(Web),
}

impl Channel {
    pub fn read(text: &str) -> Result<Self, FileError> {
        let source = Source::parse(text)?;
        // serde reads a tagged enum from a copy, which has lost its positions.
        if let Some(service) = source.root().get("service") {
            match service.get(KIND).and_then(View::as_text).as_deref() {
                Some("whatsapp") => drop(source.read_tagged::<WhatsApp>(service, KIND)?),
                Some("telegram") => drop(source.read_tagged::<Telegram>(service, KIND)?),
                Some("twilio") => drop(source.read_tagged::<Twilio>(service, KIND)?),
                Some("chatwoot") => drop(source.read_tagged::<Chatwoot>(service, KIND)?),
                Some("web") => drop(source.read_tagged::<Web>(service, KIND)?),
                _ => {}
            }
        }
        source.read(source.root())
    }

    /// The names of the secrets that the channel needs.
    pub fn secrets(&self) -> Vec<&str> {
        let secrets = match &self.service {
            Service::WhatsApp(service) => {
                vec![&service.access_token, &service.app_secret, &service.verify_token]
            }
            Service::Telegram(service) => vec![&service.bot_token, &service.webhook_secret],
            Service::Twilio(service) => vec![&service.auth_token],
            Service::Chatwoot(service) => vec![&service.access_token, &service.webhook_secret],
            Service::Web(service) => service.identity_secret.iter().collect(),
        };
        secrets.into_iter().map(Secret::name).collect()
    }

    /// Where the channel sends its secrets.
    pub fn origin(&self) -> Option<String> {
        match &self.service {
            Service::WhatsApp(WhatsApp { base_url, .. })
            | Service::Telegram(Telegram { base_url, .. })
            | Service::Twilio(Twilio { base_url, .. })
            | Service::Chatwoot(Chatwoot { base_url, .. }) => Some(base_url.origin()),
            Service::Web(_) => None,
        }
    }

    pub fn burst(&self) -> Duration {
        Duration::from_millis(self.burst_ms.into())
    }

    /// A service's error with the channel's secrets taken out, so that staff may read it.
    pub fn scrub(&self, secrets: Secrets, text: &str) -> String {
        let values = self.secrets().into_iter().filter_map(secrets).filter(|it| !it.is_empty());
        values.fold(text.to_owned(), |text, value| text.replace(&value, "[hidden]"))
    }
}

impl Service {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::WhatsApp(_) => "whatsapp",
            Self::Telegram(_) => "telegram",
            Self::Twilio(_) => "twilio",
            Self::Chatwoot(_) => "chatwoot",
            Self::Web(_) => "web",
        }
    }

    /// How to talk to the service. The web chat has none: browsers come to us.
    pub fn protocol(&self) -> Option<&dyn Protocol> {
        match self {
            Self::WhatsApp(service) => Some(service),
            Self::Telegram(service) => Some(service),
            Self::Twilio(service) => Some(service),
            Self::Chatwoot(service) => Some(service),
            Self::Web(_) => None,
        }
    }
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(D::Error::custom(phrase!(
            "format {other} is unknown; use {FORMAT}",
            "no se conoce el formato {other}; usa {FORMAT}"
        ))),
    }
}

fn default_burst() -> u32 {
    DEFAULT_BURST_MS
}

fn bounded_burst<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        milliseconds @ ..=MAX_BURST_MS => Ok(milliseconds),
        _ => Err(D::Error::custom(phrase!(
            "`burstMs` is at most {MAX_BURST_MS}",
            "`burstMs` llega hasta {MAX_BURST_MS}"
        ))),
    }
}

/// A service's id, as a number or as pasted text. A wrong one would have every webhook ignored.
pub(crate) fn numeric_id<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr,
{
    let given = match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        other => other.to_string(),
    };
    let digits = given.trim();
    let is_id = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let complaint = || {
        D::Error::custom(phrase!(
            "`{given}` is not an id, which has only digits",
            "`{given}` no es un id, que solo lleva dígitos"
        ))
    };
    digits.parse().ok().filter(|_| is_id).ok_or_else(complaint)
}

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
