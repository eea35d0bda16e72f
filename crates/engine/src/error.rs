use cauce_json::{FileError, Location, without_position};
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
    /// Which of the inputs is at fault, such as `flow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(flatten)]
    pub location: Option<Location>,
}

impl Error {
    pub fn new(message: impl std::fmt::Display) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    pub fn in_file(file: &str, FileError { message, help, location }: FileError) -> Self {
        Self { message, help, file: Some(file.to_owned()), location: Some(location) }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new(without_position(&error))
    }
}
