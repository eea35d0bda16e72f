//! Saved tests: scenarios that name their flow.

use cauce_flow::Scenario;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, crud};
use crate::errand::Errand;
use crate::{Call, Operation, Problem, Result, Schemas, Shape, Store, Workspace};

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

#[derive(Serialize, Deserialize)]
pub struct AddTest {
    call: Call,
    id: String,
    text: String,
}

impl Errand for AddTest {
    type Answer = ();

    fn run(self, store: &Store) -> Result<()> {
        if store.find_etag(FileKind::Test, &self.id)?.is_some() {
            return Err(Problem::conflict(phrase!(
                "there is already a test `{}`",
                "ya existe la prueba `{}`",
                self.id
            )));
        }
        store.overwrite::<Tests>(&self.call, &self.id, self.text.as_bytes()).map(drop)
    }
}

impl Workspace {
    /// For a caller who may write.
    pub async fn add_test(&self, call: Call, id: &str, scenario: &Scenario) -> Result<()> {
        let text = serde_json::to_string_pretty(scenario)? + "\n";
        self.ask(&AddTest { call, id: id.to_owned(), text }).await
    }
}
