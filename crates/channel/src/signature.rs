//! Keyed hashes, compared in constant time.

use cauce_locale::Phrase;
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use subtle::ConstantTimeEq;

use crate::Error;

pub fn hmac<Hash: EagerHash>(key: &[u8], pieces: &[&[u8]]) -> Vec<u8> {
    // HMAC takes a key of any length.
    let Ok(mut mac) = Hmac::<Hash>::new_from_slice(key) else { return Vec::new() };
    pieces.iter().for_each(|piece| mac.update(piece));
    mac.finalize().into_bytes().to_vec()
}

/// `sha256=` and the HMAC in hexadecimal, as Meta and Chatwoot sign.
pub fn prefixed_sha256(key: &str, pieces: &[&[u8]]) -> String {
    format!("sha256={}", hex::encode(hmac::<sha2::Sha256>(key.as_bytes(), pieces)))
}

pub fn verify(given: &str, expected: &str, complaint: Phrase) -> Result<(), Error> {
    let is_equal = bool::from(given.as_bytes().ct_eq(expected.as_bytes()));
    if is_equal && !given.is_empty() { Ok(()) } else { Err(Error::Unverified(complaint)) }
}
