//! Encryption at rest.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cauce_cipher::{Cipher, NONCE_BYTES};
use cauce_locale::phrase;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{Host, Problem, Result, Settings};

const SHORTEST_KEY: usize = 16;

/// Seals under a key of one workspace that comes from `CAUCE_SECRET_KEY`.
pub struct Vault(Option<Cipher>);

impl Vault {
    pub fn new(settings: &Settings, workspace: &str) -> Self {
        let key = Sha256::digest(format!("cauce vault\0{workspace}\0{}", settings.secret_key));
        Self((settings.secret_key.len() >= SHORTEST_KEY).then(|| Cipher::new(key.into())))
    }

    pub fn seal(&self, host: &dyn Host, plain: &[u8]) -> Result<Vec<u8>> {
        let mut nonce = [0; NONCE_BYTES];
        host.fill_random(&mut nonce);
        self.cipher()?.seal(nonce, plain).ok_or_else(|| Problem::internal("too much to encrypt"))
    }

    pub fn open(&self, sealed: &[u8]) -> Result<Vec<u8>> {
        self.cipher()?.open(sealed).ok_or_else(|| {
            Problem::unavailable(phrase!(
                "CAUCE_SECRET_KEY is not the one this data was saved with",
                "CAUCE_SECRET_KEY no es la clave con la que se guardaron estos datos"
            ))
        })
    }

    /// A value as text that can be neither read nor forged, and is safe in a URL.
    pub fn seal_text(&self, host: &dyn Host, value: &impl Serialize) -> Result<String> {
        Ok(BASE64_URL_SAFE_NO_PAD.encode(self.seal(host, &serde_json::to_vec(value)?)?))
    }

    /// The JSON that [`seal_text`](Self::seal_text) was given, unless another key sealed it.
    pub fn open_text(&self, sealed: &str) -> Option<Vec<u8>> {
        self.open(&BASE64_URL_SAFE_NO_PAD.decode(sealed).ok()?).ok()
    }

    fn cipher(&self) -> Result<&Cipher> {
        self.0.as_ref().ok_or_else(|| {
            Problem::unavailable(phrase!(
                "set CAUCE_SECRET_KEY to at least {SHORTEST_KEY} random characters",
                "define CAUCE_SECRET_KEY con al menos {SHORTEST_KEY} caracteres al azar"
            ))
        })
    }
}
