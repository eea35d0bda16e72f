//! A write is recorded before it is sent, so that a turn run again after a crash does not repeat it.

use cauce_json::Json;
use cauce_locale::phrase;
use serde::{Deserialize, Serialize};

use super::{ToolAnswer, ToolCall};
use crate::{Failure, Host, text::digest};

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    format: u32,
    /// A digest of the tool and its params.
    call: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    answer: Option<ToolAnswer>,
}

impl Entry {
    pub fn of(call: &ToolCall) -> Self {
        let params = call.params.to_string();
        Self { format: 1, call: digest([call.tool.as_bytes(), params.as_bytes()]), answer: None }
    }

    /// Records the write. If it was recorded before, gives what to answer instead of sending it.
    pub async fn open(&self, host: &dyn Host, key: &str) -> Result<Option<ToolAnswer>, Failure> {
        let earlier = host.record(key, &Json::of(self).to_string()).await;
        let earlier = earlier
            .map_err(|cause| phrase!("nothing was sent: {cause}", "no se envió nada: {cause}"))?;
        Ok(earlier.map(|earlier| {
            let same =
                serde_json::from_str(&earlier).ok().filter(|old: &Self| old.call == self.call);
            same.and_then(|old| old.answer).unwrap_or_else(|| {
                ToolAnswer::failed(phrase!(
                    "an interrupted turn may have sent this; it was not sent again",
                    "un turno interrumpido pudo haberlo enviado; no se envió de nuevo"
                ))
            })
        }))
    }

    pub async fn close(self, host: &dyn Host, key: &str, answer: &ToolAnswer) {
        let entry = Self { answer: Some(answer.clone()), ..self };
        // If this fails the entry stays unanswered, which is the safe side.
        host.amend(key, &Json::of(&entry).to_string()).await.ok();
    }

    pub fn idempotency_key(&self, host: &dyn Host, call: &ToolCall) -> String {
        let now = host.now().to_string();
        digest([&call.customer, &call.key, &self.call, &now].map(|part| part.as_bytes()))
    }
}
