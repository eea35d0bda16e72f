//! Signing our own outgoing webhooks, as <https://www.standardwebhooks.com> specifies.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use sha2::Sha256;

use crate::signature::hmac;

const PREFIX: &str = "whsec_";

#[derive(Clone)]
pub struct Key(Vec<u8>);

#[derive(Debug, thiserror::Error)]
#[error("a webhook's secret is `whsec_` followed by 24 to 64 bytes in base64")]
pub struct BadKey;

impl Key {
    pub fn parse(secret: &str) -> Result<Self, BadKey> {
        let bytes = secret.trim().strip_prefix(PREFIX).and_then(|text| STANDARD.decode(text).ok());
        bytes.filter(|bytes| (24..=64).contains(&bytes.len())).map(Self).ok_or(BadKey)
    }

    /// The secret that stands for these random bytes.
    pub fn encode(bytes: &[u8; 32]) -> String {
        format!("{PREFIX}{}", STANDARD.encode(bytes))
    }

    /// The headers of one attempt. `id` stays the same on retries; `seconds` does not.
    pub fn headers(&self, id: &str, seconds: i64, body: &str) -> [(&'static str, String); 3] {
        let prefix = format!("{id}.{seconds}.");
        let signature = hmac::<Sha256>(&self.0, &[prefix.as_bytes(), body.as_bytes()]);
        [
            ("webhook-id", id.to_owned()),
            ("webhook-timestamp", seconds.to_string()),
            ("webhook-signature", format!("v1,{}", STANDARD.encode(signature))),
        ]
    }
}

/// The wait after that many failed attempts, from 1. `None` means giving up.
pub fn retry_delay(failures: u32) -> Option<Duration> {
    const HOUR: u64 = 3_600;
    const SECONDS: [u64; 9] =
        [5, 300, 1_800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
    SECONDS.get(failures.saturating_sub(1) as usize).copied().map(Duration::from_secs)
}
