//! The engine for a host that cannot be called back: events go in, and effects come out.
//!
//! An [`Executor`] runs ordinary `async` code. Each call on its [`EffectHost`] becomes an
//! [`Effect`] with an id, and waits for the [`Event`]s that carry that id.

mod executor;
mod host;

use cauce_json::Json;
use cauce_locale::Phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use executor::{Executor, TaskId};
pub use host::EffectHost;

use crate::{Bytes, File, Headers, Request};

/// Something for the host to do. Several may be under way at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    pub id: u32,
    #[serde(flatten)]
    pub task: Task,
}

/// Users' JSON travels as text here, so that no host's parser rounds its numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[schemars(rename = "EffectTask")]
pub enum Task {
    /// The first event has the `status` and `headers`; any may have part of the `body`.
    Request(Request),
    Sleep {
        milliseconds: u32,
    },
    /// Store the entry durably, unless the key has one: then answer with that one as the `body`.
    Record {
        key: String,
        entry: String,
    },
    Amend {
        key: String,
        entry: String,
    },
    /// Answered with the list of rows.
    LookUp {
        dataset: String,
        params: String,
    },
    /// Answered with `{text, codes}`.
    Decode {
        file: File,
    },
    /// Answered with the bytes as the `body`.
    LoadFile {
        file: File,
    },
    /// Answered with the stored file.
    SaveFile {
        media_type: String,
        name: Option<String>,
        body: Bytes,
    },
    /// Answered with the flow file of that version.
    Flow {
        flow: String,
        version: u32,
    },
    /// Answered as a request is.
    RunAi {
        model: String,
        input: String,
    },
    /// `call` is a tool call for the server, and the answer is the server's.
    CallTool {
        call: String,
    },
    /// The effect with this id is no longer wanted. It takes no answer.
    Cancel,
}

/// News of an effect. An event for an effect that is over or cancelled is ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "EffectEvent")]
pub struct Event {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: EventKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headers: Headers,
    /// Bytes, or the text of an answer in JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Bytes>,
    /// An answer in JSON, in place of its text in `body`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Phrase>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    Chunk,
    #[default]
    Done,
    Failed,
}

impl Event {
    pub fn done(id: u32) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn chunk(id: u32, body: impl Into<Vec<u8>>) -> Self {
        Self { kind: EventKind::Chunk, ..Self::done(id) }.with_body(body)
    }

    pub fn failed(id: u32, cause: impl std::fmt::Display) -> Self {
        Self { kind: EventKind::Failed, error: Some(Phrase::of(cause)), ..Self::done(id) }
    }

    pub fn with_body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(Bytes(body.into())), ..self }
    }

    pub fn with_status(self, status: u16) -> Self {
        Self { status: Some(status), ..self }
    }
}
