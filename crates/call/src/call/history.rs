//! The call as the model sees it: whatever node it is, it gets all that the caller heard.

use cauce_agent::{ChatMessage, Completion, ToolUse};
use cauce_json::Json;

/// The oldest items of a very long call are left out of requests.
const MAX_ITEMS: usize = 400;

#[derive(Default)]
pub struct History(Vec<Item>);

enum Item {
    /// With the number in it, as digits however it was dictated.
    Caller(String, String),
    Agent {
        id: u64,
        text: String,
    },
    Tools {
        results: Vec<ToolResult>,
        thoughts: Vec<Json>,
    },
    Note(String),
}

pub struct ToolResult {
    pub call: ToolUse,
    pub outcome: Result<String, String>,
}

impl ToolResult {
    pub fn text(&self) -> &str {
        self.outcome.as_ref().unwrap_or_else(|cause| cause)
    }
}

impl History {
    pub fn caller(&mut self, text: &str, dictated: String) {
        self.0.push(Item::Caller(text.into(), dictated));
    }

    pub fn agent(&mut self, id: u64, text: &str) {
        self.0.push(Item::Agent { id, text: text.into() });
    }

    pub fn tools(&mut self, results: Vec<ToolResult>, thoughts: Vec<Json>) {
        self.0.extend((!results.is_empty()).then_some(Item::Tools { results, thoughts }));
    }

    pub fn note(&mut self, text: &str) {
        self.0.push(Item::Note(format!("[{text}]")));
    }

    pub fn cut(&mut self, line: u64, heard: &str) {
        for item in self.0.iter_mut().rev() {
            if let Item::Agent { id, text } = item
                && *id == line
            {
                return heard.clone_into(text);
            }
        }
    }

    /// A model's thinking is signed for that model alone.
    pub fn forget_thoughts(&mut self) {
        for item in &mut self.0 {
            if let Item::Tools { thoughts, .. } = item {
                thoughts.clear();
            }
        }
    }

    /// The sentences of the agent's last turn, latest first.
    pub fn last_question(&self) -> String {
        let items = self.0.iter().rev().skip_while(|item| matches!(item, Item::Caller(..)));
        let said = items.map_while(|item| match item {
            Item::Caller(..) => None,
            Item::Agent { text, .. } => Some(&**text),
            Item::Tools { .. } | Item::Note(_) => Some(""),
        });
        said.collect::<Vec<_>>().join(" ")
    }

    pub fn has_caller(&self) -> bool {
        self.0.iter().any(|item| matches!(item, Item::Caller(..)))
    }

    /// Whether these digits are part of a number that the caller gave.
    pub fn was_dictated(&self, digits: &str) -> bool {
        self.0.iter().any(|item| matches!(item, Item::Caller(_, number) if number.contains(digits)))
    }

    /// All that was said or looked up.
    pub fn texts(&self) -> Vec<&str> {
        let mut texts = Vec::new();
        for item in &self.0 {
            match item {
                Item::Caller(text, dictated) => texts.extend([&**text, dictated]),
                Item::Agent { text, .. } | Item::Note(text) => texts.push(text),
                Item::Tools { results, .. } => {
                    texts.extend(results.iter().flat_map(|result| result.outcome.as_deref()));
                }
            }
        }
        texts
    }

    pub fn transcript(&self) -> String {
        let line = |item: &Item| match item {
            Item::Caller(text, _) => Some(format!("Caller: {text}\n")),
            Item::Agent { text, .. } if !text.is_empty() => Some(format!("Agent: {text}\n")),
            _ => None,
        };
        self.0.iter().filter_map(line).collect()
    }

    pub fn messages(&self) -> Vec<ChatMessage> {
        let (mut messages, mut spoken) = (Vec::new(), Vec::new());
        for item in self.0.iter().skip(self.0.len().saturating_sub(MAX_ITEMS)) {
            match item {
                Item::Agent { text, .. } => spoken.extend((!text.is_empty()).then_some(&**text)),
                Item::Caller(text, _) | Item::Note(text) => {
                    let said = std::mem::take(&mut spoken).join(" ");
                    messages.extend((!said.is_empty()).then(|| ChatMessage::assistant(said)));
                    messages.push(ChatMessage::User(text.clone()));
                }
                Item::Tools { results, thoughts } => {
                    messages.push(ChatMessage::Assistant(Completion {
                        text: std::mem::take(&mut spoken).join(" "),
                        calls: results.iter().map(|result| result.call.clone()).collect(),
                        thoughts: thoughts.clone(),
                        ..Completion::default()
                    }));
                    messages.extend(results.iter().map(|result| ChatMessage::ToolResult {
                        id: result.call.id.clone(),
                        content: result.text().into(),
                        failed: result.outcome.is_err(),
                    }));
                }
            }
        }
        if !spoken.is_empty() {
            messages.push(ChatMessage::assistant(spoken.join(" ")));
            let nudge = "[Go on, and answer what the caller last said. Do not greet them again.]";
            messages.push(ChatMessage::User(nudge.into()));
        }
        messages
    }
}
