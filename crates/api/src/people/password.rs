//! Passwords, hashed with Argon2id.

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use cauce_locale::phrase;

use crate::{Host, Problem, Result};

const SHORTEST: usize = 10;
const LONGEST: usize = 256;

pub fn hash(host: &dyn Host, password: &str) -> Result<String> {
    if !(SHORTEST..=LONGEST).contains(&password.chars().count()) {
        let detail = phrase!(
            "the password must have {SHORTEST} to {LONGEST} characters",
            "la contraseña debe tener de {SHORTEST} a {LONGEST} caracteres"
        );
        return Err(Problem::new(400, "weak_password", detail));
    }
    let mut salt = [0; 16];
    host.fill_random(&mut salt);
    let hash = Argon2::default().hash_password_with_salt(password.as_bytes(), &salt);
    Ok(hash.map_err(Problem::internal)?.to_string())
}

/// Takes as long with no `hash` as with one, so that timing does not tell who has an account.
pub fn verify(password: &str, hash: Option<&str>) -> bool {
    let Some(hash) = hash else {
        std::hint::black_box(
            Argon2::default().hash_password_with_salt(password.as_bytes(), &[0; 16]).is_ok(),
        );
        return false;
    };
    Argon2::default().verify_password(password.as_bytes(), hash).is_ok()
}
