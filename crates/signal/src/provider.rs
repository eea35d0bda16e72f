//! Who listens and who speaks. In a file `apiKey` names a secret; in an order it is the key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Speech to text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Transcriber {
    pub provider: TranscriberProvider,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TranscriberProvider {
    Deepgram,
    /// OpenAI, or any server with its `/audio/transcriptions`.
    OpenAi,
    /// Whisper, on the host.
    Local,
}

impl Transcriber {
    pub fn url(&self) -> &str {
        self.base_url.as_deref().unwrap_or(match self.provider {
            TranscriberProvider::Deepgram => "https://api.deepgram.com",
            TranscriberProvider::OpenAi => OPENAI,
            TranscriberProvider::Local => "",
        })
    }
}

/// Text to speech.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Voice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<VoiceProvider>,
    /// The provider's id of the voice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum VoiceProvider {
    Cartesia,
    ElevenLabs,
    /// OpenAI, or any server with its `/audio/speech`.
    OpenAi,
    /// espeak-ng, on the host.
    Local,
}

impl Voice {
    pub fn url(&self) -> &str {
        self.base_url.as_deref().unwrap_or(match self.provider {
            Some(VoiceProvider::Cartesia) => "https://api.cartesia.ai",
            Some(VoiceProvider::ElevenLabs) => "https://api.elevenlabs.io",
            Some(VoiceProvider::OpenAi) => OPENAI,
            Some(VoiceProvider::Local) | None => "",
        })
    }

    /// This voice, completed from another. Nothing carries over between providers, and a key
    /// never follows a changed address.
    #[must_use]
    pub fn over(&self, inherited: &Self) -> Self {
        if self.provider.is_some() && self.provider != inherited.provider {
            return self.clone();
        }
        let moved = self.base_url.is_some() && self.base_url != inherited.base_url;
        let either = |own: &Option<String>, other: &Option<String>| own.clone().or(other.clone());
        Self {
            provider: inherited.provider,
            voice: either(&self.voice, &inherited.voice),
            model: either(&self.model, &inherited.model),
            base_url: either(&self.base_url, &inherited.base_url),
            api_key: either(&self.api_key, if moved { &None } else { &inherited.api_key }),
        }
    }
}

/// Speech to speech, through OpenAI Realtime.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Realtime {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
}

impl Realtime {
    pub fn url(&self) -> &str {
        self.base_url.as_deref().unwrap_or(OPENAI)
    }
}

const OPENAI: &str = "https://api.openai.com/v1";
