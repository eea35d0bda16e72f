//! Signing our own outgoing webhooks, as <https://www.standardwebhooks.com> specifies.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_locale::phrase;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use sha2::Sha256;
use url::Url;

use crate::{Request, Secret, base_url::origin_of, signature::hmac};

const PREFIX: &str = "whsec_";

/// An address that is told of what happens.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Webhook")]
pub struct Subscription {
    #[serde(deserialize_with = "web_address")]
    pub url: String,
    /// The secret that signs: `whsec_` followed by 24 to 64 random bytes in base64.
    pub secret: Secret,
    #[serde(default = "every_topic")]
    pub events: Vec<Topic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WebhookEvent")]
pub enum Topic {
    /// A conversation was escalated, or something in it needs a person.
    #[serde(rename = "ticket.opened")]
    TicketOpened,
    #[serde(rename = "run.finished")]
    RunFinished,
    /// A phone call's record has arrived. It is sent only to those who ask for it.
    #[serde(rename = "call.ended")]
    CallEnded,
}

impl Subscription {
    pub fn origin(&self) -> String {
        origin_of(&self.url).unwrap_or_default()
    }
}

fn every_topic() -> Vec<Topic> {
    vec![Topic::TicketOpened, Topic::RunFinished]
}

fn web_address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let complaint = || {
        D::Error::custom(phrase!(
            "`{text}` is not an http or https address",
            "`{text}` no es una dirección http o https"
        ))
    };
    url.map(String::from).ok_or_else(complaint)
}

#[derive(Clone)]
pub struct Key(Vec<u8>);

#[derive(Debug, thiserror::Error)]
#[error("{}", phrase!(
        "a webhook's secret is `whsec_` followed by 24 to 64 bytes in base64",
        "el secreto de un webhook es `whsec_` seguido de 24 a 64 bytes en base64"
    ))]
pub struct BadKey;

impl Key {
    pub fn parse(secret: &str) -> Result<Self, BadKey> {
        let bytes = secret.trim().strip_prefix(PREFIX).and_then(|text| STANDARD.decode(text).ok());
        bytes.filter(|bytes| (24..=64).contains(&bytes.len())).map(Self).ok_or(BadKey)
    }

    /// One attempt to deliver `body`. `id` stays the same on retries; the time does not.
    pub fn request(&self, url: &str, id: &str, now: Timestamp, body: Vec<u8>) -> Request {
        let seconds = now.as_second().to_string();
        let signature = hmac::<Sha256>(&self.0, &[format!("{id}.{seconds}.").as_bytes(), &body]);
        Request::post(url.to_owned(), "application/json", body)
            .header("webhook-id", id)
            .header("webhook-timestamp", &seconds)
            .header("webhook-signature", &format!("v1,{}", STANDARD.encode(signature)))
    }
}

/// The wait after that many failed attempts, from 1. `None` means giving up.
pub fn retry_delay(failures: u32) -> Option<Duration> {
    const HOUR: u64 = 3_600;
    const SECONDS: [u64; 9] =
        [5, 300, 1_800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
    SECONDS.get(failures.saturating_sub(1) as usize).copied().map(Duration::from_secs)
}
