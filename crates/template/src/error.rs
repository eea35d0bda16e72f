use std::ops::Range;

use cauce_locale::{Phrase, phrase};
use cauce_pattern::PatternError;

use crate::{MAX_RENDERED_BYTES, value::Value};

/// What is wrong with a template as written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: Phrase,
    pub help: Option<Phrase>,
    /// In bytes of the template.
    pub span: Range<usize>,
}

impl SyntaxError {
    pub(crate) fn new(span: Range<usize>, message: Phrase) -> Box<Self> {
        Box::new(Self { message, help: None, span })
    }

    pub(crate) fn with_help(mut self: Box<Self>, help: Option<Phrase>) -> Box<Self> {
        self.help = help;
        self
    }
}

pub(crate) type Parsed<T> = Result<T, Box<SyntaxError>>;

/// Why a template or condition gave no result. It quotes no value, which may be sensitive.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{_0}{}", _0.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
    Syntax(#[from] Box<SyntaxError>),
    #[error("{}", phrase!(
        "expected {expected}, found {found}",
        "se esperaba {expected}, y hay {found}"
    ))]
    WrongKind { expected: Phrase, found: Phrase },
    #[error("{}", phrase!(
        "no item of the list has the field `{_0}`",
        "ningún elemento de la lista tiene el campo `{_0}`"
    ))]
    NoSuchField(String),
    #[error("{}", phrase!(
        "exact arithmetic is limited to 28 digits",
        "el cálculo exacto llega hasta 28 dígitos"
    ))]
    TooManyDigits,
    #[error("{}", phrase!("the date is out of range", "la fecha está fuera de rango"))]
    DateOutOfRange,
    #[error("{0}")]
    Pattern(#[from] PatternError),
    #[error("{}", phrase!(
        "the text is longer than {MAX_RENDERED_BYTES} bytes",
        "el texto ocupa más de {MAX_RENDERED_BYTES} bytes"
    ))]
    TooLong,
    #[error("{}", phrase!(
        "the value nests more than {} levels deep",
        "el valor anida más de {} niveles",
        cauce_json::MAX_DEPTH
    ))]
    TooDeep,
    #[error("{}", phrase!(
        "it takes too much work; look for a list read inside another",
        "cuesta demasiado; busca una lista que se recorra dentro de otra"
    ))]
    TooMuchWork,
    #[error("`{expression}`: {cause}")]
    In { expression: String, cause: Box<Error> },
}

impl Error {
    #[cold]
    pub(crate) fn expected(expected: Phrase, found: &Value) -> Self {
        Self::WrongKind { expected, found: found.described() }
    }

    /// Names the innermost expression that failed.
    #[cold]
    pub(crate) fn inside(self, expression: &str) -> Self {
        match self {
            Self::In { .. } | Self::Syntax(_) => self,
            cause => Self::In { expression: expression.to_owned(), cause: Box::new(cause) },
        }
    }
}
