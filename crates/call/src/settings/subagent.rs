//! The `subagents` and `transitions` of an agent's file.

use cauce_agent::ModelSettings;
use cauce_json::{Json, Values, View};
use cauce_locale::phrase;
use cauce_signal::Voice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checked, Destination, Sensitivity, ThinkingCue, read};

/// The settings that belong to the call as a whole, and so only to the main agent.
pub const LOCKED: [&str; 10] = [
    "numbers",
    "stt",
    "language",
    "responseSpeed",
    "limits",
    "answeringMachine",
    "recording",
    "analysis",
    "webhook",
    "variables",
];

/// Another persona of the same agent. Whatever it leaves out comes from the main agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Subagent {
    #[serde(default)]
    pub id: String,
    /// What the model calls it when it hands the call over.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelSettings>,
    /// With the main agent's provider, or none, what this leaves out is inherited too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tts: Option<Voice>,
    /// A template, said the first time that a call gets here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_phrase: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interruptible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interruption_sensitivity: Option<Sensitivity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking_cue: Option<ThinkingCue>,
    /// An empty list turns transfers off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfer: Option<Vec<Destination>>,
    /// Some of the main agent's tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
    /// Some of the main agent's documents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knowledge: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_check: Option<EntryCheck>,
}

impl Subagent {
    /// Says why a locked setting is refused, where any other reader would call it unknown.
    pub fn read(written: View) -> Checked<Self> {
        match LOCKED.iter().find(|setting| written.get(setting).is_some()) {
            Some(setting) => Err(phrase!(
                "`{setting}` belongs to the whole call, so a subagent cannot change it; set it in \
                 the main agent's `voice`",
                "`{setting}` vale para toda la llamada, así que un subagente no puede cambiarlo; \
                 ajústalo en la voz del agente principal"
            )),
            None => read(written),
        }
    }
}

/// One of the agent's tools, called each time that the subagent takes the call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntryCheck {
    pub tool: String,
    /// Templates over the call's variables, `caller.phone` and `call.id`.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub params: Values,
}

/// A one-way move between two nodes. The main agent is the node `main`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transition {
    #[serde(default)]
    pub id: String,
    pub from: String,
    pub to: String,
    pub trigger: Trigger,
}

/// A `variable` trigger has `name` and `equals`; an `entryCheck` has `status`, `if` or both; a
/// `model` trigger has `condition`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    #[serde(rename = "type")]
    pub kind: TriggerKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Matches only a value of the same type and the same text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<Json>,
    /// Defaults to any 2xx. 0 stands for no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// A condition, as in a flow, over the check's `status` and `body`, and the call's variables.
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Values>")]
    pub test: Option<Json>,
    /// As it would show in a transcript: "The caller asks about a bill."
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TriggerKind {
    Variable,
    EntryCheck,
    Model,
}
