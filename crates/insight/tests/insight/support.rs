use std::fs;

use cauce_flow::{Flow, Flows, Scenario};
use cauce_insight::{Exploration, Surrounds};
use cauce_json::Json;
use cauce_locale::Language;
use serde_json::{Value, json};

pub fn file(path: &str) -> String {
    fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Every flow has the nodes `start`, which leads to the first of those given, and `end`.
pub fn written(variables: Value, mut nodes: Value) -> Value {
    let first = nodes.as_object().unwrap().keys().next().unwrap().clone();
    nodes["start"] = json!({"type": "start", "next": first});
    nodes["end"] = json!({"type": "end"});
    json!({"format": 1, "id": "case", "when": "case", "variables": variables, "nodes": nodes})
}

pub fn read(file: &Value) -> Flow {
    Flow::read(&file.to_string()).unwrap()
}

pub fn flow(variables: Value, nodes: Value) -> Flow {
    read(&written(variables, nodes))
}

pub fn scenario(value: Value) -> Scenario {
    Json::of(&value).to().unwrap()
}

/// It also checks what must hold of any exploration.
pub fn explore(flow: &Flow, library: &Flows) -> Exploration {
    let around = Surrounds { library, catalog: None, base: &Scenario::default() };
    let found = cauce_insight::explore(flow, around, Language::English, None);
    let saved: Vec<Scenario> = Json::of(&found.scenarios).to().unwrap();
    let report = cauce_insight::test(flow, &saved, library);
    assert!(report.results.iter().all(|it| it.failures.is_empty()), "{report:?}");
    let untaken: Vec<_> = report.coverage.untaken.iter().map(|it| (&it.node, &it.output)).collect();
    let listed: Vec<_> = found.unreached.iter().map(|it| (&it.node, &it.output)).collect();
    assert_eq!(untaken, listed, "{}", flow.text());
    for scenario in &saved {
        assert!(scenario.now.is_some() && scenario.time_zone.is_some());
        assert!(
            scenario.turns.iter().all(|it| it.reading.is_some() || it.silence_minutes.is_some())
        );
    }
    found
}

pub fn unreached(flow: &Flow) -> Vec<String> {
    let all = explore(flow, &Flows::default()).unreached.into_iter();
    all.map(|it| format!("{}:{} {:?} {}", it.node, it.output, it.reason, it.by.unwrap_or_default()))
        .map(|line| line.trim().to_owned())
        .collect()
}
