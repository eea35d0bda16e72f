use cauce_locale::phrase;
use thiserror::Error;

use crate::{MAX_LENGTH, MAX_NESTING};

/// Why a pattern could not be compiled or run.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum PatternError {
    /// `position` counts characters from 1.
    #[error("{}", phrase!(
        "{cause}, at character {position} of the pattern",
        "{cause}, en el carácter {position} del patrón"
    ))]
    Syntax { cause: Syntax, position: usize },
    #[error("{}", phrase!(
        "the pattern is longer than {MAX_LENGTH} characters",
        "el patrón tiene más de {MAX_LENGTH} caracteres"
    ))]
    TooLong,
    #[error("{}", phrase!(
        "the pattern takes too much work on this text; anchor it with ^ or avoid a repeat inside a \
         repeat",
        "el patrón cuesta demasiado con este texto; ánclalo con ^ o evita una repetición dentro de \
         otra"
    ))]
    TooMuchWork,
    #[error("{}", phrase!(
        "the text after replacing is larger than {max_bytes} bytes",
        "el texto reemplazado ocupa más de {max_bytes} bytes"
    ))]
    ResultTooLarge { max_bytes: usize },
}

/// A mistake in how a pattern is written.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Syntax {
    #[error("{}", phrase!(
        "`(` is never closed (write `\\(` for the character itself)",
        "falta cerrar `(` (escribe `\\(` si buscas ese carácter)"
    ))]
    OpenGroup,
    #[error("{}", phrase!(
        "`)` closes no group (write `\\)` for the character itself)",
        "`)` no cierra ningún grupo (escribe `\\)` si buscas ese carácter)"
    ))]
    StrayParenthesis,
    #[error("{}", phrase!(
        "`[` is never closed (write `\\[` for the character itself)",
        "falta cerrar `[` (escribe `\\[` si buscas ese carácter)"
    ))]
    OpenClass,
    #[error("{}", phrase!(
        "there is nothing to repeat (put `\\` before the sign for the character itself)",
        "no hay nada que repetir (pon `\\` antes del signo si buscas ese carácter)"
    ))]
    NothingToRepeat,
    #[error("{}", phrase!(
        "the repeat's minimum is above its maximum",
        "el mínimo de la repetición supera su máximo"
    ))]
    ReversedRepeat,
    #[error("{}", phrase!(
        "the range starts after its end",
        "el rango empieza después de su final"
    ))]
    ReversedRange,
    #[error("{}", phrase!("`\\` has nothing after it", "no hay nada después de `\\`"))]
    TrailingBackslash,
    #[error("{}", phrase!(
        "`(?` must go on with `:`, `=`, `!`, `<=`, `<!` or `<name>`; there are no flags",
        "tras `(?` debe ir `:`, `=`, `!`, `<=`, `<!` o `<nombre>`; no hay modificadores"
    ))]
    UnknownGroup,
    #[error("{}", phrase!(
        "a group's name is letters, digits, `_` and `$` between `<` and `>`, with no digit first",
        "el nombre de un grupo lleva letras, dígitos, `_` y `$` entre `<` y `>`, y no empieza por \
         dígito"
    ))]
    BadName,
    #[error("{}", phrase!("two groups have this name", "dos grupos tienen este nombre"))]
    RepeatedName,
    #[error("{}", phrase!("`\\k` names no group", "`\\k` no nombra ningún grupo"))]
    UnknownName,
    #[error("{}", phrase!(
        "groups nest more than {MAX_NESTING} deep",
        "los grupos anidan más de {MAX_NESTING} niveles"
    ))]
    TooDeep,
}
