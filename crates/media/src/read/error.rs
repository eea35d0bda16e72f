use std::fmt::Display;

use cauce_locale::{Phrase, phrase};

use crate::MAX_FILE_BYTES;

/// Why a file could not be read, in words for whoever sent it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MediaError {
    #[error("{}", phrase!(
        "the file is larger than {} MB",
        "el archivo ocupa más de {} MB",
        MAX_FILE_BYTES >> 20
    ))]
    FileTooLarge,
    #[error("{}", phrase!(
        "the file has more than {limit} {unit}",
        "el archivo tiene más de {limit} {unit}"
    ))]
    TooMany { limit: usize, unit: Phrase },
    #[error("{}", phrase!("the {format} is damaged: {cause}", "el archivo está dañado: {cause}"))]
    Damaged { format: &'static str, cause: Phrase },
    #[error("{}", phrase!(
        "the PDF needs a password; save a copy without one",
        "el PDF pide contraseña; guarda una copia sin ella"
    ))]
    Password,
    #[error("{}", phrase!(
        "the PDF has no text, as happens with scans; run it through text recognition first",
        "el PDF no tiene texto, como pasa con los escaneados; pásalo antes por reconocimiento de \
         texto"
    ))]
    NoText,
    #[error("{}", phrase!(
        "the file is neither a PDF nor text; save it as one of them, text in UTF-8",
        "el archivo no es un PDF ni un texto; guárdalo como PDF, o como texto en UTF-8"
    ))]
    NotADocument,
    #[error("{}", phrase!(
        "the file is HTML or RTF; save it as a PDF or as plain text",
        "el archivo es HTML o RTF; guárdalo como PDF o como texto sin formato"
    ))]
    Markup,
    #[error("{}", phrase!(
        "the file is not a table; save it as XLSX with no password, or as CSV or JSON in UTF-8",
        "el archivo no es una tabla; guárdalo como XLSX sin contraseña, o como CSV o JSON en UTF-8"
    ))]
    NotATable,
    #[error("{}", phrase!("the table is empty", "la tabla está vacía"))]
    EmptyTable,
    #[error("{}", phrase!(
        "several sheets hold data ({}); hide or delete all but one",
        "varias hojas tienen datos ({}); oculta o elimina todas menos una",
        _0.join(", ")
    ))]
    SeveralSheets(Vec<String>),
    /// `line` is a line of a text file or a row of a sheet, from 1.
    #[error("{}", phrase!("line {line}: {cause}", "línea {line}: {cause}"))]
    Line { line: usize, cause: Phrase },
}

impl MediaError {
    pub(crate) fn damaged(format: &'static str, cause: impl Display) -> Self {
        Self::Damaged { format, cause: Phrase::of(cause) }
    }

    pub(crate) fn at(line: usize, cause: Phrase) -> Self {
        Self::Line { line, cause }
    }
}

/// A limit on how much of something a file may hold.
pub struct Limit(pub usize, pub fn() -> Phrase);

impl Limit {
    pub fn check(&self, amount: usize) -> Result<(), MediaError> {
        let &Self(limit, unit) = self;
        if amount > limit { Err(MediaError::TooMany { limit, unit: unit() }) } else { Ok(()) }
    }
}
