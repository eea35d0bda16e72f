//! What is said to a model and what it answers, in no provider's format.

use std::ops::AddAssign;

use cauce_json::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    /// Instructions. The first part is cached, so it should be the same on every turn.
    pub system: Vec<String>,
    pub messages: Vec<ChatMessage>,
    pub tools: Vec<ToolSpec>,
    /// A JSON Schema that the answer must follow.
    pub schema: Option<Json>,
    /// Not counting any thinking.
    pub max_tokens: u32,
}

impl Default for Prompt {
    fn default() -> Self {
        Self { system: vec![], messages: vec![], tools: vec![], schema: None, max_tokens: 1024 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChatMessage {
    User(String),
    /// From the user. An image, or a PDF that has no text.
    Image {
        media_type: String,
        bytes: Vec<u8>,
    },
    Assistant(Completion),
    ToolResult {
        id: String,
        content: String,
        failed: bool,
    },
}

impl ChatMessage {
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant(Completion { text: text.into(), ..Completion::default() })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Json,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completion {
    pub text: String,
    pub calls: Vec<ToolUse>,
    pub usage: Usage,
    /// Thinking blocks, which Anthropic wants back unchanged.
    pub thoughts: Vec<Json>,
}

impl Completion {
    /// The JSON object in the text, even inside the code fence that small models add.
    pub fn json(&self) -> Option<Json> {
        Json::parse(self.text.get(self.text.find('{')?..=self.text.rfind('}')?)?).ok()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolUse {
    pub id: String,
    pub name: String,
    /// An object, or the text that the model wrote if that was not JSON.
    pub arguments: Json,
}

impl ToolUse {
    pub(super) fn new(id: String, name: String, arguments: String) -> Self {
        let arguments = if arguments.trim().is_empty() { "{}".into() } else { arguments };
        Self { id, name, arguments: Json::parse_or_text(arguments) }
    }
}

/// Tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TokenUsage")]
pub struct Usage {
    /// The cached ones included.
    pub input: u32,
    pub output: u32,
    pub cached: u32,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.output = self.output.saturating_add(more.output);
        self.cached = self.cached.saturating_add(more.cached);
    }
}
