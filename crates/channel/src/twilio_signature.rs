//! `X-Twilio-Signature`, which messages and calls share.

use base64::{Engine, engine::general_purpose::STANDARD};
use subtle::ConstantTimeEq;
use url::{Position, Url};

use crate::signature::hmac;

/// Whether `signature` was made with the auth token over the address and the form's fields. Twilio
/// signs with the port in some cases and without it in others, and a socket's with a final slash.
pub fn is_twilios(
    signature: &str,
    token: &str,
    (address, query): (&str, &str),
    form: &[(String, String)],
) -> bool {
    let Ok(url) = Url::parse(address) else { return false };
    let mut fields: Vec<_> = form.iter().collect();
    fields.sort();
    fields.dedup();
    let fields: String = fields.into_iter().flat_map(|(name, value)| [&**name, value]).collect();
    let (host, path) = (&url[..Position::AfterHost], url.path());
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let mark = if query.is_empty() { "" } else { "?" };
    let signs = |(port, slash): (&str, &str)| {
        let signed = [host, port, path, slash, mark, query, &fields].map(str::as_bytes);
        let expected = STANDARD.encode(hmac::<sha1::Sha1>(token.as_bytes(), &signed));
        bool::from(signature.as_bytes().ct_eq(expected.as_bytes()))
    };
    [("", ""), (&port, ""), ("", "/"), (&port, "/")].into_iter().any(signs)
}
