use cauce_channel::{Address, Channel, Error, Event, Message, Part, Webhook};
use cauce_json::read_file;
use cauce_locale::Language;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::{Value, json};

pub const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);
pub const SERVICES: [&str; 4] = ["whatsapp", "telegram", "twilio", "chatwoot"];

/// The channels of the saved fixture, where every secret is `secret`.
pub fn channel(kind: &str) -> Channel {
    let all: Vec<Channel> = read_file(include_str!("../fixtures/channels-1.json")).unwrap();
    all.into_iter().find(|channel| channel.service.kind() == kind).unwrap()
}

pub fn secrets(_: &str) -> Option<String> {
    Some("secret".to_owned())
}

pub fn sign(text: &str) -> Vec<u8> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(b"secret").unwrap();
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

pub fn post(kind: &str, headers: &[(&str, &str)], body: &str) -> Result<Vec<Event>, Error> {
    let headers: Vec<_> = headers.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect();
    let webhook =
        Webhook { method: "POST", query: "", headers: &headers, body: body.as_bytes(), now: NOW };
    channel(kind).service.protocol().unwrap().receive(&secrets, &webhook).map(|it| it.events)
}

pub fn from_whatsapp(mut value: Value) -> Vec<Event> {
    value["metadata"] = json!({"phone_number_id": "1055"});
    let body = json!({"entry": [{"changes": [{"field": "messages", "value": value}]}]}).to_string();
    let signature = format!("sha256={}", hex::encode(sign(&body)));
    post("whatsapp", &[("X-Hub-Signature-256", &signature)], &body).unwrap()
}

pub fn from_chatwoot(body: &Value, seconds: i64) -> Result<Vec<Event>, Error> {
    let signature = format!("sha256={}", hex::encode(sign(&format!("{seconds}.{body}"))));
    let seconds = seconds.to_string();
    let headers = [("x-chatwoot-signature", &*signature), ("x-chatwoot-timestamp", &*seconds)];
    post("chatwoot", &headers, &body.to_string())
}

pub fn split(channel: &Channel, text: &str, options: &[String]) -> Vec<Part> {
    let message =
        Message { id: 7, text: text.to_owned(), options: options.to_vec(), files: vec![] };
    let to = Address { id: "1".to_owned(), plain: false };
    channel.service.protocol().unwrap().split(&message, &to, Language::Spanish)
}
