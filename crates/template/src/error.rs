use std::ops::Range;

use cauce_locale::Phrase;
use cauce_pattern::PatternError;

use crate::{MAX_RENDERED_BYTES, value::Value};

/// What is wrong with a template as written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", message.english)]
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
    #[error(transparent)]
    Syntax(#[from] Box<SyntaxError>),
    #[error("expected {expected}, found {found}")]
    WrongKind { expected: &'static str, found: &'static str },
    #[error("no item of the list has the field `{0}`")]
    NoSuchField(String),
    #[error("exact arithmetic is limited to 28 digits")]
    TooManyDigits,
    #[error("the date is out of range")]
    DateOutOfRange,
    #[error("{0}")]
    Pattern(String),
    #[error("the text is longer than {MAX_RENDERED_BYTES} bytes")]
    TooLong,
    #[error("the value nests more than {} levels deep", cauce_json::MAX_DEPTH)]
    TooDeep,
    #[error("it takes too much work; look for a list read inside another")]
    TooMuchWork,
    #[error("`{expression}`: {cause}")]
    In { expression: String, cause: Box<Error> },
}

impl Error {
    #[cold]
    pub(crate) fn expected(expected: &'static str, found: &Value) -> Self {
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

impl From<PatternError> for Error {
    fn from(error: PatternError) -> Self {
        Self::Pattern(error.to_string())
    }
}
