use thiserror::Error;

use crate::{MAX_LENGTH, MAX_NESTING};

/// Why a pattern could not be compiled or run.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum PatternError {
    /// `position` counts characters from 1.
    #[error("{cause}, at character {position} of the pattern")]
    Syntax { cause: Syntax, position: usize },
    #[error("the pattern is longer than {MAX_LENGTH} characters")]
    TooLong,
    #[error(
        "the pattern takes too much work on this text; anchor it with ^ or avoid a repeat inside a repeat"
    )]
    TooMuchWork,
    #[error("the text after replacing is larger than {max_bytes} bytes")]
    ResultTooLarge { max_bytes: usize },
}

/// A mistake in how a pattern is written.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Syntax {
    #[error("`(` is never closed (write `\\(` for the character itself)")]
    OpenGroup,
    #[error("`)` closes no group (write `\\)` for the character itself)")]
    StrayParenthesis,
    #[error("`[` is never closed (write `\\[` for the character itself)")]
    OpenClass,
    #[error("there is nothing to repeat (put `\\` before the sign for the character itself)")]
    NothingToRepeat,
    #[error("the repeat's minimum is above its maximum")]
    ReversedRepeat,
    #[error("the range starts after its end")]
    ReversedRange,
    #[error("`\\` has nothing after it")]
    TrailingBackslash,
    #[error("`(?` must go on with `:`, `=`, `!`, `<=`, `<!` or `<name>`; there are no flags")]
    UnknownGroup,
    #[error(
        "a group's name is letters, digits, `_` and `$` between `<` and `>`, with no digit first"
    )]
    BadName,
    #[error("two groups have this name")]
    RepeatedName,
    #[error("`\\k` names no group")]
    UnknownName,
    #[error("groups nest more than {MAX_NESTING} deep")]
    TooDeep,
}
