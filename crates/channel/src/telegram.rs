//! Telegram's Bot API.

use std::time::Duration;

use cauce_locale::{Language, Phrase, phrase};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Address, Answer, Attachment, Button, Contact, Error, Event, Happening, Incoming, Location,
    Message, Part, Protocol, Receipt, Request, Secret, Secrets, Sending, Source, Typing, Verdict,
    Webhook,
    base_url::BaseUrl,
    field::{self, Field},
    options::ending_in_offer,
    phone,
    signature::verify,
    text,
};

const MAX_TEXT: usize = 4_096;
const MAX_BUTTONS: usize = 100;
/// About what a phone shows of a button.
const MAX_BUTTON_TITLE: usize = 40;
const MAX_PHOTO_SIZE: u64 = 10_000_000;

/// A Telegram bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Telegram {
    /// The token from BotFather.
    pub bot_token: Secret,
    /// Up to 256 letters, digits, `_` and `-`, which Telegram repeats in each webhook.
    pub webhook_secret: Secret,
    #[serde(default = "bot_api")]
    pub base_url: BaseUrl,
}

fn bot_api() -> BaseUrl {
    BaseUrl("https://api.telegram.org".to_owned())
}

impl Telegram {
    fn bot(&self, secrets: Secrets) -> Result<String, Error> {
        Ok(format!("bot{}", self.bot_token.value(secrets)?))
    }

    fn method(&self, secrets: Secrets, name: &str) -> Result<String, Error> {
        Ok(self.base_url.join(&[&self.bot(secrets)?, name]))
    }
}

impl Protocol for Telegram {
    fn receive(&self, secrets: Secrets, webhook: &Webhook) -> Result<Receipt, Error> {
        let given = webhook.header("x-telegram-bot-api-secret-token");
        let complaint = phrase!(
            "X-Telegram-Bot-Api-Secret-Token is not the channel's webhook secret",
            "X-Telegram-Bot-Api-Secret-Token no es el secreto del webhook del canal"
        );
        verify(given, &self.webhook_secret.value(secrets)?, complaint)?;
        let body = field::parse(webhook.body)?;
        let update = Field::of(&body);
        let receipt = Receipt::of(event(update, webhook.now));
        // Telegram runs a method given in the answer, which stops the tapped button's spinner.
        Ok(match update.text("callback_query.id") {
            Some(id) => {
                let method = json!({"method": "answerCallbackQuery", "callback_query_id": id});
                receipt.answering("application/json", method.to_string())
            }
            None => receipt,
        })
    }

    fn register(&self, secrets: Secrets, url: &str) -> Result<Option<Request>, Error> {
        let body = json!({
            "url": url,
            "secret_token": self.webhook_secret.value(secrets)?,
            "allowed_updates": ["message", "callback_query"],
        });
        Ok(Some(Request::json(self.method(secrets, "setWebhook")?, &body)))
    }

    fn locate(&self, secrets: Secrets, id: &str) -> Result<Request, Error> {
        Ok(Request::json(self.method(secrets, "getFile")?, &json!({"file_id": id})))
    }

    fn located(&self, secrets: Secrets, answer: &Answer) -> Result<String, Error> {
        let path = Field::of(&field::parse(answer.body)?).text("result.file_path");
        let path = path.ok_or_else(|| {
            Error::Malformed(phrase!("Telegram gave no path", "Telegram no dio la ruta"))
        })?;
        let bot = self.bot(secrets)?;
        let segments: Vec<_> = ["file", &bot].into_iter().chain(path.split('/')).collect();
        Ok(self.base_url.join(&segments))
    }

