//! Operations that say what a flow will do.

use cauce_flow::{Catalog, Flow, Scenario};
use cauce_insight::{Exploration, Recording, Report, Surrounds, TestReport, WorstCase};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Engine, Error,
    files::{File, library},
    flows::Tongue,
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExploreInput {
    flow: File<Flow>,
    /// The subflows.
    #[serde(default)]
    flows: Vec<File<Flow>>,
    /// It has the tools' sample responses, and says which tools write.
    catalog: Option<Catalog>,
    /// A scenario with no turns, whose locale, time zone and time all the others take.
    base: Option<Scenario>,
    /// How many steps the scenarios may have in all. No limit unless given.
    most_steps: Option<usize>,
    #[serde(default)]
    language: Tongue,
}

pub fn explore(_: &mut Engine, input: ExploreInput) -> Result<Exploration, Error> {
    let (flow, catalog) = (input.flow.compile()?, input.catalog.as_ref());
    let base = Scenario { turns: Vec::new(), ..input.base.unwrap_or_default() };
    let around = Surrounds { library: &library(&input.flows, catalog)?, catalog, base: &base };
    Ok(cauce_insight::explore(&flow, around, input.language.into(), input.most_steps))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestInput {
    flow: File<Flow>,
    scenarios: Vec<File<Scenario>>,
    /// The subflows.
    #[serde(default)]
    flows: Vec<File<Flow>>,
    /// It says which tools write.
    catalog: Option<Catalog>,
    /// For the scenarios that have no `now`.
    #[schemars(with = "Option<String>")]
    now: Option<Timestamp>,
}

pub fn test(_: &mut Engine, input: TestInput) -> Result<TestReport, Error> {
    let mut scenarios = Vec::new();
    for file in &input.scenarios {
        let scenario: Scenario = file.read("scenario")?;
        scenarios.push(Scenario { now: scenario.now.or(input.now), ..scenario });
    }
    let library = library(&input.flows, input.catalog.as_ref())?;
    Ok(cauce_insight::test(&input.flow.compile()?, &scenarios, &library))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorstCaseInput {
    flow: File<Flow>,
    /// The subflows.
    #[serde(default)]
    flows: Vec<File<Flow>>,
}

pub fn worst_case(_: &mut Engine, input: WorstCaseInput) -> Result<WorstCase, Error> {
    Ok(cauce_insight::worst_case(&input.flow.compile()?, &library(&input.flows, None)?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplayInput {
    /// The draft.
    flow: File<Flow>,
    /// The subflows.
    #[serde(default)]
    flows: Vec<File<Flow>>,
    /// It says which tools write.
    catalog: Option<Catalog>,
    /// That of the batches before, to be added to.
    #[serde(default)]
    report: Report,
}

/// The payload is a batch of recordings, one on each line.
pub fn replay(engine: &mut Engine, input: ReplayInput) -> Result<Report, Error> {
    let (draft, mut report) = (input.flow.compile()?, input.report);
    let library = library(&input.flows, input.catalog.as_ref())?;
    for line in str::from_utf8(&engine.payload).map_err(Error::new)?.lines() {
        if !line.trim().is_empty() {
            let run: Recording = serde_json::from_str(line)?;
            report.add(&run.id, cauce_insight::replay(&draft, &library, &run));
        }
    }
    Ok(report)
}
