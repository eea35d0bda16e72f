//! XChaCha20-Poly1305, and the format of what it seals.
//!
//! This is a crate so that it can be compiled for speed in a Worker that is compiled for size,
//! where the cipher's generic code is four times slower.

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};

/// The first byte of everything sealed.
const FORMAT: u8 = 1;
pub const NONCE_BYTES: usize = 24;

pub struct Cipher(XChaCha20Poly1305);

impl Cipher {
    pub fn new(key: [u8; 32]) -> Self {
        Self(XChaCha20Poly1305::new(&key.into()))
    }

    /// The nonce must be random. Nothing, if there is too much to seal.
    pub fn seal(&self, nonce: [u8; NONCE_BYTES], plain: &[u8]) -> Option<Vec<u8>> {
        let sealed = self.0.encrypt(&XNonce::from(nonce), plain).ok()?;
        Some([&[FORMAT][..], &nonce, &sealed].concat())
    }

    /// Nothing, if it was sealed with another key or has been changed.
    pub fn open(&self, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, rest) = sealed.strip_prefix(&[FORMAT])?.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(&XNonce::from(*nonce), rest).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_opens_the_same_bytes() {
        let cipher = Cipher::new([1; 32]);
        let sealed = cipher.seal([2; NONCE_BYTES], b"30111222").unwrap();
        assert_eq!(cipher.open(&sealed).unwrap(), b"30111222");
        assert_eq!(Cipher::new([3; 32]).open(&sealed), None);
        for at in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[at] ^= 1;
            assert_eq!([cipher.open(&changed), cipher.open(&sealed[..at])], [None, None]);
        }
    }
}
