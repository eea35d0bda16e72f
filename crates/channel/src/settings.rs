//! A channel's file: which agent answers, on which service.

use std::{str::FromStr, time::Duration};

use cauce_json::{FileError, Source, View};
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;

use crate::{Chatwoot, Protocol, Secret, Secrets, Telegram, Twilio, Web, WhatsApp};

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
