//! Test calls from a browser's microphone; `web/microphone.js` is the other end.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::{
    Router,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CONTENT_TYPE, HeaderName},
    response::{Html, Response},
    routing::get,
};
use cauce_audio::{
    frames::{Input, Output, browser},
    to_pcm,
};
use cauce_json::{Json, Values};
use cauce_signal::{Entry, Exit, Header, Start};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Line;
use crate::{host::Host, session, workspace::Source};

#[derive(Deserialize)]
struct Introduction {
    /// One from the server, or the control key with the `agent` to call.
    ticket: String,
    #[serde(default)]
    agent: String,
    #[serde(default)]
    variables: Values,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum ToBrowser<'a> {
    Mark(u64),
    Clear(bool),
    Entry(&'a Entry),
    Error(String),
}

struct BrowserLine(WebSocket);

pub fn routes() -> Router<Arc<Host>> {
    const HEADERS: [(HeaderName, &str); 2] =
        [(CONTENT_TYPE, "text/javascript"), (ACCESS_CONTROL_ALLOW_ORIGIN, "*")];
    let script = |text: &'static str| get(async move || (HEADERS, text));
    Router::new()
        .route("/", get(async || Html(include_str!("../../web/index.html"))))
        .route("/page.js", script(include_str!("../../web/page.js")))
        .route("/microphone.js", script(include_str!("../../web/microphone.js")))
        .route("/capture.js", script(include_str!("../../web/capture.js")))
        .route("/browser", get(accept))
}

async fn accept(State(host): State<Arc<Host>>, upgrade: WebSocketUpgrade) -> Response {
    super::limited(upgrade).on_upgrade(async |socket| {
        let mut line = BrowserLine(socket);
        session::log_refusal(match line.admit(&host).await {
            Ok(start) => session::run(host, line, start).await,
            Err(error) => line.tell(&ToBrowser::Error(error.to_string())).await,
        });
    })
}

impl BrowserLine {
    async fn admit(&mut self, host: &Host) -> Result<Start> {
        let Introduction { ticket, agent, variables } = super::introduction(&mut self.0).await?;
        host.admit()?;
        let agent = match &host.source {
            _ if host.is_control_key(&ticket) => Some(agent),
            Source::Server(server) => server.redeem(&ticket).await?,
            Source::Folder(_) => None,
        };
        let agent = agent.context("the ticket is unknown, used or expired")?;
        let agent = host.release().choose(&agent, "")?.agent.clone();
        let (id, line) = (Uuid::new_v4().to_string(), cauce_signal::Line::Browser);
        let header = Header { id, agent, line, ..Header::default() };
        Ok(Start { header, variables, ..Start::default() })
    }

    async fn tell(&mut self, message: &ToBrowser<'_>) -> Result<()> {
        super::write(&mut self.0, Message::text(Json::of(message).to_string())).await
    }
}

impl Line for BrowserLine {
    async fn receive(&mut self) -> Input {
        match super::read(&mut self.0).await {
            Some(Message::Text(text)) => browser::read_text(&text),
            Some(binary) => browser::read_binary(&binary.into_data()),
            None => Input::Closed,
        }
    }

    async fn send(&mut self, output: Output) -> Result<()> {
        match output {
            Output::Audio(samples) => {
                super::write(&mut self.0, Message::binary(to_pcm(&samples))).await
            }
            Output::Mark(mark) => self.tell(&ToBrowser::Mark(mark)).await,
            Output::Clear => self.tell(&ToBrowser::Clear(true)).await,
        }
    }

    /// A test call is never put through: it ends where the transfer would begin.
    async fn leave(&mut self, exit: &Exit) -> Result<()> {
        match exit.announcement.clone() {
            Some(words) => self.tell(&ToBrowser::Error(words)).await,
            None => Ok(()),
        }
    }

    /// Other entries may hold what tools answered, which whoever tests an agent need not see.
    async fn show(&mut self, entry: &Entry) -> Result<()> {
        match entry {
            Entry::Said(_) | Entry::Entered(_) | Entry::Problem(_) => {
                self.tell(&ToBrowser::Entry(entry)).await
            }
            _ => Ok(()),
        }
    }
}
