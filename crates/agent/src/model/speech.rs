//! Transcribing voice notes.

use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_json::{Json, plain};
use cauce_locale::phrase;
use serde_json::json;

use super::{Model, ModelError, at, read_json, refusal};
use crate::{
    Failure, Host, Provider,
    http::{Multipart, file_name_for},
};

impl Model {
    /// The model that transcribes, if the provider has one.
    pub fn transcriber(&self) -> Option<&str> {
        let usual = match self.settings.provider {
            Provider::OpenAi => "whisper-1",
            Provider::WorkersAi => "@cf/openai/whisper-large-v3-turbo",
            Provider::Anthropic => return None,
        };
        Some(self.settings.transcription_model.as_deref().unwrap_or(usual))
    }

    /// What is said in a recording. `language` is a code such as `es`.
    pub async fn transcribe(
        &self,
        host: &dyn Host,
        media_type: &str,
        audio: &[u8],
        language: &str,
    ) -> Result<String, ModelError> {
        let text = async {
            let model = self.transcriber().ok_or_else(|| {
                Failure(phrase!("Anthropic takes no audio", "Anthropic no acepta audio"))
            })?;
            let mut response = if self.settings.provider == Provider::WorkersAi {
                let input = json!({"audio": STANDARD.encode(audio), "language": language});
                self.post(host, model, "", &Json::of(&input)).await?
            } else {
                let mut request = self.request("audio/transcriptions")?;
                let mut body = Multipart::default();
                body.text("model", model);
                body.text("language", language);
                body.file("file", &file_name_for(media_type), media_type, audio);
                body.attach_to(&mut request);
                self.send(host, request).await?
            };
            match refusal(&mut response).await {
                Some(cause) => Err(cause),
                None => Ok(plain(at(read_json(&mut response).await?.view(), "text"))),
            }
        };
        text.await.map(|text| text.trim().to_owned()).map_err(|failure| self.error(failure))
    }
}
