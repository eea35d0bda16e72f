use std::{cell::RefCell, rc::Rc};

use cauce_agent::{
    Host, Network, ToolCall, Toolbox,
    effects::{Effect, Event, Executor},
};
use cauce_json::{Json, read_file};
use jiff::Timestamp;
use serde_json::{Value, json};

type Log = Rc<RefCell<Vec<String>>>;

fn effects(executor: &mut Executor) -> Value {
    let effects = executor.run();
    let text = serde_json::to_string(&effects).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Effect>>(&text).unwrap(), effects);
    serde_json::from_str(&text).unwrap()
}

fn deliver(executor: &mut Executor, event: Value) {
    executor.deliver(read_file(&event.to_string()).unwrap());
}

fn spawn_call(executor: &mut Executor, method: &str, log: &Log) -> cauce_agent::effects::TaskId {
    let tool = json!({"kind": "http", "method": method, "url": "https://api.test/"});
    let tools = [("tool".into(), read_file(&tool.to_string()).unwrap())].into();
    let tools = Toolbox::new(tools, Default::default(), Network::default()).unwrap();
    let (host, log) = (executor.host(), log.clone());
    executor.spawn(async move {
        let answer =
            tools.call(&host, &ToolCall { tool: "tool".into(), ..ToolCall::default() }).await;
        log.borrow_mut().push(Json::of(&answer).to_string());
    })
}

#[test]
fn effects_overlap_and_are_answered_in_any_order() {
    let (mut executor, log) = (Executor::new(Timestamp::UNIX_EPOCH), Log::default());
    spawn_call(&mut executor, "GET", &log);
    spawn_call(&mut executor, "GET", &log);
    let started = effects(&mut executor);
    assert_eq!((&started[0]["type"], &started[1]["id"]), (&json!("request"), &json!(2)));
    assert_eq!(started[0]["timeoutMs"], 10_000);

    deliver(
        &mut executor,
        json!({"id": 1, "type": "chunk", "status": 200, "body": {"base64": "IsM="}}),
    );
    deliver(&mut executor, json!({"id": 2, "type": "done", "status": 404, "body": "[2]"}));
    assert_eq!(effects(&mut executor), json!([]));
    executor.deliver(Event::chunk(1, *b"\xb1\""));
    executor.deliver(Event::done(1));
    assert_eq!(effects(&mut executor), json!([]));
    assert_eq!(*log.borrow(), [r#"{"status":404,"body":[2]}"#, r#"{"status":200,"body":"ñ"}"#]);
    assert!(executor.is_idle());
}

#[test]
fn a_write_waits_for_its_record() {
    let (mut executor, log) = (Executor::new(Timestamp::UNIX_EPOCH), Log::default());
    spawn_call(&mut executor, "POST", &log);
    for (event, expected) in [
        (Event::done(1), "record"),
        (Event::failed(2, "timed out"), "request"),
        (Event::done(3), "amend"),
    ] {
        let [effect] = &effects(&mut executor).as_array().unwrap().clone()[..] else {
            panic!("one")
        };
        assert_eq!(effect["type"], expected);
        executor.deliver(event);
    }
    executor.run();
    assert_eq!(*log.borrow(), [r#"{"error":{"en":"timed out","es":"timed out"}}"#]);
}

#[test]
fn aborting_cancels_and_late_events_are_ignored() {
    let (mut executor, log) = (Executor::new(Timestamp::UNIX_EPOCH), Log::default());
    let task = spawn_call(&mut executor, "GET", &log);
    executor.run();
    executor.deliver(Event::chunk(1, "{").with_status(200));
    executor.run();
    executor.abort(task);
    executor.deliver(Event::done(1));
    assert_eq!(effects(&mut executor), json!([{"id": 1, "type": "cancel"}]));
    assert!(log.borrow().is_empty() && executor.is_idle());
}

#[test]
fn long_numbers_cross_as_text() {
    let (mut executor, log) = (Executor::new(Timestamp::UNIX_EPOCH), Log::default());
    let (host, found) = (executor.host(), log.clone());
    let row = r#"{"id":1234567890123456789012}"#;
    executor.spawn(async move {
        let rows = host.look_up("accounts", &Json::parse(row).unwrap()).await;
        found.borrow_mut().push(rows.unwrap().to_string());
    });
    assert_eq!(effects(&mut executor)[0]["params"], row);
    executor
        .deliver(read_file(&format!(r#"{{"id": 1, "type": "done", "value": [{row}]}}"#)).unwrap());
    executor.run();
    assert_eq!(*log.borrow(), [format!("[{row}]")]);
}
