//! Twilio: its webhooks and REST API here, and its Media Streams in `stream`. Nothing is kept
//! between requests, so each may reach a different host.

mod account;
mod stream;
mod twiml;

use std::sync::Arc;

pub use account::Account;
use axum::{
    Form, Json, Router,
    extract::{FromRequest, Query, Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use cauce_json::{Values, read_file};
use cauce_signal::{Direction, Ending, Entry, Header, Line, MachineAction, Start};
use serde::Deserialize;
use serde_json::json;
use twiml::Twiml;

use crate::{
    host::Host,
    http::{Controller, Refusal},
};

pub fn routes() -> Router<Arc<Host>> {
    Router::new()
        .route("/twilio/voice", post(answer))
        .route("/twilio/stream", get(stream::accept))
        .route("/twilio/dialed", post(dialed))
        .route("/twilio/status", post(status))
        .route("/calls", post(place))
}

fn account(host: &Host) -> Result<&Account, Refusal> {
    let missing = "set TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN to use Twilio";
    host.twilio.as_ref().ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, missing))
}

type Pairs = Vec<(String, String)>;

fn field<'a>(pairs: &'a Pairs, name: &str) -> &'a str {
    pairs.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
}

/// A request that Twilio signed.
struct Webhook {
    query: Pairs,
    form: Pairs,
}

impl FromRequest<Arc<Host>> for Webhook {
    type Rejection = Refusal;

    async fn from_request(request: Request, host: &Arc<Host>) -> Result<Self, Refusal> {
        let (uri, headers) = (request.uri().clone(), request.headers().clone());
        let Query(query) = Query::try_from_uri(&uri).map_err(Refusal::invalid)?;
        let Form(form) = Form::from_request(request, host).await.map_err(Refusal::invalid)?;
        let url = (&*host.url(uri.path()), uri.query().unwrap_or_default());
        account(host)?.verify(&headers, url, &form)?;
        Ok(Self { query, form })
    }
}

impl Webhook {
    /// The agent is the one in our own URL for an outbound call, and otherwise the number's.
    fn header(&self, host: &Host) -> Option<Header> {
        let outbound = field(&self.form, "Direction").starts_with("outbound");
        let direction = if outbound { Direction::Outbound } else { Direction::Inbound };
        let [id, from, to] =
            ["CallSid", "From", "To"].map(|name| field(&self.form, name).to_owned());
        let agent = host.release().choose(field(&self.query, "agent"), &to).ok()?.agent.clone();
        Some(Header { id, agent, line: Line::Twilio, direction, from, to, ..Header::default() })
    }

    fn variables(&self) -> Values {
        let mut variables: Values = read_file(field(&self.query, "variables")).unwrap_or_default();
        let plain = self.query.iter().filter(|(name, _)| name != "agent" && name != "variables");
        variables.extend(plain.map(|(name, value)| (name.clone(), value.as_str().into())));
        variables
    }
}

async fn answer(State(host): State<Arc<Host>>, webhook: Webhook) -> Result<Twiml, Refusal> {
    host.admit()?;
    let Some(header) = webhook.header(&host) else {
        tracing::warn!(
            event = "call_refused",
            cause = "no agent has its number in `voice.numbers`"
        );
        return Ok(Twiml::reject());
    };
    let answered_by = field(&webhook.form, "AnsweredBy");
    let answered_by_machine = answered_by.starts_with("machine") || answered_by == "fax";
    let variables = webhook.variables();
    let pass = account(&host)?.seal(Start {
        header,
        variables,
        answered_by_machine,
        ..Start::default()
    })?;
    Ok(Twiml::stream(&host.socket_url("/twilio/stream"), &pass))
}

/// A transfer has ended. If nobody picked up, the caller is told.
async fn dialed(webhook: Webhook) -> Twiml {
    let connected = matches!(field(&webhook.form, "DialCallStatus"), "completed" | "answered");
    let apology = (!connected).then(|| field(&webhook.query, "say"));
    Twiml::hang_up(apology, field(&webhook.query, "locale"))
}

/// An outbound call that nobody answered has a record too.
async fn status(State(host): State<Arc<Host>>, webhook: Webhook) -> Result<StatusCode, Refusal> {
    let outcome = field(&webhook.form, "CallStatus");
    let unanswered = matches!(outcome, "busy" | "no-answer" | "failed" | "canceled");
    if let Some(header) = webhook.header(&host).filter(|_| unanswered) {
        let header = Header { started_at: jiff::Timestamp::now().to_string(), ..header };
        let ended = Entry::Ended { at_ms: 0, ending: Ending::Unanswered, transferred_to: None };
        let mut journal = host.spool.open(&header)?;
        journal.note(&ended);
        journal.close().await;
        host.spool.wake();
    }
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outbound {
    agent: String,
    to: String,
    from: Option<String>,
    #[serde(default)]
    variables: Values,
}

async fn place(
    State(host): State<Arc<Host>>,
    _: Controller,
    body: String,
) -> Result<Response, Refusal> {
    let Outbound { agent, to, from, variables } = read_file(&body).map_err(Refusal::invalid)?;
    host.admit()?;
    let release = host.release();
    let listing = release.choose(&agent, "")?;
    let agent = &listing.agent;
    let from = from.or(listing.numbers.first().cloned());
    let from = from.ok_or(Refusal::invalid("give `from`, or give the agent `voice.numbers`"))?;
    let variables = cauce_json::Json::of(&variables).to_string();
    let answered = host.url_with("/twilio/voice", &[("agent", agent), ("variables", &variables)]);
    let ended = host.url_with("/twilio/status", &[("agent", agent)]);
    let mut form =
        vec![("To", &*to), ("From", &from), ("Url", &answered), ("StatusCallback", &ended)];
    form.extend(match listing.answering_machine {
        MachineAction::Off => None,
        MachineAction::HangUp => Some(("MachineDetection", "Enable")),
        MachineAction::LeaveMessage => Some(("MachineDetection", "DetectMessageEnd")),
    });
    let placed = account(&host)?.post("/Calls.json", &form).await;
    let id = placed.map_err(|error| Refusal::new(StatusCode::BAD_GATEWAY, format!("{error:#}")))?;
    Ok((StatusCode::CREATED, Json(json!({"id": id}))).into_response())
}
