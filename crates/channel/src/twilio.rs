//! Twilio's Messaging API: SMS, MMS and WhatsApp.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_locale::{Language, phrase};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::form_urlencoded;

use crate::{
    Address, Answer, Attachment, Contact, Error, Event, Happening, Incoming, Location, Message,
    Part, Protocol, Receipt, Reference, Request, Secret, Secrets, Sending, Source, Verdict,
    Webhook,
    base_url::{BaseUrl, origin_of},
    field::{self, Field},
    is_twilios, phone, text, whatsapp,
};

const MAX_TEXT: usize = 1_600;
const MAX_MEDIA: usize = 10;
const WHATSAPP: &str = "whatsapp:";

/// A Twilio number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Twilio {
    pub account_sid: String,
    pub auth_token: Secret,
    /// The number that replies: `+15555550100`, or `whatsapp:+15555550100`.
    pub from: String,
    /// This channel's address exactly as Twilio is given it, since Twilio signs it.
    pub webhook_url: BaseUrl,
    #[serde(default = "rest_api")]
    pub base_url: BaseUrl,
}

fn rest_api() -> BaseUrl {
    BaseUrl("https://api.twilio.com".to_owned())
}

struct Form(Vec<(String, String)>);

impl Form {
    fn parse(body: &[u8]) -> Self {
        Self(form_urlencoded::parse(body).into_owned().collect())
    }

    fn get(&self, name: &str) -> Option<String> {
        let found = self.0.iter().find(|(key, value)| key == name && !value.is_empty());
        found.map(|(_, value)| value.clone())
    }
}

impl Twilio {
    fn is_whatsapp(&self) -> bool {
        self.from.starts_with(WHATSAPP)
    }

    fn verify(&self, token: &str, webhook: &Webhook, form: &Form) -> Result<(), Error> {
        let complaint = phrase!(
            "X-Twilio-Signature was not made with the auth token over `webhookUrl`",
            "X-Twilio-Signature no se hizo con el token de la cuenta sobre `webhookUrl`"
        );
        let (signature, url) = (webhook.header("x-twilio-signature"), &*self.webhook_url.0);
        let is_signed = is_twilios(signature, token, (url, webhook.query), &form.0);
        if is_signed { Ok(()) } else { Err(Error::Unverified(complaint)) }
    }

    fn authorized(&self, secrets: Secrets, request: Request) -> Result<Request, Error> {
        let credentials = format!("{}:{}", self.account_sid, self.auth_token.value(secrets)?);
        Ok(request.header("authorization", &format!("Basic {}", STANDARD.encode(credentials))))
    }

    /// What varies between the requests that send a part.
    fn content(&self, sending: &Sending) -> Result<Vec<(&'static str, String)>, Error> {
        Ok(match sending.part {
            Part::Text(text) => vec![("Body", text.clone())],
            Part::File(file) => match &file.location {
                Location::Url(url) => vec![("MediaUrl", url.clone())],
                Location::Stored { .. } => vec![("MediaUrl", self.webhook_url.join(sending.link))],
            },
            Part::Template(template) => {
                let numbered = (1..).zip(&template.parameters);
                let variables: Map<_, _> = numbered
                    .map(|(number, value): (u32, _)| {
                        (number.to_string(), text::one_line(value).into())
                    })
                    .collect();
                let variables = Value::from(variables).to_string();
                vec![("ContentSid", template.name.clone()), ("ContentVariables", variables)]
            }
            _ => {
                return Err(Error::Unsupported(phrase!(
                    "this kind of message",
                    "este tipo de mensaje"
                )));
            }
        })
    }
}

impl Protocol for Twilio {
    fn receive(&self, secrets: Secrets, webhook: &Webhook) -> Result<Receipt, Error> {
        let form = Form::parse(webhook.body);
        self.verify(&self.auth_token.value(secrets)?, webhook, &form)?;
        let event = match webhook.parameter("reference") {
            Some(reference) => failure(&form, &reference, webhook.now),
            None => message(&form, webhook.now),
        };
        Ok(Receipt::of(event).answering("text/xml", "<Response/>"))
    }

