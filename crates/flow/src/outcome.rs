//! What a turn did.

use cauce_json::{Json, Values};
use cauce_language::Choice;
use cauce_locale::Phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FlowOutcome")]
pub struct Outcome {
    pub messages: Vec<Message>,
    pub status: Status,
    /// Why it escalated, or `expired` for a run that silence ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The variables for the ticket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attached: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    pub calls: Vec<ToolUse>,
    pub steps: Vec<Step>,
    /// What to add to the customer's memory.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub remembered: Values,
    /// The variables whose change sent the run back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<String>,
    /// Warnings, and the cause of a `flow_error`. They quote no value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// Every value that a sensitive variable held during the turn, for masking.
    #[serde(skip)]
    pub sensitive: Vec<Json>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "RunStatus")]
pub enum Status {
    #[default]
    Waiting,
    Ended,
    Escalated,
    Delegated,
    Abandoned,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FlowMessage")]
pub struct Message {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Choice>,
    /// Stored files (`{id, mediaType}`) and links (`{url}`).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Json>,
    #[serde(skip)]
    pub wording: Option<Wording>,
}

/// What a model may do with a message's text.
#[derive(Clone, Debug, PartialEq)]
pub enum Wording {
    Ask { intent: String, is_retry: bool },
    Rewrite { keep: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "FlowCall")]
pub struct ToolUse {
    pub tool: String,
    pub params: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// Present inside a subflow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    pub node: String,
    /// Absent if the node waited, ended the run or failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// An action's HTTP status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ValueSource")]
pub enum Source {
    Message,
    Attachment,
    Memory,
    Identity,
    Flow,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StepNote")]
pub struct Note {
    /// Its position in `steps`.
    pub step: usize,
    pub text: Phrase,
}

impl Outcome {
    /// Puts the answer to a customer's question before the first message, or sends it alone.
    pub fn prepend(&mut self, answer: &str) {
        match self.messages.first_mut() {
            _ if answer.trim().is_empty() => {}
            Some(first) if first.text.is_empty() => first.text = answer.to_owned(),
            Some(first) => first.text = format!("{answer}\n\n{}", first.text),
            None => self.messages.push(answer.to_owned().into()),
        }
    }

    /// Each step as `node:output`, or `node` if it has none.
    pub fn path(&self) -> Vec<String> {
        let name = |step: &Step| match &step.output {
            Some(output) => format!("{}:{output}", step.node),
            None => step.node.clone(),
        };
        self.steps.iter().map(name).collect()
    }

    /// The two as one, for a silence in which several things happened.
    pub(crate) fn then(mut self, mut later: Self) -> Self {
        later.notes.iter_mut().for_each(|note| note.step += self.steps.len());
        self.remembered.append(&mut later.remembered);
        Self {
            messages: [self.messages, later.messages].concat(),
            calls: [self.calls, later.calls].concat(),
            steps: [self.steps, later.steps].concat(),
            notes: [self.notes, later.notes].concat(),
            sensitive: [self.sensitive, later.sensitive].concat(),
            remembered: self.remembered,
            ..later
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}
