//! What a webhook tells us, in the same terms for every service.

use std::{fmt, str::FromStr};

use cauce_json::{Json, Values};
use cauce_locale::Phrase;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The same on every repeated delivery.
    pub id: String,
    pub at: Timestamp,
    /// Orders the events of one second, where the service numbers them.
    pub sequence: u64,
    pub contact: Contact,
    pub happening: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Happening {
    Wrote(Incoming),
    /// The customer's id changed; the contact names the former one.
    Renamed,
    /// A part that the service had accepted did not arrive.
    Undelivered {
        part: u64,
        cause: Phrase,
    },
    /// Staff wrote to the customer in the service's own app.
    StaffWrote {
        name: Option<String>,
        text: String,
    },
    TakenOver,
    HandedBack,
    Resolved,
}

/// A customer as the service knows them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub id: String,
    /// Another id that leads to this customer, and that may one day pass to someone else.
    pub alias: Option<String>,
    /// The id that this very customer had before.
    pub former: Option<String>,
    pub address: Option<Address>,
    /// What the service vouches for: `phone`, `email`, `name`, `username`.
    pub identity: Values,
    /// Whether the service says some of that only once, so that what it said before still stands.
    pub is_partial: bool,
}

impl Contact {
    pub(crate) fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub(crate) fn at(self, address: impl Into<String>) -> Self {
        Self { address: Some(Address { id: address.into(), plain: false }), ..self }
    }

    pub(crate) fn with(mut self, key: &str, value: Option<String>) -> Self {
        self.identity.extend(value.map(|value| (key.to_owned(), Json::from(value.as_str()))));
        self
    }
}

/// Where replies go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub id: String,
    /// The service has buttons, but cannot show them here.
    pub plain: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Incoming {
    pub text: String,
    pub tap: Option<Tap>,
    pub attachments: Vec<Attachment>,
    /// Whether staff have the conversation, where the service keeps track of that.
    pub with_staff: Option<bool>,
}

impl Incoming {
    pub(crate) fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.trim().is_empty() && self.tap.is_none() && self.attachments.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub source: Source,
    /// Absent where only the download tells.
    pub media_type: Option<String>,
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Id(String),
    Url(String),
    /// A visitor of the web chat uploaded it, so the host has it already.
    Stored {
        id: String,
        size: u64,
    },
}

/// Which option of which message a button stands for. Labels cannot tell: they may repeat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tap {
    pub message: u64,
    pub option: usize,
}

impl fmt::Display for Tap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cauce:{}:{}", self.message, self.option)
    }
}

impl FromStr for Tap {
    type Err = ();

    fn from_str(id: &str) -> Result<Self, ()> {
        let (message, option) =
            id.strip_prefix("cauce:").and_then(|it| it.split_once(':')).ok_or(())?;
        Ok(Self { message: message.parse().or(Err(()))?, option: option.parse().or(Err(()))? })
    }
}

/// Travels with a part and comes back in its delivery report, which may name nobody.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub customer: String,
    pub part: u64,
}

impl Reference {
    pub(crate) fn undelivered(self, at: Timestamp, cause: Phrase) -> Event {
        Event {
            id: format!("undelivered:{}", self.part),
            at,
            sequence: 0,
            contact: Contact::new(self.customer),
            happening: Happening::Undelivered { part: self.part, cause },
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cauce:{}:{}", self.part, self.customer)
    }
}

impl FromStr for Reference {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (part, customer) =
            text.strip_prefix("cauce:").and_then(|it| it.split_once(':')).ok_or(())?;
        Ok(Self { customer: customer.to_owned(), part: part.parse().or(Err(()))? })
    }
}
