use cauce_flow::{Catalog, Code, Flow, Flows, Problem, Scenario, Simulation, Source, simulate};
use cauce_insight::{Effort, Rivals, Surrounds, WorstCase, check, worst_case};
use cauce_json::Json;
use cauce_locale::Language;
use serde_json::{Value, json};

use crate::support::{file, flow, read, written};

fn checked(
    flow: &Flow,
    catalog: Option<&Catalog>,
    language: Language,
    effort: Effort,
) -> Vec<Problem> {
    let library = &catalog.map(Catalog::library).unwrap_or_default();
    check(flow, Surrounds { library, catalog, base: &Scenario::default() }, language, effort)
}

fn warnings(flow: &Flow, code: Code) -> Vec<Problem> {
    let sample =
        json!({"name": "Ana", "phone": "1", "later": null, "bills": [{"id": 1}, {"amount": 2}]});
    let tools = json!({"pay": {"writes": true}, "get": {"sample": sample}});
    let catalog: Catalog = Json::of(&json!({"tools": tools, "remembered": ["card"]})).to().unwrap();
    let mut problems = checked(flow, Some(&catalog), Language::English, Effort::Quick);
    problems.retain(|problem| problem.code == code);
    problems
}

/// The one warning's node, and what its example does.
fn shown(flow: &Flow, code: Code) -> (String, Simulation) {
    let [problem] = &warnings(flow, code)[..] else { panic!("{:?}", warnings(flow, code)) };
    let example = problem.example.as_ref().unwrap();
    (problem.node.clone().unwrap(), simulate(flow, example, &Flows::default()))
}

fn path(simulation: &Simulation) -> String {
    simulation.turns.iter().flat_map(|turn| turn.outcome.path()).collect::<Vec<_>>().join(" ")
}

/// Sound, until it is changed at a JSON pointer.
fn payment(changes: &[(&str, Value)]) -> Flow {
    let mut file = written(
        json!({"card": {"type": "text"}, "sure": {"type": "boolean"}}),
        json!({
            "ask": {"type": "collect", "variable": "card", "prompt": "Card?", "obtained": "confirm", "missing": "end"},
            "confirm": {"type": "collect", "variable": "sure", "prompt": "With {{card}}?", "alwaysAsk": true,
                "obtained": "decide", "missing": "end"},
            "decide": {"type": "condition", "default": "end",
                "branches": [{"id": "yes", "if": {"var": "sure", "op": "eq", "value": true}, "next": "pay"}]},
            "pay": {"type": "action", "tool": "pay", "params": {"card": "{{card}}"}, "ok": "end", "error": "end"},
        }),
    );
    changes.iter().for_each(|(pointer, value)| *file.pointer_mut(pointer).unwrap() = value.clone());
    read(&file)
}

#[test]
fn a_write_needs_a_confirmation_that_is_looked_at() {
    for code in [Code::UnconfirmedWrite, Code::RepeatedWrite, Code::RememberedWrite] {
        assert_eq!(warnings(&payment(&[]), code), []);
    }
    for (pointer, value, way) in [
        ("/nodes/confirm/missing", json!("pay"), "confirm:missing pay:ok"),
        ("/nodes/confirm/obtained", json!("pay"), "confirm:obtained pay:ok"),
        ("/nodes/confirm/alwaysAsk", json!(false), "decide:yes pay:ok"),
    ] {
        let (node, run) = shown(&payment(&[(pointer, value)]), Code::UnconfirmedWrite);
        assert!(node == "pay" && path(&run).contains(way), "{}", path(&run));
    }
}

#[test]
fn a_loop_can_repeat_a_write() {
    let (_, run) = shown(&payment(&[("/nodes/pay/error", json!("confirm"))]), Code::RepeatedWrite);
    assert!(run.turns.iter().flat_map(|turn| &turn.outcome.calls).count() > 1);
}

#[test]
fn a_remembered_value_must_be_shown_before_a_write() {
    let (_, run) =
        shown(&payment(&[("/nodes/confirm/prompt", json!("Sure?"))]), Code::RememberedWrite);
    assert_eq!(run.turns[0].outcome.steps[1].source, Some(Source::Memory));
    assert!(path(&run).contains("pay:ok"));
}

fn lookup(id: Value, test: Value, template: &str) -> Value {
    written(
        json!({"id": id, "from": {"type": "phone", "identity": "phone"}, "body": {"type": "object"}}),
        json!({
            "ask": {"type": "collect", "variable": "id", "prompt": "?", "obtained": "get", "missing": "end"},
            "get": {"type": "action", "tool": "get", "params": {"id": "{{id}}"}, "saveAs": "body", "ok": "decide", "error": "sorry"},
            "decide": {"type": "condition", "branches": [{"id": "yes", "if": test, "next": "say"}], "default": "end"},
            "say": {"type": "reply", "template": template, "next": "end"},
            "sorry": {"type": "escalate", "reason": "{{body.error}}"},
        }),
    )
}

#[test]
fn data_goes_to_a_customer_who_only_typed_an_id() {
    let (typed, named) =
        (json!({"type": "document"}), json!({"var": "body.name", "op": "notEmpty"}));
    let mut open = lookup(typed.clone(), named.clone(), "Hi {{body.name}}");
    let (node, run) = shown(&read(&open), Code::UnverifiedCustomer);
    assert_eq!((&*node, &*run.turns[1].outcome.messages[0].text), ("say", "Hi Ana"));

    open["allow"] = json!(["unverified_customer"]);
    for sound in [
        open,
        lookup(typed.clone(), named.clone(), "Hi"),
        lookup(json!({"type": "phone", "identity": "phone"}), named, "{{body.name}}"),
        lookup(
            typed,
            json!({"var": "body.phone", "op": "eq", "value": "{{from}}"}),
            "{{body.name}}",
        ),
    ] {
        assert_eq!(warnings(&read(&sound), Code::UnverifiedCustomer), []);
    }
}

