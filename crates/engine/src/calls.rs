//! Phone calls. A voice host gives each call an engine of its own, copied from one that has loaded
//! the workspace.

use std::{collections::BTreeMap, rc::Rc};

use cauce_agent::{Bundle, Network, Release, Secrets, effects::Event};
use cauce_call::{Call, CallScenario, CallSimulation, Plan, Settings, Step};
use cauce_locale::phrase;
use cauce_signal::{Listing, Signal, Start};
use futures_util::FutureExt;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Engine, Error,
    agents::{read_workspace, with_payload},
};

#[derive(Default)]
pub struct Calls {
    plans: BTreeMap<String, Rc<Plan>>,
    call: Option<Call>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct LoadCalls {
    /// A workspace's files by path. The engine then calls their tools itself.
    files: BTreeMap<String, String>,
    /// A server's agents, whose tools the server calls.
    bundles: Vec<Bundle>,
    secrets: BTreeMap<String, String>,
    allow_net: String,
}

pub fn load(engine: &mut Engine, input: LoadCalls) -> Result<Vec<Listing>, Error> {
    let secrets = Secrets::from_iter(input.secrets);
    let network: Network = input.allow_net.parse().map_err(Error::new)?;
    let workspace = read_workspace(&input.files)?;
    let local = workspace.agents.iter().map(|(id, agent)| {
        Settings::read(agent)
            .map_err(|error| error.within(phrase!("agent `{id}`", "agente `{id}`")))?;
        Release::new(workspace.bundle(Some(id))?, secrets.clone(), network.clone())
    });
    let remote = |bundle| Release::remote(bundle, secrets.clone(), network.clone());
    let mut plans = BTreeMap::new();
    for release in local.chain(input.bundles.into_iter().map(remote)) {
        let release = release.map_err(Error::new)?;
        // Indexes are built on first use, which would otherwise be in every call.
        release.prepare();
        let id = release.agent().id.clone();
        plans.insert(id, Rc::new(Plan::new(Rc::new(release)).map_err(Error::new)?));
    }
    engine.calls.plans = plans;
    Ok(engine.calls.plans.values().map(|plan| plan.listing()).collect())
}

pub fn start(engine: &mut Engine, start: Start) -> Result<Step, Error> {
    let agent = &start.header.agent;
    let plan = engine.calls.plans.get(agent);
    let plan = plan.ok_or_else(|| Error::new(format!("no agent `{agent}` is loaded")))?;
    let (call, step) = Call::start(plan.clone(), start);
    engine.calls.call = Some(call);
    Ok(step)
}

/// With neither a signal nor an event, only time has passed.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StepCall {
    at_ms: u64,
    signal: Option<Signal>,
    /// The request's payload, if any, is its body.
    event: Option<Event>,
}

pub fn step(
    engine: &mut Engine,
    StepCall { at_ms, signal, event }: StepCall,
) -> Result<Step, Error> {
    let call = engine.calls.call.as_mut().ok_or_else(|| Error::new("no call has started"))?;
    match (signal, event) {
        (Some(_), Some(_)) => Err(Error::new("a step takes a `signal` or an `event`, not both")),
        (Some(signal), None) => Ok(call.signal(at_ms, signal)),
        (None, Some(event)) => Ok(call.deliver(at_ms, with_payload(event, &mut engine.payload))),
        (None, None) => Ok(call.wake(at_ms)),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SimulateCall {
    bundle: Bundle,
    scenario: CallScenario,
}

pub fn simulate(_: &mut Engine, input: SimulateCall) -> Result<CallSimulation, Error> {
    let simulation = cauce_call::simulate(input.bundle, &input.scenario, async |_, _| None);
    let simulation =
        simulation.now_or_never().ok_or_else(|| Error::new("the simulation waited"))?;
    simulation.map_err(Error::new)
}
