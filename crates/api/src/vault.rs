//! Encryption at rest.

use cauce_locale::phrase;
use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use sha2::{Digest, Sha256};

use crate::{Host, Problem, Result, Settings};

/// The first byte of everything sealed.
const FORMAT: u8 = 1;
const NONCE_BYTES: usize = 24;
const SHORTEST_KEY: usize = 16;

/// Seals with XChaCha20-Poly1305, under a key of one workspace that comes from `CAUCE_SECRET_KEY`.
pub struct Vault(Option<XChaCha20Poly1305>);

impl Vault {
    pub fn new(settings: &Settings, workspace: &str) -> Self {
        let key = Sha256::digest(format!("cauce vault\0{workspace}\0{}", settings.secret_key));
        Self((settings.secret_key.len() >= SHORTEST_KEY).then(|| XChaCha20Poly1305::new(&key)))
    }

    pub fn seal(&self, host: &dyn Host, plain: &[u8]) -> Result<Vec<u8>> {
        let mut nonce = [0; NONCE_BYTES];
        host.fill_random(&mut nonce);
        let sealed =
            self.cipher()?.encrypt(&XNonce::from(nonce), plain).map_err(Problem::internal)?;
        Ok([&[FORMAT][..], &nonce, &sealed].concat())
    }

    pub fn open(&self, sealed: &[u8]) -> Result<Vec<u8>> {
        let cipher = self.cipher()?;
        let parts =
            sealed.strip_prefix(&[FORMAT]).and_then(<[u8]>::split_first_chunk::<NONCE_BYTES>);
        let plain =
            parts.and_then(|(nonce, rest)| cipher.decrypt(&XNonce::from(*nonce), rest).ok());
        plain.ok_or_else(|| {
            Problem::unavailable(phrase!(
                "CAUCE_SECRET_KEY is not the one this data was saved with",
                "CAUCE_SECRET_KEY no es la clave con la que se guardaron estos datos"
            ))
        })
    }

    fn cipher(&self) -> Result<&XChaCha20Poly1305> {
        self.0.as_ref().ok_or_else(|| {
            Problem::unavailable(phrase!(
                "set CAUCE_SECRET_KEY to at least {SHORTEST_KEY} random characters",
                "define CAUCE_SECRET_KEY con al menos {SHORTEST_KEY} caracteres al azar"
            ))
        })
    }
}
