//! ElevenLabs' multi-context socket. Each context is closed with the message after its text, and
//! cannot be cancelled.

use anyhow::{Result, anyhow, bail};
use cauce_audio as audio;
use cauce_signal::Voice;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Link, Piece, voices::Dialect};
use crate::{net::Socket, options::under};

const MODEL: &str = "eleven_flash_v2_5";

#[derive(Default)]
pub struct ElevenLabs {
    samples: usize,
    in_word: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    #[serde(alias = "context_id")]
    context_id: Option<String>,
    audio: Option<String>,
    alignment: Option<Alignment>,
    #[serde(alias = "is_final")]
    is_final: Option<bool>,
    error: Option<String>,
}

/// Times count from the start of the chunk that they come with.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Alignment {
    chars: Vec<String>,
    char_start_times_ms: Vec<usize>,
}

impl Dialect for ElevenLabs {
    const NAME: &'static str = "elevenlabs";
    type Message = Message;

    async fn connect(link: &Link, voice: &Voice) -> Result<Socket> {
        let mut url = Url::parse(&under(voice.url(), "/v1/text-to-speech"))?;
        url.path_segments_mut()
            .map_err(|()| anyhow!("the address has no path"))?
            .extend([voice.voice.as_deref().unwrap_or_default(), "multi-stream-input"]);
        url.query_pairs_mut()
            .append_pair("model_id", voice.model.as_deref().unwrap_or(MODEL))
            .extend_pairs([("output_format", "ulaw_8000"), ("inactivity_timeout", "180")])
            .extend_pairs([("auto_mode", "true"), ("sync_alignment", "true")])
            .extend_pairs(link.language.iter().map(|language| ("language_code", language)));
        let key = voice.api_key.clone().unwrap_or_default();
        link.host.net.socket(&url, &[("xi-api-key", key)]).await
    }

    fn request(context: &str, text: &str, _: &Voice, _: Option<&str>) -> Vec<Value> {
        vec![
            json!({"context_id": context, "text": " "}),
            json!({"context_id": context, "text": format!("{text} "), "flush": true}),
            json!({"context_id": context, "close_context": true}),
        ]
    }

    fn cancel(_: &str) -> Option<Value> {
        None
    }

    fn keep_alive() -> Option<Value> {
        Some(json!({"text": ""}))
    }

    fn read(&mut self, context: &str, message: Message) -> Result<Vec<Piece>> {
        if let Some(error) = message.error {
            bail!("error: {error}");
        }
        let mut pieces = Vec::new();
        if message.context_id.as_deref() != Some(context) {
            return Ok(pieces);
        }
        pieces.extend(message.alignment.map(|alignment| self.word_ends(&alignment)));
        if let Some(audio) = message.audio {
            let samples = audio::from_base64_mulaw(&audio)?;
            self.samples += samples.len();
            pieces.push(Piece::Audio(samples));
        }
        pieces.extend(message.is_final.filter(|is_final| *is_final).map(|_| Piece::Done));
        Ok(pieces)
    }
}

impl ElevenLabs {
    fn word_ends(&mut self, alignment: &Alignment) -> Piece {
        let letters = alignment.chars.iter().zip(&alignment.char_start_times_ms);
        let ends = letters.filter_map(|(letter, start)| {
            let was_in_word = std::mem::replace(&mut self.in_word, !letter.trim().is_empty());
            (was_in_word && !self.in_word).then(|| self.samples + start * audio::RATE / 1000)
        });
        Piece::WordEnds(ends.collect())
    }
}
