//! Channels' webhooks, signed so that they get past verification.

use std::sync::LazyLock;

use base64::prelude::*;
use cauce_channel::{Address, Answer, Channel, Event, Message, Webhook};
use cauce_json::{Json, read_file};
use cauce_locale::Language;
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use sha1::Sha1;
use sha2::Sha256;

const SECRET: &str = "secret";
const NOW: &str = "2027-01-15T08:00:00Z";
const NOW_SECONDS: &str = "1800000000";

static CHANNELS: LazyLock<Vec<Channel>> = LazyLock::new(|| {
    read_file(include_str!("../../crates/channel/tests/fixtures/channels-1.json")).unwrap()
});

/// Every service gets the body: as a webhook, as an answer to a request, and as a text to send.
pub fn receive(text: &str) -> Option<()> {
    let secrets = |_: &str| Some(SECRET.to_owned());
    let headers = signatures(text);
    let (headers, body) = (headers.as_slice(), text.as_bytes());
    let webhook = Webhook { method: "POST", query: "", headers, body, now: NOW.parse().ok()? };
    let answer = Answer { status: 400, headers: &[], body };
    let options = text.lines().take(3).map(str::to_owned).collect();
    let message = Message { id: 1, text: text.to_owned(), options, files: Vec::new() };
    for protocol in CHANNELS.iter().filter_map(|channel| channel.service.protocol()) {
        match protocol.receive(&secrets, &webhook) {
            Ok(receipt) => drop(Json::of(&receipt.events).to::<Vec<Event>>().unwrap()),
            Err(error) => assert!(matches!(error, cauce_channel::Error::Malformed(_)), "{error}"),
        }
        protocol.verdict(&answer);
        protocol.located(&secrets, &answer).ok();
        protocol.contact(text).ok();
        protocol.split(&message, &Address { id: "1".into(), plain: false }, Language::Spanish);
    }
    Some(())
}

fn signatures(body: &str) -> [(String, String); 5] {
    let sha256 = |text: &str| format!("sha256={}", hex::encode(sign::<Sha256>(text)));
    let mut fields: Vec<_> = url::form_urlencoded::parse(body.as_bytes()).collect();
    fields.sort();
    fields.dedup();
    let form: String = fields.iter().flat_map(|(name, value)| [&**name, value]).collect();
    let twilio = sign::<Sha1>(&format!("https://example.com/hook{form}"));
    [
        ("x-hub-signature-256", sha256(body)),
        ("x-telegram-bot-api-secret-token", SECRET.to_owned()),
        ("x-chatwoot-timestamp", NOW_SECONDS.to_owned()),
        ("x-chatwoot-signature", sha256(&format!("{NOW_SECONDS}.{body}"))),
        ("x-twilio-signature", BASE64_STANDARD.encode(twilio)),
    ]
    .map(|(name, value)| (name.to_owned(), value))
}

fn sign<Hash: EagerHash>(text: &str) -> Vec<u8> {
    let mac = Hmac::<Hash>::new_from_slice(SECRET.as_bytes()).unwrap();
    mac.chain_update(text).finalize().into_bytes().to_vec()
}
