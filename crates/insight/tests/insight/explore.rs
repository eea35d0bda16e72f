use cauce_flow::{Flow, Flows};
use serde_json::{Value, json};

use crate::support::{explore, file, flow, read, unreached, written};

const NONE: [&str; 0] = [];

fn ask(variable: &str, next: &str) -> Value {
    json!({"type": "collect", "variable": variable, "prompt": "?", "obtained": next, "missing": "end"})
}

fn decide(conditions: &[Value], next: &str, default: &str) -> Value {
    let branch = |(n, it)| json!({"id": format!("b{n}"), "if": it, "next": next});
    let branches: Vec<_> = conditions.iter().enumerate().map(branch).collect();
    json!({"type": "condition", "branches": branches, "default": default})
}

fn test(var: &str, op: &str, value: impl Into<Value>) -> Value {
    json!({"var": var, "op": op, "value": value.into()})
}

fn about_body(conditions: &[Value]) -> Value {
    written(
        json!({"body": {"type": "object"}, "n": {"type": "number"}}),
        json!({
            "ask": ask("n", "get"),
            "get": {"type": "action", "tool": "get", "saveAs": "body", "ok": "decide", "error": "end"},
            "decide": decide(conditions, "say", "end"),
            "say": {"type": "reply", "template": "{{body.name}} owes {{body.owed | money}}", "next": "end"},
        }),
    )
}

#[test]
fn takes_every_output_of_the_examples() {
    for name in ["no-internet", "duplicate-payment", "payment-link"] {
        let flow = Flow::read(&file(&format!("examples/isp/flows/{name}.json"))).unwrap();
        assert_eq!(unreached(&flow), NONE, "{name}");
    }
}

#[test]
fn writes_the_response_that_a_condition_needs() {
    let overdue = test("item.status", "eq", "overdue");
    let old = test("item.due", "before", "today-30d");
    let some = |each: Value| json!({"var": "body.bills", "op": "some", "where": each});
    let conditions = [
        test("body.plan.speed.down", "gte", 300),
        test("body.lines.2.kind", "eq", "fibre"),
        test("body.id", "eq", json!("1234567890123456789012")),
        test("body.code", "matches", r"^(AR|UY)-\d{4}-[A-Z]{2}$"),
        test("body.key", "matches", r"^(?=.*\d)(?=.*[a-z])\w{8}$"),
        test("body.tags", "contains", "vip"),
        test("body.note | upper", "contains", "FRAUDE"),
        test("body.zone", "in", json!(["norte", "sur"])),
        test("n", "in", "{{body.allowed}}"),
        test("body.until | addDays:10", "on", "today"),
        test("body.owed", "gt", "{{body.limit}}"),
        test("body.owed | times:2 | minus:n", "eq", 77),
        test("body.bills | count", "eq", 3),
        test("body.bills | where:status=overdue | count", "gte", 2),
        test("body.bills | where:status=overdue | sum:amount", "gt", 50_000),
        test("body.bills | sort:due | last | get:status", "eq", "void"),
        test("body.state | label:A=on,B=off", "eq", "off"),
        test("body.phone | slice:2:4", "eq", "99"),
        test("open", "eq", false),
        test("now | date:HH", "gte", 20),
        test("today | date:dddd", "eq", "Sunday"),
        test("today", "after", "2031-01-01"),
        json!({"var": "body.bills", "op": "empty"}),
        json!({"var": "body.bills", "op": "every", "where": old}),
        some(json!({"and": [overdue, old, test("item.amount", "gt", "{{n}}")]})),
        some(json!({"var": "item.lines", "op": "some", "where": test("item.tax", "lt", 0)})),
        json!({"and": [some(overdue.clone()), some(test("item.status", "eq", "paid"))]}),
        json!({"and": [test("body.rate", "gt", 0.5), test("body.rate", "lt", 0.6)]}),
        json!({"not": {"or": [test("body.a", "ne", 1), test("body.b", "ne", true)]}}),
    ];
    let missed =
        conditions.iter().filter(|it| !unreached(&read(&about_body(&[(*it).clone()]))).is_empty());
    assert_eq!(missed.map(Value::to_string).collect::<Vec<_>>(), NONE);
}

#[test]
fn finds_the_answer_that_a_condition_needs() {
    let cases = [
        (json!({"type": "email"}), test("x", "contains", "@empresa.com")),
        (json!({"type": "phone"}), test("x", "matches", r"^\+34")),
        (json!({"type": "document"}), test("x | digits", "matches", r"^30\d{9}$")),
        (json!({"type": "text", "pattern": r"^PED-\d{6}$"}), test("x", "contains", "PED-9")),
        (json!({"type": "text"}), test("x", "gt", 18)),
        (json!({"type": "date"}), test("x", "after", "today+15d")),
        (json!({"type": "boolean"}), test("x", "eq", false)),
        (json!({"type": "file"}), test("x.mediaType", "eq", "application/pdf")),
    ];
    for (variable, condition) in cases {
        let nodes =
            json!({"ask": ask("x", "decide"), "decide": decide(&[condition], "end", "end")});
        assert_eq!(unreached(&flow(json!({"x": variable}), nodes)), NONE, "{variable}");
    }
}

