//! Twilio Media Streams.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::HeaderMap,
    response::Response,
};
use cauce_audio::frames::{Input, Output, twilio};
use cauce_signal::Exit;
use serde::Deserialize;

use super::{account, twiml::Twiml};
use crate::{
    host::Host,
    http::Refusal,
    lines::{self, Line},
    session,
};

#[derive(Deserialize)]
struct Started {
    start: Stream,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    stream_sid: String,
    custom_parameters: HashMap<String, String>,
}

struct TwilioLine {
    host: Arc<Host>,
    socket: WebSocket,
    stream: String,
    call: String,
}

pub async fn accept(
    State(host): State<Arc<Host>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    account(&host)?.verify(&headers, (&host.socket_url("/twilio/stream"), ""), &Vec::new())?;
    Ok(lines::limited(upgrade)
        .on_upgrade(async |socket| session::log_refusal(serve(host, socket).await)))
}

async fn serve(host: Arc<Host>, mut socket: WebSocket) -> Result<()> {
    let Started { start: stream } = lines::introduction(&mut socket).await?;
    let parts = (0..).map_while(|index: u32| stream.custom_parameters.get(&format!("p{index}")));
    let start = account(&host)?.unseal(&parts.cloned().collect::<String>())?;
    let call = start.header.id.clone();
    let line = TwilioLine { host: host.clone(), socket, stream: stream.stream_sid, call };
    session::run(host, line, start).await
}

impl Line for TwilioLine {
    async fn receive(&mut self) -> Input {
        match lines::read(&mut self.socket).await {
            Some(Message::Text(text)) => twilio::read(&text),
            Some(_) => Input::Malformed,
            None => Input::Closed,
        }
    }

    async fn send(&mut self, output: Output) -> Result<()> {
        lines::write(&mut self.socket, Message::text(twilio::write(&self.stream, &output))).await
    }

    /// Closing the stream hangs up, unless the call has been given other instructions first.
    async fn leave(&mut self, exit: &Exit) -> Result<()> {
        let Exit { number, announcement, unanswered, locale } = exit;
        let twiml = match (number, announcement.as_deref()) {
            (None, None) => return lines::write(&mut self.socket, Message::Close(None)).await,
            (None, words) => Twiml::hang_up(words, locale),
            (Some(number), words) => {
                let query = [("say", &**unanswered), ("locale", locale)];
                Twiml::dial(words, locale, number, &self.host.url_with("/twilio/dialed", &query))
            }
        };
        let path = format!("/Calls/{}.json", self.call);
        account(&self.host)?.post(&path, &[("Twiml", &twiml.0)]).await.map(drop)
    }
}
