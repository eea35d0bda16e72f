//! The `voice` of an agent's file.

use cauce_signal::{MachineAction, Realtime, Transcriber, Voice, Webhook};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How an agent takes phone calls.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct VoiceSettings {
    pub mode: Mode,
    /// The numbers that this agent answers, in E.164, or Asterisk extensions.
    pub numbers: Vec<String>,
    /// A language code, or `multi` if subagents speak several. Defaults to the locale's.
    pub language: Option<String>,
    /// Defaults to the voice host's.
    pub stt: Option<Transcriber>,
    /// Defaults to the voice host's.
    pub tts: Option<Voice>,
    /// The provider of the `speechToSpeech` mode.
    pub realtime: Option<Realtime>,
    /// A template for the first words. If it is empty, the caller speaks first.
    pub greeting: Option<String>,
    pub response_speed: ResponseSpeed,
    /// Whether the caller can cut the agent short. Defaults to true.
    pub interruptible: Option<bool>,
    pub interruption_sensitivity: Sensitivity,
    pub thinking_cue: ThinkingCue,
    /// The people whom a caller can be transferred to. Escalations go to the first.
    pub transfer: Vec<Destination>,
    pub limits: Limits,
    pub answering_machine: AnsweringMachine,
    pub recording: bool,
    /// If present, the model sums up each call when it ends.
    pub analysis: Option<AnalysisSettings>,
    pub webhook: Option<Webhook>,
    /// The only variables that a call has.
    pub variables: IndexMap<String, Variable>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "VoiceMode")]
pub enum Mode {
    /// Speech to text, the model, text to speech.
    #[default]
    Pipeline,
    /// One live session does it all. Subagents and transitions are kept, but unused.
    SpeechToSpeech,
}

/// How long a pause ends the caller's turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ResponseSpeed {
    Fast,
    #[default]
    Normal,
    Patient,
}

/// How little it takes to cut the agent short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Sensitivity {
    /// Three words.
    Low,
    /// Any word but a murmur of assent.
    #[default]
    Medium,
    /// Any word.
    High,
}

/// What is said while an answer takes its time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ThinkingCue {
    /// Defaults to true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// Defaults to 1,500.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_ms: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Destination {
    pub name: String,
    /// In E.164, or an Asterisk extension.
    pub number: String,
    /// When the model should transfer here.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub condition: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(rename = "CallLimits")]
pub struct Limits {
    /// Defaults to 1,800.
    pub call_seconds: u32,
    /// After this the caller is asked if they are there, and after as long again the call ends.
    /// Defaults to 10.
    pub silence_seconds: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { call_seconds: 1800, silence_seconds: 10 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct AnsweringMachine {
    pub action: MachineAction,
    /// A template, for `leaveMessage`.
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct AnalysisSettings {
    /// What to find out about each call, beside its summary.
    pub fields: IndexMap<String, AnalysisField>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnalysisField {
    #[serde(rename = "type")]
    pub kind: ValueType,
    #[serde(default)]
    pub description: String,
}

/// The request that starts a call may set any variable. The model may too, unless it is `fixed`
/// or comes `from` a tool.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "CallVariable")]
pub struct Variable {
    #[serde(rename = "type")]
    pub kind: ValueType,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub fixed: bool,
    pub from: Option<ToolValue>,
    /// Masked in the record, and silenced in the recording.
    #[serde(default)]
    pub sensitive: bool,
}

impl Variable {
    pub(crate) fn is_open(&self) -> bool {
        !self.fixed && self.from.is_none()
    }
}

/// A part of a tool's successful answer.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolValue {
    pub tool: String,
    /// A template over `status` and `body`, such as `{{body.plan}}`.
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CallValueType")]
pub enum ValueType {
    Text,
    Number,
    Boolean,
}

impl ValueType {
    pub(crate) fn in_schema(self) -> &'static str {
        match self {
            Self::Text => "string",
            Self::Number => "number",
            Self::Boolean => "boolean",
        }
    }
}
