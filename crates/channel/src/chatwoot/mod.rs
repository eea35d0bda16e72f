//! Chatwoot, where Cauce is an agent bot and staff work in Chatwoot's own inbox.

mod receive;

use cauce_locale::{Language, Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Address, Answer, Button, Contact, Error, Location, Message, Owner, Part, Protocol, Receipt,
    Request, Secret, Secrets, Sending, Verdict, Webhook,
    base_url::BaseUrl,
    field::{self, Field},
    options::ending_in_offer,
    settings::numeric_id,
    signature::{prefixed_sha256, verify},
    text,
};

/// Chatwoot passes messages on as they are, so these are the tightest limits of its inboxes.
const MAX_TEXT: usize = 1_600;
const MAX_OFFER_TEXT: usize = 1_024;
const MAX_OPTIONS: usize = 10;
const MAX_OPTION_TITLE: usize = 20;
const MAX_NOTE: usize = 10_000;
const MAX_CLOCK_SKEW_SECONDS: u64 = 300;

/// An agent bot in a Chatwoot account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Chatwoot {
    /// Where Chatwoot is, such as `https://app.chatwoot.com`.
    pub base_url: BaseUrl,
    #[serde(deserialize_with = "numeric_id")]
    pub account_id: u64,
    /// The bot's access token.
    pub access_token: Secret,
    /// The bot's secret, with which Chatwoot signs webhooks.
    pub webhook_secret: Secret,
}

impl Protocol for Chatwoot {
    fn receive(&self, secrets: Secrets, webhook: &Webhook) -> Result<Receipt, Error> {
        let seconds = webhook.header("x-chatwoot-timestamp");
        let signed = [seconds.as_bytes(), b".", webhook.body];
        let expected = prefixed_sha256(&self.webhook_secret.value(secrets)?, &signed);
        let complaint = phrase!(
            "X-Chatwoot-Signature was not made with the bot's secret",
            "X-Chatwoot-Signature no se hizo con el secreto del bot"
        );
        verify(webhook.header("x-chatwoot-signature"), &expected, complaint)?;
        let skew = seconds.parse().map(|seconds| webhook.now.as_second().abs_diff(seconds));
        if !skew.is_ok_and(|skew| skew <= MAX_CLOCK_SKEW_SECONDS) {
            return Err(Error::Unverified(phrase!(
                "X-Chatwoot-Timestamp is more than 5 minutes off",
                "X-Chatwoot-Timestamp difiere en más de 5 minutos"
            )));
        }
        let body = field::parse(webhook.body)?;
        let body = Field::of(&body);
        // One bot may serve several accounts, whose conversations are numbered alike.
        let is_ours = body.whole("account.id").is_none_or(|id| id == self.account_id);
        Ok(Receipt::of(receive::event(body, webhook).filter(|_| is_ours)))
    }

    /// A bot cannot open a conversation, so only a contact that has written has an address.
    fn contact(&self, customer: &str) -> Result<Contact, Error> {
        Ok(Contact::new(customer))
    }

    fn split(&self, message: &Message, to: &Address, language: Language) -> Vec<Part> {
        // A tap comes back as its title, which must therefore be the whole label.
        let has_buttons = !to.plain
            && (1..=MAX_OPTIONS).contains(&message.options.len())
            && message.labels_fit(MAX_OPTION_TITLE);
        message.with_files(if has_buttons {
            let offer = |text| Part::Buttons { text, buttons: message.buttons(MAX_OPTION_TITLE) };
            ending_in_offer(&message.text, (MAX_TEXT, MAX_OFFER_TEXT), language, offer)
        } else {
            Part::texts(&message.text_with_list(), MAX_TEXT)
        })
    }

    fn pass(&self, to: Owner, note: &str) -> Vec<Part> {
        let note = (!note.is_empty()).then(|| Part::Note(text::shorten(note, MAX_NOTE)));
        note.into_iter().chain([Part::Pass(to)]).collect()
    }

    fn send(&self, secrets: Secrets, sending: &Sending) -> Result<Request, Error> {
        let account = self.account_id.to_string();
        let conversation = sending.to.id.as_str();
        let url = |action| {
            self.base_url.join(&[
                "api",
                "v1",
                "accounts",
                &account,
                "conversations",
                conversation,
                action,
            ])
        };
        let say = |text: &str, private| {
            let body =
                json!({"content": inert(text), "message_type": "outgoing", "private": private});
            Request::json(url("messages"), &body)
        };
        let request = match sending.part {
            Part::Text(text) => say(text, false),
            Part::Note(text) => say(text, true),
            Part::Buttons { text, buttons } => {
                let item = |it: &Button| json!({"title": it.title, "value": it.title});
                let body = json!({
                    "content": inert(text),
                    "message_type": "outgoing",
                    "private": false,
                    "content_type": "input_select",
                    "content_attributes": {"items": Vec::from_iter(buttons.iter().map(item))},
                });
                Request::json(url("messages"), &body)
            }
            Part::File(file) => match &file.location {
                Location::Url(address) => say(address, false),
                Location::Stored { .. } => {
                    let upload = ("attachments[]", file, sending.content);
                    Request::multipart(url("messages"), &[("message_type", "outgoing")], upload)
                }
            },
            Part::Pass(owner) => {
                let status = match owner {
                    Owner::Staff => "open",
                    Owner::Bot => "pending",
                    Owner::Nobody => "resolved",
                };
                Request::json(url("toggle_status"), &json!({"status": status}))
            }
            Part::List { .. } | Part::Template(_) => {
                return Err(Error::Unsupported(phrase!("templates", "plantillas")));
            }
        };
        // Some proxies drop a header with underscores; recent versions take either.
        let token = self.access_token.value(secrets)?;
        Ok(request.header("api_access_token", &token).bearer(&token))
    }

    fn verdict(&self, answer: &Answer) -> Verdict {
        let body = field::parse(answer.body).unwrap_or_default();
        let body = Field::of(&body);
        Verdict::by_status(
            answer,
            body.text("error").or_else(|| body.text("message")).map(Phrase::of),
        )
    }
}

/// Chatwoot runs outgoing text as a Liquid template, and ours may quote a customer. A word
/// joiner, which shows as nothing, keeps `{{` and `{%` from opening a tag.
fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for letter in text.chars() {
        if matches!(letter, '{' | '%') && inert.ends_with('{') {
            inert.push('\u{2060}');
        }
        inert.push(letter);
    }
    inert
}
