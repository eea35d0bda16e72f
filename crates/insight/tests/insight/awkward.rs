//! Conditions that are hard to work back from, and flows that are long.

use cauce_flow::{Flow, Flows, Scenario};
use cauce_insight::{Obstacle, Surrounds};
use cauce_locale::Language;
use serde_json::{Value, json};

use crate::support::{explore, flow, unreached};

const NONE: [&str; 0] = [];

fn test(var: &str, op: &str, value: impl Into<Value>) -> Value {
    json!({"var": var, "op": op, "value": value.into()})
}

fn branching(tests: &[Value], next: &str, default: &str) -> Value {
    let branch = |(n, test)| json!({"id": format!("b{n}"), "if": test, "next": next});
    json!({"type": "condition", "branches": Vec::from_iter(tests.iter().enumerate().map(branch)), "default": default})
}

fn ask(variable: &str, next: &str) -> Value {
    json!({"type": "collect", "variable": variable, "prompt": "?", "obtained": next, "missing": "end"})
}

fn get(ok: &str, error: &str) -> Value {
    json!({"type": "action", "tool": "get", "saveAs": "r", "ok": ok, "error": error})
}

#[test]
fn parts_of_dates_texts_and_lists_are_worked_out() {
    let five_that_add_up_to_little = json!({"and": [
        test("r.l | count", "gt", 4), test("r.l | sum:n", "lt", 3), test("r.l | last | get:n", "eq", 2),
    ]});
    for hard in [
        test("r.d | date:dddd", "in", json!(["Saturday", "Sunday"])),
        test("r.d | addDays:3 | date:MM", "eq", "12"),
        test("r.d | date:YYYY", "gt", 2040),
        test("r.d | date:HH", "gte", 22),
        test("r.m | money", "eq", "1,234.50"),
        test("dni | digits | slice:0:2", "in", json!(["27", "23"])),
        test("both", "eq", "27111222-x"),
        five_that_add_up_to_little,
    ] {
        let flow = flow(
            json!({"r": {"type": "object"}, "dni": {"type": "document"}, "both": {"type": "text"}}),
            json!({
                "ask": ask("dni", "get"), "get": get("join", "end"),
                "join": {"type": "set", "values": {"both": "{{dni}}-{{r.code}}"}, "next": "test"},
                "test": branching(std::slice::from_ref(&hard), "end", "end"),
            }),
        );
        assert_eq!(unreached(&flow), NONE, "{hard}");
    }
}

#[test]
fn the_item_that_was_chosen_is_followed_back_to_its_list() {
    let mut choose = ask("id", "find");
    choose["options"] = json!({"from": "r.plans | where:sold=true", "label": "{{item.name}}", "value": "{{item.id}}"});
    let flow = flow(
        json!({"r": {"type": "object"}, "id": {"type": "text"}, "plan": {"type": "object"}}),
        json!({
            "get": get("choose", "end"), "choose": choose,
            "find": {"type": "set", "values": {"plan": "{{r.plans | where:id=\"{{id}}\" | first}}"}, "next": "test"},
            "test": branching(&[test("plan.price", "gt", 100), test("id", "eq", "gold")], "end", "end"),
        }),
    );
    assert_eq!(unreached(&flow), NONE);
}

#[test]
fn a_2xx_is_made_to_fail() {
    let mut get = get("end", "why");
    (get["saveStatusAs"], get["require"]) = (json!("status"), json!(["r.id"]));
    let nodes = json!({"get": get, "why": branching(&[test("status", "eq", 200)], "end", "end")});
    assert_eq!(
        unreached(&flow(json!({"r": {"type": "object"}, "status": {"type": "number"}}), nodes)),
        NONE
    );
}

#[test]
fn a_branch_is_shadowed_by_an_earlier_node_too() {
    let flow = flow(
        json!({"n": {"type": "number"}}),
        json!({
            "ask": ask("n", "large"),
            "large": branching(&[test("n", "gt", 10)], "end", "small"),
            "small": branching(&[test("n", "gt", 100), test("n", "lte", 10)], "end", "end"),
        }),
    );
    assert_eq!(unreached(&flow), ["small:b0 Shadowed large:b0", "small:default Shadowed large:b0"]);
}

/// Questions in a row, each with a limit. With `exits`, not answering one ends the run.
fn chain(length: usize, exits: bool) -> Flow {
    let (mut variables, mut nodes) = (json!({}), json!({}));
    for n in 0..length {
        let (name, next) =
            (format!("v{n}"), if n + 1 < length { format!("ask{}", n + 1) } else { "end".into() });
        variables[&name] = json!({"type": "number"});
        nodes[format!("ask{n}")] = ask(&name, &format!("test{n}"));
        nodes[format!("ask{n}")]["maxRetries"] = json!(0);
        nodes[format!("ask{n}")]["missing"] = json!(if exits { "end" } else { &next });
        nodes[format!("test{n}")] = branching(&[test(&name, "gt", 500)], &next, &next);
    }
    let mut file = crate::support::written(variables, nodes);
    file["maxTurns"] = json!(length + 1);
    crate::support::read(&file)
}

#[test]
fn branches_that_come_together_need_no_more_scenarios_in_a_longer_flow() {
    let [short, long] = [25, 100].map(|length| explore(&chain(length, false), &Flows::default()));
    assert_eq!((short.unreached.len(), long.unreached.len()), (0, 0));
    assert!(long.scenarios.len() <= short.scenarios.len().min(12), "{}", long.scenarios.len());
}

#[test]
fn a_host_with_little_room_says_what_it_left_out() {
    let around =
        Surrounds { library: &Flows::default(), catalog: None, base: &Scenario::default() };
    let found = cauce_insight::explore(&chain(40, true), around, Language::English, Some(1000));
    assert!(
        !found.unreached.is_empty()
            && found.unreached.iter().all(|it| it.reason == Obstacle::TooLarge)
    );
    assert_eq!(unreached(&chain(40, true)), NONE);
}
