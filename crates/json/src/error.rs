use std::{fmt, ops::Range};

use cauce_locale::{Phrase, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a user's file or request could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
pub struct FileError {
    pub message: Phrase,
    /// A suggestion, such as the nearest valid name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<Phrase>,
    #[serde(flatten)]
    pub location: Location,
}

/// A place in a file. Lines and columns count from 1; the span is in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub line: usize,
    pub column: usize,
    pub span: Range<usize>,
}

impl FileError {
    #[must_use]
    pub fn with_help(self, help: Phrase) -> Self {
        Self { help: Some(help), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Location { line, column, .. } = self.location;
        phrase!(
            "{} at line {line}, column {column}",
            "{}, en la línea {line}, columna {column}",
            self.message
        )
        .fmt(out)?;
        self.help.iter().try_for_each(|help| write!(out, ": {help}"))
    }
}

/// The valid name that `wrong` most likely meant.
pub fn nearest<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    let wrong = wrong.to_lowercase();
    let allowed = (wrong.len() / 3).max(1);
    let close_in_length = |name: &&str| {
        wrong.len() <= LONGEST_NAME && name.len().abs_diff(wrong.len()) <= 2 * allowed
    };
    let distance = |name: &'a str| (strsim::osa_distance(&wrong, &name.to_lowercase()), name);
    let best = valid.into_iter().filter(close_in_length).map(distance).min_by_key(|pair| pair.0);
    best.filter(|(distance, _)| *distance <= allowed).map(|(_, name)| name)
}

/// A `serde_json` error's own words.
pub fn without_position(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}

/// A `serde_json` error's own words, and the offset in `text` where reading stopped.
pub(crate) fn split(error: &serde_json::Error, text: &str) -> (String, usize) {
    let (line, column) = (error.line(), error.column());
    let message = without_position(error);
    let before: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    (message, before + column)
}
