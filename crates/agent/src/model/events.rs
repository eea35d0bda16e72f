//! Server-sent events.

use cauce_json::{Json, View};
use cauce_locale::phrase;
use futures_util::StreamExt;

use super::MAX_RESPONSE_BYTES;
use crate::{Failure, Response};

/// What a stream's final `[DONE]` is passed on as.
pub(super) const DONE: &str = "[DONE]";

/// Passes on the JSON of each server-sent event. Every provider writes it on one line.
pub(super) async fn read(
    response: &mut Response,
    mut on_event: impl FnMut(View) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut on_line = |line: &[u8]| match line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
        Some(data) => on_event(Json::parse_or_text(String::from_utf8_lossy(data).into()).view()),
        None => Ok(()),
    };
    let (mut line, mut received) = (Vec::new(), 0);
    while let Some(chunk) = response.body.next().await {
        let chunk = chunk?;
        received += chunk.len();
        if received > MAX_RESPONSE_BYTES {
            return Err(Failure(phrase!(
                "the model's stream is too long",
                "la respuesta del modelo es demasiado larga"
            )));
        }
        for part in chunk.split_inclusive(|byte| *byte == b'\n') {
            line.extend_from_slice(part);
            if part.ends_with(b"\n") {
                on_line(&std::mem::take(&mut line))?;
            }
        }
    }
    on_line(&line)
}
