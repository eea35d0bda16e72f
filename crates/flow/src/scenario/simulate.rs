//! Runs a scenario.

use std::{collections::HashMap, mem};

use cauce_json::{Json, Values};
use cauce_template::Setting;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Failure, Scenario, ScenarioTurn, expect};
use crate::{
    Act, Context, Flow, Library, Outcome, Reading, Response, Run, Status, Turn, default_handoff,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Simulation {
    /// Turns after the run has finished are not run.
    pub turns: Vec<SimulatedTurn>,
    pub variables: Values,
    /// The scenario's, plus what `end` saved.
    pub memory: Values,
    /// Where it differs from the scenario's `expect`s.
    pub failures: Vec<Failure>,
    /// As the last turn left it.
    #[serde(skip)]
    pub run: Run,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SimulatedTurn {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// As they were when the turn ended.
    pub variables: Values,
}

/// `others` has the subflows, and knows which tools write. A scenario with no `now` runs in 1970.
pub fn simulate(flow: &Flow, scenario: &Scenario, others: &dyn Library) -> Simulation {
    let mut simulator = Simulator {
        stage: Stage { flow, scenario, others },
        setting: Setting {
            locale: scenario.locale.unwrap_or_default(),
            zone: scenario.time_zone.clone().unwrap_or_default(),
            now: scenario.now.unwrap_or_default(),
            open: scenario.open.unwrap_or(true),
        },
        run: Run::new(&flow.id).with_values(scenario.variables.clone()),
        memory: scenario.memory.clone(),
        mocks_used: HashMap::new(),
    };
    let mut turns = Vec::new();
    for turn in &scenario.turns {
        let outcome = simulator.play(turn);
        let is_over = outcome.status != Status::Waiting;
        turns.push(SimulatedTurn { outcome, variables: simulator.run.variables() });
        if is_over {
            break;
        }
    }
    let (variables, memory) = (simulator.run.variables(), simulator.memory);
    let simulation =
        Simulation { turns, variables, memory, failures: Vec::new(), run: simulator.run };
    Simulation { failures: expect::failures(scenario, &simulation), ..simulation }
}

struct Stage<'a> {
    flow: &'a Flow,
    scenario: &'a Scenario,
    others: &'a dyn Library,
}

impl Library for Stage<'_> {
    fn flow(&self, id: &str) -> Option<&Flow> {
        self.flow.flow(id).or_else(|| self.others.flow(id))
    }

    fn writes(&self, tool: &str) -> bool {
        self.scenario.writes.iter().any(|writing| writing == tool) || self.others.writes(tool)
    }
}

struct Simulator<'a> {
    stage: Stage<'a>,
    setting: Setting,
    run: Run,
    memory: Values,
    mocks_used: HashMap<String, usize>,
}

impl Simulator<'_> {
    fn play(&mut self, turn: &ScenarioTurn) -> Outcome {
        self.setting.open = turn.open.unwrap_or(self.setting.open);
        let speaks = turn.say.is_some() || turn.reading.is_some() || !turn.attachments.is_empty();
        let mut outcome =
            turn.silence_minutes.map(|minutes| self.stay_silent(minutes)).unwrap_or_default();
        self.setting.now = turn.now.unwrap_or(self.setting.now);
        if turn.repeat {
            return outcome.then(self.take(Turn::repeat));
        }
        if self.is_due(self.setting.now) {
            outcome = outcome.then(self.take(Turn::wake));
        }
        if outcome.status == Status::Waiting && (speaks || self.run.turns() == 0) {
            outcome = outcome.then(self.take(|run, context| {
                let reading = read(turn, &run, context);
                Turn::hear(run, reading, context)
            }));
        }
        outcome
    }

    fn stay_silent(&mut self, minutes: f64) -> Outcome {
        let silence = SignedDuration::from_millis((minutes.max(0.0) * 60e3) as i64);
        let end = self.setting.now.checked_add(silence).unwrap_or(Timestamp::MAX);
        let mut outcome = Outcome::default();
        while self.is_due(end) {
            self.setting.now = self.run.deadline().unwrap_or(end);
            outcome = outcome.then(self.take(Turn::wake));
        }
        self.setting.now = end;
        outcome
    }

    fn is_due(&self, time: Timestamp) -> bool {
        self.run.deadline().is_some_and(|deadline| deadline <= time)
    }

    fn take(&mut self, open: impl FnOnce(Run, &Context) -> Turn) -> Outcome {
        let scenario = self.stage.scenario;
        let default = default_handoff(self.setting.locale.language());
        let context = Context {
            library: &self.stage,
            setting: &self.setting,
            handoff_message: scenario.handoff_message.as_deref().unwrap_or(default),
            identity: &scenario.identity,
            memory: &self.memory,
        };
        let mut turn = open(mem::take(&mut self.run), &context);
        while let Some(call) = turn.advance(&context) {
            let mocks = scenario.mocks.get(&call.tool).map_or(&[][..], Vec::as_slice);
            let used = self.mocks_used.entry(call.tool).or_default();
            let response = match mocks.get(*used).or(mocks.last()) {
                Some(mock) if mock.refused => Response::NotSent,
                Some(mock) if !mock.timeout => Response::Answered {
                    status: mock.status.unwrap_or(200),
                    body: mock.body.clone().unwrap_or(Json::NULL),
                },
                _ => Response::Unanswered,
            };
            *used += 1;
            turn.answer(response, &context);
        }
        let (run, outcome) = turn.finish();
        self.run = run;
        self.memory.extend(outcome.remembered.clone());
        outcome
    }
}

fn read(turn: &ScenarioTurn, run: &Run, context: &Context) -> Reading {
    let mut reading = match &turn.reading {
        Some(reading) => reading.clone(),
        None => run
            .read(turn.say.as_deref().unwrap_or_default(), &turn.attachments, context)
            .unanswered(),
    };
    if reading.files.is_empty() {
        reading.files = turn.attachments.iter().map(|attachment| attachment.file.clone()).collect();
    }
    reading
}

impl Reading {
    /// For when there is no knowledge to answer from: a question is then just an invalid answer.
    #[must_use]
    pub fn unanswered(self) -> Self {
        Self { act: if self.act == Act::Question { Act::Answer } else { self.act }, ..self }
    }
}
