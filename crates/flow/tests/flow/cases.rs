//! The corpus in `tests/cases`, which every host runs.

use std::fs;

use cauce_flow::{Flow, Flows, Scenario, check, simulate};
use cauce_json::{Json, read_file};
use cauce_locale::Language;
use serde::{Deserialize, de::DeserializeOwned};

pub fn text(name: &str) -> String {
    fs::read_to_string(format!("{}/../../tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn cases<T: DeserializeOwned>(name: &str) -> Vec<T> {
    read_file(&text(name)).unwrap()
}

/// A case holds its flow, or names its file.
fn flow(case: &Json) -> Flow {
    Flow::read(&case.view().as_text().map_or(case.to_string(), |name| text(&name))).unwrap()
}

#[derive(Deserialize)]
struct RunCase {
    name: String,
    flow: Json,
    #[serde(default)]
    flows: Vec<Flow>,
    scenario: Scenario,
}

#[test]
fn runs() {
    let mut failed = Vec::new();
    for case in ["runs.json", "runs-extended.json"].into_iter().flat_map(cases::<RunCase>) {
        let mut others = Flows::default();
        case.flows.into_iter().for_each(|flow| others.add(flow));
        let failures = simulate(&flow(&case.flow), &case.scenario, &others).failures;
        failed.extend(failures.iter().map(|it| format!("{}: {}", case.name, Json::of(it))));
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[derive(Deserialize)]
struct CheckCase {
    name: String,
    flow: Json,
    errors: Vec<String>,
    warnings: Option<Vec<String>>,
}

#[test]
fn problems() {
    for mut case in cases::<CheckCase>("check.json") {
        let problems = check(&flow(&case.flow), None, Language::English);
        let names = |errors: bool| {
            let chosen = problems.iter().filter(|problem| problem.is_error() == errors);
            let code = |code| Json::of(code).to::<String>().unwrap();
            let mut names: Vec<_> = chosen
                .map(|it| [Some(code(&it.code)), it.node.clone()].into_iter().flatten())
                .map(|parts| parts.collect::<Vec<_>>().join("@"))
                .collect();
            names.sort();
            names
        };
        case.errors.sort();
        assert_eq!(names(true), case.errors, "{}", case.name);
        if let Some(warnings) = case.warnings {
            assert_eq!(names(false), warnings, "{}", case.name);
        }
    }
}
