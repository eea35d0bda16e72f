//! Runs saved tests, and counts the outputs that they take.

use std::collections::HashSet;

use cauce_flow::{Failure, Flow, Library, Scenario, Simulation, simulate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "NodeOutput")]
pub struct Output {
    pub node: String,
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Coverage {
    pub taken: usize,
    pub total: usize,
    pub untaken: Vec<Output>,
}

impl Coverage {
    /// Of the flow's own outputs: what happens inside a subflow counts for nothing.
    pub fn of<'a>(flow: &Flow, simulations: impl IntoIterator<Item = &'a Simulation>) -> Self {
        let turns = simulations.into_iter().flat_map(|simulation| &simulation.turns);
        let steps = turns.flat_map(|turn| &turn.outcome.steps).filter(|step| step.flow.is_none());
        let taken: HashSet<_> = steps.map(|step| (&*step.node, step.output.as_deref())).collect();
        let (mut total, mut untaken) = (0, Vec::new());
        for (id, node) in &flow.nodes {
            for (output, _) in node.outputs() {
                total += 1;
                if !taken.contains(&(id, Some(output))) {
                    untaken.push(Output { node: id.clone(), output: output.to_owned() });
                }
            }
        }
        Self { taken: total - untaken.len(), total, untaken }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TestReport {
    /// One for each scenario, in order.
    pub results: Vec<TestResult>,
    pub coverage: Coverage,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TestResult {
    pub name: Option<String>,
    /// Empty if it passed.
    pub failures: Vec<Failure>,
}

pub fn test(flow: &Flow, scenarios: &[Scenario], library: &dyn Library) -> TestReport {
    let simulations: Vec<_> = scenarios.iter().map(|it| simulate(flow, it, library)).collect();
    let coverage = Coverage::of(flow, &simulations);
    let result = |(scenario, simulation): (&Scenario, Simulation)| TestResult {
        name: scenario.name.clone(),
        failures: simulation.failures,
    };
    TestReport { results: scenarios.iter().zip(simulations).map(result).collect(), coverage }
}
