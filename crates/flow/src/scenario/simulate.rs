//! Runs a scenario.

use std::{collections::HashMap, mem};

use cauce_json::{Json, Values};
use cauce_template::Setting;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Failure, Mock, Scenario, ScenarioTurn, expect};
use crate::{
    Call, Context, Flow, Library, Outcome, Reading, Response, Run, Status, Turn, default_handoff,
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
    /// The variables that the turn changed. Null for one that it emptied.
    pub changed: Values,
}

/// `others` has the subflows, and knows which tools write. A scenario with no `now` runs in 1970.
pub fn simulate(flow: &Flow, scenario: &Scenario, others: &dyn Library) -> Simulation {
    let mut simulator = Simulator::new(flow, scenario, others);
    let mut mocks = Mocks { scenario, used: HashMap::new() };
    let (mut turns, mut known) = (Vec::new(), Values::new());
    for turn in &scenario.turns {
        let outcome = simulator.play(turn, &mut mocks);
        let is_over = outcome.status != Status::Waiting;
        turns.push(SimulatedTurn { outcome, changed: catch_up(&mut known, &simulator.run) });
        if is_over {
            break;
        }
    }
    let (variables, memory) = (simulator.run.variables(), simulator.memory);
    let simulation =
        Simulation { turns, variables, memory, failures: Vec::new(), run: simulator.run };
    Simulation { failures: expect::failures(scenario, &simulation), ..simulation }
}

/// Brings `known` up to the run's variables, and gives what changed.
fn catch_up(known: &mut Values, run: &Run) -> Values {
    let mut changed = Values::new();
    let Some(frame) = run.frames.first() else { return changed };
    for (position, (name, value)) in frame.values().enumerate() {
        // Most are still where they were, which is quicker to see than to look up.
        if known.get_index(position) != Some((name, value)) && known.get(name) != Some(value) {
            known.insert(name.clone(), value.clone());
            changed.insert(name.clone(), value.clone());
        }
    }
    if known.len() > frame.values().count() {
        let gone = known.keys().filter(|name| frame.value(name).is_none());
        changed.extend(gone.map(|name| (name.clone(), Json::NULL)));
        *known = run.variables();
    }
    changed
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

/// What lies outside a simulated run.
pub trait Surroundings {
    /// With no response, the turn stops at this call.
    fn respond(&mut self, call: Call, turn: &Turn) -> Option<Response>;

    /// Sees the turn after each of its steps.
    fn watch(&mut self, _turn: &Turn) {}
}

struct Mocks<'a> {
    scenario: &'a Scenario,
    used: HashMap<String, usize>,
}

impl Surroundings for Mocks<'_> {
    fn respond(&mut self, call: Call, _: &Turn) -> Option<Response> {
        let mocks = self.scenario.mocks.get(&call.tool).map_or(&[][..], Vec::as_slice);
        let used = self.used.entry(call.tool).or_default();
        *used += 1;
        Some(mocks.get(*used - 1).or(mocks.last()).map_or(Response::Unanswered, Mock::response))
    }
}

impl Mock {
    pub fn response(&self) -> Response {
        match self {
            Self { refused: true, .. } => Response::NotSent,
            Self { timeout: true, .. } => Response::Unanswered,
            Self { status, body, .. } => Response::Answered {
                status: status.unwrap_or(200),
                body: body.clone().unwrap_or(Json::NULL),
            },
        }
    }
}

/// Plays turns one at a time, in a scenario's setting.
pub struct Simulator<'a> {
    stage: Stage<'a>,
    pub setting: Setting,
    pub run: Run,
    memory: Values,
}

impl<'a> Simulator<'a> {
    pub fn new(flow: &'a Flow, scenario: &'a Scenario, others: &'a dyn Library) -> Self {
        Self {
            stage: Stage { flow, scenario, others },
            setting: Setting {
                locale: scenario.locale.unwrap_or_default(),
                zone: scenario.time_zone.clone().unwrap_or_default(),
                now: scenario.now.unwrap_or_default(),
                open: scenario.open.unwrap_or(true),
            },
            run: Run::new(&flow.id).with_values(scenario.variables.clone()),
            memory: scenario.memory.clone(),
        }
    }

    pub fn play(&mut self, turn: &ScenarioTurn, around: &mut dyn Surroundings) -> Outcome {
        self.setting.open = turn.open.unwrap_or(self.setting.open);
        let speaks = turn.say.is_some() || turn.reading.is_some() || !turn.attachments.is_empty();
        let mut outcome = turn
            .silence_minutes
            .map(|minutes| self.stay_silent(minutes, around))
            .unwrap_or_default();
        self.setting.now = turn.now.unwrap_or(self.setting.now);
        if turn.repeat {
            return outcome.then(self.take(around, Turn::repeat));
        }
        if self.is_due(self.setting.now) {
            outcome = outcome.then(self.take(around, Turn::wake));
        }
        if outcome.status == Status::Waiting && (speaks || self.run.turns() == 0) {
            outcome = outcome.then(self.take(around, |run, context| {
                let reading = read(turn, &run, context);
                Turn::hear(run, reading, context)
            }));
        }
        outcome
    }

    fn stay_silent(&mut self, minutes: f64, around: &mut dyn Surroundings) -> Outcome {
        let silence = SignedDuration::from_millis((minutes.max(0.0) * 60e3) as i64);
        let end = self.setting.now.checked_add(silence).unwrap_or(Timestamp::MAX);
        let mut outcome = Outcome::default();
        while self.is_due(end) {
            self.setting.now = self.run.deadline().unwrap_or(end);
            outcome = outcome.then(self.take(around, Turn::wake));
        }
        self.setting.now = end;
        outcome
    }

    fn is_due(&self, time: Timestamp) -> bool {
        self.run.deadline().is_some_and(|deadline| deadline <= time)
    }

    fn take(
        &mut self,
        around: &mut dyn Surroundings,
        open: impl FnOnce(Run, &Context) -> Turn,
    ) -> Outcome {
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
        while let Some(call) = turn.advance_watched(&context, |turn| around.watch(turn)) {
            let Some(response) = around.respond(call, &turn) else { break };
            turn.answer(response, &context);
            around.watch(&turn);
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
