//! Reads customers' messages in Spanish, English and Portuguese, with no model.
//!
//! - [`read`] finds a flow's values in a message. Asking again beats a wrong value, so whatever is
//!   doubtful is left unread.
//! - [`Router`] picks the flow that a message asks for.
//! - [`Knowledge`] finds the passage that answers a question.
//! - [`is_said`] and [`unsupported`] catch what a model makes up.
//!
//! Every host gets the same results: scores use only arithmetic that IEEE 754 defines exactly, in
//! a fixed order.

mod evidence;
mod knowledge;
mod lexicon;
mod message;
mod reader;
mod router;
mod slot;
mod values;
mod words;

pub use evidence::{Fact, FactKind, facts, is_said, spelled, unsupported};
pub use knowledge::{Hit, Knowledge, Passage};
pub use reader::{
    Act, Awaited, Choice, Heard, Parts, is_asked_for, read, read_within, split_question,
};
pub use router::{Confusion, Ranked, Route, Router, Topic};
pub use slot::{Context, Kind, Slot};
pub use values::numeral::ends_in_numeral;
