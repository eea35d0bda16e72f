use cauce_locale::phrase;
pub use cauce_network::Network;
use url::Url;

use crate::SetupError;

/// An HTTP address whose host is written out.
pub(crate) fn web_url(text: &str) -> Result<Url, SetupError> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    match url {
        _ if text.contains("{{") => Err(SetupError(phrase!(
            "a marker cannot stand in this part",
            "en esta parte no puede ir un marcador"
        ))),
        None => Err(SetupError(phrase!(
            "must be a whole http:// or https:// address",
            "debe ser una dirección completa, con http:// o https://"
        ))),
        Some(url) if !url.username().is_empty() || url.password().is_some() => {
            Err(SetupError(phrase!(
                "cannot hold a user name or password; use `auth`",
                "no puede llevar usuario ni contraseña; usa `auth`"
            )))
        }
        Some(url) => Ok(url),
    }
}
