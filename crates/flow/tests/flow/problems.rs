//! What `check` says, beyond the codes in the corpus.

use cauce_flow::{Catalog, Code, Flow, Problem, check};
use cauce_locale::Language;
use serde_json::{Value, json};

fn problems(mut nodes: Value, catalog: Option<&Catalog>) -> Vec<Problem> {
    nodes["start"] = json!({"type": "start", "next": "a"});
    nodes["end"] = json!({"type": "end"});
    let variables = json!({"name": {"type": "text"}, "customer": {"type": "object"}});
    let file = json!({"format": 1, "id": "x", "when": "x", "variables": variables, "nodes": nodes});
    check(&Flow::read(&file.to_string()).unwrap(), catalog, Language::English)
}

fn codes(nodes: Value, catalog: Option<&Catalog>) -> Vec<Code> {
    problems(nodes, catalog).iter().map(|problem| problem.code).collect()
}

#[test]
fn a_problem_points_inside_its_template() {
    let text =
        crate::cases::text("no-internet.flow.json").replace("{{customer.pay", "{{custmer.pay");
    let flow = Flow::read(&text).unwrap();
    let [problem] = &check(&flow, None, Language::Spanish)[..] else { panic!() };
    assert_eq!(text.get(problem.location.span.clone()), Some("custmer.pay_link"));
    assert_eq!(problem.message, "la variable `custmer` no está declarada");
    assert_eq!(problem.help.as_deref(), Some("¿quisiste decir `customer`?"));
    assert_eq!((problem.node.as_deref(), &*problem.field), (Some("pay"), "template"));
}

#[test]
fn a_workspace_knows_tools_skills_and_flows() {
    let known =
        json!({"tools": {"get": {"params": ["dni"]}}, "flows": {"ring": ["far"], "far": ["x"]}});
    let catalog = serde_json::from_str(&known.to_string()).unwrap();
    let action = |tool| json!({"type": "action", "tool": tool, "ok": "end", "error": "end"});
    let subflow = |flow| json!({"type": "subflow", "flow": flow, "next": "end"});
    for (node, code) in [
        (action("gett"), Code::UnknownTool),
        (action("get"), Code::MissingParam),
        (json!({"type": "delegate", "skill": "none"}), Code::UnknownSkill),
        (subflow("none"), Code::UnknownFlow),
        (subflow("ring"), Code::EndlessLoop),
    ] {
        assert_eq!(codes(json!({"a": node}), Some(&catalog))[0], code);
        assert!(!codes(json!({"a": node}), None).contains(&code));
    }
}

#[test]
fn a_test_or_a_default_provides_for_an_empty_value() {
    let reply = |template| json!({"type": "reply", "template": template, "next": "end"});
    let guarded = |test, yes, no| {
        let branches = json!([{"id": "yes", "if": test, "next": yes}]);
        let condition = json!({"type": "condition", "branches": branches, "default": no});
        codes(json!({"a": condition, "use": reply("{{name}}")}), None)
    };
    assert_eq!(codes(json!({"a": reply("{{name | default:cliente}}")}), None), []);
    assert_eq!(guarded(json!({"var": "name", "op": "notEmpty"}), "use", "end"), []);
    assert_eq!(guarded(json!({"var": "name", "op": "empty"}), "end", "use"), []);
    assert_eq!(guarded(json!({"var": "name", "op": "empty"}), "use", "end"), [Code::MaybeEmpty]);
    let differs = json!({"var": "name", "op": "ne", "value": "Ana"});
    assert_eq!(guarded(differs, "use", "end"), [Code::MaybeEmpty]);
}

#[test]
fn a_ring_with_a_way_out_is_no_endless_loop() {
    let retry = json!({"type": "action", "tool": "get", "ok": "end", "error": "a"});
    assert_eq!(codes(json!({"a": retry}), None), []);
}

#[test]
fn every_broken_link_is_listed_and_the_first_get_a_suggestion() {
    let link = |n| (format!("n{n}"), json!({"type": "set", "next": "emd"}));
    let found = problems(Value::Object((0..300).map(link).collect()), None);
    let links: Vec<_> = found.iter().filter(|it| it.name.as_deref() == Some("emd")).collect();
    assert_eq!(links.len(), 300);
    assert_eq!(links[0].help.as_deref(), Some("did you mean `end`?"));
    assert_eq!(links[299].help, None);
}

#[test]
fn a_literal_that_can_never_be_compared_is_an_error() {
    let found = |op, value: Value| {
        let test = json!({"var": "name", "op": op, "value": value});
        let branches = json!([{"id": "yes", "if": test, "next": "end"}]);
        codes(json!({"a": {"type": "condition", "branches": branches, "default": "end"}}), None)
    };
    for (op, bad, good) in [
        ("before", json!("today-30"), json!("today-30d")),
        ("on", json!("10/03/2027"), json!("2027-03-10")),
        ("after", json!(20270310), json!("{{name}}")),
        ("gt", json!("1.500,50"), json!("1500.50")),
        ("lte", json!(true), json!(0)),
        ("in", json!("a,b"), json!(["a", "b"])),
    ] {
        assert_eq!((found(op, bad), found(op, good)), (vec![Code::BadTemplate], vec![]), "{op}");
    }
    let template = "{{customer.bills | where:amount>mil | default:no}}";
    let reply = json!({"type": "reply", "template": template, "next": "end"});
    assert_eq!(codes(json!({"a": reply}), None), [Code::BadTemplate]);
}

#[test]
fn a_timeout_that_is_never_taken_is_a_warning() {
    let no_minutes = json!({"type": "collect", "variable": "name", "prompt": "?",
        "obtained": "end", "missing": "end", "timeout": "end"});
    let no_wait = json!({"type": "reply", "template": "Chau", "next": "end",
        "timeoutMinutes": 5, "timeout": "end"});
    for node in [no_minutes, no_wait] {
        assert_eq!(codes(json!({"a": node}), None), [Code::UnusedTimeout]);
    }
}

#[test]
fn a_variable_in_an_argument_needs_its_quotes() {
    let found = |filter: &str| {
        let template = ["{{customer.bills | ", filter, " | default:no}}"].concat();
        problems(json!({"a": {"type": "reply", "template": template, "next": "end"}}), None)
    };
    for (filter, code) in [
        ("where:owner=name", Code::LiteralName),
        ("where:owner={{name}}", Code::BadTemplate),
        ("default:{{name}}", Code::BadTemplate),
    ] {
        let problem = found(filter).remove(0);
        assert_eq!((problem.code, problem.help.as_deref()), (code, Some(r#"write "{{name}}""#)));
    }
    assert_eq!([found("where:kind=customer"), found("default:name")], [[], []]);
}
