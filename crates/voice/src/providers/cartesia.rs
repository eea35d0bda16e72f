//! Cartesia's speech socket. One connection serves every voice.

use anyhow::{Result, bail};
use cauce_audio as audio;
use cauce_signal::Voice;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Link, Piece, authorization, voices::Dialect};
use crate::{net::Socket, options::under};

const VERSION: &str = "2026-08-14";
const MODEL: &str = "sonic-3.5";

#[derive(Default)]
pub struct Cartesia;

#[derive(Deserialize)]
pub struct Message {
    context_id: Option<String>,
    #[serde(flatten)]
    content: Content,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content {
    Chunk { data: String },
    Timestamps { word_timestamps: Timestamps },
    Done,
    Error { title: Option<String>, status_code: Option<u16> },
}

#[derive(Deserialize)]
struct Timestamps {
    end: Vec<f64>,
}

impl Dialect for Cartesia {
    const NAME: &'static str = "cartesia";
    type Message = Message;

    async fn connect(link: &Link, voice: &Voice) -> Result<Socket> {
        let url = Url::parse(&under(voice.url(), "/tts/websocket"))?;
        let key = authorization("Bearer", voice.api_key.as_ref());
        link.host.net.socket(&url, &[key, ("cartesia-version", VERSION.to_owned())]).await
    }

    fn request(context: &str, text: &str, voice: &Voice, language: Option<&str>) -> Vec<Value> {
        let mut request = json!({
            "model_id": voice.model.as_deref().unwrap_or(MODEL),
            "context_id": context,
            "transcript": text,
            "voice": {"id": voice.voice},
            "output_format": {"container": "raw", "encoding": "pcm_mulaw", "sample_rate": audio::RATE},
            "continue": false,
            "add_timestamps": true,
            "max_buffer_delay_ms": 0,
        });
        if let (Some(fields), Some(language)) = (request.as_object_mut(), language) {
            fields.insert("language".to_owned(), language.into());
        }
        vec![request]
    }

    fn cancel(context: &str) -> Option<Value> {
        Some(json!({"context_id": context, "cancel": true}))
    }

    fn keep_alive() -> Option<Value> {
        None
    }

    fn read(&mut self, context: &str, message: Message) -> Result<Vec<Piece>> {
        if message.context_id.is_some_and(|about| about != context) {
            return Ok(Vec::new());
        }
        let sample_at = |seconds: f64| (seconds * audio::RATE as f64) as usize;
        Ok(vec![match message.content {
            Content::Chunk { data } => Piece::Audio(audio::from_base64_mulaw(&data)?),
            Content::Timestamps { word_timestamps } => {
                Piece::WordEnds(word_timestamps.end.into_iter().map(sample_at).collect())
            }
            Content::Done => Piece::Done,
            Content::Error { title, status_code } => {
                bail!("error {}: {}", status_code.unwrap_or_default(), title.unwrap_or_default())
            }
        }])
    }
}
