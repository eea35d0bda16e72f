//! Meta's WhatsApp Cloud API.

mod receive;
mod send;

use std::time::Duration;

use cauce_locale::{Language, Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Address, Answer, Contact, Error, File, Message, Part, Protocol, Receipt, Request, Secret,
    Secrets, Sending, Typing, Verdict, Webhook,
    base_url::BaseUrl,
    field::{self, Field},
    phone,
    settings::numeric_id,
    signature::{prefixed_sha256, verify},
};

pub const WINDOW: Duration = Duration::from_secs(24 * 60 * 60);

/// A number on Meta's WhatsApp Cloud API.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WhatsApp {
    /// The number's id at Meta, which is not the number itself.
    #[serde(deserialize_with = "numeric_id")]
    pub phone_number_id: String,
    /// A system user's permanent token.
    pub access_token: Secret,
    /// The app's secret, with which Meta signs webhooks.
    pub app_secret: Secret,
    /// Any text, also typed into Meta's webhook form.
    pub verify_token: Secret,
    #[serde(default = "graph_api")]
    pub base_url: BaseUrl,
}

fn graph_api() -> BaseUrl {
    BaseUrl("https://graph.facebook.com/v26.0".to_owned())
}

/// A customer by business-scoped user id, phone number or both. The id leads where there is one,
/// since a number may be hidden or pass to someone else.
pub fn contact(user_id: Option<String>, number: Option<&str>) -> Option<Contact> {
    let number = number.and_then(phone::international);
    let by_number = number.as_deref().map(phone::customer_id);
    let contact = match user_id {
        Some(id) => Contact { alias: by_number, ..Contact::new(&id).at(id) },
        None => Contact::new(by_number?).at(number.clone()?),
    };
    Some(contact.with("phone", number))
}

/// The customer that staff mean by a phone number or a business-scoped user id.
pub fn named_contact(customer: &str) -> Result<Contact, Error> {
    let user_id = is_user_id(customer).then(|| customer.to_owned());
    contact(user_id, Some(customer)).ok_or_else(|| {
        Error::Malformed(phrase!(
            "`{customer}` is not a phone number with its country code, such as +5491155550000",
            "`{customer}` no es un teléfono con código de país, como +5491155550000"
        ))
    })
}

pub fn is_user_id(text: &str) -> bool {
    text.split_once('.').is_some_and(|(country, rest)| {
        country.len() == 2 && country.bytes().all(|it| it.is_ascii_uppercase()) && !rest.is_empty()
    })
}

impl WhatsApp {
    fn handshake(&self, secrets: Secrets, webhook: &Webhook) -> Result<Receipt, Error> {
        let parameter = |name| webhook.parameter(name).unwrap_or_default();
        let expected = self.verify_token.value(secrets)?;
        verify(
            &parameter("hub.verify_token"),
            &expected,
            phrase!("the verify token is wrong", "el token de verificación es incorrecto"),
        )?;
        if parameter("hub.mode") != "subscribe" {
            return Err(Error::Malformed(phrase!(
                "`hub.mode` must be `subscribe`",
                "`hub.mode` debe ser `subscribe`"
            )));
        }
        Ok(Receipt::of([]).answering("text/plain", parameter("hub.challenge")))
    }

    fn post(&self, secrets: Secrets, body: &serde_json::Value) -> Result<Request, Error> {
        let url = self.base_url.join(&[&self.phone_number_id, "messages"]);
        self.authorized(secrets, Request::json(url, body))
    }

    fn authorized(&self, secrets: Secrets, request: Request) -> Result<Request, Error> {
        Ok(request.bearer(&self.access_token.value(secrets)?))
    }
}

impl Protocol for WhatsApp {
    fn receive(&self, secrets: Secrets, webhook: &Webhook) -> Result<Receipt, Error> {
        if webhook.method == "GET" {
            return self.handshake(secrets, webhook);
        }
        let expected = prefixed_sha256(&self.app_secret.value(secrets)?, &[webhook.body]);
        let complaint = phrase!(
            "X-Hub-Signature-256 was not made with the app secret",
            "X-Hub-Signature-256 no se hizo con el secreto de la aplicación"
        );
        verify(webhook.header("x-hub-signature-256"), &expected, complaint)?;
        let body = field::parse(webhook.body)?;
        Ok(Receipt::of(receive::events(Field::of(&body), &self.phone_number_id, webhook.now)))
    }

    fn locate(&self, secrets: Secrets, id: &str) -> Result<Request, Error> {
        self.authorized(secrets, Request::get(self.base_url.join(&[id])))
    }

    fn located(&self, _: Secrets, answer: &Answer) -> Result<String, Error> {
        let url = Field::of(&field::parse(answer.body)?).text("url");
        url.ok_or_else(|| {
            Error::Malformed(phrase!(
                "WhatsApp gave no address for the file",
                "WhatsApp no dio la dirección del archivo"
            ))
        })
    }

    fn download(&self, secrets: Secrets, url: &str) -> Result<Request, Error> {
        // Meta's media host answers a request with no agent with a web page.
        self.authorized(secrets, Request::get(url).header("user-agent", "Cauce"))
    }

    fn contact(&self, customer: &str) -> Result<Contact, Error> {
        named_contact(customer)
    }

    fn window(&self) -> Option<Duration> {
        Some(WINDOW)
    }

    fn split(&self, message: &Message, _: &Address, language: Language) -> Vec<Part> {
        message.with_files(send::texts(message, language))
    }

    fn upload(
        &self,
        secrets: Secrets,
        file: &File,
        bytes: &[u8],
    ) -> Result<Option<Request>, Error> {
        let url = self.base_url.join(&[&self.phone_number_id, "media"]);
        let fields = [("messaging_product", "whatsapp"), ("type", &file.media_type)];
        self.authorized(secrets, Request::multipart(url, &fields, ("file", file, bytes))).map(Some)
    }

    fn send(&self, secrets: Secrets, sending: &Sending) -> Result<Request, Error> {
        self.post(secrets, &send::body(sending)?)
    }

    fn typing(&self, secrets: Secrets, _: &Address, id: &str) -> Result<Option<Typing>, Error> {
        let body = json!({
            "messaging_product": "whatsapp",
            "status": "read",
            "message_id": id,
            "typing_indicator": {"type": "text"},
        });
        Ok(Some(Typing { request: self.post(secrets, &body)?, lasts_ms: 24_000 }))
    }

    fn verdict(&self, answer: &Answer) -> Verdict {
        send::verdict(answer)
    }
}

/// One of Meta's errors, in words for staff.
fn describe(error: Field) -> Option<Phrase> {
    let code = error.whole("code")?;
    let words =
        ["error_data.details", "message", "title"].into_iter().find_map(|it| error.text(it));
    let advice = match code {
        0 | 190 => {
            phrase!(" Renew the channel's access token.", " Renueva el token de acceso del canal.")
        }
        131_042 => phrase!(
            " Add a payment method to the WhatsApp Business account.",
            " Agrega un medio de pago a la cuenta de WhatsApp Business."
        ),
        131_047 => phrase!(
            " Only a template can be sent until the customer writes again.",
            " Solo se puede enviar una plantilla hasta que el cliente vuelva a escribir."
        ),
        _ => Phrase::default(),
    };
    let words = crate::text::shorten(&words.unwrap_or_default(), 500);
    Some(phrase!(
        "WhatsApp error {code}: {}.{advice}",
        "error {code} de WhatsApp: {}.{advice}",
        words.trim_end_matches('.')
    ))
}
