//! Anthropic's messages format.

use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_json::{Json, Kind, Values, View, plain};
use cauce_locale::{Phrase, phrase};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    Assembler, ChatMessage, Completion, Feature, Model, Prompt, ToolUse, Usage, at, count,
    error_in, output_limit,
};
use crate::Failure;

pub(super) const VERSION: &str = "2026-10-21";

#[derive(Serialize)]
struct Message {
    role: &'static str,
    content: Vec<Json>,
}

pub(super) fn body(model: &Model, prompt: &Prompt, streams: bool) -> Json {
    // Haiku 5 thinks unless told not to, and other models refuse to be told.
    let effort = model.effort(model.name().contains("haiku-5"));
    let mut body = Values::new();
    let mut set = |name: &str, value: Value| body.insert(name.into(), Json::of(&value));
    set("model", model.name().into());
    set("max_tokens", output_limit(prompt, effort).into());
    let mut system: Vec<_> =
        prompt.system.iter().filter(|part| !part.trim().is_empty()).cloned().collect();
    let mut output = Map::new();
    match &prompt.schema {
        Some(schema) if model.may_use(Feature::JsonSchema) => {
            output.insert("format".into(), json!({"type": "json_schema", "schema": schema}));
        }
        Some(schema) => {
            system.push(format!("Answer only with JSON that follows this schema: {schema}"))
        }
        None => {}
    }
    if let Some((stable, rest)) = system.split_first() {
        let stable =
            json!({"type": "text", "text": stable, "cache_control": {"type": "ephemeral"}});
        let rest = rest.iter().map(|text| json!({"type": "text", "text": text}));
        set("system", [stable].into_iter().chain(rest).collect());
    }
    if let Some(effort) = effort {
        output.insert("effort".into(), if effort == "none" { "low" } else { effort }.into());
    }
    if effort == Some("none") {
        set("thinking", json!({"type": "disabled"}));
    }
    if !output.is_empty() {
        set("output_config", output.into());
    }
    if !prompt.tools.is_empty() {
        let tools = prompt.tools.iter().map(|tool| {
            json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
        });
        set("tools", tools.collect());
    }
    if streams {
        set("stream", true.into());
    }
    body.insert("messages".into(), Json::of(&messages(&prompt.messages)));
    Json::of(&body)
}

/// Roles alternate, and the user has the first and last word.
fn messages(chat: &[ChatMessage]) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for entry in chat {
        let role = if matches!(entry, ChatMessage::Assistant(_)) { "assistant" } else { "user" };
        let content = blocks(entry);
        match messages.last_mut() {
            _ if content.is_empty() => {}
            Some(last) if last.role == role => last.content.extend(content),
            _ => messages.push(Message { role, content }),
        }
    }
    let silence = || Message { role: "user", content: text_block("…").into_iter().collect() };
    if messages.first().is_none_or(|first| first.role != "user") {
        messages.insert(0, silence());
    }
    if messages.last().is_some_and(|last| last.role != "user") {
        messages.push(silence());
    }
    messages
}

fn text_block(text: &str) -> Option<Json> {
    (!text.trim().is_empty()).then(|| Json::of(&json!({"type": "text", "text": text})))
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "tool_use")]
struct UseBlock<'a> {
    id: &'a str,
    name: &'a str,
    input: Json,
}

