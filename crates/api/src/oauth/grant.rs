//! Grants. Each is a key of its person, renewed by vouchers that work once: first the
//! authorization code, then each refresh token.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{is_our_resource, refusal, scope_list};
use crate::access::name_of;
use crate::errand::Errand;
use crate::people::Reach;
use crate::{Context, Request, Response, Result, Role, Scope, Store, token};

const CODE_LIFE: SignedDuration = SignedDuration::from_mins(5);
const ACCESS_LIFE: SignedDuration = SignedDuration::from_hours(1);
const REFRESH_LIFE: SignedDuration = SignedDuration::from_hours(60 * 24);
/// A refresh token sent twice within this time is a client racing itself, not a thief.
const RACE: SignedDuration = SignedDuration::from_mins(1);

/// What must come with a voucher.
#[derive(Serialize, Deserialize, PartialEq)]
pub enum Terms {
    Code { client_id: String, redirect_uri: String, challenge: String },
    Refresh { client_id: String },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TokenRequest {
    grant_type: String,
    client_id: String,
    code: String,
    code_verifier: String,
    redirect_uri: String,
    refresh_token: String,
    resource: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Tokens {
    access_token: String,
    token_type: String,
    expires_in: i64,
    refresh_token: String,
    scope: String,
}

pub async fn token(context: Context, request: Request) -> Result<Response> {
    let form: TokenRequest = match serde_urlencoded::from_bytes(&request.body) {
        Ok(form) => form,
        Err(error) => return refusal("invalid_request", &error.to_string()),
    };
    if !is_our_resource(&context, form.resource.as_deref()) {
        return refusal("invalid_target", "`resource` is not this server's /mcp");
    }
    let TokenRequest { client_id, redirect_uri, .. } = form;
    let (voucher, terms) = match form.grant_type.as_str() {
        "authorization_code" => (
            form.code,
            Terms::Code { client_id, redirect_uri, challenge: token::hash(form.code_verifier) },
        ),
        "refresh_token" => (form.refresh_token, Terms::Refresh { client_id }),
        _ => return refusal("unsupported_grant_type", "use authorization_code or refresh_token"),
    };
    let workspace = context.workspace_of(token::workspace_of(&voucher).unwrap_or_default());
    let tokens = match workspace.exists().await? {
        true => workspace.ask(&Redeem { hash: token::hash(voucher), terms }).await?,
        false => None,
    };
    match tokens {
        Some(tokens) => Response::json(200, &tokens),
        None => {
            refusal("invalid_grant", "it is unknown, used, expired, revoked or another client's")
        }
    }
}

/// Records a person's consent, and gives the authorization code.
#[derive(Serialize, Deserialize)]
pub struct Approve {
    pub person: String,
    pub client_name: String,
    pub resource: String,
    pub scopes: Vec<Scope>,
    pub terms: Terms,
}

impl Errand for Approve {
    type Answer = String;

    fn run(self, store: &Store) -> Result<String> {
        store.run("DELETE FROM vouchers WHERE expires_at < ?", &[&store.now()])?;
        store.run(
            "DELETE FROM keys WHERE resource IS NOT NULL AND id NOT IN (SELECT key FROM vouchers)",
            &[],
        )?;
        let key = token::id(&*store.host);
        let reach = serde_json::to_string(&Reach { scopes: self.scopes, agents: None })?;
        store.run(
            "INSERT INTO keys VALUES (?, NULL, ?, ?, ?, ?, ?, NULL, ?)",
            &[
                &key,
                &self.client_name,
                &self.person,
                &name_of(Role::Viewer),
                &reach,
                &store.now(),
                &self.resource,
            ],
        )?;
        issue_voucher(store, &key, &self.terms, CODE_LIFE)
    }
}

fn issue_voucher(store: &Store, key: &str, terms: &Terms, life: SignedDuration) -> Result<String> {
    let voucher = token::for_workspace(&*store.host, &store.workspace);
    store.run(
        "INSERT INTO vouchers VALUES (?, ?, ?, ?, NULL)",
        &[&token::hash(&voucher), &key, &serde_json::to_string(terms)?, &store.after(life)],
    )?;
    Ok(voucher)
}

#[derive(Serialize, Deserialize)]
pub struct Redeem {
    hash: String,
    terms: Terms,
}

impl Errand for Redeem {
    /// A refusal is not an error, since revoking a stolen grant must be committed.
    type Answer = Option<Tokens>;

    fn run(self, store: &Store) -> Result<Option<Tokens>> {
        store.run("DELETE FROM vouchers WHERE expires_at < ?", &[&store.now()])?;
        let found: Option<(String, String, Option<Timestamp>)> = store.first(
            "SELECT key, reach, spent_at FROM vouchers JOIN keys ON id = key
             WHERE vouchers.hash = ? AND terms = ?",
            &[&self.hash, &serde_json::to_string(&self.terms)?],
        )?;
        let Some((key, reach, spent_at)) = found else { return Ok(None) };
        if let Some(spent_at) = spent_at {
            let is_race =
                matches!(self.terms, Terms::Refresh { .. }) && spent_at > store.after(-RACE);
            if !is_race {
                store.run("DELETE FROM keys WHERE id = ?", &[&key])?;
            }
            return Ok(None);
        }
        store
            .run("UPDATE vouchers SET spent_at = ? WHERE hash = ?", &[&store.now(), &self.hash])?;
        let access_token = token::for_workspace(&*store.host, &store.workspace);
        store.run(
            "UPDATE keys SET hash = ?, expires_at = ? WHERE id = ?",
            &[&token::hash(&access_token), &store.after(ACCESS_LIFE), &key],
        )?;
        let (Terms::Code { client_id, .. } | Terms::Refresh { client_id }) = self.terms;
        Ok(Some(Tokens {
            access_token,
            token_type: "Bearer".to_owned(),
            expires_in: ACCESS_LIFE.as_secs(),
            refresh_token: issue_voucher(store, &key, &Terms::Refresh { client_id }, REFRESH_LIFE)?,
            scope: scope_list(&serde_json::from_str::<Reach>(&reach)?.scopes),
        }))
    }
}
