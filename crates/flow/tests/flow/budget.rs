//! A ring of nodes cannot multiply the cost of one that is slow.

use cauce_flow::{Flow, Flows, Outcome, simulate};
use cauce_json::read_file;
use serde_json::{Value, json};

/// On the message below, this takes between a third and a half of the work that is allowed.
const SLOW: &str = "^(?!(?:(?=.*)a)*b)";

/// The first turn of a flow that goes round `node` for ever, with a long text in `text`.
fn go_round(node: Value) -> Outcome {
    let variables =
        json!({"text": {"type": "text"}, "copy": {"type": "text", "pattern": format!("{SLOW}a+")}});
    let nodes = json!({"start": {"type": "start", "next": "ring"}, "ring": node});
    let flow = json!({"format": 1, "id": "ring", "variables": variables, "nodes": nodes});
    let scenario = json!({"memory": {"text": "a".repeat(4000)}, "turns": [{"say": "hola"}]});
    let (flow, scenario) = (Flow::read(&flow.to_string()), read_file(&scenario.to_string()));
    simulate(&flow.unwrap(), &scenario.unwrap(), &Flows::default()).turns.remove(0).outcome
}

#[test]
fn patterns_share_their_work_over_a_turn() {
    let test = json!({"var": "text", "op": "matches", "value": SLOW});
    for node in [
        json!({"type": "condition", "branches": [{"id": "b", "if": test, "next": "ring"}]}),
        json!({"type": "set", "values": {"copy": "{{text}}"}, "next": "ring"}),
    ] {
        let outcome = go_round(node);
        assert_eq!((outcome.reason.as_deref(), outcome.steps.len()), (Some("flow_error"), 4));
    }
}

#[test]
fn templates_share_their_steps_over_a_turn() {
    let test = json!({"var": format!("text{}", " | upper".repeat(100)), "op": "notEmpty"});
    let branches = json!([{"id": "b", "if": test, "next": "ring"}]);
    let outcome = go_round(json!({"type": "condition", "branches": branches}));
    assert_eq!(outcome.reason.as_deref(), Some("flow_error"));
    assert!(outcome.steps.len() > 10);
}
