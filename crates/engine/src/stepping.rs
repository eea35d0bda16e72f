//! Compiles a flow once, and takes its turns for a host that keeps the state and calls the tools.

use std::mem;

use cauce_flow::{
    Attachment, Context, Flow, Flows, Outcome, Reading, Response, Run, Status, ToolUse, Turn,
    default_handoff,
};
use cauce_json::{Json, Values};
use cauce_locale::{Locale, Zone};
use cauce_template::Setting;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Engine, Error,
    files::{File, library},
};

const STATE_FORMAT: u32 = 1;

pub struct Compiled {
    id: String,
    library: Flows,
    setting: Setting,
    handoff_message: String,
}

/// A turn that is waiting for a tool.
pub struct Pending {
    turn: Turn,
    around: Around,
}

struct Around {
    flow: usize,
    setting: Setting,
    identity: Values,
    memory: Values,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CompileInput {
    flow: File<Flow>,
    /// The subflows.
    #[serde(default)]
    flows: Vec<File<Flow>>,
    /// The tools that change something, and so are never called twice by accident.
    #[serde(default)]
    writes: Vec<String>,
    locale: Option<Locale>,
    time_zone: Option<Zone>,
    handoff_message: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlowHandle {
    flow: usize,
}

pub fn compile(engine: &mut Engine, input: CompileInput) -> Result<FlowHandle, Error> {
    let (flow, locale) = (input.flow.compile()?, input.locale.unwrap_or_default());
    let mut compiled = Compiled {
        id: flow.id.clone(),
        library: Flows { writing_tools: input.writes, ..library(&input.flows, None)? },
        setting: Setting {
            locale,
            zone: input.time_zone.unwrap_or_default(),
            ..Setting::default()
        },
        handoff_message: input.handoff_message.unwrap_or(default_handoff(locale.language()).into()),
    };
    compiled.library.add(flow);
    Ok(FlowHandle { flow: engine.flows.insert(compiled) })
}

/// Frees a flow, and its turns under way.
pub fn dispose(engine: &mut Engine, handle: FlowHandle) -> Result<(), Error> {
    engine.flows.try_remove(handle.flow);
    engine.turns.retain(|_, pending| pending.around.flow != handle.flow);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurnInput {
    flow: usize,
    /// In Unix milliseconds.
    now: i64,
    /// From the turn before. Without it, a run starts.
    state: Option<String>,
    /// The customer's message. With a state and nothing said, the turn is a silence.
    text: Option<String>,
    #[serde(default)]
    attachments: Vec<Attachment>,
    /// In place of the built-in reader's.
    reading: Option<Reading>,
    /// Values for a new run to start with.
    #[serde(default)]
    variables: Values,
    #[serde(default)]
    identity: Values,
    #[serde(default)]
    memory: Values,
    open: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Progress {
    /// Call the tool, and give `answer` its response.
    Call {
        turn: usize,
        call: ToolUse,
    },
    Done(Box<TurnResult>),
}

#[derive(Serialize, JsonSchema)]
pub struct TurnResult {
    #[serde(flatten)]
    outcome: Outcome,
    /// For the next turn. Absent once the run is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<String>,
    /// When, in Unix milliseconds, a silence should be given its turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<i64>,
}

pub fn turn(engine: &mut Engine, input: TurnInput) -> Result<Progress, Error> {
    let compiled = engine.flows.get(input.flow).ok_or_else(disposed)?;
    let now = Timestamp::from_millisecond(input.now).map_err(Error::new)?;
    let setting = Setting { now, open: input.open.unwrap_or(true), ..compiled.setting.clone() };
    let around =
        Around { flow: input.flow, setting, identity: input.identity, memory: input.memory };
    let context = around.context(compiled);
    let run = input.state.as_deref().map(|state| open(state, &compiled.id)).transpose()?;
    let speaks = input.text.is_some() || input.reading.is_some() || !input.attachments.is_empty();
    let turn = match run {
        Some(run) if !speaks => Turn::wake(run, &context),
        run => {
            let run = run.filter(|run| !run.has_expired(&context));
            let run = run.unwrap_or_else(|| Run::new(&compiled.id).with_values(input.variables));
            let text = input.text.unwrap_or_default();
            let read = || run.read(&text, &input.attachments, &context).unanswered();
            let reading = input.reading.unwrap_or_else(read);
            Turn::hear(run, reading, &context)
        }
    };
    go_on(engine, Pending { turn, around })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerInput {
    turn: usize,
    /// Absent if no answer came.
    status: Option<u16>,
    /// If absent, the payload is the body's text.
    body: Option<Json>,
}

pub fn answer(engine: &mut Engine, input: AnswerInput) -> Result<Progress, Error> {
    let over = || Error::new("that turn is not waiting for a tool");
    let mut pending = engine.turns.try_remove(input.turn).ok_or_else(over)?;
    let compiled = engine.flows.get(pending.around.flow).ok_or_else(disposed)?;
    let text = mem::take(&mut engine.payload);
    let response = input.status.map_or(Response::Unanswered, |status| {
        let read = || String::from_utf8(text).map_or(Json::NULL, Json::parse_or_text);
        Response::Answered { status, body: input.body.unwrap_or_else(read) }
    });
    pending.turn.answer(response, &pending.around.context(compiled));
    go_on(engine, pending)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurnHandle {
    turn: usize,
}

/// Drops a turn that is waiting for a tool.
pub fn cancel(engine: &mut Engine, handle: TurnHandle) -> Result<(), Error> {
    engine.turns.try_remove(handle.turn);
    Ok(())
}

fn go_on(engine: &mut Engine, mut pending: Pending) -> Result<Progress, Error> {
    let compiled = engine.flows.get(pending.around.flow).ok_or_else(disposed)?;
    if let Some(call) = pending.turn.advance(&pending.around.context(compiled)) {
        let call = ToolUse { tool: call.tool, params: call.params };
        return Ok(Progress::Call { turn: engine.turns.insert(pending), call });
    }
    let (run, outcome) = pending.turn.finish();
    let goes_on = outcome.status == Status::Waiting;
    let state = goes_on.then(|| serde_json::to_string(&(STATE_FORMAT, &run))).transpose()?;
    let deadline = run.deadline().map(|deadline| deadline.as_millisecond());
    Ok(Progress::Done(Box::new(TurnResult { outcome, state, deadline })))
}

fn open(state: &str, flow: &str) -> Result<Run, Error> {
    match serde_json::from_str::<(u32, Run)>(state) {
        Ok((STATE_FORMAT, run)) if run.flow() == flow => Ok(run),
        Ok((STATE_FORMAT, run)) => {
            Err(Error::new(format!("the state is of the flow `{}`", run.flow())))
        }
        _ => Err(Error::new("the state is not one that this version of Cauce gave")),
    }
}

fn disposed() -> Error {
    Error::new("that flow is not compiled, or was disposed of")
}

impl Around {
    fn context<'a>(&'a self, compiled: &'a Compiled) -> Context<'a> {
        Context {
            library: &compiled.library,
            setting: &self.setting,
            handoff_message: &compiled.handoff_message,
            identity: &self.identity,
            memory: &self.memory,
        }
    }
}
