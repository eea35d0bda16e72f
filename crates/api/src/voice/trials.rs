//! Calls in text.

use cauce_agent::{Bundle, Model, Prompt};
use cauce_call::{CallScenario, CallSimulation, Settings, Warning};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Permission::{ReadAgent, WriteAgent};
use crate::{Context, Nothing, Operation, Problem, Result};

const SIMULATIONS_PER_MINUTE: u32 = 120;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::get("/v1/agents/{agent}/bundle", "get_bundle", ReadAgent)
            .about("Gives an agent with all that it is served with but secrets, to run elsewhere.")
            .in_workspace(|store, call, Nothing| store.bundle(call.param("agent"))),
        Operation::get("/v1/agents/{agent}/check", "check_agent", ReadAgent)
            .about(
                "Warns of each ring of transitions that a call can go round with nobody speaking. \
                 Its `example` is a call that does, for `simulate_call`.",
            )
            .per_minute(SIMULATIONS_PER_MINUTE)
            .tool()
            .run(check),
        Operation::post("/v1/agents/{agent}/call-simulations", "simulate_call", WriteAgent)
            .about(
                "Runs a phone call in text, with the agent's subagents, transitions and models. \
                 No tool is called, nothing is stored and no count rises.",
            )
            .per_minute(SIMULATIONS_PER_MINUTE)
            .tool()
            .run(simulate),
    ]
}

#[derive(Serialize, JsonSchema)]
struct CheckedAgent {
    problems: Vec<Warning>,
}

async fn check(context: Context, _: Nothing) -> Result<CheckedAgent> {
    let bundle = context.workspace().bundle(context.param("agent")).await?;
    let problems = cauce_call::warnings(bundle, context.request.language());
    Ok(CheckedAgent { problems: problems.map_err(Problem::invalid)? })
}

async fn simulate(context: Context, mut scenario: CallScenario) -> Result<CallSimulation> {
    let workspace = context.workspace();
    let bundle: Bundle = workspace.bundle(context.param("agent")).await?;
    let (served, network) = (workspace.served_now().await?, workspace.network()?);
    let subagents = Settings::saved(&bundle.agent).map_err(Problem::invalid)?.subagents;
    let main = bundle.agent.model.clone();
    let ask = async |node: &str, prompt: &Prompt| {
        let own = subagents.iter().find(|subagent| subagent.id == node);
        let settings = own.and_then(|own| own.model.as_ref()).or(main.as_ref())?;
        let model = Model::new(settings, &served.secrets, &network).ok()?;
        Some(model.complete(&workspace, prompt).await)
    };
    scenario.now.get_or_insert(context.host.now());
    cauce_call::simulate(bundle, &scenario, ask).await.map_err(Problem::invalid)
}
