//! The authorization endpoint: a person signs in, then allows or denies a client.

use cauce_locale::phrase;
use serde::Deserialize;
use url::Url;

use super::client::Client;
use super::consent::Pages;
use super::grant::{Approve, Terms};
use super::{SCOPES, is_our_resource, resource};
use crate::access::name_of;
use crate::people::sessions::{self, Credentials, Session};
use crate::{Context, Problem, Request, Response, Result, Scope};

/// The length of a SHA-256 hash in base64url.
const CHALLENGE_LENGTH: usize = 43;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    response_type: String,
    client_id: String,
    redirect_uri: String,
    code_challenge: String,
    code_challenge_method: String,
    scope: String,
    state: Option<String>,
    resource: Option<String>,
}

struct Form(Vec<(String, String)>);

impl Form {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

pub async fn serve(context: Context, request: Request) -> Result<Response> {
    let pages = Pages::new(&request);
    Ok(authorize(&context, &request, &pages)
        .await
        .unwrap_or_else(|problem| pages.failure(&problem)))
}

async fn authorize(context: &Context, request: &Request, pages: &Pages) -> Result<Response> {
    sessions::require_same_origin(&*context.host, request)?;
    let form = Form(serde_urlencoded::from_bytes(&request.body).map_err(Problem::invalid)?);
    if let (Some(email), Some(password)) = (form.get("email"), form.get("password")) {
        let credentials = Credentials { email: email.to_owned(), password: password.to_owned() };
        return match sessions::prove(context, &credentials).await {
            Ok(person) => {
                let cookie = sessions::open(context, person).await?.cookie;
                Ok(see_other(format!("?{}", request.query())).with("set-cookie", cookie))
            }
            Err(problem) => Ok(pages.sign_in(email, Some(&problem))),
        };
    }
    // Signing in comes first, so that strangers cannot make the server fetch or redirect.
    let Session { person, workspaces, setup_needed } = sessions::find(context).await?;
    let Some(person) = person else {
        return Ok(if setup_needed { pages.setup_needed() } else { pages.sign_in("", None) });
    };

    let query: Query = serde_urlencoded::from_str(request.query()).map_err(Problem::invalid)?;
    let client = Client::find(&*context.host, &query.client_id).await?;
    let redirect = client.redirect(&query.redirect_uri);
    let redirect = redirect.ok_or_else(|| {
        Problem::invalid(phrase!(
            "`redirect_uri` is not one of this client's",
            "`redirect_uri` no es de este cliente"
        ))
    })?;
    if let Some(error) = query.error(context) {
        return Ok(query.answer(context, redirect, "error", error));
    }
    let Some(decision) = form.get("decision") else {
        return Ok(pages.consent(
            &client.name(),
            &redirect,
            &person.email,
            &workspaces,
            &query.scopes(),
        ));
    };

    let scopes: Vec<_> =
        query.scopes().into_iter().filter(|scope| form.get(&name_of(scope)).is_some()).collect();
    let workspace =
        workspaces.iter().find(|workspace| form.get("workspace") == Some(&workspace.id));
    let Some(workspace) = workspace.filter(|_| decision == "allow" && !scopes.is_empty()) else {
        return Ok(query.answer(context, redirect, "error", "access_denied"));
    };
    let approval = Approve {
        person: person.id,
        client_name: client.name(),
        resource: resource(context.origin()),
        scopes,
        terms: Terms::Code {
            client_id: query.client_id.clone(),
            redirect_uri: query.redirect_uri.clone(),
            challenge: query.code_challenge.clone(),
        },
    };
    let code = context.workspace_of(&workspace.id).ask(&approval).await?;
    Ok(query.answer(context, redirect, "code", &code))
}

impl Query {
    fn error(&self, context: &Context) -> Option<&'static str> {
        if self.response_type != "code" {
            Some("unsupported_response_type")
        } else if self.code_challenge_method != "S256"
            || self.code_challenge.len() != CHALLENGE_LENGTH
        {
            Some("invalid_request")
        } else if !is_our_resource(context, self.resource.as_deref()) {
            Some("invalid_target")
        } else {
            None
        }
    }

    /// The scopes it asks for; all of them if it names none that we know.
    fn scopes(&self) -> Vec<Scope> {
        let is_named = |scope: &Scope| self.scope.split(' ').any(|name| name == name_of(scope));
        let named: Vec<_> = SCOPES.into_iter().filter(is_named).collect();
        if named.is_empty() { SCOPES.into() } else { named }
    }

    fn answer(&self, context: &Context, mut redirect: Url, name: &str, value: &str) -> Response {
        redirect
            .query_pairs_mut()
            .append_pair(name, value)
            .append_pair("iss", context.origin())
            .extend_pairs(self.state.iter().map(|state| ("state", state)));
        see_other(redirect.into())
    }
}

fn see_other(location: String) -> Response {
    Response::empty(303).with("location", location)
}
