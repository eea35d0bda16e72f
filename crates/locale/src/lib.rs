//! Locales, time zones and comparing text as people do. Nothing here asks the host.

mod fold;
mod language;
mod locale;
mod zone;

pub use fold::{fold, same_text};
pub use language::Language;
pub use locale::{Locale, UnknownLocale};
pub use zone::{UnknownZone, Zone};