#[test]
fn a_field_that_the_sample_lacks() {
    let test =
        json!({"var": "body.bills", "op": "some", "where": {"var": "item.state", "op": "empty"}});
    let template = "{{body.nmae}} {{body.later.x}} {{body.bills | sum:amount}} {{body.bills | map:idd | join}}";
    let found =
        warnings(&read(&lookup(json!({"type": "text"}), test, template)), Code::FieldNotInSample);
    let names: Vec<_> = found.iter().map(|it| it.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["body.bills.0.state", "body.nmae", "body.bills.0.idd"]);
    assert_eq!(found[1].help.as_deref(), Some("did you mean `name`?"));
    assert!(found.iter().all(|problem| problem.example.is_some()));
}

fn questions(names: &[&str], max_turns: u32) -> Flow {
    let (mut variables, mut nodes) = (json!({}), json!({}));
    for (n, name) in names.iter().enumerate() {
        variables[name] = json!({"type": "number"});
        let next = if n + 1 == names.len() { "end".into() } else { format!("q{}", n + 1) };
        nodes[format!("q{n}")] = json!({"type": "collect", "variable": name, "prompt": "?", "ask": "it", "obtained": next, "missing": "end"});
    }
    let mut file = written(variables, nodes);
    file["maxTurns"] = max_turns.into();
    read(&file)
}

#[test]
fn a_path_needs_more_turns_than_there_are() {
    let (node, run) = shown(&questions(&["a", "b", "c"], 3), Code::TooManyTurns);
    assert_eq!((&*node, run.turns[3].outcome.reason.as_deref()), ("q2", Some("max_turns")));
    assert_eq!(warnings(&questions(&["a", "b", "c"], 4), Code::TooManyTurns), []);
    assert_eq!(warnings(&questions(&["a", "a", "c"], 3), Code::TooManyTurns), []);
}

#[test]
fn counts_the_worst_case() {
    let worst = |flow: &Flow| {
        let WorstCase { turns, messages, model_calls } = worst_case(flow, &Flows::default());
        (turns, messages, model_calls)
    };
    assert_eq!(worst(&questions(&["a", "b"], 12)), (7, 6, 13));
    assert_eq!(worst(&questions(&["a", "b"], 4)), (5, 5, 9));
    assert_eq!(worst(&Flow::read(&file("tests/cases/no-internet.flow.json")).unwrap()), (5, 5, 5));
    assert_eq!(
        worst(&flow(json!({}), json!({"a": {"type": "reply", "template": "x", "next": "a"}}))),
        (13, 13, 13)
    );
}

#[test]
fn an_example_reads_like_another_flow() {
    let topic = |id: &str, examples: &[&str]| {
        read(
            &json!({"format": 1, "id": id, "when": examples[0], "examples": examples, "nodes": {}}),
        )
    };
    let pay =
        topic("pay", &["I want to pay my bill", "how do I pay the bill", "link to pay my bill"]);
    let down = ["my internet is down", "the internet does not work", "no internet at home"];
    let mut rivals = Rivals::default();
    assert_eq!(rivals.confusions(&[&pay, &topic("down", &down)], Language::English), []);
    let mixed = topic("down", &[&down[..], &["where do I pay my bill"]].concat());
    let found = rivals.confusions(&[&pay, &mixed], Language::English);
    assert!(found.iter().any(|(flow, it)| *flow == 1 && it.field == "examples.3"), "{found:?}");
}

#[test]
fn the_shared_cases_keep_their_warnings() {
    for case in serde_json::from_str::<Vec<Value>>(&file("tests/cases/check.json")).unwrap() {
        if case["flow"].is_object() {
            let (flow, language) = (read(&case["flow"]), Language::English);
            assert_eq!(
                checked(&flow, None, language, Effort::Thorough),
                cauce_flow::check(&flow, None, language)
            );
        }
    }
}

#[test]
fn a_warning_that_was_left_with_no_example_gets_it_on_demand_and_through_subflows() {
    let mut nodes = json!({"inner": {"type": "subflow", "flow": "inner", "next": "pay0"}});
    for n in 0..60 {
        let next = format!("pay{}", n + 1);
        nodes[format!("pay{n}")] =
            json!({"type": "action", "tool": format!("pay{n}"), "ok": next, "error": "end"});
    }
    let (outer, mut inner) = (
        flow(json!({}), nodes),
        written(json!({}), json!({"pass": {"type": "set", "next": "end"}})),
    );
    inner["id"] = json!("inner");
    let tools: Value = (0..60).map(|n| (format!("pay{n}"), json!({"writes": true}))).collect();
    let catalog: Catalog = Json::of(&json!({"tools": tools})).to().unwrap();
    let mut library = catalog.library();
    library.add(read(&inner));
    let around =
        Surrounds { library: &library, catalog: Some(&catalog), base: &Scenario::default() };
    let shown = |effort| -> Vec<_> {
        let problems = check(&outer, around, Language::English, effort).into_iter();
        problems.filter(|it| it.example.is_some()).filter_map(|it| it.node).collect()
    };
    assert!((1..10).contains(&shown(Effort::Quick).len()));
    assert_eq!(shown(Effort::At("pay59")), ["pay59"]);
    assert_eq!(shown(Effort::Thorough).len(), 60);
}
