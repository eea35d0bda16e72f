use cauce_flow::default_handoff;
use cauce_json::Json;
use cauce_locale::{Locale, Zone, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Hours, ModelSettings, SetupError, check_format};
use crate::phrases::Phrases;

/// Who answers customers: its language, its flows, and what it knows when no flow applies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Agent {
    /// Where editors find this file's schema.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// Always 1.
    pub format: u32,
    pub id: String,
    pub name: String,
    pub locale: Locale,
    pub time_zone: Zone,
    /// How the model behaves and sounds.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub prompt: String,
    /// Sent when a person takes over. Defaults to a sentence in the locale's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handoff_message: Option<String>,
    /// Sent when the agent has no answer. Defaults to a sentence in the locale's language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback_message: Option<String>,
    /// The flows that a message can start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flows: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub knowledge: Vec<String>,
    /// The tools that the model may call. A flow's actions may use any tool.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// With none, the built-in reader serves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelSettings>,
    /// Business hours, which flows read as `open`. With none, it is always open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hours: Option<Hours>,
    /// How the agent takes phone calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voice: Option<Json>,
    /// The other personas of a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subagents: Option<Json>,
    /// The moves between the personas of a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transitions: Option<Json>,
}

impl Agent {
    /// An agent with only what is required.
    pub fn new(id: &str, locale: Locale, time_zone: Zone) -> Self {
        Self {
            schema: None,
            format: 1,
            id: id.to_owned(),
            name: id.to_owned(),
            locale,
            time_zone,
            prompt: String::new(),
            handoff_message: None,
            fallback_message: None,
            flows: Vec::new(),
            skills: Vec::new(),
            knowledge: Vec::new(),
            tools: Vec::new(),
            model: None,
            hours: None,
            voice: None,
            subagents: None,
            transitions: None,
        }
    }

    /// What can be known wrong without the rest of the workspace.
    pub fn check(&self) -> Result<(), SetupError> {
        check_format(self.format)?;
        let texts =
            [Some(&self.prompt), self.handoff_message.as_ref(), self.fallback_message.as_ref()];
        if texts.into_iter().flatten().any(|text| text.contains("{{secrets.")) {
            return Err(SetupError(phrase!(
                "a secret can be named only in a tool, model or channel",
                "un secreto solo puede nombrarse en una herramienta, un modelo o un canal"
            )));
        }
        self.model.iter().try_for_each(ModelSettings::check).map_err(|error| error.within("model"))
    }

    pub fn handoff_message(&self) -> &str {
        written(&self.handoff_message).unwrap_or(default_handoff(self.locale.language()))
    }

    pub fn fallback_message(&self) -> &str {
        written(&self.fallback_message).unwrap_or(self.phrases().fallback)
    }

    /// What it says, for want of an answer, to a customer who gives up on a flow.
    pub(crate) fn farewell(&self) -> &str {
        written(&self.fallback_message).unwrap_or(self.phrases().dropped)
    }

    pub(crate) fn phrases(&self) -> &'static Phrases {
        Phrases::of(self.locale.language())
    }
}

fn written(message: &Option<String>) -> Option<&str> {
    message.as_deref().filter(|text| !text.trim().is_empty())
}
