//! OAuth 2.1 for the connector: public clients, PKCE and rotating refresh tokens.

mod authorize;
mod client;
mod consent;
mod grant;

use serde_json::{Value, json};
use url::{Host, Url};

use crate::access::name_of;
use crate::errand::{Runner, runner};
use crate::{Context, Nothing, Operation, Permission, Problem, Response, Result, Scope};

/// What a connector may ask for.
const SCOPES: [Scope; 4] = [Scope::Read, Scope::Write, Scope::Publish, Scope::Conversations];
const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource/mcp";

pub(crate) fn operations() -> Vec<Operation> {
    use Permission::Public;
    vec![
        Operation::get(RESOURCE_METADATA, "mcp_metadata", Public).run(resource_metadata),
        Operation::get("/.well-known/oauth-protected-resource", "resource_metadata", Public)
            .run(resource_metadata),
        Operation::get("/.well-known/oauth-authorization-server", "oauth_metadata", Public)
            .run(server_metadata),
        Operation::post("/oauth/register", "register_client", Public).run(client::register),
        Operation::get("/oauth/authorize", "ask_consent", Public)
            .per_minute(60)
            .run(authorize::serve),
        Operation::post("/oauth/authorize", "give_consent", Public)
            .per_minute(30)
            .run(authorize::serve),
        Operation::post("/oauth/token", "issue_token", Public).run(grant::token),
    ]
}

pub(crate) fn errands() -> Vec<Runner> {
    vec![runner::<grant::Approve>(), runner::<grant::Redeem>()]
}

/// What tokens are good for.
pub(crate) fn resource(origin: &str) -> String {
    format!("{origin}/mcp")
}

/// A 401 that tells the client where to start.
pub(crate) fn challenge(problem: Problem, origin: &str) -> Response {
    let mut response = Response::from(problem);
    response.headers.retain(|(name, _)| name != "www-authenticate");
    let scopes = scope_list(&SCOPES);
    response.with(
        "www-authenticate",
        format!("Bearer resource_metadata=\"{origin}{RESOURCE_METADATA}\", scope=\"{scopes}\""),
    )
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

fn scope_list(scopes: &[Scope]) -> String {
    scopes.iter().map(name_of).collect::<Vec<_>>().join(" ")
}

/// Whether the `resource` that a client named, if any, is ours.
fn is_our_resource(context: &Context, named: Option<&str>) -> bool {
    named.is_none_or(|named| named.trim_end_matches('/') == resource(context.origin()))
}

/// An error in OAuth's own form.
fn refusal(error: &str, description: &str) -> Result<Response> {
    Response::json(400, &json!({"error": error, "error_description": description}))
}

async fn resource_metadata(context: Context, _: Nothing) -> Result<Value> {
    let origin = context.origin();
    Ok(json!({
        "resource": resource(origin),
        "resource_name": "Cauce",
        "authorization_servers": [origin],
        "scopes_supported": SCOPES,
        "bearer_methods_supported": ["header"],
    }))
}

async fn server_metadata(context: Context, _: Nothing) -> Result<Value> {
    let origin = context.origin();
    Ok(json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/oauth/authorize"),
        "token_endpoint": format!("{origin}/oauth/token"),
        "registration_endpoint": format!("{origin}/oauth/register"),
        "scopes_supported": SCOPES,
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    }))
}
