//! A call in text, on a virtual clock. It runs the real call's logic, but no tool and no voice.

use std::{
    collections::{HashMap, VecDeque},
    rc::Rc,
};

use cauce_agent::{
    Bundle, Completion, ModelError, Prompt, Release, SetupError, ToolAnswer, ToolCall, ToolUse,
    effects::{Effect, Event, Task},
};
use cauce_flow::Mock;
use cauce_json::{Json, Values};
use cauce_locale::{Phrase, phrase};
use cauce_signal::{CallRecord, Entry, Header, Order, Signal, Start};
use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Call, Plan, Step, plan::When};

const MAX_TURNS: usize = 100;
const WORD_MS: u64 = 350;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CallScenario {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub now: Option<Timestamp>,
    /// The caller's number.
    pub phone: String,
    pub variables: Values,
    /// A tool's answers, in order; the last repeats. A tool with none gives its `sample`.
    pub mocks: IndexMap<String, Vec<Mock>>,
    pub turns: Vec<CallTurn>,
}

/// What the caller does. With neither `say` nor `keys`, they keep silent until the agent speaks.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CallTurn {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub say: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub keys: String,
    /// A transition with a `model` trigger, to take as if the model had chosen it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take: Option<String>,
    /// The model's replies in this turn. When they run out, the model or the built-in reader serves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<ModelReply>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelReply {
    pub text: String,
    pub calls: Vec<ModelCall>,
    /// Why the model failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Phrase>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ModelToolCall")]
pub struct ModelCall {
    pub name: String,
    #[serde(default)]
    pub arguments: Values,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CallSimulation {
    /// Its `ending` means nothing until the call `isOver`.
    pub record: CallRecord,
    pub is_over: bool,
    /// The node that has the call.
    pub node: String,
    /// The turns that ran, with the model's replies. Sent again, they cost no model call.
    pub turns: Vec<CallTurn>,
}

/// `model` is given a node's id and its prompt, and answers `None` if that node has no model.
pub async fn simulate(
    bundle: Bundle,
    scenario: &CallScenario,
    model: impl AsyncFnMut(&str, &Prompt) -> Option<Result<Completion, ModelError>>,
) -> Result<CallSimulation, SetupError> {
    if scenario.turns.len() > MAX_TURNS {
        return Err(SetupError(phrase!(
            "a simulated call has {MAX_TURNS} turns at most",
            "una llamada simulada admite hasta {MAX_TURNS} turnos"
        )));
    }
    Ok(run(simulated(bundle)?, scenario, model).await)
}

pub(crate) fn simulated(mut bundle: Bundle) -> Result<Rc<Plan>, SetupError> {
    // Flows then use the built-in reader, and nothing in the call itself can reach the network.
    bundle.agent.model = None;
    let release = Release::remote(bundle, Default::default(), Default::default())?;
    Plan::new(Rc::new(release)).map(Rc::new)
}

pub(crate) async fn run(
    plan: Rc<Plan>,
    scenario: &CallScenario,
    mut model: impl AsyncFnMut(&str, &Prompt) -> Option<Result<Completion, ModelError>>,
) -> CallSimulation {
    let header = Header {
        id: "simulation".into(),
        agent: plan.release.agent().id.clone(),
        from: scenario.phone.clone(),
        started_at: scenario.now.unwrap_or_default().to_string(),
        ..Header::default()
    };
    let variables = scenario.variables.clone();
    let start = Start { header: header.clone(), variables, ..Start::default() };
    let (call, step) = Call::start(plan.clone(), start);
    let (now, wake_at, entries, happenings, mocks_used, is_over) = Default::default();
    let mut line =
        TextLine { call, plan, scenario, now, wake_at, entries, happenings, mocks_used, is_over };
    line.follow(step);
    let mut turns = Vec::new();
    for turn in &scenario.turns {
        if !line.is_over {
            line.speak(turn);
            turns.push(line.answer(turn.clone(), &mut model).await);
        }
    }
    let (node, is_over) = (line.call.node().id.clone(), line.is_over);
    CallSimulation { record: CallRecord::new(header, line.entries), is_over, node, turns }
}

struct TextLine<'a> {
    call: Call,
    plan: Rc<Plan>,
    scenario: &'a CallScenario,
    now: u64,
    wake_at: Option<u64>,
    entries: Vec<Entry>,
    happenings: VecDeque<Happening>,
    mocks_used: HashMap<String, usize>,
    is_over: bool,
}

enum Happening {
    /// After this many milliseconds.
    Signal(u64, Signal),
    Event(Event),
}

fn length_ms(text: &str) -> u64 {
    WORD_MS * text.split_whitespace().count() as u64
}

