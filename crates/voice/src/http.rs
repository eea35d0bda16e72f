//! The host's own endpoints, and what those of the lines share.

use std::{fmt::Display, sync::Arc};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, FromRequestParts, State},
    http::{
        StatusCode,
        header::{AUTHORIZATION, CONTENT_TYPE},
        request::Parts,
    },
    response::{IntoResponse, Response},
    routing::get,
};
use serde_json::json;

use crate::{
    host::Host,
    lines::{asterisk, browser, twilio},
    logging,
};

const LARGEST_BODY: usize = 32 << 10;
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn routes(host: Arc<Host>) -> Router {
    let own = Router::new().route("/health", get(health)).route("/metrics", get(metrics));
    let all = own.merge(twilio::routes()).merge(asterisk::routes()).merge(browser::routes());
    all.layer(DefaultBodyLimit::max(LARGEST_BODY)).with_state(host)
}

/// Fails whenever a new call would be refused, so that a load balancer looks elsewhere.
async fn health(State(host): State<Arc<Host>>) -> Result<Response, Refusal> {
    host.admit()?;
    Ok(Json(json!({"status": "ok", "calls": host.live_calls()})).into_response())
}

async fn metrics(State(host): State<Arc<Host>>) -> Result<Response, Refusal> {
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], host.metrics.encode(host.live_calls())?).into_response())
}

/// Whoever holds the control key.
pub struct Controller;

impl FromRequestParts<Arc<Host>> for Controller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, host: &Arc<Host>) -> Result<Self, Refusal> {
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let key = header.and_then(|header| header.strip_prefix("Bearer "));
        let why = "send CAUCE_VOICE_KEY as `Authorization: Bearer KEY`";
        let controller = key.is_some_and(|key| host.is_control_key(key)).then_some(Self);
        controller.ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, why))
    }
}

/// An RFC 9457 problem.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    status: StatusCode,
    detail: String,
}

impl Refusal {
    pub fn new(status: StatusCode, detail: impl Display) -> Self {
        Self { status, detail: detail.to_string() }
    }

    pub fn invalid(detail: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        tracing::error!(event = "request_failed", cause = logging::cause(error));
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the host's log has the cause")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self { status, detail } = self;
        let title = status.canonical_reason();
        let body = Json(json!({"title": title, "status": status.as_u16(), "detail": detail}));
        (status, [(CONTENT_TYPE, "application/problem+json")], body).into_response()
    }
}
