//! A whole agent, for a host that performs its effects. Any number of turns may be under way.

use std::{cell::RefCell, collections::BTreeMap, mem, rc::Rc};

use cauce_agent::{
    Conversation, Customer, Input, Release, Reply, Secrets, Workspace,
    effects::{Effect, Event, Executor},
};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slab::Slab;

use crate::{Engine, Error};

pub struct Agents {
    releases: Slab<Rc<Release>>,
    executor: Executor,
    finished: Rc<RefCell<Vec<FinishedTurn>>>,
}

impl Default for Agents {
    fn default() -> Self {
        let executor = Executor::new(Timestamp::UNIX_EPOCH);
        Self { releases: Slab::new(), executor, finished: Rc::default() }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LoadAgent {
    /// A workspace's files by path, such as `flows/no-internet.json`.
    files: BTreeMap<String, String>,
    /// Its id, if there are several.
    agent: Option<String>,
    #[serde(default)]
    secrets: BTreeMap<String, String>,
    /// The private networks that tools may reach, as CIDRs with commas between.
    #[serde(default)]
    allow_net: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentHandle {
    agent: usize,
}

pub fn load(engine: &mut Engine, input: LoadAgent) -> Result<AgentHandle, Error> {
    let workspace = read_workspace(&input.files)?;
    let bundle = workspace.bundle(input.agent.as_deref()).map_err(Error::new)?;
    let network = input.allow_net.parse().map_err(Error::new)?;
    let release = Release::new(bundle, Secrets::from_iter(input.secrets), network);
    Ok(AgentHandle { agent: engine.agents.releases.insert(release.map_err(Error::new)?.into()) })
}

pub fn read_workspace(files: &BTreeMap<String, String>) -> Result<Workspace, Error> {
    let mut workspace = Workspace::default();
    for (path, text) in files {
        workspace.add_file(path, text).map_err(Error::new)?;
    }
    Ok(workspace)
}

/// Its turns under way still finish.
pub fn unload(engine: &mut Engine, handle: AgentHandle) -> Result<(), Error> {
    engine.agents.releases.try_remove(handle.agent);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StartTurn {
    agent: usize,
    /// In Unix milliseconds.
    now: i64,
    customer: Customer,
    /// From this customer's turn before.
    state: Option<String>,
    input: Input,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Delivery {
    /// In Unix milliseconds.
    now: i64,
    /// The request's payload, if any, is its body.
    event: Event,
}

#[derive(Serialize, JsonSchema)]
pub struct Activity {
    effects: Vec<Effect>,
    finished: Vec<FinishedTurn>,
}

#[derive(Serialize, JsonSchema)]
struct FinishedTurn {
    /// With its memory as the turn left it.
    customer: Customer,
    state: String,
    reply: Reply,
}

pub fn start_turn(engine: &mut Engine, turn: StartTurn) -> Result<Activity, Error> {
    let StartTurn { agent, now, mut customer, state, input } = turn;
    let agents = &mut engine.agents;
    let release =
        agents.releases.get(agent).ok_or_else(|| Error::new("that agent is not loaded"))?;
    let state = state.as_deref().map(serde_json::from_str::<Conversation>).transpose()?;
    let (release, host, finished) =
        (release.clone(), agents.executor.host(), agents.finished.clone());
    agents.set_time(now)?;
    agents.executor.spawn(async move {
        let mut conversation = state.unwrap_or_default();
        let reply = release.turn(&host, &mut conversation, &mut customer, input).await;
        let state = serde_json::to_string(&conversation).unwrap_or_default();
        finished.borrow_mut().push(FinishedTurn { customer, state, reply });
    });
    Ok(agents.run())
}

pub fn deliver(engine: &mut Engine, Delivery { now, event }: Delivery) -> Result<Activity, Error> {
    engine.agents.set_time(now)?;
    engine.agents.executor.deliver(with_payload(event, &mut engine.payload));
    Ok(engine.agents.run())
}

/// The request's payload, if it has one, is the event's body.
pub fn with_payload(event: Event, payload: &mut Vec<u8>) -> Event {
    if payload.is_empty() { event } else { event.with_body(mem::take(payload)) }
}

impl Agents {
    fn set_time(&mut self, now: i64) -> Result<(), Error> {
        self.executor.set_time(Timestamp::from_millisecond(now).map_err(Error::new)?);
        Ok(())
    }

    fn run(&mut self) -> Activity {
        Activity { effects: self.executor.run(), finished: self.finished.take() }
    }
}
