//! Stand-ins for the model APIs that refuse what the real ones are documented to refuse.

use cauce_agent::Request;
use serde_json::{Value, json};

use crate::host::{Served, body_of, json, text};

pub const KEY: &str = "sk-model-key-0123456789";

/// What the pretended model answers: some text, and calls as a name and its arguments' JSON.
#[derive(Clone, Default)]
pub struct Says {
    pub text: String,
    pub calls: Vec<(String, String)>,
}

pub fn says(text: impl ToString) -> Says {
    Says { text: text.to_string(), calls: vec![] }
}

pub fn calls(tool: &str, arguments: impl ToString) -> Says {
    Says { text: String::new(), calls: vec![(tool.into(), arguments.to_string())] }
}

type Verdict = Result<(), String>;

fn demand(holds: bool, complaint: &str) -> Verdict {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

fn only(object: &Value, allowed: &str) -> Verdict {
    object.as_object().unwrap().iter().try_for_each(|(name, value)| {
        let is_known = allowed.split(' ').any(|known| known == name);
        demand(is_known && !value.is_null(), &format!("Unsupported parameter: {name}"))
    })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The subset of JSON Schema that both providers' structured output takes.
fn strict_schema(schema: &Value) -> Verdict {
    only(schema, "type properties required additionalProperties items enum description")?;
    if let Some(properties) = schema["properties"].as_object() {
        demand(schema["additionalProperties"] == false, "additionalProperties must be false")?;
        demand(items(&schema["required"]).len() == properties.len(), "all must be required")?;
        properties.values().try_for_each(strict_schema)?;
    }
    schema.get("items").map_or(Ok(()), strict_schema)
}

fn tool_name(name: &Value) -> Verdict {
    let name = name.as_str().unwrap();
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    demand(plain && name.len() <= 64, "invalid tool name")
}

/// Events with CRLF line ends and a comment, split at every byte.
fn event_stream(events: Vec<String>) -> Served {
    let lines: String = events.iter().map(|data| format!(": hi\r\ndata: {data}\r\n\r\n")).collect();
    let chunks = lines.bytes().map(|byte| vec![byte]).collect();
    Served::Answer { status: 200, headers: vec![], chunks }
        .with("content-type", "text/event-stream")
}

fn pieces(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(5).map(String::from_iter).collect()
}

fn check_chat(body: &Value) -> Verdict {
    only(
        body,
        "model messages tools response_format max_completion_tokens reasoning_effort stream stream_options",
    )?;
    let is_luna = body["model"].as_str().is_some_and(|model| model.contains("luna"));
    demand(!is_luna || body["tools"].is_null() || body["reasoning_effort"] == "none", "no tools")?;
    demand(body["stream_options"].is_null() || body["stream"] == true, "stream_options")?;
    demand(body["tools"] != json!([]), "empty tools")?;
    items(&body["tools"]).iter().try_for_each(|tool| tool_name(&tool["function"]["name"]))?;
    if let Some(format) = body["response_format"].get("json_schema") {
        demand(format["strict"] == true && format["schema"]["type"] == "object", "bad format")?;
        strict_schema(&format["schema"])?;
    }
    let mut unanswered = Vec::new();
    for message in items(&body["messages"]) {
        only(message, "role content tool_calls tool_call_id")?;
        if message["role"] == "tool" {
            demand(unanswered.contains(&&message["tool_call_id"]), "a result with no call")?;
            unanswered.retain(|id| **id != message["tool_call_id"]);
        } else {
            demand(unanswered.is_empty(), "a call with no result")?;
            let calls = items(&message["tool_calls"]);
            demand(
                calls.iter().all(|call| call["function"]["arguments"].is_string()),
                "arguments",
            )?;
            unanswered.extend(calls.iter().map(|call| &call["id"]));
        }
    }
    demand(unanswered.is_empty(), "a call with no result")
}

fn chat_completion(says: &Says) -> Value {
    let mut message = json!({"role": "assistant", "content": says.text, "refusal": null});
    for (index, (name, arguments)) in says.calls.iter().enumerate() {
        let function = json!({"name": name, "arguments": arguments});
        let call = json!({"id": format!("id{index}"), "type": "function", "function": function});
        message["tool_calls"] = [items(&message["tool_calls"]), &[call]].concat().into();
    }
    let reason = if says.calls.is_empty() { "stop" } else { "tool_calls" };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 64}});
    json!({"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage})
}

fn chat_chunks(says: &Says) -> Served {
    let mut deltas = vec![json!({"role": "assistant", "content": null})];
    deltas.extend(pieces(&says.text).iter().map(|piece| json!({"content": piece})));
    for (index, (name, arguments)) in says.calls.iter().enumerate() {
        let first = json!({"index": index, "id": format!("id{index}"), "function": {"name": name}});
        let rest = pieces(arguments).into_iter();
        let rest = rest.map(|piece| json!({"index": index, "function": {"arguments": piece}}));
        deltas.extend([first].into_iter().chain(rest).map(|call| json!({"tool_calls": [call]})));
    }
    let whole = chat_completion(says);
    let chunks =
        deltas.iter().map(|delta| json!({"choices": [{"delta": delta, "finish_reason": null}]}));
    let ending = [
        json!({"choices": [{"delta": {}, "finish_reason": whole["choices"][0]["finish_reason"]}]}),
        json!({"choices": [], "usage": whole["usage"]}),
    ];
    event_stream(
        chunks.chain(ending).map(|chunk| chunk.to_string()).chain(["[DONE]".into()]).collect(),
    )
}

fn bearer(request: &Request) -> Verdict {
    demand(request.header("authorization") == Some(&format!("Bearer {KEY}")), "bad key")?;
    demand(request.header("content-type") == Some("application/json"), "not JSON")
}

pub fn parsed(request: &Request) -> Value {
    serde_json::from_str(&body_of(request)).unwrap()
}

pub fn openai(request: &Request, says: &Says) -> Served {
    let body = parsed(request);
    let verdict = demand(request.url.ends_with("/v1/chat/completions"), "no such path")
        .and(bearer(request))
        .and(demand(body["model"].is_string(), "model is required"))
        .and(check_chat(&body));
    match verdict {
        Err(message) => {
            json(400, json!({"error": {"message": message, "type": "invalid_request_error"}}))
        }
        Ok(()) if body["stream"] == true => chat_chunks(says),
        Ok(()) => json(200, chat_completion(says)),
    }
}

/// Over HTTP or on the binding.
pub fn workers_ai(request: &Request, says: &Says) -> Served {
    let (body, on_binding) = (parsed(request), request.url.starts_with("binding:@cf/"));
    let over_http = demand(request.url.contains("/ai/run/@cf/"), "no route").and(bearer(request));
    match (if on_binding { Ok(()) } else { over_http }).and(check_chat(&body)) {
        Err(message) => {
            json(400, json!({"success": false, "errors": [{"code": 5006, "message": message}]}))
        }
        Ok(()) if body["stream"] == true => chat_chunks(says),
        Ok(()) if on_binding => text(200, chat_completion(says).to_string()),
        Ok(()) => {
            json(200, json!({"success": true, "errors": [], "result": chat_completion(says)}))
        }
    }
}

fn check_messages(request: &Request, body: &Value) -> Verdict {
    demand(request.url == "https://api.anthropic.com/v1/messages", "not found")?;
    demand(request.header("x-api-key") == Some(KEY), "invalid x-api-key")?;
    demand(request.header("anthropic-version") == Some("2026-10-21"), "anthropic-version")?;
    only(body, "model max_tokens messages system tools output_config thinking stream")?;
    demand(body["max_tokens"].is_u64(), "max_tokens is required")?;
    let is_haiku = body["model"] == "claude-haiku-5-5";
    demand(is_haiku || body["thinking"]["type"] != "disabled", "thinking cannot be disabled")?;
    demand(body.to_string().matches("cache_control").count() <= 4, "too many cached blocks")?;
    if let Some(format) = body["output_config"].get("format") {
        strict_schema(&format["schema"])?;
    }
    for tool in items(&body["tools"]) {
        only(tool, "name description input_schema").and(tool_name(&tool["name"]))?;
    }
    let messages = items(&body["messages"]);
    demand(messages.len() % 2 == 1, "must end on a user turn")?;
    let mut unanswered = Vec::new();
    for (position, message) in messages.iter().enumerate() {
        demand(message["role"] == ["user", "assistant"][position % 2], "roles must alternate")?;
        let blocks = items(&message["content"]);
        let ids = |kind: &str, field: &str| -> Vec<Value> {
            blocks
                .iter()
                .filter(|block| block["type"] == kind)
                .map(|block| block[field].clone())
                .collect()
        };
        demand(ids("tool_result", "tool_use_id") == unanswered, "results must follow their calls")?;
        demand(!ids("text", "text").contains(&json!("")), "text blocks must not be empty")?;
        demand(ids("tool_use", "input").iter().all(Value::is_object), "input must be an object")?;
        unanswered = ids("tool_use", "id");
        let has_thought = ids("thinking", "signature") == ["signed"];
        demand(unanswered.is_empty() || is_haiku || has_thought, "thinking must be returned")?;
    }
    Ok(())
}

pub fn anthropic(request: &Request, says: &Says) -> Served {
    let body = parsed(request);
    if let Err(message) = check_messages(request, &body) {
        let error = json!({"type": "invalid_request_error", "message": message});
        return json(400, json!({"type": "error", "error": error}));
    }
    // Each block whole (as text, to keep long numbers), its start, and its deltas.
    let mut blocks = Vec::new();
    if body["thinking"].is_null() {
        let whole = json!({"type": "thinking", "thinking": "Hm.", "signature": "signed"});
        let deltas = vec![
            json!({"type": "thinking_delta", "thinking": "Hm."}),
            json!({"type": "signature_delta", "signature": "signed"}),
        ];
        blocks.push((whole.to_string(), json!({"type": "thinking", "thinking": ""}), deltas));
    }
    let deltas =
        pieces(&says.text).iter().map(|text| json!({"type": "text_delta", "text": text})).collect();
    let whole = json!({"type": "text", "text": says.text});
    blocks.push((whole.to_string(), json!({"type": "text", "text": ""}), deltas));
    for (index, (name, arguments)) in says.calls.iter().enumerate() {
        let start =
            json!({"type": "tool_use", "id": format!("id{index}"), "name": name, "input": {}});
        let delta = |piece| json!({"type": "input_json_delta", "partial_json": piece});
        let deltas = pieces(arguments).into_iter().map(delta).collect();
        blocks.push((start.to_string().replace("{}", arguments), start, deltas));
    }
    let reason = if says.calls.is_empty() { "end_turn" } else { "tool_use" };
    let usage = json!({"input_tokens": 30, "cache_read_input_tokens": 64, "cache_creation_input_tokens": 6, "output_tokens": 20});
    if body["stream"] != true {
        let content = blocks.iter().map(|(whole, ..)| &**whole).collect::<Vec<_>>().join(",");
        let message =
            json!({"type": "message", "content": [], "stop_reason": reason, "usage": usage});
        return text(200, message.to_string().replace("[]", &format!("[{content}]")));
    }
    let mut events = vec![json!({"type": "message_start", "message": {"usage": usage}})];
    for (index, (_, start, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.extend(
            deltas.iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.extend([
            json!({"type": "ping"}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 20}}));
    events.push(json!({"type": "message_stop"}));
    event_stream(events.iter().map(Value::to_string).collect())
}
