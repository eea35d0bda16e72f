//! Random ids and tokens. A token is shown once and stored only as its hash.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use crate::Host;

const PREFIX: &str = "cauce_";

fn random_hex<const BYTES: usize>(host: &dyn Host) -> String {
    let mut bytes = [0; BYTES];
    host.fill_random(&mut bytes);
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn id(host: &dyn Host) -> String {
    random_hex::<8>(host)
}

pub fn secret(host: &dyn Host) -> String {
    random_hex::<32>(host)
}

/// A token that names the workspace that can verify it.
pub fn for_workspace(host: &dyn Host, workspace: &str) -> String {
    format!("{PREFIX}{workspace}_{}", secret(host))
}

pub fn workspace_of(token: &str) -> Option<&str> {
    Some(token.strip_prefix(PREFIX)?.split_once('_')?.0)
}

/// SHA-256 in base64url, which is also PKCE's `S256`.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(bytes))
}