impl TextLine<'_> {
    fn speak(&mut self, turn: &CallTurn) {
        if !turn.say.trim().is_empty() {
            self.happenings.extend([
                Happening::Signal(WORD_MS, Signal::SpeechStarted),
                Happening::Signal(WORD_MS, Signal::SpeechStopped),
                Happening::Signal(0, Signal::Words(turn.say.clone())),
                Happening::Signal(0, Signal::Transcribed),
            ]);
        }
        let keys = turn.keys.chars().map(|key| Happening::Signal(0, Signal::Digit(key)));
        self.happenings.extend(keys);
        self.follow(Step { wake_at: self.wake_at, ..Step::default() });
        if !turn.keys.ends_with('#') {
            self.now = self.wake_at.unwrap_or(self.now);
            let step = self.call.wake(self.now);
            self.follow(step);
        }
    }

    async fn answer(
        &mut self,
        mut turn: CallTurn,
        model: &mut impl AsyncFnMut(&str, &Prompt) -> Option<Result<Completion, ModelError>>,
    ) -> CallTurn {
        let (mut take, mut replied) = (turn.take.clone(), 0);
        while let Some(prompt) = self.call.asked.take() {
            let chosen = take.take().and_then(|transition| self.handover(&transition));
            if chosen.is_none() && replied == turn.replies.len() {
                let written = model(&self.call.node().id, &prompt).await;
                turn.replies.extend(written.map(ModelReply::from));
            }
            let reply =
                chosen.or_else(|| turn.replies.get(replied).cloned().inspect(|_| replied += 1));
            self.now += 1;
            let step =
                self.call.stand_in(self.now, reply.map(|reply| reply.into_outcome(self.now)));
            self.follow(step);
        }
        turn
    }

    fn handover(&self, transition: &str) -> Option<ModelReply> {
        let exit = self.call.node().exits.iter().find(|exit| exit.id == transition)?;
        let When::Judged { tool, .. } = &exit.when else { return None };
        let calls = vec![ModelCall { name: tool.clone(), arguments: Values::new() }];
        Some(ModelReply { calls, ..ModelReply::default() })
    }

    /// Goes on until the call waits for the caller or the model.
    fn follow(&mut self, mut step: Step) {
        loop {
            self.wake_at = step.wake_at;
            step.effects.into_iter().for_each(|effect| self.perform(effect));
            step.orders.into_iter().for_each(|order| self.obey(order));
            step = match self.happenings.pop_front() {
                Some(Happening::Signal(after_ms, signal)) => {
                    self.now += after_ms;
                    self.call.signal(self.now, signal)
                }
                Some(Happening::Event(event)) => self.call.deliver(self.now, event),
                None => return,
            };
        }
    }

    fn obey(&mut self, order: Order) {
        let mut signal = |after_ms, signal| {
            self.happenings.push_back(Happening::Signal(after_ms, signal));
        };
        match order {
            Order::Say { id, text, .. } => {
                signal(0, Signal::Playing(id));
                signal(length_ms(&text), Signal::Played(id));
            }
            Order::Hush => signal(0, Signal::Hushed(Vec::new())),
            Order::Leave(exit) if exit.number.is_some() => signal(0, Signal::Transferred),
            Order::Note(entry) => self.entries.push(entry),
            Order::Close => self.is_over = true,
            _ => {}
        }
    }

    fn perform(&mut self, Effect { id, task }: Effect) {
        let Task::CallTool { call } = task else { return };
        let ToolCall { tool, .. } = serde_json::from_str(&call).unwrap_or_default();
        let sample = self.plan.release.toolbox().get(&tool).and_then(|file| file.sample.clone());
        let mocks = self.scenario.mocks.get(&tool).map_or(&[][..], Vec::as_slice);
        let used = self.mocks_used.entry(tool).or_default();
        let sample = sample.map(|body| Mock { body: Some(body), ..Mock::default() });
        let answer = match mocks.get(*used).or(mocks.last()).cloned().or(sample) {
            Some(Mock { timeout: false, refused: false, status, body }) => {
                ToolAnswer { status: status.or(Some(200)), body, ..ToolAnswer::default() }
            }
            Some(_) => ToolAnswer::failed(phrase!(
                "its mock gives no answer",
                "su respuesta simulada es no responder"
            )),
            None => ToolAnswer::failed(phrase!(
                "it has no mock and no `sample`",
                "no tiene respuesta simulada ni de ejemplo"
            )),
        };
        *used += 1;
        let event = Event { value: Some(Json::of(&answer)), ..Event::done(id) };
        self.happenings.push_front(Happening::Event(event));
    }
}

impl From<Result<Completion, ModelError>> for ModelReply {
    fn from(outcome: Result<Completion, ModelError>) -> Self {
        let call = |ToolUse { name, arguments, .. }| ModelCall {
            name,
            arguments: arguments.to().unwrap_or_default(),
        };
        match outcome {
            Ok(Completion { text, calls, .. }) => {
                Self { text, calls: calls.into_iter().map(call).collect(), error: None }
            }
            Err(ModelError(cause)) => Self { error: Some(cause), ..Self::default() },
        }
    }
}

impl ModelReply {
    fn into_outcome(self, now: u64) -> Result<Completion, ModelError> {
        let call = |(position, ModelCall { name, arguments })| ToolUse {
            id: format!("call_{now}_{position}"),
            name,
            arguments: Json::of(&arguments),
        };
        let calls = self.calls.into_iter().enumerate().map(call).collect();
        let completion = Completion { text: self.text, calls, ..Completion::default() };
        self.error.map_or(Ok(completion), |cause| Err(ModelError(cause)))
    }
}
