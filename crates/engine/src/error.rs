use cauce_json::{FileError, Location, without_position};
use cauce_locale::{Language, Phrase};
use schemars::JsonSchema;
use serde::Serialize;

/// Why an operation did nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[schemars(rename = "EngineError")]
pub struct Error {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The same in Spanish, for what a flow's author can get wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub es: Option<Box<InSpanish>>,
    /// Which of the inputs is at fault, such as `flow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(flatten)]
    pub location: Option<Box<Location>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "EngineErrorInSpanish")]
pub struct InSpanish {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
}

impl Error {
    pub fn new(message: impl std::fmt::Display) -> Self {
        Self::worded(&Phrase::of(message), None)
    }

    fn worded(message: &Phrase, help: Option<Phrase>) -> Self {
        let word = |language| {
            (message.get(language).to_owned(), help.as_ref().map(|it| it.get(language).to_owned()))
        };
        let (english, spanish) = (word(Language::English), word(Language::Spanish));
        let es = (spanish != english).then_some(InSpanish { message: spanish.0, help: spanish.1 });
        Self { message: english.0, help: english.1, es: es.map(Box::new), ..Self::default() }
    }

    pub fn in_file(file: &str, FileError { message, help, location }: FileError) -> Self {
        Self {
            file: Some(file.to_owned()),
            location: Some(Box::new(location)),
            ..Self::worded(&message, help)
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new(without_position(&error))
    }
}
