use cauce_flow::{Mock, Scenario, ScenarioTurn};

use super::RunTrace;

/// The scenario that repeats one run, from its traces in order. On the versions that the run kept,
/// each of its turns gives the `outcome` of its trace.
pub fn scenario(traces: &[RunTrace]) -> Scenario {
    let turn = |trace: &RunTrace| ScenarioTurn {
        reading: trace.reading.clone(),
        now: Some(trace.at),
        open: Some(!trace.closed),
        repeat: trace.repeat,
        ..ScenarioTurn::default()
    };
    let mut scenario = Scenario {
        handoff_message: traces.iter().rev().find_map(|trace| trace.handoff_message.clone()),
        turns: traces.iter().map(turn).collect(),
        ..Scenario::default()
    };
    if let Some(first) = traces.first() {
        (scenario.flow, scenario.now) = (Some(first.flow.clone()), Some(first.at));
        (scenario.memory, scenario.identity) = (first.memory.clone(), first.identity.clone());
        (scenario.locale, scenario.time_zone) = (first.locale, first.time_zone.clone());
        scenario.variables = first.variables.clone();
    }
    for call in traces.iter().flat_map(|trace| &trace.calls) {
        let answer = &call.answer;
        scenario.mocks.entry(call.tool.clone()).or_default().push(Mock {
            status: answer.status,
            body: answer.body.clone(),
            timeout: answer.status.is_none() && !answer.refused,
            refused: answer.refused,
        });
        if call.writes && !scenario.writes.contains(&call.tool) {
            scenario.writes.push(call.tool.clone());
        }
    }
    scenario
}
