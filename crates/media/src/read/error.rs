use std::fmt::Display;

use crate::MAX_FILE_BYTES;

/// Why a file could not be read, in words for whoever sent it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MediaError {
    #[error("the file is larger than {} MB", MAX_FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("the file has more than {limit} {unit}")]
    TooMany { limit: usize, unit: &'static str },
    #[error("the {format} is damaged: {cause}")]
    Damaged { format: &'static str, cause: String },
    #[error("the PDF needs a password; save a copy without one")]
    Password,
    #[error("the PDF has no text, as happens with scans; run it through text recognition first")]
    NoText,
    #[error("the file is neither a PDF nor text; save it as one of them, text in UTF-8")]
    NotADocument,
    #[error(
        "the file is not a table; save it as XLSX with no password, or as CSV or JSON in UTF-8"
    )]
    NotATable,
    #[error("the table is empty")]
    EmptyTable,
    #[error("several sheets hold data ({}); hide or delete all but one", .0.join(", "))]
    SeveralSheets(Vec<String>),
    /// `line` is a line of a text file or a row of a sheet, from 1.
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
}

impl MediaError {
    pub(crate) fn damaged(format: &'static str, cause: impl Display) -> Self {
        Self::Damaged { format, cause: cause.to_string() }
    }

    pub(crate) fn at(line: usize, cause: impl Into<String>) -> Self {
        Self::Line { line, cause: cause.into() }
    }
}

/// A limit on how much of something a file may hold.
pub struct Limit(pub usize, pub &'static str);

impl Limit {
    pub fn check(&self, amount: usize) -> Result<(), MediaError> {
        let &Self(limit, unit) = self;
        if amount > limit { Err(MediaError::TooMany { limit, unit }) } else { Ok(()) }
    }
}
