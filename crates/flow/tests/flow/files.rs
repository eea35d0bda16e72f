//! Reading a flow file, well or badly written.

use cauce_flow::{Flow, MAX_FLOW_BYTES, MAX_NODES};

use crate::cases::text;

/// The message, the suggestion and the text that is pointed at.
fn refusal(text: &str) -> (String, String, &str) {
    let error = Flow::read(text).unwrap_err();
    (
        error.message.to_string(),
        error.help.unwrap_or_default().to_string(),
        text.get(error.location.span).unwrap(),
    )
}

fn with_node(node: &str) -> String {
    format!(r#"{{"format": 1, "id": "x", "nodes": {{"a": {node}}}}}"#)
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    for (node, culprit, meant) in [
        (r#"{"type": "collect", "promt": "?"}"#, "promt", "prompt"),
        (r#"{"type": "colect"}"#, "colect", "collect"),
        (r#"{"type": "collect", "options": [{"lable": "a"}]}"#, "lable", "label"),
        (r#"{"type": "condition", "branches": [{"id": "a", "if": {"op": "eqq"}}]}"#, "eqq", "eq"),
    ] {
        let text = with_node(node);
        let (_, help, span) = refusal(&text);
        assert_eq!((help, span), (format!("did you mean `{meant}`?"), &*format!("\"{culprit}\"")));
    }
}

#[test]
fn a_wrong_value_is_pointed_at() {
    for (node, culprit) in [
        (r#"{"type": "collect", "maxRetries": -1}"#, "-1"),
        (r#"{"type": "reply", "wait": "no", "next": "a"}"#, r#""no""#),
        (r#"{"type": "reply", "timeoutMinutes": 0}"#, "0"),
        (r#"{"type": "start", "next": "a", "next": "b"}"#, r#""next""#),
        (r#"{"type": "condition", "branches": [{"id": "default", "if": {}}]}"#, r#""default""#),
        ("[]", "[]"),
    ] {
        assert_eq!(refusal(&with_node(node)).2, culprit, "{node}");
    }
}

#[test]
fn a_later_format_is_named_before_its_fields() {
    let (message, help, _) = refusal(r#"{"stages": [], "format": 2}"#);
    assert_eq!((&*message, &*help), ("unknown format 2", "this version of Cauce reads format 1"));
}

#[test]
fn a_variable_may_not_take_a_reserved_name() {
    let text = r#"{"format": 1, "id": "x", "variables": {"today": {"type": "date"}}, "nodes": {}}"#;
    assert_eq!(refusal(text).0, "`today` cannot name a variable");
}

#[test]
fn a_mark_and_windows_line_ends_change_nothing() {
    let clean = text("no-internet.flow.json");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let written = |text| serde_json::to_string(&Flow::read(text).unwrap()).unwrap();
    assert_eq!(written(&saved), written(&clean));
    let error = Flow::read(&saved.replace("saveAs", "saveAt")).unwrap_err();
    assert_eq!((error.location.line, error.location.column), (23, 7));
}

#[test]
fn limits_are_named() {
    let nodes: Vec<_> = (0..=MAX_NODES).map(|n| format!(r#""{n}": {{"type": "end"}}"#)).collect();
    let many = format!(r#"{{"format": 1, "id": "x", "nodes": {{{}}}}}"#, nodes.join(","));
    assert_eq!(refusal(&many).0, "a flow has at most 5000 nodes");
    assert_eq!(refusal(&" ".repeat(MAX_FLOW_BYTES + 1)).0, "the flow is larger than 1500000 bytes");
    let deep = with_node(&"[".repeat(100_000));
    assert_eq!(refusal(&deep).0, "the JSON nests more than 100 levels deep");
}

#[test]
fn the_options_of_a_question_share_their_pattern_work() {
    let options = vec![serde_json::json!({"label": "a".repeat(40)}); 1000];
    let file = serde_json::json!({"format": 1, "id": "x",
        "variables": {"v": {"type": "text", "pattern": "^(?=a)(a+)+b"}},
        "nodes": {"start": {"type": "start", "next": "ask"},
            "ask": {"type": "collect", "variable": "v", "prompt": "?", "options": options}}});
    let flow = Flow::read(&file.to_string()).unwrap();
    let scenario = cauce_json::read_file(r#"{"turns": [{"reading": {}}]}"#).unwrap();
    let simulation = cauce_flow::simulate(&flow, &scenario, &flow);
    assert_eq!(simulation.turns[0].outcome.reason.as_deref(), Some("flow_error"));
}
