pub use cauce_network::Network;
use url::Url;

use crate::SetupError;

/// An HTTP address whose host is written out.
pub(crate) fn web_url(text: &str) -> Result<Url, SetupError> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    match url {
        _ if text.contains("{{") => Err(SetupError::new("a marker cannot stand in this part")),
        None => Err(SetupError::new("must be a whole http:// or https:// address")),
        Some(url) if !url.username().is_empty() || url.password().is_some() => {
            Err(SetupError::new("cannot hold a user name or password; use `auth`"))
        }
        Some(url) => Ok(url),
    }
}
