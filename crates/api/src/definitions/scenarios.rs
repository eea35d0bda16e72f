//! Saved tests: scenarios that name their flow.

use cauce_flow::Scenario;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, crud};
use crate::{Operation, Result, Schemas, Shape};

pub fn operations() -> Vec<Operation> {
    crud::<Tests>([
        "Lists the saved tests.",
        "Gives a test's scenarios, which `simulate_flow` runs.",
        "Saves a scenario, or a list of them, as a test. Each names its flow in `flow`.",
        "Deletes a test.",
    ])
    .into()
}

struct Tests;

/// A scenario, or a list of them.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes what `Scenario::read_all` takes")]
enum TestFile {
    One(Box<Scenario>),
    Several(Vec<Scenario>),
}

/// Of its first scenario.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Test")]
struct Summary {
    name: Option<String>,
    flow: Option<String>,
}

impl Kind for Tests {
    const KIND: FileKind = FileKind::Test;
    const ROUTES: Routes = routes!("tests", "test", "tests");
    const SHAPE: Shape = Shape::File(Schemas::of::<TestFile>());

    type Summary = Summary;

    fn inspect(_: &str, text: &str) -> Result<(Summary, Vec<Link>)> {
        let scenarios = Scenario::read_all(text)?;
        let flows = scenarios.iter().filter_map(|scenario| scenario.flow.as_ref());
        let links = flows.map(|flow| Link::to(FileKind::Flow, flow)).collect();
        let Scenario { name, flow, .. } = scenarios.into_iter().next().unwrap_or_default();
        Ok((Summary { name, flow }, links))
    }
}
