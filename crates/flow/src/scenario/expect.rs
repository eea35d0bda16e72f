//! What a scenario expects, and where a simulation differs.

use cauce_json::{Json, Values};
use cauce_locale::decompose;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Outcome, Scenario, Simulation, Status, ToolUse};

/// Only the fields that are given are compared, each as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attached: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<ToolUse>>,
    /// Their texts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub messages: Option<Vec<String>>,
    /// `node:output`, or `node`, for each step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinalExpectation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Values>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ScenarioFailure")]
pub struct Failure {
    /// From 1. Absent for the scenario's own `expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<usize>,
    pub field: String,
    pub expected: Json,
    /// Null for a turn that never ran.
    pub actual: Json,
}

impl From<&Outcome> for Expectation {
    /// Expects exactly this.
    fn from(outcome: &Outcome) -> Self {
        Self {
            status: Some(outcome.status),
            reason: outcome.reason.clone(),
            attached: outcome.attached.clone(),
            skill: outcome.skill.clone(),
            calls: Some(outcome.calls.clone()),
            messages: Some(outcome.messages.iter().map(|message| message.text.clone()).collect()),
            path: Some(outcome.path()),
        }
    }
}

pub(super) fn failures(scenario: &Scenario, simulation: &Simulation) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (position, turn) in scenario.turns.iter().enumerate() {
        let Some(expected) = &turn.expect else { continue };
        let actual = simulation.turns.get(position).map(|turn| Expectation::from(&turn.outcome));
        failures.extend(differences(Some(position + 1), Json::of(expected), Json::of(&actual)));
    }
    if let Some(expected) = &scenario.expect {
        let (variables, memory) = (simulation.variables.clone(), simulation.memory.clone());
        let actual = FinalExpectation { variables: Some(variables), memory: Some(memory) };
        failures.extend(differences(None, Json::of(expected), Json::of(&actual)));
    }
    failures
}

fn differences(turn: Option<usize>, expected: Json, actual: Json) -> Vec<Failure> {
    let compared = expected.view().entries().map(|(field, expected)| Failure {
        turn,
        actual: actual.view().get(&field).map(|value| value.to_json()).unwrap_or_default(),
        expected: expected.to_json(),
        field: field.into_owned(),
    });
    let look = |value: &Json| Json::parse(decompose(&value.to_string())).ok();
    compared
        .filter(|it| it.expected != it.actual && look(&it.expected) != look(&it.actual))
        .collect()
}
