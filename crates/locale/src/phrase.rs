use crate::Language;

/// A message for a flow's author, in the editor's two languages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub english: String,
    pub spanish: String,
}

impl Phrase {
    pub fn get(&self, language: Language) -> &str {
        if language == Language::Spanish { &self.spanish } else { &self.english }
    }

    pub fn did_you_mean(name: &str) -> Self {
        crate::phrase!("did you mean `{name}`?", "¿quisiste decir `{name}`?")
    }
}

/// Formats a [`Phrase`] from its English and Spanish format strings.
#[macro_export]
macro_rules! phrase {
    ($english:literal, $spanish:literal) => {
        $crate::Phrase { english: format!($english), spanish: format!($spanish) }
    };
}
