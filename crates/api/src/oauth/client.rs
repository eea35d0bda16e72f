//! Who is asking: a client described by a document at its id, or one that registered itself.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::{is_loopback, refusal};
use crate::http::JSON;
use crate::{Context, Host, Outgoing, Problem, Request, Response, Result};

const LONGEST_ID: usize = 2_000;
const LONGEST_NAME: usize = 80;
const LARGEST_DOCUMENT: usize = 64 * 1024;
const DOCUMENT_TIMEOUT_MS: u32 = 5_000;

#[derive(Serialize, Deserialize)]
pub struct Client {
    #[serde(skip_serializing)]
    client_id: Option<String>,
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

/// Anyone may register anything, so there is nothing to store: the id is the registration itself.
pub async fn register(_: Context, request: Request) -> Result<Response> {
    let client: Client = match serde_json::from_slice(&request.body) {
        Ok(client) => client,
        Err(error) => return refusal("invalid_client_metadata", &error.to_string()),
    };
    if client.redirect_uris.is_empty()
        || client.redirect_uris.iter().any(|uri| secure(uri).is_none())
    {
        return refusal("invalid_redirect_uri", "each must be https, or http on this computer");
    }
    let id = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&client)?);
    if id.len() > LONGEST_ID {
        return refusal("invalid_client_metadata", "the name and redirect URIs are too long");
    }
    let registration = json!({
        "client_id": id,
        "client_name": client.name(),
        "redirect_uris": client.redirect_uris,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    });
    Response::json(201, &registration)
}

impl Client {
    pub async fn find(host: &dyn Host, id: &str) -> Result<Self> {
        let Some(url) = secure(id) else {
            let registration = BASE64_URL_SAFE_NO_PAD.decode(id).unwrap_or_default();
            return serde_json::from_slice(&registration).map_err(|_| {
                Problem::invalid(phrase!(
                    "`client_id` is not known",
                    "no se conoce ese `client_id`"
                ))
            });
        };
        let request = Outgoing {
            method: "GET".to_owned(),
            url: url.into(),
            headers: vec![("accept".to_owned(), JSON.to_owned())],
            body: Vec::new(),
            timeout_ms: DOCUMENT_TIMEOUT_MS,
            max_bytes: LARGEST_DOCUMENT,
        };
        let document = host.fetch(request).await.ok().filter(|response| response.status == 200);
        let client =
            document.and_then(|document| serde_json::from_slice::<Self>(&document.body).ok());
        client.filter(|client| client.client_id.as_deref() == Some(id)).ok_or_else(|| {
            Problem::invalid(phrase!(
                "{id} did not answer with this client's description",
                "{id} no respondió con la descripción de este cliente"
            ))
        })
    }

    pub fn name(&self) -> String {
        let name = self.client_name.as_deref().unwrap_or("MCP");
        name.chars().filter(|letter| !letter.is_control()).take(LONGEST_NAME).collect()
    }

    /// `uri`, if the client listed it. A program on the user's computer may pick any port.
    pub fn redirect(&self, uri: &str) -> Option<Url> {
        let comparable = |mut url: Url| {
            if is_loopback(&url) {
                url.set_port(None).ok()?;
            }
            Some(url)
        };
        let wanted = comparable(secure(uri)?)?;
        let mut listed = self.redirect_uris.iter().filter_map(|uri| comparable(secure(uri)?));
        listed.any(|url| url == wanted).then(|| secure(uri))?
    }
}

fn secure(uri: &str) -> Option<Url> {
    let url =
        Url::parse(uri).ok().filter(|url| url.fragment().is_none() && url.username().is_empty())?;
    (url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url))).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_must_be_listed_but_for_the_port_on_loopback() {
        let listed = [
            "https://app.example/callback",
            "http://localhost/callback",
            "http://app.example/plain",
        ];
        let client = Client {
            client_id: None,
            client_name: None,
            redirect_uris: listed.map(String::from).into(),
        };
        for (uri, is_allowed) in [
            ("https://app.example/callback", true),
            ("http://localhost:49152/callback", true),
            ("https://app.example:8443/callback", false),
            ("https://app.example/callback/more", false),
            ("https://app.example/callback?next=elsewhere", false),
            ("https://app.example/callback#fragment", false),
            ("http://localhost.example/callback", false),
            ("http://localhost:49152/other", false),
            ("http://app.example/plain", false),
        ] {
            assert_eq!(client.redirect(uri).is_some(), is_allowed, "{uri}");
        }
    }
}
