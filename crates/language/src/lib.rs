//! Reads customers' messages in Spanish, English and Portuguese, with no model.
//!
//! Asking again beats a wrong value, so whatever is doubtful is left unread.

mod message;
mod reader;
mod slot;
mod values;
mod words;

pub use reader::{Act, Awaited, Choice, Heard, read};
pub use slot::{Context, Kind, Slot};
