//! Who a visitor of the web chat is.
//!
//! A browser never states its customer id. It shows either a random token of its own, from which
//! the id is derived, or a JSON Web Token that the site signed.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use cauce_json::Json;
use cauce_locale::phrase;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    Contact, Error, Secret, Secrets,
    base_url::BaseUrl,
    field::{self, Field},
    signature::{hmac, verify},
};

const TOKEN_LENGTH: std::ops::RangeInclusive<usize> = 32..=4_096;
const MAX_SUBJECT: usize = 128;
const REGISTERED_CLAIMS: [&str; 7] = ["iss", "sub", "aud", "exp", "nbf", "iat", "jti"];

/// The chat that a site embeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Web {
    /// The sites that may show the chat, such as `https://example.com`. With none, any may.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<BaseUrl>,
    /// The key with which the site signs its users' tokens (HS256).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity_secret: Option<Secret>,
}

impl Web {
    pub fn allows(&self, origin: &str) -> bool {
        self.origins.is_empty() || self.origins.iter().any(|site| site.origin() == origin)
    }

    pub fn visitor(&self, secrets: Secrets, token: &str, now: Timestamp) -> Result<Contact, Error> {
        if !TOKEN_LENGTH.contains(&token.len()) {
            return Err(Error::Unverified(phrase!(
                "a visitor's token has 32 to 4,096 characters",
                "el token de un visitante tiene de 32 a 4096 caracteres"
            )));
        }
        let Some((signed, signature)) = token.rsplit_once('.') else {
            let digest: Vec<u8> = Sha256::digest(token).into_iter().take(16).collect();
            return Ok(Contact::new(format!("visitor-{}", hex::encode(digest))));
        };
        let secret = self.identity_secret.as_ref();
        let key = secret.ok_or_else(|| {
            Error::Unverified(phrase!(
                "the channel has no `identitySecret`",
                "el canal no tiene `identitySecret`"
            ))
        })?;
        // Whatever algorithm the token's header names, only this one passes.
        let expected = hmac::<Sha256>(key.value(secrets)?.as_bytes(), &[signed.as_bytes()]);
        let complaint = phrase!(
            "the token was not signed with `identitySecret` and HS256",
            "el token no se firmó con `identitySecret` y HS256"
        );
        verify(signature, &URL_SAFE_NO_PAD.encode(expected), complaint)?;
        let claims = signed.split_once('.').and_then(|(_, it)| URL_SAFE_NO_PAD.decode(it).ok());
        user(&field::parse(&claims.unwrap_or_default())?, now)
    }
}

/// The visitor or user whom staff name.
pub fn contact(customer: &str) -> Result<Contact, Error> {
    if ["user-", "visitor-"].iter().any(|prefix| customer.starts_with(prefix)) {
        return Ok(Contact::new(customer));
    }
    Err(Error::Malformed(phrase!(
        "a web chat's customer is `user-` and their token's `sub`",
        "el cliente de un chat web es `user-` seguido del `sub` de su token"
    )))
}

fn user(claims: &Json, now: Timestamp) -> Result<Contact, Error> {
    let field = Field::of(claims);
    let second = |name| field.text(name)?.split('.').next()?.parse::<i64>().ok();
    match second("exp") {
        None => {
            return Err(Error::Unverified(phrase!(
                "the token needs an `exp`, in seconds",
                "el token necesita `exp`, en segundos"
            )));
        }
        Some(end) if end <= now.as_second() => {
            return Err(Error::Unverified(phrase!("the token has expired", "el token venció")));
        }
        Some(_) if second("nbf").is_some_and(|start| start > now.as_second()) => {
            return Err(Error::Unverified(phrase!(
                "the token is not valid yet",
                "el token aún no es válido"
            )));
        }
        Some(_) => {}
    }
    let subject = field.text("sub").filter(|subject| subject.len() <= MAX_SUBJECT);
    let subject = subject.ok_or_else(|| {
        Error::Unverified(phrase!(
            "the token needs a `sub` of at most 128 bytes",
            "el token necesita un `sub` de hasta 128 bytes"
        ))
    })?;
    let own = claims.view().entries().filter(|(name, _)| !REGISTERED_CLAIMS.contains(&&**name));
    let identity = own.map(|(name, value)| (name.to_string(), value.to_json())).collect();
    Ok(Contact { identity, ..Contact::new(format!("user-{subject}")) }.with("id", Some(subject)))
}
