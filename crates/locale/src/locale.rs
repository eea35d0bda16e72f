use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::Language::{self, English, Portuguese, Spanish};
use crate::{Phrase, phrase};

/// A language with a region's way of writing numbers and dates, as CLDR has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct Locale(&'static Conventions);

#[derive(Debug, PartialEq, Eq)]
struct Conventions {
    tag: &'static str,
    language: Language,
    group: char,
    decimal: char,
}

const fn point(tag: &'static str, language: Language) -> Conventions {
    Conventions { tag, language, group: ',', decimal: '.' }
}

const fn comma(tag: &'static str, language: Language) -> Conventions {
    Conventions { tag, language, group: '.', decimal: ',' }
}

const fn spaced(tag: &'static str, language: Language) -> Conventions {
    Conventions { tag, language, group: '\u{a0}', decimal: ',' }
}

const DEFAULT: Conventions = point("en-US", English);

const LOCALES: &[Conventions] = &[
    DEFAULT,
    point("en", English),
    point("en-AU", English),
    point("en-GB", English),
    point("en-IE", English),
    comma("es", Spanish),
    point("es-419", Spanish),
    comma("es-AR", Spanish),
    comma("es-BO", Spanish),
    comma("es-CL", Spanish),
    comma("es-CO", Spanish),
    spaced("es-CR", Spanish),
    point("es-DO", Spanish),
    comma("es-EC", Spanish),
    comma("es-ES", Spanish),
    point("es-GT", Spanish),
    point("es-HN", Spanish),
    point("es-MX", Spanish),
    point("es-NI", Spanish),
    point("es-PA", Spanish),
    point("es-PE", Spanish),
    point("es-PR", Spanish),
    comma("es-PY", Spanish),
    point("es-SV", Spanish),
    point("es-US", Spanish),
    comma("es-UY", Spanish),
    comma("es-VE", Spanish),
    comma("pt", Portuguese),
    comma("pt-BR", Portuguese),
    spaced("pt-PT", Portuguese),
];

impl Locale {
    pub fn all() -> impl Iterator<Item = Self> {
        LOCALES.iter().map(Self)
    }

    pub fn tag(self) -> &'static str {
        self.0.tag
    }

    pub fn language(self) -> Language {
        self.0.language
    }

    /// The country (`AR`), if the tag names one.
    pub fn region(self) -> Option<&'static str> {
        self.tag().split_once('-').map(|(_, region)| region).filter(|region| region.len() == 2)
    }

    pub fn group_mark(self) -> char {
        self.0.group
    }

    pub fn decimal_mark(self) -> char {
        self.0.decimal
    }

    /// How many whole digits a number needs before they are grouped.
    pub fn groups_from(self) -> usize {
        if matches!(self.tag(), "es" | "es-ES" | "pt-PT") { 5 } else { 4 }
    }

    /// Whether `03/05` is in March.
    pub fn month_first(self) -> bool {
        matches!(self.tag(), "en" | "en-US" | "es-PA" | "es-PR")
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self(&DEFAULT)
    }
}

impl FromStr for Locale {
    type Err = Phrase;

    fn from_str(tag: &str) -> Result<Self, Phrase> {
        let hyphenated = tag.replace('_', "-");
        let found = Self::all().find(|locale| locale.tag().eq_ignore_ascii_case(&hyphenated));
        found.ok_or_else(|| {
            let known = Vec::from_iter(Self::all().map(Self::tag)).join(", ");
            phrase!(
                "unknown locale `{tag}`; use one of {known}",
                "no se conoce la región `{tag}`; usa una de {known}"
            )
        })
    }
}

impl TryFrom<String> for Locale {
    type Error = Phrase;

    fn try_from(tag: String) -> Result<Self, Phrase> {
        tag.parse()
    }
}

impl From<Locale> for &str {
    fn from(locale: Locale) -> Self {
        locale.tag()
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.tag())
    }
}

impl JsonSchema for Locale {
    fn schema_name() -> Cow<'static, str> {
        "Locale".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Vec::from_iter(Locale::all().map(Locale::tag))})
    }
}
