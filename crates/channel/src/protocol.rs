//! What every messaging service does, in its own way.

use std::time::Duration;

use cauce_locale::{Language, Phrase, phrase};

use crate::{
    Address, Answer, Contact, Event, File, Message, Owner, Part, Request, Secrets, Sending,
    Verdict, Webhook,
};

pub trait Protocol {
    /// Verifies a webhook and says what happened.
    fn receive(&self, secrets: Secrets, webhook: &Webhook) -> Result<Receipt, Error>;

    /// The request that has the service send its webhooks to `url`, unless a person sets that.
    fn register(&self, _secrets: Secrets, _url: &str) -> Result<Option<Request>, Error> {
        Ok(None)
    }

    /// The request that finds where an attachment known only by its id can be downloaded.
    fn locate(&self, _secrets: Secrets, _id: &str) -> Result<Request, Error> {
        Err(Error::Unsupported(phrase!("attachments by id", "adjuntos por id")))
    }

    /// The address in the answer to [`Protocol::locate`].
    fn located(&self, _secrets: Secrets, _answer: &Answer) -> Result<String, Error> {
        Err(Error::Unsupported(phrase!("attachments by id", "adjuntos por id")))
    }

    /// The request for an attachment's bytes. Its headers must not follow a redirect.
    fn download(&self, _secrets: Secrets, url: &str) -> Result<Request, Error> {
        Ok(Request::get(url))
    }

    /// Who a phone number or id, as staff would write it, is on this service.
    fn contact(&self, customer: &str) -> Result<Contact, Error>;

    /// How long after a customer's message anything but a template may be sent.
    fn window(&self) -> Option<Duration> {
        None
    }

    /// Cuts a message into parts within the service's limits, each sent by one request.
    fn split(&self, message: &Message, to: &Address, language: Language) -> Vec<Part>;

    /// What tells a help desk whose conversation it now is. Other services need not know.
    fn pass(&self, _to: Owner, _note: &str) -> Vec<Part> {
        Vec::new()
    }

    /// The request that must come before sending a stored file, if the service has one.
    fn upload(&self, _secrets: Secrets, _: &File, _: &[u8]) -> Result<Option<Request>, Error> {
        Ok(None)
    }

    fn send(&self, secrets: Secrets, sending: &Sending) -> Result<Request, Error>;

    /// Shows that the message with that id is being answered, if the service can.
    fn typing(&self, _: Secrets, _to: &Address, _message: &str) -> Result<Option<Typing>, Error> {
        Ok(None)
    }

    /// Reads the answer to any of this service's requests.
    fn verdict(&self, answer: &Answer) -> Verdict;
}

pub struct Typing {
    pub request: Request,
    /// How soon to send it again, since the sign fades.
    pub lasts_ms: u32,
}

/// A verified webhook: its events, and the body of the 200 to give once they are stored.
#[derive(Debug)]
pub struct Receipt {
    pub events: Vec<Event>,
    pub media_type: &'static str,
    pub body: String,
}

impl Receipt {
    pub(crate) fn of(events: impl IntoIterator<Item = Event>) -> Self {
        Self { events: events.into_iter().collect(), media_type: "text/plain", body: String::new() }
    }

    pub(crate) fn answering(self, media_type: &'static str, body: impl Into<String>) -> Self {
        Self { media_type, body: body.into(), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{}", phrase!(
        "the channel names the secret `{_0}`, which is not set",
        "el canal nombra el secreto `{_0}`, que no está guardado"
    ))]
    NoSecret(String),
    /// The sender did not prove who it is.
    #[error("{0}")]
    Unverified(Phrase),
    #[error("{0}")]
    Malformed(Phrase),
    #[error("{}", phrase!("this channel does not support {_0}", "este canal no admite {_0}"))]
    Unsupported(Phrase),
}
