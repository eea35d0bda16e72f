//! Exploring against random conversations, on random flows.

use cauce_flow::{Flow, Flows, simulate};
use cauce_insight::Coverage;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::support::{explore, flow, scenario};

const WORDS: [&str; 3] = ["red", "green", "blue"];
const DAYS: [&str; 3] = ["2027-03-01", "2027-03-10", "2027-04-01"];

fn pick<T: Clone>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())].clone()
}

fn condition(rng: &mut Rng, depth: u8) -> Value {
    let order = pick(rng, &["eq", "ne", "gt", "gte", "lt", "lte"]);
    let number =
        pick(rng, &["a", "b", "body.n", "total", "body.items | count", "body.items | sum:n"]);
    let word = pick(rng, &["word", "body.word"]);
    match rng.u8(..if depth > 0 { 12 } else { 9 }) {
        0..2 => json!({"var": number, "op": order, "value": rng.u8(..5)}),
        2 => json!({"var": number, "op": order, "value": "{{b}}"}),
        3 => {
            json!({"var": word, "op": pick(rng, &["eq", "ne", "contains"]), "value": pick(rng, &WORDS)})
        }
        4 => json!({"var": word, "op": "matches", "value": pick(rng, &["^r", "e{2}", "ue$"])}),
        5 => {
            json!({"var": pick(rng, &["a", "word", "body", "body.items"]), "op": pick(rng, &["empty", "notEmpty"])})
        }
        6 => {
            json!({"var": "body.day", "op": pick(rng, &["before", "on", "after"]), "value": "today"})
        }
        7 => json!({"var": "status", "op": "eq", "value": pick(rng, &[200, 404, 500])}),
        8 => json!({"var": "body.items", "op": pick(rng, &["some", "every"]),
            "where": {"var": "item.n", "op": order, "value": rng.u8(..5)}}),
        9 => json!({"not": condition(rng, depth - 1)}),
        _ => {
            json!({pick(rng, &["and", "or"]): [condition(rng, depth - 1), condition(rng, depth - 1)]})
        }
    }
}

fn node(rng: &mut Rng, at: usize, count: usize) -> Value {
    // Mostly onward, so that the later nodes are in play.
    let [first, second, third] = [0; 3].map(|_| match rng.u8(..8) {
        0 => format!("n{}", rng.usize(..=count)),
        _ => format!("n{}", (at + rng.usize(1..4)).min(count)),
    });
    let name = pick(rng, &["a", "b", "word"]);
    match rng.u8(..11) {
        0..3 => {
            json!({"type": "collect", "variable": name, "prompt": "?", "alwaysAsk": rng.u8(..4) == 0,
            "maxRetries": rng.u8(..2), "timeoutMinutes": 5, "obtained": first, "missing": second, "timeout": third})
        }
        3..5 => {
            json!({"type": "action", "tool": "get", "saveAs": "body", "saveStatusAs": "status", "ok": first, "error": second})
        }
        5..9 => json!({"type": "condition", "default": first, "branches": [
            {"id": "one", "if": condition(rng, 2), "next": second}, {"id": "two", "if": condition(rng, 1), "next": third}]}),
        9 => {
            json!({"type": "reply", "template": "{{body.word}}", "wait": rng.bool(), "next": first})
        }
        _ => json!({"type": "set", "clear": [name], "next": first, "values":
            {"total": pick(rng, &["{{a | plus:1}}", "{{body.n}}", "3", "{{total | default:0 | plus:1}}"])}}),
    }
}

fn random_flow(rng: &mut Rng) -> Flow {
    let count = rng.usize(5..16);
    let mut nodes: Map<_, _> = (0..count).map(|n| (format!("n{n}"), node(rng, n, count))).collect();
    nodes.insert(format!("n{count}"), json!({"type": "end"}));
    nodes.insert(
        "closes".into(),
        json!({"type": "set", "values": {"total": 0, "body": {}, "status": 0}}),
    );
    let number = json!({"type": "number"});
    let variables = json!({"a": number, "b": number, "total": number, "status": number,
        "word": {"type": "text"}, "body": {"type": "object"}});
    flow(variables, nodes.into())
}

fn conversation(rng: &mut Rng) -> Value {
    let turn = |rng: &mut Rng| {
        let all = [
            ("a", json!(rng.u8(..6))),
            ("b", json!(rng.u8(..6))),
            ("word", json!(pick(rng, &WORDS))),
        ];
        let values: Map<_, _> = all
            .into_iter()
            .filter(|_| rng.u8(..3) == 0)
            .map(|(name, it)| (name.into(), it))
            .collect();
        if rng.u8(..8) == 0 {
            json!({"silenceMinutes": 5})
        } else {
            json!({"reading": {"values": values}})
        }
    };
    let mock = |rng: &mut Rng| {
        let items: Vec<_> = (0..rng.u8(..4)).map(|_| json!({"n": rng.u8(..5)})).collect();
        let body = json!({"n": rng.u8(..6), "word": pick(rng, &WORDS), "day": pick(rng, &DAYS), "items": items});
        json!({"status": pick(rng, &[200, 200, 200, 404, 500]), "body": body, "timeout": rng.u8(..10) == 0})
    };
    let mocks: Vec<_> = (0..3).map(|_| mock(rng)).collect();
    let turns: Vec<_> = (0..10).map(|_| turn(rng)).collect();
    json!({"now": "2027-03-10T15:00:00Z", "mocks": {"get": mocks}, "turns": turns})
}

#[test]
fn reaches_what_random_conversations_reach() {
    let (library, mut rng) = (Flows::default(), Rng::with_seed(0));
    let conversations: Vec<_> = (0..150).map(|_| scenario(conversation(&mut rng))).collect();
    let (mut reached, mut missed) = (0, Vec::new());
    for seed in 0..30 {
        let flow = random_flow(&mut Rng::with_seed(seed));
        let runs: Vec<_> = conversations.iter().map(|it| simulate(&flow, it, &library)).collect();
        let random = Coverage::of(&flow, &runs);
        reached += random.taken;
        for left in explore(&flow, &library).unreached {
            if !random.untaken.iter().any(|it| it.node == left.node && it.output == left.output) {
                missed.push(format!("seed {seed}, {}:{}", left.node, left.output));
            }
        }
    }
    println!("{} of {reached} missed: {missed:?}", missed.len());
    assert!(reached > 400 && missed.len() * 20 <= reached);
}
