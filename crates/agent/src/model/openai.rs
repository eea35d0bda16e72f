//! The chat completions format, which Workers AI and Ollama speak too.

use base64::{Engine, engine::general_purpose::STANDARD};
use cauce_json::{Json, View, plain};
use cauce_locale::{Phrase, phrase};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{
    Assembler, ChatMessage, Completion, Feature, Model, Prompt, ToolUse, Usage, at, count,
    error_in, events::DONE, output_limit,
};
use crate::{Failure, Provider};

pub(super) fn body(model: &Model, prompt: &Prompt, streams: bool) -> Json {
    let on_workers = model.settings.provider == Provider::WorkersAi;
    let is_legacy = on_workers && model.name().contains("llama");
    // The luna models take tools only with no reasoning.
    let effort = model.effort(model.name().contains("luna"));
    let mut system = prompt.system.join("\n\n");
    let mut body = IndexMap::new();
    body.extend((!on_workers).then(|| ("model", json!(model.name()))));
    if let Some(schema) = &prompt.schema {
        let format = if !model.may_use(Feature::JsonSchema) {
            system =
                format!("{system}\n\nAnswer only with JSON that follows this schema: {schema}");
            json!({"type": "json_object"})
        } else if is_legacy {
            json!({"type": "json_schema", "json_schema": schema})
        } else {
            let named = json!({"name": "answer", "strict": true, "schema": schema});
            json!({"type": "json_schema", "json_schema": named})
        };
        body.insert("response_format", format);
    }
    let system = (!system.is_empty()).then(|| json!({"role": "system", "content": system}));
    body.insert(
        "messages",
        system.into_iter().chain(prompt.messages.iter().map(message)).collect(),
    );
    if !prompt.tools.is_empty() && !model.lacks_tools() {
        let tools = prompt.tools.iter().map(|tool| json!({"type": "function", "function": tool}));
        body.insert("tools", tools.collect());
    }
    let is_modern = !is_legacy && model.may_use(Feature::MaxCompletionTokens);
    let limit = if is_modern { "max_completion_tokens" } else { "max_tokens" };
    body.insert(limit, output_limit(prompt, effort).into());
    body.extend(effort.map(|effort| ("reasoning_effort", effort.into())));
    if streams {
        body.insert("stream", true.into());
        if !is_legacy && model.may_use(Feature::StreamUsage) {
            body.insert("stream_options", json!({"include_usage": true}));
        }
    }
    Json::of(&body)
}

fn message(message: &ChatMessage) -> Value {
    match message {
        ChatMessage::User(text) => json!({"role": "user", "content": text}),
        ChatMessage::Image { media_type, bytes } => {
            let url = format!("data:{media_type};base64,{}", STANDARD.encode(bytes));
            let part = if media_type == "application/pdf" {
                json!({"type": "file", "file": {"filename": "file.pdf", "file_data": url}})
            } else {
                json!({"type": "image_url", "image_url": {"url": url}})
            };
            json!({"role": "user", "content": [part]})
        }
        ChatMessage::Assistant(Completion { text, calls, .. }) if calls.is_empty() => {
            json!({"role": "assistant", "content": text})
        }
        ChatMessage::Assistant(Completion { text, calls, .. }) => {
            let call = |call: &ToolUse| {
                let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
                json!({"id": call.id, "type": "function", "function": function})
            };
            let calls: Value = calls.iter().map(call).collect();
            json!({"role": "assistant", "content": text, "tool_calls": calls})
        }
        ChatMessage::ToolResult { id, content, .. } => {
            json!({"role": "tool", "tool_call_id": id, "content": content})
        }
    }
}

#[derive(Default)]
pub(super) struct Choice {
    text: String,
    /// The id, name and arguments so far, by index.
    calls: IndexMap<usize, [String; 3]>,
    usage: Usage,
    is_whole: bool,
}

impl Assembler for Choice {
    fn take(&mut self, event: View, on_text: &mut dyn FnMut(&str)) -> Result<(), Failure> {
        if let Some(cause) = error_in(event) {
            return Err(Failure(Phrase::of(cause)));
        }
        let choice = at(event, "choices").items().next().unwrap_or(View::NULL);
        // Older models on Workers AI put `response` and `tool_calls` at the top.
        let message = choice.get("delta").or(choice.get("message")).unwrap_or(event);
        let reason = plain(at(choice, "finish_reason"));
        if matches!(&*reason, "length" | "content_filter") {
            return Err(Failure(phrase!(
                "the model stopped early: {reason}",
                "el modelo se detuvo antes de terminar: {reason}"
            )));
        }
        if !at(message, "refusal").is_empty() {
            return Err(Failure(phrase!(
                "the model refused to answer",
                "el modelo se negó a responder"
            )));
        }
        self.is_whole |= !reason.is_empty()
            || event.is_text(DONE)
            || choice.get("message").or(event.get("response")).is_some();

        let text = plain(message.get("content").unwrap_or(at(message, "response")));
        if !text.is_empty() {
            on_text(&text);
            self.text.push_str(&text);
        }
        for call in at(message, "tool_calls").items() {
            let index = count(call, "index").map_or(self.calls.len(), |index| index as usize);
            let function = call.get("function").unwrap_or(call);
            let [id, name, arguments] = self.calls.entry(index).or_default();
            for (known, part) in [(id, at(call, "id")), (name, at(function, "name"))] {
                if known.is_empty() {
                    *known = plain(part);
                }
            }
            arguments.push_str(&plain(at(function, "arguments")));
        }
        if let Some(input) = count(event, "usage.prompt_tokens") {
            let output = count(event, "usage.completion_tokens").unwrap_or(0);
            let cached = count(event, "usage.prompt_tokens_details.cached_tokens").unwrap_or(0);
            self.usage = Usage { input, output, cached };
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<Completion, Failure> {
        let Self { text, calls, usage, is_whole } = std::mem::take(self);
        if !is_whole {
            return Err(Failure(phrase!(
                "the model's answer was cut short",
                "la respuesta del modelo llegó cortada"
            )));
        }
        let calls = calls.into_iter().map(|(index, [id, name, arguments])| {
            ToolUse::new(if id.is_empty() { format!("call_{index}") } else { id }, name, arguments)
        });
        Ok(Completion { text, calls: calls.collect(), usage, thoughts: Vec::new() })
    }
}