#[test]
fn follows_values_through_sets_loops_options_and_subflows() {
    let number = json!({"type": "number"});
    let inner = written(
        json!({"given": number, "asked": number}),
        json!({"ask": ask("asked", "decide"), "decide": decide(&[test("given", "gt", 500)], "end", "out"),
            "out": {"type": "escalate", "reason": "low"}}),
    );
    let mut library = Flows::default();
    library
        .add(Flow::read(&inner.to_string().replace(r#""id":"case""#, r#""id":"inner""#)).unwrap());
    let flow = flow(
        json!({"body": {"type": "object"}, "bill": {"type": "text"}, "n": number, "total": number,
            "tries": number, "back": number}),
        json!({
            "get": {"type": "action", "tool": "get", "saveAs": "body", "require": ["body.name"], "ok": "pick", "error": "end"},
            "pick": {"type": "collect", "variable": "bill", "prompt": "?", "timeoutMinutes": 5,
                "options": {"from": "body.bills", "label": "{{item.amount | money}}", "value": "{{item.id}}"},
                "obtained": "ask", "missing": "end", "timeout": "end"},
            "ask": ask("n", "add"),
            "add": {"type": "set", "values": {"total": "{{n | plus:10}}", "tries": "{{tries | default:0 | plus:1}}"},
                "clear": ["n"], "next": "decide"},
            "decide": {"type": "condition", "default": "ask", "branches": [
                {"id": "exact", "if": test("total", "gt", 400), "next": "call"},
                {"id": "tired", "if": test("tries", "gte", 3), "next": "end"}]},
            "call": {"type": "subflow", "flow": "inner", "inputs": {"given": "{{total}}"}, "outputs": {"back": "asked"}, "next": "last"},
            "last": decide(&[test("back", "eq", 42)], "end", "end"),
        }),
    );
    assert_eq!(explore(&flow, &library).unreached, []);
}

#[test]
fn gives_answers_early_when_turns_are_short() {
    let (mut variables, mut nodes) = (json!({}), json!({}));
    for n in 0..20 {
        variables[format!("v{n}")] = json!({"type": "number"});
        nodes[format!("q{n}")] = ask(&format!("v{n}"), &format!("q{}", n + 1));
    }
    nodes["q20"] = json!({"type": "end"});
    assert_eq!(unreached(&flow(variables, nodes)), NONE);
}

#[test]
fn says_why_an_output_is_unreached() {
    let shadowed = about_body(&[test("body.owed", "gt", 100), test("body.owed", "gt", 500)]);
    assert_eq!(unreached(&read(&shadowed)), ["decide:b1 Shadowed b0"]);

    let broken = flow(
        json!({}),
        json!({
            "hurry": {"type": "reply", "template": "x", "wait": false, "timeoutMinutes": 1, "next": "bad"},
            "bad": {"type": "reply", "template": "{{x | mony}}", "next": "after"},
            "after": {"type": "set"},
            "lost": {"type": "set"},
        }),
    );
    let expected = [
        "hurry:timeout NeverWaits",
        "bad:next Fails",
        "after:next NodeUnreached",
        "lost:next NoPath",
    ];
    assert_eq!(unreached(&broken), expected);
    let empty = Flow::read(r#"{"format": 1, "id": "x", "nodes": {"a": {"type": "set"}}}"#).unwrap();
    assert_eq!(unreached(&empty), ["a:next NoPath"]);
}

#[test]
fn the_scenarios_catch_a_changed_condition_template_or_edge() {
    let limits =
        about_body(&[test("body.owed", "gt", 500), test("body.due", "before", "today-30d")]);
    let example = file("tests/cases/no-internet.flow.json");
    let example = serde_json::from_str::<Value>(&example).unwrap();
    let changes: [(&Value, &[(&str, &str)]); 2] = [
        (
            &limits,
            &[
                (r#""gt""#, r#""gte""#),
                (r#""gt""#, r#""lt""#),
                ("500", "501"),
                ("500", "499"),
                ("-30d", "-31d"),
                ("-30d", "-29d"),
                (r#""before""#, r#""after""#),
                ("body.name", "body.alias"),
                (" | money", ""),
            ],
        ),
        (
            &example,
            &[
                ("404", "400"),
                (r#""value":"overdue""#, r#""value":"late""#),
                ("where:status=overdue | count", "where:status=paid | count"),
                ("sum:amount", "count"),
                ("pay_link", "link"),
                ("{{documento", "{{customer"),
                (r#""error":"why""#, r#""error":"api_down""#),
                (r#""missing":"no_document""#, r#""missing":"not_found""#),
                (r#""remember":["documento"]"#, r#""remember":[]"#),
                ("No lo pude leer", "No entendí"),
            ],
        ),
    ];
    for (original, changes) in changes {
        let scenarios = explore(&read(original), &Flows::default()).scenarios;
        for (old, new) in changes {
            let changed = original.to_string().replacen(old, new, 1);
            assert_ne!(changed, original.to_string(), "{old}");
            let report =
                cauce_insight::test(&Flow::read(&changed).unwrap(), &scenarios, &Flows::default());
            assert!(report.results.iter().any(|it| !it.failures.is_empty()), "{old} to {new}");
        }
    }
}
