//! A browser's test call: sound as binary messages of PCM, and the rest as JSON.

use serde::Deserialize;

use super::Input;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Message {
    Digit(char),
    Mark(u64),
}

pub fn read_binary(bytes: &[u8]) -> Input {
    Input::pcm(bytes)
}

pub fn read_text(text: &str) -> Input {
    match serde_json::from_str(text) {
        Ok(Message::Digit(key)) => Input::digit(key),
        Ok(Message::Mark(mark)) => Input::Mark(mark),
        Err(_) => Input::Malformed,
    }
}
