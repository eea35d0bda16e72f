//! Twilio Media Streams: JSON, with the sound as mu-law in base64.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::json;

use super::{Input, Output};
use crate::{from_base64_mulaw, to_base64_mulaw};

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

pub fn read(text: &str) -> Input {
    let known = |frame: Frame| match frame.event {
        "media" => from_base64_mulaw(&frame.media?.payload).ok().map(Input::Audio),
        "dtmf" => Some(Input::digit(frame.dtmf?.digit)),
        "mark" => frame.mark?.name.parse().ok().map(Input::Mark),
        "stop" => Some(Input::Closed),
        _ => None,
    };
    serde_json::from_str(text).ok().and_then(known).unwrap_or(Input::Malformed)
}

pub fn write(stream: &str, output: &Output) -> String {
    let message = match output {
        Output::Audio(samples) => {
            let payload = to_base64_mulaw(samples);
            json!({"event": "media", "streamSid": stream, "media": {"payload": payload}})
        }
        Output::Mark(mark) => {
            json!({"event": "mark", "streamSid": stream, "mark": {"name": mark.to_string()}})
        }
        Output::Clear => json!({"event": "clear", "streamSid": stream}),
    };
    message.to_string()
}