    fn contact(&self, customer: &str) -> Result<Contact, Error> {
        if customer.is_empty() || !customer.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Error::Malformed(phrase!(
                "`{customer}` is not a Telegram chat id",
                "`{customer}` no es el id de un chat de Telegram"
            )));
        }
        Ok(Contact::new(customer).at(customer))
    }

    fn split(&self, message: &Message, _: &Address, language: Language) -> Vec<Part> {
        if !(1..=MAX_BUTTONS).contains(&message.options.len()) {
            return message.with_files(Part::texts(&message.text_with_list(), MAX_TEXT));
        }
        let buttons = message.buttons(MAX_BUTTON_TITLE);
        let is_cut =
            buttons.iter().zip(message.labels()).any(|(it, label)| !it.title.ends_with(&label));
        let text = if is_cut { message.text_with_list() } else { message.text.clone() };
        let offer = |text| Part::Buttons { text, buttons };
        message.with_files(ending_in_offer(&text, (MAX_TEXT, MAX_TEXT), language, offer))
    }

    fn send(&self, secrets: Secrets, sending: &Sending) -> Result<Request, Error> {
        let chat = sending.to.id.as_str();
        let call = |name, body| Ok(Request::json(self.method(secrets, name)?, &body));
        match sending.part {
            Part::Text(text) => call("sendMessage", json!({"chat_id": chat, "text": text})),
            Part::Buttons { text, buttons } => {
                let row = |it: &Button| json!([{"text": it.title, "callback_data": it.id}]);
                let markup = json!({"inline_keyboard": Vec::from_iter(buttons.iter().map(row))});
                call("sendMessage", json!({"chat_id": chat, "text": text, "reply_markup": markup}))
            }
            Part::File(file) => {
                let is_photo = file.is_photo(MAX_PHOTO_SIZE);
                let (name, field) =
                    if is_photo { ("sendPhoto", "photo") } else { ("sendDocument", "document") };
                match &file.location {
                    Location::Stored { .. } => {
                        let (url, upload) =
                            (self.method(secrets, name)?, (field, file, sending.content));
                        Ok(Request::multipart(url, &[("chat_id", chat)], upload))
                    }
                    Location::Url(url) if is_photo || file.media_type == "application/pdf" => {
                        call(name, json!({"chat_id": chat, field: url}))
                    }
                    // Telegram fetches few other types by their address.
                    Location::Url(url) => {
                        let text = text::shorten(url, MAX_TEXT);
                        call("sendMessage", json!({"chat_id": chat, "text": text}))
                    }
                }
            }
            _ => Err(Error::Unsupported(phrase!("this kind of message", "este tipo de mensaje"))),
        }
    }

    fn typing(&self, secrets: Secrets, to: &Address, _: &str) -> Result<Option<Typing>, Error> {
        let body = json!({"chat_id": to.id, "action": "typing"});
        let request = Request::json(self.method(secrets, "sendChatAction")?, &body);
        Ok(Some(Typing { request, lasts_ms: 4_500 }))
    }

    fn verdict(&self, answer: &Answer) -> Verdict {
        let body = field::parse(answer.body).unwrap_or_default();
        let body = Field::of(&body);
        match Verdict::by_status(answer, body.text("description").map(Phrase::of)) {
            Verdict::Retry { after, cause } => {
                let asked = body.whole("parameters.retry_after").map(Duration::from_secs);
                Verdict::Retry { after: asked.or(after), cause }
            }
            verdict => verdict,
        }
    }
}

fn event(update: Field, now: Timestamp) -> Option<Event> {
    let (message, tapped) = (update.at("message"), update.at("callback_query"));
    let (sender, chat, incoming) = if tapped.exists() {
        let tap = tapped.text("data")?.parse().ok();
        (tapped.at("from"), tapped.at("message.chat"), Incoming { tap, ..Incoming::default() })
    } else {
        (message.at("from"), message.at("chat"), content(message))
    };
    if incoming.is_empty() || chat.text("type").is_some_and(|kind| kind != "private") {
        return None;
    }
    let id = sender.text("id")?;
    let names: Vec<_> =
        ["first_name", "last_name"].iter().filter_map(|it| sender.text(it)).collect();
    // Anyone can share a card. Only their own says what their number is.
    let own_number =
        message.text("contact.phone_number").filter(|_| message.is("contact.user_id", &id));
    let contact = Contact::new(&id)
        .at(id)
        .with("name", (!names.is_empty()).then(|| names.join(" ")))
        .with("username", sender.text("username"))
        .with("phone", own_number.as_deref().and_then(phone::international));
    Some(Event {
        id: update.text("update_id")?,
        at: message.time("date").unwrap_or(now),
        sequence: update.whole("update_id").unwrap_or_default(),
        contact: Contact { is_partial: true, ..contact },
        happening: Happening::Wrote(incoming),
    })
}

fn content(message: Field) -> Incoming {
    let text = ["text", "caption", "contact.phone_number"].iter().find_map(|it| message.text(it));
    let text = text.or_else(|| message.at("location").place());
    let attachment = |file: Field, usual_type: Option<&str>| {
        Some(Attachment {
            source: Source::Id(file.text("file_id")?),
            media_type: file.text("mime_type").or(usual_type.map(str::to_owned)),
            name: file.text("file_name"),
        })
    };
    let largest = message.at("photo").items().max_by_key(|size| size.whole("width"));
    let photo = largest.and_then(|photo| attachment(photo, Some("image/jpeg")));
    let others = ["document", "voice", "audio", "video"].map(|it| attachment(message.at(it), None));
    let attachments = photo.into_iter().chain(others.into_iter().flatten()).collect();
    Incoming { attachments, ..Incoming::of(text.unwrap_or_default()) }
}
