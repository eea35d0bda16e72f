//! What Cauce says to those who run it: errors, problems and the notes of traces.

use std::{borrow::Cow, cell::Cell, fmt, ops::Deref};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Language;

thread_local! {
    /// Set only while [`Phrase::each`] writes Spanish, since `Display` takes no language.
    static IN_SPANISH: Cell<bool> = const { Cell::new(false) };
}

/// A message in the editor's two languages. Both are kept, as its reader is not known yet.
///
/// It displays in English, except inside another phrase, whose language it takes:
///
/// ```
/// use cauce_locale::{Language, phrase};
///
/// let cause = phrase!("it is empty", "está vacío");
/// let error = phrase!("line 3: {cause}", "línea 3: {cause}");
/// assert_eq!(error.to_string(), "line 3: it is empty");
/// assert_eq!(error.get(Language::Spanish), "línea 3: está vacío");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Phrase {
    en: Box<str>,
    es: Box<str>,
}

/// Makes a [`Phrase`] from its English and Spanish format strings. Any arguments serve both, and
/// are evaluated twice.
#[macro_export]
macro_rules! phrase {
    ($english:literal, $spanish:literal $(, $($arguments:tt)*)?) => {
        $crate::Phrase::new(
            format_args!($english $(, $($arguments)*)?),
            format_args!($spanish $(, $($arguments)*)?),
        )
    };
}

impl Phrase {
    /// See [`phrase!`].
    #[inline(never)]
    pub fn new(english: fmt::Arguments, spanish: fmt::Arguments) -> Self {
        Self::each(|| fmt::format(if IN_SPANISH.get() { spanish } else { english }))
    }

    /// Whatever `shown` displays: phrases in both languages, and any other text as it is.
    pub fn of(shown: impl fmt::Display) -> Self {
        Self::each(|| shown.to_string())
    }

    /// Writes a text twice, with the phrases in it displayed in each language.
    pub fn each(mut write: impl FnMut() -> String) -> Self {
        let outer = IN_SPANISH.replace(false);
        let en = write().into();
        IN_SPANISH.set(true);
        let es = write().into();
        IN_SPANISH.set(outer);
        Self { en, es }
    }

    pub fn get(&self, language: Language) -> &str {
        if language == Language::Spanish { &self.es } else { &self.en }
    }

    pub fn did_you_mean(name: &str) -> Self {
        phrase!("did you mean `{name}`?", "¿quisiste decir `{name}`?")
    }
}

/// The text that it displays.
impl Deref for Phrase {
    type Target = str;

    fn deref(&self) -> &str {
        if IN_SPANISH.get() { &self.es } else { &self.en }
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self)
    }
}

impl std::error::Error for Phrase {}

impl PartialEq<&str> for Phrase {
    fn eq(&self, english: &&str) -> bool {
        *self.en == **english
    }
}

/// A host, which has words of its own for what failed, may give a plain text.
impl<'de> Deserialize<'de> for Phrase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a text")]
        enum Given {
            Both { en: Box<str>, es: Box<str> },
            Plain(String),
        }
        Ok(match Given::deserialize(deserializer)? {
            Given::Both { en, es } => Self { en, es },
            Given::Plain(text) => Self::of(text),
        })
    }
}

impl JsonSchema for Phrase {
    fn schema_name() -> Cow<'static, str> {
        "Phrase".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let both = json_schema!({
            "description": "A message in English and Spanish.",
            "type": "object",
            "properties": {"en": {"type": "string"}, "es": {"type": "string"}},
            "required": ["en", "es"],
        });
        match generator.contract().is_deserialize() {
            true => json_schema!({"anyOf": [both, {"type": "string"}]}),
            false => both,
        }
    }
}