    fn download(&self, secrets: Secrets, url: &str) -> Result<Request, Error> {
        let is_twilio = origin_of(url) == Some(self.base_url.origin());
        if is_twilio { self.authorized(secrets, Request::get(url)) } else { Ok(Request::get(url)) }
    }

    fn contact(&self, customer: &str) -> Result<Contact, Error> {
        whatsapp::named_contact(customer.trim_start_matches(WHATSAPP))
    }

    fn window(&self) -> Option<Duration> {
        self.is_whatsapp().then_some(whatsapp::WINDOW)
    }

    fn split(&self, message: &Message, _: &Address, _: Language) -> Vec<Part> {
        message.with_files(Part::texts(&message.text_with_list(), MAX_TEXT))
    }

    fn send(&self, secrets: Secrets, sending: &Sending) -> Result<Request, Error> {
        let url =
            self.base_url.join(&["2010-04-01", "Accounts", &self.account_sid, "Messages.json"]);
        let prefix = if self.is_whatsapp() { WHATSAPP } else { "" };
        let reference = sending.reference.to_string();
        let reference: String = form_urlencoded::byte_serialize(reference.as_bytes()).collect();
        let mut fields = vec![
            ("From", self.from.clone()),
            ("To", format!("{prefix}{}", sending.to.id)),
            ("StatusCallback", format!("{}?reference={reference}", self.webhook_url.0)),
        ];
        fields.extend(self.content(sending)?);
        self.authorized(secrets, Request::form(url, &fields))
    }

    fn verdict(&self, answer: &Answer) -> Verdict {
        let body = field::parse(answer.body).unwrap_or_default();
        let error = Field::of(&body);
        let detail = error.text("code").zip(error.text("message"));
        Verdict::by_status(
            answer,
            detail.map(|(code, words)| {
                phrase!("Twilio error {code}: {words}", "error {code} de Twilio: {words}")
            }),
        )
    }
}

fn sender(form: &Form) -> Option<Contact> {
    let bare = |address: String| address.trim_start_matches(WHATSAPP).to_owned();
    let from = bare(form.get("From")?);
    let ids = form.get("ExternalUserId").map(bare).into_iter().chain([from.clone()]);
    let user_id = ids.into_iter().find(|id| whatsapp::is_user_id(id));
    let number = phone::international(&from);
    // A short code is neither a user id nor a phone number.
    let contact =
        whatsapp::contact(user_id, number.as_deref()).unwrap_or_else(|| Contact::new(&from));
    Some(contact.at(from).with("name", form.get("ProfileName")))
}

fn message(form: &Form, now: Timestamp) -> Option<Event> {
    if form.get("MessageType").is_some_and(|kind| kind == "reaction" || kind == "sticker") {
        return None;
    }
    let attachment = |index| {
        Some(Attachment {
            source: Source::Url(form.get(&format!("MediaUrl{index}"))?),
            media_type: form.get(&format!("MediaContentType{index}")),
            name: None,
        })
    };
    let place = || Some(format!("{}, {}", form.get("Latitude")?, form.get("Longitude")?));
    let text = form.get("Body").or_else(|| form.get("ButtonText")).or_else(place);
    let attachments = (0..MAX_MEDIA).map_while(attachment).collect();
    let incoming = Incoming { attachments, ..Incoming::of(text.unwrap_or_default()) };
    let happening = (!incoming.is_empty()).then_some(Happening::Wrote(incoming))?;
    Some(Event {
        id: form.get("MessageSid")?,
        at: now,
        sequence: 0,
        contact: sender(form)?,
        happening,
    })
}

fn failure(form: &Form, reference: &str, now: Timestamp) -> Option<Event> {
    let status = form.get("MessageStatus").filter(|it| it == "failed" || it == "undelivered")?;
    let cause = match form.get("ErrorCode") {
        Some(code) => phrase!("Twilio error {code}: {status}", "error {code} de Twilio: {status}"),
        None => {
            phrase!("Twilio reported the message {status}", "Twilio marcó el mensaje como {status}")
        }
    };
    Some(reference.parse::<Reference>().ok()?.undelivered(now, cause))
}
