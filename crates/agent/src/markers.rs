//! Secrets, and the settings that name them or params.

use std::{collections::BTreeMap, fmt};

use cauce_locale::{Phrase, phrase};

use crate::{SecretUse, SetupError};

/// A workspace's secrets, by name.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Secrets(BTreeMap<String, String>);

impl Secrets {
    /// A key pasted with a line break is the same key.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim_matches(['\r', '\n']))
    }

    /// Fills the `{{secrets.NAME}}` markers of a setting.
    pub fn fill(&self, setting: &str) -> Result<String, SetupError> {
        Marked::secrets_only(setting)?.with_secrets(self).map_err(SetupError)
    }

    pub(crate) fn require(&self, name: &str) -> Result<&str, Phrase> {
        self.get(name).ok_or_else(|| {
            phrase!("the secret `{name}` is not set", "falta guardar el secreto `{name}`")
        })
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|value| value.trim())
    }
}

impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Secrets {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

/// A setting with `{{param}}` and `{{secrets.NAME}}` markers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marked(pub Vec<Piece>);

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(String),
    Param(String),
    Secret(String),
}

impl Marked {
    pub fn new(mut text: &str) -> Result<Self, SetupError> {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once("{{") {
            let (marker, after) = rest.split_once("}}").ok_or_else(|| {
                SetupError(phrase!("a `{{{{` is never closed", "falta cerrar un `{{{{`"))
            })?;
            pieces.extend([Piece::Text(before.to_owned()), Piece::marker(marker.trim())?]);
            text = after;
        }
        pieces.push(Piece::Text(text.to_owned()));
        Ok(Self(pieces))
    }

    pub fn secrets_only(text: &str) -> Result<Self, SetupError> {
        let marked = Self::new(text)?;
        if let Some(name) = marked.params().next() {
            return Err(SetupError(phrase!(
                "write `{{{{secrets.{name}}}}}` to use a secret",
                "escribe `{{{{secrets.{name}}}}}` para usar un secreto"
            )));
        }
        Ok(marked)
    }

    pub fn params(&self) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .filter_map(|piece| if let Piece::Param(name) = piece { Some(name) } else { None })
    }

    pub fn secret_uses(&self, origin: &str) -> impl Iterator<Item = SecretUse> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Secret(name) => Some(SecretUse { secret: name.clone(), origin: origin.into() }),
            _ => None,
        })
    }

    pub fn with_secrets(&self, secrets: &Secrets) -> Result<String, Phrase> {
        self.fill(
            secrets,
            |name| Err(phrase!("`{name}` is not a secret", "`{name}` no es un secreto")),
            str::to_owned,
        )
    }

    /// Whatever a marker gives passes through `escape`.
    pub fn fill(
        &self,
        secrets: &Secrets,
        param: impl Fn(&str) -> Result<String, Phrase>,
        escape: impl Fn(&str) -> String,
    ) -> Result<String, Phrase> {
        let filled = self.0.iter().map(|piece| match piece {
            Piece::Text(text) => Ok(text.clone()),
            Piece::Param(name) => Ok(escape(&param(name)?)),
            Piece::Secret(name) => Ok(escape(secrets.require(name)?)),
        });
        filled.collect()
    }
}

impl Piece {
    fn marker(marker: &str) -> Result<Self, SetupError> {
        let secret = marker.strip_prefix("secrets.");
        let name = secret.unwrap_or(marker);
        let plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        if name.is_empty() || !name.chars().all(plain) {
            return Err(SetupError(phrase!(
                "`{{{{{marker}}}}}` must be a param's name or `secrets.NAME`; paths and filters go \
                 in the action's `params`",
                "`{{{{{marker}}}}}` debe ser el nombre de un parámetro o `secrets.NOMBRE`; las \
                 rutas y los filtros van en los parámetros de la acción"
            )));
        }
        Ok(secret.map_or_else(|| Self::Param(name.into()), |name| Self::Secret(name.into())))
    }
}
