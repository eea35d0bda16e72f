use cauce_agent::{ChatMessage, Model, Network, Prompt, Request, ToolSpec, Usage};
use cauce_json::{Json, read_file};
use serde_json::{Value, json};

use crate::{
    host::{Scripted, Served, body_of, finish, json, text},
    providers::{KEY, Says, anthropic, calls, openai, parsed, says, workers_ai},
};

type Mock = fn(&Request, &Says) -> Served;

const CLOUDFLARE: &str = "https://api.cloudflare.com/client/v4/accounts/1/ai";

fn model(mut settings: Value) -> Model {
    settings["apiKey"] = "{{secrets.KEY}}".into();
    let settings = read_file(&settings.to_string()).unwrap();
    Model::new(&settings, &[("KEY", KEY)].into_iter().collect(), &Network::default()).unwrap()
}

fn luna() -> Model {
    model(json!({"provider": "openai", "name": "gpt-6-luna"}))
}

fn every_provider() -> [(Model, Mock); 5] {
    let gemma = "@cf/google/gemma-4-26b-a4b-it";
    [
        (luna(), openai),
        (model(json!({"provider": "anthropic", "name": "claude-haiku-5-5"})), anthropic),
        (
            model(
                json!({"provider": "anthropic", "name": "claude-sonnet-5-6", "baseUrl": "https://api.anthropic.com/v1/"}),
            ),
            anthropic,
        ),
        (model(json!({"provider": "workers-ai", "name": gemma})), workers_ai),
        (
            model(json!({"provider": "workers-ai", "name": gemma, "baseUrl": CLOUDFLARE})),
            workers_ai,
        ),
    ]
}

fn serving(mock: Mock, says: Says) -> Scripted {
    let host = Scripted::new();
    host.serve("", move |request| mock(request, &says));
    host
}

fn hello() -> Prompt {
    let system = vec!["Be brief.".into(), "Today is Wednesday.".into()];
    Prompt { system, messages: vec![ChatMessage::User("hola".into())], ..Prompt::default() }
}

fn structured() -> Prompt {
    let schema = json!({"type": "object", "properties": {"a": {"type": "string"}},
        "required": ["a"], "additionalProperties": false});
    Prompt { schema: Some(Json::of(&schema)), ..hello() }
}

