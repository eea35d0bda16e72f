use cauce_flow::{Flow, Flows, Outcome, simulate};
use cauce_insight::{Change, Metric, Recording, Report, Tally, csv, keep, replay};
use cauce_json::Json;
use serde_json::json;

use crate::support::{file, scenario};

fn version(changes: &[(&str, &str)]) -> Flow {
    let text =
        serde_json::from_str::<serde_json::Value>(&file("tests/cases/no-internet.flow.json"));
    let change = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    Flow::read(&changes.iter().fold(text.unwrap().to_string(), change)).unwrap()
}

/// Run `n` owes `100 n`, is up to date if `n` is 0, and is not found if `n` is 9.
fn recording(n: u32) -> Recording {
    let invoices = json!([{"status": if n == 0 { "paid" } else { "overdue" }, "amount": n * 100}]);
    let body = json!({"name": "Ana", "pay_link": "link", "invoices": invoices});
    let scenario = scenario(json!({
        "mocks": {"get_customer": [{"status": if n == 9 { 404 } else { 200 }, "body": body}]},
        "turns": [{"reading": {}}, {"reading": {"values": {"documento": format!("3664759{n}")}}}],
    }));
    let turns = simulate(&version(&[]), &scenario, &Flows::default()).turns;
    let outcomes = turns.into_iter().map(|turn| turn.outcome).collect();
    Json::of(&Recording { id: n.to_string(), scenario, outcomes }).to().unwrap()
}

fn groups(changes: &[(&str, &str)]) -> Vec<(Change, String, String)> {
    let (draft, mut report) = (version(changes), Report::default());
    for run in (0..10).map(recording) {
        report.add(&run.id, replay(&draft, &Flows::default(), &run));
    }
    assert_eq!((report.runs, report.changed), (10, report.groups.iter().map(|it| it.count).sum()));
    report
        .groups
        .into_iter()
        .map(|it| (it.example.change, it.example.node, it.runs.concat()))
        .collect()
}

#[test]
fn what_no_customer_would_notice_is_no_change() {
    assert_eq!(groups(&[]), []);
    assert_eq!(groups(&[(r#""ask""#, r#""question""#), (r#""decide""#, r#""choose""#)]), []);
}

#[test]
fn a_change_is_reported_for_exactly_the_runs_that_meet_it() {
    let one = |change, node: &str, runs: &str| vec![(change, node.to_owned(), runs.to_owned())];
    assert_eq!(groups(&[("Podés pagar", "Pagá")]), one(Change::Messages, "pay", "12345678"));
    assert_eq!(groups(&[("customer_not_found", "unknown")]), one(Change::Ending, "not_found", "9"));
    let large =
        (r#""item.status","op":"eq","value":"overdue""#, r#""item.amount","op":"gt","value":300"#);
    assert_eq!(groups(&[large]), one(Change::Ending, "decide", "123"));
}

#[test]
fn a_run_stops_where_the_draft_needs_what_was_never_recorded() {
    let stopped = groups(&[(r#""dni":"#, r#""id":"#)]);
    assert_eq!(stopped, [(Change::UnrecordedCall, "lookup".into(), "0123456789".into())]);
    let question = r#""extra":{"type":"collect","variable":"http_status","prompt":"?","alwaysAsk":true},"done":{"#;
    let stopped =
        groups(&[(r#""done":{"#, question), (r#""default":"ask_lights""#, r#""default":"extra""#)]);
    assert_eq!(stopped, [(Change::UnrecordedAnswer, "extra".into(), "0".into())]);
}

#[test]
fn a_report_does_not_grow_with_its_runs() {
    let difference = replay(&version(&[("Podés", "Puedes")]), &Flows::default(), &recording(1));
    let size = |runs| {
        let mut report = Report::default();
        (0..runs).for_each(|_| report.add("run", difference.clone()));
        Json::of(&report).to_string().len()
    };
    assert_eq!(size(100), size(999));
}

#[test]
fn a_kept_run_has_its_masked_values_made_up() {
    let (flow, library) = (version(&[]), Flows::default());
    let paths = |all: &[Outcome]| all.iter().map(Outcome::path).collect::<Vec<_>>();
    for run in [0, 3, 9].map(recording) {
        assert_eq!(keep(&flow, &library, run.clone(), "•••").unwrap().mocks, run.scenario.mocks);
        let hide = |text: String, secret: &str| text.replace(secret, "•••");
        let text = hide(Json::of(&run).to_string(), &format!("3664759{}", run.id));
        let text = hide(text, "paid").replace(r#""status":"overdue""#, r#""status":"•••""#);
        let masked = Json::parse(text).unwrap();
        let test = keep(&flow, &library, masked.to().unwrap(), "•••").unwrap();
        let text = Json::of(&test).to_string();
        assert!(!text.contains("•••") && text.contains("Ana"), "{text}");
        let played: Vec<_> =
            simulate(&flow, &test, &library).turns.into_iter().map(|it| it.outcome).collect();
        assert_eq!(paths(&played), paths(&run.outcomes));
    }
}

#[test]
fn a_tally_follows_a_run() {
    let mut tally = Tally::default();
    let outcomes = recording(9).outcomes;
    let has = |tally: &Tally, metric, node: &str, name: &str| {
        tally.0.contains(&(metric, node.into(), name.into(), 1))
    };
    tally.add(&outcomes[0]);
    assert!(has(&tally, Metric::Waiting, "ask", ""));
    tally.add(&outcomes[1]);
    assert!(has(&tally, Metric::Runs, "", "") && !has(&tally, Metric::Waiting, "ask", ""));
    assert!(
        has(&tally, Metric::ApiFailure, "lookup", "404")
            && has(&tally, Metric::Output, "why", "unknown")
    );
    assert!(has(&tally, Metric::Escalated, "not_found", "customer_not_found"));
}

#[test]
fn cells_stay_text() {
    let row = ["=1+1", " @x", "a,\"b\"\nc", "12"].map(str::to_owned);
    assert_eq!(csv([row]), "\u{feff}\"'=1+1\",\"' @x\",\"a,\"\"b\"\"\nc\",\"12\"\r\n");
}
