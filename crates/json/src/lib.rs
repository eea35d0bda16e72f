//! Exact JSON, and errors that point into users' files.
//!
//! A [`Json`] stays the text it arrived as, beside a flat index of its values. No tree is built
//! and no number becomes a float, so a large response is cheap and a 22-digit id keeps its digits.

mod compact;
mod error;
mod escape;
mod file;
mod index;
mod json;
mod number;
mod view;
mod wording;

pub use error::{FileError, Location, nearest, without_position};
pub use file::{Source, read_file};
pub use index::{Kind, MAX_DEPTH, SyntaxError};
pub use json::{Json, Values};
pub use number::plain_decimal;
pub use view::{View, plain};

/// For serde's `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
