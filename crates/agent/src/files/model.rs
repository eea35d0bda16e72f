use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Prices, SecretUse, SetupError, check_timeout};
use crate::{markers::Marked, network::web_url};

/// The language model that reads messages and words replies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelSettings {
    pub provider: Provider,
    pub name: String,
    /// Defaults to the provider's own; for Workers AI, to the Worker's binding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// Usually `{{secrets.NAME}}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// How long one request may take. Defaults to 15,000.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u32>,
    /// How hard the model thinks, in the provider's words (`none`, `low`…).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<String>,
    /// The same provider's model for voice notes. Anthropic has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcription_model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prices: Option<Prices>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Provider {
    /// OpenAI, or any server with its chat completions API, such as Ollama.
    #[serde(rename = "openai")]
    OpenAi,
    #[serde(rename = "anthropic")]
    Anthropic,
    #[serde(rename = "workers-ai")]
    WorkersAi,
}

impl ModelSettings {
    pub fn new(provider: Provider, name: &str) -> Self {
        Self {
            provider,
            name: name.to_owned(),
            base_url: None,
            api_key: None,
            timeout_ms: None,
            reasoning_effort: None,
            transcription_model: None,
            prices: None,
        }
    }

    pub fn check(&self) -> Result<(), SetupError> {
        if self.name.trim().is_empty() {
            return Err(SetupError(phrase!("`name` is empty", "`name` está vacío")));
        }
        check_timeout(self.timeout_ms)?;
        self.prices.iter().try_for_each(Prices::check)?;
        self.base()?;
        self.key().map(drop)
    }

    pub fn secret_uses(&self) -> Vec<SecretUse> {
        let origin = self.base().ok().flatten().map(|url| url.origin().ascii_serialization());
        let key = self.key().unwrap_or_default();
        key.secret_uses(&origin.unwrap_or_default()).collect()
    }

    /// Where requests go; nowhere for the Workers AI binding.
    pub(crate) fn base(&self) -> Result<Option<Url>, SetupError> {
        let own = match self.provider {
            Provider::OpenAi => Some("https://api.openai.com/v1"),
            Provider::Anthropic => Some("https://api.anthropic.com"),
            Provider::WorkersAi => None,
        };
        let base = self.base_url.as_deref().or(own);
        base.map(web_url).transpose().map_err(|error| error.within("`baseUrl`"))
    }

    pub(crate) fn key(&self) -> Result<Marked, SetupError> {
        Marked::secrets_only(self.api_key.as_deref().unwrap_or_default())
            .map_err(|error| error.within("`apiKey`"))
    }
}
