//! Basic authentication, and OAuth2's client credentials grant.

use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_json::{Json, plain};
use cauce_locale::{Phrase, phrase};
use jiff::{SignedDuration, Timestamp};
use url::{Url, form_urlencoded::byte_serialize};

use super::{Toolbox, endpoint::form, exchange::read_with_retries};
use crate::{
    Auth, Bytes, ClientAuth, Failure, Host, Request, SecretUse, SetupError, Turnstile,
    markers::Marked, network::web_url,
};

/// A token is renewed this long before it would expire, or halfway through a short life.
const MARGIN_SECONDS: i64 = 30;
const DEFAULT_LIFE_SECONDS: i64 = 3600;
const MAX_TOKEN_RESPONSE_BYTES: usize = 64 << 10;

pub(super) struct Credentials {
    id: Marked,
    secret: Marked,
    grant: Option<Grant>,
}

struct Grant {
    url: Url,
    fields: Vec<(&'static str, String)>,
    client_auth: ClientAuth,
    /// Kept in memory only, so that it is never at rest.
    token: Mutex<Option<(String, Timestamp)>>,
    fetching: Turnstile,
}

impl Credentials {
    pub fn new(auth: &Auth) -> Result<Self, SetupError> {
        let (id, secret, grant) = match auth {
            Auth::Basic { username, password } => (username, password, None),
            Auth::Oauth2 { token_url, client_id, client_secret, scope, audience, client_auth } => {
                let url = web_url(token_url).map_err(|error| error.within("`tokenUrl`"))?;
                let mut fields = vec![("grant_type", "client_credentials".to_owned())];
                fields.extend(scope.clone().map(|scope| ("scope", scope)));
                fields.extend(audience.clone().map(|audience| ("audience", audience)));
                let (token, fetching) = Default::default();
                let grant = Grant { url, fields, client_auth: *client_auth, token, fetching };
                (client_id, client_secret, Some(grant))
            }
        };
        Ok(Self { id: Marked::secrets_only(id)?, secret: Marked::secrets_only(secret)?, grant })
    }

    /// A token is as good as the secret that bought it, so the tool's origin counts too.
    pub fn secret_uses(&self, origin: &str) -> Vec<SecretUse> {
        let issuer = self.grant.as_ref().map(|grant| grant.url.origin().ascii_serialization());
        let origins = [Some(origin), issuer.as_deref()].into_iter().flatten();
        origins
            .flat_map(|origin| self.id.secret_uses(origin).chain(self.secret.secret_uses(origin)))
            .collect()
    }

    /// Drops the token that `request` carried, unless another call has already replaced it. Says
    /// whether another could be had.
    pub fn forget_token(&self, request: &Request) -> bool {
        let Some(grant) = &self.grant else { return false };
        let used = request.header("authorization").and_then(|it| it.strip_prefix("Bearer "));
        grant.cached().take_if(|(token, _)| Some(token.as_str()) == used);
        true
    }

    /// Sets the `Authorization` header, and gives the credential in it, which is a secret.
    pub async fn sign(
        &self,
        toolbox: &Toolbox,
        host: &dyn Host,
        request: &mut Request,
    ) -> Result<String, Failure> {
        let id = self.id.with_secrets(&toolbox.secrets)?;
        let secret = self.secret.with_secrets(&toolbox.secrets)?;
        let (scheme, credential) = match &self.grant {
            None => ("Basic", STANDARD.encode(format!("{id}:{secret}"))),
            Some(grant) => {
                let token = grant.token(toolbox, host, (id, secret), request.timeout_ms).await;
                (
                    "Bearer",
                    token.map_err(|cause| {
                        phrase!(
                            "no OAuth2 token: {cause}",
                            "no se obtuvo el token de OAuth2: {cause}"
                        )
                    })?,
                )
            }
        };
        request.set_header("authorization", format!("{scheme} {credential}"));
        Ok(credential)
    }
}

impl Grant {
    fn cached(&self) -> MutexGuard<'_, Option<(String, Timestamp)>> {
        self.token.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn token(
        &self,
        toolbox: &Toolbox,
        host: &dyn Host,
        client: (String, String),
        timeout_ms: u32,
    ) -> Result<String, Failure> {
        let valid = || self.cached().clone().filter(|(_, end)| host.now() < *end);
        let _pass = match valid() {
            Some((token, _)) => return Ok(token),
            None => self.fetching.enter(host, "", timeout_ms).await,
        };
        if let Some((token, _)) = valid() {
            return Ok(token);
        }
        toolbox.network.check(&self.url)?;
        let request = self.request(client, timeout_ms);
        if let Some(basic) = request.header("authorization") {
            toolbox.remember(basic.trim_start_matches("Basic ").to_owned());
        }
        let (response, bytes) = read_with_retries(host, &request, MAX_TOKEN_RESPONSE_BYTES).await?;
        let body = Json::parse(String::from_utf8_lossy(&bytes)).unwrap_or_default();
        let field = |name| body.view().get(name).map(plain).unwrap_or_default();
        let token = field("access_token");
        if !response.is_success() || token.is_empty() || token.contains(char::is_control) {
            let cause = phrase!(
                "`tokenUrl` answered {} {}",
                "`tokenUrl` respondió {} {}",
                response.status,
                field("error")
            );
            return Err(Failure(Phrase::each(|| cause.trim_end().to_owned())));
        }
        let life = field("expires_in").parse().unwrap_or(DEFAULT_LIFE_SECONDS);
        let life = SignedDuration::from_secs(life - MARGIN_SECONDS.min(life / 2));
        *self.cached() = host.now().checked_add(life).ok().map(|end| (token.clone(), end));
        Ok(token)
    }

    fn request(&self, (id, secret): (String, String), timeout_ms: u32) -> Request {
        let mut fields = self.fields.clone();
        let mut headers = vec![
            ("accept".into(), "application/json".into()),
            ("content-type".into(), "application/x-www-form-urlencoded".into()),
        ];
        match self.client_auth {
            ClientAuth::Body => fields.extend([("client_id", id), ("client_secret", secret)]),
            ClientAuth::Header => {
                let pair =
                    [id, secret].map(|part| byte_serialize(part.as_bytes()).collect::<String>());
                let credential = STANDARD.encode(pair.join(":"));
                headers.push(("authorization".into(), format!("Basic {credential}")));
            }
        }
        let body = Bytes(form(&fields).into());
        Request { method: "POST".into(), url: self.url.to_string(), headers, body, timeout_ms }
    }
}
