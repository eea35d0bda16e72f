//! Calling a workspace's tools.

mod auth;
mod endpoint;
mod exchange;
mod journal;
mod spec;

use std::{
    borrow::Cow,
    sync::{Mutex, PoisonError},
};

use cauce_json::{Json, is_default};
use cauce_locale::{Phrase, phrase};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use endpoint::Endpoint;
pub use spec::model_name;

use crate::{Failure, Host, Network, Secrets, SetupError, Tool, ToolKind, redact::Redactor};

const MAX_CREDENTIALS_KEPT: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ToolCall {
    pub tool: String,
    #[serde(default)]
    pub params: Json,
    /// Names a write in the conversation's journal. A write is sent once for each key.
    #[serde(default)]
    pub key: String,
    /// Whom it is for, so that two customers' writes never share an `Idempotency-Key`.
    #[serde(default)]
    pub customer: String,
    /// Whether a successful response is a file to keep.
    #[serde(default, skip_serializing_if = "is_default")]
    pub save_as_file: bool,
}

/// What a tool answered, with no secret left in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolAnswer {
    /// Absent if there was no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// The response's JSON, or else its text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Json>,
    /// Why there was no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Phrase>,
    /// The request never left, so it changed nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refused: bool,
}

impl ToolAnswer {
    pub fn is_success(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    pub fn failed(cause: impl std::error::Error) -> Self {
        Self { error: Some(Phrase::of(cause)), ..Self::default() }
    }
}

/// A workspace's tools, ready to call.
pub struct Toolbox {
    tools: IndexMap<String, Ready>,
    pub(crate) secrets: Secrets,
    redactor: Redactor,
    /// The latest tokens and the like, which any tool may echo, even once they are replaced.
    credentials: Mutex<IndexSet<String>>,
    pub(crate) network: Network,
    remote: bool,
}

struct Ready {
    file: Tool,
    endpoint: Option<Endpoint>,
}

impl Toolbox {
    pub fn new(
        tools: IndexMap<String, Tool>,
        secrets: Secrets,
        network: Network,
    ) -> Result<Self, SetupError> {
        let ready = |(name, file): (String, Tool)| {
            let is_http = file.kind == ToolKind::Http;
            let endpoint =
                file.check().and_then(|()| is_http.then(|| Endpoint::new(&file)).transpose());
            let endpoint = endpoint
                .map_err(|error| error.within(phrase!("tool `{name}`", "herramienta `{name}`")))?;
            Ok((name, Ready { file, endpoint }))
        };
        let tools = tools.into_iter().map(ready).collect::<Result<_, SetupError>>()?;
        let redactor = Redactor::of_secrets(secrets.values());
        Ok(Self { tools, secrets, redactor, credentials: Mutex::default(), network, remote: false })
    }

    /// The same tools, called by the host's server, which keeps their secrets.
    pub(crate) fn remote(self, remote: bool) -> Self {
        Self { remote, ..self }
    }

    pub fn get(&self, name: &str) -> Option<&Tool> {
        self.tools.get(name).map(|ready| &ready.file)
    }

    pub fn writes(&self, name: &str) -> bool {
        self.get(name).is_some_and(Tool::writes)
    }

    pub async fn call(&self, host: &dyn Host, call: &ToolCall) -> ToolAnswer {
        let answer = self.attempt(host, call).await;
        answer.unwrap_or_else(|failure| ToolAnswer {
            refused: !self.remote,
            ..ToolAnswer::failed(self.redactor().phrase(&failure.0))
        })
    }

    fn remember(&self, credential: String) {
        let mut known = self.credentials.lock().unwrap_or_else(PoisonError::into_inner);
        known.shift_remove(&credential);
        known.shift_insert(0, credential);
        known.truncate(MAX_CREDENTIALS_KEPT);
    }

    fn redactor(&self) -> Cow<'_, Redactor> {
        let known = self.credentials.lock().unwrap_or_else(PoisonError::into_inner);
        match known.is_empty() {
            true => Cow::Borrowed(&self.redactor),
            false => Cow::Owned(self.redactor.clone().and(known.iter().map(String::as_str))),
        }
    }

    async fn attempt(&self, host: &dyn Host, call: &ToolCall) -> Result<ToolAnswer, Failure> {
        if self.remote {
            return host.call_tool(call).await;
        }
        let unknown = || {
            Failure(phrase!("there is no tool `{}`", "no existe la herramienta `{}`", call.tool))
        };
        let Ready { file, endpoint } = self.tools.get(&call.tool).ok_or_else(unknown)?;
        if let Some(endpoint) = endpoint {
            return exchange::call(self, host, endpoint, call).await;
        }
        let rows = host.look_up(file.dataset.as_deref().unwrap_or_default(), &call.params).await?;
        Ok(ToolAnswer { status: Some(200), body: Some(rows), ..ToolAnswer::default() })
    }
}
