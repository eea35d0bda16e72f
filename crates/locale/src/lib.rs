//! Locales, time zones and comparing text as people do. Nothing here asks the host.

mod fold;
mod language;
mod list;
mod locale;
mod phrase;
mod zone;

pub use fold::{decompose, fold, same_text};
pub use language::Language;
pub use list::list_options;
pub use locale::Locale;
pub use phrase::Phrase;
pub use unicode_normalization::char::is_combining_mark;
pub use zone::Zone;