#[test]
fn structured_output_and_usage() {
    for (model, mock) in every_provider() {
        let host = serving(mock, says(r#"{"a": "ñ"}"#));
        let answer = finish(model.complete(&host, &structured())).unwrap();
        assert_eq!(answer.json().unwrap().to_string(), r#"{"a":"ñ"}"#);
        assert_eq!(answer.usage, Usage { input: 100, output: 20, cached: 64 });
        let [sent] = &host.sent("")[..] else { panic!("{} was refused", model.name()) };
        assert!(body_of(sent).contains("json_schema"));
    }
}

#[test]
fn a_tool_round_trip_is_the_same_streamed_or_whole() {
    let arguments = r#"{"id":12345678901234567890123}"#;
    let mut script = calls("find", arguments);
    script.text = "Un momento, ñandú 😀.".into();
    script.calls.push(("find".into(), "{}".into()));
    for (model, mock) in every_provider() {
        let host = serving(mock, script.clone());
        let parameters = Json::of(&json!({"type": "object"}));
        let tool = ToolSpec { name: "find".into(), description: "Finds.".into(), parameters };
        let mut prompt = Prompt { tools: vec![tool], ..hello() };
        prompt.messages.insert(0, ChatMessage::assistant("Buen día."));

        let whole = finish(model.complete(&host, &prompt)).unwrap();
        let mut heard = Vec::new();
        let streamed =
            finish(model.stream(&host, &prompt, &mut |text| heard.push(text.to_owned())));
        assert_eq!(streamed.unwrap(), whole);
        assert_eq!((heard.len(), heard.concat()), (4, script.text.clone()));
        assert_eq!(whole.calls[0].arguments.to_string(), arguments);

        prompt.messages.push(ChatMessage::Assistant(whole.clone()));
        let result = |id| ChatMessage::ToolResult { id, content: "[]".into(), failed: false };
        prompt.messages.extend(whole.calls.into_iter().map(|call| result(call.id)));
        finish(model.complete(&host, &prompt)).unwrap();
        let [.., _, _, last] = &host.sent("")[..] else { panic!("three requests") };
        assert!(body_of(last).contains("12345678901234567890123"));
    }
}

#[test]
fn images_and_caching() {
    for (model, mock) in every_provider() {
        let host = serving(mock, says("DNI"));
        let mut prompt = hello();
        prompt
            .messages
            .push(ChatMessage::Image { media_type: "image/png".into(), bytes: vec![1, 2, 3] });
        finish(model.complete(&host, &prompt)).unwrap();
        let body = parsed(&host.sent("")[0]);
        if model.name().starts_with("claude") {
            assert_eq!(body["messages"][0]["content"][1]["source"]["data"], "AQID");
            assert_eq!(body["system"][0]["cache_control"]["type"], "ephemeral");
        } else {
            assert_eq!(
                body["messages"][2]["content"][0]["image_url"]["url"],
                "data:image/png;base64,AQID"
            );
        }
    }
}

#[test]
fn older_workers_ai_models() {
    let llama = model(
        json!({"provider": "workers-ai", "name": "@cf/meta/llama-3.3-70b-instruct-fp8-fast"}),
    );
    let host = Scripted::new();
    let call = json!({"name": "find", "arguments": {"id": 1}});
    host.script("binding:", [json(200, json!({"response": {"a": "b"}, "tool_calls": [call]}))]);
    let answer = finish(llama.complete(&host, &structured())).unwrap();
    assert_eq!((&*answer.text, &*answer.calls[0].name), (r#"{"a":"b"}"#, "find"));
    let body = parsed(&host.sent("")[0]);
    assert!(
        body["max_tokens"].is_u64() && body["response_format"]["json_schema"]["type"] == "object"
    );
}

#[test]
fn a_refused_feature_is_dropped_for_good() {
    let host = Scripted::new();
    host.serve("", |request| {
        let refused = ["max_completion_tokens", "json_schema", "reasoning_effort"];
        match refused.iter().find(|name| body_of(request).contains(**name)) {
            Some(name) => json(400, json!({"error": {"message": format!("unknown field {name}")}})),
            None => json(200, json!({"choices": [{"message": {"content": "```json\n{}\n```"}}]})),
        }
    });
    let model = luna();
    for requests in [4, 5] {
        assert!(finish(model.complete(&host, &structured())).unwrap().json().is_some());
        assert_eq!(host.sent("").len(), requests);
    }
    let body = parsed(&host.sent("")[4]);
    assert!(body["max_tokens"].is_u64() && body["response_format"]["type"] == "json_object");
}

#[test]
fn retries_obey_the_server() {
    let fine = json(200, json!({"choices": [{"message": {"content": "hola"}}]}));
    let unpaid = json(429, json!({"error": {"code": "insufficient_quota", "message": "Pay."}}));
    for (answers, sleeps, succeeds) in [
        (vec![text(429, "").with("retry-after", "3"), fine.clone()], vec![3000], true),
        (vec![text(529, "").with("retry-after-ms", "20"), fine.clone()], vec![20], true),
        (vec![text(500, "")], vec![500, 1000], false),
        (vec![text(429, "").with("retry-after", "60"), fine.clone()], vec![], false),
        (vec![text(503, "").with("x-should-retry", "false"), fine.clone()], vec![], false),
        (vec![unpaid, fine.clone()], vec![], false),
        (vec![Served::Timeout, fine.clone()], vec![], false),
    ] {
        let host = Scripted::new();
        host.script("", answers);
        assert_eq!(finish(luna().complete(&host, &hello())).is_ok(), succeeds);
        assert_eq!(*host.sleeps.borrow(), sleeps);
    }
}

#[test]
fn an_unusable_answer_is_an_error_with_no_key_in_it() {
    let haiku = || model(json!({"provider": "anthropic", "name": "claude-haiku-5-5"}));
    let choice = |choice| json(200, json!({"choices": [choice]}));
    let overloaded = r#"data: {"type":"error","error":{"message":"Overloaded"}}"#;
    for (model, served, cause) in [
        (
            luna(),
            json(401, json!({"error": {"message": format!("Bad {KEY}")}})),
            "401: Bad [secret]",
        ),
        (luna(), choice(json!({"message": {"content": "{"}, "finish_reason": "length"})), "length"),
        (luna(), choice(json!({"message": {"content": null, "refusal": "No."}})), "refused"),
        (luna(), text(200, "<html>").with("content-type", "application/json"), "not JSON"),
        (
            luna(),
            text(200, "data: {\"choices\":[{\"delta\":{\"content\":\"Son\"}}]}\n\n"),
            "cut short",
        ),
        (haiku(), json(200, json!({"type": "message", "stop_reason": "max_tokens"})), "max_tokens"),
        (haiku(), text(200, overloaded), "Overloaded"),
    ] {
        let host = Scripted::new();
        host.script("", [served]);
        let error = finish(model.stream(&host, &hello(), &mut |_| {})).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn voice_notes_are_transcribed() {
    let host = Scripted::new();
    host.script(
        "https://api.openai.com/v1/audio/transcriptions",
        [json(200, json!({"text": " hola "}))],
    );
    host.script(CLOUDFLARE, [json(200, json!({"result": {"text": "hola"}}))]);
    let workers = model(json!({"provider": "workers-ai", "name": "x", "baseUrl": CLOUDFLARE}));
    for model in [luna(), workers] {
        let heard = finish(model.transcribe(&host, "audio/ogg; codecs=opus", &[1, 2, 3], "es"));
        assert_eq!(heard.unwrap(), "hola");
    }
    let [first, second] = &host.sent("")[..] else { panic!("two requests") };
    assert!(body_of(first).contains(r#"name="file"; filename="file.ogg""#));
    assert!(second.url.ends_with("/run/@cf/openai/whisper-large-v3-turbo"));
    assert_eq!(parsed(second), json!({"audio": "AQID", "language": "es"}));
}
