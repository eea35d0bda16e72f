use std::{collections::HashMap, sync::Mutex, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::http::{HeaderMap, StatusCode};
use base64::prelude::*;
use cauce_channel::is_twilios;
use cauce_locale::phrase;
use cauce_signal::Start;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use url::Url;

use super::Pairs;
use crate::{
    http::Refusal,
    options::{Options, under},
};

const PASS_SECONDS: i64 = 60;

pub struct Account {
    sid: String,
    token: String,
    api: Url,
    client: reqwest::Client,
    /// The calls whose pass has been used, until it expires.
    admitted: Mutex<HashMap<String, i64>>,
}

/// Twilio signs the stream's URL, which never changes; this is what ties a stream to one call.
#[derive(Serialize, Deserialize)]
struct Pass {
    start: Start,
    expires: i64,
}

impl Account {
    pub fn new(options: &Options, client: reqwest::Client) -> Option<Self> {
        let (sid, token) = options.twilio_account.clone().zip(options.twilio_token.clone())?;
        let (api, admitted) = (options.twilio_url.clone(), Mutex::default());
        Some(Self { sid, token, api, client, admitted })
    }

    /// `url` is the address and the query.
    pub fn verify(
        &self,
        headers: &HeaderMap,
        url: (&str, &str),
        form: &Pairs,
    ) -> Result<(), Refusal> {
        let signature = headers.get("x-twilio-signature").and_then(|value| value.to_str().ok());
        if is_twilios(signature.unwrap_or_default(), &self.token, url, form) {
            return Ok(());
        }
        let why = "the signature is not Twilio's: check TWILIO_AUTH_TOKEN and --public-url";
        tracing::warn!(event = "call_refused", cause = why);
        Err(Refusal::new(StatusCode::FORBIDDEN, why))
    }

    pub fn seal(&self, start: Start) -> Result<String> {
        let pass = Pass { start, expires: Timestamp::now().as_second() + PASS_SECONDS };
        let pass = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&pass)?);
        let seal = BASE64_URL_SAFE_NO_PAD.encode(self.mac(&pass)?.finalize().into_bytes());
        Ok(format!("{pass}.{seal}"))
    }

    pub fn unseal(&self, sealed: &str) -> Result<Start> {
        let (pass, seal) = sealed.split_once('.').context("the stream has no pass")?;
        let seal = BASE64_URL_SAFE_NO_PAD.decode(seal)?;
        self.mac(pass)?.verify_slice(&seal).context("the stream's pass is not ours")?;
        let Pass { start, expires } =
            serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(pass)?)?;
        let now = Timestamp::now().as_second();
        ensure!(now <= expires, "the stream's pass has expired");
        let mut admitted = self.admitted.lock().map_err(|error| anyhow!("{error}"))?;
        admitted.retain(|_, expires| now <= *expires);
        let is_new = admitted.insert(start.header.id.clone(), expires).is_none();
        ensure!(is_new, "the stream's pass has been used");
        Ok(start)
    }

    fn mac(&self, pass: &str) -> Result<Hmac<Sha256>> {
        Ok(Hmac::<Sha256>::new_from_slice(self.token.as_bytes())?.chain_update(pass))
    }

    /// Creates or updates a call, and gives its id.
    pub async fn post(&self, path: &str, form: &[(&str, &str)]) -> Result<String> {
        #[derive(Deserialize)]
        struct Answer {
            sid: Option<String>,
            message: Option<String>,
        }
        let url = under(&self.api, &format!("/2010-04-01/Accounts/{}{path}", self.sid));
        let request = self.client.post(url).basic_auth(&self.sid, Some(&self.token)).form(form);
        let response = request.timeout(Duration::from_secs(8)).send().await?;
        let status = response.status();
        match response.json().await {
            Ok(Answer { sid: Some(sid), .. }) if status.is_success() => Ok(sid),
            Ok(Answer { message: Some(why), .. }) => {
                bail!(phrase!("Twilio refused: {why}", "Twilio lo rechazó: {why}"))
            }
            _ => bail!(phrase!("Twilio answered {status}", "Twilio respondió {status}")),
        }
    }
}
