//! OpenAI's audio endpoints, and the servers that imitate them.

use anyhow::{Context, Result};
use cauce_audio::{self as audio, Resampler};
use cauce_locale::phrase;
use cauce_signal::{Transcriber, Voice};
use reqwest::{
    Method, RequestBuilder,
    multipart::{Form, Part},
};
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{Link, Piece, STALL};
use crate::options::under;

const SPEECH_RATE: usize = 24_000;

fn request(link: &Link, method: Method, url: &str, key: Option<&String>) -> Result<RequestBuilder> {
    let request = link.host.net.request(method, url, &[])?;
    Ok(key.into_iter().fold(request, RequestBuilder::bearer_auth))
}

/// Leaves a connection in the pool. Whether the server knows the path does not matter.
pub async fn warm(link: Link, voice: Voice) -> Result<()> {
    let url = under(voice.url(), "/models");
    let request = request(&link, Method::GET, &url, voice.api_key.as_ref())?;
    request.timeout(STALL).send().await?.bytes().await?;
    Ok(())
}

pub async fn speak(link: &Link, id: u64, text: &str, voice: &Voice) -> Result<()> {
    let url = under(voice.url(), "/audio/speech");
    let request = request(link, Method::POST, &url, voice.api_key.as_ref())?.json(&json!({
        "model": voice.model.as_deref().unwrap_or("gpt-4o-mini-tts"),
        "voice": voice.voice.as_deref().unwrap_or("alloy"),
        "input": text,
        "response_format": "pcm",
    }));
    let response = timeout(STALL, request.send())
        .await
        .with_context(|| phrase!("no audio came", "no llegó audio"))?;
    let mut response = response?.error_for_status()?;
    let (mut resampler, mut bytes) = (Resampler::new(SPEECH_RATE, audio::RATE)?, Vec::new());
    while let Some(chunk) = timeout(STALL, response.chunk())
        .await
        .with_context(|| phrase!("the audio stalled", "el audio se detuvo"))??
    {
        // A chunk may end in the middle of a sample.
        bytes.extend_from_slice(&chunk);
        let samples = audio::from_pcm(&bytes);
        bytes.drain(..samples.len() * 2);
        link.piece(id, Piece::Audio(resampler.push(&samples)?));
    }
    link.piece(id, Piece::Audio(resampler.finish()?));
    Ok(())
}

pub async fn transcribe(link: &Link, stt: &Transcriber, samples: &[i16]) -> Result<String> {
    #[derive(Deserialize)]
    struct Transcription {
        text: String,
    }
    let file =
        Part::bytes(audio::to_wav(samples)?).file_name("speech.wav").mime_str("audio/wav")?;
    let model = stt.model.clone().unwrap_or_else(|| "gpt-4o-mini-transcribe".to_owned());
    let form = Form::new().text("model", model).part("file", file);
    let form = link.language.iter().fold(form, |form, code| form.text("language", code.clone()));
    let url = under(stt.url(), "/audio/transcriptions");
    let request = request(link, Method::POST, &url, stt.api_key.as_ref())?;
    let response = request.multipart(form).timeout(STALL).send().await?.error_for_status()?;
    Ok(response.json::<Transcription>().await?.text)
}
