//! The host reports [`Signal`]s and carries out [`Order`]s. Ids are never reused within a call,
//! so whatever arrives for abandoned work matches nothing and is dropped.

use cauce_json::{Json, Values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Entry, Header, Realtime, Transcriber, Voice};

/// How long the host lets the caller be quiet before it reports [`Signal::SpeechStopped`].
pub const QUIET_MS: u64 = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Start {
    pub header: Header,
    /// From the request that started the call. Undeclared ones are ignored.
    pub variables: Values,
    /// What flows remember about this caller.
    pub memory: Values,
    pub answered_by_machine: bool,
    /// The host's own, for an agent that names none.
    pub stt: Option<Transcriber>,
    pub tts: Option<Voice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Signal {
    SpeechStarted,
    /// A [`Signal::Transcribed`] follows each of these.
    SpeechStopped,
    /// Words that are certain, though the caller may go on.
    Words(String),
    /// A guess at words still being said.
    Guess(String),
    /// Everything said before one `SpeechStopped` has been reported.
    Transcribed,
    /// What the caller said could not be transcribed; `lasting` once reconnecting has failed.
    Deaf {
        lasting: bool,
    },
    Digit(char),
    Playing(u64),
    Played(u64),
    /// The answer to [`Order::Hush`]: what was heard of each utterance that it dropped.
    Hushed(Vec<(u64, String)>),
    /// The utterance's voice could not be reached. Those after it wait for a [`Order::Hush`].
    Mute(u64),
    /// The speech-to-speech model has finished the reply of an [`Order::Respond`].
    Responded {
        id: u64,
        text: String,
        calls: Vec<Invocation>,
        tokens: Tokens,
    },
    TransferFailed,
    Transferred,
    /// The subagents that the agent has now.
    Subagents(Vec<String>),
    /// The host is stopping and cannot wait any longer.
    Closing,
    HungUp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Order {
    /// `language` is absent when the call may be in several.
    Listen {
        stt: Transcriber,
        language: Option<String>,
    },
    /// Open a speech-to-speech session, which then listens and says everything.
    Converse {
        realtime: Realtime,
        language: Option<String>,
        instructions: String,
        tools: Json,
    },
    /// What to do should the engine fail.
    Rescue(Exit),
    Record,
    /// Silence this part of the recording, in which a sensitive value was said.
    Blank {
        from_ms: u64,
        to_ms: u64,
    },
    /// Connect to these voices ahead of need.
    Warm(Vec<Voice>),
    /// Utterances play in the order they were given.
    Say {
        id: u64,
        text: String,
        voice: Voice,
    },
    /// Have the speech-to-speech model reply, as utterance `id`.
    Respond {
        id: u64,
    },
    /// Add what it cannot hear to the speech-to-speech model's conversation.
    Tell(String),
    ToolResult {
        call: String,
        output: String,
    },
    Pause,
    Resume,
    /// Drop every utterance that has not played.
    Hush,
    Leave(Exit),
    Note(Entry),
    /// The record is complete.
    Close,
}

/// The end of the agent's part: a transfer if there is a number, otherwise a hang-up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Exit {
    pub number: Option<String>,
    /// For the line's own voice to say first, when ours cannot.
    pub announcement: Option<String>,
    /// For the line's own voice to say if nobody picks up.
    pub unanswered: String,
    pub locale: String,
}

/// A tool call of the speech-to-speech model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Invocation {
    pub id: String,
    pub name: String,
    pub arguments: Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

/// What a host must know of an agent before a call to it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub agent: String,
    pub numbers: Vec<String>,
    pub subagents: Vec<String>,
    pub answering_machine: MachineAction,
    pub webhook: Option<Webhook>,
}

/// What an outbound call does when a machine picks up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum MachineAction {
    /// No detection: whoever answers is spoken to.
    Off,
    #[default]
    HangUp,
    LeaveMessage,
}

/// Where each call's record is posted, signed as Standard Webhooks describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Webhook {
    pub url: String,
    /// A secret's marker, such as `{{secrets.CALLS_WEBHOOK}}`.
    pub secret: String,
}