fn blocks(message: &ChatMessage) -> Vec<Json> {
    match message {
        ChatMessage::User(text) => text_block(text).into_iter().collect(),
        ChatMessage::Image { media_type, bytes } => {
            let kind = if media_type == "application/pdf" { "document" } else { "image" };
            let data = STANDARD.encode(bytes);
            let source = json!({"type": "base64", "media_type": media_type, "data": data});
            vec![Json::of(&json!({"type": kind, "source": source}))]
        }
        ChatMessage::Assistant(Completion { text, calls, thoughts, .. }) => {
            let calls = calls.iter().map(|ToolUse { id, name, arguments }| {
                let is_object = arguments.view().kind() == Kind::Object;
                let input = if is_object { arguments.clone() } else { Json::of(&Values::new()) };
                Json::of(&UseBlock { id, name, input })
            });
            thoughts.iter().cloned().chain(text_block(text)).chain(calls).collect()
        }
        ChatMessage::ToolResult { id, content, failed } => {
            let result = json!({"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed});
            vec![Json::of(&result)]
        }
    }
}

#[derive(Default)]
pub(super) struct Blocks {
    blocks: Vec<Block>,
    usage: Usage,
    is_whole: bool,
}

#[derive(Default)]
struct Block {
    start: Json,
    /// Its text, thinking or arguments so far.
    content: String,
    signature: String,
}

impl Blocks {
    fn open(&mut self, start: View, on_text: &mut dyn FnMut(&str)) {
        self.blocks.push(Block { start: start.to_json(), ..Block::default() });
        self.extend(start, on_text);
    }

    fn extend(&mut self, part: View, on_text: &mut dyn FnMut(&str)) {
        let Some(block) = self.blocks.last_mut() else { return };
        let [text, thinking, json, signature] =
            ["text", "thinking", "partial_json", "signature"].map(|name| plain(at(part, name)));
        if !text.is_empty() {
            on_text(&text);
        }
        block.content.extend([text, thinking, json]);
        block.signature.push_str(&signature);
    }

    fn note(&mut self, ending: View, usage: View) -> Result<(), Failure> {
        if let Some(fresh) = count(usage, "input_tokens") {
            let [cached, stored] = ["cache_read_input_tokens", "cache_creation_input_tokens"]
                .map(|name| count(usage, name).unwrap_or(0));
            let input = fresh.saturating_add(cached).saturating_add(stored);
            self.usage = Usage { input, cached, ..self.usage };
        }
        self.usage.output = count(usage, "output_tokens").unwrap_or(self.usage.output);
        match &*plain(at(ending, "stop_reason")) {
            "" => {}
            "end_turn" | "tool_use" | "stop_sequence" => self.is_whole = true,
            reason => {
                return Err(Failure(phrase!(
                    "the model stopped early: {reason}",
                    "el modelo se detuvo antes de terminar: {reason}"
                )));
            }
        }
        Ok(())
    }
}

impl Assembler for Blocks {
    fn take(&mut self, event: View, on_text: &mut dyn FnMut(&str)) -> Result<(), Failure> {
        match &*plain(at(event, "type")) {
            "error" => return Err(Failure(Phrase::of(error_in(event).unwrap_or_default()))),
            "message" => {
                self.note(event, at(event, "usage"))?;
                at(event, "content").items().for_each(|block| self.open(block, on_text));
            }
            "message_start" => self.note(View::NULL, at(event, "message.usage"))?,
            "content_block_start" => self.open(at(event, "content_block"), on_text),
            "content_block_delta" => self.extend(at(event, "delta"), on_text),
            "message_delta" => self.note(at(event, "delta"), at(event, "usage"))?,
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<Completion, Failure> {
        if !self.is_whole {
            return Err(Failure(phrase!(
                "the model's answer was cut short",
                "la respuesta del modelo llegó cortada"
            )));
        }
        let mut completion = Completion { usage: self.usage, ..Completion::default() };
        for Block { start, content, signature } in self.blocks.drain(..) {
            let field = |name| plain(at(start.view(), name));
            match &*field("type") {
                "text" => completion.text.push_str(&content),
                "tool_use" => {
                    let arguments = if content.is_empty() { field("input") } else { content };
                    completion.calls.push(ToolUse::new(field("id"), field("name"), arguments));
                }
                "thinking" => {
                    let block =
                        json!({"type": "thinking", "thinking": content, "signature": signature});
                    completion.thoughts.push(Json::of(&block));
                }
                "redacted_thinking" => completion.thoughts.push(start),
                _ => {}
            }
        }
        Ok(completion)
    }
}
