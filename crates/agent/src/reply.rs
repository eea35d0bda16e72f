//! What goes into a turn, and what comes out.

use cauce_json::Values;
use cauce_locale::list_options;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{File, Trace, Write};

/// A longer message is not read: the customer is asked to shorten it.
pub const MAX_MESSAGE_CHARS: usize = 8000;
/// A message's later attachments are not read.
pub const MAX_ATTACHMENTS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Customer {
    pub id: String,
    /// What the channel vouches for, such as a phone number.
    pub identity: Values,
    /// What `end` nodes have saved, under any agent.
    pub memory: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "TurnInput")]
pub enum Input {
    Message(Incoming),
    /// The time in `wakeAt` has come. An early one does nothing.
    Wake,
    Start(Start),
}

/// A customer's message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Incoming {
    /// A turn that is run again with the same id repeats no write.
    pub id: String,
    pub text: String,
    /// Files that the host has already saved.
    pub attachments: Vec<File>,
    /// The option that was tapped, from 0, among those now on offer.
    pub choice: Option<usize>,
}

impl Incoming {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Starts a flow that the caller chose, in place of any that is waiting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "FlowStart")]
pub struct Start {
    pub id: String,
    pub flow: String,
    pub variables: Values,
    /// A customer's message to read more values from.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "TurnReply")]
pub struct Reply {
    pub messages: Vec<Message>,
    pub status: Status,
    /// Why it escalated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<Ticket>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub finished: Vec<Finished>,
    /// The names in the customer's memory that changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remembered: Vec<String>,
    /// When to run a `wake` turn, unless a message comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub wake_at: Option<Timestamp>,
    pub trace: Trace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "TurnStatus")]
pub enum Status {
    Waiting,
    Ended,
    Escalated,
    Delegated,
    Abandoned,
    /// No flow took the message.
    #[default]
    Answered,
    /// A person owns the conversation, so the agent said nothing.
    Human,
}

impl From<cauce_flow::Status> for Status {
    fn from(status: cauce_flow::Status) -> Self {
        match status {
            cauce_flow::Status::Waiting => Self::Waiting,
            cauce_flow::Status::Ended => Self::Ended,
            cauce_flow::Status::Escalated => Self::Escalated,
            cauce_flow::Status::Delegated => Self::Delegated,
            cauce_flow::Status::Abandoned => Self::Abandoned,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "AgentMessage")]
pub struct Message {
    pub text: String,
    /// Labels, to show as buttons or as a numbered list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Enclosure>,
}

impl Message {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The text, followed by the options as a numbered list.
    pub fn numbered(&self) -> String {
        list_options(&self.options).iter().fold(self.text.clone(), |text, line| text + "\n" + line)
    }
}

/// A file that goes along with a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Enclosure {
    Url(String),
    Stored(File),
}

/// What a person needs in order to take over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Handoff")]
pub struct Ticket {
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    pub attached: Values,
    /// A write that the model made has no `flow` or `node`.
    pub writes: Vec<Write>,
    /// Other flows that the customer asked for and did not get to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<String>,
}

/// A run that came to an end in this turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FinishedRun")]
pub struct Finished {
    /// Counts the conversation's runs, from 1.
    pub run: u32,
    pub flow: String,
    pub version: u32,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub turns: u32,
}
