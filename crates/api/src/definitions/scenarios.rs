//! Saved tests: scenarios that name their flow.

use cauce_flow::Scenario;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, crud};
use crate::{Operation, Result, Schemas, Shape};

pub fn operations() -> Vec<Operation> {
    crud::<Tests>([
        "Lists the saved tests.",
        "Gives a test's scenario, which `simulate_flow` runs.",
        "Saves a scenario as a test of the flow that its `flow` names.",
        "Deletes a test.",
    ])
    .into()
}

struct Tests;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Test")]
struct Summary {
    name: Option<String>,
    flow: Option<String>,
}

impl Kind for Tests {
    const KIND: FileKind = FileKind::Test;
    const ROUTES: Routes = routes!("tests", "test", "tests");
    const SHAPE: Shape = Shape::File(Schemas::of::<Scenario>());

    type Summary = Summary;

    fn inspect(_: &str, text: &str) -> Result<(Summary, Vec<Link>)> {
        let Scenario { name, flow, .. } = cauce_json::read_file(text)?;
        let links = flow.iter().map(|flow| Link::to(FileKind::Flow, flow)).collect();
        Ok((Summary { name, flow }, links))
    }
}
