//! The files of a workspace, other than flows.

use cauce_locale::{Phrase, phrase};

mod agent;
mod hours;
mod id;
mod model;
mod prices;
mod skill;
mod tool;

pub use agent::Agent;
pub use hours::{Hours, Shift};
pub use id::{NAME_MARKS, check_id};
pub use model::{ModelSettings, Provider};
pub use prices::{Cost, Prices};
pub use skill::{Document, Skill};
pub use tool::{Auth, ClientAuth, Encoding, Method, Param, ParamType, Tool, ToolKind};

/// Why a file cannot be put to use, though it could be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub Phrase);

impl SetupError {
    pub fn new(message: impl std::error::Error) -> Self {
        Self(Phrase::of(message))
    }

    #[must_use]
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        Self(Phrase::of(format_args!("{place}: {self}")))
    }
}

/// A secret that a file names, and where the file would send it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SecretUse {
    pub secret: String,
    pub origin: String,
}

impl SecretUse {
    /// The secrets that a setting names, which would be sent to `origin`.
    pub fn all_in(setting: &str, origin: &str) -> Result<Vec<Self>, SetupError> {
        Ok(crate::markers::Marked::secrets_only(setting)?.secret_uses(origin).collect())
    }
}

const MAX_TIMEOUT_MS: u32 = 120_000;

fn check_timeout(timeout_ms: Option<u32>) -> Result<(), SetupError> {
    match timeout_ms {
        None | Some(1..=MAX_TIMEOUT_MS) => Ok(()),
        Some(_) => Err(SetupError(phrase!(
            "`timeoutMs` must be from 1 to {MAX_TIMEOUT_MS}",
            "`timeoutMs` debe estar entre 1 y {MAX_TIMEOUT_MS}"
        ))),
    }
}

pub(crate) fn check_format(format: u32) -> Result<(), SetupError> {
    match format {
        1 => Ok(()),
        other => Err(SetupError(phrase!(
            "this version reads `format` 1, not {other}",
            "esta versión lee `format` 1, no {other}"
        ))),
    }
}
