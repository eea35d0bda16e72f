//! Checking and simulating a flow, saved or not, against what the workspace has.

use cauce_agent::{ModelWork, Tool};
use cauce_flow::{Catalog, Flow, Reading, Scenario, Simulation};
use cauce_insight::{Effort, Surrounds, WorstCase};
use cauce_json::Json;
use cauce_locale::phrase;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::definitions::FileKind;
use crate::{Call, Context, Nothing, Operation, Permission, Problem, Result, Store};

const MOST_TURNS: usize = 100;
/// For a workspace. Each costs model calls.
const MODEL_SIMULATIONS_PER_MINUTE: u32 = 60;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::post("/v1/check", "check_flow", Permission::Read)
            .about("Lists every problem of a flow. Errors block publishing; warnings do not, and many have an `example` scenario that shows them.")
            .body_limit(2 << 20)
            .tool()
            .run(check),
        Operation::post("/v1/simulate", "simulate_flow", Permission::Read)
            .about("Runs a flow on a scenario: the customer's messages, and mocks of the tools' responses. No tool is called and no conversation is touched. The first turn starts the flow. Each turn answers with its messages, status and the nodes it took. The locale and time zone default to those of the agent that has the flow, or of the only agent, and the time to now.")
            .body_limit(2 << 20)
            .tool()
            .run(simulate),
        Operation::get("/v1/catalog", "get_catalog", Permission::Read)
            .about("Gives what an engine elsewhere needs to check and simulate this workspace's flows.")
            .in_workspace(describe),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "FlowToStudy")]
pub struct Subject {
    /// The id of a saved draft. Give this or `file`.
    pub flow: Option<String>,
    /// A flow's file that is not saved.
    #[schemars(extend("type" = "object"))]
    pub file: Option<Json>,
}

impl Subject {
    pub fn read(self, store: &Store) -> Result<Flow> {
        match (self.flow, self.file) {
            (Some(id), None) => Ok(Flow::read(&store.text(FileKind::Flow, &id)?)?),
            (None, Some(file)) => Ok(Flow::read(file.view().source())?),
            _ => Err(Problem::invalid(phrase!(
                "give either `flow` or `file`",
                "indica `flow` o `file`, solo uno"
            ))),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Checked {
    problems: Vec<cauce_flow::Problem>,
    worst_case: WorstCase,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct FlowToCheck {
    /// The id of a saved draft. Give this or `file`.
    flow: Option<String>,
    /// A flow's file that is not saved.
    #[schemars(extend("type" = "object"))]
    file: Option<Json>,
    /// A node whose warnings need examples. In a very large flow the later ones get none otherwise.
    examples_at: Option<String>,
}

async fn check(context: Context, input: FlowToCheck) -> Result<Checked> {
    let (study, language) =
        (context.study(input.flow, input.file).await?, context.request.language());
    let effort = input.examples_at.as_deref().map_or(Effort::Thorough, Effort::At);
    let (mut problems, worst_case) = study.within(&context, |around| {
        let problems = cauce_insight::check(&study.flow, around, language, effort);
        (problems, cauce_insight::worst_case(&study.flow, around.library))
    })?;
    problems.extend(context.confusions(&study).await?);
    Ok(Checked { problems, worst_case })
}

impl Store {
    /// In the caller's language, and quick enough for every save.
    pub(super) fn check(&self, call: &Call, flow: &Flow) -> Result<Vec<cauce_flow::Problem>> {
        let (catalog, base) = (self.catalog()?, &Scenario::default());
        let around = Surrounds { library: &catalog.library(), catalog: Some(&catalog), base };
        Ok(cauce_insight::check(flow, around, call.request.language(), Effort::Quick))
    }

    /// The links tell which flows call which, so that no flow has to be compiled for it.
    pub(super) fn catalog(&self) -> Result<Catalog> {
        let calls: Vec<(String, Option<String>)> = self.all(
            "SELECT flow, target FROM live LEFT JOIN links
             ON kind = 'flow' AND id = flow AND published AND target_kind = 'flow' ORDER BY flow",
            &[],
        )?;
        let mut catalog = self.tools_and_skills()?.catalog();
        for (flow, subflow) in calls {
            catalog.flows.entry(flow).or_default().extend(subflow);
        }
        catalog.remembered = self.all("SELECT DISTINCT name FROM remembered", &[])?;
        Ok(catalog)
    }
}

#[derive(Serialize, JsonSchema)]
struct WorkspaceCatalog {
    /// What `check` takes.
    catalog: Catalog,
    tools: IndexMap<String, Tool>,
    /// The published version of each flow, for subflows.
    flows: IndexMap<String, Json>,
}

fn describe(store: &Store, _: &Call, _: Nothing) -> Result<WorkspaceCatalog> {
    let catalog = store.catalog()?;
    let published = store.published(catalog.flows.keys().map(String::as_str))?.into_iter();
    let flows = published.map(|(id, flow)| (id, Json::parse_or_text(flow.text().into()))).collect();
    Ok(WorkspaceCatalog { catalog, tools: store.files(FileKind::Tool)?, flows })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FlowToSimulate {
    /// The id of a saved draft. Give this or `file`.
    flow: Option<String>,
    /// A flow's file that is not saved.
    #[schemars(extend("type" = "object"))]
    file: Option<Json>,
    scenario: Scenario,
    /// Has this agent's model read the turns that have no `reading`, in place of the built-in reader.
    agent: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Simulated {
    #[serde(flatten)]
    simulation: Simulation,
    /// With `agent`, how each turn was read. Kept in the scenario, they repeat the run with no model.
    #[serde(skip_serializing_if = "Option::is_none")]
    readings: Option<Vec<Option<Reading>>>,
    /// With `agent`, the wording and the model's calls of each turn that it read just now.
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<Vec<Option<ModelWork>>>,
}

async fn simulate(context: Context, input: FlowToSimulate) -> Result<Simulated> {
    let FlowToSimulate { flow, file, mut scenario, agent } = input;
    if scenario.turns.len() > MOST_TURNS {
        return Err(Problem::invalid(phrase!(
            "a scenario has at most {MOST_TURNS} turns",
            "un escenario admite hasta {MOST_TURNS} turnos"
        )));
    }
    let workspace = context.workspace();
    let mut stage = context.study(flow, file).await?;
    let library = stage.library()?;
    stage.agents.agents.retain(|id, _| agent.as_ref().is_none_or(|chosen| chosen == id));
    stage.agents.complete(&mut scenario, &stage.flow.id, context.host.now());
    let mut model = None;
    if let Some(agent) = &agent {
        context.actor.require(Permission::ReadAgent, agent)?;
        context.limit(&format!("simulate {}", workspace.id), MODEL_SIMULATIONS_PER_MINUTE)?;
        let release = workspace.release_now(agent).await?;
        if release.model().is_none() {
            return Err(Problem::conflict(phrase!(
                "the agent `{agent}` has no model",
                "el agente `{agent}` no tiene modelo"
            )));
        }
        model = Some(release.read_scenario(&workspace, &stage.flow, &library, &mut scenario).await);
    }
    let simulation = cauce_flow::simulate(&stage.flow, &scenario, &library);
    let readings = agent.map(|_| scenario.turns.into_iter().map(|turn| turn.reading).collect());
    Ok(Simulated { simulation, readings, model })
}
