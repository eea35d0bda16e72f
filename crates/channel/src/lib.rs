//! The services that customers write through, as pure functions.
//!
//! A [`Protocol`] turns a webhook into neutral [`Event`]s, a [`Message`] into requests, and the
//! answers to those into a [`Verdict`]. Storing, waiting and sending are the host's.

mod base_url;
mod chatwoot;
mod event;
mod field;
mod http;
mod inbox;
mod message;
mod options;
pub mod phone;
mod protocol;
mod secret;
mod settings;
mod signature;
pub mod standard_webhooks;
mod telegram;
mod text;
mod twilio;
mod twilio_signature;
mod verdict;
pub mod web;
mod whatsapp;

pub use chatwoot::Chatwoot;
pub use event::{Address, Attachment, Contact, Event, Happening, Incoming, Reference, Source, Tap};
pub use http::{Answer, Request, Webhook};
pub use inbox::{Inbox, Letter};
pub use message::{Button, File, Location, Message, Owner, Part, Sending, Template};
pub use protocol::{Error, Protocol, Receipt, Typing};
pub use secret::{Secret, Secrets};
pub use settings::{Channel, Service};
pub use telegram::Telegram;
pub use twilio::Twilio;
pub use twilio_signature::is_twilios;
pub use verdict::{Verdict, retry_delay};
pub use web::Web;
pub use whatsapp::WhatsApp;
