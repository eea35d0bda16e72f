//! What a turn did, and why.

mod abridge;
mod mask;
mod replay;

use cauce_flow::{Act, Outcome, Reading};
use cauce_json::{Json, Values, is_default};
use cauce_language::Passage;
use cauce_locale::{Locale, Phrase, Zone};
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use mask::{MASK, sensitive_texts};
pub(crate) use mask::{Mask, spellings};
pub use replay::scenario;

use crate::{Completion, Cost, File, Host, Model, ModelError, Prompt, ToolAnswer, Usage};

/// It holds sensitive values as they are: show, log or export only [`Trace::shown`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Trace {
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub milliseconds: u32,
    /// The customer's text, with any voice note's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<AttachmentTrace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<ReadingTrace>,
    /// One for each time that a flow advanced.
    pub runs: Vec<RunTrace>,
    /// The messages that went out in a model's words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worded: Vec<Worded>,
    /// The passages that were quoted, or shown to the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Cited>,
    /// The skills that were shown to the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<String>,
    /// The model's calls. A flow's are in its run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolTrace>,
    pub model_calls: Vec<ModelCall>,
    /// What was refused or went wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Phrase>,
    /// The texts to mask.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sensitive: Vec<String>,
    /// Texts that the last twelve messages held before they were known to be sensitive. A host
    /// that keeps those turns' traces adds these to their `sensitive`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hindsight: Vec<String>,
}

impl Trace {
    /// The tokens of all its model calls.
    pub fn usage(&self) -> Usage {
        let mut total = Usage::default();
        self.model_calls.iter().for_each(|call| total += call.usage);
        total
    }

    /// Whatever failed or was refused in the turn.
    pub fn troubles(&self) -> impl Iterator<Item = &str> {
        let files = self.attachments.iter().flat_map(|attachment| &attachment.error);
        let models = self.model_calls.iter().flat_map(|call| &call.error);
        let tools = self.runs.iter().flat_map(|run| &run.calls).flat_map(|it| &it.answer.error);
        let steps = self.runs.iter().flat_map(|run| &run.outcome.notes).map(|note| &note.text);
        files.chain(models).chain(tools).chain(steps).chain(&self.notes).map(|it| &**it)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttachmentTrace {
    pub file: File,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<String>,
    /// Why it could not be read, or not all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Phrase>,
}

/// What the message was taken to ask for. The values that were kept are in each run's `reading`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReadingTrace {
    pub reader: Reader,
    pub act: Act,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    /// A second flow that the message asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub also: Option<String>,
    /// Another flow that fits as well as `flow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tie: Option<String>,
    /// The model's values that code did not accept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Reader {
    #[default]
    BuiltIn,
    Model,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "DroppedValue")]
pub struct Dropped {
    pub name: String,
    pub value: String,
    pub why: Phrase,
}

/// One advance of a flow, with all that it depended on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RunTrace {
    /// Counts the conversation's runs, from 1.
    pub run: u32,
    pub flow: String,
    pub version: u32,
    pub started: bool,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// It was outside business hours.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: bool,
    /// The run came back after another flow.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: bool,
    /// Absent for a silence or a `repeat`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Reading>,
    /// On starting: the agent's locale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
    /// On starting: its time zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<Zone>,
    /// On starting, and on escalating: its handoff message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff_message: Option<String>,
    /// On starting: the version of each subflow.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub subflows: IndexMap<String, u32>,
    /// On starting: what the flow could use of the customer's memory.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub memory: Values,
    /// On starting: what it could use of the channel's identity.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub identity: Values,
    /// On starting: the values that the caller gave.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub variables: Values,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolTrace>,
    /// Its steps, and its messages as the templates gave them.
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ToolTrace {
    pub tool: String,
    pub params: Json,
    #[serde(skip_serializing_if = "is_default")]
    pub writes: bool,
    pub answer: ToolAnswer,
    pub milliseconds: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WordedMessage")]
pub struct Worded {
    pub template: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CitedPassage")]
pub struct Cited {
    pub document: String,
    pub heading: String,
    pub text: String,
}

impl From<&Passage> for Cited {
    fn from(passage: &Passage) -> Self {
        let Passage { source, heading, text } = passage.clone();
        Self { document: source, heading, text }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModelCall {
    pub purpose: Purpose,
    pub model: String,
    pub usage: Usage,
    /// At the prices that the model had then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    pub milliseconds: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Phrase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ModelCallPurpose")]
pub enum Purpose {
    Reading,
    Wording,
    Answer,
    Transcription,
}

impl ModelCall {
    pub(crate) async fn make(
        model: &Model,
        host: &dyn Host,
        purpose: Purpose,
        prompt: &Prompt,
    ) -> (Result<Completion, ModelError>, Self) {
        let started = host.now();
        let answer = model.complete(host, prompt).await;
        let mut call = Self::since(started, host, purpose, model.name());
        match &answer {
            Ok(Completion { usage, .. }) => (call.usage, call.cost) = (*usage, model.cost(*usage)),
            Err(error) => call.error = Some(error.0.clone()),
        }
        (answer, call)
    }

    pub(crate) fn since(start: Timestamp, host: &dyn Host, purpose: Purpose, model: &str) -> Self {
        let (model, milliseconds) = (model.to_owned(), elapsed(start, host));
        Self { purpose, model, usage: Usage::default(), cost: None, milliseconds, error: None }
    }
}

/// In milliseconds.
pub(crate) fn elapsed(start: Timestamp, host: &dyn Host) -> u32 {
    u32::try_from(host.now().as_millisecond() - start.as_millisecond()).unwrap_or_default()
}
