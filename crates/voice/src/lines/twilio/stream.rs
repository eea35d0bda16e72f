//! Twilio Media Streams.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use anyhow::Result;
use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::HeaderMap,
    response::Response,
};
use cauce_signal::Exit;
use serde::Deserialize;
use serde_json::json;

use super::{account, twiml::Twiml};
use crate::{
    audio,
    host::Host,
    http::Refusal,
    lines::{self, Input, Line, Output},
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

#[derive(Deserialize)]
struct Frame<'a> {
    event: &'a str,
    #[serde(borrow)]
    media: Option<Media<'a>>,
    dtmf: Option<Dtmf>,
    mark: Option<Mark>,
}

#[derive(Deserialize)]
struct Media<'a> {
    #[serde(borrow)]
    payload: Cow<'a, str>,
}

#[derive(Deserialize)]
struct Dtmf {
    digit: char,
}

#[derive(Deserialize)]
struct Mark {
    name: String,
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
    account(&host)?.verify(&headers, &host.socket_url("/twilio/stream"), &Vec::new())?;
    Ok(lines::limited(upgrade).on_upgrade(async |socket| session::log(serve(host, socket).await)))
}

async fn serve(host: Arc<Host>, mut socket: WebSocket) -> Result<()> {
    let Started { start: stream } = lines::introduction(&mut socket).await?;
    let parts = (0..).map_while(|index: u32| stream.custom_parameters.get(&format!("p{index}")));
    let start = account(&host)?.unseal(&parts.cloned().collect::<String>())?;
    let call = start.header.id.clone();
    let line = TwilioLine { host: host.clone(), socket, stream: stream.stream_sid, call };
    session::run(host, line, start).await
}

fn read(text: &str) -> Option<Input> {
    let frame: Frame = serde_json::from_str(text).ok()?;
    Some(match frame.event {
        "media" => Input::Audio(audio::from_base64_mulaw(&frame.media?.payload).ok()?),
        "dtmf" => lines::digit(frame.dtmf?.digit),
        "mark" => Input::Mark(frame.mark?.name.parse().ok()?),
        "stop" => Input::Closed,
        _ => return None,
    })
}

impl Line for TwilioLine {
    async fn receive(&mut self) -> Input {
        loop {
            return match self.socket.recv().await {
                Some(Ok(Message::Text(text))) => read(&text).unwrap_or(Input::Malformed),
                Some(Ok(Message::Binary(_))) => Input::Malformed,
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                Some(Ok(Message::Close(_)) | Err(_)) | None => Input::Closed,
            };
        }
    }

    async fn send(&mut self, output: Output) -> Result<()> {
        let stream = &self.stream;
        let message = match output {
            Output::Audio(samples) => {
                let payload = audio::to_base64_mulaw(&samples);
                json!({"event": "media", "streamSid": stream, "media": {"payload": payload}})
            }
            Output::Mark(mark) => {
                json!({"event": "mark", "streamSid": stream, "mark": {"name": mark.to_string()}})
            }
            Output::Clear => json!({"event": "clear", "streamSid": stream}),
        };
        lines::write(&mut self.socket, Message::text(message.to_string())).await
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
